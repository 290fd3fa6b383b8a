"""Determinisation: sampling worlds, which are whole positions that fit what a seat knows.

The unknown cards must be matched to the slots that could hold them. One matching is found from that
knowledge alone, and each sample shuffles it with swaps that keep it valid. Every swap is as likely
as its reverse, so the samples are spread evenly over the worlds that fit.
"""

from typing import NamedTuple

import numpy as np

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, clear_lowest, lowest_bit, run_game
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.game import random_below

_WARM_UP = 40  # shuffles before the first sample, so that it is unlike the first matching
_MAX_CYCLE = 8

# The columns of Worlds.slots. The caller fills in the card's cell, whether that cell is a hand, and
# the cards that could be there. Those are bits, in as many cells from ALLOWED as the deck needs.
CARD, _GROUP, _CONSTRAINED, _VIA, CELL, IN_HAND, ALLOWED = range(7)
SEAT, UNKNOWN_COUNT, HAS_GUESS, _SHUFFLES, BLANK_CELLS = range(5)  # the cells of Worlds.header
# Worlds.blanks has an entry for each unknown value that a coroutine has saved: its cell, whether
# that is a set of cards, the slot that it copies or -1, and how many possible values then follow.
_BLANK_HEAD, BLANK_ROOM = 4, 8_192


class Worlds(NamedTuple):
    state: Cells  # what the seat knows
    slots: Cells  # a row for each unknown card, and room for 64 in each word of a set of cards
    order: Cells  # the slots' numbers, with those that compete for cards side by side
    by_card: Cells
    scratch: Cells
    header: Cells
    blanks: Cells


def new_worlds(state_cells: int, words: int) -> Worlds:
    """`words` is how many cells a set of cards takes."""
    order, by_card, scratch = (np.zeros(64 * words, np.int64) for _ in range(3))
    slots = np.zeros((64 * words, ALLOWED + words), np.int64)
    state, header, blanks = (np.zeros(size, np.int64) for size in (state_cells, 5, BLANK_ROOM))
    return Worlds(state, slots, order, by_card, scratch, header, blanks)


@kernel
def find_first_world(m: Memory, worlds: Worlds) -> None:
    """Take the machine's state as what is known, and find one world that fits the slots."""
    for cell in range(m[c.STATE_SIZE] if len(worlds.state) else 0):
        worlds.state[cell] = m[c.STATE + cell]
    _group_slots(worlds)
    for card in range(len(worlds.by_card)):
        worlds.by_card[card] = -1
    for slot in range(worlds.header[UNKNOWN_COUNT]):
        _augment_matching(worlds, slot)


@inlined
def _group_slots(worlds: Worlds) -> None:
    """Group the slots that compete for cards. A group is constrained unless all are alike."""
    slots, order, count = worlds.slots, worlds.order, worlds.header[UNKNOWN_COUNT]
    for slot in range(count):
        slots[slot, _GROUP] = -1
    placed, worlds.header[_SHUFFLES] = 0, 1
    for leader in range(count):
        if slots[leader, _GROUP] >= 0:
            continue
        first, constrained = placed, False
        order[placed], slots[leader, _GROUP] = leader, first
        member, placed = first, placed + 1
        while member < placed:
            differs = _differ(slots, leader, order[member])
            for other in range(leader + 1, count if differs or member == first else 0):
                if slots[other, _GROUP] < 0 and _overlap(slots, order[member], other):
                    order[placed], slots[other, _GROUP] = other, first
                    placed += 1
            member, constrained = member + 1, constrained or differs
        for member in range(first, placed):
            slots[order[member], _CONSTRAINED] = constrained
        if constrained:
            worlds.header[_SHUFFLES] = _WARM_UP


@inlined
def _words(slots: Cells) -> int:
    return len(slots) >> 6


@inlined
def _differ(slots: Cells, one: int, other: int) -> bool:
    bits = 0
    for word in range(ALLOWED, ALLOWED + _words(slots)):
        bits |= slots[one, word] ^ slots[other, word]
    return bits != 0


@inlined
def _overlap(slots: Cells, one: int, other: int) -> bool:
    bits = 0
    for word in range(ALLOWED, ALLOWED + _words(slots)):
        bits |= slots[one, word] & slots[other, word]
    return bits != 0


