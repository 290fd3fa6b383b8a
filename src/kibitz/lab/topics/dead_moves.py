"""Does each kind of move earn its place?"""

from __future__ import annotations

from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.option_dependent import option_dependent
from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.statistics import Estimate, Verdict, judge, share_of
from kibitz.lab.measure.strategies import Strategy, move_bans
from kibitz.lab.report.model import Column, Finding, ReportTable, Section, TableRow, describe

KIND = "dead-move"
_COMMON, _RARE = 0.4, 0.1  # of its share if each kind were chosen equally
_WORTHWHILE = 0.2  # of a fair share of the wins, or of the scores' spread
_UNSEEN = 0.02  # of games


def section(study: Results, alpha: float) -> Section:
    sums, budget = study.main.sums, study.main.series.simulations
    habits, rows, findings = move_bans(study.variant.rules), [], []
    for habit in habits:
        kind, whole, edge = (
            habit.banned,
            habit.kind == "never",
            study.edge(Treatment(budget, budget, habit)),
        )
        legal, chosen = sums["legal", kind].share() if whole else None, sums["chosen", kind].share()
        note = ""
        if chosen.games:
            findings.append(_finding(study, habit, edge, alpha / len(habits)))
        elif not legal:
            continue
        elif legal.value:
            note = "never open beside another kind"
        elif kind in option_dependent(study.variant).verbs:
            note = "needs another option"
        else:
            findings.append(_never_legal(study, kind, alpha / len(habits)))
        rows.append(TableRow(kind, [legal, chosen, edge if chosen.games else None], note))
    last = Column("If forbidden", "number" if study.for_points else "points", 0)
    change = " in the score" if study.for_points else ", in points, in the wins"
    columns = [Column("Legal"), Column("Chosen"), last]
    note = (
        "Legal is of all decisions, and chosen of those that offered another kind of move too. "
        f"The last column is the change{change} of one bot that may not choose it."
    )
    table = ReportTable("moves", "Each kind of move", columns, rows, note)
    return Section("moves", "Moves", [table], findings)


def _finding(study: Results, habit: Strategy, edge: Estimate, alpha: float) -> Finding:
    """It is dead if it is seldom chosen and not missed, or if a bot does better without it."""
    sums, kind = study.main.sums, habit.banned
    chosen, even = sums["chosen", kind].share(), sums["even", kind].ratio().value
    rare = judge(chosen, _COMMON * even, _RARE * even, alpha / 2)
    idle = judge(edge, -_WORTHWHILE * study.stake, 0, alpha / 2)
    trap = judge(edge, 0, _WORTHWHILE * study.stake, alpha / 2)
    low, high = edge.interval()
    verdict: Verdict
    if trap.verdict == "flaw" and chosen.value < even:
        verdict, opening = "flaw", "only does harm"
    elif high < 0:
        verdict, opening = "sound", "earns its place"
    elif rare.verdict == idle.verdict == "flaw":
        verdict, opening = "flaw", "is dead weight" if rare.size > 1 else "adds little"
    elif "sound" in (rare.verdict, idle.verdict) and (low <= 0 or chosen.value >= even):
        verdict, opening = "sound", "gets used"
    else:
        verdict, opening = "inconclusive", "may add little"
    name = f"{'a high ' * (habit.kind == 'never high')}“{habit.verb}”"
    change = f"wins by {describe(edge, unit='points')} points"
    if study.for_points:
        change = f"score by {describe(edge, unit='number')}"
    text = (
        f"{name} {opening}: bots choose it {describe(chosen, 'of the times that they could')}, and "
        f"forbidding it changes a bot's {change}"
    )
    more, example = max(rare.more, idle.more, trap.more if low > 0 else 1), [("declined", kind)]
    return Finding(KIND, verdict, text, "moves", max(rare.size, 0.5), more, example, kind)


def _never_legal(study: Results, kind: str, alpha: float) -> Finding:
    games = share_of(0, study.main.games)
    verdict, size, more = judge(games, _UNSEEN, 0, alpha)
    text = f"“{kind}” never comes up: it is legal in {describe(games, 'of games')}"
    return Finding(KIND, verdict, text, "moves", size, more, subject=kind)
