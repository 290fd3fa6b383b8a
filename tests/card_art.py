"""A small game whose cards have pictures, for the tests."""

from PIL import Image

GAME = """
from kibitz import *

DECK, OMENS = read_cards("deck.csv"), Cards([Card("Comet"), Card("Eclipse")])
LAYOUT = CardLayout(OMENS, back=("navy", "Omen"), piles="omens")


class Gallery(Game, players=2, cards=DECK + OMENS, card_layout=LAYOUT):
    omens: Pile = hidden()
    hand: PerSeat[Hand] = private()

    def setup(self):
        self.omens.fill(OMENS)
        self.omens.shuffle()
        self.hand[0].fill([DECK["Imp 0"], DECK["Imp 1"]])
        self.hand[1].fill([DECK["Imp 2"]])
        self.omens.deal(self.hand[1])

    @move(card=hand)
    def play(self, seat: Seat, card: Card):
        self.end(f"{card} was played", winners=[seat])
"""
LONG_TEXT = "**Upkeep:** pay 2 {coin} or <b>lose</b> a life. " * 12


def write_gallery(folder, cards=3, size=(40, 30)):
    (folder / "art").mkdir(parents=True, exist_ok=True)
    rows = ["Name,Cost,Art,Text"]
    for number in range(cards):
        Image.new("RGB", size, (number, 90, 160)).save(folder / "art" / f"{number}.png")
        rows.append(f"Imp {number},2,art/{number}.png,{LONG_TEXT if number else 'Bite.'}")
    (folder / "deck.csv").write_text("\n".join(rows))
    (folder / "gallery.py").write_text(GAME)
    return folder / "gallery.py"
