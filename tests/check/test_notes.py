"""Things that are no fault, but that a designer would want to know."""

import pytest

from kibitz.check import checker
from kibitz.engine.loader.registry import find_game

TOP = """from dataclasses import dataclass
BOARD = Grid({0}, {0})
class Man(NamedTuple):
    kind: str
@dataclass
class Ship:
    guns: int
    def __str__(self): return "a ship"
"""


@pytest.fixture
def notes(game_file, monkeypatch):
    monkeypatch.setattr(checker, "GAMES", 10)

    def notes(said, side=3, target="BOARD"):
        body = f"""
            def near(self, seat, source):
                return source.neighbours
            @move(source=BOARD, target={target}, announced=True)
            def go(self, seat: Seat, source: Cell, target: Cell):
                self.say(f"{said}")
                self.end("done", winners=[seat])
        """
        game = find_game(game_file(body, top=TOP.format(side), head="players=1"))
        one = checker.Checker(game, None, None)
        one.play_random_games()
        return " ".join(one.report.notes)

    return notes


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("{Man('king')} reached {target}.", "Give Man a `def __str__(self)`"),
        ("{[Ship(2)]} reached {target}.", "say `listed(items)`"),
        ("It rained.", "`go` is announced, but what is said during it never names the cell"),
    ],
)
def test_a_puzzling_story_is_noted(notes, said, advice):
    assert advice in notes(said)


def test_a_plain_story_is_not(notes):
    assert notes("{Ship(2)} reached {target}, at cost(x=1).") == ""


def test_a_move_from_anywhere_to_anywhere_is_noted(notes):
    assert "144 × 144 ways to choose `source` and `target`" in notes("{target}", 12)


def test_a_target_that_takes_the_source_is_not(notes):
    assert notes("{target}", 12, "near") == ""
