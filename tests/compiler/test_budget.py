"""Compiled rules have the budget that interpreted ones do, and can be stopped from outside."""

import os
import signal
import subprocess
import sys
import threading

import pytest

import kibitz
from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine
from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Cancelled, meter
from kibitz.engine.loader.registry import find_game
from support import play_both_ways

RUNAWAYS = [
    "for n in range(2**52): self.x = (self.x * 31 + n) % 1009",
    "while self.x >= 0: self.x = (self.x + 1) % 7",
    "self.x = sum(a ^ b ^ d for a in range(999) for b in range(999) for d in range(999)) % 7",
    "self.x = max(range(2**52), key=lambda n: n % 7)",
    "self.x = fib(90) % 7",
    "self.x = sum(n % 2 for n in endless())",
]
TOP = """\
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def endless():
    while True: yield 1
"""
LONG_GAME = """
    x: int = public(0)
    @move
    def go(self, seat):
        for n in range(5_000_000): self.x = (self.x * 31 + n) % 1009
        self.ask(seat)
"""


def machine_for(path):
    spec = find_game(path).spec
    return Machine(spec, 2, spec.checked_options({}))


def test_rules_that_run_away_stop_at_their_line_and_others_go_on(game_file):
    within = f"for n in range({limits.STEPS - 10}): self.x = (self.x + n) % 7"
    moves = [
        f"@move\ndef go{'x' * number}(self, seat):\n  {code}\n  self.ask(seat)"
        for number, code in enumerate([within, *RUNAWAYS])
    ]
    path = game_file("x: int = public(0)\n" + "\n".join(moves), top=TOP)
    machine, lines = machine_for(path), path.read_text().splitlines()
    for number, code in enumerate(RUNAWAYS, start=1):
        machine.run(c.NEW_GAME)
        machine.submit(0, [0])
        machine.submit(0, [0])
        with pytest.raises(RulesError, match="one call of the rules took") as fault:
            machine.submit(0, [number])
        line = lines[int(str(fault.value).split("line ")[1].partition(":")[0]) - 1]
        assert line.strip() == code or line in TOP


def test_a_sealed_move_that_runs_away_halts_the_game_and_one_that_fails_lapses(game_file):
    body = """
        stock: int = public(1)
        got: PerSeat[int] = public()
        def start(self): self.ask_sealed(self.seats, self.spin, self.split, then=self.stop)
        def stop(self): self.end("", winners=[])
        def wait_for_stock(self):
            while not self.stock: pass
            return self.stock
        @move
        def spin(self, seat):
            amount = self.wait_for_stock()
            if amount > 5: raise IllegalMove("too much")
            self.got[seat], self.stock = amount, 0
        @move
        def split(self, seat):
            amount = 3 // self.stock
            if amount > 5: raise IllegalMove("too much")
            self.got[seat], self.stock = amount, 0
    """
    path = game_file(body)
    assert play_both_ways(path, "split", "split").position()["got"] == [3, 0]
    machine, match = machine_for(path), kibitz.new_match(path)
    machine.run(c.NEW_GAME)
    for submit, spin in ((machine.submit, [0]), (match.play, "spin")):
        submit(0, spin)
        with pytest.raises(RulesError, match=r"line 9: .*one call of the rules took"):
            submit(1, spin)


def test_cancelling_stops_a_playout(game_file):
    machine, outcome = machine_for(game_file(LONG_GAME)), []

    def play():
        threading.Timer(0.1, meter.cancel_token.cancel).start()
        try:
            machine.run(c.PLAY_GAMES, 0, 10**9)
        except Cancelled:
            outcome.append("stopped")

    thread = threading.Thread(target=play, daemon=True)
    thread.start()
    thread.join(60)
    assert outcome == ["stopped"]


@pytest.mark.multiprocess
@pytest.mark.parametrize(
    "spin",
    [
        "machine.run(c.PLAY_GAMES, 0, 10**9)",
        "with ThreadPoolExecutor() as pool: pool.submit(machine.run, c.PLAY_GAMES, 0, 10**9)",
    ],
    ids=["main thread", "worker"],
)
def test_ctrl_c_stops_compiled_rules(game_file, spin):
    code = f"""
from concurrent.futures import ThreadPoolExecutor
from kibitz.cli import app
from kibitz.compiler import cells as c, machine
from kibitz.engine.loader.registry import find_game
rules = find_game({str(game_file(LONG_GAME))!r}).spec
machine = machine.Machine(rules, 2, rules.checked_options({{}}))
@app.app.command()
def spin():
    threading.Timer(0.3, print, ["playing"], dict(flush=True)).start()
    {spin}
app.main()
"""
    command = [sys.executable, "-c", f"import threading{code}", "spin"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().strip() == b"playing"
            os.kill(process.pid, signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, b"")
        finally:
            process.kill()
