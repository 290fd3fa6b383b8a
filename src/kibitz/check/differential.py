"""Differential testing: the compiled rules must play exactly the game that CPython plays."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from kibitz.check.checked_match import CheckedMatch
from kibitz.check.faults import FaultKind
from kibitz.compiler import cells
from kibitz.compiler.consistency import Disagreement, compare_all
from kibitz.compiler.machine import Machine
from kibitz.engine import limits
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.errors import RulesError
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee
from kibitz.engine.play.config import MatchConfig


class Lockstep(CheckedMatch):
    """Plays one game compiled and in CPython at once. Its config must name the fast generator."""

    def __init__(self, config: MatchConfig) -> None:
        super().__init__(config)
        self._machine = _machine_for(config)
        self._machine.seed(cells.CHANCE, config.seed)
        with self._comparing():
            self._machine.run(cells.NEW_GAME)
            self._compare()

    def follow(self, moves: Iterable[tuple[Seat, Move]]) -> None:
        for seat, move in moves:
            self.legal_moves(seat)
            self.play(seat, move)

    def legal_moves(self, seat: Seat) -> list[Move]:
        machine, moves = self._machine, super().legal_moves(seat)
        with self._comparing():
            if machine.legal(seat).tolist() != [machine.layout.row(move) for move in moves]:
                raise Disagreement.over(f"the moves open to {seat} are", self.match.state)
        return moves

    def play(self, seat: Seat, move: Move) -> None:
        super().play(seat, move)
        with self._comparing():
            self._machine.submit(seat, self._machine.layout.row(move))
            self._compare()

    def _compare(self) -> None:
        state = self.match.state
        compare_all(self._machine, state)
        if state.spec.teams:
            expected = [sum(1 << ally for ally in team) for team in referee.allies(state)]
            if [self._machine.run(cells.ALLIES, seat) for seat in state.game.seats] != expected:
                raise Disagreement.over("the teams are", state)

    @contextmanager
    def _comparing(self) -> Iterator[None]:
        try:
            yield
        except Disagreement as error:
            raise self.fault(FaultKind.DISAGREEMENT, str(error)) from None
        except RulesError as error:
            text = f"{error} It happens only when compiled."
            raise self.fault(FaultKind.DISAGREEMENT, text) from None


def _machine_for(config: MatchConfig) -> Machine:
    return Machine(config.spec, config.players, config.options)


def fuzz_compiled(config: MatchConfig, games: int, moves: int) -> int:
    """Play compiled games, to find faults too rare for CPython. Return how many were played."""
    machine = _machine_for(config)
    for played, seed in enumerate(range(config.seed, config.seed + games)):
        if moves <= 0:
            return played
        try:
            _begin(machine, seed)
            machine.run(cells.PLAY_OUT, limits.MOVES - 1)
            ended = not machine.memory[cells.WAITING]
        except RulesError:
            ended = False
        if not ended:
            Lockstep(replace(config, seed=seed)).follow(_random_moves(machine, seed))
        moves -= int(machine.memory[cells.MOVES_MADE])
    return games


def _begin(machine: Machine, seed: int) -> None:
    machine.seed(cells.CHANCE, seed)
    machine.seed(cells.MOVE_RNG, ~seed)
    machine.run(cells.NEW_GAME)


def _random_moves(machine: Machine, seed: int) -> Iterator[tuple[Seat, Move]]:
    """Yield the random moves that the machine makes, up to and including the one that fails."""
    memory, layout = machine.memory, machine.layout
    _begin(machine, seed)
    while waiting := int(memory[cells.WAITING]):
        seat = (waiting & -waiting).bit_length() - 1
        try:
            yield SEATS[seat], machine.random_move()
        except RulesError:
            row = memory[layout.sealed + seat * layout.move_width :][: layout.move_width]
            yield SEATS[seat], machine.move(row.tolist())
            return
