"""Implements ChatService for IRC: it reads people's messages and sends the replies."""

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
from kibitz.chat.irc.roster import IrcUser, case_foldings
from kibitz.chat.service import NO_COMMAND, Command, Person, SendRefused, Stage
from kibitz.hosting.errors import TooMany
from kibitz.hosting.host import Host
from kibitz.hosting.util.rate_limit import RateLimit
from kibitz.util.errors import KibitzError

_LONGEST_WAIT = 60  # The delay between tries to reconnect grows to this many seconds.
_BARE_COMMAND = re.compile(r"help|back\s+[0-9a-f]{20}", re.IGNORECASE)  # These need no `!`.
_log = logging.getLogger(__name__)


class IrcBot:
    prefix, pushes_secrets, has_code_blocks = "!", True, False

    def __init__(self, host: Host, settings: IrcSettings, *, clock: int, site: str) -> None:
        self.name = f"irc {settings.server} {settings.nick}".lower()
        self._host, self._settings = host, settings
        self._dispatcher = Dispatcher(host, self, clock=clock, site=site)
        self._channels = self._dispatcher.channels
        self._reachability, self._outbox = self._channels.reachability, self._channels.outbox
        self._new_connection()
        self._warned: set[str] = set()  # These channels were told that the bot lost its nick.
        self._tasks: set[asyncio.Task[None]] = set()
        self._question_lock = asyncio.Lock()
        self._rate_limit = RateLimit(6, 60, "answers to strangers, or tries to stop a game")

    async def run(self, connected: Callable[[str], None]) -> None:
        """Runs for ever. Only the first connection is allowed to fail."""
        async with self._host.running(), self._channels.running():
            try:
                await self._connection.open()
                while True:
                    connected(self._connection.nickname)
                    self._reachability.set_online(True)
                    logged_in = bool(self._settings.password)
                    self._spawn(nick.keep_nick(self._connection, logged_in=logged_in))
                    await self._connection.ended.wait()
                    self._reachability.set_online(False)
                    _log.warning("Disconnected: %s.", self._connection.end_reason)
                    await self._reconnect()
            finally:
                for task in self._tasks:
                    task.cancel()
                await self._connection.close()

    def serves(self, channel: str) -> bool:
        return any(channel in case_foldings(name) for name in self._settings.channels)

    def is_present(self, person: str) -> bool:
        return self._connection.roster.find(person) is not None

    def split_messages(self, channel: str, lines: Sequence[str]) -> list[str]:
        return pack_lines(lines, room_for_text(self._connection.nickname, channel))

    async def post(self, channel: str, message: str, stage: Stage = "") -> None:
        if channel not in self._connection.joined:
            raise SendRefused(self._connection.barred.get(channel, ""))
        try:
            accepted = await self._deliver(lambda: channel, message)
        except SendRefused as refusal:
            raise SendRefused(
                refusal.reason
                and f"I can't speak in {channel} ({refusal.reason}). Ask an operator to give me "
                "voice. I will say there what was missed as soon as I can."
            ) from None
        if not accepted and (game := self._channels.get(channel)):
            lines = [f"{channel} refused this:", message]
            for person in game.people:
                self._spawn(self.send_private(person, channel, lines))

    async def send_private(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        find = partial(self._connection.roster.find, person)
        try:
            await self._send_to_user(find, self._add_heading(person, channel, lines))
        except SendRefused as refusal:
            if refusal.reason and (user := find()) and channel not in user.warned_in:
                user.warned_in.add(channel)
                await self._outbox.announce(channel, [_cannot_message(user, refusal)])
            return False
        if warning := nick.warning(self._connection):  # The nick may have come back meanwhile.
            with suppress(SendRefused):
                await self._send_to_user(find, [warning])
        return True

    def _add_heading(self, person: str, channel: str | None, lines: Sequence[str]) -> list[str]:
        several = channel and lines and len(self._channels.joined_by(person)) > 1
        return [f"In {channel}:", *lines] if several else [*lines]

    async def _send_to_user(self, find: Callable[[], IrcUser | None], lines: Sequence[str]) -> None:
        """Raises SendRefused. It looks up the nick for each line, since the nick may change."""
        for text in pack_lines(lines, room_for_text(self._connection.nickname, None)):
            if not (user := find()):
                raise SendRefused
            try:
                await self._deliver(lambda: one.nick if (one := find()) else None, text)
            except SendRefused as refusal:
                if refusal.reason and user.person:
                    self._reachability.set_person(user.person, refuses=True)
                raise
            user.warned_in.clear()
            self._reachability.set_person(user.person or "", refuses=False)

    async def _deliver(self, target: Callable[[], str | None], text: str) -> bool:
        """Returns False if a filter refuses these words but accepts others."""
        deliver = partial(self._connection.deliver, target)
        try:
            await deliver(text)
        except SendRefused as refusal:
            if not refusal.reason:
                raise
            await deliver("The server refused a line of mine, so I will try it again.")
            try:
                await deliver(text)
            except SendRefused as again:
                if not again.reason:
                    raise
                await deliver("It refuses that line's words, so I will go on.")
                return False
        return True

    async def _reconnect(self) -> None:
        wait = 1
        while True:
            await self._connection.close()
            await asyncio.sleep(wait)
            self._new_connection()
            try:
                return await self._connection.open()
            except KibitzError as error:
                _log.warning("%s", error)
                wait = min(2 * wait, _LONGEST_WAIT)

    def _new_connection(self) -> None:
        self._connection = Connection(self._settings, self)
        self._identities = Identities(self._dispatcher, self._connection)
        for name in self._settings.channels:
            for channel in case_foldings(name):  # A channel is blocked until it is joined.
                self._reachability.set_channel(channel, "")

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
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

    # The following methods implement ConnectionListener.

    def on_arrival(self, user: IrcUser) -> None:
        self._spawn(self._identities.on_arrival(user))

    def on_rename(self, user: IrcUser) -> None:
        if user.nick != self._connection.nickname:
            self._spawn(self._identities.rename(user))
            return
        for channel in self._connection.joined:
            self._announce_nick(channel)
        if not self._connection.has_own_nick:  # A private window may still be open on the old nick.
            for game in self._channels:
                for person in game.people:
                    self._channels.person_returned(person)

    def on_message(self, user: IrcUser, channel: str | None, text: str) -> None:
        self._spawn(self._handle(user, channel, text))

    def on_departure(self) -> None:
        self._reachability.notify()

    def on_channel_open(self, channel: str, *, joined: bool) -> None:
        self._outbox.retry(channel)
        if joined:
            self._announce_nick(channel)

    def on_channel_barred(self, channel: str, reason: str) -> None:
        self._reachability.set_channel(channel, reason)

    def _announce_nick(self, channel: str) -> None:
        if warning := nick.warning(self._connection):
            self._warned.add(channel)
            self._spawn(self._outbox.announce(channel, [warning]))
        elif channel in self._warned:
            self._warned.remove(channel)
            name = self._connection.nickname
            news = f"I am {name} again. Send your moves to {name}, and to no other nick."
            self._spawn(self._outbox.announce(channel, [news]))

    async def _handle(self, user: IrcUser, sent_in: str | None, text: str) -> None:
        channel, name, rest = self._parse(sent_in, strip_formatting(text))
        if name == NO_COMMAND and not (user.person or user.account):
            return
        with suppress(TooMany, SendRefused):
            if user.channels:
                await self._answer(user, sent_in, channel, name, rest)
            elif sent_in is None:
                self._rate_limit.spend(None)
                where = " or ".join(sorted(self._connection.joined))
                advice = f"Join {where} first, so that I can tell who you are."
                lines = [advice if where else "Invite me to my channel."]
                await self._send_to_user(lambda: user, lines)

    async def _answer(
        self, user: IrcUser, sent_in: str | None, channel: str | None, name: str, text: str
    ) -> None:
        connection = self._connection
        async with user.lock:
            if user.person and name != NO_COMMAND:
                await self._identities.ask_for_account(user)
            person = Person(await self._identities.identify(user), user.nick)
            connection.roster.mark_active(user)
            if name == "stop":
                self._rate_limit.spend(person.id)
                await connection.look_up(user, refresh=True)
            moderator = name == "stop" and channel in user.operator_in
            command = Command(person, channel, name, text, bool(sent_in), from_moderator=moderator)
            reply = await self._dispatcher.handle(command)
            await self._identities.remember(user)
        public = [] if reply.announce else reply.public  # The core has posted an announcement.
        # Answers to questions queue behind each other, so that they can't crowd out the games.
        async with self._question_lock if name in QUESTIONS else nullcontext():
            if sent_in:
                public = await self._answer_in_channel(sent_in, public)
            try:
                await self._send_to_user(
                    lambda: user if connection.roster.get(user.nick) is user else None,
                    self._add_heading(person.id, reply.channel, [*public, *reply.private]),
                )
            except SendRefused as refusal:
                if refusal.reason and sent_in:
                    await self._answer_in_channel(sent_in, [_cannot_message(user, refusal)])
                return
        await reply.mark_delivered()

    async def _answer_in_channel(self, channel: str, lines: Sequence[str]) -> Sequence[str]:
        """If the channel refuses the lines, this returns what to send privately instead."""
        try:
            for message in self.split_messages(channel, lines):
                if not await self._deliver(lambda: channel, message):
                    return lines
        except SendRefused as refusal:
            reason = f"I can't speak in {channel} ({refusal.reason}), so I answer here."
            return [reason, *lines] if refusal.reason else lines
        return []

    def _parse(self, channel: str | None, text: str) -> tuple[str | None, str, str]:
        """Returns the channel, command name and text. A private line with no command is a move."""
        first, rest = [*text.split(maxsplit=1), "", ""][:2]
        private, fold = channel is None, self._connection.roster.fold
        if private and fold(first.rstrip(":")) in map(fold, self._settings.channels):
            channel, text = fold(first.rstrip(":")), rest
            first, rest = [*text.split(maxsplit=1), "", ""][:2]
        word = first.removeprefix(self.prefix).lower()
        if first.startswith(self.prefix) or (private and _BARE_COMMAND.fullmatch(text)):
            return channel, word if word != NO_COMMAND else "", rest
        return channel, "move" if private else NO_COMMAND, text


def _cannot_message(user: IrcUser, refusal: SendRefused) -> str:
    return (
        f"I can't send {user.nick} private messages ({refusal.reason}). {user.nick}, please "
        "allow mine, as by turning off the mode +R or +g, and then say !hand."
    )
