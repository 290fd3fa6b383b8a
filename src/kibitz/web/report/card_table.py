"""Lays out the report's table of cards, with what each row needs to be drawn, marked and sorted."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from kibitz.engine.view.card_face import glossary
from kibitz.lab.digest.card_findings import card_findings
from kibitz.lab.findings import Report, ReportedFinding
from kibitz.lab.measure.cards import CardRow
from kibitz.lab.measure.outliers import CardStanding
from kibitz.lab.measure.results import Results
from kibitz.lab.report.model import Column, ReportTable, TableRow, Unit
from kibitz.lab.topics.cards import STRONG, worth_unit
from kibitz.util.text import listed
from kibitz.web.report.charts import Scale, scales_of


class CardLine(NamedTuple):
    row: CardRow
    figures: TableRow
    anchor: str
    printed: str  # what is on its face, for a reader who can't see that drawn
    standing: CardStanding | None
    found: ReportedFinding | None  # a flaw or a doubt

    @property
    def verdict(self) -> str:
        return self.found.finding.verdict if self.found else ""

    @property
    def mark(self) -> str:
        if not self.found:
            return ""
        fault = "strong" if self.found.finding.kind == STRONG else "weak"
        return f"Too {fault}" if self.verdict == "flaw" else f"May be too {fault}"


@dataclass(frozen=True)
class CardTable:
    table: ReportTable
    lines: list[CardLine]

    @classmethod
    def of(cls, report: Report, results: Results, table: ReportTable) -> "CardTable":
        found = card_findings(report, results, "inconclusive")
        found |= card_findings(report, results, "flaw")
        standings = {standing.row: standing for standing in results.card_standings}
        rows = _card_rows(results, table)
        table = _with_excess(results, table, [standings.get(row) for row in rows])
        faces = glossary((row.card for row in rows), results.variant.spec.card_styles)
        lines = [
            CardLine(
                row,
                figures,
                f"p{results.variant.players}-card-{number}",
                faces.get(row.card, "") if row.card else "",
                standings.get(row),
                found.get(row),
            )
            for number, (row, figures) in enumerate(zip(rows, table.rows, strict=True), 1)
        ]
        return cls(table, lines)

    @property
    def scale(self) -> Scale | None:
        """The columns of worth share one scale, so that their bars can be compared."""
        pairs = zip(self.table.columns, scales_of(self.table), strict=True)
        return min((s for column, s in pairs if s and column.baseline is not None), default=None)

    @property
    def has_faces(self) -> bool:
        return any(line.row.card for line in self.lines)

    @property
    def has_costs(self) -> bool:
        return any(line.row.cost is not None for line in self.lines)


def rounded(value: float, unit: Unit) -> str:
    """A figure that is only background needs few digits, but a rare thing must not read as none."""
    number, suffix = (100 * value, "%") if unit == "share" else (value, "")
    if 0 < number < 0.05:
        return f"<0.1{suffix}"
    return f"{number:,.{int(0 < number < 9.95)}f}{suffix}"


def _card_rows(results: Results, table: ReportTable) -> list[CardRow]:
    """Find the card behind each of the table's rows. Namesakes come in order of worth."""
    named = defaultdict[str, list[CardRow]](list)
    for row in sorted(results.cards, key=lambda x: -x.worth.value if x.worth else float("inf")):
        named[row.name].append(row)
    return [named[row.label].pop(0) for row in table.rows]


def _with_excess(
    results: Results, table: ReportTable, standings: list[CardStanding | None]
) -> ReportTable:
    """Add the figure by which a card is judged, after its worth, where the two differ."""
    basis = listed(sorted({one.basis for one in standings if one and one.basis}), "or")
    if not basis:
        return table
    rows = []
    for row, standing in zip(table.rows, standings, strict=True):
        excess = standing.excess if standing and standing.basis else None
        rows.append(row._replace(estimates=[row.estimates[0], excess, *row.estimates[1:]]))
    title = f"For its {basis}"
    columns = [table.columns[0], Column(title, worth_unit(results), 0), *table.columns[1:]]
    note = f"{table.note} “{title}” is its worth, less that of a typical card of that {basis}."
    return replace(table, columns=columns, rows=rows, note=note)
