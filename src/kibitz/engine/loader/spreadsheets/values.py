"""Reading a column's text as numbers, flags or members of an Enum."""

import re
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from typing import Any

from kibitz.engine import limits
from kibitz.engine.loader.spreadsheets.grid import HeadedGrid, SheetRow
from kibitz.engine.model.spelling import spelling
from kibitz.engine.view.card_face import DASHES, names_prose
from kibitz.util.text import clipped, listed, quoted, squash, whole_number

_FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "x", "✓", "✔"), True),
    **dict.fromkeys(("no", "n", "false"), False),
}
_MONEY = str.maketrans("", "", "$£€¥")
_SIGNS = re.compile("[$£€¥]+")
_NEVER_TICKED = {
    *("color", "colour", "cost", "damage", "letter", "level", "points", "power", "price"),
    *("rank", "strength", "suit", "value", "vp"),
}
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_NUMERIC = re.compile(rf"[-+−]?[.,]?\d[\d.,'{_SPACES}]*(E\+\d\d)?")
_LEADING_ZERO = re.compile(r"0\d+")
_NO_FRACTION = re.compile(r"[.,]0{1,2}$")
_EXPONENT = re.compile(r"-?[0-9](\.[0-9]{1,15})?E\+[0-9]{2}")  # a cell in scientific format
_THOUSANDS = re.compile(rf"(?<=\d)['{_SPACES}](?=\d{{3}}(?!\d))")


def read_values(
    table: HeadedGrid, rows: list[SheetRow], column: int, name: str, declared: type | None
) -> list[Any]:
    """Read a column as the values of the attribute of this name, one for each row."""
    kind = declared or likely_type([row.cells[column] for row in rows], name)
    advice = "" if declared else f"; {_as_text(table, name)}"
    if kind is int:
        _check_currency(table, rows, column, name)
        return _read(table, rows, column, lambda cell: _number(cell, table.grid.delimiter), advice)
    if kind is bool:
        return _read(table, rows, column, _flag, advice)
    if issubclass(kind, Enum):
        return _read(table, rows, column, lambda cell: _member(cell, kind))
    return [row.cells[column] for row in rows]


def _as_text(table: HeadedGrid, name: str) -> str:
    return f"for a column of text, give read_{table.grid.holds}() {clipped(name)}=str"


def _check_currency(table: HeadedGrid, rows: list[SheetRow], column: int, name: str) -> None:
    """Refuse a column that has several currencies, since a number keeps no currency sign."""
    priced = [(row, found[0]) for row in rows if (found := _SIGNS.search(row.cells[column]))]
    for row, sign in priced:
        if sign != priced[0][1]:
            raise table.fault(
                row,
                column,
                f"the column has both {quoted(priced[0][1])} and {quoted(sign)}; give each a "
                f"column, or {_as_text(table, name)}",
            )


def marks(cell: str) -> str:
    """The signs that are lost when a cell is read as a number, but can tell two cards apart."""
    return "".join(re.findall("[+$£€¥]", cell))


def read_copies(table: HeadedGrid, rows: list[SheetRow], column: int) -> list[int]:
    def copies(cell: str) -> int:
        number = without_times(cell)
        if cell and (not number or number in DASHES):
            raise ValueError("is not a number of copies; write 0 for none")
        return _number(number, table.grid.delimiter) if cell else 1

    return _read(table, rows, column, copies)


def likely_type(cells: list[str], name: str = "") -> type:
    """Choose the type that most cells have, so that one mistyped number is reported."""
    filled = [cell.casefold() for cell in cells if cell and cell not in DASHES]
    parts = name.split("_")
    if names_prose(name) or any(map(has_leading_zero, filled)):
        return str
    numbers = sum(is_numeric(cell.upper()) for cell in filled)
    if 2 * numbers >= len(filled):
        return int
    if 2 * sum(cell in _FLAGS for cell in filled) <= len(filled):
        return str
    # A cost of X is not a tick, and a colour of Y is not a yes.
    if parts[-1] in _NEVER_TICKED and set(filled) in ({"x"}, {"y"}, {"n"}):
        return str
    # Beside a Y or a number, X is a value of its own and not a tick.
    return str if "x" in filled and ("y" in filled or numbers) else bool


def is_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(_unpriced(cell)))


def has_leading_zero(cell: str) -> bool:
    return bool(_LEADING_ZERO.fullmatch(cell))


def without_times(cell: str) -> str:
    """Take the 3 from `x3` or `3×`."""
    return cell.strip("xX× ")


def number_in(cell: str, delimiter: str) -> int | None:
    plain = _THOUSANDS.sub("", _NO_FRACTION.sub("", _unpriced(cell)))
    if _EXPONENT.fullmatch(plain):
        plain = f"{Decimal(plain).normalize():f}"
    # Where semicolons separate the cells, a comma is likely to be a decimal point.
    return None if delimiter == ";" and "," in plain else whole_number(plain)


def _read(
    table: HeadedGrid,
    rows: list[SheetRow],
    column: int,
    read: Callable[[str], Any],
    advice: str = "",
) -> list[Any]:
    values = []
    for row in rows:
        cell = row.cells[column]
        try:
            values.append(read(cell))
        except ValueError as error:
            what = quoted(cell) if cell else "a blank"
            raise table.fault(row, column, f"{what} {error}{advice}") from None
    return values


def _unpriced(cell: str) -> str:
    return cell.translate(_MONEY).strip() or cell


def _number(cell: str, delimiter: str) -> int:
    number = 0 if _unpriced(cell) in ("", *DASHES) else number_in(cell, delimiter)
    if number is None:
        raise ValueError("is not a whole number in plain digits")
    if abs(number) > limits.NUMBER:
        raise ValueError(f"is further from zero than {limits.NUMBER:,}")
    return number


def _flag(cell: str) -> bool:
    flag = (_FLAGS | {"1": True} | dict.fromkeys(("0", "", *DASHES), False)).get(cell.casefold())
    if flag is None:
        raise ValueError("is not yes or no")
    return flag


def _member(cell: str, choices: type[Enum]) -> Enum:
    """Find the closest Enum member. A sign at either end counts, so `A+` is never `A`."""
    folded = "" if cell in DASHES else cell.casefold()
    bare = squash(cell) if cell[:1].isalnum() and cell[-1:].isalnum() else None
    for matches in (
        [member for member in choices if cell == member.name],
        [member for member in choices if cell == str(member.value)],
        [member for member in choices if bare == squash(member.name)],
        [member for member in choices if folded == str(member.value).casefold()],
    ):
        if matches:
            return matches[0]
    raise ValueError(f"is not {listed(map(spelling, choices), 'or')}")
