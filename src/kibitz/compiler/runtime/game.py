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
from kibitz.compiler.backend.kernels import inlined, kernel, speculable
from kibitz.compiler.runtime.arena import SIGNED_SPLITMIX_STEP
from kibitz.engine import limits


@inlined
def random_below(m: Memory, generator: int, count: int) -> int:
    """CHANCE must match the engine's generator. MOVE_RNG need not, so it uses a quicker one."""
    if generator == c.MOVE_RNG:
        m[c.MOVE_RNG] = bits = lcg_next(m[c.MOVE_RNG])
    else:
        m[generator] = state = wrapping_add(m[generator], SIGNED_SPLITMIX_STEP)
        bits = mix64(state)
    number: int = scale_below(bits, count)
    return number


@speculable(2)
def left_of(m: Memory, seat: int) -> int:
    players: int = m[c.PLAYERS]
    if players & players - 1 == 0:
        return seat & players - 1
    if 0 <= seat < 2 * players:  # This is nearly always so, and is far cheaper than dividing.
        return seat - players * (seat >= players)
    return seat % players


@inlined
def decide(m: Memory, seats: int, verbs: int, then: int, site: int) -> None:
    """Record a call of `ask` or `ask_sealed`, or of `end` if there are no verbs."""
    ensure(m, m[c.VERBS] | m[c.OVER] == 0, site + c.ASKED_TWICE)
    m[c.ASKED] = m[c.WAITING] = seats
    m[c.VERBS] = verbs
    m[c.THEN] = then
    m[c.OVER] = verbs == 0


@kernel
def lapses(m: Memory, seat: int, clause: int, parts: int) -> bool:
    """Whether a sealed clause lapses, as in the referee. `parts` is the address of its parts."""
    if not game_fails(m, c.GROUNDWORK, clause * limits.PLAYERS + seat, parts):
        return False
    m[c.DEPTH] = m[c.MEMO] = 0
    fault = m[c.FAULT]
    ensure(m, not c.HALTING_FAULTS >> fault % c.FAULT_KINDS & 1, fault)
    return True


@kernel
def hash_cells(m: Memory, key: int, first: int, count: int) -> int:
    """Continue a hash over a run of cells."""
    for cell in range(first, first + count):
        key = hash_combine(key, m[cell])
    return key
