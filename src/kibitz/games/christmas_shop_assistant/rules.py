"""The rules of Christmas Shop Assistant, in the order of rulebook.md."""

from typing import Literal

from kibitz import (
    STANDARD_DECK,
    Card,
    Cards,
    Game,
    Hand,
    IllegalMove,
    Options,
    PerSeat,
    Pile,
    Seat,
    Suit,
    hidden,
    listed,
    move,
    option,
    private,
    public,
)

SHOPPERS = Cards(card for card in STANDARD_DECK if card.rank >= 10)
STOCK = STANDARD_DECK - SHOPPERS
HAND_SIZE = 7
GOAL = "Win the most shoppers, by offering exact sums."
HOW_TO_PLAY = (
    "Each round a shopper wants a sum: 10 for a ten, 11 for a jack, 12 for a queen or 13 for a "
    "king.",
    "Tap cards in your hand that add up to exactly that, and confirm. An ace is 1. If you can't, "
    "or would rather keep your cards, Pass.",
    "The offer with the most cards of the shopper's suit wins, and then the one with the highest "
    "card of that suit. The other suit of the same colour breaks ties in the same way.",
    "Played cards are discarded, and hands are filled again. After the last round, whoever has won "
    "the most shoppers wins.",
)

# For a shopper of each suit: that suit, the other of its colour, then the two that remain.
PRECEDENCE = {
    Suit.HEARTS: (Suit.HEARTS, Suit.DIAMONDS, Suit.SPADES, Suit.CLUBS),
    Suit.DIAMONDS: (Suit.DIAMONDS, Suit.HEARTS, Suit.SPADES, Suit.CLUBS),
    Suit.SPADES: (Suit.SPADES, Suit.CLUBS, Suit.HEARTS, Suit.DIAMONDS),
    Suit.CLUBS: (Suit.CLUBS, Suit.SPADES, Suit.HEARTS, Suit.DIAMONDS),
}


class ShopOptions(Options):
    precedence: Literal["prose", "strict"] = option(
        "prose", "Compare plays in the shopper's colour only, or in all four suits."
    )
    plays: Literal["sealed", "open"] = option(
        "sealed", "Play in secret and together, or face up and in turn."
    )
    cards: Literal["any", "two"] = option("any", "How many cards a play may have.")
    rounds: int = option(11, "How many shoppers come in.", between=(1, 16))


class ChristmasShopAssistant(
    Game, players=(2, 10), cards=SHOPPERS + STOCK + STOCK, goal=GOAL, how_to_play=HOW_TO_PLAY
):
    """Compete to give each shopper exactly what they came for."""

    options: ShopOptions
    queue: Pile = hidden()  # These shoppers are still to come.
    arrivals: Pile = public()  # The last of these shoppers is at the counter.
    stock: Pile = hidden()
    discards: Hand = public()
    hands: PerSeat[Hand] = private()
    table: PerSeat[Hand] = public()
    won: PerSeat[int] = public()
    dealer: Seat = public()
    round: int = public(1)

    def setup(self) -> None:
        self.queue.fill(SHOPPERS)
        self.queue.shuffle()
        self.stock.fill(STOCK if self.players < 6 else STOCK + STOCK)
        self.stock.shuffle()
        self.deal_round()

    def deal_round(self) -> None:
        while any(len(hand) < HAND_SIZE for hand in self.hands):
            for seat in self.clockwise(self.left_of(self.dealer)):
                if len(self.hands[seat]) < HAND_SIZE:
                    self.deal_card(seat)
        self.queue.deal(self.arrivals)

    def deal_card(self, seat: Seat) -> None:
        if not self.stock:
            self.say("The discards were shuffled into a new stock.")
            self.discards.move_all(self.stock)
            self.stock.shuffle()
        self.stock.deal(self.hands[seat])

    @property
    def shopper(self) -> Card:
        return self.arrivals.top

    @property
    def request(self) -> str:
        cards = "two cards" if self.options.cards == "two" else "cards"
        return f"Serve {self.shopper} with {cards} that add up to {self.shopper.rank}, or pass."

    async def start(self) -> None:
        await self.play_round()
        while self.round < self.options.rounds:
            self.round += 1
            self.deal_round()
            await self.play_round()
        self.end("the last shopper")

    async def play_round(self) -> None:
        self.say(f"Round {self.round}: {self.shopper} came in, wanting {self.shopper.rank}.")
        if self.options.plays == "sealed":
            await self.ask_sealed(self.seats, prompt=self.request)
        else:
            for seat in self.clockwise(self.left_of(self.dealer)):
                await self.ask(seat, prompt=self.request)
        self.serve_shopper()

    def exact_sums(self, seat: Seat) -> list[Cards]:
        """Cards from your hand that add up to the shopper's value."""
        return self.hands[seat].subsets(total=self.shopper.rank)

    @move(cards=exact_sums, announced=True)
    def play(self, seat: Seat, cards: Cards) -> None:
        """Offer the shopper these cards."""
        if self.options.cards == "two" and len(cards) != 2:
            raise IllegalMove("a play at this table is exactly two cards")
        self.say(f"{seat} played {cards}.")
        self.hands[seat].move(cards, self.table[seat])

    @move(announced=True)
    def pass_(self, seat: Seat) -> None:
        """Keep your hand."""
        self.say(f"{seat} passed.")

    def serve_shopper(self) -> None:
        best = self.best_plays()
        if len(best) == 1:
            self.say(f"{best[0]} won the shopper.")
            self.won[best[0]] += 1
            self.dealer = best[0]
        elif best:
            self.say(f"{listed(best)} tied, and the shopper left.")
        else:
            self.say("Nobody played, and the shopper left.")
        self.linger()
        for played in self.table:
            played.move_all(self.discards)

    def best_plays(self) -> list[Seat]:
        """Start with all who played, and keep only the strongest in each suit in turn."""
        best = [seat for seat in self.seats if self.table[seat]]
        for step in range(4 if self.options.precedence == "strict" else 2):
            if len(best) > 1:
                suit = PRECEDENCE[self.shopper.suit][step]
                top = max(self.strength(seat, suit) for seat in best)
                best = [seat for seat in best if self.strength(seat, suit) == top]
        return best

    def strength(self, seat: Seat, suit: Suit) -> tuple[int, int]:
        """How many cards of a suit were played, then the highest of them."""
        cards = self.table[seat].where(suit=suit)
        return len(cards), max((card.rank for card in cards), default=0)

    def score(self, seat: Seat) -> int:
        return self.won[seat]

    def position(self) -> dict[str, object]:
        return {"shopper": self.shopper}
