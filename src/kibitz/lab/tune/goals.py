"""The goals of tuning: how far a variant is from them, and whether it meets them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.lab.measure.statistics import ALPHA
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import describe
from kibitz.lab.report.model import Verdict
from kibitz.lab.topics import fairness, length

_LENGTH_SLACK = 0.1  # Missing the range by this share is as bad as a serious seat advantage.


class GoalResult(NamedTuple):
    goal: str
    verdict: Verdict
    text: str


@dataclass(frozen=True)
class Goals:
    fair: bool
    moves: tuple[int, int] | None  # the range in which the mean length of a game should lie
    no_stalls: bool

    def loss(self, totals: Totals) -> float:
        """Each goal adds 0 if it is met, and about 1 if it is seriously missed."""
        loss = (
            max((_unfairness(totals, axis) for axis in totals.axes), default=0)
            if self.fair
            else 0.0
        )
        if self.moves:
            (least, most), mean = self.moves, totals.mean("moves")
            loss += max(least - mean, mean - most, 0) / (_LENGTH_SLACK * most)
            off_centre = abs(2 * mean - least - most) / (most - least + 1)
            loss += 0.1 * min(off_centre, 1)
        if self.no_stalls:
            loss += totals.mean("capped") / length.SERIOUS
        return loss

    def evaluate(self, totals: Totals) -> Iterator[GoalResult]:
        for found in fairness.findings(totals, ALPHA) if self.fair else ():
            yield GoalResult("fair", found.verdict, found.text)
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
