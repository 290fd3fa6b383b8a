"""Commands on a real terminal: people sharing it, stepping through a replay, and Ctrl-C."""

import json
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import kibitz
from support import quick_sample

pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
WIPE = "\x1b[3J"
PATIENCE = 300  # seconds; only so that a hang fails


class Terminal:
    def __init__(self, *arguments):
        self.screen, child = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "kibitz", *arguments],
            stdin=child,
            stdout=child,
            stderr=child,
            env=os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PYTHONUTF8": "1"},
            start_new_session=True,
        )
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)

    def until(self, pattern, typed=None):
        if typed is not None:
            os.write(self.screen, f"{typed}\n".encode())
        shown = b""
        while not re.search(pattern, shown.decode(errors="replace")):
            assert select.select([self.screen], [], [], PATIENCE)[0], shown
            shown += os.read(self.screen, 65536)
        return shown.decode()


def test_the_screen_is_cleared_between_people():
    hole = kibitz.new_match("bidwar-blackjack", 2, 1).position()["hole"][0][0]
    drawn = hole.translate(str.maketrans("CDHS", "♣♦♥♠"))
    people = "human:Ann,human:Bo"
    with Terminal("play", "bidwar-blackjack", "--seed", "1", "--bots", people) as terminal:
        assert drawn not in terminal.until("Press Enter")
        assert drawn in terminal.until("Ann> ", "")
        between = terminal.until("Press Enter", "BET 7")
        after_ann = between.partition(WIPE)[2] + terminal.until("Bo> ", "")
        assert "Bo" in after_ann
        assert drawn not in after_ann
        assert not re.search(r"BET 7|Ann\S* bet", after_ann)
        assert "BET 7" not in terminal.until("Bo> ", "\x1b[A")  # the up arrow
        assert WIPE in terminal.until("Saved", "quit")


def test_a_replay_steps_both_ways():
    record = Path(__file__).parents[1] / "playthroughs" / "christmas-shop-assistant.json"
    with Terminal("replay", str(record)) as terminal:
        assert "Move 0 of 33" in terminal.until("> ")
        assert "Move 3 of 33" in terminal.until("> ", "")
        assert "Game over" in terminal.until("> ", "e")
        assert "Move 12 of 33" in terminal.until("> ", "12")
        assert "Move 9 of 33" in terminal.until("> ", "b")


@pytest.mark.parametrize("bots", quick_sample(["random", "easy"], quick=["random"]))
def test_ctrl_c_stops_a_simulation_cleanly_with_the_totals_so_far(bots):
    game, many = "christmas-shop-assistant", "1,000,000,000"
    with Terminal("simulate", game, "--games", many, "--bots", bots, "--jobs", "2", "--json") as t:
        t.until(rf"[1-9][\d,]* of {many} games")
        os.killpg(t.process.pid, signal.SIGINT)
        shown = t.until(r"\n}")
        assert t.process.wait(PATIENCE) == 130
    assert "Traceback" not in shown
    assert 0 < json.loads(shown[shown.index("{\r\n") :])["games"] < 10**9
