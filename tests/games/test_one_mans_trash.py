"""One Man's Trash, rule by rule. Seat 0 is active unless a test says otherwise."""

import pytest

import kibitz
from support import knows_of, refusal

GAME = "one-mans-trash"
HANDS = ["2C 5D 8H JS KC", "2D 5H 8S JC KD", "3C 6D 9H QS AC"]  # far from any box set
BIN = "4S 7C 10D"
DEEP_BIN = "AD 3S 6C 9S 4S 7C 10D"
STORE = "... 4H 7D 10S"
NINES, HEARTS = "9S 9H 9D 9C 2S", "3H 4H 5H 6H QC"  # each is a box set and a spare card


def table(options=None, seed=1, **fields):
    position = {"hands": HANDS, "bin": BIN, "store": STORE} | fields
    return kibitz.new_match(GAME, 3, seed, options, position=position)


def cards(text):
    return set(text.split())


def hands(match):
    return [set(hand) for hand in match.position()["hands"]]


def give(match, gifts):
    for card in gifts.split():
        match.play(match.position()["active"], f"give {card}")


def discard(match, discards):
    for seat, card in zip(match.to_act, discards.split(), strict=True):
        match.play(seat, f"discard {card}")


def buy_and_discard_it(match):
    (seat,) = match.to_act
    top = match.position()["store"][-1]
    match.play(seat, "buy")
    match.play(seat, f"discard {top}")


def after_an_idle_turn(held, options=None):
    match = table(options, hands=held, bin="7S 7C 7H", store="... 7D")
    buy_and_discard_it(match)
    return match


def view(match, seat):
    return match.observe(seat).to_json()["view"]


# Set-up


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_each_hand_has_five_cards_and_the_bin_one_per_player(players):
    position = kibitz.new_match(GAME, players, 1).position()
    assert [len(hand) for hand in position["hands"]] == [5] * players
    assert len(position["bin"]) == players
    assert len(position["store"]) == 52 - 6 * players
    piles = [*position["hands"], position["bin"], position["store"]]
    assert len({card for pile in piles for card in pile}) == 52
    assert position["parcel"] == []


@pytest.mark.parametrize("players", [2, 7])
def test_it_takes_three_to_six_players(players):
    with pytest.raises(kibitz.KibitzError, match="3 to 6"):
        kibitz.new_match(GAME, players, 1)


def test_the_deck_is_shuffled():
    stores = [kibitz.new_match(GAME, 3, seed).position()["store"] for seed in range(5)]
    assert len(set(map(tuple, stores))) == 5


def test_seat_0_begins_and_turns_go_clockwise():
    match = table()
    for seat in (0, 1, 2):
        assert match.to_act == (seat,)
        assert match.position()["active"] == seat
        buy_and_discard_it(match)
    assert match.to_act == (0,)


def test_hands_are_private_the_store_is_face_down_and_the_bin_face_up():
    match = table()
    mine, watched = view(match, 1), view(match, None)
    assert set(mine["hands"][1]) == cards(HANDS[1])
    assert mine["hands"][0] == mine["hands"][2] == [None] * 5
    assert watched["hands"] == [[None] * 5] * 3
    assert mine["store"] == watched["store"] == [None] * 34
    assert mine["bin"] == watched["bin"] == BIN.split()


# Actions


def test_a_buy_takes_the_stores_top_card_and_gives_nothing():
    match = table()
    match.play(0, "buy")
    assert hands(match) == [cards(HANDS[0]) | {"10S"}, cards(HANDS[1]), cards(HANDS[2])]
    assert match.position()["store"][-2:] == ["4H", "7D"]


def test_only_the_buyer_sees_the_card_bought():
    match = table()
    match.play(0, "buy")
    discard(match, "2C")
    assert [knows_of(match, seat, "10S") for seat in (0, 1, 2, None)] == [True, False, False, False]


def test_a_spree_takes_a_card_per_player_from_the_store():
    match = table()
    match.play(0, "spree")
    assert set(match.position()["parcel"]) == cards("4H 7D 10S")
    assert match.position()["bin"] == BIN.split()
    assert set(match.legal_moves(0)) == {"give 4H", "give 7D", "give 10S"}


