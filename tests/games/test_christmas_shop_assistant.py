"""Christmas Shop Assistant, rule by rule. Most tests state only the cards that will be played."""

import itertools
import json
from collections import Counter

import pytest

import kibitz
from support import refusal

GAME = "christmas-shop-assistant"
STOCK = [rank + suit for rank in "A23456789" for suit in "SHDC"]
SHOPPERS = [rank + suit for rank in ("10", "J", "Q", "K") for suit in "SHDC"]
OTHER_SHOPPERS = [card for card in SHOPPERS if card != "QH"]
FULL_HANDS = ["9H 3H AS 2S 3S 4S 5S", "8D 4D AC 2C 3C 4C 5C"]
TWO_DECKS = 6  # players


def table(hands, shopper="QH", options=None, seed=1, **fields):
    position = {"hands": hands, "arrivals": shopper} | fields
    return kibitz.new_match(GAME, len(hands), seed, options, position=position)


def play_round(match, *plays):
    """Seats play these cards, from seat 0. The rest, and any given None, pass."""
    for seat, cards in itertools.zip_longest(range(match.players), plays):
        match.play(seat, f"play {cards}" if cards else "pass")
    return match


def winner(first, second, shopper="QH", **options):
    """Which of two plays takes the shopper, or None for a draw."""
    match = table([first, second, *[None] * (TWO_DECKS - 2)], shopper, options)
    won = play_round(match, first, second).position()["won"]
    return {(1, 0): first, (0, 1): second, (0, 0): None}[won[0], won[1]]


def beats(better, worse, shopper="QH", **options):
    """Whether a play wins from either seat."""
    orders = [(better, worse), (worse, better)]
    return all(winner(*plays, shopper, **options) == better for plays in orders)


def plays(match, seat):
    """The legal plays, each as its sorted cards."""
    moves = [move.split() for move in match.legal_moves(seat)]
    return sorted(" ".join(sorted(cards)) for verb, *cards in moves if verb == "play")


def view(match, seat):
    return match.observe(seat).to_json()["view"]


# Set-up


@pytest.mark.parametrize("players", [1, 11])
def test_it_takes_two_to_ten_players(players):
    with pytest.raises(kibitz.KibitzError, match="2 to 10"):
        kibitz.new_match(GAME, players, 1)


@pytest.mark.parametrize(("players", "decks"), [(2, 1), (5, 1), (6, 2), (10, 2)])
def test_the_stock_is_ace_to_nine_and_doubled_for_six_or_more(players, decks):
    position = kibitz.new_match(GAME, players, 1).position()
    assert [len(hand) for hand in position["hands"]] == [7] * players
    assert sorted(itertools.chain(position["stock"], *position["hands"])) == sorted(STOCK * decks)


@pytest.mark.parametrize("players", [2, 6])
def test_the_shoppers_are_one_decks_tens_to_kings(players):
    match, seen = kibitz.new_match(GAME, players, 1, {"rounds": 16}), []
    while match.to_act:
        seen.append(match.position()["shopper"])
        play_round(match)
    assert sorted(seen) == sorted(SHOPPERS)


def test_the_stock_and_the_shoppers_are_shuffled():
    openings = [kibitz.new_match(GAME, 2, seed).position() for seed in range(10)]
    assert len({position["shopper"] for position in openings}) > 1
    assert len({tuple(position["stock"]) for position in openings}) == 10


def test_seat_0_deals_first():
    position = kibitz.new_match(GAME, 3, 1).position()
    assert (position["dealer"], position["round"]) == (0, 1)
    assert (position["won"], position["discards"]) == ([0, 0, 0], [])


def test_hands_are_private_and_only_this_rounds_shopper_is_face_up():
    match = table(FULL_HANDS)
    mine, watched = view(match, 0), view(match, None)
    assert set(mine["hands"][0]) == set(FULL_HANDS[0].split())
    assert mine["hands"][1] == watched["hands"][0] == watched["hands"][1] == [None] * 7
    assert mine["stock"] == [None] * 22
    assert mine["queue"] == [None] * 15
    assert mine["arrivals"] == watched["arrivals"] == ["QH"]


