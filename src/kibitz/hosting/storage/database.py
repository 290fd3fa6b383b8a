"""Opens the database, and brings its schema up to date."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from kibitz.hosting.storage.backend import Backend, cause_of
from kibitz.hosting.storage.sqlite import SQLite, file_of
from kibitz.util.errors import KibitzError
from kibitz.util.extras import require
from kibitz.util.paths import data_folder
from kibitz.util.text import quoted


def display_url(url: sa.URL) -> str:
    """Returns a file's path, or the URL without its password, for use in messages."""
    is_file = url.get_backend_name() == "sqlite" and url.database
    return str(url.database) if is_file else url.set(query={}).render_as_string(hide_password=True)


def open_database(given: str | None, *, create: bool = True) -> Backend:
    """`given` is a SQLAlchemy URL, or the path of a SQLite file."""
    url = _read_url(given)
    file, name = file_of(url), display_url(url)
    if file and not create and not file.exists():
        raise KibitzError(f"There is no database at {file}.")
    try:
        backend = _backend(url)
    except (sa.exc.SQLAlchemyError, ImportError, ValueError, TypeError) as error:
        raise KibitzError(f"Can't open {name}: {cause_of(error)}") from None
    config = Config()
    config.set_main_option("script_location", "kibitz.hosting.storage:migrations")
    try:
        with backend.engine.begin() as connection:
            backend.lock_schema(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except (CommandError, sa.exc.SQLAlchemyError) as error:
        backend.close()
        if isinstance(error, CommandError):
            raise KibitzError(f"{name} is from a newer Kibitz. Upgrade to open it.") from None
        raise KibitzError(f"Can't open {name}: {cause_of(error)}") from None
    return backend


def _backend(url: sa.URL) -> Backend:
    match url.get_backend_name():
        case "sqlite":
            return SQLite(url)
        case "postgresql" | "postgres":
            require("postgres", "psycopg")
            from kibitz.hosting.storage.postgres import Postgres

            return Postgres(url)
        case other:
            raise KibitzError(f"Kibitz keeps tables in SQLite or PostgreSQL, not {quoted(other)}.")


def _read_url(given: str | None) -> sa.URL:
    if given is None:
        return sa.URL.create("sqlite", database=str(data_folder() / "tables.db"))
    text = given.strip()
    if text and ":" not in text[2:]:  # A drive letter is not a URL's scheme.
        return sa.URL.create("sqlite", database=str(Path(text).expanduser()))
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise KibitzError("The database is a URL such as sqlite:///tables.db.") from None
    return url.set(drivername=url.drivername.lower())
