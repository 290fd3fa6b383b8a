"""Compiled rules mean what CPython means by them, or are refused."""

import pytest

import kibitz
from kibitz import KibitzError
from kibitz.compiler import cells
from kibitz.compiler.machine import Machine
from kibitz.compiler.program import Program
from kibitz.engine.catalogue import find_game
from support import FIXTURES, assert_paths_agree


def test_a_tour_of_the_language_runs_the_same_both_ways():
    for seed in range(30):
        assert_paths_agree(FIXTURES / "language.py", 2 + seed % 2, {}, seed)


FAULTS = [
    "self.small = 6",
    "self.small -= 1",
    "self.big = 2_000_000_001",
    "self.who = 2",
    "self.word = ('a', 'z')[seat + 1]",
    "self.few.append(1)",
    "self.few[2] = 0",
    "self.few = [1, 2, 3]",
    "self.each = [0]",
    "self.each[-3] = 0",
    "self.big = self.maybe + 1",
    "self.big = 1 // seat",
    "self.big = 3 ** 45",
    "self.big = unbound",
    "self.big = {1: 2}[seat]",
    "self.big = max(x for x in self.few if x)",
    "self.deck.deal(self.hand)",
    "self.big = self.deck.top.rank",
    "self.hand.move(STANDARD_DECK['2C'], self.deck)",
    "self.hand.fill(STANDARD_DECK); self.deck.fill(STANDARD_DECK)",
    "self.ask(0); self.ask(0)",
    "assert seat",
    "raise ValueError('broken')",
]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    path = tmp_path_factory.mktemp("faults") / "faulty.py"
    lines = [
        "from typing import Literal; from kibitz import *",
        "class Faulty(Game, players=2, cards=STANDARD_DECK):",
        "  small: int = public(between=(0, 5)); big: int; who: Seat; word: Literal['a', 'b']",
        "  few: list[int] = public([0, 0]); each: PerSeat[int]; maybe: int | None",
        "  deck: Pile; hand: Hand",
        f"  @move(n=range({len(FAULTS) + 1}))",
        "  def go(self, seat, n: int):",
        "    if n < 0: unbound = 1",
        *(f"    if n == {number}: {fault}" for number, fault in enumerate(FAULTS)),
    ]
    path.write_text("\n".join(lines).replace("{1: 2}", "TABLE") + "\nTABLE = {1: 2}\n")
    return path


@pytest.mark.parametrize("number", range(len(FAULTS) + 1), ids=[*FAULTS, "asks nobody"])
def test_a_fault_is_an_error_at_the_same_line_both_ways(faulty, number):
    blamed = rf"^faulty\.py, line {number + 9}: " if number < len(FAULTS) else "finish with ask"
    with pytest.raises(KibitzError, match=blamed):
        kibitz.new_match(faulty).play(0, f"go {number}")
    rules = find_game(faulty).rules
    machine = Machine(rules, 2, rules.checked_options({}))
    machine.run(cells.NEW_GAME)
    machine.run(cells.LIST_MOVES, 0)
    with pytest.raises(KibitzError, match=blamed):
        machine.run(cells.SUBMIT, 0, number)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("self.count = self.count / 2", "use `//`"),
        ("self.count = int(self.count * 1.5)", "use whole numbers"),
        ("self.cuont = 1", "`cuont` is not a field. Did you mean count"),
        ("self.count = self.cuont", "no `cuont`. Did you mean count"),
        ("self.count = self.deck.top", "must be a whole number .* not a card"),
        ("self.count = self.deck.top.power", "a card has no `power`"),
        ("self.deck.shufle()", "Did you mean shuffle"),
        ("self.deck.deal()", "missing a required argument"),
        ("self.count = self.hand[0].rank", "a hand has no order"),
        ("x = 1; x = self.deck", "`x` can't be both a number and a Pile"),
        ("x = {seat: 1}", "a dict can't be built here"),
        ("TABLE[0] = 1", "this list can't be changed"),
        ("self.count = random.randint(1, 6)", "can't be compiled"),
        ("self.say(f'{self.roll_die()}')", "must not change anything"),
        ("self.say(f'{self.bump()}')", "must not change anything"),
        ("x = [1]; self.say(f'{x.pop()}')", "must not change anything"),
        ("x = (n for n in TABLE)", "a generator must be used at once"),
        ("x = reversed(TABLE)", "must be used at once"),
        ("self.helper(seat)", "calls itself"),
        ("raise IllegalMove('no')", "in the move's own method"),
        ("self.count = nothing", "`nothing` is not defined"),
        ("self.count = seat == self.deck.top", "a number can't be compared with a card"),
    ],
)
def test_what_cannot_be_compiled_gives_its_line_and_what_to_do(game_file, line, why):
    body = f"""
        count: int = public(); deck: Pile; hand: Hand
        def helper(self, seat):
            {line}
        def bump(self):
            self.count += 1
        @move
        def go(self, seat):
            self.helper(seat)
    """
    rules = find_game(game_file(body, top="import random; TABLE = [0]")).rules
    with pytest.raises(KibitzError, match=rf"^mine\.py, line 6: .*{why}"):
        Program(rules)


def test_a_game_that_never_ends_is_stopped(game_file):
    rules = find_game(game_file("@move\ndef wait(self, seat): self.ask(seat)")).rules
    with pytest.raises(KibitzError, match="did not end in 100,000 moves"):
        Machine(rules, 2, rules.checked_options({})).run(cells.PLAY_GAMES, 0, 1)
