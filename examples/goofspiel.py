"""Each player holds a suit, from ace (1) to king (13). The diamonds are shuffled as prizes.

A prize is turned up, and both players bid a card for it in secret. The bids are shown and spent,
and the higher bid takes the prize. If they are equal, nobody does. For the last prize, each player
bids the one card that they have left. The player whose prizes add up to more scores 1, and the
other scores -1.
"""

from kibitz import STANDARD_DECK, Card, Game, Hand, PerSeat, Pile, Seat, Suit, hidden, move, public

PRIZES = STANDARD_DECK.where(suit=Suit.DIAMONDS)
SUITS = [STANDARD_DECK.where(suit=Suit.SPADES), STANDARD_DECK.where(suit=Suit.CLUBS)]


class Goofspiel(Game, players=2, cards=PRIZES + SUITS[0] + SUITS[1]):
    """Outguess your opponent in thirteen sealed auctions."""

    deck: Pile = hidden()
    prizes: Pile = public()
    hands: PerSeat[Hand] = public()
    bids: PerSeat[Pile] = public()
    points: PerSeat[int] = public()

    def setup(self) -> None:
        self.deck.fill(PRIZES)
        self.deck.shuffle()
        for seat in self.seats:
            self.hands[seat].fill(SUITS[seat])

    def start(self) -> None:
        self.deck.deal(self.prizes)
        if self.deck:
            self.ask_sealed(self.seats, then=self.go_on, prompt=f"Bid for {self.prizes.top}.")
        else:
            for seat in self.seats:
                self.bid(seat, max(self.hands[seat]))
            self.award()
            self.end("the last prize")

    @move(card=hands, announced=True)
    def bid(self, seat: Seat, card: Card) -> None:
        """Spend a card on the prize that was turned up last."""
        self.say(f"{seat} bid {card}.")
        self.hands[seat].move(card, self.bids[seat])

    def go_on(self) -> None:
        self.award()
        self.start()

    def award(self) -> None:
        lead = self.bids[0].top.rank - self.bids[1].top.rank
        if lead == 0:
            self.say(f"Nobody took {self.prizes.top}.")
        else:
            winner = self.seats[0 if lead > 0 else 1]
            self.say(f"{winner} took {self.prizes.top}.")
            self.points[winner] += self.prizes.top.rank

    def score(self, seat: Seat) -> int:
        lead = self.points[seat] - self.points[self.left_of(seat)]
        return (lead > 0) - (lead < 0)
