"""The game master: which game a command is for, and who answers it."""

from __future__ import annotations

import time
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

from kibitz.chat import limits
from kibitz.chat.channel import Channel
from kibitz.chat.channel_registry import ChannelRegistry
from kibitz.chat.commands import information
from kibitz.chat.commands.lobby import Lobby
from kibitz.chat.commands.player import Player
from kibitz.chat.commands.presence import Presence
from kibitz.chat.service import NO_COMMAND, ChatService, Command, Person, Reply
from kibitz.hosting.errors import Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.rate_limit import RateLimit
from kibitz.hosting.table import actions
from kibitz.hosting.table.state import Table
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted, suggestion

QUESTIONS = ("help", "games", "rules", "status")
_IN_CHANNEL = ("new", "join", "bot", "start", "stop")
FOR_ALL = (*QUESTIONS, *_IN_CHANNEL, "leave", "back")
FOR_PLAYERS = ("move", "hand", "hint", "takeback", "tell", "link")
_AFTERWARDS = ("hand", "link", "tell")  # these still reach a game that is over
_JUST_ENDED = 600  # seconds in which a private message may still be meant for such a game
_PAGE_COST = 3  # answers, since a page of rules is several lines


class Dispatcher:
    def __init__(self, host: Host, service: ChatService, *, clock: int, site: str) -> None:
        """`clock` is the usual seconds for a move, and `site` is where links lead."""
        self.channels = ChannelRegistry(host, service)
        self._host, self._service, self._site = host, service, site
        self._lobby = Lobby(host, service, self.channels, clock)
        self._attendance = Presence(host, service, self.channels)
        self._commands = RateLimit(limits.COMMANDS_A_MINUTE, 60, "commands a minute")
        self._answers = RateLimit(limits.ANSWERS_A_MINUTE, 60, "answers a minute")

    async def renamed(self, person: Person) -> None:
        with suppress(KibitzError):
            self._commands.spend(person.id)
            for channel in self.channels.of(person.id):
                await self._attendance.rename(channel, channel.seat_of(person.id) or 0, person)

    async def hear(self, said: Command) -> Reply:
        """Raises TooMany, in place of an answer, to someone who is flooding."""
        if said.command == NO_COMMAND and not self._game_of(said):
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
        if said.command == "hand":
            reply = self._with_unread(said, reply)
        if reply.news and said.channel:
            await self.channels.outbox.announce(said.channel, reply.aloud, reply.stage)
        return replace(self._with_trouble(said, reply), channel=said.channel)

    def _with_unread(self, said: Command, reply: Reply) -> Reply:
        unread = self.channels.unread
        if not (games := unread.of(said.person.id)):
            return reply
        lines = [line for lines in games.values() for line in lines]
        forget = [partial(unread.forget, key) for key in games]
        return replace(
            reply,
            aside=[*lines, "That is all from before.", *reply.aside],
            on_delivery=[*reply.on_delivery, *forget],
        )

    def _with_trouble(self, said: Command, reply: Reply) -> Reply:
        """Where the players can be told unasked, the crier does so once, and that is enough."""
        if not said.channel or self.channels.reach.can_tell(said.channel):
            return reply
        trouble = self.channels.reach.trouble_in(said.channel) or ""
        if reply.news:  # it waits for the channel, so the one who asked is told now
            return Reply(aside=[*reply.aloud, *filter(None, [trouble])], stage=reply.stage)
        if self._service.whispers or any(trouble in line for line in reply.aloud) or not trouble:
            return reply
        return replace(reply, aside=[*reply.aside, trouble])

    @property
    def _outage(self) -> str:
        """A move may have been stored all the same, and a second one would be played too."""
        return (
            "I can't reach my database just now, so that may not have been done. "
            f"Check with {self._service.prefix}status in a minute, and then try again."
        )

    async def _obey(self, said: Command) -> Reply:
        shelf, prefix = self._host.shelf, self._service.prefix
        channel = self.channels.get(said.channel)
        match said.command:
            case "help":
                return information.help_reply(self._service)
            case "games":
                return information.games_reply(shelf, prefix)
            case "rules":
                current = channel or next(iter(self.channels.of(said.person.id)), None)
                game, page = (
                    information.game_and_page(shelf, said.text)
                    if said.subject is None
                    else (said.subject, said.text)
                )
                return information.rules_reply(
                    shelf, prefix, game, page, current.game if current else None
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
        if (theirs := self._game_of(said)) and (reply := await self._play(said, theirs)):
            return reply
        if said.command in FOR_PLAYERS:
            lost = f" If you lost a seat, send {prefix}back CODE." * self._service.whispers
            raise KibitzError(f"You are in no game that has started.{lost} See {prefix}help.")
        return self._unknown(said)

    def _unknown(self, said: Command) -> Reply:
        known = FOR_ALL + FOR_PLAYERS
        begun = [word for word in known if said.command[2:] and word.startswith(said.command)]
        hint = f" Did you mean {begun[0]}?" if begun else suggestion(said.command, known)
        if said.overheard and (
            said.command == NO_COMMAND or not hint
        ):  # it may be for some other bot
            return Reply()
        raise KibitzError(f"There is no command {quoted(said.command)}.{hint}")

    def _game_of(self, said: Command) -> Channel | None:
        channel = self.channels.get(said.channel, even_over=said.command in _AFTERWARDS)
        seated = channel and channel.table and channel.seat_of(said.person.id) is not None
        return channel if seated else None

    async def _channel_meant(self, said: Command) -> str | None:
        """For a private message: their only game, or the only one that waits for such a move."""
        person = said.person.id
        mine = self.channels.of(person)
        mine = [channel for channel in mine if channel.table] or mine
        ended = [one for one in self.channels.of(person, even_over=True) if one.over]
        ended.sort(key=lambda one: one.active_at)
        if said.command == "tell":  # it may have been typed as its game ended
            recent = [one for one in ended if time.time() - one.active_at < _JUST_ENDED]
            mine = [one for one in mine if one.table] + recent or ended or mine
        elif not mine and said.command in _AFTERWARDS:
            mine = ended[-1:]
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

    async def _play(self, said: Command, channel: Channel) -> Reply | None:
        seat, following = (
            channel.seat_of(said.person.id) or 0,
            self.channels.following.get(channel.id),
        )
        if said.command == "hint":
            async with self.channels.table_of(channel) as table_id:
                hint, _ = await self._host.hint(table_id, lambda _: seat)
            return Reply(aside=[f"A {actions.HINTING_BOT} bot would choose: {hint}"])
        asked = following.asked if following else {}
        member = channel.members[seat]
        player = Player(self._host, self._service, self._site, seat, member, asked.get(seat))
        reply = await self.channels.visit(channel, lambda table: player.obey(table, said))
        player.keep()
        await self.channels.save(channel)
        if said.command == "tell" and self._game_of(said) is channel:
            self.channels.follow(channel)
        if not (reply and (shown := player.shown)):
            return reply

        async def mark_read() -> None:
            shown.mark_read(member)
            await self.channels.save(channel)

        return replace(reply, on_delivery=[mark_read])
