"""One call of the rules may do only so much, however it goes about it."""

import pytest

import kibitz
from kibitz.engine import limits

RUNAWAYS = [
    "for n in range(2**52): pass",
    "while True: pass",
    "for a in range(999):\n  for b in range(999):\n    for c in range(999): pass",
    "x = [1]\nfor n in x: x.append(n)",
    "[n for n in itertools.count()]",
    "sum(range(2**52))",
    "max(itertools.permutations(range(30)))",
    "[*itertools.count()]",
    "(1, 1) in itertools.permutations(range(14))",
    "0 > -1 not in itertools.count()",
    "x = [list(range(1000)) for _ in range(1000)]",
    "[].extend(itertools.repeat(0))",
    "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(90)",
    "fib = lambda n: n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(90)",
    "x = 2\nwhile x: x = x * x",
    "x = 2\nwhile x: x **= 2",
    "x = [1]\nwhile x: x += x",
    "x = 'a'\nwhile x: x = 2 * x",
    "10 ** 10 ** 10",
    "1 << 10 ** 12",
    "[0] * 10 ** 12",
    "while True:\n  try:\n    for n in range(2**52): pass\n  except Exception: pass",
]
PLACES = {
    "setup": ("def setup(self): spin()", lambda match: None),
    "effect": ("@move\ndef go(self, seat): spin()", lambda match: match.play(0, "go")),
    "check": (
        "@move\ndef go(self, seat):\n  if spin(): raise IllegalMove",
        lambda match: match.legal_moves(0),
    ),
    "score": ("def score(self, seat): spin()", lambda match: match.play(0, "stop")),
    "scene": ("", lambda match: match.observe(0).scene()),
}
STOP = "\n@move\ndef stop(self, seat): self.end('', winners=[])"


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 20_000)


@pytest.mark.parametrize("code", RUNAWAYS)
def test_rules_that_run_away_stop_at_their_line(game_file, code):
    body = "@move\ndef go(self, seat):\n  " + code.replace("\n", "\n  ")
    match = kibitz.new_match(game_file(body, top="import itertools"))
    with pytest.raises(kibitz.KibitzError, match=r"^mine\.py, line [678]: one call .* steps"):
        match.play(0, "go")
    assert match.legal_moves(0) == ["go"]


@pytest.mark.parametrize("place", PLACES)
def test_every_kind_of_call_has_a_budget(game_file, place):
    body, ask = PLACES[place]
    top = "spin = lambda: sum(range(2**52))\ndef scene(game, viewer): spin()"
    with pytest.raises(kibitz.KibitzError, match="line 2: one call of the rules took"):
        ask(kibitz.new_match(game_file(body + STOP, top=top)))


def test_all_the_checks_of_one_decision_share_a_budget(game_file):
    body = "@move(n=range(300))\ndef go(self, seat, n: int):\n  if sum(1 for _ in range(300)) < 0:"
    match = kibitz.new_match(game_file(f"{body} raise IllegalMove"))
    with pytest.raises(kibitz.KibitzError, match="line 6: one call of the rules took"):
        match.legal_moves(0)


def test_each_move_has_a_budget_of_its_own(game_file):
    body = "@move\ndef go(self, seat):\n  for n in range(2**52):\n    if n > 15_000: break"
    match = kibitz.new_match(game_file(f"{body}\n  self.ask(seat)"))
    for _ in range(3):
        match.play(0, "go")
    assert match.moves_made == 3


def test_steps_that_are_each_long_are_stopped_by_the_clock(game_file, monkeypatch):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0)
    match = kibitz.new_match(game_file("@move\ndef go(self, seat):\n  while True: 9**999"))
    with pytest.raises(kibitz.KibitzError, match="line 6: one call of the rules ran for 0 seconds"):
        match.play(0, "go")


def test_a_file_that_runs_away_as_it_loads_is_refused_until_it_is_mended(game_file, capsys):
    path = game_file(STOP, top="print('loading'); sum(range(2**52))")
    for _ in range(2):
        with pytest.raises(kibitz.KibitzError, match="line 2: one call of the rules took"):
            kibitz.new_match(path)
    assert capsys.readouterr().out == "loading\n"
    assert kibitz.new_match(game_file(STOP)).legal_moves(0) == ["stop"]


def test_a_search_of_a_range_is_free_and_one_of_an_iterator_stops_at_the_item(game_file):
    top = "n = iter(range(9)); assert 2**51 in range(2**52) and 3 in n and next(n) == 4"
    assert kibitz.new_match(game_file(STOP, top=top)).legal_moves(0) == ["stop"]


@pytest.mark.parametrize("top", ["import time; time.sleep(1)", "from time import *; sleep(1)"])
def test_rules_may_not_sleep(game_file, top):
    with pytest.raises(kibitz.KibitzError, match=r"line 2: rules can't wait in sleep\(\)"):
        kibitz.new_match(game_file(STOP, top=top))
