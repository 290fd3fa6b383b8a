"""The compiled twin of the journal: what happens to cards, for games whose bots must remember.

Rules call these only while `m[JOURNAL]` is set, so a playout pays one test for each card move.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.arena import first_item
from kibitz.compiler.intrinsics import (
    Bits,
    Memory,
    but_lowest,
    cards_at,
    ensure,
    face,
    lowest,
    size,
)
from kibitz.compiler.linking import inlined, kernel

__all__ = ["cover", "note_cards", "note_pile", "uncover"]


@inlined
def new_entry(m: Memory, kind: int, source: int, target: int, audience: int, count: int) -> int:
    entry: int = m[c.JOURNAL]
    m[c.JOURNAL] = end = entry + c.HEAD + 2 * count
    ensure(m, end <= m[c.JOURNAL_END], c.JOURNAL_FULL)
    m[entry + c.KIND], m[entry + c.SOURCE], m[entry + c.TARGET] = kind, source, target
    m[entry + c.AUDIENCE], m[entry + c.COUNT] = audience, count
    return entry


@kernel
def note_cards(m: Memory, kind: int, source: int, target: int, audience: int, cards: Bits) -> int:
    entry = new_entry(m, kind, source, target, audience, size(cards))
    for cell in range(entry + c.HEAD, m[c.JOURNAL], 2):
        m[cell] = face(m, lowest(cards))
        cards = but_lowest(cards)
    return entry


@kernel
def note_pile(m: Memory, kind: int, pile: int, target: int, audience: int, count: int) -> None:
    """So many of a pile's cards: from the top if they are dealt, and else from the bottom."""
    count = max(min(count, m[pile]), 0)  # too many is a fault, which the deal itself reports
    cell = new_entry(m, kind, pile, target, audience, count) + c.HEAD
    for index in range(count):
        position = m[pile] - 1 - index if kind == c.DEALT else index
        m[cell + 2 * index], m[cell + 2 * index + 1] = m[pile + c.ITEMS + position], position


@kernel
def cover(m: Memory, places: int, by: int) -> None:
    """Begin an `unseen` block. `places` lists each address, and after it whether that is a pile."""
    first = first_item(m, places)
    for cell in range(first, first + m[places], 2):
        new_entry(m, c.COVERED, m[cell], 0, by, 0)


@kernel
def uncover(m: Memory, places: int, by: int) -> None:
    """End it. Each place's size goes where a target would."""
    first = first_item(m, places)
    for cell in range(first, first + m[places], 2):
        held = m[m[cell]] if m[cell + 1] else size(cards_at(m, m[cell]))
        new_entry(m, c.UNCOVERED, m[cell], held, by, 0)
    for cell in range(first, first + m[places], 2):
        if m[cell + 1]:
            note_pile(m, c.SHOWN, m[cell], 0, c.ITS_VIEWERS, m[m[cell]])
        else:
            note_cards(m, c.SHOWN, m[cell], 0, c.ITS_VIEWERS, cards_at(m, m[cell]))
