"""Compiled rules mean what CPython means by them, or are refused."""

from pathlib import Path

import pytest

import kibitz
from kibitz import KibitzError
from kibitz.compiler import cells
from kibitz.compiler.frontend.program import Program
from kibitz.compiler.machine import Machine
from kibitz.engine.loader.registry import find_game
from support import FIXTURES, assert_paths_agree


def test_a_tour_of_the_language_runs_the_same_both_ways():
    for seed in range(30):
        assert_paths_agree(FIXTURES / "language.py", 2 + seed % 2, {}, seed)


@pytest.mark.exhaustive
def test_everyday_idioms_run_the_same_both_ways():
    for seed in range(10):
        assert_paths_agree(Path(__file__).with_name("idioms.py"), 3, {}, seed)


def test_a_whole_number_that_might_have_been_a_fraction_is_inverted(game_file):
    body = """
        bits: int = public()
        @move
        def go(self, seat):
            self.bits = ~(0.5 if seat else 3)
            self.end("", winners=[])
    """
    assert assert_paths_agree(game_file(body), 2, {}, 0).position() == {"bits": -4}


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
    "self.big = n ** 45",
    "self.big = unbound",
    "self.big = {1: 2}[seat]",
    "self.big = max(x for x in self.few if x)",
    "self.deck.deal(self.hand)",
    "self.big = self.deck.top.rank",
    "self.hand.move(STANDARD_DECK['2C'], self.deck)",
    "self.hand.fill(STANDARD_DECK); self.deck.fill(STANDARD_DECK)",
    "self.ask(0); self.ask(0)",
    "self.big = {n: 2}[seat]",
    "self.big = int(1 / seat)",
    "self.big = max(n / 2, seat)",
    "self.big = MIXED[seat + 1]",
    "self.few.insert(0, 1)",
    "a, b, c = self.few",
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
    path.write_text(
        "\n".join(lines).replace("{1: 2}", "TABLE") + "\nTABLE = {1: 2}; MIXED = [7, 'skip']\n"
    )
    return path


@pytest.mark.parametrize("number", range(len(FAULTS) + 1), ids=[*FAULTS, "asks nobody"])
def test_a_fault_is_an_error_at_the_same_line_both_ways(faulty, number):
    blamed = rf"^faulty\.py, line {number + 9}: " if number < len(FAULTS) else "finish with ask"
    with pytest.raises(KibitzError, match=blamed):
        kibitz.new_match(faulty).play(0, f"go {number}")
    spec = find_game(faulty).spec
    machine = Machine(spec, 2, spec.checked_options({}))
    machine.run(cells.NEW_GAME)
    machine.run(cells.LIST_MOVES, 0)
    with pytest.raises(KibitzError, match=blamed):
        machine.run(cells.SUBMIT, 0, number)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("self.count = self.count / 2", r"not a fraction; use `//`, int\(\) or round"),
        ("self.count = round(self.count / 3, 1)", "to some digits"),
        ("self.cuont = 1", "`cuont` is not a field. Did you mean count"),
        ("self.count = self.cuont", "no `cuont`. Did you mean count"),
        ("self.count = count + 1", "Did you mean self.count"),
        ("self.count = None", r"add `\| None` to its type"),
        ("self.count = self.deck.top", "must be a whole number .* not a card; use one of its"),
        ("self.count = self.deck.top.rnak", "a card has no `rnak`. Did you mean rank"),
        ("self.count = self.bump + 1", r"call it, with \(\)"),
        ("self.count = self.deck.top().rank", r"can't be called; drop the \(\)"),
        ("self.count = self.coins + 1", r"pick one seat's, with \[seat\]"),
        ("self.coins += 1", r"pick one seat's first, with \[seat\]"),
        ("self.bump", r"does nothing; to call it, write self.bump\(\)"),
        ("self.bump(1)", r"bump\(\): too many positional arguments"),
        ("self.deck.shufle()", "Did you mean shuffle"),
        ("self.deck.deal()", "missing a required argument"),
        ("self.deck.append(self.deck.top)", "a Pile has no append.* It has .*move"),
        ("self.count = self.hand[0].rank", "a hand has no order"),
        ("self.deck.top.rank = 3", "keep `rank` in a field"),
        ("x = 1 if seat else self.deck", "can't be both a number and a Pile"),
        ("x = [1]; x.append(self.deck)", "a list's items can't be both"),
        ("TABLE[0] = 1", "this list can't be changed"),
        ("PRICES['a'] = 2", "can't be changed"),
        ("self.count = PRICES['b']", "KeyError: 'b'"),
        ("self.count = random.randint(1, 6)", r"use self.roll_die\(\)"),
        ("self.count = int(f'{seat}' == '1')", "such text can only be said"),
        ("for n in self.count: pass", r"a number can't be looped over; use range"),
        ("self.end('x', winners=seat)", r"give a list of seats"),
        ("self.count = PRICES[f'{seat}']", "look things up by what it is made from"),
        ("global TABLE", "keep it in a field"),
        ("raise IllegalMove('no')", "in the move's own method"),
        ("self.count = nothing", "`nothing` is not defined"),
        ("self.count = seat == self.deck.top", "a number can't be compared with a card"),
    ],
)
def test_what_cannot_be_compiled_gives_its_line_and_what_to_do(game_file, line, why):
    body = f"""
        count: int = public(); deck: Pile; hand: Hand; coins: PerSeat[int]
        def helper(self, seat):
            {line}
        def bump(self):
            self.count += 1
        @move
        def go(self, seat):
            self.helper(seat)
    """
    spec = find_game(game_file(body, top="import random; TABLE = [0]; PRICES = {'a': 1}")).spec
    with pytest.raises(KibitzError, match=rf"^mine\.py, line 6: .*{why}"):
        Program(spec)


