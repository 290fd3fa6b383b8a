"""Moves that name cells, as people type them and as records keep them."""

import pytest

import kibitz
from kibitz.engine.notation.move_list import summarise_moves
from support import EXAMPLES, refusal

TOWN = """BOARD = Map({"Old": "Harbour Mill, Dock", "Old Harbour": "Mill, Salt Mill, Dock 2"})"""
TWO_SEAS = "MINE, THEIRS = Grid(3, 3), Grid(4, 4)"


@pytest.fixture
def going(game_file):
    """Makes a match whose one move has these parts, and says which boards its cells were on."""

    def make(top, parts, ranges=""):
        names = ", ".join(part.partition(":")[0] for part in parts.split(", "))
        body = f"""
            last: str = public()
            def second(self, seat):
                return {ranges.partition("|")[2] or "[]"}
            @move({ranges.partition("|")[0]})
            def go(self, seat: Seat, {parts}):
                self.last = "/".join(str(one) for one in [{names}])
                self.ask(seat)
        """
        path = game_file(body, top=top, head="players=1")
        return kibitz.new_match(path), path

    return make


def reads(match, text):
    match.play(0, text)
    return match.position()["last"]


@pytest.mark.parametrize(
    "text", ["step c7 d6", "STEP C7 D6", "step c7-d6", "step c7d6", "step from c7 to d6"]
)
def test_a_step_is_typed_in_any_case_and_spacing(text):
    match = kibitz.new_match(EXAMPLES / "breakthrough.py")
    match.play(0, text)
    assert match.record()["moves"] == [{"seat": 0, "move": "step c7 d6"}]


def test_the_verb_can_be_left_out_and_a_column_can_stand_for_its_one_open_cell():
    pawns = kibitz.new_match(EXAMPLES / "breakthrough.py").observe(0)
    assert pawns.complete("c7-d6") == pawns.complete("c7d6") == "step c7 d6"
    with pytest.raises(kibitz.IllegalMove, match=r"be step c7 b6, step c7 c6 or step c7 d6\."):
        pawns.complete("step c7")
    assert kibitz.new_match(EXAMPLES / "connect_four.py").observe(0).complete("drop c") == "drop c1"


def test_an_unknown_cell_is_named(going):
    match = kibitz.new_match(EXAMPLES / "breakthrough.py")
    assert refusal(match, 0, "step c7 z9") == "'step c7 z9' is not a move: there is no cell z9."
    assert refusal(match, 0, "step c9 c8").endswith("there is no cell c9.")
    match, _ = going(TOWN, "a: Cell, b: Cell")
    assert refusal(match, 0, "go Dok Mill").endswith("there is no place dok. Did you mean Dock?")


def test_a_refusal_lists_only_a_few_cells(going):
    match, _ = going("BOARD = Grid(19, 19)", "cell: Cell", "cell=second|BOARD.cells - BOARD[0]")
    assert refusal(match, 0, "go a1").endswith(
        "the cell can't be a1, but could be b1, c1, d1, e1, f1, g1, h1 or 353 more."
    )


def test_spaces_that_are_numbers_do_not_run_together(going):
    match, _ = going("BOARD = Route(120)", "a: Cell, b: Cell", "a=second|BOARD.named('1 11')")
    assert [reads(match, text) for text in ("go 1 12", "go 11-2")] == ["1/12", "11/2"]
    assert refusal(match, 0, "go 1 121").endswith("there is no place 121.")
    match, _ = going("BOARD = Route(120)", "a: Cell")
    assert "is not a move" in refusal(match, 0, "go 1 2")


def test_a_link_is_named_by_its_ends_in_either_order(going):
    match, _ = going(TOWN, "road: Cell", "road=BOARD.links")
    for text in ("go Old Harbour-Salt Mill", "go salt mill old harbour"):
        assert reads(match, text) == "Old Harbour-Salt Mill"
    assert reads(match, "go Old-Harbour Mill") == "Old-Harbour Mill"
    assert reads(match, "go Old Harbour-Mill") == "Old Harbour-Mill"
    assert "could be" in refusal(match, 0, "go Old Harbour Mill")


