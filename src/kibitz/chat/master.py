"""The game master: a game for each channel, and the commands that people give it."""

from __future__ import annotations

import functools
import time
from contextlib import nullcontext, suppress
from dataclasses import asdict, replace

from kibitz.chat import gathering, limits, reference, sheets, wording
from kibitz.chat.channel import Channel, Member
from kibitz.chat.channels import Channels
from kibitz.chat.player import Player
from kibitz.chat.service import TALK, Person, Reply, Said, Service
from kibitz.engine.errors import KibitzError
from kibitz.engine.words import listed, suggestion
from kibitz.tables import playing, seating
from kibitz.tables.allowance import Allowance
from kibitz.tables.errors import Refusal, WrongToken
from kibitz.tables.host import Host
from kibitz.tables.keys import key_of
from kibitz.tables.table import STAND_IN, Table

FOR_ALL = ("help", "games", "rules", "status", "new", "join", "bot", "start", "leave", "back")
FOR_PLAYERS = ("move", "hand", "hint", "takeback", "tell", "link")
_QUESTIONS = ("help", "games", "rules", "status")
_IDLE_GATHERING, _IDLE_GAME = 1_800, 14 * 86_400  # seconds, after which `new` may replace one


class GameMaster:
    def __init__(self, host: Host, service: Service, *, clock: int, site: str) -> None:
        """`clock` is the usual seconds for a move, and `site` is where links lead."""
        self.channels = Channels(host, service)
        self._host, self._service, self._clock, self._site = host, service, clock, site
        self._commands = Allowance(limits.COMMANDS_A_MINUTE, 60, "commands a minute")
        self._answers = Allowance(limits.ANSWERS_A_MINUTE, 60, "answers a minute")

    async def renamed(self, person: Person) -> None:
        with suppress(KibitzError):
            self._commands.spend(person.id)
            for channel in self.channels.of(person.id):
                await self._rename(channel, channel.seat_of(person.id) or 0, person)

    async def hear(self, said: Said) -> Reply:
        """Raises TooMany, in place of an answer, to someone who is flooding."""
        if said.command == TALK and not self._is_playing(said, self.channels.get(said.channel)):
            return Reply()
        self._commands.spend(said.person.id)
        try:
            if said.channel is None and said.command in (*FOR_PLAYERS, "status", "leave"):
                meant = await self._channel_meant(said.person)
                said = replace(said, channel=meant.id if meant else None)
            # Moves need only the table's own lock, so a slow hint holds up nobody else.
            async with (
                self.channels.locks[said.channel] if said.command in FOR_ALL else nullcontext()
            ):
                reply = await self._obey(said)
            if said.command not in _QUESTIONS:
                return reply
        except KibitzError as error:
            # A refused move can say what a hand holds.
            reply = Reply([str(error)]) if said.command in FOR_ALL else Reply(aside=[str(error)])
        self._answers.spend(said.person.id)
        return reply

    async def _obey(self, said: Said) -> Reply:
        shelf, prefix = self._host.shelf, self._service.prefix
        channel = self.channels.get(said.channel)
        match said.command:
            case "help":
                return reference.help_reply(self._service)
            case "games":
                return reference.games_reply(shelf, prefix)
            case "rules":
                current = channel or next(iter(self.channels.of(said.person.id)), None)
                return reference.rules_reply(
                    shelf, prefix, said.text, current.game if current else None
                )
            case "back":
                return await self._take_seat_back(said)
            case "new" | "join" | "bot" | "start" if said.channel is None:
                raise KibitzError("Say that in the channel.")
            case "new":
                return await self._new(said, channel)
        if said.command in FOR_ALL:
            if channel is None:
                raise KibitzError(
                    f"There is no game here. See {prefix}games, and {prefix}new GAME."
                )
            return await (self._attend if channel.table else self._gather)(said, channel)
        if channel and self._is_playing(said, channel):
            return await self._play(said, channel)
        if said.command in FOR_PLAYERS:
            raise KibitzError(f"You are in no game that has started. See {prefix}help.")
        hint = suggestion(said.command, FOR_ALL).strip()  # else it may be for some other bot
        return Reply([hint] if hint else [])

    def _is_playing(self, said: Said, channel: Channel | None) -> bool:
        return bool(channel and channel.table and channel.seat_of(said.person.id) is not None)

    async def _channel_meant(self, person: Person) -> Channel | None:
        """For a private message: their only game, or the only one that waits for them."""
        mine = self.channels.of(person.id)
        mine = [channel for channel in mine if channel.table] or mine
        if len(mine) < 2:
            return mine[0] if mine else None
        waiting = [
            channel
            for channel in mine
            if channel.table
            and channel.seat_of(person.id) in await self.channels.visit(channel, lambda t: t.to_act)
        ]
        if len(waiting) != 1:
            names = listed((channel.id for channel in mine), "or")
            raise KibitzError(f"You are in several games. Begin with the channel: {names}.")
        return waiting[0]

    # Before a game

    async def _new(self, said: Said, old: Channel | None) -> Reply:
        prefix = self._service.prefix
        if old and not await self._is_abandoned(old, said.person):
            doing = (
                f"being played. See {prefix}status" if old.table else f"gathering. {prefix}join it"
            )
            raise KibitzError(f"{self._host.shelf.title(old.game)} is {doing}.")
        channel = gathering.proposed(
            self._host, said.channel or "", said.person, said.text, self._clock
        )
        await self.channels.replace(channel.id, channel)
        return self._roll_call(channel, news=True)

    async def _is_abandoned(self, channel: Channel, asker: Person) -> bool:
        if channel.table is None:
            alone = all(member.bot or member.person == asker.id for member in channel.members)
            return alone or time.time() - channel.active_at > _IDLE_GATHERING

        def is_abandoned(table: Table) -> bool:
            empty = all(sitter.bot or sitter.away for sitter in table.sitters.values())
            idle = table.deadline is None and table.now - table.active_at > _IDLE_GAME
            return empty or idle or table.status == "halted"

        return await self.channels.visit(channel, is_abandoned)

    async def _gather(self, said: Said, old: Channel) -> Reply:
        channel, prefix = Channel.from_note(asdict(old)), self._service.prefix
        seat, channel.active_at = channel.seat_of(said.person.id), time.time()
        if said.command == "status" or (said.command == "join" and seat is not None):
            return self._roll_call(channel, news=False)
        if said.command == "join":
            gathering.admit(self._host, channel, gathering.member(said.person))
        elif seat is None:
            raise KibitzError(f"That is for the players. {prefix}join first.")
        elif said.command == "bot":
            gathering.admit(self._host, channel, Member("", bot=said.text or STAND_IN))
        elif said.command == "start":
            return await self._start(channel)
        else:
            del channel.members[seat]
            led = seat == 0 and self._host.shelf.is_desk(channel.game)
            if led or all(member.bot for member in channel.members):
                await self.channels.replace(channel.id, None)
                return Reply(["The game is off."], news=True)
        await self.channels.replace(channel.id, channel)
        return self._roll_call(channel, news=True)

    def _roll_call(self, channel: Channel, *, news: bool) -> Reply:
        line = gathering.roll_call(self._host, channel, self._service.prefix)
        return Reply([line], news=news, stage="gathering")

    async def _start(self, channel: Channel) -> Reply:
        table, channel.members = gathering.laid(self._host, channel)
        await self._host.create(table)
        channel.table = table.heading.id
        await self.channels.replace(channel.id, channel)
        how = "Send me your moves privately." if self._service.whispers else ""
        title, names = self._host.shelf.title(channel.game), listed(wording.seat_names(table))
        return Reply([f"{title} begins, with {names}. {how}".strip()], news=True)

    # During a game

    async def _attend(self, said: Said, channel: Channel) -> Reply:
        seat = channel.seat_of(said.person.id)

        def attend(table: Table) -> Reply:
            if said.command == "status":
                seating.require_playing(table)
                lines = [*wording.described(table.outlook(None).scene, None, whole=True)]
                title = f"{self._host.shelf.title(channel.game)}:"
                return Reply(
                    wording.named(table, [title, *lines, sheets.waiting_for(table)]),
                    stage="playing",
                )
            if seat is not None and said.command == "leave":
                if table.heading.master is not None:
                    raise KibitzError("At the desk, just send no orders. The game master ends it.")
                seating.stand_in(table, seat, seat)
                return Reply(aside=[f"You can come back with {self._service.prefix}join."])
            if seat is not None and said.command == "join" and table.sitters[seat].away:
                seating.come_back(table, seat, seat)
                return Reply(aside=["Welcome back."])
            raise KibitzError(f"The game has started. See {self._service.prefix}status.")

        return await self.channels.visit(channel, attend)

    async def _play(self, said: Said, channel: Channel) -> Reply:
        seat, following = channel.seat_of(said.person.id) or 0, self.channels.following[channel.id]
        if said.command == "hint":
            hint, _ = await self._host.hint(channel.table or "", lambda _: seat)
            return Reply(aside=[f"A {playing.HINTING_BOT} bot would choose: {hint}"])
        pulls, prompted = not self._service.whispers, following.crier.asked.get(seat)
        member, drafts = channel.members[seat], following.drafts
        player = Player(self._host, self._site, seat, member, drafts, pulls, prompted)
        reply = await self.channels.visit(channel, lambda table: player.obey(table, said))
        if pulls:
            await self.channels.save(channel)
        return reply

    async def _take_seat_back(self, said: Said) -> Reply:
        """With a recovery code. Each works once, and not at all if it was said aloud."""
        key = key_of(said.text.strip().lower())
        for channel in [channel for channel in self.channels if channel.table]:
            with suppress(Refusal):
                seat = await self.channels.visit(channel, lambda table: table.seat_of(key))
                member = channel.members[seat]
                if not said.overheard and channel.seat_of(said.person.id) not in (None, seat):
                    raise KibitzError("You have another seat in that game.")
                await self.channels.visit(
                    channel, functools.partial(seating.new_key, seat=seat, use="recovery")
                )
                member.has_code = False
                if not said.overheard:
                    member.person = said.person.id
                    await self._rename(channel, seat, said.person)
                await self.channels.save(channel)
                self.channels.following[channel.id].crier.prompt_again(seat)
                if said.overheard:
                    raise KibitzError("Everyone saw that code, so it no longer works.")
                return Reply(aside=["You have your seat back."])
        raise WrongToken("That code is for no seat in a game that is on.")

    async def _rename(self, channel: Channel, seat: int, person: Person) -> None:
        name = channel.members[seat].name = gathering.member(person).name
        if channel.table:
            await self.channels.visit(channel, lambda table: seating.rename(table, seat, name))
        await self.channels.save(channel)
