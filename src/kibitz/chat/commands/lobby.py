"""Answers the commands that come before a game starts, and decides when one may be replaced."""

import copy
import time
from functools import partial

from kibitz.chat.channel import Channel, Member
from kibitz.chat.channel_registry import ChannelRegistry
from kibitz.chat.commands import setup
from kibitz.chat.service import Command, Person, Reply
from kibitz.chat.table_text import seat_names
from kibitz.hosting.errors import NoSuchTable
from kibitz.hosting.table.state import MAX_MISSED_MOVES, STAND_IN_BOT, Table
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

_IDLE_PROPOSAL, _IDLE_GAME = 1_800, 14 * 86_400  # After this many seconds, `new` may replace one.


async def propose(channels: ChannelRegistry, command: Command, clock: int) -> Reply:
    host, prefix, old = channels.host, channels.service.prefix, channels.get(command.channel)
    await _require_open(channels, command.channel or "")
    if old and not await _is_abandoned(channels, old, command.person):
        state = f"being played. See {prefix}status" if old.table else f"gathering. {prefix}join it"
        raise KibitzError(f"{host.game_store.title(old.game)} is {state}.")
    game, settings = setup.parse_new(host, command)
    build = partial(setup.new_proposal, host, command, game, settings, clock)
    channel = await host.run_rules(game, build)
    await channels.replace(channel.id, channel)
    return Reply([setup.describe(host, channel, prefix)], announce=True, stage="gathering")


async def stop(channels: ChannelRegistry, command: Command, channel: Channel) -> Reply:
    if not command.from_moderator:
        raise KibitzError("Only those who run the channel can stop a game.")
    await channels.replace(channel.id, None)
    return Reply([f"{channels.host.game_store.title(channel.game)} is off."], announce=True)


async def handle(channels: ChannelRegistry, command: Command, old: Channel) -> Reply:
    """Answers `join`, `bot`, `start`, `leave` and `status`."""
    host, prefix = channels.host, channels.service.prefix
    channel = copy.deepcopy(old)  # The old one stands until the change has been stored.
    channel.members, channel.active_at = _present(channels, old), time.time()
    if command.name == "leave":
        channel.members = [m for m in channel.members if m.person != command.person.id]
    lost_master = host.game_store.is_desk(old.game) and channel.members[:1] != old.members[:1]
    if lost_master or (command.name != "join" and not channel.people):
        await channels.replace(channel.id, None)
        return Reply(["The game is off."], announce=True)
    seated = command.person.id in channel.people
    if command.name == "join" and not seated:
        setup.add_member(host, channel, setup.new_member(command.person))
    elif command.name in ("bot", "start") and not seated:
        raise KibitzError(f"That is for the players. {prefix}join first.")
    elif command.name == "bot":
        bot = Member("", bot=command.text or STAND_IN_BOT)
        await host.run_rules(old.game, partial(setup.add_member, host, channel, bot))
    elif command.name == "start":
        return await _start(channels, channel)
    if changed := channel.members != old.members:
        await channels.replace(channel.id, channel)
    return Reply([setup.describe(host, channel, prefix)], announce=changed, stage="gathering")


def _present(channels: ChannelRegistry, channel: Channel) -> list[Member]:
    """Someone who drops out before the start has no recovery code, so they simply join again."""
    return [m for m in channel.members if not m.person or channels.service.is_present(m.person)]


async def _require_open(channels: ChannelRegistry, name: str) -> None:
    await channels.outbox.flush(name)
    if problem := channels.reachability.problem_in(name):
        raise KibitzError(f"No game can start yet. {problem}")


async def _is_abandoned(channels: ChannelRegistry, channel: Channel, asker: Person) -> bool:
    present = {member.person for member in _present(channels, channel) if member.person}
    if channel.table is None:
        return present <= {asker.id} or time.time() - channel.active_at > _IDLE_PROPOSAL

    def is_abandoned(table: Table) -> bool:
        players = ((table.occupants[s], channel.members[s]) for s in range(table.header.players))
        empty = all(holder.bot or holder.away or member.left for holder, member in players)
        # With nobody present the clock is stopped, so missed deadlines will never empty the table.
        limit = _IDLE_GAME
        if table.settings.clock and not present:
            limit = max(MAX_MISSED_MOVES * table.settings.clock, _IDLE_PROPOSAL)
        idle = table.deadline is None and table.now - table.active_at > limit
        return empty or idle or table.status == "halted"

    try:
        if await channels.with_table(channel, lambda table: table.status) != "finished":
            return await channels.with_table(channel, is_abandoned)
    except NoSuchTable:
        return True
    await channels.wait_for_ending(channel)
    return True


async def _start(channels: ChannelRegistry, channel: Channel) -> Reply:
    await _require_open(channels, channel.id)
    host, build = channels.host, partial(setup.build_table, channels.host, channel)
    table, channel.members = await host.run_rules(channel.game, build)
    games = host.game_store
    goal = "" if games.is_desk(channel.game) else games.find(channel.game).spec.goal
    await host.create(table)
    channel.table = table.header.id
    await channels.replace(channel.id, channel)
    names, title = seat_names(table), games.title(channel.game)
    names[-1] += " as game master" * (table.header.master is not None)
    how = " Send me your moves privately." * channels.service.pushes_secrets
    lines = [f"{title} begins, with {listed(names)}.{how}", *[f"Goal: {goal}"] * bool(goal)]
    return Reply(lines, announce=True)
