"""Reading a CSV file as spreadsheets save it: finding its headings, and the rows below them."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.engine.errors import RulesError
from kibitz.engine.words import clipped, quoted, sentence, squash

_DELIMITERS = ",;\t|"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ROWS, _COLUMNS = 10_000, 200  # with anything in them


class Line(NamedTuple):
    row: int  # as a spreadsheet numbers it
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    file: str
    delimiter: str
    heading: Line
    key: int  # the column by which the headings were found
    lines: list[Line]  # each with a cell for every heading

    def fault(self, line: Line, column: int, message: str) -> RulesError:
        title = clipped("".join(self.heading.cells[column : column + 1]))
        where = f"column {_letters(column)}{f' ({title})' if title else ''}"
        return RulesError(f"{self.file}, row {line.row}, {where}: {sentence(message)}")


def read_sheet(file: str, content: bytes, keys: Sequence[str]) -> Sheet:
    """The headings are the first row with one of `keys` in it. Rows above it are a title."""
    text = _decoded(file, content)
    splits = {delimiter: _lines(text, delimiter) for delimiter in _DELIMITERS}
    for key in map(squash, keys):
        found = [
            (delimiter, line)
            for delimiter, (lines, _) in splits.items()
            for line in lines
            if key in map(squash, line.cells)
        ]
        if found:
            delimiter, heading = max(found, key=lambda one: sum(map(bool, one[1].cells)))
            lines, trouble = splits[delimiter]
            if trouble:
                raise RulesError(f"{file}, {trouble}.")
            column = [*map(squash, heading.cells)].index(key)
            return _below(Sheet(file, delimiter, heading, column, []), lines)
    raise RulesError(f"{file} needs a row of headings, one of which is {keys[0].title()}.")


def _decoded(file: str, content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise RulesError(f"{file} is a workbook. Save the sheet as CSV, and name that file.")
    encoding = json.detect_encoding(content)  # any UTF, with or without a BOM
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:  # Windows-1252 is what Excel calls plain CSV
        return content.decode("cp1252" if encoding == "utf-8" else encoding, "replace")


def _lines(text: str, delimiter: str) -> tuple[list[Line], str | None]:
    """The rows that have anything in them, and why the rest could not be read, if so."""
    # The last row is a marker, which a quote that is never closed will swallow.
    stream = io.StringIO(f"{text}\n.", newline=None)
    rows = enumerate(csv.reader(stream, delimiter=delimiter, skipinitialspace=True), start=1)
    lines, row, unclosed = list[Line](), 0, "a quotation mark is opened and never closed"
    try:
        for row, raw in rows:
            if len(lines) > _ROWS:
                return lines, f"row {lines[-1].row}: a sheet has at most {_ROWS:,} rows"
            cells = [" ".join(_CONTROLS.sub(" ", cell).split()) for cell in raw]
            if any(cells):
                lines.append(Line(row, cells[:_COLUMNS]))
            if any(cells[_COLUMNS:]):
                return lines, f"row {row}: a sheet has at most {_COLUMNS} columns"
    except csv.Error:
        too_long = f"a cell has more than {csv.field_size_limit():,} characters"
        return lines, f"row {row + 1}: {unclosed}, or {too_long}"
    return lines, None if lines.pop().cells == raw == ["."] else f"row {row}: {unclosed}"


def _below(sheet: Sheet, lines: list[Line]) -> Sheet:
    titles = sheet.heading.cells
    for line in lines:
        if line.row <= sheet.heading.row or line.cells == titles:
            continue
        for column, cell in enumerate(line.cells):
            if cell and not any(titles[column : column + 1]):
                advice = f"add one, or put text that has {sheet.delimiter!r} in it in quotes"
                raise sheet.fault(line, column, f"{quoted(cell)} is under no heading; {advice}")
        sheet.lines.append(Line(line.row, (line.cells + [""] * len(titles))[: len(titles)]))
    return sheet


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
