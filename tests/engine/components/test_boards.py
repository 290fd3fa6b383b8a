"""Boards of each shape, and the words of a rulebook against plain searches."""

import random
from collections import deque

import pytest

from kibitz import DIAGONAL, ORTHOGONAL, Cells, Direction, Grid, HexGrid, Map, Route
from kibitz.engine.errors import RulesError

TOWNS = Map({"Old Mill": "Quay, Ford", "Ford": ["Quay", "Abbey"], "Isle": []})
BOARDS = {
    "grid": Grid(6, 5, holes="c3 d3"),
    "diagonals": Grid(9, 9, diagonals=True),
    "hexagon": HexGrid(radius=3),
    "staggered": HexGrid(5, 6),
    "loop": Route(9, loop=True),
    "map": TOWNS,
    "links": Grid(3, 3).links,
}


def names(cells):
    return " ".join(cell.name for cell in cells)


def distances(start, allowed):
    found, waiting = {start: 0}, deque([start])
    while waiting:
        here = waiting.popleft()
        for there in here.neighbours:
            if there in allowed and there not in found:
                found[there] = found[here] + 1
                waiting.append(there)
    return found


def samples(board):
    picker = random.Random(1)
    for _ in range(40):
        share = picker.random()
        some = Cells(cell for cell in board if picker.random() < share)
        yield some, picker.choice(list(board)), picker.choice(list(board))


@pytest.mark.parametrize("board", BOARDS.values(), ids=list(BOARDS))
def test_reach_distance_paths_and_groups_match_a_plain_search(board):
    for free, start, goal in samples(board):
        found = distances(start, free)
        assert set(start.reach(2, through=free)) == {c for c in found if 0 < found[c] <= 2}
        assert set((free | start).group(start)) == set(found)
        steps = distances(start, free | goal).get(goal)
        assert start.distance(goal, through=free) == steps
        path = start.path(goal, through=free)
        assert (path is None) if steps is None else len(path) == steps
        if path:
            assert path[-1] is goal
            assert Cells(path[:-1]) <= free
            assert all(b in a.neighbours for a, b in zip([start, *path], path, strict=False))
        assert sorted(cell for group in free.groups() for cell in group) == list(free)
        assert set(free.neighbours) == {other for cell in free for other in cell.neighbours}


@pytest.mark.parametrize("name", ["grid", "diagonals", "hexagon", "staggered"])
def test_rays_and_lines_match_single_steps(name):
    def walk(cell, direction, allowed):
        while (cell := cell.step(direction)) in allowed:
            yield cell

    for some, start, _ in samples(BOARDS[name]):
        for way in Direction:
            assert set(start.ray(way, through=some)) == set(walk(start, way, some))
            ahead = (cell for cell in walk(start, way, BOARDS[name]) if cell in some)
            assert start.nearest(way, some) == next(ahead, None)
        runs = (
            (c, [*walk(c, d, some), *walk(c, d.opposite, some)]) for c in some for d in Direction
        )
        assert set(some.lines(3)) == {cell for cell, others in runs if len(others) >= 2}


def test_a_grid_is_named_from_the_bottom_left():
    board = Grid(28, 3)
    assert (board.at(0, 0).name, board.at(27, 2).name, board.at(28, 0)) == ("a1", "ab3", None)
    assert board["B2"].step(Direction.NORTH_EAST) is board["c3"]
    assert names(board["a1"].neighbours) == "b1 a2"
    assert names(board.corners) == "a1 ab1 a3 ab3"
    assert names(board["a1"].between(board["c3"])) == "b2"
    assert not board["a1"].between(board["b3"])


def test_a_line_does_not_wrap_round_an_edge_or_cross_a_hole():
    board = Grid(4, 4, holes="b4")
    assert not board.named("c1 d1 a2 b2").lines(3)
    assert not board.named("a4 c4 d4").lines(3)
    slant = board.named("a1 b2 c3")
    assert (slant.lines(3, DIAGONAL), slant.lines(3, ORTHOGONAL)) == (slant, Cells())


