"""What each start is worth, where the set-up deals or rolls for it. That chance is the lot."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from kibitz.bots.learn.network import Floats
from kibitz.compiler.machine import Cells
from kibitz.lab.measure.boards.pieces import owned_pieces
from kibitz.lab.measure.boards.spaces import FEWEST_PICKS
from kibitz.lab.measure.boards.usage import cell_numbers
from kibitz.lab.measure.statistics import Estimate, Sums
from kibitz.lab.run.variant import Variant, game_seeds

MOST_GAMES = 6_000  # Each is set up again in CPython, to see who began where.
_SAMPLE = 12


@functools.lru_cache(maxsize=16)
def has_dealt_starts(variant: Variant) -> bool:
    samples = range(_SAMPLE if variant.spec.constants.boards else 0)
    return len({tuple(_holdings(variant, seed)) for seed in samples}) > 1


def starts_in(variant: Variant, seed: int, numbers: Sequence[int]) -> Cells:
    """Return a row for each cell that a seat began on: the game's number, the seat and the cell."""
    rows = [(n, *held) for n in numbers for held in _holdings(variant, game_seeds(seed, n)[0])]
    return np.array(rows, np.int64).reshape(-1, 3)


def _holdings(variant: Variant, seed: int) -> list[tuple[int, int]]:
    numbers, pieces = cell_numbers(variant.spec), owned_pieces(variant.new_match(seed).state)
    return sorted({(piece.owner or 0, numbers[piece.cell]) for piece in pieces})


def start_worths(starts: Cells, games: Cells, results: Floats) -> dict[int, Estimate]:
    """By cell, what it adds to a seat's result to begin there.

    Each seat is compared only with itself in other games, so a seat's own advantage does not count.
    `games` are the numbers of the games in order, and `results` are by game and seat.
    """
    surpluses, worths = results - results.mean(axis=0), {}
    for cell in np.unique(starts[:, 2]).tolist():
        rows, held = starts[starts[:, 2] == cell], np.zeros_like(results)
        held[np.searchsorted(games, rows[:, 0]), rows[:, 1]] = 1
        counts = held.sum(axis=0)
        if (times := int(np.minimum(counts, len(games) - counts).sum())) < FEWEST_PICKS:
            continue
        luck, sums = held - held.mean(axis=0), Sums()
        sums.add_pairs((luck * surpluses).sum(axis=1), (luck * luck).sum(axis=1))
        ratio, least = sums.ratio(), math.sqrt(float((surpluses**2).mean()) / sums.x)
        worths[cell] = Estimate(ratio.value, min(times, len(games)), max(ratio.error, least))
    return worths
