"""Reading a CSV file, whichever mark separates its cells."""

import csv
import io
import re
from collections.abc import Callable

from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.grid import (
    MOST_COLUMNS,
    MOST_ROWS,
    Grid,
    SheetRow,
    cell_text,
)

_DELIMITERS = ",;\t|"
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


def read_delimited(file: str, content: bytes, is_heading: Callable[[str], bool]) -> Grid:
    text = _decoded(file, content)
    splits = {delimiter: _rows(text, delimiter) for delimiter in _DELIMITERS}

    def fit(delimiter: str) -> tuple[bool, int, int]:
        """Score a delimiter. The right one sets a known heading apart, and splits most rows."""
        rows = splits[delimiter][0]
        split = [row for row in rows if len(row.cells) > 1]
        if any(is_heading(cell) for row in split for cell in row.cells):
            return True, len(split), split[0].width
        if rows and len(rows[0].cells) == 1 and is_heading(rows[0].cells[0]):
            return False, 0, 0  # one column, with this mark in a card's name
        return False, len(split), split[0].width if split else 0

    delimiter = max(_DELIMITERS, key=fit)
    rows, trouble = splits[delimiter]
    if trouble:
        raise RulesError(f"{file}, {trouble}.")
    return Grid(file, rows, delimiter)


def _decoded(file: str, content: bytes) -> str:
    import chardet  # slow to import, and most games have no sheet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    try:
        return content.decode(str(found["encoding"]))
    except (LookupError, UnicodeError):  # no encoding is found for a binary file
        raise RulesError(
            f"{file} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8, "
            "or as .xlsx or .ods."
        ) from None


def _rows(text: str, delimiter: str) -> tuple[list[SheetRow], str | None]:
    """Return the rows that are not empty and, if reading stopped early, the reason."""
    # Unless it is strict, the reader loses the quotation marks of `"Big" Jim`. When it is, it
    # allows no spaces after a quoted cell.
    padded = rf'(?<![^{delimiter}\r\n]) *+("(?:[^"]|"")*+") *'
    stream = io.StringIO(re.sub(padded, r"\1", text), newline=None)
    reader = csv.reader(stream, delimiter=delimiter, strict=True)
    rows, number = list[SheetRow](), 0
    try:
        for number, raw in enumerate(reader, start=1):
            cells = [cell_text(cell) for cell in raw]
            if any(cells):
                rows.append(SheetRow(number, cells[:MOST_COLUMNS]))
            if len(rows) > MOST_ROWS:
                return rows, f"row {number}: a sheet has at most {MOST_ROWS:,} rows"
            if any(cells[MOST_COLUMNS:]):
                return rows, f"row {number}: a sheet has at most {MOST_COLUMNS} columns"
    except csv.Error as error:
        return rows, f"row {number + 1}: {_cause(error)}"
    return rows, None


def _cause(error: csv.Error) -> str:
    unclosed = "a quotation mark is opened and never closed"
    if "limit" in str(error):
        return f"{unclosed}, or a cell has more than {csv.field_size_limit():,} characters"
    if "expected after" in str(error):
        return (
            "a cell goes on after its closing quotation mark; put the whole cell in quotes and "
            'double the marks inside it, as in """Big"" Jim"'
        )
    return unclosed
