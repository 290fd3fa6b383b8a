"""Does it matter where you sit, or when you first move?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.statistics import Estimate, Judgement, judge
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.model import (
    Column,
    Finding,
    ReportTable,
    Section,
    TableRow,
    describe,
    percent,
)

KIND = "seat-advantage"
_SERIOUS_LEAD = 0.1  # of the scores' spread; for two seats, the same as 5 points of wins
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class _Test(NamedTuple):
    place: int | None  # None: the early half against the late
    estimate: Estimate
    judgement: Judgement


def section(study: Results, alpha: float) -> Section:
    if study.together:
        note = "Nobody wins at another's cost, so no seat can be favoured."
        return Section("fairness", "Fairness", [], note=note)
    axes = study.main.axes
    findings = [finding(study.main, axis, alpha / len(axes)) for axis in axes]
    return Section("fairness", "Fairness", [_table(study.main, axis) for axis in axes], findings)


def tolerance(totals: Totals) -> float:
    """How far from a fair share of the wins is serious, or in a game for points, from the mean."""
    if totals.for_points:
        return _SERIOUS_LEAD * totals.spread
    return min(0.2 / totals.series.variant.players, 0.05)


def advantage(totals: Totals, axis: str, place: int) -> Estimate:
    """How far a place is above fair, in what the game is played for."""
    if totals.for_points:
        return totals.sums[axis, place, "lead"].ratio()
    share = totals.sums[axis, place].share()
    return Estimate(share.value - 1 / totals.series.variant.players, share.games, share.error)


def finding(totals: Totals, axis: str, alpha: float) -> Finding:
    if totals.for_points:
        return _by_score(totals, axis, alpha)
    players = totals.series.variant.players
    tests, fair = list(_tests(totals, axis, alpha)), 1 / players
    places = sorted((t for t in tests if t.place is not None), key=lambda t: t.estimate.value)
    flaws = [test for test in tests if test.judgement.verdict == "flaw"]
    doubts = [test for test in places if test.judgement.verdict == "inconclusive"]
    games = "games" if not totals.sums["unwon"].y else "the games that someone wins"
    what = "seat" if axis == "seat" else "place in the opening order"

    def name(test: _Test) -> str:
        return _name(totals, axis, test.place or 0)

    def wins(test: _Test, of: str = "") -> str:
        return f"{name(test)} wins {describe(test.estimate, of)}"

    def besides(lead: _Test) -> str:
        """The next that errs the same way, if one surely does, and the far extreme."""
        if players == 2:
            return ""
        _, second, *_, far = places if lead.estimate.value < fair else places[::-1]
        also = f" and {name(second)} {describe(second.estimate)}"
        alike = second in flaws and (second.estimate.value < fair) == (lead.estimate.value < fair)
        return f"{also * alike}, against {describe(far.estimate)} for {name(far)}"

    worst, best = places[0], places[-1]
    if not places[0].estimate.games:
        text = f"no game was won, so nothing shows whether any {what} is favoured"
        return Finding(KIND, "inconclusive", text, axis, more=10, subject=axis)
    if not flaws:
        text = f"{wins(best, f'of {games}')} and {wins(worst)}; fair is {percent(fair)}"
        if not doubts:
            return Finding(KIND, "sound", f"no {what} is much favoured: {text}", axis, subject=axis)
        more = max(test.judgement.more for test in doubts)
        text = f"a {what} may or may not be favoured: {text}"
        return Finding(KIND, "inconclusive", text, axis, more=more, subject=axis)
    lead = max(flaws, key=lambda test: (test.place is not None, test.judgement.size))
    if lead.place is None:
        half = "seats" if axis == "seat" else "to move"
        text = (
            f"the first {players // 2} {half} take {describe(lead.estimate, 'of the wins')} that "
            f"go to them or to the last {players // 2}; fair is 50%"
        )
    else:
        text = f"{wins(best if players == 2 else lead, f'of {games}')}{besides(lead)}"
        text += f"; fair is {percent(fair)}"
    size = max(test.judgement.size for test in flaws)
    return Finding(KIND, "flaw", text, axis, size, example=[(axis, best.place)], subject=axis)


def _by_score(totals: Totals, axis: str, alpha: float) -> Finding:
    tests = list(_tests(totals, axis, alpha))
    verdicts = {test.judgement.verdict for test in tests}
    worst, *_, best = sorted(tests, key=lambda test: test.estimate.value)
    what = "seat" if axis == "seat" else "place in the opening order"
    text = "beside the table's mean, " + " and ".join(
        f"{_name(totals, axis, test.place or 0)} scores {describe(test.estimate, unit='number')}"
        for test in (best, worst)
    )
    if "flaw" in verdicts:
        size = max(test.judgement.size for test in tests)
        text = f"a {what} is favoured: {text}"
        return Finding(KIND, "flaw", text, axis, size, example=[(axis, best.place)], subject=axis)
    if "inconclusive" in verdicts:
        more = max(test.judgement.more for test in tests)
        text = f"a {what} may or may not be favoured: {text}"
        return Finding(KIND, "inconclusive", text, axis, more=more, subject=axis)
    return Finding(KIND, "sound", f"no {what} is much favoured: {text}", axis, subject=axis)


def _tests(totals: Totals, axis: str, alpha: float) -> Iterator[_Test]:
    players = totals.series.variant.players
    each = alpha / 2 / (1 if players == 2 else players + (players > 3))  # two seats are one test

    def test(place: int | None, estimate: Estimate, fair: float, serious: float) -> _Test:
        sides = (judge(estimate, fair, fair + side, each) for side in (serious, -serious))
        return _Test(place, estimate, max(sides, key=lambda judgement: judgement.size))

    for place in range(players):
        if totals.for_points:
            yield test(place, advantage(totals, axis, place), 0, tolerance(totals))
        else:
            yield test(place, totals.sums[axis, place].share(), 1 / players, tolerance(totals))
    if players > 3 and not totals.for_points:  # a slope may show here before any one seat does
        yield test(None, totals.sums[axis, "early"].share(), 0.5, 0.05)


def _name(totals: Totals, axis: str, place: int) -> str:
    variant = totals.series.variant
    if axis == "seat" and variant.rules.seat_names[place:]:
        return f"{variant.rules.seat_names[place]} (seat {place + 1})"
    ordinal = _ORDINALS[place] if _ORDINALS[place:] else f"{place + 1}th"
    ordinal = "last" if place == variant.players - 1 > 1 else ordinal
    return f"the {ordinal} seat" if axis == "seat" else f"whoever moves {ordinal}"


def _table(totals: Totals, axis: str) -> ReportTable:
    players, sums = totals.series.variant.players, totals.sums
    scored = axis == "seat" and totals.series.variant.rules.defines("score")
    columns = [Column("Wins", mark=1 / players), *[Column("Mean score", "number")] * scored]
    columns += [Column("Score above the mean", "number")] * totals.for_points
    rows = []
    for place in range(players):
        name = _name(totals, axis, place).removeprefix("the ").replace("whoever moves", "moves")
        figures = [sums[axis, place].share(), *[sums["score", place].ratio()] * scored]
        figures += [advantage(totals, axis, place)] * totals.for_points
        rows.append(TableRow(name[0].upper() + name[1:], figures))
    title = "Wins by seat" if axis == "seat" else "Wins by opening turn order"
    note = "Of the games that someone won. A shared win is split, and the line is a fair share."
    return ReportTable(axis, title, columns, rows, note)
