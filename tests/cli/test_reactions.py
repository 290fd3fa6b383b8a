"""At one keyboard, nobody is singled out for holding a reaction."""

import json
from pathlib import Path

from kibitz import new_match
from kibitz.terminal import offers
from support import EXAMPLES, FIXTURES

FOOD_FIGHT, QUIZ = EXAMPLES / "food_fight.py", FIXTURES / "quiz_night.py"


def seed_where(holds):
    def hands(seed):
        return new_match(FOOD_FIGHT, 2, seed).position()["hand"]

    return next(seed for seed in range(500) if "Bun" in hands(seed)[0] and holds(hands(seed)[1]))


def after_a_bun(kibitz_, holds, *typed):
    line = f"play {FOOD_FIGHT} --seed {seed_where(holds)} --bots human:Ann,human:Bo"
    return kibitz_(line, "bun", *typed).out.partition("Ann> bun")[2]


def test_the_room_is_asked_in_the_same_way_whoever_holds_what(kibitz_):
    tests = (lambda hand: "Whistle" in hand), (lambda hand: "Whistle" not in hand)
    had, had_not = (after_a_bun(kibitz_, holds, "").partition("──")[0] for holds in tests)
    assert had == had_not
    assert "Does Bo want to react?" in had


def test_whoever_speaks_up_is_given_the_keyboard(kibitz_):
    out = after_a_bun(kibitz_, lambda hand: "Whistle" in hand, "bo", "whistle", "")
    assert "Cancel the Bun?" in out
    assert "The Bun was cancelled." in out


def test_one_person_is_never_asked_only_to_pass(kibitz_):
    out = kibitz_(f"play {FOOD_FIGHT} --seed 3 --players 3 --bots random", *["1"] * 200).out
    assert "Game over" in out
    assert "2) pass" in out
    assert "1) pass" not in out


def test_bots_take_the_same_time_whether_or_not_they_have_a_choice(monkeypatch):
    slept = []
    monkeypatch.setattr(offers.time, "sleep", slept.append)
    assert offers.in_fixed_time({1: lambda: "pass"}, 2, may_overrun=True) == {1: "pass"}
    assert offers.in_fixed_time({}, 2, may_overrun=True) == {}
    assert slept == [2.5, 2.5]


def test_choices_take_short_answers_and_are_not_listed_as_moves(kibitz_):
    typed = ["help", "begin", "1", "coins", "3", "12", "y", "bot 3", "2", "1", "1", "1"]
    out = kibitz_(f"play {QUIZ} --seed 1 --bots random --save g.json", *typed).out
    assert "1) Coins  2) Cards" in out
    assert "choose OPTION" not in out
    moves = [made["move"] for made in json.loads(Path("g.json").read_text())["moves"]]
    assert moves[1:6] == ["choose Ace", "choose coins", "choose 12", "yes", "choose 3"]
