"""Information-set Monte Carlo tree search, compiled once for every game.

A node is what one seat can see when it must choose, so each seat decides from its own view. A
sealed move changes nothing until all are in, and so can't show in anyone's node.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.worlds import Worlds, sample
from kibitz.compiler import cells as c
from kibitz.compiler.intrinsics import lowest, size
from kibitz.compiler.linking import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime import below, hashed
from kibitz.engine import limits

_EXPLORATION = 0.6
_SEALED_NOISE = 10  # one sealed choice in so many is random, so that seats can't move in lockstep
_MARGIN_WEIGHT = 0.5  # of a reward; the rest is the share of the win
_DEEPEST = 200
_MOST_NODES, _MOST_EDGES = 2**20, 2**21

_KEY, _FIRST_EDGE, _VISITS = range(3)  # the columns of Tree.nodes
TRIES, TOTAL, SQUARES = range(3)  # the columns of Tree.edges
_NODES_USED, _EDGES_USED, _GAMES, _MARGINS = range(4)  # the cells of Tree.counts


class Tree(NamedTuple):
    nodes: Cells  # a hash table, never more than half full
    edges: NDArray[np.float64]  # the root's come first
    counts: Cells
    path: Cells  # the seat and the edge of each choice in this simulation
    rewards: NDArray[np.float64]
    moves: int  # where the machine lists moves
    row: int


def new_tree(simulations: int, moves: int, row: int) -> Tree:
    nodes = min(1 << (4 * simulations + 64).bit_length(), _MOST_NODES)
    return Tree(
        nodes=np.zeros((nodes, 3), np.int64),
        edges=np.zeros((min(limits.CHOICES + 48 * simulations, _MOST_EDGES), 3)),
        counts=np.zeros(4, np.int64),
        path=np.zeros((_DEEPEST, 2), np.int64),
        rewards=np.zeros(limits.PLAYERS),
        moves=moves,
        row=row,
    )


@kernel
def search(entry: Any, m: Cells, address: int, worlds: Worlds, tree: Tree, count: int) -> int:
    """Run so many more simulations, and leave one more sampled world in memory."""
    for done in range(count + 1):
        sample(entry, m, address, worlds)
        if done < count:
            depth = _descend(entry, m, address, worlds.seat, tree)
            entry(c.PLAY_OUT, address, 0, 0)
            _reward(m, tree)
            for step in range(depth):
                reward, edge = tree.rewards[tree.path[step, 0]], tree.path[step, 1]
                tree.edges[edge, TRIES] += 1
                tree.edges[edge, TOTAL] += reward
                tree.edges[edge, SQUARES] += reward * reward
    return count


@inlined
def _descend(entry: Any, m: Cells, address: int, seat: int, tree: Tree) -> int:
    """Follow the tree to a choice that is new to it, and give the length of the path."""
    depth, leaving = 0, False
    while depth < _DEEPEST:
        count, move = entry(c.LIST_MOVES, address, seat, 0), 0
        if count > 1:
            key = entry(c.VIEW_KEY, address, seat, 0) ^ m[c.MOVES_MADE]
            node = _node(tree, hashed(m, key, tree.moves, count * tree.row) | 1, count)
            if node < 0:
                break
            leaving |= tree.nodes[node, _VISITS] == 0
            move = _select(m, tree, node, count)
            tree.nodes[node, _VISITS] += 1
            tree.path[depth, 0] = seat
            tree.path[depth, 1] = tree.nodes[node, _FIRST_EDGE] + move
            depth += 1
        last_owed = m[c.WAITING] == 1 << seat
        entry(c.SUBMIT, address, seat, move)
        if m[c.OVER] or (leaving and last_owed):  # every seat learns from a sealed round
            break
        seat = lowest(m[c.WAITING])
    return depth


@inlined
def _node(tree: Tree, key: int, count: int) -> int:
    """The node with this key, which is added if it is new; -1 if the tree is full."""
    nodes, counts = tree.nodes, tree.counts
    mask = len(nodes) - 1
    node = key >> 8 & mask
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
def _select(m: Cells, tree: Tree, node: int, count: int) -> int:
    """UCB1, starting from a random move so that ties fall evenly."""
    best = move = below(m, c.PICKER, count)
    visits, first = tree.nodes[node, _VISITS], tree.nodes[node, _FIRST_EDGE]
    if size(m[c.ASKED]) > 1 and below(m, c.PICKER, _SEALED_NOISE) == 0:
        return best
    reach, highest = _EXPLORATION * math.sqrt(math.log(visits + 1)), -1.0
    for _ in range(count):
        tries = tree.edges[first + move, TRIES]
        if tries == 0:
            return move
        bound = tree.edges[first + move, TOTAL] / tries + reach / math.sqrt(tries)
        if bound > highest:
            best, highest = move, bound
        move = move + 1 if move + 1 < count else 0
    return best


@inlined
def _reward(m: Cells, tree: Tree) -> None:
    """Each seat's share of the win, blended with its margin, which random play blurs far less."""
    players, winners, counts = m[c.PLAYERS], m[c.WINNERS], tree.counts
    best, total = c.NONE, 0
    for seat in range(players):
        best = max(best, m[c.SCORES + seat])
        total += m[c.SCORES + seat]
    by_score = winners != 0 and m[c.SCORES + lowest(winners)] == best
    counts[_GAMES] += 1
    counts[_MARGINS] += best * players - total
    usual = counts[_MARGINS] / counts[_GAMES] + 1
    for seat in range(players):
        reward = (winners >> seat & 1) / max(size(winners), 1)
        if by_score:
            margin = m[c.SCORES + seat] * players - total
            reward += _MARGIN_WEIGHT * (0.5 + 0.5 * margin / (abs(margin) + usual) - reward)
        tree.rewards[seat] = reward