@pytest.mark.parametrize(
    "board", [HexGrid(radius=2), HexGrid(4, 4), HexGrid(4, 4, outline="rhombus")]
)
def test_hexes_are_neighbours_exactly_where_they_are_drawn_touching(board):
    at = {cell: complex(*point) for cell, point in board.positions.items()}
    for cell in board:
        assert set(cell.neighbours) == {c for c in board if 0 < abs(at[c] - at[cell]) < 1.01}


def test_a_hexagon_has_six_corners_and_a_centre():
    board = HexGrid(radius=3)
    assert (len(board), len(board.edge), len(board.corners)) == (37, 18, 6)
    assert {board.centre.distance(corner) for corner in board.corners} == {3}


def test_a_drawing_gives_holes_and_regions():
    board = Grid("\n . ~ ~\n . - .\n", legend={"~": "sea"}, regions={"north": "a2 b2"})
    assert names(board) == "a1 c1 a2 b2 c2"
    assert [cell.region for cell in board] == [None, None, "north", "sea", "sea"]


def test_a_loop_comes_round_and_an_open_route_ends():
    loop, line = Route(5, loop=True), Route(["Start", "Bridge", "Inn"])
    assert loop["4"].step(Direction.FORWARD, 3) is loop["2"]
    assert loop["1"].step(Direction.FORWARD, -1) is loop["5"]
    assert line["Bridge"].step(Direction.FORWARD, 2) is None


def test_a_name_with_a_space_is_one_cell_but_two_numbers_are_two():
    assert names(Route(["Start", "Old Inn"]).named("old inn")) == "Old Inn"
    for board in (Route(12), Map({"1": "2", "2": "12"})):
        assert names(board.named("1 2")) == names(board.named("1, 2")) == "1 2"


def test_a_map_has_links_that_run_both_ways():
    assert names(TOWNS["quay"].neighbours) == "Old Mill Ford"
    road = TOWNS["Ford"].link(TOWNS["Old Mill"])
    assert road is TOWNS.links["Ford-Old Mill"] is TOWNS.links["Old Mill-Ford"]
    assert road.ends == TOWNS.named("Ford, Old Mill")
    assert TOWNS["Quay"].link(TOWNS["Abbey"]) is None
    assert TOWNS["Quay"].distance(TOWNS["Isle"]) is None


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: Grid(8), "how many columns and rows"),
        (lambda: Grid(10**9, 10**9), "from 1 to 1,024 cells"),
        (lambda: HexGrid(radius=10**9), "from 1 to 1,024 cells"),
        (lambda: Route(10**12), "from 1 to 1,024 cells"),
        (lambda: Grid(3, 3, holes="z9"), "no cell named 'z9'"),
        (lambda: Grid("..\n."), "as many squares"),
        (lambda: Grid(".x"), "not in its legend"),
        (lambda: HexGrid(". .\n. ."), "do not line up"),
        (lambda: Route(["Inn", "inn"]), "two cells are named"),
        (lambda: Map({"Mill": "Mill"}), "linked to itself"),
        (lambda: Map({"Mill": "Quay"}, positions={"Mill": (0, 0)}), "Quay has no position"),
        (lambda: Map({"Mill": "Quay"}, regions={"x": ["Mil"]}), "Did you mean Mill?"),
        (lambda: Grid(2, 2, attributes={"row": {}}), "can't have an attribute"),
        (lambda: Grid(2, 2, colours={"sea": "url(x)"}), "is written as"),
        (lambda: Grid(2, 2).cells | Grid(2, 2).cells, "of two"),
        (lambda: Grid(2, 2).cells - "a1", "write BOARD"),
    ],
)
def test_a_mistake_in_a_board_is_explained(make, why):
    with pytest.raises(RulesError, match=why):
        make()
