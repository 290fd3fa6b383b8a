"""Stale machine code never runs. Each simulation here is a process of its own."""

import gc
import json
import os
import resource
import shutil
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import kibitz
from kibitz.compiler import notice
from kibitz.compiler.backend import cache, linking
from kibitz.compiler.frontend.program import Program
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.loader.registry import find_game
from kibitz.lab.simulation import Simulation

GAME = """
    @move
    def stop(self, seat):
        self.end("done")
    def score(self, seat):
        return SCORE
"""


@pytest.fixture
def start(tmp_path):
    def start(path, **more):
        own = {"KIBITZ_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-B", "-m", "kibitz", "simulate", path, "--games", "4", "--json"]
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, env=os.environ | own, stdout=pipe, stderr=pipe, text=True, **more
        )

    return start


def outcome(process):
    """The score, and whether the process said that it was compiling."""
    out, err = process.communicate()
    assert process.returncode == 0, err
    return json.loads(out)["mean_score"][0], "Compiling Mine" in err


@pytest.mark.multiprocess
def test_an_edit_to_the_rules_or_to_a_module_they_import_takes_effect(game_file, tmp_path, start):
    helper = tmp_path / "helper.py"
    helper.write_text("TABLE = [10, 0]\ndef bonus(): return 100")
    game, top = GAME.replace("SCORE", "1 + TABLE[seat] + bonus()"), "from helper import *"
    path = game_file(game, top=top)
    assert outcome(start(path)) == (111, True)
    assert outcome(start(path)) == (111, False)
    stamp = path.stat()
    game_file(game.replace("1 +", "2 +"), top=top)
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert outcome(start(path)) == (112, True)
    helper.write_text("TABLE = [10, 0]\ndef bonus(): return 200")
    assert outcome(start(path))[0] == 212
    helper.write_text("TABLE = [20, 0]\ndef bonus(): return 200")
    assert outcome(start(path))[0] == 222


@pytest.mark.multiprocess
def test_a_designers_comment_keeps_the_cache_and_errors_follow_the_new_lines(game_file, start):
    game = GAME.replace("SCORE", "1 // self.options.players_left")
    top, head = "class Rules(Options): players_left: int = option(1, 'Help.')", "players=2"
    game = "\n    options: Rules" + game
    assert outcome(start(game_file(game, top=top, head=head))) == (1, True)
    commented = game.replace("    def score", "    # One.\n\n    def score")
    commented = commented.replace("        return", '        """Two."""\n        return')
    assert outcome(start(game_file(commented, top=top, head=head))) == (1, False)
    broken = game_file(commented, top=top.replace("(1,", "(0,"), head=head)
    _, err = start(broken).communicate()
    assert "Compiling" not in err
    assert "mine.py, line 12" in err


def test_no_line_number_reaches_the_generated_source(game_file):
    game = """
    hands: PerSeat[Hand] = private()
    @move
    def stop(self, seat):
        for other in self.seats:
            match other:
                case 1:
                    break
        else:
            self.end("none", winners=[])
        self.end("some", winners=[self.hidden_count()])
    def hidden_count(self):
        with unseen(self.hands[0]):
            return 3
    """
    spaced = game.replace("\n", "\n    # A comment.\n")
    specs = [find_game(game_file(text)).spec for text in (game, spaced)]
    assert Program(specs[0]).source == Program(specs[1]).source


@pytest.mark.multiprocess
def test_only_an_edit_that_can_reach_the_machine_code_compiles_again(game_file, tmp_path, start):
    copy = shutil.copytree(Path(kibitz.__file__).parent, tmp_path / "kibitz")
    path = game_file(GAME.replace("SCORE", "self.left_of(seat)"))
    assert outcome(start(path)) == (1, True)

    runtime = copy / "compiler" / "runtime" / "game.py"
    edited = runtime.read_text().replace("@inlined\n", "# A comment.\n\n@inlined\n")
    runtime.write_text(edited.replace("return seat % players", "return (seat) % (players)"))
    for unrelated in (copy / "engine" / "limits.py", *copy.rglob("spreadsheets/*.py")):
        unrelated.write_text(unrelated.read_text() + "\nUNUSED = 1\n")
    assert outcome(start(path)) == (1, False)

    runtime.write_text(runtime.read_text().replace("return seat & players", "return 6 + players"))
    _, err = start(path).communicate()  # stale code would still agree with CPython
    assert "Compiling Mine" in err
    assert "the result is not the same when the rules are compiled" in err


