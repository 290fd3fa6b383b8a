"""A cell of a board, and a set of cells.

The compiler has its own versions of the set operations, `first`, `last`, `neighbours`, `step` and
`where`. Every other method is written with those, in the Python that compiles, and is translated as
it stands. So each word of a rulebook is defined once.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import TYPE_CHECKING, Any

from kibitz.engine.components.boards.directions import AXES, RISING, Direction
from kibitz.engine.errors import RulesError
from kibitz.util.text import quoted

if TYPE_CHECKING:
    from kibitz.engine.components.boards.board import Board

COMPILED_AS_WRITTEN = True
BUILT_IN = ("board", "column", "ends", "index", "links", "name", "neighbours", "region", "row")


class Cell:
    """One square, hex or place. Its board makes it, and it never changes."""

    board: Board
    name: str
    index: int  # its place in the board's order, from 0
    row: int
    column: int
    region: str | None
    neighbours: Cells
    ends: Cells  # the two cells that it joins, if it is a link

    def __init__(self, *_: object, **__: object) -> None:
        raise RulesError('a cell comes from its board, as in BOARD["c3"]')

    if TYPE_CHECKING:

        def __getattr__(self, attribute: str) -> Any: ...

    def __setattr__(self, attribute: str, value: object) -> None:
        raise RulesError(f"a cell can't change; keep {attribute} in a field, as On[BOARD, ...]")

    def __repr__(self) -> str:
        return self.name

    def __index__(self) -> int:
        return self.index

    def __lt__(self, other: Cell) -> bool:
        return self.index < other.index

    def __le__(self, other: Cell) -> bool:
        return self.index <= other.index

    def __deepcopy__(self, memo: object) -> Cell:
        return self

    @property
    def links(self) -> Cells:
        """The links that end here."""
        return self.board.links_at(self)

    def link(self, other: Cell) -> Cell | None:
        """The link between the two, if they are neighbours."""
        return None if self == other else (self.links & other.links).first

    def step(self, direction: Direction, steps: int = 1) -> Cell | None:
        """The cell so many steps away, or None if that is off the board."""
        here: Cell | None = self
        way = direction if steps > 0 else direction.opposite
        for _ in range(abs(steps)):
            if here is not None:
                here = here.next_to(way)
        return here

    def next_to(self, direction: Direction) -> Cell | None:
        return self.board.steps(direction)[self.index]

    def direction_to(self, other: Cell) -> Direction | None:
        """The direction in which the other cell lies in a straight line, if there is one."""
        for direction in Direction:
            if other in self.line_to_edge(direction):
                return direction
        return None

    def ray(self, direction: Direction, through: Cells | None = None) -> Cells:
        """The nearest cell that is in the way cuts off all the line that lies beyond it."""
        line = self.line_to_edge(direction)
        if through is None:
            return line
        if self.board.loop:
            return Cells(self).ray(direction, through)
        blocked = line - through
        stop = blocked.first if direction in RISING else blocked.last
        return line if stop is None else line - stop.line_to_edge(direction) - stop

    def line_to_edge(self, direction: Direction) -> Cells:
        return self.board.lines_to_edge(direction)[self.index]

    def rays(
        self, directions: Sequence[Direction] | None = None, through: Cells | None = None
    ) -> Cells:
        found = Cells()
        for direction in self.board.directions if directions is None else directions:
            found |= self.ray(direction, through)
        return found

    def nearest(self, direction: Direction, among: Cells) -> Cell | None:
        """The first of these cells that lies in a straight line from here."""
        if self.board.loop:
            gap = self.ray(direction, self.board.cells - among)
            return ((gap | self).step(direction) & among).first
        ahead = self.line_to_edge(direction) & among
        return ahead.first if direction in RISING else ahead.last

    def between(self, other: Cell) -> Cells:
        """The cells on the straight line between the two. With no such line, there are none."""
        direction = self.direction_to(other)
        return Cells() if direction is None else self.ray(direction, self.board.cells - other)

    def reach(self, steps: int | None = None, through: Cells | None = None) -> Cells:
        return Cells(self).reach(steps, through)

    def distance(self, to: Cell | Cells, through: Cells | None = None) -> int | None:
        return Cells(self).distance(to, through)

    def path(self, to: Cell | Cells, through: Cells | None = None) -> list[Cell] | None:
        """The cells that a shortest way enters, in order. Only the last may be outside `through`.

        Where several are as short, each step takes the cell that is first in the board's order.
        """
        rings = [Cells(to)]
        unseen = (self.board.cells if through is None else through | self) - rings[0]
        while self not in rings[-1]:
            rings.append(rings[-1].neighbours & unseen)
            unseen -= rings[-1]
            if not rings[-1]:
                return None
        way, here = [], Cells(self)
        for ring in reversed(rings[:-1]):
            cell = min(here.neighbours & ring)
            way.append(cell)
            here = Cells(cell)
        return way


class Cells:
    """An unchanging set of cells of one board, in the board's order."""

    __slots__ = ("_bits", "_board")
    _bits: int
    _board: Any  # It is None only in a set that is empty.

    def __init__(self, cells: Cell | Iterable[Cell] = ()) -> None:
        self._board, self._bits = None, 0
        for one in [cells] if isinstance(cells, Cell | Cells) else _listed(cells):
            board, bits = _parts(one)
            self._board, self._bits = self._shared_board(board, bits), self._bits | bits

    def _shared_board(self, board: Board | None, bits: int) -> Board | None:
        if bits and self._bits and board is not self._board:
            raise RulesError("a set of cells is of one board, and these are of two")
        return board if bits else self._board

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __bool__(self) -> bool:
        return self._bits != 0

    def __iter__(self) -> Iterator[Cell]:
        bits = self._bits
        while bits:
            yield self._board.in_order[(bits & -bits).bit_length() - 1]
            bits &= bits - 1

    def __contains__(self, cell: object) -> bool:
        is_here = isinstance(cell, Cell) and cell.board is self._board
        return is_here and bool(self._bits >> cell.index & 1)  # type: ignore[attr-defined]

    def __getitem__(self, index: object) -> Cell:
        raise RulesError("a set of cells can't be indexed; use its `first`, or list(...)")

    def __repr__(self) -> str:
        return ", ".join(cell.name for cell in self)

    def __deepcopy__(self, memo: object) -> Cells:
        return self

    def __hash__(self) -> int:
        return hash(self._bits)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells):
            return NotImplemented
        return self._bits == other._bits and (not self._bits or self._board is other._board)

    def __le__(self, other: Cells) -> bool:
        return not self - other

    def __lt__(self, other: Cells) -> bool:
        return self <= other and self != other

    def __and__(self, other: Cell | Iterable[Cell]) -> Cells:
        board, bits = _parts(other)
        return from_bits(self._board, self._bits & bits if board is self._board else 0)

    def __sub__(self, other: Cell | Iterable[Cell]) -> Cells:
        board, bits = _parts(other)
        return from_bits(board, self._bits & ~bits) if board is self._board else self

    def __or__(self, other: Cell | Iterable[Cell]) -> Cells:
        board, bits = _parts(other)
        return from_bits(self._shared_board(board, bits), self._bits | bits)

    def __xor__(self, other: Cell | Iterable[Cell]) -> Cells:
        board, bits = _parts(other)
        return from_bits(self._shared_board(board, bits), self._bits ^ bits)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    @property
    def first(self) -> Cell | None:
        """The first cell in the board's order, or None if there are none."""
        return next(iter(self), None)

    @property
    def last(self) -> Cell | None:
        return self._board.in_order[self._bits.bit_length() - 1] if self._bits else None

    @property
    def neighbours(self) -> Cells:
        """Every cell that is next to one of these, which may itself be one of them."""
        return self._shifted(None)

    def step(self, direction: Direction) -> Cells:
        """The cells that are one step from these. Those that would be off the board are lost."""
        if not isinstance(direction, Direction):
            raise RulesError(f"{quoted(direction)} is not a direction, such as Direction.NORTH")
        return self._shifted(direction)

    def _shifted(self, direction: Direction | None) -> Cells:
        found = 0
        for by, sources in self._board.shifts(direction) if self._bits else ():
            moving = self._bits & sources
            found |= moving << by if by > 0 else moving >> -by
        return from_bits(self._board, found)

    def where(self, **wanted: object) -> Cells:
        """The cells with these attributes, as in `cells.where(region="forest")`."""
        return Cells(c for c in self if all(getattr(c, n) == v for n, v in wanted.items()))

    def ray(self, direction: Direction, through: Cells | None = None) -> Cells:
        """The cells in a straight line from any of these, as far as it stays within `through`."""
        found, front = Cells(), self
        while front:
            front = front.step(direction) - found
            if through is not None:
                front &= through
            found |= front
        return found

    def rays(
        self, directions: Sequence[Direction] | None = None, through: Cells | None = None
    ) -> Cells:
        """All the rays in these directions, which are usually those to a cell's neighbours."""
        found, first = Cells(), self.first
        if first is not None:
            for direction in first.board.directions if directions is None else directions:
                found |= self.ray(direction, through)
        return found

    def reach(self, steps: int | None = None, through: Cells | None = None) -> Cells:
        """The other cells that are at most so many steps away, entering only `through`."""
        found, front, taken = self, self, 0
        while front and (steps is None or taken < steps):
            front = front.neighbours - found
            if through is not None:
                front &= through
            found |= front
            taken += 1
        return found - self

    def distance(self, to: Cell | Cells, through: Cells | None = None) -> int | None:
        """The fewest steps to it, or None. Only the last step may go outside `through`."""
        goal, found, front, taken = Cells(to), self, self, 0
        while not front & goal:
            front = front.neighbours - found
            if through is not None:
                front &= through | goal
            if not front:
                return None
            found |= front
            taken += 1
        return taken

    def group(self, start: Cell | Cells) -> Cells:
        """Those of these cells that are connected to `start`, through these cells."""
        found = front = self & start
        while front:
            front = (front.neighbours & self) - found
            found |= front
        return found

    def groups(self) -> list[Cells]:
        """The connected groups that these cells make."""
        found, rest = [], self
        while rest:
            found.append(rest.group(min(rest)))
            rest -= found[-1]
        return found

    def connects(self, one: Cell | Cells, other: Cell | Cells) -> bool:
        """Whether a chain of these cells has a cell in each of the two."""
        return bool(self & one and self & other and self.group(one) & other)

    def lines(self, length: int, directions: Sequence[Direction] = AXES) -> Cells:
        """Those of these cells that lie in an unbroken straight line of at least this many."""
        found = Cells()
        for direction in directions:
            ends = self
            for _ in range(length - 1):
                ends = ends.step(direction) & self
            if ends:
                found |= ends | ends.ray(direction.opposite, self)
        return found


def from_bits(board: Board | None, bits: int) -> Cells:
    cells = object.__new__(Cells)
    cells._board, cells._bits = board, bits
    return cells


def _parts(cells: object) -> tuple[Board | None, int]:
    if isinstance(cells, Cells):
        return cells._board, cells._bits  # noqa: SLF001
    if isinstance(cells, Cell):
        return cells.board, 1 << cells.index
    if isinstance(cells, str):
        raise RulesError(f"a cell is needed here, not its name; write BOARD[{cells!r}]")
    if hasattr(cells, "in_order"):
        raise RulesError("a set of cells is needed here, not the board; write BOARD.cells")
    if isinstance(cells, list | tuple | Set):
        return _parts(Cells(cells))
    raise RulesError(f"a cell or a set of cells is needed here, not {quoted(cells)}")


def _listed(cells: Any) -> Iterable[object]:
    return cells if isinstance(cells, Iterable) and not isinstance(cells, str) else [cells]


def bits_of(cells: Cell | Cells) -> int:
    """A bit for each cell, at its index."""
    return _parts(cells)[1]
