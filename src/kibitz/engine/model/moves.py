"""Declaring moves. A move is a verb and typed parts, and one method gives its checks and effect."""

from __future__ import annotations

import functools
import inspect
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, overload

from kibitz.engine import limits
from kibitz.engine.analysis.preconditions import split_method
from kibitz.engine.analysis.source import error_at_function, error_at_line, tree_of
from kibitz.engine.components.seats import Seat
from kibitz.engine.errors import RulesError
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.fields import Field, FieldDeclaration
from kibitz.engine.model.items import ItemType
from kibitz.engine.model.parts import MovePart, combinations, first_line, spell_parts
from kibitz.engine.model.ranges import RangeMethodError, declared_parts

_Method = TypeVar("_Method", bound=Callable[..., Any])
MARK = "__kibitz_move__"


@overload
def move(method: _Method, /) -> _Method: ...
@overload
def move(
    *, last_resort: bool = False, step: str = "", announced: bool = False, **ranges: object
) -> Callable[[_Method], _Method]: ...
def move(method: Any = None, /, *, last_resort: bool = False, step: str = "", **ranges: Any) -> Any:
    """Make a method a move. It takes the seat, then the move's parts.

    Each keyword gives a part's range: a field, a constant, or a method that takes the seat
    and any of the parts before it.
    The method forbids a move by raising IllegalMove before it changes anything. A `last_resort`
    is legal only when nothing else is. Methods that name a `step` are clauses: a move is one
    clause for each step, as in `strike Brisk 2; arm`. Everyone learns the whole of a move that is
    `announced`, with all its parts.
    """

    def mark(method: _Method) -> _Method:
        setattr(method, MARK, (last_resort, step, ranges))
        return method

    return mark(method) if method else mark


@dataclass(frozen=True, eq=False)
class MoveType:
    number: int
    method: FunctionType
    parts: tuple[MovePart, ...]
    last_resort: bool
    check: Callable[..., str | None] | None  # It returns why a move is illegal.
    effect: Callable[..., Any]  # A compound move runs the effect of each clause in turn.
    lapse_check: Callable[..., object] | None = None  # See `SplitMethod`.
    step: str = ""
    announced: bool = False  # whether everyone learns its parts; for a compound move, all of them

    @classmethod
    def declared(
        cls,
        number: int,
        method: FunctionType,
        reachable: Sequence[object],
        fields: Mapping[FieldDeclaration, Field],
        known: Constants,
        seat_names: tuple[str, ...],
    ) -> MoveType:
        last_resort, step, ranges = getattr(method, MARK)
        written = inspect.unwrap(method)
        if inspect.isgeneratorfunction(written) or inspect.isasyncgenfunction(written):
            raise error_at_function(
                written,
                "a move can't `yield`; to ask for a choice inside a move, make it an `async def` "
                "and write `await self.choose(...)`",
            )
        tree, file = tree_of(method), method.__code__.co_filename
        ranges, announced = dict(ranges), False
        if "announced" not in inspect.signature(method).parameters:  # If it is, this is its range.
            announced = ranges.pop("announced", False)
        try:
            if not isinstance(announced, bool):
                raise RulesError("`announced` is True or False")
            if not isinstance(step, str):
                raise RulesError("@move keeps `step` for a step's name; call the part `steps`")
            parts = declared_parts(method, ranges, fields, known, seat_names)
        except RangeMethodError as error:
            raise RulesError(*error.args) from None
        except RulesError as error:
            raise error_at_line(file, tree.lineno, error) from None
        split = split_method(method, reachable)
        return cls(number, method, parts, last_resort, *split, step, announced)

    @functools.cached_property
    def take_apart(self) -> Callable[[Move], tuple[str, tuple[Move, ...]]]:
        """A cached function for a move's text and clauses, since the same moves come often."""
        if any(isinstance(part.type, ItemType) for part in self.parts):
            return _text_and_clauses  # Equal items may be spelt differently.
        return functools.lru_cache(maxsize=1024)(_text_and_clauses)

    @functools.cached_property
    def name(self) -> str:
        return self.method.__name__.replace("_", " ").strip()

    @property
    def clauses(self) -> tuple[MoveType, ...]:
        return (self,)

    def by_clause(self, values: Sequence[Any]) -> list[tuple[MoveType, tuple[Any, ...]]]:
        """Each clause, with its share of the parts."""
        rest = iter(values)
        return [(one, tuple(itertools.islice(rest, len(one.parts)))) for one in self.clauses]

    @property
    def is_built_in(self) -> bool:
        """Whether Kibitz supplies it, to answer a choice that a coroutine is waiting for."""
        return any(clause is not self and clause.is_built_in for clause in self.clauses)

    @functools.cached_property
    def about(self) -> str:
        return first_line(self.method)

    @property
    def usage(self) -> str:
        names = (f"{part.separator} {part.name.upper()}".lstrip() for part in self.parts)
        return " ".join([self.name, *names])

    @functools.cached_property
    def names_records(self) -> bool:
        return any(part.record for part in self.parts)

    def arguments(self, game: Any, seat: Seat, values: Sequence[Any]) -> Sequence[Any]:
        """The parts as the rules take them. Call this before the move has changed anything."""
        if not self.names_records:
            return values
        pairs = enumerate(zip(self.parts, values, strict=True))
        return [part.argument(game, seat, one, tuple(values[:at])) for at, (part, one) in pairs]

    def objection(self, game: Any, seat: Seat, values: Sequence[Any]) -> str | None:
        """Why the method's checks forbid these values, which are in range."""
        return self.check(game, seat, *self.arguments(game, seat, values)) if self.check else None

    def legal(self, game: Any, seat: Seat) -> Iterator[Move]:
        for count, values in enumerate(combinations(self.parts, game, seat)):
            if count == limits.CHOICES:
                raise RulesError(f"`{self.name}` offers more than {limits.CHOICES:,} moves at once")
            if self.check is None or self.objection(game, seat, values) is None:
                yield Move(self, values)

    def refusal(self, game: Any, seat: Seat, values: tuple[Any, ...]) -> str | None:
        for index, part in enumerate(self.parts):
            if reason := part.refusal(game, seat, values[index], values[:index]):
                return reason
        return self.objection(game, seat, values)


