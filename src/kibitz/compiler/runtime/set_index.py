"""An index for a local set, which says at once whether a small number or a pair of them is in it.

The index is a bit for each such value, and lies just before the set's head. Any change to the set
must either keep the index or drop it, and then the next search makes it afresh. A set with no room
for an index, and a value with no bit, are searched from end to end.

A value is given as two numbers and whether it is a pair. If it is not, the second is ignored.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory
from kibitz.compiler.backend.kernels import inlined, rare, speculable
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.runtime.arena import INDEXABLE, INDEXED, find, first_item, new_list

_SIDE = 32  # how many values each number of a pair can have
_BELOW_ZERO = 8  # how many of those are negative
_BITS = _SIDE * _SIDE
_WORDS = _BITS // 64


@inlined
def new_set(m: Memory, site: int) -> int:
    items = new_list(m, 0, _WORDS + c.FIRST_CAPACITY, site) + _WORDS
    m[items], m[items + 1] = 0, c.FIRST_CAPACITY | INDEXABLE
    _empty_index(m, items)
    return items


@inlined
def _empty_index(m: Memory, items: int) -> None:
    for word in range(_WORDS):
        m[items - _WORDS + word] = 0
    m[items + 1] |= INDEXED


@speculable(2)
def drop_index(m: Memory, items: int) -> None:
    m[items + 1] &= ~INDEXED


@speculable(0)
def _has_bit(first: int, second: int, is_pair: bool) -> bool:
    if is_pair:
        return ((first + _BELOW_ZERO) | (second + _BELOW_ZERO)) & -_SIDE == 0
    return first & -_BITS == 0


@speculable(0)
def _bit_of(first: int, second: int, is_pair: bool) -> int:
    return (first + _BELOW_ZERO) * _SIDE + second + _BELOW_ZERO if is_pair else first


@speculable(3)
def index_member(m: Memory, items: int, first: int, second: int, is_pair: bool) -> None:
    """Call this along with adding a value to a set."""
    if _has_bit(first, second, is_pair) and m[items + 1] & INDEXED:
        bit = _bit_of(first, second, is_pair)
        m[items - _WORDS + (bit >> 6)] |= 1 << (bit & 63)


@speculable(4)
def is_member(m: Memory, items: int, first: int, second: int, is_pair: bool) -> bool:
    if _has_bit(first, second, is_pair) and m[items + 1] & INDEXED:
        bit = _bit_of(first, second, is_pair)
        is_set: bool = m[items - _WORDS + (bit >> 6)] >> (bit & 63) & 1 != 0
        return is_set
    return _search(m, items, first, second, is_pair)


@rare
def _search(m: Memory, items: int, first: int, second: int, is_pair: bool) -> bool:
    cells = first_item(m, items)
    if m[items + 1] & (INDEXABLE | INDEXED) == INDEXABLE:
        _empty_index(m, items)
        for cell in range(cells, cells + m[items]):
            item = m[cell] + ITEMS if is_pair else cell
            index_member(m, items, m[item], m[item + 1], is_pair)
    if not is_pair:
        return find(m, items, first) >= 0
    for cell in range(cells, cells + m[items]):
        if (m[m[cell] + ITEMS] == first) & (m[m[cell] + ITEMS + 1] == second):
            return True
    return False
