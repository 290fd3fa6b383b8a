"""The operators of Counters, dicts and sets, and lists that mix constant and made NamedTuples."""

import textwrap

from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.loader.registry import find_game
from support import assert_paths_agree

GAME = """\
from collections import Counter, defaultdict
from typing import NamedTuple
from kibitz import *

class Spot(NamedTuple):
    x: int
    y: int

GOODS, HOME = ["wool", "ore", "wood"], Spot(0, 0)
CORNERS = [Spot(0, 2), Spot(2, 0)]
COSTS = dict(road=Counter(wood=1, ore=1), town=Counter(wool=2, wood=1))
DEBT, PRICES = Counter(ore=-2, wool=1), dict(wool=2, ore=3)

class Trader(Game, players=2):
    stock: PerSeat[Counter[str]] = public(dict(wool=1))
    bank: Counter[str] = public(Counter(wool=9, ore=9, wood=9))
    result: Counter[str] = public()
    prices: dict[str, int] = public()
    goods: set[str] = public()
    listed: list[str] = public()
    spots: list[Spot] = public()
    flags: list[bool] = public()
    turn: int = public()

    @move(good=GOODS)
    def gather(self, seat, good: str):
        self.stock[seat] += Counter([good])
        self.bank -= {good: 1}
        self.finish(seat, good)

    @move(what=list(COSTS))
    def build(self, seat, what: str):
        if not self.stock[seat] >= COSTS[what]:
            raise IllegalMove("you can't pay")
        self.stock[seat] -= COSTS[what]
        self.bank = self.bank + COSTS[what]
        self.finish(seat, "ore")

    def finish(self, seat, good):
        mine, theirs = self.stock[seat], self.stock[1 - seat]
CASES
        self.turn += 1
        if self.turn == 60:
            self.end("the end", winners=[seat])
        else:
            self.ask(self.left_of(seat))
"""
CASES = [
    "self.result = mine - theirs",
    "self.result = DEBT + mine - DEBT",
    "self.result = (mine | DEBT) + (theirs & COSTS['town']) + (COSTS['road'] | DEBT)",
    "self.result = mine.copy(); self.result.subtract(theirs); self.result.subtract([good])",
    "self.result = Counter(DEBT); self.result |= mine; self.result &= theirs",
    "self.result = -DEBT + +DEBT + -self.result + +self.result",
    "self.flags = [mine < theirs, mine <= theirs, mine > DEBT, COSTS['road'] >= mine, mine < mine]",
    "self.listed = [*mine.elements(), *DEBT.elements()]",
    "self.prices = PRICES | {good: 7} | mine",
    "self.prices = mine | PRICES; self.prices |= {good: 0}",
    "self.listed = [self.prices.popitem()[0]]",
    "self.goods = set(GOODS); self.goods.difference_update([good])",
    "self.goods = set(GOODS); self.goods.intersection_update(mine)",
    "self.goods.symmetric_difference_update([good, 'wool'])",
    "d = defaultdict(lambda: 5); d[good] += 1; d['ore'] -= 2; self.prices = dict(d)",
    "e = defaultdict(lambda: []); e[seat].append(good); self.listed = e[0] + e[1]",
    "path = [HOME]; path.append(Spot(seat, 1)); self.spots = path + CORNERS",
    "self.spots = sorted(s for s in [Spot(seat, 2), HOME, *CORNERS] if s.x or s in CORNERS)",
]


def test_they_play_the_same_compiled(tmp_path):
    cases = (f"if self.turn % {len(CASES)} == {n}:\n    {case}" for n, case in enumerate(CASES))
    path = tmp_path / "trader.py"
    path.write_text(GAME.replace("CASES", textwrap.indent("\n".join(cases), " " * 8)))
    assert why_not_compiled(find_game(str(path)).spec) is None
    for seed in range(8):
        assert_paths_agree(str(path), 2, {}, seed)
