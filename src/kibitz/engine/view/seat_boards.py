"""Where each seat has a copy of a board, finds whose copy each cell of a move is on.

It is that of the one seat whose part of the board's fields the cell's range reads. If the range
reads none, the move's checks are tried. Both run on the viewer's own copy of the game, so the
answer gives nothing away.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.game import Game, spec_of
from kibitz.engine.model.moves import Move
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.default_board import board_fields
from kibitz.engine.view.scene import Scene

Owners = tuple[int | None, ...]  # For each part of a move, whose board it is on, if that is known.


def board_owners(scene: Scene, game: Game, seat: Seat, moves: Iterable[Move]) -> dict[Move, Owners]:
    """A move is left out if none of its cells is known to be on one seat's board."""
    views = [part for part in scene.parts if isinstance(part, BoardView) and part.seat is not None]
    if len(views) < 2:
        return {}
    reader = _Reader(game, seat)

    def owner(move: Move, at: int) -> int | None:
        cell = move.values[at]
        if not isinstance(cell, Cell):
            return None
        read = reader.by_range(move, at) or reader.by_checks(move)
        return next((one.seat for one in views if read == {one.seat} and one.has(cell)), None)

    # A tuple may be picked an item at a time, so that the picks do not line up with the parts.
    plain = (move for move in moves if not any(isinstance(one, tuple) for one in move.values))
    found = {move: tuple(owner(move, at) for at in range(len(move.values))) for move in plain}
    return {move: owners for move, owners in found.items() if set(owners) - {None}}


class _Watched(list[Any]):
    """A `PerSeat` field that notes whose parts are read."""

    def __init__(self, parts: Iterable[Any], read: set[int]) -> None:
        super().__init__(parts)
        self._read = read

    def __getitem__(self, key: Any) -> Any:
        seats = range(len(self))[key]
        self._read.update(seats if isinstance(seats, range) else [seats])
        return super().__getitem__(key)

    def __iter__(self) -> Iterator[Any]:
        self._read.update(range(len(self)))
        return super().__iter__()


class _Reader:
    def __init__(self, game: Game, seat: Seat) -> None:
        self._seat, self._read = seat, set[int]()
        self._ranges: dict[object, set[int]] = {}
        self._game = object.__new__(type(game))
        values = vars(self._game)
        values.update(vars(game))
        for field in board_fields(spec_of(type(game))):
            if field.per_seat:
                values[field.name] = _Watched(values[field.name], self._read)

    def by_range(self, move: Move, at: int) -> set[int]:
        part, before = move.type.parts[at], move.values[:at]
        key = move.type, at, before if part.earlier else ()
        if key not in self._ranges:
            self._ranges[key] = self._by(lambda: part.candidates(self._game, self._seat, before))
        return self._ranges[key]

    def by_checks(self, move: Move) -> set[int]:
        """With several cells, there is no telling which of them the checks were about."""
        if sum(isinstance(value, Cell) for value in move.values) > 1:
            return set()
        return self._by(lambda: move.type.objection(self._game, self._seat, move.values))

    def _by(self, rules: Callable[[], object]) -> set[int]:
        self._read.clear()
        try:
            rules()
        except Exception:  # They need a secret, which the viewer's copy lacks.
            return set()
        return set(self._read)
