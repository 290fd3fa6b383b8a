"""Telling a row of totals from a card, which may itself be named Total."""

import re
from itertools import accumulate

from kibitz.engine.loader.spreadsheets.grid import HeadedGrid, SheetRow
from kibitz.engine.loader.spreadsheets.values import is_numeric, number_in
from kibitz.engine.view.card_face import DASHES
from kibitz.util.text import quoted, squash, words

_LABEL = re.compile(
    r"(grand|sub|deck|cards?|overall)?totals?(of)?(all|\d+(?=cards))?"
    "((number|no)?(of)?cards|count|copies|qty|quantity|deck(size)?)?(in(the)?deck)?"
    "|(deck|card)count|decksize|(all|numberof)cards|(numberof)?cardsin(the)?deck|cardsin(total|all)"
)
_PERHAPS_LABELS = ("sum", "summe", "gesamt")  # these could name a card
_TOTAL_WORDS = {"total", "totals", "subtotal", "subtotals", "sum"}


def is_totals(table: HeadedGrid, row: SheetRow, above: list[SheetRow], copies: list[int]) -> bool:
    """Whether a row's numbers add up the cards above it, and it has no text but a label."""
    texts = [cell for cell in row.cells if cell and cell not in DASHES and not is_numeric(cell)]
    if not above:
        return False
    last = row.number == table.grid.rows[-1].number
    if not texts:
        # Without a label, it must lack some text that every card has.
        return last and _lacks_a_name(table, row, above) and _adds_up(table, row, above, copies)
    label, alone = squash(texts[0]), len(texts) == 1
    plain = bool(_LABEL.fullmatch(label))
    labelled = plain or label in _PERHAPS_LABELS
    worded = _says_total(texts[0]) or label in ("all", "cards", "deck")
    if table.headings.width == 1 or not (labelled or worded):
        return False
    adds_up = _adds_up(table, row, above, copies)
    if labelled and alone and (label == "subtotal" or (last and adds_up)):
        return True
    if plain and alone and last:
        doubt, remedy = "does not add up", "correct or delete the row"
    elif labelled and adds_up and len(above) > 1:
        doubt, remedy = "has other text in it" if last else "is not the last row", "delete the row"
    elif worded and (
        (alone and adds_up and len(above) > 1)
        or _is_subtotal(table, row, above, copies)
        or (alone and _follows_another(table, row, above, copies, row.cells.index(texts[0])))
    ):
        doubt, remedy = "could be a card", "delete every such row"
    else:
        return False
    raise table.fault(
        row,
        row.cells.index(texts[0]),
        f"{quoted(texts[0])} looks like a row of totals, but {doubt}; {remedy}, or if it is a "
        "card, move it up to be the first",
    )


def _lacks_a_name(table: HeadedGrid, row: SheetRow, above: list[SheetRow]) -> bool:
    return any(
        not row.cells[column] and all(card.cells[column] for card in above)
        for column in table.columns
        if not all(is_numeric(card.cells[column]) for card in above)
    )


def _says_total(cell: str) -> bool:
    return not _TOTAL_WORDS.isdisjoint(words(cell))


def _follows_another(
    table: HeadedGrid, row: SheetRow, above: list[SheetRow], copies: list[int], column: int
) -> bool:
    """Whether it adds up the cards since another row that says Total in this column."""
    starts = [index + 1 for index, card in enumerate(above) if _says_total(card.cells[column])]
    return bool(starts) and _adds_up(table, row, above[starts[-1] :], copies)


def _is_subtotal(
    table: HeadedGrid, row: SheetRow, above: list[SheetRow], copies: list[int]
) -> bool:
    """Whether it is emptier than the cards, and counts the first or the last few of them."""
    if len(above) < 2 or any(1 < card.width <= row.width for card in above):
        return False
    for column in copies or table.columns:
        counts = [number_in(card.cells[column], table.grid.delimiter) or 0 for card in above]
        # Any card may have as many copies as another, so a sum is of two or more.
        sums = {*[*accumulate(counts)][1:], *[*accumulate(reversed(counts))][1:]} - {0}
        if number_in(row.cells[column], table.grid.delimiter) in sums:
            return True
    return False


def _adds_up(table: HeadedGrid, row: SheetRow, above: list[SheetRow], copies: list[int]) -> bool:
    """Whether a row's sums are right. If it counts copies, that sum must be; else any will do."""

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
