"""A host and its database: what is stored, and what happens when that fails."""

import asyncio
import random
import sqlite3
import stat
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from hosts import new_host
from kibitz import KibitzError
from kibitz.hosting import host as host_module
from kibitz.hosting import limits
from kibitz.hosting.errors import NotNow, TooMany, Unavailable
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.hosting.storage.database import open_database
from kibitz.hosting.storage.schema import metadata
from kibitz.hosting.table import actions, seating
from kibitz.hosting.table.journal import Settings
from kibitz.web.views import view_json
from support import quick_sample

BIDS, QUICK = "bidwar-blackjack", Settings(pace=0)
RACE = """
    turn: int = public()
    @move
    def step(self, seat):
        self.turn += 1
        self.say(f"{seat} stepped.")
        if self.turn == %d:
            self.end("the end", winners=[seat])
        else:
            self.ask(self.left_of(seat))
"""


def hosted(host, scenario):
    async def main():
        async with host.running(web=True), asyncio.timeout(90):
            return await scenario(host)

    return asyncio.run(main())


async def seated(host, game=BIDS, people=2, **more):
    table = await host.open_table(game, None if "bots" in more else people, settings=QUICK, **more)
    return table, [(await host.join(table, f"P{n}"))[1] for n in range(people)]


def view(host, table, seat=None):
    return host.with_table(table, lambda state: view_json(state, seat, [], 0, 0))


async def until(host, table, wanted):
    with host.room(table).subscribe(None) as changed:
        while not wanted(seen := await view(host, table)):
            await changed.wait()
            changed.clear()
    return seen


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "tables.db")) as database, database:
        return database.execute(statement).fetchall()


def test_nobody_hears_of_a_move_until_it_is_stored(tmp_path):
    async def scenario(host):
        table, tokens = await seated(host)
        gate = threading.Event()
        host.store.backend._thread.submit(gate.wait, 60)
        with host.room(table).subscribe(None) as changed:
            changed.clear()
            move = asyncio.create_task(host.act(table, tokens[0], actions.play, "fold", "a"))
            look = asyncio.create_task(view(host, table))
            await asyncio.sleep(0.05)
            early = (move.done(), look.done(), changed.is_set())
            gate.set()
            await changed.wait()
            assert sql(tmp_path, "SELECT count(*) FROM kibitz_entries WHERE kind = 'moved'") == [
                (1,)
            ]
        assert early == (False, False, False)
        assert (await move, (await look)["moves_made"]) == (True, 1)

    hosted(new_host(tmp_path), scenario)


def test_a_failed_write_changes_nothing_and_can_be_tried_again(tmp_path):
    async def scenario(host):
        table, tokens = await seated(host)
        before = await view(host, table, 0)
        sql(tmp_path, "CREATE TRIGGER full AFTER UPDATE ON kibitz_tables BEGIN SELECT f(); END")
        with pytest.raises(Unavailable):
            await host.act(table, tokens[0], actions.play, "fold", "a")
        assert await view(host, table, 0) == before
        sql(tmp_path, "DROP TRIGGER full")
        assert await host.act(table, tokens[0], actions.play, "fold", "a")

    hosted(new_host(tmp_path), scenario)


def test_a_second_process_cannot_overwrite_a_move(tmp_path):
    async def scenario(host):
        table, tokens = await seated(host, people=3)
        other = new_host(tmp_path)
        async with other.running():
            await other.act(table, tokens[0], actions.play, "bet 2", "a")
        await host.act(table, tokens[1], actions.play, "bet 3", "a")
        assert (await view(host, table))["to_act"] == (2,)

    hosted(new_host(tmp_path), scenario)


