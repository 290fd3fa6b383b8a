"""Lines and the roster, with no server."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.chat.irc.lines import BURST, Throttle, pack_lines, room_for_text
from kibitz.chat.irc.roster import Roster


@given(st.lists(st.text() | st.sampled_from(["♠" * 300, "a\r\nQUIT", "\x01ACTION", "!op me"])))
def test_any_text_becomes_lines_that_fit_and_command_nothing(sentences):
    prefix = f":UN!~{'u' * 10}@{'h' * 63} PRIVMSG #games :"
    lines = pack_lines(sentences, room_for_text("UN", "#games"))
    for line in lines:
        assert len(f"{prefix}{line}\r\n".encode()) <= 512
        assert min(line) >= " "
        assert line[0] != "!"
    assert "".join(lines).count("♠") == "".join(sentences).count("♠")


def test_sentences_share_a_line_and_stay_whole():
    assert pack_lines(["One.", "Two", "Three.", "Four five."], 20) == [
        "One. Two - Three.",
        "Four five.",
    ]


def test_after_a_burst_lines_are_spaced():
    throttle = Throttle(2, lambda: 100.0)
    assert [throttle.delay() for _ in range(BURST + 2)] == [0] * BURST + [0.5, 1]


@pytest.mark.parametrize(("mapping", "same"), [("rfc1459", True), ("ascii", False)])
def test_nicks_are_compared_as_the_server_does(mapping, same):
    roster = Roster()
    roster.update("005", "", ["UN", f"CASEMAPPING={mapping}", "are supported"], "UN")
    (visitor,) = roster.update("JOIN", "Ann[x]", ["#c"], "UN")
    assert (roster.get("ANN[X]"), roster.get("ann{x}") is visitor) == (visitor, same)


@pytest.mark.parametrize(
    "leaving",
    [
        ("PART", "ann", ["#c"]),
        ("KICK", "op", ["#C", "ANN"]),
        ("QUIT", "ann", ["*.net *.split"]),
        ("KICK", "op", ["#c", "UN"]),
    ],
)
def test_a_nick_that_went_out_of_sight_is_a_new_visitor(leaving):
    roster = Roster()
    (ann,) = roster.update("353", "", ["UN", "=", "#c", "@ann!a@h"], "UN")
    ann.person = "guest 1"
    roster.update(*leaving, "UN")
    assert roster.update("JOIN", "ann", ["#c"], "UN")[0].person is None
    assert roster.find("guest 1") is None
