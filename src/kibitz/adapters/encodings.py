"""How each type of value is written as numbers."""

import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.in_play import pile_of
from kibitz.engine.components.zones import info_of
from kibitz.engine.knowledge.trail import CLUED_POSITIONS
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.frozen import items_in
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CellsType,
    CellType,
    ChoiceType,
    CollectionType,
    InPlayType,
    IntType,
    ListType,
    MappingType,
    OptionalType,
    RecordType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
    ZoneType,
)
from kibitz.engine.model.zone_dicts import items_of
from kibitz.engine.play.observation import Observation

Row = NDArray[np.float32]
Bounds = list[tuple[int, int]]
BIT = (0, 1)
# How many items are written: of a container with no size, of one within it, and of an InPlay.
_ROOM, _INNER_ROOM, _IN_PLAY = 128, 16, 32


class Encoding(NamedTuple):
    """How one type of value is written. What the seat does not know is left as zeros."""

    bounds: Bounds
    write: Callable[[Row, Any, Observation], None]


class Encodings:
    def __init__(self, spec: GameSpec, players: int) -> None:
        self._players, self._deck, self._cells = players, list(spec.cards), spec.constants.cells
        self._faces = {card: index for index, card in enumerate(dict.fromkeys(self._deck))}

    def of(self, value_type: ValueType, visibility: Visibility, room: int = _ROOM) -> Encoding:
        match value_type:
            case IntType(low, high):
                return Encoding([(low, high)], lambda row, value, _: row.fill(value))
            case BoolType():
                return Encoding([BIT], lambda row, value, _: row.fill(value))
            case SeatType():
                return self._seat()
            case CellType():
                return self._cell()
            case CellsType():
                return _counts(self._cells, 1)
            case StrType(values):
                return _text(values)
            case ChoiceType(values):
                return _one_of(values)
            case CardsType():
                return _counts(self._faces, len(self._deck))
            case TupleType(items):
                return joined([self.of(item, visibility, room) for item in items])
            case RecordType(_, attributes):
                return joined([self.of(kind, visibility, room) for _, kind in attributes])
            case CollectionType() | MappingType():
                return self._container(value_type, visibility, room)
            case OptionalType(inner):
                return optional(self.of(inner, visibility, room))
            case InPlayType():
                return self._in_play(value_type)
            case ZoneType(ordered):
                return self._cards(ordered, visibility)
        assert isinstance(value_type, ListType)
        size = self._players if value_type.per_seat else value_type.size
        item = self.of(value_type.item, visibility)
        return padded(item, size, counted=not value_type.fixed)

    def _seat(self) -> Encoding:
        return _one_of(range(self._players))

    def _cell(self) -> Encoding:
        """The planes have a flag for each cell, so here its number, row and column are enough."""
        numbers = {cell: number for number, cell in enumerate(self._cells, 1)}

        def write(row: Row, cell: Cell, _: Observation) -> None:
            row[:] = numbers[cell], cell.row, cell.column

        rows, columns = zip(*((cell.row, cell.column) for cell in numbers), strict=True)
        return Encoding([(0, len(numbers)), (0, max(rows)), (0, max(columns))], write)

    def _container(
        self, typ: CollectionType | MappingType, visibility: Visibility, room: int
    ) -> Encoding:
        """If its keys can be listed, each has a place. Otherwise its items are written in order."""
        key, is_dict = (typ.key, True) if isinstance(typ, MappingType) else (typ.item, False)
        held = [self.of(typ.value, visibility, _INNER_ROOM)] if isinstance(typ, MappingType) else []
        keys = range(self._players) if isinstance(key, SeatType) else getattr(key, "values", ())
        if keys and not isinstance(key, StrType) and (is_dict or getattr(typ, "is_set", False)):
            return _by_key(keys, optional(held[0])) if is_dict else _counts(keys, 1)
        item = self.of(key, visibility, _INNER_ROOM)
        size = typ.size if typ.size < limits.LIST else room
        items = padded(joined([item, *held]) if is_dict else item, size, counted=True)

        def write(row: Row, value: Any, seen: Observation) -> None:
            items.write(row, list(value.items() if is_dict else value), seen)

        return Encoding([(0, typ.size), *items.bounds[1:]], write)

    def _in_play(self, typ: InPlayType) -> Encoding:
        pile = self._cards(typ.ordered, Visibility.PUBLIC)
        record = self.of(typ.record, Visibility.PUBLIC, _INNER_ROOM)
        both = joined([pile, padded(record, min(len(self._deck), _IN_PLAY), counted=False)])
        return Encoding(
            both.bounds, lambda row, zone, seen: both.write(row, (zone, list(zone)), seen)
        )

    def _cards(self, ordered: bool, visibility: Visibility) -> Encoding:
        """Write the size, and for each card its copies seen, its depth and if more may be here."""
        faces, many = self._faces, (0, len(self._deck))
        depths = 1 + len(faces)
        doubts = depths + len(faces) * ordered
        positions = CLUED_POSITIONS * (ordered and visibility is Visibility.OTHERS)

        def write(row: Row, zone: Any, seen: Observation) -> None:
            row[0] = len(zone := pile_of(zone))
            for position, card in enumerate(zone):
                if card is not None:
                    row[1 + faces[card]] += 1
                    if ordered:
                        row[depths + faces[card]] = len(zone) - position
            if visibility is not Visibility.PUBLIC and seen.view.doubts:
                slots = seen.view.doubts[info_of(zone).number]
                could_be = functools.reduce(operator.or_, slots, 0)
                for bit in range(could_be.bit_length()):
                    if could_be >> bit & 1:
                        row[doubts + faces[self._deck[bit]]] = 1
            if positions:
                self._write_positions(row[doubts + len(faces) :].reshape(positions, -1), zone, seen)

        flags = [BIT] * len(faces) * (visibility is not Visibility.PUBLIC)
        return Encoding([many] * doubts + flags * (1 + positions), write)

    def _write_positions(self, rows: Row, pile: Any, seen: Observation) -> None:
        """For each position of a pile that faces outwards, flag the cards that could be there."""
        doubts = iter(seen.view.doubts[info_of(pile).number] if seen.view.doubts else ())
        for row, card in zip(rows, pile, strict=False):
            could_be = next(doubts) if card is None else 1 << self._deck.index(card)
            for bit in range(could_be.bit_length()):
                if could_be >> bit & 1:
                    row[self._faces[self._deck[bit]]] = 1


