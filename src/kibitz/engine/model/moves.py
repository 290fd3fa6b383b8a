"""Declaring moves. A move is a verb and typed parts, and one method gives its checks and effect."""

from __future__ import annotations

import ast
import functools
import inspect
import itertools
import typing
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, overload

from kibitz.engine import limits
from kibitz.engine.analysis.preconditions import split_method
from kibitz.engine.analysis.source import definition_of, error_at_function, error_at_line, tree_of
from kibitz.engine.components.cards import CardGroup, Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.errors import RulesError
from kibitz.engine.model.fields import Field, FieldDeclaration
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CardType,
    ChoiceType,
    IntType,
    SeatType,
    ValueType,
    spelling,
    type_of,
)
from kibitz.util.text import listed

_Method = TypeVar("_Method", bound=Callable[..., None])
MARK = "__kibitz_move__"


@overload
def move(method: _Method, /) -> _Method: ...
@overload
def move(
    *, last_resort: bool = False, step: str = "", announced: bool = False, **ranges: object
) -> Callable[[_Method], _Method]: ...
def move(method: Any = None, /, *, last_resort: bool = False, step: str = "", **ranges: Any) -> Any:
    """Make a method a move. It takes the seat, then the move's parts.

    Each keyword gives a part's range: a field, a method that takes the seat, or a constant.
    The method forbids a move by raising IllegalMove before it changes anything. A `last_resort`
    is legal only when nothing else is. Methods that name a `step` are clauses: a move is one
    clause for each step, as in `strike Brisk 2; arm`. Everyone learns the whole of a move that is
    `announced`, with all its parts.
    """

    def mark(method: _Method) -> _Method:
        setattr(method, MARK, (last_resort, step, ranges))
        return method

    return mark(method) if method else mark


@dataclass(frozen=True)
class MovePart:
    name: str
    type: ValueType
    source: Field | FunctionType | Collection[Any] | None  # None: every seat
    seat_names: tuple[str, ...] = ()

    def spell(self, value: Any) -> str:
        named = self.seat_names and isinstance(value, Seat)
        return self.seat_names[value] if named else spelling(value)

    def candidates(self, game: Any, seat: Seat) -> Collection[Any]:
        source = self.source
        if isinstance(source, Field):
            value = getattr(game, source.name)
            found: Collection[Any] = value[seat] if source.per_seat else value
        elif isinstance(source, FunctionType):
            found = source(game, seat)
        else:
            found = game.seats if source is None else source
        if isinstance(found, range | CardGroup):
            return found
        return list(itertools.islice(found, limits.STEPS))  # it may be endless

    @functools.cached_property
    def offers_by_position(self) -> bool:
        """Whether the range may take cards from a pile by position, as `self.row[:2]` does."""
        if not (isinstance(self.type, CardType) and isinstance(self.source, FunctionType)):
            return False
        try:
            nodes = list(ast.walk(definition_of(self.source)))
        except RulesError:
            return False
        seat = self.source.__code__.co_varnames[1:2]
        indices = (ast.unparse(node.slice) for node in nodes if isinstance(node, ast.Subscript))
        names = (node.attr for node in nodes if isinstance(node, ast.Attribute))
        return "top" in names or any(index not in seat for index in indices)

    def as_offered(self, game: Any, seat: Seat, value: Any) -> Any:
        """Return the very copy of a card that the range offers, or the last of several."""
        if not (self.offers_by_position and isinstance(self.source, FunctionType)):
            return value
        return [value, *(one for one in self.source(game, seat) if one == value)][-1]

    def values(self, game: Any, seat: Seat) -> list[Any]:
        """List each candidate once, in the form that the method will be given it."""
        found = self.candidates(game, seat)
        if len(found) > limits.CHOICES:
            raise RulesError(f"`{self.name}` has more than {limits.CHOICES:,} values")
        if isinstance(self.type, CardsType):
            return list(dict.fromkeys(map(Cards, found)))
        try:
            return [self.type.fit(value, game.players) for value in dict.fromkeys(found)]
        except ValueError:
            why = f"each value of `{self.name}` must be {self.type}"
            if isinstance(self.source, FunctionType):
                raise error_at_function(self.source, why) from None
            raise RulesError(why) from None

    def refusal(self, game: Any, seat: Seat, value: Any) -> str | None:
        """Why this value is out of range, if it is."""
        found = self.candidates(game, seat)
        if value in found:
            return None
        source = self.source
        if isinstance(source, Field):
            return f"{value} is not in {'your' if source.per_seat else 'the'} {source.label}"
        if isinstance(found, range) and len(found) > 2:
            steps = f", in steps of {found.step:,}" if found.step != 1 else ""
            return f"the {self.name} must be from {found[0]:,} to {found[-1]:,}{steps}"
        if isinstance(source, FunctionType) and source.__doc__ and not isinstance(found, range):
            wanted = _first_line(source).removesuffix(".")
            return f"you need {wanted[0].lower()}{wanted[1:]}"
        if not found:
            return f"there {'are' if self.name.endswith('s') else 'is'} no {self.name} to choose"
        return f"the {self.name} must be {listed(map(self.spell, self.values(game, seat)), 'or')}"


