"""Judging an imagined game for each seat, by its reward and by a guide to that reward.

The reward is what a bot plays for. It says little when few worlds have been tried, and nothing
when no playout wins, so the guide adds how the scores stand. A search follows the guide only among
moves whose rewards it can't tell apart.

Nothing is assumed about whether the seats are rivals. A search goes by the positions that it has
met. These kernels also run as plain Python, for rules that can't be compiled.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.rewards import reward
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.engine import limits
from kibitz.engine.model.spec import GameSpec

Floats = NDArray[np.float64]

_MARGIN_WEIGHT = 0.5  # of the guide, when one seat has beaten another; the rest is the reward
_RIVALS_PROGRESS = 0.1  # how little it matters to rivals that everyone's score is high
_EARLY_WEIGHT = 0.25  # of the guide: how things stood early on, which luck blurs less
_LENGTH_WEIGHT = 0.1  # with no score to go by, a win is better sooner and a loss later
_DRAW = 0.7  # of a win that all share

# The cells of Appraisal.met: an ending with both winners and losers; standings that differ between
# seats; and an ending that suggests allies.
_CONTESTED, _UNEVEN, _ALLIED = range(3)
# Estimates and final scores need not be in the same units, so each has rows of its own.
_IN_PLAY, _FINAL = range(2)
_COUNT, _TOTAL = range(2)  # the columns of Appraisal.leads
_MEAN, _SQUARES, _CENTRE, _WIDTH = range(1, 5)  # after _COUNT, the columns of Appraisal.levels


class Evaluation(NamedTuple):
    rewards: Floats  # for each seat; of an unfinished game, what the standings promise
    guides: Floats
    doubts: Floats  # the variance that remains in each reward, if the game is unfinished
    met: NDArray[np.bool_]
    leads: Floats  # how far the leader is above the mean
    levels: Floats  # how high each seat's standing is
    for_points: bool
    has_estimate: bool
    has_score: bool


def new_evaluation(rules: GameSpec | None) -> Evaluation:
    """One search's. With no rules, it is only an example of the type."""
    return Evaluation(
        rewards=np.zeros(limits.PLAYERS),
        guides=np.zeros(limits.PLAYERS),
        doubts=np.zeros(limits.PLAYERS),
        met=np.zeros(3, np.bool_),
        leads=np.zeros((2, 2)),
        levels=np.zeros((2 * limits.PLAYERS, 5)),
        for_points=rules is not None and rules.aim == "score",
        has_estimate=rules is not None and rules.defines("estimate"),
        has_score=rules is not None and rules.defines("score"),
    )


def seem_rivals(appraisal: Evaluation) -> bool:
    """Whether any position so far has put one seat above another."""
    return bool(appraisal.met[_CONTESTED] or appraisal.met[_UNEVEN])


@inlined
def is_final(m: Memory, appraisal: Evaluation) -> bool:
    """Whether a position goes by its final scores. If not, put its estimates in their place."""
    return m[c.OVER] != 0 and (appraisal.has_score or not appraisal.has_estimate)


@kernel
def record_position(m: Memory, appraisal: Evaluation) -> None:
    """Learn from a position whether the seats are rivals, and what a usual standing is."""
    players, met, winners = m[c.PLAYERS], appraisal.met, _count_winners(m)
    kind = _FINAL if is_final(m, appraisal) else _IN_PLAY
    lead = _best_score(m) - _mean_score(m)
    appraisal.leads[kind, _COUNT] += 1
    appraisal.leads[kind, _TOTAL] += lead
    if lead > 0:
        met[_UNEVEN] = True
    if 0 < winners < players:
        met[_CONTESTED] = True
    elif m[c.OVER] and (winners > 0 or not appraisal.has_estimate):
        # A search that stops short of the end may meet a disaster long before it meets a win.
        met[_ALLIED] = True
    if appraisal.for_points or _seem_allied(appraisal) or (m[c.OVER] and winners % players == 0):
        for seat in range(players):
            _add_level(appraisal.levels, kind * limits.PLAYERS + seat, _level(m, appraisal, seat))


