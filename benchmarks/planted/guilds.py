"""Guilds. Build a deck from a fixed supply, in 16 turns.

You start with seven Pennies and three Huts. Each turn, turn up five cards of your deck. They give
their coins and points, and turn up as many more cards as their draw. Each raid takes a coin from
the next player's turn. Then buy one card, or pass. Coins that you do not spend are lost.
At the end, add the glory of all your cards to your points.
"""

from kibitz import Card, Game, Hand, PerSeat, Pile, Seat, hidden, move, public, read_cards

# 1.5 * (coins + raid) + points + 4 * draw + 0.6 * glory is about 1.5 * cost.
CARDS = read_cards("guilds.csv")
STARTERS = [CARDS["Penny"]] * 7 + [CARDS["Hut"]] * 3
SUPPLY = CARDS - CARDS.where(cost=0)
TURNS, HAND = 16, 5


class Guilds(Game, players=(2, 3), typical=2, cards=CARDS):
    """Have the most points and glory."""

    supply: Hand = public()
    decks: PerSeat[Pile] = hidden()
    discards: PerSeat[Hand] = public()
    in_play: Hand = public()
    points: PerSeat[int] = public()
    coins: int = public()
    raids: int = public()
    turn: int = public()

    def setup(self) -> None:
        self.supply.fill(SUPPLY)
        for discards in self.discards:
            discards.fill(STARTERS)

    def start(self) -> None:
        self.begin_turn(self.seats[0])

    def begin_turn(self, seat: Seat) -> None:
        deck, to_draw = self.decks[seat], HAND
        while to_draw and (deck or self.discards[seat]):
            if not deck:
                self.discards[seat].move_all(deck)
                deck.shuffle()
            to_draw += deck.top.draw - 1
            deck.deal(self.in_play, face_up=True)
        self.coins = max(0, sum(card.coins for card in self.in_play) - self.raids)
        self.raids = sum(card.raid for card in self.in_play)
        self.points[seat] += sum(card.points for card in self.in_play)
        self.ask(seat)

    def affordable(self, seat: Seat) -> list[Card]:
        """A card in the supply that you can afford."""
        return [card for card in self.supply if card.cost <= self.coins]

    @move(card=affordable, announced=True)
    def buy(self, seat: Seat, card: Card) -> None:
        """Buy a card, which goes to your discards."""
        self.supply.move(card, self.discards[seat])
        self.end_turn(seat)

    @move(announced=True)
    def pass_(self, seat: Seat) -> None:
        """Buy nothing."""
        self.end_turn(seat)

    def end_turn(self, seat: Seat) -> None:
        self.in_play.move_all(self.discards[seat])
        self.turn += 1
        if self.turn == TURNS * self.players:
            self.end("the last turn", reveal=True)
        else:
            self.begin_turn(self.left_of(seat))

    def score(self, seat: Seat) -> int:
        glory: int = sum(card.glory for card in self.decks[seat])
        glory += sum(card.glory for card in self.discards[seat])
        if seat == self.turn % self.players:
            glory += sum(card.glory for card in self.in_play)
        return self.points[seat] + glory
