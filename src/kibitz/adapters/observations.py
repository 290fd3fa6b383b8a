"""Encodes an observation as a row of numbers of fixed length. It reads nothing else."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.adapters.actions import ActionSequence
from kibitz.adapters.questions import QuestionEncoder
from kibitz.engine import limits
from kibitz.engine.components.in_play import pile_of
from kibitz.engine.components.zones import info_of
from kibitz.engine.knowledge.trail import CLUED_POSITIONS
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.frozen import items_in
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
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
_BIT = (0, 1)
# How many items are written: of a container with no size, of one within it, and of an InPlay.
_ROOM, _INNER_ROOM, _IN_PLAY = 128, 16, 32


class _Encoding(NamedTuple):
    """How one type of value is written. What the seat does not know is left as zeros."""

    bounds: Bounds
    write: Callable[[Row, Any, Observation], None]


class ObservationEncoder:
    def __init__(self, spec: GameSpec, players: int, actions: int) -> None:
        self._players, self._deck = players, list(spec.cards)
        self._faces = {card: index for index, card in enumerate(dict.fromkeys(self._deck))}
        self._fields = list(self._visible_fields(spec))
        self._question = QuestionEncoder(spec, players)
        sections = {
            "(seat)": [_BIT] * players,
            "(to act)": [_BIT] * players,
            "(chosen)": [(0, limits.CARDS)] * actions,
            **{name: encoding.bounds for name, _, encoding in self._fields},
            **self._question.sections,
        }
        edges = itertools.pairwise(itertools.accumulate(map(len, sections.values()), initial=0))
        self.layout = {name: slice(*at) for name, at in zip(sections, edges, strict=True)}
        bounds = np.array([*itertools.chain.from_iterable(sections.values())], np.float32)
        self.low, self.high = np.minimum(bounds[:, 0], 0), np.maximum(bounds[:, 1], 1)

    def encode(self, seen: Observation, chosen: ActionSequence, moves: Sequence[Move]) -> Row:
        """`moves` are those that the actions chosen so far have left open."""
        row, layout = np.zeros_like(self.low), self.layout
        row[layout["(seat)"]][seen.seat] = 1
        row[layout["(to act)"]][list(seen.to_act)] = 1
        np.add.at(row[layout["(chosen)"]], list(chosen), 1)
        for name, only_own, encoding in self._fields:
            value = getattr(seen.view.game, name)
            encoding.write(row[layout[name]], value[seen.seat] if only_own else value, seen)
        for name in self._question.sections:
            self._question.write(name, row[layout[name]], seen, moves)
        return row

    def _visible_fields(self, spec: GameSpec) -> Iterator[tuple[str, bool, _Encoding]]:
        """Cards can be known wherever they lie. Any other secret is known only to its viewers."""
        for name, field in spec.fields.items():
            if field.visibility is Visibility.PUBLIC or field.has_cards:
                yield name, False, self._encoding(field.type, field.visibility)
            elif field.visibility is Visibility.PRIVATE and isinstance(field.type, ListType):
                yield name, True, self._encoding(field.type.item, field.visibility)
            elif field.is_private and isinstance(field.type, ListType):
                part = _optional(self._encoding(field.type.item, field.visibility))
                yield name, False, _list(part, self._players, counted=False)

    def _encoding(
        self, value_type: ValueType, visibility: Visibility, room: int = _ROOM
    ) -> _Encoding:
        match value_type:
            case IntType(low, high):
                return _Encoding([(low, high)], lambda row, value, _: row.fill(value))
            case BoolType():
                return _Encoding([_BIT], lambda row, value, _: row.fill(value))
            case SeatType():
                return _one_of(range(self._players))
            case StrType(values):
                return _text(values)
            case ChoiceType(values):
                return _one_of(values)
            case CardsType():
                return _counts(self._faces, len(self._deck))
            case TupleType(items):
                return _record([self._encoding(item, visibility, room) for item in items])
            case RecordType(_, attributes):
                return _record([self._encoding(kind, visibility, room) for _, kind in attributes])
            case CollectionType() | MappingType():
                return self._container(value_type, visibility, room)
            case OptionalType(inner):
                return _optional(self._encoding(inner, visibility, room))
            case InPlayType():
                return self._in_play(value_type)
            case ZoneType(ordered):
                return self._cards(ordered, visibility)
        assert isinstance(value_type, ListType)
        size = self._players if value_type.per_seat else value_type.size
        item = self._encoding(value_type.item, visibility)
        return _list(item, size, counted=not value_type.fixed)

    def _container(
        self, typ: CollectionType | MappingType, visibility: Visibility, room: int
    ) -> _Encoding:
        """If its keys can be listed, each has a place. Otherwise its items are written in order."""
        key, is_dict = (typ.key, True) if isinstance(typ, MappingType) else (typ.item, False)
        held = (
            [self._encoding(typ.value, visibility, _INNER_ROOM)]
            if isinstance(typ, MappingType)
            else []
        )
        keys = range(self._players) if isinstance(key, SeatType) else getattr(key, "values", ())
        if keys and not isinstance(key, StrType) and (is_dict or getattr(typ, "is_set", False)):
            return _by_key(keys, _optional(held[0])) if is_dict else _counts(keys, 1)
        item = self._encoding(key, visibility, _INNER_ROOM)
        size = typ.size if typ.size < limits.LIST else room
        items = _list(_record([item, *held]) if is_dict else item, size, counted=True)

        def write(row: Row, value: Any, seen: Observation) -> None:
            items.write(row, list(value.items() if is_dict else value), seen)

        return _Encoding([(0, typ.size), *items.bounds[1:]], write)

    def _in_play(self, typ: InPlayType) -> _Encoding:
        pile = self._cards(typ.ordered, Visibility.PUBLIC)
        record = self._encoding(typ.record, Visibility.PUBLIC, _INNER_ROOM)
        both = _record([pile, _list(record, min(len(self._deck), _IN_PLAY), counted=False)])
        return _Encoding(
            both.bounds, lambda row, zone, seen: both.write(row, (zone, list(zone)), seen)
        )

    def _cards(self, ordered: bool, visibility: Visibility) -> _Encoding:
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

        flags = [_BIT] * len(faces) * (visibility is not Visibility.PUBLIC)
        return _Encoding([many] * doubts + flags * (1 + positions), write)

    def _write_positions(self, rows: Row, pile: Any, seen: Observation) -> None:
        """For each position of a pile that faces outwards, flag the cards that could be there."""
        doubts = iter(seen.view.doubts[info_of(pile).number] if seen.view.doubts else ())
        for row, card in zip(rows, pile, strict=False):
            could_be = next(doubts) if card is None else 1 << self._deck.index(card)
            for bit in range(could_be.bit_length()):
                if could_be >> bit & 1:
                    row[self._faces[self._deck[bit]]] = 1


def _one_of(values: Any) -> _Encoding:
    index = {value: number for number, value in enumerate(values)}
    return _Encoding([_BIT] * len(index), lambda row, value, _: row.put(index[value], 1))


def _text(known: Any) -> _Encoding:
    """The last flag is for any string that the game's files do not have."""
    index = {value: number for number, value in enumerate(known)}
    return _Encoding(
        [_BIT] * (len(index) + 1), lambda row, value, _: row.put(index.get(value, -1), 1)
    )


