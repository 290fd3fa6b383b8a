"""A playtest goes by the teams and the co-operation that the rules declare."""

import pytest

from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.plan import Study
from kibitz.lab.measure.sizing import RunSize
from kibitz.lab.run.player import RANDOM_PLAYER, Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.topics import fairness, runaway_leader, skill

RULES = """
    def even(self, seat): return seat % 2
    def lone(self, seat): return min(seat, 1)
    @move(n=range(2))
    def toss(self, seat, n: int):
        self.end("the toss", winners={winners})
"""


@pytest.fixture
def results(game_file):
    def play(declaration, winners="[self.roll_die(2) - 1]"):
        path = game_file(RULES.format(winners=winners), head=f"players=4, {declaration}")
        variant = Variant.create(find_game(path), None, {})
        with Scheduler(1) as scheduler:
            size = RunSize(Player.plain(4), 40, 0.01)
            return Study(variant, 1, size, scheduler, "").run([], lambda _: None)

    return play


def test_a_co_operative_game_that_is_never_won_is_still_co_operative(results):
    assert results("cooperative=True", winners="[]").cooperative


def test_teams_that_always_tie_are_still_rivals(results):
    found = results("teams='even'", winners="[0, 1]")
    assert not found.cooperative
    assert found.main.mean("tied") == 1


def test_a_teams_win_is_not_a_tie(results):
    found = results("teams='even'")
    assert found.main.mean("tied") == 0
    assert fairness.section(found, 0.05).tables
    assert "teams" in runaway_leader.section(found, 0.05).note


def test_skill_is_judged_against_the_share_that_a_partner_can_win(results):
    found = results("teams='even'", winners="[seat + n]")  # The first seat picks the winners.
    assert found.top_share == 0.5
    assert "the most is 50%" in skill.finding(found, 0.05).text


def test_a_lone_seat_is_not_called_favoured_for_having_a_win_to_itself(results):
    section = fairness.section(results("teams='lone'"), 0.05)
    assert [(one.kind, one.verdict) for one in section.findings] == [
        ("team-advantage", "inconclusive")
    ]
    assert [table.key for table in section.tables] == ["team"]


def test_allies_share_the_subject_s_bot_on_all_but_the_top_of_the_ladder(results):
    found = results("teams='even'")
    first, top = (found.main.experiment.lineup(1, one) for one in (found.ladder[0], found.top_rung))
    assert [player.name for player in first] == ["random", "search:4"] * 2
    assert [player.name for player in top] == ["search:4", "search:32", "search:4", "search:4"]


@pytest.mark.parametrize(("partner", "thinkers"), [("2", [0, 2]), ("self.roll_die(3)", [0])])
def test_secret_allies_share_a_bot_only_if_they_are_always_the_same(game_file, partner, thinkers):
    rules = f"""
    sides: PerSeat[int] = private()
    def setup(self): self.sides[0] = self.sides[{partner}] = 1
    """
    path = game_file(rules + RULES.format(winners="[0]"), head="players=4, teams='sides'")
    thinker = Player.plain(4)
    experiment = RunSize(thinker, 1, 1).experiment(Variant.create(find_game(path), None, {}), 1)
    lineup = experiment.lineup(0, Treatment(thinker, RANDOM_PLAYER, with_allies=True))
    assert [seat for seat, bot in enumerate(lineup) if bot == thinker] == thinkers
