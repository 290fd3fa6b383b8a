"""A game whose cards have long names, and pile up in front of every player."""

from kibitz import Card, Cards, Game, Hand, PerSeat, Pile, Seat, hidden, move, private, public
from kibitz.scene import Panel, Row, Scene, Stack

NAMES = [
    "The Extraordinarily Melancholy Automaton",
    "The Extraordinarily Merry Automaton",
    "Grandmother's Unfinished Barometer",
    "Grandmother's Unfinished Tapestry",
    "Counterrevolutionary Teapot",
    "Map of a Country That Sank",
    "Owl",
]
CURIOS = [Card(name, worth=n + 1, make="clockwork") for n, name in enumerate(NAMES)]
DECK = Cards(dict.fromkeys(CURIOS, 10))


class Curios(Game, players=(3, 7), cards=DECK):
    """Put one curio in your cabinet. The first two players start with full cabinets."""

    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    cabinets: PerSeat[Hand] = public()

    def setup(self):
        self.deck.fill(DECK)
        for seat in self.seats[:2]:
            for card in CURIOS[:5:2] * 3:
                self.deck.move(card, self.cabinets[seat])
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 4)

    def start(self):
        self.ask_sealed(self.seats, self.display, then=self.close)

    @move(card=hands)
    def display(self, seat: Seat, card: Card):
        """Put a curio in your cabinet."""
        self.hands[seat].move(card, self.cabinets[seat])

    def close(self):
        self.end("every cabinet is on show")

    def score(self, seat: Seat):
        return sum(card.worth for card in self.cabinets[seat])


def scene(game, viewer):
    panels = [
        Panel(s, [Row("Hand", game.hands[s], verb="display"), Row("Cabinet", game.cabinets[s])])
        for s in game.seats
    ]
    return Scene([Stack("Deck", len(game.deck)), *panels])