# Dealing


def test_hands_are_filled_a_card_at_a_time_from_the_new_dealers_left():
    match = table(FULL_HANDS, stock="... 6S 6H 7S 7H 9S")
    play_round(match, "3S 4S 5S", "8D 4D")  # seat 1 wins, so seat 0 is served first
    first, second = map(set, match.position()["hands"])
    assert first == {"9H", "3H", "AS", "2S"} | {"9S", "7S", "6S"}
    assert second == {"AC", "2C", "3C", "4C", "5C"} | {"7H", "6H"}


def test_the_deal_goes_clockwise_and_skips_full_hands():
    match = table([*FULL_HANDS, "AD 2D 3D 5D 6D 7D 9D"], stock="... 6S 6H 7S 7H")
    play_round(match, "9H 3H", None, "9D 3D")  # seat 0 deals
    hands = [set(hand) for hand in match.position()["hands"]]
    assert hands[1] == set(FULL_HANDS[1].split())
    assert hands[2] > {"7H", "6H"}
    assert hands[0] > {"7S", "6S"}


def test_the_discards_become_the_stock_when_a_card_is_needed_and_there_is_none():
    match = table(FULL_HANDS, stock="9S", discards="...", queue=OTHER_SHOPPERS)
    position = play_round(match, "9H 3H").position()
    assert "9S" in position["hands"][0]
    assert [len(hand) for hand in position["hands"]] == [7, 7]
    assert (len(position["stock"]), position["discards"]) == (22, [])
    assert view(match, None)["stock"] == [None] * 22


def test_an_empty_stock_is_left_alone_until_a_card_is_needed():
    match = table(FULL_HANDS, stock="9S 9C", discards="...", queue=OTHER_SHOPPERS)
    position = play_round(match, "9H 3H").position()
    assert (position["stock"], len(position["discards"])) == ([], 22)


def test_each_round_turns_up_the_next_shopper():
    position = play_round(table(FULL_HANDS, queue="... KS")).position()
    assert (position["shopper"], position["round"]) == ("KS", 2)


# Playing


@pytest.mark.parametrize(
    ("shopper", "cards"), [("10C", "9S AS"), ("JC", "2S 9S"), ("QC", "3S 9S"), ("KC", "4S 9S")]
)
def test_shoppers_want_10_to_13_and_an_ace_is_1(shopper, cards):
    match = table(["9S AS 2S 3S 4S", None], shopper, {"cards": "two"})
    assert plays(match, 0) == [cards]


def test_a_play_is_any_number_of_cards_with_the_exact_sum():
    match = table(["9H 3H AS 2S 4S 5S", None])
    assert plays(match, 0) == ["2S 4S 5S AS", "2S 9H AS", "3H 4S 5S", "3H 9H"]


def test_each_distinct_set_is_listed_once():
    match = table(["6H 6H 6D 6D", *[None] * (TWO_DECKS - 1)])
    assert plays(match, 0) == ["6D 6D", "6D 6H", "6H 6H"]


@pytest.mark.parametrize("cards", ["9H 3H", "3H 9H"])
def test_a_play_is_accepted_in_any_order(cards):
    assert play_round(table(FULL_HANDS), cards).position()["won"] == [1, 0]


@pytest.mark.parametrize("cards", ["9H 2S", "9H 4S", "8D 4D", "3H 3H 3H 3H"])
def test_a_play_must_sum_exactly_and_come_from_your_hand(cards):
    reason = refusal(table(FULL_HANDS), 0, f"play {cards}")
    assert "from your hand that add up to the shopper's value" in reason


def test_anyone_may_pass_and_keeps_their_hand():
    match = table(FULL_HANDS)
    hands = match.position()["hands"]
    assert play_round(match).position()["hands"] == hands


def test_a_player_who_can_only_pass_is_still_asked():
    match = table(["9H 9D", None])
    assert match.to_act == (0, 1)
    assert match.legal_moves(0) == ["pass"]


