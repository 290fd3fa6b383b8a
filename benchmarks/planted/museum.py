"""Museum. Take exhibits from a face-up row, over eight seasons.

Each season, lay out two more cards than there are players. Everyone takes one in turn, and the rest
are put away. Your exhibits then score their tickets, less their upkeep, and the first pick passes
to the left.

At the end, score your exhibits' points, and 10 for each set of one art, one nature and one history.
You also score up to 15 for fame: an equal share of that for each rival who has less than you.
"""

from kibitz import Card, Game, Hand, PerSeat, Pile, Seat, hidden, move, public, read_cards

# Points + 4.5 * (tickets - upkeep) + 3 * (art + nature + history) + 2 * fame is about 7.
CARDS = read_cards("museum.csv")
SEASONS, SET_PRIZE, FAME_PRIZE = 8, 10, 15


class Museum(Game, players=(2, 4), cards=CARDS):
    """Have the most points after the last season."""

    deck: Pile = hidden()
    row: Hand = public()
    put_away: Hand = public()
    exhibits: PerSeat[Hand] = public()
    takings: PerSeat[int] = public()
    season: int = public()

    def setup(self) -> None:
        self.deck.fill(CARDS)
        self.deck.shuffle()

    def start(self) -> None:
        self.deck.deal(self.row, self.players + 2)
        self.ask(self.seats[self.season % self.players])

    @move(card=row, announced=True)
    def take(self, seat: Seat, card: Card) -> None:
        """Take an exhibit from the row."""
        self.row.move(card, self.exhibits[seat])
        if len(self.row) > 2:
            self.ask(self.left_of(seat))
        else:
            self.end_season()

    def end_season(self) -> None:
        self.row.move_all(self.put_away)
        for seat in self.seats:
            self.takings[seat] += sum(card.tickets - card.upkeep for card in self.exhibits[seat])
        self.season += 1
        if self.season == SEASONS:
            self.end("the last season")
        else:
            self.start()

    def fame(self, seat: Seat) -> int:
        return sum(card.fame for card in self.exhibits[seat])

    def score(self, seat: Seat) -> int:
        exhibits = self.exhibits[seat]
        points: int = sum(card.points for card in exhibits)
        sets: int = min(
            sum(card.art for card in exhibits),
            sum(card.nature for card in exhibits),
            sum(card.history for card in exhibits),
        )
        outshone = sum(self.fame(rival) < self.fame(seat) for rival in self.seats)
        prizes = SET_PRIZE * sets + FAME_PRIZE * outshone // (self.players - 1)
        return self.takings[seat] + points + prizes
