"""Alembic runs this. `database.py` supplies the connection, inside one transaction."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    version_table="kibitz_version",
    transactional_ddl=True,
)
context.run_migrations()
