"""Each player antes 1 chip and gets one card, from two jacks, two queens and two kings.

There is a round of betting, then a card is turned up on the board, and then there is a second
round. The first player opens both rounds. A raise is 2 chips in the first round and 4 in the
second, and a round has at most two raises. At the showdown, a card that pairs the board wins.
Otherwise the higher card wins, and equal cards split the pot. You score the chips that you win
or lose.
"""

from kibitz import (
    STANDARD_DECK,
    Cards,
    Game,
    IllegalMove,
    PerSeat,
    Pile,
    Seat,
    hidden,
    move,
    private,
    public,
)

DECK = Cards(STANDARD_DECK[name] for name in ("JH", "JS", "QH", "QS", "KH", "KS"))
MOST_RAISES = 2
PAIR = 100  # stronger than any single card


class Leduc(Game, players=2, cards=DECK, title="Leduc Hold'em", aim="score"):
    """Poker at its smallest: six cards and two rounds of betting."""

    deck: Pile = hidden()
    hands: PerSeat[Pile] = private()
    board: Pile = public()
    staked: PerSeat[int] = public(1)
    raises: int = public()
    folded: Seat | None = public()

    def setup(self) -> None:
        self.deck.fill(DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)

    @move(announced=True)
    def fold(self, seat: Seat) -> None:
        """Give up the pot."""
        if self.raises == 0:
            raise IllegalMove("there is no bet to meet, so calling is free")
        self.say(f"{seat} folded.")
        self.folded = seat
        self.end("a fold")

    @move(announced=True)
    def call(self, seat: Seat) -> None:
        """Meet the bet, or check if there is none."""
        self.say(f"{seat} {'called' if self.raises else 'checked'}.")
        self.staked[seat] = self.staked[self.left_of(seat)]
        if seat == 0 and self.raises == 0:
            self.ask(1)
        elif self.board:
            self.show_down()
        else:
            self.deck.deal(self.board)
            self.say(f"The board showed {self.board.top}.")
            self.raises = 0
            self.ask(0)

    @move(announced=True)
    def raise_(self, seat: Seat) -> None:
        """Bet 2 more than your opponent, or 4 more in the second round."""
        if self.raises == MOST_RAISES:
            raise IllegalMove(f"a round has at most {MOST_RAISES} raises")
        self.staked[seat] = self.staked[self.left_of(seat)] + (4 if self.board else 2)
        self.raises += 1
        self.say(f"{seat} raised to {self.staked[seat]}.")
        self.ask(self.left_of(seat))

    def show_down(self) -> None:
        for seat in self.seats:
            self.say(f"{seat} showed {self.hands[seat].top}.")
            self.hands[seat].show()
        self.end("the showdown")

    def strength(self, seat: Seat) -> int:
        if self.folded is not None:
            return self.folded != seat
        rank = self.hands[seat].top.rank
        return PAIR if rank == self.board.top.rank else rank

    def score(self, seat: Seat) -> int:
        other = self.left_of(seat)
        lead = self.strength(seat) - self.strength(other)
        return self.staked[other] if lead > 0 else -self.staked[seat] if lead < 0 else 0