@inlined
def _augment_matching(worlds: Worlds, new_slot: int) -> None:
    """Give a slot a card, along the shortest chain of slots that can each take another."""
    slots, slot_of_card, queue = worlds.slots, worlds.by_card, worlds.scratch
    for slot in range(new_slot):
        slots[slot, _VIA] = -1
    queue[0], head, tail = new_slot, 0, 1
    while head < tail:
        slot, head = queue[head], head + 1
        for word in range(_words(slots)):
            bits = slots[slot, ALLOWED + word]
            while bits:
                card, bits = 64 * word + lowest_bit(bits), clear_lowest(bits)
                if slot_of_card[card] < 0:
                    while slot != new_slot:
                        slot_of_card[card] = slot
                        card, slots[slot, CARD] = slots[slot, CARD], card
                        slot = slots[slot, _VIA]
                    slot_of_card[card], slots[slot, CARD] = slot, card
                    return
                if slots[slot_of_card[card], _VIA] < 0:
                    slots[slot_of_card[card], _VIA], queue[tail] = slot, slot_of_card[card]
                    tail += 1
    raise AssertionError("card memory allows no world, though the real one exists")


@kernel
def sample_world(m: Memory, worlds: Worlds) -> None:
    """Put a world that fits in the machine's memory."""
    shuffle_cards(m, worlds)
    place_cards(m, worlds)
    if worlds.header[HAS_GUESS]:
        run_game(m, c.GUESS, worlds.header[SEAT], 0)


@kernel
def shuffle_cards(m: Memory, worlds: Worlds) -> None:
    for _ in range(worlds.header[_SHUFFLES]):
        _shuffle(m, worlds)
    worlds.header[_SHUFFLES] = 1


@kernel
def place_cards(m: Memory, worlds: Worlds) -> None:
    """Put what the seat knows in the machine's memory, with each slot's card."""
    state, slots = worlds.state, worlds.slots
    for cell in range(state[c.STATE_SIZE - c.STATE] if len(state) else 0):
        m[c.STATE + cell] = state[cell]
    for slot in range(worlds.header[UNKNOWN_COUNT]):
        _place(m, slots[slot, CELL], slots[slot, IN_HAND], slots[slot, CARD])
    blanks, entry = worlds.blanks, 0
    while entry < worlds.header[BLANK_CELLS]:
        cell, slot, count = blanks[entry], blanks[entry + 2], blanks[entry + 3]
        if slot >= 0:
            _place(m, cell, blanks[entry + 1], slots[slot, CARD])
        else:
            m[cell] = blanks[entry + _BLANK_HEAD + random_below(m, c.MOVE_RNG, count)]
        entry += _BLANK_HEAD + count


@inlined
def _place(m: Memory, cell: int, is_set: int, card: int) -> None:
    bit = m[c.CARD_OF_BIT + card]
    if is_set:
        while m[cell + (bit >> 6)] >> (bit & 63) & 1:  # The set already has a copy.
            bit += 1
        m[cell + (bit >> 6)] |= 1 << (bit & 63)
    else:
        m[cell] = bit


@inlined
def _shuffle(m: Memory, worlds: Worlds) -> None:
    slots = worlds.slots
    for index in range(worlds.header[UNKNOWN_COUNT]):
        slot, other = worlds.order[index], random_earlier_slot(m, worlds, index)
        _swap(slots, slot, other)
        if slots[slot, _CONSTRAINED]:
            if not (_fits(slots, slot) and _fits(slots, other)):
                _swap(slots, slot, other)
            _rotate(m, worlds, index)


@inlined
def random_earlier_slot(m: Memory, worlds: Worlds, index: int) -> int:
    """A random slot of the same group, which is this one or comes before it."""
    first = worlds.slots[worlds.order[index], _GROUP]
    slot: int = worlds.order[first + random_below(m, c.MOVE_RNG, index - first + 1)]
    return slot


@inlined
def _rotate(m: Memory, worlds: Worlds, index: int) -> None:
    """Pass cards round a few slots. Some worlds can't be reached by pairs alone."""
    slots, slot, cycle, length = worlds.slots, worlds.order[index], worlds.scratch, 2
    while length < _MAX_CYCLE and random_below(m, c.MOVE_RNG, 3) == 0:
        length += 1
    for step in range(length):
        cycle[step] = random_earlier_slot(m, worlds, index)
        _swap(slots, slot, cycle[step])
    valid = _fits(slots, slot)
    for step in range(length):
        valid &= _fits(slots, cycle[step])
    if not valid:
        for step in range(length - 1, -1, -1):
            _swap(slots, slot, cycle[step])


@inlined
def _swap(slots: Cells, one: int, other: int) -> None:
    slots[one, CARD], slots[other, CARD] = slots[other, CARD], slots[one, CARD]


@inlined
def _fits(slots: Cells, slot: int) -> bool:
    return may_hold(slots, slot, slots[slot, CARD])


@inlined
def may_hold(slots: Cells, slot: int, card: int) -> bool:
    return bool(slots[slot, ALLOWED + (card >> 6)] >> (card & 63) & 1)
