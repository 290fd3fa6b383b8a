"""Choosing a move by search: from an observation to the compiled tree, and back."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.tree import SQUARES, TOTAL, TRIES, Tree, new_tree
from kibitz.bots.worlds import Worlds, worlds_for
from kibitz.compiler import cache
from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine, compiled, signature_for
from kibitz.engine.chance import Generator
from kibitz.engine.moves import Move
from kibitz.engine.observation import Observation
from kibitz.engine.rules import Rules

_AT_A_TIME = 2_000  # simulations between chances to notice Ctrl-C
_SOURCE = """\
from kibitz.bots.tree import search
from kibitz.compiler.linking import exported


@exported
def entry(game, m, address, worlds, tree, count):
    return search(game, m, address, worlds, tree, count)
"""


@functools.cache
def _search() -> Any:
    cells = np.zeros(1, np.int64)
    worlds = Worlds(cells, cells.reshape(1, 1), cells, cells, 0, False)
    return cache.load(
        "the search bot", _SOURCE, signature_for(cells, 0, worlds, new_tree(1, 0, 0), 0)
    )


def prepare(rules: Rules) -> None:
    """Compile, or load, all that searching this game takes."""
    compiled(rules)
    _search()


def simulate(machine: Machine, worlds: Worlds, tree: Tree, count: int) -> None:
    """Grow the tree. Afterwards the machine holds a freshly sampled world."""
    with machine.blaming():
        _search()(machine.entry, machine.memory, machine.address, worlds, tree, count)


def best_move(seen: Observation, simulations: int, chance: Generator) -> Move:
    machine, worlds = worlds_for(seen, chance)
    tree = new_tree(simulations, machine.image.moves, machine.image.row)
    for done in range(0, simulations, _AT_A_TIME):
        simulate(machine, worlds, tree, min(_AT_A_TIME, simulations - done))
    count = machine.run(c.LIST_MOVES, worlds.seat)
    moves = machine.among(seen._moves, machine.rows(machine.image.moves, count))
    edges = tree.edges[:count]
    if seen._question and len(seen._question.seats) > 1:
        return moves[_mixed(edges, chance)]
    return moves[int(np.lexsort((edges[:, TOTAL], edges[:, TRIES]))[-1])]


def _mixed(edges: NDArray[np.float64], chance: Generator) -> int:
    """Among sealed moves that are as good as the favourite, one in proportion to its tries.

    The moves of a mixed strategy are worth the same, and always taking the first is exploitable.
    """
    tries = np.maximum(edges[:, TRIES], 1)
    means = edges[:, TOTAL] / tries
    errors = np.maximum(edges[:, SQUARES] / tries - means**2, 0) / tries
    favourite = np.lexsort((means, tries))[-1]
    close = means >= means[favourite] - np.sqrt(errors + errors[favourite])
    weights = np.cumsum(edges[:, TRIES] * close)
    return int(np.argmax(weights > chance.below(int(weights[-1]))))
