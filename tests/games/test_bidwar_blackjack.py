"""Bidwar Blackjack, rule by rule. A hand is stated as its face-up card, then its face-down card."""

import pytest

import kibitz
from support import knows_of, refusal

GAME = "bidwar-blackjack"
TWO = ["10S 8S", "10H 9H"]
THREE = [*TWO, "10D 7D"]
FOUR = [*THREE, "10C 6C"]
PAIR = ["8S 8H", "10H 9H"]
NATURAL = ["10S 8S", "AH KH"]


def table(hands, draws="", *, seed=1, stacks=None, fields=None, **options):
    """A game of one hand unless `last_hand` says more. `draws` come off the deck in that order."""
    up, down = zip(*map(str.split, hands), strict=True)
    position = {"shown": up, "hole": down, "deck": " ".join(["...", *reversed(draws.split())])}
    if stacks:
        position["chips"] = stacks
    options["hands"] = options.pop("last_hand", 1)
    return kibitz.new_match(GAME, len(hands), seed, options, position=position | (fields or {}))


def short_deck(deck):
    """Seat 0 is to play a pair, and every card but `deck` lies with seat 2, who has folded."""
    fields = {"deck": deck, "split_hand": ["", "", "..."]}
    return bid(table([*PAIR, "10D 7D"], fields=fields, splitting=True), 2, 3, "fold")


def bid(match, *bids):
    """Everyone who is asked bets an amount or folds, in seat order."""
    for seat, amount in zip(match.to_act, bids, strict=True):
        match.play(seat, "fold" if amount == "fold" else f"bet {amount}")
    return match


def play(match, *moves):
    """Each move is made by the first seat that owes one."""
    for move in moves:
        match.play(match.to_act[0], move)
    return match


def playing_order(match):
    order = []
    while match.to_act:
        order += match.to_act
        play(match, "stand")
    return order


def money(match):
    position = match.position()
    return position["chips"], position["pot"]


# The deal


@pytest.mark.parametrize("players", [1, 9])
def test_it_takes_two_to_eight_players(players):
    with pytest.raises(kibitz.KibitzError, match="2 to 8"):
        kibitz.new_match(GAME, players, 1)


@pytest.mark.parametrize("players", [2, 8])
def test_each_player_starts_with_two_cards_and_100_chips(players):
    position = kibitz.new_match(GAME, players, 1).position()
    assert [len(cards) for cards in position["cards"]] == [2] * players
    assert len({card for pile in [position["deck"], *position["cards"]] for card in pile}) == 52
    assert position["split"] == [[]] * players
    assert position["chips"] == [100] * players
    assert position["bets"] == [0] * players
    assert position["folded"] == [False] * players
    assert (position["pot"], position["hand"]) == (0, 1)


def test_one_card_is_face_up_and_only_its_owner_sees_the_other():
    match = table(TWO)
    assert match.position()["cards"] == [["10S", "8S"], ["10H", "9H"]]
    for seat, hole in [(0, [["8S"], [None]]), (1, [[None], ["9H"]]), (None, [[None], [None]])]:
        view = match.observe(seat).to_json()["view"]
        assert (view["shown"], view["hole"]) == ([["10S"], ["10H"]], hole)
        assert view["deck"] == [None] * 48


def test_each_hand_is_dealt_afresh_from_all_52_cards():
    match = bid(table(THREE, "2C", last_hand=2), 2, 3, "fold")
    deck = match.position()["deck"]
    position = play(match, "hit", "stand", "stand").position()
    assert position["hand"] == 2
    assert [len(cards) for cards in position["cards"]] == [2, 2, 2]
    assert len(position["deck"]) == 46
    assert position["deck"][:20] != deck[:20]
    assert (position["bets"], position["folded"]) == ([0, 0, 0], [False, False, False])
    assert match.observe(None).to_json()["view"]["deck"] == [None] * 46


def test_a_player_with_no_chips_is_not_dealt_in():
    match = bid(table(THREE, stacks=[2, 100, 100], last_hand=2), 2, 3, 4)
    play(match, "stand", "stand", "stand")
    assert [len(cards) for cards in match.position()["cards"]] == [0, 2, 2]
    assert match.to_act == (1, 2)


# Bids


