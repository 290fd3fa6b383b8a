"""One connection to an IRC server, built on pydle. When it ends, the bot makes a new one."""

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

_MOST_UNCONFIRMED = 2_000  # After this many bytes, the bot waits for the server to catch up.
_TIMEOUT_SECONDS = 60
_CANNOT_JOIN = ("403", "405", "471", "473", "474", "475", "476", "477")
# Servers differ on which error refuses a message. 716 is for +g, and 936 for a censored word.
_REFUSALS = {*map(str, range(400, 600)), "707", "716", "936"}
# pydle only signs on. Its list of users never forgets anyone, so the roster does the rest.
_FOR_PYDLE = ("PING", "CAP", "AUTHENTICATE", "NICK", "001", "433", "903")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class IrcSettings:
    server: str
    port: int
    tls: bool
    nick: str
    channels: tuple[str, ...]
    rate: float  # This is in lines a second.
    account: str | None = None
    password: str | None = None


class ConnectionListener(Protocol):
    """Receives what a connection reports. Channel names come with their case folded."""

    def on_arrival(self, user: IrcUser) -> None:
        """The user has appeared, or has logged in."""

    def on_rename(self, user: IrcUser) -> None:
        """The user may be the bot itself."""

    def on_message(self, user: IrcUser, channel: str | None, text: str) -> None: ...

    def on_departure(self) -> None:
        """Someone may have left the bot's channels."""

    def on_channel_open(self, channel: str, *, joined: bool) -> None:
        """The bot has joined the channel, or the channel's modes have changed."""

    def on_channel_barred(self, channel: str, reason: str) -> None: ...


