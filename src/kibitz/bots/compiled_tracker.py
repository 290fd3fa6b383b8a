"""The compiled twin of `CardTracker`, for games that bots play among themselves.

It reads a machine's journal for every seat, and gives a searching seat what an observation would.
A list of slots is its length, and then for each slot a SEEN bit and a bit for every card.
"""

from __future__ import annotations

from typing import NamedTuple

from kibitz.bots.search.determinise import (
    ALLOWED,
    CELL,
    IN_HAND,
    SEAT,
    UNKNOWN_COUNT,
    WORDS,
    Worlds,
)
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Bits,
    Memory,
    MemoryAt,
    any_bit,
    bit_range,
    bits_and,
    bits_equal,
    bits_minus,
    bits_or,
    copy_cells,
    load_bits,
    lowest_bit,
    store_bits,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells

SLOT = WORDS + 1  # cells
SEEN = 64 * WORDS
_ADDRESS, _ORDERED, _VIEWERS = range(3)  # the columns of Recall.places; viewers are bits
_FIRST, _LAST, _OWNER = range(3)  # the columns of Recall.secrets
_pointer = MemoryAt(SLOT, False)


class CompiledTracker(NamedTuple):
    real: int  # the address of the machine that plays the game
    imagined: int  # and of the one that searches
    slots: int  # and of every seat's lists: one for each place, and one for cards on the move
    room: int  # cells in a list
    places: Cells  # the box comes first
    secrets: Cells  # runs of cells that hold a secret other than cards
    journal: int
    blank: int
    words: int


class _EventContext(NamedTuple):
    """One seat, reading one entry."""

    m: Memory
    lists: Memory  # the seat's own
    room: int
    places: Cells
    seat: int
    entry: int


@kernel
def catch_up(recall: CompiledTracker, worlds: Worlds) -> int:
    """Read the journal, and load the searching machine with what `worlds`' seat knows."""
    m, places = _pointer(recall.real), recall.places
    for seat in range(m[c.PLAYERS]):
        entry, shut, covered = recall.journal, False, bit_range(m, 0, 0)
        while entry < m[c.EVENT_LOG]:
            r = _EventContext(m, _lists_of(recall, seat), recall.room, places, seat, entry)
            if m[entry + c.KIND] < c.UNSEEN_BEGAN:
                if not shut:
                    _apply_event(r)
            elif m[entry + c.AUDIENCE] != seat:
                covered, shut = _apply_unseen(r, covered, shut), m[entry + c.KIND] == c.UNSEEN_BEGAN
            entry += c.EVENT_HEAD + 2 * m[entry + c.COUNT]
    m[c.EVENT_LOG] = recall.journal
    imagined, seat = _pointer(recall.imagined), worlds.facts[SEAT]
    for cell in range(c.STATE, recall.blank):
        imagined[cell] = m[cell]
    imagined[c.WAITING], imagined[c.MOVES_MADE] = m[c.ASKED], 0
    for run in range(len(recall.secrets)):
        first, last = recall.secrets[run, _FIRST], recall.secrets[run, _LAST]
        if recall.secrets[run, _OWNER] != seat:
            copy_cells(imagined, first, first - c.STATE + recall.blank, last - first)
    _load_known_cards(imagined, _lists_of(recall, seat), recall, worlds)
    return 0


@inlined
def _lists_of(recall: CompiledTracker, seat: int) -> Memory:
    return _pointer(recall.slots + 8 * seat * (len(recall.places) + 1) * recall.room)


@inlined
def _load_known_cards(m: Memory, lists: Memory, recall: CompiledTracker, worlds: Worlds) -> None:
    """Put back only the cards that the seat knows, and list the slots of the rest."""
    unknown = 0
    for place in range(len(recall.places)):
        address, ordered = recall.places[place, _ADDRESS], recall.places[place, _ORDERED]
        slots = place * recall.room
        for word in range(0 if ordered else recall.words):
            m[address + word] = 0
        for index in range(lists[slots]):
            slot, card = _get(lists, slots, index), 0
            if _is_seen(lists, slot):
                card = m[c.CARD_OF_BIT + lowest_bit(slot)]
                while not ordered and m[address + (card >> 6)] >> (card & 63) & 1:
                    card += 1
                if not ordered:
                    m[address + (card >> 6)] |= 1 << (card & 63)
            else:
                worlds.slots[unknown, CELL] = address + (c.ITEMS + index) * ordered
                worlds.slots[unknown, IN_HAND] = not ordered
                for word in range(WORDS):
                    worlds.slots[unknown, ALLOWED + word] = lists[slots + 1 + index * SLOT + word]
                unknown += 1
            if ordered:
                m[address + c.ITEMS + index] = card
    worlds.facts[UNKNOWN_COUNT] = unknown


