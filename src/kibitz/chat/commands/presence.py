"""Answers the commands by which people watch, leave and return to a game that has started."""

from contextlib import suppress

from kibitz.chat.boards import BoardStyle
from kibitz.chat.channel import Channel
from kibitz.chat.channel_registry import ChannelRegistry
from kibitz.chat.commands.setup import new_member
from kibitz.chat.service import Command, Person, Reply
from kibitz.chat.table_text import name_seats, waiting_for
from kibitz.engine.view.scene_text import SceneText
from kibitz.hosting.errors import NoSuchTable, WrongToken
from kibitz.hosting.table import actions, seating
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.tokens import hash_token
from kibitz.util.errors import KibitzError


async def handle(channels: ChannelRegistry, command: Command, channel: Channel) -> Reply:
    """Answers `status`, `leave` and `join`."""
    seat, prefix = channel.seat_of(command.person.id), channels.service.prefix
    if command.name == "status":
        title = channels.host.game_store.title(channel.game)
        lines = await channels.with_table(channel, lambda table: _status(table, channels.boards))
        return Reply([f"{title}:", *lines], stage="playing")
    if seat is None or command.name not in ("join", "leave"):
        raise KibitzError(f"The game has started. See {prefix}status.")
    leaving = command.name == "leave"
    await channels.with_table(
        channel, lambda table: (_leave if leaving else actions.resume)(table, seat)
    )
    channel.members[seat].left = leaving
    await channels.save(channel)
    if leaving:
        return Reply(private=[f"You have left. You can come back with {prefix}join."])
    channels.person_returned(command.person.id)
    return Reply(private=["You are in the game."])


async def recover_seat(channels: ChannelRegistry, command: Command) -> Reply:
    """Answers `back CODE`. A code works once, and not at all if it was said in the channel."""
    key = hash_token(command.text.strip().lower())
    for channel in channels.with_tables():
        with suppress(WrongToken, NoSuchTable):
            seat = await channels.with_table(channel, lambda table: table.seat_of(key))
            return await _use_code(channels, command, channel, seat)
    raise WrongToken("That code is for no seat in any channel's latest game.")


async def rename(channels: ChannelRegistry, channel: Channel, person: Person) -> None:
    seat = channel.seat_of(person.id) or 0
    name = channel.members[seat].name = new_member(person).name
    if channel.table:
        await channels.with_table(channel, lambda table: seating.rename(table, seat, name))
    await channels.save(channel)


async def _use_code(
    channels: ChannelRegistry, command: Command, channel: Channel, seat: int
) -> Reply:
    member, name = channel.members[seat], new_member(command.person).name
    if not command.is_public and channel.seat_of(command.person.id) not in (None, seat):
        raise KibitzError("You have another seat in that game.")

    def spend_code(table: Table) -> None:
        """This is one write, so a code is never spent without the seat being returned."""
        seating.new_key(table, seat, "recovery")
        if not command.is_public:
            actions.resume(table, seat)
            seating.rename(table, seat, name)

    await channels.with_table(channel, spend_code)
    if not command.is_public:
        member.person, member.name, member.left = command.person.id, name, False
        member.last_seen = None  # Those details were the previous holder's.
    member.has_code = False
    await channels.save(channel)
    channels.person_returned(member.person or "")
    if command.is_public:
        raise KibitzError("Everyone saw that code, so it no longer works.")
    return Reply(private=["You have your seat back."])


def _status(table: Table, boards: BoardStyle) -> list[str]:
    seating.require_playing(table)
    view = table.view(None)
    lines = SceneText(view.scene, view.story).lines(None, full=True) if view.scene else ()
    drawn = boards.lines(view.scene, table.header.id, full=False) if view.scene else ()
    return name_seats(table, [*drawn, *lines, waiting_for(table)])


def _leave(table: Table, seat: int) -> None:
    if seat == table.header.master:
        raise KibitzError("A game master leaves by ending the game, as in: end nobody")
    if table.header.master is None:  # No bot can play at a desk, so the seat just sends no orders.
        seating.stand_in(table, seat)
