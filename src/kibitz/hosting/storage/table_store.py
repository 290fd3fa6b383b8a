"""Reads and writes tables. A move is stored by `TableStore.save`, as an entry of the journal."""

import base64
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from kibitz.engine.loader.bundle import Bundle
from kibitz.hosting.errors import NoSuchTable, Unavailable
from kibitz.hosting.game.hosted_game import UnavailableGame
from kibitz.hosting.storage.backend import Backend, Batches, Row, WriteConflict
from kibitz.hosting.storage.schema import entries, game_versions, notes, tables
from kibitz.hosting.storage.uptimes import Uptimes
from kibitz.hosting.table.journal import ENTRY_KINDS, Entry, Settings, TableHeader
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.tokens import new_table_id

Journal = list[tuple[float, Entry]]
_INSERT_ENTRY = entries.insert()
_UPDATE_LENGTH = tables.update().where(tables.c.id == sa.bindparam("table_id"))
_UPDATE_LENGTH = _UPDATE_LENGTH.values({c: sa.bindparam(c) for c in ("updated_at", "length")})
_DERIVED = ("due_at", "status", "summary", "record")
_UPDATE_ALL = _UPDATE_LENGTH.values({c: sa.bindparam(c) for c in _DERIVED})


class StoredTable(NamedTuple):
    header: TableHeader
    entries: Journal
    record: dict[str, Any] | None
    bundle: Bundle | None  # These are a designer's files, as they were when the table was opened.


class DueTable(NamedTuple):
    """A table at which a bot or a clock should have moved."""

    id: str
    game: str
    length: int
    due_at: float
    updated_at: float


@dataclass(eq=False)
class _PendingWrite:
    entries: list[Row]
    update: sa.Update
    row: Row
    awaited: bool = True
    written: bool = False
    failure: type[Unavailable] = Unavailable


class TableStore:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.uptimes = Uptimes(backend)
        self._waiting: deque[_PendingWrite] = deque()

    async def create(self, table: Table, bundle: Bundle | None) -> None:
        header, added = table.header, _entry_rows(table)
        row = vars(header) | {"settings": vars(header.settings), "length": table.length}
        row["opening"] = row.pop("config")
        row |= {"created_at": table.now, "updated_at": table.now, **_derived_columns(table)}

        def write(connection: sa.Connection) -> None:
            if bundle and not connection.scalar(_select_version(header, game_versions.c.game)):
                files = [[name, base64.b64encode(data).decode()] for name, data in bundle.files]
                version = {"game": header.game, "version": bundle.version, "files": files}
                connection.execute(game_versions.insert(), version)
            connection.execute(tables.insert(), row)
            if added:
                connection.execute(_INSERT_ENTRY, added)

        try:
            await self.backend.write(write)
        except WriteConflict:  # Another process has just stored the same version of the game.
            await self.backend.write(write)
        table.unsaved.clear()

    async def save(self, table: Table) -> None:
        """Once this returns, the table's new entries are on the disk."""
        change = _pending_write(table)
        self._waiting.append(change)
        try:
            await self.backend.queue(self._flush)
        finally:
            change.awaited = False
        if not change.written:
            raise change.failure()
        table.unsaved.clear()

    def _flush(self) -> None:
        """All waiting changes share one transaction, so a slow disk is waited for only once."""
        waiting = [self._waiting.popleft() for _ in range(len(self._waiting))]
        if changes := [change for change in waiting if change.awaited]:
            # Every process writes in the same order, so that two can't deadlock.
            self._write(sorted(changes, key=lambda change: change.row["table_id"]))

    def _write(self, changes: list[_PendingWrite]) -> None:
        batches: Batches = {_INSERT_ENTRY: [row for change in changes for row in change.entries]}
        for change in changes:
            batches.setdefault(change.update, []).append(change.row)
        try:
            self.backend.commit(batches, {c.row["table_id"]: c.row["length"] for c in changes})
        except WriteConflict:
            if len(changes) == 1:
                changes[0].failure = WriteConflict
                return
            for change in changes:
                self._write([change])
        else:
            for change in changes:
                change.written = True

    async def check_writable(self) -> None:
        """Write as a move does, at a table that is removed again in the same transaction."""
        row = dict.fromkeys(("kind", "game", "status", "opening", "settings", "summary"), "")
        row["id"] = table_id = new_table_id()
        numbers = dict.fromkeys(("players", "created_at", "updated_at", "length"), 0)
        entry = {"table_id": table_id, "number": 0, "at": 0, "kind": "", "data": ""}

        def write(connection: sa.Connection) -> None:
            connection.execute(tables.insert(), row | numbers)
            connection.execute(_INSERT_ENTRY, entry)
            connection.execute(_UPDATE_LENGTH, {"table_id": table_id, "updated_at": 0, "length": 1})
            connection.execute(tables.delete().where(tables.c.id == table_id))

        await self.backend.write(write)

    async def load(self, table_id: str) -> StoredTable:
        return await self.backend.read(lambda connection: read_table(connection, table_id))

    async def entries(self, table_id: str, start: int) -> Journal:
        return await self.backend.read(lambda c: _read_journal(c, table_id, start))

    async def notes(self, topic: str) -> dict[str, Any]:
        """Returns what a front end has stored for itself under this topic, by name."""
        query = sa.select(notes.c.name, notes.c.data).where(notes.c.topic == topic)
        return await self.backend.read(lambda connection: dict(connection.execute(query).all()))

    async def save_note(self, topic: str, name: str, data: Any) -> None:
        """Data of None deletes the note."""

        def write(connection: sa.Connection) -> None:
            connection.execute(notes.delete().where(notes.c.topic == topic, notes.c.name == name))
            if data is not None:
                connection.execute(notes.insert(), {"topic": topic, "name": name, "data": data})

        await self.backend.write(write)

    async def due(self, by: float) -> list[DueTable]:
        query = sa.select(*tables.c[DueTable._fields]).where(tables.c.due_at <= by)
        rows = await self.backend.read(lambda connection: connection.execute(query).all())
        return [DueTable(*row) for row in rows]

    async def postpone(self, due: DueTable, until: float | None) -> None:
        """Correct when a table is due, unless it has changed since."""
        same = tables.c.id == due.id, tables.c.length == due.length
        update = tables.update().where(*same).values(due_at=until)
        await self.backend.write(lambda connection: connection.execute(update))

    async def summaries(self, ids: Sequence[str]) -> list[dict[str, Any]]:
        """Returns what a spectator could learn of each table, the most recently active first."""
        c = tables.c
        query = sa.select(c.id, c.game, c.status, c.summary).where(c.id.in_(ids))
        rows = await self.backend.read(lambda connection: connection.execute(query).all())
        found = [{"id": r.id, "game": r.game, "status": r.status, **r.summary} for r in rows]
        return sorted(found, key=lambda summary: -summary["active_at"])

    async def count(self) -> int:
        query = sa.select(sa.func.count()).select_from(tables)
        return await self.backend.read(lambda connection: connection.scalars(query).one())


