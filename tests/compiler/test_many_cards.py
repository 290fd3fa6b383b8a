"""Games with as many cards as the limit allows."""

import pytest

import kibitz
from kibitz.engine import limits
from kibitz.engine.components.zones import info_of
from support import assert_card_trackers_agree, lockstep, sampled_worlds

RULES = """
from kibitz import *

DECK = Cards({{Card(f"Tile {{n}}", rank=n % 25): {copies} for n in range({faces})}})


class Heap(Game, players=2, cards=DECK):
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    played: Pile = public()

    def setup(self):
        self.deck.fill(DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 3)

    def each_hand(self):
        for number, hand in enumerate(self.hands):
            yield Cards(hand)
            self.deck.deal(self.hands[number])

    @move(card=hands)
    def play(self, seat: Seat, card: Card):
        self.hands[seat].move(card, self.played)
        high, low = self.deck[900], self.deck[300]
        self.deck.move(low, self.hands[seat])
        self.deck.move(high, self.played)
        hands = self.each_hand()
        if sum(len(cards) for cards in hands) > 16:
            self.end("full hands", winners=[seat])
        else:
            self.ask(self.left_of(seat))
"""


def heap(folder, faces, copies):
    path = folder / "heap.py"
    path.write_text(RULES.format(faces=faces, copies=copies))
    return path


@pytest.mark.parametrize("copies", [1, 32])
def test_the_largest_deck_is_played_and_tracked_alike_both_ways(tmp_path, copies):
    both = lockstep(heap(tmp_path, limits.CARDS // copies, copies))
    for _ in range(4):
        seat = both.match.state.to_act[0]
        both.play(seat, both.legal_moves(seat)[-1])
    assert_card_trackers_agree(both.match)
    seen, game = both.match.observe(0), both.match.state.game
    for world in sampled_worlds(seen, 2):
        assert world[info_of(game.hands[0]).number] == list(game.hands[0])
        assert sorted(card for cards in world.values() for card in cards) == list(
            seen.view.spec.cards
        )


def test_one_card_more_is_refused(tmp_path):
    with pytest.raises(kibitz.KibitzError, match="at most 1,024 cards"):
        kibitz.new_match(heap(tmp_path, limits.CARDS + 1, 1))
