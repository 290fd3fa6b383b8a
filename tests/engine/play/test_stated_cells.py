"""Stated positions on boards."""

import json
import pickle

import pytest

import kibitz
from support import EXAMPLES, finished

TOP = """
from dataclasses import dataclass
LAND, SEA, TRACK = Grid(2, 2), Grid(3, 1), Route(9)
TILES = Cards([Card("Gold"), Card("Trap"), Card("Sand"), Card("Well")])
@dataclass
class Piece:
    owner: Seat
    home: Cell | None = None
"""
FIELDS = """
    pieces: On[LAND, Piece | None] = public()
    armies: On[LAND, int] = public(2)
    ground: On[LAND, Literal["grass", "rock"]] = public({"b2": "rock"})
    stacks: On[TRACK, list[Seat]] = public()
    roads: On[LAND.links, Seat | None] = public()
    tiles: On[LAND, Pile] = hidden()
    fleets: PerSeat[On[SEA, bool]] = private()
    pawns: PerSeat[Cell] = public(TRACK["1"])
    boat: Cell = public(SEA["a1"])
    lost: Cell | None = hidden()
    burnt: Cells = public()
    def setup(self):
        for cell, tile in zip(LAND, TILES):
            self.tiles[cell].fill([tile])
    @move
    def wait(self, seat: Seat):
        self.ask(seat)
"""


@pytest.fixture
def stated(game_file):
    path = game_file(FIELDS, top=TOP, head="players=2, cards=TILES")
    return lambda **position: kibitz.new_match(path, position=position)


def test_a_board_is_a_dict_of_its_occupied_cells():
    match = kibitz.new_match(EXAMPLES / "reversi.py")
    assert match.position()["discs"] == {"d4": 1, "e4": 0, "d5": 0, "e5": 1}
    assert match.observe(0).to_json()["view"] == match.position()


def test_a_rule_can_be_tested_from_a_few_pieces():
    path = EXAMPLES / "connect_four.py"
    match = kibitz.new_match(path, position={"discs": {"a1 b1 c1": 0, "a2": 1}})
    assert finished(pickle.loads(pickle.dumps(match))).result
    match.play(0, "drop d1")
    assert match.result.winners == (0,)
    assert kibitz.replay(json.loads(json.dumps(match.record())), game=path).result == match.result


def test_every_kind_of_field_can_be_stated_and_stated_again_from_its_json(stated):
    position = stated(
        pieces={"B1": {"owner": 1, "home": "c1"}},
        armies={"a1, a2": 5},
        ground={"a1": "rock"},
        stacks={3: [1, 0]},
        roads={"b1-a1": 0},
        tiles={"a1": "Gold Trap", "b2": ["Sand", "Well"]},
        fleets=[None, {"c1": True}],
        pawns=[None, 7],
        boat="LAND.b1",
        lost="SEA.a1",
        burnt="a2 b2",
    ).position()
    assert position == {
        "pieces": {"b1": {"owner": 1, "home": "c1"}},
        "armies": {"a1": 5, "a2": 5},
        "ground": {"a1": "rock", "b1": "grass", "a2": "grass", "b2": "rock"},
        "stacks": {"3": [1, 0]},
        "roads": {"a1-b1": 0},
        "tiles": {"a1": ["Gold", "Trap"], "b2": ["Sand", "Well"]},
        "fleets": [{}, {"c1": True}],
        "pawns": ["1", "7"],
        "boat": "LAND.b1",
        "lost": "SEA.a1",
        "burnt": ["a2", "b2"],
    }
    assert stated(**json.loads(json.dumps(position))).position() == position


def test_three_dots_keep_the_other_cells_as_they_were_set_up(stated):
    position = stated(armies={"...": None, "a1": 0}, tiles={"...": None, "a1": "Well"}).position()
    assert position["armies"] == {"b1": 2, "a2": 2, "b2": 2}
    assert position["tiles"]["a1"] == ["Well"]
    assert [len(tiles) for tiles in position["tiles"].values()] == [1] * 4


def test_a_name_on_two_boards_means_the_board_that_the_field_was_on(stated):
    assert stated(boat="b1").position()["boat"] == "SEA.b1"


@pytest.mark.parametrize(
    ("position", "why"),
    [
        ({"armies": {"z9": 1}}, "in `armies`, the board has no cell named 'z9'."),
        ({"armies": [1, 2, 3, 4]}, "`armies` must be a dict of cells and what lies on them"),
        ({"armies": {"a1 b1": 1, "b1": 2}}, "in `armies`, b1 is stated twice."),
        ({"pawns": [1, 10]}, "`pawns` has an unknown cell, 10."),
        ({"lost": "a1"}, "several boards have 'a1'; write LAND.a1 or SEA.a1."),
        ({"tiles": {"a1": "Gold"}}, "To keep cards on a board's other cells, add '...': None."),
    ],
)
def test_a_mistake_in_a_stated_board_is_explained(stated, position, why):
    with pytest.raises(kibitz.KibitzError) as error:
        stated(**position)
    assert why in str(error.value)