def test_a_bid_is_a_fold_or_a_bet_from_the_minimum_to_the_maximum():
    assert set(table(TWO).legal_moves(0)) == {"fold", *(f"bet {n}" for n in range(2, 11))}
    for amount in (1, 11):
        assert "from 2 to 10" in refusal(table(TWO), 0, f"bet {amount}")


def test_a_bet_is_a_multiple_of_the_increment():
    match = table(TWO, minimum=10, maximum=20, increment=5)
    assert set(match.legal_moves(0)) == {"fold", "bet 10", "bet 15", "bet 20"}
    assert "in steps of 5" in refusal(match, 0, "bet 12")


def test_you_cannot_bet_more_than_you_have():
    match = table(TWO, stacks=[3, 100])
    assert set(match.legal_moves(0)) == {"fold", "bet 2", "bet 3"}
    assert "2 or 3" in refusal(match, 0, "bet 4")


def test_with_fewer_chips_than_the_minimum_the_one_bet_is_all_of_them():
    assert set(table(TWO, stacks=[3, 100], minimum=5).legal_moves(0)) == {"fold", "bet 3"}


def test_bids_are_sealed_until_the_last_is_in():
    match, twin = table(TWO), table(TWO)
    before = match.position()
    match.play(1, "bet 7")
    twin.play(1, "fold")
    assert match.to_act == (0,)
    assert match.position() == before
    for seat in (0, None):
        assert match.observe(seat).to_json() == twin.observe(seat).to_json()


def test_bids_are_shown_and_go_into_the_pot():
    match = bid(table(TWO), 3, 7)
    assert money(match) == ([97, 93], 10)
    assert match.position()["bets"] == match.observe(None).to_json()["view"]["bets"] == [3, 7]


@pytest.mark.parametrize(("increment", "cost"), [(1, 3), (2, 2), (4, 0)])
def test_a_fold_costs_one_increment_under_the_minimum(increment, cost):
    match = bid(table(THREE, minimum=4, maximum=8, increment=increment), "fold", 4, 8)
    assert money(match) == ([100 - cost, 96, 92], 12 + cost)
    assert match.position()["bets"] == [cost, 4, 8]
    assert match.position()["folded"] == [True, False, False]


def test_a_fold_costs_at_most_all_your_chips():
    match = bid(table(THREE, stacks=[2, 100, 100], minimum=5), "fold", 5, 6)
    assert money(match) == ([0, 95, 94], 13)


def test_a_folded_hand_counts_as_bust_and_is_never_shown():
    match = bid(table(THREE), 2, "fold", 3)
    assert playing_order(match) == [0, 2]
    assert money(match) == ([104, 99, 97], 0)
    assert not any(knows_of(match, seat, "9H") for seat in (0, 2, None))


def test_the_last_unfolded_player_takes_the_pot_at_once_unseen():
    match = bid(table(THREE), 5, "fold", "fold")
    assert match.result.scores == (102, 99, 99)
    assert not any(knows_of(match, seat, "8S") for seat in (1, 2, None))


def test_if_everyone_folds_the_pot_stays():
    match = bid(table(TWO, last_hand=2), "fold", "fold")
    assert (money(match), match.position()["hand"]) == (([99, 99], 2), 2)


# Bid wars


def test_tied_players_bid_again_and_a_total_may_pass_the_maximum():
    match = bid(table(THREE), 10, 4, 10)
    assert match.to_act == (0, 2)
    assert set(match.legal_moves(0)) == {"fold", *(f"bet {n}" for n in range(2, 11))}
    bid(match, 10, 2)
    assert match.position()["bets"] == [20, 4, 12]
    assert playing_order(match) == [1, 2, 0]


def test_a_war_is_sealed_too():
    match = bid(table(TWO), 5, 5)
    before = match.position()
    match.play(0, "bet 9")
    assert match.position() == before


def test_a_war_goes_on_until_the_tie_is_broken():
    match = bid(bid(table(THREE), 2, 2, 2), 3, 3, 4)
    assert match.to_act == (0, 1)
    assert playing_order(bid(match, 3, 2)) == [2, 1, 0]


def test_the_lowest_tie_is_fought_first():
    match = bid(table(FOUR), 9, 2, 9, 2)
    assert match.to_act == (1, 3)
    assert bid(match, 2, 3).to_act == (0, 2)


def test_a_war_may_make_a_new_tie_with_a_bystander():
    match = bid(bid(table(THREE), 2, 2, 6), 4, 2)
    assert match.to_act == (0, 2)