@inlined
def _apply_unseen(r: _EventContext, covered: Bits, shut: bool) -> Bits:
    """Shut the seat's eyes on a place, or open them. Gives all that the covered places held."""
    slots = _zone(r, c.SOURCE) * r.room
    if r.m[r.entry + c.KIND] == c.UNSEEN_BEGAN:
        held = _union(r.lists, slots, 0, r.lists[slots])
        return bits_or(covered, held) if shut else held
    r.lists[slots] = r.m[r.entry + c.TARGET]
    for index in range(r.lists[slots]):
        _set(r.lists, slots, index, covered)
    return covered


@inlined
def _apply_event(r: _EventContext) -> None:
    m, kind, place = r.m, r.m[r.entry + c.KIND], _zone(r, c.SOURCE)
    slots = place * r.room
    if kind == c.SHUFFLED:
        if _sees(r, place):
            _sort(r, slots)
        else:
            _mix(r.lists, slots)
    elif kind == c.SHOWN:
        to = m[r.entry + c.AUDIENCE]
        if to == c.NONE or to == r.seat or (to == c.ITS_VIEWERS and _sees(r, place)):
            _reveal(r, place)
    elif kind == c.SHOWN_ABSENT:
        lacked = bit_range(r.lists, SEEN, 0)
        for index in range(m[r.entry + c.COUNT]):
            lacked = bits_or(lacked, _copies_of(r, _card(r, index)))
        for index in range(r.lists[slots]):
            _set(r.lists, slots, index, bits_minus(_get(r.lists, slots, index), lacked))
    else:
        _apply_move(r, kind, place, _zone(r, c.TARGET))


@inlined
def _apply_move(r: _EventContext, kind: int, source: int, target: int) -> None:
    lists, count = r.lists, r.m[r.entry + c.COUNT]
    origin, moving = source * r.room, len(r.places) * r.room
    flags = r.m[r.entry + c.AUDIENCE]
    in_view = flags & c.FACE_UP != 0 or _sees(r, target)
    visible = in_view or _sees(r, source)
    if kind == c.PICKED:
        _pick(r, source, moving, visible)
        if flags & c.BY_CHANCE != 0 and r.places[target, _ORDERED] != 0 and not in_view:
            _mix(lists, moving)
    else:
        if visible:
            _reveal(r, source)
        for _ in range(count):
            _append(lists, moving, _pop(lists, origin, lists[origin] - 1 if kind == c.DEALT else 0))
        if kind == c.MOVED_ALL and r.places[target, _ORDERED] and not r.places[source, _ORDERED]:
            if visible:  # a hand is put down sorted
                _sort(r, moving)
            else:
                _mix(lists, moving)
    for index in range(count):
        _append(lists, target * r.room, _get(lists, moving, index))
    lists[moving] = 0


@inlined
def _pick(r: _EventContext, source: int, moving: int, visible: bool) -> None:
    """Take the slots of the picked cards out of their place."""
    lists, count, origin = r.lists, r.m[r.entry + c.COUNT], source * r.room
    by_place = r.m[r.entry + c.AUDIENCE] & c.BY_POSITION != 0
    if r.places[source, _ORDERED] != 0 and (by_place or _sees(r, source)):
        if visible:
            _reveal(r, source)
        for index in range(count):
            _append(lists, moving, _get(lists, origin, _position(r, index)))
        for position in range(lists[origin] - 1, -1, -1):
            for index in range(count):
                if _position(r, index) == position:
                    _pop(lists, origin, position)
        return
    if r.places[source, _ORDERED]:
        _mix(lists, origin)  # nobody saw where in the pile they lay
    for index in range(count):
        slot = _take(r, origin, _card(r, index)) if visible else _pick_unseen(lists, origin)
        _append(lists, moving, slot)


@kernel
def _reveal(r: _EventContext, place: int) -> None:
    slots = place * r.room
    if not r.places[place, _ORDERED]:
        _sort(r, slots)
        return
    for index in range(r.m[r.entry + c.COUNT]):
        position = _position(r, index)
        if not _is_seen(r.lists, _get(r.lists, slots, position)):
            _assign_card(r, slots, position, position + 1, _card(r, index))


@kernel
def _sort(r: _EventContext, slots: int) -> None:
    """Move the slots of the entry's cards to the end of their list, in the entry's order."""
    lists, length = r.lists, r.lists[slots]
    for index in range(r.m[r.entry + c.COUNT]):
        slot = _take(r, slots, _card(r, index))
        kept = slots + 1 + lists[slots] * SLOT  # those taken so far wait past the end
        copy_cells(lists, kept, kept + SLOT, index * SLOT)
        _set(lists, slots, length - 1, slot)
    lists[slots] = length


