"""Is each kind of move ever worth making?"""

from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.option_dependent import option_dependent
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate, share_of
from kibitz.lab.measure.strategies import Strategy, move_bans
from kibitz.lab.report.formatting import describe
from kibitz.lab.report.model import (
    Column,
    Finding,
    Recheck,
    ReportTable,
    Section,
    TableRow,
    Verdict,
)
from kibitz.lab.topics.judge import judge

KIND = "dead-move"
_COMMON, _RARE = 0.4, 0.1  # shares of what a kind of move would get if all were chosen equally
_WORTHWHILE = 0.2  # in units of `Results.scale`
_SELDOM_LEGAL = 0.02  # a share of the games


def section(results: Results, alpha: float) -> Section:
    sums, usual = results.main.sums, results.player
    bans, rows, findings = list(move_bans(results.variant.spec)), [], []
    for ban in bans:
        kind, gain, note = ban.banned, results.gain(Treatment(usual, usual, ban)), ""
        legal = sums["legal", kind].share() if ban.kind == "never" else None
        chosen = sums["chosen", kind].share()
        if 0 < chosen.games < _SELDOM_LEGAL * results.main.games / 2:
            note = "seldom comes up"
        elif chosen.games:
            findings.append(_finding(results, ban, gain, alpha / len(bans)))
        elif not legal:
            continue
        elif legal.value:
            note = "never open beside another kind"
        elif results.picks and results.picks.sums["legal", kind].y:
            note = "comes up only with choices that bots do not make"
        elif kind in option_dependent(results.variant).verbs:
            note = "needs another option"
        else:
            findings.append(_never_legal(results, kind, alpha / len(bans)))
        rows.append(TableRow(kind, [legal, chosen, gain if chosen.games else None], note))
    for_points = results.main.for_points
    last = Column("If forbidden", "number" if for_points else "points", 0)
    change = " in the score" if for_points else ", in points, in the wins"
    columns = [Column("Legal"), Column("Chosen"), last]
    note = (
        "Legal is of all decisions, and chosen of those that offered another kind of move too. "
        f"The last column is the change{change} of one bot that may not choose it."
    )
    table = ReportTable("moves", "Each kind of move", columns, rows, note)
    return Section("moves", "Moves", [table], findings)


def _finding(results: Results, ban: Strategy, gain: Estimate, alpha: float) -> Finding:
    """A move is dead if it is seldom chosen and not missed, or if a bot does better without it."""
    totals, kind = results.main, ban.banned
    chosen, expected = totals.sums["chosen", kind].share(), totals.mean(("expected", kind))
    rare = judge(chosen, _COMMON * expected, _RARE * expected, alpha / 2)
    useless = judge(gain, -_WORTHWHILE * results.scale, 0, alpha / 2)
    harmful = judge(gain, 0, _WORTHWHILE * results.scale, alpha / 2)
    low, high = gain.interval()
    verdict: Verdict
    if harmful.verdict == "flaw" and chosen.value < expected:
        verdict, headline = "flaw", "only does harm"
    elif high < 0:
        verdict, headline = "sound", "earns its place"
    elif rare.verdict == useless.verdict == "flaw":
        verdict, headline = "flaw", "is dead weight" if rare.severity > 1 else "adds little"
    elif "sound" in (rare.verdict, useless.verdict) and (low <= 0 or chosen.value >= expected):
        verdict, headline = "sound", "gets used"
    else:
        verdict, headline = "inconclusive", "may add little"
    name = f"{'a high ' * (ban.kind == 'never high')}“{ban.verb}”"
    change = f"wins by {describe(gain, unit='points')} points"
    if totals.for_points:
        change = f"score by {describe(gain, unit='number')}"
    text = (
        f"{name} {headline}: bots choose it {describe(chosen, 'of the times that they could')}, "
        f"and forbidding it changes a bot's {change}"
    )
    severity, tags, recheck = max(rare.severity, 0.5), [("declined", kind)], None
    if results.searched and rare.verdict == "flaw":
        searched = results.searched.sums["chosen", kind].share()
        recheck = Recheck(searched, "of those times", _COMMON * expected, _RARE * expected)
    return Finding(KIND, verdict, text, "moves", severity, tags, kind, recheck)


def _never_legal(results: Results, kind: str, alpha: float) -> Finding:
    games = share_of(0, results.main.games)
    verdict, severity = judge(games, _SELDOM_LEGAL, 0, alpha)
    text = f"“{kind}” never comes up: it is legal in {describe(games, 'of games')}"
    return Finding(KIND, verdict, text, "moves", severity, subject=kind)
