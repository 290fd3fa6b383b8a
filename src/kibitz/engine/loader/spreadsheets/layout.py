"""Finding the headings in a grid, and which of the rows below them are cards."""

import re

from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.grid import Grid, HeadedGrid, SheetRow
from kibitz.engine.loader.spreadsheets.headings import NAMES, Expected, gist
from kibitz.engine.loader.spreadsheets.totals import is_totals
from kibitz.engine.loader.spreadsheets.values import is_numeric, likely_type, without_times
from kibitz.util.text import quoted

_NAME_THEM = 'give read_cards() the heading of the names, as in name="Animal"'
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # these could command a terminal


def find_table(grid: Grid, expected: Expected) -> HeadedGrid:
    """Find the row of headings. Rows above it are a title, so none of them may look like a card."""
    naming = [row for row in grid.rows if any(map(expected.is_name, row.cells))]
    if not naming:
        return _without_a_name_heading(grid, expected)
    row = naming[0]
    for later in naming[1:]:
        if _is_title(row, HeadedGrid(grid, later), expected):
            row = later
    table = HeadedGrid(grid, row)
    if expected.names:
        return table
    # If a row above is as wide, that one may have the headings, and this may be a card.
    rivals = _rivals(table)
    if _has_numbers(row):
        # Headings can be numbers, as in Name, 2, 3, 4, but a card is likelier to have them.
        if not rivals and (_starts_with_name(row, expected) or _known(row, expected) > 1):
            return table
        return _without_a_name_heading(grid, expected)
    if not rivals or _heads_copies(table, expected):
        return _unless_next_is_likelier(table, expected)
    if _says_name(row) and _has_numbers(rivals[0]):
        return table
    if any(_has_copies(rival, expected) for rival in rivals):
        return _without_a_name_heading(grid, expected)
    if not _outweighs(table, rivals, expected):
        raise _either(table, rivals[0])
    return table


def _rivals(table: HeadedGrid) -> list[SheetRow]:
    """List the rows above that are as wide as these headings, or wide enough for all below."""
    width = table.headings.width
    if not _says_name(table.headings):
        width = min(width, max([2, *(row.width for row in _below(table))]))
    return [row for row in _above(table) if row.width >= width]


def _outweighs(table: HeadedGrid, rivals: list[SheetRow], expected: Expected) -> bool:
    """Whether this row is the headings despite its rivals.

    Words such as Key, Card and Attack are found on cards too, so they are never enough.
    """
    row, lone = table.headings, len(rivals) == 1
    apart = _above(table)[-1].number < row.number - 1
    numbers = [row.cells[column] for column in table.columns if _heads_numbers(table, column)]
    leads = _starts_with_name(row, expected)
    if _says_name(row):
        return sum([leads, _known(row, expected) > 1, apart, lone and bool(numbers)]) > 1
    if lone and any(map(expected.is_heading, numbers)):
        return leads or _known(row, expected) > 1
    titled = lone and not _known(rivals[0], expected) and (apart or _has_numbers(rivals[0]))
    return titled and gist(next(filter(None, row.cells))) in NAMES


def _unless_next_is_likelier(table: HeadedGrid, expected: Expected) -> HeadedGrid:
    """Prefer the next row if it starts with Name, since `Type, Monsters` may be a title."""
    for row in _below(table)[:1]:
        starts_well = gist(next(filter(None, row.cells))) in NAMES and not _has_numbers(row)
        weak = not any(gist(cell) in NAMES for cell in table.headings.cells)
        if starts_well and weak and _known(table.headings, expected) == 1:
            raise _either(table, row)
    return table


def _either(table: HeadedGrid, other: SheetRow) -> RulesError:
    doubt = f"either this row or row {other.number} could be the headings"
    return table.fault(table.headings, None, f"{doubt}; {_NAME_THEM}, or delete any title")


def _is_title(earlier: SheetRow, table: HeadedGrid, expected: Expected) -> bool:
    """Whether an earlier row is a title over this table, though it has a word such as Title."""
    row = table.headings
    shared = {*map(gist, row.cells)} & {*map(gist, earlier.cells)} - {""}
    if len(shared) > 1 or _has_copies(earlier, expected):
        return False
    if row.width == earlier.width and not shared and not _has_numbers(row):
        return _starts_with_name(row, expected) and _has_copies(row, expected)
    if row.width <= earlier.width or any(one.width >= row.width for one in _above(table)):
        return False
    if _has_numbers(row) and (
        _known(earlier, expected) > 1 or not _starts_with_name(row, expected)
    ):
        return False
    added = [column for column in table.columns if not earlier.cell(column)]
    used = any(one.cell(column) for one in _below(table) for column in added)
    leads = earlier.width == 1 or _starts_with_name(row, expected)
    return (used and leads) or _known(row, expected) > 1


def _without_a_name_heading(grid: Grid, expected: Expected) -> HeadedGrid:
    """Find headings that lack a usual name. Every column has one, so take the first widest row."""
    advice = ""
    if len(grid.rows) > 1:
        widest = max(grid.rows, key=lambda row: row.width)
        counting = (row for row in grid.rows if row.width > 1 and _has_copies(row, expected))
        row = min(widest, next(counting, widest))
        table = HeadedGrid(grid, row)
        if _has_copies(row, expected) or not _has_numbers(row):
            rivals = _rivals(table)
            if rivals and not (
                _heads_copies(table, expected) or _outweighs(table, rivals, expected)
            ):
                raise _either(table, rivals[0])
            return table
        advice = f" If it has one, {_NAME_THEM}."
    elif grid.rows and grid.delimiter:  # text that was decoded wrongly has no line ends
        advice = " If it has one, save it again as UTF-8."
    raise RulesError(
        f"{grid.source} needs a row of headings above its cards, such as Name and Count.{advice}"
    )


