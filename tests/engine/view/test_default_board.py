"""How fields become a board in the default scene, and what marks the last move."""

import pytest

import kibitz
from kibitz import Grid, Seat
from kibitz.engine.errors import RulesError
from kibitz.engine.view.board_text import BoardText
from kibitz.scene import BoardView, Counter, Panel, Row, Token
from support import FIXTURES

TOP = (
    "from dataclasses import dataclass, replace; from kibitz.scene import *; B = Grid(3, 3); "
    'M = Map({"Mill": "Quay, Fort", "Quay": "Fort"}); A1, B1, C1 = B.rows[0]; '
    'Unit = dataclass(type("Unit", (), {"__annotations__": {"owner": Seat, "at": Cell | None}})); '
    'Man = NamedTuple("Man", [("side", Seat), ("rank", str), ("power", int), ("tired", bool)])'
)
WAIT = """
    @move
    def wait(self, seat: Seat):
        self.ask(seat)
"""
PLACE = """
    stones: On[B, Seat | None] = public()
    bombs: PerSeat[Cells] = private()
    def free(self, seat):
        return self.stones.empty
    @move(cell=free, announced=True)
    def place(self, seat: Seat, cell: Cell):
        self.stones[cell] = seat
        self.stones[B["c3"]] = None
        self.ask(self.left_of(seat))
    @move(source=B.cells, target=free)
    def shift(self, seat: Seat, source: Cell, target: Cell):
        self.stones.move(source, target)
        self.ask(self.left_of(seat))
    @move(cell=free)
    def bomb(self, seat: Seat, cell: Cell):
        self.bombs[seat] |= cell
        self.ask(self.left_of(seat))
    @move
    def race(self, seat: Seat):
        self.ask_sealed(self.seats, self.grab, then=self.go_on)
    @move(cell=free, announced=True)
    def grab(self, seat: Seat, cell: Cell):
        self.stones[cell] = seat
    def go_on(self):
        self.start()
    def start(self):
        self.ask(0, self.place, self.shift, self.bomb, self.race)
"""


@pytest.fixture
def laid(game_file):
    """A match with these fields, which `setup` has filled in."""

    def begin(fields, setup="pass", after=""):
        lines = "".join(f"    {line.strip()}\n" for line in fields.split(";"))
        path = game_file(f"{lines}    def setup(self):\n        {setup}{WAIT}", top=TOP)
        path.write_text(path.read_text() + after)
        return kibitz.new_match(path)

    return begin


def boards(match, viewer=0):
    return [part for part in match.observe(viewer).scene().parts if isinstance(part, BoardView)]


def lying(view):
    return {cell.name: list(tokens) for cell, tokens in view.tokens.items()}


def last(match, viewer):
    return [cell.name for cell in boards(match, viewer)[0].last]


def test_an_owner_and_a_count_are_one_token_and_words_on_every_cell_are_terrain(laid):
    match = laid(
        'x: On[M, int] = public({"Mill": 3, "Quay": 1})'
        '; y: On[M, Seat | None] = public({"Mill": 1})'
        '; z: On[M, Literal["bog", "hill"]] = public({"Fort": "hill"})'
        '; gold: On[M, int] = public({"Mill": 2}); roads: On[M.links, Seat | None] = public()',
        'self.roads[M.links["Mill-Quay"]] = 0',
    )
    (view,) = boards(match)
    assert lying(view) == {
        "Mill": [Token(1, count=3, note="x"), Token(None, "gold", count=2, mark=True)],
        "Quay": [Token(count=1, note="x")],
        "Mill-Quay": [Token(0)],
    }
    assert list(view.terrain.values()) == ["bog", "bog", "hill"]
    assert [type(part) for part in match.observe(0).scene().parts] == [BoardView, Panel, Panel]


@pytest.mark.parametrize(
    ("field", "setup", "tokens"),
    [
        ("On[B, str]", 'self.it[A1] = "X"', [Token(None, "X")]),
        ("On[B, int | None]", "self.it[A1] = 0", [Token(count=0)]),
        ("On[B, bool]", "self.it[A1] = True", [Token(None, "it")]),
        ("On[B, list[Seat]]", "self.it[A1] += [1, 0]", [Token(1), Token(0)]),
        ("On[B, PerSeat[int]]", "self.it[A1][1] = 4", [Token(1, count=4)]),
        ("On[B, tuple[Seat, int] | None]", "self.it[A1] = 1, 4", [Token(1, count=4)]),
        (
            "On[B, Man | None]",
            'self.it[A1] = Man(1, "spy", 2, True)',
            [Token(1, "spy", count=2, note="power, tired")],
        ),
        ("dict[Cell, Seat]", "self.it[A1] = 1", [Token(1)]),
        ("dict[Seat, Cell]", "self.it[seat := self.seats[1]] = A1", [Token(1)]),
        ("PerSeat[Cell]", "self.it[0] = self.it[1] = A1", [Token(0), Token(1)]),
        ("PerSeat[list[Cell]]", "self.it[1] += [A1, A1]", [Token(1), Token(1)]),
        ("PerSeat[Cells]", "self.it[1] |= A1", [Token(1)]),
        ("Cell | None", "self.it = A1", [Token(None, "it")]),
        ("Cells", "self.it |= A1", [Token(None, "it", mark=True)]),
        ("list[Unit]", "self.it.append(Unit(1, A1))", [Token(1)]),
    ],
)
def test_each_type_of_field_is_drawn_on_its_cell(laid, field, setup, tokens):
    (view,) = boards(laid(f"it: {field} = public()", setup))
    assert lying(view) == {"a1": tokens}


