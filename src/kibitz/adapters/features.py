"""An observation as a row of numbers of fixed length. It is made from nothing else."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.adapters.actions import Run
from kibitz.engine import limits
from kibitz.engine.components.zones import info_of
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
from kibitz.engine.play.observation import Observation

Row = NDArray[np.float32]
Bounds = list[tuple[int, int]]
_BIT = (0, 1)


class _Coding(NamedTuple):
    """How one kind of value is written. What the seat does not know is left as zeros."""

    bounds: Bounds
    write: Callable[[Row, Any, Observation], None]


class Features:
    def __init__(self, rules: GameSpec, players: int, actions: int) -> None:
        self._players, self._deck = players, list(rules.cards)
        self._faces = {card: index for index, card in enumerate(dict.fromkeys(self._deck))}
        self._fields = list(self._seen_fields(rules))
        sections = {
            "(seat)": [_BIT] * players,
            "(to act)": [_BIT] * players,
            "(chosen)": [(0, limits.CARDS)] * actions,
            **{name: coding.bounds for name, _, coding in self._fields},
        }
        edges = itertools.pairwise(itertools.accumulate(map(len, sections.values()), initial=0))
        self.layout = {name: slice(*at) for name, at in zip(sections, edges, strict=True)}
        bounds = np.array([*itertools.chain.from_iterable(sections.values())], np.float32)
        self.low, self.high = np.minimum(bounds[:, 0], 0), np.maximum(bounds[:, 1], 1)

    def row(self, seen: Observation, chosen: Run) -> Row:
        row, layout = np.zeros_like(self.low), self.layout
        row[layout["(seat)"]][seen.seat] = 1
        row[layout["(to act)"]][list(seen.to_act)] = 1
        np.add.at(row[layout["(chosen)"]], list(chosen), 1)
        for name, only_own, coding in self._fields:
            value = getattr(seen.view.game, name)
            coding.write(row[layout[name]], value[seen.seat] if only_own else value, seen)
        return row

    def _seen_fields(self, rules: GameSpec) -> Iterator[tuple[str, bool, _Coding]]:
        """Cards can be known wherever they lie. Any other secret is known only to its owner."""
        for name, field in rules.fields.items():
            if field.visibility is Visibility.PUBLIC or field.has_cards:
                yield name, False, self._coding(field.kind, field.visibility)
            elif field.visibility is Visibility.PRIVATE and isinstance(field.kind, ListType):
                yield name, True, self._coding(field.kind.item, field.visibility)

    def _coding(self, kind: ValueType, sight: Visibility) -> _Coding:
        match kind:
            case IntType(low, high):
                return _Coding([(low, high)], lambda row, value, _: row.fill(value))
            case BoolType():
                return _Coding([_BIT], lambda row, value, _: row.fill(value))
            case SeatType():
                return _one_of(range(self._players))
            case ChoiceType(values):
                return _one_of(values)
            case OptionalType(inner):
                return _optional(self._coding(inner, sight))
            case ZoneType(ordered):
                return self._cards(ordered, sight)
        assert isinstance(kind, ListType)
        size = self._players if kind.per_seat else kind.size
        return _list(self._coding(kind.item, sight), size, counted=not kind.fixed)

    def _cards(self, ordered: bool, sight: Visibility) -> _Coding:
        """How many; and for each face, the copies seen, their depth, and if more may lie here."""
        faces, many = self._faces, (0, len(self._deck))
        depths = 1 + len(faces)
        doubts = depths + len(faces) * ordered

        def write(row: Row, holder: Any, seen: Observation) -> None:
            row[0] = len(holder)
            for position, card in enumerate(holder):
                if card is not None:
                    row[1 + faces[card]] += 1
                    if ordered:
                        row[depths + faces[card]] = len(holder) - position
            if sight is not Visibility.PUBLIC and seen.view.doubts:
                could_be = functools.reduce(
                    operator.or_, seen.view.doubts[info_of(holder).number], 0
                )
                for bit in range(could_be.bit_length()):
                    if could_be >> bit & 1:
                        row[doubts + faces[self._deck[bit]]] = 1

        return _Coding(
            [many] * doubts + [_BIT] * len(faces) * (sight is not Visibility.PUBLIC), write
        )


def _one_of(values: Any) -> _Coding:
    index = {value: number for number, value in enumerate(values)}
    return _Coding([_BIT] * len(index), lambda row, value, _: row.put(index[value], 1))


def _optional(inner: _Coding) -> _Coding:
    def write(row: Row, value: Any, seen: Observation) -> None:
        if value is not None:
            row[0] = 1
            inner.write(row[1:], value, seen)

    return _Coding([_BIT, *inner.bounds], write)


def _list(item: _Coding, size: int, *, counted: bool) -> _Coding:
    def write(row: Row, items: Any, seen: Observation) -> None:
        if counted:
            row[0] = len(items)
        for place, value in zip(row[counted:].reshape(size, -1), items, strict=False):
            item.write(place, value, seen)

    return _Coding([(0, size)] * counted + item.bounds * size, write)
