"""A hint: the strong bot's best few moves, and how they compare, from what one seat knows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from kibitz.bots.background.learner import BackgroundLearner
from kibitz.bots.registry import built_in_bot
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.observation import Observation

if TYPE_CHECKING:
    from kibitz.bots.learn.play.decision import Appraisal

HINTING_BOT = "strong"
_CACHE_SECONDS = 3  # A hint waits this long for a model that is being read from the cache.
_CLEAR = 2  # Moves are told apart when they differ by this many standard errors.
_LEARNING = "The bots are still learning this game, so they can't compare moves yet."
_NOT_LEARNT = "The bots have not learnt this game, so they can't compare moves."
_UNKNOWN = (
    "What follows depends on a secret that the bots can't guess, so they can't compare moves."
)


class RatedMove(NamedTuple):
    move: str
    outlook: str  # such as "41%", or "12.5" in a game for points


class Hint(NamedTuple):
    move: str
    measure: str = ""  # what the outlooks are
    rated: Sequence[RatedMove] = ()  # The best is first. It is empty if moves were not compared.
    note: str = ""

    def lines(self) -> list[str]:
        """The hint as plain text."""
        lines = [f"A {HINTING_BOT} bot would choose: {self.move}"]
        if self.rated:
            width = max(len(one.outlook) for one in self.rated)
            lines = [f"{self.measure}, as a {HINTING_BOT} bot sees it:"]
            lines += [f"  {one.outlook:>{width}}  {one.move}" for one in self.rated]
        return [*lines, self.note] if self.note else lines


def give_hint(
    config: MatchConfig, seen: Observation, learner: BackgroundLearner, seed: int | None = None
) -> Hint:
    if len(seen.legal_moves) == 1 and not seen.steps.verbs:
        return Hint(seen.legal_moves[0], note="That is your only move.")
    from kibitz.bots.search.choose import prepare  # Numba is slow to import.

    bot = built_in_bot(HINTING_BOT, seed)
    prepare(config.spec)
    model = learner.model(config, bot, _CACHE_SECONDS)
    if seen.steps.verbs:  # A ranking of the sample would leave out better moves.
        return Hint(bot.choose_with(model, seen))
    if model is None:
        note = _LEARNING if learner.is_pending(config, bot) else _NOT_LEARNT
        return Hint(bot.choose_with(None, seen), note=note)
    from kibitz.bots.learn.play.decision import appraise_moves

    appraisals = appraise_moves(model, seen, bot.level.simulations, bot.chance_for(seen))
    if not appraisals:
        return Hint(bot.choose_with(model, seen), note=_UNKNOWN)
    return compare(appraisals, for_points=config.spec.aim == "score")


def compare(appraisals: Sequence[Appraisal], *, for_points: bool) -> Hint:
    """Moves whose figures look the same are close too, however sure the bot is of their order."""
    best = appraisals[0].outlook
    shown = [_points(one.outlook) if for_points else _chance(one.outlook) for one in appraisals]
    rated = [RatedMove(str(one.move), text) for one, text in zip(appraisals, shown, strict=True)]
    measure = "Your expected score" if for_points else "Your chance of winning"
    close = 1 + max(
        rank
        for rank, one in enumerate(appraisals)
        if shown[rank] == shown[0] or best - one.outlook < _CLEAR * one.error
    )
    which = "These moves" if close == len(rated) else f"The first {close}"
    note = f"{which} are too close to tell apart." if close > 1 else ""
    return Hint(rated[0].move, measure, rated, note)


def _points(score: float) -> str:
    return f"{score:z,.{2 if abs(score) < 10 else 1}f}"


def _chance(chance: float) -> str:
    """An estimate is never shown as a certainty."""
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"
