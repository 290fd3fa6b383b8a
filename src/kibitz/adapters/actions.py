"""Moves as short runs of numbered actions, so that a game of 15,000 plays needs only 54."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.seats import SEATS
from kibitz.engine.model.fields import Field
from kibitz.engine.model.moves import Move, MovePart, MoveType
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import CardsType, IntType, SeatType

Run = tuple[int, ...]

_MOST_LISTED = 1_000  # numbers in a constant range that get an action each
_PLACES = [
    digit * 10**place for place in range(1, len(str(limits.NUMBER))) for digit in range(1, 10)
]
_DONE, _MINUS = "(done)", "(minus)"


class Actions:
    """Each part of each verb has its own actions, and a verb with no parts has one."""

    def __init__(self, rules: GameSpec, players: int) -> None:
        self.names: list[str] = []
        self._numbers: dict[tuple[MoveType, int, Any], int] = {}
        for verb in rules.clauses:
            if not verb.parts:
                self._add(verb, 0, None, verb.name)
            for index, part in enumerate(verb.parts):
                label = f"{verb.name} {part.name}" if verb.parts[1:] else verb.name
                for piece in _pieces(part, rules, players):
                    more = "+" if _is_by_digits(part) and piece in _PLACES else ""
                    self._add(verb, index, piece, f"{label} {part.spelt(piece)}{more}")

    def _add(self, verb: MoveType, index: int, piece: Any, name: str) -> None:
        self._numbers[verb, index, piece] = len(self.names)
        self.names.append(name)

    def run(self, move: Move) -> Run:
        """No move's run is the start of another's."""
        return tuple(action for clause in move.clauses for action in self._of_clause(clause))

    def _of_clause(self, clause: Move) -> Iterator[int]:
        verb = clause.verb
        if not verb.parts:
            yield self._numbers[verb, 0, None]
        for index, (part, value) in enumerate(zip(verb.parts, clause.values, strict=True)):
            for piece in _split(part, value):
                yield self._numbers[verb, index, piece]


class Choosing:
    """One seat's move, as far as it has been chosen."""

    def __init__(self, actions: Actions, legal: Sequence[Move]) -> None:
        self._open = {actions.run(move): move for move in legal}
        self.taken: Run = ()

    @property
    def options(self) -> set[int]:
        return {run[len(self.taken)] for run in self._open}

    def take(self, action: int) -> Move | None:
        """Take one of the options, and then any that is forced. Gives the move once it is whole."""
        self._open = {run: m for run, m in self._open.items() if run[len(self.taken)] == action}
        if len(self._open) == 1:
            ((self.taken, move),) = self._open.items()
            return move
        self.taken += (action,)
        first, *others = self.options
        return None if others else self.take(first)


def _is_by_digits(part: MovePart) -> bool:
    """Whether it is a number whose range is long, or changes during play."""
    if not isinstance(part.kind, IntType):
        return False
    source = part.source
    return isinstance(source, Field) or callable(source) or len(source or ()) > _MOST_LISTED


def _pieces(part: MovePart, rules: GameSpec, players: int) -> Sequence[Any]:
    if isinstance(part.kind, CardsType):
        return [*dict.fromkeys(rules.cards), _DONE]
    if isinstance(part.kind, SeatType):
        return SEATS[:players]
    if _is_by_digits(part):
        return [*range(10), *_PLACES, _MINUS]
    if isinstance(part.kind, IntType):
        return sorted(set(part.source))  # type: ignore[arg-type]
    return getattr(part.kind, "values", (False, True))


def _split(part: MovePart, value: Any) -> Sequence[Any]:
    """A set is its cards in order, and 305 is 300 and then 5."""
    if isinstance(part.kind, CardsType):
        return [*value, _DONE]
    if not _is_by_digits(part):
        return [value]
    *higher, units = [int(digit) * 10**at for at, digit in enumerate(str(abs(value))[::-1])][::-1]
    return [*[_MINUS] * (value < 0), *filter(None, higher), units]
