"""Does it matter where you sit, or when you first move?

An axis is "seat" or "order" (the opening turn order), and a place is a position along it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.measure.symmetry import is_even_at_random
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Column, Finding, Recheck, ReportTable, Section, TableRow
from kibitz.lab.topics import teams
from kibitz.lab.topics.judge import Judgement, judge

KIND = "seat-advantage"
_SERIOUS_MARGIN = 0.1  # a share of the scores' spread; for two seats it equals 5 points of wins
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class _PlaceTest(NamedTuple):
    place: int | None  # None stands for the test of the early half against the late half
    estimate: Estimate
    judgement: Judgement


def section(results: Results, alpha: float) -> Section:
    if results.cooperative:
        note = "Nobody wins at another's cost, so no seat can be favoured."
        return Section("fairness", "Fairness", [], note=note)
    totals = results.main
    tables = [*teams.tables(totals), *(_table(totals, axis) for axis in totals.axes)]
    return Section("fairness", "Fairness", tables, findings(totals, alpha, results.searched))


def findings(totals: Totals, alpha: float, searched: Totals | None = None) -> list[Finding]:
    """Judge the teams, the roles, the seats and the opening order, as far as the game has them."""
    alpha /= max(len(totals.axes) + len(teams.tables(totals)), 1)
    by_place = (_finding(totals, axis, alpha, searched) for axis in totals.axes)
    return [*teams.findings(totals, alpha, searched), *by_place]


def tolerance(totals: Totals) -> float:
    """Return the size of an `advantage` that is serious."""
    if totals.for_points:
        return _SERIOUS_MARGIN * totals.spread
    return min(0.2 / totals.variant.players, 0.05)


def advantage(totals: Totals, axis: str, place: int) -> Estimate:
    """Return how far a place is above a fair share of the wins, or above the mean score."""
    if totals.for_points:
        return totals.sums[axis, place, "margin"].ratio()
    share = totals.sums[axis, place, "wins"].share()
    return Estimate(share.value - 1 / totals.variant.players, share.games, share.error)


def _finding(totals: Totals, axis: str, alpha: float, searched: Totals | None) -> Finding:
    tests = list(_tests(totals, axis, alpha))
    ranked = sorted((t for t in tests if t.place is not None), key=lambda t: t.estimate.value)
    flaws = [test for test in tests if test.judgement.verdict == "flaw"]
    unsettled = [t.judgement for t in ranked if t.judgement.verdict == "inconclusive"]
    what = "seat" if axis == "seat" else "place in the opening order"
    if totals.for_points:
        text = f"a {what} is favoured: " * bool(flaws) + _describe_margins(totals, axis, ranked)
    elif ranked[0].estimate.games:
        text = _describe_wins(totals, axis, ranked, flaws)
    else:
        text = f"no game was won, so nothing shows whether any {what} is favoured"
        return Finding(KIND, "inconclusive", text, axis, subject=axis)
    if flaws:
        severity = max(test.judgement.severity for test in (tests if totals.for_points else flaws))
        best, recheck = ranked[-1].place or 0, None
        if _may_be_convention(totals):
            text += ". But the seats move together, and are even in random play, so this may be "
            text += "only a habit that the bots have fallen into"
            return Finding(KIND, "inconclusive", text, axis, severity, [(axis, best)], axis)
        if searched and not totals.for_points:
            fair, of = 1 / totals.variant.players, f"for {_name(totals, axis, best)}"
            wins = searched.sums[axis, best, "wins"].share()
            recheck = Recheck(wins, of, fair, fair + tolerance(totals))
        return Finding(KIND, "flaw", text, axis, severity, [(axis, best)], axis, recheck)
    if unsettled:
        text = f"a {what} may or may not be favoured: {text}"
        return Finding(KIND, "inconclusive", text, axis, subject=axis)
    return Finding(KIND, "sound", f"no {what} is much favoured: {text}", axis, subject=axis)


def _may_be_convention(totals: Totals) -> bool:
    """Bots that learn together can settle on a pecking order that the rules do not impose."""
    has_order = totals.sums["order", 0, "margin"].n
    is_learnt = totals.experiment.player.effort
    return bool(is_learnt and not has_order and not totals.for_points) and is_even_at_random(
        totals.variant
    )


def _describe_margins(totals: Totals, axis: str, ranked: list[_PlaceTest]) -> str:
    return "beside the table's mean, " + " and ".join(
        f"{_name(totals, axis, test.place or 0)} scores {describe(test.estimate, unit='number')}"
        for test in (ranked[-1], ranked[0])
    )


def _describe_wins(
    totals: Totals, axis: str, ranked: list[_PlaceTest], flaws: list[_PlaceTest]
) -> str:
    players, fair = totals.variant.players, 1 / totals.variant.players
    games = "of the games that someone wins" if totals.sums["unwon"].y else "of games"

    def name(test: _PlaceTest) -> str:
        return _name(totals, axis, test.place or 0)

    def wins(test: _PlaceTest, of: str = "") -> str:
        return f"{name(test)} wins {describe(test.estimate, of)}"

    if not flaws:
        return f"{wins(ranked[-1], games)} and {wins(ranked[0])}; fair is {percent(fair)}"
    gravest = max(flaws, key=lambda test: (test.place is not None, test.judgement.severity))
    if gravest.place is None:
        half = "seats" if axis == "seat" else "to move"
        return (
            f"the first {players // 2} {half} take {describe(gravest.estimate, 'of the wins')} "
            f"that go to them or to the last {players // 2}; fair is 50%"
        )
    if players == 2:
        return f"{wins(ranked[-1], games)}; fair is {percent(fair)}"
    text, too_few = wins(gravest, games), gravest.estimate.value < fair
    _, second, *_, opposite = ranked if too_few else ranked[::-1]
    if second in flaws and (second.estimate.value < fair) == too_few:
        text += f" and {name(second)} {describe(second.estimate)}"
    text += f", against {describe(opposite.estimate)} for {name(opposite)}"
    return f"{text}; fair is {percent(fair)}"


def _tests(totals: Totals, axis: str, alpha: float) -> Iterator[_PlaceTest]:
    players, sums = totals.variant.players, totals.sums
    alpha = alpha / 2 / (1 if players == 2 else players + (players > 3))  # Two seats are one test.

    def test(place: int | None, estimate: Estimate, fair: float, serious: float) -> _PlaceTest:
        sides = (judge(estimate, fair, fair + side, alpha) for side in (serious, -serious))
        return _PlaceTest(place, estimate, max(sides, key=lambda side: side.severity))

    for place in range(players):
        if totals.for_points:
            yield test(place, advantage(totals, axis, place), 0, tolerance(totals))
        else:
            yield test(place, sums[axis, place, "wins"].share(), 1 / players, tolerance(totals))
    if players > 3 and not totals.for_points:  # A slope may show here before any one seat does.
        yield test(None, sums[axis, "early"].share(), 0.5, 0.05)


def _name(totals: Totals, axis: str, place: int) -> str:
    variant = totals.variant
    if axis == "seat" and variant.spec.seat_names[place:]:
        return f"{variant.spec.seat_names[place]} (seat {place + 1})"
    ordinal = _ORDINALS[place] if _ORDINALS[place:] else f"{place + 1}th"
    ordinal = "last" if place == variant.players - 1 > 1 else ordinal
    return f"the {ordinal} seat" if axis == "seat" else f"whoever moves {ordinal}"


def _table(totals: Totals, axis: str) -> ReportTable:
    players, sums = totals.variant.players, totals.sums
    scored = axis == "seat" and totals.variant.spec.defines("score")
    columns = [Column("Wins", baseline=1 / players), *[Column("Mean score", "number")] * scored]
    columns += [Column("Score above the mean", "number")] * totals.for_points
    rows = []
    for place in range(players):
        name = _name(totals, axis, place).removeprefix("the ").replace("whoever moves", "moves")
        figures = [sums[axis, place, "wins"].share(), *[sums["score", place].ratio()] * scored]
        figures += [advantage(totals, axis, place)] * totals.for_points
        rows.append(TableRow(name[0].upper() + name[1:], figures))
    title = "Wins by seat" if axis == "seat" else "Wins by opening turn order"
    note = "Of the games that someone won. A shared win is split, and the line is a fair share."
    return ReportTable(axis, title, columns, rows, note)
