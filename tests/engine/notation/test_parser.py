"""Moves, games, options and seats, as people type them and get them wrong."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kibitz
from kibitz import IllegalMove, KibitzError
from support import GAMES, SMUGGLERS


def discarding():
    hands = ["7H 10H 2C 3D KS", None, None]
    match = kibitz.new_match("one-mans-trash", 3, 1, position={"hands": hands, "store": "... QD"})
    match.play(0, "buy")
    return match


def shopping():
    position = {"hands": ["9H 3H 6C 6D AC 2C 4S", None], "arrivals": "QH"}
    return kibitz.new_match("christmas-shop-assistant", 2, 1, position=position)


def lobbying():
    match = kibitz.new_match("bailout", 2, 1)
    return match, match.to_act[0]


def last_move(match):
    return match.record()["moves"][-1]["move"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("DISCARD 7h", "7H"),
        ("  discard \t 7H\r\n", "7H"),
        ("discard\u00a07♥", "7H"),
        ("discard\u202f7\u2665\ufe0f", "7H"),
        ("\ufeffdiscard 7 ♡", "7H"),
        ("discard7h", "7H"),
        ("discard \uff17\uff28", "7H"),
        ("discard 10h", "10H"),
        ("Discard TH", "10H"),
        ("discard t♥", "10H"),
        ("discard k♠", "KS"),
    ],
)
def test_a_move_is_read_in_any_case_and_spacing(typed, meant):
    match = discarding()
    match.play(0, typed)
    assert last_move(match) == f"discard {meant}"


@pytest.mark.parametrize(
    "typed", ["play 3H 9H", "play 9h 3h", "play 9♥, 3♥", "play 9H+3H", "play 9h3h"]
)
def test_cards_come_in_any_order(typed):
    match = shopping()
    match.play(0, typed)
    assert last_move(match) == "play 3H 9H"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bailout st charles place", "bailout St. Charles Place"),
        ("bail out B & O RAILROAD", "bailout B&O Railroad"),
        ("Raise  Taxes", "raise taxes"),
    ],
)
def test_punctuation_in_names_does_not_matter(typed, meant):
    match, seat = lobbying()
    match.play(seat, typed)
    assert last_move(match) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bail board", "bailout Boardwalk"),
        ("b penn r", "bailout Pennsylvania Railroad"),
        ("bail charles", "bailout St. Charles Place"),
        ("boardwalk", "bailout Boardwalk"),
        ("cut t", "cut taxes"),
        ("fund", "fund welfare"),
    ],
)
def test_front_ends_take_an_unambiguous_prefix(typed, meant):
    match, seat = lobbying()
    assert match.observe(seat).complete(typed) == meant


def test_an_ambiguous_prefix_lists_the_candidates():
    match, seat = lobbying()
    with pytest.raises(IllegalMove, match=r"Pennsylvania Railroad or bailout Pennsylvania Avenue"):
        match.observe(seat).complete("bail penn")
    with pytest.raises(IllegalMove, match="could be cut taxes or cut welfare"):
        match.play(seat, "cut")


def test_a_match_never_guesses_at_a_prefix():
    match, seat = lobbying()
    with pytest.raises(IllegalMove, match="Did you mean bailout Boardwalk"):
        match.play(seat, "bail board")


def test_a_number_is_not_a_prefix_of_another():
    match = kibitz.new_match("bidwar-blackjack", 2, 1)
    assert match.observe(0).complete("be 1") == "bet 1"
    with pytest.raises(IllegalMove, match="the amount must be from 2 to 10"):
        match.play(0, "bet 1")


@pytest.mark.parametrize(
    "typed", ["bet -5", "bet \u22125", "bet 2.5", "bet 5 5", "bet five", "bet 1e1"]
)
def test_a_number_is_never_misread(typed):
    with pytest.raises(IllegalMove):
        kibitz.new_match("bidwar-blackjack", 2, 1).play(0, typed)


@pytest.mark.parametrize(
    ("seat", "typed", "why"),
    [
        (0, "discard 8H", "8H is not in your hand"),
        (0, "hunt", "right now you can only discard"),
        (0, "discard 1H", "discard takes the name of one card"),
        (0, "discard 7H 2C", "discard takes the name of one card"),
        (0, "dsicard 7H", "Did you mean discard 7H"),
        (0, "", "You can discard CARD"),
        (0, None, "A move is text"),
        (0, "discard" + " " * 200 + "7H", "at most 200 characters"),
        (1, "discard 7H", "waiting for Player 1"),
        (3, "buy", "seats are 0 to 2"),
        (-1, "buy", "seats are 0 to 2"),
        ("0", "buy", "There is no seat '0'"),
        (False, "buy", "There is no seat False"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(seat, typed, why):
    match = discarding()
    before = match.record(), match.position()
    with pytest.raises(IllegalMove, match=why):
        match.play(seat, typed)
    assert (match.record(), match.position()) == before


WORDS = [
    "play",
    "bet",
    "give",
    "slip",
    "bailout",
    "cut",
    "pass",
    "7",
    "10",
    "h",
    "♥",
    "tea",
    "old",
    "rum",
    "2",
    "-",
    ",",
    ".",
    "9",
    "3",
    "st",
    "on",
]


@given(st.sampled_from(GAMES), st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_is_a_legal_move_or_is_refused(game, text):
    match = kibitz.new_match(game, seed=1)
    seat = match.to_act[0]
    legal = match.legal_moves(seat)
    try:
        match.play(seat, match.observe(seat).complete(text))
    except IllegalMove:
        assert match.moves_made == 0
    else:
        assert last_move(match) in legal


def test_a_move_of_several_parts_is_read_part_by_part():
    match = kibitz.new_match(SMUGGLERS, 3, 1, position={"hands": ["Old Rum, Tea", None, None]})
    assert match.observe(0).complete("sl rum 3") == "slip Old Rum 3"
    with pytest.raises(IllegalMove, match="you need another player who holds a card"):
        match.play(0, "slip tea player 1")


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"game": "one-mans-trahs"}, "Did you mean one-mans-trash"),
        ({"game": "chess"}, "There is no game 'chess'. Choose bailout"),
        ({"game": "missing.py"}, "Can't read the game file missing.py: no such file"),
        ({"game": None}, "A game is a name"),
        ({"players": 2}, "is for 3 to 6 players, not 2"),
        ({"players": 4.0}, "is for 3 to 6 players"),
        ({"players": "4"}, "is for 3 to 6 players"),
        ({"seed": "x"}, "A seed is a whole number"),
        ({"seed": 2**300}, "at most 256 bits"),
        ({"options": {"ties": "giver"}}, "no option 'ties'. Did you mean tie"),
        ({"options": {"tie": "me"}}, "tie must be giver or holders, not 'me'"),
        ({"options": {"hand_size": 8}}, "from 4 to 7, not 8"),
        ({"options": {"hand_size": 4.5}}, "from 4 to 7"),
        ({"options": {"max_turns": True}}, "from 1 to 1,000"),
        ({"options": ["tie"]}, "Options are a dict"),
        ({"position": {"hand": []}}, "no field 'hand'. Did you mean hands"),
        ({"position": {"bin": "7H 7H"}}, "7H is stated too often"),
        ({"position": {"bin": "7X"}}, "`bin` has an unknown card"),
        ({"position": {"hands": ["7H"]}}, "a list of 4 lists of cards"),
        ({"position": {"store": "7H"}}, "leaves no place for"),
        ({"position": {"active": 4}}, "`active` must be a seat"),
        ({"rolls": [0]}, "numbers from 1"),
        ({"game": "bailout", "rolls": [21]}, "too high for a D20"),
    ],
)
def test_a_wrong_request_names_its_cause(arguments, why):
    with pytest.raises(KibitzError, match=why):
        kibitz.new_match(**{"game": "one-mans-trash", **arguments})


def test_names_and_values_are_read_as_typed():
    options = {" Max-Rounds ": " 1,000 ", "COST": "Flat", "bank": np.int64(12000)}
    record = kibitz.new_match(" Bailout! ", np.int64(3), np.int64(1), options).record()
    assert (
        record["options"] | {"max_rounds": 1000, "cost": "flat", "bank": 12000} == record["options"]
    )
    assert kibitz.new_match("One Man's Trash").record()["game"] == "one-mans-trash"


def test_stated_cards_leave_the_other_decks_alone():
    match = kibitz.new_match("christmas-shop-assistant", 2, 1, position={"hands": ["9H", None]})
    position = match.position()
    assert (len(position["queue"]), len(position["stock"]), position["hands"][0]) == (
        15,
        28,
        ["9H"],
    )
    assert match.observe(1).to_json()["view"]["hands"][0] == [None]
