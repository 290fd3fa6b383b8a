"""A series of games between equal bots, and the trials that replay some with one seat changed."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from kibitz.bots.rewards import rewards
from kibitz.engine.play.match import Match
from kibitz.lab.measure.metrics import MAX_MOVES, GameMetrics, MetricsRecorder
from kibitz.lab.measure.strategies import Strategy
from kibitz.lab.playing import Playing
from kibitz.lab.run.variant import Variant


@dataclass(frozen=True)
class Treatment:
    """One seat, the hero, plays differently. It moves one seat on with each game."""

    hero: int  # simulations a decision; 0 is random play
    table: int  # the same, for everyone else
    habit: Strategy | None = None
    rate: float = field(default=1.0, compare=False)  # the share of the series' games it is in

    def takes_part(self, number: int, players: int) -> bool:
        """In whole rotations, spread evenly from the first."""
        rotation = number // players
        return math.ceil((rotation + 1) * self.rate) > math.ceil(rotation * self.rate)


@dataclass
class TreatmentResult:
    """Of one game of a trial, for its hero."""

    reward: float
    score: int
    won: bool  # by anyone
    placing: float  # 1 is first, and 0 last
    capped: bool
    choices: int = 0
    settled: int = 0  # by the habit alone
    agreed: int = 0  # of those, where search chose the same
    seconds: float = 0


@dataclass(frozen=True)
class Experiment:
    variant: Variant
    seed: int
    simulations: int
    trials: tuple[Treatment, ...] = ()
    probing: float = 0
    detailed: bool = False  # whether to count each move's text
    only_trials: bool = False
    compiled = False

    def __call__(self, numbers: range) -> list[dict[str, Any]]:
        return [self._row(number) for number in numbers]

    def match(self, number: int, trial: Treatment | None = None) -> Match:
        """One of the games again, to keep as a record."""
        playing = Playing(self.variant, self.seed, number)
        self._try(playing, trial, number) if trial else self._watch(playing)
        return playing.match

    def _row(self, number: int) -> dict[str, Any]:
        row: dict[str, Any] = {"number": number, "trials": []}
        players, account = self.variant.players, None
        if not self.only_trials:
            playing = Playing(self.variant, self.seed, number)
            account = self._watch(playing)
            row["account"] = vars(account) | ({} if self.detailed else {"texts": {}})
            row["seconds"] = playing.overhead, playing.thought
        for trial in self.trials:
            outcome = None
            if trial.takes_part(number, players):
                outcome = _unchanged(account, trial, number % players) or self._try(
                    Playing(self.variant, self.seed, number), trial, number
                )
            row["trials"].append(outcome and vars(outcome))
        return row

    def _watch(self, playing: Playing) -> GameMetrics:
        watcher = MetricsRecorder(playing, self.probing)
        for turn in playing.turns(MAX_MOVES):
            watcher.before(turn)
            move = turn.best(self.simulations)
            watcher.note(turn, move, self.simulations)
            turn.play(move)
        return watcher.account()

    def _try(self, playing: Playing, trial: Treatment, number: int) -> TreatmentResult:
        """The hero departs from its usual move only where it must, so that games stay paired."""
        hero, choices, settled, agreed = number % self.variant.players, 0, 0, 0
        for turn in playing.turns(MAX_MOVES):
            move = turn.best(trial.hero if turn.seat == hero else trial.table)
            if trial.habit and turn.seat == hero and len(turn.verbs) > 1:
                allowed = trial.habit.allowed(turn) or [move, move]
                choices += 1
                settled += len(allowed) == 1
                agreed += allowed == [move]
                move = move if move in allowed else turn.best(trial.hero, allowed)
            turn.play(move)
        result = playing.match.result
        winners = result.winners if result else ()
        scores = result.scores if result else [0] * self.variant.players
        earned = rewards(self.variant.rules, scores, winners)
        ranks = list(zip(earned, scores, strict=True)) if result else []
        below = sum((rank < ranks[hero]) + (rank <= ranks[hero]) for rank in ranks) - 1
        return TreatmentResult(
            reward=earned[hero],
            score=scores[hero],
            won=bool(winners),
            placing=max(below, 0) / max(2 * len(ranks) - 2, 1),
            capped=playing.capped,
            choices=choices,
            settled=settled,
            agreed=agreed,
            seconds=playing.overhead + playing.thought,
        )


def _unchanged(account: GameMetrics | None, trial: Treatment, hero: int) -> TreatmentResult | None:
    """Forbidding a move that the hero never made would replay the very same game."""
    habit = trial.habit
    if not account or not habit or not habit.banned or habit.banned in account.used[hero]:
        return None
    return TreatmentResult(
        account.rewards[hero], account.scores[hero], bool(account.winners), 0, account.capped
    )
