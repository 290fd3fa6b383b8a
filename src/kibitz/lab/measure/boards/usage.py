"""Watches a match, and counts what happens on each cell."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.model.fields import Field
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.spelling import to_json
from kibitz.engine.model.types import (
    CollectionType,
    ListType,
    SeatType,
    ZoneType,
    types_in,
)
from kibitz.engine.play.state import State
from kibitz.lab.measure.boards.openings import is_by_lot
from kibitz.lab.measure.boards.pieces import board_fields, owned_pieces, pieces_in

# The moves that named a cell or brought a piece to it; those that changed anything there; and
# whether a player began with a piece on it.
PLAYED, CHANGED, BEGAN = range(3)


@once_per_game
def cell_numbers(spec: GameSpec) -> dict[Cell, int]:
    return {cell: number for number, cell in enumerate(spec.constants.cells)}


class BoardWatcher:
    def __init__(self, state: State, opening: int, bot_seed: int) -> None:
        """Make it before the first move. It does not count the opening's random moves."""
        self._opening, self._bot_seed = opening, bot_seed
        self._state, self._numbers = state, cell_numbers(state.spec)
        self.counts = np.zeros((3, len(self._numbers)), np.int64)
        self.counts[BEGAN, [self._numbers[piece.cell] for piece in owned_pieces(state)]] = 1
        self._fields = [
            (_OnField if field.on_types else _CellField)(field, state.game)
            for field in board_fields(state.spec)
        ]

    def note_move(self) -> None:
        """Call this after each move."""
        move = self._state.moves[-1][1]
        parts = (part if isinstance(part, tuple) else [part] for part in move.values)
        played = {value for part in parts for value in part if isinstance(value, Cell)}
        changed = set[Cell]()
        for field in self._fields:
            for cell, has_arrival in field.changes():
                changed.add(cell)
                played |= {cell} if has_arrival else set()
        if is_by_lot(self._opening, self._bot_seed, len(self._state.moves) - 1):
            return
        for row, cells in ((PLAYED, played), (CHANGED, changed)):
            for cell in cells:
                self.counts[row, self._numbers[cell]] += 1


class _OnField:
    """A change to terrain, or to crops that grow by themselves, is not the arrival of a piece."""

    def __init__(self, field: Field, game: Any) -> None:
        kind = field.on_types[0]
        self._name, self._game, self._cells = field.name, game, kind.board.in_order
        self._has_owners = field.per_seat or any(isinstance(k, SeatType) for k in types_in(kind))
        self._stacks = isinstance(kind.item, ListType | CollectionType | ZoneType)
        self._copy = list.copy if kind.holds_single_values else _plain
        self._before = list(map(self._copy, _boards_in(getattr(game, field.name))))

    def changes(self) -> Iterator[tuple[Cell, bool]]:
        for index, values in enumerate(_boards_in(getattr(self._game, self._name))):
            old, new = self._before[index], self._copy(values)
            if old == new:
                continue
            self._before[index] = new
            for at in [at for at, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]:
                has_left = len(new[at]) < len(old[at]) if self._stacks else _is_empty(values[at])
                yield self._cells[at], self._has_owners and not has_left


class _CellField:
    def __init__(self, field: Field, game: Any) -> None:
        self._field, self._game = field, game
        self._value: object = None
        self._pieces = Counter[tuple[int | None, Cell]]()
        for _ in self.changes():
            pass

    def changes(self) -> Iterator[tuple[Cell, bool]]:
        value = getattr(self._game, self._field.name)
        is_simple = isinstance(value, list) and all(isinstance(v, Cell | Cells) for v in value)
        value = list(value) if is_simple else value if isinstance(value, Cell | Cells) else object()
        if value != self._value:
            now = Counter((one.owner, one.cell) for one in pieces_in(self._field, self._game))
            yield from ((cell, True) for _, cell in now - self._pieces)
            yield from ((cell, False) for _, cell in self._pieces - now)
            self._value, self._pieces = value, now


def _boards_in(value: Any) -> list[Any]:
    """A field may have a board for each seat, or a list of them."""
    return [value] if hasattr(value, "board") else [on for v in value for on in _boards_in(v)]


def _plain(values: Any) -> list[Any]:
    return [None if value is None else to_json(value) for value in values]


def _is_empty(value: object) -> bool:
    return value is None or (type(value) in (int, bool, str) and not value)
