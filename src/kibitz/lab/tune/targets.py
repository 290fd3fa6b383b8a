"""The goals that can be missed on either side: a card's worth, and the share of games won."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.lab.compare.changed_cards import card_finding, judged_cards
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import describe
from kibitz.lab.report.model import Finding, Verdict
from kibitz.lab.topics.cards import STRONG, WEAK
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted

# A playtest names a card at a severity of 0.5. But its par and its limit are estimates that move
# from seed to seed. So a card that comes near to that is changed, until it is well clear.
_SEVERITY_LEFT_ALONE, _SEVERITY_WANTED = 0.35, 0.1
_SEVERITIES = -0.5, 4  # Beyond these, a difference says little.
_SELDOM_TAKEN = 0.05  # a share of the offers
_WIN_RATE_SLACK, _RAREST = 0.05, 0.005
_RATE = r"(\d{1,3}(?:\.\d{1,9})?|\.\d{1,9})\s*(%?)"
_RATES = re.compile(rf"{_RATE}(?:\s*(?:\.\.|[-\u2013]|to)\s*{_RATE})?")


class GoalResult(NamedTuple):
    goal: str
    verdict: Verdict
    text: str


class Reading(NamedTuple):
    """How far a variant is past each end of what is wanted. About 1 is a serious miss."""

    over: float
    under: float

    @property
    def miss(self) -> float:
        """It is negative for a variant that meets the goal."""
        return max(self)


@dataclass(frozen=True)
class CardTarget:
    """The card should be no outlier. It is over if it is too strong."""

    name: str
    margin = 0.05  # Trials aim this far inside what is wanted.
    tolerance = _SEVERITY_LEFT_ALONE - _SEVERITY_WANTED  # A smaller miss calls for no change.

    def read(self, results: Results) -> Reading | None:
        least, most = _SEVERITIES
        severities = [min(max(one.severity, least), most) for one in self._findings(results)]
        return Reading(*(one - _SEVERITY_WANTED for one in severities)) if severities else None

    def is_shunned(self, results: Results) -> bool:
        rows = (row for row in results.cards if row.name == self.name and row.way == "taken")
        return any(row.taken and row.taken.value < _SELDOM_TAKEN for row in rows)

    def evaluate(self, results: Results) -> GoalResult:
        if not (findings := self._findings(results)):
            return GoalResult("card", "inconclusive", f"the worth of {self.name} was not measured")
        order = "sound", "inconclusive", "flaw"
        worst = max(findings, key=lambda one: (order.index(one.verdict), one.severity))
        if worst.verdict == "sound":
            text = f"{self.name} is neither too strong nor too weak"
            return GoalResult("card", "sound", text)
        if worst.severity < _SEVERITY_LEFT_ALONE:
            text = f"{self.name} seems to be in line, but too few games were played to be sure"
            return GoalResult("card", worst.verdict, text)
        return GoalResult("card", worst.verdict, worst.text)

    def _findings(self, results: Results) -> list[Finding]:
        return [one for kind in (STRONG, WEAK) if (one := card_finding(results, self.name, kind))]


@dataclass(frozen=True)
class WinRateTarget:
    """The bots should win a share of the games in this range. It is over if they win too many."""

    low: float
    high: float
    tolerance = 0.0

    @classmethod
    def parse(cls, text: str) -> WinRateTarget:
        """Read `60`, `60%`, `0.6` or `50-70`. A single rate allows a few points either way."""
        found = _RATES.fullmatch(text.strip())
        typed = [one for one in (found[1], found[3]) if one] if found else []
        are_shares = "%" not in text and "." in "".join(typed) and max(map(float, typed)) <= 1
        rates = sorted(float(one) / (1 if are_shares else 100) for one in typed)
        if not rates or rates[-1] > 1:
            raise KibitzError(
                f"--win-rate is a percentage such as 60, or a range such as 50-70, "
                f"not {quoted(text)}."
            )
        slack = _WIN_RATE_SLACK * (rates[0] == rates[-1])
        return cls(max(rates[0] - slack, 0), min(rates[-1] + slack, 1))

    @property
    def margin(self) -> float:
        return min((_log_odds(self.high) - _log_odds(self.low)) / 4, 0.1)

    def read(self, results: Results) -> Reading:
        """It is in log odds, in which the gap between two bots changes least with the rules."""
        _require_allies(results.main)
        won = _log_odds(results.main.mean("won"))
        over = won - _log_odds(self.high) if self.high < 1 else -1
        return Reading(over, _log_odds(self.low) - won if self.low > 0 else -1)

    def evaluate(self, totals: Totals) -> GoalResult:
        won = totals.sums["won"].share()
        low, high = won.interval()
        verdict: Verdict = "flaw" if high < self.low or low > self.high else "inconclusive"
        verdict = "sound" if self.low <= low and high <= self.high else verdict
        text = f"the bots win {describe(won, 'of games')}; "
        text += f"the goal is {100 * self.low:g} to {100 * self.high:g}%"
        return GoalResult("win-rate", verdict, text)


Target = CardTarget | WinRateTarget


def outliers(results: Results, *, with_doubts: bool = False) -> dict[tuple[str, str], Finding]:
    """Return the findings of cards that are out of line, by kind and name."""
    verdicts = ("flaw", "inconclusive") if with_doubts else ("flaw",)
    found = (one for one in judged_cards(results) if one.kind in (STRONG, WEAK))
    return {(one.kind, one.subject): one for one in found if one.verdict in verdicts}


def _require_allies(totals: Totals) -> None:
    title = totals.variant.spec.title
    if totals.sums["contested"].y:
        raise KibitzError(
            f"--win-rate is for a co-operative or solo game, and in {title} some players win "
            "while others lose. To even out their chances, use --fair."
        )
    if totals.for_points:
        raise KibitzError(f"{title} is played for points, so it has no win rate to aim for.")


def _log_odds(share: float) -> float:
    """A share is drawn in a little from 0 and 1, so that its odds are finite."""
    return math.log((share + _RAREST) / (1 - share + _RAREST))