def test_a_fold_in_a_war_is_paid_again_and_the_others_pay_in_full():
    match = bid(bid(table(THREE), 5, 5, 2), "fold", 10)
    assert match.position()["bets"] == [6, 15, 2]
    assert money(match) == ([94, 85, 98], 23)
    assert playing_order(match) == [2, 1]


def test_a_war_that_leaves_one_player_unfolded_ends_the_hand():
    assert bid(bid(table(TWO), 5, 5), 10, "fold").result.scores == (106, 94)


def test_folded_players_are_in_no_tie():
    assert playing_order(bid(table(FOUR), "fold", "fold", 2, 3)) == [2, 3]
    match = bid(bid(table(THREE), 2, 2, 3), "fold", 2)
    assert match.position()["bets"] == [3, 4, 3]
    assert playing_order(match) == [2, 1]


def test_a_tied_player_with_no_chips_is_not_asked_and_adds_nothing():
    match = bid(table(TWO, stacks=[5, 100]), 5, 5)
    assert match.to_act == (1,)
    assert bid(match, 2).position()["bets"] == [5, 7]
    assert playing_order(match) == [0, 1]


def test_a_tie_in_which_nobody_has_chips_stands_and_the_wars_go_on_above_it():
    match = bid(table(FOUR, stacks=[3, 3, 100, 100]), 3, 3, 6, 6)
    assert match.to_act == (2, 3)
    assert playing_order(bid(match, 3, 2))[2:] == [3, 2]


def test_the_order_within_a_standing_tie_is_drawn_by_lot():
    matches = [table(THREE, seed=seed, stacks=[3, 3, 100]) for seed in range(30)]
    orders = {tuple(playing_order(bid(match, 3, 3, 2))) for match in matches}
    assert orders == {(2, 0, 1), (2, 1, 0)}


def test_there_are_no_side_pots():
    match = bid(table(THREE, stacks=[100, 2, 100]), 9, 2, 10)
    assert play(match, "stand", "stand", "stand").result.scores == (91, 21, 90)


# Playing


def test_players_play_from_the_lowest_total_to_the_highest():
    assert playing_order(bid(table(FOUR), 7, 2, 9, 4)) == [1, 3, 0, 2]


def test_a_player_finishes_hitting_before_the_next_begins():
    match = play(bid(table(["2S 3S", "10H 9H"], "4C 5C"), 2, 3), "hit", "hit")
    assert match.position()["cards"][0] == ["2S", "3S", "4C", "5C"]
    assert match.legal_moves(0) == ["hit", "stand"]
    assert "not your move" in refusal(match, 1, "stand")
    assert play(match, "stand").to_act == (1,)


def test_21_may_still_hit_and_passing_21_ends_the_turn():
    match = play(bid(table(TWO, "3C AC"), 2, 3), "hit")
    assert match.legal_moves(0) == ["hit", "stand"]
    assert play(match, "hit").to_act == (1,)


@pytest.mark.parametrize("move", ["hit", "stand"])
def test_cards_are_shown_with_the_first_move_and_stay_shown(move):
    match = bid(table(TWO, "KC"), 2, 3)
    assert not knows_of(match, 1, "8S")
    play(match, move)
    assert match.observe(1).to_json()["view"]["shown"][0][:2] == ["10S", "8S"]
    assert not knows_of(match, 0, "9H")


@pytest.mark.parametrize(
    ("hand", "draws"),
    [
        ("AS 9S", ""),  # an ace is 11
        ("AS 9S", "KS"),  # or 1, where 11 would bust
        ("AS AC", "8S"),  # and two aces are one of each
        ("JS QS", ""),
        ("KS 4S", "6S"),
    ],
)
def test_an_ace_is_11_or_1_and_court_cards_are_10(hand, draws):
    match = bid(table([hand, "10H 10D"], draws), 2, 4)
    play(match, *["hit"] * len(draws.split()), "stand", "stand")
    assert match.result.scores == (101, 99)  # level on 20


def test_a_two_card_21_is_only_a_21():
    match = bid(table(NATURAL, "3C"), 2, 4)
    assert play(match, "hit", "stand", "stand").result.scores == (101, 99)


