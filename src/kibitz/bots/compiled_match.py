"""A compiled copy of a match, kept in step with it, so that its bots need no observations.

An observation costs more than a small search. The copy gives a bot the same knowledge from its own
card tracker, and a test checks that this leads to exactly the same simulations.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from kibitz.bots.compiled_tracker import CompiledTracker, make_catch_up
from kibitz.bots.search.choose import hidden_legality_error, prepare
from kibitz.bots.search.determinise import SEAT, new_worlds
from kibitz.bots.search.searcher import CompiledProblem, Searcher
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import to_int64
from kibitz.compiler.consistency import compare_all, compare_turn
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.machine import Cells, Machine, compile_kernel, why_not_compiled
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.errors import RulesError
from kibitz.engine.model.moves import Move
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.state import State


@functools.cache
def _tracker_kernel(words: int) -> Callable[..., int]:
    rows = np.zeros((1, 1), np.int64)
    examples = CompiledTracker(0, 0, 0, 0, rows, rows, 0, 0), new_worlds(1, 1)
    return compile_kernel("card memory", make_catch_up, *examples, made_for=words)


def prepare_compiled_matches(spec: GameSpec) -> None:
    """Compile or load everything that a game between searching bots needs."""
    prepare(spec)
    if not why_not_compiled(spec):
        _tracker_kernel(MemoryLayout(spec).words)


class CompiledMatch:
    def __init__(self, spec: GameSpec, players: int, options: Options) -> None:
        self._machine = machine = Machine(spec, players, options)
        # Only an observation can mask the secrets that lie in the heap.
        self.can_imagine = not (spec.has_coroutines or any(f.is_nested for f in spec.secret_values))
        self._searcher, layout = Searcher(spec, players, options), machine.layout
        zones = [(address, zone.ordered, zone.viewers) for address, zone in machine.zones]
        width = layout.words + 1  # of a slot
        self._slots = np.zeros((players, len(zones) + 1, 1 + width * len(layout.deck)), np.int64)
        boxed = (1 << card | 1 << 64 * layout.words for card in range(len(layout.deck)))
        words = (to_int64(slot >> 64 * word) for slot in boxed for word in range(width))
        self._full_box = np.array([len(layout.deck), *words], np.int64)
        self._tracker = CompiledTracker(
            real=machine.address,
            imagined=self._searcher.machine.address,
            slots=self._slots.ctypes.data,
            stride=self._slots.shape[2],
            zones=np.array(zones, np.int64),
            secrets=np.array(list(layout.secret_cells(machine.sightlines)), np.int64),
            event_log=layout.event_log,
            initial_state=layout.initial_state,
        )

    def start(self, seed: int) -> None:
        """Start the same game as a match with this seed and the fast random generator."""
        machine = self._machine
        self._slots[:, :, 0] = 0
        self._slots[:, 0] = self._full_box
        machine.memory[c.EVENT_LOG] = machine.layout.event_log
        machine.seed(c.CHANCE, seed)
        machine.run(c.NEW_GAME)

    def catch_up(self, seat: int) -> None:
        """Bring every seat's card tracker up to date, and load the searcher with this seat's."""
        self._searcher.worlds.header[SEAT] = seat
        _tracker_kernel(self._machine.layout.words)(self._tracker, self._searcher.worlds)

    def search_problem(self, seat: int, simulations: int, chance: RandomSource) -> CompiledProblem:
        self.catch_up(seat)
        problem = CompiledProblem(self._searcher, simulations, chance)
        if problem.rows.tobytes() != self._machine.legal(seat).tobytes():
            raise hidden_legality_error(self._machine.layout.spec)
        return problem

    def legal(self, seat: int) -> Cells:
        return self._machine.legal(seat).copy()

    def row(self, move: Move) -> list[int]:
        return self._machine.layout.row(move)

    def move(self, row: Sequence[int]) -> Move:
        return self._machine.move(row)

    def standings(self) -> list[int] | None:
        """Each seat's estimate or score. It takes secrets into account, so bots must not use it."""
        machine, playout = self._machine, self._searcher.playout
        if not (playout.uses_estimate or playout.has_running_score):
            return None
        scores = machine.memory[c.SCORES : c.SCORES + machine.memory[c.PLAYERS]]
        try:
            machine.run(c.ESTIMATE)
            standings: list[int] = scores.tolist()
        except RulesError:  # score() is allowed to fail on an unfinished game.
            return None
        finally:
            scores[:] = machine.memory[c.ESTIMATING] = 0
        return standings

    def apply_move(self, seat: int, move: Move) -> None:
        self._machine.submit(seat, self.row(move))

    def compare(self, state: State, *, every_field: bool) -> None:
        """Raise an error if the match differs in whose move it is, or optionally in any field."""
        (compare_all if every_field else compare_turn)(self._machine, state)
