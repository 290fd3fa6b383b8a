"""What each space is worth, from the moves whose cell was picked by lot.

A lot gives each cell on offer some luck: 1 if it came up, less its chance. The same goes for an
*area*, which is a set of cells. The sums have a column for each cell and then for each area.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.network import Floats
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.boards.directions import COMPASS
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.lab.measure.boards.usage import cell_numbers
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.statistics import Estimate, Sums

EVERY_LOT, FIRST_LOTS = range(2)  # A first lot is at a seat's first choice of a cell.
# The rows of the sums. y is a game's luck times the result, and x is its luck times the picks.
# PICKS counts the games in which it was picked.
PICKS, X, Y, XX, YY, XY, SPREAD = range(7)
FEWEST_PICKS = 10
_RINGED = 5  # A grid with fewer rows or columns has no rings to tell apart.
_MOST_REGIONS = 24
REST_OF_EDGE = "The rest of the edge"


class Area(NamedTuple):
    name: str
    board: Board
    cells: Cells


@once_per_game
def areas_of(spec: GameSpec) -> list[Area]:
    """A single cell of a large board comes up too seldom to measure, but an area does not."""
    return [
        Area(name, board, cells)
        for board in spec.constants.boards
        for name, cells in (*list(board.regions.items())[:_MOST_REGIONS], *_rings(board))
        if 0 < len(cells) < len(board)
    ]


def _rings(board: Board) -> Iterator[tuple[str, Cells]]:
    is_grid = board.shape in ("square", "hex") and not board.grows
    if not is_grid or min(len(board.rows), len(board.columns)) < _RINGED:
        return

    def around(cells: Cells) -> Cells:
        return Cells(cell for way in COMPASS for cell in cells.step(way)) - cells

    beside = around(board.corners)
    yield "The corners", board.corners
    yield "Next to a corner", beside
    yield REST_OF_EDGE, board.edge - board.corners - beside
    yield "One in from the edge", around(board.edge) - beside
    yield "Further in", board.cells - board.edge - around(board.edge)


def lot_sums(spec: GameSpec, lots: r.CellLots, surpluses: Floats) -> Floats:
    """Add up a block's lots by clause, kind of lot, row and column.

    `surpluses` are the results by game and seat, less each seat's usual result.
    """
    numbers, areas = cell_numbers(spec), areas_of(spec)
    members = np.zeros((len(numbers), len(areas)))
    for column, area in enumerate(areas):
        members[[numbers[cell] for cell in area.cells], column] = 1
    sums = np.zeros((len(lots.offsets), 2, SPREAD + 1, len(numbers) + len(areas)))
    games, places = (np.arange(r.MOST_CELL_LOTS) < lots.counts[:, None]).nonzero()
    log, cells = lots.log[games * r.MOST_CELL_LOTS + places], np.arange(len(numbers))
    for clause in np.unique(log[:, r.LOT_CLAUSE]).tolist():
        for kind in (EVERY_LOT, FIRST_LOTS):
            kept = (log[:, r.LOT_CLAUSE] == clause) & (log[:, r.LOT_IS_FIRST] >= kind)
            if not kept.any():
                continue
            rows = log[kept]
            offered = rows[:, r.LOT_OFFERED + cells // r.LOT_WORD] >> cells % r.LOT_WORD & 1
            picked = rows[:, [r.LOT_CELL]] == cells
            hits = np.hstack([picked, members[rows[:, r.LOT_CELL]]])
            chances = np.hstack([offered, offered @ members]) / offered.sum(axis=1, keepdims=True)
            surplus, luck = surpluses[games[kept], rows[:, r.LOT_SEAT], None], hits - chances
            starts = np.unique(games[kept], return_index=True)[1]
            y, x = (np.add.reduceat(luck * factor, starts) for factor in (surplus, hits))
            spread = chances * (1 - chances) * surplus**2
            terms = x > 0, x, y, x * x, y * y, x * y, spread
            sums[clause, kind] = [term.sum(axis=0) for term in terms]
    return sums


def worth_of(sums: Floats) -> Estimate | None:
    """What it adds to a seat's result to be sent there, and not elsewhere. `sums` is one column.

    A few picks that all went one way would give an error of zero. So the error is never less than
    what the lots alone would give if the space made no difference.
    """
    picks, x, y, xx, yy, xy, spread = sums.tolist()
    if picks < FEWEST_PICKS:
        return None
    ratio = Sums(int(picks), x, y, xx, yy, xy).ratio()
    return Estimate(ratio.value, int(picks), max(ratio.error, math.sqrt(spread) / x))
