"""Bailout!, rule by rule. The board below is typed from the rules, not read from the game."""

from typing import NamedTuple

import pytest

import kibitz
from support import refusal

GAME = "bailout"


class Deed(NamedTuple):
    space: int
    colour: str
    price: int
    house: int
    rents: tuple[int, ...] = ()


BOARD = {
    "Mediterranean Avenue": Deed(1, "brown", 60, 50, (10, 30, 90, 160, 250)),
    "Baltic Avenue": Deed(3, "brown", 60, 50, (20, 60, 180, 320, 450)),
    "Reading Railroad": Deed(5, "railroad", 200, 100),
    "Oriental Avenue": Deed(6, "light blue", 100, 50, (30, 90, 270, 400, 550)),
    "Vermont Avenue": Deed(8, "light blue", 100, 50, (30, 90, 270, 400, 550)),
    "Connecticut Avenue": Deed(9, "light blue", 120, 50, (40, 100, 300, 450, 600)),
    "St. Charles Place": Deed(11, "pink", 140, 100, (50, 150, 450, 625, 750)),
    "Electric Company": Deed(12, "utility", 150, 75),
    "States Avenue": Deed(13, "pink", 140, 100, (50, 150, 450, 625, 750)),
    "Virginia Avenue": Deed(14, "pink", 160, 100, (60, 180, 500, 700, 900)),
    "Pennsylvania Railroad": Deed(15, "railroad", 200, 100),
    "St. James Place": Deed(16, "orange", 180, 100, (70, 200, 550, 750, 950)),
    "Tennessee Avenue": Deed(18, "orange", 180, 100, (70, 200, 550, 750, 950)),
    "New York Avenue": Deed(19, "orange", 200, 100, (80, 220, 600, 800, 1000)),
    "Kentucky Avenue": Deed(21, "red", 220, 150, (90, 250, 700, 875, 1050)),
    "Indiana Avenue": Deed(23, "red", 220, 150, (90, 250, 700, 875, 1050)),
    "Illinois Avenue": Deed(24, "red", 240, 150, (100, 300, 750, 925, 1100)),
    "B&O Railroad": Deed(25, "railroad", 200, 100),
    "Atlantic Avenue": Deed(26, "yellow", 260, 150, (110, 330, 800, 975, 1150)),
    "Ventnor Avenue": Deed(27, "yellow", 260, 150, (110, 330, 800, 975, 1150)),
    "Water Works": Deed(28, "utility", 150, 75),
    "Marvin Gardens": Deed(29, "yellow", 280, 150, (120, 360, 850, 1025, 1200)),
    "Pacific Avenue": Deed(31, "green", 300, 200, (130, 390, 900, 1100, 1275)),
    "North Carolina Avenue": Deed(32, "green", 300, 200, (130, 390, 900, 1100, 1275)),
    "Pennsylvania Avenue": Deed(34, "green", 320, 200, (150, 450, 1000, 1200, 1400)),
    "Short Line": Deed(35, "railroad", 200, 100),
    "Park Place": Deed(37, "dark blue", 350, 200, (175, 500, 1100, 1300, 1500)),
    "Boardwalk": Deed(39, "dark blue", 400, 200, (200, 600, 1400, 1700, 2000)),
}
SPACES = [deed.space for deed in BOARD.values()]
POLICIES = ["raise taxes", "cut taxes", "fund welfare", "cut welfare"]
DEAREST_FIRST = [["Boardwalk"], ["Park Place"], ["Pennsylvania Avenue"], ["Pacific Avenue"]]


def quiet_roll(space):
    """A roll that links only to companies, so that taxes and welfare leave this one alone."""
    return next(r for r in range(1, 21) if {(space - r) % 40, (space + r) % 40} <= set(SPACES))


def by_space(values):
    """A list of 40 from a dict of spaces."""
    return [values.get(space, 0) for space in range(40)]


def table(players=2, options=None, rolls=None, chips=None, bailouts=None, **fields):
    """Seats act in order, with $5,000 each. Rolls, chips and bailouts are given by space."""
    position = {
        "contributors": DEAREST_FIRST[:players],
        "stash": [5000] * players,
        "chips": by_space(chips or {}),
        "bailouts": by_space(bailouts or {}),
    }
    dice = [(rolls or {}).get(space, quiet_roll(space)) for space in SPACES]
    return kibitz.new_match(GAME, players, 1, options, position=position | fields, rolls=dice)


