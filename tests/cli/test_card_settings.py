"""`--set` and `--try` with a card's attribute, in the commands."""

import json
from pathlib import Path

import pytest

from kibitz.bots.learn import course
from kibitz.compiler.frontend.program import Program
from kibitz.engine.loader.registry import find_game
from kibitz.engine.loader.settings import with_settings

RULES = """
from kibitz import *
CARDS = read_cards("deck.csv")
TOTAL = sum(card.cost for card in CARDS)
class Bill(Game, players=2, cards=CARDS):
    deck: Pile = public()
    def setup(self):
        self.deck.fill(CARDS)
    @move
    def stop(self, seat):
        self.say(f"It cost {TOTAL}.")
        self.end("the bill")
    def score(self, seat):
        return TOTAL if seat else sum(card.cost for card in self.deck)
"""


@pytest.fixture(autouse=True)
def bill(tmp_path):
    (tmp_path / "deck.csv").write_text("Name,Count,Cost\nGolden Goose,2,3\nEgg,1,4\n")
    (tmp_path / "bill.py").write_text(RULES)
    return tmp_path / "bill.py"


@pytest.mark.parametrize("jobs", [1, 2])
def test_compiled_games_in_workers_have_the_change(kibitz_, jobs):
    line = f"simulate bill.py --games 2000 --jobs {jobs} --set golden-goose.cost=7"
    result = json.loads(kibitz_(f"{line} --json").out)
    assert result["mean_score"] == [18, 18]
    assert (result["options"], result["cards"]) == ({}, {"Golden Goose": {"cost": 7}})
    assert "Golden Goose.cost=7" in kibitz_(line).out


def test_a_saved_game_replays_against_the_unchanged_file(kibitz_):
    kibitz_("play bill.py --bots random --set Egg.cost=9 --save saved.json", "stop")
    assert json.loads(Path("saved.json").read_text())["options"] == {"Egg.cost": 9}
    assert "It cost 15." in kibitz_("replay saved.json --game bill.py").out


def test_rules_and_check_take_a_change(kibitz_):
    assert "cost 9" in kibitz_("rules bill.py --set Egg.cost=9").out
    assert "Did you mean Egg?" in kibitz_("check bill.py --set Eg.cost=9").err


def test_compare_names_the_change(kibitz_):
    line = "compare bill.py --try goldengoose.cost=7 --games 20 --bots search:2 --jobs 1"
    assert "A: bill.py\nB: bill.py, Golden Goose.cost=7\n" in kibitz_(line).out


def test_a_change_has_its_own_model_but_the_same_compiled_code(bill):
    bill.write_text(RULES.replace("return TOTAL", "return 0"))  # A lone number is compiled in.
    usual = find_game(bill)
    specs = usual.spec, with_settings(usual, {"Egg.cost": 9})[0].spec
    courses = (course.Course.of(spec, 2, spec.checked_options({}), 1) for spec in specs)
    assert len(set(map(course._key, courses))) == 2
    assert len({Program(spec).source for spec in specs}) == 1
