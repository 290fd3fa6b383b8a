"""The goals of tuning: how far a variant is from them, and whether it meets them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from kibitz.lab.measure.statistics import ALPHA
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import describe
from kibitz.lab.report.model import Verdict
from kibitz.lab.topics import fairness, length, teams
from kibitz.lab.tune.targets import CardTarget, GoalResult, Target, WinRateTarget

_LENGTH_SLACK = 0.1  # Missing the range by this share is as bad as a serious seat advantage.


@dataclass(frozen=True)
class Goals:
    fair: bool = False
    moves: tuple[int, int] | None = None  # the range in which the mean length of a game should lie
    no_stalls: bool = False
    win_rate: WinRateTarget | None = None
    cards: tuple[CardTarget, ...] = ()

    @property
    def targets(self) -> list[Target]:
        """A card's change may move the win rate, so that comes last."""
        return [*self.cards, *filter(None, [self.win_rate])]

    @property
    def has_loss(self) -> bool:
        """Whether any goal is not a target."""
        return bool(self.fair or self.moves or self.no_stalls)

    def loss(self, totals: Totals) -> float:
        """Each goal but the targets adds 0 if it is met, and about 1 if it is seriously missed."""
        loss = 0.0
        if self.fair:
            loss += max([teams.unfairness(totals), *(_unfairness(totals, a) for a in totals.axes)])
        if self.moves:
            (least, most), mean = self.moves, totals.mean("moves")
            loss += max(least - mean, mean - most, 0) / (_LENGTH_SLACK * most)
            off_centre = abs(2 * mean - least - most) / (most - least + 1)
            loss += 0.1 * min(off_centre, 1)
        if self.no_stalls:
            loss += totals.mean("capped") / length.SERIOUS
        return loss

    def evaluate(self, totals: Totals) -> Iterator[GoalResult]:
        """Judge every goal but the cards, which need games of their own."""
        if self.win_rate:
            yield self.win_rate.evaluate(totals)
        if self.fair:
            findings = fairness.findings(totals, ALPHA)
            yield from (GoalResult("fair", found.verdict, found.text) for found in findings)
            if not findings:
                yield GoalResult("fair", "sound", "nobody wins at another's cost")
        if self.moves:
            (least, most), mean = self.moves, totals.sums["moves"].ratio()
            low, high = mean.interval()
            verdict: Verdict = "flaw" if high < least or low > most else "inconclusive"
            text = f"the mean game takes {describe(mean, 'moves', 'number')}"
            text += f"; the goal is {least:,} to {most:,}"
            yield GoalResult("length", "sound" if least <= low and high <= most else verdict, text)
        if self.no_stalls:
            found = length.finding(totals, ALPHA)
            yield GoalResult("no-stalls", found.verdict, found.text)


def _unfairness(totals: Totals, axis: str) -> float:
    """Return the spread of the places' advantages, less what chance alone would give."""
    leads = [fairness.advantage(totals, axis, place) for place in range(totals.variant.players)]
    excess = sum(lead.value**2 - lead.error**2 for lead in leads)
    return math.sqrt(max(excess, 0) / 2) / fairness.tolerance(totals)
