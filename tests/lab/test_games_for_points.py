"""The runaway-leader finding and `compare` go by what a game is played for."""

import pytest

from kibitz.engine.loader.registry import find_game
from kibitz.lab.compare.comparison import compare
from kibitz.lab.playtest import playtest
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

OPTIONS = """
class Prizes(Options):
    for_leader: bool = False
    head_start: int = 0
"""
# One seat leads by a coin all game. In a quarter of games there is then a prize of 40, which goes
# to either seat. With `for_leader` the leader always gets it, and loses by a coin if there is none.
RULES = """
    options: Prizes
    coins: PerSeat[int] = public()
    leader: int = public()
    turn: int = public()
    def start(self):
        self.leader = self.roll_die(2) - 1
        self.coins[self.leader] = 1
        self.coins[0] += self.options.head_start
        self.ask(0)
    @move
    def wait(self, seat):
        self.turn += 1
        if self.turn < 12:
            self.ask(1 - seat)
            return
        if self.roll_die(4) == 1:
            self.coins[self.leader if self.options.for_leader else self.roll_die(2) - 1] += 40
        elif self.options.for_leader:
            self.coins[1 - self.leader] += 2
        self.end("the last day")
    def score(self, seat):
        return self.coins[seat]
"""


@pytest.fixture
def variant(game_file):
    def make(aim, **options):
        path = game_file(RULES, top=OPTIONS, head=f"players=2, aim={aim!r}")
        return Variant.create(find_game(path), None, options)

    return make


def leader_finding(variant, games):
    with Scheduler(1) as scheduler:
        report = playtest([variant], 1, scheduler, games=games, bots="search:8")
    found = (one for v in ("flaw", "inconclusive", "sound") for one in report.findings(v))
    return next(one.finding for one in found if one.finding.kind == "runaway-leader")


@pytest.mark.statistical
@pytest.mark.parametrize(
    ("aim", "for_leader", "verdict"),
    [
        ("win", False, "flaw"),
        ("score", False, "sound"),
        ("win", True, "sound"),
        ("score", True, "flaw"),
    ],
)
def test_an_early_lead_is_judged_by_the_aim(variant, aim, for_leader, verdict):
    finding = leader_finding(variant(aim, for_leader=for_leader), 500)
    assert finding.verdict == verdict, finding.text
    assert ("of the top margin" in finding.text) == (aim == "score")


def test_compare_gives_the_change_in_each_seats_score(variant):
    with Scheduler(1) as scheduler:
        result = compare(
            variant("score"), variant("score", head_start=6), 1, scheduler, 60, "search:8"
        )
    changes = {metric.label: metric.change.value for metric in result.metrics}
    labels = "Seat 1 over the mean", "Seat 2 over the mean", "Mean score"
    assert [changes[label] for label in labels] == pytest.approx([3, -3, 3])
    assert "Seat 1 wins" not in changes
