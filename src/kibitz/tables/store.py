"""Reading and writing tables. One thread does it all, in order, off the event loop."""

from __future__ import annotations

import asyncio
import base64
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa

from kibitz.engine.sources import Sources
from kibitz.tables.contest import Closed
from kibitz.tables.database import cause_of
from kibitz.tables.errors import NoSuchTable, Unavailable
from kibitz.tables.journal import ENTRY_KINDS, Entry, Heading, Settings
from kibitz.tables.schema import editions, entries, notes, tables
from kibitz.tables.table import Table

_T = TypeVar("_T")
_log = logging.getLogger(__name__)
_ADD_ENTRIES = entries.insert()
_UPDATE_TABLE = tables.update().where(tables.c.id == sa.bindparam("table"))


class Stored(NamedTuple):
    heading: Heading
    entries: list[tuple[float, Entry]]
    record: dict[str, Any] | None
    sources: Sources | None  # of a designer's game, as it was when the table was laid


class Overtaken(Unavailable):
    """Another process added to the journal first."""


class Store:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._reader = engine, engine.execution_options(reading=True)
        self._thread = ThreadPoolExecutor(1, "kibitz-store")

    def close(self) -> None:
        self._thread.shutdown()
        self._engine.dispose()

    async def create(self, table: Table, sources: Sources | None) -> None:
        heading, added = table.heading, _unsaved(table)
        row = vars(heading) | {"settings": vars(heading.settings), "created_at": table.now}
        row |= _implied(table)

        def write(connection: sa.Connection) -> None:
            if sources and not connection.scalar(_edition(heading, editions.c.game)):
                files = [[name, base64.b64encode(data).decode()] for name, data in sources.files]
                edition = {"game": heading.game, "version": sources.version, "files": files}
                connection.execute(editions.insert(), edition)
            connection.execute(tables.insert(), row)
            if added:
                connection.execute(_ADD_ENTRIES, added)

        try:
            await self._transact(write)
        except Overtaken:  # another process stored the same edition just then
            await self._transact(write)
        table.unsaved.clear()

    async def save(self, table: Table) -> None:
        """Once this returns, the table's new entries are on the disk."""
        added, row = _unsaved(table), _implied(table) | {"table": table.heading.id}

        def write(connection: sa.Connection) -> None:
            connection.execute(_ADD_ENTRIES, added)
            connection.execute(_UPDATE_TABLE, row)

        await self._transact(write)
        table.unsaved.clear()

    async def load(self, table_id: str) -> Stored:
        def read(connection: sa.Connection) -> Stored:
            row = connection.execute(tables.select().where(tables.c.id == table_id)).first()
            if row is None:
                raise NoSuchTable("There is no such table. Check the link.")
            heading = Heading(
                row.id, row.kind, row.game, row.players, row.opening, Settings(**row.settings)
            )
            journal = entries.select().where(entries.c.table_id == table_id)
            found = connection.execute(journal.order_by(entries.c.number))
            dated = [(e.at, ENTRY_KINDS[e.kind](**e.data)) for e in found]
            kept = connection.scalar(_edition(heading, editions.c.files))
            files = tuple((name, base64.b64decode(data)) for name, data in kept or ())
            return Stored(heading, dated, row.record, Sources(files) if files else None)

        return await self._read(read)

    async def length(self, table_id: str) -> int:
        query = sa.select(tables.c.length).where(tables.c.id == table_id)
        return await self._read(lambda connection: connection.scalar(query) or 0)

    async def changed(self, since: float) -> dict[str, int]:
        """The length of each journal that has grown since then."""
        query = sa.select(tables.c.id, tables.c.length).where(tables.c.updated_at > since)
        return await self._read(lambda connection: dict(connection.execute(query).all()))

    async def notes(self, topic: str) -> dict[str, Any]:
        """What a front end has kept for itself, by name."""
        query = sa.select(notes.c.name, notes.c.data).where(notes.c.topic == topic)
        return await self._read(lambda connection: dict(connection.execute(query).all()))

    async def keep_note(self, topic: str, name: str, data: Any) -> None:
        """With None, forget it."""

        def write(connection: sa.Connection) -> None:
            connection.execute(notes.delete().where(notes.c.topic == topic, notes.c.name == name))
            if data is not None:
                connection.execute(notes.insert(), {"topic": topic, "name": name, "data": data})

        await self._transact(write)

    async def due(self, by: float) -> Sequence[str]:
        """The tables at which a bot or a clock must move by then."""
        query = sa.select(tables.c.id).where(tables.c.due_at <= by).order_by(tables.c.due_at)
        return await self._read(lambda connection: connection.scalars(query).all())

    async def summaries(self, ids: Sequence[str]) -> list[dict[str, Any]]:
        """What a spectator could learn of each table, the latest first."""
        c = tables.c
        query = sa.select(c.id, c.game, c.status, c.summary).where(c.id.in_(ids))
        rows = await self._read(lambda connection: connection.execute(query).all())
        found = [{"id": r.id, "game": r.game, "status": r.status, **r.summary} for r in rows]
        return sorted(found, key=lambda summary: -summary["active_at"])

    async def count(self) -> int:
        query = sa.select(sa.func.count()).select_from(tables)
        return await self._read(lambda connection: connection.scalars(query).one())

    async def _read(self, work: Callable[[sa.Connection], _T]) -> _T:
        return await self._transact(work, self._reader)

    async def _transact(
        self, work: Callable[[sa.Connection], _T], engine: sa.Engine | None = None
    ) -> _T:
        def run() -> _T:
            try:
                with (engine or self._engine).begin() as connection:
                    return work(connection)
            except sa.exc.SQLAlchemyError as error:
                _log.warning("The database refused: %s", cause_of(error))
                kind = Overtaken if isinstance(error, sa.exc.IntegrityError) else Unavailable
                raise kind("The server can't reach its database just now. Try again.") from None

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)


def _edition(heading: Heading, column: sa.Column[Any]) -> sa.Select[Any]:
    version = heading.opening.get("rules", "")
    return sa.select(column).where(editions.c.game == heading.game, editions.c.version == version)


def _unsaved(table: Table) -> list[dict[str, Any]]:
    shared = {"table_id": table.heading.id, "at": table.now}
    return [
        shared | {"number": number, "kind": type(entry).__name__.lower(), "data": vars(entry)}
        for number, entry in enumerate(table.unsaved, start=table.length - len(table.unsaved))
    ]


def _implied(table: Table) -> dict[str, Any]:
    if isinstance(table.contest, Closed):  # it must still resume when its rules come back
        return {"updated_at": table.now, "length": table.length}
    duty, finished = table.duty(), table.status == "finished"
    sitters = map(table.sitters.get, table.heading.seats)
    result = table.contest.result if finished else None
    return {
        "updated_at": table.now,
        "length": table.length,
        "due_at": duty and duty.due,
        "status": table.status,
        "summary": {
            "active_at": table.active_at or table.now,
            "names": [sitter and sitter.name for sitter in sitters],
            "to_act": [seat for seat in table.to_act if not table.sitters[seat].away],
            "winners": result and result.winners,
        },
        "record": table.record() if finished else None,
    }
