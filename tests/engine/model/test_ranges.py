"""A part's range: what it may depend on, which sets of cards it offers, and how it can be wrong."""

import itertools
from dataclasses import replace

import pytest

import kibitz
from kibitz import Card, Cards
from kibitz.engine.components.subsets import Subsets
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import find_game
from kibitz.engine.notation.move_list import summarise_moves
from support import lockstep, play_both_ways, refusal

TOP = 'A, B, C = Card("Ant"), Card("Bee"), Card("Get Well"); DECK = Cards([A, A, B, C])'
HEAD = "players=2, cards=DECK"
TABLE = """
    hand: Hand = public()
    pile: Pile = public()
    got: int = public()
    def setup(self): self.hand.fill([A, A, B]); self.pile.fill([C])
"""


def legal_both_ways(path):
    return [str(move) for move in lockstep(path).legal_moves(0)]


def test_a_range_takes_earlier_parts_by_name_or_else_in_order(game_file):
    body = """
    def above(self, seat, first):
        yield from range(first + 1, 4)
    def between(self, seat, high, low, unused=9): return [n for n in range(low + 1, high)] * 2
    @move(low=range(3), high=above, middle=between)
    def pick(self, seat, low: int, high: int, middle: int): self.end("", winners=[])
    """
    path = game_file(body)
    assert legal_both_ways(path) == ["pick 0 2 1", "pick 0 3 1", "pick 0 3 2", "pick 1 3 2"]
    assert "the middle must be 2" in refusal(kibitz.new_match(path), 0, "pick 1 3 1")


def test_cards_as_a_range_offer_each_subset_once(game_file):
    body = """
    def bees(self, seat): return [card for card in self.hand if card == B]
    def absent(self, seat): return [card for card in self.hand if card == C]
    def unknown(self, seat): return [card for card in [A] if self.got]
    def rest(self, seat, give): return self.hand - give if len(give) == 2 else Cards()
    def whole(self, seat): return [Cards([A, B])]
    @move(cards=hand)
    def drop(self, seat, cards: Cards): self.got = len(cards) + 1; self.end("", winners=[])
    @move(cards=pile)
    def take(self, seat, cards: Cards): self.end("", winners=[])
    @move(cards=bees)
    def buzz(self, seat, cards: Cards): self.end("", winners=[])
    @move(cards=absent)
    def heal(self, seat, cards: Cards): self.end("", winners=[])
    @move(cards=unknown)
    def never(self, seat, cards: Cards): self.end("", winners=[])
    @move(give=whole, get=rest)
    def swap(self, seat, give: Cards, get: Cards): self.end("", winners=[])
    """
    path = game_file(TABLE + body, top=TOP, head=HEAD)
    drops = ["nothing", "Ant", "Bee", "Ant, Ant", "Ant, Bee", "Ant, Ant, Bee"]
    assert legal_both_ways(path) == [
        *(f"drop {cards}" for cards in drops),
        *["take nothing", "take Get Well", "buzz nothing", "buzz Bee", "heal nothing"],
        *["swap Ant, Bee get nothing", "swap Ant, Bee get Ant"],
    ]
    assert play_both_ways(path, "drop nothing").position()["got"] == 1
    match = kibitz.new_match(path)
    assert "drop any 0..3 of Ant, Ant, Bee | take" in summarise_moves(match.observe(0).moves)
    assert "Get Well is not in the hand" in refusal(match, 0, "drop get well")
    assert "only 1 of Bee" in refusal(match, 0, "drop bee bee")
    assert match.observe(0).complete("drop none") == "drop nothing"


def test_two_sets_of_cards_are_kept_apart_by_the_name_of_the_second(game_file):
    body = """
    @move(give=DECK, get=DECK)
    def offer(self, seat, give: Cards, get: Cards): self.end("", winners=[])
    """
    seen = kibitz.new_match(game_file(body, top=TOP, head=HEAD)).observe(0)
    assert len(seen.legal_moves) == 144
    assert [seen.complete(move) for move in seen.legal_moves] == seen.legal_moves
    assert seen.complete("offer bee for ant ant") == "offer Bee get Ant, Ant"


def test_a_part_can_limit_the_sizes_of_its_subsets(game_file):
    body = """
    def sizes(self, seat): return range(50, 52)
    @move(cards=STANDARD_DECK)
    def keep(self, seat, cards: Cards): self.end("", winners=[])
    """
    path = game_file(body, head="players=2, cards=STANDARD_DECK")
    spec = find_game(path).spec
    (verb,) = spec.clauses
    object.__setattr__(verb, "parts", (replace(verb.parts[0], sizes=spec.cls.sizes),))
    assert len(legal_both_ways(path)) == 1326 + 52
    assert "must choose 50 to 51 cards" in refusal(kibitz.new_match(path), 0, "keep AS")


@pytest.mark.parametrize("sizes", [range(9), range(2, 4), range(0), range(-1, 1), range(7, 9)])
def test_subsets_are_those_that_itertools_finds(sizes):
    pool = Cards({Card("Ant"): 3, Card("Bee"): 1, Card("Cat"): 2})
    sets = (Cards(one) for n in sizes if n >= 0 for one in itertools.combinations(pool, n))
    expected = list(dict.fromkeys(sets))
    assert list(Subsets(pool, sizes)) == expected
    assert Subsets(pool, sizes).count() == len(expected)


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("def far(self): return [1]", r"takes the seat, .*`def far\(self, seat, a\)`"),
        ("def far(self, a): return [1]", "`a` stands where the seat goes"),
        ("def far(self, seat, x, y): return [1]", "no earlier part is left for `y`"),
        ("def far(self, seat, c): return [1]", "`c` has not been chosen yet"),
        ("def far(self, seat): pass", "gave None; `return` a list"),
        ("def far(self, seat): return 3", r"as in range\(3\)"),
        ("def far(self, seat): return [[1]]", r"must be a whole number .* gave \[1\]"),
        ("far = 3", r"@move\(b=range\(3\)\)"),
        ("far = 1.5", "can't be 1.5; give a list"),
        ("far = ['one']", "but its range gave 'one'"),
        ("far: int = public()", "`far` holds one value"),
    ],
)
def test_a_wrong_range_is_told_with_its_line_and_a_remedy(game_file, method, message):
    body = f"""
    {method}
    @move(a=[1], b=far, c=[1])
    def go(self, seat, a: int, b: int, c: int): self.end("", winners=[])
    """
    with pytest.raises(RulesError, match=rf"^\w+\.py, line \d+: [^:]*:?[^:]*{message}"):
        kibitz.new_match(game_file(body)).legal_moves(0)


def test_a_move_that_yields_is_told_to_await(game_file):
    body = """
    @move
    def go(self, seat):
        card = yield seat
    """
    with pytest.raises(RulesError, match=r"line \d+: a move can't `yield`.*await self"):
        kibitz.new_match(game_file(body))
