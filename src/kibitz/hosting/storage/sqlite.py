"""The SQLite back end: one file, which the processes of one machine can share."""

import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from kibitz.hosting.storage.backend import Backend, Batches, JournalLengths, Row
from kibitz.hosting.storage.schema import tables

_MAX_WAL_BYTES = 2**22  # This is about where SQLite itself would make a checkpoint.
_DIALECT = sqlite.dialect(paramstyle="named")
_IDS = sa.func.json_each(sa.bindparam("ids", type_=sa.JSON)).table_valued("value")
_LENGTHS = sa.select(tables.c.id, tables.c.length).where(tables.c.id.in_(_IDS.select()))


class SQLite(Backend):
    poll_seconds = 0.1

    def __init__(self, url: sa.URL) -> None:
        self._file = file_of(url)
        self._wal_file = self._file and Path(f"{self._file.resolve()}-wal")
        self._loop_connection: sqlite3.Connection | None = None
        if self._file:
            with suppress(OSError):  # Connecting will report the cause.
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.touch(mode=0o600, exist_ok=False)  # It holds the seeds of games in play.
        engine = sa.create_engine(
            url,
            hide_parameters=True,
            poolclass=sa.StaticPool,
            connect_args={"check_same_thread": False, "isolation_level": None},
        )
        sa.event.listen(engine, "connect", _make_durable)
        if self._file:
            sa.event.listen(engine, "connect", _disable_auto_checkpoint)
        sa.event.listen(engine, "begin", _begin)
        super().__init__(engine)

    async def lengths(self, ids: Collection[str]) -> JournalLengths:
        """This runs on the event loop, since a reader never waits and a thread would cost more."""
        asked = {"ids": list(ids)}
        if not self._file:
            return await self.read(lambda c: dict(c.execute(_LENGTHS, asked).all()))
        with self.translate_errors(sqlite3.Error):
            if not self._loop_connection:
                self._loop_connection = sqlite3.connect(self._file, check_same_thread=False)
            sql, encode = _compile(_LENGTHS)
            return dict(self._loop_connection.execute(sql, encode(asked)))

    def commit(self, batches: Batches, lengths: JournalLengths) -> None:
        """Every move is written here, so the compiled statements go straight to the driver."""
        with self.translate_errors(sqlite3.Error), self._driver as driver:
            driver.execute("BEGIN IMMEDIATE")
            for statement, rows in batches.items():
                sql, encode = _compile(statement)
                driver.executemany(sql, map(encode, rows))
        self.after_write()

    def after_write(self) -> None:
        """Copy a long write-ahead log into the database, while nobody can write.

        Before 3.51.3, SQLite can lose commits if one connection starts the log again while another
        is beginning a checkpoint. Its own checkpoints run without the write lock, so they are off.
        """
        with suppress(OSError, sqlite3.Error):  # The next write tries again.
            if self._wal_file and self._wal_file.stat().st_size > _MAX_WAL_BYTES:
                with closing(sqlite3.connect(str(self._file))) as other, self._driver as driver:
                    driver.execute("BEGIN IMMEDIATE")
                    other.execute("PRAGMA fullfsync=ON")
                    other.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @cached_property
    def _driver(self) -> sqlite3.Connection:
        """Returns the driver's side of the engine's one connection."""
        with self.engine.connect() as connection:
            return cast("sqlite3.Connection", connection.connection.driver_connection)

    def listening(self, on_length: Callable[[str, int], None]) -> AbstractContextManager[None]:
        return nullcontext()

    def lock_schema(self, connection: sa.Connection) -> None:
        """Nothing is needed, since every write locks the whole file."""

    def close(self) -> None:
        if self._loop_connection:
            self._loop_connection.close()
        super().close()


@cache
def _compile(statement: sa.ClauseElement) -> tuple[str, Callable[[Row], Row]]:
    """Returns the statement's SQL, and a function that encodes its parameters for the driver."""
    compiled = statement.compile(dialect=_DIALECT)
    binds = cast("sa.sql.compiler.SQLCompiler", compiled).binds.items()
    encoders = [(name, encode) for name, b in binds if (encode := b.type.bind_processor(_DIALECT))]
    return str(compiled), lambda row: row | {name: encode(row[name]) for name, encode in encoders}


def file_of(url: sa.URL) -> Path | None:
    named = url.database not in (None, "", ":memory:") and "uri" not in url.query
    return Path(str(url.database)) if named and url.get_backend_name() == "sqlite" else None


def _make_durable(connection: Any, _: object) -> None:
    _use_wal(connection)
    for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):  # macOS needs fullfsync.
        connection.execute(f"PRAGMA {pragma}")


def _disable_auto_checkpoint(connection: Any, _: object) -> None:
    connection.execute("PRAGMA wal_autocheckpoint=0")
    connection.execute(f"PRAGMA journal_size_limit={_MAX_WAL_BYTES}")


def _use_wal(connection: sqlite3.Connection) -> None:
    """If two processes switch a new file at once, SQLite refuses one without waiting."""
    give_up = time.monotonic() + 5
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.02)


def _begin(connection: sa.Connection) -> None:
    # Python's driver would leave schema changes outside the transaction.
    reading = connection.get_execution_options().get("reading")
    connection.exec_driver_sql("BEGIN" if reading else "BEGIN IMMEDIATE")
