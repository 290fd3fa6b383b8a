"""Is there a simple way to play that does as well as thinking?"""

from __future__ import annotations

from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.statistics import ALPHA, Estimate, judge
from kibitz.lab.measure.strategies import Strategy
from kibitz.lab.report.model import (
    Column,
    Finding,
    ReportTable,
    Section,
    TableRow,
    describe,
    percent,
)
from kibitz.lab.topics import skill

KIND = "dominant-strategy"
_SERIOUS_EDGE = 0.4  # of a fair share of the wins, or of the scores' spread
_HARMLESS_LOSS = 0.25  # likewise
_SETTLES, _AGREES = 0.5, 0.85  # of choices, for a habit to be all there is to the game


def section(study: Results, alpha: float) -> Section:
    retested = [trial for trial in study.main.trials if trial.habit and not trial.habit.banned]
    rows = []
    for trial in [*retested, *(trial for trial in study.screen.trials if trial not in retested)]:
        totals = (study.main if trial in retested else study.screen).trials[trial]
        if study.for_points:
            result: Estimate | None = totals.rewards.ratio()
        elif trial in retested:
            result = study.wins(trial)
        else:
            result = None if study.together else totals.of_won.share()
        figures = [result, totals.settled.share(), totals.capped.share()]
        label = str(trial.habit)
        rows.append(
            TableRow(label[0].upper() + label[1:], figures, "retested" * (trial in retested))
        )
    wins = Column("Does better" if study.together else "Wins", mark=study.fair)
    first = Column("Mean score", "number") if study.for_points else wins
    columns = [first, Column("Choices settled"), Column("Hits a cap")]
    note = (
        "One bot keeps the habit, and searches where the habit leaves it a choice. All were tried "
        "briefly; the likeliest to win or to stall were retested on fresh games."
    )
    table = ReportTable("habits", "A player with one habit", columns, rows, note)
    found = [
        _finding(study, trial, alpha / 2 / len(retested))
        for trial in retested
        if _result(study, trial).games
    ]
    found.sort(key=lambda one: (one.verdict != "flaw", one.verdict == "sound", -one.size))
    return Section("habits", "Simple strategies", [table] if rows else [], found[:1])


def _result(study: Results, trial: Treatment) -> Estimate:
    return study.edge(trial) if study.for_points else study.wins(trial)


def _figures(study: Results, trial: Treatment) -> str:
    if study.for_points:
        change = describe(study.edge(trial), "a game", "number")
        return f"a player who {trial.habit} changes their score by {change} from search's"
    wins, fair = describe(study.wins(trial), study.counted_in(trial)), percent(study.fair)
    does = "does better on" if study.together else "wins"
    return f"a player who {trial.habit} {does} {wins} against search; fair is {fair}"


def _finding(study: Results, trial: Treatment, alpha: float) -> Finding:
    """A habit dominates if it beats search, or if it is all that search does anyway."""
    totals, edge, figures = study.main.trials[trial], study.edge(trial), _figures(study, trial)
    settled, agreed = totals.settled.share(), totals.agreed.share()
    beats = judge(edge, 0, _SERIOUS_EDGE * study.stake, alpha)
    holds = judge(edge, -_HARMLESS_LOSS * study.stake, 0, alpha)
    example = [(trial, "won"), (trial, "any")]

    # A weak search is helped by any sound habit. It dominates only if more thought does no better.
    outdone = _result(study, study.ladder[-1]).value > _result(study, trial).value
    if beats.verdict == "flaw" and not outdone:
        text = f"a simple strategy beats thinking: {figures}"
        return Finding(KIND, "flaw", text, "habits", beats.size, example=example)
    skilful = skill.finding(study, ALPHA).size < 0.5
    simple = trial.habit != Strategy("greedy")  # which may weigh as much as a search does
    enough = settled.value >= _SETTLES and agreed.value >= _AGREES and holds.verdict != "sound"
    if skilful and simple and enough:
        verb = "is" if holds.verdict == "flaw" else "may be"
        text = (
            f"a simple strategy {verb} all that it takes: {figures}. The habit settles "
            f"{describe(settled, 'of choices')}, and search agrees with "
            f"{describe(agreed, 'of those')}"
        )
        return Finding(KIND, holds.verdict, text, "habits", settled.value, holds.more, example)
    if beats.verdict == "inconclusive":
        text = f"a simple strategy may beat thinking: {figures}"
        return Finding(KIND, "inconclusive", text, "habits", beats.size, beats.more, example)
    opening = "more thought beats" if beats.verdict == "flaw" else "thinking holds its own against"
    text = f"{opening} each simple strategy that was tried. At best, {figures}"
    return Finding(KIND, "sound", text, "habits", beats.size, example=example)
