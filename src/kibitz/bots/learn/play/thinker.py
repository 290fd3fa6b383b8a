"""Loading what a seat knows into a compiled game, and running the learnt model on it."""

import threading
from collections.abc import Sequence

import numpy as np

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.facts import trail_facts
from kibitz.bots.learn.features.history import (
    clear_history,
    copy_history,
    new_history,
    read_facts,
)
from kibitz.bots.learn.model import Model
from kibitz.bots.learn.play.beliefs import weigh_places
from kibitz.bots.learn.play.exact_tree import ExactTree, move_of, new_exact_tree, search_exactly
from kibitz.bots.learn.play.puct import new_tree
from kibitz.bots.learn.play.simulations import ROOT, Lookahead, simulate_moves
from kibitz.bots.search.determinise import SEAT, Worlds, find_first_world, sample_world
from kibitz.bots.search.searcher import Searcher, searcher_for
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import MemoryAt
from kibitz.compiler.backend.kernels import kernel
from kibitz.compiler.machine import Cells, compile_kernel
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.knowledge.trail import TrailStep
from kibitz.engine.play.observation import Observation

# In rounds of the table: how far simulations go beyond the tree.
# An open game is played out, since its values are rough, unless it has a score to steady them.
_HORIZON, _SCORED_HORIZON, _OPEN_HORIZON = 3.0, 0.5, 30.0
_TRACE = 0.7  # how far the trace reaches, as a share of the horizon
_MARGIN_SHARE = 0.1  # of the weight that the margin had at the end of learning
_FORGET, _READ_FACTS, _WEIGH_MOVES, _SIMULATE = range(4)
_STEPS_AT_ONCE = 50
_pointer = MemoryAt(1, False)
_threads = threading.local()


@kernel
def think(
    operation: int,
    address: int,
    net: n.Network,
    worlds: Worlds,
    look: Lookahead,
    moves: Cells,
    results: n.Floats,
    limit: int,
) -> int:
    """One entry point for every operation, so that what they share is compiled once."""
    m = _pointer(address)
    if operation == _SIMULATE:
        return simulate_moves(m, net, worlds, look, moves, results, limit)
    if operation == _READ_FACTS:
        return read_facts(m, net.tables, net.weights, look.history, limit)
    if operation == _FORGET:
        clear_history(m, net.tables, look.history)
        return 0
    seat, m[c.EVENT_LOG], net.counts[n.INPUTS] = worlds.header[SEAT], 0, 0
    find_first_world(m, worlds)
    sample_world(m, worlds)
    copy_history(net.history, look.history)
    count = n.list_moves(m, net, seat)
    n.read_position(m, net, seat, ROOT)
    n.weigh_moves(m, net, seat, count, ROOT)
    weigh_places(m, net, worlds, look.odds, ROOT)
    return count


_NO_MOVES, _NO_RESULTS = np.zeros((0, 1), np.int64), np.zeros((0, 1))


