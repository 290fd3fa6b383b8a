"""Measure compiled random play and Match.play, in the five games and in two deck-builders.

Run `.venv/bin/python benchmarks/engine.py` on an idle machine. It prints Markdown tables.
Each figure is the median of five runs, at the game's usual player count and default options.
"""

import random
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from printing import table

import kibitz
from kibitz.engine.loader.registry import built_in_names
from kibitz.lab.simulation import Simulation

RUNS = 5
GAMES = 50_000
HERE = Path(__file__).parent
DECK_BUILDERS = {
    "Night Market": str(HERE / "night_market" / "market.py"),
    "River Fair": str(HERE.parent / "examples" / "river_fair.py"),
}


def random_play(game: str) -> tuple[int, float]:
    """Return the decisions made and the CPU seconds taken, set-up and scoring included."""
    simulation = Simulation.create(game, None, {}, ["random"], seed=1)
    simulation.tally(range(1))
    began = time.process_time()
    decisions = simulation.tally(range(GAMES)).decisions
    return decisions, time.process_time() - began


def decision_rate(game: str) -> float:
    decisions, seconds = random_play(game)
    return decisions / seconds / 1e6


def game_rate(game: str) -> float:
    return GAMES / random_play(game)[1]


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
    "random games/s": (game_rate, ",.0f"),
    "random play, million decisions/s": (decision_rate, ".1f"),
    "`Match.play`, µs": (match_play, ".0f"),
}


def report(title: str, games: Mapping[str, str]) -> None:
    """The games take turns, so that a slow spell of the machine falls on them all."""
    rows = []
    for name, (measure, style) in MEASURES.items():
        runs = [[measure(game) for game in games.values()] for _ in range(RUNS)]
        rows.append(
            [name, *(format(statistics.median(one), style) for one in zip(*runs, strict=True))]
        )
    table(title, list(games), iter(rows))


def main() -> None:
    report("The five games.", {name: name for name in built_in_names()})
    report("Two deck-builders.", DECK_BUILDERS)


if __name__ == "__main__":
    main()
