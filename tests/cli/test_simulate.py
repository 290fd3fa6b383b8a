import json
import tracemalloc

import pytest

from kibitz.lab.crew import Crew
from kibitz.lab.simulation import Simulation


def simulate(plan, games, jobs):
    with Crew(jobs) as crew:
        yield from plan.run(games, crew)


@pytest.mark.parametrize(("bots", "games"), [("random", 20_000), ("search:5,random,easy", 12)])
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
    plan = Simulation.checked(game, 4, options, ["random"], 1)
    results = [plan.match(number).result for number in range(100)]
    *_, total = simulate(plan, 100, 2)
    assert {1, winners} <= {len(result.winners) for result in results}
    for seat in range(4):
        won = sum(1 / len(result.winners) for result in results if seat in result.winners)
        assert total.win_share[seat] == pytest.approx(won / 100)
        assert total.mean_score[seat] == sum(result.scores[seat] for result in results) / 100


def test_memory_does_not_grow_with_the_games():
    plan = Simulation.checked("christmas-shop-assistant", 2, {"rounds": 1}, ["random"], 1)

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