def play(match, *moves):
    for move in moves:
        (seat,) = match.to_act
        match.play(seat, move)
    return match


def chips(match):
    return {space: count for space, count in enumerate(match.position()["chips"]) if count}


def costs(company, options=None):
    """What the first six bailouts of a company cost, while the other player marks time."""
    match, paid = table(options=options, stash=[20_000, 20_000]), []
    for _ in range(6):
        for seat in match.position()["order"]:
            before = match.position()["stash"][0]
            match.play(seat, "cut welfare" if seat else f"bailout {company}")
            if seat == 0:
                paid.append(before - match.position()["stash"][0])
    return paid


def score(contributors, chips, **options):
    """Seat 0's score after a round that moves no chip."""
    rival = next(name for name in BOARD if name not in contributors)
    match = table(2, {"max_rounds": 1} | options, chips=chips, contributors=[contributors, [rival]])
    return play(match, "raise taxes", "cut welfare").result.scores[0]


# Set-up


@pytest.mark.parametrize("players", [1, 9])
def test_it_takes_two_to_eight_players(players):
    with pytest.raises(kibitz.KibitzError, match="2 to 8"):
        kibitz.new_match(GAME, players, 1)


def test_a_d20_is_rolled_for_each_company():
    rolls = [*range(1, 21), *range(1, 9)]
    position = kibitz.new_match(GAME, 2, 1, rolls=rolls).position()
    assert position["dice"] == by_space(dict(zip(SPACES, rolls, strict=True)))
    with pytest.raises(kibitz.KibitzError, match="D20"):
        kibitz.new_match(GAME, 2, 1, rolls=[21])


@pytest.mark.parametrize(
    ("players", "each"), [(2, 12), (3, 8), (4, 6), (5, 4), (6, 4), (7, 3), (8, 3)]
)
def test_24_companies_are_dealt_evenly(players, each):
    dealt = kibitz.new_match(GAME, players, 1).position()["contributors"]
    assert [len(spaces) for spaces in dealt] == [each] * players
    assert len({space for spaces in dealt for space in spaces} & set(SPACES)) == each * players


@pytest.mark.parametrize(("players", "each"), [(2, 17550), (7, 5014), (8, 4387)])
def test_the_bank_of_35100_is_shared_out(players, each):
    assert kibitz.new_match(GAME, players, 1).position()["stash"] == [each] * players


def test_the_companies_are_shuffled():
    deals = [kibitz.new_match(GAME, 2, seed).position()["contributors"] for seed in range(5)]
    assert len({frozenset(deal[0]) for deal in deals}) == 5


def test_play_opens_in_round_1_with_no_chips_and_no_bailouts():
    position = kibitz.new_match(GAME, 3, 1).position()
    assert position["round"] == 1
    assert position["chips"] == position["bailouts"] == [0] * 40


def test_every_company_can_be_bailed_out_even_with_no_owner():
    assert set(table().legal_moves(0)) == {*(f"bailout {name}" for name in BOARD), *POLICIES}


def test_nothing_is_hidden():
    match = play(table(), "bailout Boardwalk")
    views = [match.observe(seat).to_json()["view"] for seat in (0, 1, None)]
    assert views[0] == views[1] == views[2]
    assert views[0]["contributors"] == [["Boardwalk"], ["Park Place"]]
    for key in ("dice", "chips", "bailouts", "stash", "order", "round"):
        assert views[0][key] == match.position()[key]


# Bailouts


def test_a_bailout_gives_two_chips_and_one_to_each_link():
    match = play(table(rolls={16: 5}), "bailout St. James Place")
    assert chips(match) == {16: 2, 11: 1, 21: 1}
    assert match.position()["bailouts"] == by_space({16: 1})
    assert match.position()["stash"] == [4900, 5000]


def test_links_run_past_go_in_both_directions():
    assert chips(play(table(rolls={39: 4}), "bailout Boardwalk")) == {39: 2, 35: 1, 3: 1}
    assert chips(play(table(rolls={3: 6}), "bailout Baltic Avenue")) == {3: 2, 37: 1, 9: 1}


def test_a_link_to_a_space_that_is_no_company_gets_no_chip():
    assert chips(play(table(rolls={39: 1}), "bailout Boardwalk")) == {39: 2}


