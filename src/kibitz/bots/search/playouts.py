"""Playouts: playing an imagined game on from where the search's tree ends.

A game with an `estimate` is played greedily for a few turns: each seat tries some moves, and takes
the best. Any other is played at random to its end, which is far quicker for each move. So is the
rest of a game whose estimate never varies.
"""

from typing import NamedTuple

import numpy as np

from kibitz.bots.search.evaluation import (
    Evaluation,
    Floats,
    evaluate,
    give_rewards,
    is_final,
    new_evaluation,
    record_position,
)
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    lowest_bit,
    popcount,
    run_game,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.game import random_below
from kibitz.compiler.runtime.heap import restore_state, save_state
from kibitz.engine import limits

# How many moves a seat tries at each turn of a greedy playout. It tries more if it has over _WIDE.
_FEW_TRIALS, _TRIALS, _WIDE = 6, 12, 40
_RESHUFFLED = 8  # how many cards on top of a hidden pile are reshuffled for a trial
_MAX_PLAYOUT = 600  # moves in a random playout
_NEAR_END = 12  # how many random moves follow a greedy playout, in search of a result
_MAX_MISSES = 3  # The search stops making those moves when this many more have missed than ended.
_TIE_BREAK = 0.01  # the weight of the heuristic, beside the reward, in a trial
MOVES, LISTED, _MISSED = range(3)  # the cells of Playout.counts


class Playout(NamedTuple):
    picks: Cells  # for each seat, the move that it is about to make
    drawn: Cells  # for each seat, the moves that it is trying
    best: Floats
    evaluation: Evaluation
    counts: Floats
    hidden: Cells  # the addresses of the piles that nobody sees
    moves: int  # the address at which the machine lists moves
    row: int
    scratch: int  # the address of room for a copy of the state
    cells: int  # the room for a state
    uses_estimate: bool
    has_running_score: bool  # whether an unfinished game has a score


def new_playout(layout: MemoryLayout, hidden: list[int], *, has_running_score: bool) -> Playout:
    cells = layout.initial_state - c.STATE
    return Playout(
        picks=np.zeros((limits.PLAYERS, layout.move_width), np.int64),
        drawn=np.zeros((limits.PLAYERS * _TRIALS, layout.move_width), np.int64),
        best=np.zeros(limits.PLAYERS),
        evaluation=new_evaluation(layout.spec),
        counts=np.zeros(3),
        hidden=np.array(hidden, np.int64),
        moves=layout.moves,
        row=layout.move_width,
        scratch=layout.scratch + cells,
        cells=cells,
        uses_estimate=layout.spec.defines("estimate"),
        has_running_score=has_running_score,
    )


@inlined
def copy_move(m: Memory, playout: Playout, rows: Cells, index: int, listed: int) -> None:
    """Copy a move from the machine's list."""
    for cell in range(playout.row):
        rows[index, cell] = m[playout.moves + listed * playout.row + cell]


@kernel
def submit(m: Memory, playout: Playout, rows: Cells, stride: int, offset: int) -> None:
    """Make a move for each seat that owes one. A seat's move is in row `seat * stride + offset`."""
    waiting = m[c.WAITING]
    playout.counts[MOVES] += popcount(waiting)
    while waiting:
        seat, waiting = lowest_bit(waiting), clear_lowest(waiting)
        for cell in range(playout.row):
            m[playout.moves + cell] = rows[seat * stride + offset, cell]
        run_game(m, c.SUBMIT, seat, 0)


@inlined
def _trial_count(moves: int) -> int:
    return _TRIALS if moves > _WIDE else min(moves, _FEW_TRIALS)


@kernel
def sample_moves(m: Memory, playout: Playout, seat: int, count: int) -> None:
    """Spread a seat's trials over the moves that are listed, and pick the first for now."""
    spread = _trial_count(count) if playout.uses_estimate else 1
    # In a sealed choice, every seat needs as many trials as the one with most moves.
    trials = _TRIALS if playout.uses_estimate and popcount(m[c.WAITING]) > 1 else spread
    playout.counts[LISTED] += count
    start = random_below(m, c.MOVE_RNG, count)
    for trial in range(trials):
        listed = (trial % spread * count + random_below(m, c.MOVE_RNG, count)) // spread
        copy_move(m, playout, playout.drawn, seat * _TRIALS + trial, (start + listed) % count)
    for cell in range(playout.row):
        playout.picks[seat, cell] = playout.drawn[seat * _TRIALS, cell]


