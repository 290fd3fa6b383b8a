"""Writing cells so that they can be read back, though their names may be alike."""

import functools
import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.constants import Constants
from kibitz.util.text import words

Words = tuple[str, ...]
CELL_NOUNS = {"square": "square", "hex": "hex", "route": "space", "map": "place", "links": "link"}
_SHORTEST_RUN = 4


def name_key(name: Words) -> str:
    """The words without their spacing, except between numbers, since `1 12` is not `112`."""
    pairs = itertools.pairwise(("", *name))
    return "".join(
        f" {word}" if last.isdigit() and word.isdigit() else word for last, word in pairs
    )


def names_of(cell: Cell) -> list[str]:
    """A link is named by its two ends, in either order."""
    if cell.board.shape != "links":
        return [cell.name]
    one, other = cell.ends
    return [cell.name, f"{other}-{one}"]


def runs_on(cell: Cell, following: str) -> bool:
    """Whether this cell's name and the text after it would begin with another cell's name."""
    longer = _longer_names(cell.board).get(cell)
    if not longer:
        return False
    name, rest = words(cell.name), words(following)
    return any(name_key(name + rest[:used]) in longer for used in range(1, len(rest) + 1))


@functools.lru_cache(maxsize=64)
def _longer_names(board: Board) -> dict[Cell, set[str]]:
    if board.shape in ("square", "hex"):
        return {}
    keys = {cell: name_key(words(cell.name)) for cell in board}
    return {
        cell: {other for other in keys.values() if other != key and other.startswith(key)}
        for cell, key in keys.items()
    }


def name_clash(cells: Collection[Cell]) -> str:
    """If two of these cells would be typed alike, say so."""
    if len({cell.board for cell in cells}) < 2:
        return ""
    first: dict[str, Cell] = {}
    twins = (one for one in cells if first.setdefault(name_key(words(one.name)), one) is not one)
    return next((f"two cells named {cell}, of different boards" for cell in twins), "")


def cell_ranges(cells: Sequence[Cell]) -> Iterator[tuple[Cell, Cell, int]]:
    """The first, the last and the number of each run, as of `a1..h1`. Most cells are alone."""

    def run_of(pair: tuple[int, Cell]) -> object:
        at, cell = pair
        is_numbered = cell.board.shape == "route" and cell.name == str(cell.column + 1)
        in_order = is_numbered or cell.board.shape in ("square", "hex")
        return (cell.board, cell.row, cell.column - at) if in_order else cell

    for _, group in itertools.groupby(enumerate(cells), run_of):
        run = [cell for _, cell in group]
        if len(run) >= _SHORTEST_RUN:
            yield run[0], run[-1], len(run)
        else:
            yield from ((cell, cell, 1) for cell in run)


def full_names(known: Constants) -> dict[Cell, str]:
    """Each cell whose name is on several boards, with its board's name too, as in `SEA.a1`."""
    keys = {cell: name_key(words(cell.name)) for cell in known.cells}
    uses = Counter(name_key(words(name)) for cell in known.cells for name in names_of(cell))
    names = {board: _board_name(board, known) for board in known.boards}
    return {cell: f"{names[cell.board]}.{cell}" for cell, key in keys.items() if uses[key] > 1}


def _board_name(board: Board, known: Constants) -> str:
    if whole := getattr(board, "of", None):
        return f"{_board_name(whole, known)}.links"
    named = (name for one in known.modules for name, held in vars(one).items() if held is board)
    return next(named, f"board{known.boards.index(board) + 1}")
