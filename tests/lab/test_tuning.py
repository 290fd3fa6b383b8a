"""What `tune` may change, and how it searches for the smallest change that meets a target."""

from pathlib import Path

import pytest

from kibitz import KibitzError
from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import RANDOM_PLAYER, Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.tune.goals import Goals
from kibitz.lab.tune.lines import lines_of
from kibitz.lab.tune.ranges import card_ranges, changed_settings, parse_ranges
from kibitz.lab.tune.request import Request
from kibitz.lab.tune.step_search import StepSearch
from kibitz.lab.tune.targets import CardTarget, WinRateTarget
from kibitz.lab.tune.trials import Trials
from support import MARKET

BAZAAR = Path(__file__).with_name("bazaar.py")


def variant(game, **settings):
    return Variant.create(find_game(game), None, settings)


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        *((typed, (0.55, 0.65)) for typed in ("60", "60%", "0.6", ".6", " 60 % ")),
        *((typed, (0.5, 0.7)) for typed in ("50-70", "70..50", "50% to 70%", "0.5-0.7")),
        ("0.5-1", (0.5, 1)),
        ("0.5%", (0, 0.055)),
        ("100", (0.95, 1)),
    ],
)
def test_a_win_rate_is_read_as_people_write_it(typed, wanted):
    target = WinRateTarget.parse(typed)
    assert (target.low, target.high) == pytest.approx(wanted)


@pytest.mark.parametrize("typed", ["", "often", "101", "-5", "50-", "nan", "1e9", "5-6-7"])
def test_a_win_rate_that_is_no_share_is_refused(typed):
    with pytest.raises(KibitzError, match="--win-rate is a percentage"):
        WinRateTarget.parse(typed)


def test_a_cards_numbers_stay_above_zero_unless_some_card_is_below():
    assert card_ranges(variant(BAZAAR), "Old Idol", with_zeros=False) == {
        "Old Idol.cost": range(5),
        "Old Idol.points": range(23),
    }
    cursed = variant(BAZAAR, **{"Jar 1.curse": -2})
    assert card_ranges(cursed, "Old Idol")["Old Idol.curse"] == range(-2, 3)


def test_large_numbers_are_tried_at_round_values():
    assert parse_ranges(variant("bailout"), ["boardwalk.price"]) == {
        "Boardwalk.price": range(0, 801, 50)
    }


def test_a_strong_card_is_first_made_dearer_or_smaller():
    def likelier(setting, *, to_lower):
        return list(lines_of(setting, range(6), 3, to_lower=to_lower)[0].values)

    assert likelier("Ace.cost", to_lower=True) == likelier("Ace.coins", to_lower=False) == [4, 5]
    assert likelier("Ace.coins", to_lower=True) == [2, 1, 0]


def test_a_card_that_may_change_is_the_goal_unless_another_is_given():
    start, vary = variant(BAZAAR), ["old idol.COST=3-9"]
    request = Request.create(start, Goals(), vary, [])
    assert request.goals == Goals(cards=(CardTarget("Old Idol"),))
    assert request.ranges == {"Old Idol.cost": range(3, 10)}
    assert Request.create(start, Goals(fair=True), vary, []).goals == Goals(fair=True)


def test_a_return_to_a_cards_own_value_is_a_change():
    start = variant(BAZAAR, **{"Old Idol.cost": 4})
    assert changed_settings(start, start.with_options({"Old Idol.cost": 2})) == ["Old Idol.cost"]


class KnownRates:
    """Stands in for `Trials`, with a share of games won that follows from the options."""

    def __init__(self, rate):
        self.rate, self.results = rate, {}

    def measure(self, variant):
        totals = Totals(Experiment(variant, 0, RANDOM_PLAYER))
        totals.sums["won"].add(min(max(self.rate(**dict(variant.options)), 0), 1))
        return self.results.setdefault(variant, Results(totals, None, cooperative=True))


def searched(brief, full=None, most_trials=20, vary=("days=1-30", "head_start")):
    start, target = variant(MARKET), WinRateTarget(0.55, 0.65)
    trials, checks = KnownRates(brief), KnownRates(full or brief)
    search = StepSearch(
        start, target, parse_ranges(start, vary), Goals(win_rate=target), trials, checks
    )
    best = search.run(most_trials)
    changes = {name: dict(best.options)[name] for name in changed_settings(start, best)}
    return changes, len(trials.results), len(checks.results)


def test_the_smallest_change_is_found_in_a_few_trials_whichever_way_it_lies():
    changes, trials, checks = searched(lambda days, **_: 1.08 - 0.03 * days)
    assert (changes, checks) == ({"days": 16}, 2)
    assert trials <= 10


def test_the_setting_that_needs_fewer_steps_is_changed():
    changes = searched(lambda days, head_start, **_: 1.08 - 0.03 * days - 0.15 * head_start)[0]
    assert changes == {"head_start": 2}


def test_the_search_allows_for_brief_bots_that_win_less():
    def full(days, **_):
        return 1.08 - 0.03 * days

    changes, _, checks = searched(lambda **options: full(**options) - 0.25, full)
    assert 0.55 <= full(**changes) <= 0.65
    assert checks <= 4


def test_two_changes_are_made_if_one_is_not_enough():
    def rate(days, head_start, **_):
        return 0.9 - 0.1 * (6 - days) - 0.025 * head_start

    changes = searched(rate, vary=["days=4-6", "head_start"])[0]
    assert changes == {"days": 4, "head_start": 3}


def test_nothing_is_changed_if_nothing_helps_or_nothing_is_wrong():
    assert searched(lambda **_: 0.9)[0] == {}
    assert searched(lambda **_: 0.6) == ({}, 0, 1)


def test_a_variant_whose_games_cost_more_has_fewer_of_them():
    with Scheduler(1) as scheduler:
        trials = Trials("", Player.plain(8), 1, scheduler, share=0.1, games=None, size_search=True)
        short, long = (trials.size(variant(MARKET, days=days)) for days in (2, 30))
    assert long.games < short.games
    assert long.games * long.game_seconds < 4  # A tenth of a playtest is 3.6 modelled seconds.
