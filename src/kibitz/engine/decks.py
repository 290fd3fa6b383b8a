"""A deck from a spreadsheet: a row for each card, and a column for each attribute."""

from __future__ import annotations

import keyword
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any

from kibitz.engine import limits
from kibitz.engine.cards import Card, Cards, attributes_of
from kibitz.engine.errors import RulesError
from kibitz.engine.files import read_limited
from kibitz.engine.kinds import spelling
from kibitz.engine.spreadsheets import Line, Sheet, read_sheet
from kibitz.engine.syntax import READER
from kibitz.engine.words import clipped, listed, quoted, squash, suggestion, whole_number, words

_NAMES = ("name", "card name", "card", "title")
_COUNTS = ("count", "copies", "quantity", "qty")
_FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "x", "✓", "✔"), True),
    **dict.fromkeys(("no", "n", "false"), False),
}
_DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")  # how people and accounting formats write nothing
_MONEY = str.maketrans("", "", "$£€¥")
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,' ]*(E\+\d\d)?")
_NO_FRACTION = re.compile(r"[.,]0{1,2}$")
_EXPONENT = re.compile(r"-?[0-9](\.[0-9]{1,15})?E\+[0-9]{2}")  # a cell in scientific format
_THOUSANDS = re.compile(r"(?<=\d)[' ](?=\d{3}(?!\d))")


def read_cards(file: str | os.PathLike[str], /, **columns: type) -> Cards:
    """The cards in a CSV file that lies beside the calling module.

    It has a Name column, perhaps a Count, and a column for each attribute. A keyword insists on
    a column and gives its type: `int`, `bool`, `str` or an Enum.
    """
    caller = sys._getframe(1).f_globals
    folder = Path(caller.get("__file__", ".")).parent
    path = Path(file)
    name = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
    if READER in caller:
        content = caller[READER].read(name)
    else:
        content = read_limited(folder / name, limits.GAME_FILE_BYTES, "deck")
    return _deck(read_sheet(name, content, _NAMES), columns)


def _deck(sheet: Sheet, declared: Mapping[str, type]) -> Cards:
    columns = _columns(sheet)
    counting = next((columns.pop(name) for name in _COUNTS if name in columns), None)
    for name in declared:
        if name not in columns:
            hint = (
                suggestion(name, columns)
                or f" It has {clipped(listed(columns), 200) or 'only names'}."
            )
            raise RulesError(f"{sheet.file} has no column for `{name}`.{hint}")
    lines, counts = _counted(sheet, counting)
    values = {
        name: _values(sheet, lines, column, name, declared.get(name))
        for name, column in columns.items()
    }
    first: dict[str, tuple[Line, Card]] = {}
    cards: list[Card] = []
    for index, (line, count) in enumerate(zip(lines, counts, strict=True)):
        name = line.cells[sheet.key]
        if not squash(name):
            raise sheet.fault(line, sheet.key, "a card needs a name, with a letter or a digit")
        made = Card(name, **{attribute: cells[index] for attribute, cells in values.items()})
        earlier, card = first.setdefault(squash(name), (line, made))
        if attributes_of(card) != attributes_of(made):
            clash = f"row {earlier.row} has a different card named {clipped(card)}; rename one"
            raise sheet.fault(line, sheet.key, clash)
        if not 0 <= count <= limits.CARDS - len(cards):
            limit = f"a game has from 0 to {limits.CARDS} cards in all, copies included"
            raise sheet.fault(line, sheet.key if counting is None else counting, limit)
        cards += [card] * count
    if not cards:
        raise RulesError(f"{sheet.file} has no cards below its headings.")
    return Cards(cards)


def _columns(sheet: Sheet) -> dict[str, int]:
    """By attribute: `Victory Points` is `victory_points`, and `Class` is `class_`."""
    columns = {"name": sheet.key}
    for column, title in enumerate(sheet.heading.cells):
        name = re.sub(r"(?<=\D)_(?=\d)", "_" if " " in title else "", "_".join(words(title)))
        name += "_" * (keyword.iskeyword(name) or name == "self")
        if name and column != sheet.key and columns.setdefault(name, column) != column:
            raise sheet.fault(sheet.heading, column, "another column has the same heading")
    del columns["name"]
    return columns


