"""Where cells are drawn."""

import math
import random
from itertools import combinations

import pytest

from kibitz import Grid, Map, Route
from kibitz.engine.view.board_layout import drawn_cells, positions_of
from kibitz.scene import BoardView, Token


def flat_map(seed):
    """Twelve places, with links that are added shortest first unless they would cross."""
    chance = random.Random(seed)
    points = [(chance.random(), chance.random()) for _ in range(12)]
    links = []
    for link in sorted(combinations(points, 2), key=lambda ends: math.dist(*ends)):
        links += [link] * (not any(cross(*link, *other) for other in links))
    name = {point: f"Place {number}" for number, point in enumerate(points)}
    return Map({name[one]: [name[b] for a, b in links[:24] if a == one] for one in points})


def cross(a, b, c, d):
    def side(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def nearest(board):
    return min(math.dist(*pair) for pair in combinations(positions_of(board).values(), 2))


@pytest.mark.parametrize("seed", range(3))
def test_a_flat_map_is_drawn_with_no_crossing_and_nearly_square(seed):
    board = flat_map(seed)
    at = positions_of(board)
    lines = [[at[end] for end in link.ends] for link in board.links]
    assert not any(cross(*one, *other) for one, other in combinations(lines, 2))
    assert nearest(board) >= 1
    width, height = (max(axis) for axis in zip(*at.values(), strict=True))
    assert 0.7 < width / height < 1.4


def test_a_map_with_islands_always_comes_out_the_same():
    one, other = (Map({"A": "B", "C": "D", "E": ""}) for _ in range(2))
    assert list(positions_of(one).values()) == list(positions_of(other).values())
    assert nearest(one) >= 1


def test_a_map_keeps_its_own_positions_and_a_link_lies_between_its_ends():
    board = Map({"A": "B"}, positions={"A": (10, 20), "B": (30, 20)})
    assert positions_of(board)[board["B"]] == (30, 20)
    assert list(positions_of(board.links).values()) == [(20, 20)]


@pytest.mark.parametrize("loop", [False, True])
def test_each_space_of_a_route_is_beside_the_next(loop):
    for count in range(2, 42):
        board = Route(count, loop=loop)
        at = positions_of(board)
        assert nearest(board) >= 0.999
        assert max(math.dist(at[a], at[b]) for a in board for b in a.neighbours) <= 2


def test_a_board_that_grows_is_drawn_round_what_is_on_it():
    board = Grid(9, 9, grows=True)
    assert str(drawn_cells(BoardView("", board))) == "d4, e4, f4, d5, e5, f5, d6, e6, f6"
    view = BoardView("", board, {board["a1"]: Token(0)}, terrain=dict.fromkeys(board, "sea"))
    assert str(drawn_cells(view, [board["i9"]])) == "a1, b1, a2, b2, i9"