def test_a_game_that_never_ends_is_stopped(game_file):
    spec = find_game(game_file("@move\ndef wait(self, seat): self.ask(seat)")).spec
    with pytest.raises(KibitzError, match="did not end in 100,000 moves"):
        Machine(spec, 2, spec.checked_options({})).run(cells.PLAY_GAMES, 0, 1)


def test_endless_recursion_is_stopped_at_its_line(game_file):
    path = game_file("@move\ndef go(self, seat): self.on(seat)\ndef on(self, seat): self.on(seat)")
    spec = find_game(path).spec
    machine = Machine(spec, 2, spec.checked_options({}))
    with pytest.raises(KibitzError, match=r"line 6: a function called itself more than 900 deep"):
        machine.run(cells.PLAY_GAMES, 0, 1)


def test_a_move_may_build_its_own_lists_and_dicts_before_it_refuses(game_file):
    body = """
        trail: list[int] = public()
        @move
        def go(self, seat):
            {lines}
            if len(mine) > 5:
                raise IllegalMove("no")
    """
    own = "mine = {}; mine[seat] = []; mine[seat].append(1); rest = list(self.trail); rest.sort()"
    assert kibitz.new_match(game_file(body.format(lines=own))).legal_moves(0) == ["go"]
    match = kibitz.new_match(game_file(body.format(lines="mine = [self.trail]; mine[0].append(1)")))
    with pytest.raises(KibitzError, match=r"line 7: .*before it changes"):
        match.legal_moves(0)


def test_a_set_keeps_the_order_of_adding_so_that_a_record_replays(game_file):
    body = """
        @move
        def go(self, seat):
            words = {"pear", "fig"} | set(["yam", "date"]) | {word for word in FRUIT}
            words.discard("fig")
            self.end(" ".join(words - {"date"}), winners={1, 0})
    """
    match = kibitz.new_match(game_file(body, top="FRUIT = frozenset(['plum', 'lime', 'kiwi'])"))
    match.play(0, "go")
    assert (match.result.reason, match.result.winners) == ("pear yam plum lime kiwi", (0, 1))
