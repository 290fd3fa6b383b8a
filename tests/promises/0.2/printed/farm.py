"""Stop at once."""

from kibitz import Card, CardBox, CardLayout, Cards, Game, Seat, move

DECK = Cards({Card("Goose", text="Honk."): 2, Card("Fox", text="Pounce."): 1})
LAYOUT = CardLayout(boxes=[CardBox("name", 5, 5, 50, 10), CardBox("text", 5, 30, 50, 40)])


class Farm(Game, players=2, cards=DECK, card_layout=LAYOUT):
    def start(self) -> None:
        self.ask(self.seats[0])

    @move
    def stop(self, seat: Seat) -> None:
        self.end()

    def score(self, seat: Seat) -> int:
        return 0
