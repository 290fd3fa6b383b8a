"""Who is in our channels. A visitor is one connection, whatever its nick becomes."""

from __future__ import annotations

import asyncio
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, field

_ASCII = (string.ascii_uppercase, string.ascii_lowercase)
_EXTRA_CAPITALS = {"ascii": 0, "rfc1459-strict": 3, "strict-rfc1459": 3, "rfc1459": 4}


def foldings(name: str) -> set[str]:
    """What any server might make of a name, before this one has said how it folds case."""
    return {_folded(name, mapping) for mapping in (*_EXTRA_CAPITALS, "unicode")}


def _folded(name: str, mapping: str) -> str:
    if mapping not in _EXTRA_CAPITALS:
        return name.casefold()
    extra = _EXTRA_CAPITALS[mapping]
    return name.translate(str.maketrans(_ASCII[0] + "[]\\^"[:extra], _ASCII[1] + "{}|~"[:extra]))


@dataclass(eq=False)
class IrcUser:
    nick: str
    channels: set[str] = field(default_factory=set)
    operates: set[str] = field(default_factory=set)  # channels, as of the last look-up
    account: str | None = None
    mask: str | None = None  # user@host
    signed_on: str | None = None
    person: str | None = None  # once identified
    warned_in: set[str] = field(default_factory=set)  # channels told that they refuse our messages
    looked_up: asyncio.Event = field(default_factory=asyncio.Event)
    speaking: asyncio.Lock = field(default_factory=asyncio.Lock)  # keeps their messages in order


class Roster:
    """It must be shown every message in the order in which they came."""

    def __init__(self) -> None:
        self._visitors: dict[str, IrcUser] = {}
        self.features: dict[str, str] = {}  # what the server says that it supports

    def fold(self, name: str) -> str:
        """By the server's own idea of case."""
        return _folded(name, self.features.get("CASEMAPPING", "rfc1459").lower())

    def get(self, nick: str) -> IrcUser | None:
        return self._visitors.get(self.fold(nick))

    def find(self, person: str) -> IrcUser | None:
        """Of two connections of one account, the one that spoke last."""
        return next((v for v in reversed(self._visitors.values()) if v.person == person), None)

    def spoke(self, visitor: IrcUser) -> None:
        if self.get(visitor.nick) is visitor:
            self._visitors[self.fold(visitor.nick)] = self._visitors.pop(self.fold(visitor.nick))

    def witness(self, command: str, nick: str, params: Sequence[str], me: str) -> list[IrcUser]:
        """Gives those who have just come into sight, or have turned out to be logged in."""
        match command, params:
            case "005", _:
                for name, _, value in (param.partition("=") for param in params):
                    self.features[name] = value
            case "353", [*_, channel, names]:
                nicks = (name.lstrip("~&@%+!").partition("!")[0] for name in names.split())
                return [visitor for one in nicks for visitor in self._enter(one, channel)]
            case "JOIN", [channel, account, _]:  # as the extended-join capability has it
                return self._enter(nick, channel) + self._log_in(nick, account)
            case "ACCOUNT", [account]:
                return self._log_in(nick, account)
            case "354", [_, who, account]:  # the answer to `WHO #channel %na`
                return self._log_in(who, account)
            case "CHGHOST", [user, host] if visitor := self.get(nick):
                visitor.mask = f"{user}@{host}"
                return [visitor]
            case "JOIN", [channel, *_]:
                return self._enter(nick, channel)
            case "PART", [channel, *_]:
                self._leave(nick, channel, me)
            case "KICK", [channel, kicked, *_]:
                self._leave(kicked, channel, me)
            case "QUIT", _:  # a netsplit looks the same
                self._visitors.pop(self.fold(nick), None)
            case "NICK", [new] if visitor := self._visitors.pop(self.fold(nick), None):
                visitor.nick, self._visitors[self.fold(new)] = new, visitor
            case "311", [_, who, user, host, *_] if visitor := self.get(who):
                visitor.mask = f"{user}@{host}"
            case "317", [_, who, _, signed_on, _] if visitor := self.get(who):
                visitor.signed_on = signed_on
            case "319", [_, who, channels] if visitor := self.get(who):
                marked = (name for name in channels.split() if name[0] in "~@%" or name[:2] == "&#")
                visitor.operates |= {self.fold(re.sub(r"^[~&@%+]+(?=[#&])", "", n)) for n in marked}
            case "330", [_, who, account, *_] if visitor := self.get(who):
                visitor.account = account
            case "318", [_, who, *_] if visitor := self.get(who):
                visitor.looked_up.set()
        return []

    def _log_in(self, nick: str, account: str) -> list[IrcUser]:
        if visitor := self.get(nick):
            visitor.account = None if account in ("*", "0") else account
        return [visitor] if visitor and visitor.account else []

    def _enter(self, nick: str, channel: str) -> list[IrcUser]:
        visitor = self._visitors.setdefault(self.fold(nick), IrcUser(nick))
        new = not visitor.channels
        visitor.channels.add(self.fold(channel))
        return [visitor] * new

    def _leave(self, nick: str, channel: str, me: str) -> None:
        """Out of our channels a nick can change hands unseen, so the visitor is forgotten."""
        for name, visitor in list(self._visitors.items()):
            if self.fold(nick) in (name, self.fold(me)):
                visitor.channels.discard(self.fold(channel))
                if not visitor.channels:
                    del self._visitors[name]
