"""SQLite: a file, which the processes of one machine can share."""

from __future__ import annotations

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

_LONGEST_LOG = 2**22  # bytes, about where SQLite itself would make a checkpoint
_DIALECT = sqlite.dialect(paramstyle="named")
_IDS = sa.func.json_each(sa.bindparam("ids", type_=sa.JSON)).table_valued("value")
_LENGTHS = sa.select(tables.c.id, tables.c.length).where(tables.c.id.in_(_IDS.select()))


class SQLite(Backend):
    poll_seconds = 0.1

    def __init__(self, url: sa.URL) -> None:
        self._file = file_of(url)
        self._log = self._file and Path(f"{self._file.resolve()}-wal")
        self._peephole: sqlite3.Connection | None = None
        if self._file:
            with suppress(OSError):  # connecting will give the cause
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.touch(mode=0o600, exist_ok=False)  # it holds the seeds of games in play
        engine = sa.create_engine(
            url,
            hide_parameters=True,
            poolclass=sa.StaticPool,
            connect_args={"check_same_thread": False, "isolation_level": None},
        )
        sa.event.listen(engine, "connect", _make_durable)
        if self._file:
            sa.event.listen(engine, "connect", _leave_checkpoints_to_us)
        sa.event.listen(engine, "begin", _begin)
        super().__init__(engine)

    async def lengths(self, ids: Collection[str]) -> JournalLengths:
        """Asked on the event loop: a reader waits for no writer, and a thread would cost more."""
        asked = {"ids": list(ids)}
        if not self._file:
            return await self.read(lambda c: dict(c.execute(_LENGTHS, asked).all()))
        with self.failures(sqlite3.Error):
            self._peephole = self._peephole or sqlite3.connect(self._file, check_same_thread=False)
            sql, encode = _compile(_LENGTHS)
            return dict(self._peephole.execute(sql, encode(asked)))

    def commit(self, batches: Batches, lengths: JournalLengths) -> None:
        """Every move comes this way, so it goes straight to the driver. The others keep asking."""
        with self.failures(sqlite3.Error), self._line as line:
            line.execute("BEGIN IMMEDIATE")
            for statement, rows in batches.items():
                sql, encode = _compile(statement)
                line.executemany(sql, map(encode, rows))
        self.after_write()

    def after_write(self) -> None:
        """Copy a long write-ahead log into the database, while nobody can write.

        Before 3.51.3, SQLite can lose commits if one connection starts the log again while another
        is beginning a checkpoint. Its own checkpoints run without the write lock, so they are off.
        """
        with suppress(OSError, sqlite3.Error):  # the next write tries again
            if self._log and self._log.stat().st_size > _LONGEST_LOG:
                with closing(sqlite3.connect(str(self._file))) as other, self._line as line:
                    line.execute("BEGIN IMMEDIATE")
                    other.execute("PRAGMA fullfsync=ON")
                    other.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @cached_property
    def _line(self) -> sqlite3.Connection:
        """The engine's one connection."""
        with self.engine.connect() as connection:
            return cast("sqlite3.Connection", connection.connection.driver_connection)

    def listening(self, hear: Callable[[str, int], None]) -> AbstractContextManager[None]:
        return nullcontext()

    def lock_schema(self, connection: sa.Connection) -> None:
        """Every write has the whole file to itself."""

    def close(self) -> None:
        if self._peephole:
            self._peephole.close()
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
    for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):  # fullfsync is for macOS
        connection.execute(f"PRAGMA {pragma}")


def _leave_checkpoints_to_us(connection: Any, _: object) -> None:
    connection.execute("PRAGMA wal_autocheckpoint=0")
    connection.execute(f"PRAGMA journal_size_limit={_LONGEST_LOG}")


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
