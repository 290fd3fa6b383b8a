"""Knowing people again: by their account, or else by their connection."""

from __future__ import annotations

import secrets

from kibitz.chat.commands.dispatcher import Dispatcher
from kibitz.chat.irc.connection import Connection
from kibitz.chat.irc.roster import IrcUser
from kibitz.chat.service import Person

_GUEST, _ACCOUNT = "guest ", "account "  # how the two kinds of id begin


class Identities:
    """Those on one connection."""

    def __init__(self, master: Dispatcher, line: Connection) -> None:
        self._master, self._channels, self._line = master, master.channels, line

    async def greet(self, visitor: IrcUser) -> None:
        """They have come into sight, or have logged in."""
        fold = self._line.roster.fold
        nicks = {fold(seen["nick"] or "") for seen in self._channels.last_seen().values()}
        if visitor.account or fold(visitor.nick) in nicks:
            async with visitor.speaking:
                await self.identify(visitor)
                await self.remember(visitor)

    async def identify(self, visitor: IrcUser) -> str:
        """Their account, or else their connection, which is known again by its sign-on time."""
        before = visitor.person
        if before is None:
            visitor.person = await self._recognise(visitor)
        person = visitor.person = await self._logged_in_as(visitor, visitor.person or "")
        if person != before:
            self._channels.reappeared(person)
        return person

    async def ask_for_account(self, visitor: IrcUser) -> None:
        """Not every server says when someone logs in, so ask if an account's seat is empty."""
        if visitor.account or self._channels.of(visitor.person or ""):
            return
        seated = (member.person or "" for channel in self._channels for member in channel.members)
        if any(one.startswith(_ACCOUNT) and not self._line.roster.find(one) for one in seated):
            await self._line.look_up(visitor, afresh=True)

    async def remember(self, visitor: IrcUser) -> None:
        if visitor.person:
            await self._channels.saw(visitor.person, self._seen(visitor))

    async def rename(self, visitor: IrcUser) -> None:
        async with visitor.speaking:
            await self.remember(visitor)
            if visitor.person:
                await self._master.renamed(Person(visitor.person, visitor.nick))

    async def _recognise(self, visitor: IrcUser) -> str:
        """The guest that this connection was before the bot lost sight of it, or a new one."""
        if not visitor.account or self._may_be_a_guest(visitor):
            await self._line.look_up(visitor)
        seen, known = self._seen(visitor), self._channels.last_seen()
        same = (person for person in known if visitor.signed_on and known[person] == seen)
        guests = (person for person in same if person.startswith(_GUEST))
        return next(guests, f"{_GUEST}{secrets.token_hex(8)}")

    def _may_be_a_guest(self, visitor: IrcUser) -> bool:
        nick, known = self._line.roster.fold(visitor.nick), self._channels.last_seen()
        return any(one.startswith(_GUEST) and seen["nick"] == nick for one, seen in known.items())

    async def _logged_in_as(self, visitor: IrcUser, person: str) -> str:
        """A guest who logs in takes their seats to the account. Logging out loses no seat."""
        seats = self._channels.of(person)
        if not visitor.account:
            return person
        account = f"{_ACCOUNT}{self._line.roster.fold(visitor.account)}"
        if not person.startswith(_GUEST):
            return person if seats and not self._channels.of(account) else account
        if any(channel.seat_of(account) is not None and channel.table for channel in seats):
            return person  # one person can't hold two seats at a table
        await self._channels.pass_seats(person, account)
        return account

    def _seen(self, visitor: IrcUser) -> dict[str, str | None]:
        nick = self._line.roster.fold(visitor.nick)
        return {"nick": nick, "mask": visitor.mask, "signed_on": visitor.signed_on}
