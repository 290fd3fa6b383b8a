"""`kibitz compare` and `kibitz tune`."""

import json
from pathlib import Path

import pytest

from support import MARKET

QUICK = "--bots search:4 --jobs 1"


@pytest.mark.statistical
def test_a_change_that_removes_a_flaw_is_shown_to(kibitz_):
    line = f"compare {MARKET} --set flaw=stalls --try flaw=seat-advantage --games 200 {QUICK}"
    result = json.loads(kibitz_(f"{line} --json").out)
    fates = {finding["kind"]: finding["fate"] for finding in result["findings"]}
    assert fates == {"stalls": "fixed", "seat-advantage": "new"}
    real = {
        figure["label"]: figure["change"]["value"]
        for figure in result["figures"]
        if figure["significant"]
    }
    assert real["Hits a cap"] < 0 < real["Seat 1 wins"]


def test_two_files_are_compared_on_the_same_seeds(kibitz_):
    Path("longer.py").write_text(Path(MARKET).read_text().replace("option(6,", "option(7,"))
    out = " ".join(kibitz_(f"compare {MARKET} longer.py --games 20 {QUICK}").out.split())
    assert "A: market.py B: longer.py" in out
    assert "Moves * 12 (12\u201312) 14 (14\u201314) +2 (+2 to +2)" in out
    same = json.loads(kibitz_(f"compare {MARKET} {MARKET} --games 20 {QUICK} --json").out)
    assert {figure["change"]["value"] for figure in same["figures"]} == {0}


@pytest.mark.statistical
def test_tuning_meets_its_goals_on_fresh_seeds_and_changes_no_more_than_it_must(kibitz_):
    line = (
        f"tune {MARKET} --set head_start=6 --vary head_start=0,6 --vary days=1..3 "
        f"--vary flaw=none,dead-move --fair --length 3-5 --trials 12 --games 120 {QUICK}"
    )
    result = json.loads(kibitz_(f"{line} --json").out)
    assert result["changes"] == ["days=2", "head_start=0"]
    met = {goal["goal"]: goal["met"] for goal in result["goals"]}
    assert (met["length"], met["fair"] is not False) == (True, True)
    assert {figure["b"]["games"] for figure in result["figures"][:3]} == {480}


def test_a_goal_out_of_reach_is_said_to_be_missed(kibitz_):
    line = f"tune {MARKET} --vary days=1-2 --length 90-99 --trials 3 --games 5 {QUICK}"
    out = " ".join(kibitz_(line).out.split())
    assert "Goals missed * The mean game takes 4 moves" in out


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("compare GAME", "Say what to compare it with"),
        ("compare GAME --try days", "--try takes NAME=VALUE"),
        ("tune GAME --vary dayz", "Did you mean days"),
        ("tune GAME --vary days=1-99", "days must be"),
        ("tune GAME --vary days=,", "days must be"),
        ("tune GAME --length long", "--length is a range of moves"),
        ("tune GAME --trials 0", "--trials must be"),
    ],
)
def test_a_bad_request_is_refused(kibitz_, line, why):
    outcome = kibitz_(line.replace("GAME", MARKET))
    assert (outcome.code, why in outcome.err) == (2, True)


@pytest.mark.statistical
def test_each_command_says_which_bots_played_and_how_much_they_learnt(kibitz_, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.016")
    flags = f"{MARKET} --set days=2 --games 24 --jobs 1"
    compared = json.loads(kibitz_(f"compare {flags} --try days=3 --json").out)
    assert compared["bots"].startswith("learnt:")
    assert compared["effort"] >= 0.016
    for line in (f"tune {flags} --vary head_start --trials 2", f"playtest {flags} --players 2,3"):
        text = kibitz_(line).out
        assert "(brief:" in text
        assert "learnt only briefly" in text
