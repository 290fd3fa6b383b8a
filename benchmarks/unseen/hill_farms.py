"""Hill Farms. Plant early, and sell before your neighbours do.

Each farmer starts with 10 coins. The game lasts 18 years, and the first turn passes to the left
each year. On your turn, do one thing:

- Plant one of your six plots. It costs the crop's price below, plus a coin for every plot of that
  crop that anyone has planted. After its wait, it bears one crate every year.
- Sell all your crates of one crop. Each crate fetches the market price, and then lowers that price
  by 1, but never below 2.
- Work in town for 2 coins.

| crop | costs | years to wait | opening price | highest price |
|---|---|---|---|---|
| barley | 2 | 1 | 4 | 6 |
| apples | 5 | 3 | 6 | 10 |
| grapes | 9 | 6 | 8 | 15 |

Between years, the plots bear. A barn holds eight crates of each crop, and the rest rot. Then every
price rises by 2, and a fair raises one price, chosen by a die, by 3 more.

At the end, an unsold crate is worth one coin. The richest farmer wins.
"""

from enum import IntEnum

from kibitz import Game, IllegalMove, PerSeat, Seat, move, public


class Crop(IntEnum):
    BARLEY = 0
    APPLES = 1
    GRAPES = 2


YEARS, PLOTS, BARN, WAGE, LOWEST_PRICE = 18, 6, 8, 2, 2
COST = (2, 5, 9)
WAIT = (1, 3, 6)
HIGHEST_PRICE = (6, 10, 15)


class HillFarms(Game, players=(2, 4), typical=3):
    """Be the richest farmer after 18 years."""

    year: int = public(1, between=(1, YEARS))
    first: Seat = public()
    prices: list[int] = public([4, 6, 8], size=3)
    coins: PerSeat[int] = public(10)
    crates: PerSeat[list[int]] = public([0, 0, 0], size=3)
    plots: PerSeat[list[Crop]] = public(size=PLOTS)
    bears_from: PerSeat[list[int]] = public(size=PLOTS)  # the first year of each plot's crates

    @move(announced=True)
    def plant(self, seat: Seat, crop: Crop) -> None:
        """Plant a plot, which bears a crate a year after its wait."""
        cost = COST[crop] + sum(plots.count(crop) for plots in self.plots)
        if len(self.plots[seat]) == PLOTS:
            raise IllegalMove("all your plots are planted")
        if cost > self.coins[seat]:
            raise IllegalMove("you can't afford it")
        self.coins[seat] -= cost
        self.plots[seat].append(crop)
        self.bears_from[seat].append(self.year + WAIT[crop])
        self.next_turn(seat)

    @move(announced=True)
    def sell(self, seat: Seat, crop: Crop) -> None:
        """Sell all your crates of one crop, at a falling price."""
        if not self.crates[seat][crop]:
            raise IllegalMove("you have none to sell")
        for _ in range(self.crates[seat][crop]):
            self.coins[seat] += self.prices[crop]
            self.prices[crop] = max(LOWEST_PRICE, self.prices[crop] - 1)
        self.crates[seat][crop] = 0
        self.next_turn(seat)

    @move(announced=True)
    def work(self, seat: Seat) -> None:
        """Earn two coins in town."""
        self.coins[seat] += WAGE
        self.next_turn(seat)

    def next_turn(self, seat: Seat) -> None:
        if self.left_of(seat) != self.first:
            self.ask(self.left_of(seat))
        elif self.year == YEARS:
            self.end("the last year")
        else:
            self.new_year()
            self.ask(self.first)

    def new_year(self) -> None:
        self.year += 1
        self.first = self.left_of(self.first)
        for seat in self.seats:
            for plot, crop in enumerate(self.plots[seat]):
                if self.bears_from[seat][plot] <= self.year:
                    self.crates[seat][crop] = min(BARN, self.crates[seat][crop] + 1)
        fair = Crop(self.roll_die(3) - 1)
        for crop in Crop:
            rise = 5 if crop == fair else 2
            self.prices[crop] = min(HIGHEST_PRICE[crop], self.prices[crop] + rise)

    def score(self, seat: Seat) -> int:
        return self.coins[seat] + sum(self.crates[seat])
