"""Twins. Every card is the same but for its name, so none is strong or weak.

Some names have more copies than others. A card that you buy, play or keep scores its points and
the roll of a die. Everyone has ten turns, in one of three forms:

- Bought: collect 1 to 4 coins, and then buy a card from a row of four, or save your coins.
- Dealt: draw a card, and play one of the four in your hand.
- Drafted: keep a card from a hand of ten, all at once, and pass the rest to the left.
"""

from typing import Literal

from kibitz import (
    Card,
    Cards,
    Game,
    Hand,
    IllegalMove,
    Options,
    PerSeat,
    Pile,
    Seat,
    hidden,
    move,
    option,
    private,
    public,
)

COPIES = {"Ash": 6, "Beech": 2, "Cedar": 4, "Elm": 1, "Fir": 8, "Hazel": 3}
COPIES |= {"Larch": 4, "Maple": 5, "Oak": 2, "Pine": 6, "Rowan": 3, "Yew": 4}
CARDS = Cards({Card(name, cost=3, points=3): copies for name, copies in COPIES.items()})
TURNS = 10


class TwinsOptions(Options):
    form: Literal["bought", "dealt", "drafted"] = option("bought", "How players get their cards.")


class Twins(Game, players=(2, 3), cards=CARDS):
    """Have the most points after ten turns."""

    options: TwinsOptions
    deck: Pile = hidden()
    row: Hand = public()
    hands: PerSeat[Hand] = private()
    groves: PerSeat[Hand] = public()
    coins: PerSeat[int] = public()
    points: PerSeat[int] = public()
    turn: int = public()

    def setup(self) -> None:
        self.deck.fill(CARDS)
        self.deck.shuffle()
        if self.options.form == "bought":
            self.deck.deal(self.row, 4)
        else:
            for hand in self.hands:
                self.deck.deal(hand, 3 if self.options.form == "dealt" else TURNS)

    def start(self) -> None:
        if self.options.form == "drafted":
            self.ask_sealed(self.seats, self.keep, then=self.pass_hands)
        else:
            self.next_turn(self.seats[0])

    def next_turn(self, seat: Seat) -> None:
        self.turn += 1
        if self.turn > TURNS * self.players:
            self.end("the last turn")
        elif self.options.form == "bought":
            self.coins[seat] += self.roll_die(4)
            self.ask(seat, self.buy, self.save)
        else:
            self.deck.deal(self.hands[seat])
            self.ask(seat, self.play)

    @move(card=row, announced=True)
    def buy(self, seat: Seat, card: Card) -> None:
        """Buy a card from the row."""
        if card.cost > self.coins[seat]:
            raise IllegalMove("you can't afford it")
        self.coins[seat] -= card.cost
        self.plant(seat, card, self.row)
        self.deck.deal(self.row)
        self.next_turn(self.left_of(seat))

    @move(announced=True)
    def save(self, seat: Seat) -> None:
        """Buy nothing."""
        self.next_turn(self.left_of(seat))

    @move(card=hands, announced=True)
    def play(self, seat: Seat, card: Card) -> None:
        """Play a card from your hand."""
        self.plant(seat, card, self.hands[seat])
        self.next_turn(self.left_of(seat))

    @move(card=hands, announced=True)
    def keep(self, seat: Seat, card: Card) -> None:
        """Keep a card, and pass the rest."""
        self.plant(seat, card, self.hands[seat])

    def pass_hands(self) -> None:
        if self.hands[0]:
            self.pass_around(self.hands)
            self.start()
        else:
            self.end("the last card")

    def plant(self, seat: Seat, card: Card, source: Hand) -> None:
        source.move(card, self.groves[seat])
        self.points[seat] += card.points + self.roll_die()

    def score(self, seat: Seat) -> int:
        return self.points[seat]
