"""What the learner reads on a board, and that a pattern is learnt wherever it lies."""

from pathlib import Path

import numpy as np
import pytest

import kibitz
from kibitz.bots.learn import network as n
from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features.boards.reading import read_boards
from kibitz.bots.learn.features.builder import build_features
from kibitz.bots.learn.features.survey import Survey
from kibitz.compiler import cells as c
from kibitz.compiler.backend.vectors import new_matrix
from kibitz.compiler.machine import Machine
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES

pytestmark = pytest.mark.exhaustive

CLUTTER = Path(__file__).with_name("clutter.py")
FOUR_IN_A_ROW = """
    stones: On[BOARD, Seat | None] = public()
    def free(self, seat):
        return self.stones.empty
    @move(cell=free)
    def place(self, seat: Seat, cell: Cell):
        self.stones[cell] = seat
        if self.stones.where(seat).lines(4):
            self.end("a line", winners=[seat])
        elif not self.stones.empty:
            self.end("a full board", winners=[])
        else:
            self.ask(self.left_of(seat))
"""
CROWDED = """
    armies: PerSeat[On[BOARD, int]] = public()
    stacks: On[BOARD, list[Seat]] = public()
    turns: int = public()
    @move(cell=BOARD.cells)
    def place(self, seat: Seat, cell: Cell):
        self.armies[seat][cell] += self.roll_die(100)
        self.stacks[cell].append(seat)
        self.turns += 1
        self.end("time", winners=[seat]) if self.turns == 8 else self.ask(self.left_of(seat))
"""


def features_of(game, players):
    spec = find_game(str(game)).spec
    machine = Machine(spec, players, spec.checked_options({}))
    return machine, *build_features(machine, Survey(machine), n.FIXED_ROWS)


def reading_after(game, players, moves, viewer):
    """Return the reading, and each cell's number by its board's shape and its name."""
    machine, tables, blocks = features_of(game, players)
    match, net = kibitz.new_match(game, players), n.new_network(tables, new_matrix(blocks.rows))
    machine.run(c.NEW_GAME)
    for move in moves:
        seat = match.to_act[0]
        rows = machine.legal(seat).tolist()
        machine.submit(seat, next(row for row in rows if str(machine.move(row)) == move))
        match.play(seat, move)
    memory = net.history.remembered, net.inputs.found
    read_boards(machine.memory, tables, *memory, net.reading, viewer)
    cells = machine.layout.spec.constants.cells
    return net.reading, {(cell.board.shape, cell.name): at for at, cell in enumerate(cells)}


def test_a_cell_is_read_from_the_viewers_side():
    moves = ["place cart a1", "pave Ash-Birch", "march Ash Cedar", "dig b2"]
    for viewer in range(4):
        reading, at = reading_after(CLUTTER, 4, moves, viewer)
        owned = [("square", "a1"), ("links", "Ash-Birch"), ("map", "Cedar"), ("hex", "b2")]
        sides = [reading.cells[b.SYMBOL, at[cell]] for cell in owned]
        assert sides == [b.MINE if seat == viewer else b.THEIRS for seat in range(4)]
        assert reading.cells[b.SYMBOL, at["links", "Ash-Cedar"]] == b.EMPTY


def test_rays_and_groups_follow_the_board():
    moves = [f"place {cell}" for cell in ("a1", "c1", "a2", "k11", "b2")]
    reading, at = reading_after(EXAMPLES / "hex.py", 2, moves, 0)
    east = reading.rays[at["hex", "a1"] * b.RAYS_A_CELL + 1]
    assert [east >> b.SYMBOL_BITS * step & 63 for step in range(5)] == [b.MINE, 0, b.THEIRS, 0, 0]
    east = reading.rays[at["hex", "j11"] * b.RAYS_A_CELL + 1]
    assert east == b.THEIRS << b.SYMBOL_BITS | b.OFF_BOARD << 2 * b.SYMBOL_BITS
    group = reading.cells[b.GROUP, at["hex", "b2"]]
    assert group == at["hex", "a1"]
    described = reading.cells[[b.GROUP_SIZE, b.LIBERTIES, b.GROUP_EDGES], group]
    assert described.tolist() == [3, 4, 0b0110]  # It touches the bottom and the left.


def test_a_large_board_with_much_on_it_has_few_rows(game_file):
    game = game_file(CROWDED, top="BOARD = Grid(19, 19)", head="players=4")
    assert features_of(game, 4)[2].rows < 20_000


def test_the_policy_alone_finishes_a_line_wherever_it_lies(game_file, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.05")
    game = game_file(FOUR_IN_A_ROW, top="BOARD = Grid(13, 13)", head="players=2")
    picker, finished = np.random.default_rng(0), 0
    for seed in range(40):
        match, column, row = kibitz.new_match(game), *picker.integers(3, 10, 2)
        across, up = [(1, 0), (0, 1), (1, 1), (1, -1)][seed % 4]
        line = [f"{chr(97 + column + k * across)}{1 + row + k * up}" for k in (-1, 0, 2)]
        for ours, theirs in zip(line, ("a1", "a13", "m1"), strict=True):
            match.play(0, f"place {ours}")
            match.play(1, f"place {theirs}")
        match.play(0, kibitz.new_bot("learnt:0", seed).choose(match.observe(0)))
        finished += match.result is not None
    assert finished >= 36
