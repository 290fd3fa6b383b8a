"""The network, and the kernels that run it forwards.

The rows of a seat's visible features are summed, with its impression of the history. One more layer
makes the *policy vector*, whose dot product with a move's rows is that move's logit. A second tower
adds the hidden features, and gives every seat's value. So the policy never sees a secret, and the
value, which is used only in self-play and in imagined worlds, sees them all.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn.features import board_tables as b
from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.boards.patterns import (
    list_cell_rows,
    list_cell_spots,
    list_position_spots,
)
from kibitz.bots.learn.features.boards.reading import read_boards
from kibitz.bots.learn.features.boards.weights import gate_of, head_factor, sum_spots
from kibitz.bots.learn.features.facts import gather_facts
from kibitz.bots.learn.features.history import (
    History,
    clear_history,
    new_history,
    read_facts,
)
from kibitz.bots.learn.features.moves import list_card_rows, list_detail_rows, list_move_rows
from kibitz.bots.learn.features.peeking import MOST_MOVES, list_outcome_rows, load_standings
from kibitz.bots.learn.features.positions import Inputs, list_features, new_inputs
from kibitz.bots.learn.features.relations import load_contexts
from kibitz.bots.learn.portable_math import exp, uniform
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    lowest_bit,
    run_game,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.backend.vectors import (
    WIDTH,
    Matrix,
    Vector,
    dot,
    new_matrix,
    positive_lanes,
    relu,
)
from kibitz.compiler.machine import Cells
from kibitz.engine import limits

Floats = NDArray[np.float64]

# The rows that every network has. A dense layer is a row for each of its inputs, and then its bias.
BIAS, VALUE_BIAS, POLICY_LAYER = range(3)
VALUE_LAYER = POLICY_LAYER + WIDTH + 1
VALUE_HEADS = VALUE_LAYER + WIDTH + 1
RESULT, MARGIN = range(2)  # Each seat has a value for the result, and one for the scores.
FIXED_ROWS = VALUE_HEADS + 2 * limits.PLAYERS

SUM, POLICY_IN, POLICY, VALUE_SUM, VALUE_IN, VALUE, LAYERS = range(7)  # the vectors of one position
INPUTS, DISTINCT, STAMP, WORK, FACTS_END = range(5)  # the cells of Network.counts
# Work is counted in units that take about a nanosecond on a laptop.
ROW_WORK, _LAYER_WORK, _MOVE_WORK, _LISTED_WORK, _STEP_WORK = 7, 200, 25, 15, 350
SPOT_WORK = 3
GUESS_WORK = 3_000  # of one call of a game's `guess`


class Network(NamedTuple):
    """A model, with the memory that one thread needs to run it."""

    tables: t.FeatureTables
    weights: Matrix
    history: History
    inputs: Inputs
    reading: b.Reading
    layers: Matrix
    values: Floats  # for each seat
    logits: Floats  # for each listed move, less the highest
    chances: Floats
    move_rows: Cells  # the rows of all the listed moves
    move_ends: Cells  # where each move's rows end
    distinct: Cells  # each of those rows once
    stamps: Cells  # by row, when its product with the policy vector was last worked out
    products: Floats
    counts: Cells


def new_network(tables: t.FeatureTables, weights: Matrix, positions: int = 1) -> Network:
    """With room for more than one position, it keeps what training needs of each."""
    rows = len(weights) + len(tables.boards.gates) * tables.boards.size  # see `list_cell_rows`
    return Network(
        tables=tables,
        weights=weights,
        history=new_history(tables, (positions - 1) * 16 * (4 + len(tables.runs))),
        inputs=new_inputs((positions + 1) * tables.most_inputs),
        reading=b.new_reading(tables.boards, is_taped=positions > 2 and tables.boards.size > 0),
        layers=new_matrix(positions * LAYERS),
        values=np.zeros((len(tables.runs), 2)),
        logits=np.zeros(limits.CHOICES),
        chances=np.zeros(limits.CHOICES),
        move_rows=np.empty(limits.CHOICES * tables.most_move_rows, np.int64),
        move_ends=np.zeros(limits.CHOICES, np.int64),
        distinct=np.zeros(rows, np.int64),
        stamps=np.zeros(rows, np.int64),
        products=np.zeros(rows),
        counts=np.zeros(5, np.int64),
    )


@kernel
def start_game(m: Memory, net: Network) -> None:
    m[c.EVENT_LOG] = net.tables.event_log
    run_game(m, c.NEW_GAME, 0, 0)
    net.counts[WORK] += 2 * _STEP_WORK + m[c.STATE_SIZE]
    clear_history(m, net.tables, net.history)
    _note_step(m, net, 0)


@inlined
def list_moves(m: Memory, net: Network, seat: int) -> int:
    count = run_game(m, c.LIST_MOVES, seat, 0)
    net.counts[WORK] += count * _LISTED_WORK
    return count


@kernel
def make_move(m: Memory, net: Network, seat: int, listed: int) -> None:
    """Make a listed move, and keep the history up to date."""
    movers, is_last = m[c.ASKED], m[c.WAITING] == 1 << seat
    m[c.EVENT_LOG] = net.tables.event_log
    run_game(m, c.SUBMIT, seat, listed)
    net.counts[WORK] += _STEP_WORK * net.tables.words
    if is_last and not m[c.OVER]:
        _note_step(m, net, movers)


@inlined
def _note_step(m: Memory, net: Network, movers: int) -> None:
    net.counts[FACTS_END] = end = gather_facts(m, net.tables, net.history, movers)
    net.counts[WORK] += ROW_WORK * read_facts(m, net.tables, net.weights, net.history, end)


@kernel
def read_position(m: Memory, net: Network, seat: int, at: int) -> None:
    """Work out the seat's policy vector, in the layers from `at`."""
    if net.tables.boards.size:
        if net.counts[INPUTS] == 0:  # Patterns are kept for as long as the other features are.
            net.reading.counts[b.USED] = 0
        memory = net.history.remembered
        net.counts[WORK] += read_boards(m, net.tables, memory, net.inputs.found, net.reading, seat)
    total = net.weights[BIAS] + net.history.impressions[seat]
    net.layers[at + SUM] = total = total + sum_features(m, net, seat, t.VISIBLE)
    net.layers[at + POLICY_IN] = relu(total)
    _run_layer(net, POLICY_LAYER, at + POLICY_IN)