def test_links_run_one_way():
    match = table(rolls={39: 1, 35: 4})  # Short Line links to Boardwalk
    assert chips(play(match, "bailout Boardwalk")) == {39: 2}


def test_links_do_not_chain():
    match = table(rolls={39: 4, 35: 1, 3: 2})
    assert chips(play(match, "bailout Boardwalk")) == {39: 2, 35: 1, 3: 1}


def test_a_20_links_to_its_one_space_once():
    assert chips(play(table(rolls={39: 20}), "bailout Boardwalk")) == {39: 2, 19: 1}


def test_the_rest_of_the_colour_loses_a_blue_chip_and_never_gains_a_red():
    match = table(rolls={5: 5}, chips={15: 3, 25: 0, 35: -2, 39: 1})
    assert chips(play(match, "bailout Reading Railroad")) == {5: 2, 15: 2, 35: -2, 39: 1}


def test_a_linked_company_of_the_same_colour_is_left_alone():
    match = table(rolls={5: 10}, chips={15: 3, 25: 3})
    assert chips(play(match, "bailout Reading Railroad")) == {5: 2, 15: 3, 25: 2}


def test_a_bailout_cancels_red_chips_one_for_one():
    match = table(rolls={16: 5}, chips={16: -1, 11: -3, 21: -1})
    assert chips(play(match, "bailout St. James Place")) == {16: 1, 11: -2}


@pytest.mark.parametrize("company", BOARD)
def test_the_kth_bailout_costs_k_houses_and_at_most_five(company):
    assert costs(company) == [BOARD[company].house * k for k in (1, 2, 3, 4, 5, 5)]


def test_the_cost_rises_for_that_company_alone_whoever_pays():
    match = table(bailouts={39: 1})
    play(match, "bailout Boardwalk", "bailout Baltic Avenue", "bailout Park Place")
    assert match.position()["stash"] == [5000 - 400, 5000 - 50 - 200]


def test_you_must_have_the_cost():
    assert "bailout Boardwalk" in table(stash=[200, 5000]).legal_moves(0)
    reason = refusal(table(stash=[199, 5000]), 0, "bailout Boardwalk")
    assert reason == "You can't bailout Boardwalk: it costs $200 and you have $199."


@pytest.mark.parametrize("company", BOARD)
def test_a_round_has_one_bailout_per_colour(company):
    match, colour = play(table(), f"bailout {company}"), BOARD[company].colour
    closed = {name for name in BOARD if f"bailout {name}" not in match.legal_moves(1)}
    assert closed == {name for name, deed in BOARD.items() if deed.colour == colour}
    assert f"this round has had its {colour} bailout" in refusal(
        match, *match.to_act, f"bailout {company}"
    )


# Taxes and welfare


@pytest.mark.parametrize(
    ("move", "stash"),
    [("raise taxes", 6000), ("cut taxes", 4000), ("fund welfare", 4500), ("cut welfare", 5500)],
)
def test_taxes_and_welfare_change_every_stash(move, stash):
    assert play(table(3), move).position()["stash"] == [stash] * 3


# Each roll links a company to one of the spaces named, and to another company.
TAXED = {
    5: 1,  # Income Tax
    35: 3,  # Luxury Tax
    6: 1,  # Chance, 7
    23: 1,  # Chance, 22
    32: 4,  # Chance, 36
    19: 1,  # Free Parking
}
HELPED = {
    3: 3,  # Go
    8: 6,  # Community Chest, 2
    16: 1,  # Community Chest, 17
    34: 1,  # Community Chest, 33
}
JAILED = {9: 1, 29: 1}  # Jail, Go to Jail


@pytest.mark.parametrize(("move", "change"), [("raise taxes", -1), ("cut taxes", +1)])
def test_taxes_move_companies_linked_to_a_tax_chance_or_free_parking(move, change):
    match = table(rolls=TAXED | HELPED | JAILED)
    assert chips(play(match, move)) == dict.fromkeys(TAXED, change)


@pytest.mark.parametrize(("move", "change"), [("fund welfare", +1), ("cut welfare", -1)])
def test_welfare_moves_links_to_go_or_a_chest_one_way_and_to_a_jail_the_other(move, change):
    match = table(rolls=TAXED | HELPED | JAILED)
    expected = dict.fromkeys(HELPED, change) | dict.fromkeys(JAILED, -change)
    assert chips(play(match, move)) == expected


