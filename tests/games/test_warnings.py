"""What the games say before a move is made. It is checked against what the move then does."""

import copy
import random

import pytest

import kibitz
from kibitz.engine.loader.registry import built_in, built_in_names
from kibitz.scene import Panel, Paper, Ring
from support import refusal


def decisions(game, players, options, seeds):
    """Each decision of some random games, as the match and a seat that is to move."""
    for seed in range(seeds):
        match, picker = kibitz.new_match(game, players, seed, options), random.Random(seed)
        while not match.result:
            seat = picker.choice(match.to_act)
            yield match, seat
            match.play(seat, picker.choice(match.legal_moves(seat)))


def after(match, seat, move):
    """The match once this move is made, and any other sealed moves with it."""
    trial, others = copy.copy(match), [other for other in match.to_act if other != seat]
    trial.play(seat, move)
    for other in others:
        trial.play(other, trial.legal_moves(other)[0])
    return trial


def parts(scene, kind):
    return [part for part in scene.parts if isinstance(part, kind)]


@pytest.mark.parametrize("name", built_in_names())
def test_each_game_gives_a_goal_and_a_short_how_to_play(name):
    rules = built_in(name).spec
    assert 0 < len(rules.goal) <= 70
    assert 40 < len(" ".join(rules.how_to_play).split()) < 130
    assert "`" not in "".join(rules.how_to_play)


@pytest.mark.parametrize(
    "options", [{"bank": 8000}, {"bank": 8000, "cost": "rent", "max_rounds": 2}]
)
def test_bailout_warns_of_exactly_the_moves_that_end_it(options):
    warned = 0
    for match, seat in decisions("bailout", 8, options, 1):
        ending = {move for move in match.legal_moves(seat) if after(match, seat, move).result}
        assert set(match.observe(seat).scene().warnings) == ending
        warned += 0 < len(ending) < len(match.legal_moves(seat))
    assert warned


def test_a_company_says_why_it_is_barred_whenever_it_is():
    reasons = set()
    for match, seat in decisions("bailout", 8, {"bank": 8000, "cost": "rent"}, 8):
        (ring,) = parts(match.observe(seat).scene(), Ring)
        for space in (space for space in ring.spaces if space.card):
            move = f"bailout {space.name}"
            assert bool(space.barred) is (move not in match.legal_moves(seat))
            if space.barred:
                reason = space.barred.removeprefix("Barred: ").replace(", and", " and")
                assert reason in refusal(match, seat, move)
                reasons.add(reason.split()[0])
    assert reasons == {"this", "it"}


def test_a_policy_s_note_tells_money_from_chips():
    match = kibitz.new_match("bailout", 2, 1)
    (seat,) = match.to_act
    before, note = match.position(), match.observe(seat).scene().notes["cut taxes"]
    chips = after(match, seat, "cut taxes").position()["chips"]
    gained = sum(chips[space] for space in before["contributors"][seat])
    assert gained > 1
    assert note == f"Every player pays $1,000. Your companies gain {gained} chips."


def test_bidwar_warns_of_a_stand_exactly_when_it_ends_the_last_hand():
    seen = set()
    options = {"hands": 2, "splitting": True}
    for match, seat in decisions("bidwar-blackjack", 3, options, 30):
        warnings = match.observe(seat).scene().warnings
        for move, warning in warnings.items():
            if warning == "This ends the game.":
                assert after(match, seat, move).result
                seen.add(move)
        if "stand" in match.legal_moves(seat):
            assert ("stand" in warnings) is bool(after(match, seat, "stand").result)
    assert seen == {"stand", "fold"}


def test_a_bid_war_says_that_it_adds_to_the_total():
    match = kibitz.new_match("bidwar-blackjack", 2, 1)
    assert "war" not in match.observe(0).prompt
    for seat in (0, 1):
        match.play(seat, "bet 5")
    assert match.observe(0).prompt == "Bid war! You are tied at 5. A new bid adds to that."
    assert match.observe(0).scene().notes["bet 3"] == "makes 8 in all"


def test_bidwar_gives_prices_the_hand_to_beat_and_every_sharer_of_a_pot():
    position = {"shown": [["AS"], ["10H"]], "hole": [["9S"], ["10D"]]}
    options = {"splitting": True, "insurance": True}
    match = kibitz.new_match("bidwar-blackjack", 2, 1, options, position=position)
    match.play(0, "bet 2")
    match.play(1, "bet 6")
    assert match.observe(1).scene().notes["insure 1"].startswith("Costs 3. You get 9 back")
    match.play(1, "decline")
    match.play(0, "stand")
    assert match.observe(1).prompt == "Play your hand. The hand to beat is 20, from Player 1."
    assert match.observe(1).scene().notes["split"].startswith("Costs 6.")
    match.play(1, "stand")
    assert match.observe(0).log[-2] == "Player 1 and Player 2 shared the pot, taking 4 each."


@pytest.mark.parametrize("cards", ["any", "two"])
def test_the_shop_says_when_no_sum_is_possible_and_when_the_shopper_is_the_last(cards):
    stuck = set()
    for match, seat in decisions("christmas-shop-assistant", 10, {"rounds": 3, "cards": cards}, 12):
        scene, legal = match.observe(seat).scene(), match.legal_moves(seat)
        hand = parts(scene, Panel)[seat].parts[1]
        assert ("no sum" in hand.note) is (legal == ["pass"])
        assert ("in your hand add up to" in scene.notes.get("pass", "")) is (legal == ["pass"])
        ending = {move for move, warning in scene.warnings.items() if "game ends" in warning}
        assert ending == (set(legal) if match.position()["round"] == 3 else set())
        stuck.add(legal == ["pass"])
    assert stuck == {True, False}


def test_a_discard_says_whether_it_keeps_a_box_set():
    position = {"hands": [["2C", "2D", "2H", "2S", "9C"], [], []], "store": ["...", "KD"]}
    match = kibitz.new_match("one-mans-trash", 3, 1, position=position)
    match.play(0, "buy")
    warnings = match.observe(0).scene().warnings
    for move in match.legal_moves(0):
        assert ("ends the game" if after(match, 0, move).result else "breaks up") in warnings[move]


def test_a_gift_s_warning_rests_only_on_cards_that_were_seen():
    hands = [[], ["2C", "2D", "2H", "9C", "KC"], []]
    position = {"hands": hands, "bin": ["2S", "5D", "7H"]}
    match = kibitz.new_match("one-mans-trash", 3, 1, position=position)
    match.play(0, "hunt")
    assert "give 2S" in match.legal_moves(0)
    assert match.observe(0).scene().warnings == {}


def test_a_spy_s_report_lies_before_the_spy_alone():
    match = kibitz.new_match("nuke-nations", 3, 1)
    for seat, orders in enumerate(["build; spy Brisk", "build; arm", "build; bank"]):
        match.play(seat, orders)
    papers = [parts(match.observe(seat).scene(), Paper)[:-1] for seat in (0, 1, 2, None)]
    report = Paper("Your spy's report", ["Brisk had 2 Missiles, its Shield down and 0 Reserve."])
    assert papers == [[report], [], [], []]


def test_a_strike_warns_if_the_largest_retaliation_would_end_the_world():
    def match_with(theirs):
        position = {"fallout": 2, "missiles": [2, theirs]}
        return kibitz.new_match("nuke-nations", 2, 1, position=position)

    for theirs in (0, 3):
        assert list(match_with(theirs).observe(0).scene().warnings) == ["strike Brisk 2"]
    for count in (1, 2):
        trial = after(match_with(3), 0, f"strike Brisk {count}; bank")
        assert bool(trial.result) is (count == 2)
