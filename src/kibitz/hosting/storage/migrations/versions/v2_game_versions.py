"""Adds a copy of each version of a designer's game."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "kibitz_editions",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("version", sa.String(80), primary_key=True),
        sa.Column("files", sa.JSON, nullable=False),
    )
