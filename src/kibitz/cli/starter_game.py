"""On your turn, play a card and score its rank, or swap one for the top of the deck.

A card of the same suit as the last one played scores double. After five turns each, the highest
score wins.
"""

# The text above is the rulebook. After each change, run `kibitz check` on this file.

from kibitz import STANDARD_DECK, Card, Game, Hand, IllegalMove, PerSeat, Pile, Seat
from kibitz import hidden, move, private, public

TURNS = 5


class Starter(Game, players=(2, 4), cards=STANDARD_DECK):
    """Follow suit to score double."""

    # All that changes in play is a field. Each says who sees it, and the table is drawn from them.
    deck: Pile = hidden()  # nobody
    hands: PerSeat[Hand] = private()  # each seat, its own
    played: Pile = public()  # everyone
    points: PerSeat[int] = public()
    round: int = public(1)

    def setup(self) -> None:
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, TURNS)

    def start(self) -> None:
        self.ask(self.seats[0])

    # A move takes the seat that makes it, and then its parts. This card comes from the seat's hand.
    @move(card=hands)
    def play(self, seat: Seat, card: Card) -> None:
        """Score a card."""
        follows = len(self.played) > 0 and self.played.top.suit == card.suit
        points = card.rank * 2 if follows else card.rank
        self.hands[seat].move(card, self.played)
        self.points[seat] += points
        self.say(f"{seat} played {card} for {points}.")
        self.next_turn(seat)

    @move(card=hands)
    def swap(self, seat: Seat, card: Card) -> None:
        """Put a card down for no points, and draw another."""
        if self.round == TURNS:  # a move's checks come first
            raise IllegalMove("there is no swapping in the last round")
        self.hands[seat].move(card, self.played)
        self.deck.deal(self.hands[seat])
        self.say(f"{seat} swapped {card} for a new card.")
        self.next_turn(seat)

    # Every move finishes by asking for the next one, or by ending the game.
    def next_turn(self, seat: Seat) -> None:
        if seat != self.seats[-1]:
            self.ask(self.left_of(seat))
        elif self.round < TURNS:
            self.round += 1
            self.ask(self.seats[0])
        else:
            self.end("the last round")

    def score(self, seat: Seat) -> int:
        return self.points[seat]