def read_table(connection: sa.Connection, table_id: str) -> StoredTable:
    # The journal is read first, so that a game which it shows as finished has its record.
    journal = _read_journal(connection, table_id, 0)
    row = connection.execute(tables.select().where(tables.c.id == table_id)).first()
    if row is None:
        raise NoSuchTable("There is no such table. Check the link.")
    settings = Settings(**row.settings)
    header = TableHeader(row.id, row.kind, row.game, row.players, row.opening, settings)
    encoded = connection.scalar(_select_version(header, game_versions.c.files))
    files = tuple((name, base64.b64decode(data)) for name, data in encoded or ())
    return StoredTable(header, journal, row.record, Bundle(files) if files else None)


def _read_journal(connection: sa.Connection, table_id: str, start: int) -> Journal:
    query = entries.select().where(entries.c.table_id == table_id, entries.c.number >= start)
    found = connection.execute(query.order_by(entries.c.number))
    return [(entry.at, ENTRY_KINDS[entry.kind](**entry.data)) for entry in found]


def _select_version(header: TableHeader, column: sa.Column[Any]) -> sa.Select[Any]:
    version, c = header.config.get("rules", ""), game_versions.c
    return sa.select(column).where(c.game == header.game, c.version == version)


def _pending_write(table: Table) -> _PendingWrite:
    row = {"table_id": table.header.id, "updated_at": table.now, "length": table.length}
    if isinstance(table.game, UnavailableGame):  # It must still resume when its rules come back.
        return _PendingWrite(_entry_rows(table), _UPDATE_LENGTH, row)
    return _PendingWrite(_entry_rows(table), _UPDATE_ALL, row | _derived_columns(table))


def _entry_rows(table: Table) -> list[Row]:
    shared = {"table_id": table.header.id, "at": table.now}
    return [
        shared | {"number": number, "kind": type(entry).__name__.lower(), "data": vars(entry)}
        for number, entry in enumerate(table.unsaved, start=table.length - len(table.unsaved))
    ]


def _derived_columns(table: Table) -> Row:
    scheduled, status, request = table.scheduled_move(), table.status, table.undo.request
    occupants = map(table.occupants.get, table.header.seats)
    result = table.game.result if status == "finished" else None
    summary = {
        "active_at": table.active_at or table.now,
        "names": [occupant and occupant.name for occupant in occupants],
        "to_act": [seat for seat in table.to_act if not table.occupants[seat].away],
        "away": [seat for seat, occupant in table.occupants.items() if occupant.away],
        "deserted": status == "playing" and table.deserted,
        "winners": result and result.winners,
        "rematch": table.rematch,
        "invited": [seat for seat, occupant in table.occupants.items() if occupant.invited],
        "undo_waiting": request.waiting if request and status == "playing" else [],
    }
    due_at, record = scheduled.due if scheduled else None, table.record() if result else None
    return {"due_at": due_at, "status": status, "summary": summary, "record": record}
