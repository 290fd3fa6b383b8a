"""What players were shown never changes. A table that no longer replays keeps its story."""

import asyncio
import json
import sqlite3
from contextlib import closing, suppress

import pytest

from hosts import new_host
from kibitz import KibitzError
from kibitz.hosting.errors import NotNow
from kibitz.hosting.table import actions
from kibitz.hosting.table.journal import Settings
from kibitz.web.views import view_json

RULES = """
    turn: int = public()
    gold: int = public()
    def start(self):
        self.say(f"It begins with {outside('start')}.")
        self.ask(self.seats[0], self.step, self.crash)
    @move
    def step(self, seat):
        if outside("illegal"):
            raise IllegalMove("the secret is out")
        self.turn += 1
        self.gold += outside("field")
        self.say(f"{seat} found {outside('line')}.")
        self.tell(seat, f"Only {seat} hears {outside('secret')}.")
        if self.turn == 4:
            self.end("the end", winners=[seat])
        else:
            self.ask(self.seats[0], self.step, self.crash)
    @move
    def crash(self, seat):
        self.gold = 1 // self.gold
"""
SEALED = """
    def start(self):
        self.ask_sealed(self.seats, self.bid, then=self.reveal)
    @move(n=range(3))
    def bid(self, seat, n: int):
        pass
    def reveal(self):
        self.say(f"All are in, with {outside('line')}.")
        self.ask_sealed(self.seats, self.bid, then=self.reveal)
"""
OUTSIDE = "import os; outside = lambda name: int(os.environ.get('OUTSIDE_' + name.upper(), 0))"


@pytest.fixture
def run(tmp_path, game_file):
    """Each call is another life of the server."""

    def run(scenario, rules=RULES, players=2):
        game = game_file(rules, top=OUTSIDE, head=f"players={players}")

        async def main():
            host = new_host(tmp_path, game)
            async with host.running(web=True), asyncio.timeout(90):
                return await scenario(host)

        return asyncio.run(main())

    return run


async def begun(host, steps=0, people=2, game="mine", **more):
    players = None if more else people
    table = await host.open_table(game, players, settings=Settings(pace=0), **more)
    for n in range(people):
        await host.join(table, f"P{n}")
    for _ in range(steps):
        await move(host, table, 0, "step")
    return table


def move(host, table, seat, text):
    return host.with_table(table, lambda t: actions.play(t, seat, text, f"r{t.length}"))


async def shown(host, table):
    """The status, the trouble, and the story of a spectator and of two seats."""
    views = await host.with_table(
        table, lambda t: [view_json(t, s, [], 0, 0) for s in (None, 0, 1)]
    )
    return views[0]["status"], views[0]["trouble"], [list(view["log"]) for view in views]


def stored(run, steps):
    async def scenario(host):
        table = await begun(host, steps)
        return table, await shown(host, table)

    return run(scenario)


def rewrite_journal(folder, change):
    with closing(sqlite3.connect(folder / "tables.db")) as database, database:
        for number, data in database.execute("SELECT number, data FROM kibitz_entries").fetchall():
            entry = json.loads(data)
            change(entry)
            update = "UPDATE kibitz_entries SET data = ? WHERE number = ?"
            database.execute(update, (json.dumps(entry), number))


@pytest.mark.parametrize("what", ["START", "LINE", "SECRET", "FIELD", "ILLEGAL"])
@pytest.mark.parametrize(("steps", "status"), [(3, "halted"), (4, "finished")])
def test_a_table_that_replays_otherwise_says_so_and_keeps_its_story(
    run, monkeypatch, caplog, what, steps, status
):
    table, before = stored(run, steps)
    monkeypatch.setenv(f"OUTSIDE_{what}", "7")
    now, halt_reason, stories = run(lambda host: shown(host, table))
    assert (now, stories) == (status, before[2])
    assert halt_reason.endswith("its moves no longer replay in mine.py.")
    assert ["Only" in " ".join(story) for story in stories] == [False, True, False]
    assert "secret" not in caplog.text
    monkeypatch.delenv(f"OUTSIDE_{what}")
    assert run(lambda host: shown(host, table)) == before


