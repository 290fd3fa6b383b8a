"""What is each card worth, and is any far too strong or too weak?"""

import math
from collections.abc import Iterator
from dataclasses import replace

from kibitz.engine.components.cards import attributes_of
from kibitz.lab.measure.cards import CardRow, lots_of
from kibitz.lab.measure.outliers import CardStanding
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Column, Finding, Recheck, ReportTable, Section, TableRow, Unit
from kibitz.lab.topics.judge import Judgement, judge
from kibitz.util.text import counted, listed

STRONG, WEAK = "strong-card", "weak-card"
_SERIOUS_PAIR, _MOST_PAIRS, _MOST_DOUBTS = 0.2, 5, 3  # The first is in units of `Results.scale`.
_UNSETTLED = 0.1  # If more of the tests than this are open, the cards as a whole are not settled.
_FEWEST_CARDS = 3
_DOUBT = 0.1  # the chance of a false doubt, on each side
_SHUNNED = 0.1  # Bots that search confirm a weak card if they take it less often than this.


def section(results: Results, alpha: float) -> Section:
    rows = sorted(results.cards, key=lambda row: -row.worth.value if row.worth else float("inf"))
    if not rows:
        return Section("cards", "Cards", [])
    title = "Cards" if all(row.card for row in rows) else "Cards and choices"
    title = title if any(row.card for row in rows) else "Named choices"
    pairs = _strong_pairs(results, alpha)
    tables = [_table(results, rows, title), *[pairs] * bool(pairs.rows)]
    return Section("cards", title, tables, findings(results, alpha))


def findings(results: Results, alpha: float) -> list[Finding]:
    """There is a finding for each outlier, and one for all the rest together."""
    standings = results.card_standings
    judged = [
        _finding(results, one, kind, alpha / 2 / len(standings))
        for one in standings
        for kind in (STRONG, WEAK)
    ]
    flaws = [finding for finding in judged if finding.verdict == "flaw"]
    # Among many cards some will look odd by chance, so a doubt needs some evidence too.
    likely = {
        (finding.kind, finding.subject)
        for one in standings
        for kind in (STRONG, WEAK)
        if (finding := _finding(results, one, kind, _DOUBT / len(standings))).verdict == "flaw"
    }
    doubts = [f for f in judged if f.verdict == "inconclusive" and (f.kind, f.subject) in likely]
    doubts = sorted(doubts, key=lambda one: -one.severity)[:_MOST_DOUBTS]
    unmeasured = _unmeasured(results)
    if flaws or doubts or unmeasured or not standings:
        return [*flaws, *doubts, *unmeasured]
    what = counted(len(standings), "card" if standings[0].row.card else "named choice")
    if sum(finding.verdict == "inconclusive" for finding in judged) > _UNSETTLED * len(judged):
        text = f"too few games were played to tell whether any of the {what} is out of line"
        return [Finding("card-worth", "inconclusive", text, "cards")]
    return [
        Finding(
            "card-worth", "sound", f"none of the {what} is found to be far out of line", "cards"
        )
    ]


def _unmeasured(results: Results) -> list[Finding]:
    """Silence would suggest that the cards had passed."""
    cards = [row for row in results.cards if row.card]
    missing = sum(not row.worth for row in cards)
    if missing <= len(cards) / 2 or len(cards) < _FEWEST_CARDS:
        return []
    text = (
        f"the worth of {missing} of the {len(cards)} cards was not measured. That takes many games "
        "in which a card is dealt to a player, or is chosen alone by a move that names it"
    )
    return [Finding("card-worth", "inconclusive", text, "cards")]


def finding_for(results: Results, name: str, kind: str, alpha: float) -> Finding | None:
    """Judge one card, whatever the verdict. It is None if the card's worth was not measured."""
    standings = [one for one in results.card_standings if one.row.name == name]
    return _finding(results, standings[0], kind, alpha) if standings else None


def worth_unit(results: Results) -> Unit:
    return "number" if results.main.for_points else "points"


def _finding(results: Results, standing: CardStanding, kind: str, alpha: float) -> Finding:
    row, limit = standing.row, standing.too_high if kind == STRONG else standing.too_low
    # The limit is half way from a harmless excess to a serious one.
    judgement = (
        judge(standing.excess, limit / 2, 1.5 * limit, alpha) if math.isfinite(limit) else None
    )
    verdict, severity = judgement or Judgement("sound", 0)
    headline = "too strong" if kind == STRONG else "too weak"
    headline = {"flaw": "is", "inconclusive": "may be", "sound": "is not"}[verdict] + f" {headline}"
    text = f"{row.name if row.card else f'“{row.name}”'} {headline}: {_evidence(results, standing)}"
    outcome, remedy = r.WON if kind == STRONG else r.LOST, ["tune", "--card", row.name]
    recheck = _recheck(results, row, kind)
    attributes = attributes_of(row.card).values() if row.card else ()
    remedy = remedy if any(type(value) is int for value in attributes) else []
    tags = [("item", row.item, outcome)]
    return Finding(kind, verdict, text, "cards", severity, tags, row.name, recheck, remedy)