def test_a_tax_or_welfare_change_moves_a_company_one_chip_at_most():
    rolls = {21: 1, 1: 1}  # Free Parking and Chance; Go and Community Chest
    assert chips(play(table(rolls=rolls), "cut taxes", "fund welfare")) == {21: 1, 1: 1}


def test_opposed_welfare_links_cancel():
    assert chips(play(table(rolls={5: 5}), "fund welfare")) == {}  # Go and Jail


def test_a_new_chip_removes_one_of_the_other_colour():
    rolls = {5: 1, 6: 1}
    assert chips(play(table(rolls=rolls, chips={5: 2, 6: -2}), "raise taxes")) == {5: 1, 6: -3}
    assert chips(play(table(rolls=rolls, chips={5: 2, 6: -2}), "cut taxes")) == {5: 3, 6: -1}


@pytest.mark.parametrize(("move", "left"), [("cut taxes", 4000), ("fund welfare", 4500)])
def test_a_player_who_cannot_pay_pays_what_they_have(move, left):
    assert play(table(stash=[300, 5000]), move).position()["stash"] == [0, left]


def test_the_bank_never_runs_out():
    match = table(stash=[17550, 17550])
    play(match, *["raise taxes", "cut welfare"] * 10)
    assert match.position()["stash"] == [17550 + 15_000] * 2


@pytest.mark.parametrize("first", POLICIES)
def test_a_round_has_one_tax_change_and_one_welfare_change(first):
    match = play(table(), first)
    subject = first.split()[1]
    for move in POLICIES:
        if subject in move:
            assert "this round has had its" in refusal(match, *match.to_act, move)
        else:
            assert move in match.legal_moves(1)


def test_a_new_round_opens_every_move_again():
    match = table(3)
    opening = match.legal_moves(0)
    play(match, "raise taxes", "cut welfare", "bailout Boardwalk")
    assert match.position()["round"] == 2
    assert match.legal_moves(0) == opening


def test_you_cannot_pass_while_you_have_another_move():
    assert "no other move" in refusal(table(), 0, "pass")


def test_a_player_with_no_other_move_passes_which_spends_nothing():
    # Seat 3 is left with $50, which only the browns would take, and they are closed.
    match = table(4, stash=[5000, 5000, 5000, 550], bailouts={6: 1, 8: 1, 9: 1})
    play(match, "bailout Baltic Avenue", "cut welfare", "cut taxes")
    assert match.legal_moves(3) == ["pass"]
    play(match, "pass")
    assert match.position()["stash"][3] == 50
    assert match.position()["order"] == [1, 3, 0, 2]


# Turn order


def test_the_first_round_goes_by_dearest_contributor():
    owned = [["Pacific Avenue", "Marvin Gardens"], ["Short Line"], ["Baltic Avenue", "Park Place"]]
    match = table(3, contributors=owned)
    assert match.position()["order"] == [2, 0, 1]
    for seat, move in [(2, "raise taxes"), (0, "cut welfare"), (1, "bailout Boardwalk")]:
        assert match.to_act == (seat,)
        match.play(seat, move)


def test_on_equal_prices_the_later_space_goes_first():
    owned = [["New York Avenue"], ["Reading Railroad"], ["Short Line"]]
    assert table(3, contributors=owned).position()["order"] == [2, 0, 1]


@pytest.mark.parametrize(
    ("moves", "order"),
    [
        (["cut taxes", "fund welfare", "bailout Boardwalk"], [2, 1, 0]),
        (["bailout Baltic Avenue", "cut welfare", "raise taxes"], [2, 1, 0]),
        (["bailout Boardwalk", "bailout Baltic Avenue", "bailout Water Works"], [1, 2, 0]),
    ],
)
def test_whoever_spent_least_goes_first_in_the_next_round(moves, order):
    match = play(table(3), *moves)
    assert match.position()["order"] == order
    assert match.to_act == (order[0],)


@pytest.mark.parametrize(("policy", "earlier"), [("fund welfare", 4), ("cut taxes", 9)])
def test_welfare_counts_as_spending_500_and_a_tax_cut_1000(policy, earlier):
    # The bailout costs the same, so neither overtakes the other.
    company = "bailout Short Line" if policy == "fund welfare" else "bailout Boardwalk"
    for moves in ([policy, company], [company, policy]):
        match = table(bailouts={35: earlier, 39: earlier})
        assert play(match, *moves).position()["order"] == [0, 1]


