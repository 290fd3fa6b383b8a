"""Tests whether the rules treat all seats alike, so far as random play can show it."""

import functools
import math

from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine
from kibitz.engine.errors import RulesError
from kibitz.lab.run.variant import Variant

_GAMES, _MOVES, _BATCH = 100_000, 4_000_000, 500  # at most
_CLEAR = 3.5  # A seat is favoured if it is this many standard errors from the mean.


@functools.lru_cache(maxsize=16)
def is_even_at_random(variant: Variant) -> bool:
    """Whether random play gives each seat the same wins. It is false if that can't be told."""
    if variant.compile_error:
        return False
    machine, games = Machine(variant.spec, variant.players, variant.checked_options), 0
    try:
        while games < _GAMES and machine.memory[c.TOTAL_MOVES] < _MOVES:
            machine.run(c.PLAY_GAMES, games, batch := min(games + 1, _BATCH))
            games += batch
    except RulesError:
        return False
    wins = machine.memory[c.TOTAL_SHARES :][: variant.players] / c.FULL_WIN
    error = math.sqrt(wins.mean() * (1 - 1 / variant.players))
    return bool(wins.sum() >= _GAMES / 10 and abs(wins - wins.mean()).max() < _CLEAR * error)
