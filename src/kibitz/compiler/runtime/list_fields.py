"""Assigning to a list field, whose old list must keep its items for whoever still has it.

The new list is built in the arena, and the last cell of the old one says how far away that is. When
the rule is over and nothing holds an old list any more, each new one is copied home.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, copy_cells
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.runtime.arena import new_list

_PREVIOUS, _FIELD, _SIZE, _IS_FLAT, _ENTRY_CELLS = range(5)  # the cells of a note of one assignment


@inlined
def current_list(m: Memory, home: int, size: int, ever_assigned: bool) -> int:
    address: int = home + m[home + size - 1] if ever_assigned else home
    return address


@inlined
def assign_list(m: Memory, home: int, new: int, size: int, is_flat: bool, site: int) -> None:
    m[home + size - 1] = new - home
    note = new_list(m, 0, _ENTRY_CELLS, site) + ITEMS
    m[note + _PREVIOUS], m[note + _FIELD] = m[c.ASSIGNED], home
    m[note + _SIZE], m[note + _IS_FLAT] = size, is_flat
    m[c.ASSIGNED] = note


@kernel
def commit_assigned_lists(m: Memory) -> None:
    """The latest go first, so that a new list has its own new rows before it is copied."""
    note = m[c.ASSIGNED]
    while note:
        home, last = m[note + _FIELD], m[note + _SIZE] - 1
        if m[home + last]:
            new = home + m[home + last]
            copy_cells(m, home, new, ITEMS + m[new] if m[note + _IS_FLAT] else last)
            m[home + last] = 0
        note = m[note + _PREVIOUS]