@kernel
def rescale(appraisal: Evaluation, players: int) -> None:
    """Call it between worlds, so that all the moves in a world are measured by the same scale."""
    levels = appraisal.levels
    for kind in range(2):
        for row in range(kind * limits.PLAYERS, kind * limits.PLAYERS + players):
            if levels[row, _SQUARES] > 0:
                levels[row, _CENTRE] = levels[row, _MEAN]
                levels[row, _WIDTH] = math.sqrt(levels[row, _SQUARES] / levels[row, _COUNT])


@inlined
def estimate_is_flat(appraisal: Evaluation) -> bool:
    """Whether the estimate was one and the same number throughout the worlds so far."""
    level = appraisal.leads[_IN_PLAY, _TOTAL] == 0
    return bool(level and appraisal.levels[_IN_PLAY * limits.PLAYERS, _WIDTH] == 0)


@inlined
def reward_scale(appraisal: Evaluation, players: int, seat: int) -> float:
    """The size of a seat's rewards, against which a difference between two is large or small."""
    if appraisal.for_points:
        return float(2 * max(appraisal.levels[_FINAL * limits.PLAYERS + seat, _WIDTH], 0.5))
    return 1 / players


@kernel
def give_rewards(m: Memory, appraisal: Evaluation) -> None:
    """For a game that is over. Once a seat might lose to another, a draw is better than that."""
    players, winners = m[c.PLAYERS], _count_winners(m)
    drawn = winners == 0 and appraisal.met[_CONTESTED] and not appraisal.for_points
    drawn = drawn and (not appraisal.has_score or _best_score(m) == _mean_score(m))
    for seat in range(players):
        won = m[c.WINNERS] >> seat & 1 != 0
        earned = reward(appraisal.for_points, m[c.SCORES + seat], won, winners)
        appraisal.rewards[seat] = _DRAW / players if drawn else earned
        appraisal.doubts[seat] = 0


@kernel
def evaluate(m: Memory, appraisal: Evaluation) -> None:
    """Give each seat its reward and its guide, for a position of which note has been taken."""
    players, rewards, guides = m[c.PLAYERS], appraisal.rewards, appraisal.guides
    if appraisal.for_points:
        for seat in range(players):
            rewards[seat] = guides[seat] = reward(True, m[c.SCORES + seat], False, 0)
    elif not m[c.OVER]:
        whole = 1 / players if _seem_allied(appraisal) else 1.0  # the most that a seat can hope for
        if _seem_allied(appraisal):
            for seat in range(players):
                guides[seat] = whole * _progress(m, appraisal, seat)
        else:
            _guide_by_margins(m, appraisal)
        for seat in range(players):
            rewards[seat] = guides[seat]
            appraisal.doubts[seat] = guides[seat] * (whole - guides[seat])
    elif _count_winners(m) % players == 0:  # nobody has beaten anybody
        give_rewards(m, appraisal)
        weight = (1.0 if _seem_allied(appraisal) else _RIVALS_PROGRESS) / players
        for seat in range(players):
            guides[seat] = rewards[seat] + weight * (_progress(m, appraisal, seat) - 0.5)
    else:
        give_rewards(m, appraisal)
        _guide_by_margins(m, appraisal)
        weight = 0.0 if _loser_scored_highest(m, appraisal) else _MARGIN_WEIGHT
        for seat in range(players):
            guides[seat] = rewards[seat] + weight * (guides[seat] - rewards[seat])


@inlined
def blend_with_early(m: Memory, appraisal: Evaluation, guide: float, early: float) -> float:
    """A guide, mixed with the same seat's guide from earlier in the playout."""
    if not (appraisal.has_estimate or appraisal.for_points) and _loser_scored_highest(m, appraisal):
        return guide
    return guide + _EARLY_WEIGHT * (early - guide)


