"""Boards and their moves as JSON."""

import json

import pytest

from kibitz.engine.loader.registry import find_game
from kibitz.engine.play.config import MatchConfig
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.web.games import box_json
from kibitz.web.scenes import json_text
from kibitz.web.views import game_view_json


def first_view(path, players=2):
    hosted = HostedMatch(MatchConfig.checked(find_game(path), players, 1, None))
    return json.loads(json_text(game_view_json(hosted.view(hosted.to_act[0]))))


def boards_in(view):
    return [part for part in view["scene"] if part["kind"] == "boardview"]


def test_a_board_has_its_cells_and_what_lies_on_them(game_file):
    body = """
        pawns: On[LOOP, Seat | None] = public({LOOP["2"]: 0})
        @move
        def wait(self, seat: Seat): ...
    """
    top = 'LOOP = Route(4, loop=True, regions={"ford": "3"})'
    (part,) = boards_in(first_view(game_file(body, top=top, head="players=2")))
    assert part["tokens"] == {"2": [{"owner": 0}]}
    assert part["terrain"] == {"3": "ford"}
    assert part["board"]["cells"] == ["1", "2", "3", "4"]
    assert part["board"]["positions"] == [[0, 0], [1, 0], [1, 1], [0, 1]]
    assert sorted(part["board"]["links"]) == [[0, 1], [1, 2], [2, 3], [3, 0]]


def test_moves_that_differ_only_in_their_last_cell_are_sent_as_one(game_file):
    body = """
        stones: On[GO, Seat | None] = public({GO.bottom: 0, GO.top: 1})
        def mine(self, seat): return self.stones.where(seat)
        def free(self, seat): return self.stones.empty
        @move(source=mine, target=free)
        def fly(self, seat: Seat, source: Cell, target: Cell): ...
    """
    view = first_view(game_file(body, top="GO = Grid(19, 19)", head="players=2"))
    assert len(view["moves"]) == 19
    assert view["legal_moves"] == [
        f"fly {move['values'][0][0]} {target}"
        for move in view["moves"]
        for target in [*move["values"][1], *move["or"]]
    ]


def test_cells_in_a_tuple_are_picked_singly_and_each_knows_its_board(game_file):
    top = """
NEAR, FAR = Grid(2, 1), Route(["Quay", "Mill"])
class Hop(NamedTuple):
    start: Cell
    end: Cell
    """
    body = """
        near: On[NEAR, int] = public(1)
        far: On[FAR, int] = public(1)
        @move(way=[Hop(NEAR["b1"], FAR["Mill"])])
        def hop(self, seat: Seat, way: Hop): ...
    """
    path = game_file(body, top=top, head="players=2")
    view = first_view(path)
    assert [part["board"]["number"] for part in boards_in(view)] == [0, 1]
    assert view["moves"][0]["values"] == [["b1"], ["Mill", 1]]
    assert [part["kind"] for part in box_json(find_game(path))["verbs"][0]["parts"]] == ["cell"] * 2


def test_a_growing_board_has_the_cells_in_use_and_those_on_offer(game_file):
    body = """
        tiles: On[LAND, Seat | None] = public({LAND["a1"]: 0})
        @move(at=[LAND["t20"]])
        def lay(self, seat: Seat, at: Cell): ...
    """
    path = game_file(body, top="LAND = Grid(20, 20, grows=True)", head="players=2")
    assert boards_in(first_view(path))[0]["board"]["cells"] == ["a1", "b1", "a2", "b2", "t20"]


@pytest.mark.parametrize(
    ("offered", "check", "owners"),
    [
        ("self.shots[seat].empty", "False", {0: 0, 1: 0, 2: 0}),
        ("self.shots[target].empty", "False", {0: 0, 1: 1, 2: 2}),
        ("SEA.cells", "self.shots[target][cell]", {0: 0, 1: 1, 2: 2}),
        ("self.shots[0].empty & self.shots[1].empty", "False", {0: None, 1: None, 2: None}),
        ("SEA.cells", "False", {0: None, 1: None, 2: None}),
    ],
)
def test_a_cell_is_offered_on_the_board_of_the_seat_whose_part_decides_it(
    game_file, offered, check, owners
):
    body = f"""
        shots: PerSeat[On[SEA, bool]] = public()
        def untried(self, seat, target): return {offered}
        @move(cell=untried)
        def fire(self, seat: Seat, target: Seat, cell: Cell):
            if {check}:
                raise IllegalMove("that has been tried")
    """
    view = first_view(game_file(body, top="SEA = Grid(2, 2)", head="players=3"), players=3)
    found = [(move["values"][0][0], move.get("on", [None])[-1]) for move in view["moves"]]
    assert found == list(owners.items())
