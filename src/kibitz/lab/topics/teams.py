"""Does it matter which team you are on, or which role you are given?"""

from typing import NamedTuple

from kibitz.engine.components.cards import STANDARD_DECK
from kibitz.engine.model.spelling import spelling
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.catalogue import Group
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Column, Finding, Recheck, ReportTable, TableRow, Unit
from kibitz.lab.topics.judge import judge

# These are serious leads: in wins, and in a game for points as a share of the scores' spread.
_FIXED_TEAM_LEAD, _DEALT_TEAM_LEAD, _ROLE_LEAD, _MARGIN = 0.05, 0.2, 0.4, 0.1
_KEPT = 0.99  # A role is held from the first move to the last, by this share of the seats.


class _Side(NamedTuple):
    name: str
    result: Estimate  # its wins, or in a game for points its score
    fair: float
    serious: float  # how far from fair is serious
    tag: object


def tables(totals: Totals) -> list[ReportTable]:
    found, unit = [], Column("Score", "number") if totals.for_points else Column("Wins")
    if teams := _teams(totals):
        note = "Of the games that someone won. A win that teams share is split."
        if totals.for_points:
            note = "The mean score of a team's seats, less that of the whole table."
        if not totals.variant.spec.teams:
            note += " The rules declare no teams, but these seats always win or lose together."
        found.append(_table("team", "Wins by team", unit, teams, note))
    for group in _role_groups(totals):
        note = f"How a seat fares that keeps this {group.name} from the first move to the last."
        title = f"Wins by role: {group.name}"
        found.append(_table(f"role-{group.number}", title, unit, _roles(totals, group), note))
    return found


def findings(totals: Totals, alpha: float, searched: Totals | None) -> list[Finding]:
    """Where there are teams, a role's wins are its team's. A role's card is judged as a card."""
    if teams := _teams(totals):
        others = _teams(searched) if searched else []
        return [_finding("team", "team", totals, teams, others, alpha)]
    groups = (group for group in _role_groups(totals) if not group.has_cards)
    return [
        _finding("role", f"role-{group.number}", totals, _roles(totals, group), [], alpha)
        for group in groups
    ]


def unfairness(totals: Totals) -> float:
    """Return the greatest lead of a team, where 1 is serious."""
    return max((abs(s.result.value - s.fair) / s.serious for s in _teams(totals)), default=0)


def _teams(totals: Totals) -> list[_Side]:
    """Teams that are dealt are seldom meant to be exactly even."""
    lead, sums = _FIXED_TEAM_LEAD if totals.experiment.sides else _DEALT_TEAM_LEAD, totals.sums
    teams = []
    for name in totals.teams:
        result, fair = sums["team", name, "wins"].share(), totals.mean(("team", name, "fair"))
        serious = lead * min(2 * fair, 1)
        if totals.for_points:
            result, fair = sums["team", name, "margin"].ratio(), 0
            serious = _MARGIN * totals.spread * lead / _FIXED_TEAM_LEAD
        teams += [_Side(name, result, fair, serious, ("team", name))] * bool(result.games)
    return teams if teams[1:] else []


def _role_groups(totals: Totals) -> list[Group]:
    """A playing card that is held all game is no role, unless teams may depend on it."""
    items, groups = totals.items, []
    for group in (group for group in items.catalogue.groups if group.kind == "role"):
        is_kept = items.count(group, r.CHOICES) >= _KEPT * items.count(group, r.OCCASIONS)
        is_standard = group.has_cards and group.values[0] in STANDARD_DECK and not totals.teams
        if is_kept and not is_standard and _roles(totals, group)[1:]:
            groups.append(group)
    return groups


def _roles(totals: Totals, group: Group) -> list[_Side]:
    players, roles = totals.variant.players, []
    fair = sum(totals.mean(("result", seat)) for seat in range(players)) / players
    serious = _ROLE_LEAD * (totals.spread if totals.for_points else max(fair, 0.05))
    for item, value in zip(group.items, group.values, strict=True):
        if (sums := totals.items.sums(item, r.WINS)).n:
            name = spelling(value)
            name = f"{'' if value else 'not '}{group.name}" if isinstance(value, bool) else name
            result = sums.ratio() if totals.for_points else sums.share()
            roles.append(_Side(name, result, fair, serious, ("item", item, r.WON)))
    return roles


def _table(key: str, title: str, column: Column, sides: list[_Side], note: str) -> ReportTable:
    rows = [TableRow(side.name[0].upper() + side.name[1:], [side.result]) for side in sides]
    title = title.replace("Wins", "Scores") if column.unit == "number" else title
    return ReportTable(key, title, [column._replace(baseline=sides[0].fair)], rows, note)


def _finding(
    what: str, table: str, totals: Totals, sides: list[_Side], searched: list[_Side], alpha: float
) -> Finding:
    judgements = [
        judge(side.result, side.fair, side.fair + sign * side.serious, alpha / 2 / len(sides))
        for side in sides
        for sign in (1, -1)
    ]
    verdicts = {judgement.verdict for judgement in judgements}
    verdict = next(one for one in ("flaw", "inconclusive", "sound") if one in verdicts)
    worst, *_, best = sorted(sides, key=lambda side: side.result.value - side.fair)
    names = [s.name if what == "team" else f"“{s.name}”" for s in (best, worst)]
    first, second = (
        n[0].lower() + n[1:] if n.startswith(("The ", "Seat", "Those")) else n for n in names
    )
    if totals.for_points:
        figures = (describe(side.result, unit="number") for side in (best, worst))
        text = f"{first} scores {next(figures)} and {second} {next(figures)}"
    else:
        text = f"{first} wins {describe(best.result, 'of games')} and {second} "
        text += f"{describe(worst.result)}; fair is {percent(best.fair)}"
    headlines = {"flaw": f"a {what} is favoured", "sound": f"no {what} is much favoured"}
    text = f"{headlines.get(verdict, f'a {what} may or may not be favoured')}: {text}"
    again = next((side.result for side in searched if side.name == best.name), None)
    unit: Unit = "number" if totals.for_points else "share"
    recheck = (
        Recheck(again, f"for {first}", best.fair, best.fair + best.serious, unit) if again else None
    )
    severity = max(judgement.severity for judgement in judgements)
    return Finding(f"{what}-advantage", verdict, text, table, severity, [best.tag], table, recheck)
