"""The parts of a report: its sections, their tables of estimates, and their findings."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.lab.measure.statistics import Estimate

Unit = Literal["share", "points", "number"]  # Points are the difference between two shares.
Verdict = Literal["flaw", "inconclusive", "sound"]


class Column(NamedTuple):
    title: str
    unit: Unit = "share"
    baseline: float | None = None  # the value to compare with, such as a fair share


class TableRow(NamedTuple):
    label: str
    estimates: Sequence[Estimate | None]
    note: str = ""


@dataclass(frozen=True)
class ReportTable:
    key: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[TableRow]
    note: str = ""

    def to_json(self) -> dict[str, Any]:
        def cells(row: TableRow) -> dict[str, Any]:
            pairs = zip(self.columns, row.estimates, strict=True)
            return {column.title: estimate_json(estimate) for column, estimate in pairs}

        rows = [{"label": row.label, "figures": cells(row)} for row in self.rows]
        return {"title": self.title, "rows": rows}


@dataclass(frozen=True, kw_only=True)
class BoardTable(ReportTable):
    """It has one column and a row for each of some cells, and is drawn on their board."""

    board: Board
    cells: Sequence[Cell]  # one for each row
    standouts: Collection[Cell] | None = None  # those that surely differ, if the figures are worths

    @property
    def figures(self) -> dict[Cell, Estimate]:
        pairs = zip(self.cells, self.rows, strict=True)
        return {cell: estimate for cell, row in pairs if (estimate := row.estimates[0])}

    def to_json(self) -> dict[str, Any]:
        sure = [cell.name for cell in self.cells if cell in (self.standouts or ())]
        return super().to_json() | ({} if self.standouts is None else {"standouts": sure})


class Recheck(NamedTuple):
    """What bots that search make of a flaw, and the values that would be harmless and serious."""

    estimate: Estimate
    of: str  # what it is a share of, as `describe` takes it
    harmless: float
    serious: float
    unit: Unit = "share"


@dataclass(frozen=True)
class Finding:
    kind: str
    verdict: Verdict
    text: str
    table: str  # the key of the table that shows it
    severity: float = 0  # 0 is harmless, and 1 is serious
    example_tags: Sequence[Hashable] = ()  # for `Totals.example`, best first
    subject: str = ""  # This tells apart the findings of one kind. For a card, it is the name.
    recheck: Recheck | None = None
    remedy: Sequence[str] = ()  # a command, and the flags that follow the game's own


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    tables: Sequence[ReportTable]
    findings: Sequence[Finding] = ()
    note: str = ""
    lines: Sequence[str] = ()  # sentences that sum it up
    lengths: Mapping[int, int] = field(default_factory=dict)  # a histogram of moves in a game


def estimate_json(estimate: Estimate | None) -> dict[str, float] | None:
    if not estimate or not estimate.games:
        return None
    low, high = estimate.interval()
    figures = {"value": estimate.value, "low": low, "high": high}
    return {name: round(value, 5) for name, value in figures.items()} | {"games": estimate.games}