class Thinker:
    """One thread's memory for one model.

    It keeps each seat's history as it last stood. That saves reading the whole trail again, and
    changes no result.
    """

    def __init__(self, model: Model, searcher: Searcher) -> None:
        self.model, self.searcher, self.machine = model, searcher, searcher.machine
        self.net = n.new_network(model.tables, model.weights, 2)
        players, is_open = len(model.tables.runs), model.tables.is_open
        rounds = _SCORED_HORIZON if model.tables.has_standings else _OPEN_HORIZON
        horizon = max(players, 2) * (rounds if is_open else _HORIZON)
        self._histories = [new_history(model.tables) for _ in range(players)]
        self._trails: list[Sequence[TrailStep]] = [()] * players
        self._look = Lookahead(
            scales=model.scales,
            margin_weight=model.margin_weight * _MARGIN_SHARE,
            trace=1 - 1 / max(_TRACE * horizon, 1),
            horizon=int(horizon),
            odds=np.zeros((64 * model.tables.words, 64 * model.tables.words)),
            history=self._histories[0],
            sealed=np.zeros((players, model.tables.move_width), np.int64),
            worth=np.zeros(players),
            tree=new_tree(0, 0),
        )
        arguments = self.net, searcher.worlds, self._look, _NO_MOVES, _NO_RESULTS
        self._kernel = compile_kernel("the bots", think, 0, 0, *arguments, 0)
        if model.tables.is_exact:
            examples = 0, self.net, self._exact_tree(_NO_MOVES, 0), 0
            self._search_exactly = compile_kernel("the bots", search_exactly, *examples)

    def observe(
        self, observation: Observation, chance: RandomSource, work: int
    ) -> tuple[Cells, n.Floats]:
        """Return a row for each legal move, and the policy's logits for them."""
        machine, seat, trail = self.machine, observation.seat, observation.view.trail
        assert seat is not None
        tree = new_tree(work * self.model.tables.is_open, len(observation.moves))
        self._look = self._look._replace(history=self._histories[seat], tree=tree)
        self.searcher.observe(observation)
        known, self._trails[seat] = self._trails[seat], ()
        if not known or len(known) > len(trail) or trail[len(known) - 1] is not known[-1]:
            known = ()
            self._run(_FORGET)
        for first in range(len(known), len(trail), _STEPS_AT_ONCE):
            facts = list(trail_facts(machine.layout, trail[: first + _STEPS_AT_ONCE], first))
            end = machine.layout.facts + len(facts)
            machine.memory[machine.layout.facts : end] = facts
            self._run(_READ_FACTS, limit=end)
        self._trails[seat] = trail
        machine.seed(c.CHANCE, chance.next())
        machine.seed(c.MOVE_RNG, chance.next())
        count, first, width = (
            self._run(_WEIGH_MOVES),
            machine.layout.moves,
            machine.layout.move_width,
        )
        rows = machine.memory[first : first + count * width].reshape(count, width).copy()
        self.net.counts[n.WORK] = 0
        return rows, self.net.logits[:count].copy()

    @property
    def work_done(self) -> int:
        return int(self.net.counts[n.WORK])

    def simulate(self, moves: Cells, work: int) -> n.Floats:
        """Return what each move was worth in each world, after about so much more work."""
        results = np.empty((work // (500 * len(moves)) + 1, len(moves)))
        return results[: self._run(_SIMULATE, moves, results, self.work_done + work)]

    def best_move(self, moves: Cells, logits: n.Floats, work: int) -> Cells:
        """Search a game whose moves have one outcome each, in the position that was observed."""
        machine, tree = self.machine, self._exact_tree(moves, work)
        self.net.logits[: len(moves)] = logits - logits.max()
        try:
            edge = machine.call(self._search_exactly, machine.address, self.net, tree, work)
        finally:
            machine.memory[c.EVENT_LOG] = machine.memory[c.ESTIMATING] = 0
        return move_of(tree, edge)

    def _exact_tree(self, moves: Cells, work: int) -> ExactTree:
        look = self._look
        return new_exact_tree(look.scales, look.margin_weight, look.history, moves, work)

    def _run(
        self,
        operation: int,
        moves: Cells = _NO_MOVES,
        results: n.Floats = _NO_RESULTS,
        limit: int = 0,
    ) -> int:
        machine, memory = self.machine, (self.net, self.searcher.worlds, self._look)
        try:
            return machine.call(
                self._kernel, operation, machine.address, *memory, moves, results, limit
            )
        finally:
            machine.memory[c.EVENT_LOG] = machine.memory[c.ESTIMATING] = 0


def thinker_for(model: Model, observation: Observation) -> Thinker:
    view = observation.view
    searcher = searcher_for(view.spec, observation.players, view.game.options)
    if getattr(_threads, "searcher", None) is not searcher:
        _threads.searcher, _threads.thinkers = searcher, {}
    if model not in _threads.thinkers:
        _threads.thinkers[model] = Thinker(model, searcher)
    thinker: Thinker = _threads.thinkers[model]
    return thinker
