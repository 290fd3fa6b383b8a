"""Rows of text, which is what every kind of file is read into."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kibitz.engine.errors import RulesError
from kibitz.util.text import clipped, sentence

MOST_ROWS, MOST_COLUMNS = 10_000, 200
WORKBOOK = b"PK\x03\x04"  # how .xlsx and .ods files start, since they are zip archives
NO_VALUE = "="  # stands for a formula that was never worked out

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")

Place = tuple[int, int]  # a row's number, from 1, and a column's index, from 0


class SheetRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]

    @property
    def width(self) -> int:
        """How many of its cells have anything in them."""
        return sum(map(bool, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class MergedCells(NamedTuple):
    rows: range
    columns: range


@dataclass(frozen=True)
class Grid:
    source: str  # the file's name, and the worksheet's if it has one
    rows: list[SheetRow]  # those that have anything in them
    delimiter: str = ""  # blank for a workbook
    merges: list[MergedCells] = field(default_factory=list)
    broken: Mapping[Place, str] = field(default_factory=dict)  # why a formula has no value
    other_worksheets: list[str] = field(default_factory=list)
    holds: str = "cards"  # or "map", as in the name of the function that reads it


@dataclass(frozen=True)
class HeadedGrid:
    """A grid, and the row of it that has the headings."""

    grid: Grid
    headings: SheetRow

    @property
    def columns(self) -> list[int]:
        return [column for column, heading in enumerate(self.headings.cells) if heading]

    def heading(self, column: int) -> str:
        """Return a column's heading on one line, short enough for a message."""
        return clipped(" ".join(self.headings.cell(column).split()))

    def fault(self, row: SheetRow, column: int | None, message: str) -> RulesError:
        where = f"{self.grid.source}, row {row.number}"
        if column is not None:
            heading = self.heading(column)
            where += f", column {_letters(column)}{f' ({heading})' if heading else ''}"
        return RulesError(f"{where}: {sentence(message)}")


def cell_text(raw: str) -> str:
    """Strip a cell's text, and normalise its line breaks and accents."""
    return unicodedata.normalize("NFC", _LINE_BREAK.sub("\n", raw)).strip()


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
