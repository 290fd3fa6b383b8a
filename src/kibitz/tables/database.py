"""Opening the database, and bringing its schema up to date."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from kibitz.engine.errors import KibitzError
from kibitz.engine.words import sentence


def default_url() -> sa.URL:
    return _file_url(platformdirs.user_data_path("kibitz") / "tables.db")


def shown(url: sa.URL) -> str:
    """For messages: a file's path, or the URL without its password."""
    is_file = url.get_backend_name() == "sqlite" and url.database
    return str(url.database) if is_file else url.set(query={}).render_as_string(hide_password=True)


def cause_of(error: Exception) -> str:
    """The driver's own words. SQLAlchemy's would add the statement."""
    return sentence(str(getattr(error, "orig", None) or error).strip().partition("\n")[0])


def open_database(given: str | None, *, create: bool = True) -> sa.Engine:
    """`given` is a SQLAlchemy URL, or the path of a SQLite file."""
    url = default_url() if given is None else _read_url(given.strip())
    file = _file_of(url)
    if file and not create and not file.exists():
        raise KibitzError(f"There is no database at {file}.")
    try:
        engine = _sqlite(url) if url.get_backend_name() == "sqlite" else _server(url)
    except ImportError as error:
        raise KibitzError(f"This database needs a driver: pip install {error.name}") from None
    except (sa.exc.SQLAlchemyError, ValueError, TypeError) as error:
        raise KibitzError(f"Can't open {shown(url)}: {cause_of(error)}") from None
    config = Config()
    config.set_main_option("script_location", "kibitz.tables:migrations")
    try:
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError:
        engine.dispose()
        raise KibitzError(f"{shown(url)} is from a newer Kibitz. Upgrade to open it.") from None
    except sa.exc.SQLAlchemyError as error:
        engine.dispose()
        raise KibitzError(f"Can't open {shown(url)}: {cause_of(error)}") from None
    return engine


def _read_url(text: str) -> sa.URL:
    if text and ":" not in text[2:]:  # a drive's letter is no scheme
        return _file_url(Path(text).expanduser())
    try:
        return sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise KibitzError("The database is a URL such as sqlite:///tables.db.") from None


def _file_url(path: Path) -> sa.URL:
    return sa.URL.create("sqlite", database=str(path))


def _file_of(url: sa.URL) -> Path | None:
    named = url.database not in (None, "", ":memory:") and "uri" not in url.query
    return Path(str(url.database)) if named and url.get_backend_name() == "sqlite" else None


def _server(url: sa.URL) -> sa.Engine:
    return sa.create_engine(url, hide_parameters=True, pool_pre_ping=True)


def _sqlite(url: sa.URL) -> sa.Engine:
    if path := _file_of(url):
        with suppress(OSError):  # connecting will give the cause
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600, exist_ok=False)  # it holds the seeds of games in play
    engine = sa.create_engine(
        url,
        hide_parameters=True,
        poolclass=sa.StaticPool,
        connect_args={"check_same_thread": False, "isolation_level": None},
    )

    @sa.event.listens_for(engine, "connect")
    def make_durable(connection: Any, _: object) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        # Python's driver would leave schema changes outside the transaction.
        reading = connection.get_execution_options().get("reading")
        connection.exec_driver_sql("BEGIN" if reading else "BEGIN IMMEDIATE")

    return engine
