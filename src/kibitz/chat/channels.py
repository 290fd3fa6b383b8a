"""Every channel's game: keeping it in the database, and keeping a crier on it."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from typing import TypeVar

from kibitz.chat.channel import Channel
from kibitz.chat.crier import Crier
from kibitz.chat.service import Service
from kibitz.tables.errors import Unavailable
from kibitz.tables.host import Host
from kibitz.tables.room import in_background
from kibitz.tables.table import Table

_RETRY = 30  # seconds
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class Channels:
    def __init__(self, host: Host, service: Service) -> None:
        self._host, self._service = host, service
        self._channels: dict[str, Channel] = {}
        self.following: dict[str, Crier] = {}  # those whose game is on
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self.locks: defaultdict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)

    def __iter__(self) -> Iterator[Channel]:
        return iter([channel for channel in self._channels.values() if not channel.over])

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Take up every channel's game where it was left."""
        for note in (await self._host.store.notes(self._service.name)).values():
            self._take_up(Channel.from_note(note))
        try:
            yield
        finally:
            tasks = list(self._tasks.values())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def get(self, name: str | None, *, even_over: bool = False) -> Channel | None:
        channel = self._channels.get(name or "")
        return channel if channel and (even_over or not channel.over) else None

    def of(self, person: str, *, even_over: bool = False) -> list[Channel]:
        channels = self._channels.values() if even_over else self
        return [channel for channel in channels if channel.seat_of(person) is not None]

    def reappeared(self, person: str) -> None:
        """Someone who could not be reached now can."""
        for channel in self.of(person):
            if channel.table:
                self.following[channel.id].prompt_again(channel.seat_of(person) or 0)

    async def until_told(self, channel: Channel) -> None:
        """Give the crier time to finish with a game that has just ended."""
        if task := self._tasks.get(channel.id):
            await asyncio.wait([task], timeout=_RETRY)

    async def visit(self, channel: Channel, act: Callable[[Table], _T]) -> _T:
        return await self._host.visit(channel.table or "", act)

    async def save(self, channel: Channel) -> None:
        if self._channels.get(channel.id) is channel:
            await self._host.store.keep_note(self._service.name, channel.id, asdict(channel))

    async def replace(self, name: str, channel: Channel | None) -> None:
        if self.following.pop(name, None):
            del self._channels[name]  # at once, so that its crier can't save it again
            self._tasks.pop(name).cancel()
        note = asdict(channel) if channel else None
        await self._host.store.keep_note(self._service.name, name, note)
        self._channels.pop(name, None)
        if channel:
            self._take_up(channel)

    def _take_up(self, channel: Channel) -> None:
        self._channels[channel.id] = channel
        if channel.table and not channel.over:
            crier = Crier(self._host, self._service, channel, lambda: self.save(channel))
            self.following[channel.id] = crier
            self._tasks[channel.id] = in_background(self._follow(channel, crier))

    async def _follow(self, channel: Channel, crier: Crier) -> None:
        while True:
            try:
                await crier.run()
                break
            except Exception:  # its clock is running, so it must not fall silent
                _log.exception("The game in %s could not be told.", channel.id)
                await asyncio.sleep(_RETRY)
        channel.over = True
        del self.following[channel.id], self._tasks[channel.id]
        with suppress(Unavailable):  # then a restart tells the ending again
            await self.save(channel)
