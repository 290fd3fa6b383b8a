"""A board is observed as planes, from the observer's side and with no secret in them."""

import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test

import kibitz
from support import EXAMPLES

TOP = """
from dataclasses import dataclass
BOARD = Grid(4, 3, holes="b2", regions={"home": "a1 b1"})
TOWNS = Map({"Quay": "Mill, Fort", "Mill": "Fort"})
GOLD, TRAP = Card("Gold"), Card("Trap")
@dataclass
class Unit:
    owner: Seat
    at: Cell
    health: int
"""
BODY = """
    stacks: On[BOARD, list[Seat]] = public()
    mines: PerSeat[On[BOARD, bool]] = private()
    marks: PerSeat[Cells] = private(seen_by="others")
    buried: On[BOARD, int] = hidden()
    goal: Cell | None = hidden()
    tiles: On[BOARD, Pile] = hidden()
    deck: Pile = hidden()
    pawns: PerSeat[list[Cell]] = public()
    units: list[Unit] = public()
    armies: On[TOWNS, int] = public({"Mill": 5})
    roads: On[TOWNS.links, Seat | None] = public({"Quay-Fort": 2})
    turns: int = public()

    def setup(self):
        self.deck.fill([GOLD, TRAP])
        self.deck.shuffle()
        for name in ("a1", "d3"):
            self.deck.deal(self.tiles[BOARD[name]], 1)
        self.stacks[BOARD["c1"]] = [0, 0, 1]
        self.pawns[1] = [BOARD["a3"], BOARD["a3"], TOWNS["Fort"]]
        self.units = [Unit(self.seats[2], BOARD["d1"], 7)]
        self.goal = BOARD[self.roll_die(9)]
        self.buried[self.goal] = 3

    @move(cell=BOARD.cells)
    def mine(self, seat, cell: Cell):
        self.mines[seat][cell] = True
        self.marks[(seat + 2) % 3] = Cells(BOARD["c3"])
        self.turns += 1
        if self.turns == 6:
            self.end("done", winners=[seat])
        else:
            self.ask(self.left_of(seat))
"""


@pytest.fixture
def odd_game(game_file):
    return game_file(BODY, top=TOP, head="players=3, cards=[GOLD, TRAP]")


def started(game, *actions, seed=1):
    env = kibitz.new_env(game)
    env.reset(seed=seed)
    for name in actions:
        env.step(env.action_names.index(name))
    return env


def channels(env, seat, name, key="planes"):
    return env.observe(f"player_{seat}")[key][..., env.plane_layout[key][name]]


def test_each_seat_sees_its_own_discs_first():
    env = started(EXAMPLES / "connect_four.py", "drop c1", "drop c2")
    assert env.observe("player_0")["planes"].shape == (6, 7, 7)
    assert channels(env, 0, "discs")[:3, 2].tolist() == [[1, 1, 0], [1, 0, 1], [0, 0, 0]]
    assert channels(env, 1, "discs")[:3, 2].tolist() == [[1, 0, 1], [1, 1, 0], [0, 0, 0]]
    assert channels(env, 1, "(seat)")[5, 6].tolist() == [0, 1]


def test_the_flat_observation_ends_with_the_planes():
    env = started(EXAMPLES / "hex.py", "place k2")
    seen = env.observe("player_1")
    assert seen["planes"][1, 10, :3].tolist() == [1, 0, 1]
    assert np.array_equal(
        seen["observation"][env.observation_layout["(planes)"]], seen["planes"].ravel()
    )


def test_stacks_pawns_and_pieces_with_a_cell_lie_on_the_planes(odd_game):
    env = started(odd_game)
    assert channels(env, 1, "stacks")[0, 2, :10].tolist() == [3, 1, 0, 0, 0, 0, 1, 0, 0, 1]
    assert channels(env, 0, "pawns")[2, 0].tolist() == [0, 2, 0]
    assert channels(env, 1, "units")[0, 3].tolist() == [1, 0, 1, 0, 7]
    assert channels(env, 0, "(cells)")[1, :, 0].tolist() == [1, 0, 1, 1]
    assert channels(env, 0, "(regions)")[0, :, 0].tolist() == [1, 1, 0, 0]
    assert not env.observe("player_0")["planes"][1, 1].any()


def test_a_map_and_its_links_have_a_row_for_each_place(odd_game):
    env = started(odd_game)
    assert channels(env, 0, "armies", "planes_2").tolist() == [[0], [5], [0]]
    assert channels(env, 1, "pawns", "planes_2")[:, 0].tolist() == [0, 0, 1]
    key = next(key for key, layout in env.plane_layout.items() if "roads" in layout)
    road = env.boards[key]["Quay-Fort"]
    assert channels(env, 2, "roads", key)[road.index].tolist() == [1, 1, 0, 0]


def test_the_planes_hold_no_secret(odd_game):
    envs = [
        started(odd_game, f"mine {cell}", seed=seed)
        for seed, cell in enumerate(["a1", "c2", "d3", "a3", "b1"])
    ]
    assert len({str(env.match.state.game.goal) for env in envs}) > 1
    assert len({env.observe("player_1")["observation"].tobytes() for env in envs}) == 1
    assert channels(envs[1], 0, "mines")[1, 2].tolist() == [1]
    assert channels(envs[1], 0, "tiles")[0, 0, :3].tolist() == [1, 0, 0]
    assert channels(envs[1], 0, "marks")[2, 2].tolist() == [0, 0, 1]
    assert not channels(envs[1], 2, "marks").any()


@pytest.mark.filterwarnings("error")
def test_an_odd_board_passes_pettingzoos_test_and_can_be_pickled(odd_game):
    api_test(kibitz.new_env(odd_game), num_cycles=4)
    env = started(odd_game, "mine a1")
    copied = pickle.loads(pickle.dumps(env))
    assert np.array_equal(*(one.observe("player_0")["planes"] for one in (env, copied)))


def test_a_move_from_cell_to_cell_takes_two_steps_on_a_large_board(game_file):
    body = """
        men: On[BOARD, Seat | None] = public({BOARD.bottom: 0, BOARD.top: 1})
        def mine(self, seat): return self.men.where(seat)
        def free(self, seat, source): return source.rays(through=self.men.empty)
        @move(source=mine, target=free)
        def slide(self, seat, source: Cell, target: Cell):
            self.men.move(source, target)
            self.ask(1 - seat)
    """
    game = game_file(body, top="BOARD = Grid(19, 19)", head="players=2")
    env = started(game, "slide source c1")
    mask = env.observe("player_0")["action_mask"].reshape(2, 19, 19)
    assert np.argwhere(mask).tolist() == [[1, row, 2] for row in range(1, 18)]
    assert np.argwhere(channels(env, 0, "(chosen)")).tolist() == [[0, 2, 0]]
    env.step(env.action_names.index("slide target c9"))
    assert channels(env, 1, "men")[8, 2].tolist() == [1, 0, 1]
