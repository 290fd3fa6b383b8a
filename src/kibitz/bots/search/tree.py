"""Simulations, which try each of a seat's moves in the same worlds and with the same dice.

Below the first move they share an information-set tree. A node is what one seat can see when it
must choose, so each seat decides from its own view, and a sealed move shows in nobody's node. These
kernels are compiled once, and serve every game.
"""

import math
from typing import NamedTuple

import numpy as np

from kibitz.bots.search.determinise import SEAT, Worlds, find_first_world, sample_world
from kibitz.bots.search.evaluation import (
    Floats,
    blend_with_early,
    discount_by_length,
    estimate_is_flat,
    rescale,
    reward_scale,
)
from kibitz.bots.search.halving import GAP_SQUARES, HEURISTIC_TOTAL, MIX, WORLDS, add_reward
from kibitz.bots.search.playouts import (
    Playout,
    copy_move,
    evaluate_position,
    finish_playout,
    greedy_step,
    play_out,
    sample_moves,
    submit,
)
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    MemoryAt,
    clear_lowest,
    lowest_bit,
    mix64,
    popcount,
    run_game,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.game import hash_cells, random_below
from kibitz.compiler.runtime.heap import restore_state, save_state
from kibitz.engine import limits

_EXPLORATION = 0.5
_SEALED_NOISE = 10  # One sealed choice in this many is random, so seats can't move in lockstep.
# A node's heuristic has half its weight when the gap between its best and worst rewards, times its
# visits, is this many times the reward scale.
_FADE = 2.0
# These go by the estimate alone, so that one lucky finish can't decide a small search.
_FIRST_WORLDS = 4
_MAX_DEPTH = 200
_MAX_NODES, _MAX_EDGES = 2**20, 2**21
_pointer = MemoryAt(1, False)

_KEY, _FIRST_EDGE, _VISITS = range(3)  # the columns of Tree.nodes
_TRIES, _REWARD, _HEURISTIC = range(3)  # the columns of Tree.edges; the last two are means
_NODES_USED, _EDGES_USED, _DEPTH, _ROUNDS = range(4)  # the cells of Tree.counts
_REGRET, _PROBABILITY, _LATEST = range(WORLDS + 1, WORLDS + 4)  # more columns of Arms.results
COLUMNS = _LATEST + 1


class Arms(NamedTuple):
    """The moves that are being compared, as the arms of a bandit."""

    moves: Cells
    results: Floats


class Tree(NamedTuple):
    nodes: Cells  # a hash table, which is never more than half full
    edges: Floats
    counts: Cells
    path: Cells  # the seat and the edge of each choice in this simulation
    others: Cells  # the moves that are sealed along with the one being tried
    forecast: Floats  # the sum of each seat's rewards in all the simulations


def new_tree(simulations: int, row: int) -> Tree:
    return Tree(
        nodes=np.zeros((min(1 << (4 * simulations + 64).bit_length(), _MAX_NODES), 3), np.int64),
        edges=np.zeros((min(12 * simulations, _MAX_EDGES), 3)),
        counts=np.zeros(4, np.int64),
        path=np.zeros((_MAX_DEPTH + limits.PLAYERS, 2), np.int64),
        others=np.zeros((limits.PLAYERS, row), np.int64),
        forecast=np.zeros(limits.PLAYERS),
    )


@kernel
def run_simulations(
    address: int, worlds: Worlds, playout: Playout, tree: Tree, arms: Arms, count: int
) -> int:
    """Try each arm in `count` worlds. With no arms, only leave a first world in memory."""
    m = _pointer(address)
    if len(arms.moves) == 0:
        find_first_world(m, worlds)
    for _ in range(count):
        sample_world(m, worlds)
        if len(arms.moves):
            _simulate_each_arm(m, worlds.header[SEAT], playout, tree, arms)
    return 0


