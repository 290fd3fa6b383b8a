"""Running the network backwards over a stretch of one game, to see how to improve it.

The policy follows the gradient of its advantage plus its entropy. Advantages and the value's
targets come from TD(lambda). Every gradient here points the way to move, so it is to be added.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.boards.weights import gate_of, head_factor, sum_spots
from kibitz.bots.learn.features.history import FADED, STEPS, TAPED
from kibitz.bots.learn.portable_math import log
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, clear_lowest, lowest_bit
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.backend.vectors import (
    WIDTH,
    Matrix,
    Vector,
    dot,
    new_matrix,
    positive_lanes,
    relu,
    where_positive,
)
from kibitz.compiler.machine import Cells
from kibitz.engine import limits

POSITIONS = 512  # the most in one stretch
# the columns of Tape.positions
_SEAT, _STEP, _VISIBLE, _HIDDEN, _END, _FIRST_MOVE, _HISTORY, _FIRST_SPOT, _END_SPOT = range(9)
_CHOSEN, _ENTROPY = range(2)  # the columns of Tape.slopes
LENGTH, _MOVE_ROWS = range(2)  # the cells of Tape.counts
_RETURN = 2
_ROOM = 2**16  # for the rows of moves, apart from those of the last position
_BACKWARD_WORK, _LAYERS_WORK = 14, 1_200


class Lesson(NamedTuple):
    """The settings for one batch of self-play."""

    temperature: float  # the weight of entropy, in standard deviations of the result
    barrier: (
        float  # beside entropy, the weight of the mean log chance, which keeps every move alive
    )
    margin_weight: float
    trace: float  # lambda for the values, for each move
    policy_trace: float
    value_weight: float
    belief_weight: float
    revival: float
    exploration: float  # the share of games in which one seat often moves at random
    opening: float  # the most random moves with which a game may begin


class Tape(NamedTuple):
    """The positions of a stretch, and the gradient that is being summed over a batch."""

    positions: Cells
    values: n.Floats
    move_rows: Cells  # For the patterns round a cell, it has -1 less where they are listed.
    slopes: n.Floats  # for each of those rows: that of the move's log chance, and of the entropy
    pushes: Matrix  # for each position, the gradient that beliefs give its policy vector
    returns: n.Floats  # for each seat: the targets of its two values, and then the policy's return
    echoes: Matrix  # for each seat, the gradient of its impression; then a spare vector
    counts: Cells
    gradient: Matrix
    touched: NDArray[np.bool_]  # which rows of the gradient are not zero


def new_tape(net: n.Network, gradient: Matrix, touched: NDArray[np.bool_]) -> Tape:
    players, room = len(net.values), _ROOM + len(net.distinct)
    return Tape(
        positions=np.zeros((POSITIONS + 1, 9), np.int64),
        values=np.zeros((POSITIONS * players, 2)),
        move_rows=np.zeros(room, np.int64),
        slopes=np.zeros((room, 2)),
        pushes=new_matrix(POSITIONS),
        returns=np.zeros((players, 3)),
        echoes=new_matrix(limits.PLAYERS + 1),
        counts=np.zeros(2, np.int64),
        gradient=gradient,
        touched=touched,
    )


@inlined
def clear_tape(net: n.Network, tape: Tape) -> None:
    tape.counts[LENGTH] = tape.counts[_MOVE_ROWS] = 0
    net.counts[n.INPUTS] = net.history.counts[TAPED] = net.reading.counts[b.USED] = 0


@inlined
def is_full(net: n.Network, tape: Tape) -> bool:
    """Whether the stretch must end before the next position."""
    crowded = 4 * net.history.counts[TAPED] > 3 * len(net.history.tape)
    spare = len(net.reading.spots) - net.reading.counts[b.USED]
    crowded = crowded or spare < 2 * b.most_spots(net.tables.boards)
    return bool(crowded or tape.counts[LENGTH] >= POSITIONS - 1 or tape.counts[_MOVE_ROWS] > _ROOM)


@kernel
def tape_position(m: Memory, net: n.Network, tape: Tape, seat: int) -> int:
    """Run the network on a position, and keep what it made. Return where its layers begin."""
    index, positions = tape.counts[LENGTH], tape.positions
    positions[index, _SEAT], positions[index, _STEP] = seat, net.history.counts[STEPS]
    positions[index, _HISTORY] = net.history.counts[TAPED]
    positions[index, _VISIBLE] = net.counts[n.INPUTS]
    n.read_position(m, net, seat, index * n.LAYERS)
    positions[index, _HIDDEN] = net.counts[n.INPUTS]
    n.evaluate_position(m, net, seat, index * n.LAYERS)
    positions[index, _END] = net.counts[n.INPUTS]
    positions[index, _FIRST_SPOT] = net.reading.counts[b.FIRST_WINDOW]
    positions[index, _END_SPOT] = net.reading.counts[b.END_WINDOW]
    for other in range(m[c.PLAYERS]):
        for head in range(2):
            tape.values[index * m[c.PLAYERS] + other, head] = net.values[other, head]
    tape.pushes[index] = 0.0
    return int(index) * n.LAYERS


@kernel
def tape_choice(net: n.Network, tape: Tape, count: int, chosen: int, barrier: float) -> float:
    """Finish taping a position, and return the policy's entropy. A random move is given as -1."""
    first, index = tape.counts[_MOVE_ROWS], tape.counts[LENGTH]
    for entry in range(net.counts[n.DISTINCT]):
        row = net.distinct[entry]
        tape.move_rows[first + entry], net.products[row] = row, first + entry
        if row >= len(net.weights):
            tape.move_rows[first + entry] = -1 - net.reading.starts[row - len(net.weights)]
        tape.slopes[first + entry, _CHOSEN] = tape.slopes[first + entry, _ENTROPY] = 0
    mean, likeliest, entry = 0.0, 0.0, 0
    for move in range(count):
        mean += net.chances[move] * net.logits[move]
        likeliest = max(likeliest, net.chances[move])
    for move in range(count):
        chance = net.chances[move]
        slope = 0.0 if chosen < 0 else (move == chosen) - chance
        spread = chance * (mean - net.logits[move]) + barrier * (1 / count - chance)
        while entry < net.move_ends[move]:
            place, entry = int(net.products[net.move_rows[entry]]), entry + 1
            tape.slopes[place, _CHOSEN] += slope
            tape.slopes[place, _ENTROPY] += spread
    tape.positions[index, _FIRST_MOVE] = first
    tape.positions[index + 1, _FIRST_MOVE] = first + net.counts[n.DISTINCT]
    tape.counts[_MOVE_ROWS], tape.counts[LENGTH] = first + net.counts[n.DISTINCT], index + 1
    return -mean - log(likeliest)


