"""Siege. Every card is the same but for its name, yet whoever draws the Veteran usually wins.

The attacker has one turn, and then the defender has two. On a turn, draw a card and play one.
The attacker saps the wall by the card's power and 5 more, or storms it by the card's power and the
roll of a ten-sided die. The defender repairs it by the card's power. The attacker wins if the wall
falls, and the defender wins if the deck runs out first.

The Veteran is shuffled into the bottom three cards. So it is drawn only in long games, which the
defender tends to win, and mostly by the defender, who draws twice as many cards.
"""

from kibitz import Card, Cards, Game, Hand, PerSeat, Pile, Seat, hidden, move, private, public

NAMES = ["Archer", "Baker", "Carter", "Cook", "Fletcher", "Groom", "Herald"]
NAMES += ["Mason", "Miner", "Page", "Porter", "Smith", "Tanner"]
LEVY = Cards({Card(name, power=2): 3 for name in NAMES})
VETERAN = Card("Veteran", power=2)
HAND, BOTTOM, WALL = 2, 3, 43


class Siege(Game, players=2, cards=LEVY + Cards([VETERAN]), seat_names=["Attacker", "Defender"]):
    """Bring the wall down, or hold it until the deck runs out."""

    deck: Pile = hidden()
    levy: Pile = hidden()
    spent: Hand = public()
    hands: PerSeat[Hand] = private()
    wall: int = public(WALL)
    turn: int = public()

    def setup(self) -> None:
        self.levy.fill(LEVY)
        self.levy.shuffle()
        for hand in self.hands:
            self.levy.deal(hand, HAND)
        self.deck.fill([VETERAN])
        self.levy.deal(self.deck, BOTTOM - 1)
        self.deck.shuffle()
        self.levy.deal(self.deck, len(self.levy))

    def start(self) -> None:
        attacker, defender = self.seats[0], self.seats[1]
        if self.turn % 3 == 0:
            self.deck.deal(self.hands[attacker])
            self.ask(attacker, self.sap, self.storm)
        else:
            self.deck.deal(self.hands[defender])
            self.ask(defender, self.repair)

    @move(card=hands, announced=True)
    def sap(self, seat: Seat, card: Card) -> None:
        """Lower the wall by a card's power and 5 more."""
        self.spend(seat, card, -card.power - 5)

    @move(card=hands, announced=True)
    def storm(self, seat: Seat, card: Card) -> None:
        """Lower the wall by a card's power and the roll of a ten-sided die."""
        self.spend(seat, card, -card.power - self.roll_die(10))

    @move(card=hands, announced=True)
    def repair(self, seat: Seat, card: Card) -> None:
        """Raise the wall by a card's power."""
        self.spend(seat, card, card.power)

    def spend(self, seat: Seat, card: Card, change: int) -> None:
        self.hands[seat].move(card, self.spent)
        self.wall += change
        self.turn += 1
        if self.wall <= 0:
            self.end("a breach", winners=[self.seats[0]])
        elif not self.deck:
            self.end("an empty deck", winners=[self.seats[1]])
        else:
            self.start()
