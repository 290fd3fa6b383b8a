"""The search for a board game with no secrets and no chance, where a move has one outcome.

Each simulation goes down a tree by PUCT, adds one position, and values it by the network. Lines
that reach one position share its node. Endings are proved upwards, so a known win is always taken
and a known loss no longer counts towards a position's value.
"""

import math
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.history import History, copy_history
from kibitz.bots.learn.outcomes import Scales, score_ending
from kibitz.bots.learn.portable_math import exp
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    MemoryAt,
    lowest_bit,
    mix64,
    popcount,
    run_game,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.game import hash_cells
from kibitz.compiler.runtime.heap import restore_state, save_state

# The columns of `nodes`. A node's moves are opened in the order of their priors.
_KEY, _SEAT, _FIRST, _COUNT, _OPENED, _STATUS, _WINNERS = range(7)
# A node is UNSURE if chance led to it, or if it is a sealed decision. It stays a leaf.
_OPEN, _PROVED, _UNSURE = range(3)
_CHILD, _TRIES, _MOVE = range(3)  # the columns of `edges`; the move's cells follow
_NODES_USED, _EDGES_USED, _TRIALS = range(3)  # the cells of `counts`
# Before a position is valued, its moves are tried for a win at once, if enough trials are in hand.
# Each position earns one, and each win that is found earns as many as it saves the time for.
_TRIALS_A_WIN = 60
_EXPLORATION = 1.5
_UNTRIED = 0.1  # A move that has not been tried is taken to be this much worse than its position.
_SHARPNESS, _EVEN_SHARE = 0.25, 0.1  # of the priors
_BEST_SHARE = 0.3  # of a node's value, which comes from its best child alone
_SURE = 0.95  # how near to an ending the value of an unfinished game may be
_DELAY = 1e-4  # Each move shrinks a value by this much, so that a bot wins soon and loses late.
_MAX_DEPTH, _MAX_NODES, _MAX_CELLS = 200, 2**20, 2**24
_EDGE_WORK, _TRIAL_WORK, _LEAST_NODE_WORK = 8, 80, 1_000
_pointer = MemoryAt(1, False)


class ExactTree(NamedTuple):
    scales: Scales
    margin_weight: float
    history: History  # as it is at the root
    nodes: Cells  # The first is the root.
    values: n.Floats  # for each node: its worth to each seat, and then the network's own opinion
    edges: Cells
    priors: n.Floats
    table: Cells  # a hash table of nodes, which is never more than half full
    path: Cells
    counts: Cells


