"""Measure the five games: compiled random play, and Match.play.

Run `.venv/bin/python benchmarks/engine.py` on an idle machine. It prints a Markdown table.
Each figure is the median of five runs, at the game's usual player count and default options.
"""

import random
import statistics
import time
from collections.abc import Callable

from printing import table

import kibitz
from kibitz.engine.loader.registry import built_in_names
from kibitz.lab.simulation import Simulation

RUNS = 5


def random_play(game: str) -> float:
    """Return millions of decisions per CPU second, set-up and scoring included."""
    simulation = Simulation.create(game, None, {}, ["random"], seed=1)
    simulation.tally(range(1))
    began = time.process_time()
    decisions = simulation.tally(range(50_000)).decisions
    return decisions / (time.process_time() - began) / 1e6


def match_play(game: str) -> float:
    """Return the mean microseconds in Match.play, over 30 random games."""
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


MEASURES: dict[str, tuple[Callable[[str], float], str]] = {
    "random play, million decisions/s": (random_play, ".1f"),
    "`Match.play`, µs": (match_play, ".0f"),
}


def main() -> None:
    games = built_in_names()
    rows = (
        [name, *(format(statistics.median(measure(g) for _ in range(RUNS)), style) for g in games)]
        for name, (measure, style) in MEASURES.items()
    )
    table("The five games.", games, rows)


if __name__ == "__main__":
    main()