@inlined
def _simulate_each_arm(m: Memory, seat: int, playout: Playout, tree: Tree, arms: Arms) -> None:
    start, (moves, results) = playout.scratch - playout.cells, arms
    tree.counts[_DEPTH] = 0
    tree.counts[_ROUNDS] += 1
    evaluation = playout.evaluation
    rescale(evaluation, m[c.PLAYERS])
    if m[c.WAITING] != 1 << seat:
        _choose_moves(m, playout, tree, m[c.WAITING] & ~(1 << seat), True)
    for other in range(m[c.PLAYERS]):
        for cell in range(playout.row):
            tree.others[other, cell] = playout.picks[other, cell]
    save_state(m, start)
    shared, played = tree.counts[_DEPTH], _sample_by_regret(m, results)
    chance, picker = m[c.CHANCE], m[c.MOVE_RNG]
    # Early rounds look only a little way ahead, since few worlds can't average out much luck.
    turns = int(max(m[c.PLAYERS], 4) * min(math.log2(tree.counts[_ROUNDS]), 9) / 7)
    to_the_end = tree.counts[_ROUNDS] > 1 and estimate_is_flat(evaluation)
    finishing = tree.counts[_ROUNDS] > _FIRST_WORLDS or evaluation.for_points
    for move in range(len(moves)):
        restore_state(m, start)
        m[c.CHANCE], m[c.MOVE_RNG], tree.counts[_DEPTH] = chance, picker, shared
        for cell in range(playout.row):
            tree.others[seat, cell] = moves[move, cell]
        submit(m, playout, tree.others, 1, 0)
        results[move, _LATEST] = _simulate(m, playout, tree, seat, turns, to_the_end)
        # Seats that sealed a move along with this one learn only from the arm that was drawn.
        for step in range(0 if move == played else shared, tree.counts[_DEPTH]):
            mover, edge = tree.path[step, 0], tree.path[step, 1]
            _update_edge(tree.edges, edge, evaluation.rewards[mover], evaluation.heuristics[mover])
        if playout.uses_estimate and finishing:  # The tree has already learnt from the estimate.
            finish_playout(m, playout)
        add_reward(results, move, evaluation.rewards[seat], evaluation.variances[seat])
        for other in range(m[c.PLAYERS]):
            tree.forecast[other] += evaluation.rewards[other]
    m[c.CHANCE], m[c.MOVE_RNG] = mix64(chance), mix64(picker)
    _accumulate_results(results)


@inlined
def _update_edge(edges: Floats, edge: int, reward: float, heuristic: float) -> None:
    edges[edge, _TRIES] += 1
    step = 1 / edges[edge, _TRIES]
    edges[edge, _REWARD] += step * (reward - edges[edge, _REWARD])
    edges[edge, _HEURISTIC] += step * (heuristic - edges[edge, _HEURISTIC])


@inlined
def _sample_by_regret(m: Memory, results: Floats) -> int:
    """Mix the arms in proportion to the regret at not having played each, and draw one."""
    total, count = 0.0, len(results)
    for arm in range(count):
        total += results[arm, _REGRET]
    remaining, drawn = random_below(m, c.MOVE_RNG, 2**30) / 2**30, 0
    for arm in range(count):
        results[arm, _PROBABILITY] = results[arm, _REGRET] / total if total > 0 else 1 / count
        drawn = arm if remaining >= 0 else drawn
        remaining -= results[arm, _PROBABILITY]
    return drawn


@inlined
def _accumulate_results(results: Floats) -> None:
    expected = 0.0
    for arm in range(len(results)):
        expected += results[arm, _PROBABILITY] * results[arm, _LATEST]
    for arm in range(len(results)):
        heuristic = results[arm, _LATEST]
        results[arm, HEURISTIC_TOTAL] += heuristic
        results[arm, GAP_SQUARES] += (heuristic - results[0, _LATEST]) ** 2
        results[arm, MIX] += results[arm, _PROBABILITY]
        results[arm, _REGRET] = max(results[arm, _REGRET] + heuristic - expected, 0)


@inlined
def _simulate(
    m: Memory, playout: Playout, tree: Tree, seat: int, turns: int, to_the_end: bool
) -> float:
    """Descend the tree and then play on. Evaluate the outcome, and return the seat's heuristic."""
    in_tree, mover, steps, early, began = True, 1 << seat, 0, 0.0, m[c.MOVES_MADE]
    if playout.uses_estimate:
        evaluate_position(m, playout)
        early = playout.evaluation.heuristics[seat]
    while m[c.WAITING] and (in_tree or playout.uses_estimate) and steps < _MAX_DEPTH:
        asked = popcount(m[c.WAITING])
        turns -= (asked + 1) // 2 if asked > 1 or m[c.WAITING] != mover else 0
        if playout.uses_estimate and turns < 0:
            break
        mover, steps = m[c.WAITING], steps + 1
        in_tree = _choose_moves(
            m, playout, tree, mover, in_tree and tree.counts[_DEPTH] < _MAX_DEPTH
        )
        submit(m, playout, playout.picks, 1, 0)
    if not playout.uses_estimate:
        early = play_out(m, playout, seat)
    elif to_the_end:
        play_out(m, playout, seat)
    evaluate_position(m, playout)
    heuristic: float = playout.evaluation.heuristics[seat]
    if playout.has_running_score or playout.uses_estimate:
        return blend_with_early(m, playout.evaluation, heuristic, early)
    return discount_by_length(m, playout.evaluation, heuristic, m[c.MOVES_MADE] - began)


