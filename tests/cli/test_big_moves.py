"""Every command takes a game whose moves are too big to list."""

import json
from pathlib import Path

import pytest

from support import FIXTURES

SWAP_MEET = FIXTURES / "swap_meet.py"
FIRST = """
class First:
    def choose(self, seen):
        return seen.legal_moves[0]
"""


def test_a_person_picks_by_number_and_goes_back(kibitz_):
    typed = ["20", "xyz", "undo", *["1"] * 8, "done", "pass"]
    out = kibitz_(f"play {SWAP_MEET} --seed 1 --bots random --save g.json", *typed).out
    assert "Add cards, or say done. `undo` goes back." in out
    assert "'xyz' is not one of the choices. Add cards." in out
    assert "Game over" in out
    laid = json.loads(Path("g.json").read_text())["moves"][0]["move"]
    assert len(laid.split()) == 1 + 8


@pytest.mark.statistical
def test_it_is_checked(kibitz_):
    code, out, _ = kibitz_(f"check {SWAP_MEET}")
    assert (code, "Bots played it" in out) == (0, True)


def test_a_bot_of_ones_own_is_asked_for_each_step(kibitz_):
    Path("first.py").write_text(FIRST)
    code, out, _ = kibitz_(f"simulate {SWAP_MEET} --bots first.py,random --games 2 --json")
    assert (code, json.loads(out)["games"]) == (0, 2)
