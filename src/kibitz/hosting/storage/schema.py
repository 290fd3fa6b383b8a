"""The database's tables. A change here needs a migration beside it."""

import sqlalchemy as sa

metadata = sa.MetaData()

# A row has the header, and columns derived from the journal, so that a search needs no replay.
tables = sa.Table(
    "kibitz_tables",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("players", sa.Integer, nullable=False),
    sa.Column("opening", sa.JSON, nullable=False),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False, index=True),
    sa.Column("length", sa.Integer, nullable=False),  # This counts the journal's entries.
    sa.Column("due_at", sa.Double, index=True),  # A bot or a clock next moves at this time.
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("summary", sa.JSON, nullable=False),
    sa.Column("record", sa.JSON(none_as_null=True)),  # It is set once the game is over.
)

# These are the journals. Of two writers who saw the same journal, the primary key admits only one.
entries = sa.Table(
    "kibitz_entries",
    metadata,
    sa.Column("table_id", sa.ForeignKey(tables.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("data", sa.JSON, nullable=False),
)

# Each version of a designer's game that a table uses is kept, so that an edit strands no table.
game_versions = sa.Table(
    "kibitz_editions",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("version", sa.String(80), primary_key=True),
    sa.Column("files", sa.JSON, nullable=False),  # Each is a name and its content in base64.
)

# A row says when a game, or a table in chat, was last known to be served, and lists its outages.
uptimes = sa.Table(
    "kibitz_uptimes",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("seen_at", sa.Double, nullable=False),
    sa.Column("outages", sa.JSON, nullable=False),  # Each is a start and an end.
)

# These are the seats that each browser holds. Only that browser's cookie can decrypt their tokens.
held_seats = sa.Table(
    "kibitz_held_seats",
    metadata,
    sa.Column("browser", sa.String(64), primary_key=True),
    sa.Column(
        "table_id", sa.ForeignKey(tables.c.id, ondelete="CASCADE"), primary_key=True, index=True
    ),
    sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("sealed_token", sa.Text, nullable=False),
)

# A front end keeps its own data here, such as which table a chat channel has.
notes = sa.Table(
    "kibitz_notes",
    metadata,
    sa.Column("topic", sa.String(255), primary_key=True),
    sa.Column("name", sa.String(255), primary_key=True),
    sa.Column("data", sa.JSON, nullable=False),
)
