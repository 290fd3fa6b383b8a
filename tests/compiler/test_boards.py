"""Every word for boards gives the same in a match and compiled, on every kind of board."""

import pytest

from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.loader.registry import find_game
from support import assert_paths_agree, quick_sample

HEAD = """
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple
from kibitz import *
"""
BOARDS = {
    "grid": 'BOARD = Grid(5, 4, holes="c2", regions={"wood": "a1 b1 b2"})',
    "wide grid": 'BOARD = Grid(13, 11, diagonals=True, regions={"wood": "a1 m11"})',
    "hexagon": 'BOARD = HexGrid(radius=3, regions={"wood": "d4 d5"})',
    "loop": 'BOARD = Route(12, loop=True, regions={"wood": "1 2"})',
    "map": 'BOARD = Map({f"P{n}": [f"P{(n * n + 3 * k + 1) % 23}x" for k in range(2)] '
    'for n in range(20)}, regions={"wood": ["P1", "P2"]})',
    "second of two": 'OTHER = Route(70)\nBOARD = HexGrid(4, 5, regions={"wood": "a1"})\n'
    'LAST = Map({"Up": "Down"})',
}
WORDS = """
class Words(Game, players=2):
    stones: On[BOARD, Seat | None] = public()
    sets: list[Cells] = public()
    cells: list[Cell | None] = public(size=400)
    numbers: list[int | None] = public(size=400)
    turns: int = public()

    def anywhere(self, seat):
        return BOARD

    def flood(self, cell, seen):
        if cell in seen or self.stones[cell] is None:
            return seen
        seen |= cell
        for other in cell.neighbours:
            seen = self.flood(other, seen)
        return seen

    def if_odd(self, cell):
        return cell.neighbours if cell.index % 2 else None

    def some(self, seat, a):
        return [*a.reach(2), a, *a.neighbours]

    @move(a=anywhere, b=some, way=list(Direction))
    def go(self, seat: Seat, a: Cell, b: Cell, way: Direction):
        self.stones[a.neighbours - b | a] = seat if self.turns % 5 else None
        mine, empty, n = self.stones.where(seat), self.stones.empty, self.roll_die(4)
        far = BOARD[self.roll_die(len(BOARD)) - 1]
        self.sets = [
            mine, empty, self.stones.occupied, self.stones.where(n - 2), mine ^ a.neighbours,
            mine.neighbours, mine.step(way), mine.step(Direction.EAST), Cells(), Cells([a, b]),
            a.ray(way), a.ray(way, through=empty), mine.ray(way, empty), a.rays(through=empty),
            mine.rays(DIAGONAL), a.reach(n, through=empty), a.reach(), mine.reach(1),
            mine.group(a), mine.group(BOARD.edge), mine.lines(n), mine.lines(2, ORTHOGONAL),
            a.between(far), mine.where(region="wood"), BOARD.where(row=n), BOARD.regions["wood"],
            Cells(cell for cell in BOARD if cell.index % n), BOARD.rows[a.row], a | mine,
            BOARD.columns[a.column], *mine.groups(),
        ]
        self.sets.append(self.flood(a, Cells()) - {a, b})
        self.sets.append((self.if_odd(a) or mine) | [b])
        self.cells = [
            mine.first, a.step(way), a.step(way, n - 2), a.nearest(way, mine), min(a, b),
            max(BOARD.cells - mine | a), BOARD.at(n - 2, a.row), BOARD.centre,
            *(a.path(far, through=empty) or []), *(b.path(mine) or []), *sorted([a, b, far]),
        ]
        self.numbers = [
            a.distance(far), a.distance(far, through=empty), b.distance(mine), len(mine),
            int(mine.connects(BOARD.left, BOARD.right)), int(a in mine), int(far in BOARD),
            int(a.step(way) in mine), int(mine <= empty), int(Cells(a) < mine), int(a == b),
            int(self.if_odd(a) == a.neighbours), int(self.if_odd(b) is None),
            int(mine == Cells()), int(a.direction_to(far) == way), self.stones.count(None),
            list(range(len(BOARD)))[a], *self.stones[a.neighbours],
            sum(cell.column for cell, stone in self.stones.items() if stone == seat),
        ]
        self.turns += 1
        self.ask(1 - seat) if self.turns < 25 else self.end("done", winners=[])
"""
FIELDS = """
BOARD = Grid(9, 8)

class Ground(Enum):
    GRASS = 1
    SAND = 2

class Flag(NamedTuple):
    owner: Seat
    colour: Literal["red", "blue"]

@dataclass
class Piece:
    owner: Seat
    home: Cell
    seen: Cells
    hurt: int = 0

class Fields(Game, players=(2, 3), cards=STANDARD_DECK):
    ground: On[BOARD, Ground] = public({"a1 b2": Ground.SAND})
    sign: On[BOARD, Literal["x", "o"] | None] = public()
    armies: On[BOARD, int] = public(1)
    lit: PerSeat[On[BOARD, bool]] = public()
    before: On[BOARD, bool] = public()
    flags: PerSeat[On[BOARD, Flag | None]] = public()
    pieces: On[BOARD, Piece | None] = public()
    stacks: On[BOARD, list[Seat]] = public(size=40)
    sights: On[BOARD, Cells] = public()
    roads: On[BOARD.links, Seat | None] = public()
    tiles: On[BOARD, Pile] = hidden()
    deck: Pile = hidden()
    pawn: PerSeat[Cell] = public(BOARD["c3"])
    visited: PerSeat[Cells] = public()
    camps: dict[Cell, int] = public()
    found: list[Cells] = public()
    turns: int = public()

    def setup(self):
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for cell in BOARD.edge:
            self.deck.deal(self.tiles[cell])

    def near(self, seat):
        return self.pawn[seat].neighbours

    @move(to=near)
    def walk(self, seat: Seat, to: Cell):
        here, self.pawn[seat] = self.pawn[seat], to
        self.visited[seat] |= to
        self.ground[to] = self.ground[here]
        self.sign[to] = "x" if self.sign[here] != "x" else None
        self.armies[to] += self.armies[here]
        self.armies[here] = 0
        self.before, self.lit[seat] = self.lit[seat], self.before
        self.lit[seat][to.neighbours] = not self.before[here]
        self.flags[seat][to] = Flag(seat, "red" if to.row % 2 else "blue")
        if piece := self.pieces[here]:
            piece.hurt += 1
            piece.seen |= to.neighbours
            self.pieces.move(here, to)
        else:
            self.pieces[to] = Piece(seat, to, Cells(here))
        self.stacks[here].append(seat)
        self.stacks.move(here, to)
        self.sights[to] |= self.sights[here] | here
        self.roads[here.link(to)] = seat
        self.tiles[here].move_all(self.tiles[to])
        self.camps[to] = self.camps.get(here, 0) + 1
        self.found = [
            self.ground.where(self.ground[to]), self.ground.occupied, self.sign.where("x"),
            self.sign.where(self.sign[here]), self.armies.empty, self.armies.where(2),
            self.lit[seat].occupied, self.before.where(False), self.stacks.occupied,
            self.flags[seat].where(Flag(seat, "red")), self.pieces.where(owner=seat, hurt=1),
            self.sights.empty, self.tiles.occupied, self.roads.where(seat).group(to.links),
            here.link(to).ends, Cells(self.camps),
        ]
        self.turns += 1
        self.ask(self.left_of(seat)) if self.turns < 30 else self.end("done", winners=[])
"""


def written(folder, *parts):
    (path := folder / "game.py").write_text("\n".join([HEAD, *parts]))
    return str(path)


@pytest.mark.parametrize("board", quick_sample([*BOARDS], quick=["grid"]))
def test_the_words_of_a_rulebook_agree(tmp_path, board):
    game = written(tmp_path, BOARDS[board], WORDS)
    assert why_not_compiled(find_game(game).spec) is None
    for seed in range(3):
        assert_paths_agree(game, 2, {}, seed)


def test_every_kind_of_value_can_lie_on_a_board(tmp_path):
    game = written(tmp_path, FIELDS)
    assert why_not_compiled(find_game(game).spec) is None
    for players in (2, 3):
        assert_paths_agree(game, players, {}, players)
