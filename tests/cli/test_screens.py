"""How `kibitz play` lays out a table and its moves."""

import re

import pytest

from kibitz.engine.loader.registry import built_in_names
from support import FIXTURES, MARKET, WRECKERS

GOAT = f"play {FIXTURES / 'goat_path.py'} --bots human,human"


def test_the_goal_comes_first_and_help_repeats_it(kibitz_):
    before, _, after = kibitz_(GOAT, "help").out.partition("> help")
    assert before.splitlines()[1] == "Goal: Do not reach the gate."
    assert "Goal: Do not reach the gate." in after


def test_a_long_menu_is_summarised_until_the_player_looks(kibitz_):
    before, _, after = kibitz_(GOAT, "look").out.partition("> look")
    assert "walk 1..60\n" in before
    assert "If you walk 60: You lose." in before
    assert all(f"{n}) walk {n} " in " ".join(after.split()) for n in range(1, 61))


def test_a_short_screen_says_which_spaces_cannot_be_named(kibitz_, monkeypatch):
    for name, value in {
        "FORCE_COLOR": "1",
        "TERM": "xterm",
        "NO_COLOR": "1",
        "LINES": "24",
    }.items():
        monkeypatch.setenv(name, value)
    out = kibitz_("play bailout --seed 1 --bots human,human", "bail board").out
    words = " ".join(re.sub(r"\x1b\[[0-9;]*m", "", out).split())
    assert "Name any on the board. `look`" in words
    assert "Name any on the board but Park Place and Boardwalk. `look`" in words


def test_a_paper_is_drawn_unless_the_story_has_just_told_it(kibitz_):
    before, _, after = kibitz_(GOAT, "walk 25", "look").out.partition("> look")
    assert "Path\n  ..G" in before
    assert "News" not in before
    assert "News\n  The goat is on 25." in after


@pytest.mark.parametrize("game", [*built_in_names(), MARKET, WRECKERS], ids=lambda game: game[-12:])
def test_a_narrow_screen_loses_nothing(kibitz_, monkeypatch, game):
    def table_words(columns):
        monkeypatch.setenv("COLUMNS", str(columns))
        out = kibitz_(f"play {game} --players 4 --seed 1 --bots random", "1", "1").out
        screens = out.partition("Saved.")[0]
        assert max(map(len, screens.splitlines())) <= columns
        return {word for word in screens.split() if any(map(str.isdigit, word))}

    assert table_words(40) == table_words(80)
