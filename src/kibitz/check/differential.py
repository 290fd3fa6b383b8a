"""The compiled rules must play the very game that CPython does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from kibitz.check.faults import FaultKind
from kibitz.check.runs import Run
from kibitz.compiler import cells
from kibitz.compiler.consistency import Disagreement, compare_all
from kibitz.compiler.machine import Machine
from kibitz.engine import limits
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.errors import RulesError
from kibitz.engine.model.moves import Move
from kibitz.engine.play.config import MatchConfig


class Lockstep(Run):
    """One game, played both ways at once. Its opening must name the fast generator."""

    def __init__(self, opening: MatchConfig) -> None:
        super().__init__(opening)
        self._machine = _machine_for(opening)
        self._machine.seed(cells.CHANCE, opening.seed)
        with self._comparing():
            self._machine.run(cells.NEW_GAME)
            compare_all(self._machine, self.match.state)

    def follow(self, moves: Iterable[tuple[Seat, Move]]) -> None:
        for seat, move in moves:
            self.legal(seat)
            self.play(seat, move)

    def legal(self, seat: Seat) -> list[Move]:
        machine, moves = self._machine, super().legal(seat)
        with self._comparing():
            if machine.legal(seat).tolist() != [machine.row(move) for move in moves]:
                raise Disagreement.over(f"the moves open to {seat} are", self.match.state)
        return moves

    def play(self, seat: Seat, move: Move) -> None:
        super().play(seat, move)
        with self._comparing():
            self._machine.submit(seat, self._machine.row(move))
            compare_all(self._machine, self.match.state)

    @contextmanager
    def _comparing(self) -> Iterator[None]:
        try:
            yield
        except Disagreement as error:
            raise self.fault(FaultKind.DISAGREEMENT, str(error)) from None
        except RulesError as error:
            raise self.fault(
                FaultKind.DISAGREEMENT, f"{error} It happens only when compiled."
            ) from None


def _machine_for(opening: MatchConfig) -> Machine:
    return Machine(opening.spec, opening.players, opening.options)


def sweep(opening: MatchConfig, games: int, moves: int) -> int:
    """Play compiled, for faults too rare to meet in CPython. Gives how many games that was."""
    machine = _machine_for(opening)
    for played, seed in enumerate(range(opening.seed, opening.seed + games)):
        if moves <= 0:
            return played
        try:
            _begin(machine, seed)
            machine.run(cells.PLAY_OUT, limits.MOVES - 1)
            sound = not machine.memory[cells.WAITING]
        except RulesError:
            sound = False
        if not sound:
            Lockstep(replace(opening, seed=seed)).follow(_moves_of(machine, seed))
        moves -= int(machine.memory[cells.MOVES_MADE])
    return games


def _begin(machine: Machine, seed: int) -> None:
    machine.seed(cells.CHANCE, seed)
    machine.seed(cells.MOVE_RNG, ~seed)
    machine.run(cells.NEW_GAME)


def _moves_of(machine: Machine, seed: int) -> Iterator[tuple[Seat, Move]]:
    """The random moves that the machine makes, up to and including the one that fails."""
    m, image = machine.memory, machine.image
    _begin(machine, seed)
    while waiting := int(m[cells.WAITING]):
        seat = (waiting & -waiting).bit_length() - 1
        try:
            yield SEATS[seat], machine.random_move()
        except RulesError:
            row = m[image.sealed + seat * image.row :][: image.row]
            yield SEATS[seat], machine.move(row.tolist())
            return
