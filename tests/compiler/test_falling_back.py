"""When the compiler or Numba is at fault, a game plays in CPython and the message says so."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kibitz
from kibitz.bots.search import searcher
from kibitz.bots.search.interpreted_search import unknown_cards
from kibitz.compiler import machine
from kibitz.compiler.backend import lowering
from kibitz.compiler.frontend.syntax import statements
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES, HEARTS, MARKET, random_play

GAME = """
    @move
    def stop(self, seat):
        self.end("done", winners=[{winner}])
"""
BREAKAGES = {
    "import": ("import sys; sys.modules['numba'] = None", "Numba can't be imported"),
    "attribute": (
        "from numba.core.compiler import CompileResult; del CompileResult._rebuild",
        "lacks a part that Kibitz uses (_rebuild)",
    ),
}
LEDUC = EXAMPLES / "leduc.py"


def fail(*arguments):
    raise KeyError("planted")


@pytest.mark.parametrize(
    ("owner", "name", "place"),
    [(statements, "evaluate", "mine.py, line 6"), (lowering.Lowering, "run", "mine.py")],
)
def test_a_bug_in_the_compiler_is_called_one(game_file, monkeypatch, tmp_path, owner, name, place):
    monkeypatch.setenv("KIBITZ_BUG_LOG", str(log := tmp_path / "log.txt"))
    monkeypatch.setattr(owner, name, fail)
    path = game_file(GAME.format(winner="seat * 1 // 7 % 2"))
    why = machine.why_not_compiled(find_game(path).spec)
    assert why.startswith(f"{place}: Kibitz's compiler failed")
    assert "That is a bug in Kibitz, and not in the rules." in why
    assert "KeyError: 'planted'" in log.read_text()


@pytest.mark.multiprocess
def test_a_bug_in_the_compiler_fails_a_test_even_from_a_subprocess(game_file, tmp_path):
    plant = "from kibitz.compiler import machine; machine.Program = None"
    command = command_after(plant, f"simulate {game_file(GAME.format(winner=0))} --games 1")
    (tmp_path / "conftest.py").write_text((Path(__file__).parents[1] / "conftest.py").read_text())
    (tmp_path / "test_it.py").write_text(
        f"import subprocess\ndef test_it(): subprocess.run({command!r}, check=True)"
    )
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:schemathesis", "-p", "no:simcord"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert re.search("1 passed.* 1 error", run.stdout)
    assert "The compiler had an internal error." in run.stdout


def command_after(code, line):
    run = f"from kibitz.cli.app import run; raise SystemExit(run({line.split()}))"
    return [sys.executable, "-c", f"{code}\n{run}"]


@pytest.mark.multiprocess
@pytest.mark.parametrize("breakage", BREAKAGES)
@pytest.mark.parametrize(
    ("line", "done"),
    [
        (f"play {LEDUC} --seed 1 --bots easy", "Game over"),
        (f"check {MARKET}", "No secret was given away"),
        (f"simulate {LEDUC} --games 4 --bots random,easy --jobs 1 --json", "win_share"),
        (f"playtest {MARKET} --games 8 --bots search:2 --jobs 1", "report"),
    ],
    ids=["play", "check", "simulate", "playtest"],
)
def test_a_command_runs_without_numba_and_says_why_it_is_slow(tmp_path, breakage, line, done):
    code, why = BREAKAGES[breakage]
    run = subprocess.run(
        command_after(code, line),
        input="1\n" * 200,
        cwd=tmp_path,
        env=os.environ | {"COLUMNS": "500"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, done in run.stdout) == (0, True), run.stderr
    assert why in run.stdout + run.stderr
    assert "Traceback" not in run.stderr


def test_a_bot_imagines_the_same_worlds_without_numba(monkeypatch):
    match = kibitz.new_match(HEARTS, 4, seed=1)
    next(match for match in random_play(match) if match.moves_made == 40)
    seen = match.observe(match.to_act[0])
    compiled = [unknown_cards(seen, FastRandom(seed)) for seed in range(5)]
    monkeypatch.setattr(searcher, "why_unavailable", lambda: "Numba is missing.")
    assert [unknown_cards(seen, FastRandom(seed)) for seed in range(5)] == compiled
    assert len({tuple(cards) for cards in compiled}) == 5
