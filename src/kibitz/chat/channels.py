"""Every channel's game: keeping it in the database, and keeping a crier on it."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from typing import TypeVar

from kibitz.chat.channel import Channel
from kibitz.chat.crier import Crier
from kibitz.chat.player import Drafts
from kibitz.chat.service import Service
from kibitz.tables.host import Host
from kibitz.tables.room import in_background
from kibitz.tables.table import Table

_T = TypeVar("_T")
_log = logging.getLogger(__name__)


@dataclass
class Following:
    crier: Crier
    task: asyncio.Task[None]
    drafts: Drafts = field(default_factory=dict)


class Channels:
    def __init__(self, host: Host, service: Service) -> None:
        self._host, self._service = host, service
        self._channels: dict[str, Channel] = {}
        self.following: dict[str, Following] = {}  # those that have a table
        self.locks: defaultdict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)

    def __iter__(self) -> Iterator[Channel]:
        return iter(list(self._channels.values()))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Take up every channel's game where it was left."""
        for note in (await self._host.store.notes(self._service.name)).values():
            self._take_up(Channel.from_note(note))
        try:
            yield
        finally:
            tasks = [following.task for following in self.following.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def get(self, name: str | None) -> Channel | None:
        return self._channels.get(name or "")

    def of(self, person: str) -> list[Channel]:
        return [channel for channel in self if channel.seat_of(person) is not None]

    def reappeared(self, person: str) -> None:
        """Someone who could not be reached now can."""
        for channel in self.of(person):
            if channel.table:
                self.following[channel.id].crier.prompt_again(channel.seat_of(person) or 0)

    async def visit(self, channel: Channel, act: Callable[[Table], _T]) -> _T:
        return await self._host.visit(channel.table or "", act)

    async def save(self, channel: Channel) -> None:
        if self.get(channel.id) is channel:
            await self._host.store.keep_note(self._service.name, channel.id, asdict(channel))

    async def replace(self, name: str, channel: Channel | None) -> None:
        if old := self.following.get(name):
            self._channels.pop(name)  # at once, so that its crier can't save it again
            del self.following[name]
            if old.task is not asyncio.current_task():
                old.task.cancel()
        note = asdict(channel) if channel else None
        await self._host.store.keep_note(self._service.name, name, note)
        self._channels.pop(name, None)
        if channel:
            self._take_up(channel)

    def _take_up(self, channel: Channel) -> None:
        async def follow() -> None:
            try:
                await crier.run()
                async with self.locks[channel.id]:
                    await self.replace(channel.id, None)
            except Exception:
                _log.exception("The game in %s can't be followed.", channel.id)

        self._channels[channel.id] = channel
        if channel.table:
            crier = Crier(self._host, self._service, channel, lambda: self.save(channel))
            self.following[channel.id] = Following(crier, in_background(follow()))
