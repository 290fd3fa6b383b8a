"""Gives each IRC user a lasting id, from their account or else from their connection."""

import secrets

from kibitz.chat.commands.dispatcher import Dispatcher
from kibitz.chat.irc.connection import Connection
from kibitz.chat.irc.roster import IrcUser
from kibitz.chat.service import Person

_GUEST, _ACCOUNT = "guest ", "account "  # Every id begins with one of these.


class Identities:
    """Identifies the users that one of the bot's connections can see."""

    def __init__(self, dispatcher: Dispatcher, connection: Connection) -> None:
        self._dispatcher, self._channels = dispatcher, dispatcher.channels
        self._connection, self._roster = connection, connection.roster

    async def on_arrival(self, user: IrcUser) -> None:
        """Identifies someone who has appeared or logged in, if they may hold a seat."""
        fold = self._roster.fold
        nicks = {fold(seen["nick"] or "") for seen in self._channels.last_seen().values()}
        if user.account or fold(user.nick) in nicks:
            async with user.lock:
                await self.identify(user)
                await self.remember(user)

    async def identify(self, user: IrcUser) -> str:
        """Returns their id. A guest's connection is recognised by the time that it signed on."""
        before = user.person
        if before is None:
            user.person = await self._recognise(user)
        person = user.person = await self._logged_in_as(user, user.person or "")
        if person != before:
            self._channels.person_returned(person)
        return person

    async def ask_for_account(self, user: IrcUser) -> None:
        """Some servers don't report logins, so this asks whenever an account's seat is empty."""
        if user.account or self._channels.joined_by(user.person or ""):
            return
        seated = (person for channel in self._channels for person in channel.people)
        if any(one.startswith(_ACCOUNT) and not self._roster.find(one) for one in seated):
            await self._connection.look_up(user, refresh=True)

    async def remember(self, user: IrcUser) -> None:
        if user.person:
            await self._channels.set_last_seen(user.person, self._details(user))

    async def rename(self, user: IrcUser) -> None:
        async with user.lock:
            await self.remember(user)
            if user.person:
                await self._dispatcher.rename(Person(user.person, user.nick))

    async def _recognise(self, user: IrcUser) -> str:
        """Returns the guest id that this connection had when last seen, or else a new one."""
        if not user.account or self._may_be_a_guest(user):
            await self._connection.look_up(user)
        seen, known = self._details(user), self._channels.last_seen()
        same = (person for person in known if user.signed_on and known[person] == seen)
        guests = (person for person in same if person.startswith(_GUEST))
        return next(guests, f"{_GUEST}{secrets.token_hex(8)}")

    def _may_be_a_guest(self, user: IrcUser) -> bool:
        nick, known = self._roster.fold(user.nick), self._channels.last_seen()
        return any(one.startswith(_GUEST) and seen["nick"] == nick for one, seen in known.items())

    async def _logged_in_as(self, user: IrcUser, person: str) -> str:
        """A guest who logs in takes their seats to the account. Logging out loses no seat."""
        seats = self._channels.joined_by(person)
        if not user.account:
            return person
        account = f"{_ACCOUNT}{self._roster.fold(user.account)}"
        if not person.startswith(_GUEST):
            return person if seats and not self._channels.joined_by(account) else account
        if any(account in channel.people and channel.table for channel in seats):
            return person  # One person can't hold two seats at a table.
        await self._channels.transfer_seats(person, account)
        return account

    def _details(self, user: IrcUser) -> dict[str, str | None]:
        nick = self._roster.fold(user.nick)
        return {"nick": nick, "mask": user.mask, "signed_on": user.signed_on}
