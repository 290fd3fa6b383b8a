"""Where each cell of a board is drawn, and which cells of a growing board are drawn at all."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from kibitz.engine.components.boards.board import Board, Links, Point
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.boards.directions import COMPASS
from kibitz.engine.view.board_view import BoardView

_LONGEST_LINE = 8  # A longer route is folded.
_CACHED = 64


@lru_cache(_CACHED)
def positions_of(board: Board) -> dict[Cell, Point]:
    """The middle of each cell, with y going down the page. The dict must not be changed.

    No two cells are less than 1 apart, unless a map gives positions of its own. Those are kept
    as they are, since they may be pixels of its picture.
    """
    if isinstance(board, Links):
        ends = positions_of(board.of)
        return {link: _midpoint(*(ends[end] for end in link.ends)) for link in board}
    if board.positions:
        return board.positions
    if board.shape == "route":
        points = _round_a_rectangle(len(board)) if board.loop else _snake(len(board))
    else:
        from kibitz.engine.view.graph_layout import lay_out

        links = [(a.index, b.index) for a in board for b in a.neighbours if a < b]
        points = lay_out(len(board), links)
    return dict(zip(board, points, strict=True))


def drawn_cells(view: BoardView, offered: Iterable[Cell] = ()) -> Cells:
    """Every cell, unless the board grows. Then it is those in use, with a margin of one cell.

    `offered` has the cells that the viewer's moves name, which are drawn wherever they are.
    """
    board = view.board
    if not board.grows:
        return board.cells
    grounds = Counter(view.terrain.values())
    blank = grounds.most_common(1)[0][0] if len(view.terrain) == len(board) else None
    laid = (cell for cell, ground in view.terrain.items() if ground != blank)
    used = _on_board(view, [*view.tokens, *laid, *view.last])
    wanted = _on_board(view, offered)
    used = used or wanted or Cells(board.centre)
    drawn = used | used.neighbours | wanted
    for direction in COMPASS if board.shape == "square" else ():
        drawn |= used.step(direction)
    return drawn


def _on_board(view: BoardView, cells: Iterable[Cell]) -> Cells:
    """A link stands for its two ends."""
    own = filter(view.has, cells)
    return Cells(end for one in own for end in ([one] if one.board is view.board else one.ends))


def _midpoint(one: Point, other: Point) -> Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2


def _snake(count: int) -> list[Point]:
    """From the top left, with every other row running backwards."""
    width = count if count <= _LONGEST_LINE else math.ceil(math.sqrt(count))
    spots = (divmod(index, width) for index in range(count))
    return [(width - 1 - across if row % 2 else across, row) for row, across in spots]


def _round_a_rectangle(count: int) -> list[Point]:
    """Clockwise from the top left. If the count is odd, the bottom side is spread out."""
    if count < 4:
        return [(0.0, 0.0), (1.0, 0.0), (0.5, 1.0)][:count]
    half = (count + 1) // 2
    height = half // 2
    width = half - height
    steps = width - count % 2
    return [
        *((x, 0) for x in range(width)),
        *((width, y) for y in range(height)),
        *((width - step * width / steps, height) for step in range(steps)),
        *((0, height - y) for y in range(height)),
    ]