def new_exact_tree(
    scales: Scales, margin_weight: float, history: History, moves: Cells, work: int
) -> ExactTree:
    """Room for so much work from a root with these moves. Only what is used is ever touched."""
    nodes, width = min(work // _LEAST_NODE_WORK + 2, _MAX_NODES), _MOVE + moves.shape[1]
    edges = min(max(work // 50, 4 * len(moves)), _MAX_CELLS // width) + len(moves)
    tree = ExactTree(
        scales=scales,
        margin_weight=margin_weight,
        history=history,
        nodes=np.empty((nodes, 7), np.int64),
        values=np.empty((nodes, 2 * len(history.impressions))),
        edges=np.empty((edges, width), np.int64),
        priors=np.empty(edges),
        table=np.zeros(1 << (2 * nodes).bit_length(), np.int64),
        path=np.zeros(_MAX_DEPTH, np.int64),
        counts=np.array([1, len(moves), 0], np.int64),
    )
    tree.edges[: len(moves), _MOVE:] = moves
    return tree


@kernel
def search_exactly(address: int, net: n.Network, tree: ExactTree, work: int) -> int:
    """Search the machine's position, and return the edge that has the best move.

    `net.logits` has the logits of the root's moves.
    """
    m, nodes, count = _pointer(address), tree.nodes, tree.counts[_EDGES_USED]
    seat = lowest_bit(m[c.WAITING])
    _begin_node(tree, 0, 0, seat)
    _set_priors(net, tree, 0, 0, count)
    save_state(m, net.tables.scratch)
    for edge in range(count):
        _list_move(m, net, tree, edge, edge)
    # A proof may be of a slow win, and a bot that took only those might never finish.
    winning = _win_at_once(m, net, tree, seat, count)
    if winning >= 0:
        return winning
    copy_history(net.history, tree.history)
    _evaluate(m, net, tree)
    _set_values(m, net, tree, 0)
    while (
        net.counts[n.WORK] < work
        and nodes[0, _STATUS] == _OPEN
        and tree.counts[_NODES_USED] < len(nodes)
    ):
        restore_state(m, net.tables.scratch)
        copy_history(net.history, tree.history)
        net.counts[n.WORK] += m[c.STATE_SIZE] // 4
        for step in range(_descend(m, net, tree) - 1, -1, -1):
            _back_up(m, tree, tree.path[step])
    return _best_edge(tree)


def move_of(tree: ExactTree, edge: int) -> Cells:
    return tree.edges[edge, _MOVE:]


@kernel
def _win_at_once(m: Memory, net: n.Network, tree: ExactTree, seat: int, count: int) -> int:
    """Make the first listed move that wins, and return it. If none does, return -1."""
    saved, m[c.EVENT_LOG] = net.tables.scratch + net.tables.cells, 0
    save_state(m, saved)
    for move in range(count):
        chance = m[c.CHANCE]
        run_game(m, c.SUBMIT, seat, move)
        net.counts[n.WORK] += _TRIAL_WORK + m[c.STATE_SIZE] // 4
        if m[c.CHANCE] == chance and _sole_winners(m, tree) >> seat & 1:
            return move
        restore_state(m, saved)
    return -1


@inlined
def _sole_winners(m: Memory, tree: ExactTree) -> int:
    """The seats of the one side that has won, if there is one. Nothing could be better for them."""
    winners = m[c.WINNERS]
    if not m[c.OVER] or winners == 0 or tree.scales.for_points:
        return 0
    return int(winners) if run_game(m, c.ALLIES, lowest_bit(winners), 0) == winners else 0


@inlined
def _list_move(m: Memory, net: n.Network, tree: ExactTree, edge: int, place: int) -> None:
    width = net.tables.move_width
    for cell in range(width):
        m[net.tables.moves + place * width + cell] = tree.edges[edge, _MOVE + cell]


@inlined
def _descend(m: Memory, net: n.Network, tree: ExactTree) -> int:
    """Go down until a node is added or valued. Return the length of the path."""
    nodes, edges, node, depth = tree.nodes, tree.edges, 0, 0
    while depth < _MAX_DEPTH:
        tree.path[depth], depth = node, depth + 1
        edge, chance = _select(net, tree, node), m[c.CHANCE]
        edges[edge, _TRIES] += 1
        child = edges[edge, _CHILD]
        if child and nodes[child, _STATUS] == _PROVED:
            break
        _list_move(m, net, tree, edge, 0)
        n.make_move(m, net, nodes[node, _SEAT], 0)
        if not child:
            used = tree.counts[_NODES_USED]
            if node == 0:  # No move is made without a look at every reply.
                tree.counts[_TRIALS] = max(tree.counts[_TRIALS], 2 * nodes[0, _COUNT])
            edges[edge, _CHILD] = child = _find_node(m, net, tree, m[c.CHANCE] == chance)
            if child == used or nodes[child, _STATUS] != _OPEN:
                break
        elif nodes[child, _STATUS] == _UNSURE:
            _evaluate(m, net, tree)
            for seat in range(m[c.PLAYERS]):
                gap = _worth(m, net, tree, seat) - tree.values[child, seat]
                tree.values[child, seat] += gap / edges[edge, _TRIES]
            break
        node = child
    return depth


@inlined
def _select(net: n.Network, tree: ExactTree, node: int) -> int:
    """Of the moves that have not been tried, only the one with the highest prior can be next."""
    nodes, edges, priors = tree.nodes, tree.edges, tree.priors
    first, seat, opened = nodes[node, _FIRST], nodes[node, _SEAT], nodes[node, _OPENED]
    tries, untried = 1, first + opened
    for edge in range(first, untried):
        tries += edges[edge, _TRIES]
    reach, best, highest = _EXPLORATION * math.sqrt(tries), untried, -math.inf
    for edge in range(first, untried):
        child = edges[edge, _CHILD]
        bound = tree.values[child, seat] + reach * priors[edge] / (1 + edges[edge, _TRIES])
        if bound > highest and not _is_lost(tree, child, seat):
            best, highest = edge, bound
    net.counts[n.WORK] += (4 + opened) * _EDGE_WORK
    if opened == nodes[node, _COUNT]:
        return int(best if best < untried else first)
    if highest >= tree.values[node, seat] - _UNTRIED + reach * priors[untried]:
        return int(best)
    edges[untried, _CHILD] = edges[untried, _TRIES] = 0
    nodes[node, _OPENED] += 1
    _bring_forward(tree, untried + 1, first + nodes[node, _COUNT])
    return int(untried)


@inlined
def _bring_forward(tree: ExactTree, first: int, end: int) -> None:
    """Put the move with the highest prior first."""
    edges, priors, best = tree.edges, tree.priors, first
    for edge in range(first + 1, end):
        best = edge if priors[edge] > priors[best] else best
    if best != first:
        priors[first], priors[best] = priors[best], priors[first]
        for cell in range(_MOVE, edges.shape[1]):
            edges[first, cell], edges[best, cell] = edges[best, cell], edges[first, cell]


@inlined
def _is_lost(tree: ExactTree, node: int, seat: int) -> bool:
    winners = tree.nodes[node, _WINNERS]
    return bool(winners != 0 and winners >> seat & 1 == 0)


@kernel
def _find_node(m: Memory, net: n.Network, tree: ExactTree, is_certain: bool) -> int:
    """The node of the machine's position, which is added if it is new."""
    tables, table, node = net.tables, tree.table, tree.counts[_NODES_USED]
    fields = tables.sealed + m[c.PLAYERS] * tables.move_width  # The last moves are left out.
    key = hash_cells(m, 0, c.STATE, c.SCORES - c.STATE)
    key = mix64(hash_cells(m, key, fields, c.STATE + m[c.STATE_SIZE] - fields))
    net.counts[n.WORK] += m[c.STATE_SIZE]
    if is_certain:
        place = key & len(table) - 1
        while table[place]:
            if tree.nodes[table[place], _KEY] == key:
                return int(table[place])
            place = place + 1 & len(table) - 1
        table[place] = node
    tree.counts[_NODES_USED] += 1
    seat, count = lowest_bit(m[c.WAITING]) if m[c.WAITING] else 0, 0
    _begin_node(tree, node, key, seat)
    if is_certain and not m[c.OVER] and popcount(m[c.ASKED]) == 1:
        count = n.list_moves(m, net, seat)
        tree.counts[_TRIALS] += 1
        if tree.counts[_TRIALS] >= count:
            has_won = _win_at_once(m, net, tree, seat, count) >= 0
            tree.counts[_TRIALS] += max(_TRIALS_A_WIN, 3 * count) * int(has_won) - count
    _evaluate(m, net, tree)
    _set_values(m, net, tree, node)
    if is_certain and m[c.OVER]:
        tree.nodes[node, _STATUS], tree.nodes[node, _WINNERS] = _PROVED, _sole_winners(m, tree)
    elif count == 0 or tree.counts[_EDGES_USED] + count > len(tree.edges):
        tree.nodes[node, _STATUS] = _UNSURE
    else:
        _add_moves(m, net, tree, node, count)
    return int(node)


@inlined
def _begin_node(tree: ExactTree, node: int, key: int, seat: int) -> None:
    nodes = tree.nodes
    nodes[node, _KEY], nodes[node, _SEAT], nodes[node, _STATUS] = key, seat, _OPEN
    nodes[node, _OPENED] = nodes[node, _WINNERS] = 0


@inlined
def _add_moves(m: Memory, net: n.Network, tree: ExactTree, node: int, count: int) -> None:
    seat, first, width = tree.nodes[node, _SEAT], tree.counts[_EDGES_USED], net.tables.move_width
    n.weigh_moves(m, net, seat, count, 0)
    for move in range(count):
        for cell in range(width):
            tree.edges[first + move, _MOVE + cell] = m[net.tables.moves + move * width + cell]
    tree.counts[_EDGES_USED] += count
    _set_priors(net, tree, node, first, count)


@inlined
def _set_priors(net: n.Network, tree: ExactTree, node: int, first: int, count: int) -> None:
    """The priors are flatter than the policy, so that the tree can find what the policy misses."""
    total = 0.0
    for move in range(count):
        tree.priors[first + move] = exp(net.logits[move] * _SHARPNESS)
        total += tree.priors[first + move]
    for edge in range(first, first + count):
        tree.priors[edge] = (1 - _EVEN_SHARE) / total * tree.priors[edge] + _EVEN_SHARE / count
    tree.nodes[node, _FIRST], tree.nodes[node, _COUNT] = first, count
    _bring_forward(tree, first, first + count)
    net.counts[n.WORK] += count * _EDGE_WORK


@kernel
def _evaluate(m: Memory, net: n.Network, tree: ExactTree) -> None:
    if m[c.OVER]:
        score_ending(m, tree.scales, net.values)
    else:
        net.counts[n.INPUTS] = 0
        n.read_position(m, net, lowest_bit(m[c.WAITING]), 0)
        n.evaluate_position(m, net, lowest_bit(m[c.WAITING]), 0)


@inlined
def _set_values(m: Memory, net: n.Network, tree: ExactTree, node: int) -> None:
    for seat in range(m[c.PLAYERS]):
        tree.values[node, seat] = _worth(m, net, tree, seat)
        tree.values[node, m[c.PLAYERS] + seat] = tree.values[node, seat]


@inlined
def _worth(m: Memory, net: n.Network, tree: ExactTree, seat: int) -> float:
    """Between two rivals it is the lead, so a game that nobody wins is better than a loss."""
    own = _own_worth(m, net, tree, seat)
    if m[c.PLAYERS] == 2 and tree.scales.has_rivals and not tree.scales.for_points:
        return (own - _own_worth(m, net, tree, 1 - seat)) / 2
    return own


@inlined
def _own_worth(m: Memory, net: n.Network, tree: ExactTree, seat: int) -> float:
    """The network may overshoot, but no position is better than a win."""
    scales, result = tree.scales, net.values[seat, n.RESULT]
    if not (scales.for_points or m[c.OVER]):
        least = -scales.result_mean / scales.result_spread
        result = _SURE * min(max(result, least), least + 1 / scales.result_spread)
    return float(result + tree.margin_weight * net.values[seat, n.MARGIN])


@inlined
def _back_up(m: Memory, tree: ExactTree, node: int) -> None:
    """Until it is proved, a node is worth a mix of its best child and the mean of them all."""
    nodes, edges, values, players = tree.nodes, tree.edges, tree.values, m[c.PLAYERS]
    first, mover, opened = nodes[node, _FIRST], nodes[node, _SEAT], nodes[node, _OPENED]
    leader, best, is_proved, tries = 0, 0, opened == nodes[node, _COUNT], 1
    for seat in range(players):
        values[node, seat] = values[node, players + seat]
    for edge in range(first, first + opened):
        child = edges[edge, _CHILD]
        if nodes[child, _WINNERS] >> mover & 1:
            best, is_proved = child, True
            break
        if nodes[child, _STATUS] != _PROVED:
            is_proved = False
        elif not best or values[child, mover] > values[best, mover]:
            best = child
        if not _is_lost(tree, child, mover):
            tries += edges[edge, _TRIES]
            if not leader or values[child, mover] > values[leader, mover]:
                leader = child
            for seat in range(players):
                values[node, seat] += edges[edge, _TRIES] * values[child, seat]
    if is_proved:
        nodes[node, _STATUS], nodes[node, _WINNERS] = _PROVED, nodes[best, _WINNERS]
    for seat in range(players):
        worth = values[best, seat] if is_proved else values[node, seat] / tries
        if leader and not is_proved:
            worth += _BEST_SHARE * (values[leader, seat] - worth)
        values[node, seat] = worth * (1 - _DELAY)


@inlined
def _best_edge(tree: ExactTree) -> int:
    """A proved root has a best move. Otherwise it is the most tried of those that are not lost."""
    nodes, edges, seat = tree.nodes, tree.edges, tree.nodes[0, _SEAT]
    best, highest = nodes[0, _OPENED] % nodes[0, _COUNT], -math.inf
    for edge in range(nodes[0, _OPENED]):
        child = edges[edge, _CHILD]
        merit = tree.values[child, seat]
        if nodes[child, _WINNERS] >> seat & 1:
            return edge
        if nodes[0, _STATUS] != _PROVED:
            merit = (
                -math.inf if _is_lost(tree, child, seat) else merit + math.sqrt(edges[edge, _TRIES])
            )
        elif _is_lost(tree, 0, seat):
            merit += edges[edge, _TRIES]  # The rival may not find the proof that took the longest.
        if merit > highest:
            best, highest = edge, merit
    return int(best)
