"""Evaluating an imagined game for each seat, by its reward and by a heuristic.

The reward is what a bot plays for. It says little when few worlds have been tried, and nothing when
no playout wins, so the heuristic adds how the scores stand. A search follows the heuristic only
among moves whose rewards it can't tell apart.

If the rules declare teams or co-operation, a seat stands as well as its team does, and margins are
taken against the other teams. If they declare neither, a search infers whether the seats are rivals
from the positions that it has met. These kernels also run as plain Python, for rules that can't be
compiled.
"""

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

_MARGIN_WEIGHT = 0.5  # the margin's share of the heuristic, when one seat has beaten another
_RIVALS_PROGRESS = 0.1  # the weight, between rivals, of everyone's score being high
_EARLY_WEIGHT = 0.25  # the share of the heuristic that comes from early in the playout
_LENGTH_WEIGHT = 0.1  # With no score to go by, a win is better sooner and a loss later.
_DRAW = 0.7  # what a draw is worth, compared with a win that all share

# The cells of Evaluation.evidence say whether the search has met an ending with both winners and
# losers, standings that differ between seats, and an ending that suggests allies.
_CONTESTED, _UNEVEN, _ALLIED = range(3)
# Estimates and final scores need not be in the same units, so each has rows of its own.
_IN_PLAY, _FINAL = range(2)
_COUNT, _TOTAL = range(2)  # the columns of Evaluation.leads
_MEAN, _SQUARES, _CENTRE, _WIDTH = range(1, 5)  # the columns of Evaluation.levels after _COUNT


class Evaluation(NamedTuple):
    rewards: Floats  # for each seat; a forecast from the standings if the game is unfinished
    heuristics: Floats
    variances: Floats  # of each reward, if it is a forecast
    evidence: NDArray[np.bool_]
    leads: Floats  # how far the leader is above the mean
    levels: Floats  # how high each seat's standing is
    allies: NDArray[np.int64]  # each seat's team as bits; the caller updates it if `has_teams`
    declares_allies: bool
    has_teams: bool
    for_points: bool
    has_estimate: bool
    has_score: bool


def new_evaluation(spec: GameSpec | None) -> Evaluation:
    """Each search has its own. With no game, the result is only an example of the type."""
    cooperative = spec is not None and spec.cooperative
    return Evaluation(
        rewards=np.zeros(limits.PLAYERS),
        heuristics=np.zeros(limits.PLAYERS),
        variances=np.zeros(limits.PLAYERS),
        evidence=np.zeros(3, np.bool_),
        leads=np.zeros((2, 2)),
        levels=np.zeros((2 * limits.PLAYERS, 5)),
        allies=np.array([-1 if cooperative else 1 << s for s in range(limits.PLAYERS)], np.int64),
        declares_allies=spec is not None and spec.declares_allies,
        has_teams=spec is not None and spec.teams is not None,
        for_points=spec is not None and spec.aim == "score",
        has_estimate=spec is not None and spec.defines("estimate"),
        has_score=spec is not None and spec.defines("score"),
    )


def seem_rivals(evaluation: Evaluation) -> bool:
    """Whether any position so far has put one seat above another."""
    return bool(evaluation.evidence[_CONTESTED] or evaluation.evidence[_UNEVEN])


@inlined
def is_final(m: Memory, evaluation: Evaluation) -> bool:
    """Whether a position is judged by its final scores. If not, the caller supplies estimates."""
    return m[c.OVER] != 0 and (evaluation.has_score or not evaluation.has_estimate)


@kernel
def record_position(m: Memory, evaluation: Evaluation) -> None:
    """Learn from a position whether the seats are rivals, and what a usual standing is."""
    players, evidence, winners = m[c.PLAYERS], evaluation.evidence, _count_winners(m)
    stage = _FINAL if is_final(m, evaluation) else _IN_PLAY
    lead = _best_standing(m, evaluation) - _mean_score(m)
    evaluation.leads[stage, _COUNT] += 1
    evaluation.leads[stage, _TOTAL] += lead
    if lead > 0:
        evidence[_UNEVEN] = True
    if 0 < winners < players:
        evidence[_CONTESTED] = True
    elif m[c.OVER] and (winners > 0 or not evaluation.has_estimate):
        # A search that stops short of the end may meet a disaster long before it meets a win.
        evidence[_ALLIED] = True
    if (
        evaluation.for_points
        or _seem_allied(m, evaluation)
        or (m[c.OVER] and winners % players == 0)
    ):
        for seat in range(players):
            _add_level(
                evaluation.levels, stage * limits.PLAYERS + seat, _level(m, evaluation, seat)
            )


