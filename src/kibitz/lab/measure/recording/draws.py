"""Kernels that follow the cards: who owns which, and the luck of each blind draw.

A blind draw is a lot among the cards of the pile that the same shuffle put in place. So a card
that the rules stack under a deck is never counted as one that might have been drawn sooner.
The face-down tiles of a board count as one pile.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, lowest_bit, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.lab.measure.recording import catalogue as t
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.decisions import note_gain

_GONE = -1  # in place of a shuffle


@kernel
def note_cards(m: Memory, rec: r.Recorder, movers: int) -> None:
    """Read the log of card events. `movers` are the seats whose moves led to them, as bits."""
    tables, piles, event = rec.tables, rec.piles, rec.tables.event_log
    mover = lowest_bit(movers) if popcount(movers) == 1 else r.NOBODY
    while event < m[c.EVENT_LOG]:
        kind, count, cards = m[event + c.KIND], m[event + c.COUNT], event + c.EVENT_HEAD
        source = tables.zone_numbers[m[event + c.SOURCE]]
        is_hidden = tables.zones[source, t.DEALT_GROUP] >= 0
        if kind <= c.MOVED_ALL:
            _note_move(m, rec, event, source, mover)
        elif kind == c.SHUFFLED and is_hidden:
            rec.state[r.SHUFFLES] += 1
            for index in range(count):
                piles.cards[source, index] = tables.card_numbers[m[cards + 2 * index]]
                piles.shuffles[source, index] = rec.state[r.SHUFFLES]
        elif kind == c.SHOWN and is_hidden and m[event + c.AUDIENCE] != c.ITS_VIEWERS:
            for index in range(count):
                piles.shuffles[source, m[cards + 2 * index + 1]] = 0
        elif kind == c.TUCKED and is_hidden:
            _tuck(piles, source, m[event + c.TARGET])
        event = cards + 2 * count


@inlined
def _note_move(m: Memory, rec: r.Recorder, event: int, source: int, mover: int) -> None:
    tables, piles = rec.tables, rec.piles
    kind, flags, count = m[event + c.KIND], m[event + c.AUDIENCE], m[event + c.COUNT]
    target = tables.zone_numbers[m[event + c.TARGET]]
    giver, taker = tables.zones[source, t.OWNER], tables.zones[target, t.OWNER]
    group, to_hidden = tables.zones[source, t.DEALT_GROUP], tables.zones[target, t.DEALT_GROUP] >= 0
    is_blind = group >= 0 and (kind == c.DEALT or flags & c.BY_POSITION != 0)
    if kind != c.MOVED_ALL and piles.turned_up[source] >= 0:
        rec.group_counts[piles.turned_up[source], r.GIVEN_UP] += count
    rec.state[r.SHUFFLES] += 1
    size = lowest = piles.sizes[source]
    for index in range(count):
        card = tables.card_numbers[m[event + c.EVENT_HEAD + 2 * index]]
        position = size - 1 - index if kind == c.DEALT else m[event + c.EVENT_HEAD + 2 * index + 1]
        shuffle = rec.state[r.SHUFFLES] if kind == c.PICKED and flags & c.BY_CHANCE else 0
        if is_blind and (taker >= 0 or (giver >= 0 and not to_hidden)):
            _note_draw(m, rec, source, position, group, taker if taker >= 0 else giver)
        elif is_blind and not to_hidden and mover != r.NOBODY:
            piles.turned_up[target] = group + 1
            _note_draw(m, rec, source, position, group + 1, mover)
        if group >= 0:
            if is_blind or kind == c.MOVED_ALL:
                shuffle = piles.shuffles[source, position]
            piles.shuffles[source, position], lowest = _GONE, min(lowest, position)
        if to_hidden:
            piles.cards[target, piles.sizes[target]] = card
            piles.shuffles[target, piles.sizes[target]] = shuffle
            piles.sizes[target] += 1
        if giver != taker:
            _change_owner(rec, card, giver, taker)
    if group >= 0:
        _close_gaps(piles, source, lowest)


@inlined
def _note_draw(m: Memory, rec: r.Recorder, pile: int, position: int, group: int, seat: int) -> None:
    piles, first = rec.piles, rec.tables.groups[group, t.FIRST]
    item, shuffle, pool = first + piles.cards[pile, position], piles.shuffles[pile, position], 0
    note_gain(m, rec, item, seat)
    rec.group_counts[group, r.CHOICES] += 1
    if shuffle:
        zones, spread = rec.tables.zones, rec.tables.zones[pile, t.SPREAD]
        lowest, end = (0, len(zones)) if spread >= 0 else (pile, pile + 1)
        for zone in range(lowest, end):
            for index in range(piles.sizes[zone] if zones[zone, t.SPREAD] == spread else 0):
                pool += piles.shuffles[zone, index] == shuffle
        chance = 1 / pool
        for zone in range(lowest, end):
            for index in range(piles.sizes[zone] if zones[zone, t.SPREAD] == spread else 0):
                if piles.shuffles[zone, index] == shuffle:
                    rec.luck[seat, first + piles.cards[zone, index]] -= chance
                    rec.rivals[item, piles.cards[zone, index]] += chance
        rec.luck[seat, item] += 1
        rec.lots_won[seat, item] += 1


@inlined
def _change_owner(rec: r.Recorder, card: int, giver: int, taker: int) -> None:
    tables, piles = rec.tables, rec.piles
    if taker >= 0:
        piles.owned[taker, card] += 1
    if giver >= 0:
        piles.owned[giver, card] -= 1
        item = piles.declined[giver]
        if item >= 0 and item - tables.groups[tables.item_groups[item], t.FIRST] == card:
            rec.group_counts[tables.item_groups[item], r.GIVEN_UP] += 1
            piles.declined[giver] = -1


@inlined
def _tuck(piles: r.Piles, pile: int, count: int) -> None:
    """Move the top cards to the bottom. A pile's copy has room for every card twice."""
    size = piles.sizes[pile]
    for index in range(size - 1, -count - 1, -1):
        old = index if index >= 0 else size + count + index
        piles.cards[pile, index + count] = piles.cards[pile, old]
        piles.shuffles[pile, index + count] = piles.shuffles[pile, old]


@inlined
def _close_gaps(piles: r.Piles, pile: int, first: int) -> None:
    kept = first
    for index in range(first, piles.sizes[pile]):
        if piles.shuffles[pile, index] != _GONE:
            piles.cards[pile, kept] = piles.cards[pile, index]
            piles.shuffles[pile, kept] = piles.shuffles[pile, index]
            kept += 1
    piles.sizes[pile] = kept
