"""Working out the slots that describe a position to one viewer."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.blocks import count_rows, plain_rows
from kibitz.bots.learn.features.places import MOST_CELLS, NUMBER, Place, Places, mean
from kibitz.compiler import cells as c
from kibitz.engine import limits
from kibitz.engine.knowledge.trail import CLUED_POSITIONS
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.types import CellsType, CellType, IntType, ListType, ZoneType, without_none

_STOCK = 8  # A hidden zone that is nobody's, and is usually larger than this, is not an input.
_SMALL_HAND = 10  # Related pairs are counted in a seat's zone that is usually no larger.


def slot_runs(places: Places, viewer: int) -> list[list[list[int]]]:
    """The VISIBLE, HIDDEN and GUESSED runs."""
    visible, hidden, guessed = _header_slots(places, viewer), list[list[int]](), list[list[int]]()
    for place in places.every:
        visible += _visible_slots(places, place, viewer)
        if not place.is_visible_to(viewer):
            hidden += _hidden_slots(places, place, viewer)
            guessed += (
                () if place.field.has_cards else _value_slots(places, "belief", place, viewer)
            )
    hidden += _standing_slots(places, viewer) if places.survey.has_standings else ()
    return [visible, hidden, guessed]


def most_inputs(places: Places, slot: Sequence[int]) -> int:
    if slot[t.KIND] in (t.HAND, t.PILE, t.REMEMBERED, t.CLUE):
        return len(places.layout.card_ids) + places.layout.words
    if slot[t.KIND] in (t.ITEMS, t.NESTED, t.CELLS):
        return slot[t.DETAIL]
    most = {t.SITES: t.MOST_SITES, t.SEATS: limits.PLAYERS, t.PAIRS: places.mutual}
    most[t.SURROUNDINGS] = 1 + b.MOST_WAYS
    return most.get(slot[t.KIND], 1)


def _header_slots(places: Places, viewer: int) -> list[list[int]]:
    add, seats = places.blocks.add, plain_rows(places.players)
    lengths = places.survey.lengths
    clock = places.coder("clock", NUMBER, [n * k // 4 for n in lengths for k in range(5)])
    slots = [
        [t.CONSTANT, 0, add("seat", seats) + viewer, 0, 0],
        [t.SEATS, c.ASKED, add("asked", seats, scale=0.5), 0, 0],
        [t.BITS, c.VERBS, add("verbs", plain_rows(len(places.spec.move_types)), scale=0.5), 0, 0],
        [t.CLOCK, 0, add("clock", clock.traits, scale=0.5), clock.number, 0],
    ]
    if sites := len(
        places.machine.frames
    ):  # The innermost has the first rows, and the rest follow.
        slots.append([t.SITES, c.STACK, add("sites", plain_rows(2 * sites)), 0, 0])
    return slots


def _visible_slots(places: Places, place: Place, viewer: int) -> Iterator[list[int]]:
    if isinstance(place.type, ZoneType):
        sizes = places.sizes(place.field)
        coder = places.coder((place.field.name, "size"), NUMBER, sizes)
        block = places.block("size", place, viewer, coder.traits)
        kind = t.VALUE if place.type.ordered else t.HAND_SIZE
        yield [kind, place.address, block, coder.number, 0]
        if place.is_visible_to(viewer):
            yield from _zone_slots(places, "seen", place, viewer)
        else:
            block = places.card_block("remembered", place, viewer)
            yield [t.REMEMBERED, 0, block, 0, places.zone_numbers[place.address]]
        if place.faces_outwards:
            yield from _clue_slots(places, place, viewer)
        if place.field.in_play:
            yield _nested_slot(places, "in play", place, viewer)
    elif place.is_visible_to(viewer):
        yield from _value_slots(places, "seen", place, viewer)
        if isinstance(without_none(place.type), CellType) and not place.cell:
            block = places.block("surroundings", place, viewer, plain_rows(b.HASHED_ROWS), 0.7)
            yield [t.SURROUNDINGS, place.address, block, 0, 0]
        is_race = place.field.visibility is Visibility.PUBLIC and places.players > 1
        if (
            is_race
            and not place.cell
            and place.path == ((viewer, True),)
            and isinstance(place.type, IntType)
        ):
            first = place.address - viewer
            rows = np.array([places.survey.cells(first + s) for s in range(places.players)])
            coder = places.coder((place.field.name, "lead"), NUMBER, _leads(rows.T.tolist()))
            block = places.block("lead", place, viewer, coder.traits)
            yield [t.LEAD, first, block, coder.number, viewer]


def _hidden_slots(places: Places, place: Place, viewer: int) -> Iterator[list[int]]:
    if not isinstance(place.type, ZoneType):
        yield from _value_slots(places, "hidden", place, viewer)
    elif place.seat is not None or places.mean_size(place.field) <= _STOCK:
        kind = t.PILE if place.type.ordered else t.HAND
        yield [kind, place.address, places.card_block("hidden", place, viewer), 0, 0]
        yield from _pair_slots(places, "hidden", place, viewer)
        if place.faces_outwards:
            yield _position_slot(places, "hidden", place, viewer)


def _positions(places: Places, place: Place) -> int:
    return max(min(max(places.sizes(place.field)), CLUED_POSITIONS), 1)


def _position_slot(places: Places, role: str, place: Place, viewer: int) -> list[int]:
    """The card at each position of a pile that is played by position."""
    coder, count = places.coder("a card", places.layout.card_type, ()), _positions(places, place)
    key, _ = places.keys(f"{role} position", place, viewer)
    blocks = [places.blocks.add((key, index), coder.traits, key) for index in range(count)]
    return [t.ITEMS, place.address, blocks[0], coder.number, count]


def _clue_slots(places: Places, place: Place, viewer: int) -> Iterator[list[int]]:
    first = places.first_clues[places.zone_numbers[place.address]]
    key, _ = places.keys("clue", place, viewer)
    for index in range(_positions(places, place)):
        block = places.blocks.add((key, index), places.coders.card_traits)
        yield [t.CLUE, 0, block, 0, first + index]


def _pair_slots(places: Places, role: str, place: Place, viewer: int) -> Iterator[list[int]]:
    if (
        place.seat is not None
        and places.mutual
        and 2 <= places.mean_size(place.field) <= _SMALL_HAND
    ):
        traits = count_rows(places.mutual, t.MOST_PAIRS)
        block = places.block(f"{role} pairs", place, viewer, traits, 0.7)
        yield [t.PAIRS, 0, block, 0, places.zone_numbers[place.address]]


def _standing_slots(places: Places, viewer: int) -> Iterator[list[int]]:
    standings = places.survey.standings
    level = places.coder("level", NUMBER, [one for each in standings for one in each])
    lead = places.coder("lead", NUMBER, _leads(standings))
    for seat in range(places.players):
        place = (seat - viewer) % places.players
        block = places.blocks.add(("level", place), level.traits, scale=0.5)
        yield [t.VALUE, c.SCORES + seat, block, level.number, 0]
        if places.players > 1:
            block = places.blocks.add(("lead", place), lead.traits)
            yield [t.LEAD, c.SCORES, block, lead.number, seat]


def _zone_slots(places: Places, role: str, place: Place, viewer: int) -> Iterator[list[int]]:
    assert isinstance(place.type, ZoneType)
    kind = t.PILE if place.type.ordered else t.HAND
    yield [kind, place.address, places.card_block(role, place, viewer), 0, 0]
    yield from _pair_slots(places, role, place, viewer)
    if place.faces_outwards:
        yield _position_slot(places, role, place, viewer)
        return
    for depth in (1, 2, 0) if place.type.ordered else ():  # 0 stands for the bottom card.
        if max(places.sizes(place.field)) > (depth or 2):
            block = places.block(f"card {depth}", place, viewer, places.coders.card_traits, 0.7)
            yield [t.PILE_CARD, place.address, block, 0, depth]


def _nested_slot(places: Places, role: str, place: Place, viewer: int) -> list[int]:
    shape = places.shape(place)
    block = places.block(role, place, viewer, shape.traits, shape.scale)
    return [t.NESTED, places.nested_value(place)[0], block, shape.root, shape.most]


def _value_slots(places: Places, role: str, place: Place, viewer: int) -> Iterator[list[int]]:
    name, typ = place.field.name, place.type
    if place.field.is_nested:
        yield _nested_slot(places, role, place, viewer)
        return
    if isinstance(without_none(typ), CellsType):
        traits = [[("cell", 0.5), *own] for own in places.coders.cell_traits]
        block = places.block(role, place, viewer, traits, 1 / math.sqrt(max(len(traits) / 12, 1)))
        yield [t.CELLS, place.address, block, 0, len(traits)]
        return
    if not isinstance(typ, ListType):
        coder = places.value_coder(place)
        block = places.block(role, place, viewer, coder.traits)
        yield [t.VALUE, place.address, block, coder.number, 0]
        return
    lengths = places.lengths(place.field)
    if isinstance(without_none(typ.item), CellsType):
        return
    count = min(typ.size, 2 * max(lengths) + 4, max(MOST_CELLS // len(places.by_field[name]), 1))
    coder = places.value_coder(place)
    key, family = places.keys(role, place, viewer, count * len(coder.traits))
    scale = places.board_scale(place) / math.sqrt(max(mean(lengths) / 6, 1))
    is_input = role != "belief"
    blocks = [
        places.blocks.add((key, item), coder.traits, family or key, scale, is_input=is_input)
        for item in range(count)
    ]
    yield [t.ITEMS, place.address, blocks[0], coder.number, count]
    if min(lengths) < typ.size:
        block = places.block(f"{role} last", place, viewer, coder.traits, 0.7)
        yield [t.LAST_ITEM, place.address, block, coder.number, 0]
        coder = places.coder((name, "length"), NUMBER, lengths)
        block = places.block(f"{role} length", place, viewer, coder.traits, 0.7)
        yield [t.VALUE, place.address, block, coder.number, 0]


def _leads(standings: Sequence[Sequence[int]]) -> list[int]:
    """Each seat's lead over the best of the others, in each position."""
    return [
        own - max([*each[:seat], *each[seat + 1 :]], default=0)
        for each in standings[::4]
        for seat, own in enumerate(each)
    ]
