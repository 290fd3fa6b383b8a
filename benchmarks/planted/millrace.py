"""Millrace. Build a town that pays for itself, in 12 rounds.

Each turn, collect 4 coins and your buildings' income, and score their output. Then build one of the
five cards in the row, for its cost less your discounts, or work for 2 coins and clear away the
oldest card. The row is refilled, and you keep your coins.

At the end, a building scores its points, and its bonus for each of your buildings of its kind.
Each coin that is left scores 1.
"""

from kibitz import (
    Card,
    Game,
    Hand,
    IllegalMove,
    PerSeat,
    Pile,
    Seat,
    hidden,
    move,
    public,
    read_cards,
)

# Cost = 5 * income + 3 * output + 4 * discount + points / 2 + 1.75 * bonus, to the nearest coin.
CARDS = read_cards("millrace.csv")
ROUNDS, ROW, RENT, WAGE = 12, 5, 4, 2


class Millrace(Game, players=(2, 4), typical=3, cards=CARDS):
    """Have the most points after the last round."""

    deck: Pile = hidden()
    row: Pile = public()
    cleared: Hand = public()
    towns: PerSeat[Hand] = public()
    coins: PerSeat[int] = public(4)
    produced: PerSeat[int] = public()
    turn: int = public()

    def setup(self) -> None:
        self.deck.fill(CARDS)
        self.deck.shuffle()
        self.deck.deal(self.row, ROW)

    def start(self) -> None:
        self.begin_turn(self.seats[0])

    def begin_turn(self, seat: Seat) -> None:
        self.coins[seat] += RENT + sum(card.income for card in self.towns[seat])
        self.produced[seat] += sum(card.output for card in self.towns[seat])
        self.ask(seat)

    @move(card=row, announced=True)
    def build(self, seat: Seat, card: Card) -> None:
        """Buy a building from the row."""
        price = max(0, card.cost - sum(owned.discount for owned in self.towns[seat]))
        if price > self.coins[seat]:
            raise IllegalMove("you can't afford it")
        self.coins[seat] -= price
        self.row.move(card, self.towns[seat])
        self.end_turn(seat)

    @move(announced=True)
    def work(self, seat: Seat) -> None:
        """Take 2 coins, and clear away the oldest card in the row."""
        self.coins[seat] += WAGE
        self.row.move(self.row[0], self.cleared)
        self.end_turn(seat)

    def end_turn(self, seat: Seat) -> None:
        self.deck.deal(self.row)
        self.turn += 1
        if self.turn == ROUNDS * self.players:
            self.end("the last round")
        else:
            self.begin_turn(self.left_of(seat))

    def score(self, seat: Seat) -> int:
        town = self.towns[seat]
        total = self.produced[seat] + self.coins[seat]
        for card in town:
            total += card.points + card.bonus * sum(other.kind == card.kind for other in town)
        return total