@kernel
def rescale(evaluation: Evaluation, players: int) -> None:
    """Call this between worlds, so that all the moves in a world are measured on one scale."""
    levels = evaluation.levels
    for stage in range(2):
        for row in range(stage * limits.PLAYERS, stage * limits.PLAYERS + players):
            if levels[row, _SQUARES] > 0:
                levels[row, _CENTRE] = levels[row, _MEAN]
                levels[row, _WIDTH] = math.sqrt(levels[row, _SQUARES] / levels[row, _COUNT])


@inlined
def estimate_is_flat(evaluation: Evaluation) -> bool:
    """Whether the estimate was one and the same number throughout the worlds so far."""
    level = evaluation.leads[_IN_PLAY, _TOTAL] == 0
    return bool(level and evaluation.levels[_IN_PLAY * limits.PLAYERS, _WIDTH] == 0)


@inlined
def reward_scale(evaluation: Evaluation, players: int, seat: int) -> float:
    """The usual size of a seat's rewards, by which to judge a difference between two."""
    if evaluation.for_points:
        return float(2 * max(evaluation.levels[_FINAL * limits.PLAYERS + seat, _WIDTH], 0.5))
    return 1 / players


@kernel
def give_rewards(m: Memory, evaluation: Evaluation) -> None:
    """Reward a finished game. Once seats are known to be rivals, a draw is better than a loss."""
    players, winners = m[c.PLAYERS], _count_winners(m)
    rivals = evaluation.evidence[_CONTESTED]
    if evaluation.declares_allies:
        rivals = not _seem_allied(m, evaluation)
    drawn = winners == 0 and rivals and not evaluation.for_points
    drawn = drawn and (not evaluation.has_score or _best_standing(m, evaluation) == _mean_score(m))
    for seat in range(players):
        won = m[c.WINNERS] >> seat & 1 != 0
        earned = reward(evaluation.for_points, m[c.SCORES + seat], won, winners)
        evaluation.rewards[seat] = _DRAW / players if drawn else earned
        evaluation.variances[seat] = 0


@kernel
def evaluate(m: Memory, evaluation: Evaluation) -> None:
    """Give each seat its reward and its heuristic. Call `record_position` first."""
    players, rewards, heuristics = m[c.PLAYERS], evaluation.rewards, evaluation.heuristics
    if evaluation.for_points:
        for seat in range(players):
            rewards[seat] = heuristics[seat] = reward(True, m[c.SCORES + seat], False, 0)
    elif not m[c.OVER]:
        allied = _seem_allied(m, evaluation)
        if allied:
            for seat in range(players):
                heuristics[seat] = 1 / players * _progress(m, evaluation, seat)
        else:
            _guide_by_margins(m, evaluation)
        for seat in range(players):
            # This is the most that a seat can hope for.
            whole = 1 / (players if allied else _team_size(m, evaluation, seat))
            rewards[seat] = heuristics[seat]
            evaluation.variances[seat] = heuristics[seat] * (whole - heuristics[seat])
    elif _count_winners(m) % players == 0:  # Nobody has beaten anybody.
        give_rewards(m, evaluation)
        weight = (1.0 if _seem_allied(m, evaluation) else _RIVALS_PROGRESS) / players
        for seat in range(players):
            heuristics[seat] = rewards[seat] + weight * (_progress(m, evaluation, seat) - 0.5)
    else:
        give_rewards(m, evaluation)
        _guide_by_margins(m, evaluation)
        weight = 0.0 if _loser_scored_highest(m, evaluation) else _MARGIN_WEIGHT
        for seat in range(players):
            heuristics[seat] = rewards[seat] + weight * (heuristics[seat] - rewards[seat])


@inlined
def blend_with_early(m: Memory, evaluation: Evaluation, heuristic: float, early: float) -> float:
    """Mix a heuristic with the same seat's from earlier in the playout, which has less noise."""
    if not (evaluation.has_estimate or evaluation.for_points) and _loser_scored_highest(
        m, evaluation
    ):
        return heuristic
    return heuristic + _EARLY_WEIGHT * (early - heuristic)


@inlined
def discount_by_length(m: Memory, evaluation: Evaluation, heuristic: float, length: int) -> float:
    """Move a heuristic towards an even result, further for a longer playout."""
    if evaluation.for_points:
        return heuristic
    even: float = (0.5 if _seem_allied(m, evaluation) else 1.0) / m[c.PLAYERS]
    return heuristic + _LENGTH_WEIGHT * (even - heuristic) * length / (length + 20)