@kernel
def learn_from_tape(m: Memory, net: n.Network, tape: Tape, lesson: Lesson) -> None:
    """`tape.returns` is how the stretch ended. This empties the tape."""
    players, positions, returns = m[c.PLAYERS], tape.positions, tape.returns
    history_end, trace, policy_trace = net.history.counts[TAPED], 1.0, 1.0
    for seat in range(players):
        tape.echoes[seat], returns[seat, _RETURN] = 0.0, _worth(returns, seat, lesson)
    for index in range(tape.counts[LENGTH] - 1, -1, -1):
        _back_through_history(net, tape, positions[index, _HISTORY], history_end)
        history_end, seat = positions[index, _HISTORY], positions[index, _SEAT]
        advantage = returns[seat, _RETURN] - _worth(tape.values, index * players + seat, lesson)
        slope = _back_through_value(m, net, tape, index, lesson.value_weight)
        slope = slope + _revive(net, index * n.LAYERS + n.VALUE_SUM, lesson)
        _add_to_inputs(net, tape, positions[index, _HIDDEN], positions[index, _END], slope)
        add_gradient(tape, n.VALUE_BIAS, slope)
        slope = slope + _back_through_policy(net, tape, index, advantage, lesson.temperature)
        slope = slope + _revive(net, index * n.LAYERS + n.SUM, lesson)
        _add_to_inputs(net, tape, positions[index, _VISIBLE], positions[index, _HIDDEN], slope)
        add_gradient(tape, n.BIAS, slope)
        tape.echoes[seat] = tape.echoes[seat] + slope
        trace, policy_trace = trace * lesson.trace, policy_trace * lesson.policy_trace
        # Moves that were sealed together all lead to the same position.
        if index == 0 or positions[index - 1, _STEP] != positions[index, _STEP]:
            for other in range(players):
                for head in range(2):
                    value = tape.values[index * players + other, head]
                    returns[other, head] = value + trace * (returns[other, head] - value)
                value = _worth(tape.values, index * players + other, lesson)
                returns[other, _RETURN] = value + policy_trace * (returns[other, _RETURN] - value)
            trace = policy_trace = 1.0
    _back_through_history(net, tape, 0, history_end)
    rows = net.counts[n.INPUTS] + net.history.counts[TAPED] + 2 * tape.counts[_MOVE_ROWS]
    rows += 4 * players * tape.counts[LENGTH]
    net.counts[n.WORK] += _BACKWARD_WORK * rows + _LAYERS_WORK * tape.counts[LENGTH]
    net.counts[n.WORK] += 2 * net.reading.counts[b.USED]
    clear_tape(net, tape)


@inlined
def _worth(values: n.Floats, row: int, lesson: Lesson) -> float:
    return float(values[row, n.RESULT] + lesson.margin_weight * values[row, n.MARGIN])


@inlined
def _revive(net: n.Network, layer: int, lesson: Lesson) -> Vector:
    """A lane that is always below zero would get no gradient again, so it is drawn gently back."""
    return relu(net.layers[layer] * -lesson.revival)