def test_equal_spenders_keep_their_order():
    match = table(3, contributors=DEAREST_FIRST[2::-1])
    play(match, "bailout Boardwalk", "bailout Pacific Avenue", "raise taxes")
    assert match.position()["order"] == [0, 2, 1]


def test_only_the_last_rounds_spending_counts():
    match = play(table(), "cut taxes", "cut welfare")
    play(match, "bailout Water Works", "bailout Baltic Avenue")
    assert match.position()["order"] == [0, 1]


# The end


def test_the_game_ends_as_soon_as_a_stash_is_under_the_cheapest_bailout():
    assert play(table(stash=[250, 5000]), "bailout Boardwalk").result is None
    assert play(table(stash=[249, 5000]), "bailout Boardwalk").result is not None


def test_it_may_be_another_player_who_runs_out():
    assert play(table(stash=[5000, 1049]), "cut taxes").result is not None


def test_the_cheapest_bailout_is_each_companys_next():
    dearer = dict.fromkeys((1, 3, 6, 8, 9), 1)  # which leaves the utilities, at $75
    assert play(table(stash=[275, 5000], bailouts=dearer), "bailout Boardwalk").result is None
    assert play(table(stash=[274, 5000], bailouts=dearer), "bailout Boardwalk").result is not None


def test_a_company_blocked_this_round_still_counts_as_the_cheapest():
    match = table(stash=[100, 5000], bailouts={6: 1, 8: 1, 9: 1})
    assert play(match, "bailout Baltic Avenue").result is None


def test_the_game_ends_after_max_rounds():
    match = play(table(options={"max_rounds": 2}), "raise taxes", "cut welfare", "raise taxes")
    assert match.result is None
    assert play(match, "cut welfare").result is not None


@pytest.mark.parametrize(("options", "stash"), [({"max_rounds": 1}, 5000), ({}, 1000)])
def test_nothing_advances_at_the_end(options, stash):
    match = table(options=options, stash=[stash, 5000], rolls={39: 20}, bailouts={39: 3})
    position = play(match, "bailout Boardwalk", "fund welfare").position()
    assert match.to_act == ()
    assert (position["round"], position["order"]) == (1, [0, 1])
    assert position["contributors"] == [[39], [37]]
    assert (chips(match), position["bailouts"][39]) == ({39: 2, 19: 1}, 4)


# Scoring


@pytest.mark.parametrize("company", BOARD)
def test_a_company_with_no_chips_scores_1_for_each_100_of_its_price(company):
    assert score([company], {}) == BOARD[company].price // 100


@pytest.mark.parametrize(
    ("count", "points"),
    [
        (2, 4 + 2),  # $480
        (3, 5 + 3),  # $520
        (10, 5 + 10),  # $800 scores no more than $500
        (-1, 3 - 1),  # $360
        (-5, 2 - 5),  # $200
        (-12, 0 - 12),  # less than nothing
    ],
)
def test_each_chip_moves_the_value_by_a_tenth_and_the_score_by_1(count, points):
    # Baltic Avenue scores nothing, and keeps the bonus away.
    assert score(["Boardwalk", "Baltic Avenue"], {39: count}) == points


def test_five_more_if_all_your_contributors_have_blue_chips():
    owned = ["Boardwalk", "Baltic Avenue"]
    assert score(owned, {39: 1, 3: 1}) == (4 + 1) + (0 + 1) + 5
    assert score(owned, {39: 1, 3: -1}) == (4 + 1) + (0 - 1)


def test_a_value_of_exactly_500_scores_5():
    assert score(["Short Line", "Baltic Avenue"], {35: 15}) == 5 + 15


def test_the_highest_score_wins():
    match = table(options={"max_rounds": 1}, chips={37: 1})
    result = play(match, "raise taxes", "cut welfare").result
    assert (result.scores, result.winners) == ((4, 3 + 1 + 5), (1,))


def test_a_tie_is_shared():
    match = table(3, {"max_rounds": 1}, chips={39: -1}, rolls={1: 1})
    result = play(match, "raise taxes", "cut welfare", "bailout Mediterranean Avenue").result
    assert (result.scores, result.winners) == ((2, 3, 3), (1, 2))


