"""What everyone has been told about the cards of piles that face outwards, as features.

Each of the first few positions of such a pile has a clue, which is a bit for the number of each
card that has been ruled out there.
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn.features import tables as t
from kibitz.compiler.backend.intrinsics import Memory, popcount
from kibitz.compiler.backend.kernels import inlined
from kibitz.compiler.machine import Cells
from kibitz.engine.knowledge.trail import CLUED_POSITIONS


@inlined
def narrow_clues(
    m: Memory, tables: t.FeatureTables, clues: Cells, zone: int, at: int, cards: int, end: int
) -> None:
    """`at` is as in a CLUED sighting. The cells from `cards` to `end` have the cards named."""
    first = tables.zones[zone, t.FIRST_CLUE]
    for word in range(tables.words):
        named = 0
        for cell in range(cards, end):
            number = tables.card_numbers[m[cell]]
            named |= 1 << (number & 63) if number >> 6 == word else 0
        for position in range(CLUED_POSITIONS):
            if at >> CLUED_POSITIONS + position & 1:
                ruled_out = ~named if at >> position & 1 else named
                clues[(first + position) * tables.words + word] |= ruled_out


@inlined
def close_up_clues(tables: t.FeatureTables, clues: Cells, zone: int, vacated: int) -> None:
    first = kept = tables.zones[zone, t.FIRST_CLUE] * tables.words
    for position in range(CLUED_POSITIONS):
        for word in range(0 if vacated >> position & 1 else tables.words):
            clues[kept], kept = clues[first + position * tables.words + word], kept + 1
    for cell in range(kept, first + CLUED_POSITIONS * tables.words):
        clues[cell] = 0


@inlined
def raise_clues(tables: t.FeatureTables, clues: Cells, zone: int, count: int) -> None:
    """Make room for so many cards at the bottom, of which nothing has been told."""
    first, shift = tables.zones[zone, t.FIRST_CLUE] * tables.words, count * tables.words
    for cell in range(first + CLUED_POSITIONS * tables.words - 1, first - 1, -1):
        clues[cell] = clues[cell - shift] if cell - shift >= first else 0


@inlined
def list_clue(
    tables: t.FeatureTables,
    clues: Cells,
    clue: int,
    block: int,
    rows: Cells,
    counts: NDArray[np.float32],
    end: int,
) -> int:
    """Add the cards that a clue leaves possible, in equal shares. A blank clue adds nothing."""
    first, start, ruled_out = clue * tables.words, end, 0
    for word in range(tables.words):
        ruled_out += popcount(clues[first + word])
    for number in range(tables.faces if ruled_out else 0):
        rows[end] = block + number
        end += 1 - (clues[first + (number >> 6)] >> (number & 63) & 1)
    for entry in range(start, end):
        counts[entry] = 1 / (end - start)
    return end