def test_plays_are_sealed_until_the_last_is_in():
    match, twin = table(FULL_HANDS), table(FULL_HANDS)
    before = match.position()
    match.play(1, "play 8D 4D")
    twin.play(1, "pass")
    assert match.to_act == (0,)
    assert match.position() == before
    for seat in (0, None):
        assert match.observe(seat).to_json() == twin.observe(seat).to_json()


def test_plays_are_shown_and_the_rest_of_a_hand_is_not():
    seen = play_round(table(FULL_HANDS), "9H 3H", "8D 4D").observe(None).to_json()
    assert "Player 1 played 3H 9H." in seen["log"]
    assert "Player 2 played 4D 8D." in seen["log"]
    assert "5S" not in json.dumps(seen)


def test_the_best_play_takes_the_shopper_and_the_deal():
    position = play_round(table(FULL_HANDS), "3S 4S 5S", "8D 4D").position()
    assert (position["won"], position["dealer"]) == ([0, 1], 1)


def test_a_lone_play_wins_even_in_the_wrong_colour():
    assert play_round(table(FULL_HANDS), None, "3C 4C 5C").position()["won"] == [0, 1]


@pytest.mark.parametrize("offers", [(None, None), ("3S 4S 5S", "3C 4C 5C")])
def test_with_no_play_or_a_tie_the_shopper_leaves_and_the_dealer_stays(offers):
    position = play_round(table(FULL_HANDS, dealer=1, queue="... KS"), *offers).position()
    assert (position["won"], position["dealer"], position["shopper"]) == ([0, 0], 1, "KS")


def test_only_a_tie_for_best_draws_the_round():
    offers = ["9S 3S", "9C 3C", "9D 3D"]
    assert play_round(table(offers), *offers).position()["won"] == [0, 0, 1]
    offers = ["9H 3S", "9H 3C", "9D 3D"]
    match = table([*offers, *[None] * (TWO_DECKS - 3)])
    assert play_round(match, *offers).position()["won"] == [0] * TWO_DECKS


@pytest.mark.parametrize("offers", [("9H 3H", "8D 4D"), ("3S 4S 5S", "3C 4C 5C")])
def test_all_played_cards_are_discarded(offers):
    position = play_round(table(FULL_HANDS), *offers).position()
    assert sorted(position["discards"]) == sorted(" ".join(offers).split())


# Which play is best


def test_first_more_cards_in_the_shoppers_suit():
    assert beats("AH 2H 9S", "9H 3D")
    assert beats("AH 5S 6C", "3D 4D 5D")


def test_second_the_highest_card_in_that_suit():
    assert beats("7H AH 4S", "6H 5H AD")


def test_third_more_cards_in_the_other_suit_of_that_colour():
    assert beats("5H AD 2D 4S", "5H 7D")


def test_fourth_the_highest_card_in_that_other_suit():
    assert beats("AH 7D AD 3S", "AH 6D 5D")


def test_a_suits_lower_cards_break_no_tie():
    assert winner("7H 4H AS", "7H 2H 3S") is None


@pytest.mark.parametrize("suits", ["HDSC", "DHSC", "SCHD", "CSHD"])
def test_every_shopper_likes_their_suit_then_their_colour(suits):
    best, second, third, last = (f"9{suit} 3{suit}" for suit in suits)
    shopper = f"Q{suits[0]}"
    assert beats(best, second, shopper)
    assert beats(second, third, shopper)
    assert winner(third, last, shopper) is None
    assert beats(third, last, shopper, precedence="strict")


def test_strict_precedence_compares_the_count_then_the_highest_in_each_remaining_suit():
    assert beats("AS 2S 9C", "9S 3C", precedence="strict")
    assert beats("7S AS 4C", "6S 5S AC", precedence="strict")
    assert beats("5S 3C 4C", "5S 7C", precedence="strict")
    assert beats("5S 6C AC", "5S 4C 3C", precedence="strict")


def test_with_two_decks_even_strict_precedence_can_tie():
    assert winner("9H 3H", "9H 3H", precedence="strict") is None


