"""The tables that describe a game's boards to the kernels, and the memory in which they are read.

Cells are numbered through all of a game's boards, and one more number stands for off the board.
There are too many patterns for each to have a row of weights. So each has a *spot*, which is one
lane of one row, and is found by a hash.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import hash_combine, scale_below
from kibitz.compiler.backend.kernels import inlined
from kibitz.compiler.backend.vectors import WIDTH, Matrix
from kibitz.compiler.machine import Cells

# The columns of `cells`. A cell's run of `beside` has its neighbours, and then its links or ends.
ACROSS, UP, WAYS, EDGES, FIRST_NEIGHBOUR, END_NEIGHBOUR, END_BESIDE, LAYERS, IS_RICH = range(9)
CELL, LINK = range(2)  # the columns of `beside`
# A cell's *ray* in each direction is the symbols of five cells in a line, from its own. After its
# rays comes its look. A row of `steps` says how one ray is made from another.
MOST_WAYS, RAYS_A_CELL, RAY_LENGTH = 8, 9, 5
RAY, FROM_RAY, FROM_CELL = range(3)

# A layer says how to read one thing about each of a run of cells. It lies in the heap if IN_HEAP,
# and is an attribute of a record if it has an OFFSET. DETAIL is a shape, or the first cell's zone.
SOURCE, ADDRESS, STRIDE, FIRST, END, IN_HEAP, DETAIL, ZONE_STRIDE, OFFSET = range(9)
KIND, OWNER, ROLE, NUMBER = range(9, 13)
VALUE, TOP, HEIGHT, HAND_CARD, HAND_SIZE, REMEMBERED, BIT, PAWN, PAWNS, NESTED = range(10)
SEAT, AMOUNT, CARD, CHOICE = range(4)  # the kinds of value
OWNS, COUNTS = 1, 2  # the flags of ROLE: whether it says whose a cell is, and how much is there
MOST_LAYERS = 8  # Any more share the last one's codes.

# A symbol is a cell as long patterns see it. Those from UNOWNED on are for what is nobody's.
EMPTY, MINE, THEIRS, SHARED, OFF_BOARD, UNOWNED = range(6)
SYMBOL_BITS, LOOK_BITS = 6, 12
# The rows of `Reading.cells`. A look is a hash of all that the seat sees on a cell.
SYMBOL, LOOK, TOTAL, RAW, GROUP, GROUP_SIZE, GROUP_EDGES, LIBERTIES, SEEN_FROM, CODES = range(10)

# A window is a pattern of a position: the starts of two rays. It may have a salt of its own.
# It is a feature only if its rays have at least FEWEST things on them.
ONE, OTHER, MASK, SALT, BY_VIEWER, OWN_SALT, FEWEST = range(7)
SMALL_BOARD = 150  # cells
HASHED, PATTERNED = range(2)  # the columns of `parts`, which are -1 unless a part is a cell
HASHED_ROWS = 256  # for what lies on a part's cell, and for each relation between parts
MOST_SPOTS = 72  # of one cell in a move
USED, FIRST_WINDOW, END_WINDOW = range(3)  # the cells of `Reading.counts`
LANE_BITS = WIDTH.bit_length() - 1
_STRETCH_SPOTS = 2**19


class BoardTables(NamedTuple):
    cells: Cells
    beside: Cells
    steps: Cells
    near: Cells  # for each cell: where each direction and the next lead together, and each alone
    layers: Cells
    layer_runs: Cells  # for each viewer, where its layers begin and end
    windows: Cells  # the patterns of a position
    parts: Cells
    gates: Cells  # the row that weighs the patterns of each part that is a cell
    size: int  # how many cells there are, which is 0 in a game with no board
    move_spots: int  # the first spot for the patterns of moves
    position_spots: int
    spots: int  # how many there are of each
    heads: int  # the row that says how much a position's patterns add to each value
    has_owners: bool  # whether any layer says whose a cell is
    has_groups: bool


class Reading(NamedTuple):
    """The boards as one seat sees them, and the patterns that have been found."""

    cells: Cells
    rays: Cells
    sides: Cells  # room to describe the groups beside a cell
    spots: NDArray[np.int32]  # In training, it keeps those of a whole stretch.
    starts: Cells  # for each part and cell, where its spots are listed
    counts: Cells


def new_reading(boards: BoardTables, *, is_taped: bool) -> Reading:
    return Reading(
        cells=np.zeros((CODES + MOST_LAYERS, boards.size + 1), np.int64),
        rays=np.zeros(RAYS_A_CELL * (boards.size + 1), np.int64),
        sides=np.zeros(8, np.int64),
        spots=np.zeros(_STRETCH_SPOTS * is_taped + 2 * most_spots(boards), np.int32),
        starts=np.zeros(len(boards.gates) * boards.size, np.int64),
        counts=np.zeros(3, np.int64),
    )


@inlined
def most_spots(boards: BoardTables) -> int:
    """Of one position and its moves."""
    return 2 * len(boards.windows) + boards.size * (2 + MOST_SPOTS * len(boards.gates))


@inlined
def cell_number(boards: BoardTables, value: int) -> int:
    """The number of the cell that a value stands for. None is off the board."""
    return value - c.SYMBOLS if c.SYMBOLS <= value < c.SYMBOLS + boards.size else boards.size


@inlined
def hashed(salt: int, key: int, size: int) -> int:
    return scale_below(hash_combine(salt << 24, key), size)


@inlined
def spot_weight(weights: Matrix, spot: int) -> float:
    return float(weights[spot >> LANE_BITS, spot & WIDTH - 1])


@inlined
def level(number: int) -> int:
    """Numbers up to 5 have a level each, and larger ones three in each doubling."""
    size, skipped = abs(number), 0
    while size >= 6:
        size, skipped = size >> 1, skipped + 3
    return 2 * (size + skipped) - int(number < 0)