@kernel
def _take(r: _EventContext, slots: int, card: int) -> Bits:
    """Remove a slot that holds this card, given that one of them does."""
    lists, copies, first = r.lists, _copies_of(r, card), -1
    for index in range(lists[slots]):
        slot = _get(lists, slots, index)
        if any_bit(bits_and(slot, copies)):
            if _is_seen(lists, slot):
                return _pop(lists, slots, index)
            first = index if first < 0 else first
    if first < 0:
        raise AssertionError("card memory has ruled out the real world")
    _assign_card(r, slots, first, lists[slots], card)
    return _pop(lists, slots, first)


@kernel
def _assign_card(r: _EventContext, slots: int, first: int, end: int, card: int) -> None:
    """One of the slots from `first` to `end` holds this card. Call it the first."""
    lists = r.lists
    copies = bits_and(_union(lists, slots, first, end), _copies_of(r, card))
    _widen_others(lists, slots, first, end, _copies_of(r, card))
    label = bit_range(lists, lowest_bit(copies), 1)
    for place in range(0, len(r.places) * r.room, r.room):
        for index in range(lists[place]):
            slot = _get(lists, place, index)
            if any_bit(
                bits_and(slot, label)
            ):  # this may yet hold another copy, under that copy's label
                _set(lists, place, index, bits_minus(bits_or(slot, copies), label))
    _set(lists, slots, first, bits_or(label, bit_range(lists, SEEN, 1)))


@kernel
def _widen_others(lists: Memory, slots: int, leaving: int, end: int, rivals: Bits) -> None:
    """Widen the last of each sort of later slot that could hold one of `rivals`."""
    left = _get(lists, slots, leaving)
    for index in range(leaving + 1, end):
        slot, twin = _get(lists, slots, index), index + 1
        if any_bit(bits_and(slot, rivals)) and not bits_equal(slot, left):
            while twin < end and not bits_equal(slot, _get(lists, slots, twin)):
                twin += 1
            if twin == end:
                _set(
                    lists, slots, index, bits_minus(bits_or(slot, left), bit_range(lists, SEEN, 1))
                )


@inlined
def _pick_unseen(lists: Memory, slots: int) -> Bits:
    if lists[slots] == 1:
        return _pop(lists, slots, 0)
    picked = _union(lists, slots, 0, lists[slots])
    _widen_others(lists, slots, 0, lists[slots], picked)
    _pop(lists, slots, 0)
    return picked


@kernel
def _mix(lists: Memory, slots: int) -> None:
    every = _union(lists, slots, 0, lists[slots])
    for index in range(lists[slots] if lists[slots] > 1 else 0):
        _set(lists, slots, index, every)


@kernel
def _union(lists: Memory, slots: int, first: int, end: int) -> Bits:
    bits = bit_range(lists, SEEN, 0)
    for index in range(first, end):
        bits = bits_or(bits, _get(lists, slots, index))
    return bits_minus(bits, bit_range(lists, SEEN, 1))


@inlined
def _zone(r: _EventContext, column: int) -> int:
    place = 0
    while r.places[place, _ADDRESS] != r.m[r.entry + column]:
        place += 1
    return place


@inlined
def _sees(r: _EventContext, place: int) -> bool:
    return bool(r.places[place, _VIEWERS] >> r.seat & 1)


@inlined
def _card(r: _EventContext, index: int) -> int:
    card: int = r.m[r.entry + c.EVENT_HEAD + 2 * index]
    return card


@inlined
def _position(r: _EventContext, index: int) -> int:
    position: int = r.m[r.entry + c.EVENT_HEAD + 2 * index + 1]
    return position


@inlined
def _copies_of(r: _EventContext, card: int) -> Bits:
    return bit_range(r.lists, card, r.m[c.COPIES + card])


@inlined
def _is_seen(lists: Memory, slot: Bits) -> bool:
    return bool(any_bit(bits_and(slot, bit_range(lists, SEEN, 1))))


@inlined
def _get(lists: Memory, slots: int, index: int) -> Bits:
    return load_bits(lists, slots + 1 + index * SLOT)


@inlined
def _set(lists: Memory, slots: int, index: int, slot: Bits) -> None:
    store_bits(lists, slots + 1 + index * SLOT, slot)


@inlined
def _append(lists: Memory, slots: int, slot: Bits) -> None:
    _set(lists, slots, lists[slots], slot)
    lists[slots] += 1


@inlined
def _pop(lists: Memory, slots: int, index: int) -> Bits:
    slot, cell = _get(lists, slots, index), slots + 1 + index * SLOT
    lists[slots] -= 1
    copy_cells(lists, cell, cell + SLOT, (lists[slots] - index) * SLOT)
    return slot