def _one_of(values: Any) -> Encoding:
    index = {value: number for number, value in enumerate(values)}
    return Encoding([BIT] * len(index), lambda row, value, _: row.put(index[value], 1))


def _text(known: Any) -> Encoding:
    """The last flag is for any string that the game's files do not have."""
    index = {value: number for number, value in enumerate(known)}
    return Encoding(
        [BIT] * (len(index) + 1), lambda row, value, _: row.put(index.get(value, -1), 1)
    )


def _counts(values: Any, most: int) -> Encoding:
    index = {value: number for number, value in enumerate(values)}

    def write(row: Row, items: Any, _: Observation) -> None:
        np.add.at(row, [index[item] for item in items], 1)

    return Encoding([(0, most)] * len(index), write)


def _by_key(keys: Any, held: Encoding) -> Encoding:
    def write(row: Row, table: Any, seen: Observation) -> None:
        for place, key in zip(row.reshape(len(keys), -1), keys, strict=True):
            held.write(place, table.get(key), seen)

    return Encoding(held.bounds * len(keys), write)


def joined(parts: list[Encoding]) -> Encoding:
    starts = list(itertools.accumulate((len(part.bounds) for part in parts), initial=0))

    def write(row: Row, record: Any, seen: Observation) -> None:
        for part, at, value in zip(
            parts, itertools.pairwise(starts), items_in(record), strict=True
        ):
            part.write(row[slice(*at)], value, seen)

    return Encoding([bound for part in parts for bound in part.bounds], write)


def optional(inner: Encoding) -> Encoding:
    def write(row: Row, value: Any, seen: Observation) -> None:
        if value is not None:
            row[0] = 1
            inner.write(row[1:], value, seen)

    return Encoding([BIT, *inner.bounds], write)


def padded(item: Encoding, size: int, *, counted: bool) -> Encoding:
    def write(row: Row, held: Any, seen: Observation) -> None:
        items = list(items_of(held))
        if counted:
            row[0] = len(items)
        for place, value in zip(row[counted:].reshape(size, -1), items, strict=False):
            item.write(place, value, seen)

    return Encoding([(0, size)] * counted + item.bounds * size, write)
