"""Keeping track of when players could be reached, through restarts and across processes.

Every few seconds, a process notes in the database what it is serving. A web server names each game
that it offers, and a chat bot names each of its tables. A gap in those notes is an outage. A table
follows the notes under its own id if there are any, and otherwise those under its game's name.
"""

from __future__ import annotations

import time
from typing import NamedTuple

import sqlalchemy as sa

from kibitz.hosting.storage.backend import Backend
from kibitz.hosting.storage.schema import tables, uptimes
from kibitz.hosting.table.downtime import Downtime, Span, merge_spans

HEARTBEAT_SECONDS = 2  # seconds between notes
_LAPSE = 7  # seconds without one, after which clocks are taken to have stopped at the last
_OUTAGES = 100  # that are told apart, under one name


class _Uptime(NamedTuple):
    seen_at: float = 0.0
    outages: tuple[Span, ...] = ()

    def merged(self, other: _Uptime) -> _Uptime:
        """In any order it comes to the same, so processes need no lock to share a row."""
        outages = merge_spans([*self.outages, *other.outages], _OUTAGES)
        return _Uptime(max(self.seen_at, other.seen_at), outages)

    def resumed(self, now: float) -> _Uptime:
        return self.merged(_Uptime(now, ((self.seen_at, now),)))


class Uptimes:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._up_since = backend, backend.up_since
        self._known: dict[str, _Uptime] = {}
        self._serving: dict[str, bool] = {}  # this process's own names; False while it is cut off

    def downtime(self, table_id: str, game: str, now: float) -> Downtime:
        name = table_id if table_id in self._known else game
        seen_at, outages = self._known.get(name, _Uptime())
        if self._is_up(name, now):
            return Downtime(outages)
        return Downtime((*outages, (seen_at, max(seen_at, now))), ongoing=True)

    def states(self) -> dict[str, object]:
        """By name: something that changes whenever a clock under that name would."""
        now = time.time()
        return {name: (up.outages, self._is_up(name, now)) for name, up in self._known.items()}

    def serve(self, name: str) -> bool:
        """From now on, this process can ask those players and hear them. True if that is news."""
        if self._serving.get(name):
            return False
        self._serving[name] = True
        self._known[name] = self._known.get(name, _Uptime()).resumed(time.time())
        return True

    def suspend(self, name: str) -> bool:
        """The opposite of `serve`."""
        known, was_serving = self._known.setdefault(name, _Uptime()), self._serving.get(name)
        if was_serving and self._is_up(name, now := time.time()):
            self._known[name] = known._replace(seen_at=now)
        self._serving[name] = False
        return was_serving is not False

    async def forget(self, name: str) -> None:
        """For a table that is over."""
        self._serving.pop(name, None)
        deletion = uptimes.delete().where(uptimes.c.name == name)
        await self._backend.write(lambda connection: connection.execute(deletion))

    async def heartbeat(self) -> None:
        """Take in what other processes have noted, and add this one's notes."""
        stored, clocks_are_set = await self._backend.read(_read)
        own = {name: self._known[name] for name in self._serving}
        self._known = stored | {n: up.merged(stored.get(n, up)) for n, up in own.items()}
        now = time.time()
        for name in filter(self._serving.get, own):
            known = self._known[name]
            unbroken = self._is_up(name, now)
            self._known[name] = known._replace(seen_at=now) if unbroken else known.resumed(now)
        self._up_since = self._backend.up_since
        # An idle server leaves the disk alone. The gap that this leaves falls on no clock.
        news = {
            name: self._known[name]
            for name in sorted(own)  # in one order everywhere, so that writers can't deadlock
            if name not in stored or (clocks_are_set and self._known[name] != stored[name])
        }
        if news:
            await self._backend.write(lambda connection: _write(connection, news))

    def _is_up(self, name: str, now: float) -> bool:
        sound = self._up_since == self._backend.up_since and self._serving.get(name, True)
        return sound and now - self._known.get(name, _Uptime()).seen_at <= _LAPSE


def _read(connection: sa.Connection) -> tuple[dict[str, _Uptime], bool]:
    stored = {
        row.name: _Uptime(row.seen_at, tuple((begin, end) for begin, end in row.outages))
        for row in connection.execute(uptimes.select())
    }
    due = connection.scalar(sa.select(tables.c.id).where(tables.c.due_at > 0).limit(1))
    return stored, due is not None


def _write(connection: sa.Connection, news: dict[str, _Uptime]) -> None:
    for name, uptime in news.items():
        update = uptimes.update().where(uptimes.c.name == name)
        if not connection.execute(update, uptime._asdict()).rowcount:
            connection.execute(uptimes.insert(), {"name": name, **uptime._asdict()})
