"""Tracks who is in the bot's channels, by following the server's messages."""

import asyncio
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, field

_ASCII = (string.ascii_uppercase, string.ascii_lowercase)
_EXTRA_CAPITALS = {"ascii": 0, "rfc1459-strict": 3, "strict-rfc1459": 3, "rfc1459": 4}


def case_foldings(name: str) -> set[str]:
    """Gives each way to fold a name, for use before the server has said which it uses."""
    return {_fold_case(name, mapping) for mapping in (*_EXTRA_CAPITALS, "unicode")}


def _fold_case(name: str, mapping: str) -> str:
    if mapping not in _EXTRA_CAPITALS:
        return name.casefold()
    extra = _EXTRA_CAPITALS[mapping]
    return name.translate(str.maketrans(_ASCII[0] + "[]\\^"[:extra], _ASCII[1] + "{}|~"[:extra]))


@dataclass(eq=False)
class IrcUser:
    """One connection to the network. It stays the same object when its nick changes."""

    nick: str
    channels: set[str] = field(default_factory=set)
    operator_in: set[str] = field(default_factory=set)  # The last WHOIS showed these channels.
    account: str | None = None
    mask: str | None = None  # This is `user@host`.
    signed_on: str | None = None
    person: str | None = None  # This is set once they have been identified.
    warned_in: set[str] = field(default_factory=set)  # These channels know that they block us.
    looked_up: asyncio.Event = field(default_factory=asyncio.Event)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # This keeps their messages in order.


class Roster:
    """It must be given every message from the server, in order of arrival."""

    def __init__(self) -> None:
        self._users: dict[str, IrcUser] = {}
        self.features: dict[str, str] = {}  # The server says that it supports these.

    def fold(self, name: str) -> str:
        """Folds case in the way that this server does."""
        return _fold_case(name, self.features.get("CASEMAPPING", "rfc1459").lower())

    def get(self, nick: str) -> IrcUser | None:
        return self._users.get(self.fold(nick))

    def find(self, person: str) -> IrcUser | None:
        """If an account has two connections, this finds the one that spoke last."""
        return next((v for v in reversed(self._users.values()) if v.person == person), None)

    def mark_active(self, user: IrcUser) -> None:
        if self.get(user.nick) is user:
            self._users[self.fold(user.nick)] = self._users.pop(self.fold(user.nick))

    def update(self, command: str, nick: str, params: Sequence[str], me: str) -> list[IrcUser]:
        """Returns the users who have just appeared, or have turned out to be logged in."""
        match command, params:
            case "005", _:
                for name, _, value in (param.partition("=") for param in params):
                    self.features[name] = value
            case "353", [*_, channel, names]:
                nicks = (name.lstrip("~&@%+!").partition("!")[0] for name in names.split())
                return [user for one in nicks for user in self._enter(one, channel)]
            case "JOIN", [channel, account, _]:  # The extended-join capability gives this form.
                return self._enter(nick, channel) + self._log_in(nick, account)
            case "ACCOUNT", [account]:
                return self._log_in(nick, account)
            case "354", [_, who, account]:  # This answers `WHO #channel %na`.
                return self._log_in(who, account)
            case "CHGHOST", [ident, host] if user := self.get(nick):
                user.mask = f"{ident}@{host}"
                return [user]
            case "JOIN", [channel, *_]:
                return self._enter(nick, channel)
            case "PART", [channel, *_]:
                self._leave(nick, channel, me)
            case "KICK", [channel, kicked, *_]:
                self._leave(kicked, channel, me)
            case "QUIT", _:  # A netsplit looks the same.
                self._users.pop(self.fold(nick), None)
            case "NICK", [new] if user := self._users.pop(self.fold(nick), None):
                user.nick, self._users[self.fold(new)] = new, user
            case "311", [_, who, ident, host, *_] if user := self.get(who):
                user.mask = f"{ident}@{host}"
            case "317", [_, who, _, signed_on, _] if user := self.get(who):
                user.signed_on = signed_on
            case "319", [_, who, channels] if user := self.get(who):
                marked = (name for name in channels.split() if name[0] in "~@%" or name[:2] == "&#")
                user.operator_in |= {self.fold(re.sub(r"^[~&@%+]+(?=[#&])", "", n)) for n in marked}
            case "330", [_, who, account, *_] if user := self.get(who):
                user.account = account
            case "318", [_, who, *_] if user := self.get(who):
                user.looked_up.set()
        return []

    def _log_in(self, nick: str, account: str) -> list[IrcUser]:
        if user := self.get(nick):
            user.account = None if account in ("*", "0") else account
        return [user] if user and user.account else []

    def _enter(self, nick: str, channel: str) -> list[IrcUser]:
        user = self._users.setdefault(self.fold(nick), IrcUser(nick))
        new = not user.channels
        user.channels.add(self.fold(channel))
        return [user] * new

    def _leave(self, nick: str, channel: str, me: str) -> None:
        """A user outside the bot's channels is forgotten, since their nick could pass unseen."""
        for name, user in list(self._users.items()):
            if self.fold(nick) in (name, self.fold(me)):
                user.channels.discard(self.fold(channel))
                if not user.channels:
                    del self._users[name]
