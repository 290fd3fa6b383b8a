"""Who is at a game that has started: looking on, leaving, and coming back."""

from __future__ import annotations

from contextlib import suppress

from kibitz.chat import seat_view, table_text
from kibitz.chat.channel import Channel
from kibitz.chat.channel_registry import ChannelRegistry
from kibitz.chat.commands import setup
from kibitz.chat.service import ChatService, Command, Person, Reply
from kibitz.hosting.errors import NoSuchTable, WrongToken
from kibitz.hosting.host import Host
from kibitz.hosting.table import actions, seating
from kibitz.hosting.table.state import Table
from kibitz.hosting.tokens import key_of
from kibitz.util.errors import KibitzError


class Presence:
    def __init__(self, host: Host, service: ChatService, channels: ChannelRegistry) -> None:
        self._host, self._prefix, self._channels = host, service.prefix, channels

    async def obey(self, said: Command, channel: Channel) -> Reply:
        seat = channel.seat_of(said.person.id)
        if said.command == "status":
            return await self._channels.visit(channel, self._status)
        if seat is None or said.command not in ("join", "leave"):
            raise KibitzError(f"The game has started. See {self._prefix}status.")
        leaving = said.command == "leave"
        await self._channels.visit(
            channel, lambda table: (_leave if leaving else actions.resume)(table, seat)
        )
        channel.members[seat].left = leaving
        await self._channels.save(channel)
        if leaving:
            return Reply(aside=[f"You have left. You can come back with {self._prefix}join."])
        self._channels.reappeared(said.person.id)
        return Reply(aside=["You are in the game."])

    async def take_seat_back(self, said: Command) -> Reply:
        """With a recovery code. Each works once, and not at all if it was said aloud."""
        key = key_of(said.text.strip().lower())
        for channel in self._channels.with_tables():
            with suppress(WrongToken, NoSuchTable):
                seat = await self._channels.visit(channel, lambda table: table.seat_of(key))
                return await self._give_back(said, channel, seat)
        raise WrongToken("That code is for no seat in any channel's latest game.")

    async def rename(self, channel: Channel, seat: int, person: Person) -> None:
        name = channel.members[seat].name = setup.member(person).name
        if channel.table:
            await self._channels.visit(channel, lambda table: seating.rename(table, seat, name))
        await self._channels.save(channel)

    async def _give_back(self, said: Command, channel: Channel, seat: int) -> Reply:
        member, name = channel.members[seat], setup.member(said.person).name
        if not said.overheard and channel.seat_of(said.person.id) not in (None, seat):
            raise KibitzError("You have another seat in that game.")

        def spend_code(table: Table) -> None:
            """In one write, so that a code is never spent for nothing."""
            seating.new_key(table, seat, "recovery")
            if not said.overheard:
                actions.resume(table, seat)
                seating.rename(table, seat, name)

        await self._channels.visit(channel, spend_code)
        if not said.overheard:
            member.person, member.name, member.left = said.person.id, name, False
            member.last_seen = None  # it was the last holder's
        member.has_code = False
        await self._channels.save(channel)
        self._channels.reappeared(member.person or "")
        if said.overheard:
            raise KibitzError("Everyone saw that code, so it no longer works.")
        return Reply(aside=["You have your seat back."])

    def _status(self, table: Table) -> Reply:
        seating.require_playing(table)
        lines = [*table_text.described(table.outlook(None).scene, None, whole=True)]
        title = f"{self._host.shelf.title(table.heading.game)}:"
        return Reply(
            table_text.named(table, [title, *lines, seat_view.waiting_for(table)]), stage="playing"
        )


def _leave(table: Table, seat: int) -> None:
    if seat == table.heading.master:
        raise KibitzError("A game master leaves by ending the game, as in: end nobody")
    if table.heading.master is None:  # at the desk, the game master sees that no orders come
        seating.stand_in(table, seat)