@pytest.mark.parametrize("seed", quick_sample(range(4), quick=[0, 1]))
def test_a_table_read_back_is_the_table_that_was_written(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(host_module.Room, "wake", lambda room: None)  # the test plays the bots
    monkeypatch.setattr("kibitz.hosting.room.TIME_SLICE", 60)  # Only a room retries a slow load.
    picker = random.Random(seed)

    def anything(table):
        seat = picker.choice(
            [seat for seat, occupant in table.occupants.items() if not occupant.bot]
        )
        if scheduled := table.scheduled_move():
            actions.play_scheduled_move(
                table, scheduled, table.game.prepare_bot_move(scheduled.seat, "random")()
            )
        elif seat in table.to_act and picker.random() < 0.8:
            move = str(picker.choice(table.view(seat).moves))
            actions.play(table, seat, move, str(table.length))
        elif table.view(seat).sealed_move:
            actions.retract(table, seat)
        elif request := table.undo.request:
            actions.answer_undo(table, seat, request.number, picker.random() < 0.8)
        elif actions.can_undo(table, seat):
            actions.undo(table, seat)
        elif table.to_act:
            seating.stand_in(table, seat)
            seating.come_back(table, seat)
        else:
            actions.rate(table, seat, 3, "So-so.")

    async def scenario(host):
        bots = [None, "random", None if seed % 2 else "random"]
        table, _ = await seated(host, people=1 + seed % 2, bots=bots, options={"hands": 2})
        for _ in range(50):
            await host.with_table(table, anything)
            stored = await host.room(table)._load()
            assert view_json(stored, 0, [], 0, 0) == await view(host, table, 0)

    hosted(new_host(tmp_path), scenario)


def test_bots_think_off_the_event_loop(tmp_path, monkeypatch):
    thinking, gate = threading.Event(), threading.Event()

    def slow():
        thinking.set()
        return "fold" if gate.wait(60) else "nonsense"

    monkeypatch.setattr(HostedMatch, "prepare_bot_move", lambda *_: slow)

    async def scenario(host):
        table, tokens = await seated(host, people=1, bots=[None, "random"], options={"hands": 1})
        await asyncio.to_thread(thinking.wait, 60)
        await host.act(table, tokens[0], actions.play, "bet 2", "a")
        gate.set()
        assert (await until(host, table, lambda seen: seen["result"]))["result"]["winners"] == [0]

    hosted(new_host(tmp_path), scenario)


def test_rules_that_fail_under_a_bot_halt_its_table_for_good(tmp_path, game_file):
    path = game_file("""
        @move
        def step(self, seat):
            self.ask(1 // seat)
    """)

    async def first(host):
        table, _ = await seated(host, "mine", people=1, bots=["random", None])
        return table, await until(host, table, lambda seen: seen["trouble"])

    table, seen = hosted(new_host(tmp_path, path), first)
    assert "mine.py, line 6" in seen["trouble"]
    assert hosted(new_host(tmp_path, path), lambda host: view(host, table)) == seen


def test_a_table_waits_for_its_own_rules_and_a_finished_one_still_opens(tmp_path, game_file):
    path = game_file(RACE % 2)

    async def begin(host):
        tables = [await seated(host, "mine") for _ in range(2)]
        for moves, (table, tokens) in enumerate(tables, start=1):
            for token in tokens[:moves]:
                await host.act(table, token, actions.play, "step", "a")
        return tables

    (playing_table, tokens), (ended, _) = hosted(new_host(tmp_path, path), begin)

    async def without_them(host):
        await host.act(playing_table, tokens[0], host.say, "Hello?")
        with pytest.raises(NotNow, match="paused"):
            await host.act(playing_table, tokens[1], actions.play, "step", "a")
        seen = await view(host, ended)
        assert (seen["result"]["winners"], len(seen["log"])) == ([1], 2)
        assert len((await host.with_table(ended, lambda table: table.record()))["moves"]) == 2

    async def finish(host):
        await host.act(playing_table, tokens[1], actions.play, "step", "a")
        return await view(host, playing_table)

    hosted(new_host(tmp_path), without_them)
    assert hosted(new_host(tmp_path, game_file(RACE % 9)), finish)["status"] == "finished"


def test_an_edit_is_for_new_tables_and_a_broken_one_opens_none(tmp_path, game_file):
    async def two_steps(host, table, tokens):
        for token in tokens:
            await host.act(table, token, actions.play, "step", "a")
        return (await view(host, table))["status"]

    async def scenario(host):
        old = await seated(host, "mine")
        game_file(RACE % 9)
        new = await seated(host, "mine")
        game_file(RACE % 9, top="oops")
        with pytest.raises(KibitzError, match=r"does not load\. mine\.py, line \d+: "):
            await host.open_table("mine")
        assert next(iter(host.game_store)).name == "mine.py"
        assert [await two_steps(host, *table) for table in (old, new)] == ["finished", "playing"]
        game_file(RACE % 2)
        assert await two_steps(host, *await seated(host, "mine")) == "finished"

    hosted(new_host(tmp_path, game_file(RACE % 2)), scenario)


def test_two_offers_of_a_rematch_lead_to_one_table(tmp_path):
    async def scenario(host):
        table, tokens = await seated(host, options={"hands": 1})
        with pytest.raises(NotNow):
            await host.rematch(table, tokens[0])
        for token in tokens:
            await host.act(table, token, actions.play, "fold", "a")
        one, other = await asyncio.gather(*(host.rematch(table, token) for token in tokens))
        assert (one[0], one[1], other[1]) == (other[0], 1, 0)
        seen = await view(host, one[0])
        assert (seen["status"], seen["options"]["hands"]) == ("playing", 1)
        assert len({row[0] for row in sql(tmp_path, "SELECT opening FROM kibitz_tables")}) > 1

    hosted(new_host(tmp_path), scenario)


def test_idle_tables_leave_memory_and_watched_ones_stay(tmp_path, monkeypatch):
    async def scenario(host):
        (watched, _), (idle, _) = await seated(host), await seated(host)
        monkeypatch.setattr(host_module, "_IDLE_SECONDS", -1)
        with host.room(watched).subscribe(None):
            await host._evict_idle_rooms()
        assert list(host._rooms) == [watched]
        assert (await view(host, idle))["status"] == "playing"

    hosted(new_host(tmp_path), scenario)


def test_tables_spectators_and_remarks_are_limited(tmp_path, monkeypatch):
    for name in ("TABLES", "WATCHERS", "REMARKS_A_MINUTE"):
        monkeypatch.setattr(limits, name, 1)

    async def scenario(host):
        table, tokens = await seated(host)
        with pytest.raises(TooMany, match="full"):
            await seated(host)
        room = host.room(table)
        with room.subscribe(None), room.subscribe("a key"), pytest.raises(TooMany):
            room.subscribe(None).__enter__()
        for token in tokens:
            await host.act(table, token, host.say, "One.")
        with pytest.raises(TooMany):
            await host.act(table, tokens[0], host.say, "Two.")

    hosted(new_host(tmp_path), scenario)


def test_the_migrations_make_the_schema_in_a_durable_private_file(tmp_path):
    engine = open_database(f"sqlite:///{tmp_path}/new folder/100%.db").engine
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "kibitz_version"})
        assert compare_metadata(context, metadata) == []
        assert connection.scalar(sa.text("PRAGMA synchronous")) == 2
    engine.dispose()
    assert stat.S_IMODE((tmp_path / "new folder/100%.db").stat().st_mode) == 0o600


def test_a_migration_that_fails_leaves_nothing_half_done(tmp_path):
    sql(tmp_path, "CREATE TABLE kibitz_entries (x)")
    with pytest.raises(KibitzError, match="already exists"):
        new_host(tmp_path)
    assert sql(tmp_path, "SELECT name FROM sqlite_master") == [("kibitz_entries",)]


def test_a_newer_database_is_refused(tmp_path):
    open_database(str(tmp_path / "tables.db")).close()
    sql(tmp_path, "UPDATE kibitz_version SET version_num = '99'")
    with pytest.raises(KibitzError, match="newer Kibitz"):
        new_host(tmp_path)
