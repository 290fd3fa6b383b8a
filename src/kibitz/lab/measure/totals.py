"""Adds up the games of an experiment, in memory that does not grow with their number."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from kibitz.lab.measure.experiment import Experiment, Treatment, TreatmentResult
from kibitz.lab.measure.metrics import LEADER_SAMPLES, NOBODY, GameMetrics
from kibitz.lab.measure.statistics import Sums
from kibitz.lab.measure.strategies import move_bans
from kibitz.lab.run.player import prepare_players
from kibitz.lab.run.scheduler import Scheduler

Listener = Callable[[int, GameMetrics], object]  # It is given each control game, and its number.

BRANCHING_BANDS = {1: "1", 2: "2", 4: "3 or 4", 9: "5 to 9", 19: "10 to 19", 49: "20 to 49"}
BRANCHING_BANDS[10**9] = "50+"
QUARTER = LEADER_SAMPLES.index(0.25)
_MAX_REASONS = 12
_REORDERED_SHARE = 0.1  # Turn order gets its own test if it differs from seat order this often.


class TreatmentTotals:
    def __init__(self) -> None:
        self.rewards = Sums()
        self.wins = Sums()  # the reward, in the games that someone won
        self.paired = Sums()  # the reward, beside the same seat's reward in the control game
        self.better = Sums()  # 1 for doing better than in the control game, and a half for a tie
        self.placing, self.capped, self.seconds = Sums(), Sums(), Sums()
        self.settled, self.agreed = Sums(), Sums()


class Totals:
    """`sums` holds the control games' totals, by the name of a metric."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.variant, self.games = experiment, experiment.variant, 0
        self.for_points = self.variant.spec.aim == "score"
        self.sums: defaultdict[Hashable, Sums] = defaultdict(Sums)
        self.lengths, self.reasons, self.events = Counter[int](), Counter[str](), Counter[int]()
        self.cap_reason = ""  # from the first game that hit a cap
        self.move_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.treatments = {treatment: TreatmentTotals() for treatment in experiment.treatments}
        self.examples: dict[Hashable, tuple[int, Treatment | None]] = {}  # each tag's first game
        self._team_sizes: set[tuple[int, ...]] = set()  # by seat; at most two are kept
        self._move_kinds = [ban.banned for ban in move_bans(self.variant.spec)]

    @property
    def axes(self) -> list[str]:
        """The ways in which players are told apart: by seat, and perhaps by opening turn order."""
        return ["seat", "order"] if self.mean("reordered") > _REORDERED_SHARE else ["seat"]

    @property
    def has_unequal_sides(self) -> bool:
        """Whether some seats are on a larger team than others, and it is so in every game."""
        return len(self._team_sizes) == 1 and len(set(*self._team_sizes)) > 1

    @property
    def spread(self) -> float:
        """The standard deviation of a seat's score, or 1 if that is more."""
        means = [self.sums["score", seat].ratio() for seat in range(self.variant.players)]
        return max(math.sqrt(sum(mean.error**2 * mean.games for mean in means) / len(means)), 1)

    def mean(self, metric: Hashable) -> float:
        return self.sums[metric].ratio().value

    def add(self, row: dict[str, Any]) -> GameMetrics | None:
        """Add one of an experiment's rows, and return its control game if it has one."""
        number, control = row["number"], GameMetrics(**row["control"]) if "control" in row else None
        self.games += 1
        if control:
            self.sums["overhead seconds"].add(row["seconds"][0])
            self.sums["search seconds"].add(row["seconds"][1])
            for tag in (*self._add_ending(control), *self._add_play(control), "any"):
                self.examples.setdefault(tag, (number, None))
        for treatment, result in zip(self.experiment.treatments, row["treatments"], strict=True):
            if result:
                self._add_treatment(treatment, number, TreatmentResult(**result), control)
        return control

    def _add_ending(self, game: GameMetrics) -> list[Hashable]:
        """This and `_add_play` return tags, by which a finding picks a game as its example."""
        sums, seats = self.sums, range(len(game.scores))
        all_lose = not game.winners and not game.capped
        self.lengths[game.moves] += 1
        if len(self._team_sizes) < 2:
            self._team_sizes.add(tuple(map(game.teams.count, game.teams)))
        has_room = game.reason in self.reasons or len(self.reasons) < _MAX_REASONS
        self.reasons[game.reason if has_room else "anything else"] += 1
        self.cap_reason = self.cap_reason or game.reason * game.capped
        tags: list[Hashable] = [*["capped"] * game.capped, *["unwon"] * all_lose]
        for name, value in game.scalars().items():
            sums[name].add(value)
        sums["all lose"].add(all_lose)
        sums["win share"].add(bool(game.winners) / len(seats))
        sums["teams"].add(len(set(game.teams)))
        sums["contested"].add(0 < len(game.winners) < len(seats))
        sums["reordered"].add(bool(game.order) and game.order != list(seats))
        for seat in seats:
            sums["score", seat].add(game.scores[seat])
        for axis, order in (("seat", seats), ("order", game.order)):
            shares, half = [game.win_share(seat) for seat in order], len(order) // 2
            tags += [(axis, place) for place, share in enumerate(shares) if share == 1]
            early, late = sum(shares[:half]), sum(shares[len(order) - half :])
            sums[axis, "early"].add_share(early, early + late)
        return tags

    def _add_play(self, game: GameMetrics) -> list[Hashable]:
        sums, decisions, bands = self.sums, sum(game.branching.values()), Counter[int]()
        for moves, count in game.branching.items():
            bands[next(top for top in BRANCHING_BANDS if int(moves) <= top)] += count
        for top in BRANCHING_BANDS:
            sums["branching", top].add_share(bands[top], decisions)
        offered = sum(int(moves) * count for moves, count in game.branching.items())
        sums["branching"].add_share(offered - bands[1], decisions - bands[1])
        sums["choices"].add(decisions - bands[1])
        sums["mattered"].add_share(game.mattered, game.probed)
        self.events.update(game.events)
        tags: list[Hashable] = [("event", event) for event in game.events]
        for verb in self.variant.spec.clauses:
            sums["legal", verb.name].add_share(game.legal.get(verb.name, 0), decisions)
            self.move_counts[verb.name].update(game.move_counts.get(verb.name, {}))
        for kind in self._move_kinds:
            offers, choices, expected = game.usage.get(kind, (0, 0, 0))
            sums["chosen", kind].add_share(choices, offers)
            sums["expected", kind].add_share(expected, offers)
            sums["used", kind].add(sum(kind in used for used in game.used), len(game.used))
            tags += [("declined", kind)] * (offers > 0 and not choices)
        for sample, leader in enumerate(game.leaders):
            if leader != NOBODY and self.for_points:
                top_margin = max(map(game.margin, range(len(game.scores))))
                sums["leader", sample].add_share(game.margin(leader), top_margin)
            elif leader != NOBODY and game.winners:
                sums["leader", sample].add(game.win_share(leader))
        decided_early = game.decided is not None and game.decided <= LEADER_SAMPLES[QUARTER]
        return tags + ["decided early"] * decided_early + ["comeback"] * bool(game.comeback)

    def _add_treatment(
        self, treatment: Treatment, number: int, game: TreatmentResult, control: GameMetrics | None
    ) -> None:
        totals, did_well = self.treatments[treatment], game.reward > 0
        totals.rewards.add(game.reward)
        totals.wins.add_share(game.reward, game.has_winner)
        totals.placing.add(game.placing)
        totals.capped.add(game.capped)
        totals.settled.add_share(game.settled, game.choices)
        totals.agreed.add_share(game.agreed, game.settled)
        totals.seconds.add(game.seconds)
        if control:
            seat = number % self.variant.players
            after, before = (game.reward, game.score), (control.rewards[seat], control.scores[seat])
            totals.paired.add(after[0], before[0])
            totals.better.add(((after > before) + (after >= before)) / 2, 0.5)
            did_well = after > before if self.for_points else did_well
        for tag in ("any", "won" if did_well else "lost", *["capped"] * game.capped):
            self.examples.setdefault((treatment, tag), (number, treatment))


def run_experiment(
    experiment: Experiment,
    games: int,
    scheduler: Scheduler,
    stage: str,
    listener: Listener | None = None,
) -> Totals:
    totals = Totals(experiment)
    prepare_players(experiment.variant, experiment.players)
    for batch in scheduler.results(experiment, games, stage):
        for row in batch:
            if (control := totals.add(row)) and listener:
                listener(row["number"], control)
    return totals
