"""Decides what goes where on the report's page, and where each finding's link leads."""

from typing import NamedTuple

from kibitz.lab.findings import Report, ReportedFinding
from kibitz.lab.measure.results import Results
from kibitz.lab.report.model import Section
from kibitz.lab.topics.cards import worth_unit
from kibitz.web.report.card_table import CardTable
from kibitz.web.report.cost_chart import CostChart, cost_charts


class Chapter(NamedTuple):
    """The charts for one player count."""

    results: Results
    is_withheld: bool
    sections: list[Section]  # only those with something to show
    cards: CardTable | None
    cost_charts: list[CostChart]

    @property
    def players(self) -> int:
        return self.results.variant.players

    @property
    def prefix(self) -> str:
        return f"p{self.players}"


class Outline:
    def __init__(self, report: Report) -> None:
        self.chapters = [_chapter(report, *chapter) for chapter in report.chapters]

    def anchor(self, item: ReportedFinding) -> str:
        """Return the ID of a card's own row, or of the finding's table, if the page shows that."""
        if item.finding.table == "levels":
            return "levels"
        chapter = next(one for one in self.chapters if one.results is item.results)
        for line in chapter.cards.lines if chapter.cards and item.card else ():
            if line.found == item:
                return line.anchor
        keys = {table.key for section in chapter.sections for table in section.tables}
        return f"{chapter.prefix}-{item.finding.table}" if item.finding.table in keys else ""


def _chapter(report: Report, results: Results, sections: list[Section]) -> Chapter:
    """How the game is won is told at the top of the page, and so is left out here."""
    is_withheld = results in report.withheld
    shown = [
        section
        for section in sections
        if section.key != "winning"
        and (section.tables or section.note or (section.lines and not is_withheld))
    ]
    tables = (table for section in shown for table in section.tables if table.key == "cards")
    cards = next((CardTable.of(report, results, table) for table in tables), None)
    charts = cost_charts(cards.lines, worth_unit(results)) if cards else []
    return Chapter(results, is_withheld, shown, cards, charts)