def test_a_sprees_gifts_are_face_up_and_the_card_kept_is_unseen():
    match = table()
    match.play(0, "spree")
    assert not any(knows_of(match, 1, card) for card in ("4H", "7D", "10S"))
    give(match, "4H 7D")
    for seat in (1, 2, None):
        assert "4H" in view(match, seat)["hands"][1]
        assert "7D" in view(match, seat)["hands"][2]
        assert not knows_of(match, seat, "10S")


def test_a_spree_takes_any_shortfall_from_the_bins_end():
    match = table(store="10S", bin=f"... {BIN}")
    match.play(0, "spree")
    assert set(match.position()["parcel"]) == cards("10S 7C 10D")
    assert match.position()["store"] == []
    assert match.position()["bin"][-1] == "4S"


def test_a_card_kept_from_a_spree_is_seen_if_it_came_from_the_bin():
    match = table(store="10S", bin=f"... {BIN}")
    match.play(0, "spree")
    give(match, "10S 7C")
    assert "10D" in view(match, None)["hands"][0]


@pytest.mark.parametrize("move", ["buy", "spree"])
def test_a_buy_or_a_spree_needs_a_card_in_the_store(move):
    assert move in table(store="10S", bin="...").legal_moves(0)
    assert "the Store is empty" in refusal(table(store="", bin="..."), 0, move)


def test_a_hunt_takes_a_card_per_player_from_the_bins_end():
    match = table(bin=DEEP_BIN)
    match.play(0, "hunt")
    assert set(match.position()["parcel"]) == cards("4S 7C 10D")
    assert match.position()["bin"] == ["AD", "3S", "6C", "9S"]


def test_a_hunt_leaves_enough_in_the_bin_for_the_next():
    match = table()
    match.play(0, "hunt")
    give(match, "4S 7C")
    discard(match, "2C 2D 3C")
    assert match.legal_moves(1) == ["buy", "spree", "hunt"]


def test_a_dive_takes_two_cards_per_player_from_the_bins_end():
    match = table(bin=DEEP_BIN)
    match.play(0, "dive")
    assert set(match.position()["parcel"]) == cards("3S 6C 9S 4S 7C 10D")
    assert match.position()["bin"] == ["AD"]


def test_a_dive_needs_two_cards_per_player_in_the_bin():
    assert table(bin="3S 6C 9S 4S 7C 10D").legal_moves(0) == ["buy", "spree", "hunt", "dive"]
    reason = refusal(table(bin="6C 9S 4S 7C 10D"), 0, "dive")
    assert reason == "You can't dive: the Bin has 5 cards and a dive takes 6."


def test_only_the_active_player_acts():
    assert "not your move" in refusal(table(), 1, "buy")


# Gifts


def test_gifts_go_clockwise_from_the_left_and_the_rest_is_kept():
    match = table(active=1)
    match.play(1, "hunt")
    give(match, "4S 7C")
    gained = [held - cards(dealt) for held, dealt in zip(hands(match), HANDS, strict=True)]
    assert gained == [{"7C"}, {"10D"}, {"4S"}]


def test_a_dive_gives_one_player_both_cards_before_the_next():
    match = table(bin=DEEP_BIN)
    match.play(0, "dive")
    give(match, "3S 6C 9S 4S")
    gained = [held - cards(dealt) for held, dealt in zip(hands(match), HANDS, strict=True)]
    assert gained == [cards("7C 10D"), cards("3S 6C"), cards("9S 4S")]


def test_cards_stay_in_the_parcel_until_the_last_gift():
    match = table()
    match.play(0, "hunt")
    give(match, "4S")
    assert set(match.position()["parcel"]) == cards("7C 10D")
    assert hands(match)[0] == cards(HANDS[0])
    give(match, "7C")
    assert match.position()["parcel"] == []
    assert hands(match)[0] == cards(HANDS[0]) | {"10D"}