@inlined
def _seem_allied(m: Memory, evaluation: Evaluation) -> bool:
    """Whether there is no sign that the seats are rivals, so that their progress is what counts."""
    if evaluation.declares_allies:
        return bool(_team_size(m, evaluation, 0) == m[c.PLAYERS])
    evidence = evaluation.evidence
    return bool(not evidence[_CONTESTED] and (evidence[_ALLIED] or not evidence[_UNEVEN]))


@inlined
def _loser_scored_highest(m: Memory, evaluation: Evaluation) -> bool:
    """Whether a loser has outscored every winner, as when the lowest score wins."""
    if not is_final(m, evaluation) or m[c.WINNERS] == 0:
        return False
    best = _best_standing(m, evaluation)
    for seat in range(m[c.PLAYERS]):
        if m[c.WINNERS] >> seat & 1 and _standing(m, evaluation, seat) == best:
            return False
    return True


@inlined
def _guide_by_margins(m: Memory, evaluation: Evaluation) -> None:
    """Split one win among the seats' heuristics, by how far each team is behind the leader."""
    stage = _FINAL if is_final(m, evaluation) else _IN_PLAY
    best, odds = _best_standing(m, evaluation), 0.0
    usual = evaluation.leads[stage, _TOTAL] / evaluation.leads[stage, _COUNT] + 0.5
    for seat in range(m[c.PLAYERS]):
        team_odds = math.exp((_standing(m, evaluation, seat) - best) / usual)
        evaluation.heuristics[seat] = team_odds / _team_size(m, evaluation, seat)
        odds += evaluation.heuristics[seat]
    for seat in range(m[c.PLAYERS]):
        evaluation.heuristics[seat] /= odds


@kernel
def _progress(m: Memory, evaluation: Evaluation, seat: int) -> float:
    """How a seat's level compares with those met so far, from 0 to 1 whatever their units."""
    row = (_FINAL if is_final(m, evaluation) else _IN_PLAY) * limits.PLAYERS + seat
    above: float = _level(m, evaluation, seat) - evaluation.levels[row, _CENTRE]
    width: float = 2 * max(evaluation.levels[row, _WIDTH], 0.5)
    return 0.5 + 0.5 * above / (abs(above) + width)


@inlined
def _level(m: Memory, evaluation: Evaluation, seat: int) -> float:
    """A seat's score in a game for points. In any other, its team's and the table's both count."""
    if evaluation.for_points:
        return float(m[c.SCORES + seat])
    return (_standing(m, evaluation, seat) + _mean_score(m)) / 2


@inlined
def _add_level(levels: Floats, row: int, level: float) -> None:
    """Welford's running mean and variance. The first level is the centre until the next world."""
    if levels[row, _COUNT] == 0:
        levels[row, _CENTRE] = level
    levels[row, _COUNT] += 1
    delta = level - levels[row, _MEAN]
    levels[row, _MEAN] += delta / levels[row, _COUNT]
    levels[row, _SQUARES] += delta * (level - levels[row, _MEAN])


@inlined
def _count_winners(m: Memory) -> int:
    count = 0
    for seat in range(m[c.PLAYERS] if m[c.OVER] else 0):
        count += m[c.WINNERS] >> seat & 1
    return count


@inlined
def _team_size(m: Memory, evaluation: Evaluation, seat: int) -> int:
    if not evaluation.declares_allies:
        return 1
    size = 0
    for other in range(m[c.PLAYERS]):
        size += int(evaluation.allies[seat] >> other & 1)
    return size


@inlined
def _standing(m: Memory, evaluation: Evaluation, seat: int) -> float:
    """The mean score of a seat's team, which is what decides a win."""
    if not evaluation.declares_allies:
        return float(m[c.SCORES + seat])
    total = 0
    for other in range(m[c.PLAYERS]):
        total += m[c.SCORES + other] * int(evaluation.allies[seat] >> other & 1)
    return float(total / _team_size(m, evaluation, seat))


@inlined
def _best_standing(m: Memory, evaluation: Evaluation) -> float:
    best = _standing(m, evaluation, 0)
    for seat in range(1, m[c.PLAYERS]):
        best = max(best, _standing(m, evaluation, seat))
    return best


@inlined
def _mean_score(m: Memory) -> float:
    total = 0
    for seat in range(m[c.PLAYERS]):
        total += m[c.SCORES + seat]
    return float(total / m[c.PLAYERS])
