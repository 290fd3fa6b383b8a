"""The compiled search: a machine that holds what a seat knows, and a decision to search in it."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from kibitz.bots.rewards import rewards
from kibitz.bots.search.determinise import (
    ALLOWED,
    BLANK_CELLS,
    BLANK_ROOM,
    CELL,
    HAS_GUESS,
    SEAT,
    UNKNOWN_COUNT,
    Worlds,
    find_first_world,
    new_worlds,
    sample_world,
)
from kibitz.bots.search.evaluation import new_evaluation
from kibitz.bots.search.halving import Results, SearchProblem
from kibitz.bots.search.playouts import LISTED, MOVES, Playout, new_playout
from kibitz.bots.search.tree import COLUMNS, Arms, Tree, new_tree, run_simulations
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import to_int64
from kibitz.compiler.backend.toolchain import why_unavailable
from kibitz.compiler.frontend.frame_image import Blank
from kibitz.compiler.machine import Cells, Machine, compile_kernel
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.seats import is_among
from kibitz.engine.errors import RulesError
from kibitz.engine.model.guessing import guess_of
from kibitz.engine.model.moves import Move
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.observation import Observation

_BATCH = 2_000  # how many simulations run between chances to notice Ctrl-C
_SAMPLE_GAMES, _SAMPLE_MOVES = 30, 300
_SIMULATION, _LISTED, _GREEDY_MOVE, _RANDOM_MOVE = 1e-6, 20e-9, 300e-9, 60e-9  # in seconds
_NO_ARMS = Arms(np.zeros((0, 1), np.int64), np.zeros((0, COLUMNS)))
_threads = threading.local()


@functools.cache
def _example_arguments() -> tuple[Playout, Tree]:
    cells, reals = np.zeros(1, np.int64), np.zeros(1)
    rows = cells.reshape(1, 1)
    parts = rows, rows, reals, new_evaluation(None), reals, cells
    playout = Playout(*parts, 0, 0, 0, 0, uses_estimate=False, has_running_score=False)
    return playout, new_tree(1, 1)


@functools.cache
def search_kernel() -> Callable[..., int]:
    examples = (0, new_worlds(1, 1), *_example_arguments(), _NO_ARMS, 0)
    return compile_kernel("the search bot", run_simulations, *examples)


def deal_world(memory: Cells, worlds: Worlds) -> None:
    """Fill the slots with cards that fit, in memory that belongs to no compiled game."""
    if why_unavailable():  # A kernel is Python, so it can also run as it stands.
        find_first_world(memory, worlds)
        sample_world(memory, worlds)
    else:
        search_kernel()(memory.ctypes.data, worlds, *_example_arguments(), _NO_ARMS, 1)


def list_slots(worlds: Worlds, slots: Sequence[tuple[int, bool, int]]) -> None:
    """Each slot is a cell, whether that is a hand, and the cards that could be there."""
    worlds.header[UNKNOWN_COUNT] = len(slots)
    if slots:
        words = worlds.slots.shape[1] - ALLOWED
        rows = [[cell, in_hand, *_to_words(cards, words)] for cell, in_hand, cards in slots]
        worlds.slots[: len(rows), CELL:] = rows


def searcher_for(spec: GameSpec, players: int, options: Options) -> Searcher:
    """This thread's searcher for the game. It keeps nothing from one decision to the next."""
    key = spec, players, tuple(vars(options).values())
    if getattr(_threads, "key", None) != key:
        _threads.searcher, _threads.key = Searcher(spec, players, options), key
    searcher: Searcher = _threads.searcher
    return searcher


