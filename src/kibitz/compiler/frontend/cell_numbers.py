"""How boards lie in memory.

The cells of all a game's boards are numbered together. A cell is the symbol of that number, and a
set of cells has the bit of that number. A field that has few possible values also keeps a *plane*
for each, which is the set of the cells that hold it.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells, bits_of
from kibitz.engine.components.boards.directions import Direction
from kibitz.engine.errors import RulesError
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import (
    BoolType,
    ChoiceType,
    OnType,
    SeatType,
    without_none,
)

_MOST_PLANES = 16


class CellNumbers:
    def __init__(self, spec: GameSpec) -> None:
        self.boards, self.cells = spec.constants.boards, spec.constants.cells
        self.type = ChoiceType(self.cells)
        firsts = itertools.accumulate(map(len, self.boards), initial=0)
        self.first: dict[Board, int] = dict(zip(self.boards, firsts, strict=False))
        self._seats = spec.seats[-1]

    def number(self, cell: Cell) -> int:
        if cell.board not in self.first:
            raise RulesError("make each board at the top of a file, as in BOARD = Grid(8, 8)")
        return self.first[cell.board] + cell.index

    def bits(self, cells: Cells) -> int:
        one = cells.first
        return 0 if one is None else bits_of(cells) << self.number(one) - one.index

    def shifts(self, direction: Direction | None) -> dict[int, int]:
        """`Board.shifts`, for all the boards at once."""
        sources: dict[int, int] = defaultdict(int)
        for board, first in self.first.items():
            for by, bits in board.shifts(direction):
                sources[by] |= bits << first
        return sources

    def plane_values(self, typ: OnType) -> tuple[Any, ...]:
        """The value of each of a field's planes. The last plane, which has none, stays empty."""
        item = without_none(typ.item)
        values: Iterable[Any] = ()
        if isinstance(item, SeatType | BoolType):
            values = range(self._seats if isinstance(item, SeatType) else 2)
        elif type(item) is ChoiceType and len(item.values) <= _MOST_PLANES:
            values = () if any(isinstance(one, int) for one in item.values) else item.values
        return (None, *values, ...) if values else ()
