"""Does the lead change hands, and when is the game decided?"""

import math
from dataclasses import replace

from kibitz.lab.measure.recording.recorder import LEADER_SAMPLES, QUARTER
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Column, Finding, Recheck, ReportTable, Section, TableRow
from kibitz.lab.topics.judge import judge

_TITLE = "Leads and comebacks"
_FEW_GAMES = (
    0.02  # A point of the game is left out if so small a share of games has a leader there.
)
_HARMLESS, _SERIOUS = 0.55, 0.7  # shares of the way from luck alone to always finishing first


def section(results: Results, alpha: float) -> Section:
    totals, sums = results.main, results.main.sums
    if results.variant.spec.teams or totals.teams:
        note = "The lead is followed seat by seat, which says nothing about teams."
        return Section("drama", _TITLE, [], note=note)
    if results.cooperative or not any(sums["leader", n].n for n in range(len(LEADER_SAMPLES))):
        why = "the players are not rivals" if results.cooperative else "nobody leads before the end"
        return Section("drama", _TITLE, [], note=f"There is no lead to follow: {why}.")
    rows = [
        TableRow(f"{progress:.0%} of the way through", [_leader_success(totals, sample)])
        for sample, progress in enumerate(LEADER_SAMPLES)
        if sums["leader", sample].n > _FEW_GAMES * totals.games or sample == QUARTER
    ]
    early, fair = _leader_success(totals, QUARTER), 0 if totals.for_points else results.fair_share
    if totals.for_points:
        title, column = "How far above the mean score the leader ends", "Of the top margin"
        outcome = f"ends with {describe(early, 'of the top margin')} over the table's mean score"
        outcome += "; luck alone gives 0%"
    else:
        title, column = "How often the leader goes on to win", "Wins"
        outcome = f"wins {describe(early, 'of games')}; a fair share is {percent(fair)}"
    leaders = ReportTable("leaders", title, [Column(column, baseline=fair)], rows, _basis(results))
    decided = replace(sums["decided"].ratio(), bounds=(0, 1))
    rows = [
        TableRow("Comebacks", [sums["comeback"].share()], "the winner was behind at half way"),
        TableRow("Decided at", [decided], "how far through the winner takes the lead for good"),
    ]
    comebacks = ReportTable("comebacks", "When the game turns", [Column("Share")], rows)
    rows = [TableRow("Lead changes in a game", [sums["lead changes"].ratio()])]
    changes = ReportTable("changes", "How often it turns", [Column("Mean", "number")], rows)

    harmless, serious = (fair + part * (1 - fair) for part in (_HARMLESS, _SERIOUS))
    verdict, severity = judge(early, harmless, serious, alpha)
    headlines = {"flaw": "the leader runs away", "sound": "an early lead does not settle the game"}
    text = headlines.get(verdict, "the leader may run away")
    text += f": whoever leads a quarter of the way through {outcome}"
    tags = ["comeback" if verdict == "sound" else "decided early"]
    searched = results.searched
    recheck = (
        Recheck(_leader_success(searched, QUARTER), "", harmless, serious) if searched else None
    )
    findings = [Finding("runaway-leader", verdict, text, "leaders", severity, tags, "", recheck)]
    return Section("drama", _TITLE, [leaders, comebacks, changes], findings if early.games else [])


def _leader_success(totals: Totals, sample: int) -> Estimate:
    """Return the leader's wins or, in a game for points, its final margin over the top scorer's."""
    sums = totals.sums["leader", sample]
    if not totals.for_points:
        return sums.share()
    ratio = sums.ratio()  # A few games that all went one way must not give an error of zero.
    return replace(ratio, error=math.hypot(ratio.error, 1 / max(sums.n, 1)), bounds=(-math.inf, 1))


def _basis(results: Results) -> str:
    spec = results.variant.spec
    if spec.defines("estimate"):
        return "The leader is by the game's own estimate(), with every secret counted."
    by_score = "the score so far, or failing that by " * spec.defines("score")
    if results.main.experiment.is_compiled():
        return f"The leader is by {by_score}each seat's prospects, as the bots have learnt them."
    return f"The leader is by {by_score}how often each seat wins in simulations from there."
