"""Encodes moves as short sequences of actions, so 15,000 possible moves need only 54 actions."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.seats import SEATS
from kibitz.engine.model.fields import Field
from kibitz.engine.model.items import ItemType
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.parts import MovePart
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.steps import NO_STEPS, Step, Steps, listed_moves
from kibitz.engine.model.types import CardsType, IntType, SeatType, StrType, TupleType, ValueType

ActionSequence = tuple[int, ...]
_Place = tuple[int, int]  # a part's number, and the number of an item in it

_MAX_LISTED = 1_000  # A constant range of up to this many numbers gets an action for each.
_DIGITS = [
    digit * 10**place for place in range(1, len(str(limits.NUMBER))) for digit in range(1, 10)
]
_DONE, _MINUS = "(done)", "(minus)"


class ActionEncoder:
    """Each part of each verb has its own actions, and a verb with no parts has one."""

    def __init__(self, spec: GameSpec, players: int) -> None:
        self.names: list[str] = []
        self.cells: dict[int, Cell] = {}  # by action, for those that name one
        self._numbers: dict[tuple[MoveType, _Place, Any], int] = {}
        for verb in spec.clauses:
            if not verb.parts:
                self._add(verb, (0, 0), None, verb.name)
            for index, part in enumerate(verb.parts):
                is_alone = len(verb.parts) == len(part.scalars) == 1 and not verb.is_built_in
                for item, (name, kind) in enumerate(part.scalars):
                    label = verb.name if is_alone else f"{verb.name} {name}"
                    for token in _all_tokens(part, kind, spec, players):
                        more = "+" if _uses_digits(part, kind) and token in _DIGITS else ""
                        self._add(verb, (index, item), token, f"{label} {part.spell(token)}{more}")

    def _add(self, verb: MoveType, place: _Place, token: Any, name: str) -> None:
        self._numbers[verb, place, token] = len(self.names)
        if isinstance(token, Cell):
            self.cells[len(self.names)] = token
        self.names.append(name)

    def encode(self, move: Move) -> ActionSequence:
        """No move's sequence is the start of another's."""
        return tuple(action for clause in move.clauses for action in self._encode_clause(clause))

    def encode_step(self, step: Step) -> ActionSequence:
        """The actions for the parts that are settled, and then for the cards picked so far."""
        verb, count = step.type.clauses[0], len(step.values)
        picked = (self._numbers[verb, (count, 0), card] for card in step.picked)
        return (*self._encode_clause(Move(verb, step.values)), *picked)

    def _encode_clause(self, clause: Move) -> Iterator[int]:
        verb = clause.type
        if not verb.parts:
            yield self._numbers[verb, (0, 0), None]
        for index, (part, value) in enumerate(zip(verb.parts, clause.values, strict=False)):
            items = value if isinstance(part.type, TupleType) else [value]
            for item, (_, kind) in enumerate(part.scalars):
                for token in _tokens_of(part, kind, items[item]):
                    yield self._numbers[verb, (index, item), token]


class MoveBuilder:
    """Narrows one seat's legal moves, an action at a time, until only one is left.

    A big move has a builder for each of its steps, so the cards of a set may come in any order.
    """

    def __init__(
        self, actions: ActionEncoder, legal: Sequence[Move], steps: Steps = NO_STEPS
    ) -> None:
        self.taken: ActionSequence = actions.encode_step(steps.begun) if steps.begun else ()
        self._candidates: dict[ActionSequence, Move | Step] = {
            actions.encode(move): move for move in listed_moves(legal, steps)
        }
        for step in steps.offered:
            whole, taken = actions.encode_step(step), self.taken
            added = Counter(whole) - Counter(taken) if step.picked else whole[len(taken) :]
            self._candidates[(*taken, *added)] = step

    @property
    def moves(self) -> list[Move]:
        """The whole moves that are still open."""
        return [one for one in self._candidates.values() if isinstance(one, Move)]

    @property
    def legal_actions(self) -> set[int]:
        return {seq[len(self.taken)] for seq in self._candidates}

    def take(self, action: int) -> Move | Step | None:
        """Take a legal action, and then any that is forced. Return the one move or step left."""
        depth = len(self.taken)
        self._candidates = {seq: m for seq, m in self._candidates.items() if seq[depth] == action}
        if len(self._candidates) == 1:
            ((self.taken, move),) = self._candidates.items()
            return move
        self.taken += (action,)
        first, *others = self.legal_actions
        return None if others else self.take(first)


def _uses_digits(part: MovePart, kind: ValueType) -> bool:
    """Whether it is a number whose range is long, or changes during play, or is in a tuple."""
    if not isinstance(kind, IntType):
        return False
    source = part.source
    if kind is not part.type or isinstance(kind, ItemType):
        return True
    if isinstance(source, Field) or callable(source):
        return True
    return len(source or ()) > _MAX_LISTED


def _all_tokens(part: MovePart, kind: ValueType, spec: GameSpec, players: int) -> Sequence[Any]:
    if isinstance(kind, CardsType):
        return [*dict.fromkeys(spec.cards), _DONE]
    if isinstance(kind, SeatType):
        return SEATS[:players]
    if _uses_digits(part, kind):
        return [*range(10), *_DIGITS, _MINUS]
    if isinstance(kind, IntType):
        return sorted(set(part.source))  # type: ignore[arg-type]
    if isinstance(kind, StrType) and not (
        kind is part.type and isinstance(part.source, Collection)
    ):
        return [*kind.values, *map(_hex_token, "0123456789abcdef"), _DONE]
    return getattr(kind, "values", (False, True))


def _tokens_of(part: MovePart, kind: ValueType, value: Any) -> Sequence[Any]:
    """A set of cards is split into its cards in order, and 305 into 300 and then 5.

    A string that the game's files do not have is spelt out, in the hex digits of its UTF-8.
    """
    if isinstance(kind, CardsType):
        return [*value, _DONE]
    if isinstance(kind, StrType) and value not in kind.values:
        return [*map(_hex_token, value.encode().hex()), _DONE]
    if not _uses_digits(part, kind):
        return [value]
    *higher, units = [int(digit) * 10**at for at, digit in enumerate(str(abs(value))[::-1])][::-1]
    return [*[_MINUS] * (value < 0), *filter(None, higher), units]


def _hex_token(digit: str) -> str:
    return f"(hex {digit})"
