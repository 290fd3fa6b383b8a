"""A clock runs only while its players could be asked. The tests set the time."""

import asyncio
import sqlite3
import time
from contextlib import asynccontextmanager, closing

import pytest

from hosts import new_host, new_table
from kibitz.hosting.errors import Unavailable
from kibitz.hosting.table import actions
from kibitz.hosting.table.downtime import Downtime, merge_spans
from kibitz.hosting.table.journal import Settings

DAY, START = 86_400, 1_000_000
STEPS = "@move\ndef step(self, seat): self.ask(self.left_of(seat))"


class Clock:
    def __init__(self):
        self.now = START

    async def run(self, seconds, *hosts):
        """Time passes, and these hosts are there to see it."""
        for _ in range(seconds // 2):
            self.now += 2
            for host in hosts:
                await host._heartbeat()


@pytest.fixture
def clock(monkeypatch):
    async def never(*_):
        await asyncio.Event().wait()

    clock = Clock()
    monkeypatch.setattr(time, "time", lambda: clock.now)
    monkeypatch.setattr("kibitz.hosting.host._every", never)
    return clock


@pytest.fixture
def serving(tmp_path):
    @asynccontextmanager
    async def serve(*games, web=True):
        host = new_host(tmp_path, *games)
        async with host.running(web=web):
            await host._heartbeat()
            yield host

    return serve


async def seated(host, seconds, game="nuke-nations"):
    table = await host.open_table(game, 2, settings=Settings(seconds, pace=0))
    for name in ("Ann", "Bo"):
        await host.join(table, name)
    return table


def time_left(host, table):
    return host.with_table(table, lambda t: t.deadline and t.deadline - t.now)


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "tables.db")) as database, database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("spans", "due"),
    [
        ([(0, 90)], 160),
        ([(90, 130)], 190),
        ([(110, 120), (165, 265)], 270),
        ([(161, 999)], 160),
    ],
)
def test_only_an_outage_during_a_clock_extends_it(spans, due):
    assert Downtime(tuple(spans)).after(100, 60) == due


def test_outages_are_joined_and_none_is_ever_dropped():
    assert merge_spans([(5, 9), (1, 2), (7, 12), (3, 3), (20, 21)], 9) == (
        (1, 2),
        (5, 12),
        (20, 21),
    )
    assert merge_spans([(1, 2), (5, 12), (20, 21)], 2) == ((1, 12), (20, 21))


def test_a_deadline_that_the_game_master_set_is_extended_too():
    table = new_table("un-desk", ["Uma", "Ann"])
    table.now = 100
    actions.play(table, 1, "deadline 1h", "a")
    table.downtime = Downtime(((0, 50), (200, 1_200)))
    assert table.deadline == 100 + 3_600 + 1_000


@pytest.mark.parametrize(("seconds", "down"), [(60, 1_200), (DAY, 3 * DAY), (DAY, 3)])
def test_a_clock_has_as_long_left_after_each_restart_as_before(clock, serving, seconds, down):
    async def scenario():
        async with serving() as host:
            table = await seated(host, seconds)
            await clock.run(10, host)
        for spent in (10, 20, 30):
            clock.now += down
            async with serving() as host:
                await host._wake_overdue()
                assert await time_left(host, table) == seconds - spent
                await clock.run(10, host)

    asyncio.run(scenario())


def test_a_clock_stops_while_the_machine_sleeps_or_the_database_is_away(clock, serving, tmp_path):
    async def scenario():
        async with serving() as host:
            table = await seated(host, 600)
            await clock.run(10, host)
            clock.now += DAY
            assert await host.with_table(table, lambda t: (t.deadline, t.clock_stopped)) == (
                None,
                True,
            )
            await host._heartbeat()
            assert await time_left(host, table) == 590
            sql(tmp_path, "CREATE TRIGGER full AFTER UPDATE ON kibitz_tables BEGIN SELECT f(); END")
            clock.now += 4
            with pytest.raises(Unavailable):
                await host.with_table(table, lambda t: actions.say(t, 0, "Hello?"))
            sql(tmp_path, "DROP TRIGGER full")
            await host._heartbeat()
            assert await time_left(host, table) == 590

    asyncio.run(scenario())


def test_a_clock_runs_while_any_server_is_up_but_a_chat_bot_is_no_server(clock, serving):
    async def scenario():
        async with serving(web=False) as bot:
            async with serving() as second:
                async with serving() as first:
                    table = await seated(first, 600)
                    await clock.run(10, first, second, bot)
                await clock.run(20, second, bot)
                assert [await time_left(host, table) for host in (second, bot)] == [570, 570]
            await clock.run(700, bot)
            assert await time_left(bot, table) is None
        async with serving() as third:
            assert await time_left(third, table) == 570

    asyncio.run(scenario())


def test_a_chat_table_s_clock_follows_its_bot_and_not_the_web_server(clock, serving):
    async def scenario():
        async with serving() as web, serving(web=False) as bot:
            table = await seated(bot, 600)
            bot.set_reachable(table, True)
            await clock.run(10, bot, web)
            bot.set_reachable(table, False)
            await clock.run(700, bot, web)
            assert [await time_left(host, table) for host in (bot, web)] == [None, None]
            bot.set_reachable(table, True)
            await clock.run(10, bot, web)
            assert [await time_left(host, table) for host in (bot, web)] == [580, 580]

    asyncio.run(scenario())


def test_a_clock_stops_while_the_server_runs_without_its_game(clock, serving, game_file):
    async def scenario():
        async with serving(path := game_file(STEPS)) as host:
            table = await seated(host, 60, "mine")
            await clock.run(10, host)
        async with serving() as host:
            await clock.run(100, host)
        async with serving(path) as host:
            assert await time_left(host, table) == 50

    asyncio.run(scenario())


def test_a_table_whose_deadline_has_moved_far_off_is_left_alone_until_then(
    clock, serving, tmp_path
):
    async def scenario():
        async with serving() as host:
            table = await seated(host, DAY)
            await clock.run(2, host)
        clock.now += 2 * DAY
        async with serving() as host:
            await time_left(host, table)
            await host._wake_overdue()

    asyncio.run(scenario())
    assert sql(tmp_path, "SELECT due_at FROM kibitz_tables") == [(START + 3 * DAY,)]


def test_a_server_with_no_clock_to_keep_writes_nothing(clock, serving, tmp_path):
    async def scenario():
        async with serving() as host:
            await seated(host, None)
            await clock.run(10, host)

    asyncio.run(scenario())
    assert sql(tmp_path, "SELECT DISTINCT seen_at FROM kibitz_uptimes") == [(START,)]