def test_a_piece_that_is_off_the_board_is_still_listed(laid):
    match = laid("units: list[Unit] = public()", "self.units += [Unit(0, A1), Unit(1, None)]")
    (listed,) = match.observe(0).scene().parts[1:-2]
    assert listed.entries == (("1", "owner Player 2, no at"),)


def test_a_tile_is_face_up_only_for_those_who_have_seen_it(laid):
    match = laid(
        "tiles: On[B, Pile] = hidden(); bag: Pile = hidden()",
        "self.bag.fill(STANDARD_DECK); self.bag.shuffle(); self.bag.deal(self.tiles[A1], 1); "
        "self.tiles[A1].show(to=0)",
    )
    assert lying(*boards(match, 0)) == {"a1": [Token(card=match.state.game.tiles[0].top)]}
    assert lying(*boards(match, 1)) == {"a1": [Token(face_down=True)]}
    assert not any(isinstance(part, Row | Counter) for part in match.observe(0).scene().parts)


def test_a_grid_with_only_per_seat_fields_is_a_board_for_each_seat_that_can_be_seen(laid):
    match = laid(
        "fleet: PerSeat[On[B, bool]] = private()", "self.fleet[0][A1] = self.fleet[1][B1] = True"
    )
    assert [(v.seat, v.label, list(lying(v))) for v in boards(match, 1)] == [(1, "B", ["b1"])]
    assert [lying(view) for view in boards(match, None)] == [{}]
    farms = laid("farms: PerSeat[On[B, int]] = public()")
    assert [view.seat for view in boards(farms, 1)] == [1, 0]


@pytest.mark.parametrize("shots", ["Cells", "list[Cell]", "set[Cell]"])
def test_a_rivals_sea_is_drawn_before_the_first_shot(laid, shots):
    match = laid(f"fleet: PerSeat[On[B, bool]] = private(); shots: PerSeat[{shots}] = public()")
    assert [view.seat for view in boards(match, 1)] == [1, 0]


def test_pieces_whose_kinds_are_private_meet_on_one_board():
    match = kibitz.new_match(FIXTURES / "banners.py", seed=1)
    for viewer in (0, 1, None):
        (view,) = boards(match, viewer)
        seen = {(c.row, one.owner, one.face_down) for c, (one,) in view.tokens.items()}
        assert seen == {(0, 0, viewer != 0), (4, 1, viewer != 1)}
        assert all(one.card is None for (one,) in view.tokens.values() if one.owner != viewer)


def test_a_seats_secret_ranks_join_its_pieces_on_a_shared_board(laid):
    match = laid(
        "side: On[B, Seat | None] = public({A1: 0, B1: 1}); rank: PerSeat[On[B, str]] = private()",
        'self.rank[0][A1], self.rank[1][B1] = "spy", "bomb"',
    )
    assert lying(*boards(match, 0)) == {"a1": [Token(0, "spy")], "b1": [Token(1)]}
    assert lying(*boards(match, None)) == {"a1": [Token(0)], "b1": [Token(1)]}


@pytest.mark.parametrize("holder", ["{}", "PerSeat[{}]"])
def test_a_word_that_stands_for_no_piece_is_not_drawn(laid, holder):
    kinds = holder.format('On[B, Literal["none", "king"]]')
    match = laid(
        f"side: On[B, Seat | None] = public({{A1: 0}}); kind: {kinds} = public()",
        f'self.kind{"[0]" * ("Seat" in holder)}[A1] = "king"',
    )
    (view,) = boards(match)
    assert (lying(view), view.terrain) == ({"a1": [Token(0, "king")]}, {})


def test_two_boards_are_each_named_after_their_constant(laid):
    match = laid("town: On[B, int] = public(); coast: PerSeat[On[M, int]] = public(1)")
    assert [(view.label, len(view.tokens)) for view in boards(match)] == [("B", 0), ("M", 3)]


