"""Works out which game a command is for, and passes it to the code that answers it."""

import time
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

from kibitz.chat import limits
from kibitz.chat.channel import Channel
from kibitz.chat.channel_registry import ChannelRegistry
from kibitz.chat.commands import information, lobby, presence
from kibitz.chat.commands.player import PlayerCommands
from kibitz.chat.service import NO_COMMAND, ChatService, Command, Person, Reply
from kibitz.hosting.errors import Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.rate_limit import RateLimit
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted, suggestion

QUESTIONS = ("help", "games", "rules", "status")
_IN_CHANNEL = ("new", "join", "bot", "start", "stop")
FOR_ALL = (*QUESTIONS, *_IN_CHANNEL, "leave", "back")
FOR_PLAYERS = ("move", "hand", "hint", "takeback", "tell", "link")
_NEVER_INFERRED = (*_IN_CHANNEL, "help", "games", "rules", "back")  # No channel is found for these.
_AFTER_THE_END = ("hand", "link", "tell")  # These still work in a game that is over.
_JUST_ENDED_SECONDS = 600  # For this long, a private message may be meant for a finished game.
_PAGE_COST = 3  # A page of rules has several lines, so it counts as this many answers.


class Dispatcher:
    def __init__(self, host: Host, service: ChatService, *, clock: int, site: str) -> None:
        """`clock` is the default number of seconds for a move, and `site` is where links lead."""
        self.channels = ChannelRegistry(host, service, site)
        self._host, self._service, self._clock = host, service, clock
        self._commands = RateLimit(limits.COMMANDS_A_MINUTE, 60, "commands a minute")
        self._answers = RateLimit(limits.ANSWERS_A_MINUTE, 60, "answers a minute")

    async def rename(self, person: Person) -> None:
        with suppress(KibitzError):
            self._commands.spend(person.id)
            for channel in self.channels.joined_by(person.id):
                await presence.rename(self.channels, channel, person)

    async def handle(self, command: Command) -> Reply:
        """Raises TooMany, instead of answering, if the sender is flooding the bot."""
        if command.name == NO_COMMAND and not self._game_of(command):
            return Reply()
        self._commands.spend(command.person.id)
        try:
            if command.channel is None and command.name not in _NEVER_INFERRED:
                command = replace(command, channel=await self._infer_channel(command))
            # A move needs only the table's own lock, so a slow hint delays nobody else.
            lock = self.channels.locks[command.channel] if command.name in FOR_ALL else None
            async with lock or nullcontext():
                reply = await self._route(command)
            cost = _PAGE_COST if command.name == "rules" else command.name in QUESTIONS
        except KibitzError as error:
            reason = [self._outage_notice if isinstance(error, Unavailable) else str(error)]
            # The reason for refusing a move can reveal what is in a hand.
            reply, cost = Reply(reason) if command.name in FOR_ALL else Reply(private=reason), 1
        for _ in range(cost):
            self._answers.spend(command.person.id)
        if command.name == "hand":
            reply = self._add_unread(command, reply)
        if reply.announce and command.channel:
            await self.channels.outbox.announce(command.channel, reply.public, reply.stage)
        return replace(self._add_problem(command.channel, reply), channel=command.channel)

    def _add_unread(self, command: Command, reply: Reply) -> Reply:
        unread = self.channels.unread
        if not (games := unread.lines_for(command.person.id)):
            return reply
        lines = [line for lines in games.values() for line in lines]
        return replace(
            reply,
            private=[*lines, "That is all from before.", *reply.private],
            on_delivery=[*reply.on_delivery, *(partial(unread.forget, key) for key in games)],
        )

    def _add_problem(self, channel: str | None, reply: Reply) -> Reply:
        """Says why the channel is blocked, unless the announcer can tell the players itself."""
        if not channel or self.channels.reachability.can_post(channel):
            return reply
        problem = self.channels.reachability.problem_in(channel)
        if reply.announce:  # The announcement is queued, so the sender is told it directly.
            return Reply(private=[*reply.public, *filter(None, [problem])], stage=reply.stage)
        if not problem or self._service.pushes_secrets or problem in " ".join(reply.public):
            return reply
        return replace(reply, private=[*reply.private, problem])

    @property
    def _outage_notice(self) -> str:
        """A move may have been stored all the same, and a second one would be played too."""
        return (
            "I can't reach my database just now, so that may not have been done. "
            f"Check with {self._service.prefix}status in a minute, and then try again."
        )

    async def _route(self, command: Command) -> Reply:
        channels, prefix = self.channels, self._service.prefix
        channel = channels.get(command.channel)
        match command.name:
            case "help":
                return information.list_commands(self._service)
            case "games":
                return information.list_games(self._host.game_store, prefix)
            case "rules":
                current = channel or next(iter(channels.joined_by(command.person.id)), None)
                return information.show_rules(self._host.game_store, prefix, command, current)
            case "back":
                return await presence.recover_seat(channels, command)
            case name if name in _IN_CHANNEL and command.channel is None:
                raise KibitzError("Say that in the channel.")
            case "new":
                return await lobby.propose(channels, command, self._clock)
            case "stop" if channel:
                return await lobby.stop(channels, command, channel)
            case name if name in FOR_ALL and channel:
                handle = presence.handle if channel.table else lobby.handle
                return await handle(channels, command, channel)
            case name if name in FOR_ALL:
                advice = f"See {prefix}games, and {prefix}new GAME."
                raise KibitzError(f"There is no game here. {advice}")
        if (game := self._game_of(command)) and (reply := await self._play(command, game)):
            return reply
        if command.name in FOR_PLAYERS:
            lost = f" If you lost a seat, send {prefix}back CODE." * self._service.pushes_secrets
            raise KibitzError(f"You are in no game that has started.{lost} See {prefix}help.")
        return self._reject_unknown(command)

    def _reject_unknown(self, command: Command) -> Reply:
        known, typed = FOR_ALL + FOR_PLAYERS, command.name
        completions = [name for name in known if len(typed) > 2 and name.startswith(typed)]
        hint = f" Did you mean {completions[0]}?" if completions else suggestion(typed, known)
        if command.is_public and (typed == NO_COMMAND or not hint):  # It may be for another bot.
            return Reply()
        raise KibitzError(f"There is no command {quoted(typed)}.{hint}")

    def _game_of(self, command: Command) -> Channel | None:
        channel = self.channels.get(command.channel, even_over=command.name in _AFTER_THE_END)
        seated = channel and channel.table and command.person.id in channel.people
        return channel if seated else None

    async def _infer_channel(self, command: Command) -> str | None:
        """A private message is for the sender's only game, or the only one that wants the move."""
        person = command.person.id
        games = self.channels.joined_by(person)
        games = [channel for channel in games if channel.table] or games
        ended = [one for one in self.channels.joined_by(person, even_over=True) if one.over]
        ended.sort(key=lambda one: one.active_at)
        if command.name == "tell":  # It may have been typed just as its game ended.
            recent = [one for one in ended if time.time() - one.active_at < _JUST_ENDED_SECONDS]
            games = [one for one in games if one.table] + recent or ended or games
        elif not games and command.name in _AFTER_THE_END:
            games = ended[-1:]
        if len(games) < 2:
            return games[0].id if games else None

        async def wants_move(channel: Channel) -> bool:
            def spells_a_move(table: Table) -> bool:
                view = table.view(channel.seat_of(person))
                return bool(view.has_moves and view.draft and view.draft().spells(command.text))

            return bool(channel.table) and await self.channels.with_table(channel, spells_a_move)

        fitting = [one for one in games if command.name == "move" and await wants_move(one)]
        if len(fitting) != 1:  # A wrong guess would give a secret to another table.
            names = listed((channel.id for channel in games), "or")
            raise KibitzError(f"You are in several games. Begin with the channel: {names}.")
        return fitting[0].id

    async def _play(self, command: Command, channel: Channel) -> Reply | None:
        seat = channel.seat_of(command.person.id) or 0
        if command.name == "hint":
            async with self.channels.table_id(channel) as table_id:
                hint, _ = await self._host.hint(table_id, lambda _: seat)
            return Reply(private=hint.lines())
        announcer, member = self.channels.announcers.get(channel.id), channel.members[seat]
        prompted = announcer.prompted.get(seat) if announcer else None
        player = PlayerCommands(
            self._host, self._service, self.channels.boards, seat, member, prompted
        )
        reply = await self.channels.with_table(channel, lambda table: player.handle(table, command))
        member.left &= not player.returned
        await self.channels.save(channel)
        if command.name == "tell" and self._game_of(command) is channel:
            self.channels.ensure_announcer(channel)
        if not (reply and (news := player.news)):
            return reply

        async def mark_read() -> None:
            news.mark_read(member)
            await self.channels.save(channel)

        return replace(reply, on_delivery=[mark_read])
