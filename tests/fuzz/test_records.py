"""A record that has been changed in any way replays as it says, or is refused."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kibitz
from hosts import new_table
from kibitz.cli.app import run
from kibitz.engine.play.record import record_text
from kibitz.hosting.table import actions
from support import finished

from .fuzzing import assert_plain, cases, damaged, done_or_refused, mutated

SHORT = {
    "bailout": {"options": {"max_rounds": 1}, "rolls": [3, 4]},
    "bidwar-blackjack": {"options": {"hands": 1}},
    "christmas-shop-assistant": {"options": {"rounds": 1}},
    "nuke-nations": {"options": {"turns": 1}},
    "one-mans-trash": {"options": {"max_turns": 2}, "position": {"store": "... QD"}},
}


@pytest.fixture(scope="module")
def records():
    found = [finished(kibitz.new_match(game, 3, 1, **how)).record() for game, how in SHORT.items()]
    seats = [{"name": name, "bot": None} for name in ("Ann", "Bo", "Cy")]
    desk = new_table("un-desk", ["Uma", "Ann"])
    for seat, move in [(0, "Invade."), (1, "close"), (1, "end Ann")]:
        actions.play(desk, seat, move, move)
    more = [found[0] | {"seats": seats}, found[1] | {"fault": "It broke."}, desk.record()]
    return st.sampled_from(found + more)


@cases(200)
@given(data=st.data())
def test_a_changed_record(records, data):
    record = data.draw(records.flatmap(mutated))
    with done_or_refused():
        match = kibitz.replay(record)
        assert match.moves_made == len(record["moves"])
        stated = record["result"]
        assert (match.result and list(match.result.scores)) == (stated and stated["scores"])


@cases(100)
@given(data=st.data())
def test_a_changed_file(records, tmp_path, monkeypatch, data):
    record = data.draw(records)
    changed = mutated(record).map(lambda one: json.dumps(one).encode())
    (tmp_path / "game.json").write_bytes(data.draw(changed | damaged(record_text(record).encode())))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = run(["replay", "game.json"])
    assert code in (0, 2)
    assert "\x1b" not in out.getvalue()
    if code:
        assert_plain(err.getvalue().removesuffix("\n"))
