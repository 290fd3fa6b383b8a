"""Compiled random play draws each legal move equally often, without listing them."""

from collections import Counter

import pytest
from scipy.stats import chisquare

import kibitz
from kibitz.compiler import cells
from kibitz.compiler.machine import Machine

BODY = """
    hand: Hand = public()
    def setup(self): self.hand.fill(DECK)
    def start(self): self.ask(0, *[[self.wait, self.play, self.pay], [self.rare, self.rest]][ODD])
    def repeated(self, seat): return [1, 1, 1, 2, 3]
    @move
    def wait(self, seat): self.ask(0)
    @move(card=hand)
    def play(self, seat, card: Card):
        if card.suit == "clubs": raise IllegalMove("no")
        self.ask(0)
    @move(coins=repeated, times=range(0, 9, 3))
    def pay(self, seat, coins: int, times: int, to: Seat):
        if coins == 3 and to == seat: raise IllegalMove("no")
        self.ask(0)
    @move(n=range(30))
    def rare(self, seat, n: int):
        if n not in (4, 29): raise IllegalMove("no")
        self.ask(0)
    @move(last_resort=True)
    def rest(self, seat): self.ask(0)
"""
DEPENDENT = """
    def pieces(self, seat): return [(0, 1), (2, 0), (0, 1), (1, 1), (3, 2)]
    def steps(self, seat, piece): return [n // 2 for n in range(2 * piece[0] - 1)]
    def extras(self, seat, pace): return range(pace + 1)
    @move
    def wait(self, seat): self.ask(0)
    @move(piece=pieces, pace=steps, extra=extras)
    def go(self, seat, piece: tuple[int, int], pace: int, extra: int):
        if pace == extra == 1: raise IllegalMove("no")
        self.ask(0)
    @move(piece=pieces, pace=steps)
    def hop(self, seat, piece: tuple[int, int], pace: int): self.ask(0)
"""


@pytest.mark.statistical
@pytest.mark.parametrize("few_are_legal", [False, True])
def test_every_legal_move_is_as_likely_as_any_other(game_file, few_are_legal):
    top = "DECK = STANDARD_DECK.where(rank=2) + STANDARD_DECK.where(rank=2, colour='red')"
    path = game_file(BODY, top=f"{top}; ODD = {few_are_legal}", head="players=2, cards=DECK")
    assert_draws_are_even(path)


@pytest.mark.statistical
def test_moves_are_equally_likely_when_a_range_depends_on_an_earlier_part(game_file):
    assert_draws_are_even(game_file(DEPENDENT))


def assert_draws_are_even(path):
    match = kibitz.new_match(path)
    machine = Machine(match.config.spec, 2, match.config.options)
    drawn = Counter()
    for _ in range(6000):
        machine.run(cells.NEW_GAME)
        drawn[str(machine.random_move())] += 1
    assert sorted(drawn) == sorted(match.legal_moves(0))
    assert chisquare(list(drawn.values())).pvalue > 0.01
