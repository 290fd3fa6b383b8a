"""Choosing a big move a step at a time. A step adds one part, or one card of a set."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Cards
from kibitz.engine.components.subsets import Subsets
from kibitz.engine.model.big_moves import Candidates, most_searched
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.parts import MovePart, Values, spell_parts
from kibitz.engine.model.types import CardsType

MORE = " ..."  # The text of a move that is not yet whole ends in this.
DONE = "done"  # People type this to close a set of cards.
NO_CARDS = Cards()
_TRIES_A_STEP = 4  # Beyond the limit on a search, each step may try this many candidates.
_Tries = Iterator[Values | None]  # None is a try that came to no candidate.


@dataclass(frozen=True)
class Step:
    """A move as far as it has been chosen, which may be to its end."""

    type: MoveType
    values: Values = ()  # the parts that are settled
    picked: Cards = NO_CARDS  # the cards so far of the next part, if that is a set
    example: Values | None = field(default=None, compare=False)  # a legal move that begins so

    def __str__(self) -> str:
        if self.is_whole:
            return str(self.move)
        if self.picked:
            return f"{self.stem} {self.picked}{MORE}"
        after_set = self.values and isinstance(self.values[-1], Cards)
        name = "" if self.part.separator or not after_set else f" {self.part.label}"
        return f"{self.stem}{name}{MORE}"

    @property
    def is_whole(self) -> bool:
        return len(self.values) == len(self.type.parts)

    @property
    def move(self) -> Move:
        return Move(self.type, self.values)

    @property
    def part(self) -> MovePart:
        """The part that is being chosen."""
        return self.type.parts[len(self.values)]

    @property
    def stem(self) -> str:
        """The text that comes before the part that is being chosen."""
        settled = spell_parts(self.type.parts, self.values).strip()
        return " ".join(filter(None, [self.type.name, settled, self.part.separator]))

    def begins(self, values: Values) -> bool:
        """Whether the whole move with these parts begins in this way."""
        count = len(self.values)
        return values[:count] == self.values and (not self.picked or self.picked <= values[count])

    def towards(self, values: Values) -> list[Step]:
        """The next steps that lead to a whole move which begins in this way."""
        value = values[len(self.values)]
        if isinstance(value, Cards) and value != self.picked:
            return [self._adding(card) for card in dict.fromkeys(value - self.picked)]
        return [self._settling(value)]

    def added_to(self, before: Step) -> str:
        """What this step adds to the one before it, as a person types it."""
        if self.picked:
            return str(self.picked - before.picked)
        if isinstance(self.values[-1], Cards):
            return DONE if self.values[-1] else before.part.nothing or "nothing"
        return before.part.spell(self.values[-1])

    def _adding(self, card: Any) -> Step:
        return Step(self.type, self.values, Cards([*self.picked, card]))

    def _settling(self, value: Any) -> Step:
        return Step(self.type, (*self.values, value))


class Steps(NamedTuple):
    """Where one seat has got to in a big move, and how it may go on."""

    begun: Step | None = None
    offered: Sequence[Step] = ()  # With nothing begun, these are each big move's first steps.
    verbs: Sequence[MoveType] = ()  # the big moves that are open to it

    @property
    def examples(self) -> list[Move]:
        """A legal move for each step that is on offer."""
        return [Move(step.type, step.example or ()) for step in self.offered]


NO_STEPS = Steps()


def listed_moves(legal: Sequence[Move], steps: Steps) -> list[Move]:
    """The moves that are offered whole, beside these steps."""
    return [] if steps.begun else [move for move in legal if move.type not in steps.verbs]


class StepFinder:
    """Finds the steps that a legal move begins with, by looking for such a move."""

    def __init__(self, candidates: Candidates, sample: Sequence[Move]) -> None:
        self._candidates = candidates
        self._sample = [move.values for move in sample if move.type is candidates.verb]

    def confirmed(self, step: Step) -> Step | None:
        """Return the step with an example, if one is found. Its parts must be in range."""
        tries = zip(self._tries(step), range(most_searched(step.type)), strict=False)
        legal = (one for one, _ in tries if one is not None and self._candidates.is_legal(one))
        example = next(filter(step.begins, self._sample), None) or next(legal, None)
        return None if example is None else replace(step, example=example)

    def after(self, begun: Step) -> list[Step]:
        """The steps that can follow. They take turns to search, until the limit is reached."""
        examples: dict[Step, Values | None] = dict.fromkeys(self._conceivable(begun))

        def learn(values: Values) -> None:
            for step in begun.towards(values):
                if step in examples and examples[step] is None:
                    examples[step] = values

        for known in filter(begun.begins, filter(None, [begun.example, *self._sample])):
            learn(known)
        searches = deque((step, self._tries(step)) for step in examples)
        for _ in range(most_searched(begun.type) + _TRIES_A_STEP * len(examples)):
            if not searches:
                break
            step, tries = searches.popleft()
            if examples[step] is None and (values := next(tries, ())) != ():
                searches.append((step, tries))
                if values and self._candidates.is_legal(values):
                    learn(values)
        return [replace(step, example=values) for step, values in examples.items() if values]

    def _conceivable(self, begun: Step) -> list[Step]:
        values, picked = self._candidates.range_after(begun.values), begun.picked
        if not isinstance(begun.part.type, CardsType):
            return [Step(begun.type, (*begun.values, value)) for value in values]
        if isinstance(values, Subsets):
            spare = set(values.pool - picked)
        else:
            spare = {card for cards in values if picked <= cards for card in cards - picked}
        steps = [Step(begun.type, begun.values, picked + Cards([card])) for card in sorted(spare)]
        return steps + [Step(begun.type, (*begun.values, picked))] * (picked in values)

    def _tries(self, step: Step) -> _Tries:
        if step.is_whole:
            yield step.values
            return
        values, picked = self._candidates.range_after(step.values), step.picked
        ways: Iterable[Any] = values
        if isinstance(values, Subsets):
            if not picked <= values.pool:
                return
            rest = Subsets(values.pool - picked, [size - len(picked) for size in values.sizes])
            ways = (picked + more for more in _interleave(map(rest.of_size, rest.sizes)))
        elif picked:
            ways = (cards for cards in values if picked <= cards)
        if len(step.values) + 1 == len(step.type.parts):
            yield from ((*step.values, value) for value in ways)
        else:
            yield None
            yield from _interleave(self._tries(Step(step.type, (*step.values, v))) for v in ways)


def _interleave(sources: Iterator[Iterator[Any]]) -> Iterator[Any]:
    """Take from each in turn, with one more in each round, so that a long one holds none up."""
    active: list[Iterator[Any]] = []
    while True:
        newcomer = next(sources, None)
        turns, active = active if newcomer is None else [*active, newcomer], []
        if not turns:
            return
        for source in turns:
            for item in source:
                active.append(source)
                yield item
                break
