"""Kernels give the same results in CPython as they do compiled."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import kibitz
from kibitz.bots.compiled_match import CompiledMatch
from kibitz.bots.search.choose import problem_from
from kibitz.compiler.backend import interpreter
from kibitz.engine.components.chance import FastRandom
from kibitz.lab.simulation import Simulation
from support import FIXTURES, HEARTS, assert_paths_agree, random_play

# Between them they have hidden cards, copies of a card, sealed moves, an estimate and a guess.
GAMES = [HEARTS, "nuke-nations", "one-mans-trash", "bidwar-blackjack"]


def search_results(game):
    """A bot's move, the numbers behind it, and the totals of some random games."""
    match = kibitz.new_match(game, seed=1)
    next(
        match
        for match in random_play(match)
        if match.moves_made >= 6 and len(match.legal_moves(match.to_act[0])) > 1
    )
    seen = match.observe(match.to_act[0])
    spec, options = seen.view.spec, seen.view.game.options
    compiled = CompiledMatch(spec, match.players, options)
    compiled.start(7)
    first_seat = kibitz.new_match(game, seed=7).to_act[0]
    totals = Simulation.create(game, None, {}, ["random"], seed=1).tally(range(2))
    return [
        kibitz.new_bot("search:8", seed=1).choose(seen),
        problem_from(seen, 16, FastRandom(2)).simulate([0, 1], 8).tolist(),
        compiled.search_problem(first_seat, 4, FastRandom(3)).simulate([0], 4).tolist(),
        repr(totals),
    ]


@pytest.mark.multiprocess
def test_a_search_gives_the_same_move_and_results_in_cpython_with_no_numba():
    code = (
        "import json, runpy, sys; sys.modules['numba'] = None\n"
        f"tests = runpy.run_path({__file__!r})\n"
        "print(json.dumps([*map(tests['search_results'], tests['GAMES'])]))"
    )
    env = os.environ | {interpreter.SWITCH: "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    run = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert run.stderr == ""
    assert json.loads(run.stdout) == [search_results(game) for game in GAMES]


@pytest.mark.parametrize("path", [FIXTURES / "language.py", Path(__file__).with_name("idioms.py")])
def test_generated_code_runs_in_cpython_where_a_tracer_can_read_it(path, tmp_path, monkeypatch):
    monkeypatch.setenv(interpreter.SWITCH, "1")
    (game := tmp_path / path.name).write_text(path.read_text())  # so that it is loaded afresh
    files, before = set(), sys.gettrace()
    sys.settrace(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        assert_paths_agree(game, 3, {}, seed=0)
    finally:
        sys.settrace(before)
    (generated,) = (Path(file) for file in files if file.endswith("compiled.py"))
    assert "def apply(m, seat, move):" in generated.read_text()
    assert "driver.py" in {Path(file).name for file in files}
