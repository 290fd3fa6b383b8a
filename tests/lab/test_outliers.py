"""Which cards are out of line, given their worths."""

import pytest

from kibitz import STANDARD_DECK, Card
from kibitz.lab.measure.cards import CardRow
from kibitz.lab.measure.outliers import card_standings
from kibitz.lab.measure.recording.catalogue import Group
from kibitz.lab.measure.statistics import Estimate

GROUP = Group(0, "one", "buy", 0, ())
EVEN = [-2, -1, -0.5, 0, 0.5, 1, 2]


def row(name, points, way="dealt", keenness=None, card=None, **attributes):
    worth = Estimate(points / 100, 10_000, 0.002)
    return CardRow(name, card or Card(name, **attributes), GROUP, way, 0, worth, keenness=keenness)


def bought(name, cost, points, keenness=1):
    return row(name, points, "taken", keenness, cost=cost)


def named(rows):
    standings = card_standings(rows, 0.5)
    strong = [one.row.name for one in standings if one.excess.value > one.too_high]
    return strong, [one.row.name for one in standings if one.excess.value < one.too_low]


def peers(*points):
    return [row(f"Peer {number}", worth) for number, worth in enumerate(points)]


def market():
    """Each coin of cost buys three points of wins."""
    costs = [1, 2, 2, 3, 3, 4, 5]
    return [
        bought(f"Ware {n}", cost, 3 * cost + EVEN[n * 3 % 7] / 2) for n, cost in enumerate(costs)
    ]


def test_one_card_far_from_the_rest_is_named_on_either_side():
    assert named([*peers(*EVEN), row("Ace", 9), row("Dud", -8)]) == (["Ace"], ["Dud"])


def test_two_strong_cards_do_not_hide_each_other():
    assert named([*peers(*EVEN), row("Ace", 20), row("King", 18)]) == (["Ace", "King"], [])


@pytest.mark.parametrize("count", [3, 4, 5, 6, 11])
def test_cards_that_are_meant_to_run_from_poor_to_good_are_in_line(count):
    assert named(peers(*range(0, 5 * count, 5))) == ([], [])


def test_a_difference_too_small_to_matter_is_not_named_among_twins():
    assert named([*peers(0, 0, 0, 0), row("Near twin", 1.5)]) == ([], [])


def test_a_bought_card_is_judged_for_its_cost():
    assert named([*market(), bought("Dear", 7, 22), bought("Cheap", 1, 2)]) == ([], [])
    found = named([*market(), bought("Bargain", 1, 15), bought("Swindle", 5, 2, keenness=0)])
    assert found == (["Bargain"], ["Swindle"])


def test_the_dearest_card_may_be_much_the_best_but_not_the_best_buy():
    flat = [bought(f"Ware {n}", cost, EVEN[n]) for n, cost in enumerate([2, 3, 4, 5, 4, 2, 3])]
    assert named([*flat, bought("Palace", 8, 8)]) == ([], [])
    assert named([*flat, bought("Palace", 8, 30)]) == (["Palace"], [])


def test_a_free_card_is_meant_to_be_poor():
    assert named([*market(), bought("Curse", 0, -15, keenness=0)]) == ([], [])


@pytest.mark.parametrize(("keenness", "is_weak"), [(0.0, True), (0.5, True), (1.1, False)])
def test_a_card_that_bots_want_is_not_weak_for_being_bad_at_the_wrong_time(keenness, is_weak):
    assert named([*market(), bought("Late", 3, -3, keenness)])[1] == ["Late"] * is_weak


def test_less_is_enough_where_bots_seize_a_card_or_shun_it():
    def judged(keen, loath):
        odd = [row("Goose", 12, "taken", keen), row("Mime", -7, "taken", loath)]
        return named([*peers(-6, -4, -2, 0, 0, 2, 4, 6), *odd])

    assert judged(2, 0.5) == ([], [])
    assert judged(8, 0.01) == (["Goose"], ["Mime"])


def test_a_blank_is_named_among_cards_that_are_meant_to_vary():
    graded = peers(-10, -10, -5, -5, 0, 0, 5, 5, 10, 10)
    assert named([*graded, row("Blank", -18), row("Dragon", 40)]) == (["Dragon"], ["Blank"])


def test_a_hazard_that_is_turned_up_is_meant_to_be_bad():
    turned = [row(f"Find {n}", worth, "turned up") for n, worth in enumerate(EVEN)]
    assert named([*turned, row("Snake", -20, "turned up")]) == ([], [])


def test_a_playing_card_is_set_against_its_own_rank():
    def worth(card):
        return 10 * (card.rank == 1) + 12 * (card.name == "7H")

    assert named([row(card.name, worth(card), card=card) for card in STANDARD_DECK]) == (["7H"], [])
