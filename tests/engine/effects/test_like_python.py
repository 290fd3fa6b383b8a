"""Coroutines do what Python's own would, in a match, compiled, and for a bot that takes over."""

import pytest

import kibitz
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import find_game
from support import play_both_ways

HEAD = """
deck: Pile = public()
log: list[int] = public([7, 8, 9], size=50)
async def start(self):
"""
TOP = """import itertools
async def countdown(game, n):
    return n and await game.may(0, "?") + await countdown(game, n - 1)"""
WAIT = "await self.may(0, '?')"


def written(game_file, lines):
    body = "\n".join(f"    {line}" for line in [*lines, "self.end('done', winners=[])"])
    return game_file(HEAD + body, top=TOP, head="players=3, cards=STANDARD_DECK")


@pytest.mark.parametrize(
    ("lines", "questions", "log"),
    [
        (["self.log = [await countdown(self, 2)]"], 2, [2]),
        ([f"del self.log[{WAIT}], self.log[-({WAIT})]"], 2, [7]),
        (
            [
                "for n in itertools.count(1, step=-2):",
                f" if {WAIT} and n < -1: break",
                " self.log = [n]",
            ],
            3,
            [-1],
        ),
        (
            [
                "for n in itertools.cycle(self.log):",
                f" if {WAIT} and n == 8: break",
                " self.log[1] = 0",
            ],
            2,
            [7, 0, 9],
        ),
        (
            [f"self.log = [*map(lambda _: self.log.pop(), [0]), len(self.log) + ({WAIT})]"],
            1,
            [9, 3],
        ),
        (
            [
                "n = 4",
                "while True:",
                f" {WAIT}",
                " with unseen(self.deck):",
                "  if self.log: break",
                " n = 5",
                "self.log = [n]",
            ],
            1,
            [4],
        ),
        (
            ["n = len(self.log)", WAIT, "def more(k=n): return k + 1", "self.log = [more()]", WAIT],
            2,
            [4],
        ),
        (["n = 5", "def f(k=2): return k * n", WAIT, "self.log = [f()]"], 1, [10]),
    ],
    ids=["recursion", "del", "count", "cycle", "star", "break in with", "default", "def"],
)
def test_it_does_what_python_would(game_file, lines, questions, log):
    match = play_both_ways(written(game_file, lines), *["yes"] * questions)
    assert match.result
    assert match.position()["log"] == log


@pytest.mark.parametrize(
    "lines",
    [
        ["def f(k=len(self.log)): return k", "self.log.clear()", WAIT, "self.log = [f()]"],
        ["def f(): return 1", "n = f()", WAIT, "def f(): return 2", "self.log = [n + f()]"],
    ],
    ids=["default", "defined twice"],
)
def test_a_def_takes_effect_where_it_stands(game_file, lines):
    match = kibitz.new_match(written(game_file, lines))
    match.play(0, "yes")
    assert match.position()["log"] == [3]


@pytest.mark.parametrize("made", ["def f(a=self.log): return a", "f = lambda a=self.log: a"])
def test_a_function_whose_default_is_part_of_the_game_is_not_kept(game_file, made):
    with pytest.raises(RulesError, match="a function that was made during play"):
        kibitz.new_match(written(game_file, [made, WAIT, "f().clear()"]))


def test_a_bot_takes_over_in_a_loop_over_the_seats(game_file):
    lines = ["for seat in self.seats:", " for other in self.seats[::-1]:", f"  {WAIT}"]
    match = kibitz.new_match(written(game_file, lines), seed=0)
    bot = kibitz.new_bot("search:10", seed=0)
    while match.to_act:
        match.play(0, bot.choose(match.observe(0)))
    assert match.moves_made == 9


def test_a_view_of_a_dict_that_is_kept_across_an_await_does_not_compile(game_file):
    lines = ["kept = {0: self.log[0]}.values()", WAIT, "self.log = list(kept)"]
    why = why_not_compiled(find_game(written(game_file, lines)).spec)
    assert "as `kept` is; give it a list" in why
