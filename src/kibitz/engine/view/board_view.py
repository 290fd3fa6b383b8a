"""The part of a scene that is a board, with what lies on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.boards.board import Board, Links
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, unmarked
from kibitz.engine.errors import RulesError
from kibitz.engine.model.on_board import On
from kibitz.engine.view.part_checks import as_text, keep_list, mistake
from kibitz.engine.view.value_text import in_words
from kibitz.util.text import quoted


@dataclass(frozen=True)
class Token:
    """Something that lies on a cell: a piece, a number of armies, a tile, or a mark."""

    owner: int | None = None
    kind: str = ""  # as in "king"
    _: KW_ONLY
    count: int | None = None
    card: Card | None = None  # a tile that is face up
    face_down: bool = False
    note: str = ""  # anything else that there is to say of it
    mark: bool = False  # It says something of its cell, such as "hit", and is drawn small.

    def __post_init__(self) -> None:
        as_text(self, "kind", "note")
        _require_seat(self, "owner")
        if not isinstance(self.count, int | None):
            raise mistake(self, "count", "a whole number")
        if not isinstance(self.card, Card | None):
            raise mistake(self, "card", "a card")
        if self.card is not None:
            vars(self)["card"] = unmarked(self.card)
        vars(self).update(face_down=bool(self.face_down), mark=bool(self.mark))


@dataclass(frozen=True)
class BoardView:
    """A board as it stands. A move that names cells is made by touching them.

    Each cell's `tokens` are listed from the bottom up, and the board's links may have some too.
    `terrain` names a cell's ground, in place of its region. `last` has the cells of the last move,
    which Kibitz fills in if it is empty. `seat` says whose it is, if each seat has such a board.
    `samples` has a token of each sort that may ever lie here, so that symbols stay the same.
    """

    label: str
    board: Board
    tokens: Mapping[Cell, Sequence[Token]] = field(default_factory=dict)
    _: KW_ONLY
    terrain: Mapping[Cell, str] = field(default_factory=dict)
    last: Sequence[Cell] = ()
    seat: int | None = None
    samples: Sequence[Token] = ()

    def __post_init__(self) -> None:
        as_text(self, "label")
        if not isinstance(self.board, Board):
            why = (
                'a BoardView takes a label and then a board, as in BoardView("Map", BOARD, tokens)'
            )
            raise RulesError(why)
        if isinstance(self.board, Links):
            vars(self)["board"] = self.board.of
        _require_seat(self, "seat")
        tokens = ((cell, _tokens_on(cell, given)) for cell, given in self._by_cell("tokens"))
        vars(self)["tokens"] = {cell: lying for cell, lying in tokens if lying}
        grounds = ((cell, one) for cell, one in self._by_cell("terrain") if one not in (None, ""))
        vars(self)["terrain"] = {cell: in_words(one) for cell, one in grounds}
        if self.last is None or isinstance(self.last, Cell):
            vars(self)["last"] = [self.last] if self.last else []
        keep_list(self, "last", Cell, "cells")
        self._require_cells("last", self.last)
        keep_list(self, "samples", Token, "tokens")

    def has(self, cell: Cell) -> bool:
        """Whether it is one of the board's cells or links."""
        return whole_board(cell.board) is self.board

    def _by_cell(self, name: str) -> Iterable[tuple[Cell, Any]]:
        given = getattr(self, name)
        if not isinstance(given, Mapping | On):
            raise mistake(self, name, "a dict whose keys are cells")
        self._require_cells(name, (cell for cell, _ in given.items()))
        return given.items()

    def _require_cells(self, name: str, cells: Iterable[object]) -> None:
        for cell in cells:
            if not isinstance(cell, Cell):
                hint = f"; write BOARD[{cell!r}]" * isinstance(cell, str)
                why = f"each key of a BoardView's {name} must be a cell"
                raise RulesError(f"{why}, not {quoted(cell)}{hint}")
            if not self.has(cell):
                raise RulesError(f"{cell}, in the {name} of a BoardView, is of another board")


def whole_board(board: Board) -> Board:
    """Links are drawn as part of the board whose cells they join."""
    return whole_board(board.of) if isinstance(board, Links) else board


def _tokens_on(cell: Cell, given: Any) -> tuple[Token, ...]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    tokens = tuple(given) if is_list else () if given is None else (given,)
    for one in tokens:
        if not isinstance(one, Token):
            why = f"what lies on {cell} must be a Token, as in Token(seat), or a list of them"
            raise RulesError(f"{why}, not {quoted(one)}")
    return tokens


def _require_seat(part: object, name: str) -> None:
    seat = getattr(part, name)
    if seat is None:
        return
    if isinstance(seat, bool) or not (isinstance(seat, int) and 0 <= seat < limits.PLAYERS):
        raise RulesError(
            f"the {name} of a {type(part).__name__} is a seat or None, not {quoted(seat)}"
        )
    vars(part)[name] = int(seat)
