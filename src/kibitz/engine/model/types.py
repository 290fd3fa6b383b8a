"""The types of value that a field, an option or a part of a move can hold."""

import dataclasses
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.ordered_sets import OrderedFrozenSet, OrderedSet
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Cards, unmarked
from kibitz.engine.components.dice import Die
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.model.frozen import new_record
from kibitz.engine.model.spelling import spelling
from kibitz.util.text import listed


@dataclass(frozen=True)
class ValueType:
    """A type of value. Its `str` completes the sentence "it must be ..."."""

    # The die whose faces the values are, if the rules declare one.
    die: Die | None = dataclasses.field(default=None, kw_only=True, compare=False, repr=False)

    def fit(self, value: Any, players: int) -> Any:
        """Return the value as it is stored. Raise ValueError if it is not of this type."""
        raise ValueError

    def default(self) -> Any:
        return None

    @property
    def can_be_empty(self) -> bool:
        """Whether it has a value that stands for nothing, such as 0 or an empty list."""
        kinds = IntType, BoolType, StrType, CellsType, ZoneType, ListType, CollectionType
        return isinstance(self, (*kinds, MappingType))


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
class CellType(ChoiceType):
    """`values` has the cells of all the game's boards."""

    def fit(self, value: Any, players: int) -> Cell:
        if isinstance(value, Cell) and value.board in self.boards:
            return value
        raise ValueError

    @cached_property
    def boards(self) -> tuple[Board, ...]:
        return tuple(dict.fromkeys(cell.board for cell in self.values))

    def __str__(self) -> str:
        return "a cell"


@dataclass(frozen=True)
class CellsType(ValueType):
    def fit(self, value: Any, players: int) -> Cells:
        if isinstance(value, Cells):
            return value
        raise ValueError

    def default(self) -> Cells:
        return Cells()

    def __str__(self) -> str:
        return "a set of cells"


@dataclass(frozen=True)
class StrType(ChoiceType):
    """Any string. `values` has those that the game's files know, with the empty one first."""

    place: str = ""  # the field or attribute that is of this type
    is_made: bool = False  # whether the compiler has seen it given text that is made during play

    def fit(self, value: Any, players: int) -> str:
        if isinstance(value, str) and len(value) <= limits.MOVE_TEXT:
            return str(value)
        raise ValueError

    def __str__(self) -> str:
        return f"text of at most {limits.MOVE_TEXT} characters"


@dataclass(frozen=True)
class CardsType(ValueType):
    """A set of cards as a value, such as a part of a move."""

    def fit(self, value: Any, players: int) -> Cards:
        if isinstance(value, Cards):
            return value
        raise ValueError

    def default(self) -> Cards:
        return Cards()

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


@dataclass(frozen=True, kw_only=True)
class ZoneDictType(ListType):
    """A dict of zones. It has an item for each of its keys, which are fixed."""

    key: ValueType
    keys: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return "a dict"


@dataclass(frozen=True, kw_only=True)
class OnType(ListType):
    """It has an item for each cell of a board, in the board's order."""

    board: Board

    @property
    def fixed(self) -> bool:
        return True

    @cached_property
    def holds_single_values(self) -> bool:
        """Whether what lies on a cell can change only by being replaced."""
        return not (is_compound(self.item) or holds_nested(self.item))

    def __str__(self) -> str:
        return "a board's field"


class Misfit(ValueError):
    """Something inside a nested value is of the wrong type. The message says what."""


Fit = Callable[[ValueType, Any], Any]


@dataclass(frozen=True)
class NestedType(ValueType):
    """A container or a record. While a rule runs, it is one of Python's ordinary values."""

    def rebuilt(self, value: Any, fit: Fit) -> Any:
        """A copy of the value, with `fit` applied to all that it holds."""
        raise ValueError

    def fit(self, value: Any, players: int) -> Any:
        return self.rebuilt(value, lambda kind, item: kind.fit(item, players))


def _inner(what: str, kind: ValueType, value: Any, fit: Fit) -> Any:
    try:
        return fit(kind, value)
    except Misfit:
        raise
    except ValueError:
        raise Misfit(f"{what} must be {kind}") from None


def _require_room(value: Any, size: int) -> None:
    if len(value) > size:
        larger = "; give it a larger size=..." if size < limits.LIST else ""
        raise Misfit(f"there is room for only {size:,} items{larger}")


@dataclass(frozen=True)
class TupleType(NestedType):
    items: tuple[ValueType, ...]
    record: Any = None  # the class of a NamedTuple

    def rebuilt(self, value: Any, fit: Fit) -> Any:
        if not (isinstance(value, tuple) and len(value) == len(self.items)):
            raise ValueError
        names = getattr(self.record, "_fields", None) or [""] * len(value)
        items = [
            _inner(f"`{name}`" if name else f"item {number} of each tuple", kind, item, fit)
            for number, (name, kind, item) in enumerate(zip(names, self.items, value, strict=True))
        ]
        return tuple.__new__(self.record or tuple, items)

    def default(self) -> Any:
        given = getattr(self.record, "_field_defaults", {})
        names = getattr(self.record, "_fields", range(len(self.items)))
        pairs = zip(names, self.items, strict=True)
        return tuple(given.get(name, kind.default()) for name, kind in pairs)

    def __str__(self) -> str:
        return f"a {self.record.__name__}" if self.record else f"a tuple of {len(self.items)} items"


