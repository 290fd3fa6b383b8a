"""Simulations with a learnt model, which try each of a seat's moves in the same worlds.

Every seat plays by the policy, from its own view, so no imagined rival knows this seat's secrets.
The values along the way are averaged, as in TD(lambda). Where no seat has a secret, simulations
also share a tree.
"""

from typing import NamedTuple

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.history import History, copy_history
from kibitz.bots.learn.outcomes import Scales, score_ending
from kibitz.bots.learn.play import puct
from kibitz.bots.learn.play.beliefs import sample_likely_world
from kibitz.bots.search.determinise import SEAT, Worlds
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    lowest_bit,
    mix64,
    popcount,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.heap import restore_state, save_state

ROOT = n.LAYERS  # The decision's own layers are kept after those that simulations use.
_MAX_MOVES, _MAX_WORK = 400, 2_000_000  # of one simulation
_DELAY = 1e-4  # Each move shrinks a value by this much, so that a bot wins soon and loses late.


class Lookahead(NamedTuple):
    """The settings and the memory of one search."""

    scales: Scales
    margin_weight: float
    trace: float  # lambda, for each move
    horizon: int  # how many choices a simulation makes beyond the tree
    odds: n.Floats  # see `weigh_places`
    history: History  # as it is at the decision
    sealed: Cells  # for each seat, the move that it makes at the decision
    worth: n.Floats  # for each seat, the outcome of the latest simulation
    tree: puct.PuctTree


@kernel
def simulate_moves(
    m: Memory,
    net: n.Network,
    worlds: Worlds,
    look: Lookahead,
    moves: Cells,
    results: n.Floats,
    work: int,
) -> int:
    """Try each move in world after world, until the work is done or the results are full.

    The results have a row for each world. Return how many there are.
    """
    tables, seat = net.tables, worlds.header[SEAT]
    for world in range(len(results)):
        copy_history(net.history, look.history)
        sample_likely_world(m, net, worlds, look.odds, ROOT, world == 0)
        _seal_other_moves(m, net, look, seat)
        save_state(m, tables.scratch)
        chance, picker = m[c.CHANCE], m[c.MOVE_RNG]
        for move in range(len(moves)):
            restore_state(m, tables.scratch)
            copy_history(net.history, look.history)
            m[c.CHANCE], m[c.MOVE_RNG], waiting = chance, picker, m[c.WAITING]
            while waiting:
                mover, waiting = lowest_bit(waiting), clear_lowest(waiting)
                for cell in range(tables.move_width):
                    own = mover == seat
                    m[tables.moves + cell] = moves[move, cell] if own else look.sealed[mover, cell]
                n.make_move(m, net, mover, 0)
            _simulate(m, net, look)
            results[world, move] = look.worth[seat]
            net.counts[n.WORK] += m[c.STATE_SIZE] // 4
        m[c.CHANCE], m[c.MOVE_RNG] = mix64(chance), mix64(picker)
        if net.counts[n.WORK] >= work:
            return world + 1
    return len(results)


@inlined
def _seal_other_moves(m: Memory, net: n.Network, look: Lookahead, seat: int) -> None:
    others, tables = m[c.WAITING] & ~(1 << seat), net.tables
    while others:
        other, others = lowest_bit(others), clear_lowest(others)
        count, net.counts[n.INPUTS] = n.list_moves(m, net, other), 0
        if count > 1:
            n.read_position(m, net, other, 0)
            n.weigh_moves(m, net, other, count, 0)
        move = tables.moves + n.draw_move(m, net, count) * tables.move_width
        for cell in range(tables.move_width):
            look.sealed[other, cell] = m[move + cell]


@kernel
def _simulate(m: Memory, net: n.Network, look: Lookahead) -> None:
    """Play on, and leave what the position is worth to each seat in `look.worth`."""
    players, began, deadline = m[c.PLAYERS], m[c.MOVES_MADE], net.counts[n.WORK] + _MAX_WORK
    for seat in range(players):
        look.worth[seat] = 0.0
    in_tree, left, choices = len(look.tree.edges) > 0, 1.0, 0
    while m[c.WAITING] and left > 0:
        seat = lowest_bit(m[c.WAITING])
        count, move, net.counts[n.INPUTS] = n.list_moves(m, net, seat), 0, 0
        is_last = m[c.MOVES_MADE] - began > _MAX_MOVES or net.counts[n.WORK] > deadline
        if count > 1 or is_last:
            in_tree = in_tree and popcount(m[c.ASKED]) == 1
            node = puct.find_node(m, net, look.tree, seat, count) if in_tree and not is_last else -1
            if node >= 0 and look.tree.nodes[node, puct.VISITS] > 0:
                move = puct.select(net, look.tree, node, seat, count)
            else:
                n.read_position(m, net, seat, 0)
                is_last = is_last or choices >= look.horizon
                if is_last or m[c.WAITING] == m[c.ASKED]:
                    n.evaluate_position(m, net, seat, 0)
                    share = left if is_last else left * (1 - look.trace ** popcount(m[c.ASKED]))
                    _add_worth(m, net, look, share, m[c.MOVES_MADE] - began)
                    left -= share
                if node >= 0 or not is_last:
                    n.weigh_moves(m, net, seat, count, 0)
                    move = n.draw_move(m, net, count)
                if node >= 0:
                    puct.expand(net, look.tree, node, count, _worth(net, look, seat))
                in_tree, choices = False, choices + 1
        if left > 0:
            n.make_move(m, net, seat, move)
    if left > 0:
        score_ending(m, look.scales, net.values)
        _add_worth(m, net, look, left, m[c.MOVES_MADE] - began)
    puct.back_up(look.tree, look.worth)


@inlined
def _worth(net: n.Network, look: Lookahead, seat: int) -> float:
    return float(net.values[seat, n.RESULT] + look.margin_weight * net.values[seat, n.MARGIN])


@inlined
def _add_worth(m: Memory, net: n.Network, look: Lookahead, share: float, moves: int) -> None:
    for seat in range(m[c.PLAYERS]):
        look.worth[seat] += share * _worth(net, look, seat) * (1 - _DELAY * moves)
