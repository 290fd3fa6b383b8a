"""What an observation makes of a designer's scene."""

import pytest

import kibitz
from kibitz import STANDARD_DECK, Seat
from kibitz.scene import Chips, Counter, Dice, Panel, Paper, Row, Space, Stack, Track

MOVES = """
    @move
    def stay(self, seat):
        "Do nothing."
        self.ask(0)
    @move
    def go(self, seat):
        "Leave."
        self.end("leaving", winners=[])
"""
ACE = STANDARD_DECK["AS"]


@pytest.fixture
def match_with(game_file):
    """A match whose scene is given these keywords. Seat 0 is to move."""

    def new(keywords):
        top = f"from kibitz.scene import *; scene = lambda game, viewer: Scene([], {keywords})"
        return kibitz.new_match(game_file(MOVES, top=top))

    return new


def test_notes_and_marks_may_be_functions_that_only_a_mover_pays_for(match_with, capsys):
    match = match_with(
        "notes=lambda: print('notes') or {'go': 'Costs 2.', 'fly': 'Not a move.'}, "
        "marks=lambda: print('marks') or {'go': {STANDARD_DECK['AS']: 'lost'}, 'fly': {}}"
    )
    for viewer in (None, 1):
        scene = match.observe(viewer).scene()
        assert (scene.notes, scene.marks) == ({}, {})
    assert capsys.readouterr().out == ""
    scene = match.observe(0).scene()
    assert scene.notes == {"stay": "Do nothing.", "go": "Costs 2."}
    assert scene.marks == {"go": {ACE: "lost"}}
    assert capsys.readouterr().out.split() == ["notes", "marks"]


@pytest.mark.parametrize("keyword", ["notes", "marks"])
def test_a_fault_in_such_a_function_is_blamed_on_its_line(match_with, keyword):
    seen = match_with(f"{keyword}=lambda: 1 // 0").observe(0)
    with pytest.raises(kibitz.KibitzError, match=r"^mine\.py, line 2: ZeroDivisionError"):
        seen.scene()


def test_a_note_on_a_move_may_be_a_number(match_with):
    assert match_with("notes={'go': 2}").observe(0).scene().notes["go"] == "2"


@pytest.mark.parametrize(
    ("given", "text"), [(Seat(0), "Player 1"), (ACE, "AS"), (21, "21"), (None, ""), (False, "")]
)
def test_a_parts_words_are_made_text_for_the_front_ends(given, text):
    parts = [Row(given, []), Stack(given, 1), Counter(given, 1), Chips(given, 1)]
    parts += [Dice(given, []), Track(given, 1, 2), Paper(given, [])]
    assert [part.label for part in parts] == [text] * len(parts)
    assert Row("Hand", [], note=given).note == Space("Go", note=given).note == text
    assert Panel(0, [], given).status == text


@pytest.mark.parametrize("given", ["Calm\n21", ["Calm", 21], iter(["Calm", "21"])])
def test_a_papers_lines_may_be_one_text_or_any_values(given):
    assert Paper("News", given).lines == ("Calm", "21")
