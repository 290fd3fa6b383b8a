"""The compiled twin of the journal: what happens to cards, for games whose bots must remember.

Rules call these only while `m[JOURNAL]` is set, so a playout pays one test for each card move.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.intrinsics import Bits, Memory, but_lowest, ensure, face, lowest, size
from kibitz.compiler.linking import inlined, kernel

__all__ = ["note_cards", "note_pile", "note_positions"]


@inlined
def _new_entry(m: Memory, kind: int, source: int, target: int, audience: int, count: int) -> int:
    entry: int = m[c.JOURNAL]
    m[c.JOURNAL] = end = entry + c.HEAD + 2 * count
    ensure(m, end <= m[c.JOURNAL_END], c.JOURNAL_FULL)
    m[entry + c.KIND], m[entry + c.SOURCE], m[entry + c.TARGET] = kind, source, target
    m[entry + c.AUDIENCE], m[entry + c.COUNT] = audience, count
    return entry


@kernel
def note_cards(m: Memory, kind: int, source: int, target: int, audience: int, cards: Bits) -> int:
    entry = _new_entry(m, kind, source, target, audience, size(cards))
    for cell in range(entry + c.HEAD, m[c.JOURNAL], 2):
        m[cell] = face(m, lowest(cards))
        cards = but_lowest(cards)
    return entry


@kernel
def note_pile(m: Memory, kind: int, pile: int, target: int, audience: int, count: int) -> None:
    """So many of a pile's cards: from the top if they are dealt, and else from the bottom."""
    count = max(min(count, m[pile]), 0)  # too many is a fault, which the deal itself reports
    cell = _new_entry(m, kind, pile, target, audience, count) + c.HEAD
    for index in range(count):
        position = m[pile] - 1 - index if kind == c.DEALT else index
        m[cell + 2 * index], m[cell + 2 * index + 1] = m[pile + c.ITEMS + position], position


@kernel
def note_positions(m: Memory, entry: int, site: int) -> None:
    """Add where in their pile some shown cards lie: of several copies, the topmost."""
    pile, previous, position = m[entry + c.SOURCE], -1, 0
    for cell in range(entry + c.HEAD, m[c.JOURNAL], 2):
        position = (position if m[cell] == previous else m[pile]) - 1
        while position >= 0 and m[pile + c.ITEMS + position] != m[cell]:
            position -= 1
        ensure(m, position >= 0, site + c.CARD_MISSING)
        previous, m[cell + 1] = m[cell], position
