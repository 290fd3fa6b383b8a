"""A tiny game of buying cards, in which the Idol is far too strong."""

from kibitz import Card, Cards, Game, Hand, PerSeat, Pile, Seat, hidden, move, public

WARES = Cards(
    [
        Card("Old Idol", cost=2, points=11, curse=0),
        *(Card(f"Jar {n}", cost=2, points=n % 3 + 4, curse=0) for n in range(1, 10)),
    ]
)


class Bazaar(Game, players=2, cards=WARES, aim="score"):
    """Each player buys one of three wares. It scores its points, less its cost and its curse."""

    stock: Pile = hidden()
    stall: Hand = public()
    sold: Pile = public()
    points: PerSeat[int] = public()

    def setup(self):
        self.stock.fill(WARES)
        self.stock.shuffle()

    def start(self):
        self.stock.deal(self.stall, 3)
        self.ask(self.seats[0])

    @move(card=stall)
    def buy(self, seat: Seat, card: Card):
        self.points[seat] += card.points - card.cost - card.curse + self.roll_die(4)
        self.stall.move_all(self.sold)
        if seat == self.seats[-1]:
            self.end("closing time")
        else:
            self.stock.deal(self.stall, 3)
            self.ask(self.left_of(seat))

    def score(self, seat: Seat) -> int:
        return self.points[seat]