def test_every_move_among_places_with_alike_names_replays_as_itself(going):
    match, path = going(TOWN, "a: Cell, b: Cell, n: int", "n=[2, 3]")
    moves = match.legal_moves(0)
    assert {"go Old, Harbour Mill 3", "go Old Harbour Mill 3", "go Old Dock, 2"} < set(moves)
    assert len({reads(match, move) for move in moves}) == len(moves) == 7 * 7 * 2
    assert kibitz.replay(match.record(), game=path).record() == match.record()
    assert reads(match, "go old harbour salt mill 3") == "Old Harbour/Salt Mill/3"


def test_words_that_can_be_split_in_two_ways_mean_the_legal_move(going):
    match, _ = going(TOWN, "a: Cell, b: Cell", "a=second|[BOARD['Old']]")
    assert reads(match, "go Old Harbour Mill") == "Old/Harbour Mill"
    assert match.observe(0).complete("old harbour mill") == "go Old, Harbour Mill"


def test_a_name_on_two_boards_means_the_cell_that_is_in_range(going):
    match, path = going(TWO_SEAS, "a: Cell, b: Cell", "a=MINE, b=second|THEIRS.bottom")
    assert reads(match, "go a1 a1") == "a1/a1"
    assert [len(cell.board) for cell in match.state.moves[0][1].values] == [9, 16]
    assert kibitz.replay(match.record(), game=path).position() == match.position()
    assert refusal(match, 0, "go a1 a2").endswith("the b must be a1, b1, c1 or d1.")


def test_a_big_move_on_two_boards_is_chosen_in_steps(going):
    top = "MINE, THEIRS = Grid(19, 19), Grid(19, 19)"
    match, _ = going(top, "a: Cell, b: Cell", "a=THEIRS, b=MINE")
    match.play(0, "go c3 ...")
    assert "go c3 s19" in match.legal_moves(0)
    assert reads(match, "go c3 s19") == "c3/s19"


def test_one_range_may_not_offer_two_cells_of_one_name(going):
    match, _ = going(TWO_SEAS, "a: Cell", "a=second|[MINE[0], THEIRS[0]]")
    with pytest.raises(kibitz.KibitzError, match="two cells named a1, of different boards"):
        match.legal_moves(0)


def test_a_run_of_cells_is_listed_by_its_ends(going):
    match, _ = going("BOARD = Grid(6, 2)", "cell: Cell", "cell=second|BOARD.cells - BOARD['c2']")
    assert summarise_moves(match.observe(0).moves) == "go a1..f1/a2/b2/d2/e2/f2"
    match, _ = going("BOARD = Route(30)", "cell: Cell")
    assert summarise_moves(match.observe(0).moves) == "go 1..30"


@pytest.mark.parametrize(
    ("units", "moves"),
    [
        ('Unit(0, "archer", A1), Unit(0, "", B1)', ["rest archer a1", "rest unit b1"]),
        (
            'Unit(0, "archer", A1), Unit(1, "archer", A1, 1, True)',
            ["rest Player 1 archer a1 hit points 3", "rest Player 2 archer a1 hit points 1 tired"],
        ),
        ('Unit(0, "archer", None),', ["rest Player 1 archer hit points 3"]),
    ],
)
def test_a_piece_with_no_name_is_spelt_in_words(game_file, units, moves):
    top = """
from dataclasses import dataclass
A1, B1 = Grid(2, 1)
@dataclass
class Unit:
    owner: Seat
    kind: str
    at: Cell | None
    hit_points: int = 3
    tired: bool = False
    """
    body = f"""
        units: list[Unit] = public()
        def setup(self): self.units = [{units}]
        @move(unit=units)
        def rest(self, seat: Seat, unit: Unit): self.ask(seat)
    """
    match = kibitz.new_match(game_file(body, top=top))
    assert match.observe(0).legal_moves == moves
    match.play(0, moves[-1])
    assert match.observe(0).history[-1].move == moves[-1]
