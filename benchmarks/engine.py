"""Measure the engine: compiled random play, Match.play, search, compiling and starting up.

Run `.venv/bin/python benchmarks/engine.py` on an idle machine. It prints a Markdown table.
Each figure is the median of five runs, at the game's usual player count and default options.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import kibitz
from kibitz.engine.catalogue import built_in_names
from kibitz.lab.simulation import Simulation

RUNS = 5


def random_play(game: str) -> float:
    """Millions of decisions per CPU second, set-up and scoring included."""
    simulation = Simulation.checked(game, None, {}, ["random"], seed=1)
    simulation.tally(range(1))
    began = time.process_time()
    decisions = simulation.tally(range(50_000)).decisions
    return decisions / (time.process_time() - began) / 1e6


def match_play(game: str) -> float:
    """Mean microseconds in Match.play, over 30 random games."""
    spent, moves, picker = 0.0, 0, random.Random(1)
    for seed in range(30):
        match = kibitz.new_match(game, seed=seed)
        while match.to_act:
            seat = match.to_act[0]
            move = picker.choice(match.legal_moves(seat))
            began = time.perf_counter()
            match.play(seat, move)
            spent += time.perf_counter() - began
            moves += 1
    return spent / moves * 1e6


def strong_move(game: str) -> float:
    """CPU seconds for `strong` to choose the first move, whose playouts are the longest."""
    match = kibitz.new_match(game, seed=1)
    seen = match.observe(match.to_act[0])
    kibitz.new_bot("search:1").choose(seen)
    began = time.process_time()
    kibitz.new_bot("strong", seed=1).choose(seen)
    return time.process_time() - began


def first_prompt(game: str, cache: str | None = None) -> float:
    """Wall seconds from starting `kibitz play` to its prompt."""
    command = [sys.executable, "-m", "kibitz", "play", game, "--seed", "1"]
    environment = os.environ | ({"KIBITZ_CACHE_DIR": cache} if cache else {})
    began, pipe, shown = time.perf_counter(), subprocess.PIPE, b""
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as play:
        assert play.stdout
        while not shown.endswith(b"> "):
            byte = play.stdout.read(1)
            if not byte:
                raise RuntimeError(f"{game} ended without a prompt")
            shown += byte
        seconds = time.perf_counter() - began
        play.kill()
    return seconds


def first_prompt_ever(game: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return first_prompt(game, cache)


MEASURES: dict[str, tuple[Callable[[str], float], str]] = {
    "random play, million decisions/s": (random_play, ".1f"),
    "`Match.play`, µs": (match_play, ".0f"),
    "`strong`'s first move, s": (strong_move, ".2f"),
    "first prompt, warm cache, s": (first_prompt, ".2f"),
    "first prompt, empty cache, s": (first_prompt_ever, ".1f"),
}


def main() -> None:
    games = built_in_names()
    print(f"| | {' | '.join(games)} |\n|---|{'---:|' * len(games)}")
    for name, (measure, style) in MEASURES.items():
        figures = (statistics.median(measure(game) for _ in range(RUNS)) for game in games)
        print(f"| {name} | {' | '.join(format(figure, style) for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main()
