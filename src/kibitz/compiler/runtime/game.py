"""The kernels behind the methods of `Game`, and those that the driver and the search share."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    ensure,
    game_fails,
    hash_combine,
    lcg_next,
    mix64,
    scale_below,
    wrapping_add,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.runtime.arena import SIGNED_SPLITMIX_STEP
from kibitz.engine import limits


@inlined
def random_below(m: Memory, generator: int, count: int) -> int:
    """CHANCE must match engine/components/chance.py. PICKER need not, so it is quicker."""
    if generator == c.MOVE_RNG:
        m[generator] = bits = lcg_next(m[generator])
    else:
        m[generator] = state = wrapping_add(m[generator], SIGNED_SPLITMIX_STEP)
        bits = mix64(state)
    number: int = scale_below(bits, count)
    return number


@inlined
def left_of(m: Memory, seat: int) -> int:
    players: int = m[c.PLAYERS]
    if 0 <= seat < 2 * players:  # nearly always, and far cheaper than dividing
        return seat - players * (seat >= players)
    return seat % players


@inlined
def decide(m: Memory, seats: int, verbs: int, then: int, site: int) -> None:
    """What `ask` and `ask_sealed` do, and with no verbs, what `end` does."""
    ensure(m, m[c.VERBS] | m[c.OVER] == 0, site + c.ASKED_TWICE)
    m[c.ASKED] = m[c.WAITING] = seats
    m[c.VERBS] = verbs
    m[c.THEN] = then
    m[c.OVER] = verbs == 0


@kernel
def lapses(m: Memory, seat: int, clause: int, parts: int) -> bool:
    """As `Referee._lapses`. `parts` is the address of the clause's first part."""
    if not game_fails(m, c.GROUNDWORK, clause * limits.PLAYERS + seat, parts):
        return False
    m[c.DEPTH] = m[c.MEMO] = 0
    fault = m[c.FAULT]
    ensure(m, not c.HALTING_FAULTS >> fault % c.FAULT_KINDS & 1, fault)
    return True


@kernel
def hash_cells(m: Memory, key: int, first: int, count: int) -> int:
    """A hash, continued over some cells."""
    for cell in range(first, first + count):
        key = hash_combine(key, m[cell])
    return key