# Options


def test_with_flat_costs_a_bailout_is_always_the_house_price():
    assert costs("Boardwalk", {"cost": "flat"}) == [200] * 6
    assert costs("Water Works", {"cost": "flat"}) == [75] * 6


@pytest.mark.parametrize("company", [name for name, deed in BOARD.items() if deed.rents])
def test_with_rent_costs_the_kth_bailout_is_the_kth_rent_and_then_the_hotels(company):
    rents = BOARD[company].rents
    assert costs(company, {"cost": "rent"}) == [*rents, rents[-1]]


@pytest.mark.parametrize("company", ["Short Line", "Water Works"])
def test_with_rent_costs_railroads_and_utilities_stay_cumulative(company):
    assert costs(company, {"cost": "rent"}) == costs(company)


def test_with_rent_costs_the_game_goes_on_while_everyone_has_the_cheapest_rent():
    options = {"cost": "rent"}
    assert play(table(2, options, stash=[210, 5000]), "bailout Boardwalk").result is None
    assert play(table(2, options, stash=[209, 5000]), "bailout Boardwalk").result is not None


def test_with_threshold_over_an_exact_amount_does_not_score():
    assert score(["Short Line", "Baltic Avenue"], {35: 15}, threshold="over") == 4 + 15
    assert score(["Boardwalk"], {}, threshold="over") == 3
    assert score(["Park Place"], {}, threshold="over") == 3


def test_with_wipe_a_bailout_clears_the_reds_of_each_company_it_raises():
    before = {16: -3, 11: -3, 21: 2, 18: -3}
    match = table(options={"red_chips": "wipe"}, rolls={16: 5}, chips=before)
    assert chips(play(match, "bailout St. James Place")) == {16: 2, 11: 1, 21: 3, 18: -3}


def test_with_wipe_a_link_of_the_same_colour_keeps_its_reds():
    match = table(options={"red_chips": "wipe"}, rolls={5: 10}, chips={15: -3})
    assert chips(play(match, "bailout Reading Railroad")) == {5: 2, 15: -3}


def test_with_wipe_a_tax_cut_still_cancels_one_for_one():
    match = table(options={"red_chips": "wipe"}, rolls={5: 1}, chips={5: -3})
    assert chips(play(match, "cut taxes")) == {5: -2}


@pytest.mark.parametrize(("round_", "allowed"), [(5, True), (6, False)])
def test_after_the_last_handout_nobody_may_raise_taxes_or_cut_welfare(round_, allowed):
    moves = table(options={"last_handout": 5}, round=round_).legal_moves(0)
    assert [move in moves for move in ("raise taxes", "cut welfare")] == [allowed] * 2
    assert {"cut taxes", "fund welfare"} <= set(moves)


def test_with_gained_milestones_nobody_starts_ahead():
    def points(milestones):
        game = kibitz.new_match(GAME, 4, 1, {"milestones": milestones}).state.game
        return [game.score(seat) for seat in game.seats]

    assert points("gained") == [0] * 4
    assert min(points("all")) > 0


def test_bank_sets_the_money_shared_out():
    assert kibitz.new_match(GAME, 7, 1, {"bank": 12_000}).position()["stash"] == [1714] * 7


def test_the_default_options():
    assert table().observe(None).to_json()["options"] == {
        "cost": "cumulative",
        "threshold": "reach",
        "red_chips": "cancel",
        "bank": 35100,
        "max_rounds": 100,
        "milestones": "all",
        "last_handout": 1000,
    }


@pytest.mark.parametrize(
    ("name", "low", "high"), [("bank", 8000, 100_000), ("max_rounds", 1, 1000)]
)
def test_a_number_option_has_limits(name, low, high):
    for value in (low, high):
        kibitz.new_match(GAME, 2, 1, {name: value})
    for value in (low - 1, high + 1):
        with pytest.raises(kibitz.KibitzError, match=name):
            kibitz.new_match(GAME, 2, 1, {name: value})


@pytest.mark.parametrize("name", ["cost", "threshold", "red_chips"])
def test_a_word_option_takes_only_its_words(name):
    with pytest.raises(kibitz.KibitzError, match=name):
        table(options={name: "free"})
