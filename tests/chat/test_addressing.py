"""A private message goes to the player who was named, or to nobody."""

import pytest

from hosts import new_table
from kibitz.chat.commands.recipients import desk_command, seat_at_start, seat_named
from kibitz.util.errors import KibitzError

NAMES = ["Red", "Red Fox", "1", "Brisk"]  # the last is shown as Brisk (2), since Brisk is a nation


@pytest.fixture(scope="module")
def table():
    return new_table("nuke-nations", NAMES)


@pytest.fixture(scope="module")
def desk():
    return new_table("un-desk", ["Uma", "Red", "Red Fox", "All Stars"])


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("red hello", (0, "hello")),
        ("Red: Fox lies", (0, "Fox lies")),
        ("Red, Fox lies", (0, "Fox lies")),
        ("RED  fox: hello", (1, "hello")),
        ("Red Foxes lie", (0, "Foxes lie")),
        ("brisk 3 missiles", (1, "3 missiles")),
        ("Brisk (2): hello", (3, "hello")),
        ("Aurel (Red) hello", (0, "hello")),
        ("3 hello", (2, "hello")),
        ("Player 1: hello", (0, "hello")),
    ],
)
def test_a_line_with_one_reading(table, line, read):
    assert seat_at_start(table, line) == read


@pytest.mark.parametrize("line", ["Red Fox lies", "Red Fox, hi", "1 hi", "1: hi", "Brisk (2) hi"])
def test_a_line_with_two_readings_is_refused(table, line):
    with pytest.raises(KibitzError, match=r"could mean .* or .*nothing was sent"):
        seat_at_start(table, line)


def test_a_name_by_itself_must_be_whole(table):
    names = ["red", " Red  Fox ", "3", "Brisk", "brisk (2)", "Player 1"]
    assert [seat_named(table, name) for name in names] == [0, 1, 2, 1, 3, 0]
    for name in ("Red F", "Red Fox lies", "", "1"):
        with pytest.raises(KibitzError, match="could mean" if name == "1" else "Name a player"):
            seat_named(table, name)


@pytest.mark.parametrize(
    ("line", "passed_on"),
    [
        ("report Red: Fox lies", "report 1: Fox lies"),
        ("Report red fox: Hello.\nBye.", "Report 2: Hello.\nBye."),
        ("secret set All Stars: gold 5", "secret set 3: gold 5"),
        ("secret set all gold 5", "secret set all gold 5"),
        ("secret set all: Stars 5", "secret set all: Stars 5"),
        ("bulletin Red Fox lies", "bulletin Red Fox lies"),
    ],
)
def test_the_desk_is_given_the_players_number(desk, line, passed_on):
    assert desk_command(desk, line) == passed_on


@pytest.mark.parametrize(
    "line", ["report Red Fox lies", "secret add Red Fox furs 5", "secret set All Stars gold 5"]
)
def test_the_desk_guesses_no_player(desk, line):
    with pytest.raises(KibitzError, match="could mean"):
        desk_command(desk, line)