def _above(table: HeadedGrid) -> list[SheetRow]:
    return [row for row in table.grid.rows if row.number < table.headings.number]


def _below(table: HeadedGrid) -> list[SheetRow]:
    return [row for row in table.grid.rows if row.number > table.headings.number]


def _has_numbers(row: SheetRow) -> bool:
    return any(map(is_numeric, row.cells))


def _has_copies(row: SheetRow, expected: Expected) -> bool:
    return any(map(expected.is_copies, row.cells))


def _starts_with_name(row: SheetRow, expected: Expected) -> bool:
    return expected.is_name(next(filter(None, row.cells)))


def _known(row: SheetRow, expected: Expected) -> int:
    """Count the cells of a row that are usual headings."""
    return sum(map(expected.is_heading, row.cells))


def _says_name(row: SheetRow) -> bool:
    return any(gist(cell) in ("name", "cardname") for cell in row.cells)


def _heads_numbers(table: HeadedGrid, column: int) -> bool:
    """Whether the column has only numbers below its heading."""
    cells = [cell for row in _below(table) if (cell := row.cell(column))]
    return bool(cells) and all(map(is_numeric, cells))


def _heads_copies(table: HeadedGrid, expected: Expected) -> bool:
    """Whether this heads a column of copies. A Count with words below it may be a card's name."""
    return any(
        likely_type([without_times(row.cell(column)) for row in _below(table)]) is int
        for column in table.columns
        if expected.is_copies(table.headings.cells[column])
    )


def card_rows(table: HeadedGrid, expected: Expected) -> tuple[list[SheetRow], dict[int, str]]:
    """Return the cards' rows, each with a cell for every column, and why others were skipped."""
    headings, rows = table.headings, list[SheetRow]()
    skipped = {row.number: "a title" for row in _above(table)}
    banners = {
        merge.rows.start
        for merge in table.grid.merges
        if len(table.columns) > 1 and all(column in merge.columns for column in table.columns)
    }
    copies = [column for column in table.columns if expected.is_copies(headings.cells[column])]
    for row in _below(table):
        if row.number in banners and row.width == 1:
            skipped[row.number] = "a title"
        elif repeats_headings(table, row):
            skipped[row.number] = "the headings again"
        else:
            _check_fit(table, row, expected)
            whole = SheetRow(
                row.number, [row.cell(column) for column in range(len(headings.cells))]
            )
            if is_totals(table, whole, rows, copies):
                skipped[row.number] = "totals"
            else:
                rows.append(whole)
    spread_merged_cells(table, rows)
    return rows, skipped


def repeats_headings(table: HeadedGrid, row: SheetRow) -> bool:
    return table.headings.width > 1 and _lowered(row) == _lowered(table.headings)


def refuse_control_characters(table: HeadedGrid, row: SheetRow) -> None:
    for column, cell in enumerate(row.cells):
        if control := _CONTROL.search(cell):
            raise table.fault(row, column, f"the cell has the control character {control[0]!r}")


def _lowered(row: SheetRow) -> dict[int, str]:
    return {column: cell.casefold() for column, cell in enumerate(row.cells) if cell}


def _is_other_headings(table: HeadedGrid, row: SheetRow, expected: Expected) -> bool:
    pairs = zip(table.headings.cells, row.cells, strict=False)
    if not any(expected.is_name(above) and expected.is_name(cell) for above, cell in pairs):
        return False
    as_many_known = _known(row, expected) >= max(2, _known(table.headings, expected))
    return not _has_numbers(row) and (_has_copies(row, expected) or as_many_known)


def _check_fit(table: HeadedGrid, row: SheetRow, expected: Expected) -> None:
    if _is_other_headings(table, row, expected):
        raise table.fault(
            row,
            None,
            f"this looks like a row of headings, and so does row {table.headings.number}; delete "
            "one, or give each table a file or a worksheet of its own",
        )
    refuse_control_characters(table, row)
    for column, cell in enumerate(row.cells):
        if cell and not table.headings.cell(column):
            advice = f"add one in row {table.headings.number}"
            if delimiter := table.grid.delimiter:
                advice += f", or put text that has {delimiter!r} in it in quotes"
            raise table.fault(row, column, f"{quoted(cell)} is under no heading; {advice}")


def spread_merged_cells(table: HeadedGrid, rows: list[SheetRow]) -> None:
    """Copy a cell that is merged down a column to each card beside it."""
    firsts = {row.number: row for row in table.grid.rows}
    for merge in table.grid.merges:
        first, column = firsts.get(merge.rows.start), merge.columns.start
        if not (first and first.cell(column)):
            continue
        for row in (row for row in rows if row.number in merge.rows):
            if first.number <= table.headings.number:
                raise table.fault(row, column, "the headings must be in one row; unmerge them")
            if any(other in merge.columns[1:] for other in table.columns):
                raise table.fault(row, column, "the cell is merged across columns; unmerge it")
            row.cells[column] = first.cells[column]