@inlined
def add_gradient(tape: Tape, row: int, slope: Vector) -> None:
    tape.gradient[row], tape.touched[row] = tape.gradient[row] + slope, True


@inlined
def _add_to_inputs(net: n.Network, tape: Tape, first: int, end: int, slope: Vector) -> None:
    for entry in range(first, end):
        add_gradient(tape, net.inputs.rows[entry], slope * net.inputs.counts[entry])


@inlined
def _back_through_value(m: Memory, net: n.Network, tape: Tape, index: int, weight: float) -> Vector:
    players, seat, at = m[c.PLAYERS], tape.positions[index, _SEAT], index * n.LAYERS
    slope = net.history.fading[0] * 0.0
    for other in range(players):
        for head in range(2):
            error = tape.returns[other, head] - tape.values[index * players + other, head]
            row = n.VALUE_HEADS + 2 * t.relative(m, seat, other) + head
            slope = slope + net.weights[row] * (weight * error)
            add_gradient(tape, row, net.layers[at + n.VALUE] * (weight * error))
    if net.tables.boards.size:
        _back_through_windows(m, net, tape, index, weight)
    return _back_through_layer(net, tape, n.VALUE_LAYER, at + n.VALUE_IN, slope)


@inlined
def _back_through_windows(m: Memory, net: n.Network, tape: Tape, index: int, weight: float) -> None:
    boards, players, seat = net.tables.boards, m[c.PLAYERS], tape.positions[index, _SEAT]
    first, end = tape.positions[index, _FIRST_SPOT], tape.positions[index, _END_SPOT]
    total, slope = sum_spots(net.weights, net.reading, first, end), 0.0
    for other in range(players):
        for head in range(2):
            error = tape.returns[other, head] - tape.values[index * players + other, head]
            lane = 2 * t.relative(m, seat, other) + head
            slope += weight * error * head_factor(net.weights, boards, lane)
            if lane:
                _add_to_spot(tape, boards.heads * WIDTH + lane, weight * error * total)
    for entry in range(first, end):
        _add_to_spot(tape, net.reading.spots[entry], slope)


@inlined
def _add_to_spot(tape: Tape, spot: int, slope: float) -> None:
    tape.gradient[spot >> b.LANE_BITS, spot & WIDTH - 1] += slope
    tape.touched[spot >> b.LANE_BITS] = True


@inlined
def _back_through_cell(net: n.Network, tape: Tape, start: int, at: int, pull: float) -> Vector:
    """Given the gradient of what a cell's patterns added to a logit, return the policy vector's."""
    spots, policy = net.reading.spots, net.layers[at + n.POLICY]
    part, end = int(spots[start]), int(spots[start + 1])
    gate = gate_of(net.weights, net.tables.boards, part)
    total, slope = sum_spots(net.weights, net.reading, start + 2, end), pull * dot(policy, gate)
    for entry in range(start + 2, end):
        _add_to_spot(tape, spots[entry], slope)
    add_gradient(tape, net.tables.boards.gates[part], policy * (pull * total))
    return gate * (pull * total)


@inlined
def _back_through_policy(
    net: n.Network, tape: Tape, index: int, advantage: float, temperature: float
) -> Vector:
    slope, at = tape.pushes[index], index * n.LAYERS
    for entry in range(tape.positions[index, _FIRST_MOVE], tape.positions[index + 1, _FIRST_MOVE]):
        row = tape.move_rows[entry]
        pull = advantage * tape.slopes[entry, _CHOSEN] + temperature * tape.slopes[entry, _ENTROPY]
        if row < 0:
            slope = slope + _back_through_cell(net, tape, -1 - row, at, pull)
        else:
            slope = slope + net.weights[row] * pull
            add_gradient(tape, row, net.layers[at + n.POLICY] * pull)
    return _back_through_layer(net, tape, n.POLICY_LAYER, at + n.POLICY_IN, slope)


@inlined
def _back_through_layer(
    net: n.Network, tape: Tape, layer: int, source: int, slope: Vector
) -> Vector:
    """Given the gradient of a layer's output, return that of the sum that fed it."""
    layers, spare = net.layers, limits.PLAYERS
    inner = where_positive(layers[source + 1] - layers[source], slope)
    add_gradient(tape, layer + WIDTH, inner)
    lanes = positive_lanes(layers[source])
    while lanes:
        lane, lanes = lowest_bit(lanes), clear_lowest(lanes)
        add_gradient(tape, layer + lane, inner * layers[source, lane])
        tape.echoes[spare, lane] = dot(net.weights[layer + lane], inner)
    return where_positive(layers[source], slope + tape.echoes[spare])


@inlined
def _back_through_history(net: n.Network, tape: Tape, first: int, end: int) -> None:
    for entry in range(end - 1, first - 1, -1):
        seat, row = net.history.tape[entry, 0], net.history.tape[entry, 1]
        if row == FADED:
            tape.echoes[seat] = tape.echoes[seat] * net.history.fading[0]
        else:
            add_gradient(tape, row, tape.echoes[seat])
