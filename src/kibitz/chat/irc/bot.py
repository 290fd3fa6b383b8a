"""IRC as a chat service: carrying people's words to and fro."""

from __future__ import annotations

import asyncio
import logging
import re
from collections.abc import Callable, Coroutine, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from kibitz.chat.commands.dispatcher import QUESTIONS, Dispatcher
from kibitz.chat.irc import nick
from kibitz.chat.irc.connection import Connection, IrcSettings
from kibitz.chat.irc.identities import Identities
from kibitz.chat.irc.lines import pack_lines, room_for_text, strip_formatting
from kibitz.chat.irc.roster import IrcUser, foldings
from kibitz.chat.service import NO_COMMAND, Command, Person, SendRefused, Stage
from kibitz.hosting.errors import TooMany
from kibitz.hosting.host import Host
from kibitz.hosting.rate_limit import RateLimit
from kibitz.util.errors import KibitzError

_LONGEST_WAIT = 60  # seconds between tries to reconnect
_UNMARKED = re.compile(r"help|back\s+[0-9a-f]{20}", re.IGNORECASE)  # commands even with no mark
_log = logging.getLogger(__name__)


class IrcBot:
    prefix, whispers = "!", True

    def __init__(self, host: Host, network: IrcSettings, *, clock: int, site: str) -> None:
        self.name = f"irc {network.server} {network.nick}".lower()
        self._host, self._network = host, network
        self._master = Dispatcher(host, self, clock=clock, site=site)
        self._reach, self._outbox = self._master.channels.reach, self._master.channels.outbox
        self._new_connection()
        self._warned: set[str] = set()  # channels that were told that our nick is not ours
        self._tasks: set[asyncio.Task[None]] = set()
        self._answering = asyncio.Lock()
        self._strangers = RateLimit(6, 60, "answers to strangers, or tries to stop a game")

    async def run(self, connected: Callable[[str], None]) -> None:
        """For ever. Only the first connection is allowed to fail."""
        async with self._host.running(), self._master.channels.running():
            try:
                await self._line.open()
                while True:
                    connected(self._line.nickname)
                    self._reach.set_online(True)
                    self._begin(nick.keep_nick(self._line, logged_in=bool(self._network.password)))
                    await self._line.ended.wait()
                    self._reach.set_online(False)
                    _log.warning("Disconnected: %s.", self._line.farewell)
                    await self._reconnect()
            finally:
                for task in self._tasks:
                    task.cancel()
                await self._line.close()

    def serves(self, channel: str) -> bool:
        return any(channel in foldings(name) for name in self._network.channels)

    def is_present(self, person: str) -> bool:
        return self._line.roster.find(person) is not None

    def messages(self, channel: str, lines: Sequence[str]) -> list[str]:
        return pack_lines(lines, room_for_text(self._line.nickname, channel))

    async def post(self, channel: str, message: str, stage: Stage = "") -> None:
        line = self._line
        if channel not in line.joined:
            raise SendRefused(line.barred.get(channel, ""))
        try:
            taken = await self._deliver(lambda: channel, message)
        except SendRefused as refusal:
            raise SendRefused(
                refusal.why
                and f"I can't speak in {channel} ({refusal.why}). Ask an operator to give me "
                "voice. I will say there what was missed as soon as I can."
            ) from None
        if not taken and (game := self._master.channels.get(channel)):
            for person in filter(None, (member.person for member in game.members)):
                self._begin(self.whisper(person, channel, [f"{channel} refused this:", message]))

    async def whisper(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        find = partial(self._line.roster.find, person)
        try:
            await self._tell(find, self._headed(person, channel, lines))
        except SendRefused as refusal:
            if refusal.why and (visitor := find()) and channel not in visitor.warned_in:
                visitor.warned_in.add(channel)
                await self._outbox.announce(channel, [_cannot_message(visitor, refusal)])
            return False
        if warning := nick.warning(self._line):  # only now, since the nick may have come back
            with suppress(SendRefused):
                await self._tell(find, [warning])
        return True

    def _headed(self, person: str, channel: str | None, lines: Sequence[str]) -> Sequence[str]:
        several = channel and lines and len(self._master.channels.of(person)) > 1
        return [f"In {channel}:", *lines] if several else lines

    async def _tell(self, whom: Callable[[], IrcUser | None], lines: Sequence[str]) -> None:
        """Raises Refused. The nick is found as each line goes, since it may change meanwhile."""
        for text in pack_lines(lines, room_for_text(self._line.nickname, None)):
            if not (visitor := whom()):
                raise SendRefused
            try:
                await self._deliver(lambda: one.nick if (one := whom()) else None, text)
            except SendRefused as refusal:
                if refusal.why and visitor.person:
                    self._reach.set_person(visitor.person, refuses=True)
                raise
            visitor.warned_in.clear()
            self._reach.set_person(visitor.person or "", refuses=False)

    async def _deliver(self, target: Callable[[], str | None], text: str) -> bool:
        """False if a filter refuses these words but takes others, so that waiting is no use."""
        line = self._line
        try:
            await line.deliver(target, text)
        except SendRefused as refusal:
            if not refusal.why:
                raise
            await line.deliver(target, "The server refused a line of mine, so I will try it again.")
            try:
                await line.deliver(target, text)
            except SendRefused as again:
                if not again.why:
                    raise
                await line.deliver(target, "It refuses that line's words, so I will go on.")
                return False
        return True

    async def _reconnect(self) -> None:
        wait = 1
        while True:
            await self._line.close()
            await asyncio.sleep(wait)
            self._new_connection()
            try:
                return await self._line.open()
            except KibitzError as error:
                _log.warning("%s", error)
                wait = min(2 * wait, _LONGEST_WAIT)

    def _new_connection(self) -> None:
        self._line = Connection(self._network, self)
        self._people = Identities(self._master, self._line)
        for name in self._network.channels:
            for channel in foldings(name):  # until we have joined it
                self._reach.set_channel(channel, "")

    def _begin(self, work: Coroutine[Any, Any, object]) -> None:
        async def guarded() -> None:
            try:
                await work
            except KibitzError as error:
                _log.warning("%s", error)
            except Exception:
                _log.exception("A message could not be handled.")

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    # What the connection reports

    def arrived(self, visitor: IrcUser) -> None:
        self._begin(self._people.greet(visitor))

    def renamed(self, visitor: IrcUser) -> None:
        if visitor.nick != self._line.nickname:
            self._begin(self._people.rename(visitor))
            return
        for channel in self._line.joined:
            self._say_who_we_are(channel)
        if not self._line.has_own_nick:  # a private window may still be open on the old nick
            for game in self._master.channels:
                for person in filter(None, (member.person for member in game.members)):
                    self._master.channels.reappeared(person)

    def heard(self, visitor: IrcUser, channel: str | None, text: str) -> None:
        self._begin(self._hear(visitor, channel, text))

    def departed(self) -> None:
        self._reach.changed()

    def opened(self, channel: str, *, joined: bool) -> None:
        self._outbox.reopened(channel)
        if joined:
            self._say_who_we_are(channel)

    def shut_out(self, channel: str, why: str) -> None:
        self._reach.set_channel(channel, why)

    def _say_who_we_are(self, channel: str) -> None:
        if warning := nick.warning(self._line):
            self._warned.add(channel)
            self._begin(self._outbox.announce(channel, [warning]))
        elif channel in self._warned:
            self._warned.remove(channel)
            name = self._line.nickname
            news = f"I am {name} again. Send your moves to {name}, and to no other nick."
            self._begin(self._outbox.announce(channel, [news]))

    # Hearing people

    async def _hear(self, visitor: IrcUser, heard_in: str | None, text: str) -> None:
        channel, command, rest = self._read(heard_in, strip_formatting(text))
        if command == NO_COMMAND and not (visitor.person or visitor.account):
            return
        with suppress(TooMany, SendRefused):
            if visitor.channels:
                await self._answer(visitor, heard_in, channel, command, rest)
            elif heard_in is None:
                self._strangers.spend(None)
                where = " or ".join(sorted(self._line.joined))
                advice = f"Join {where} first, so that I can tell who you are."
                await self._tell(lambda: visitor, [advice if where else "Invite me to my channel."])

    async def _answer(
        self, visitor: IrcUser, heard_in: str | None, channel: str | None, command: str, text: str
    ) -> None:
        line = self._line
        async with visitor.speaking:
            if visitor.person and command != NO_COMMAND:
                await self._people.ask_for_account(visitor)
            person = Person(await self._people.identify(visitor), visitor.nick)
            line.roster.spoke(visitor)
            if command == "stop":
                self._strangers.spend(person.id)
                await line.look_up(visitor, afresh=True)
            moderator = command == "stop" and channel in visitor.operates
            said = Command(person, channel, command, text, bool(heard_in), moderator=moderator)
            reply = await self._master.hear(said)
            await self._people.remember(visitor)
        aloud = [] if reply.news else reply.aloud  # the game master has posted news
        # Answers to questions queue behind each other, so that they can't crowd out the games.
        async with self._answering if command in QUESTIONS else nullcontext():
            if heard_in:
                aloud = await self._answer_aloud(heard_in, aloud)
            try:
                await self._tell(
                    lambda: visitor if line.roster.get(visitor.nick) is visitor else None,
                    self._headed(person.id, reply.channel, [*aloud, *reply.aside]),
                )
            except SendRefused as refusal:
                if refusal.why and heard_in:
                    await self._answer_aloud(heard_in, [_cannot_message(visitor, refusal)])
                return
        await reply.delivered()

    async def _answer_aloud(self, channel: str, lines: Sequence[str]) -> Sequence[str]:
        """Gives what must be said privately instead, if the channel refuses it."""
        try:
            for message in self.messages(channel, lines):
                if not await self._deliver(lambda: channel, message):
                    return lines
        except SendRefused as refusal:
            why = f"I can't speak in {channel} ({refusal.why}), so I answer here."
            return [why, *lines] if refusal.why else lines
        return []

    def _read(self, channel: str | None, text: str) -> tuple[str | None, str, str]:
        """The channel meant, the command, and the rest. In private, any other line is a move."""
        first, rest = [*text.split(maxsplit=1), "", ""][:2]
        private, fold = channel is None, self._line.roster.fold
        if private and fold(first.rstrip(":")) in map(fold, self._network.channels):
            channel, text = fold(first.rstrip(":")), rest
            first, rest = [*text.split(maxsplit=1), "", ""][:2]
        word = first.removeprefix(self.prefix).lower()
        if first.startswith(self.prefix) or (private and _UNMARKED.fullmatch(text)):
            return channel, word if word != NO_COMMAND else "", rest
        return channel, "move" if private else NO_COMMAND, text


def _cannot_message(visitor: IrcUser, refusal: SendRefused) -> str:
    return (
        f"I can't send {visitor.nick} private messages ({refusal.why}). {visitor.nick}, please "
        "allow mine, as by turning off the mode +R or +g, and then say !hand."
    )
