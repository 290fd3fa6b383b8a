"""The part of a scene that is a board, with what lies on it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card


@dataclass(frozen=True)
class Token:
    """Something that lies on a cell: a piece, a number of armies, or a tile."""

    owner: int | None = None
    kind: str = ""  # as in "king"
    _: KW_ONLY
    count: int | None = None
    card: Card | None = None  # a tile that is face up
    face_down: bool = False
    note: str = ""  # anything else that there is to say of it


@dataclass(frozen=True)
class BoardView:
    """A board as it stands. A move that names cells is made by touching them.

    Each cell's `tokens` are listed from the bottom up, and the board's links may have some too.
    `terrain` names a cell's ground, in place of its region. `last` has the cells of the last move.
    """

    label: str
    board: Board
    tokens: Mapping[Cell, Sequence[Token]] = field(default_factory=dict)
    _: KW_ONLY
    terrain: Mapping[Cell, str] = field(default_factory=dict)
    last: Sequence[Cell] = ()
