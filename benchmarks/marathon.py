"""A game that goes on and on, for seeing whether a move costs more late in a game."""

from kibitz import STANDARD_DECK, Card, Game, Hand, PerSeat, Pile, Seat, hidden, move, private


class Marathon(Game, players=2, cards=STANDARD_DECK):
    """Hand each other cards."""

    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()

    def setup(self) -> None:
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 5)

    @move(card=hands)
    def give(self, seat: Seat, card: Card) -> None:
        self.say(f"{seat} gave {card}.")
        self.hands[seat].move(card, self.hands[self.left_of(seat)], face_up=True)
        self.ask(self.left_of(seat))