@dataclass(frozen=True, eq=False)
class MoveType:
    number: int
    method: FunctionType
    parts: tuple[MovePart, ...]
    last_resort: bool
    check: Callable[..., str | None] | None  # It returns why a move is illegal.
    effect: Callable[..., None]  # A compound move runs the effect of each clause in turn.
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
        cards: Cards,
        seat_names: tuple[str, ...],
    ) -> MoveType:
        last_resort, step, ranges = getattr(method, MARK)
        tree, file = tree_of(method), method.__code__.co_filename
        ranges, announced = dict(ranges), False
        if "announced" not in inspect.signature(method).parameters:  # If it is, this is its range.
            announced = ranges.pop("announced", False)
        try:
            if not isinstance(announced, bool):
                raise RulesError("`announced` is True or False")
            if not isinstance(step, str):
                raise RulesError("@move keeps `step` for a step's name; call the part `steps`")
            parts = tuple(
                replace(part, seat_names=seat_names)
                for part in _parts(method, ranges, fields, cards)
            )
        except RulesError as error:
            raise error_at_line(file, tree.lineno, error) from None
        split = split_method(method, reachable)
        return cls(number, method, parts, last_resort, *split, step, announced)

    @functools.cached_property
    def take_apart(self) -> Callable[[Move], tuple[str, tuple[Move, ...]]]:
        """A cached function for a move's text and clauses, since the same moves come often."""
        return functools.lru_cache(maxsize=1024)(_text_and_clauses)

    @functools.cached_property
    def name(self) -> str:
        return self.method.__name__.replace("_", " ").strip()

    @property
    def clauses(self) -> tuple[MoveType, ...]:
        return (self,)

    @functools.cached_property
    def about(self) -> str:
        return _first_line(self.method)

    @property
    def usage(self) -> str:
        return " ".join([self.name, *(part.name.upper() for part in self.parts)])

    def legal(self, game: Any, seat: Seat) -> Iterator[Move]:
        ranges = [part.values(game, seat) for part in self.parts]
        for count, values in enumerate(itertools.product(*ranges)):
            if count == limits.CHOICES:
                raise RulesError(f"`{self.name}` offers more than {limits.CHOICES:,} moves at once")
            if self.check is None or self.check(game, seat, *values) is None:
                yield Move(self, values)

    def refusal(self, game: Any, seat: Seat, values: tuple[Any, ...]) -> str | None:
        for part, value in zip(self.parts, values, strict=True):
            if reason := part.refusal(game, seat, value):
                return reason
        return self.check(game, seat, *values) if self.check else None


@dataclass(frozen=True, eq=False)
class CompoundMove(MoveType):
    """A type of move that has a clause for each step. They are checked apart and run in order."""

    joined: tuple[MoveType, ...] = ()

    @classmethod
    def of(cls, number: int, clauses: tuple[MoveType, ...]) -> CompoundMove:
        def check(game: Any, seat: Seat, *values: Any) -> str | None:
            given = Move(verb, values).clauses
            reasons = (one.type.check(game, seat, *one.values) for one in given if one.type.check)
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


def _text_and_clauses(move: Move) -> tuple[str, tuple[Move, ...]]:
    """Return a move's text and its clauses."""
    if not isinstance(move.type, CompoundMove):
        spelt = map(MovePart.spell, move.type.parts, move.values)
        return " ".join([move.type.name, *spelt]).strip(), (move,)
    values = iter(move.values)
    clauses = tuple(
        Move(verb, tuple(itertools.islice(values, len(verb.parts)))) for verb in move.type.joined
    )
    return "; ".join(map(str, clauses)), clauses


def clauses_of(moves: Iterable[Move]) -> list[Move]:
    """Each different clause once, in the order of their verbs."""
    found = dict.fromkeys(clause for move in moves for clause in move.clauses)
    return sorted(found, key=lambda clause: clause.type.number)


def _first_line(function: FunctionType) -> str:
    return (inspect.getdoc(function) or "").partition("\n")[0]


def _parts(
    method: FunctionType,
    ranges: Mapping[str, Any],
    fields: Mapping[FieldDeclaration, Field],
    cards: Cards,
) -> tuple[MovePart, ...]:
    names = list(inspect.signature(method).parameters)
    if len(names) < 2:
        raise RulesError(f"a move takes the seat that makes it: def {method.__name__}(self, seat)")
    if stray := set(ranges) - set(names[2:]):
        raise RulesError(f"{method.__name__} has no part named {listed(sorted(stray))}")
    hints = typing.get_type_hints(method)
    parts = []
    for name in names[2:]:
        kind = type_of(hints[name], cards) if name in hints else None
        if not isinstance(kind, IntType | BoolType | SeatType | ChoiceType | CardsType):
            raise RulesError(f"annotate `{name}` as Card, Cards, Seat, int, a Literal or an Enum")
        source = ranges.get(name)
        if isinstance(source, FieldDeclaration):
            source = fields[source]
        elif isinstance(source, FunctionType):
            if source.__name__ == "<lambda>":
                raise RulesError(f"give `{name}` a method of the game as its range, not a lambda")
        elif isinstance(source, Iterator):  # It could be read only once.
            source = list(source)
        elif isinstance(source, str):
            raise RulesError(f"name a range without quotes, as in @move({name}={source})")
        elif source is None and isinstance(kind, BoolType | ChoiceType):
            source = kind.values if isinstance(kind, ChoiceType) else (False, True)
        elif source is None and not isinstance(kind, SeatType):
            raise RulesError(f"say what `{name}` may be, as in @move({name}=...)")
        parts.append(MovePart(name, kind, source))
    return tuple(parts)
