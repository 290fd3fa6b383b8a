"""Telling a row of totals from a card, which may itself be named Total."""

from __future__ import annotations

import re

from kibitz.engine.faces import DASHES
from kibitz.engine.spreadsheets.grid import Row, Table
from kibitz.engine.spreadsheets.values import is_numeric, number_in
from kibitz.engine.words import quoted, squash

_LABEL = re.compile(
    "(grand|sub|deck)?totals?((number)?(of)?cards|count|copies)?(indeck)?|sum|summe|gesamt"
)


def is_totals(table: Table, row: Row, above: list[Row], copies: list[int]) -> bool:
    """A row of totals has numbers that add up the cards above it, and no text but its label."""
    texts = [cell for cell in row.cells if cell and cell not in DASHES and not is_numeric(cell)]
    if not above:
        return False
    last = row.number == table.grid.rows[-1].number
    if not texts:
        # Without a label, it must lack some text that every card has.
        return last and _lacks_a_name(table, row, above) and _adds_up(table, row, above, copies)
    label, alone = squash(texts[0]), len(texts) == 1
    if table.headings.width == 1 or not _LABEL.fullmatch(label):
        return False
    adds_up = _adds_up(table, row, above, copies)
    if alone and (label == "subtotal" or (last and adds_up)):
        return True
    if alone and last and "total" in label:
        doubt, remedy = "does not add up", "correct or delete the row"
    elif adds_up and len(above) > 1:
        doubt, remedy = "has other text in it" if last else "is not the last row", "delete the row"
    else:
        return False
    raise table.fault(
        row,
        row.cells.index(texts[0]),
        f"{quoted(texts[0])} looks like a row of totals, but {doubt}; {remedy}, or if it is a "
        "card, move it up to be the first",
    )


def _lacks_a_name(table: Table, row: Row, above: list[Row]) -> bool:
    return any(
        not row.cells[column] and all(card.cells[column] for card in above)
        for column in table.columns
        if not all(is_numeric(card.cells[column]) for card in above)
    )


def _adds_up(table: Table, row: Row, above: list[Row], copies: list[int]) -> bool:
    """Its count of copies must be right. If it gives none, any one right sum will do."""

    def numbers(column: int, blank: int) -> list[int]:
        cells = (card.cells[column] for card in above)
        return [(number_in(cell, table.grid.delimiter) or 0) if cell else blank for cell in cells]

    weights = numbers(copies[0], blank=1) if copies else [1] * len(above)
    for column in [column for column in copies if row.cells[column]] or table.columns:
        values = numbers(column, blank=0)
        sums = {sum(values)}
        if column in copies:
            sums.add(sum(numbers(column, blank=1)))
        else:
            sums.add(sum(value * weight for value, weight in zip(values, weights, strict=True)))
        if number_in(row.cells[column], table.grid.delimiter) in sums - {0}:
            return True
    return False
