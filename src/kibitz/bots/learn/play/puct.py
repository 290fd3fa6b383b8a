"""The tree that simulations share where no seat has a secret. They choose within it by PUCT."""

import math
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn import network as n
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, mix64, run_game
from kibitz.compiler.backend.kernels import inlined
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.game import hash_cells

_KEY, _FIRST_EDGE, VISITS = range(3)  # the columns of `nodes`
_PRIOR, _TRIES, _VALUE = range(3)  # the columns of `edges`
_NODES_USED, _EDGES_USED, _DEPTH = range(3)  # the cells of `counts`
_EXPLORATION = 1.0
_EVEN_SHARE = 0.2  # of the priors
_MAX_DEPTH, _MAX_EDGES = 100, 2**22
_EDGE_WORK, _NODE_WORK, _LEAST_WORK = 6, 200, 1_500  # The last is for a whole simulation.


class PuctTree(NamedTuple):
    nodes: Cells  # a hash table, which is never more than half full
    edges: n.Floats
    path: Cells  # the seat and the edge of each choice in this simulation
    counts: Cells


def new_tree(work: int, moves: int) -> PuctTree:
    """Room for a search of so much work, in positions of about so many moves."""
    nodes = work // _LEAST_WORK
    return PuctTree(
        nodes=np.zeros((1 << (2 * nodes).bit_length(), 3), np.int64),
        edges=np.empty((min(2 * nodes * moves, _MAX_EDGES), 3)),
        path=np.zeros((_MAX_DEPTH, 2), np.int64),
        counts=np.zeros(3, np.int64),
    )


@inlined
def find_node(m: Memory, net: n.Network, tree: PuctTree, seat: int, count: int) -> int:
    """The node of what this seat can see, which is added if it is new, or -1 for lack of room."""
    nodes, counts, mask = tree.nodes, tree.counts, len(tree.nodes) - 1
    if counts[_DEPTH] == _MAX_DEPTH:
        return -1
    key = run_game(m, c.VIEW_KEY, seat, 0) ^ m[c.MOVES_MADE]
    key = mix64(hash_cells(m, key, net.tables.moves, count * net.tables.move_width)) | 1
    node = key >> 8 & mask
    net.counts[n.WORK] += _NODE_WORK
    while nodes[node, _KEY] != key:
        if nodes[node, _KEY] == 0:
            if 2 * counts[_NODES_USED] > mask or counts[_EDGES_USED] + count > len(tree.edges):
                return -1
            nodes[node, _KEY], nodes[node, _FIRST_EDGE] = key, counts[_EDGES_USED]
            counts[_NODES_USED] += 1
            counts[_EDGES_USED] += count
        else:
            node = node + 1 & mask
    return node


@inlined
def expand(net: n.Network, tree: PuctTree, node: int, count: int, value: float) -> None:
    """The priors are flatter than the policy, so that the tree can find what the policy misses."""
    first, total = tree.nodes[node, _FIRST_EDGE], 0.0
    for move in range(count):
        total += math.sqrt(net.chances[move])
    for move in range(count):
        prior = (1 - _EVEN_SHARE) * math.sqrt(net.chances[move]) / total + _EVEN_SHARE / count
        tree.edges[first + move, _PRIOR], tree.edges[first + move, _VALUE] = prior, value
        tree.edges[first + move, _TRIES] = 0
    tree.nodes[node, VISITS] = 1


@inlined
def select(net: n.Network, tree: PuctTree, node: int, seat: int, count: int) -> int:
    edges, first = tree.edges, tree.nodes[node, _FIRST_EDGE]
    reach = _EXPLORATION * math.sqrt(tree.nodes[node, VISITS])
    best, highest = first, -math.inf
    for edge in range(first, first + count):
        bound = edges[edge, _VALUE] + reach * edges[edge, _PRIOR] / (1 + edges[edge, _TRIES])
        if bound > highest:
            best, highest = edge, bound
    tree.nodes[node, VISITS] += 1
    tree.path[tree.counts[_DEPTH], 0], tree.path[tree.counts[_DEPTH], 1] = seat, best
    tree.counts[_DEPTH] += 1
    net.counts[n.WORK] += count * _EDGE_WORK
    return int(best - first)


@inlined
def back_up(tree: PuctTree, worth: n.Floats) -> None:
    """Give each choice of this simulation the outcome for the seat that made it."""
    for step in range(tree.counts[_DEPTH]):
        seat, edge = tree.path[step, 0], tree.path[step, 1]
        tree.edges[edge, _TRIES] += 1
        gap = worth[seat] - tree.edges[edge, _VALUE]
        tree.edges[edge, _VALUE] += gap / tree.edges[edge, _TRIES]
    tree.counts[_DEPTH] = 0