@inlined
def discount_by_length(m: Memory, appraisal: Evaluation, guide: float, length: int) -> float:
    """A guide, allowing for the number of moves that the playout took."""
    if appraisal.for_points:
        return guide
    even: float = (0.5 if _seem_allied(appraisal) else 1.0) / m[c.PLAYERS]
    return guide + _LENGTH_WEIGHT * (even - guide) * length / (length + 20)


@inlined
def _seem_allied(appraisal: Evaluation) -> bool:
    """Whether to measure the seats by their progress, for want of a sign that they are rivals."""
    met = appraisal.met
    return bool(not met[_CONTESTED] and (met[_ALLIED] or not met[_UNEVEN]))


@inlined
def _loser_scored_highest(m: Memory, appraisal: Evaluation) -> bool:
    """Whether a loser has outscored every winner, as when the lowest score wins."""
    if not is_final(m, appraisal) or m[c.WINNERS] == 0:
        return False
    best = _best_score(m)
    for seat in range(m[c.PLAYERS]):
        if m[c.WINNERS] >> seat & 1 and m[c.SCORES + seat] == best:
            return False
    return True


@inlined
def _guide_by_margins(m: Memory, appraisal: Evaluation) -> None:
    """Split a whole win among the guides, by how far each seat is behind the leader."""
    kind, best, odds = _FINAL if is_final(m, appraisal) else _IN_PLAY, _best_score(m), 0.0
    usual = appraisal.leads[kind, _TOTAL] / appraisal.leads[kind, _COUNT] + 0.5
    for seat in range(m[c.PLAYERS]):
        appraisal.guides[seat] = math.exp((m[c.SCORES + seat] - best) / usual)
        odds += appraisal.guides[seat]
    for seat in range(m[c.PLAYERS]):
        appraisal.guides[seat] /= odds


@kernel
def _progress(m: Memory, appraisal: Evaluation, seat: int) -> float:
    """From 0 to 1: how a seat's level compares with those met so far, whatever their size."""
    row = (_FINAL if is_final(m, appraisal) else _IN_PLAY) * limits.PLAYERS + seat
    above: float = _level(m, appraisal, seat) - appraisal.levels[row, _CENTRE]
    width: float = 2 * max(appraisal.levels[row, _WIDTH], 0.5)
    return 0.5 + 0.5 * above / (abs(above) + width)


@inlined
def _level(m: Memory, appraisal: Evaluation, seat: int) -> float:
    """Allies may each have a score. Then a seat's own points count, and so do the table's."""
    own = float(m[c.SCORES + seat])
    return own if appraisal.for_points else (own + _mean_score(m)) / 2


@inlined
def _add_level(levels: Floats, row: int, level: float) -> None:
    """Welford's running mean and variance. The first level is the centre until the next world."""
    if levels[row, _COUNT] == 0:
        levels[row, _CENTRE] = level
    levels[row, _COUNT] += 1
    surprise = level - levels[row, _MEAN]
    levels[row, _MEAN] += surprise / levels[row, _COUNT]
    levels[row, _SQUARES] += surprise * (level - levels[row, _MEAN])


@inlined
def _count_winners(m: Memory) -> int:
    count = 0
    for seat in range(m[c.PLAYERS] if m[c.OVER] else 0):
        count += m[c.WINNERS] >> seat & 1
    return count


@inlined
def _best_score(m: Memory) -> int:
    best: int = m[c.SCORES]
    for seat in range(1, m[c.PLAYERS]):
        best = max(best, m[c.SCORES + seat])
    return best


@inlined
def _mean_score(m: Memory) -> float:
    total = 0
    for seat in range(m[c.PLAYERS]):
        total += m[c.SCORES + seat]
    return float(total / m[c.PLAYERS])
