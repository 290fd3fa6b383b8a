"""For tests of the lab: small experiments, and bots that take next to no time to learn."""

from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.running import run_experiment
from kibitz.lab.playtest import playtest
from kibitz.lab.run.player import Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

TINY_EFFORT = 0.003
# It has a model, so its games are compiled, but it is so loose that every move is equally likely.
AIMLESS = Player("aimless", 0, TINY_EFFORT, looseness=1e9)


def variant_of(game, players=None, **options):
    return Variant.create(find_game(game), players, options)


def totals_of(experiment, games):
    with Scheduler(1) as scheduler:
        return run_experiment(experiment, games, scheduler, "")


def report_on(variant, games, bots="search:4", **more):
    with Scheduler(1) as scheduler:
        return playtest([variant], 1, scheduler, games=games, bots=bots, **more)


def kinds(report, verdict="flaw"):
    return [one.finding.kind for one in report.findings(verdict)]


def figures(report, table, column):
    """The values in one column of one of the report's tables, by the labels of their rows."""
    rows = report.to_json()["studies"][0]["tables"][table]["rows"]
    return {row["label"]: row["figures"][column]["value"] for row in rows}
