"""A channel before its game starts, and when a game must make way for another."""

from __future__ import annotations

import time
from dataclasses import asdict
from functools import partial

from kibitz.chat import table_text
from kibitz.chat.channel import Channel, Member
from kibitz.chat.channel_registry import ChannelRegistry
from kibitz.chat.commands import setup
from kibitz.chat.service import ChatService, Command, Person, Reply
from kibitz.hosting.errors import NoSuchTable
from kibitz.hosting.host import Host
from kibitz.hosting.table.state import MISSES, STAND_IN, Table
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

_IDLE_GATHERING, _IDLE_GAME = 1_800, 14 * 86_400  # seconds, after which `new` may replace one


class Lobby:
    def __init__(
        self, host: Host, service: ChatService, channels: ChannelRegistry, clock: int
    ) -> None:
        self._host, self._service, self._channels, self._clock = host, service, channels, clock

    async def propose(self, said: Command, old: Channel | None) -> Reply:
        prefix = self._service.prefix
        await self._require_a_voice(said.channel or "")
        if old and not await self._is_abandoned(old, said.person):
            doing = (
                f"being played. See {prefix}status" if old.table else f"gathering. {prefix}join it"
            )
            raise KibitzError(f"{self._host.shelf.title(old.game)} is {doing}.")
        game, settings = (
            setup.game_and_settings(said.text)
            if said.subject is None
            else (said.subject, said.text)
        )
        host, name = self._host, said.channel or ""
        setup.require_readable(host, game, settings)
        propose = partial(setup.proposed, host, name, said.person, game, settings, self._clock)
        channel = await host.briefly(game, propose)
        await self._channels.replace(channel.id, channel)
        return self._roll_call(channel, news=True)

    async def stop(self, said: Command, channel: Channel) -> Reply:
        if not said.moderator:
            raise KibitzError("Only those who run the channel can stop a game.")
        await self._channels.replace(channel.id, None)
        return Reply([f"{self._host.shelf.title(channel.game)} is off."], news=True)

    async def obey(self, said: Command, old: Channel) -> Reply:
        channel = Channel.from_note(asdict(old))  # a copy, until the change is stored
        channel.members, channel.active_at = self._present(old), time.time()
        if said.command == "leave":
            channel.members = [m for m in channel.members if m.person != said.person.id]
        led = not self._host.shelf.is_desk(old.game) or channel.members[:1] == old.members[:1]
        if not led or (said.command != "join" and all(member.bot for member in channel.members)):
            await self._channels.replace(channel.id, None)
            return Reply(["The game is off."], news=True)
        seated = channel.seat_of(said.person.id) is not None
        if said.command == "join" and not seated:
            setup.admit(self._host, channel, setup.member(said.person))
        elif said.command in ("bot", "start") and not seated:
            raise KibitzError(f"That is for the players. {self._service.prefix}join first.")
        elif said.command == "bot":
            bot = Member("", bot=said.text or STAND_IN)
            await self._host.briefly(old.game, partial(setup.admit, self._host, channel, bot))
        elif said.command == "start":
            return await self._start(channel)
        elif channel.members == old.members:
            return self._roll_call(channel, news=False)
        await self._channels.replace(channel.id, channel)
        return self._roll_call(channel, news=True)

    def _present(self, channel: Channel) -> list[Member]:
        """Someone who drops out before the start has no code yet, so they simply join again."""
        return [m for m in channel.members if not m.person or self._service.is_present(m.person)]

    async def _require_a_voice(self, channel: str) -> None:
        await self._channels.outbox.flush(channel)
        if trouble := self._channels.reach.trouble_in(channel):
            raise KibitzError(f"No game can start yet. {trouble}")

    async def _is_abandoned(self, channel: Channel, asker: Person) -> bool:
        if channel.table is None:
            alone = all(
                member.bot or member.person == asker.id for member in self._present(channel)
            )
            return alone or time.time() - channel.active_at > _IDLE_GATHERING

        def is_abandoned(table: Table) -> bool:
            players = ((table.sitters[s], channel.members[s]) for s in range(table.heading.players))
            empty = all(sitter.bot or sitter.away or member.left for sitter, member in players)
            # With nobody about the clock is stopped, so it will never empty the table itself.
            about = any(member.person for member in self._present(channel))
            clock, patience = table.settings.clock, _IDLE_GAME
            if clock and not about:
                patience = max(MISSES * clock, _IDLE_GATHERING)
            idle = table.deadline is None and table.now - table.active_at > patience
            return empty or idle or table.status == "halted"

        try:
            if await self._channels.visit(channel, lambda table: table.status) != "finished":
                return await self._channels.visit(channel, is_abandoned)
        except NoSuchTable:
            return True
        await self._channels.until_told(channel)
        return True

    def _roll_call(self, channel: Channel, *, news: bool) -> Reply:
        line = setup.roll_call(self._host, channel, self._service.prefix)
        return Reply([line], news=news, stage="gathering")

    async def _start(self, channel: Channel) -> Reply:
        await self._require_a_voice(channel.id)
        lay = partial(setup.laid, self._host, channel)
        table, channel.members = await self._host.briefly(channel.game, lay)
        await self._host.create(table)
        channel.table = table.heading.id
        await self._channels.replace(channel.id, channel)
        names = table_text.seat_names(table)
        names[-1] += " as game master" * (table.heading.master is not None)
        how = " Send me your moves privately." * self._service.whispers
        title = self._host.shelf.title(channel.game)
        return Reply([f"{title} begins, with {listed(names)}.{how}"], news=True)
