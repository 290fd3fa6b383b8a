"""The lab's intervals and verdicts, compared with SciPy and with simulated data."""

import numpy as np
import pytest
from scipy import stats

from kibitz.lab.measure.statistics import Sums, share_of
from kibitz.lab.report.formatting import describe
from kibitz.lab.topics.judge import judge


def summed(ys, xs):
    sums = Sums()
    for y, x in zip(ys, xs, strict=True):
        sums.add(float(y), float(x))
    return sums


@pytest.mark.parametrize("hits", [0, 1, 17, 60])
def test_a_share_has_scipys_exact_interval(hits):
    expected = stats.binomtest(hits, 60).proportion_ci()
    assert share_of(hits, 60).interval() == pytest.approx(expected, abs=1e-9)
    assert summed([1] * hits + [0] * (60 - hits), [1] * 60).share().interval() == pytest.approx(
        expected, abs=1e-9
    )


def test_a_paired_difference_has_scipys_interval():
    before, after = np.random.default_rng(1).normal(50, 9, (2, 40))
    expected = stats.ttest_rel(after, before).confidence_interval()
    assert summed(after, before).difference().interval() == pytest.approx(expected)


def test_moves_within_one_game_are_not_taken_for_independent():
    random, covered = np.random.default_rng(1), 0
    for _ in range(300):
        chosen = random.binomial(50, random.beta(1, 3, 40))  # each game has a rate of its own
        low, high = summed(chosen, [50] * 40).share().interval()
        covered += low <= 0.25 <= high
    assert 275 <= covered < 300


def test_the_cost_of_a_ban_is_covered_by_its_interval():
    random, covered = np.random.default_rng(1), 0
    for _ in range(300):
        usual = random.random(120) < 0.25
        banned = np.where(random.random(120) < 0.5, usual, random.random(120) < 0.15)
        change = summed(banned, usual).change_from(summed([0.25] * 9, [1] * 9).ratio())
        covered += change.interval()[0] <= -0.05 <= change.interval()[1]
    assert 275 <= covered < 300


@pytest.mark.parametrize(
    ("hits", "games", "verdict"),
    [
        (600, 1000, "flaw"),
        (18, 30, "inconclusive"),
        (500, 1000, "sound"),
        (51_000, 100_000, "sound"),  # real, but too small to matter
    ],
)
def test_a_flaw_is_both_sure_and_large(hits, games, verdict):
    assert judge(share_of(hits, games), 0.5, 0.55, 0.01).verdict == verdict


def test_a_figure_has_as_many_places_as_it_deserves():
    assert describe(share_of(110, 1000), "of games") == "11% of games (9 to 13%)"
    assert describe(share_of(11_000, 100_000)) == "11.0% (10.8 to 11.2%)"
