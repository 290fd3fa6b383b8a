"""The PostgreSQL back end, which tells each process at once what the others have stored."""

import asyncio
import secrets
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
import sqlalchemy as sa

from kibitz.hosting.storage.backend import Backend, Batches, JournalLengths
from kibitz.hosting.storage.schema import tables

_CHANNEL = "kibitz"
_SCHEMA_LOCK = int.from_bytes(b"kibitz")
_IDS = sa.bindparam("ids", type_=sa.ARRAY(sa.Text))
_LENGTHS = sa.select(tables.c.id, tables.c.length).where(tables.c.id == sa.any_(_IDS))
_PAYLOAD = sa.func.unnest(sa.bindparam("payloads", type_=sa.ARRAY(sa.Text))).column_valued()
_NOTIFY = sa.select(sa.func.pg_notify(_CHANNEL, _PAYLOAD))
# Without these, a server that vanishes is waited on for many minutes. A URL may give its own.
_TIMEOUTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "2",
    "tcp_user_timeout": "20000",
}


class Postgres(Backend):
    poll_seconds = 1.0  # Polling only catches what is published while the listener is away.

    def __init__(self, url: sa.URL) -> None:
        self._name = secrets.token_hex(4)
        settings = {name: value for name, value in _TIMEOUTS.items() if name not in url.query}
        settings["client_encoding"] = "utf8"
        url = url.set(drivername="postgresql+psycopg")
        super().__init__(
            sa.create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=settings)
        )

    async def lengths(self, ids: Collection[str]) -> JournalLengths:
        asked = {"ids": list(ids)}
        return await self.read(lambda connection: dict(connection.execute(_LENGTHS, asked).all()))

    def commit(self, batches: Batches, lengths: JournalLengths) -> None:
        payloads = [f"{self._name} {table} {length}" for table, length in lengths.items()]
        with self.translate_errors(sa.exc.SQLAlchemyError), self.engine.begin() as connection:
            for statement, rows in batches.items():
                connection.execute(statement, rows)
            connection.execute(_NOTIFY, {"payloads": payloads})

    @contextmanager
    def listening(self, on_length: Callable[[str, int], None]) -> Iterator[None]:
        loop, stop = asyncio.get_running_loop(), threading.Event()
        _, given = self.engine.dialect.create_connect_args(self.engine.url)
        settings: dict[str, Any] = {**_TIMEOUTS, **given}

        def listen() -> None:
            with psycopg.connect(**settings, autocommit=True) as connection:
                connection.execute(f"LISTEN {_CHANNEL}")
                while not stop.is_set():
                    for notice in connection.notifies(timeout=self.poll_seconds):
                        match notice.payload.split():
                            case [name, table, length] if name != self._name and length.isdecimal():
                                loop.call_soon_threadsafe(on_length, table, int(length))

        def keep_listening() -> None:
            while not stop.is_set():
                with suppress(psycopg.Error, RuntimeError):  # The event loop may have closed.
                    listen()
                stop.wait(self.poll_seconds)

        threading.Thread(target=keep_listening, name="kibitz-listener", daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def lock_schema(self, connection: sa.Connection) -> None:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
