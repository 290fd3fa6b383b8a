"""The compiled rules must play the very game that CPython does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kibitz.compiler import cells
from kibitz.compiler.machine import Machine
from kibitz.engine import limits
from kibitz.engine.chance import Fast
from kibitz.engine.errors import RulesError
from kibitz.engine.match import Match, Opening
from kibitz.engine.moves import Move
from kibitz.engine.seats import SEATS, Seat
from kibitz.kit.faults import Fault, Kind, Line
from kibitz.kit.runs import Run


class Duet:
    """One game, played both ways at once. Its opening must name the fast generator."""

    def __init__(self, opening: Opening) -> None:
        self._run = Run(opening)
        self.match = self._run.match
        self._machine = Machine(opening.listing.rules, opening.players, opening.options)
        self._machine.seed(cells.CHANCE, opening.seed)
        self._compiled(cells.NEW_GAME)

    def play_at_random(self) -> Match:
        match, picker = self._run.match, Fast(~self._run.opening.seed)
        while waiting := match._referee.to_act:
            seat = waiting[picker.below(len(waiting))]
            moves = self.legal(seat)
            self.play(seat, moves[picker.below(len(moves))])
        return match

    def legal(self, seat: Seat) -> list[Move]:
        machine, moves = self._machine, self._run.legal(seat)
        try:
            rows = machine.legal(seat).tolist()
        except RulesError as error:
            raise self._failed(error) from None
        if rows != [machine.row(move) for move in moves]:
            raise self._differs(f"the moves open to {seat} are")
        return moves

    def play(self, seat: Seat, move: Move) -> None:
        machine, row = self._machine, self._machine.row(move)
        self._run.play(seat, move)
        machine.memory[machine.image.moves :][: len(row)] = row
        self._compiled(cells.SUBMIT, seat)

    def _compiled(self, operation: int, seat: int = 0) -> None:
        try:
            self._machine.run(operation, seat)
        except RulesError as error:
            raise self._failed(error) from None
        match, m, image = self._run.match, self._machine.memory, self._machine.image
        for name, field in match._rules.fields.items():
            value = getattr(match._referee.game, name)
            for at, run in image.runs(image.fields[name], field.kind, value):
                if m[at : at + len(run)].tolist() != run:
                    raise self._differs(f"`{name}` is")
        if (m[cells.WAITING], m[cells.MOVES_MADE]) != (_bits(match.to_act), match.moves_made):
            raise self._differs("whose move it is, is")
        if result := match.result:
            scores = tuple(m[cells.SCORES :][: match.players])
            if (scores, m[cells.WINNERS]) != (result.scores, _bits(result.winners)):
                raise self._differs("the result is")

    def _differs(self, what: str) -> Fault:
        text = (
            f"{Line(self._run.match._rules.file)}: {what} not the same when the rules are "
            "compiled, so bots would play another game. Words for the players are not run then, "
            "and constants are frozen: see that neither is used to change anything."
        )
        return self._run.fault(Kind.DISAGREEMENT, text)

    def _failed(self, error: RulesError) -> Fault:
        return self._run.fault(Kind.DISAGREEMENT, f"{error} It happens only when compiled.")


def sweep(opening: Opening, games: int, moves: int) -> int:
    """Play compiled, for faults too rare to meet in CPython. Gives how many games that was."""
    machine = Machine(opening.listing.rules, opening.players, opening.options)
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
            duet = Duet(replace(opening, seed=seed))
            for seat, move in _moves_of(machine, seed):
                duet.legal(seat)
                duet.play(seat, move)
        moves -= int(machine.memory[cells.MOVES_MADE])
    return games


def _begin(machine: Machine, seed: int) -> None:
    machine.seed(cells.CHANCE, seed)
    machine.seed(cells.PICKER, ~seed)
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


def _bits(seats: tuple[int, ...]) -> int:
    return sum(1 << seat for seat in seats)