def test_if_the_deck_is_empty_stand_is_the_only_move():
    match = play(short_deck("2C"), "hit")
    assert match.legal_moves(0) == ["stand"]
    assert "the deck is empty" in refusal(match, 0, "hit")


# The pot


def test_the_best_total_under_22_takes_the_pot():
    match = bid(table(THREE, "4C"), 2, 3, 4)
    assert play(match, "hit", "stand", "stand").result.scores == (98, 106, 96)


def test_the_last_player_still_plays_when_the_others_are_bust():
    match = play(bid(table(TWO, "KC"), 2, 3), "hit")
    assert match.legal_moves(1) == ["hit", "stand"]


def test_the_pot_splits_in_whole_increments_and_the_remainder_stays():
    match = table(["10S 9S", "10H 9H"], minimum=10, maximum=20, increment=5, last_hand=2)
    play(bid(match, 10, 15), "stand", "stand")
    assert money(match) == ([100, 95], 5)


def test_a_pot_that_nobody_wins_stays_for_the_next_hand():
    match = play(bid(table(TWO, "KC QC", last_hand=2), 2, 3), "hit", "hit")
    assert money(match) == ([98, 97], 5)
    assert bid(match, "fold", 2).result.scores == (97, 103)


def test_after_the_last_hand_what_is_left_is_nobodys():
    match = play(bid(table(TWO, "KC QC"), 2, 3), "hit", "hit")
    assert (match.result.scores, match.position()["pot"]) == ((98, 97), 5)


# The end


def test_the_game_is_ten_hands():
    match = kibitz.new_match(GAME, 2, 1)
    for _ in range(9):
        bid(match, 2, "fold")
    assert match.result is None
    result = bid(match, 2, "fold").result
    assert (result.scores, result.winners) == ((110, 90), (0,))


def test_the_game_ends_once_fewer_than_two_players_have_chips_between_hands():
    match = bid(table(TWO, stacks=[2, 100], last_hand=10), 2, 3)
    assert match.result is None
    result = play(match, "stand", "stand").result
    assert (result.scores, result.winners, match.position()["hand"]) == ((0, 102), (1,), 1)


def test_a_tie_for_most_chips_is_shared():
    match = bid(table(THREE, stacks=[100, 100, 50]), "fold", "fold", "fold")
    assert match.result.winners == (0, 1)


def test_nobody_wins_with_no_chips():
    match = bid(table(TWO, "KC QC", stacks=[2, 3], last_hand=10), 2, 3)
    result = play(match, "hit", "hit").result
    assert (result.scores, result.winners) == ((0, 0), ())


def test_nothing_advances_at_the_end():
    match = bid(table(THREE, "2C"), 2, 3, "fold")
    position = play(match, "hit", "stand", "stand").position()
    assert match.to_act == ()
    assert position["cards"] == [["10S", "8S", "2C"], ["10H", "9H"], ["10D", "7D"]]
    assert (position["bets"], position["folded"]) == ([2, 3, 1], [False, False, True])
    assert (position["hand"], len(position["deck"])) == (1, 45)
    assert money(match) == ([104, 97, 99], 0)


# Splitting


def test_splitting_is_off_by_default():
    assert "only hit or stand" in refusal(bid(table(PAIR), 2, 3), 0, "split")


def test_a_split_pays_the_total_bet_again_and_deals_each_card_a_second():
    match = bid(bid(table(PAIR, "2C 3C", splitting=True), 2, 2), 3, 4)
    position = play(match, "split").position()
    assert (position["cards"][0], position["split"]) == (["8S", "2C"], [["8H", "3C"], []])
    assert position["bets"] == [10, 6]
    assert money(match) == ([90, 94], 16)


def test_split_hands_are_face_up():
    match = play(bid(table(PAIR, "2C 3C", splitting=True), 2, 3), "split")
    view = match.observe(1).to_json()["view"]
    assert (view["shown"][0], view["split_hand"][0]) == (["8S", "2C"], ["8H", "3C"])


def test_the_face_up_cards_hand_is_played_first_and_then_the_other():
    match = bid(table(PAIR, "2C 3C 4C 5C", splitting=True), 2, 3)
    position = play(match, "split", "hit", "stand", "hit").position()
    assert position["cards"][0] == ["8S", "2C", "4C"]
    assert position["split"][0] == ["8H", "3C", "5C"]
    assert play(match, "stand").to_act == (1,)


