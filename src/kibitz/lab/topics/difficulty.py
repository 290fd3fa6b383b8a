"""How hard is a game that allies, or one player alone, win or lose against the rules?"""

from collections.abc import Sequence
from typing import NamedTuple

from kibitz.lab.measure.events import declared_events
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import describe, format_estimate, percent
from kibitz.lab.report.model import Column, Finding, Recheck, ReportTable, Section, TableRow
from kibitz.lab.topics.judge import judge
from kibitz.util.text import counted, listed

KIND = "too-easy"
_HARMLESS, _SERIOUS = 0.85, 0.99  # shares of the games that the usual bots win
_SUGGESTED = "60"  # the win rate that a report offers to tune for


class _Level(NamedTuple):
    name: str
    wins: Estimate
    score: Estimate


def section(results: Results, alpha: float) -> Section:
    """The report shows the table of levels above its findings, with every player count in it."""
    if not results.cooperative or _is_for_points(results):
        return Section("difficulty", "Difficulty", [])
    won, searched = results.main.sums["won"].share(), results.searched
    verdict, severity = judge(won, _HARMLESS, _SERIOUS, alpha)
    headlines = {"flaw": "the game is nearly always won", "sound": "the game can be lost"}
    text = f"{headlines.get(verdict, 'the game may be too easy')}: "
    text += f"the bots win {describe(won, 'of games')}, and random play "
    text += describe(_levels(results)[0].wins)
    recheck = Recheck(searched.sums["won"].share(), "", _HARMLESS, _SERIOUS) if searched else None
    remedy = ["tune", "--win-rate", _SUGGESTED] * bool(results.variant.options)
    found = Finding(KIND, verdict, text, "levels", severity, ["won"], "", recheck, remedy)
    return Section("difficulty", "Difficulty", [], [found])


def table(counts: Sequence[Results]) -> ReportTable:
    """Give how each level of bot fares, at each of these player counts."""
    levels = {results: {one.name: one for one in _levels(results)} for results in counts}
    fullest = sorted(levels.values(), key=len, reverse=True)
    names = list(dict.fromkeys(name for found in fullest for name in found))
    for_points = all(map(_is_for_points, counts))
    columns = [Column(name, "number" if for_points else "share") for name in names]
    most = max(results.player.effort for results in counts)
    rows = [
        TableRow(
            counted(results.variant.players, "player"),
            [(one := found.get(n)) and (one.score if for_points else one.wins) for n in names],
            "the bots had a shorter course, and may win less" * (results.player.effort < most),
        )
        for results, found in levels.items()
    ]
    note = "Every seat has the same bot."
    if counts[0].main.experiment.is_compiled():
        note += " The levels play by what they have learnt alone. At a table they search as well."
    title = f"{'The mean score of' if for_points else 'How often'} each level of bot"
    return ReportTable("levels", title + " wins" * (not for_points), columns, rows, note)


def headline(results: Results) -> str:
    (first, *others), players = _levels(results), counted(results.variant.players, "player")
    if _is_for_points(results):
        first_figure, *figures = (
            format_estimate(one.score, "number")[0] for one in (first, *others)
        )
        opening = f"random play scores {first_figure} on average"
    else:
        first_figure, *figures = (percent(one.wins.value) for one in (first, *others))
        opening = f"random play wins {first_figure} of games"
    rest = (f"{one.name} {figure}" for one, figure in zip(others, figures, strict=True))
    return f"With {players} {listed([opening, *rest])}."


def _levels(results: Results) -> list[_Level]:
    main, usual = results.main, results.player
    steps = [(step.subject.name, main.treatments[step]) for step in results.ladder]
    levels = [_Level(name, totals.won.share(), totals.scores.ratio()) for name, totals in steps]
    name = "strong" if usual.name == "learnt:0" else usual.name
    levels.append(_Level(name, main.sums["won"].share(), main.sums["mean score"].ratio()))
    if top := results.top_rung if not main.experiment.is_compiled() else None:
        totals = main.treatments[top]
        levels.append(_Level(top.subject.name, totals.won.share(), totals.scores.ratio()))
    return levels


def _is_for_points(results: Results) -> bool:
    """A game whose only ending everyone wins is played for its score."""
    spec = results.variant.spec
    endings = sum(event.ends_game for event in declared_events(spec))
    always_won = all(one.wins.value == 1 for one in _levels(results) if one.wins.games)
    return spec.aim == "score" or (spec.defines("score") and endings == 1 and always_won)