def test_a_board_with_only_pawns_has_a_title_too(game_file):
    fields = f"    at: PerSeat[Cell] = public(SCORE_TRACK[0]){WAIT}"
    match = kibitz.new_match(game_file(fields, top=f"{TOP}; SCORE_TRACK = Route(9)"))
    assert [view.label for view in boards(match)] == ["Score track"]


def test_a_shared_cell_is_a_mark_beside_a_piece(laid):
    match = laid(
        "side: On[B, Seat | None] = public({A1: 1}); latest: Cell | None = public()",
        "self.latest = A1",
    )
    assert lying(*boards(match)) == {"a1": [Token(1), Token(None, "latest", mark=True)]}


def test_symbols_do_not_depend_on_what_else_is_on_the_board(laid):
    fields = 'it: On[B, Literal["field", "forest"] | None] = public()'
    fields += "; a: Cells = public(); b: Cells = public()"

    def symbols(setup):
        return {words: span.text for span, words in BoardText(*boards(laid(fields, setup))).key}

    first = 'self.it[A1] = "forest"; self.b |= C1'
    assert symbols(first) == {"forest": "o", "b": "!"}
    later = symbols(f'{first}; self.it[B1] = "field"; self.a |= B1')
    assert later == {"field": "f", "forest": "o", "a": "*", "b": "!"}


def test_a_scene_can_take_the_default_board_and_change_it(laid):
    own = (
        'def scene(game, viewer):\n    return Scene([replace(default_board(game, B), label="Sea")])'
    )
    (view,) = boards(laid("ships: On[B, Seat | None] = public({A1: 1})", after=own))
    assert (view.label, lying(view)) == ("Sea", {"a1": [Token(1)]})
    with pytest.raises(RulesError, match="2 boards; say which"):
        boards(laid("ships: Cells = public()", after=own.replace("game, B", "game")))


def test_the_last_move_is_what_the_viewer_knows_of_it(game_file):
    match = kibitz.new_match(game_file(PLACE, top=TOP))
    assert last(match, 0) == []
    match.play(0, "place c3")
    assert last(match, 1) == last(match, None) == ["c3"]
    match.play(1, "place b2")
    assert last(match, 0) == ["b2"]
    match.play(0, "bomb a1")
    assert (last(match, 0), last(match, 1), last(match, None)) == (["a1"], [], [])
    match.play(1, "shift b2 a1")
    assert last(match, 0) == last(match, 1) == ["b2", "a1"]
    match.play(0, "shift c1 c2")  # Nothing was there, so nobody else saw anything.
    assert (last(match, 0), last(match, 1)) == (["c1", "c2"], [])


def test_a_sealed_move_is_marked_only_for_its_own_seat_until_all_are_in(game_file):
    match = kibitz.new_match(game_file(PLACE, top=TOP))
    match.play(0, "race")
    match.play(1, "grab a1")
    assert (last(match, 0), last(match, 1), last(match, None)) == ([], ["a1"], [])
    match.play(0, "grab b1")
    assert last(match, None) == ["b1", "a1"]


def test_a_sealed_shot_is_marked_on_the_board_that_it_is_aimed_at(game_file):
    body = """
        shots: PerSeat[On[B, bool]] = public()
        def untried(self, seat):
            return self.shots[self.left_of(seat)].empty
        @move(cell=untried)
        def fire(self, seat: Seat, cell: Cell): ...
        def start(self):
            self.ask_sealed(self.seats, self.fire, then=self.start)
    """
    match = kibitz.new_match(game_file(body, top=TOP), players=2)
    match.play(0, "fire b2")
    marks = [{one.seat: list(map(str, one.last)) for one in boards(match, seat)} for seat in (0, 1)]
    assert marks == [{0: [], 1: ["b2"]}, {0: [], 1: []}]


GRID, OTHER = Grid(2, 2), Grid(2, 2)


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: BoardView(GRID, {}), "a label and then a board"),
        (lambda: BoardView("", GRID, {"a1": Token(0)}), r"write BOARD\['a1'\]"),
        (lambda: BoardView("", GRID, {OTHER[0]: Token(0)}), "of another board"),
        (lambda: BoardView("", GRID, {GRID[0]: Seat(0)}), r"as in Token\(seat\)"),
        (lambda: BoardView("", GRID, None), "What the viewer does not know is None"),
        (lambda: Token("king"), "owner of a Token is a seat or None"),
        (lambda: Token(0, count="3"), "a whole number"),
    ],
)
def test_a_mistake_in_a_board_part_says_how_to_mend_it(make, error):
    with pytest.raises(RulesError, match=error):
        make()
