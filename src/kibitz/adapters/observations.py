"""Encodes an observation as a row of numbers of fixed length. It reads nothing else."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.adapters.actions import ActionSequence
from kibitz.engine import limits
from kibitz.engine.components.in_play import pile_of
from kibitz.engine.components.zones import info_of
from kibitz.engine.knowledge.trail import CLUED_POSITIONS
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import (
    BoolType,
    ChoiceType,
    IntType,
    ListType,
    OptionalType,
    SeatType,
    ValueType,
    ZoneType,
)
from kibitz.engine.model.zone_dicts import items_of
from kibitz.engine.play.observation import Observation

Row = NDArray[np.float32]
Bounds = list[tuple[int, int]]
_BIT = (0, 1)


class _Encoding(NamedTuple):
    """How one type of value is written. What the seat does not know is left as zeros."""

    bounds: Bounds
    write: Callable[[Row, Any, Observation], None]


class ObservationEncoder:
    def __init__(self, spec: GameSpec, players: int, actions: int) -> None:
        self._players, self._deck = players, list(spec.cards)
        self._faces = {card: index for index, card in enumerate(dict.fromkeys(self._deck))}
        self._fields = list(self._visible_fields(spec))
        sections = {
            "(seat)": [_BIT] * players,
            "(to act)": [_BIT] * players,
            "(chosen)": [(0, limits.CARDS)] * actions,
            **{name: encoding.bounds for name, _, encoding in self._fields},
        }
        edges = itertools.pairwise(itertools.accumulate(map(len, sections.values()), initial=0))
        self.layout = {name: slice(*at) for name, at in zip(sections, edges, strict=True)}
        bounds = np.array([*itertools.chain.from_iterable(sections.values())], np.float32)
        self.low, self.high = np.minimum(bounds[:, 0], 0), np.maximum(bounds[:, 1], 1)

    def encode(self, seen: Observation, chosen: ActionSequence) -> Row:
        row, layout = np.zeros_like(self.low), self.layout
        row[layout["(seat)"]][seen.seat] = 1
        row[layout["(to act)"]][list(seen.to_act)] = 1
        np.add.at(row[layout["(chosen)"]], list(chosen), 1)
        for name, only_own, encoding in self._fields:
            value = getattr(seen.view.game, name)
            encoding.write(row[layout[name]], value[seen.seat] if only_own else value, seen)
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

    def _encoding(self, value_type: ValueType, visibility: Visibility) -> _Encoding:
        match value_type:
            case IntType(low, high):
                return _Encoding([(low, high)], lambda row, value, _: row.fill(value))
            case BoolType():
                return _Encoding([_BIT], lambda row, value, _: row.fill(value))
            case SeatType():
                return _one_of(range(self._players))
            case ChoiceType(values):
                return _one_of(values)
            case OptionalType(inner):
                return _optional(self._encoding(inner, visibility))
            case ZoneType(ordered):
                return self._cards(ordered, visibility)
        assert isinstance(value_type, ListType)
        size = self._players if value_type.per_seat else value_type.size
        item = self._encoding(value_type.item, visibility)
        return _list(item, size, counted=not value_type.fixed)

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
