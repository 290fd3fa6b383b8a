"""Encodes what lies on a board as planes: the same few numbers, or channels, for every cell."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kibitz.adapters.encodings import BIT, Bounds, Encoding, Encodings, Row, joined, padded
from kibitz.engine import limits
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.frozen import items_in
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import (
    CellsType,
    CellType,
    CollectionType,
    InPlayType,
    ListType,
    MappingType,
    NestedType,
    OnType,
    OptionalType,
    RecordType,
    StrType,
    TupleType,
    ValueType,
    is_compound,
    without_none,
)
from kibitz.engine.model.zone_dicts import items_of
from kibitz.engine.play.observation import Observation

_STACK = 8  # how many items of a stack are written, from the top
_GRIDS = "square", "hex"


class _Layer(NamedTuple):
    """Some channels. `write` adds a value to an array that has a row of them for each cell."""

    bounds: Bounds
    write: Callable[[Row, Any, Observation], None]


_NO_LAYER = _Layer([], lambda *_: None)


def boards_by_key(spec: GameSpec) -> dict[str, Board]:
    """Grids come first, and larger boards before smaller, but links come last."""

    def rank(board: Board) -> tuple[bool, bool, int]:
        return board.shape == "links", board.shape not in _GRIDS, -len(board)

    boards = enumerate(sorted(spec.constants.boards, key=rank), 1)
    return {f"planes_{number}" if number > 1 else "planes": board for number, board in boards}


class PlaneEncoder:
    def __init__(
        self, spec: GameSpec, players: int, board: Board, fields: Iterable[tuple[Field, ValueType]]
    ) -> None:
        """`fields` are those that a seat may see, each with the type of the part that it sees."""
        self.board, self._players, self._encodings = board, players, _CellEncodings(spec, players)
        layers = {field.name: self._layer(kind, field.visibility) for field, kind in fields}
        self._layers = {name: layer for name, layer in layers.items() if layer.bounds}
        sections = {name: layer.bounds for name, layer in self._layers.items()}
        sections |= {"(chosen)": [BIT], "(cells)": [BIT], "(seat)": [BIT] * players}
        sections |= {"(regions)": [BIT] * len(board.regions)} if board.regions else {}
        self.layout = dict(zip(sections, _slices(sections.values()), strict=True))
        channels = [bound for bounds in sections.values() for bound in bounds]
        is_grid = board.shape in _GRIDS
        extent = (len(board.rows), len(board.columns)) if is_grid else (len(board),)
        self.shape, self.bounds = (*extent, len(channels)), channels * int(np.prod(extent))
        rows, columns = (np.array([getattr(c, axis) for c in board]) for axis in ("row", "column"))
        self._places = (rows, columns) if is_grid else (columns,)
        self._blank = np.zeros((len(board), len(channels)), np.float32)
        self._blank[:, self.layout["(cells)"]] = 1
        for number, cells in enumerate(board.regions.values()):
            self._blank[[cell.index for cell in cells], self.layout["(regions)"].start + number] = 1

    def write(
        self, planes: Row, values: Mapping[str, Any], chosen: Iterable[Cell], seen: Observation
    ) -> None:
        rows = self._blank.copy()
        for name, layer in self._layers.items():
            layer.write(rows[:, self.layout[name]], values[name], seen)
        rows[[cell.index for cell in chosen if cell in self.board], self.layout["(chosen)"]] = 1
        rows[:, self.layout["(seat)"]][:, seen.seat] = 1
        planes[self._places] = rows

    def _layer(self, kind: ValueType, visibility: Visibility) -> _Layer:
        """It has no channels if a value of this type puts nothing on the board."""
        match kind:
            case OnType(item, board=board):
                is_here = board is self.board
                return (
                    _on_cells(self._encodings.on_cell(item, visibility)) if is_here else _NO_LAYER
                )
            case CellType() | CellsType():
                return self._markers(joined([]), lambda cells: (cells, ()))
            case OptionalType(inner):
                return _if_known(self._layer(inner, visibility))
            case ListType(item, per_seat=True):
                return self._each_seat(_if_known(self._layer(item, visibility)))
            case ListType(OnType() as item, size):
                return _side_by_side([self._layer(item, visibility)] * size, items_of)
            case ListType(item) | CollectionType(item):
                return _summed(self._layer(item, visibility), items_of)
            case InPlayType(record=record):
                return _summed(self._layer(record, visibility), list)
            case MappingType(key, value):
                return _summed(self._record([key, value], visibility), dict.items)
            case TupleType(items):
                return self._record(items, visibility)
            case RecordType(_, attributes):
                return self._record([attribute for _, attribute in attributes], visibility)
        return _NO_LAYER

    def _record(self, kinds: Sequence[ValueType], visibility: Visibility) -> _Layer:
        """A record that names a cell is a piece, and its other attributes are written there."""
        is_place = [isinstance(without_none(kind), CellType | CellsType) for kind in kinds]
        is_fact = [not here and _is_small(kind) for here, kind in zip(is_place, kinds, strict=True)]
        facts = [self._encodings.of(k, visibility) for k in itertools.compress(kinds, is_fact)]

        def part(index: int) -> _Layer:
            if is_place[index]:
                return self._markers(
                    joined(facts), lambda v: (v[index], tuple(itertools.compress(v, is_fact)))
                )
            inner = self._layer(kinds[index], visibility)
            return _Layer(inner.bounds, lambda rows, v, seen: inner.write(rows, v[index], seen))

        parts = list(map(part, range(len(kinds))))
        return _side_by_side(parts, lambda record: [list(items_in(record))] * len(parts))

    def _markers(self, facts: Encoding, split: Callable[[Any], tuple[Any, Any]]) -> _Layer:
        """`split` gives a value's cell or cells, and the facts to write on each."""

        def write(rows: Row, value: Any, seen: Observation) -> None:
            (cells, known), marker = split(value), np.zeros(rows.shape[1], np.float32)
            marker[0] = 1
            facts.write(marker[1:], known, seen)
            rows[[cell.index for cell in Cells(cells or ()) & self.board.cells]] += marker

        return _Layer([BIT, *facts.bounds], write)

    def _each_seat(self, layer: _Layer) -> _Layer:
        every = _side_by_side([layer] * self._players, list)

        def write(rows: Row, values: Any, seen: Observation) -> None:
            parts = list(items_of(values))
            every.write(rows, parts[seen.seat :] + parts[: seen.seat], seen)

        return _Layer(every.bounds, write)