def test_a_table_that_has_shown_nothing_is_not_paused(run, monkeypatch):
    table = run(lambda host: host.open_table("mine", 2))
    monkeypatch.setenv("OUTSIDE_START", "7")
    assert run(lambda host: host.with_table(table, lambda t: t.status)) == "waiting"


@pytest.mark.parametrize("what", ["START", "LINE"])
def test_another_process_does_not_show_another_game(run, tmp_path, monkeypatch, what):
    async def scenario(host):
        other = new_host(tmp_path, tmp_path / "mine.py")
        async with other.running(web=True):
            table = await host.open_table("mine", 2)
            await host.join(table, "Ann")
            monkeypatch.setenv(f"OUTSIDE_{what}", "7")
            await other.with_table(table, lambda t: t.status)
            monkeypatch.delenv(f"OUTSIDE_{what}")
            await host.join(table, "Bo")
            await move(host, table, 0, "step")
            stories = (await shown(host, table))[2]
            monkeypatch.setenv(f"OUTSIDE_{what}", "7")
            assert (await shown(other, table))[::2] == ("halted", stories)

    run(scenario)


@pytest.mark.parametrize("what", ["LINE", "ILLEGAL"])
def test_an_undo_does_not_lead_to_another_game(run, monkeypatch, what):
    async def scenario(host):
        table = await begun(host, 3, people=1, bots=[None, "random"])
        await host.with_table(table, lambda t: actions.undo(t, 0))
        status, _, stories = await shown(host, table)
        assert (status, len(stories[0])) == ("playing", 3)
        monkeypatch.setenv(f"OUTSIDE_{what}", "7")
        with pytest.raises(NotNow, match="no longer replay"):
            await host.with_table(table, lambda t: actions.undo(t, 0))
        assert (await shown(host, table))[::2] == ("halted", stories)

    run(scenario)


def test_rules_that_fail_are_not_rewound_to_another_story(run, monkeypatch):
    async def scenario(host):
        table = await begun(host, 2)
        stories = (await shown(host, table))[2]
        monkeypatch.setenv("OUTSIDE_LINE", "7")
        with suppress(KibitzError):
            await move(host, table, 0, "crash")
        assert (await shown(host, table))[::2] == ("halted", stories)

    run(scenario)


def test_stepping_through_does_not_show_another_position(run, monkeypatch):
    async def scenario(host):
        table = await begun(host, 4)
        await host.review(table, 2)
        monkeypatch.setenv("OUTSIDE_FIELD", "7")
        with pytest.raises(NotNow, match="no longer replay"):
            await host.review(table, 3)

    run(scenario)


def test_sealed_moves_may_be_taken_back_and_stay_secret(run, monkeypatch):
    async def scenario(host):
        table = await begun(host, people=3)
        await move(host, table, 0, "bid 0")
        await move(host, table, 1, "bid 1")
        await host.with_table(table, lambda t: actions.retract(t, 0))
        for seat, bid in [(2, 1), (0, 1), (0, 2)]:
            await move(host, table, seat, f"bid {bid}")
        return table, await shown(host, table)

    table, before = run(scenario, SEALED, 3)
    assert run(lambda host: shown(host, table), SEALED, 3) == before
    monkeypatch.setenv("OUTSIDE_LINE", "7")
    assert run(lambda host: shown(host, table), SEALED, 3)[::2] == ("halted", before[2])


def test_entries_with_no_outcome_are_not_compared(run, tmp_path, monkeypatch):
    table, _ = stored(run, 2)
    rewrite_journal(tmp_path, lambda entry: entry.pop("outcome"))
    monkeypatch.setenv("OUTSIDE_LINE", "7")
    assert run(lambda host: shown(host, table))[:2] == ("playing", None)


def test_a_built_in_game_may_be_reworded(run, tmp_path):
    def reword(entry):
        if entry["outcome"]:
            entry["outcome"]["lines"] = [["As it was once put.", None]]

    table = run(lambda host: begun(host, game="bidwar-blackjack"))
    rewrite_journal(tmp_path, reword)
    assert run(lambda host: shown(host, table))[:2] == ("playing", None)