def _counts(values: Any, most: int) -> _Encoding:
    index = {value: number for number, value in enumerate(values)}

    def write(row: Row, items: Any, _: Observation) -> None:
        np.add.at(row, [index[item] for item in items], 1)

    return _Encoding([(0, most)] * len(index), write)


def _by_key(keys: Any, held: _Encoding) -> _Encoding:
    def write(row: Row, table: Any, seen: Observation) -> None:
        for place, key in zip(row.reshape(len(keys), -1), keys, strict=True):
            held.write(place, table.get(key), seen)

    return _Encoding(held.bounds * len(keys), write)


def _record(parts: list[_Encoding]) -> _Encoding:
    starts = list(itertools.accumulate((len(part.bounds) for part in parts), initial=0))

    def write(row: Row, record: Any, seen: Observation) -> None:
        for part, at, value in zip(
            parts, itertools.pairwise(starts), items_in(record), strict=True
        ):
            part.write(row[slice(*at)], value, seen)

    return _Encoding([bound for part in parts for bound in part.bounds], write)


def _optional(inner: _Encoding) -> _Encoding:
    def write(row: Row, value: Any, seen: Observation) -> None:
        if value is not None:
            row[0] = 1
            inner.write(row[1:], value, seen)

    return _Encoding([_BIT, *inner.bounds], write)


def _list(item: _Encoding, size: int, *, counted: bool) -> _Encoding:
    def write(row: Row, held: Any, seen: Observation) -> None:
        items = list(items_of(held))
        if counted:
            row[0] = len(items)
        for place, value in zip(row[counted:].reshape(size, -1), items, strict=False):
            item.write(place, value, seen)

    return _Encoding([(0, size)] * counted + item.bounds * size, write)
