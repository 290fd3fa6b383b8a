"""Adds when each game was being served, and the seats that each browser holds."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "kibitz_uptimes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("seen_at", sa.Double, nullable=False),
        sa.Column("outages", sa.JSON, nullable=False),
    )
    op.create_table(
        "kibitz_held_seats",
        sa.Column("browser", sa.String(64), primary_key=True),
        sa.Column(
            "table_id",
            sa.String(32),
            sa.ForeignKey("kibitz_tables.id", ondelete="CASCADE"),
            primary_key=True,
            index=True,
        ),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("sealed_token", sa.Text, nullable=False),
    )
