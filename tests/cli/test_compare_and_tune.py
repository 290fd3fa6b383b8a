"""`kibitz compare` and `kibitz tune`."""

import json
from pathlib import Path

import pytest

from support import MARKET

QUICK = "--bots search:4 --jobs 1"
BAZAAR = Path(MARKET).with_name("bazaar.py")
DICE = """
    options: Odds
    def side(self, seat): return seat % 2
    @move(n=range(2))
    def roll(self, seat, n: int):
        self.end("the roll", winners={} if self.roll_die(10) <= self.options.odds else {})
"""
HIGHER = """
    bids: PerSeat[int] = public()
    @move(n=range(2))
    def bid(self, seat, n: int):
        self.bids[seat] = 10 * n + self.roll_die()
        if seat == self.seats[-1]: self.end("the bids")
        else: self.ask(self.left_of(seat))
    def score(self, seat): return self.bids[seat]
"""
ODDS = "class Odds(Options): odds: int = option(9, between=(1, 10))"


def words(outcome):
    assert outcome.code == 0, outcome.err
    return " ".join(outcome.out.split())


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
        ("tune GAME --win-rate most", "--win-rate is a percentage"),
        (f"tune GAME --win-rate 60 --games 9 {QUICK}", "is for a co-operative or solo game"),
        ("tune GAME --card Ace", "has no card 'Ace'. It has none."),
        (f"tune {BAZAAR} --card old-idel", "Did you mean Old Idol?"),
        (f"tune {BAZAAR} --vary old-idol.cots", "Did you mean cost?"),
        (f"tune {BAZAAR} --vary old-idol.cost=low", "must be a whole number"),
        (f"tune {BAZAAR} --fair", "name a card's number with --vary"),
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


@pytest.mark.statistical
def test_with_no_goal_the_gravest_card_is_found_and_fixed(kibitz_):
    result = json.loads(kibitz_(f"tune {BAZAAR} --games 150 {QUICK} --json").out)
    idol, (worth,) = {"cost": 2, "points": 11} | result["cards"]["Old Idol"], result["worths"]
    assert len(result["changes"]) == 1
    assert 3 <= idol["points"] - idol["cost"] <= 6  # The jars give 2 to 4, and it gave 9.
    assert worth["a"]["worth"]["low"] > worth["b"]["worth"]["high"]
    assert f"--try '{result['changes'][0]}'" in result["command"]


@pytest.mark.statistical
def test_a_weak_card_is_made_worth_taking(kibitz_):
    line = (
        f"tune {BAZAAR} --set oldidol.points=0 --vary oldidol.points=0,1,5,11 --games 100 {QUICK}"
    )
    out = words(kibitz_(line))
    assert "The best found: --set 'Old Idol.points=5'" in out
    assert "change the points of Old Idol from 0 to 5." in out


def test_a_game_whose_cards_are_in_line_is_left_alone(kibitz_):
    out = words(kibitz_(f"tune {BAZAAR} --set oldidol.points=5 --games 25 {QUICK}"))
    assert "The bots found no card to fix" in out


@pytest.mark.statistical
@pytest.mark.parametrize(("points", "is_fixed"), [(5, True), (12, False)])
def test_a_cards_flaw_is_fixed_only_if_that_card_is_sound(kibitz_, points, is_fixed):
    line = f"compare {BAZAAR} --try oldidol.points={points} --games 400 {QUICK} --json"
    result = json.loads(kibitz_(line).out)
    (idol,) = [one for one in result["findings"] if one.get("card") == "Old Idol"]
    assert (idol["fate"] == "fixed") == is_fixed == ("is not too strong" in idol["b"])
    (worth,) = result["worths"]
    assert worth["b"]["worth"]["low"] < points - 5 < worth["b"]["worth"]["high"]


@pytest.mark.parametrize("head", ["players=1", "players=2", "players=2, cooperative=True"])
def test_allies_are_tuned_to_a_win_rate(kibitz_, game_file, head):
    game = game_file(DICE.format("self.seats", "[]"), top=ODDS, head=head)
    line = f"tune {game} --set odds=10 --win-rate 25-39 --games 150 {QUICK} --json"
    result = json.loads(kibitz_(line).out)
    assert result["changes"] == ["odds=3"]
    assert [goal["goal"] for goal in result["goals"]] == ["win-rate"]
    assert result["figures"][0]["label"] == "Games won"


def test_fairness_goes_by_teams(kibitz_, game_file):
    game = game_file(DICE.format("[0, 2]", "[1, 3]"), top=ODDS, head="players=4, teams='side'")
    line = f"tune {game} --fair --vary odds=5,9 --trials 5 --games 50 {QUICK} --json"
    assert json.loads(kibitz_(line).out)["changes"] == ["odds=5"]


def test_a_script_can_play_in_both_commands(kibitz_):
    Path("first.py").write_text("class First:\n def choose(self, seen): return seen.legal_moves[0]")
    flags = "--games 8 --bots first.py --jobs 1"
    assert "(first.py)" in words(kibitz_(f"compare {MARKET} --try days=2 {flags}"))
    out = words(kibitz_(f"tune {MARKET} --vary days=2,6 --length 3-5 --trials 5 {flags}"))
    assert "--try days=2 --bots first.py" in out


def test_a_comparison_first_says_that_its_bots_were_beaten(kibitz_, game_file):
    game = game_file(HIGHER)
    Path("low.py").write_text("class Low:\n def choose(self, seen): return 'bid 0'")
    out = words(kibitz_(f"compare {game} {game} --games 30 --bots low.py --jobs 1"))
    assert out.startswith("The bots play A poorly.")