@kernel
def evaluate_position(m: Memory, net: Network, seat: int, at: int) -> None:
    """Work out every seat's values. Call `read_position` first."""
    load_standings(m, net.tables)
    net.counts[WORK] += m[c.STATE_SIZE]  # A large state has long piles to read, and slow rules.
    total = net.layers[at + SUM] + net.weights[VALUE_BIAS]
    net.layers[at + VALUE_SUM] = total = total + sum_features(m, net, seat, t.HIDDEN)
    net.layers[at + VALUE_IN] = relu(total)
    _run_layer(net, VALUE_LAYER, at + VALUE_IN)
    for other in range(m[c.PLAYERS]):
        for head in range(2):
            row = VALUE_HEADS + 2 * t.relative(m, seat, other) + head
            net.values[other, head] = dot(net.layers[at + VALUE], net.weights[row])
    net.counts[WORK] += m[c.PLAYERS] * (_MOVE_WORK + _STEP_WORK // 8 * net.tables.has_standings)
    if net.tables.boards.size:
        _add_patterns(m, net, seat)


@inlined
def _add_patterns(m: Memory, net: Network, seat: int) -> None:
    boards, reading = net.tables.boards, net.reading
    list_position_spots(boards, reading, seat)
    first, end = reading.counts[b.FIRST_WINDOW], reading.counts[b.END_WINDOW]
    total = sum_spots(net.weights, reading, first, end)
    for other in range(m[c.PLAYERS]):
        for head in range(2):
            lane = 2 * t.relative(m, seat, other) + head
            net.values[other, head] += total * head_factor(net.weights, boards, lane)
    net.counts[WORK] += 2 * len(boards.windows) + end - first


@inlined
def sum_features(m: Memory, net: Network, seat: int, run: int) -> Vector:
    """List the features of one run of slots after those that are there, and sum their rows."""
    inputs, first, runs = net.inputs, net.counts[INPUTS], net.tables.runs
    end = list_features(m, net.tables, net.history, inputs, net.reading, seat, run, first)
    net.counts[INPUTS] = end
    total = net.history.fading[0] * 0.0
    for entry in range(first, end):
        total = total + net.weights[inputs.rows[entry]] * inputs.counts[entry]
    net.counts[WORK] += ROW_WORK * (end - first + runs[seat, run + 1] - runs[seat, run])
    return total


@kernel
def _run_layer(net: Network, layer: int, source: int) -> None:
    """A dense layer whose output, in the next vector, is added to its input."""
    total, lanes = net.weights[layer + WIDTH], positive_lanes(net.layers[source])
    while lanes:
        lane, lanes = lowest_bit(lanes), clear_lowest(lanes)
        total = total + net.weights[layer + lane] * net.layers[source, lane]
    net.layers[source + 1] = net.layers[source] + relu(total)
    net.counts[WORK] += _LAYER_WORK


@kernel
def weigh_moves(m: Memory, net: Network, seat: int, count: int, at: int) -> None:
    """Give each listed move its logit and its chance. Moves share rows, and so their products."""
    tables, rows, logits, counts = net.tables, net.move_rows, net.logits, net.counts
    counts[STAMP] += 1
    end, distinct, highest = 0, 0, -1e300
    places = load_contexts(m, tables, net.history.remembered, seat, net.inputs.cards)
    peeks = tables.outcome_block >= 0 and count <= MOST_MOVES and m[c.THEN] == 0
    if peeks:
        load_standings(m, tables)
        counts[WORK] += count * (_STEP_WORK * (1 + tables.has_standings) + m[c.STATE_SIZE] // 8)
    site = 1 + t.site_of(m, tables, m[c.STACK]) if m[c.STACK] else 0
    for move in range(count):
        first, logit, address = end, 0.0, tables.moves + move * tables.move_width
        verb = tables.answers[site, m[address]]
        end = list_move_rows(m, tables, seat, verb, address, rows, end)
        end = list_card_rows(m, tables, verb, address, net.inputs.cards, places, rows, end)
        if tables.verbs[verb, t.END_DETAIL] > tables.verbs[verb, t.FIRST_DETAIL]:
            end = list_detail_rows(m, tables, seat, verb, address, net.inputs.found, rows, end)
        if len(tables.boards.gates):
            cells, patterns = net.reading.cells, len(net.weights)
            end = list_cell_rows(m, tables, cells, seat, verb, address, patterns, rows, end)
        if peeks:
            end = list_outcome_rows(m, tables, seat, move, rows, end)
        for entry in range(first, end):
            row = rows[entry]
            if net.stamps[row] != counts[STAMP]:
                net.stamps[row], net.distinct[distinct] = counts[STAMP], row
                if row < len(net.weights):
                    net.products[row] = dot(net.layers[at + POLICY], net.weights[row])
                else:
                    net.products[row] = _weigh_cell(net, seat, row - len(net.weights), at)
                distinct += 1
            logit += net.products[row]
        logits[move], net.move_ends[move], highest = logit, end, max(highest, logit)
    total = 0.0
    for move in range(count):
        logits[move] -= highest
        net.chances[move] = exp(logits[move])
        total += net.chances[move]
    for move in range(count):
        net.chances[move] *= 1 / total
    counts[DISTINCT] = distinct
    counts[WORK] += count * _MOVE_WORK + (end + 2 * distinct) * ROW_WORK


@inlined
def _weigh_cell(net: Network, seat: int, number: int, at: int) -> float:
    """What the patterns round one cell add to the logit of a move that has it as one part."""
    boards, reading = net.tables.boards, net.reading
    part, cell = number // boards.size, number % boards.size
    reading.starts[number] = start = list_cell_spots(boards, reading, part, cell, seat)
    end = reading.counts[b.USED]
    net.counts[WORK] += SPOT_WORK * (end - start)
    gain = dot(net.layers[at + POLICY], gate_of(net.weights, boards, part))
    return gain * sum_spots(net.weights, reading, start + 2, end)


@inlined
def draw_move(m: Memory, net: Network, count: int) -> int:
    remaining = uniform(m)
    for move in range(count - 1):
        remaining -= net.chances[move]
        if remaining < 0:
            return move
    return count - 1
