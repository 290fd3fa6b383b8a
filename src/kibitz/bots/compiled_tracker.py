"""The compiled version of `CardTracker`, for games that bots play among themselves.

It reads a machine's card events for every seat, and gives a searching seat what an observation
would. For each zone, a seat has a list: its length, and then a slot for each card in the zone. A
slot has a bit for every card that could be there, in as many cells as the deck needs, and then a
cell that is 1 if its card was seen.
"""

from collections.abc import Callable
from typing import NamedTuple

from kibitz.bots.search.determinise import (
    ALLOWED,
    CELL,
    IN_HAND,
    SEAT,
    UNKNOWN_COUNT,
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
    words_in,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells

_ADDRESS, _ORDERED, _VIEWERS = range(3)  # the columns of `zones`; the viewers are bits
_FIRST, _LAST, _SEEN_BY = range(3)  # the columns of `secrets`


class CompiledTracker(NamedTuple):
    real: int  # the address of the machine that plays the game
    imagined: int  # the address of the machine that searches
    slots: int  # the address of every seat's lists: one for each zone, and one for moving cards
    stride: int  # the cells in one list
    zones: Cells  # The box comes first.
    secrets: Cells  # runs of cells that hold a secret other than cards
    event_log: int
    initial_state: int


class _EventContext(NamedTuple):
    """What one seat needs in order to read one event."""

    m: Memory
    lists: Memory  # the seat's own
    stride: int
    zones: Cells
    seat: int
    entry: int


def make_catch_up(words: int) -> Callable[[CompiledTracker, Worlds], int]:
    """Make the kernel for games in which a set of cards takes so many cells."""
    pointer = MemoryAt(words + 1, False)

    @kernel
    def catch_up(tracker: CompiledTracker, worlds: Worlds) -> int:
        """Read new events, and load the searching machine with what the seat in `worlds` knows."""
        m, imagined = pointer(tracker.real), pointer(tracker.imagined)
        for seat in range(m[c.PLAYERS]):
            _read_events(m, pointer(_lists_of(tracker, seat)), tracker, seat)
        m[c.EVENT_LOG], seat = tracker.event_log, worlds.header[SEAT]
        _load_known_values(m, imagined, tracker, seat)
        _load_known_cards(imagined, pointer(_lists_of(tracker, seat)), tracker, worlds)
        return 0

    return catch_up


@inlined
def _lists_of(tracker: CompiledTracker, seat: int) -> int:
    return tracker.slots + 8 * seat * (len(tracker.zones) + 1) * tracker.stride


@inlined
def _read_events(m: Memory, lists: Memory, tracker: CompiledTracker, seat: int) -> None:
    entry, is_blind, covered = tracker.event_log, False, bit_range(m, 0, 0)
    while entry < m[c.EVENT_LOG]:
        event = _EventContext(m, lists, tracker.stride, tracker.zones, seat, entry)
        if m[entry + c.KIND] < c.UNSEEN_BEGAN:
            if not is_blind:
                _apply_event(event)
        elif m[entry + c.AUDIENCE] != seat:
            covered = _apply_unseen(event, covered, is_blind)
            is_blind = m[entry + c.KIND] == c.UNSEEN_BEGAN
        entry += c.EVENT_HEAD + 2 * m[entry + c.COUNT]


@inlined
def _load_known_values(m: Memory, imagined: Memory, tracker: CompiledTracker, seat: int) -> None:
    for cell in range(c.STATE, c.STATE + m[c.STATE_SIZE]):
        imagined[cell] = m[cell]
    imagined[c.WAITING], imagined[c.MOVES_MADE] = m[c.ASKED], 0
    for run in range(len(tracker.secrets)):
        first, last = tracker.secrets[run, _FIRST], tracker.secrets[run, _LAST]
        if not tracker.secrets[run, _SEEN_BY] >> seat & 1:
            copy_cells(imagined, first, first - c.STATE + tracker.initial_state, last - first)


@inlined
def _load_known_cards(m: Memory, lists: Memory, tracker: CompiledTracker, worlds: Worlds) -> None:
    """Put back only the cards that the seat knows, and list the slots of the rest."""
    unknown, words = 0, words_in(lists) - 1
    for zone in range(len(tracker.zones)):
        address, ordered = tracker.zones[zone, _ADDRESS], tracker.zones[zone, _ORDERED]
        slots = zone * tracker.stride
        for word in range(0 if ordered else words):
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
                for word in range(words):
                    worlds.slots[unknown, ALLOWED + word] = lists[_cell(lists, slots, index) + word]
                unknown += 1
            if ordered:
                m[address + c.ITEMS + index] = card
    worlds.header[UNKNOWN_COUNT] = unknown


@inlined
def _apply_unseen(event: _EventContext, covered: Bits, is_blind: bool) -> Bits:
    """Begin or end an `unseen` block for one zone. Return every card that its zones could hold."""
    slots = _zone(event, c.SOURCE) * event.stride
    if event.m[event.entry + c.KIND] == c.UNSEEN_BEGAN:
        held = _union(event.lists, slots, 0, event.lists[slots])
        return bits_or(covered, held) if is_blind else held
    event.lists[slots] = event.m[event.entry + c.TARGET]
    for index in range(event.lists[slots]):
        _set(event.lists, slots, index, covered)
    return covered


@inlined
def _apply_event(event: _EventContext) -> None:
    m, kind, zone = event.m, event.m[event.entry + c.KIND], _zone(event, c.SOURCE)
    slots = zone * event.stride
    if kind == c.SHUFFLED:
        if _sees(event, zone):
            _sort(event, slots)
        else:
            _mix(event.lists, slots)
    elif kind == c.SHOWN:
        to = m[event.entry + c.AUDIENCE]
        if to == c.NONE or to == event.seat or (to == c.ITS_VIEWERS and _sees(event, zone)):
            _reveal(event, zone)
    elif kind == c.SHOWN_ABSENT:
        absent = bit_range(event.lists, 0, 0)
        for index in range(m[event.entry + c.COUNT]):
            absent = bits_or(absent, _copies_of(event, _card(event, index)))
        for index in range(event.lists[slots]):
            _set(event.lists, slots, index, bits_minus(_get(event.lists, slots, index), absent))
    elif kind == c.SHOWN_WHICH:
        _narrow_by_position(event, slots)
    elif kind == c.TUCKED:
        _tuck(event.lists, slots, m[event.entry + c.TARGET], len(event.zones) * event.stride)
    else:
        _apply_move(event, kind, zone, _zone(event, c.TARGET))


@kernel
def _tuck(lists: Memory, slots: int, count: int, moving: int) -> None:
    """Move the last slots of a list to its start, by way of the `moving` list."""
    length = lists[slots]
    for index in range(length):
        _set(lists, moving, (index + count) % length, _get(lists, slots, index))
    for index in range(length):
        _set(lists, slots, index, _get(lists, moving, index))


@inlined
def _narrow_by_position(event: _EventContext, slots: int) -> None:
    lists, named = event.lists, bit_range(event.lists, 0, 0)
    matched, end = event.m[event.entry + c.TARGET], event.m[event.entry + c.COUNT]
    for index in range(matched):
        named = bits_or(named, _copies_of(event, _card(event, index)))
    for index in range(lists[slots]):
        slot = _get(lists, slots, index)
        if matched < end and _position(event, matched) == index:
            _set(lists, slots, index, bits_and(slot, bits_or(named, _seen_bit(lists))))
            matched += 1
        else:
            _set(lists, slots, index, bits_minus(slot, named))


@inlined
def _apply_move(event: _EventContext, kind: int, source: int, target: int) -> None:
    lists, count = event.lists, event.m[event.entry + c.COUNT]
    origin, moving = source * event.stride, len(event.zones) * event.stride
    flags = event.m[event.entry + c.AUDIENCE]
    in_view = flags & c.FACE_UP != 0 or _sees(event, target)
    visible = in_view or _sees(event, source)
    if kind == c.PICKED:
        _pick(event, source, moving, visible)
        if flags & c.BY_CHANCE != 0 and event.zones[target, _ORDERED] != 0 and not in_view:
            _mix(lists, moving)
    else:
        if visible:
            _reveal(event, source)
        for _ in range(count):
            _append(lists, moving, _pop(lists, origin, lists[origin] - 1 if kind == c.DEALT else 0))
        if (
            kind == c.MOVED_ALL
            and event.zones[target, _ORDERED]
            and not event.zones[source, _ORDERED]
        ):
            if visible:  # A hand is put down in sorted order.
                _sort(event, moving)
            else:
                _mix(lists, moving)
    for index in range(count):
        _append(lists, target * event.stride, _get(lists, moving, index))
    lists[moving] = 0


@inlined
def _pick(event: _EventContext, source: int, moving: int, visible: bool) -> None:
    """Move the slots of the picked cards from their zone to the `moving` list."""
    lists, count, origin = event.lists, event.m[event.entry + c.COUNT], source * event.stride
    by_position = event.m[event.entry + c.AUDIENCE] & c.BY_POSITION != 0
    if event.zones[source, _ORDERED] != 0 and (by_position or _sees(event, source)):
        if visible:
            _reveal(event, source)
        for index in range(count):
            _append(lists, moving, _get(lists, origin, _position(event, index)))
        for position in range(lists[origin] - 1, -1, -1):
            for index in range(count):
                if _position(event, index) == position:
                    _pop(lists, origin, position)
        return
    if event.zones[source, _ORDERED]:
        _mix(lists, origin)  # The seat did not see where in the pile they lay.
    for index in range(count):
        slot = _take(event, origin, _card(event, index)) if visible else _pick_unseen(lists, origin)
        _append(lists, moving, slot)


@kernel
def _reveal(event: _EventContext, zone: int) -> None:
    slots = zone * event.stride
    if not event.zones[zone, _ORDERED]:
        _sort(event, slots)
        return
    for index in range(event.m[event.entry + c.COUNT]):
        position = _position(event, index)
        if not _is_seen(event.lists, _get(event.lists, slots, position)):
            _assign_card(event, slots, position, position + 1, _card(event, index))


@kernel
def _sort(event: _EventContext, slots: int) -> None:
    """Move the slots of the event's cards to the end of their list, in the event's order."""
    lists, length = event.lists, event.lists[slots]
    for index in range(event.m[event.entry + c.COUNT]):
        slot = _take(event, slots, _card(event, index))
        kept = _cell(lists, slots, lists[slots])  # Those taken so far wait past the end.
        copy_cells(lists, kept, kept + words_in(lists), index * words_in(lists))
        _set(lists, slots, length - 1, slot)
    lists[slots] = length


@kernel
def _take(event: _EventContext, slots: int, card: int) -> Bits:
    """Remove a slot that holds this card, given that one of them does."""
    lists, copies, first = event.lists, _copies_of(event, card), -1
    for index in range(lists[slots]):
        slot = _get(lists, slots, index)
        if any_bit(bits_and(slot, copies)):
            if _is_seen(lists, slot):
                return _pop(lists, slots, index)
            first = index if first < 0 else first
    if first < 0:
        raise AssertionError("card memory has ruled out the real world")
    _assign_card(event, slots, first, lists[slots], card)
    return _pop(lists, slots, first)


@kernel
def _assign_card(event: _EventContext, slots: int, first: int, end: int, card: int) -> None:
    """One of the slots from `first` to `end` holds this card.

    Assign it to the first, and widen the others so that every possible deal stays possible.
    """
    lists = event.lists
    copies = bits_and(_union(lists, slots, first, end), _copies_of(event, card))
    _widen_others(lists, slots, first, end, _copies_of(event, card))
    label = bit_range(lists, lowest_bit(copies), 1)
    for zone in range(0, len(event.zones) * event.stride, event.stride):
        for index in range(lists[zone]):
            slot = _get(lists, zone, index)
            # This slot may yet hold another copy, under that copy's label.
            if any_bit(bits_and(slot, label)):
                _set(lists, zone, index, bits_minus(bits_or(slot, copies), label))
    _set(lists, slots, first, bits_or(label, _seen_bit(lists)))


@kernel
def _widen_others(lists: Memory, slots: int, leaving: int, end: int, cards: Bits) -> None:
    """Let later slots that could hold one of `cards` also hold what the leaving slot could.

    Among slots that are alike, only the last needs to be widened.
    """
    left = _get(lists, slots, leaving)
    for index in range(leaving + 1, end):
        slot, later = _get(lists, slots, index), index + 1
        if any_bit(bits_and(slot, cards)) and not bits_equal(slot, left):
            while later < end and not bits_equal(slot, _get(lists, slots, later)):
                later += 1
            if later == end:
                _set(lists, slots, index, bits_minus(bits_or(slot, left), _seen_bit(lists)))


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
    bits = bit_range(lists, 0, 0)
    for index in range(first, end):
        bits = bits_or(bits, _get(lists, slots, index))
    return bits_minus(bits, _seen_bit(lists))


@inlined
def _zone(event: _EventContext, column: int) -> int:
    zone = 0
    while event.zones[zone, _ADDRESS] != event.m[event.entry + column]:
        zone += 1
    return zone


@inlined
def _sees(event: _EventContext, zone: int) -> bool:
    return bool(event.zones[zone, _VIEWERS] >> event.seat & 1)


@inlined
def _card(event: _EventContext, index: int) -> int:
    card: int = event.m[event.entry + c.EVENT_HEAD + 2 * index]
    return card


@inlined
def _position(event: _EventContext, index: int) -> int:
    position: int = event.m[event.entry + c.EVENT_HEAD + 2 * index + 1]
    return position


@inlined
def _copies_of(event: _EventContext, card: int) -> Bits:
    return bit_range(event.lists, card, event.m[c.COPIES + card])


@inlined
def _seen_bit(lists: Memory) -> Bits:
    return bit_range(lists, 64 * (words_in(lists) - 1), 1)


@inlined
def _cell(lists: Memory, slots: int, index: int) -> int:
    return slots + 1 + index * words_in(lists)


@inlined
def _is_seen(lists: Memory, slot: Bits) -> bool:
    return bool(any_bit(bits_and(slot, _seen_bit(lists))))


@inlined
def _get(lists: Memory, slots: int, index: int) -> Bits:
    return load_bits(lists, _cell(lists, slots, index))


@inlined
def _set(lists: Memory, slots: int, index: int, slot: Bits) -> None:
    store_bits(lists, _cell(lists, slots, index), slot)


@inlined
def _append(lists: Memory, slots: int, slot: Bits) -> None:
    _set(lists, slots, lists[slots], slot)
    lists[slots] += 1


@inlined
def _pop(lists: Memory, slots: int, index: int) -> Bits:
    slot, cell = _get(lists, slots, index), _cell(lists, slots, index)
    lists[slots] -= 1
    copy_cells(lists, cell, cell + words_in(lists), (lists[slots] - index) * words_in(lists))
    return slot
