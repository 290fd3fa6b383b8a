"""Every channel's game: keeping it in the database, and keeping a crier on it."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from functools import partial
from typing import Any, TypeVar

from kibitz.chat.channel import Channel, Member
from kibitz.chat.delivery.announcer import Announcer
from kibitz.chat.delivery.outbox import Outbox
from kibitz.chat.delivery.reachability import Reachability
from kibitz.chat.delivery.unread import UnreadNews
from kibitz.chat.service import ChatService
from kibitz.hosting.errors import NoSuchTable, Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.room import in_background
from kibitz.hosting.table.state import Table

_RETRY = 30  # seconds
_SAVE_AGAIN = 2  # seconds
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class ChannelRegistry:
    def __init__(self, host: Host, service: ChatService) -> None:
        self._host, self._service = host, service
        self.reach = Reachability(service)
        self.outbox = Outbox(host, service, self.reach)
        self.unread = UnreadNews(host, service)
        self._channels: dict[str, Channel] = {}
        self.following: dict[
            str, Announcer
        ] = {}  # those with a game on, or with news still to tell
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._stored: dict[str, dict[str, Any] | None] = {}  # each note that is known to be so
        self._unsaved: dict[str, asyncio.Task[None]] = {}
        self.locks: defaultdict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)

    def __iter__(self) -> Iterator[Channel]:
        return iter([channel for channel in self._channels.values() if not channel.over])

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Take up every channel's game where it was left."""
        await self.unread.load()
        async with self.outbox.running():
            for name, note in (await self._host.store.notes(self._service.name)).items():
                if self._service.serves(name):
                    self._stored[name] = note
                    self._take_up(Channel.from_note(note))
            try:
                yield
            finally:
                tasks = [*self._tasks.values(), *self._unsaved.values()]
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    def with_tables(self) -> list[Channel]:
        """Those whose game has started, even if it is over."""
        return [channel for channel in self._channels.values() if channel.table]

    def get(self, name: str | None, *, even_over: bool = False) -> Channel | None:
        channel = self._channels.get(name or "")
        return channel if channel and (even_over or not channel.over) else None

    def of(self, person: str, *, even_over: bool = False) -> list[Channel]:
        channels = self._channels.values() if even_over else self
        return [channel for channel in channels if channel.seat_of(person) is not None]

    def last_seen(self) -> dict[str, dict[str, str | None]]:
        """By person: what the service can know them again by."""
        members = (member for channel in self._channels.values() for member in channel.members)
        return {m.person: m.last_seen for m in members if m.person and m.last_seen}

    async def saw(self, person: str, marks: dict[str, str | None]) -> None:
        def outdated(name: str) -> list[Member]:
            members = self._channels[name].members if name in self._channels else []
            return [m for m in members if m.person == person and m.last_seen != marks]

        for name in list(filter(outdated, self._channels)):
            async with self.locks[name]:  # a gathering is replaced by a copy at each change
                for member in outdated(name):
                    member.last_seen = marks
                await self._save(name)

    async def pass_seats(self, person: str, heir: str) -> None:
        """Someone has come to be known by another id."""
        for name in [channel.id for channel in self.of(person, even_over=True)]:
            async with self.locks[name]:
                channel = self._channels.get(name)
                if channel and channel.seat_of(heir) is None:
                    for member in channel.members:
                        member.person = heir if member.person == person else member.person
                    await self._save(name)

    def reappeared(self, person: str) -> None:
        """Someone who could not be reached now can."""
        for channel in self.of(person, even_over=True):
            if channel.table:
                self.follow(channel).prompt_again(channel.seat_of(person) or 0)
        self.reach.changed()

    def follow(self, channel: Channel) -> Announcer:
        """Its crier. For a game that is over, one is started to pass on private news."""
        if channel.id not in self.following:
            save = partial(self.save, channel)
            crier = Announcer(self._host, self._service, self.outbox, self.reach, channel, save)
            self.following[channel.id] = crier
            self._tasks[channel.id] = in_background(self._follow(channel, crier))
        return self.following[channel.id]

    async def until_told(self, channel: Channel) -> None:
        """Give the crier time to finish with a game that has just ended."""
        if crier := self.following.get(channel.id):
            with suppress(TimeoutError):
                async with asyncio.timeout(_RETRY):
                    await crier.ending_told.wait()

    async def visit(self, channel: Channel, act: Callable[[Table], _T]) -> _T:
        async with self.table_of(channel) as table_id:
            return await self._host.visit(table_id, act)

    @asynccontextmanager
    async def table_of(self, channel: Channel) -> AsyncIterator[str]:
        """Its id. If the table turns out to have been removed, the channel is freed."""
        try:
            yield channel.table or ""
        except NoSuchTable:
            if self._channels.get(channel.id) is channel:
                self._put_down(channel.id)
                self._save_later(channel.id)
            raise NoSuchTable(self._removed) from None

    async def save(self, channel: Channel) -> None:
        """If the database is away, what was done stands, and is saved when it is back."""
        if self._channels.get(channel.id) is channel:
            await self._save(channel.id)

    async def replace(self, name: str, channel: Channel | None) -> None:
        """If the database is away, this fails and the old game goes on."""
        old = self._channels.get(name)
        if old and old.table:
            self._put_down(name)  # at once, so that nothing saves it again
        try:
            if old and old.table:
                await self.unread.keep(old)
            await self._write(name, channel)
        except Unavailable:
            if old:
                self._take_up(old)
            self._save_later(name)  # the write may have landed all the same
            raise
        self._channels.pop(name, None)
        if channel:
            self._take_up(channel)
        if old and old.table:
            await self._let_go(old.table)

    @property
    def _removed(self) -> str:
        return f"The game has been removed from the server. {self._service.prefix}new starts one."

    async def _save(self, name: str) -> None:
        try:
            await self._write(name, self._channels.get(name))
        except Unavailable:
            self._save_later(name)

    def _save_later(self, name: str) -> None:
        async def later() -> None:
            await asyncio.sleep(_SAVE_AGAIN)
            async with self.locks[name]:  # so not in the middle of `replace`
                del self._unsaved[name]
                await self._save(name)

        if name not in self._unsaved:
            self._unsaved[name] = in_background(later())

    async def _write(self, name: str, channel: Channel | None) -> None:
        note = asdict(channel) if channel else None
        if (name, note) not in self._stored.items():
            self._stored.pop(name, None)
            await self._host.store.keep_note(self._service.name, name, note)
            self._stored[name] = note

    def _put_down(self, name: str) -> None:
        if self.following.pop(name, None):
            self._tasks.pop(name).cancel()
            self._host.set_reachable(self._channels[name].table or "", False)
        del self._channels[name]

    def _take_up(self, channel: Channel) -> None:
        self._channels[channel.id] = channel
        if channel.table and not channel.over:
            self.follow(channel)

    async def _follow(self, channel: Channel, crier: Announcer) -> None:
        while True:
            try:
                await crier.run()
                break
            except NoSuchTable:
                if not channel.over:
                    await self.outbox.announce(channel.id, [self._removed])
                break
            except Exception:  # its players are waiting, so it must not fall silent
                self._host.set_reachable(channel.table or "", False)
                _log.exception("The game in %s could not be told.", channel.id)
                await asyncio.sleep(_RETRY)
        channel.over = True
        crier.ending_told.set()
        del self.following[channel.id], self._tasks[channel.id]
        await self.save(channel)
        await self._let_go(channel.table or "")

    async def _let_go(self, table: str) -> None:
        """Its clock no longer depends on this bot. If the database is away, it stays stopped."""
        with suppress(Unavailable):
            await self._host.store.uptimes.forget(table)
