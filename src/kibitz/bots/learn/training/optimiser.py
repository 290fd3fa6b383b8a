"""RMSProp, over the parameters whose sums are the network's weights.

It has no momentum, which would widen the circles that self-play goes in.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.blocks import Blocks, Sums
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.backend.vectors import WIDTH, Matrix, new_matrix, square_root

_MEMORY = 0.99
_TINY = 1e-12  # It keeps the mean square of an unused lane from becoming subnormal, which is slow.
_INPUT_SIZE, _LAYER_SIZE, _HEAD_SIZE, _BIAS = 0.05, 0.12, 0.02, 0.2  # of the first parameters
_TERM_WORK, _PARAMETER_WORK, _SHARD_WORK = 16, 50, 25


class Optimiser(NamedTuple):
    weights: Matrix
    sums: Sums
    parameters: Matrix
    slopes: Matrix
    squares: Matrix
    pending: NDArray[np.bool_]  # the parameters that have a slope
    in_use: NDArray[np.bool_]  # the rows that play has reached
    gradients: Matrix  # a copy of the weights' shape for each shard
    touched: NDArray[np.bool_]


def new_optimiser(blocks: Blocks, shards: int) -> Optimiser:
    sums, is_input = blocks.sums()
    sizes = is_input * _INPUT_SIZE
    sizes[n.POLICY_LAYER : n.VALUE_HEADS] = _LAYER_SIZE
    sizes[n.VALUE_HEADS : n.FIXED_ROWS] = _HEAD_SIZE
    # NumPy keeps a generator's raw stream the same in every version, but not its distributions.
    noise = np.random.PCG64(0).random_raw(len(sizes) * WIDTH // 4).view("<i2").reshape(-1, WIDTH)
    parameters = new_matrix(len(sizes))
    parameters[:] = noise * (sizes / 2**15).astype(np.float32)[:, None]
    parameters[n.BIAS] = _BIAS
    return Optimiser(
        weights=new_matrix(blocks.rows),
        sums=sums,
        parameters=parameters,
        slopes=new_matrix(len(parameters)),
        squares=new_matrix(len(parameters)),
        pending=np.zeros(len(parameters), np.bool_),
        in_use=np.zeros(blocks.rows, np.bool_),
        gradients=new_matrix(shards * blocks.rows),
        touched=np.zeros(shards * blocks.rows, np.bool_),
    )


@kernel
def update(optimiser: Optimiser, rate: float, softness: float, every_row: bool) -> int:
    """Take one step, and return the work that it was.

    A gradient that is smaller than `softness` makes a smaller step, so a rare feature moves little.
    """
    work, rows = _collect_slopes(optimiser), len(optimiser.weights)
    slopes, squares = optimiser.slopes, optimiser.squares
    for index in range(len(slopes)):
        if optimiser.pending[index]:
            slope = slopes[index] + _TINY
            slopes[index], optimiser.pending[index] = 0.0, False
            squares[index] = squares[index] * _MEMORY + slope * slope * (1 - _MEMORY)
            step = slope * rate / (square_root(squares[index]) + softness)
            optimiser.parameters[index] = optimiser.parameters[index] + step
            work += _PARAMETER_WORK
    starts, parameters, factors = optimiser.sums
    for row in range(rows):
        if every_row or optimiser.in_use[row]:
            total = optimiser.parameters[row] * factors[starts[row]]
            for term in range(starts[row] + 1, starts[row + 1]):
                total = total + optimiser.parameters[parameters[term]] * factors[term]
            optimiser.weights[row] = total
            work += _TERM_WORK * (starts[row + 1] - starts[row])
    return work


@inlined
def _collect_slopes(optimiser: Optimiser) -> int:
    """Shards are added in order, so the result does not depend on how many cores played them."""
    (starts, parameters, factors), rows = optimiser.sums, len(optimiser.weights)
    work = len(optimiser.touched)
    for row in range(rows):
        total, found = optimiser.weights[0] * 0.0, False
        for index in range(row, len(optimiser.touched), rows):
            if optimiser.touched[index]:
                total, found = total + optimiser.gradients[index], True
                optimiser.gradients[index], optimiser.touched[index] = 0.0, False
                work += _SHARD_WORK
        if found:
            optimiser.in_use[row] = True
            for term in range(starts[row], starts[row + 1]):
                index = parameters[term]
                optimiser.slopes[index] = optimiser.slopes[index] + total * factors[term]
                optimiser.pending[index] = True
    return work
