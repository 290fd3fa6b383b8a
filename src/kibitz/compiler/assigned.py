"""Assigning to a list field, whose old list must keep its items for whoever still has it.

The new list is built in the arena, and the last cell of the old one says how far away that is. When
the rule is over and nothing holds an old list any more, each new one is copied home.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.arena import new_list
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.intrinsics import Memory, copy_cells
from kibitz.compiler.linking import inlined, kernel

__all__ = ["assign_list", "current_list"]

_EARLIER, _HOME, _SIZE, _IS_FLAT, _NOTE = range(5)  # the cells of a note of one assignment


@inlined
def current_list(m: Memory, home: int, size: int, ever_assigned: bool) -> int:
    address: int = home + m[home + size - 1] if ever_assigned else home
    return address


@inlined
def assign_list(m: Memory, home: int, new: int, size: int, is_flat: bool, site: int) -> None:
    m[home + size - 1] = new - home
    note = new_list(m, 0, _NOTE, site) + ITEMS
    m[note + _EARLIER], m[note + _HOME] = m[c.ASSIGNED], home
    m[note + _SIZE], m[note + _IS_FLAT] = size, is_flat
    m[c.ASSIGNED] = note


@kernel
def copy_lists_home(m: Memory) -> None:
    """The latest go first, so that a new list has its own new rows before it is copied."""
    note = m[c.ASSIGNED]
    while note:
        home, last = m[note + _HOME], m[note + _SIZE] - 1
        if m[home + last]:
            new = home + m[home + last]
            copy_cells(m, home, new, ITEMS + m[new] if m[note + _IS_FLAT] else last)
            m[home + last] = 0
        note = m[note + _EARLIER]