class Searcher:
    def __init__(self, spec: GameSpec, players: int, options: Options) -> None:
        self.machine = machine = Machine(spec, players, options)
        self.worlds = new_worlds(machine.layout.initial_state - c.STATE, machine.layout.words)
        self.worlds.header[HAS_GUESS] = guess_of(spec) is not None
        hidden = [address for address, zone in machine.zones if zone.ordered and not zone.viewers]
        self.playout = new_playout(
            machine.layout, hidden, has_running_score=self._is_scored_in_play()
        )

    def _is_scored_in_play(self) -> bool:
        """Whether score() works on an unfinished game, and is not always the same."""
        machine, scores = self.machine, set[int]()
        m = machine.memory
        if machine.layout.spec.defines("estimate") or not machine.layout.spec.defines("score"):
            return False
        try:
            for _ in range(_SAMPLE_GAMES):
                machine.run(c.NEW_GAME)
                while m[c.WAITING] and m[c.MOVES_MADE] < _SAMPLE_MOVES:
                    machine.run(c.ESTIMATE)
                    scores.update(m[c.SCORES : c.SCORES + m[c.PLAYERS]].tolist())
                    machine.run(c.PLAY_OUT, 1 + m[c.MOVES_MADE] // 8)
        except RulesError:
            m[c.ESTIMATING] = 0
            return False
        return len(scores) > 1

    def observe(self, observation: Observation) -> None:
        """Load what a seat knows."""
        machine, spec, seat = self.machine, observation.view.spec, observation.seat
        assert observation.view.decision is not None
        assert seat is not None
        machine.reset()
        secret_values = spec.secret_values
        for name, field in spec.fields.items():
            if field not in secret_values:
                machine.write(name, getattr(observation.view.game, name))
                continue
            for owner, viewers in enumerate(machine.sightlines[name]):
                if is_among(seat, viewers):
                    machine.write(name, getattr(observation.view.game, name)[owner], owner)
        machine.write_box(observation.view.zones.box)
        machine.ask(observation.view.decision)
        self._list_blanks(machine.write_stack(observation.view.frames))
        slots = []
        for (address, info), zone in zip(machine.zones, observation.view.zones, strict=True):
            unknown = (index for index, card in enumerate(zone) if card is None)
            for index, could_be in zip(unknown, observation.view.doubts[info.number], strict=True):
                cell = address + (c.ITEMS + index) * info.ordered
                slots.append((cell, not info.ordered, could_be))
        list_slots(self.worlds, slots)
        self.worlds.header[SEAT] = seat

    def _list_blanks(self, blanks: Sequence[Blank]) -> None:
        """Any for which there is no room keep the value that they were written with."""
        cells: list[int] = []
        for cell, is_set, slot, values in blanks:
            entry = [cell, is_set, slot, len(values), *values]
            cells += entry if len(cells) + len(entry) <= BLANK_ROOM else []
        self.worlds.blanks[: len(cells)], self.worlds.header[BLANK_CELLS] = cells, len(cells)


@functools.lru_cache(maxsize=256)
def _to_words(bits: int, words: int) -> list[int]:
    return [to_int64(bits >> 64 * word) for word in range(words)]


class CompiledProblem(SearchProblem):
    """The decision of the seat whose knowledge the searcher holds."""

    def __init__(self, searcher: Searcher, simulations: int, chance: RandomSource) -> None:
        self._machine = machine = searcher.machine
        self._worlds, self._seat = searcher.worlds, int(searcher.worlds.header[SEAT])
        self.evaluation = new_evaluation(machine.layout.spec)
        self._playout = searcher.playout._replace(evaluation=self.evaluation)
        self._tree = new_tree(simulations, machine.layout.move_width)
        self._simulated = 0
        self._playout.counts.fill(0)
        machine.seed(c.CHANCE, chance.next())
        machine.seed(c.MOVE_RNG, chance.next())
        self._run(_NO_ARMS, 1)
        self.rows = machine.legal(self._seat).copy()
        verbs = machine.layout.spec.move_types
        self.move_types = [verbs[verb] for verb in self.rows[:, 0].tolist()]
        self.sealed = int(machine.memory[c.ASKED]).bit_count() > 1
        self.chance = chance

    def move(self, number: int) -> Move:
        return self._machine.move(self.rows[number].tolist())

    def clauses(self, number: int) -> Sequence[Hashable]:
        row = self.rows[number].tolist()
        spans = self._machine.layout.clause_cells[row[0]]
        return [(clause, *row[first:last]) for clause, first, last in spans]

    def simulate(
        self, moves: Sequence[int], worlds: int, earlier: Results | None = None
    ) -> Results:
        results = np.zeros((len(moves), COLUMNS)) if earlier is None else earlier
        arms, step = Arms(self.rows.take(moves, axis=0), results), _BATCH // len(moves) + 1
        for done in range(0, worlds, step):
            self._run(arms, min(step, worlds - done))
        self._simulated += worlds * len(moves)
        made, listed = self._playout.counts[[MOVES, LISTED]].tolist()
        self.seconds = self._simulated * _SIMULATION + listed * _LISTED
        self.seconds += made * (_GREEDY_MOVE if self._playout.uses_estimate else _RANDOM_MOVE)
        return results

    def one_ply_scores(self, moves: Sequence[int]) -> list[tuple[float, int]]:
        """A win comes first and a loss last. Otherwise the seat's lead decides, or its points."""
        machine, seat, m = self._machine, self._seat, self._machine.memory
        chance, world = m[c.CHANCE : c.MOVE_RNG + 1].copy(), machine.state.copy()
        endings, standings = [], []
        for move in moves:
            m[c.CHANCE : c.MOVE_RNG + 1] = chance
            machine.restore(world)
            others = int(m[c.WAITING]).bit_count() - 1
            machine.submit(seat, self.rows[move].tolist())
            machine.run(c.PLAY_OUT, others)
            judged = self._playout.uses_estimate or self._playout.has_running_score
            if judged and not (m[c.OVER] and self.evaluation.for_points):
                self._try_with_score(machine.run, c.ESTIMATE)
            scores, ending = m[c.SCORES : c.SCORES + m[c.PLAYERS]].tolist(), 0.0
            if m[c.OVER] and not self.evaluation.for_points:
                winners = [other for other in range(len(scores)) if m[c.WINNERS] >> other & 1]
                ending = rewards(machine.layout.spec, scores, winners)[seat] or -1
            endings.append(ending)
            standings.append(self._by_team(scores))
        if self.evaluation.for_points or all(min(each) == max(each) for each in standings):
            leads = [each[seat] for each in standings]
        else:
            leads = [each[seat] * len(each) - sum(each) for each in standings]
        return list(zip(endings, leads, strict=True))

    def _by_team(self, scores: list[int]) -> list[int]:
        """Give each seat its team's mean score, scaled up so that it is a whole number."""
        if self.evaluation.for_points or not self.evaluation.declares_allies:
            return scores
        seats = range(len(scores))
        teams = (self._machine.run(c.ALLIES, seat) for seat in seats)
        shared = ([scores[seat] for seat in seats if team >> seat & 1] for team in teams)
        return [sum(points) * c.FULL_WIN // len(points) for points in shared]

    def forecast(self) -> list[float] | None:
        if self._playout.uses_estimate or not self._simulated:
            return None
        totals = self._tree.forecast[: self._machine.memory[c.PLAYERS]].tolist()
        return [total / self._simulated for total in totals]

    def _run(self, arms: Arms, worlds: int) -> None:
        machine, tree = self._machine, self._tree
        search = (search_kernel(), machine.address, self._worlds)
        if not self._try_with_score(machine.call, *search, self._playout, tree, arms, worlds):
            machine.call(*search, self._playout, tree, arms, worlds)

    def _try_with_score(self, work: Callable[..., int], *arguments: object) -> bool:
        """score() is allowed to fail on an unfinished game. If it does, go on without it."""
        m = self._machine.memory
        try:
            work(*arguments)
        except RulesError:
            estimating, m[c.ESTIMATING] = m[c.ESTIMATING], 0
            if not estimating or self._playout.uses_estimate:
                raise
            self._playout = self._playout._replace(has_running_score=False)
            return False
        return True