@kernel
def _choose_moves(m: Memory, playout: Playout, tree: Tree, seats: int, in_tree: bool) -> bool:
    """Pick a move for each of these seats, and return whether the tree made every choice."""
    unexpanded, widest, rest = 0, 1, m[c.WAITING] if playout.uses_estimate else seats
    while rest:
        seat, rest = lowest_bit(rest), clear_lowest(rest)
        count = run_game(m, c.LIST_MOVES, seat, 0)
        sample_moves(m, playout, seat, count)
        if count > 1 and seats >> seat & 1:
            edge = _choose_edge(m, playout, tree, seat, count) if in_tree else -1
            if edge < 0:
                unexpanded, widest = unexpanded | 1 << seat, max(widest, count)
            else:
                tree.path[tree.counts[_DEPTH], 0], tree.path[tree.counts[_DEPTH], 1] = seat, edge
                tree.counts[_DEPTH] += 1
    if unexpanded and playout.uses_estimate:
        greedy_step(m, playout, unexpanded, widest)
    return in_tree and not unexpanded


@inlined
def _choose_edge(m: Memory, playout: Playout, tree: Tree, seat: int, count: int) -> int:
    """Pick a listed move by the tree. Return its edge, or -1 if the node is not yet expanded."""
    nodes, counts = tree.nodes, tree.counts
    key = run_game(m, c.VIEW_KEY, seat, 0) ^ m[c.MOVES_MADE]
    node = _find_node(tree, mix64(hash_cells(m, key, playout.moves, count * playout.row)) | 1)
    if node < 0:
        return -1
    nodes[node, _VISITS] += 1
    if nodes[node, _FIRST_EDGE] < 0:
        wait = 1 + _expansion_delay(m, count) * playout.uses_estimate
        if nodes[node, _VISITS] <= wait or counts[_EDGES_USED] + count > len(tree.edges):
            return -1
        nodes[node, _FIRST_EDGE], nodes[node, _VISITS] = counts[_EDGES_USED], 1
        counts[_EDGES_USED] += count
    move = _select_by_ucb(
        m, tree, node, count, reward_scale(playout.evaluation, m[c.PLAYERS], seat)
    )
    copy_move(m, playout, playout.picks, seat, move)
    edge: int = nodes[node, _FIRST_EDGE] + move
    return edge


@inlined
def _expansion_delay(m: Memory, count: int) -> int:
    """For this many visits a greedy playout chooses better than a node, which must try every move.

    The delay is far longer for a sealed choice. Rivals who try every bid look careless, and the
    best reply to careless rivals is a poor move.
    """
    return 8 * count * count if popcount(m[c.ASKED]) > 1 else count


@inlined
def _find_node(tree: Tree, key: int) -> int:
    """The node with this key, which is added if it is new. It is -1 if the tree is full."""
    nodes, mask = tree.nodes, len(tree.nodes) - 1
    node = key >> 8 & mask
    while nodes[node, _KEY] != key:
        if nodes[node, _KEY] == 0:
            if 2 * tree.counts[_NODES_USED] > mask:
                return -1
            nodes[node, _KEY], nodes[node, _FIRST_EDGE] = key, -1
            tree.counts[_NODES_USED] += 1
        else:
            node = node + 1 & mask
    return node


@inlined
def _select_by_ucb(m: Memory, tree: Tree, node: int, count: int, scale: float) -> int:
    """UCB1, starting from a random move so that ties fall evenly.

    It follows the heuristic at first, and the reward as that comes to tell the moves apart.
    """
    best = move = random_below(m, c.MOVE_RNG, count)
    edges, visits, first = tree.edges, tree.nodes[node, _VISITS], tree.nodes[node, _FIRST_EDGE]
    if popcount(m[c.ASKED]) > 1 and random_below(m, c.MOVE_RNG, _SEALED_NOISE) == 0:
        return best
    least, most, highest = math.inf, -math.inf, -math.inf
    for _ in range(count):
        if edges[first + move, _TRIES] == 0:
            return move
        reward = edges[first + move, _REWARD]
        least, most = min(least, reward), max(most, reward)
        move = move + 1 if move + 1 < count else 0
    weight = 1 / (1 + (most - least) * visits / (_FADE * scale))
    exploration = _EXPLORATION * scale * math.sqrt(math.log(visits))
    for _ in range(count):
        reward, heuristic = edges[first + move, _REWARD], edges[first + move, _HEURISTIC]
        bonus = exploration / math.sqrt(edges[first + move, _TRIES])
        bound = reward + weight * (heuristic - reward) + bonus
        if bound > highest:
            best, highest = move, bound
        move = move + 1 if move + 1 < count else 0
    return best