@pytest.mark.multiprocess
def test_two_processes_share_one_compile(game_file, start):
    path = game_file(GAME.replace("SCORE", "3"))
    assert sorted(map(outcome, [start(path), start(path)])) == [(3, False), (3, True)]


@pytest.mark.multiprocess
def test_a_damaged_entry_is_compiled_again_and_replaced(game_file, tmp_path, start):
    outcome(start(game_file(GAME.replace("SCORE", "4"))))
    (entry,) = (tmp_path / "cache").rglob("code")
    anothers, path = entry.read_bytes(), game_file(GAME.replace("SCORE", "3"))
    outcome(start(path))
    (entry,) = set((tmp_path / "cache").rglob("code")) - {entry}
    whole = entry.read_bytes()
    for damaged in (whole[:4096] + bytes(4096) + whole[8192:], whole[:100], anothers):
        entry.write_bytes(damaged)
        assert outcome(start(path)) == (3, True)
    assert outcome(start(path)) == (3, False)


@pytest.mark.multiprocess
def test_a_cache_that_cannot_be_written_costs_only_a_compile(game_file, tmp_path, start):
    path = game_file(GAME.replace("SCORE", "3"))
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert outcome(start(path)) == (3, True)
    (tmp_path / "cache").unlink()

    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    assert outcome(start(path, preexec_fn=full_disk)) == (3, True)
    assert outcome(start(path)) == (3, True)


def test_an_edited_game_leaves_memory(game_file):
    def played(score):
        match = kibitz.new_match(game_file(GAME.replace("SCORE", str(score))), 2, seed=1)
        assert why_not_compiled(match.config.spec) is None
        match.play(0, kibitz.new_bot("easy").choose(match.observe(0)))
        return weakref.ref(match.config.spec.module)

    first, latest = played(5), played(6)
    gc.collect()
    gc.collect()  # the first lets go of the module, and this collects it
    assert (first(), latest().__name__ in sys.modules) == (None, True)


def test_an_edit_takes_effect_within_one_process(game_file):
    for score in (1, 2, 1):
        plan = Simulation.create(
            str(game_file(GAME.replace("SCORE", str(score)))), 2, {}, ["random"], 1
        )
        assert plan.tally(range(1)).scores == [score, score]


@pytest.fixture
def new_module(tmp_path, monkeypatch):
    """Makes a module of kernels that no process has compiled. Its `entry` adds a number."""
    monkeypatch.setenv("KIBITZ_CACHE_DIR", str(tmp_path / "cache"))

    def new_module(number):
        head = f"from kibitz.compiler.backend.kernels import kernel  # {tmp_path}"
        return cache.KernelModule(f"{head}\n@kernel\ndef entry(a): return a + {number}", [], [0])

    return new_module


def test_one_module_loads_while_another_is_being_compiled(new_module):
    began, may_end = threading.Event(), threading.Event()

    @contextmanager
    def held_up(title):
        began.set()
        assert may_end.wait(120)
        yield

    def load_slowly():
        with notice.announcing(held_up):
            return cache.load("Slow", new_module(1))

    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(load_slowly)
        assert began.wait(120)
        assert (cache.load("Quick", new_module(2)).call(10), slow.done()) == (12, False)
        may_end.set()
        assert slow.result().call(10) == 11


def test_a_background_thread_compiles_in_a_child_so_that_it_holds_none_of_llvms_locks(
    new_module, monkeypatch
):
    monkeypatch.delattr(linking, "compile_module")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(cache.load, "Game", new_module(3)).result().call(10) == 13


@pytest.mark.parametrize("child", ["raise SystemExit(1)", "pass"], ids=["fails", "declines"])
def test_a_background_thread_compiles_for_itself_if_its_child_does_not(
    new_module, monkeypatch, child
):
    monkeypatch.setattr(cache, "_CHILD", child)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(cache.load, "Game", new_module(4)).result().call(10) == 14


@pytest.mark.multiprocess
def test_a_child_with_another_copy_of_kibitz_compiles_nothing(new_module):
    assert cache._compile_in_child("name", new_module(5), "the key of another copy") == b""
