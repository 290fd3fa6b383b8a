"""A first draft hears of all its mistakes in one run."""

import re

import pytest

import kibitz
from support import play_both_ways, refusal

DRAFT = """\
from kibitz import *
class Rules(Options):
    limit: int = option(50, between=(1, 9))
class Draft(Game, players=40, aim="glory", cards=STANDARD_DECK):
    options: Rules
    hand: Hand = private()
    speed: float = public()
    stock: dict = public()
    mood = public()
    eyes: PerSeat[int] = private(seen_by="me")
    def score(self): return 0
    @move(card=hand)
    def play(self, seat: Seat, card: Card): pass
    @move
    def bid(self, seat: Seat, amount: int): pass
    @move
    def trade(self, seat: Seat):
        yield seat
    async def raid(self, seat):
        with unseen(self.hand):
            await self.may(seat, "?")
    def turn(self, seat):
        self.raid(seat)
        self.choose(seat, [1])
    def say(self, text): pass
"""


def test_every_mistake_is_listed_in_order_with_its_line(tmp_path):
    (path := tmp_path / "draft.py").write_text(DRAFT)
    with pytest.raises(kibitz.KibitzError) as refused:
        kibitz.new_match(path)
    found = [
        re.match(r"draft.py, line (\d+): (.*)", one) for one in str(refused.value).splitlines()
    ]
    expected = [
        (3, "option `limit`"),
        (4, "1 to 16 players"),
        (4, "`aim`"),
        (6, "make it PerSeat"),
        (7, "use an int"),
        (8, "dict[str, int]"),
        (9, "needs a type"),
        (10, "`seen_by`"),
        (11, "def score(self, seat)"),
        (15, "@move(amount=...)"),
        (16, "can't `yield`"),
        (20, "before the block"),
        (23, "`await self.raid(...)` in an `async def`"),
        (24, "`await self.choose(...)`"),
        (25, "choose another name"),
    ]
    assert [int(one[1]) for one in found] == [line for line, _ in expected]
    assert [why for (_, why), one in zip(expected, found, strict=True) if why not in one[2]] == []


def test_await_in_a_plain_method_says_to_add_async(game_file):
    path = game_file("@move\ndef go(self, seat):\n    await self.may(seat, '?')")
    with pytest.raises(kibitz.KibitzError, match=r"line 6: .*put `async` before"):
        kibitz.new_match(path)


def test_a_draft_that_has_no_way_to_win_yet_ends_and_says_so(game_file):
    match = play_both_ways(game_file("@move\ndef stop(self, seat): self.end('done')"), "stop")
    assert (match.result.winners, match.result.scores) == ((), (0, 0))
    assert "no score()" in match.observe(None).log[-1]


@pytest.mark.parametrize(
    ("docstring", "reason"),
    [
        ("A number that is odd.", "you need a number that is odd."),
        ("That is not your goat.", "that is not your goat."),
        ("Even numbers are unlucky.", "even numbers are unlucky."),
    ],
)
def test_the_docstring_of_a_range_may_be_a_whole_sentence(game_file, docstring, reason):
    path = game_file(f"""
        def odd(self, seat):
            '''{docstring}'''
            return [1, 3]
        @move(n=odd)
        def call(self, seat: Seat, n: int): self.end("done", winners=[])
        """)
    assert refusal(kibitz.new_match(path), 0, "call 2") == f"You can't call 2: {reason}"


def test_a_choice_needs_await_even_in_a_game_that_has_no_async_method(game_file):
    path = game_file("@move\ndef go(self, seat):\n    self.may(seat, '?')")
    with pytest.raises(kibitz.KibitzError, match=r"line 6: .*`await self.may.* in an `async def`"):
        kibitz.new_match(path)


def test_a_choice_with_a_wrong_keyword_lists_the_right_ones(game_file):
    path = game_file(
        "@move\nasync def go(self, seat):\n    await self.choose_cards(seat, [], at_most=2)"
    )
    with pytest.raises(kibitz.KibitzError, match=r"line 6: .*It takes .*at_least and up_to"):
        kibitz.new_match(path).play(0, "go")
