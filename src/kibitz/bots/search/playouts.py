"""Playing an imagined game on.

A game with an `estimate` is played thoughtfully for a few turns. Any other is played at random to
its end, which is far quicker a move. So is the rest of one whose estimate never varies.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from kibitz.bots.search.evaluation import (
    Appraisal,
    Reals,
    give_rewards,
    is_final,
    judge,
    new_appraisal,
    take_note,
)
from kibitz.compiler import cells as c
from kibitz.compiler.image import Image
from kibitz.compiler.intrinsics import Memory, but_lowest, copy_cells, lowest, run_game, size
from kibitz.compiler.linking import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime import below
from kibitz.engine import limits

# The moves that a seat tries at each turn of a thoughtful playout; twice as many in a wide choice.
_FEW_TRIALS, _TRIALS, _WIDE = 6, 12, 40
_BLURRED = 8  # cards on top of a hidden pile that a trial may not foresee
_LONGEST = 600  # moves in a random playout
_NEAR_END = 12  # random moves after a thoughtful playout, in search of its result
_MISSES = 3  # times that those may fail to end the game, beyond the times that they do end it
_TIE_BREAK = 0.01  # the weight of the guide, beside the reward, in a trial
MOVES, LISTED, _MISSED = range(3)  # the cells of Playout.counts


class Playout(NamedTuple):
    picks: Cells  # for each seat, the move that it is about to make
    drawn: Cells  # and the moves that it is trying out
    best: Reals
    appraisal: Appraisal
    counts: Reals
    hidden: Cells  # the addresses of the piles that nobody sees
    moves: int  # where the machine lists moves
    row: int
    spare: int  # where it has room for a state
    cells: int  # in a state
    thoughtful: bool
    scored: bool  # whether an unfinished game has a score


def new_playout(image: Image, hidden: list[int], *, scored: bool) -> Playout:
    cells = image.blank - c.STATE
    return Playout(
        picks=np.zeros((limits.PLAYERS, image.row), np.int64),
        drawn=np.zeros((limits.PLAYERS * _TRIALS, image.row), np.int64),
        best=np.zeros(limits.PLAYERS),
        appraisal=new_appraisal(image.rules),
        counts=np.zeros(3),
        hidden=np.array(hidden, np.int64),
        moves=image.moves,
        row=image.row,
        spare=image.spare + cells,
        cells=cells,
        thoughtful=image.rules.defines("estimate"),
        scored=scored,
    )


@inlined
def keep(m: Memory, playout: Playout, rows: Cells, index: int, listed: int) -> None:
    """Copy a move from the machine's list."""
    for cell in range(playout.row):
        rows[index, cell] = m[playout.moves + listed * playout.row + cell]


@kernel
def submit(m: Memory, playout: Playout, rows: Cells, stride: int, offset: int) -> None:
    """Make a move for each seat that owes one, from rows that go by seat."""
    owing = m[c.WAITING]
    playout.counts[MOVES] += size(owing)
    while owing:
        seat, owing = lowest(owing), but_lowest(owing)
        for cell in range(playout.row):
            m[playout.moves + cell] = rows[seat * stride + offset, cell]
        run_game(m, c.SUBMIT, seat, 0)


@inlined
def _trials(moves: int) -> int:
    return _TRIALS if moves > _WIDE else min(moves, _FEW_TRIALS)


@kernel
def draw(m: Memory, playout: Playout, seat: int, count: int) -> None:
    """Spread a seat's trials over the moves that are listed, and pick the first for now."""
    spread = _trials(count) if playout.thoughtful else 1
    trials = _TRIALS if playout.thoughtful and size(m[c.WAITING]) > 1 else spread  # for the widest
    playout.counts[LISTED] += count
    start = below(m, c.PICKER, count)
    for trial in range(trials):
        listed = (trial % spread * count + below(m, c.PICKER, count)) // spread
        keep(m, playout, playout.drawn, seat * _TRIALS + trial, (start + listed) % count)
    for cell in range(playout.row):
        playout.picks[seat, cell] = playout.drawn[seat * _TRIALS, cell]


@kernel
def ponder(m: Memory, playout: Playout, seats: int, widest: int) -> None:
    """Try the drawn moves, all seats at once. Each of `seats` picks the one that it did best by.

    The trials have their own dice and cards, so nobody plays as if they knew what is to come.
    """
    chance = m[c.CHANCE]
    copy_cells(m, playout.spare, c.STATE, playout.cells)
    luck = below(m, c.PICKER, 2**62)
    for trial in range(_trials(widest)):
        m[c.CHANCE] = luck
        _blur(m, playout)
        submit(m, playout, playout.drawn, _TRIALS, trial)
        appraise(m, playout)
        copy_cells(m, c.STATE, playout.spare, playout.cells)
        rest = seats
        while rest:
            seat, rest = lowest(rest), but_lowest(rest)
            worth = playout.appraisal.rewards[seat] + _TIE_BREAK * playout.appraisal.guides[seat]
            if trial == 0 or worth > playout.best[seat]:
                playout.best[seat] = worth
                for cell in range(playout.row):
                    playout.picks[seat, cell] = playout.drawn[seat * _TRIALS + trial, cell]
    m[c.CHANCE] = chance


@inlined
def _blur(m: Memory, playout: Playout) -> None:
    for index in range(len(playout.hidden)):
        pile = playout.hidden[index]
        for top in range(m[pile] - 1, max(m[pile] - 1 - _BLURRED, 0), -1):
            one, other = pile + c.ITEMS + top, pile + c.ITEMS + below(m, c.CHANCE, top + 1)
            m[one], m[other] = m[other], m[one]


@kernel
def play_out(m: Memory, playout: Playout, seat: int) -> float:
    """Play at random to the end. Give the seat's guide after a round, which luck blurs less."""
    early, before = 0.0, m[c.MOVES_MADE]
    if playout.scored:
        run_game(m, c.PLAY_OUT, m[c.PLAYERS], 0)
        appraise(m, playout)
        early = playout.appraisal.guides[seat]
    run_game(m, c.PLAY_OUT, _LONGEST, 0)
    playout.counts[MOVES] += m[c.MOVES_MADE] - before
    return early


@kernel
def seek_result(m: Memory, playout: Playout) -> None:
    """Finish a thoughtful playout at random, so that a result can overrule the estimate.

    A game for points is always finished. Any other is finished only if its end is near, and a
    search that keeps finding it far away stops looking.
    """
    for_points, before = playout.appraisal.for_points, m[c.MOVES_MADE]
    if m[c.OVER] or (playout.counts[_MISSED] >= _MISSES and not for_points):
        return
    run_game(m, c.PLAY_OUT, _LONGEST if for_points else _NEAR_END, 0)
    playout.counts[MOVES] += m[c.MOVES_MADE] - before
    playout.counts[_MISSED] += -1 if m[c.OVER] else 1
    if m[c.OVER]:
        _note(m, playout)
        give_rewards(m, playout.appraisal)


@kernel
def appraise(m: Memory, playout: Playout) -> None:
    """Give each seat its reward and its guide, as the game now stands."""
    _note(m, playout)
    judge(m, playout.appraisal)


@inlined
def _note(m: Memory, playout: Playout) -> None:
    if (playout.thoughtful or playout.scored) and not is_final(m, playout.appraisal):
        run_game(m, c.ESTIMATE, 0, 0)
    take_note(m, playout.appraisal)
