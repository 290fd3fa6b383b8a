"""Picnic. Keep a card and pass the rest, through two hands of eight.

Everyone picks at once. The first hands go to the left, and the second to the right.
At the end, each card in your basket scores:

- its points;
- its bonus, for each of your cards of the kind that it likes;
- its stack, for each other copy of it that you have;
- its together, if you have a copy of its partner for it. Strawberries and Cream are worth little
  apart, and more than any other two cards as a pair.

You also score up to 18 for fizz: an equal share of that for each rival who has less than you.
"""

from kibitz import Card, Game, Hand, PerSeat, Pile, Seat, hidden, move, private, public, read_cards

# Points + 3.5 * bonus + 1.5 * stack + 1.7 * fizz is about 5.5.
CARDS = read_cards("picnic.csv")
ROUNDS, HAND, FIZZ_PRIZE = 2, 8, 18


class Picnic(Game, players=(2, 4), typical=3, cards=CARDS):
    """Pack the best basket."""

    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    baskets: PerSeat[Hand] = public()
    round: int = public()

    def setup(self) -> None:
        self.deck.fill(CARDS)
        self.deck.shuffle()

    def start(self) -> None:
        self.round += 1
        for hand in self.hands:
            self.deck.deal(hand, HAND)
        self.ask_sealed(self.seats, self.keep, then=self.pass_hands)

    @move(card=hands, announced=True)
    def keep(self, seat: Seat, card: Card) -> None:
        """Put a card in your basket."""
        self.hands[seat].move(card, self.baskets[seat])

    def pass_hands(self) -> None:
        if self.hands[0]:
            self.pass_around(self.hands, 1 if self.round == 1 else -1)
            self.ask_sealed(self.seats, self.keep, then=self.pass_hands)
        elif self.round < ROUNDS:
            self.start()
        else:
            self.end("the last card")

    def fizz(self, seat: Seat) -> int:
        return sum(card.fizz for card in self.baskets[seat])

    def score(self, seat: Seat) -> int:
        basket = self.baskets[seat]
        flatter = sum(self.fizz(rival) < self.fizz(seat) for rival in self.seats)
        total = FIZZ_PRIZE * flatter // (self.players - 1)
        for card in set(basket):
            copies = basket.count(card)
            liked = sum(other.kind == card.likes for other in basket)
            partners = sum(other.name == card.partner for other in basket)
            total += copies * (card.points + card.bonus * liked + card.stack * (copies - 1))
            total += card.together * min(copies, partners)
        return total