@dataclass(frozen=True)
class CollectionType(NestedType):
    """A list, a set, a frozenset, a deque, or a tuple of any length."""

    item: ValueType
    cls: Any  # its class, which for a set is the ordered one
    size: int = limits.LIST  # the most items

    @property
    def is_set(self) -> bool:
        return self.cls in (OrderedSet, OrderedFrozenSet)

    def rebuilt(self, value: Any, fit: Fit) -> Any:
        if not isinstance(value, Set if self.is_set else list | tuple | deque):
            raise ValueError
        if getattr(value, "maxlen", None) is not None:
            raise Misfit("a deque can't have a `maxlen`; remove its oldest item yourself")
        _require_room(value, self.size)
        return self.cls([_inner("each item", self.item, item, fit) for item in value])

    def default(self) -> Any:
        return self.cls()

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"


@dataclass(frozen=True)
class MappingType(NestedType):
    key: ValueType
    value: ValueType
    factory: Any = None  # what supplies a missing key: Counter, or a defaultdict's function
    size: int = limits.LIST  # the most keys

    def rebuilt(self, value: Any, fit: Fit) -> Any:
        if not isinstance(value, Mapping):
            raise ValueError
        _require_room(value, self.size)
        if self.factory not in (None, Counter) and isinstance(value, defaultdict):
            usual, given = self.factory(), value.default_factory
            if given and given() != usual:
                why = f"a missing key always gives {usual!r}"
                raise Misfit(f"{why}; for another value, use a dict and get(key, value)")
        pairs = {
            _inner("each key", self.key, key, fit): _inner("each value", self.value, item, fit)
            for key, item in value.items()
        }
        if self.factory is Counter:
            return Counter(pairs)
        return defaultdict(self.factory, pairs) if self.factory else pairs

    def default(self) -> Any:
        return {}

    def __str__(self) -> str:
        return "a Counter" if self.factory is Counter else "a dict"


@dataclass(frozen=True)
class RecordType(NestedType):
    """A dataclass."""

    cls: Any
    attributes: tuple[tuple[str, ValueType], ...] = dataclasses.field(compare=False, repr=False)

    @property
    def is_frozen(self) -> bool:
        return bool(self.cls.__dataclass_params__.frozen)

    def rebuilt(self, value: Any, fit: Fit) -> Any:
        if value.__class__ is not self.cls:
            raise ValueError
        kinds = dict(self.attributes)
        if stray := [name for name in getattr(value, "__dict__", ()) if name not in kinds]:
            raise Misfit(f"{self.cls.__name__} has no `{stray[0]}`; declare it in that class")
        fitted = {n: _inner(f"`{n}`", kind, getattr(value, n), fit) for n, kind in kinds.items()}
        return new_record(self.cls, fitted)

    def fit(self, value: Any, players: int) -> Any:
        """It is not copied, so that a card in play is the same one wherever it is kept."""
        super().fit(value, players)
        return value

    def default(self) -> Any:
        kinds, none = dict(self.attributes), dataclasses.MISSING
        fields = (one for one in dataclasses.fields(self.cls) if one.init)
        needed = (one.name for one in fields if one.default is none is one.default_factory)
        return self.cls(**{name: kinds[name].default() for name in needed})

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"


@dataclass(frozen=True)
class InPlayType(ZoneType):
    """A pile in which each card has a dataclass of its own."""

    record: RecordType
    card_name: str  # the attribute that holds the card

    def __str__(self) -> str:
        return f"an InPlay[{self.record.cls.__name__}]"


def without_none(kind: ValueType) -> ValueType:
    return kind.inner if isinstance(kind, OptionalType) else kind


def is_compound(kind: ValueType) -> bool:
    """Whether it is a zone or a list that lies within its field."""
    return isinstance(kind, ZoneType | ListType)


def types_in(kind: ValueType) -> Iterator[ValueType]:
    """Yield a type, and the types of everything that it holds."""
    yield kind
    inner: tuple[ValueType, ...] = ()
    match kind:
        case OptionalType(one) | ListType(one) | CollectionType(one):
            inner = (one,)
        case MappingType(key, value):
            inner = key, value
        case TupleType(items):
            inner = items
        case RecordType(_, attributes):
            inner = tuple(dict(attributes).values())
    for one in inner:
        yield from types_in(one)


def holds_nested(kind: ValueType) -> bool:
    return any(isinstance(one, NestedType) for one in types_in(kind))


def indistinguishable(one: object, other: object) -> bool:
    """Whether two equal values are the same in type and spelling too. IntEnums may not be."""
    return one is other or (type(one) is type(other) and repr(one) == repr(other))


def holds_cards(kind: ValueType) -> bool:
    return holds_cards(kind.item) if isinstance(kind, ListType) else isinstance(kind, ZoneType)


def in_play_type(kind: ValueType) -> InPlayType | None:
    """The type of a field's zones, if each is an InPlay."""
    return next((one for one in types_in(kind) if isinstance(one, InPlayType)), None)


def choices_in(kind: ValueType) -> tuple[Any, ...]:
    """The constants that a value of this type, or its items, may be, and its records' classes."""
    in_play = in_play_type(kind)
    kinds = list(types_in(in_play.record if in_play else kind))
    records = (getattr(one, "record", getattr(one, "cls", None)) for one in kinds)
    choices = (value for one in kinds if isinstance(one, ChoiceType) for value in one.values)
    return (*choices, *filter(None, records))