def _counted(sheet: Sheet, column: int | None) -> tuple[list[Line], list[int]]:
    """The rows that are cards, and how many of each. A row of totals at the foot is not one."""
    lines = sheet.lines
    if lines[1:] and squash(lines[-1].cells[sheet.key]) in ("total", "totals", "grandtotal"):
        lines = lines[:-1]
    if column is None:
        return lines, [1] * len(lines)

    def copies(cell: str) -> int:
        return _number(cell.strip("xX× "), sheet.delimiter) if cell else 1

    counts = _read(sheet, lines, column, copies)
    if lines[1:] and not lines[-1].cells[sheet.key] and counts[-1] == sum(counts[:-1]):
        return lines[:-1], counts[:-1]
    return lines, counts


def _values(
    sheet: Sheet, lines: list[Line], column: int, name: str, declared: type | None
) -> list[Any]:
    cells = [line.cells[column] for line in lines if line.cells[column] not in ("", *_DASHES)]
    kind = declared or _likely_type(cells)
    advice = "" if declared else f"; for a column of text, give read_cards() {clipped(name)}=str"
    if kind is int:
        return _read(sheet, lines, column, lambda cell: _number(cell, sheet.delimiter), advice)
    if kind is bool:
        return _read(sheet, lines, column, _flag, advice)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _read(sheet, lines, column, lambda cell: _member(cell, kind))
    if kind is not str:
        raise RulesError(f"read_cards() takes int, bool, str or an Enum for `{name}`")
    # `Red` among many `red`s is meant as one of them.
    usual = {cell.casefold(): cell for cell, _ in reversed(Counter(cells).most_common())}
    return _read(sheet, lines, column, lambda cell: usual.get(cell.casefold(), cell))


def _likely_type(cells: list[str]) -> type:
    """By most of its cells, so that a slip in one is an error and not a column of text."""
    if 2 * sum(bool(_NUMERIC.fullmatch(_unpriced(cell))) for cell in cells) >= len(cells):
        return int
    return bool if 2 * sum(cell.casefold() in _FLAGS for cell in cells) > len(cells) else str


def _read(
    sheet: Sheet, lines: list[Line], column: int, read: Callable[[str], Any], advice: str = ""
) -> list[Any]:
    values = []
    for line in lines:
        cell = line.cells[column]
        try:
            values.append(read("" if cell in _DASHES else cell))
        except ValueError as error:
            what = quoted(cell) if cell else "a blank"
            raise sheet.fault(line, column, f"{what} {error}{advice}") from None
    return values


def _unpriced(cell: str) -> str:
    return cell.translate(_MONEY).strip() or cell


def _number(cell: str, delimiter: str) -> int:
    plain = _THOUSANDS.sub("", _NO_FRACTION.sub("", _unpriced(cell)))
    if _EXPONENT.fullmatch(plain):
        plain = f"{Decimal(plain).normalize():f}"
    # Where semicolons part the cells, a comma is likely to be a decimal point.
    number = None if delimiter == ";" and "," in plain else whole_number(plain or "0")
    if number is None:
        raise ValueError("is not a whole number in plain digits")
    if abs(number) > limits.NUMBER:
        raise ValueError(f"is further from zero than {limits.NUMBER:,}")
    return number


def _flag(cell: str) -> bool:
    flag = (_FLAGS | {"1": True, "0": False, "": False}).get(cell.casefold())
    if flag is None:
        raise ValueError("is not yes or no")
    return flag


def _member(cell: str, choices: type[Enum]) -> Enum:
    for member in choices:
        if squash(cell) == squash(member.name) or cell.casefold() == str(member.value).casefold():
            return member
    raise ValueError(f"is not {listed(map(spelling, choices), 'or')}")
