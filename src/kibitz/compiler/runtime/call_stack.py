"""The coroutines that are waiting. Each has a frame in the heap, and `m[STACK]` is the innermost.

A frame is laid out as a tuple is, with its site's number for a length. Its first item is the frame
of its caller, and the rest are its saved variables.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, hash_combine
from kibitz.compiler.backend.kernels import inlined
from kibitz.engine import limits

CALLER, FIRST_SAVED = c.ITEMS, c.ITEMS + 1
HAS_ASKED = 1  # the lowest bit of a site's number: whether it is waiting for players
SITES = 2 * (limits.AWAITS + 1)  # how many numbers each coroutine has
NO_FRAME_YET = -1  # in PAUSED


@inlined
def link_frame(m: Memory, frame: int) -> None:
    """The innermost coroutine is suspended first, so each goes beneath the one before it."""
    above = c.STACK if m[c.PAUSED] == NO_FRAME_YET else m[c.PAUSED] + CALLER
    m[frame + CALLER], m[above] = m[above], frame
    m[c.PAUSED], m[c.HEAP_TOUCHED] = frame, 1


@inlined
def next_frame(m: Memory) -> int:
    """Take the frame that can go on now off the stack, or return 0."""
    frame: int = m[c.STACK]
    if frame == 0 or m[c.PAUSED] | m[c.OVER] != 0:
        return 0
    if m[frame] & HAS_ASKED != 0 and m[c.VERBS] != 0:  # The move has asked for another.
        return 0
    m[c.STACK], m[c.HEAP_TOUCHED] = m[frame + CALLER], 1
    return frame


@inlined
def hash_sites(m: Memory, key: int) -> int:
    frame = m[c.STACK]
    while frame != 0:
        key, frame = hash_combine(key, m[frame]), m[frame + CALLER]
    return key