def test_a_split_hand_can_win_after_the_first_goes_bust():
    match = bid(table(PAIR, "KC 3C QC JC", splitting=True), 2, 3)
    assert play(match, "split", "hit", "hit", "stand", "stand").result.scores == (103, 97)


def test_each_split_hand_that_is_best_takes_a_share():
    match = bid(table(PAIR, "AC AD", splitting=True), 2, 5)
    assert play(match, "split", "stand", "stand", "stand").result.scores == (96 + 6, 95 + 3)


def test_a_split_needs_the_same_rank_not_the_same_value():
    match = bid(table(["KS QS", "10H 9H"], splitting=True), 2, 3)
    assert "same rank" in refusal(match, 0, "split")


def test_a_split_must_be_the_first_move():
    match = play(bid(table(PAIR, "2C", splitting=True), 2, 3), "hit")
    assert "first move" in refusal(match, 0, "split")


def test_a_player_splits_only_once():
    match = play(bid(table(PAIR, "8C 8D", splitting=True), 2, 3), "split")
    assert match.legal_moves(0) == ["hit", "stand"]
    assert play(match, "stand").legal_moves(0) == ["hit", "stand"]


def test_a_split_needs_the_chips():
    assert "split" in bid(table(PAIR, stacks=[8, 100], splitting=True), 4, 5).legal_moves(0)
    match = bid(table(PAIR, stacks=[7, 100], splitting=True), 4, 5)
    assert refusal(match, 0, "split") == "You can't split: it costs 4 and you have 3."


def test_a_split_needs_two_cards_in_the_deck():
    assert "split" in short_deck("2C 3C").legal_moves(0)
    assert "two cards left in the deck" in refusal(short_deck("2C"), 0, "split")


# Insurance


def test_insurance_is_off_by_default():
    assert bid(table(NATURAL), 4, 5).legal_moves(0) == ["hit", "stand"]


def test_insurance_is_offered_after_the_wars_against_an_opponents_ace():
    match = bid(table(NATURAL, insurance=True), 2, 2)
    assert "insure 2" not in match.legal_moves(0)
    bid(match, 2, 3)
    assert match.to_act == (0,)
    assert set(match.legal_moves(0)) == {"insure 2", "decline"}


def test_insurance_names_one_unfolded_opponent_who_shows_an_ace():
    match = bid(table(["AS 2S", "AH 2H", "AD 2D", "2C AC"], insurance=True), 2, 3, "fold", 4)
    assert match.to_act == (0, 1, 3)
    assert set(match.legal_moves(0)) == {"insure 2", "decline"}
    assert set(match.legal_moves(3)) == {"insure 1", "insure 2", "decline"}
    for number in (1, 3, 4):
        assert "unfolded opponent who shows an ace" in refusal(match, 0, f"insure {number}")


def test_a_folded_players_ace_brings_no_offer():
    match = bid(table([*NATURAL, "10D 7D"], insurance=True), 4, "fold", 5)
    assert match.legal_moves(0) == ["hit", "stand"]


@pytest.mark.parametrize(("increment", "bet", "premium"), [(1, 6, 3), (1, 7, 3), (2, 6, 2)])
def test_the_premium_is_half_the_bet_in_whole_increments_and_joins_the_pot(increment, bet, premium):
    match = play(bid(table(NATURAL, insurance=True, increment=increment), bet, 10), "insure 2")
    assert money(match) == ([100 - bet - premium, 90], bet + 10 + premium)
    assert match.position()["bets"] == [bet, 10]


def test_a_premium_of_0_brings_no_offer():
    match = bid(table(NATURAL, insurance=True, increment=2), 2, 4)
    assert match.legal_moves(0) == ["hit", "stand"]


@pytest.mark.parametrize(("stack", "offered"), [(9, True), (8, False)])
def test_only_a_player_who_can_pay_the_premium_is_asked(stack, offered):
    match = bid(table(NATURAL, stacks=[stack, 100], insurance=True), 6, 7)
    assert ("decline" in match.legal_moves(0)) is offered


def test_insurance_is_sealed():
    match, twin = (bid(table([*NATURAL, "10D 7D"], insurance=True), 4, 5, 6) for _ in range(2))
    before = match.position()
    match.play(2, "insure 2")
    twin.play(2, "decline")
    assert match.position() == before
    assert match.observe(0).to_json() == twin.observe(0).to_json()


