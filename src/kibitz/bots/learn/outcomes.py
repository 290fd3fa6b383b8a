"""What the network's values predict: a seat's result, and its margin, each on a standard scale.

The result is the reward of `bots.rewards`. The margin comes from the scores, and guides learning
while results say little: it is a team's lead over the rest, or the table's score if all are allies.
"""

import math
from typing import NamedTuple

from kibitz.bots.learn.network import MARGIN, RESULT, Floats
from kibitz.bots.rewards import reward
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, popcount, run_game
from kibitz.compiler.backend.kernels import inlined, kernel


class Scales(NamedTuple):
    result_mean: float
    result_spread: float
    margin_mean: float
    margin_spread: float
    for_points: bool
    has_rivals: bool
    sharers: int  # how many sides usually share a win


@inlined
def raw_result(m: Memory, scales: Scales, seat: int) -> float:
    """Each member counts its team's whole share. Nobody wins a game that is cut short."""
    winners = m[c.WINNERS] if m[c.OVER] else 0
    own = reward(scales.for_points, m[c.SCORES + seat], winners >> seat & 1 != 0, popcount(winners))
    return own if scales.for_points else own * popcount(run_game(m, c.ALLIES, seat, 0))


@inlined
def raw_margin(m: Memory, scales: Scales, seat: int) -> float:
    players, allies = m[c.PLAYERS], run_game(m, c.ALLIES, seat, 0)
    ours, theirs = 0, 0
    for other in range(players):
        ours += m[c.SCORES + other] * (allies >> other & 1)
        theirs += m[c.SCORES + other] * (1 - (allies >> other & 1))
    if scales.has_rivals and popcount(allies) < players:
        return float(ours / popcount(allies) - theirs / (players - popcount(allies)))
    return float((ours + theirs) / players)


@kernel
def score_ending(m: Memory, scales: Scales, values: Floats) -> None:
    """A margin levels off, so that a runaway score is not worth a risk."""
    for seat in range(m[c.PLAYERS]):
        result = raw_result(m, scales, seat)
        values[seat, RESULT] = (result - scales.result_mean) / scales.result_spread
        margin = (raw_margin(m, scales, seat) - scales.margin_mean) / scales.margin_spread
        values[seat, MARGIN] = margin / math.sqrt(1 + margin * margin / 9)
