"""Lists in compiled code. A local list lives in the arena, and moves its items when it fills.

The low half of a list's second cell is its capacity in cells, and the high half is how far its
items have moved. That distance is 0 for a field or a constant, so they can be read as local lists
are.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    copy_cells,
    ensure,
    lowest_bit,
    matching_cells,
    mix64,
    scale_below,
    wrapping_add,
)
from kibitz.compiler.backend.kernels import inlined, kernel, rare, speculable
from kibitz.compiler.cells import ITEMS
from kibitz.engine.components.chance import SPLITMIX_STEP

SIGNED_SPLITMIX_STEP = SPLITMIX_STEP - 2**64  # the same bits, as a signed number
_CAPACITY_BITS = 32
# This flag, beside the capacity, says that a loop reads these cells.
SHARED = 2 ** (_CAPACITY_BITS - 1)
# These say that the list is a set with room for an index, and that the index is up to date.
INDEXABLE, INDEXED = SHARED // 2, SHARED // 4
_CAPACITY = INDEXED - 1


@inlined
def new_list(m: Memory, length: int, capacity: int, site: int) -> int:
    items: int = m[c.ARENA_TOP]
    m[c.ARENA_TOP] = top = items + ITEMS + capacity
    ensure(m, top <= m[c.ARENA_END], site + c.ARENA_FULL)
    m[items], m[items + 1] = length, capacity
    return items


@speculable(1)
def first_item(m: Memory, items: int) -> int:
    moved: int = m[items + 1] >> _CAPACITY_BITS
    return items + ITEMS + moved


@speculable(4)
def push_local(m: Memory, items: int, stride: int, site: int) -> int:
    """Add an item to a local list, and return its address."""
    length: int = m[items]
    if (length + 1) * stride > m[items + 1] & _CAPACITY:
        reallocate(m, items, length * stride, site)
    m[items] = length + 1
    return first_item(m, items) + length * stride


@rare
def reallocate(m: Memory, items: int, used: int, site: int) -> None:
    capacity = 2 * used + c.FIRST_CAPACITY
    new = new_list(m, 0, capacity, site)
    copy_cells(m, new + ITEMS, first_item(m, items), used)
    m[items + 1] = (new - items) << _CAPACITY_BITS | m[items + 1] & (INDEXABLE | INDEXED) | capacity


@speculable(1)
def make_room(
    m: Memory, items: int, first: int, room: int, used: int, more: int, site: int
) -> tuple[int, int]:
    """For a list that is being built, return where its items are and how many cells they have."""
    if used + more > room:
        reallocate(m, items, used, site)
        return first_item(m, items), m[items + 1] & _CAPACITY
    return first, room


@inlined
def trim_list(m: Memory, items: int, capacity: int, used: int) -> None:
    """Give back the room that a new list did not need, unless something has been put after it."""
    if m[c.ARENA_TOP] == items + ITEMS + capacity:
        m[items + 1] = kept = max(used, c.FIRST_CAPACITY)
        m[c.ARENA_TOP] = items + ITEMS + kept


@inlined
def repeat_list(m: Memory, items: int, stride: int, times: int, site: int) -> int:
    cells, source = m[items] * stride, first_item(m, items)
    times = min(max(times, 0), c.ARENA_CELLS) if cells else 0
    copy = new_list(m, m[items] * times, max(cells * times, c.FIRST_CAPACITY), site)
    for cell in range(cells):
        value = m[source + cell]
        for turn in range(times):
            m[copy + ITEMS + turn * cells + cell] = value
    return copy


@inlined
def push_field(m: Memory, items: int, site: int) -> int:
    """Add an item to a field's list or to a pile, and return its address."""
    length: int = m[items]
    ensure(m, length < m[items + 1], site + c.LIST_FULL)
    m[items] = length + 1
    return items + ITEMS + length


@inlined
def remove_at(m: Memory, items: int, index: int, stride: int) -> None:
    m[items] = length = m[items] - 1
    first = first_item(m, items)
    for cell in range(first + index * stride, first + length * stride):
        m[cell] = m[cell + stride]


@inlined
def find(m: Memory, items: int, wanted: int) -> int:
    first, length = first_item(m, items), m[items]
    for start in range(0, length, c.COMPARED_CELLS):
        hits = matching_cells(m, first + start, wanted)
        if hits:
            index: int = start + lowest_bit(hits)
            return index if index < length else -1
    return -1


@kernel
def copy_pile(m: Memory, pile: int, site: int) -> int:
    copy = new_list(m, m[pile], m[pile], site)
    copy_cells(m, copy + ITEMS, pile + ITEMS, m[pile])
    return copy


@inlined
def slice_end(given: int, length: int, step: int, is_stop: bool) -> int:
    """Where a slice starts or stops, within a list of this length."""
    lowest, highest = (0, length) if step > 0 else (-1, length - 1)
    if given == c.NONE:
        return highest if (step > 0) == is_stop else lowest
    return max(given + length, lowest) if given < 0 else min(given, highest)


@kernel
def shuffle(m: Memory, items: int, stride: int) -> None:
    state, first = m[c.CHANCE], first_item(m, items)
    for last in range(m[items] - 1, 0, -1):
        state = wrapping_add(state, SIGNED_SPLITMIX_STEP)
        one = first + last * stride
        other = first + scale_below(mix64(state), last + 1) * stride
        for cell in range(stride):
            m[one + cell], m[other + cell] = m[other + cell], m[one + cell]
    m[c.CHANCE] = state
