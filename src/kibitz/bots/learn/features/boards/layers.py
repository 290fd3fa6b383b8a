"""Working out the layers of a game's boards: each thing that a seat can see about a cell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features.places import Place, Places
from kibitz.compiler import cells as c
from kibitz.compiler.frontend.heap_image import parts_of
from kibitz.engine.components.boards.board import Board
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.types import (
    BoolType,
    CardType,
    CellsType,
    CellType,
    ChoiceType,
    CollectionType,
    IntType,
    ListType,
    RecordType,
    SeatType,
    TupleType,
    ValueType,
    ZoneType,
    types_in,
    without_none,
)

_MOST_ATTRIBUTES = 4  # of a piece
_MOST_LAYERS = 64  # that one seat reads
_KINDS = {SeatType: b.SEAT, IntType | BoolType: b.AMOUNT, CardType: b.CARD, ChoiceType: b.CHOICE}


class Layer(NamedTuple):
    """A row of `layers`."""

    source: int
    address: int
    stride: int
    first: int
    end: int
    in_heap: int = 0
    detail: int = 0
    zone_stride: int = 0
    offset: int = 0
    kind: int = b.AMOUNT
    owner: int = -1  # the seat whose part of a field it is
    role: int = 0
    number: int = 0

    @property
    def has_owner(self) -> bool:
        return self.kind == b.SEAT or self.owner >= 0


def layers_of(places: Places, viewer: int) -> list[Layer]:
    """Public fields come first, and of those the `On` fields. Seats are counted from the viewer.

    Of the fields on a cell, the first that has an owner says whose it is, and the first that has a
    number gives its total.
    """
    fields = [field for field in places.spec.fields.values() if places.by_field[field.name]]
    fields.sort(key=lambda field: not places.by_field[field.name][0].cell)
    fields.sort(key=lambda field: field.visibility is not Visibility.PUBLIC)
    found: list[Layer] = []
    for field in fields:
        own = [
            place for place in places.by_field[field.name] if not (place.cell and place.cell.index)
        ]
        own.sort(key=lambda place: ((place.seat or 0) - viewer) % places.players)
        earlier = list(found)
        for place in own:
            for layer in _layers(places, place, viewer):
                layer = layer._replace(owner=-1 if place.seat is None else place.seat)
                is_number = layer.kind == b.AMOUNT and layer.source < b.BIT
                role = b.OWNS * layer.has_owner | b.COUNTS * is_number
                for other in earlier:
                    if other.first == layer.first:
                        role &= ~other.role
                if any(one.address == layer.address and one.role & b.COUNTS for one in found):
                    role &= ~b.COUNTS
                beneath = [one for one in found if one.first == layer.first]
                number = max((one.number + 1 for one in beneath), default=0)
                found.append(layer._replace(role=role, number=number))
    return found[:_MOST_LAYERS]


def _layers(places: Places, place: Place, viewer: int) -> Iterator[Layer]:
    typ = without_none(place.type)
    if place.cell:
        first = places.cells[place.cell]
        on_board = place.field.on_types[0]
        stride, end = places.layout.stride(on_board), first + len(place.cell.board)
        layer = Layer(b.VALUE, place.address, stride, first, end)
        if isinstance(typ, ZoneType):
            yield from _zone_layers(places, place, layer, viewer)
        elif place.is_visible_to(viewer):
            yield from _value_layers(places, typ, layer)
    elif place.is_visible_to(viewer):
        for layer in _pawn_layers(places, place):
            for board in _boards_reached(places, place, layer.source):
                first = places.cells[board[0]]
                yield layer._replace(first=first, end=first + len(board))


def _pawn_layers(places: Places, place: Place) -> Iterator[Layer]:
    """The layers of a value that names cells, which are yet to be given a board."""
    typ, layer = without_none(place.type), Layer(b.PAWN, place.address, 0, 0, 0)
    if isinstance(typ, CellsType):
        yield layer._replace(source=b.BIT)
    elif isinstance(typ, CellType):
        yield layer
    elif isinstance(typ, ListType) and isinstance(without_none(typ.item), CellType):
        yield layer._replace(source=b.PAWNS)
    elif place.field.is_nested or place.field.in_play:
        address, typ = places.nested_value(place)
        kinds = set(map(type, types_in(typ)))
        if CellType in kinds:
            layer = layer._replace(
                source=b.NESTED, address=address, detail=places.shape(place).root
            )
            yield layer
            if SeatType in kinds:
                yield layer._replace(kind=b.SEAT)


def _boards_reached(places: Places, place: Place, source: int) -> Sequence[Board]:
    """A cell's type does not say which board it is on, so the survey must. If it can't, all do."""
    boards, cells, reached = places.spec.constants.boards, places.survey.cells, 0
    for each in places.by_field[place.field.name] if boards[1:] and source != b.NESTED else ():
        if source == b.BIT:
            is_there = cells(each.address) != c.NONE
            for word in range(places.layout.words):
                bits = np.bitwise_or.reduce(cells(each.address + word)[is_there])
                reached |= int(bits) % 2**64 << 64 * word
        else:
            values = np.unique(cells(each.address + c.ITEMS * (source == b.PAWNS))).tolist()
            reached |= sum(1 << value - c.SYMBOLS for value in values if value >= c.SYMBOLS)
    found = [one for one in boards if reached >> places.cells[one[0]] & (1 << len(one)) - 1]
    return found or boards


def _zone_layers(places: Places, place: Place, layer: Layer, viewer: int) -> Iterator[Layer]:
    """Everyone sees how many cards there are. Zones are numbered in the order of their cells."""
    assert isinstance(place.type, ZoneType)
    seen = b.TOP if place.type.ordered else b.HAND_CARD
    zone = places.zone_numbers[place.address]
    following = places.zone_numbers.get(place.address + layer.stride, zone)
    layer = layer._replace(detail=zone, zone_stride=following - zone)
    yield layer._replace(source=seen if place.is_visible_to(viewer) else b.REMEMBERED, kind=b.CARD)
    yield layer._replace(source=b.HEIGHT if place.type.ordered else b.HAND_SIZE)


def _value_layers(places: Places, typ: ValueType, layer: Layer) -> Iterator[Layer]:
    """A stack is its top piece and its height, and a piece is its first few single attributes."""
    if isinstance(typ, ListType | CollectionType):
        layer = layer._replace(in_heap=isinstance(typ, CollectionType))
        item = without_none(typ.item)
        if places.layout.width(item) == 1 and not isinstance(item, ListType | CollectionType):
            yield from _value_layers(places, item, layer._replace(source=b.TOP))
        yield layer._replace(source=b.HEIGHT)
    elif isinstance(typ, RecordType | TupleType):
        attributes, offset = [], c.ITEMS
        for part in parts_of(places.layout, typ):
            if (kind := _kind(part)) is not None:
                attributes.append(layer._replace(offset=offset, kind=kind))
            offset += places.layout.width(part)
        yield from attributes[:_MOST_ATTRIBUTES]
    elif (kind := _kind(typ)) is not None:
        yield layer._replace(kind=kind)


def _kind(typ: ValueType) -> int | None:
    return next((kind for cls, kind in _KINDS.items() if isinstance(without_none(typ), cls)), None)
