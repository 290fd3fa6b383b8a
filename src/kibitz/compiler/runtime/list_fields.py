"""Assigning to a list field. Anything that holds the old list must still see its items.

The new list is built in the arena, and the last cell of the old one says how far away it is. When
the rule ends, nothing can hold an old list any more, so each new one is copied into its field.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, copy_cells
from kibitz.compiler.backend.kernels import inlined, kernel, speculable
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.runtime.arena import new_list

_PREVIOUS, _FIELD, _SIZE, _IS_FLAT, _ENTRY_CELLS = range(5)  # the cells of one assignment


@speculable(0)
def current_list(m: Memory, field: int, size: int, ever_assigned: bool) -> int:
    address: int = field + m[field + size - 1] if ever_assigned else field
    return address


@inlined
def assign_list(m: Memory, field: int, new: int, size: int, is_flat: bool, site: int) -> None:
    m[field + size - 1] = new - field
    entry = new_list(m, 0, _ENTRY_CELLS, site) + ITEMS
    m[entry + _PREVIOUS], m[entry + _FIELD] = m[c.ASSIGNED], field
    m[entry + _SIZE], m[entry + _IS_FLAT] = size, is_flat
    m[c.ASSIGNED] = entry


@kernel
def commit_assigned_lists(m: Memory) -> None:
    """The latest go first, so that a new list has its own new rows before it is copied."""
    entry = m[c.ASSIGNED]
    while entry:
        field, last = m[entry + _FIELD], m[entry + _SIZE] - 1
        if m[field + last]:
            new = field + m[field + last]
            copy_cells(m, field, new, ITEMS + m[new] if m[entry + _IS_FLAT] else last)
            m[field + last] = 0
        entry = m[entry + _PREVIOUS]


@kernel
def field_holding(m: Memory, items: int, size: int) -> int:
    """The list field that will hold this list when the rule ends, or 0 if none will."""
    if items < m[c.ARENA_END] - c.ARENA_CELLS:
        return 0 if m[items + size - 1] or items >= m[c.HEAP_START] else items
    entry = m[c.ASSIGNED]
    while entry:
        field: int = m[entry + _FIELD]
        if field + m[field + m[entry + _SIZE] - 1] == items:
            return field
        entry = m[entry + _PREVIOUS]
    return 0
