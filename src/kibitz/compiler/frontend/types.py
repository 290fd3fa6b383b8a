"""The types that expressions can have during translation, beyond those that fields can have."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from types import FunctionType
from typing import Any, TypeGuard

from kibitz.engine.analysis.ordered_sets import OrderedFrozenSet, OrderedSet
from kibitz.engine.model import types as declared
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CellsType,
    ChoiceType,
    IntType,
    ListType,
    OptionalType,
    RecordType,
    SeatType,
    ValueType,
    ZoneType,
)


@dataclass(frozen=True)
class SimpleType(ValueType):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Extent:
    """The bounds on the rows of a constant table: on their lengths, and on their whole numbers."""

    shortest: int
    longest: int
    low: int
    high: int


@dataclass(frozen=True)
class TupleType(ValueType):
    """A tuple of fixed length. In memory it is laid out as a list is."""

    items: tuple[ValueType, ...]
    record: Any = None  # the class of a NamedTuple
    extent: Extent | None = None

    def __str__(self) -> str:
        return "a tuple"


class Form(Enum):
    LIST = "a list"
    TUPLE = "a tuple"
    SET = "a set"
    DEQUE = "a deque"
    ANY = "a sequence"  # a list on one path, say, and a range on another

    @property
    def is_mutable(self) -> bool:
        return self in (Form.LIST, Form.SET, Form.DEQUE)


FORMS: dict[type, Form] = {list: Form.LIST, tuple: Form.TUPLE, deque: Form.DEQUE}
FORMS |= dict.fromkeys((set, frozenset, OrderedSet, OrderedFrozenSet), Form.SET)


@dataclass(frozen=True)
class SequenceType(ValueType):
    """A list that is not a field, or another container that is laid out as a list."""

    item: ValueType
    form: Form = Form.LIST
    frozen: bool = False
    distinct: bool = False
    # Whether it may be a hand or a pile, which must be listed each time that it is used.
    may_be_zone: bool = False
    # The places where the list may have been created. A store through any alias widens all of them.
    origins: frozenset[object] = field(default=frozenset(), repr=False)
    declared: ValueType | None = None  # the declared type of its items, if it lies in a field
    extent: Extent | None = None  # if it is a row of a constant table

    def __str__(self) -> str:
        return self.form.value


@dataclass(frozen=True)
class DictType(ValueType):
    """In memory a dict is a list of keys and a list of values, in the order of insertion."""

    keys: SequenceType
    values: SequenceType
    factory: Any = None  # what supplies a missing key: Counter, or a defaultdict's function

    def __str__(self) -> str:
        return "a dict"


@dataclass(frozen=True)
class ConstantFactory:
    """The factory of a defaultdict whose `lambda` gives a constant."""

    value: Any
    text: str  # It tells 0 from False.


@dataclass(frozen=True)
class DictViewType(ValueType):
    """A dict's keys(), values() or items(). It is represented by the dict, and so follows it."""

    table: DictType
    name: str

    def __str__(self) -> str:
        return f"a dict's {self.name}()"


@dataclass(frozen=True)
class DestinationType(ValueType):
    """An InPlay on one path, and a hand or a pile on another. Cards can only be sent to it."""

    in_play: declared.InPlayType

    def __str__(self) -> str:
        return f"a place that is only sometimes {self.in_play}"


@dataclass(frozen=True)
class IteratorType(ValueType):
    """A generator, or any other iterator."""

    item: ValueType
    or_list: SequenceType | None = None  # its type on any paths where it is not an iterator

    def __str__(self) -> str:
        return "a generator"


@dataclass(frozen=True)
class BoxType(ValueType):
    """A variable that lives in the arena, so that an inner function sees later assignments."""

    inner: ValueType


@dataclass(frozen=True)
class FrameType(ValueType):
    """The address of the frame that a coroutine's body is entered with."""

    coroutine: Any


@dataclass(frozen=True)
class Unhashable:
    """Wraps a constant that Python can't hash, such as a dict, so that a choice can hold it."""

    value: Any = field(hash=False)
    text: str


INT = IntType(-(2**63), 2**63)
FLOAT = SimpleType("a fraction")
NUMBER = SimpleType("a number that may be a fraction")
MIXED = SimpleType("a number or a word")
BOOL = BoolType()
TRUTH = SimpleType("an `and` or `or` of different kinds")
TEXT = SimpleType("text that is made during play")
CARDS = CardsType()
CELLS = CellsType()
BITSETS = CARDS, CELLS  # Each takes `words` cells.
CARDS_REF = SimpleType("some cards")  # the address of a hand or of a set of cards
CELLS_REF = SimpleType("a set of cells")  # its address, where it must fit one cell
REFERENCES: dict[ValueType, ValueType] = {CARDS: CARDS_REF, CELLS: CELLS_REF}
HAND, PILE = ZoneType(ordered=False), ZoneType(ordered=True)
ZONE = SimpleType("a Hand or a Pile")  # Its address tells which.
NONE_TYPE = SimpleType("None")
UNKNOWN = SimpleType("an item of an empty list")  # It is never reached, so any use is allowed.
RANGE = SimpleType("a range")
STATIC = SimpleType("the game itself, or a function made during play")

# A condition: a bool if the answer is known while compiling, and otherwise the code that finds it.
Test = str | bool
_UNSET: Any = object()


class Temporary(str):
    """The name of a variable that the emitter made up, which the rules can't assign."""


class Hint(Enum):
    """Something that is known about a value, beyond its type."""

    UNIT_STEP = auto()  # It is a range that counts up by one.
    SEATS = auto()  # It is the range of seats, which also counts up by one.
    IN_TRANSIT = auto()  # It is the hand in which pass_around() holds cards.