def test_declining_costs_nothing_and_pays_nothing():
    match = bid(table(NATURAL, insurance=True), 4, 5)
    assert play(match, "decline", "stand", "stand").result.scores == (96, 104)


@pytest.mark.parametrize("move", ["stand", "hit"])
def test_against_a_dealt_21_insurance_pays_three_premiums_first_bust_or_not(move):
    match = bid(table(NATURAL, "KC", insurance=True), 4, 5)
    assert play(match, "insure 2", move, "stand").result.scores == (94 + 6, 95 + 5)


@pytest.mark.parametrize(("hole", "chips"), [("10H", 100), ("9H", 94)])
def test_an_ace_is_a_dealt_21_with_a_ten_but_not_with_a_nine(hole, chips):
    match = bid(table(["10S 8S", f"AH {hole}"], insurance=True), 4, 5)
    assert play(match, "insure 2", "stand", "stand").result.scores[0] == chips


def test_insurance_pays_even_if_the_dealt_21_then_hits_and_busts():
    match = bid(table(NATURAL, "KC QC", insurance=True), 4, 5)
    assert play(match, "insure 2", "hit", "hit", "stand").result.scores == (94 + 6, 95 + 5)


def test_insurance_does_not_pay_on_a_21_made_by_hitting():
    match = bid(table(["10S 8S", "AH 5H"], "5C", insurance=True), 4, 5)
    assert play(match, "insure 2", "stand", "hit", "stand").result.scores == (94, 106)


def test_insurance_does_not_pay_on_a_21_made_by_splitting():
    match = bid(table(["10S 8S", "AH AD"], "KC QC", insurance=True, splitting=True), 4, 6)
    play(match, "insure 2", "stand", "split", "stand", "stand")
    assert match.result.scores == (94, 106)


def test_insurance_pays_only_against_the_opponent_named():
    match = bid(table([*NATURAL, "AD 7D"], insurance=True), 4, 5, 6)
    play(match, "insure 3", "decline", "decline", "stand", "stand", "stand")
    assert match.result.scores == (94, 112, 94)


def test_insurance_lasts_one_hand():
    match = bid(table(NATURAL, insurance=True, last_hand=2), 4, 5)
    position = play(match, "insure 2", "stand", "stand").position()
    assert (position["premiums"], position["insured_against"]) == ([0, 0], [None, None])


# Options


def test_the_default_options():
    assert kibitz.new_match(GAME, 2, 1).observe(None).to_json()["options"] == {
        "minimum": 2,
        "maximum": 10,
        "increment": 1,
        "chips": 100,
        "hands": 10,
        "splitting": False,
        "insurance": False,
    }


def test_starting_chips_are_rounded_down_to_the_increment():
    assert money(table(TWO, chips=29, minimum=5, maximum=10, increment=5)) == ([25, 25], 0)


@pytest.mark.parametrize(
    "options",
    [
        {"minimum": 1, "maximum": 2, "chips": 1},
        {"minimum": 1, "maximum": 200},
        {"minimum": 5000, "maximum": 1_000_000, "increment": 5000, "chips": 1_000_000},
        {"hands": 100},
    ],
)
def test_options_at_their_limits_are_playable(options):
    match = kibitz.new_match(GAME, 8, 1, options)
    for seat in match.to_act:
        match.play(seat, match.legal_moves(seat)[-1])
    assert match.to_act


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"increment": 0}, "increment"),
        ({"increment": 5}, "multiples of the increment"),
        ({"increment": 2, "minimum": 3}, "multiples of the increment"),
        ({"increment": 2, "maximum": 9}, "multiples of the increment"),
        ({"minimum": 0}, "minimum"),
        ({"minimum": 10}, "less than the maximum"),
        ({"minimum": 1, "maximum": 201}, "201 different bets"),
        ({"chips": 1}, "cover the minimum"),
        ({"chips": 1_000_001}, "chips"),
        ({"hands": 0}, "hands"),
        ({"hands": 101}, "hands"),
        ({"splitting": "maybe"}, "on or off"),
        ({"insurance": "maybe"}, "on or off"),
    ],
)
def test_options_past_their_limits_are_refused(options, reason):
    with pytest.raises(kibitz.KibitzError, match=reason):
        kibitz.new_match(GAME, 2, 1, options)
