"""The subsets that a `Cards` part offers, as the engine's `Subsets` lists and draws them.

A pool lies in the arena. It has a head, and then three rows: the bit of each of its cards, the
places among those of the current subset's cards, and the sizes that are allowed.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Bits,
    Memory,
    bit_range,
    bits_or,
    card_of_bit,
    clear_lowest,
    lowest_bit,
    popcount,
    store_bits,
    words_in,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.runtime.arena import new_list, push_local
from kibitz.compiler.runtime.cards import add_card
from kibitz.compiler.runtime.game import random_below

# The head has how many sizes and cards there are, and which size the current subset has.
POOL_SIZES, POOL_CARDS, POOL_CURRENT, POOL_HEAD = range(4)


@kernel
def new_pool(m: Memory, cards: Bits, site: int) -> int:
    """It has no subsets until `allow_size` is called."""
    held = popcount(cards)
    pool: int = new_list(m, 0, POOL_HEAD + 3 * held + 1, site) + c.ITEMS
    m[pool + POOL_SIZES], m[pool + POOL_CARDS], m[pool + POOL_CURRENT] = 0, held, -1
    for index in range(held):
        m[pool + POOL_HEAD + index] = lowest_bit(cards)
        cards = clear_lowest(cards)
    return pool


@inlined
def allow_size(m: Memory, pool: int, size: int) -> None:
    m[pool + POOL_HEAD + 2 * m[pool + POOL_CARDS] + m[pool + POOL_SIZES]] = size
    m[pool + POOL_SIZES] += 1


@kernel
def next_subset(m: Memory, pool: int) -> bool:
    """Go on to the next subset. After the last, return False and be ready to start again."""
    held, current, bits = m[pool + POOL_CARDS], m[pool + POOL_CURRENT], pool + POOL_HEAD
    places, sizes = bits + held, bits + 2 * held
    size = m[sizes + current] if current >= 0 else 0
    for moving in range(size - 1, -1, -1):
        later = m[places + moving] + 1
        while later < held and card_of_bit(m, m[bits + later]) != m[bits + later]:
            later += 1
        if later + size - moving <= held:
            for index in range(moving, size):
                m[places + index] = later + index - moving
            return True
    if current + 1 == m[pool + POOL_SIZES]:
        m[pool + POOL_CURRENT] = -1
        return False
    m[pool + POOL_CURRENT] = current + 1
    for index in range(m[sizes + current + 1]):
        m[places + index] = index
    return True


@kernel
def current_subset(m: Memory, pool: int) -> Bits:
    held, bits, subset = m[pool + POOL_CARDS], pool + POOL_HEAD, bit_range(m, 0, 0)
    for index in range(m[bits + 2 * held + m[pool + POOL_CURRENT]]):
        subset = bits_or(subset, bit_range(m, m[bits + m[bits + held + index]], 1))
    return subset


@kernel
def list_subsets(m: Memory, pool: int, most: int, site: int) -> int:
    """If there are more than `most`, the list has only one more than that."""
    found: int = new_list(m, 0, c.FIRST_CAPACITY, site)
    while m[found] <= most and next_subset(m, pool):
        store_bits(m, push_local(m, found, words_in(m), site), current_subset(m, pool))
    return found


@kernel
def draw_subset(m: Memory, pool: int, generator: int) -> Bits:
    held, bits, subset = m[pool + POOL_CARDS], pool + POOL_HEAD, bit_range(m, 0, 0)
    left = bits + held
    for index in range(held):
        m[left + index] = m[bits + index]
    for taken in range(m[bits + 2 * held + random_below(m, generator, m[pool + POOL_SIZES])]):
        at = left + random_below(m, generator, held - taken)
        subset = add_card(m, subset, card_of_bit(m, m[at]), 0)
        m[at] = m[left + held - taken - 1]
    return subset


@kernel
def repeats_a_row(m: Memory, first: int, row: int, width: int) -> bool:
    """Whether a row of cells is the same as any of those from `first` up to it."""
    for other in range(first, row, width):
        cell = width - 1
        while cell >= 0 and m[other + cell] == m[row + cell]:
            cell -= 1
        if cell < 0:
            return True
    return False
