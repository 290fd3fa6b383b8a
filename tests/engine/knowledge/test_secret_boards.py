"""What each seat knows of a board that has secrets on it."""

import pytest

import kibitz
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.play.disclosure import disclosure_test
from kibitz.engine.play.state import State
from support import FIXTURES, assert_card_trackers_agree, lockstep

BANNERS, FLEETS, MANHUNT = (FIXTURES / f"{name}.py" for name in ("banners", "fleets", "manhunt"))
ARMIES = [
    {"a3": "Red Knight", "b1": "Red Banner", "c1": "Red Scout", "d1": "Red Guard"},
    {"a4": "Blue Scout", "b5": "Blue Banner", "c5": "Blue Knight", "d5": "Blue Guard"},
]


def seen(match, seat, field):
    return match.observe(seat).to_json()["view"][field]


def test_a_piece_that_has_been_shown_is_remembered_as_it_moves():
    match = kibitz.new_match(BANNERS, position={"pieces": ARMIES})
    assert seen(match, 1, "pieces")[0] == {cell: [None] for cell in ARMIES[0]}
    for seat, move in [(0, "march a3 a4"), (1, "march d5 d4"), (0, "march a4 a5")]:
        match.play(seat, move)
    for viewer in (1, None):
        known = {"b1": [None], "c1": [None], "d1": [None], "a5": ["Red Knight"]}
        assert seen(match, viewer, "pieces")[0] == known


def test_a_secret_fleet_is_in_no_other_seats_view_or_history():
    match = kibitz.new_match(FLEETS)
    match.play(0, "launch c3")
    assert seen(match, 0, "boats") == [{"c3": True}, None]
    for viewer in (1, None):
        told = match.observe(viewer).to_json()
        assert "c3" not in str([told["view"], told["history"], told["log"]])


def disclosure_of(match, seat, text):
    judge, move = disclosure_test(match.state, match.state.game.seats[seat]), match.read(seat, text)
    match.play(seat, text)
    return judge(move)


def test_only_a_move_that_used_anothers_secret_is_beyond_undoing():
    match = kibitz.new_match(FLEETS, position={"launched": [2, 2]})
    moves = [(0, "launch a1"), (1, "launch b1"), (0, "fire c3")]
    assert [disclosure_of(match, *move) for move in moves] == ["own", "own", "secret"]
    match = kibitz.new_match(BANNERS, position={"pieces": ARMIES})
    moves = [(0, "march d1 d2"), (1, "march a4 a3")]
    assert [disclosure_of(match, *move) for move in moves] == ["own", "secret"]


def test_an_imagined_fleet_fits_what_the_seat_knows():
    position = {"launched": [3, 3], "boats": [{"a1": True}, {"a1 b1 c1": True}]}
    match = kibitz.new_match(FLEETS, position=position | {"hits": [[], "a1"], "misses": [[], "d4"]})
    worlds = [State.filled_in(match.state.view(0), [], FastRandom(n)).game for n in range(9)]
    fleets = {frozenset(map(str, world.boats[1].occupied)) for world in worlds}
    assert len(fleets) > 1
    assert all(len(fleet) == 3 and "a1" in fleet and "d4" not in fleet for fleet in fleets)


def test_secret_dice_on_a_board_need_no_guess(game_file):
    body = """
        gold: On[BOARD, int] = hidden()
        def setup(self):
            for cell in BOARD:
                self.gold[cell] = self.roll_die()
        @move
        def dig(self, seat: Seat, cell: Cell):
            self.end("dug", winners=[seat] * (cell in self.gold.where(6)))
    """
    match = kibitz.new_match(game_file(body, top="BOARD = Grid(5, 5)"))
    world = State.filled_in(match.state.view(0), [], FastRandom(1)).game
    assert set(world.gold) == {1, 2, 3, 4, 5, 6}


def test_an_error_names_the_cell_of_a_pile(game_file):
    body = """
        tiles: On[BOARD, Pile] = hidden()
        @move
        def dig(self, seat: Seat, cell: Cell):
            self.say(self.tiles[cell].top)
    """
    with pytest.raises(kibitz.KibitzError, match="`tiles` on b2 is empty"):
        kibitz.new_match(game_file(body, top="BOARD = Grid(2, 2)")).play(0, "dig b2")


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["banners", "beacons", "fleets", "manhunt"])
def test_compiled_rules_and_bots_play_it_too(name):
    both, bot = lockstep(FIXTURES / f"{name}.py"), kibitz.new_bot("search:20", 0)
    while waiting := both.match.state.to_act:
        legal = {str(move): move for move in both.legal_moves(waiting[0])}
        both.play(waiting[0], legal[bot.choose(both.match.observe(waiting[0]))])
    if name == "banners":
        assert_card_trackers_agree(both.match)
    assert both.match.result
