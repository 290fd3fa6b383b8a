"""The subsets that a `Cards` part offers, in the order of the engine's `Subsets`."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Bits,
    Memory,
    bit_range,
    bits_or,
    card_of_bit,
    clear_lowest,
    ensure,
    lowest_bit,
    popcount,
    store_bits,
    words_in,
)
from kibitz.compiler.backend.kernels import kernel
from kibitz.compiler.runtime.arena import new_list, push_local
from kibitz.engine import limits


@kernel
def list_subsets(m: Memory, pool: Bits, least: int, stop: int, site: int) -> int:
    """List the sets that have at least `least` of these cards, and fewer than `stop`."""
    held = popcount(pool)
    bits = new_list(m, 0, 2 * held, site) + c.ITEMS
    places = bits + held
    for index in range(held):
        m[bits + index] = lowest_bit(pool)
        pool = clear_lowest(pool)
    found = new_list(m, 0, c.FIRST_CAPACITY, site)
    for size in range(max(least, 0), min(stop, held + 1)):
        moving, later = 0, 0
        while moving >= 0:
            subset = bit_range(m, 0, 0)
            for index in range(size):
                if index >= moving:
                    m[places + index] = later + index - moving
                subset = bits_or(subset, bit_range(m, m[bits + m[places + index]], 1))
            ensure(m, m[found] < limits.CHOICES, site + c.TOO_MANY_MOVES)
            store_bits(m, push_local(m, found, words_in(m), site), subset)
            moving = size - 1
            while moving >= 0:
                later = m[places + moving] + 1
                while later < held and card_of_bit(m, m[bits + later]) != m[bits + later]:
                    later += 1
                if later + size - moving <= held:
                    break
                moving -= 1
    return found
