"""The game master: which game a command is for, and who answers it."""

from __future__ import annotations

from contextlib import nullcontext, suppress
from dataclasses import replace

from kibitz.chat import limits, reference
from kibitz.chat.attendance import Attendance
from kibitz.chat.channel import Channel
from kibitz.chat.channels import Channels
from kibitz.chat.lobby import Lobby
from kibitz.chat.player import Player
from kibitz.chat.service import TALK, Person, Reply, Said, Service
from kibitz.engine.errors import KibitzError
from kibitz.engine.words import listed, quoted, suggestion
from kibitz.tables import playing
from kibitz.tables.allowance import Allowance
from kibitz.tables.errors import Unavailable
from kibitz.tables.host import Host
from kibitz.tables.table import Table

QUESTIONS = ("help", "games", "rules", "status")
_IN_CHANNEL = ("new", "join", "bot", "start", "stop")
FOR_ALL = (*QUESTIONS, *_IN_CHANNEL, "leave", "back")
FOR_PLAYERS = ("move", "hand", "hint", "takeback", "tell", "link")
_AFTERWARDS = ("hand", "link")  # these still work when a game is over
_PAGE_COST = 3  # answers, since a page of rules is several lines


class GameMaster:
    def __init__(self, host: Host, service: Service, *, clock: int, site: str) -> None:
        """`clock` is the usual seconds for a move, and `site` is where links lead."""
        self.channels = Channels(host, service)
        self._host, self._service, self._site = host, service, site
        self._lobby = Lobby(host, service, self.channels, clock)
        self._attendance = Attendance(host, service, self.channels)
        self._commands = Allowance(limits.COMMANDS_A_MINUTE, 60, "commands a minute")
        self._answers = Allowance(limits.ANSWERS_A_MINUTE, 60, "answers a minute")

    async def renamed(self, person: Person) -> None:
        with suppress(KibitzError):
            self._commands.spend(person.id)
            for channel in self.channels.of(person.id):
                await self._attendance.rename(channel, channel.seat_of(person.id) or 0, person)

    async def hear(self, said: Said) -> Reply:
        """Raises TooMany, in place of an answer, to someone who is flooding."""
        if said.command == TALK and not self._game_of(said):
            return Reply()
        self._commands.spend(said.person.id)
        try:
            if said.channel is None and said.command not in (
                *_IN_CHANNEL,
                "help",
                "games",
                "rules",
                "back",
            ):
                said = replace(said, channel=await self._channel_meant(said))
            # Moves need only the table's own lock, so a slow hint holds up nobody else.
            async with (
                self.channels.locks[said.channel] if said.command in FOR_ALL else nullcontext()
            ):
                reply = await self._obey(said)
            cost = _PAGE_COST if said.command == "rules" else said.command in QUESTIONS
        except KibitzError as error:
            # A refused move can say what a hand holds.
            why = [self._outage if isinstance(error, Unavailable) else str(error)]
            reply = Reply(why) if said.command in FOR_ALL else Reply(aside=why)
            cost = 1
        for _ in range(cost):
            self._answers.spend(said.person.id)
        return replace(reply, channel=said.channel)

    @property
    def _outage(self) -> str:
        """A move may have been stored all the same, and a second one would be played too."""
        return (
            "I can't reach my database just now, so that may not have been done. "
            f"Check with {self._service.prefix}status in a minute, and then try again."
        )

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
                return await self._attendance.take_seat_back(said)
            case command if command in _IN_CHANNEL and said.channel is None:
                raise KibitzError("Say that in the channel.")
            case "new":
                return await self._lobby.propose(said, channel)
            case command if command in FOR_ALL and channel is None:
                raise KibitzError(
                    f"There is no game here. See {prefix}games, and {prefix}new GAME."
                )
            case "stop" if channel:
                return await self._lobby.stop(said, channel)
            case command if command in FOR_ALL and channel:
                return await (self._attendance if channel.table else self._lobby).obey(
                    said, channel
                )
        if (game := self._game_of(said)) and (reply := await self._play(said, game)):
            return reply
        if said.command in FOR_PLAYERS:
            lost = f" If you lost a seat, send {prefix}back CODE." * self._service.whispers
            raise KibitzError(f"You are in no game that has started.{lost} See {prefix}help.")
        return self._unknown(said)

    def _unknown(self, said: Said) -> Reply:
        known = FOR_ALL + FOR_PLAYERS
        begun = [word for word in known if said.command[2:] and word.startswith(said.command)]
        hint = f" Did you mean {begun[0]}?" if begun else suggestion(said.command, known)
        if said.overheard and (said.command == TALK or not hint):  # it may be for some other bot
            return Reply()
        raise KibitzError(f"There is no command {quoted(said.command)}.{hint}")

    def _game_of(self, said: Said) -> Channel | None:
        channel = self.channels.get(said.channel, even_over=said.command in _AFTERWARDS)
        seated = channel and channel.table and channel.seat_of(said.person.id) is not None
        return channel if seated else None

    async def _channel_meant(self, said: Said) -> str | None:
        """For a private message: their only game, or the only one that waits for such a move."""
        person = said.person.id
        mine = self.channels.of(person)
        mine = [channel for channel in mine if channel.table] or mine
        if not mine and said.command in _AFTERWARDS:
            mine = self.channels.of(person, even_over=True)[-1:]
        if len(mine) < 2:
            return mine[0].id if mine else None

        async def wants_it(channel: Channel) -> bool:
            def spells_a_move(table: Table) -> bool:
                outlook = table.outlook(channel.seat_of(person))
                return bool(outlook.moves and outlook.draft and outlook.draft().spells(said.text))

            return bool(channel.table) and await self.channels.visit(channel, spells_a_move)

        fitting = [one for one in mine if said.command == "move" and await wants_it(one)]
        if len(fitting) != 1:  # a wrong guess would give a secret to another table
            names = listed((channel.id for channel in mine), "or")
            raise KibitzError(f"You are in several games. Begin with the channel: {names}.")
        return fitting[0].id

    async def _play(self, said: Said, channel: Channel) -> Reply | None:
        seat, following = (
            channel.seat_of(said.person.id) or 0,
            self.channels.following.get(channel.id),
        )
        if said.command == "hint":
            async with self.channels.table_of(channel) as table_id:
                hint, _ = await self._host.hint(table_id, lambda _: seat)
            return Reply(aside=[f"A {playing.HINTING_BOT} bot would choose: {hint}"])
        drafts, asked = (following.drafts, following.asked) if following else ({}, {})
        member = channel.members[seat]
        player = Player(
            self._host, self._service, self._site, seat, member, drafts, asked.get(seat)
        )
        reply = await self.channels.visit(channel, lambda table: player.obey(table, said))
        player.keep()
        await self.channels.save(channel)  # how much they have read
        return reply