class _CellEncodings(Encodings):
    """These are repeated for every cell, so they are kept narrow. Seats count from the observer."""

    def on_cell(self, kind: ValueType, visibility: Visibility) -> Encoding:
        if not isinstance(kind, ListType | CollectionType) or getattr(kind, "is_set", False):
            return self.of(kind, visibility, _STACK)
        items = padded(self.of(kind.item, visibility, _STACK), min(kind.size, _STACK), counted=True)

        def write(row: Row, stack: Any, seen: Observation) -> None:
            items.write(row, list(items_of(stack))[::-1], seen)

        return Encoding([(0, kind.size), *items.bounds[1:]], write)

    def of(self, value_type: ValueType, visibility: Visibility, room: int = _STACK) -> Encoding:
        if isinstance(value_type, StrType):
            squares = {cell.name for cell in self._cells if cell.board.shape in _GRIDS}
            words = tuple(word for word in value_type.values if word not in squares)
            value_type = replace(value_type, values=words)
        return super().of(value_type, visibility, min(room, _STACK))

    def _seat(self) -> Encoding:
        def write(row: Row, seat: int, seen: Observation) -> None:
            row[(seat - (seen.seat or 0)) % self._players] = 1

        return Encoding([BIT] * self._players, write)


def _is_small(kind: ValueType) -> bool:
    """Whether it is a single value, or a record of them."""
    match without_none(kind):
        case TupleType(items):
            return all(map(_is_small, items))
        case RecordType(_, attributes):
            return all(_is_small(attribute) for _, attribute in attributes)
    return not (isinstance(without_none(kind), NestedType | CellsType) or is_compound(kind))


def _slices(sections: Iterable[Bounds]) -> list[slice]:
    edges = itertools.accumulate(map(len, sections), initial=0)
    return list(itertools.starmap(slice, itertools.pairwise(edges)))


def _on_cells(item: Encoding) -> _Layer:
    def write(rows: Row, values: Any, seen: Observation) -> None:
        for row, value in zip(rows, values, strict=True):
            item.write(row, value, seen)

    return _Layer(item.bounds, write)


def _if_known(layer: _Layer) -> _Layer:
    def write(rows: Row, value: Any, seen: Observation) -> None:
        if value is not None:
            layer.write(rows, value, seen)

    return _Layer(layer.bounds, write)


def _summed(layer: _Layer, items: Callable[[Any], Iterable[Any]]) -> _Layer:
    def write(rows: Row, container: Any, seen: Observation) -> None:
        for item in items(container) if layer.bounds else ():
            layer.write(rows, item, seen)

    return _Layer([(low * limits.LIST, high * limits.LIST) for low, high in layer.bounds], write)


def _side_by_side(layers: Sequence[_Layer], parts: Callable[[Any], Iterable[Any]]) -> _Layer:
    slices = _slices(layer.bounds for layer in layers)

    def write(rows: Row, value: Any, seen: Observation) -> None:
        for layer, channels, part in zip(layers, slices, parts(value), strict=True):
            layer.write(rows[:, channels], part, seen)

    return _Layer([bound for layer in layers for bound in layer.bounds], write)
