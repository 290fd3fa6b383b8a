"""What a game can say to teach itself: its goal, how to play, and warnings about moves."""

import re
from pathlib import Path

import pytest

import kibitz
from kibitz.engine.loader.registry import find_game
from kibitz.web.games import box_json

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


def test_the_manual_s_example_warns_of_the_winning_move(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "scenes.md").read_text(encoding="utf-8")
    (tmp_path / "dare.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    match = kibitz.new_match(tmp_path / "dare.py", 2, 1, position={"points": [25, 0], "pot": 5})
    assert (
        match.observe(0).scene().notes["hold"] == "+5 points. Your turn ends. This ends the game."
    )
    match.play(0, "hold")
    assert match.result.winners == (0,)


def test_a_warning_ends_the_note_of_its_move_so_that_every_front_end_gives_it(game_file):
    warnings = {"go": "This ends the game.", "stay": "", "fly": "Not a move."}
    top = f"from kibitz.scene import *; scene = lambda game, viewer: Scene([], {warnings=})"
    match = kibitz.new_match(game_file(MOVES, top=top))
    scene = match.observe(0).scene()
    assert scene.warnings == {"go": "This ends the game."}
    assert scene.notes == {"stay": "Do nothing.", "go": "Leave. This ends the game."}
    assert match.observe(1).scene().warnings == {}


@pytest.mark.parametrize(
    ("keywords", "goal", "steps"),
    [
        ("", "", ["Stay: Do nothing.", "Go: Leave."]),
        ("goal='Get out.', how_to_play=['Wait.', 'Go.']", "Get out.", ["Wait.", "Go."]),
        ("how_to_play='Just go.'", "", ["Just go."]),
    ],
)
def test_a_game_may_give_its_goal_and_how_to_play(game_file, keywords, goal, steps):
    described = box_json(find_game(game_file(MOVES, head=f"players=2, {keywords}")))
    assert (described["goal"], list(described["how_to_play"])) == (goal, steps)


@pytest.mark.parametrize("keyword", ["goal", "how_to_play"])
def test_a_goal_and_how_to_play_must_be_text(game_file, keyword):
    with pytest.raises(kibitz.KibitzError, match=f"`{keyword}` is a sentence in quotes"):
        find_game(game_file(MOVES, head=f"players=2, {keyword}=100"))
