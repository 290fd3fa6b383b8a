"""Adding up a series, one game at a time. Nothing here grows with the number of games."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from kibitz.lab.measure.experiment import Experiment, Treatment, TreatmentResult
from kibitz.lab.measure.metrics import LEADER_SAMPLES, NOBODY, GameMetrics
from kibitz.lab.measure.statistics import Sums
from kibitz.lab.measure.strategies import move_bans

BRANCHING_BANDS = {
    1: "1",
    2: "2",
    4: "3 or 4",
    9: "5 to 9",
    19: "10 to 19",
    49: "20 to 49",
    10**9: "50+",
}
QUARTER = LEADER_SAMPLES.index(0.25)
_MOST_REASONS = 12
_REORDERED = 0.1  # of games, for the opening order to be worth a look of its own
_OTHER_REASONS = "anything else"


@dataclass
class TreatmentTotals:
    rewards: Sums = field(default_factory=Sums)  # in all games
    of_won: Sums = field(default_factory=Sums)  # in the games that someone won
    paired: Sums = field(default_factory=Sums)  # beside the same seat's in the usual game
    better: Sums = field(default_factory=Sums)  # than in the usual game; a half if the same
    placing: Sums = field(default_factory=Sums)
    capped: Sums = field(default_factory=Sums)
    settled: Sums = field(default_factory=Sums)
    agreed: Sums = field(default_factory=Sums)
    seconds: Sums = field(default_factory=Sums)


class Totals:
    def __init__(self, series: Experiment) -> None:
        self.series, self.games = series, 0
        self.sums: defaultdict[Hashable, Sums] = defaultdict(Sums)
        self.lengths: Counter[int] = Counter()
        self.reasons: Counter[str] = Counter()
        self.cap = ""  # the reason given by the first game to hit one
        self.events: Counter[int] = Counter()
        self.texts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.trials = {trial: TreatmentTotals() for trial in series.trials}
        self.examples: dict[
            Hashable, tuple[int, Treatment | None]
        ] = {}  # the first game of each sort
        self._kinds = [habit.banned for habit in move_bans(series.variant.rules)]

    @property
    def axes(self) -> list[str]:
        """The ways of telling players apart."""
        return ["seat", "order"] if self.sums["reordered"].ratio().value > _REORDERED else ["seat"]

    @property
    def for_points(self) -> bool:
        return self.series.variant.rules.aim == "score"

    @property
    def spread(self) -> float:
        """The standard deviation of a seat's score, and at least a point."""
        means = [self.sums["score", seat].ratio() for seat in range(self.series.variant.players)]
        return max(math.sqrt(sum(mean.error**2 * mean.games for mean in means) / len(means)), 1)

    def add(self, row: dict[str, Any]) -> GameMetrics | None:
        number, account = row["number"], GameMetrics(**row["account"]) if "account" in row else None
        self.games += 1
        if account:
            self.sums["overhead"].add(row["seconds"][0])
            self.sums["thought"].add(row["seconds"][1])
            for sort in (*self._add_result(account), *self._add_play(account), "any"):
                self.examples.setdefault(sort, (number, None))
        for trial, outcome in zip(self.series.trials, row["trials"], strict=True):
            if outcome:
                self._add_trial(trial, number, TreatmentResult(**outcome), account)
        return account

    def _add_result(self, game: GameMetrics) -> list[Hashable]:
        sums, seats, won = self.sums, range(len(game.scores)), bool(game.winners)
        self.lengths[game.moves] += 1
        known = game.reason in self.reasons or len(self.reasons) < _MOST_REASONS
        self.reasons[game.reason if known else _OTHER_REASONS] += 1
        sorts: list[Hashable] = [("reason", game.reason), *["capped"] * game.capped]
        sorts += ["unwon"] * (not won and not game.capped)
        self.cap = self.cap or game.reason * game.capped
        sums["all lose"].add(not won and not game.capped)
        for name, value in scalar_metrics(game).items():
            sums[name].add(value)
        sums["usual"].add(won / len(seats))
        sums["contested"].add(0 < len(game.winners) < len(seats))
        for seat in seats:
            sums["score", seat].add(game.scores[seat])
        mean_score = sum(game.scores) / len(seats)
        for axis, order in (("seat", list(seats)), ("order", game.order)):
            shares = [game.share(seat) for seat in order]
            for place, share in enumerate(shares):
                sums[axis, place].add_share(share, won)
                sorts += [(axis, place)] * (share == 1)
                sums[axis, place, "lead"].add(game.scores[order[place]] - mean_score)
            half = len(order) // 2
            early, late = sum(shares[:half]), sum(shares[len(order) - half :])
            sums[axis, "early"].add_share(early, early + late)
        sums["reordered"].add(bool(game.order) and game.order != list(seats))
        return sorts

    def _add_play(self, game: GameMetrics) -> list[Hashable]:
        sums, decisions = self.sums, sum(game.widths.values())
        bands = Counter[int]()
        for width, count in game.widths.items():
            bands[next(most for most in BRANCHING_BANDS if int(width) <= most)] += count
        for most in BRANCHING_BANDS:
            sums["width", most].add_share(bands[most], decisions)
        offered = sum(int(width) * count for width, count in game.widths.items())
        sums["width"].add_share(offered - bands[1], decisions - bands[1])
        sums["choices"].add(decisions - bands[1])
        sums["matter"].add_share(game.mattered, game.probed)
        self.events.update(game.events)
        sorts: list[Hashable] = [("event", event) for event in game.events]
        for verb in self.series.variant.rules.clauses:
            sums["legal", verb.name].add_share(game.legal.get(verb.name, 0), decisions)
            self.texts[verb.name].update(game.texts.get(verb.name, {}))
        for kind in self._kinds:
            open_, chosen, even = game.verbs.get(kind, (0, 0, 0))
            sums["chosen", kind].add_share(chosen, open_)
            sums["even", kind].add_share(even, open_)
            sums["used", kind].add(sum(kind in used for used in game.used), len(game.used))
            sorts += [("declined", kind)] * (open_ > 0 and not chosen)
        for mark, leader in enumerate(game.leaders):
            sums["leader", mark].add_share(
                game.share(leader), leader != NOBODY and bool(game.winners)
            )
        sorts += ["wire to wire"] * (
            game.decided is not None and game.decided <= LEADER_SAMPLES[QUARTER]
        )
        return sorts + ["comeback"] * bool(game.comeback)

    def _add_trial(
        self, trial: Treatment, number: int, outcome: TreatmentResult, usual: GameMetrics | None
    ) -> None:
        totals = self.trials[trial]
        totals.rewards.add(outcome.reward)
        totals.of_won.add_share(outcome.reward, outcome.won)
        totals.placing.add(outcome.placing)
        totals.capped.add(outcome.capped)
        totals.settled.add_share(outcome.settled, outcome.choices)
        totals.agreed.add_share(outcome.agreed, outcome.settled)
        totals.seconds.add(outcome.seconds)
        did_well = outcome.reward > 0
        if usual:
            hero = number % len(usual.scores)
            now, then = (outcome.reward, outcome.score), (usual.rewards[hero], usual.scores[hero])
            totals.paired.add(now[0], then[0])
            totals.better.add(((now > then) + (now >= then)) / 2, 0.5)
            did_well = now > then if self.for_points else did_well
        sorts = ["any", "won" if did_well else "lost", *["capped"] * outcome.capped]
        for sort in sorts:
            self.examples.setdefault((trial, sort), (number, trial))


def scalar_metrics(game: GameMetrics) -> dict[str, float]:
    """The figures that each game has one of. The last three need standings."""
    always = {
        "moves": game.moves,
        "rounds": game.rounds,
        "capped": game.capped,
        "unwon": not game.winners,
        "tied": len(game.winners) > 1,
    }
    changes = game.lead_changes if game.leaders else None
    drama = {"lead changes": changes, "comeback": game.comeback, "decided": game.decided}
    return {name: float(value) for name, value in (always | drama).items() if value is not None}
