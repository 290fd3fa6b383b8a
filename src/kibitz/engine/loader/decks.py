"""A deck from a spreadsheet: a row for each card, and a column for each attribute."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from enum import Enum
from types import EllipsisType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.source import LOADER
from kibitz.engine.components.cards import CARD_EDITOR, Card, Cards
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.card_editor import CardEditor
from kibitz.engine.loader.spreadsheets.columns import column_called, copies_column, name_column
from kibitz.engine.loader.spreadsheets.files import read_grid
from kibitz.engine.loader.spreadsheets.grid import NO_VALUE, HeadedGrid, SheetRow
from kibitz.engine.loader.spreadsheets.headings import Expected, attribute_for, attributes
from kibitz.engine.loader.spreadsheets.layout import card_rows, find_table
from kibitz.engine.loader.spreadsheets.summary import Summary
from kibitz.engine.loader.spreadsheets.values import marks, read_copies, read_values
from kibitz.util.text import clipped, listed, quoted, squash, suggestion


def read_cards(
    file: str | os.PathLike[str],
    worksheet: str | None = None,
    /,
    *,
    name: str | Sequence[str] | EllipsisType | None = ...,
    count: str | EllipsisType | None = ...,
    **columns: type,
) -> Cards:
    """The cards in a .csv, .xlsx or .ods file that lies beside the calling module.

    `name` and `count` give the headings of the names and the copies, where those are not evident,
    or None if there is no such column. Any other keyword insists on a column and gives its type:
    `int`, `bool`, `str` or an Enum.
    """
    _check_arguments(worksheet, name, count, columns)
    caller = sys._getframe(1).f_globals  # noqa: SLF001
    names = [name] if isinstance(name, str) else name if isinstance(name, Sequence) else []
    expected = Expected(names, count if isinstance(count, str) else None, columns)
    table = find_table(read_grid(caller, file, worksheet, expected.is_heading, "cards"), expected)
    summary = _read(
        table,
        expected,
        columns,
        caller.get(CARD_EDITOR),
        find_name=name is ...,
        find_copies=count is ...,
    )
    if LOADER in caller:
        caller[LOADER].sheets.append(summary)
    return summary.cards


def _check_arguments(
    worksheet: object, name: object, count: object, columns: Mapping[str, object]
) -> None:
    if not isinstance(worksheet, str | None):
        raise RulesError(f"read_cards() takes a worksheet's name, not {quoted(worksheet)}")
    names = name if isinstance(name, list | tuple) and name else [name]
    if name not in (..., None) and not all(isinstance(one, str) and one for one in names):
        raise RulesError('read_cards() takes headings or None for `name`, as in name="Label"')
    if count not in (..., None) and not (isinstance(count, str) and count):
        raise RulesError('read_cards() takes a heading or None for `count`, as in count="Num"')
    for column, kind in columns.items():
        if kind not in (int, bool, str) and not (isinstance(kind, type) and issubclass(kind, Enum)):
            raise RulesError(
                f"read_cards() takes int, bool, str or an Enum for `{column}`. A worksheet and "
                'columns are chosen as in read_cards("cards.xlsx", "Deck", name="ID", count="Num")'
            )


def _read(
    table: HeadedGrid,
    expected: Expected,
    declared: Mapping[str, type],
    editor: CardEditor | None,
    *,
    find_name: bool,
    find_copies: bool,
) -> Summary:
    naming = [column_called(table, heading) for heading in expected.names]
    copies = column_called(table, expected.copies) if expected.copies else None
    rows, skipped = card_rows(table, expected)
    if not rows:
        raise RulesError(f"{table.grid.source} has no cards below its headings.")
    if find_copies:
        copies = copies_column(table, rows, declared, naming)
    if find_name:
        naming = [name_column(table, rows, copies, expected)]
    columns = _attribute_columns(table, naming, copies, declared)
    as_text = [column for name, column in columns.items() if declared.get(name) is str]
    _check_cells(table, rows, naming, copies, as_text)
    counts = [1] * len(rows) if copies is None else read_copies(table, rows, copies)
    values = {
        name: read_values(table, rows, column, name, declared.get(name))
        for name, column in columns.items()
    }
    cards: list[Card] = []
    made = _cards(table, rows, naming, columns, values)
    counts = editor.recounted(made, counts) if editor else counts
    for row, card, count in zip(rows, made, counts, strict=True):
        if not 0 <= count <= limits.CARDS - len(cards):
            limit = f"a game has from 0 to {limits.CARDS:,} cards in all, copies included"
            raise table.fault(row, copies, limit)
        cards += [card] * count
        if not count:
            skipped[row.number] = "0 copies"
    if not cards:
        raise RulesError(f"{table.grid.source} has 0 copies of every card.")
    return Summary(table, Cards(cards), rows, skipped, naming, copies, columns, values)


def _attribute_columns(
    table: HeadedGrid, naming: list[int], copies: int | None, declared: Mapping[str, type]
) -> dict[str, int]:
    """Find each attribute's column. A name column counts if it has a type or is one of several."""
    used = {copies}
    if len(naming) == 1 and attribute_for(table.headings.cells[naming[0]]) not in declared:
        used.add(naming[0])
    columns = attributes(table, (column for column in table.columns if column not in used))
    for name in declared:
        if name not in columns:
            hint = (
                suggestion(name, columns)
                or f" It has {clipped(listed(columns), 200) or 'only names'}."
            )
            raise RulesError(f"{table.grid.source} has no column for `{name}`.{hint}")
    return columns


