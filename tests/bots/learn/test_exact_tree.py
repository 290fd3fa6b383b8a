"""The search of board games with no secrets. Its model knows nothing, so proofs must do it all."""

import functools
import random

import pytest

import kibitz
from kibitz.bots.learn.features.builder import build_features
from kibitz.bots.learn.features.survey import Survey
from kibitz.bots.learn.model import Model
from kibitz.bots.learn.network import FIXED_ROWS
from kibitz.bots.learn.outcomes import Scales
from kibitz.bots.learn.play.decision import choose_move
from kibitz.compiler.backend.vectors import new_matrix
from kibitz.compiler.machine import Machine
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES

pytestmark = pytest.mark.exhaustive

NOUGHTS = """
    marks: On[BOARD, Seat | None] = public()
    def free(self, seat):
        return self.marks.empty
    @move(cell=free)
    def mark(self, seat: Seat, cell: Cell):
        self.marks[cell] = seat
        if self.marks.where(seat).lines(3):
            self.end("a line", winners=[seat])
        elif not self.marks.empty:
            self.end("a full board", winners=[])
        else:
            self.ask(self.left_of(seat))
"""
# Random play never gets to the last space, where one die decides unless the seat settles.
LONG_SHOT = """
    at: int = public()
    @move(cell=BOARD.cells)
    def step(self, seat: Seat, cell: Cell):
        if self.at == 6 and cell.index == 0:
            self.end("a die", winners=[seat if self.roll_die(10) == 1 else 1 - seat])
        elif self.at == 6:
            self.end("settling", winners=[] if cell.index == 1 else [1 - seat])
        elif cell.index == self.at:
            self.at += 1
            self.ask(seat)
        else:
            self.end("a slip", winners=[1 - seat])
"""
LINES = ["a1a2a3", "b1b2b3", "c1c2c3", "a1b1c1", "a2b2c2", "a3b3c3", "a1b2c3", "a3b2c1"]
CELLS = frozenset(column + row for column in "abc" for row in "123")


def blank_model(game):
    spec = find_game(str(game)).spec
    machine = Machine(spec, 2, spec.checked_options({}))
    tables, blocks = build_features(machine, Survey(machine), FIXED_ROWS)
    scales = Scales(0.5, 0.5, 0.0, 1.0, for_points=False, has_rivals=True, sharers=1)
    return Model(tables, new_matrix(blocks.rows), scales, 0.1, 0.0, 0.0, 0, ())


def chosen(model, match, simulations=1_000, seed=0, **more):
    seen = match.observe(match.to_act[0])
    return str(choose_move(model, seen, simulations, FastRandom(seed), **more).move)


@functools.cache
def minimax(mine, theirs):
    if any({line[:2], line[2:4], line[4:]} <= theirs for line in LINES):
        return -1
    return max((-minimax(theirs, mine | {cell}) for cell in CELLS - mine - theirs), default=0)


@pytest.fixture
def noughts(game_file):
    return game_file(NOUGHTS, top="BOARD = Grid(3, 3)", head="players=2")


def test_it_makes_only_the_moves_that_minimax_would(noughts):
    model, picker, values = blank_model(noughts), random.Random(0), set()
    for seed in range(20):
        match, mine, theirs = kibitz.new_match(noughts, seed=seed), frozenset(), frozenset()
        while not match.result:
            best = minimax(mine, theirs)
            assert -minimax(theirs, mine | {chosen(model, match, seed=seed)[-2:]}) == best
            values.add(best)
            move = picker.choice(match.legal_moves(match.to_act[0]))
            match.play(match.to_act[0], move)
            mine, theirs = theirs, mine | {move[-2:]}
    assert values == {-1, 0, 1}


def test_a_win_at_once_is_taken_on_any_budget_unless_it_is_ruled_out(noughts):
    model, match = blank_model(noughts), kibitz.new_match(noughts)
    for cell in ("a1", "a3", "b1", "b3"):
        match.play(match.to_act[0], f"mark {cell}")
    assert {chosen(model, match, 1, seed) for seed in range(5)} == {"mark c1"}
    others = [move for move in match.observe(0).moves if str(move) != "mark c1"]
    assert chosen(model, match, among=others) == "mark c3"


def test_a_lucky_roll_is_never_taken_for_a_proof(game_file):
    game = game_file(LONG_SHOT, top="BOARD = Route(9)", head="players=2")
    model, match = blank_model(game), kibitz.new_match(game)
    assert model.tables.is_exact
    for space in range(1, 7):
        match.play(0, f"step {space}")
    assert {chosen(model, match, 20, seed) for seed in range(40)} == {"step 2"}


@pytest.mark.parametrize(
    ("name", "is_exact"), [("hex", True), ("marches", False), ("lost_isle", False), ("pig", False)]
)
def test_it_is_for_boards_with_no_secrets_and_no_dice(name, is_exact):
    assert blank_model(EXAMPLES / f"{name}.py").tables.is_exact == is_exact
