"""One connection to a server, on pydle. When it ends, another is made in its place."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from pydle.features.ircv3 import IRCv3_2Support
from pydle.protocol import ProtocolViolation

from kibitz.chat.irc.lines import Throttle
from kibitz.chat.irc.roster import IrcUser, Roster
from kibitz.chat.service import SendRefused
from kibitz.util.errors import KibitzError

_UNCONFIRMED = 2_000  # bytes sent before waiting for the server to catch up
_PATIENCE = 60  # seconds
_CANNOT_JOIN = ("403", "405", "471", "473", "474", "475", "476", "477")
# Servers differ on which error refuses a message. 716 is for +g, and 936 for a censored word.
_REFUSALS = {*map(str, range(400, 600)), "707", "716", "936"}
# Signing on. pydle's own list of users never forgets one who left, so the roster does the rest.
_FOR_PYDLE = ("PING", "CAP", "AUTHENTICATE", "NICK", "001", "433", "903")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class IrcSettings:
    server: str
    port: int
    tls: bool
    nick: str
    channels: tuple[str, ...]
    rate: float  # lines a second
    account: str | None = None
    password: str | None = None


class Listener(Protocol):
    """What a connection reports. Channels are given with their case folded."""

    def arrived(self, visitor: IrcUser) -> None:
        """They have come into sight, or have logged in."""

    def renamed(self, visitor: IrcUser) -> None:
        """It may be the bot itself."""

    def heard(self, visitor: IrcUser, channel: str | None, text: str) -> None: ...

    def departed(self) -> None:
        """Someone may have gone out of sight."""

    def opened(self, channel: str, *, joined: bool) -> None:
        """We have joined it, or its modes have changed."""

    def shut_out(self, channel: str, why: str) -> None: ...


class Connection(IRCv3_2Support):  # type: ignore[misc]
    """Not pydle's whole client, whose answers to CTCP would pass by the throttle."""

    READ_TIMEOUT = 120

    def __init__(self, settings: IrcSettings, listener: Listener) -> None:
        login = {"sasl_username": settings.account, "sasl_password": settings.password}
        super().__init__(settings.nick, username="kibitz", realname="Kibitz game master", **login)
        self.roster, self.joined = Roster(), set[str]()
        self.barred: dict[str, str] = {}  # why each channel threw us out, or would not let us in
        self.nick_news = asyncio.Event()  # our nick has been lost, or may have come free
        self.welcomed, self.ended = asyncio.Event(), asyncio.Event()
        self.farewell = "the server closed the connection"
        self._settings, self._listener = settings, listener
        self._throttle, self._turn = Throttle(settings.rate), asyncio.Lock()
        self._pong, self._unconfirmed, self._logged_in = asyncio.Event(), 0, False
        self._pings = 0
        self._refusal: str | None = None  # the server's first error since the last message

    @property
    def own_nick(self) -> str:
        """The one that was asked for, as far as the server has room for it."""
        longest = self.roster.features.get("NICKLEN", "")
        return self._settings.nick[: int(longest) if longest.isdecimal() else None]

    @property
    def has_own_nick(self) -> bool:
        return self.roster.fold(self.nickname) == self.roster.fold(self.own_nick)

    async def open(self) -> None:
        net = self._settings
        try:
            # pydle checks no certificate unless it is told to.
            await self.connect(net.server, net.port, tls=net.tls, tls_verify=True)
            await self._until(self.welcomed)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "verify_message", None) or str(error) or "it did not answer"
            advice = (
                " If it has no TLS, add --no-tls."
                if net.tls and "certificate" not in str(error)
                else ""
            )
            raise KibitzError(
                f"Can't connect to {net.server}:{net.port}: {cause.rstrip('.')}.{advice}"
            ) from None
        if net.password and not self._logged_in:  # pydle would carry on without the account
            raise KibitzError(f"{net.server} did not accept the SASL login of {net.account}.")
        for channel in net.channels:
            await self.say("JOIN", channel)

    async def close(self) -> None:
        with suppress(OSError, AttributeError):
            await self.rawmsg("QUIT", "Games in play will go on when I am back.")
        await self.disconnect(expected=True)
        self.ended.set()

    async def say(self, *message: str) -> bool:
        return await self.send(lambda: message)

    async def send(self, compose: Callable[[], tuple[str, ...] | None]) -> bool:
        """Send a line in its turn. It is composed only then, and None drops it."""
        async with self._turn:
            try:
                if self._unconfirmed > _UNCONFIRMED:  # a server that lags us drops us in the end
                    await self._catch_up()
                await self._throttle.wait()
                if (message := compose()) is None:
                    return False
                await self._write(*message)
            except OSError:
                self.ended.set()
                return False
        return True

    async def deliver(self, target: Callable[[], str | None], text: str) -> None:
        """Send a message, and raise Refused unless the server took it.

        A server answers in order, so any refusal comes before its answer to a later PING.
        The target is found only when the line's turn comes, since a nick may change.
        """
        async with self._turn:
            try:
                if self._unconfirmed:  # so that no earlier command's error is taken for a refusal
                    await self._catch_up()
                await self._throttle.wait()
                if (name := target()) is None:
                    raise SendRefused
                self._refusal = None
                await self._write("PRIVMSG", name, text)
                await self._catch_up()
            except OSError:
                self.ended.set()
                raise SendRefused from None
            if target() != name:  # they gave up the nick while the line was on its way
                raise SendRefused
            if self._refusal is not None:
                raise SendRefused(self._refusal)

    async def look_up(self, visitor: IrcUser, *, afresh: bool = False) -> None:
        """Naming the nick twice asks its own server, which alone knows when it signed on."""
        if afresh:
            visitor.looked_up.clear()
            visitor.operates.clear()
        for _ in range(2):  # again, if the nick changed meanwhile
            if not visitor.looked_up.is_set() and self.roster.get(visitor.nick) is visitor:
                await self.send(lambda: ("WHOIS", visitor.nick, visitor.nick))
                with suppress(OSError):
                    await self._until(visitor.looked_up, _PATIENCE / 4)

    async def _catch_up(self) -> None:
        """Wait until the server has dealt with every line that was sent."""
        await self._throttle.wait()
        self._pings += 1
        self._pong.clear()
        await self._write("PING", f"kibitz{self._pings}")
        await self._until(self._pong)
        self._unconfirmed = 0

    async def _write(self, *message: str) -> None:
        if self.ended.is_set() or not self.connected:
            raise ConnectionError(self.farewell)
        self._unconfirmed += sum(len(part.encode()) for part in message)
        await self.rawmsg(*message)

    async def _until(self, event: asyncio.Event, seconds: float = _PATIENCE) -> None:
        waits = [asyncio.create_task(one.wait()) for one in (event, self.ended)]
        try:
            await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        if not event.is_set():
            raise ConnectionError(self.farewell if self.ended.is_set() else "it did not answer")

    # What pydle calls.

    async def handle_forever(self) -> None:
        with suppress(OSError, ValueError):
            await super().handle_forever()
        self.ended.set()

    async def on_data(self, data: bytes) -> None:
        """A line that is not IRC, such as a blank one, is skipped. pydle would stop reading."""
        while True:
            with suppress(ProtocolViolation, ValueError):
                await super().on_data(data)
                return
            data = b""

    async def on_raw(self, message: Any) -> None:
        self._witness(message)  # before any await, so in the order of arrival
        match message.command, message.params:
            case "INVITE", [*_, channel] if self.roster.fold(channel) in self.barred:
                await self.say("JOIN", channel)
            case 366, [_, channel, *_] if "WHOX" in self.roster.features:
                await self.say("WHO", channel, "%na")  # who is logged in, under whatever nick
            case 303, [_, online] if not (online.strip() or self.has_own_nick):
                await self.say("NICK", self.own_nick)
            case 437, _ if self.connected:  # the nick is held back; pydle would wait for ever
                await self.on_raw_433(message)
        if str(message.command).upper().zfill(3) in _FOR_PYDLE:
            await super().on_raw(message)

    async def on_raw_nick(self, message: Any) -> None:
        """pydle calls this with the nick that we signed on with. `_witness` follows it after."""
        if not self.welcomed.is_set() and message.source == self.nickname:
            self.nickname: str = message.params[0]

    async def on_disconnect(self, expected: bool) -> None:
        self.ended.set()

    async def on_capability_echo_message_available(self, value: object) -> bool:
        return False

    def _witness(self, message: Any) -> None:
        command, params = str(message.command).upper().zfill(3), list(message.params)
        nick, roster = (message.source or "").partition("!")[0], self.roster
        visitor = roster.get(nick)
        arrivals = roster.witness(command, nick, params, self.nickname)
        speaker, tags = visitor or roster.get(nick), getattr(message, "tags", {})
        if speaker and command != "ACCOUNT" and tags.get("account") not in (None, speaker.account):
            speaker.account = tags["account"]
            arrivals.append(speaker)
        for one in dict.fromkeys(arrivals):
            self._listener.arrived(one)
        if command in _REFUSALS and self._refusal is None:
            self._refusal = (params[-1].rstrip(". ") if params else "") or f"error {command}"
        if command in ("NICK", "QUIT") and roster.fold(nick) == roster.fold(self.own_nick):
            self.nick_news.set()
        if command in ("PART", "KICK", "QUIT"):
            self._listener.departed()
        match command, params:
            case "PRIVMSG", [target, text] if not text.startswith("\x01"):
                private = roster.fold(target) == roster.fold(self.nickname)
                channel = None if private else roster.fold(target.lstrip("~@%+") or target)
                self._listener.heard(visitor or IrcUser(nick), channel, text)
            case "NICK", [new]:
                if roster.fold(nick) == roster.fold(self.nickname):
                    self.nickname = new
                if visitor:
                    self._listener.renamed(visitor)
            case "366", [_, channel, *_]:
                self.joined.add(roster.fold(channel))
                self.barred.pop(roster.fold(channel), None)
                self._listener.opened(roster.fold(channel), joined=True)
            case "MODE", [channel, *_] if roster.fold(channel) in self.joined:
                self._listener.opened(roster.fold(channel), joined=False)
            case "KICK", [channel, kicked, *_] if roster.fold(kicked) == roster.fold(self.nickname):
                self._bar(channel, f"I was kicked from {channel}.")
            case "PART", [channel, *_] if roster.fold(nick) == roster.fold(self.nickname):
                self._bar(channel, f"I was removed from {channel}.")
            case "PONG", [*_, token] if token == f"kibitz{self._pings}":
                self._pong.set()
            case "376" | "422" | "904" | "905", _:  # the greeting is over, or the login has failed
                self.welcomed.set()
            case "903", _:
                self._logged_in = True
            case "ERROR" | "432", [*_, why] if command == "ERROR" or not self.welcomed.is_set():
                self.farewell = why
                self.ended.set()
            case _, [_, channel, *_, why] if command in _CANNOT_JOIN and self._is_outside(channel):
                self._bar(channel, f"I can't join {channel} ({why.rstrip('. ')}).")

    def _is_outside(self, channel: str) -> bool:
        """Whether it is a channel of ours that we are not in."""
        fold = self.roster.fold
        return fold(channel) in set(map(fold, self._settings.channels)) - self.joined

    def _bar(self, channel: str, why: str) -> None:
        channel, why = self.roster.fold(channel), f"{why} An invitation will bring me in."
        self.joined.discard(channel)
        self.barred[channel] = why
        _log.warning("%s", why)
        self._listener.shut_out(channel, why)
