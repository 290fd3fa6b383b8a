"""The types of value that a field, an option or a part of a move can hold."""

import types
import typing
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any, Literal

from kibitz.engine import limits
from kibitz.engine.components.cards import Card, CardGroup, Cards, contents, unmarked
from kibitz.engine.components.seats import PER_SEAT, SEATS, Seat
from kibitz.engine.components.zones import Hand, Pile
from kibitz.engine.errors import RulesError
from kibitz.util.text import listed


@dataclass(frozen=True)
class ValueType:
    """A type of value. Its `str` completes the sentence "it must be ..."."""

    def fit(self, value: Any, players: int) -> Any:
        """Return the value as it is stored. Raise ValueError if it is not of this type."""
        raise ValueError

    def default(self) -> Any:
        return None


@dataclass(frozen=True)
class IntType(ValueType):
    low: int = -limits.NUMBER
    high: int = limits.NUMBER

    def fit(self, value: Any, players: int) -> int:
        if isinstance(value, int) and self.low <= value <= self.high:
            return int(value)
        raise ValueError

    def default(self) -> int:
        return min(max(0, self.low), self.high)

    def __str__(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"


@dataclass(frozen=True)
class BoolType(ValueType):
    def fit(self, value: Any, players: int) -> bool:
        if isinstance(value, bool):
            return value
        raise ValueError

    def default(self) -> bool:
        return False

    def __str__(self) -> str:
        return "True or False"


@dataclass(frozen=True)
class SeatType(ValueType):
    def fit(self, value: Any, players: int) -> Seat:
        if isinstance(value, int) and 0 <= value < players:
            return SEATS[value]
        raise ValueError

    def default(self) -> Seat:
        return SEATS[0]

    def __str__(self) -> str:
        return "a seat at this table"


@dataclass(frozen=True)
class ChoiceType(ValueType):
    """One of a few constants: the words of a Literal, or the members of an Enum."""

    values: tuple[Any, ...]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ChoiceType) or type(other) is not type(self):
            return NotImplemented
        return self.values == other.values and all(
            map(indistinguishable, self.values, other.values)
        )

    def fit(self, value: Any, players: int) -> Any:
        return self.values[self.values.index(value)]

    def default(self) -> Any:
        return self.values[0]

    def __str__(self) -> str:
        return listed(map(spelling, self.values), "or")


@dataclass(frozen=True)
class CardType(ChoiceType):
    def fit(self, value: Any, players: int) -> Any:
        return super().fit(unmarked(value), players)

    def __str__(self) -> str:
        return "a card"


@dataclass(frozen=True)
class CardsType(ValueType):
    """A set of cards as a value, such as a part of a move."""

    def __str__(self) -> str:
        return "a set of cards"


@dataclass(frozen=True)
class OptionalType(ValueType):
    inner: ValueType

    def fit(self, value: Any, players: int) -> Any:
        return None if value is None else self.inner.fit(value, players)

    def __str__(self) -> str:
        return f"{self.inner}, or None"


@dataclass(frozen=True)
class ZoneType(ValueType):
    """A Pile if ordered, else a Hand."""

    ordered: bool

    def __str__(self) -> str:
        return "a Pile" if self.ordered else "a Hand"


@dataclass(frozen=True)
class ListType(ValueType):
    item: ValueType
    size: int  # the most items
    per_seat: bool = False

    @property
    def fixed(self) -> bool:
        """Whether its length never changes."""
        return self.per_seat or isinstance(self.item, ZoneType | ListType)

    def __str__(self) -> str:
        return "a list"


def indistinguishable(one: object, other: object) -> bool:
    """Whether two equal values are the same in type and spelling too. IntEnums may not be."""
    return one is other or (type(one) is type(other) and repr(one) == repr(other))


def holds_cards(kind: ValueType) -> bool:
    return holds_cards(kind.item) if isinstance(kind, ListType) else isinstance(kind, ZoneType)


def choices_in(kind: ValueType) -> tuple[Any, ...]:
    """The constants that a value of this type, or its items, may be."""
    if isinstance(kind, ListType | OptionalType):
        return choices_in(kind.item if isinstance(kind, ListType) else kind.inner)
    return kind.values if isinstance(kind, ChoiceType) else ()


def type_of(annotation: Any, cards: Cards, between: tuple[int, int] | None = None) -> ValueType:
    """Return the type that an annotation declares. Lists get their sizes in `fields`."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated and PER_SEAT in arguments:
        (item,) = typing.get_args(arguments[0])
        return ListType(type_of(item, cards, between), 0, per_seat=True)
    if origin is list:
        return ListType(type_of(arguments[0], cards, between), 0)
    if origin in (typing.Union, types.UnionType) and arguments[1:] == (type(None),):
        kind = type_of(arguments[0], cards, between)
        if isinstance(kind, IntType | BoolType | SeatType | ChoiceType):
            return OptionalType(kind)
    if annotation is int:
        match between:
            case None:
                return IntType()
            case (int(low), int(high)) if -limits.NUMBER <= low <= high <= limits.NUMBER:
                return IntType(low, high)
        raise RulesError("`between` is the least and the most, as in between=(1, 6)")
    if between:
        raise RulesError("`between` is for whole numbers")
    if origin is Literal:
        return ChoiceType(arguments)
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return ChoiceType(tuple(annotation))
    if annotation in (Card, Cards, Hand, Pile) and not cards:
        raise RulesError("the game has no cards; add cards=... to its class line")
    simple = {
        bool: BoolType(),
        Seat: SeatType(),
        Card: CardType(tuple(dict.fromkeys(cards))),
        Cards: CardsType(),
        Hand: ZoneType(ordered=False),
        Pile: ZoneType(ordered=True),
    }
    if annotation in simple:
        return simple[annotation]
    raise RulesError(
        f"{getattr(annotation, '__name__', annotation)} can't be used here; use int, bool, Seat, "
        "Card, a Literal or an Enum, Hand, Pile, or a list or PerSeat of those"
    )


def spelling(value: object) -> str:
    """A value as it is typed in a move or an option."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Seat):
        return str(value + 1)
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    return str(value)


PLAIN = frozenset({int, str, bool, type(None)})  # JSON has these as they are


def to_json(value: object) -> Any:
    """A field's value in JSON's terms, with cards by name and seats from 0."""
    if type(value) in PLAIN:
        return value
    if isinstance(value, Card):
        return value.name
    if isinstance(value, CardGroup):
        return [card and card.name for card in contents(value)]
    if isinstance(value, list | tuple):
        return [item if type(item) in PLAIN else to_json(item) for item in value]
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, int) and not isinstance(value, Enum):
        return int(value)
    return spelling(value)
