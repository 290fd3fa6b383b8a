"""Each effect of the deck-builder does what its card says."""

import kibitz
from support import EXAMPLES

RIVER_FAIR = str(EXAMPLES / "river_fair.py")
BITS = ["Copper Bit"] * 4


def holding(mine, theirs=(*BITS, "Raft")):
    position = {"hand": [list(mine), list(theirs)], "deck": [["Raft"] * 3, ["Raft"] * 3]}
    position |= {"scrap": "...", "discard": [[], []]}
    position |= {"market": ["Showboat", "Leak", "Leak", "Silver Bit", "Barge"]}
    return kibitz.new_match(RIVER_FAIR, 2, seed=1, position=position)


def test_an_echo_plays_a_card_and_its_choices_twice():
    match = holding(["Echo", "Eel Pie Stand"])
    for move in ("play Echo", "choose Eel Pie Stand", "choose coins", "choose cards"):
        match.play(0, move)
    assert match.position()["coins"] == 2
    assert match.position()["hand"][0] == ["Raft", "Raft"]


def test_the_boatwright_offers_only_what_costs_up_to_two_more():
    match = holding(["Boatwright", "Copper Bit", "Raft"])
    match.play(0, "play Boatwright")
    match.play(0, "choose Raft")
    assert set(match.legal_moves(0)) == {"choose Leak", "choose Silver Bit", "choose Barge"}


def test_a_rival_without_a_heron_is_asked_all_the_same_and_pays_the_toll():
    match = holding(["Toll Keeper"])
    match.play(0, "play Toll Keeper")
    assert match.legal_moves(1) == ["pass"]
    match.play(1, "pass")
    match.play(1, "choose Copper Bit, Raft")
    assert match.position()["hand"][1] == BITS[:3]
    assert match.to_act == (0,)


def test_a_heron_spares_its_owner():
    match = holding(["Snag"], [*BITS, "Heron"])
    match.play(0, "play Snag")
    match.play(1, "shelter")
    assert match.position()["discard"] == [[], []]
    assert "Heron" in match.observe(0).to_json()["view"]["hand"][1]
