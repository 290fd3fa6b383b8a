"""The card tracker, on piles that the tests move by hand."""

import itertools
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz import Card, Cards, Hand, Pile
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import ZoneSet, info_of
from kibitz.engine.knowledge.card_tracker import CardTracker

A, B, C, D, E = (Card(name) for name in "ABCDE")


class Table:
    """A hidden deck, a public row, and a hand for each of three seats."""

    def __init__(self, cards=(A, B, C, D, E), seed=0):
        self.cards = Cards(cards)
        self.zone_set = zone_set = ZoneSet(self.cards, FastRandom(seed))
        self.deck = Pile(zone_set, "deck", viewers=0)
        self.row = Pile(zone_set, "row", viewers=-1)
        self.hands = [Hand(zone_set, "hand", viewers=1 << seat, owner=seat) for seat in range(3)]
        self.deck.fill(self.cards)
        self.deck.shuffle()

    def tracker(self, viewer):
        tracker = CardTracker(self.cards, len(self.zone_set), viewer)
        tracker.catch_up(self.zone_set.events)
        return tracker

    def known(self, viewer, zone):
        return self.tracker(viewer).known(info_of(zone))

    def worlds(self, viewer):
        """By brute force, every lie of the cards that the viewer's tracker allows."""
        tracker, deck, zones = self.tracker(viewer), list(self.cards), self.zone_set
        slots = [(h, slot >> 1) for h in zones for slot in tracker._slots[info_of(h).number]]
        return {
            self.lie(
                {
                    h: [deck[i] for (o, _), i in zip(slots, order, strict=True) if o is h]
                    for h in zones
                }
            )
            for order in itertools.permutations(range(len(deck)))
            if all(could_be >> i & 1 for (_, could_be), i in zip(slots, order, strict=True))
        }

    def lie(self, cards=None):
        cards = cards or {zone: list(zone) for zone in self.zone_set}
        return tuple(tuple(c if isinstance(h, Pile) else sorted(c)) for h, c in cards.items())

    def possible(self, viewer, zone):
        return {"".join(map(str, world[info_of(zone).number])) for world in self.worlds(viewer)}


def test_a_face_up_gift_is_remembered_and_a_face_down_one_is_not_known():
    table = Table()
    table.deck.move(A, table.hands[1], face_up=True)
    table.deck.move(B, table.hands[1])
    assert table.known(0, table.hands[1]) == [A, None]
    assert table.known(1, table.hands[1]) == [A, B]
    assert table.possible(0, table.hands[1]) == {"AB", "AC", "AD", "AE"}


def test_a_face_down_pick_from_a_hand_i_once_held_could_be_any_of_its_cards():
    for picked in (A, B, C):
        table = Table()
        table.deck.move(Cards([A, B, C]), table.hands[0])
        table.hands[0].move_all(table.hands[1])
        table.hands[1].move(picked, table.hands[2])
        assert table.known(0, table.hands[1]) == [None, None]
        assert table.possible(0, table.hands[2]) == {"A", "B", "C"}
        assert table.possible(0, table.hands[1]) == {"BC", "AC", "AB"}


def test_reshuffled_discards_are_known_as_a_set_but_not_in_order():
    table = Table()
    table.deck.move(Cards([A, B]), table.row)
    table.deck.move_all(table.hands[1])
    table.row.move_all(table.deck)
    assert table.known(0, table.deck) == [A, B]
    table.deck.shuffle()
    assert table.known(0, table.deck) == [None, None]
    table.deck.deal(table.hands[1])
    assert table.possible(0, table.hands[1]) == {"ACDE", "BCDE"}


def test_a_peek_is_the_peekers_alone_and_follows_the_card():
    table = Table()
    top = table.deck.top
    table.deck.show(top, to=0)
    table.deck.deal(table.hands[1])
    assert table.known(0, table.hands[1]) == [top]
    assert table.known(2, table.hands[1]) == table.known(None, table.hands[1]) == [None]


def test_a_hand_shown_to_lack_cards_is_never_given_them():
    table = Table()
    table.deck.move(Cards([A, B]), table.hands[1])
    table.hands[1].show_none_of(Cards([D, E]))
    assert table.possible(0, table.hands[1]) == {"AB", "AC", "BC"}


def test_playing_a_copy_does_not_tell_which_copy_it_was():
    table = Table([A, A, B, C])
    table.deck.move(A, table.hands[1], face_up=True)
    table.deck.move(A, table.hands[1])
    table.hands[1].move(A, table.row)
    assert table.possible(0, table.hands[1]) == {"A", "B", "C"}


def test_a_hand_put_down_unseen_does_not_give_away_its_order():
    table = Table()
    table.deck.move(C, table.hands[1], face_up=True)
    table.deck.move_all(table.hands[1])
    table.hands[1].move_all(table.deck)
    assert table.known(0, table.deck) == [None] * 5


def test_a_card_put_on_the_bottom_is_remembered_there_only_by_who_saw_it():
    table = Table()
    table.deck.move(Cards([A, B]), table.hands[0])
    table.hands[0].move(B, table.deck, bottom=True)
    assert table.known(0, table.deck) == [B, None, None, None]
    assert table.known(1, table.deck) == [None] * 4
    assert {deck[0] for deck in table.possible(1, table.deck)} == set("ABCDE")


STEPS = st.lists(
    st.tuples(
        st.sampled_from(["move", "move", "several", "all", "deal", "shuffle", "show", "lack"]),
        *[st.integers(0, 4)] * 3,
        st.booleans(),
        st.booleans(),
    ),
    min_size=5,
    max_size=30,
)


@settings(max_examples=150)
@given(STEPS, st.sampled_from([(A, B, C, D, E), (A, A, B, B, C), (A, A, A, B, C)]))
def test_the_tracker_never_rules_out_the_truth(steps, cards):
    table = Table(cards)
    places = [table.deck, table.row, *table.hands]
    for action, source, target, index, flag, under in steps:
        filled = [place for place in places if place]
        here, there = filled[source % len(filled)], places[target]
        card = list(here)[index % len(here)]
        how = {"face_up": flag, "bottom": under and isinstance(there, Pile)}
        if action in ("move", "several"):
            here.move(card if action == "move" else Cards(list(here)[:index]), there, **how)
        elif action == "all":
            here.move_all(there, **how)
        elif action == "show":
            here.show(card, to=0 if flag else None)
        elif action == "lack":
            here.show_none_of(Cards(other for other in {A, B, C} if other not in here))
        elif isinstance(here, Pile) and (here is not there or how["bottom"]):
            here.shuffle() if action == "shuffle" else here.deal(there, **how)
    for viewer in (0, None):
        assert table.lie() in table.worlds(viewer)
        for place in places:
            known = table.known(viewer, place)
            assert Counter(filter(None, known)) <= Counter(place)
            if info_of(place).open_to(viewer):
                assert known == list(place)
