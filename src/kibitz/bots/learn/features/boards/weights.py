"""The part of the network that weighs a board's patterns, each of which has one weight.

A position's patterns add to the values. Those round a move's cell add to its logit, times a *gain*
that comes from the policy vector, so that the network can say how far to trust them.
"""

from kibitz.bots.learn.features import board_tables as b
from kibitz.compiler.backend.kernels import inlined
from kibitz.compiler.backend.vectors import Matrix, Vector

_FIRST_GATE = 1 / 16  # With this in every lane, a new network's gain is about 1.


@inlined
def sum_spots(weights: Matrix, reading: b.Reading, first: int, end: int) -> float:
    total = 0.0
    for entry in range(first, end):
        total += b.spot_weight(weights, reading.spots[entry])
    return total


@inlined
def gate_of(weights: Matrix, boards: b.BoardTables, part: int) -> Vector:
    """A vector whose product with the policy vector is the gain for a part's patterns."""
    return weights[boards.gates[part]] + _FIRST_GATE


@inlined
def head_factor(weights: Matrix, boards: b.BoardTables, head: int) -> float:
    """How much a position's patterns add to a value. At first, only to the viewer's own result."""
    return 1.0 if head == 0 else float(weights[boards.heads, head])
