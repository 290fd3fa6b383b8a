"""The heap, which is the end of the state, and holds nested values between one rule and the next.

Its values are laid out as local ones are, so a rule uses them in the same way, and may link them to
new values in the arena. After the rule, all that can still be reached is copied to a spare heap, in
a fixed order, and that is copied back. So equal states have equal cells.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, copy_cells, ensure
from kibitz.compiler.backend.kernels import inlined

MOVED = -2  # This replaces the length of a value that has been copied. Its new address follows.


@inlined
def reserve(m: Memory, length: int, cells: int, heap: int, site: int) -> int:
    """Make room for a value in the spare heap, and return the address that it will end up at."""
    address: int = m[c.HEAP_NEXT]
    m[c.HEAP_NEXT] = end = address + c.ITEMS + cells
    ensure(m, end <= heap + c.HEAP_CELLS, site + c.HEAP_FULL)
    m[address + m[c.TO_SPARE]] = length
    m[address + m[c.TO_SPARE] + 1] = cells
    return address


@inlined
def adopt_spare_heap(m: Memory, heap: int) -> None:
    copy_cells(m, heap, heap + m[c.TO_SPARE], m[c.HEAP_NEXT] - heap)
    m[c.STATE_SIZE], m[c.HEAP_TOUCHED] = m[c.HEAP_NEXT] - c.STATE, 0


@inlined
def save_state(m: Memory, copy: int) -> None:
    """Copy the state to an address. The unused part of the heap is left out."""
    copy_cells(m, copy, c.STATE, m[c.STATE_SIZE])


@inlined
def restore_state(m: Memory, copy: int) -> None:
    copy_cells(m, c.STATE, copy, m[copy + c.STATE_SIZE - c.STATE])
