"""Does the lead change hands, and when is the game decided?"""

from __future__ import annotations

from dataclasses import replace

from kibitz.lab.measure.metrics import LEADER_SAMPLES
from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.statistics import judge
from kibitz.lab.measure.totals import QUARTER
from kibitz.lab.report.model import (
    Column,
    Finding,
    ReportTable,
    Section,
    TableRow,
    describe,
    percent,
)

_TITLE = "Leads and comebacks"
_FEW = 0.02  # of games: a point at which so few have a leader is left out
_HARMLESS, _SERIOUS = 0.55, 0.7  # of the way from a fair share to winning every game


def section(study: Results, alpha: float) -> Section:
    sums, fair = study.main.sums, study.fair
    if study.together or not any(sums["leader", mark].n for mark in range(len(LEADER_SAMPLES))):
        why = "the players are not rivals" if study.together else "nobody leads before the end"
        return Section("drama", _TITLE, [], note=f"There is no lead to follow: {why}.")
    rows = [
        TableRow(f"{mark:.0%} of the way through", [sums["leader", number].share()])
        for number, mark in enumerate(LEADER_SAMPLES)
        if sums["leader", number].n > _FEW * study.main.games or number == QUARTER
    ]
    title = "How often the leader goes on to win"
    leaders = ReportTable("leaders", title, [Column("Wins", mark=fair)], rows, _basis(study))
    decided = replace(sums["decided"].ratio(), bounds=(0, 1))
    rows = [
        TableRow("Comebacks", [sums["comeback"].share()], "the winner was behind at half way"),
        TableRow("Decided at", [decided], "how far through the winner takes the lead for good"),
    ]
    turns = ReportTable("comebacks", "When the game turns", [Column("Share")], rows)
    rows = [TableRow("Lead changes in a game", [sums["lead changes"].ratio()])]
    changes = ReportTable("changes", "How often it turns", [Column("Mean", "number")], rows)

    early = sums["leader", QUARTER].share()
    harmless, serious = (fair + part * (1 - fair) for part in (_HARMLESS, _SERIOUS))
    verdict, size, more = judge(early, harmless, serious, alpha)
    opening = {"flaw": "the leader runs away", "sound": "an early lead can be caught"}
    text = (
        f"{opening.get(verdict, 'the leader may run away')}: whoever leads a quarter of the way "
        f"through wins {describe(early, 'of games')}; a fair share is {percent(fair)}"
    )
    example = ["comeback" if verdict == "sound" else "wire to wire"]
    findings = [Finding("runaway-leader", verdict, text, "leaders", size, more, example)]
    return Section("drama", _TITLE, [leaders, turns, changes], findings if early.games else [])


def _basis(study: Results) -> str:
    rules = study.variant.rules
    if rules.defines("estimate"):
        return "The leader is by the game's own estimate(), with every secret counted."
    by_score = "the score so far, or failing that by " * rules.defines("score")
    return f"The leader is by {by_score}how often each seat wins in the bots' simulations."
