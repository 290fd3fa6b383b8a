"""Dicts of hands and piles, in a match and compiled."""

import pytest

import kibitz
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.loader.registry import find_game
from support import assert_paths_agree

PATIENCE = """\
from typing import Literal
from kibitz import *

class Patience(Game, players=(1, 2), cards=STANDARD_DECK):
    stock: Pile = hidden()
    foundations: dict[Suit, Pile] = public()
    columns: dict[str, Pile] = public(["left", "middle", "right"])
    pockets: PerSeat[dict[Literal["red", "black"], Hand]] = private()

    def setup(self):
        self.stock.fill(card for card in STANDARD_DECK if card.rank < 6)
        self.stock.shuffle()
        for pile in self.columns.values():
            self.stock.deal(pile, 2)

    def filled(self, seat):
        return [name for name, pile in self.columns.items() if pile]

    @move(column=filled)
    def build(self, seat, column: str):
        card = self.columns[column].top
        if card.rank != len(self.foundations[card.suit]) + 1:
            raise IllegalMove("it does not follow")
        self.columns[column].deal(self.foundations[card.suit])
        self.ask(self.left_of(seat))

    @move(column=filled)
    async def pocket(self, seat, column: str):
        piles, pile = self.columns, self.columns[column]
        if await self.may(seat, "Keep it?"):
            pile.deal(self.pockets[seat][pile.top.colour])
        elif "left" in piles and column != "left":
            pile.deal(piles.get("left"))
        with unseen(self.pockets[seat], by=seat):
            self.pockets[seat]["red"].move_all(self.pockets[seat]["black"])
        self.draw(seat, column)

    @move(column=columns)
    def draw(self, seat, column: str):
        if not self.stock:
            self.end("the stock ran out")
            return
        self.stock.deal(self.columns[column])
        self.ask(self.left_of(seat))

    def score(self, seat):
        built = sum(len(self.foundations[suit]) for suit in self.foundations)
        return built + len(self.columns.keys()) + max(map(len, self.pockets[seat].values()))
"""


def write(folder, text):
    (folder / "patience.py").write_text(text)
    return str(folder / "patience.py")


@pytest.fixture(scope="module")
def patience(tmp_path_factory):
    return write(tmp_path_factory.mktemp("patience"), PATIENCE)


def test_it_plays_the_same_compiled(patience):
    assert why_not_compiled(find_game(patience).spec) is None
    for seed in range(6):
        assert_paths_agree(patience, 1 + seed % 2, {}, seed)


def test_a_position_is_stated_and_given_by_key(patience):
    stated = {"foundations": {"hearts": "AH"}, "columns": {"left": "2H"}}
    match = kibitz.new_match(patience, players=1, seed=0, position=stated)
    match.play(0, "build left")
    wanted = {"clubs": [], "diamonds": [], "hearts": ["AH", "2H"], "spades": []}
    assert match.position()["foundations"] == wanted


def test_the_default_table_labels_each_by_its_key_and_hides_a_rivals(patience):
    stated = {"pockets": [None, {"red": "AH"}]}
    seen = kibitz.new_match(patience, players=2, seed=0, position=stated).observe(0)
    assert {"Foundations hearts", "Columns left"} <= {
        getattr(part, "label", "") for part in seen.scene().parts
    }
    assert list(seen.view.game.pockets[1]["red"]) == [None]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('["left", "middle", "right"]', "", "list the keys"),
        ('["left", "middle", "right"]', "[1, 2]", "each key must be text"),
        ('["left", "middle", "right"]', '{s: Pile() for s in "ab"}', "a field makes its own"),
        ("dict[Suit, Pile]", "dict[Seat, Pile]", r"write PerSeat\[Hand\]"),
        ("dict[Suit, Pile]", "tuple[int, Pile]", r"`hands: PerSeat\[Hand\] = private\(\)`"),
        ("self.stock.shuffle()", "self.columns['new'] = self.stock", "has all its keys"),
    ],
)
def test_a_mistake_says_what_to_write(tmp_path, old, new, why):
    with pytest.raises(kibitz.KibitzError, match=why):
        kibitz.new_match(write(tmp_path, PATIENCE.replace(old, new)))
