"""The lab with bots that learn: which bots it picks, and that its findings hold with them."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from kibitz.bots.learn.course import Course
from kibitz.bots.registry import LEVELS, built_in_bot
from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.bots import stronger_player, usual_player, weaker_player
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.running import replay, run_experiment
from kibitz.lab.playtest import playtest
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.simulation import Simulation
from kibitz.util.errors import KibitzError
from support import MARKET

EFFORT = 0.02
BRIEF_EFFORT = EFFORT * LEVELS["easy"].effort


@pytest.fixture(autouse=True)
def small_effort(monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", str(EFFORT))
    trained_for(monkeypatch, {})


def trained_for(monkeypatch, efforts):
    """Stands in for the cache: `efforts` has the longest course for each number of days."""

    def longest(course):
        return replace(course, effort=efforts.get(vars(course.options).get("days"), course.effort))

    monkeypatch.setattr(Course, "longest", longest)


def market(players=None, **options):
    return Variant.create(find_game(MARKET), players, options)


def report_on(variant, games=250, bots="learnt:0"):
    with Scheduler(1) as scheduler:
        return playtest([variant], 1, scheduler, games=games, bots=bots)


def flaws(report):
    return {item.finding.kind for item in report.findings("flaw")}


@pytest.mark.parametrize("name", ["learnt", "learnt:-1", "brief:x", "learnt:99999999999"])
def test_a_learnt_bot_needs_a_number_of_simulations(name):
    with pytest.raises(KibitzError, match="N is from 0 to"):
        built_in_bot(name)


def test_a_level_plays_as_it_does_at_a_table():
    level = LEVELS["medium"]
    expected = Player("medium", level.simulations, EFFORT, level.looseness)
    assert usual_player([market()], "medium") == expected
    assert Simulation.create(str(MARKET), 2, {}, ["medium"], 1).bots == (expected, expected)


@pytest.mark.parametrize("name", ["easy", "strong", "learnt:0", "brief:20", "search:12"])
def test_each_bot_of_a_ladder_has_a_name_that_gives_that_bot_again(name):
    usual = usual_player([market()], name)
    for player in (usual, weaker_player(usual, market()), stronger_player(usual)):
        assert Player.named(player.name, market()) == player


def test_the_default_bot_learns_in_full_or_briefly():
    assert usual_player([market()], None) == Player("learnt:0", 0, EFFORT)
    assert usual_player([market()], None, brief=True) == Player("brief:0", 0, BRIEF_EFFORT)


def test_longer_training_is_used_only_if_every_variant_has_had_it(monkeypatch):
    trained_for(monkeypatch, {5: 4.0, 6: 4.0, 7: 2.0})
    efforts = [usual_player([market(), market(days=n)], None).effort for n in (5, 7, 8)]
    assert efforts == [4, EFFORT, EFFORT]
    assert usual_player([market()], "strong", longest=False).effort == EFFORT


def test_no_variant_learns_if_one_of_them_cannot(monkeypatch, game_file):
    other = Variant.create(
        find_game(game_file("@move\ndef go(self, seat): self.end('x')")), None, {}
    )
    monkeypatch.setattr("kibitz.bots.search.choose.can_learn", lambda spec: spec is not other.spec)
    assert usual_player([market(), other], "medium") == Player.plain(64)


def test_with_no_effort_the_bots_use_plain_search(monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "0")
    assert usual_player([market()], None).uses_plain_search
    assert usual_player([market()], "medium") == Player.plain(64)


@pytest.mark.statistical
def test_a_run_is_resumed_only_with_the_same_effort(monkeypatch):
    def resumed(effort):
        monkeypatch.setenv("KIBITZ_EFFORT", str(effort))
        simulation, shown = Simulation.create(str(MARKET), 2, {}, ["learnt:0"], 1), []
        scheduler = unfinished.enter_context(Scheduler(1, show=shown.append))
        list(simulation.run(4, scheduler))
        return shown[0].resumed

    with ExitStack() as unfinished:  # A scheduler keeps its checkpoints until it is closed.
        assert [resumed(effort) for effort in (EFFORT, EFFORT / 2, EFFORT)] == [0, 0, 4]


@pytest.mark.statistical
def test_a_learnt_bot_keeps_to_the_moves_that_it_is_allowed():
    variant = market(flaw="dominant")
    player = Player.named("learnt:0", variant)
    for turn in BotGame(variant, 1, 0, searched=False).turns(12):
        others = [n for n in range(turn.count) if str(turn.move(n)) != "apples"]
        assert str(turn.move(turn.choose(player))) == "apples"
        assert turn.choose(player, others) in others
        turn.play(0)


@pytest.mark.statistical
@pytest.mark.parametrize(
    ("flaw", "kind"),
    [
        ("seat-advantage", "seat-advantage"),
        ("stalls", "stalls"),
        ("little-skill", "little-skill"),
        ("runaway-leader", "runaway-leader"),
        ("dead-move", "dead-move"),
        ("dominant", "dominant-strategy"),
    ],
)
def test_a_planted_flaw_is_found(flaw, kind):
    games = 6_000 if flaw == "little-skill" else 600  # The ladder replays only one game in eight.
    assert kind in flaws(report_on(market(flaw=flaw), games))


@pytest.mark.statistical
def test_a_sound_game_has_no_flaw_and_a_ladder_from_random_to_a_longer_search():
    report = report_on(market())
    (results,) = report.results
    assert not flaws(report) - {"rare-event", "dead-move"}  # Nobody may sulk in this game.
    assert [(step.subject.name, step.others.name) for step in results.ladder] == [
        ("learnt:0", "random"),
        ("brief:0", "random"),
        ("learnt:0", "brief:0"),
    ]
    assert (results.top_rung.subject.name, results.top_rung.others.name) == (
        "learnt:100",
        "learnt:0",
    )
    (study,) = report.to_json()["studies"]
    assert (study["bots"], study["effort"]) == ("learnt:0", EFFORT)


@pytest.mark.statistical
@pytest.mark.parametrize("bot", ["learnt:0", "learnt:20"])
def test_an_example_game_is_the_game_that_was_measured(bot):
    experiment = Experiment(market(), 1, Player.named(bot, market()), probe_rate=0.25, block=4)
    scores = []
    with Scheduler(1) as scheduler:
        run_experiment(
            experiment, 10, scheduler, "", lambda rows: scores.extend(rows.scores.tolist())
        )
    assert scores == [list(replay(experiment, number).result.scores) for number in range(10)]


def totals_of(variant, games, probe_rate=0):
    """Only bots that search test whether their choices matter."""
    player = Player.named("learnt:20" if probe_rate else "learnt:0", variant)
    experiment = Experiment(variant, 1, player, probe_rate=probe_rate)
    with Scheduler(1) as scheduler:
        return run_experiment(experiment, games, scheduler, "")


@pytest.mark.statistical
def test_choices_matter_only_where_they_change_something():
    assert totals_of(market(flaw="dominant"), 60, 0.25).mean("mattered") > 0.6
    assert totals_of(market(flaw="little-skill"), 60, 0.25).mean("mattered") < 0.1


RACE = """
    steps: PerSeat[int] = public()
    turns: int = public()
    def start(self): self.ask(self.seats[0])
    @move(n=range(2))
    def run(self, seat, n: int):
        self.steps[seat] += n + self.roll_die()
        self.turns += 1
        if self.steps[seat] >= {goal}:
            self.end("home", winners=[seat])
        elif self.turns == 40:
            self.end("night fell", winners=[])
        else:
            self.ask(self.left_of(seat))
"""


@pytest.mark.statistical
def test_the_lead_is_followed_in_a_game_with_no_score(game_file):
    variant = Variant.create(find_game(game_file(RACE.format(goal=30))), None, {})
    assert totals_of(variant, 80).mean(("leader", 6)) > 0.7


@pytest.mark.statistical
def test_rivals_stall_even_in_a_game_that_is_never_won(game_file):
    rules = RACE.format(goal=999) + "    def score(self, seat): return self.steps[seat]\n"
    assert totals_of(Variant.create(find_game(game_file(rules)), None, {}), 40).mean("capped") > 0.8