def test_a_gift_must_be_one_of_the_cards_taken():
    match = table()
    match.play(0, "hunt")
    assert "2C is not in your parcel" in refusal(match, 0, "give 2C")


def test_everyone_remembers_a_card_seen_going_into_a_hand():
    match = table()
    match.play(0, "hunt")
    give(match, "4S 7C")
    discard(match, "2C 2D 3C")
    known = [set(hand) - {None} for hand in view(match, None)["hands"]]
    assert known == [{"10D"}, {"4S"}, {"7C"}]


# Discards


def test_after_a_buy_the_buyer_alone_discards_any_card():
    match = table()
    match.play(0, "buy")
    assert match.to_act == (0,)
    assert set(match.legal_moves(0)) == {f"discard {card}" for card in cards(f"{HANDS[0]} 10S")}


@pytest.mark.parametrize(("action", "gifts"), [("spree", "4H 7D"), ("hunt", "4S 7C")])
def test_everyone_who_received_a_card_discards_and_may_choose_that_card(action, gifts):
    match = table()
    match.play(0, action)
    give(match, gifts)
    assert match.to_act == (0, 1, 2)
    discard(match, f"2C {gifts}")
    assert hands(match)[1:] == [cards(HANDS[1]), cards(HANDS[2])]


def test_a_discard_must_be_in_your_hand():
    match = table()
    match.play(0, "buy")
    assert "2D is not in your hand" in refusal(match, 0, "discard 2D")


def test_discards_are_sealed_until_the_last_is_in():
    match = table()
    match.play(0, "hunt")
    give(match, "4S 7C")
    before = match.position()
    match.play(2, "discard QS")
    match.play(0, "discard JS")
    assert match.to_act == (1,)
    assert match.position() == before
    assert not any(knows_of(match, seat, "QS") for seat in (0, 1, None))


def test_discards_are_shown_with_their_owners_and_join_the_bin():
    match = table()
    match.play(0, "spree")
    give(match, "4H 7D")
    discard(match, "2C 2D 3C")
    seen = match.observe(None).to_json()
    assert set(seen["view"]["bin"]) == cards(f"{BIN} 2C 2D 3C")
    for number, card in enumerate(["2C", "2D", "3C"], start=1):
        assert f"Player {number} discarded {card}." in seen["log"]


def test_a_dive_grows_every_hand_by_one_for_good():
    match = table(bin=DEEP_BIN)
    match.play(0, "dive")
    give(match, "3S 6C 9S 4S")
    discard(match, "2C 2D 3C")
    buy_and_discard_it(match)
    assert [len(hand) for hand in hands(match)] == [6, 6, 6]


def test_the_whole_bin_is_shuffled_and_the_store_never_is():
    ends = set()
    for seed in range(60):
        match = table(seed=seed)
        store = match.position()["store"]
        buy_and_discard_it(match)
        assert match.position()["store"] == store[:-1]
        ends.add(match.position()["bin"][-1])
    assert ends == cards(f"{BIN} 10S")


# Box sets


@pytest.mark.parametrize(
    "held",
    ["9S 9H 9D 9C", "AS AH AD AC", "3H 4H 5H 6H", "AC 2C 3C 4C", "10D JD QD KD", "JS QS KS AS"],
)
def test_four_of_a_kind_or_four_in_a_row_in_one_suit_wins(held):
    result = after_an_idle_turn([held, "2H 5C 8D", "2D 5S 8C"]).result
    assert (result.winners, result.scores) == ((0,), (1, 0, 0))


@pytest.mark.parametrize(
    "held", ["9S 9H 9D 10C", "3H 4H 5H 6D", "3H 4H 6H 8H", "QS KS AS 2S", "KS AS 2S 3S"]
)
def test_three_of_a_kind_a_mixed_run_a_gap_or_a_wrapped_ace_is_no_set(held):
    assert after_an_idle_turn([held, "2H 5C 8D", "2D 5S 8C"]).result is None