@dataclass(frozen=True)
class Value:
    """A translated expression: code that has no side effects, and its value if that is constant."""

    code: str
    type: ValueType
    constant: Any = _UNSET
    parts: tuple[Value, ...] | None = None  # the items of a tuple that is not yet in memory
    hint: Hint | None = None

    @property
    def is_constant(self) -> bool:
        return self.constant is not _UNSET

    @property
    def has_unit_step(self) -> bool:
        return self.hint in (Hint.UNIT_STEP, Hint.SEATS)


UNREACHED = Value("0", UNKNOWN)


def bool_value(test: Test) -> Value:
    return Value(str(test) if isinstance(test, bool) else test, BOOL)


def to_symbol(value: Any) -> Any:
    try:
        hash(value)
    except TypeError:
        return Unhashable(value, repr(value))
    return value


def from_symbol(choice: Any) -> Any:
    return choice.value if isinstance(choice, Unhashable) else choice


def describe(typ: ValueType) -> str:
    if isinstance(typ, OptionalType):
        return describe(typ.inner)
    if isinstance(typ, IntType):
        return "a number"
    if type(typ) is ChoiceType:
        one = from_symbol(typ.values[0])
        if callable(one):
            return "a class" if isinstance(one, type) else "a method or function"
        if is_mixed(typ) and not is_int_choice(typ):
            return str(MIXED)
        return "text" if type(one) is str else f"a {type(one).__name__}"
    return str(typ)


def without_range(typ: ValueType) -> ValueType:
    """The type of a value that is read from a field. A number loses its declared range."""
    if isinstance(typ, OptionalType):
        return OptionalType(without_range(typ.inner))
    if isinstance(typ, declared.StrType):
        return TEXT if typ.is_made else ChoiceType(typ.values)
    if isinstance(typ, declared.CellType):
        return ChoiceType(typ.values)
    if isinstance(typ, declared.TupleType):
        return TupleType(tuple(map(without_range, typ.items)), typ.record)
    if isinstance(typ, declared.CollectionType):
        return _field_sequence(typ.item, typ.cls)
    if isinstance(typ, declared.MappingType):
        factory = set if typ.factory is OrderedSet else typ.factory
        return DictType(_field_sequence(typ.key, list), _field_sequence(typ.value, list), factory)
    if is_int_choice(typ) and not any(isinstance(value, Enum) for value in typ.values):
        return INT
    return INT if isinstance(typ, IntType | SeatType) else typ


def _field_sequence(item: ValueType, cls: type) -> SequenceType:
    frozen = cls in (tuple, OrderedFrozenSet)
    return SequenceType(without_range(item), FORMS[cls], frozen, declared=item)


def without_none(typ: ValueType) -> ValueType:
    """The type that the value has whenever it is not None."""
    return UNKNOWN if typ == NONE_TYPE else typ.inner if isinstance(typ, OptionalType) else typ


def is_scalar(typ: ValueType) -> bool:
    """Whether equal values of this type have equal cells."""
    typ = without_none(typ)
    return isinstance(typ, IntType | BoolType | SeatType | ChoiceType) or typ in (UNKNOWN, MIXED)


def may_be_float(typ: ValueType) -> bool:
    return typ in (FLOAT, NUMBER)


def is_text(typ: ValueType) -> bool:
    return typ == TEXT or (type(typ) is ChoiceType and all(isinstance(v, str) for v in typ.values))


def is_mixed(typ: ValueType) -> bool:
    """Whether it is a choice of numbers and other things, as a card's 7 or "skip" is."""
    values = typ.values if isinstance(typ, ChoiceType) else ()
    return typ == MIXED or any(isinstance(value, int) for value in values)


def is_int_choice(typ: ValueType) -> TypeGuard[ChoiceType]:
    """Whether it is a choice of whole numbers alone, such as the members of an IntEnum."""
    return isinstance(typ, ChoiceType) and all(isinstance(value, int) for value in typ.values)


def is_hashable(typ: ValueType) -> bool:
    return not any(
        isinstance(one, ListType | DictType | DictViewType)
        or (isinstance(one, RecordType) and one.cls.__hash__ is None)
        or (
            isinstance(one, SequenceType)
            and one.form.is_mutable
            and not (is_set(one) and one.frozen)
        )
        for one in nested_types(typ)
    )


def nested_types(typ: ValueType) -> Iterator[ValueType]:
    """Yield a type, and the types of everything that it holds."""
    yield typ
    match typ:
        case (
            OptionalType(inner)
            | BoxType(inner)
            | SequenceType(inner)
            | IteratorType(inner)
            | DictViewType(inner)
        ):
            yield from nested_types(inner)
        case TupleType(items):
            yield from (inner for item in items for inner in nested_types(item))
        case DictType(keys, values):
            yield from (*nested_types(keys), *nested_types(values))


def custom_operators(record: type | None) -> set[str]:
    """The special methods by which a NamedTuple's class behaves unlike a tuple."""
    ordinary = {"__repr__", "__str__", "__format__", "__getnewargs__", "__annotate__"}
    return {
        name
        for cls in (record.__mro__ if record else ())
        for name, member in vars(cls).items()
        if name.startswith("__") and isinstance(member, FunctionType | staticmethod)
        if name not in ordinary and not (name == "__new__" and "_fields" in vars(cls))
    }


def is_card_group(typ: ValueType) -> bool:
    return typ == CARDS or is_zone(typ)


def is_zone(typ: ValueType) -> bool:
    return typ in (HAND, PILE, ZONE)


def is_counter(typ: ValueType) -> bool:
    return isinstance(typ, DictType) and typ.factory is Counter


def is_set(typ: ValueType) -> TypeGuard[SequenceType]:
    return isinstance(typ, SequenceType) and typ.form is Form.SET