class Connection(IRCv3_2Support):  # type: ignore[misc]
    """This is not pydle's full client, because its answers to CTCP would bypass the throttle."""

    READ_TIMEOUT = 120

    def __init__(self, settings: IrcSettings, listener: ConnectionListener) -> None:
        login = {"sasl_username": settings.account, "sasl_password": settings.password}
        super().__init__(settings.nick, username="kibitz", realname="Kibitz game master", **login)
        self.roster, self.joined = Roster(), set[str]()
        self.barred: dict[str, str] = {}  # This says reason the bot is kept out of each channel.
        self.nick_changed = asyncio.Event()  # The bot's nick was lost, or may have come free.
        self.welcomed, self.ended = asyncio.Event(), asyncio.Event()
        self.end_reason = "the server closed the connection"
        self._settings, self._listener = settings, listener
        self._throttle, self._send_lock = Throttle(settings.rate), asyncio.Lock()
        self._pong, self._unconfirmed, self._logged_in = asyncio.Event(), 0, False
        self._pings = 0
        self._refusal: str | None = None  # This is the server's first error since the last message.

    @property
    def own_nick(self) -> str:
        """The configured nick, cut to the server's limit."""
        longest = self.roster.features.get("NICKLEN", "")
        return self._settings.nick[: int(longest) if longest.isdecimal() else None]

    @property
    def has_own_nick(self) -> bool:
        return self.roster.fold(self.nickname) == self.roster.fold(self.own_nick)

    async def open(self) -> None:
        settings = self._settings
        try:
            # pydle checks no certificate unless it is told to.
            await self.connect(settings.server, settings.port, tls=settings.tls, tls_verify=True)
            await self._wait_for(self.welcomed)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "verify_message", None) or str(error) or "it did not answer"
            may_lack_tls = settings.tls and "certificate" not in str(error)
            advice = " If it has no TLS, add --no-tls." * may_lack_tls
            raise KibitzError(
                f"Can't connect to {settings.server}:{settings.port}: {cause.rstrip('.')}.{advice}"
            ) from None
        if settings.password and not self._logged_in:  # pydle would carry on without the account.
            raise KibitzError(
                f"{settings.server} did not accept the SASL login of {settings.account}."
            )
        for channel in settings.channels:
            await self.send("JOIN", channel)

    async def close(self) -> None:
        with suppress(OSError, AttributeError):
            await self.rawmsg("QUIT", "Games in play will go on when I am back.")
        await self.disconnect(expected=True)
        self.ended.set()

    async def send(self, *message: str) -> None:
        await self._send_latest(lambda: message)

    async def _send_latest(self, compose: Callable[[], tuple[str, ...]]) -> None:
        """Composes the line only when its turn comes, since a nick may change while it waits."""
        async with self._send_lock:
            try:
                if self._unconfirmed > _MOST_UNCONFIRMED:  # Servers drop a client that runs ahead.
                    await self._catch_up()
                await self._throttle.wait()
                await self._write(*compose())
            except OSError:
                self.ended.set()

    async def deliver(self, target: Callable[[], str | None], text: str) -> None:
        """Sends a message, and raises SendRefused unless the server accepted it.

        A server answers in order, so any refusal comes before its answer to a later PING.
        The target is found only when the line's turn comes, since a nick may change.
        """
        async with self._send_lock:
            try:
                if self._unconfirmed:  # An earlier command's error must not look like a refusal.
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
            if target() != name:  # They gave up the nick while the line was on its way.
                raise SendRefused
            if self._refusal is not None:
                raise SendRefused(self._refusal)

    async def look_up(self, user: IrcUser, *, refresh: bool = False) -> None:
        """Naming the nick twice asks the user's own server, which alone knows the sign-on time."""
        if refresh:
            user.looked_up.clear()
            user.operator_in.clear()
        for _ in range(2):  # The second try is for a nick that changed meanwhile.
            if not user.looked_up.is_set() and self.roster.get(user.nick) is user:
                await self._send_latest(lambda: ("WHOIS", user.nick, user.nick))
                with suppress(OSError):
                    await self._wait_for(user.looked_up, _TIMEOUT_SECONDS / 4)

    async def _catch_up(self) -> None:
        """Waits until the server has dealt with every line that was sent."""
        await self._throttle.wait()
        self._pings += 1
        self._pong.clear()
        await self._write("PING", f"kibitz{self._pings}")
        await self._wait_for(self._pong)
        self._unconfirmed = 0

    async def _write(self, *message: str) -> None:
        if self.ended.is_set() or not self.connected:
            raise ConnectionError(self.end_reason)
        self._unconfirmed += sum(len(part.encode()) for part in message)
        await self.rawmsg(*message)

    async def _wait_for(self, event: asyncio.Event, seconds: float = _TIMEOUT_SECONDS) -> None:
        waits = [asyncio.create_task(one.wait()) for one in (event, self.ended)]
        try:
            await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        if not event.is_set():
            raise ConnectionError(self.end_reason if self.ended.is_set() else "it did not answer")

    # pydle calls the following methods.

    async def handle_forever(self) -> None:
        with suppress(OSError, ValueError):
            await super().handle_forever()
        self.ended.set()

    async def on_data(self, data: bytes) -> None:
        """Skips a line that is not IRC, such as a blank one, at which pydle would stop reading."""
        while True:
            with suppress(ProtocolViolation, ValueError):
                await super().on_data(data)
                return
            data = b""

    async def on_raw(self, message: Any) -> None:
        self._track(message)  # This comes before any await, to keep the order of arrival.
        match message.command, message.params:
            case "INVITE", [*_, channel] if self.roster.fold(channel) in self.barred:
                await self.send("JOIN", channel)
            case 366, [_, channel, *_] if "WHOX" in self.roster.features:
                await self.send("WHO", channel, "%na")  # This asks who is logged in.
            case 303, [_, online] if not (online.strip() or self.has_own_nick):
                await self.send("NICK", self.own_nick)
            case 437, _ if self.connected:  # The nick is reserved, and pydle would wait for ever.
                await self.on_raw_433(message)
        if str(message.command).upper().zfill(3) in _FOR_PYDLE:
            await super().on_raw(message)

    async def on_raw_nick(self, message: Any) -> None:
        """pydle calls this with the nick that we signed on with. `_track` follows later changes."""
        if not self.welcomed.is_set() and message.source == self.nickname:
            self.nickname: str = message.params[0]

    async def on_disconnect(self, expected: bool) -> None:
        self.ended.set()

    async def on_capability_echo_message_available(self, value: object) -> bool:
        return False

    def _track(self, message: Any) -> None:
        command, params = str(message.command).upper().zfill(3), list(message.params)
        nick, roster = (message.source or "").partition("!")[0], self.roster
        user = roster.get(nick)
        arrivals = roster.update(command, nick, params, self.nickname)
        speaker, tags = user or roster.get(nick), getattr(message, "tags", {})
        if speaker and command != "ACCOUNT" and tags.get("account") not in (None, speaker.account):
            speaker.account = tags["account"]
            arrivals.append(speaker)
        for one in dict.fromkeys(arrivals):
            self._listener.on_arrival(one)
        if command in _REFUSALS and self._refusal is None:
            self._refusal = (params[-1].rstrip(". ") if params else "") or f"error {command}"
        if command in ("NICK", "QUIT") and roster.fold(nick) == roster.fold(self.own_nick):
            self.nick_changed.set()
        if command in ("PART", "KICK", "QUIT"):
            self._listener.on_departure()
        match command, params:
            case "PRIVMSG", [target, text] if not text.startswith("\x01"):
                private = roster.fold(target) == roster.fold(self.nickname)
                channel = None if private else roster.fold(target.lstrip("~@%+") or target)
                self._listener.on_message(user or IrcUser(nick), channel, text)
            case "NICK", [new]:
                if roster.fold(nick) == roster.fold(self.nickname):
                    self.nickname = new
                if user:
                    self._listener.on_rename(user)
            case "366", [_, channel, *_]:
                self.joined.add(roster.fold(channel))
                self.barred.pop(roster.fold(channel), None)
                self._listener.on_channel_open(roster.fold(channel), joined=True)
            case "MODE", [channel, *_] if roster.fold(channel) in self.joined:
                self._listener.on_channel_open(roster.fold(channel), joined=False)
            case "KICK", [channel, kicked, *_] if roster.fold(kicked) == roster.fold(self.nickname):
                self._bar(channel, f"I was kicked from {channel}.")
            case "PART", [channel, *_] if roster.fold(nick) == roster.fold(self.nickname):
                self._bar(channel, f"I was removed from {channel}.")
            case "PONG", [*_, token] if token == f"kibitz{self._pings}":
                self._pong.set()
            case "376" | "422" | "904" | "905", _:  # The greeting is over, or the login has failed.
                self.welcomed.set()
            case "903", _:
                self._logged_in = True
            case "ERROR" | "432", [*_, reason] if command == "ERROR" or not self.welcomed.is_set():
                self.end_reason = reason
                self.ended.set()
            case _, [_, channel, *_, reason] if command in _CANNOT_JOIN and self._is_outside(
                channel
            ):
                self._bar(channel, f"I can't join {channel} ({reason.rstrip('. ')}).")

    def _is_outside(self, channel: str) -> bool:
        """Whether it is a configured channel that the bot has not joined."""
        fold = self.roster.fold
        return fold(channel) in set(map(fold, self._settings.channels)) - self.joined

    def _bar(self, channel: str, reason: str) -> None:
        channel, reason = self.roster.fold(channel), f"{reason} An invitation will bring me in."
        self.joined.discard(channel)
        self.barred[channel] = reason
        _log.warning("%s", reason)
        self._listener.on_channel_barred(channel, reason)
