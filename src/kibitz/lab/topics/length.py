"""How long does a game take, how does it end, and can it fail to?"""

from __future__ import annotations

from kibitz.lab.measure.metrics import MAX_MOVES
from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.statistics import judge, share_of
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.model import Column, Finding, ReportTable, Section, TableRow, describe

KIND = "stalls"
_HARMLESS, SERIOUS = 0.005, 0.03  # of games
_HARMLESS_BY_HABIT, _SERIOUS_BY_HABIT = 0.02, 0.15  # beyond that


def section(study: Results, alpha: float) -> Section:
    totals, sums = study.main, study.main.sums
    rows = [TableRow(name.capitalize(), [sums[name].ratio()]) for name in ("moves", "rounds")]
    note = "A round ends when the turn comes back to someone who has had one."
    lengths = ReportTable("length", "The mean game", [Column("Mean", "number")], rows, note)
    outcomes = {"tied": "The win is shared", "unwon": "Nobody wins", "capped": "It hits a cap"}
    rows = [TableRow(label, [sums[name].share()]) for name, label in outcomes.items()]
    rows[:0] = [
        TableRow(f"Ends with “{reason}”", [share_of(count, totals.games)])
        for reason, count in totals.reasons.most_common()
    ]
    note = (
        "A cap is an ending that is there to stop a long game, such as a turn limit. "
        f"The lab also stops any game at {MAX_MOVES:,} moves."
    )
    endings = ReportTable("endings", "How games end", [Column("Games")], rows, note)
    findings = [finding(totals, alpha / 2), *_by_habit(study, alpha / 4), *_unwon(study, alpha / 4)]
    tables = [lengths, endings]
    return Section("length", "Length and endings", tables, findings, lengths=totals.lengths)


def finding(totals: Totals, alpha: float) -> Finding:
    capped = totals.sums["capped"].share()
    verdict, size, more = judge(capped, _HARMLESS, SERIOUS, alpha)
    opening = {"flaw": "games stall", "sound": "games seldom stall"}.get(verdict, "games may stall")
    how = f"end only with “{totals.cap}”" if totals.cap else "hit a cap"
    text = f"{opening}: {describe(capped, 'of them')} {how}"
    return Finding(KIND, verdict, text, "endings", size, more, ["capped"])


def _unwon(study: Results, alpha: float) -> list[Finding]:
    """Allies may be meant to lose often, but not always. A game for points needs no winner."""
    lost = study.main.sums["all lose"].share()
    harmless, serious = (0.9, 1.0) if study.together else (0.35, 0.65)
    verdict, size, _ = judge(lost, harmless, serious, alpha)
    text = f"nobody wins {describe(lost, 'of games')}"
    found = Finding("no-winner", verdict, text, "endings", size, example=["unwon"])
    return [found] if verdict == "flaw" and not study.for_points else []


def _by_habit(study: Results, alpha: float) -> list[Finding]:
    """The habit that stalls most, if one surely makes it worse."""
    trials = [trial for trial in study.main.trials if trial.habit and not trial.habit.banned]
    found, usual = [], study.main.sums["capped"].share().interval()[1]
    harmless, serious = usual + _HARMLESS_BY_HABIT, usual + _SERIOUS_BY_HABIT
    for trial in trials:
        capped = study.main.trials[trial].capped.share()
        verdict, size, _ = judge(capped, harmless, serious, alpha / len(trials))
        text = f"a single player who {trial.habit} makes {describe(capped, 'of games')} hit a cap"
        example = [(trial, "capped")]
        if verdict == "flaw":
            found.append(Finding(KIND, verdict, text, "habits", size, 1, example, "by habit"))
    return sorted(found, key=lambda one: -one.size)[:1]
