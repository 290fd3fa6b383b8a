"""The printed board and pieces agree with each other, and with the rules."""

import itertools
import math

import pytest

from kibitz.engine.loader.pictures import folder_of
from kibitz.engine.loader.registry import find_game
from kibitz.engine.view.design_elements import Rectangle
from kibitz.printing.board_design import BoardDesign
from kibitz.printing.figures import TOKEN
from kibitz.printing.inventory import components, opening_layout
from kibitz.printing.settings import PrintJob, PrintSettings
from kibitz.printing.survey import Piece, survey_of

ROADS = """
    bridges: On[BOARD.links, Seat | None] = public()
    salt: On[BOARD, int] = public(1)
    def start(self):
        self.salt[BOARD[self.roll_die(2) - 1]] += 1
        self.ask(self.seats[0])
    def free(self, seat):
        return self.bridges.empty
    @move(link=free)
    def build(self, seat: Seat, link: Cell):
        self.bridges[link] = seat
        if self.roll_die(2) == 1 or len(self.bridges.occupied) == 3:
            self.end("done", winners=[seat])
        else:
            self.ask(self.left_of(seat))
"""


def job_for(path):
    loaded = find_game(path)
    options = loaded.spec.checked_options(None)
    return PrintJob(loaded, 2, options, folder_of(loaded), PrintSettings())


@pytest.fixture
def roads(game_file):
    def job(gap=6):
        places = {"A": (0, 0), "B": (gap, 0), "C": (20, 0), "D": (30, 0), "E": (40, 0)}
        places |= {"F": (50, 0), "G": (60, 0)}
        top = f"BOARD = Map({dict(itertools.pairwise(places))}, positions={places})"
        return job_for(game_file(ROADS, top=top, head="players=2"))

    return job


@pytest.mark.parametrize("gap", [6, 1.8])
def test_every_link_has_room_for_a_road(roads, gap):
    job = roads(gap)
    board = BoardDesign(job, survey_of(job).boards[0])
    places = [one.box for one in board.design().elements if isinstance(one, Rectangle)]
    assert (len(places), board.short_links) == (7, [])
    for one, other in itertools.pairwise(places):
        assert math.floor(other.x - one.x - one.width) >= TOKEN


def test_a_link_that_cannot_have_room_is_named(roads):
    job = roads(0.1)
    assert BoardDesign(job, survey_of(job).boards[0]).short_links == ["A-B"]


def test_what_start_adds_to_by_chance_is_shown_as_it_was_before(roads):
    job = roads()
    (board,) = survey_of(job).boards
    assert [[one.count for one in tokens] for tokens in board.tokens.values()] == [[1]] * 7
    assert "Chance then changes the **salt** before" in opening_layout(job)[1]


def test_pieces_are_named_after_their_field_and_spares_are_told_apart(roads):
    listed = " ".join(components(roads())).replace("\\", "")
    assert "bridges ×2 (+2 spare)" in listed


def test_there_are_pieces_enough_to_promote_every_man(game_file):
    body = """
        men: On[BOARD, Man | None] = public({"a1 b1 c1 d1": Man(0, "man"), "e1": Man(0, "king")})
        @move
        def crown(self, seat: Seat):
            self.men[BOARD["a1"]] = Man(seat, "king")
            self.end("crowned", winners=[seat])
    """
    man = "NamedTuple('Man', [('owner', Seat), ('kind', Literal['man', 'king'])])"
    path = game_file(body, top=f"BOARD = Grid(5, 2); Man = {man}", head="players=2")
    survey = survey_of(job_for(path))
    assert (survey.needed[Piece(0, "king")], survey.pieces[Piece(0, "king")]) == (2, 5)
