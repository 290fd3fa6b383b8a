"""A field that has a value for each cell of a board. It is a list that cells can index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells, from_bits
from kibitz.engine.errors import RulesError
from kibitz.engine.model.types import (
    CellType,
    ListType,
    OnType,
    OptionalType,
    ValueType,
    holds_cards,
    holds_nested,
    is_compound,
    without_none,
)
from kibitz.util.text import quoted, suggestion

COMPILED_AS_WRITTEN = True
FIXED_CELLS = "a board's field always has one value for each cell; assign to a cell instead"
_ANYTHING: Any = NotImplemented  # No cell can hold it.
_Board = TypeVar("_Board")
_T = TypeVar("_T")


class On(list[_T], Generic[_Board, _T]):
    """Declare one as `pieces: On[BOARD, Seat | None] = public()`."""

    __slots__ = ()
    _kind: Any  # its OnType
    _found: dict[object, Cells]  # what has been asked since the last change, if it can be kept

    def __class_getitem__(cls, given: Any) -> Any:
        if not (isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], Board)):
            raise RulesError("On takes a board and a type, as in On[BOARD, Seat | None]")
        board, item = given
        return Annotated[list[item], board]  # type: ignore[valid-type]

    @property
    def board(self) -> Board:
        board: Board = self._kind.board
        return board

    def __getitem__(self, key: Any) -> Any:
        """What lies on a cell. For a set of cells, it is a list."""
        if isinstance(key, Cells):
            return [self[cell] for cell in key]
        return super().__getitem__(self._index(key))

    if TYPE_CHECKING:

        def __setitem__(self, key: Any, value: Any) -> None: ...

    def _index(self, key: Any) -> Any:
        if isinstance(key, Cell) and key.board is not self._kind.board:
            raise RulesError(f"{key} is a cell of another board")
        if isinstance(key, Cell | int | slice):
            return key
        hints: dict[type, str] = {
            str: f"; write BOARD[{key!r}]",
            tuple: "; write BOARD.at(column, row)",
        }
        hint = hints.get(type(key), ", which a step off the board gives" if key is None else "")
        raise RulesError(f"a cell is needed here, not {quoted(key)}{hint}")

    def __contains__(self, value: object) -> bool:
        if isinstance(value, Cell) and not isinstance(without_none(self._kind.item), CellType):
            raise RulesError("to ask whether a cell has anything, write `cell in ....occupied`")
        return super().__contains__(value)

    def items(self) -> list[tuple[Cell, Any]]:
        """Each cell, with what lies on it."""
        return [(cell, self[cell]) for cell in self.board]

    def values(self) -> list[Any]:
        return list(self)

    @property
    def occupied(self) -> Cells:
        """The cells that have something: not None, or else not 0, False or empty."""
        if _ANYTHING not in self._found:
            is_optional = isinstance(self._kind.item, OptionalType)
            test = (lambda one: one is not None) if is_optional else _is_something(self._kind.item)
            return self._remembered(_ANYTHING, map(test, self))
        return self._found[_ANYTHING]

    @property
    def empty(self) -> Cells:
        return self.board.cells - self.occupied

    def where(self, value: Any = _ANYTHING, /, **wanted: object) -> Cells:
        """The cells that have this value, or a piece with these attributes."""
        item = self._kind.item
        if (value is _ANYTHING) == (not wanted) or is_compound(item):
            raise RulesError(
                "where() takes one value, or the attributes of one piece, as in where(owner=seat); "
                "for stacks and piles, write Cells(cell for cell in BOARD if ...)"
            )
        if wanted:
            return self._matching(one is not None and _has(one, wanted) for one in self)
        if holds_nested(item):
            return self._matching(one == value for one in self)
        if value not in self._found:
            return self._remembered(value, (one == value for one in self))
        return self._found[value]

    def move(self, source: Cell, target: Cell) -> None:
        """Move what lies on one cell to another, in place of whatever was there."""
        piece = self[source]
        self[source] = self.nothing
        self[target] = piece

    @property
    def nothing(self) -> Any:
        """What an empty cell holds."""
        return nothing_in(self._kind)

    def _matching(self, tests: Iterable[object]) -> Cells:
        return from_bits(self.board, sum(1 << at for at, test in enumerate(tests) if test))

    def _remembered(self, key: object, tests: Iterator[object]) -> Cells:
        found = self._matching(tests)
        if self._kind.holds_single_values:
            self._found[key] = found
        return found


if TYPE_CHECKING:
    AnyOn = On[Any, Any]
else:
    AnyOn = On


def nothing_in(kind: OnType) -> Any:
    item = kind.item
    if holds_cards(item):
        raise RulesError(
            "a board's move() does not move cards; call move_all on the cell's pile, as in "
            "tiles[source].move_all(tiles[target])"
        )
    if isinstance(item, OptionalType):
        return None
    if not item.can_be_empty:
        raise RulesError(f"each cell must hold {item}, so none can be left empty; add `| None`")
    return [] if isinstance(item, ListType) else item.default()


def _is_something(item: ValueType) -> Any:
    return bool if item.can_be_empty else lambda _: True


def _has(piece: object, wanted: dict[str, object]) -> bool:
    for name in wanted:
        if not hasattr(piece, name):
            hint = suggestion(name, dir(piece)) or " For a plain value, write where(value)."
            raise RulesError(f"what lies here has no `{name}`.{hint}")
    return all(getattr(piece, name) == value for name, value in wanted.items())