# The designer's example for the queen of hearts: each play, best first, and its place by default.
EXAMPLE = {
    "9H 3H": 1,
    "6H 6H": 2,
    "6H 6D": 3,
    "6H 6S": 4,
    "6H 6C": 4,
    "9D 3D": 6,
    "6D 6D": 7,
    "6D 6S": 8,
    "6D 6C": 8,
    "9S 3S": 10,
    "6S 6S": 10,
    "6S 6C": 10,
    "6C 6C": 10,
}
# Two lines that need three copies of a card between them can never meet.
MEETINGS = [
    (earlier, later)
    for earlier, later in itertools.combinations(EXAMPLE, 2)
    if max(Counter(f"{earlier} {later}".split()).values()) <= 2
]


@pytest.mark.parametrize(("earlier", "later"), MEETINGS)
def test_the_designers_example_is_never_reversed_but_has_ties(earlier, later):
    assert winner(later, earlier) == (None if EXAMPLE[earlier] == EXAMPLE[later] else earlier)


@pytest.mark.parametrize(("earlier", "later"), MEETINGS)
def test_strict_precedence_gives_the_designers_example_in_order(earlier, later):
    assert winner(later, earlier, precedence="strict") == earlier


# The end


def test_the_game_is_eleven_rounds():
    match = kibitz.new_match(GAME, 2, 1)
    for _ in range(10):
        play_round(match)
    assert match.result is None
    assert play_round(match).result is not None


def test_the_most_shoppers_wins():
    result = play_round(table(FULL_HANDS, round=11, won=[3, 5]), "9H 3H").result
    assert (result.scores, result.winners) == ((4, 5), (1,))


def test_a_tie_for_most_shoppers_is_shared():
    result = play_round(table([*FULL_HANDS, None], round=11, won=[3, 4, 2]), "9H 3H").result
    assert (result.scores, result.winners) == ((4, 4, 2), (0, 1))


def test_nothing_advances_at_the_end():
    match = table(FULL_HANDS, options={"rounds": 1})
    stock = match.position()["stock"]
    position = play_round(match, "9H 3H").position()
    assert match.to_act == ()
    assert (position["round"], position["shopper"], position["stock"]) == (1, "QH", stock)
    assert [len(hand) for hand in position["hands"]] == [5, 7]
    assert set(position["discards"]) == {"9H", "3H"}


# Options


def test_open_plays_go_in_turn_from_the_dealers_left():
    match = table([*FULL_HANDS, None], options={"plays": "open"}, dealer=1)
    assert "not your move" in refusal(match, 0, "pass")
    for seat, move in [(2, "pass"), (0, "play 9H 3H"), (1, "play 8D 4D")]:
        assert match.to_act == (seat,)
        match.play(seat, move)
    assert match.position()["won"] == [1, 0, 0]
    assert match.to_act == (1,)  # seat 0 deals now


def test_open_plays_lie_face_up_on_the_table_until_the_round_ends():
    match = table(FULL_HANDS, options={"plays": "open"})
    match.play(1, "play 8D 4D")
    for seen in (match.position(), view(match, 0), view(match, None)):
        assert [set(cards) for cards in seen["table"]] == [set(), {"8D", "4D"}]
        assert len(seen["hands"][1]) == 5
    match.play(0, "pass")
    assert match.position()["table"] == [[], []]
    assert set(match.position()["discards"]) == {"8D", "4D"}


def test_with_cards_two_a_play_is_exactly_two_cards():
    match = table(FULL_HANDS, options={"cards": "two"})
    assert plays(match, 0) == ["3H 9H", "3S 9H"]
    assert "two" in refusal(match, 0, "play 3S 4S 5S")


def test_the_default_options():
    options = table(FULL_HANDS).observe(None).to_json()["options"]
    assert options == {"precedence": "prose", "plays": "sealed", "cards": "any", "rounds": 11}


@pytest.mark.parametrize(
    ("name", "value"),
    [("rounds", 0), ("rounds", 17), ("precedence", "loose"), ("plays", "late"), ("cards", "one")],
)
def test_an_option_refuses_other_values(name, value):
    with pytest.raises(kibitz.KibitzError, match=name):
        kibitz.new_match(GAME, 2, 1, {name: value})
