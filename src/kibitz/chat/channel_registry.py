"""Holds every channel's game, saves it to the database, and keeps an announcer running for it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from kibitz.chat.boards import BoardStyle
from kibitz.chat.channel import Channel, Member
from kibitz.chat.delivery.announcer import Announcer
from kibitz.chat.delivery.outbox import Outbox, cancel_all
from kibitz.chat.delivery.reachability import Reachability
from kibitz.chat.delivery.unread import UnreadNews
from kibitz.chat.service import ChatService
from kibitz.hosting.errors import NoSuchTable, Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.room import in_background
from kibitz.hosting.table.state import Table

_ANNOUNCER_SECONDS = 30  # An announcer gets this long to finish, or to rest after an error.
_SAVE_RETRY_SECONDS = 2
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class ChannelRegistry:
    def __init__(self, host: Host, service: ChatService, site: str = "") -> None:
        self.host, self.service = host, service
        self.boards = BoardStyle(service.has_code_blocks, site)
        self.reachability = Reachability(service)
        self.outbox = Outbox(host, service, self.reachability)
        self.unread = UnreadNews(host, service)
        self.announcers: dict[str, Announcer] = {}  # Each runs until its game's news is all sent.
        self.locks: defaultdict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._channels: dict[str, Channel] = {}
        self._announcer_tasks: dict[str, asyncio.Task[None]] = {}
        self._save_tasks: dict[str, asyncio.Task[None]] = {}
        self._stored: dict[str, dict[str, Any] | None] = {}  # The database surely has these notes.

    def __iter__(self) -> Iterator[Channel]:
        """Gives the channels whose game is not over."""
        return iter([channel for channel in self._channels.values() if not channel.over])

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Resumes every channel's game where it was left."""
        await self.unread.load()
        async with self.outbox.running():
            for name, note in (await self.host.store.notes(self.service.name)).items():
                if self.service.serves(name):
                    self._stored[name] = note
                    self._add(Channel.from_note(note))
            try:
                yield
            finally:
                await cancel_all(*self._announcer_tasks.values(), *self._save_tasks.values())

    def with_tables(self) -> list[Channel]:
        """The channels whose game has started, even if it is over."""
        return [channel for channel in self._channels.values() if channel.table]

    def get(self, name: str | None, *, even_over: bool = False) -> Channel | None:
        channel = self._channels.get(name or "")
        return channel if channel and (even_over or not channel.over) else None

    def joined_by(self, person: str, *, even_over: bool = False) -> list[Channel]:
        channels = self._channels.values() if even_over else self
        return [channel for channel in channels if person in channel.people]

    def last_seen(self) -> dict[str, dict[str, str | None]]:
        """For each person, the details by which the adapter can recognise them."""
        members = (member for channel in self._channels.values() for member in channel.members)
        return {m.person: m.last_seen for m in members if m.person and m.last_seen}

    async def set_last_seen(self, person: str, details: dict[str, str | None]) -> None:
        def outdated(name: str) -> list[Member]:
            members = self._channels[name].members if name in self._channels else []
            return [m for m in members if m.person == person and m.last_seen != details]

        for name in list(filter(outdated, self._channels)):
            async with self.locks[name]:  # The lobby may replace the channel while we wait.
                for member in outdated(name):
                    member.last_seen = details
                await self._save(name)

    async def transfer_seats(self, old_id: str, new_id: str) -> None:
        for name in [channel.id for channel in self.joined_by(old_id, even_over=True)]:
            async with self.locks[name]:
                channel = self._channels.get(name)
                if channel and new_id not in channel.people:
                    for member in channel.members:
                        member.person = new_id if member.person == old_id else member.person
                    await self._save(name)

    def person_returned(self, person: str) -> None:
        """Sends the news and the prompts of someone who could not be reached."""
        for channel in self.joined_by(person, even_over=True):
            if channel.table:
                self.ensure_announcer(channel).prompt_again(channel.seat_of(person) or 0)
        self.reachability.notify()

    def ensure_announcer(self, channel: Channel) -> Announcer:
        """Even a game that is over may need one, to pass on private news."""
        if channel.id not in self.announcers:
            announcer = Announcer(self.outbox, channel, partial(self.save, channel), self.boards)
            self.announcers[channel.id] = announcer
            self._announcer_tasks[channel.id] = in_background(self._run(channel, announcer))
        return self.announcers[channel.id]

    async def wait_for_ending(self, channel: Channel) -> None:
        """Gives the announcer time to announce the end of a game."""
        if announcer := self.announcers.get(channel.id):
            with suppress(TimeoutError):
                await asyncio.wait_for(announcer.ending_sent.wait(), _ANNOUNCER_SECONDS)

    async def with_table(self, channel: Channel, action: Callable[[Table], _T]) -> _T:
        async with self.table_id(channel) as table_id:
            return await self.host.with_table(table_id, action)

    @asynccontextmanager
    async def table_id(self, channel: Channel) -> AsyncIterator[str]:
        """If the block finds that the table has been removed, this frees the channel."""
        try:
            yield channel.table or ""
        except NoSuchTable:
            if self._channels.get(channel.id) is channel:
                self._remove(channel.id)
                self._save_later(channel.id)
            raise NoSuchTable(self._removal_notice) from None

    async def save(self, channel: Channel) -> None:
        """If the database is unavailable, the change stands, and is saved when it returns."""
        if self._channels.get(channel.id) is channel:
            await self._save(channel.id)

    async def replace(self, name: str, channel: Channel | None) -> None:
        """If the database is unavailable, this fails and the old game goes on."""
        old = self._channels.get(name)
        try:
            if old and old.table:
                self._remove(name)  # This comes before any await, so that nothing saves it again.
                await self.unread.keep(old)
            await self._write(name, channel)
        except Unavailable:
            if old:
                self._add(old)
            self._save_later(name)  # The write may have succeeded all the same.
            raise
        self._channels.pop(name, None)
        if channel:
            self._add(channel)
        if old and old.table:
            await self._release_clock(old.table)

    @property
    def _removal_notice(self) -> str:
        return f"The game has been removed from the server. {self.service.prefix}new starts one."

    async def _save(self, name: str) -> None:
        try:
            await self._write(name, self._channels.get(name))
        except Unavailable:
            self._save_later(name)

    def _save_later(self, name: str) -> None:
        async def retry() -> None:
            await asyncio.sleep(_SAVE_RETRY_SECONDS)
            async with self.locks[name]:  # This must not run in the middle of `replace`.
                del self._save_tasks[name]
                await self._save(name)

        if name not in self._save_tasks:
            self._save_tasks[name] = in_background(retry())

    async def _write(self, name: str, channel: Channel | None) -> None:
        note = channel.to_note() if channel else None
        if (name, note) not in self._stored.items():
            self._stored.pop(name, None)
            await self.host.store.save_note(self.service.name, name, note)
            self._stored[name] = note

    def _remove(self, name: str) -> None:
        if self.announcers.pop(name, None):
            self._announcer_tasks.pop(name).cancel()
            self.host.set_reachable(self._channels[name].table or "", False)
        del self._channels[name]

    def _add(self, channel: Channel) -> None:
        self._channels[channel.id] = channel
        if channel.table and not channel.over:
            self.ensure_announcer(channel)

    async def _run(self, channel: Channel, announcer: Announcer) -> None:
        while True:
            try:
                await announcer.run()
                break
            except NoSuchTable:
                if not channel.over:
                    await self.outbox.announce(channel.id, [self._removal_notice])
                break
            except Exception:  # The players are waiting, so the announcer must start again.
                self.host.set_reachable(channel.table or "", False)
                _log.exception("The news of the game in %s could not be sent.", channel.id)
                await asyncio.sleep(_ANNOUNCER_SECONDS)
        channel.over = True
        announcer.ending_sent.set()
        del self.announcers[channel.id], self._announcer_tasks[channel.id]
        await self.save(channel)
        await self._release_clock(channel.table or "")

    async def _release_clock(self, table: str) -> None:
        """Lets the clock run without this bot. If the database is unavailable, it stays stopped."""
        with suppress(Unavailable):
            await self.host.store.uptimes.forget(table)
