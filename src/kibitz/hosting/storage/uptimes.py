"""Tracks when players could be reached, through restarts and across processes.

At each heartbeat, a process stores the names of what it is serving. A web server names each game
that it offers, and a chat bot names each of its tables. A gap in the heartbeats is an outage. A
table follows the heartbeats under its own id if there are any, and otherwise its game's.
"""

from __future__ import annotations

import time
from typing import NamedTuple

import sqlalchemy as sa

from kibitz.hosting.storage.backend import Backend
from kibitz.hosting.storage.schema import tables, uptimes
from kibitz.hosting.table.downtime import Downtime, Span, merge_spans

HEARTBEAT_SECONDS = 2
_OUTAGE_SECONDS = 7  # After this long with no heartbeat, clocks count as stopped at the last one.
_MAX_OUTAGES = 100  # Beyond this many under one name, the oldest are merged.


class _Uptime(NamedTuple):
    seen_at: float = 0.0
    outages: tuple[Span, ...] = ()

    def merge(self, other: _Uptime) -> _Uptime:
        """The order of merging does not matter, so processes need no lock to share a row."""
        outages = merge_spans([*self.outages, *other.outages], _MAX_OUTAGES)
        return _Uptime(max(self.seen_at, other.seen_at), outages)

    def resume(self, now: float) -> _Uptime:
        return self.merge(_Uptime(now, ((self.seen_at, now),)))


_NEVER_UP = _Uptime()


class Uptimes:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._up_since = backend, backend.up_since
        self._known: dict[str, _Uptime] = {}
        self._serving: dict[str, bool] = {}  # A name is False while this process can't reach it.

    def downtime(self, table_id: str, game: str, now: float) -> Downtime:
        name = table_id if table_id in self._known else game
        seen_at, outages = self._known.get(name, _NEVER_UP)
        if self._is_up(name, now):
            return Downtime(outages)
        return Downtime((*outages, (seen_at, max(seen_at, now))), ongoing=True)

    def states(self) -> dict[str, object]:
        """Returns a value for each name that changes whenever a clock under that name would."""
        now = time.time()
        return {name: (up.outages, self._is_up(name, now)) for name, up in self._known.items()}

    def serve(self, name: str) -> bool:
        """Notes that this process can reach those players. Returns True if that is a change."""
        if self._serving.get(name):
            return False
        self._serving[name] = True
        self._known[name] = self._known.get(name, _NEVER_UP).resume(time.time())
        return True

    def suspend(self, name: str) -> bool:
        """Notes that this process can't reach those players. Returns True if that is a change."""
        known, was_serving = self._known.setdefault(name, _Uptime()), self._serving.get(name)
        if was_serving and self._is_up(name, now := time.time()):
            self._known[name] = known._replace(seen_at=now)
        self._serving[name] = False
        return was_serving is not False

    async def forget(self, name: str) -> None:
        """Deletes the uptime of a table that is over."""
        self._serving.pop(name, None)
        deletion = uptimes.delete().where(uptimes.c.name == name)
        await self._backend.write(lambda connection: connection.execute(deletion))

    async def heartbeat(self) -> None:
        """Reads other processes' heartbeats, and writes this one's."""
        stored, clocks_are_set = await self._backend.read(_read)
        own = {name: self._known[name] for name in self._serving}
        self._known = stored | {n: up.merge(stored.get(n, up)) for n, up in own.items()}
        now = time.time()
        for name in filter(self._serving.get, own):
            known = self._known[name]
            unbroken = self._is_up(name, now)
            self._known[name] = known._replace(seen_at=now) if unbroken else known.resume(now)
        self._up_since = self._backend.up_since
        # While no clock is set, nothing is written, since the gap affects nobody.
        changed = {
            name: self._known[name]
            for name in sorted(own)  # Every process writes in one order, to avoid deadlock.
            if name not in stored or (clocks_are_set and self._known[name] != stored[name])
        }
        if changed:
            await self._backend.write(lambda connection: _write(connection, changed))

    def _is_up(self, name: str, now: float) -> bool:
        connected = self._up_since == self._backend.up_since and self._serving.get(name, True)
        return connected and now - self._known.get(name, _NEVER_UP).seen_at <= _OUTAGE_SECONDS


def _read(connection: sa.Connection) -> tuple[dict[str, _Uptime], bool]:
    stored = {
        row.name: _Uptime(row.seen_at, tuple((begin, end) for begin, end in row.outages))
        for row in connection.execute(uptimes.select())
    }
    due = connection.scalar(sa.select(tables.c.id).where(tables.c.due_at > 0).limit(1))
    return stored, due is not None


def _write(connection: sa.Connection, changed: dict[str, _Uptime]) -> None:
    for name, uptime in changed.items():
        update = uptimes.update().where(uptimes.c.name == name)
        if not connection.execute(update, uptime._asdict()).rowcount:
            connection.execute(uptimes.insert(), {"name": name, **uptime._asdict()})
