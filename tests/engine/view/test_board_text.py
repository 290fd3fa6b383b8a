"""Boards as text."""

import pytest

from kibitz import Card, Grid, HexGrid, Map, Route
from kibitz.engine.view.board_text import BoardText, plain
from kibitz.engine.view.board_words import contents_words, listing, places_of, unlisted_sentence
from kibitz.scene import BoardView, Token


def view_of(board, tokens, last=(), **more):
    lying = {board[name]: token for name, token in tokens.items()}
    return BoardView("Board", board, lying, last=[board[name] for name in last], **more)


def drawn(view, width=80):
    return plain(BoardText(view).lines(width)).splitlines()


def key(view):
    return {span.text: words for span, words in BoardText(view).key}


def test_squares_have_coordinates_holes_and_a_mark_before_the_last_move():
    view = view_of(Grid(3, 2, holes="b2"), {"a1": Token(0), "c2": Token(1)}, ["c2"])
    assert drawn(view) == ["  a b c", "2 .  >O", "1 X . ."]
    assert key(view) == {"X": "Player 1", "O": "Player 2"}
    assert BoardText(view).notes == ["Last move: c2."]


def test_each_row_of_hexes_is_named_at_both_ends():
    assert drawn(view_of(HexGrid(radius=1), {"b2": Token(2)})) == [
        "    a b",
        " a3 . . b3",
        "a2 . A . c2",
        " b1 . . c1",
        "    b c",
    ]


def test_a_route_wraps_and_shows_every_pawn_on_a_space():
    view = view_of(Route(7), {"2": [Token(0), Token(1)]})
    assert drawn(view, 16) == [" 1  2  3  4  5", " .  XO .  .  .", " 6  7", " .  ."]


def test_kinds_counts_tiles_marks_and_ground_each_have_a_symbol():
    board = Grid(4, 1)
    tokens = {
        "a1": Token(0, "king"),
        "b1": Token(1, "knight", count=2, note="lives"),
        "c1": [Token(card=Card("Ruin")), Token(None, "burnt", mark=True)],
        "d1": Token(face_down=True),
    }
    view = view_of(board, tokens, terrain={board["a1"]: "```\x1b水"})
    assert drawn(view)[1] == "1 aXk On2 r*  ?"
    assert key(view) == {
        "X": "Player 1",
        "O": "Player 2",
        "k": "king",
        "n": "knight",
        "n1, n2...": "lives",
        "r": "Ruin",
        "*": "burnt",
        "?": "face down",
        "a": "```\x1b水",
    }


def test_what_a_symbol_cannot_show_is_listed_below():
    tall = [Token(seat) for seat in (0, 1, 1, 0, 1)]
    view = view_of(Grid(2, 1), {"a1": tall, "b1": Token(0, note="asleep")})
    assert drawn(view)[1] == "1 O+ X"
    assert BoardText(view).notes == [
        "a1: Player 1, Player 2 x2, Player 1, Player 2; b1: Player 1 (asleep)."
    ]


def test_more_kinds_than_there_are_letters_are_all_named():
    board = Grid(6, 6)
    view = BoardView("", board, {cell: Token(None, f"kind {cell}") for cell in board})
    said = " ".join([*key(view).values(), *BoardText(view).notes])
    assert all(f"kind {cell}" in said for cell in board)


@pytest.mark.parametrize("token", [Token(0), Token(0, count=12)])
@pytest.mark.parametrize("board", [Grid(19, 19), Grid(30, 3), HexGrid(19, 9, outline="rhombus")])
def test_a_wide_board_is_cut_into_bands_that_fit_and_keep_every_cell(board, token):
    text = BoardText(BoardView("", board, dict.fromkeys(board, token)))
    for width in (20, 39, 40, 41, 80):
        lines = plain(text.lines(width))
        assert max(map(len, lines.splitlines())) <= width
        assert lines.count("X") == len(board)


def test_a_map_is_a_list_of_places():
    board = Map({"Mill": "Quay, Fort"}, regions={"coast": "Quay"})
    view = BoardView("Land", board, {board["Quay"]: Token(1, count=3), board.links[0]: Token(0)})
    assert list(map(str, places_of(view, full=False))) == [
        "Mill. To Quay, Fort.",
        "Quay (coast): Player 2 x3. To Mill.",
        "Fort. To Mill.",
    ]
    assert listing(view, full=False) == ["Land: Player 1: Mill-Quay; Player 2 x3: Quay."]
    assert listing(view, full=True)[1:] == ["Ground: coast: Quay.", "Links: Mill to Quay, Fort."]


def test_a_large_map_lists_only_the_places_in_use_unless_asked():
    view = view_of(Map({f"P{n}": f"P{n + 1}" for n in range(29)}), {"P3": Token(0)})
    places = places_of(view, full=False)
    assert list(map(str, places)) == ["P3: Player 1."]
    assert unlisted_sentence(view, places) == ["Empty places that are not listed: 29."]
    assert len(places_of(view, full=True)) == 30


def test_attributes_are_told_for_grids_and_maps():
    grid = view_of(Grid(3, 1, attributes={"toll_price": {"a1 c1": 0, "b1": 2}}), {})
    assert BoardText(grid).notes == ["Toll price: 0 at a1, c1; 2 at b1."]
    land = view_of(Map({"Mill": "Quay"}, attributes={"price": {"Mill": 3}}), {})
    assert list(map(str, places_of(land, full=False))) == [
        "Mill (price 3). To Quay.",
        "Quay. To Mill.",
    ]
    assert "Price: 3 at Mill." in listing(land, full=False)


def test_a_pieces_own_number_is_not_told_as_so_many_pieces():
    tired, wounded = Token(0, "knight", note="tired"), Token(1, "archer", count=2, note="health")
    assert contents_words([tired, tired, wounded]) == (
        "knight x2 (Player 1, tired), archer (Player 2, 2 health)"
    )
