"""Moves with too many candidates to list. Bots and checks get a sample of the legal ones.

The compiler emits the same sampling, in `frontend/big_moves.py`. People and programs choose
among all the legal moves, a step at a time: see `steps`.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.subsets import Subsets
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.parts import Values, combinations
from kibitz.engine.model.types import CardsType, CellType

SAMPLE = 128  # how many moves stand for them all
DRAWS = 2_000  # at most, to find so many
SEED = 0  # It is fixed, so that the sample depends only on what the seat sees.


class SampledMove(Move):
    """A legal move that was drawn from too many to list."""

    __slots__ = ()


class Candidates:
    """The candidates for one type of move at one decision. Each range is worked out only once."""

    def __init__(self, verb: MoveType, game: Any, seat: Seat) -> None:
        self.verb, self._game, self._seat = verb, game, seat
        self._ranges: dict[tuple[int, Values], Sequence[Any] | Subsets] = {}

    def range_after(self, before: Values) -> Sequence[Any] | Subsets:
        """The values of the part that follows these."""
        return self._range(len(before), before)

    def _range(self, index: int, before: Values) -> Sequence[Any] | Subsets:
        part = self.verb.parts[index]
        key = index, tuple(before[back] for back in part.earlier)
        if key not in self._ranges:
            self._ranges[key] = part.offered(self._game, self._seat, before)
        return self._ranges[key]

    def is_legal(self, values: Values) -> bool:
        return self.verb.objection(self._game, self._seat, values) is None

    def listed(self) -> list[Values] | None:
        """List them, legal or not, unless there are too many."""
        parts = self.verb.parts
        if not any(part.earlier for part in parts):
            ranges = [self._range(index, ()) for index in range(len(parts))]
            if not all(ranges):
                return []
            if math.prod(map(_count, ranges)) > limits.CHOICES:
                return None
            return list(itertools.product(*ranges))
        found: list[Values] = []

        def add_after(before: Values) -> bool:
            values = self.range_after(before)
            if len(before) < len(parts) - 1:
                fits = _count(values) <= limits.CHOICES
                return fits and all(add_after((*before, value)) for value in values)
            if len(found) + _count(values) > limits.CHOICES:
                return False
            found.extend((*before, value) for value in values)
            return True

        return found if add_after(()) else None

    def sample(self) -> list[Values]:
        """Draw legal ones. If no draw is legal, search in order."""
        if (early := self.verb.parts[0].early_check) and early(
            *self._early_arguments()
        ) is not None:
            return []
        draws = map(self._draw, itertools.repeat(FastRandom(SEED), DRAWS))
        searched = itertools.islice(self._in_order(()), most_searched(self.verb))
        return self._first_legal(draws) or self._first_legal(searched)

    def _early_arguments(self) -> tuple[Any, ...]:
        return self._game, self._seat, *[0] * len(self.verb.parts)

    def _first_legal(self, candidates: Iterable[Values | None]) -> list[Values]:
        legal: dict[Values, None] = {}
        for values in candidates:
            if values is not None and values not in legal and self.is_legal(values):
                legal[values] = None
                if len(legal) == SAMPLE:
                    break
        return list(legal)

    def _draw(self, chance: FastRandom) -> Values | None:
        drawn: Values = ()
        for _ in self.verb.parts:
            values = self.range_after(drawn)
            if not values:
                return None
            if isinstance(values, Subsets):
                drawn += (values.draw(chance),)
            else:
                drawn += (values[chance.below(len(values))],)
        return drawn

    def _in_order(self, before: Values) -> Iterator[Values | None]:
        """Yield once for each value of each part, so that dead ends count as work too."""
        for value in self.range_after(before):
            if len(before) + 1 == len(self.verb.parts):
                yield (*before, value)
            else:
                yield None
                yield from self._in_order((*before, value))


def _count(values: Sequence[Any] | Subsets) -> int:
    """A part with too many subsets makes its move too big, whatever the other parts offer."""
    if not isinstance(values, Subsets):
        return len(values)
    count = values.count()
    return count if count <= limits.SUBSETS else limits.CHOICES + 1


def most_searched(verb: MoveType) -> int:
    """A move from any cell to any other of a 19×19 board is searched to its end."""
    has_two_cells = sum(isinstance(part.type, CellType) for part in verb.parts) > 1
    return limits.SEARCHED_CELLS if has_two_cells else limits.SEARCHED


def may_be_big(verb: MoveType) -> bool:
    """Whether it could ever have too many candidates. A move with clauses is always listed."""
    most = 1
    for part in verb.parts:
        most *= part.most_values
    has_steps = len(verb.parts) > 1 or any(isinstance(p.type, CardsType) for p in verb.parts)
    return most > limits.CHOICES and has_steps and not verb.clauses[0].step


def sampled_types(moves: Iterable[Move]) -> list[MoveType]:
    """The types of move that these hold only a sample of."""
    return list(dict.fromkeys(move.type for move in moves if type(move) is SampledMove))


def legal_moves_of(verb: MoveType, game: Any, seat: Seat) -> Iterable[Move]:
    """All the legal moves of one type, or a sample of them if it has too many candidates."""
    if not may_be_big(verb):
        return verb.legal(game, seat)
    candidates = Candidates(verb, game, seat)
    if (listed := candidates.listed()) is None:
        return [SampledMove(verb, values) for values in candidates.sample()]
    return [Move(verb, values) for values in listed if candidates.is_legal(values)]


def some_candidates(verb: MoveType, game: Any, seat: Seat) -> Iterable[Values]:
    """Every candidate, legal or not. If there are too many, the sample of the legal ones."""
    if not may_be_big(verb):
        return combinations(verb.parts, game, seat)
    candidates = Candidates(verb, game, seat)
    return candidates.sample() if (listed := candidates.listed()) is None else listed
