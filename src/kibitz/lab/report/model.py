"""What a report is made of: sections, with tables of estimates and the findings that they bear."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from kibitz.lab.measure.statistics import Estimate, Verdict

Unit = Literal["share", "points", "number"]  # points are a difference between two shares


class Column(NamedTuple):
    title: str
    unit: Unit = "share"
    mark: float | None = None  # the value to compare with, such as a fair share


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


@dataclass(frozen=True)
class Finding:
    kind: str
    verdict: Verdict
    text: str
    table: str  # the key of the one that shows it
    size: float = 0  # 0 is harmless, and 1 serious
    more: float = 1  # how many times the games would settle it
    example: Sequence[Hashable] = ()  # the sorts of game that would show it, best first
    subject: str = ""  # tells apart findings of one kind


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    tables: Sequence[ReportTable]
    findings: Sequence[Finding] = ()
    note: str = ""
    lengths: Mapping[int, int] = field(default_factory=dict)  # games of so many moves, to draw


def estimate_json(estimate: Estimate | None) -> dict[str, float] | None:
    if not estimate or not estimate.games:
        return None
    low, high = estimate.interval()
    figures = {"value": estimate.value, "low": low, "high": high}
    return {name: round(value, 5) for name, value in figures.items()} | {"games": estimate.games}


def format_estimate(
    estimate: Estimate, unit: Unit = "share", *, signed: bool = False
) -> tuple[str, str]:
    """Its value and its interval, to as many places as the interval warrants."""
    low, high = estimate.interval()
    scale, suffix = (1, "") if unit == "number" else (100, "%" if unit == "share" else "")
    width = (high - low) * scale
    places = 0 if width >= 3 or not width else 1 if width >= (0.1 if scale > 1 else 0.3) else 2

    def number(value: float) -> str:
        rounded = round(value * scale, places) + 0.0  # adding 0.0 turns -0.0 into 0.0
        sign = "+" if (signed or unit == "points") and rounded > 0 else ""
        return f"{sign}{rounded:,.{places}f}".replace("-", "−")

    return number(estimate.value) + suffix, f"{number(low)} to {number(high)}{suffix}"


def describe(estimate: Estimate, of: str = "", unit: Unit = "share") -> str:
    """Such as `11% of games (9 to 13%)`."""
    value, interval = format_estimate(estimate, unit)
    return " ".join(filter(None, [value, of, f"({interval})"]))


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{share:.1%}"


def rounded_up(games: float) -> int:
    step = 10 ** max(int(math.log10(max(games, 1))) - 1, 0)
    return int(math.ceil(games / step) * step)