def test_a_gift_can_win_the_game_for_its_receiver():
    match = table(hands=[HANDS[0], "4H 4D 4C JC KD", HANDS[2]], store="...")
    match.play(0, "hunt")
    give(match, "4S 7C")
    assert match.result is None  # hands are checked only after the discards
    discard(match, "2C KD 3C")
    assert (match.result.winners, match.result.scores) == ((1,), (0, 1, 0))


def test_a_set_dealt_at_the_start_counts_only_at_the_first_check():
    match = table(hands=[HANDS[0], NINES, "3C 6D QS"])
    assert match.result is None
    buy_and_discard_it(match)
    assert match.result.winners == (1,)


def test_a_set_dealt_at_the_start_counts_only_if_still_held():
    match = table(hands=[NINES, HANDS[1], "3C 6D QS"])
    match.play(0, "buy")
    discard(match, "9S")
    assert match.result is None


def test_with_several_sets_the_active_player_wins_even_without_one():
    result = after_an_idle_turn([HANDS[0], NINES, HEARTS]).result
    assert (result.winners, result.scores) == ((0,), (1, 0, 0))


def test_sets_are_shown_and_the_rest_of_a_hand_is_not():
    match = after_an_idle_turn([HANDS[0], NINES, HEARTS])
    shown = [set(hand) - {None} for hand in view(match, None)["hands"]]
    assert shown == [set(), cards("9S 9H 9D 9C"), cards("3H 4H 5H 6H")]


def test_nothing_advances_at_the_end():
    match = after_an_idle_turn([HANDS[0], NINES, "3C 6D QS"])
    position = match.position()
    assert position["active"] == 0
    assert position["parcel"] == []
    assert set(position["bin"]) == cards("7S 7C 7H 7D")
    assert hands(match)[1] == cards(NINES)
    assert match.to_act == ()
    assert refusal(match, 1, "buy") == "The game is over."


# Options


def test_with_tie_holders_the_holders_share_if_the_active_player_has_no_set():
    result = after_an_idle_turn([HANDS[0], NINES, HEARTS], {"tie": "holders"}).result
    assert (result.winners, result.scores) == ((1, 2), (0, 1, 1))


@pytest.mark.parametrize("tie", ["giver", "holders"])
def test_an_active_player_who_holds_one_of_several_sets_wins_alone(tie):
    assert after_an_idle_turn([NINES, HANDS[0], HEARTS], {"tie": tie}).result.winners == (0,)


@pytest.mark.parametrize("size", [4, 7])
def test_hand_size_sets_the_deal(size):
    match = kibitz.new_match(GAME, 6, 1, {"hand_size": size})
    assert [len(hand) for hand in hands(match)] == [size] * 6


def test_with_bargain_a_buyer_keeps_the_card_and_the_turn_passes():
    match = table({"bargain": True})
    match.play(0, "buy")
    assert [len(hand) for hand in hands(match)] == [6, 5, 5]
    assert match.to_act == (1,)


def test_after_max_turns_nobody_wins():
    match = table({"max_turns": 2})
    buy_and_discard_it(match)
    assert match.result is None
    buy_and_discard_it(match)
    assert (match.result.winners, match.result.scores) == ((), (0, 0, 0))
    assert match.position()["active"] == 1


def test_a_set_on_the_last_turn_still_wins():
    match = after_an_idle_turn([HANDS[0], NINES, "3C 6D QS"], {"max_turns": 1})
    assert match.result.winners == (1,)


def test_the_default_options():
    options = table().observe(None).to_json()["options"]
    assert options == {"tie": "giver", "hand_size": 5, "max_turns": 200, "bargain": False}


@pytest.mark.parametrize(("name", "low", "high"), [("hand_size", 4, 7), ("max_turns", 1, 1000)])
def test_a_number_option_has_limits(name, low, high):
    for value in (low, high):
        kibitz.new_match(GAME, 3, 1, {name: value})
    for value in (low - 1, high + 1):
        with pytest.raises(kibitz.KibitzError, match=name):
            kibitz.new_match(GAME, 3, 1, {name: value})


def test_tie_takes_only_its_two_words():
    with pytest.raises(kibitz.KibitzError, match="giver or holders"):
        table({"tie": "nobody"})