def _check_cells(
    table: HeadedGrid,
    rows: list[SheetRow],
    naming: list[int],
    copies: int | None,
    as_text: list[int],
) -> None:
    """Refuse the cells of a workbook that have no one value for a card."""
    numbered = {row.number: row for row in rows}
    for (number, column), why in sorted(table.grid.broken.items()):
        row = numbered.get(number)
        # A picture in a cell is saved as a failed formula, so a column of text may keep one.
        if row and (column not in as_text or row.cell(column) == NO_VALUE):
            raise table.fault(row, column, why)
    for merge in table.grid.merges:
        column = merge.columns.start
        if column == copies or [column] == naming:
            sharing = [row for row in rows if row.number in merge.rows]
            if len(sharing) > 1:
                raise table.fault(sharing[0], column, "several rows share this cell; unmerge it")


def _cards(
    table: HeadedGrid,
    rows: list[SheetRow],
    naming: list[int],
    columns: Mapping[str, int],
    values: Mapping[str, list[Any]],
) -> list[Card]:
    """Make a card for each row. Rows that are the same in every way are copies of one card."""
    column = naming[0] if naming else None
    numbers: dict[tuple[Any, ...], int] = {}
    first: dict[str, tuple[SheetRow, Card, Mapping[int, object]]] = {}
    cards = []
    for index, row in enumerate(rows):
        own = {attribute: cells[index] for attribute, cells in values.items()}
        written = {
            columns[key]: (value, marks(row.cells[columns[key]]) if value else "")
            for key, value in own.items()
        }
        if naming:
            # A name is part of a move, which is one line.
            name = re.sub(r"\s*[\n\t]\s*", " ", " ".join(row.cells[c] for c in naming)).strip()
        else:
            name = f"Card {numbers.setdefault(tuple(written.values()), len(numbers) + 1)}"
        if not squash(name):
            raise table.fault(row, column, "a card needs a name, with a letter or a digit")
        earlier, card, theirs = first.setdefault(squash(name), (row, Card(name, **own), written))
        clash = f"row {earlier.number} has a different card named {clipped(card)}"
        if card.name != name:
            why = "a typed move can't tell the two names apart"
            raise table.fault(row, column, f"{clash}, and {why}; rename one")
        if differing := [one for one in written if written[one] != theirs[one]]:
            more = ", ".join(f'"{table.heading(one)}"' for one in [*naming[:2], differing[0]])
            remedy = f"rename one, or name the cards by more columns, as in name=({more})"
            raise table.fault(row, column, f"{clash}; {remedy}")
        cards.append(card)
    return cards
