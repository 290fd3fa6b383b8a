"""Sealed moves are judged once, and then take effect in seat order. All of this runs both ways."""

import pytest

import kibitz
from support import lockstep, play_both_ways

BODY = """
    market: Pile = public()
    got: PerSeat[Hand] = public()
    coins: PerSeat[int] = public(9)
    pot: int = public()
    def setup(self):
        self.market.fill([STANDARD_DECK["2C"]])
    def start(self):
        self.ask_sealed(self.seats, then=self.done)
    def done(self):
        self.end("", winners=[])
    def buy(self, seat, price):
        if self.market:
            self.market.deal(self.got[seat])
        self.coins[seat] -= price
    @move
    def peek(self, seat):
        if self.market.top.rank > 5:
            raise IllegalMove("too dear")
        self.buy(seat, 1)
    @move
    def study(self, seat):
        top, fee = self.market.top, 1
        for other in self.seats:
            if top.rank > self.coins[other]:
                raise IllegalMove("too dear")
        for other in self.seats:
            self.pot += other
        self.buy(seat, 1)
    @move
    def haggle(self, seat):
        fee = 3
        top = self.market.top
        if top.rank + 3 > self.coins[seat]:
            raise IllegalMove("too dear")
        self.buy(seat, fee)
    @move
    def pay(self, seat):
        price = self.market.top.rank
        if price > self.coins[seat]:
            raise IllegalMove("too dear")
        self.buy(seat, price)
    @move
    def chip_in(self, seat):
        total = self.pot + 4
        if total > 8:
            raise IllegalMove("the pot is full")
        self.pot = total
    @move(card=market)
    def grab(self, seat, card: Card):
        self.market.move(card, self.got[seat])
"""
# Checks that work out `total` and refuse once the pot has 4. Each is the start of one more move.
CHECKS = {
    "add": "total = self.pot + 4\nif total > 5: raise IllegalMove",
    "fit": "most = 5\ntotal = self.pot + 4\nspare = most - total\nif spare < 0: raise IllegalMove",
    "branch": "if self.pot == 0: total = 4\nelse: raise IllegalMove",
    "choose": "total = None if self.pot else 4\nif total is None: raise IllegalMove",
    "loop": "for total in range(4, 6):\n  if self.pot == 0: break\nelse: raise IllegalMove",
}
for name, checks in CHECKS.items():
    lines = f"{checks}\nself.pot = total".replace("\n", "\n        ")
    BODY += f"    @move\n    def {name}(self, seat):\n        {lines}\n"


@pytest.mark.parametrize(
    ("move", "coins"), [("peek", [8, 8]), ("study", [8, 8]), ("haggle", [6, 6])]
)
def test_a_sealed_move_is_not_checked_again(game_file, move, coins):
    position = play_both_ways(game_file(BODY), move, move).position()
    assert (position["got"], position["coins"]) == ([["2C"], []], coins)


def test_a_sealed_move_works_from_the_table_as_the_one_before_left_it(game_file):
    assert play_both_ways(game_file(BODY), "chip in", "chip in").position()["pot"] == 8


@pytest.mark.parametrize("name", CHECKS)
def test_a_sealed_move_never_acts_on_a_value_that_its_checks_refuse(game_file, name):
    match = play_both_ways(game_file(BODY), name, name)
    assert match.position()["pot"] == 4
    assert match.observe(1).log == [f"Your move, {name}, came too late and had no effect."]


def test_a_sealed_move_lapses_if_what_it_worked_out_is_gone(game_file):
    match = play_both_ways(game_file(BODY), "pay", "pay")
    assert match.position()["coins"] == [7, 9]
    assert match.observe(1).log == ["Your move, pay, came too late and had no effect."]
    assert match.observe(None).log == []


def test_a_clash_in_the_effect_is_an_error_that_says_so(game_file):
    match = kibitz.new_match(game_file(BODY))
    match.play(1, "grab 2C")
    with pytest.raises(kibitz.KibitzError, match=r"line 53: .* not there\. Earlier seats' sealed"):
        match.play(0, "grab 2C")
    assert match.to_act == (0,)


def test_sets_may_be_empty_or_of_a_range_of_sizes(game_file):
    body = """
        hand: Hand = public()
        gone: Hand = public()
        counts: list[int] = public()
        def setup(self):
            self.hand.fill([ONE, ONE, TWO, SIX])
            sizes = [range(3), range(2, 99), range(4, -1, -2), range(0)]
            self.counts = [len(self.hand.subsets(size=size)) for size in sizes]
            self.counts += [len(self.hand.subsets(size=n)) for n in range(-1, 6)]
            self.counts += [len(self.hand.subsets()), len(self.gone.subsets(size=0))]
            self.counts += [len(self.hand.subsets(size=range(3), total=n)) for n in (0, 2)]
        def few(self, seat):
            return self.hand.subsets(size=range(2))
        @move(cards=few)
        def drop(self, seat, cards: Cards):
            self.hand.move(cards, self.gone)
            self.ask(seat)
    """
    top = "ONE, TWO, SIX = (Card(f'N{n}', rank=n) for n in (1, 2, 6))"
    path = game_file(body, top=top, head="players=1, cards=[ONE, ONE, TWO, SIX]")
    counts = lockstep(path).match.position()["counts"]
    assert counts == [8, 8, 6, 0, 0, 1, 3, 4, 3, 1, 0, 11, 1, 1, 2]
    match = play_both_ways(path, "drop", "drop N2")
    assert match.legal_moves(0) == ["drop", "drop N1", "drop N6"]
    assert match.observe(0).complete("drop") == "drop"
    with pytest.raises(kibitz.KibitzError, match=r"a number or a range, as in size=range\(0, 3\)"):
        kibitz.STANDARD_DECK.where(rank=1).subsets(size=(1, 2))


def test_a_sealed_move_that_runs_away_is_an_error_and_does_not_lapse(game_file, monkeypatch):
    monkeypatch.setattr("kibitz.engine.limits.STEPS", 20_000)
    body = """
        pot: int = public(1)
        def start(self): self.ask_sealed(self.seats, then=self.start)
        @move
        def take(self, seat):
            left = self.pot
            while left != 1:
                left -= 1
            if not left:
                raise IllegalMove("the pot is empty")
            self.pot -= left
    """
    match = kibitz.new_match(game_file(body))
    match.play(0, "take")
    with pytest.raises(kibitz.KibitzError, match=r"line \d+: .* steps without ending"):
        match.play(1, "take")
    assert match.to_act == (1,)
