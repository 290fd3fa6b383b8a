"""Choosing the columns that have the cards' names and their copies."""

from collections.abc import Collection

from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.grid import HeadedGrid, SheetRow
from kibitz.engine.loader.spreadsheets.headings import (
    COPIES,
    NAMES,
    STAND_INS,
    Expected,
    attribute_for,
    gist,
    is_called,
    is_copies,
    is_label,
    is_likely_copies,
    is_perhaps_copies,
)
from kibitz.engine.loader.spreadsheets.values import (
    has_leading_zero,
    is_numeric,
    likely_type,
    number_in,
    without_times,
)
from kibitz.engine.view.card_face import PROSE
from kibitz.util.text import clipped, listed, quoted, squash

_PLAUSIBLE_COPIES = 256  # A column that has a higher number is unlikely to count copies.


def column_called(table: HeadedGrid, wanted: str) -> int:
    """Find the column that the designer named, by its heading or by its attribute's name."""
    cells = table.headings.cells
    found = [column for column in table.columns if cells[column] == wanted] or [
        column for column in table.columns if is_called(cells[column], wanted)
    ]
    if not found:
        known = _headings(table, table.columns)
        raise RulesError(f"{table.grid.source} has no column {quoted(wanted)}. It has {known}.")
    return _only(table, found)


def copies_column(
    table: HeadedGrid, rows: list[SheetRow], declared: Collection[str], taken: Collection[int]
) -> int | None:
    """Find the column of copies, or None for one of each. A column given a type is not it."""
    cells = table.headings.cells
    columns = [column for column in table.columns if column not in taken]
    free = [column for column in columns if attribute_for(cells[column]) not in declared]
    plain = [column for column in free if gist(cells[column]) in COPIES]
    if not plain and (typed := [column for column in columns if gist(cells[column]) in COPIES]):
        raise _doubt(table, typed)
    found = plain or [
        column
        for column in free
        if is_copies(cells[column])
        and (gist(cells[column]) != "num" or _could_be_copies(table, rows, column))
    ]
    if len({tuple(row.cells[column] for row in rows) for column in found}) > 1:
        raise _doubt(table, found)
    if found:
        if gist(cells[found[0]]) == "num" and _could_be_serials(_numbers(table, rows, found[0])):
            raise _doubt(table, found)
        return found[0]
    possible = [column for column in free if _is_possible(table, rows, column)]
    if len(possible) == 1 and is_likely_copies(cells[possible[0]]):
        return possible[0]
    # A column of ones makes the same deck whether or not it is the copies.
    if any(set(_numbers(table, rows, column)) - {1} for column in possible):
        raise _doubt(table, possible)
    return None


def _numbers(table: HeadedGrid, rows: list[SheetRow], column: int) -> list[int]:
    cells = (without_times(row.cells[column]) for row in rows)
    return [n for cell in cells if (n := number_in(cell, table.grid.delimiter)) is not None]


def _could_be_copies(table: HeadedGrid, rows: list[SheetRow], column: int) -> bool:
    cells = [row.cells[column] for row in rows if row.cells[column]]
    numbers = _numbers(table, rows, column)
    return (
        2 * len(numbers) >= len(cells)
        and all(0 <= number <= _PLAUSIBLE_COPIES for number in numbers)
        and not any(map(has_leading_zero, cells))
    )


def _counts_up(numbers: list[int]) -> bool:
    return len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _could_be_serials(numbers: list[int]) -> bool:
    """Whether these could be serial numbers. Real numbers of copies nearly always repeat."""
    return _counts_up(numbers) or len(set(numbers)) == len(numbers) > 5


def _is_possible(table: HeadedGrid, rows: list[SheetRow], column: int) -> bool:
    """Whether a heading such as Number could mean copies here."""
    heading = table.headings.cells[column]
    if not is_perhaps_copies(heading) or not _could_be_copies(table, rows, column):
        return False
    numbers = _numbers(table, rows, column)
    serial = gist(heading) in ("number", "no", "nr") and _counts_up(numbers) and numbers[0] <= 1
    return bool(numbers) and not serial


def _doubt(table: HeadedGrid, columns: list[int]) -> RulesError:
    return RulesError(
        f"{table.grid.source}: {_headings(table, columns, 'or')} could be the number of copies. "
        f'Give read_cards() count="{table.heading(columns[0])}" to say which column is, or '
        "count=None for one of each card."
    )


def name_column(
    table: HeadedGrid, rows: list[SheetRow], copies: int | None, expected: Expected
) -> int:
    """Find the column that has the cards' names."""
    cells = table.headings.cells
    columns = [column for column in table.columns if column != copies]
    for name in NAMES:
        if found := [column for column in columns if gist(cells[column]) == name]:
            return _only(table, found)
    distinct = [column for column in columns if _tells_apart(rows, column, columns)]
    labels = [column for column in columns if is_label(cells[column])]
    stand_ins = [column for column in distinct if gist(cells[column]) in STAND_INS]
    worded = [column for column in distinct if _has_short_text(table, rows, column)]
    found = [column for column in labels if column in distinct] or labels or stand_ins
    if len(found) == 1:
        return found[0]
    # Without one known heading, the top row could be a card's.
    if not found and worded and worded == columns[:1] and any(map(expected.is_heading, cells)):
        return worded[0]
    if found := found or worded or distinct:
        doubt = f"the cards' names could be in {_headings(table, found, 'or')}"
        example = f'name="{table.heading(found[0])}"'
    else:
        doubt = "no column has a different name for each card"
        example = f"name={tuple(map(table.heading, columns[:2]))!r}".replace("'", '"')
    raise RulesError(
        f"{table.grid.source} has no column headed Name in row {table.headings.number}, and "
        f"{doubt}. Say where they are, as in read_cards(..., {example}), or give name=None to "
        "number the cards."
    )


def _tells_apart(rows: list[SheetRow], column: int, columns: list[int]) -> bool:
    """Whether it has a name for every card, which no different card shares."""
    cards: dict[str, list[str]] = {}
    for row in rows:
        name, card = squash(row.cells[column]), [row.cells[other] for other in columns]
        if not name or cards.setdefault(name, card) != card:
            return False
    return True


def _has_short_text(table: HeadedGrid, rows: list[SheetRow], column: int) -> bool:
    cells = [row.cells[column] for row in rows]
    return (
        attribute_for(table.headings.cells[column]) not in PROSE
        and likely_type(cells) is str
        and all(len(cell) <= limits.NAME and not is_numeric(cell) for cell in cells)
    )


def _only(table: HeadedGrid, columns: list[int]) -> int:
    if len(columns) > 1:
        raise table.fault(table.headings, columns[1], "another column has the same heading")
    return columns[0]


def _headings(table: HeadedGrid, columns: list[int], last: str = "and") -> str:
    return clipped(listed(map(table.heading, columns), last), 150)
