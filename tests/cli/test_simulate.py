import json
import re
import tracemalloc
from pathlib import Path

import pytest

from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.simulation import Simulation
from support import MARKET


def simulate(plan, games, jobs):
    with Scheduler(jobs) as scheduler:
        yield from plan.run(games, scheduler)


@pytest.mark.parametrize(
    ("bots", "games"),
    [("random", 20_000), pytest.param("search:5,random,easy", 12, marks=pytest.mark.exhaustive)],
)
def test_the_same_seed_gives_the_same_result_for_any_jobs(kibitz_, bots, games):
    line = f"simulate christmas-shop-assistant --players 3 --bots {bots} --games {games} --json"
    one, two, three = (kibitz_(f"{line} --seed 1 --jobs {jobs}").out for jobs in (1, 2, 3))
    assert one == two == three
    result, other = json.loads(one), json.loads(kibitz_(f"{line} --seed 2 --jobs 1").out)
    assert (result["games"], result["decisions"]) == (games, games * 33)
    assert sum(result["win_share"]) == pytest.approx(1)
    assert result["mean_score"] != other["mean_score"]


@pytest.mark.parametrize(
    ("game", "options", "winners"),
    [("one-mans-trash", {"max_turns": 9}, 0), ("christmas-shop-assistant", {"rounds": 3}, 3)],
)
def test_shares_are_of_all_games_and_a_shared_win_is_split(game, options, winners):
    plan = Simulation.create(game, 4, options, ["random"], 1)
    results = [plan.match(number).result for number in range(100)]
    *_, total = simulate(plan, 100, 2)
    assert {1, winners} <= {len(result.winners) for result in results}
    for seat in range(4):
        won = sum(1 / len(result.winners) for result in results if seat in result.winners)
        assert total.win_share[seat] == pytest.approx(won / 100)
        assert total.mean_score[seat] == sum(result.scores[seat] for result in results) / 100


@pytest.mark.statistical
def test_memory_does_not_grow_with_the_games():
    plan = Simulation.create("christmas-shop-assistant", 2, {"rounds": 1}, ["random"], 1)

    def peak(games):
        tracemalloc.start()
        for _ in simulate(plan, games, 2):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(1_000_000) < peak(10_000) + 100_000


def test_the_table_names_each_seats_bot_and_the_seed(kibitz_):
    out = kibitz_(
        "simulate one-mans-trash --bots random,search:1,random --games 3 --jobs 1 --seed 77"
    ).out
    assert "3 games of 3 players" in out
    assert "search:1" in out
    assert "seed 77" in out


OWN_BOTS = """
import random

class Shrewd:
    def choose(self, seen):
        view = seen.to_json()["view"]
        return "apples" if view["apple_price"] > view["pear_price"] else "pears"

class Whimsical:
    def choose(self, seen):
        return random.choice(seen.legal_moves)

class Rude:
    def choose(self, seen):
        return "sulk"

class Broken:
    def choose(self, seen):
        return seen.legal_moves[9]
"""


@pytest.mark.multiprocess
def test_a_users_own_bot_takes_a_seat(kibitz_):
    Path("mine.py").write_text(OWN_BOTS)
    line = f"simulate {MARKET} --games 60 --seed 1 --json --bots mine.py:Whimsical,mine.py:Shrewd"
    result = kibitz_(f"{line},search:2 --jobs 1").out
    assert result == kibitz_(f"{line},search:2 --jobs 2").out
    assert json.loads(result)["win_share"][1] > 3 * json.loads(result)["win_share"][0]


@pytest.mark.parametrize(
    ("bot", "why"),
    [
        ("mine.py", "Say which bot is meant: mine.py:Shrewd, "),
        ("mine.py:Rude", "mine.py:Rude chose 'sulk'. You can't sulk"),
        ("mine.py:Broken", "line 19"),
        ("absent.py", "Can't read"),
    ],
)
def test_a_fault_in_a_users_bot_is_named(kibitz_, bot, why):
    Path("mine.py").write_text(OWN_BOTS)
    outcome = kibitz_(f"simulate {MARKET} --jobs 1 --bots {bot}")
    assert (outcome.code, why in outcome.err) == (2, True)


def test_a_game_that_cannot_be_compiled_is_searched_slowly_with_a_warning(kibitz_):
    rules = Path(MARKET).read_text().replace("most = max(self.coins)", "most = eval('0')")
    Path("slow.py").write_text(rules)
    outcome = kibitz_("simulate slow.py --games 20 --seed 1 --jobs 1 --json --bots random,easy")
    assert re.search(r"can't be compiled, so it runs slowly. .*slow.py, line \d+", outcome.err)
    assert json.loads(outcome.out)["win_share"][1] > 0.7
