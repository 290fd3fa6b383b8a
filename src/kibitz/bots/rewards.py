"""What an ending is worth to a seat. Every bot, the lab and PettingZoo go by this one rule.

In a game that is played to win, the reward is the seat's share of the win: 1 alone, a half with
one other, and 0 for a loss or if nobody wins. With `aim="score"`, it is the seat's score.
"""

from collections.abc import Sequence

from kibitz.compiler.backend.kernels import inlined
from kibitz.engine.model.spec import GameSpec


@inlined
def reward(for_points: bool, score: int, won: bool, winners: int) -> float:
    """The rule for one seat, in a form that the compiled search can call."""
    if for_points:
        return float(score)
    return 1 / winners if won else 0.0


def rewards(spec: GameSpec, scores: Sequence[int], winners: Sequence[int]) -> list[float]:
    """The reward of each seat."""
    return [
        reward(spec.aim == "score", score, seat in winners, len(winners))
        for seat, score in enumerate(scores)
    ]
