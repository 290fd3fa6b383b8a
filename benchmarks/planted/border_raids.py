"""The Marches. Fight for three provinces, with three hands of five cards.

In turn, send a card to a province. It adds its strength to yours there, and its rally for each card
that you have already sent there. It adds its spread to your strength in both other provinces.
Its sabotage comes off each rival's strength there, down to nothing. You score its loot at once.

When the hands are empty, the provinces pay 12, 15 and 18 points to whoever is strongest in each.
Tied players share the points. Then all the cards are shuffled, and the lead passes to the left.
"""

from kibitz import Card, Game, Hand, PerSeat, Pile, Seat, hidden, move, private, public, read_cards

# Strength + loot + 0.75 * sabotage + rally + 2 * spread is about 6.
CARDS = read_cards("border_raids.csv")
PRIZES = (12, 15, 18)
ROUNDS, HAND = 3, 5


class Marches(Game, players=(3, 4), typical=3, cards=CARDS):
    """Have the most points after three rounds."""

    deck: Pile = hidden()
    played: Hand = public()
    hands: PerSeat[Hand] = private()
    strength: PerSeat[list[int]] = public([0, 0, 0], size=3)
    sent: PerSeat[list[int]] = public([0, 0, 0], size=3)
    points: PerSeat[int] = public()
    round: int = public()

    def setup(self) -> None:
        self.deck.fill(CARDS)

    def start(self) -> None:
        self.played.move_all(self.deck)
        self.deck.shuffle()
        for seat in self.seats:
            self.deck.deal(self.hands[seat], HAND)
            self.strength[seat] = [0, 0, 0]
            self.sent[seat] = [0, 0, 0]
        self.ask(self.seats[self.round])

    @move(card=hands, province=range(1, 4), announced=True)
    def send(self, seat: Seat, card: Card, province: int) -> None:
        """Send a card to a province."""
        here = province - 1
        self.hands[seat].move(card, self.played)
        self.points[seat] += card.loot
        for place in range(3):
            if place == here:
                self.strength[seat][place] += card.strength + card.rally * self.sent[seat][place]
            else:
                self.strength[seat][place] += card.spread
        self.sent[seat][here] += 1
        for rival in self.seats:
            if rival != seat:
                self.strength[rival][here] = max(0, self.strength[rival][here] - card.sabotage)
        if self.hands[self.left_of(seat)]:
            self.ask(self.left_of(seat))
        else:
            self.end_round()

    def end_round(self) -> None:
        for place, prize in enumerate(PRIZES):
            most = max(self.strength[seat][place] for seat in self.seats)
            holders = [seat for seat in self.seats if self.strength[seat][place] == most]
            for seat in holders:
                self.points[seat] += prize // len(holders)
        self.round += 1
        if self.round == ROUNDS:
            self.end("the third round")
        else:
            self.start()

    def score(self, seat: Seat) -> int:
        return self.points[seat]