@dataclass(frozen=True, eq=False)
class CompoundMove(MoveType):
    """A type of move that has a clause for each step. They are checked apart and run in order."""

    joined: tuple[MoveType, ...] = ()

    @classmethod
    def of(cls, number: int, clauses: tuple[MoveType, ...]) -> CompoundMove:
        def check(game: Any, seat: Seat, *values: Any) -> str | None:
            given = verb.by_clause(values)
            reasons = (one.check(game, seat, *own) for one, own in given if one.check)
            return next((reason for reason in reasons if reason is not None), None)

        parts = tuple(part for clause in clauses for part in clause.parts)
        last_resort, checked = any(c.last_resort for c in clauses), any(c.check for c in clauses)
        method = clauses[0].method
        verb = cls(
            number,
            method,
            parts,
            last_resort,
            check if checked else None,
            method,
            announced=all(clause.announced for clause in clauses),
            joined=clauses,
        )
        return verb

    @property
    def name(self) -> str:
        return self.joined[0].name  # This name is made public, and later clauses may be secret.

    @property
    def clauses(self) -> tuple[MoveType, ...]:
        return self.joined


class Move(NamedTuple):
    type: MoveType
    values: tuple[Any, ...]

    def __str__(self) -> str:
        return self.type.take_apart(self)[0]

    @property
    def clauses(self) -> tuple[Move, ...]:
        """A move of one step is its own clause."""
        return self.type.take_apart(self)[1] if isinstance(self.type, CompoundMove) else (self,)


class Decision(NamedTuple):
    """What the rules have asked for: which seats must move, and the types of move open to them."""

    seats: tuple[Seat, ...]
    move_types: tuple[MoveType, ...]
    then: Callable[[Any], None] | None  # If the moves are sealed, this method runs after them.
    prompt: str
    first: Seat | None = None  # If it offers reactions, this seat's has priority.


def _text_and_clauses(move: Move) -> tuple[str, tuple[Move, ...]]:
    """Return a move's text and its clauses."""
    if not isinstance(move.type, CompoundMove):
        return f"{move.type.name} {spell_parts(move.type.parts, move.values)}".strip(), (move,)
    clauses = tuple(itertools.starmap(Move, move.type.by_clause(move.values)))
    return "; ".join(map(str, clauses)), clauses


def clauses_of(moves: Iterable[Move]) -> list[Move]:
    """Each different clause once, in the order of their verbs."""
    found = dict.fromkeys(clause for move in moves for clause in move.clauses)
    return sorted(found, key=lambda clause: clause.type.number)
