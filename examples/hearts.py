"""One deal of Hearts, with no passing.

The two of clubs opens. Follow suit if you can. The highest card of the suit led takes the trick,
with aces high, and its player leads to the next. Each heart that you take is a penalty of 1, and
the queen of spades is 13. Unless you have no other card, you may not play a penalty card to the
first trick, or lead a heart before a penalty card has been played.

You score 26 less your penalties. If you take every penalty card, you "shoot the moon": you score
26, and the others score nothing.
"""

from kibitz import (
    STANDARD_DECK,
    Card,
    Cards,
    Game,
    Hand,
    IllegalMove,
    PerSeat,
    Pile,
    Seat,
    Suit,
    hidden,
    move,
    private,
    public,
)

OPENER = STANDARD_DECK["2C"]
QUEEN = STANDARD_DECK["QS"]
HEARTS = STANDARD_DECK.where(suit=Suit.HEARTS)
PENALTIES = HEARTS + Cards([QUEEN])
STRENGTH = {card: 14 if card.rank == 1 else card.rank for card in STANDARD_DECK}


class Hearts(Game, players=4, cards=STANDARD_DECK, aim="score"):
    """Avoid the hearts and the queen of spades, or take them all."""

    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    trick: Pile = public()
    taken: PerSeat[Hand] = public()
    broken: bool = public()

    def setup(self) -> None:
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 13)

    def start(self) -> None:
        leader = next(seat for seat in self.seats if OPENER in self.hands[seat])
        self.hands[leader].show(OPENER)
        self.ask(leader, prompt="Lead the two of clubs.")

    @move(card=hands, announced=True)
    def play(self, seat: Seat, card: Card) -> None:
        """Play a card to the trick."""
        hand = self.hands[seat]
        led = self.trick[0].suit if self.trick else card.suit
        if OPENER in hand and card != OPENER:
            raise IllegalMove("the two of clubs opens")
        if card.suit != led and hand.where(suit=led):
            raise IllegalMove("you must follow suit")
        if len(hand) == 13 and card in PENALTIES and not hand <= PENALTIES:
            raise IllegalMove("no penalty may fall on the first trick")
        if not self.trick and not self.broken and card in HEARTS and not hand <= HEARTS:
            raise IllegalMove("hearts are not broken")
        self.say(f"{seat} played {card}.")
        hand.move(card, self.trick)
        self.broken |= card in PENALTIES
        if card.suit != led:
            hand.show_none_of(STANDARD_DECK.where(suit=led))
        if len(self.trick) < 4:
            self.ask(self.left_of(seat), prompt="Follow suit if you can.")
        else:
            self.take_trick(self.left_of(seat), led)

    def take_trick(self, leader: Seat, led: Suit) -> None:
        strengths = [STRENGTH[card] * (card.suit == led) for card in self.trick]
        winner = self.left_of(leader, strengths.index(max(strengths)))
        self.say(f"{winner} took the trick.")
        self.linger()
        self.trick.move_all(self.taken[winner])
        if self.hands[winner]:
            self.ask(winner, prompt="Lead a card.")
        else:
            self.end("the last trick")

    def score(self, seat: Seat) -> int:
        penalties = [len(cards & HEARTS) + 13 * (QUEEN in cards) for cards in self.taken]
        return penalties[seat] if 26 in penalties else 26 - penalties[seat]
