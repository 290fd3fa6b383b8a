"""Moving and showing chosen cards when their order or their positions matter, as `Zone` does."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, ensure
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.runtime.arena import first_item, new_list, remove_at
from kibitz.compiler.runtime.card_events import new_event
from kibitz.compiler.runtime.cards import put, take
from kibitz.compiler.runtime.position_marks import BY_POSITION, CARD, log_removal, marked_index


@kernel
def move_one(
    m: Memory, pile: int, target: int, ordered: bool, card: int, face_up: int, site: int
) -> None:
    """Move one card from a pile, without making a list."""
    index = marked_index(m, pile, card)
    by_position = index >= 0 and card & BY_POSITION != 0
    if index < 0:
        index = m[pile] - 1
        while index >= 0 and m[pile + ITEMS + index] != card & CARD:
            index -= 1
        ensure(m, index >= 0, site + c.CARD_MISSING)
    _remove(m, pile, index)
    put(m, target, ordered, card & CARD)
    if m[c.EVENT_LOG]:
        entry = new_event(m, c.PICKED, pile, target, face_up | c.BY_POSITION * by_position, 1)
        m[entry + c.EVENT_HEAD], m[entry + c.EVENT_HEAD + 1] = card & CARD, index


@kernel
def move_listed(
    m: Memory,
    source: int,
    from_pile: bool,
    target: int,
    to_pile: bool,
    cards: int,
    flags: int,
    site: int,
) -> None:
    """`flags` are the event's. BY_CHANCE is kept only if chance has hidden the positions."""
    count, first = m[cards], first_item(m, cards)
    at = _locate(m, source, cards, site) if from_pile else first
    if from_pile:
        for index in range(m[source] - 1, -1, -1):
            if m[at + count + 1 + index]:
                _remove(m, source, index)
    else:
        for number in range(count):
            take(m, source, m[first + number] & CARD, site)
    for number in range(count):
        put(m, target, to_pile, m[first + number] & CARD)
    if m[c.EVENT_LOG]:
        by_position = from_pile and m[at + count] != 0
        if by_position or not m[c.USED_CHANCE]:
            flags &= ~c.BY_CHANCE
        entry = new_event(m, c.PICKED, source, target, flags | c.BY_POSITION * by_position, count)
        _log_positions(m, entry, cards, at)


@kernel
def show_listed(m: Memory, pile: int, cards: int, viewer: int, site: int) -> None:
    at = _locate(m, pile, cards, site)
    _log_positions(m, new_event(m, c.SHOWN, pile, 0, viewer, m[cards]), cards, at)


@kernel
def _locate(m: Memory, pile: int, cards: int, site: int) -> int:
    """Find cards in a pile as `Zone` does, and return the address of the result.

    The result has each card's index, then whether all of them were chosen by position, and then a
    flag for each index of the pile that says whether it was taken.
    """
    count, first = m[cards], first_item(m, cards)
    at = new_list(m, 0, count + 1 + m[pile], site) + ITEMS
    taken = at + count + 1
    for index in range(m[pile]):
        m[taken + index] = 0
    m[at + count] = 1
    for number in range(count):
        index = marked_index(m, pile, m[first + number])
        if index >= 0 and m[taken + index]:
            index = -1
        if index >= 0:
            m[taken + index] = 1
        if index < 0 or not m[first + number] & BY_POSITION:
            m[at + count] = 0
        m[at + number] = index
    for number in range(count):
        if m[at + number] < 0:
            index, card = m[pile] - 1, m[first + number] & CARD
            while index >= 0 and (m[pile + ITEMS + index] != card or m[taken + index] != 0):
                index -= 1
            ensure(m, index >= 0, site + c.CARD_MISSING)
            m[at + number], m[taken + index] = index, 1
    return at


@inlined
def _remove(m: Memory, pile: int, index: int) -> None:
    remove_at(m, pile, index, 1)
    log_removal(m, pile, index, 1)


@inlined
def _log_positions(m: Memory, entry: int, cards: int, at: int) -> None:
    for number in range(m[cards]):
        cell = entry + c.EVENT_HEAD + 2 * number
        m[cell], m[cell + 1] = m[first_item(m, cards) + number] & CARD, m[at + number]
