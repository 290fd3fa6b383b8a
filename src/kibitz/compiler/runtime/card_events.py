"""The compiled log of card events, from which bots remember where cards are.

Rules call these kernels only while `m[EVENT_LOG]` is set, so a playout pays just one test each time
that cards move.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Bits,
    Memory,
    any_bit,
    bit_range,
    bits_and,
    card_of_bit,
    clear_lowest,
    ensure,
    load_bits,
    lowest_bit,
    popcount,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.runtime.arena import first_item


@inlined
def new_event(m: Memory, kind: int, source: int, target: int, audience: int, count: int) -> int:
    entry: int = m[c.EVENT_LOG]
    m[c.EVENT_LOG] = end = entry + c.EVENT_HEAD + 2 * count
    ensure(m, end <= m[c.EVENT_LOG_END], c.EVENT_LOG_FULL)
    m[entry + c.KIND], m[entry + c.SOURCE], m[entry + c.TARGET] = kind, source, target
    m[entry + c.AUDIENCE], m[entry + c.COUNT] = audience, count
    return entry


@kernel
def log_cards(m: Memory, kind: int, source: int, target: int, audience: int, cards: Bits) -> int:
    entry = new_event(m, kind, source, target, audience, popcount(cards))
    for cell in range(entry + c.EVENT_HEAD, m[c.EVENT_LOG], 2):
        m[cell] = card_of_bit(m, lowest_bit(cards))
        cards = clear_lowest(cards)
    return entry


@kernel
def log_pile(m: Memory, kind: int, pile: int, target: int, audience: int, count: int) -> None:
    """Log `count` of a pile's cards: from the top for a deal, and otherwise from the bottom."""
    count = max(min(count, m[pile]), 0)  # If there are too few, the deal itself reports it.
    cell = new_event(m, kind, pile, target, audience, count) + c.EVENT_HEAD
    for index in range(count):
        position = m[pile] - 1 - index if kind == c.DEALT else index
        m[cell + 2 * index], m[cell + 2 * index + 1] = m[pile + c.ITEMS + position], position


@kernel
def log_which(m: Memory, pile: int, cards: Bits) -> None:
    entry = log_cards(m, c.SHOWN_WHICH, pile, popcount(cards), m[pile], cards)
    for index in range(m[pile]):
        card, cell = m[pile + c.ITEMS + index], m[c.EVENT_LOG]
        if any_bit(bits_and(cards, bit_range(m, card, 1))):
            ensure(m, cell + 2 <= m[c.EVENT_LOG_END], c.EVENT_LOG_FULL)
            m[cell], m[cell + 1], m[c.EVENT_LOG] = card, index, cell + 2
            m[entry + c.COUNT] += 1


@kernel
def log_unseen_began(m: Memory, zones: int, by: int) -> None:
    """`zones` is a list of pairs of cells: a zone's address, and whether it is a pile."""
    first = first_item(m, zones)
    for cell in range(first, first + m[zones], 2):
        new_event(m, c.UNSEEN_BEGAN, m[cell], 0, by, 0)


@kernel
def log_unseen_ended(m: Memory, zones: int, by: int) -> None:
    """Each zone's size is logged in the place of a target."""
    first = first_item(m, zones)
    for cell in range(first, first + m[zones], 2):
        held = m[m[cell]] if m[cell + 1] else popcount(load_bits(m, m[cell]))
        new_event(m, c.UNSEEN_ENDED, m[cell], held, by, 0)
    for cell in range(first, first + m[zones], 2):
        if m[cell + 1]:
            log_pile(m, c.SHOWN, m[cell], 0, c.ITS_VIEWERS, m[m[cell]])
        else:
            log_cards(m, c.SHOWN, m[cell], 0, c.ITS_VIEWERS, load_bits(m, m[cell]))
