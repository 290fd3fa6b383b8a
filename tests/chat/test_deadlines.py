"""Deadlines in chat: when they run, and what is done for someone who misses one."""

import asyncio

import pytest

from hosts import INVISIBLE_NAMES
from kibitz.chat.commands import setup
from kibitz.chat.service import Person
from kibitz.hosting.table import actions


def look(room, act):
    return room.dispatcher.channels.with_table(room.dispatcher.channels.get("#c"), act)


async def until_stopped(room, stopped):
    while await look(room, lambda table: table.clock_stopped) != stopped:
        await asyncio.sleep(0.01)


def run_out_of_time(table):
    duty = table.scheduled_move()
    actions.play_scheduled_move(table, duty, actions.prepare_scheduled_move(table, duty)())


def cut_off(room, lost):
    room.dispatcher.channels.reachability.set_online(not lost)


def muted(room, lost):
    room.dispatcher.channels.reachability.set_channel("#c", "Muted." if lost else None)


def refusing(room, lost):
    room.dispatcher.channels.reachability.set_person("bo", refuses=lost)


def all_quit(room, lost):
    room.gone = {"ann", "bo"} if lost else set()
    room.dispatcher.channels.reachability.notify()


@pytest.mark.parametrize("fault", [cut_off, muted, refusing, all_quit])
def test_the_clock_stops_while_a_player_cannot_be_asked_and_loses_no_time(run, fault):
    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"))
        await room.until(r"Your move \(10 minutes left\)", "bo")
        before = await look(room, lambda table: table.deadline)
        fault(room, True)
        await until_stopped(room, True)
        assert "the clock is stopped" in " ".join((await room.say("ann", "!hand")).private)
        fault(room, False)
        await until_stopped(room, False)
        after, (begin, end) = await look(room, lambda t: (t.deadline, t.downtime.spans[-1]))
        assert after > before
        assert after - before == pytest.approx(end - begin, abs=1e-4)

    run(scenario)


def test_the_clock_runs_for_one_who_quit_and_is_not_stopped_by_one_who_has_moved(run):
    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"), ("cy", "!join"))
        await room.until("Your move", "cy")
        refusing(room, True)
        await until_stopped(room, True)
        room.gone.add("cy")
        await room.move("bo", "build; arm")
        await until_stopped(room, False)
        assert await look(room, lambda table: table.to_act) == (0, 2)

    run(scenario)


def test_an_open_order_outlasts_a_restart_and_stands_at_the_deadline(run):
    async def before(room):
        await room.start("nuke-nations", ("bo", "!join"))
        await room.move("ann", "build; arm")
        await room.move("bo", "trade Aurel")

    async def after(room):
        await room.until("So far: trade Aurel", "bo")
        await until_stopped(room, False)
        await look(room, run_out_of_time)
        await room.until(r"your move was trade Aurel; (bank|arm|shield)\. If you miss", "bo")
        await room.until("traded with Aurel")
        assert "your move was" not in " ".join(room.public + room.private["ann"])

    run(before)
    run(after)


def test_the_proposal_says_what_the_deadline_does_and_there_may_be_none(run):
    async def scenario(room):
        assert "a bot stands in" in (await room.say("ann", "!new bailout")).public[0]
        await room.start("nuke-nations deadline=off", ("bo", "!join"))
        await room.until("the game waits for everyone")
        assert await look(room, lambda table: table.scheduled_move()) is None

    run(scenario)


def test_a_game_that_everyone_has_left_waits_and_says_so(run):
    async def scenario(room):
        await room.start("one-mans-trash", ("bo", "!join"), ("cy", "!join"))
        for name in ("cy", "bo", "ann"):
            await room.say(name, "!leave")
        await room.until("Every player is away, so the game waits for a !join.")
        assert await look(room, lambda table: (table.moves, table.scheduled_move())) == ([], None)
        await room.say("ann", "!join")
        await room.until(r"ann is back\. Waiting for ann \(10 minutes left\)")

    run(scenario)


def test_a_game_whose_players_have_all_quit_makes_way_in_time(run):
    def age(table):
        table.active_at -= 1_801

    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"))
        await room.until("Your move", "bo")
        all_quit(room, True)
        assert "being played" in (await room.say("cy", "!new bailout")).public[0]
        await look(room, age)
        assert (await room.say("cy", "!new bailout")).announce

    run(scenario)


@pytest.mark.parametrize("name", INVISIBLE_NAMES)
def test_a_name_that_draws_nothing_is_not_used(name):
    assert setup.new_member(Person("1", name)).name == "Guest"
