"""The kernels for generators, and for containers that change while a loop goes through them."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    card_of_bit,
    clear_lowest,
    ensure,
    load_bits,
    lowest_bit,
    popcount,
    resume_generator,
    words_in,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.runtime.arena import SHARED, first_item, new_list, reallocate
from kibitz.compiler.runtime.position_marks import with_mark
from kibitz.compiler.runtime.set_index import drop_index

SAVED_CELLS = 0  # Lowering replaces this with the cells that a generator's variables need.
_FINISHED, _RUNNING = 0, -1  # These stand in place of the address of a generator's code.


@inlined
def new_generator(m: Memory, saved: int, site: int) -> int:
    return new_list(
        m, c.GENERATOR, c.YIELDED + max(words_in(m), c.RANGE_CELLS) - ITEMS + saved, site
    )


@inlined
def advance(m: Memory, generator: int, site: int) -> bool:
    """Run a generator until it yields, and say whether it did."""
    code = m[generator + c.CODE]
    if code == _FINISHED:
        return False
    ensure(m, code != _RUNNING, site + c.RAISED)
    m[generator + c.CODE] = _RUNNING
    m[c.DEPTH] += 1
    ensure(m, m[c.DEPTH] <= c.MAX_DEPTH, site + c.TOO_DEEP)
    yielded: bool = resume_generator(m, code, generator) != 0
    m[c.DEPTH] -= 1
    if not yielded:
        m[generator + c.CODE] = _FINISHED
    return yielded


@inlined
def share(m: Memory, items: int) -> int:
    """Return the address of a set's items or a dict's keys, and keep those cells as they are."""
    m[items + 1] |= SHARED
    return first_item(m, items)


@inlined
def unshare(m: Memory, items: int, stride: int, site: int) -> None:
    """Call this before taking anything out of a list that may have been shared."""
    drop_index(m, items)
    if m[items + 1] & SHARED:
        reallocate(m, items, m[items] * stride, site)


@inlined
def check_keys(m: Memory, keys: int, shared: int, count: int, stride: int, site: int) -> None:
    """Stop if a dict no longer has the keys that it had when a loop over it began."""
    ensure(m, m[keys] == count, site + c.RESIZED)
    first = first_item(m, keys)
    for cell in range(count * stride if first != shared else 0):
        ensure(m, m[first + cell] == m[shared + cell], site + c.KEYS_REPLACED)


@inlined
def new_deque(m: Memory, site: int) -> int:
    """An empty list. The cell before it counts its changes, so that a loop can notice them."""
    new_list(m, 0, 0, site)
    return new_list(m, 0, c.FIRST_CAPACITY, site)


@kernel
def pile_to_list(m: Memory, pile: int, mark: int, site: int) -> int:
    copy = new_list(m, m[pile], m[pile], site)
    for index in range(m[pile]):
        m[copy + ITEMS + index] = with_mark(m[pile + ITEMS + index], mark, index)
    return copy


@kernel
def hand_to_list(m: Memory, hand: int, site: int) -> int:
    cards = load_bits(m, hand)
    copy = new_list(m, popcount(cards), popcount(cards), site)
    for index in range(m[copy]):
        m[copy + ITEMS + index] = card_of_bit(m, lowest_bit(cards))
        cards = clear_lowest(cards)
    return copy
