"""Putting cards under a pile. As in the engine, they arrive on top and are then tucked under."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, ensure
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.runtime.card_events import new_event
from kibitz.compiler.runtime.cards import put
from kibitz.compiler.runtime.position_marks import log_removal


@kernel
def tuck_under(m: Memory, pile: int, count: int) -> None:
    """Move the cards that have just arrived on top of a pile to its bottom, in the same order."""
    if count > 0:
        first, end = pile + ITEMS, pile + ITEMS + m[pile]
        _reverse_cells(m, first, end)
        _reverse_cells(m, first, first + count)
        _reverse_cells(m, first + count, end)
        log_removal(m, pile, 0, -count)
        if m[c.EVENT_LOG]:
            new_event(m, c.TUCKED, pile, count, 0, 0)


@kernel
def deal_under(m: Memory, pile: int, target: int, count: int, face_up: int, site: int) -> None:
    """Each card goes under the one before, so they keep their order. The piles may be the same."""
    ensure(m, (count >= 0) & (count <= m[pile]), site + c.TOO_FEW_CARDS)
    m[pile] = left = m[pile] - count
    log_removal(m, pile, left, count)
    if m[c.EVENT_LOG]:
        cell = new_event(m, c.PICKED, pile, target, face_up | c.BY_POSITION, count) + c.EVENT_HEAD
        for index in range(count):
            m[cell + 2 * index] = m[pile + ITEMS + left + index]
            m[cell + 2 * index + 1] = left + index
    for index in range(count):
        put(m, target, True, m[pile + ITEMS + left + index])
    tuck_under(m, target, count)


@inlined
def _reverse_cells(m: Memory, first: int, end: int) -> None:
    for step in range((end - first) >> 1):
        m[first + step], m[end - 1 - step] = m[end - 1 - step], m[first + step]