@kernel
def greedy_step(m: Memory, playout: Playout, seats: int, widest: int) -> None:
    """Try the drawn moves, for all seats at once. Each of `seats` picks the one that did best.

    The trials have their own dice and cards, so nobody plays as if they knew what is to come.
    """
    chance, evaluation = m[c.CHANCE], playout.evaluation
    save_state(m, playout.scratch)
    trial_seed = random_below(m, c.MOVE_RNG, 2**62)
    for trial in range(_trial_count(widest)):
        m[c.CHANCE] = trial_seed
        _reshuffle_pile_tops(m, playout)
        submit(m, playout, playout.drawn, _TRIALS, trial)
        evaluate_position(m, playout)
        restore_state(m, playout.scratch)
        rest = seats
        while rest:
            seat, rest = lowest_bit(rest), clear_lowest(rest)
            value = evaluation.rewards[seat] + _TIE_BREAK * evaluation.heuristics[seat]
            if trial == 0 or value > playout.best[seat]:
                playout.best[seat] = value
                for cell in range(playout.row):
                    playout.picks[seat, cell] = playout.drawn[seat * _TRIALS + trial, cell]
    m[c.CHANCE] = chance


@inlined
def _reshuffle_pile_tops(m: Memory, playout: Playout) -> None:
    for index in range(len(playout.hidden)):
        pile = playout.hidden[index]
        for top in range(m[pile] - 1, max(m[pile] - 1 - _RESHUFFLED, 0), -1):
            one, other = pile + c.ITEMS + top, pile + c.ITEMS + random_below(m, c.CHANCE, top + 1)
            m[one], m[other] = m[other], m[one]


@kernel
def play_out(m: Memory, playout: Playout, seat: int) -> float:
    """Play at random to the end. Return the seat's heuristic as it was after one round."""
    early, before = 0.0, m[c.MOVES_MADE]
    if playout.has_running_score:
        run_game(m, c.PLAY_OUT, m[c.PLAYERS], 0)
        evaluate_position(m, playout)
        early = playout.evaluation.heuristics[seat]
    run_game(m, c.PLAY_OUT, _MAX_PLAYOUT, 0)
    playout.counts[MOVES] += m[c.MOVES_MADE] - before
    return early


@kernel
def finish_playout(m: Memory, playout: Playout) -> None:
    """Finish a greedy playout at random, so that a result can overrule the estimate.

    A game for points is always finished. Any other is finished only if its end is near, and a
    search that keeps finding it far away stops looking.
    """
    for_points, before = playout.evaluation.for_points, m[c.MOVES_MADE]
    if m[c.OVER] or (playout.counts[_MISSED] >= _MAX_MISSES and not for_points):
        return
    run_game(m, c.PLAY_OUT, _MAX_PLAYOUT if for_points else _NEAR_END, 0)
    playout.counts[MOVES] += m[c.MOVES_MADE] - before
    playout.counts[_MISSED] += -1 if m[c.OVER] else 1
    if m[c.OVER]:
        _score_position(m, playout)
        give_rewards(m, playout.evaluation)


@kernel
def evaluate_position(m: Memory, playout: Playout) -> None:
    """Give each seat its reward and its heuristic, as the game now stands."""
    _score_position(m, playout)
    evaluate(m, playout.evaluation)


@inlined
def _score_position(m: Memory, playout: Playout) -> None:
    if (playout.uses_estimate or playout.has_running_score) and not is_final(m, playout.evaluation):
        run_game(m, c.ESTIMATE, 0, 0)
    if playout.evaluation.has_teams:
        _find_teams(m, playout.evaluation)
    record_position(m, playout.evaluation)


@kernel
def _find_teams(m: Memory, evaluation: Evaluation) -> None:
    """Teams may be secret, and may change, so they are found anew in each position."""
    rest = (1 << m[c.PLAYERS]) - 1
    while rest:
        team = run_game(m, c.ALLIES, lowest_bit(rest), 0)
        for seat in range(m[c.PLAYERS]):
            if team >> seat & 1:
                evaluation.allies[seat] = team
        rest &= ~team
