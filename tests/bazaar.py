"""A small game of buying cards, whose sheet of cards a test supplies."""

import csv

RULES = '''
from kibitz import Card, Game, Hand, PerSeat, Pile, Seat, hidden, move, public, read_cards

CARDS = read_cards("wares.csv")


class Bazaar(Game, players=(2, 3), typical=2, cards=CARDS):
    """Buy one of three wares, twice. Each scores its value less its cost."""

    deck: Pile = hidden()
    stall: Hand = public()
    bought: PerSeat[Hand] = public()
    turn: int = public()

    def setup(self):
        self.deck.fill(CARDS)
        self.deck.shuffle()

    def start(self):
        self.offer()

    def offer(self):
        self.stall.move_all(self.deck)
        self.deck.shuffle()
        for _ in range(3):
            self.deck.deal(self.stall)
        self.ask(self.seats[self.turn % self.players], self.buy)

    @move(card=stall)
    def buy(self, seat: Seat, card: Card):
        self.stall.move(card, self.bought[seat])
        self.turn += 1
        if self.turn == 2 * self.players:
            self.end("the bazaar closes")
            return
        self.offer()

    def score(self, seat: Seat):
        return sum(card.value - card.cost for card in self.bought[seat])
'''
STRONG, DOLLARS, MARKUP, FORMULA, FOREIGN = (
    "Magic Lamp",
    "$5 or $6",
    "<img src=x>",
    "=1+1",
    "Café 龍",
)


def write_bazaar(folder, cards=12):
    """Every ware is worth just what it costs, except for the lamp."""
    names = [DOLLARS, MARKUP, FORMULA, FOREIGN, *(f"Rug {n}" for n in range(1, cards - 4))]
    rows = [["Name", "Cost", "Value", "Text"], [STRONG, 2, 20, "Three wishes"]]
    rows += [[name, n % 4 + 1, n % 4 + 1, ""] for n, name in enumerate(names)]
    with (folder / "wares.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    (folder / "bazaar.py").write_text(RULES, encoding="utf-8")
    return folder / "bazaar.py"
