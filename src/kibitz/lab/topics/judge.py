"""Decides whether an estimate shows a flaw, shows that there is none, or needs more games."""

from dataclasses import replace
from typing import NamedTuple

from kibitz.lab.measure.statistics import ALPHA, Estimate
from kibitz.lab.report.formatting import describe
from kibitz.lab.report.model import Finding, Verdict

_FEWEST = 10  # games, for a second opinion


class Judgement(NamedTuple):
    verdict: Verdict
    severity: float  # 0 is harmless, and 1 is serious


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
    return Judgement("inconclusive", severity)


def with_second_opinion(finding: Finding) -> Finding:
    """A flaw is in doubt if bots that search surely do not show it. They play only a few games."""
    if finding.verdict != "flaw" or not finding.recheck or finding.recheck.estimate.games < _FEWEST:
        return finding
    estimate, of, harmless, serious, unit = finding.recheck
    half_way = (harmless + serious) / 2
    verdict = judge(estimate, harmless, half_way, ALPHA / 2).verdict
    figure = describe(estimate, of, unit)
    if verdict == "flaw":
        return replace(finding, text=f"{finding.text}. Bots that search agree, with {figure}")
    if verdict == "sound":
        text = f"{finding.text}. But bots that search do not bear this out, with {figure}"
        return replace(finding, verdict="inconclusive", text=text)
    return finding
