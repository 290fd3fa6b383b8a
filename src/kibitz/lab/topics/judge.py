"""Decides whether an estimate shows a flaw, shows that there is none, or needs more games."""

from typing import NamedTuple

from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.model import Verdict


class Judgement(NamedTuple):
    verdict: Verdict
    severity: float  # 0 is harmless, and 1 is serious
    games_factor: float = 1  # This many times the games would settle an inconclusive verdict.


def judge(estimate: Estimate, harmless: float, serious: float, alpha: float) -> Judgement:
    """A flaw is significantly past `harmless`, and looks at least half way to `serious`.

    That test is one-sided, at `alpha`. An estimate is sound if it is surely short of `serious`.
    """

    def scaled(value: float) -> float:
        return (value - harmless) / (serious - harmless)

    severity = scaled(estimate.value)
    low = min(map(scaled, estimate.interval(2 * alpha)))
    high = max(map(scaled, estimate.interval()))
    if estimate.games > 1 and low > 0 and severity >= 0.5:
        return Judgement("flaw", severity)
    if estimate.games > 1 and high < 1:
        return Judgement("sound", severity)
    too_wide = (
        (severity - low) / severity if severity >= 0.5 else (high - severity) / (1 - severity)
    )
    return Judgement("inconclusive", severity, 1.5 * max(too_wide, 1) ** 2)