def _evidence(results: Results, standing: CardStanding) -> str:
    row, verb = standing.row, standing.row.group and standing.row.group.name
    gets = {"dealt": "is dealt it", "turned up": "turns it up"}.get(str(row.way))
    if row.group and row.group.line:
        gets = f"is made to choose it at {row.group.line}"
    gets = gets or f"is made to choose “{verb} {row.name}”"
    typical = "a typical card" if row.card else "a typical choice"
    typical += f" of its {standing.basis}" * bool(standing.basis)
    size = replace(standing.excess, value=abs(standing.excess.value))
    does, unit = ("scores", "") if results.main.for_points else ("wins", "percentage points")
    amount = describe(size, unit, worth_unit(results)).replace("+", "")
    more = ("more" if standing.excess.value >= 0 else "less") + " often" * bool(unit)
    text = f"a player who {gets} {does} {amount} {more} than with {typical}"
    if row.way == "taken" and row.taken:
        text += f". Bots take it {percent(row.taken.value)} of the times that they can"
    return text


def _recheck(results: Results, row: CardRow, kind: str) -> Recheck | None:
    """Bots that search should be as keen on a strong card, and should shun a weak one."""
    if not (results.searched and row.way == "taken" and row.taken):
        return None
    usual, taken = row.taken.value, results.searched.items.sums(row.item, r.TAKEN).share()
    of = "of those times"
    if kind == STRONG:
        even = usual / row.keenness if row.keenness else usual
        return Recheck(taken, of, even, usual) if usual > 2 * even else None
    return Recheck(taken, of, max(4 * usual, 2 * _SHUNNED), usual) if usual < _SHUNNED else None


def _table(results: Results, rows: list[CardRow], title: str) -> ReportTable:
    columns = {
        "worth": Column("Worth", worth_unit(results), 0),
        "offered": Column("Offered", "number"),
        "taken": Column("Taken"),
        "dealt": Column("Dealt", "number"),
        "played": Column("Played", "number"),
        "when": Column("When"),
    }
    shown = [name for name in columns if any(getattr(row, name) for row in rows)] or ["worth"]
    lines = [TableRow(row.name, [getattr(row, n) for n in shown], _note(row, rows)) for row in rows]
    change = "score" if results.main.for_points else "wins, in points"
    notes = {
        "worth": f"Worth is the change in a player's {change}, from getting this by chance in "
        "place of a middling one of its kind.",
        "taken": "Taken is a share of the offers.",
        "when": "When is how far through the game it is chosen or dealt, on average.",
    }
    counts = [name for name in shown if name in ("offered", "dealt", "played")]
    note = " ".join(notes[name] for name in shown if name in notes)
    if counts:
        note += f" {listed(counts).capitalize()} {'are' if counts[1:] else 'is'} times in a game."
    if any(one.basis == "cost" for one in results.card_standings):
        note += " The dearest cards are meant to be the best, so one of them is too strong only if"
        note += " it also gives more for its cost than cheaper cards do."
    return ReportTable("cards", title, [columns[name] for name in shown], lines, note)


def _note(row: CardRow, rows: list[CardRow]) -> str:
    """Say how its worth was measured, unless that is the same for all."""
    if not row.group:
        return "never named in a move, or dealt to a player"
    if all(other.group in (row.group, None) for other in rows):
        return ""
    if row.group.line:
        return f"chosen at {row.group.line}"
    return (
        f"{row.way} from “{row.group.name}”"
        if row.group.kind in ("dealt", "turned up")
        else f"by “{row.group.name}”"
    )


def _strong_pairs(results: Results, alpha: float) -> ReportTable:
    pairs, serious = list(_pairs(results)), _SERIOUS_PAIR * results.scale
    strong = [
        p for p in pairs if judge(p[1], serious / 4, serious, alpha / len(pairs)).verdict == "flaw"
    ]
    strong.sort(key=lambda pair: -pair[1].value)
    rows = [TableRow(name, [synergy]) for name, synergy in strong[:_MOST_PAIRS]]
    note = "What getting both adds, beyond the sum of their worths. Only sure cases are shown."
    column = Column("Extra worth", worth_unit(results), 0)
    return ReportTable("pairs", "Pairs that are strong together", [column], rows, note)


def _pairs(results: Results) -> Iterator[tuple[str, Estimate]]:
    names = {row.item: row.name for row in results.cards if row.worth}
    for group in dict.fromkeys(row.group for row in results.cards if row.worth):
        if group and (lots := lots_of(group, results.main, results.picks)):
            for pair, synergy in lots.items.synergies(group).items():
                if names.keys() >= set(pair):
                    yield listed(names[item] for item in pair), synergy
