"""What a move leads to at once, as features of the move, in games where nothing is hidden.

The move is tried with dice of its own, so the bot does not see the luck to come.
"""

from kibitz.bots.learn.features import tables as t
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    game_fails,
    mix64,
    popcount,
    run_game,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.heap import restore_state, save_state

MOVES_AGAIN, WINS, SHARES, LOSES, OUTCOMES = range(5)  # The rows of the gains follow these.
MOST_MOVES = 64  # With more, trying each would be too slow.


@kernel
def load_standings(m: Memory, tables: t.FeatureTables) -> None:
    """Put each seat's estimate, or else its score so far, where its final score will go."""
    if tables.has_estimate:
        run_game(m, c.ESTIMATE, 0, 0)
    elif tables.has_standings and game_fails(m, c.ESTIMATE, 0, 0):
        m[c.ESTIMATING] = 0  # score() is allowed to fail on an unfinished game.
        for seat in range(m[c.PLAYERS]):
            m[c.SCORES + seat] = 0


@kernel
def list_outcome_rows(
    m: Memory, tables: t.FeatureTables, seat: int, listed: int, rows: Cells, end: int
) -> int:
    """Add a listed move's rows to a list that ends at `end`. Call `load_standings` first."""
    saved, chance, log = tables.scratch + tables.cells, m[c.CHANCE], m[c.EVENT_LOG]
    if listed == 0:
        save_state(m, saved)
    own, total = -m[c.SCORES + seat], -_total(m)
    m[c.CHANCE], m[c.EVENT_LOG] = mix64(m[c.MOVE_RNG]), 0
    run_game(m, c.SUBMIT, seat, listed)
    block, winners = tables.outcome_block, m[c.WINNERS]
    if m[c.OVER]:
        outcome = (WINS if popcount(winners) == 1 else SHARES) if winners >> seat & 1 else LOSES
        rows[end], end = block + outcome, end + 1
    elif m[c.WAITING] >> seat & 1:
        rows[end], end = block + MOVES_AGAIN, end + 1
    if tables.has_standings:
        load_standings(m, tables)
        own, total, coder = own + m[c.SCORES + seat], total + _total(m), tables.gain_coder
        rows[end] = block + OUTCOMES + t.bucket_of(m, tables, coder, own, seat)
        others = block + OUTCOMES + tables.coders[coder, t.SIZE]
        rows[end + 1], end = others + t.bucket_of(m, tables, coder, total - own, seat), end + 2
    restore_state(m, saved)
    m[c.CHANCE], m[c.EVENT_LOG] = chance, log
    return end


@inlined
def _total(m: Memory) -> int:
    total = 0
    for seat in range(m[c.PLAYERS]):
        total += m[c.SCORES + seat]
    return total
