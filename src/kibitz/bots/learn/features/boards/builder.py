"""Working out the tables of a game's boards: how their cells lie, and which patterns to read."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features.blocks import as_table, plain_rows
from kibitz.bots.learn.features.boards.layers import Layer, layers_of
from kibitz.bots.learn.features.places import Places, mean
from kibitz.compiler.backend.vectors import WIDTH
from kibitz.compiler.machine import Cells
from kibitz.engine import limits
from kibitz.engine.components.boards.board import Board, Links
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.boards.directions import COMPASS, RISING, Direction

_SPOTS_A_CELL, _MOST_SPOTS = 1_024, 2**16
_MOVE_SCALE, _POSITION_SCALE, _GATE_SCALE = 3.0, 10.0, 0.1
_SHORT_GAME, _MOST_HASTE = 1_000, 8.0  # The first is the moves that are weighed in one game.
_MANY_MOVES = 16  # Groups are found if a move may name one cell, and there are usually this many.
_WINDOW_SALTS = 2**20  # Those of other patterns are lower.
_BLOCKS = {"square": [(2, 0)], "hex": [(1, 0), (2, 1), (3, 2)]}  # the directions of their sides


def board_tables(places: Places, clauses: Sequence[Sequence[bool]]) -> b.BoardTables:
    """`clauses` says which parts of each of the game's clauses are cells."""
    are_cells = [is_cell for clause in clauses for is_cell in clause]
    cells, boards, add = places.cells, places.spec.constants.boards, places.blocks.add
    seen = [layers_of(places, viewer) if cells else [] for viewer in range(places.players)]
    layers = [layer for each in seen for layer in each]
    ends = np.cumsum([0, *map(len, seen)])
    rich = {board for board in boards if _is_rich(places, board, seen)}
    table, beside = _cell_table(places, layers, rich)
    windows = list(_windows(places, rich))
    parts, gates = np.full((len(are_cells), 2), -1, np.int64), list[int]()
    for part in np.flatnonzero(are_cells).tolist():
        rows = plain_rows(3 * b.HASHED_ROWS)
        parts[part] = add(("on cell", part), rows, scale=0.5, is_input=False), len(gates)
        gates.append(add(("gate", part), plain_rows(1), scale=_GATE_SCALE, is_input=False))
    spots = min(_SPOTS_A_CELL * len(cells), _MOST_SPOTS)
    rows, scale = (
        plain_rows(spots // WIDTH),
        _POSITION_SCALE / math.sqrt(_usual_windows(windows)),
    )
    return b.BoardTables(
        cells=table,
        beside=beside,
        steps=as_table([row for one in boards for row in _steps(places, one)], 3),
        near=as_table([_near(places, cell) for cell in cells], 2 * b.MOST_WAYS),
        layers=as_table(layers, len(Layer._fields)),
        layer_runs=np.stack([ends[:-1], ends[1:]], axis=1).astype(np.int64),
        windows=as_table(windows, 7),
        parts=parts,
        gates=np.array(gates, np.int64),
        size=len(cells),
        move_spots=WIDTH * add("move spots", rows, scale=_move_scale(places), is_input=False),
        position_spots=WIDTH * add("position spots", rows, scale=scale, is_input=False),
        spots=spots,
        heads=add("pattern heads", plain_rows(bool(cells)), is_input=False),
        has_owners=any(layer.has_owner for layer in layers),
        has_groups=1 in map(sum, clauses) and mean(places.survey.choices) >= _MANY_MOVES,
    )


def _usual_windows(windows: Sequence[Sequence[int]]) -> float:
    """Roughly how many are features at once."""
    return max(sum(2 if window[b.FEWEST] == 1 else 1 / 4 for window in windows), 100)


def _move_scale(places: Places) -> float:
    """A batch has whole games, so a long game of many moves gets few steps, which must be large."""
    weighed = mean(places.survey.lengths) * mean(places.survey.choices)
    return _MOVE_SCALE * min(max(math.sqrt(weighed / _SHORT_GAME), 1), _MOST_HASTE)


def _ways(board: Board) -> Sequence[Direction]:
    """In turn round a cell. A pattern on squares has diagonals, though the rules may not."""
    return COMPASS if board.shape == "square" else board.directions


def _is_rich(places: Places, board: Board, seen: Sequence[Sequence[Layer]]) -> bool:
    """Whether there is more to read than lines of symbols."""
    first = places.cells[board[0]]
    if not _ways(board) or len(_beside(places, board[0])):
        return True
    for layers in seen:
        own = [layer for layer in layers if layer.first <= first < layer.end]
        if len(own) > 1 or any(layer.kind != b.SEAT for layer in own):
            return True
    return False


def _beside(places: Places, cell: Cell) -> list[Cell]:
    """A link's ends, or a cell's links, if the game uses them."""
    if isinstance(cell.board, Links):
        return [end for end in cell.ends if end in places.cells]
    boards = places.spec.constants.boards
    has_links = any(isinstance(one, Links) and one.of is cell.board for one in boards)
    return list(cell.links) if has_links else []


def _cell_table(places: Places, layers: Sequence[Layer], rich: set[Board]) -> tuple[Cells, Cells]:
    numbers, off_board = places.cells, len(places.cells)
    rows, beside = [], list[tuple[int, int]]()
    for cell, number in numbers.items():
        board, first, others = cell.board, len(beside), _beside(places, cell)
        for neighbour in cell.neighbours:
            link = cell.link(neighbour) if others and not isinstance(board, Links) else None
            beside.append((numbers[neighbour], numbers[link] if link else off_board))
        middle = len(beside)
        beside += [(numbers[other], off_board) for other in others]
        read = {
            min(one.number, b.MOST_LAYERS - 1) for one in layers if one.first <= number < one.end
        }
        rows.append(
            [
                *_place(cell),
                len(_ways(board)),
                _edges(cell),
                *(first, middle, len(beside)),
                sum(1 << layer for layer in read),
                board in rich,
            ]
        )
    return as_table(rows, 9), as_table(beside, 2)


def _place(cell: Cell) -> tuple[int, int]:
    """Hexes are placed by half widths across. A map has no steps, so its places are all alike."""
    if cell.board.shape == "hex":
        return round(2 * cell.board.positions[cell][0]), cell.row
    return (cell.column, cell.row) if _ways(cell.board) else (0, 0)


def _edges(cell: Cell) -> int:
    board = cell.board
    edges = (board.top, board.bottom, board.left, board.right) if _ways(board) else ()
    return sum(1 << side for side, edge in enumerate(edges) if cell in edge)


def _walk(cell: Cell | None, *ways: Direction) -> Cell | None:
    for way in ways:
        cell = cell and cell.next_to(way)
    return cell


def _near(places: Places, cell: Cell) -> list[int]:
    ways = _ways(cell.board)
    pairs = zip(ways, (*ways[1:], *ways[:1]), strict=True)
    between = [_walk(cell, one, other) or _walk(cell, other, one) for one, other in pairs]
    padding = [None] * (b.MOST_WAYS - len(ways))
    found = (*between, *padding, *map(cell.next_to, ways), *padding)
    return [_number(places, one) for one in found]


def _number(places: Places, cell: Cell | None) -> int:
    return places.cells[cell] if cell else len(places.cells)


def _ray(places: Places, cell: Cell | None, way: int) -> int:
    return _number(places, cell) * b.RAYS_A_CELL + way


def _steps(places: Places, board: Board) -> Iterator[list[int]]:
    """A ray comes after the one that it is made from. A loop is gone round until that is so."""
    laps = 2 + b.RAY_LENGTH // len(board) if board.loop else 1
    for is_forwards in (True, False):
        ways = [pair for pair in enumerate(_ways(board)) if (pair[1] in RISING) == is_forwards]
        for cell in board.in_order[:: -1 if is_forwards else 1] * laps:
            for way, direction in ways:
                beyond = _ray(places, cell.next_to(direction), way)
                yield [_ray(places, cell, way), beyond, places.cells[cell]]


def _windows(places: Places, rich: set[Board]) -> Iterator[list[int]]:
    """A shape is learnt wherever it lies, and on a small board also for each place and viewer."""
    salts: dict[object, int] = {}

    def salt(key: object) -> int:
        return salts.setdefault(key, _WINDOW_SALTS + limits.PLAYERS * len(salts))

    for cell in places.cells:
        board = cell.board
        for way, other, length in _shapes(cell):
            rays, is_block = (_ray(places, cell, way), _ray(places, other, way)), other is not cell
            shape = salt((board, length, is_block and way))
            own, fewest = salt(rays), 1
            if len(board) > b.SMALL_BOARD:
                own, fewest = 0, 3 if is_block else 6  # A line's two rays are the same one.
            yield [*rays, 2 ** (length * b.SYMBOL_BITS) - 1, shape, is_block, own, fewest]
        for other in (*cell.neighbours, *_beside(places, cell)) if board in rich else ():
            if places.cells[other] > places.cells[cell]:
                looks = (_ray(places, one, b.MOST_WAYS) for one in (cell, other))
                yield [*looks, 2**b.LOOK_BITS - 1, salt((board, other.board)), False, 0, 1]


def _shapes(cell: Cell) -> Iterator[tuple[int, Cell, int]]:
    """The lines of four or five, and the blocks of two by two, that begin at a cell.

    Each is a direction, the cell at which its other ray begins, and the length of the rays.
    """
    ways = _ways(cell.board)
    for way, direction in enumerate(ways[: len(ways) // 2]):
        length = sum(bool(_walk(cell, *[direction] * steps)) for steps in range(b.RAY_LENGTH))
        if length >= 4 or (length == 3 and not cell.next_to(direction.opposite)):
            yield way, cell, length
    for way, sideways in _BLOCKS.get(cell.board.shape, ()):
        other = cell.next_to(ways[sideways])
        if other and cell.next_to(ways[way]) and other.next_to(ways[way]):
            yield way, other, 2
