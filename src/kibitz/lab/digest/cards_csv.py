"""Writes `cards.csv`, which has a row for each card or named choice at each player count."""

import csv
import io
from collections.abc import Iterator

from kibitz.lab.digest.card_findings import card_findings
from kibitz.lab.findings import Report
from kibitz.lab.measure.results import Results
from kibitz.util.text import escape_formula

_FIGURES = ("offered", "taken", "dealt", "played", "when")
_COLUMNS = (
    *("players", "name", "cost", "how", "source"),
    *("worth", "worth_low", "worth_high", "worth_in", "par"),
    *_FIGURES,
    *("finding", "withheld"),
)
_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel does not read the file as UTF-8.


def cards_csv(report: Report) -> str:
    file = io.StringIO()
    writer = csv.DictWriter(file, _COLUMNS)
    writer.writeheader()
    for results in report.results:
        for row in _rows(report, results):
            writer.writerow({column: _cell(value) for column, value in row.items()})
    return _BYTE_ORDER_MARK + file.getvalue()


def _rows(report: Report, results: Results) -> Iterator[dict[str, object]]:
    """The rows are in the game's own order, so that two playtests can be set side by side."""
    flaws = card_findings(report, results, "flaw")
    pars = {standing.row: standing.par for standing in results.card_standings}
    places = {card: place for place, card in enumerate(results.main.items.catalogue.cards)}
    for row in sorted(results.cards, key=lambda x: places[x.card] if x.card else len(places)):
        cells: dict[str, object] = {
            "players": results.variant.players,
            "name": row.name,
            "cost": row.cost,
            "how": row.way,
            "source": row.group and row.group.name,
            "finding": flaws[row].finding.kind if row in flaws else None,
            "withheld": int(results in report.withheld),
        }
        if row.worth:
            cells["worth"] = row.worth.value
            cells["worth_low"], cells["worth_high"] = row.worth.interval()
            cells["worth_in"] = "score" if results.main.for_points else "wins"
            cells["par"] = pars.get(row)
        figures = {name: getattr(row, name) for name in _FIGURES}
        yield cells | {name: one.value for name, one in figures.items() if one and one.games}


def _cell(value: object) -> object:
    """Only text is escaped, so a negative number stays a number."""
    if isinstance(value, float):
        return f"{round(value, 5) + 0.0:.10g}"  # Adding 0.0 turns -0.0 into 0.0.
    return escape_formula(value) if isinstance(value, str) else value
