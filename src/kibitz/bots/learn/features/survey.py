"""A few random games, always from the same seed, which show the usual sizes of a game's numbers."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import mix64
from kibitz.compiler.machine import Cells, Machine
from kibitz.engine.errors import RulesError

LONGEST_GAME = 5_000  # moves; in training, nobody wins a longer game
_GAMES, _MOVES = 200, 30_000  # at most, for the endings
_POSITIONS, _CELLS, _POSITIONS_A_GAME = 1_200, 2_000_000, 30  # at most
_MOVES_KEPT = 16  # of those that are legal in one position


class Survey:
    def __init__(self, machine: Machine) -> None:
        self._machine, m = machine, machine.memory
        self.players = int(m[c.PLAYERS])
        self.lengths: list[int] = []
        self.winners: list[int] = []  # of each finished game, as bits
        self.scores: list[list[int]] = []
        self.standings: list[list[int]] = []  # of unfinished games
        self.moves: dict[int, list[list[int]]] = defaultdict(list)  # rows, by verb
        self.choices: list[int] = []  # the number of legal moves in each position
        self.is_deterministic = True  # whether moves were made in turn, and with no chance
        self._whole_states: list[Cells] = []  # with their heaps, if nested values will be read
        self._sizes: dict[tuple[int, ...], list[int]] = {}
        m[c.CHANCE], m[c.MOVE_RNG], m[c.EVENT_LOG] = 1, 2, 0
        self._play_whole_games()
        self._states = np.array(self._sample_positions())

    @functools.cached_property
    def has_standings(self) -> bool:
        """Whether an unfinished game has an estimate or a score that varies."""
        return len({*map(tuple, self.standings)}) > 1

    def cells(self, address: int) -> Cells:
        """What one cell held in each position."""
        return self._states[:, address - c.STATE]

    def visit(self, site: int | None = None) -> Iterator[int]:
        """Put each position in the machine, or each that waits at a site, and yield its number.

        They come in a mixed order, so that the first few are a fair sample.
        """
        m, states = self._machine.memory, self._whole_states
        for number in sorted(range(len(states)), key=mix64):
            self._machine.restore(states[number])
            if site is None or (m[c.STACK] and m[m[c.STACK]] == site):
                yield number

    def zone_sizes(self, addresses: tuple[int, ...]) -> list[int]:
        """How many cards these zones held in each position."""
        if addresses not in self._sizes:
            ordered = {address: info.ordered for address, info in self._machine.zones}
            sizes = self._sizes[addresses] = []
            for address in addresses:
                words = self._states[:, address - c.STATE :][:, : self._machine.layout.words]
                held = np.bitwise_count(words.view(np.uint64)).sum(axis=1)
                sizes += (self.cells(address) if ordered[address] else held).tolist()
        return self._sizes[addresses]

    def _play_whole_games(self) -> None:
        machine, m = self._machine, self._machine.memory
        faults: list[RulesError] = []
        while len(self.lengths) + len(faults) < _GAMES and sum(self.lengths) < _MOVES:
            try:
                machine.run(c.NEW_GAME)
                chance = m[c.CHANCE]
                machine.run(c.PLAY_OUT, LONGEST_GAME)
                self.is_deterministic &= bool(m[c.CHANCE] == chance)
            except RulesError as fault:
                faults.append(fault)
                if len(faults) > len(self.lengths) + 10:
                    raise faults[0] from None
                continue
            self.lengths.append(int(m[c.MOVES_MADE]))
            if m[c.OVER]:
                self.winners.append(int(m[c.WINNERS]))
                self.scores.append(m[c.SCORES : c.SCORES + self.players].tolist())

    def _sample_positions(self) -> list[Cells]:
        machine, m = self._machine, self._machine.memory
        stride = 1 + sum(self.lengths) // len(self.lengths) // _POSITIONS_A_GAME
        wanted = min(_POSITIONS, _CELLS // len(machine.state))
        machine.reset()
        states = [m[c.STATE : machine.layout.heap].copy()]
        for _ in range(_GAMES):
            with suppress(RulesError):
                machine.run(c.NEW_GAME)
                while m[c.WAITING] and m[c.MOVES_MADE] < LONGEST_GAME and len(states) < wanted:
                    states.append(m[c.STATE : machine.layout.heap].copy())
                    self._note_position()
                    machine.run(c.PLAY_OUT, 1 + len(states) % (2 * stride - 1))
        return states

    def _note_position(self) -> None:
        machine, m = self._machine, self._machine.memory
        if machine.layout.has_heap or any(
            verb.names_records for verb in machine.layout.spec.clauses
        ):
            self._whole_states.append(machine.state.copy())
        rows = machine.legal(int(m[c.WAITING]).bit_length() - 1)
        self.choices.append(len(rows))
        self.is_deterministic &= int(m[c.ASKED]).bit_count() == 1
        for row in rows[::-1][:: 1 + len(rows) // _MOVES_KEPT].tolist():
            self.moves[row[0]].append(row)
        try:
            machine.run(c.ESTIMATE)
            self.standings.append(m[c.SCORES : c.SCORES + self.players].tolist())
        except RulesError:  # score() is allowed to fail on an unfinished game.
            m[c.ESTIMATING] = 0
