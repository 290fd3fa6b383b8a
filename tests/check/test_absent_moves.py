"""`kibitz check` finds an `absent` move that gives a secret away."""

import pytest

from kibitz.check.checker import Checker
from kibitz.check.faults import Fault, FaultKind
from kibitz.engine.loader.registry import find_game

SECRET = """
    bids: PerSeat[int] = private()
    rounds: int = public()
    def start(self):
        self.ask_sealed(self.seats, then=self.settle)
    @move(amount=range(3))
    def bid(self, seat, amount: int):
        self.bids[seat] += amount
    def settle(self):
        self.rounds += 1
        self.end("time") if self.rounds == 3 else self.start()
    def score(self, seat):
        return self.bids[seat]
"""
STEPS = """
    hidden_in: PerSeat[int] = private()
    turns: int = public()
    @move(step="day", paces=range(2))
    def walk(self, seat, paces: int):
        self.say(f"{seat} walked {paces}.")
    @move(step="night", cave=range(2))
    def hide(self, seat, cave: int):
        self.hidden_in[seat] = cave
        self.turns += 1
        self.end("dawn", winners=[0]) if self.turns == 4 else self.ask(self.left_of(seat))
"""
TOLD = SECRET.replace("private()", "public()")


def fault_in(game_file, body, absent):
    checks = Checker(find_game(game_file(body, head=f"players=2, absent={absent}")), None, None)
    try:
        checks.inspect_steps(checks.play_random_games()[:10])
    except Fault as fault:
        return fault
    return None


@pytest.mark.parametrize(
    ("body", "absent", "known"),
    [
        (SECRET, '"bid 0"', "bid 0"),
        (SECRET, '["bid 1", "bid 7"]', "bid 1"),
        (STEPS, '"walk 0; hide 1"', "hide 1"),
        (STEPS, '["walk 0; hide 1", "walk 1; hide 1"]', "hide 1"),
    ],
)
def test_a_fixed_secret_is_a_leak_at_the_class_line(game_file, body, absent, known):
    fault = fault_in(game_file, body, absent)
    assert fault.kind is FaultKind.LEAK
    assert str(fault).startswith("mine.py, line 3: `absent` gives a secret away.")
    assert f"knows that it was `{known}`" in str(fault)


@pytest.mark.parametrize(
    ("body", "absent"),
    [
        (SECRET, "None"),
        (SECRET, '["bid 0", "bid 1"]'),
        (TOLD, '"bid 0"'),
        (STEPS, '["walk 0; hide 0", "walk 0; hide 1"]'),
    ],
)
def test_a_move_that_is_drawn_or_is_told_anyway_is_no_leak(game_file, body, absent):
    assert fault_in(game_file, body, absent) is None
