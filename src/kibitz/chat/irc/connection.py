"""One connection to a server, on pydle. When it ends, another is made in its place."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydle.features.ircv3 import IRCv3_2Support
from pydle.protocol import ProtocolViolation

from kibitz.chat.irc.lines import Throttle
from kibitz.chat.irc.roster import Roster, Visitor
from kibitz.engine.errors import KibitzError

_UNCONFIRMED = 2_000  # bytes sent before waiting for the server to catch up
_PATIENCE = 60  # seconds
_CANNOT_JOIN = ("403", "405", "471", "473", "474", "475", "476", "477")
# Signing on. pydle's own list of users never forgets one who left, so the roster does the rest.
_FOR_PYDLE = ("PING", "CAP", "AUTHENTICATE", "NICK", "001", "433", "903")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Network:
    server: str
    port: int
    tls: bool
    nick: str
    channels: tuple[str, ...]
    rate: float  # lines a second
    account: str | None = None
    password: str | None = None


class Connection(IRCv3_2Support):  # type: ignore[misc]
    """Not pydle's whole client, whose answers to CTCP would pass by the throttle."""

    READ_TIMEOUT = 120

    def __init__(
        self,
        settings: Network,
        arrived: Callable[[Visitor], None],
        renamed: Callable[[Visitor], None],
        heard: Callable[[Visitor, str | None, str], None],
    ) -> None:
        """`heard` is given who spoke, the channel or None, and what they said."""
        login = {"sasl_username": settings.account, "sasl_password": settings.password}
        super().__init__(settings.nick, username="kibitz", realname="Kibitz game master", **login)
        self.roster, self.joined = Roster(), set[str]()
        self.barred: set[str] = set()  # channels that threw us out, or would not let us in
        self.welcomed, self.ended = asyncio.Event(), asyncio.Event()
        self.farewell = "the server closed the connection"
        self._settings, self._arrived, self._renamed, self._heard = (
            settings,
            arrived,
            renamed,
            heard,
        )
        self._throttle, self._turn = Throttle(settings.rate), asyncio.Lock()
        self._pong, self._unconfirmed, self._logged_in = asyncio.Event(), 0, False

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
            await self._throttle.wait()
            try:
                if self._unconfirmed > _UNCONFIRMED:  # a server that lags us drops us in the end
                    self._pong.clear()
                    await self._write("PING", "kibitz")
                    await self._until(self._pong)
                    self._unconfirmed = 0
                if (message := compose()) is None:
                    return False
                await self._write(*message)
            except OSError:
                self.ended.set()
                return False
        return True

    async def look_up(self, visitor: Visitor, *, afresh: bool = False) -> None:
        """Naming the nick twice asks its own server, which alone knows when it signed on."""
        if afresh:
            visitor.looked_up.clear()
            visitor.operates.clear()
        for _ in range(2):  # again, if the nick changed meanwhile
            if not visitor.looked_up.is_set() and self.roster.get(visitor.nick) is visitor:
                await self.send(lambda: ("WHOIS", visitor.nick, visitor.nick))
                with suppress(OSError):
                    await self._until(visitor.looked_up, _PATIENCE / 4)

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
        if str(message.command).upper().zfill(3) in _FOR_PYDLE:
            await super().on_raw(message)

    async def on_raw_nick(self, message: Any) -> None:
        if self.roster.fold((message.source or "").partition("!")[0]) == self.roster.fold(
            self.nickname
        ):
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
        if speaker := visitor or roster.get(nick):
            speaker.account = getattr(message, "tags", {}).get("account") or speaker.account
        for one in arrivals:
            self._arrived(one)
        match command, params:
            case "PRIVMSG", [target, text] if not text.startswith("\x01"):
                private = roster.fold(target) == roster.fold(self.nickname)
                channel = None if private else roster.fold(target.lstrip("~@%+") or target)
                self._heard(visitor or Visitor(nick), channel, text)
            case "NICK", _ if visitor:
                self._renamed(visitor)
            case "366", [_, channel, *_]:
                self.joined.add(roster.fold(channel))
                self.barred.discard(roster.fold(channel))
            case "KICK", [channel, kicked, *_] if roster.fold(kicked) == roster.fold(self.nickname):
                self.joined.discard(roster.fold(channel))
                self.barred.add(roster.fold(channel))
                _log.warning("Kicked from %s. An invitation will bring Kibitz back.", channel)
            case "PONG", _:
                self._pong.set()
            case "376" | "422" | "904" | "905", _:  # the greeting is over, or the login has failed
                self.welcomed.set()
            case "903", _:
                self._logged_in = True
            case "ERROR" | "432", [*_, why] if command == "ERROR" or not self.welcomed.is_set():
                self.farewell = why
                self.ended.set()
            case _, [_, channel, *_, why] if command in _CANNOT_JOIN:
                self.barred.add(roster.fold(channel))
                _log.warning("Can't join %s: %s", channel, why)
