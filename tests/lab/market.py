"""A fair game of some skill, with an option that plants one flaw in it."""

from typing import Literal

from kibitz import Game, IllegalMove, Options, PerSeat, Seat, move, option, public

Flaw = Literal[
    "none", "seat-advantage", "stalls", "little-skill", "runaway-leader", "dead-move", "dominant"
]


class MarketOptions(Options):
    flaw: Flaw = option("none")
    days: int = option(6, between=(1, 30))
    head_start: int = option(0, "For the first seat.", between=(0, 8))


class Market(Game, players=(2, 4), typical=2):
    """Each day, sell apples or pears at the price shown, and get a tip by the roll of a die."""

    options: MarketOptions
    day: int = public()
    apple_price: int = public()
    pear_price: int = public()
    coins: PerSeat[int] = public()

    def start(self):
        self.coins[0] = self.options.head_start + 4 * (self.options.flaw == "seat-advantage")
        self.open_the_market()

    def open_the_market(self):
        self.day += 1
        self.apple_price = self.roll_die() + 6 * (self.options.flaw == "dominant")
        self.pear_price = self.roll_die()
        self.ask_sealed(self.seats, then=self.close_the_market)

    @move
    def apples(self, seat: Seat):
        self.coins[seat] += self.apple_price * (self.options.flaw != "little-skill")

    @move
    def pears(self, seat: Seat):
        self.coins[seat] += self.pear_price * (self.options.flaw != "little-skill")

    @move
    def sulk(self, seat: Seat):
        if self.options.flaw != "dead-move":
            raise IllegalMove("there is nothing to sulk about")

    def close_the_market(self):
        most = max(self.coins)
        for seat in self.seats:
            favoured = self.options.flaw == "runaway-leader" and self.coins[seat] == most
            self.coins[seat] += self.roll_die() + 5 * favoured
        if self.day < self.options.days:
            self.open_the_market()
        elif self.options.flaw == "stalls" and self.apple_price == 1:
            self.end("the turn limit", winners=[])
        else:
            self.end("the last day")

    def score(self, seat: Seat) -> int:
        return self.coins[seat]
