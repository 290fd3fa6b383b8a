"""The kinds that expressions have while rules are rewritten, beyond those that fields can."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from types import FunctionType
from typing import Any, TypeGuard

from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    ChoiceType,
    IntType,
    ListType,
    OptionalType,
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
class TupleType(ValueType):
    """In memory it is laid out as a list is."""

    items: tuple[ValueType, ...]
    record: Any = None  # the class of a NamedTuple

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


@dataclass(frozen=True)
class SequenceType(ValueType):
    """A list that is not a field, or anything else that is held as one."""

    item: ValueType
    form: Form = Form.LIST
    frozen: bool = False
    distinct: bool = False
    may_be_zone: bool = (
        False  # whether it may be a hand or a pile, to be listed each time it is used
    )
    # Where it may have been made. What is stored through any name is noted against these.
    origins: frozenset[object] = field(default=frozenset(), repr=False)

    def __str__(self) -> str:
        return self.form.value


@dataclass(frozen=True)
class DictType(ValueType):
    """In memory, a pair of lists in the order of insertion."""

    keys: SequenceType
    values: SequenceType
    factory: Any = None  # for a missing key: Counter, or what a defaultdict calls

    def __str__(self) -> str:
        return "a dict"


@dataclass(frozen=True)
class DictViewType(ValueType):
    """A dict's keys(), values() or items(), which follow the dict and are held as it is."""

    table: DictType
    name: str

    def __str__(self) -> str:
        return f"a dict's {self.name}()"


@dataclass(frozen=True)
class IteratorType(ValueType):
    """A generator, or any other iterator."""

    item: ValueType
    or_list: SequenceType | None = None  # what it is on the paths where it is no generator

    def __str__(self) -> str:
        return "a generator"


@dataclass(frozen=True)
class BoxType(ValueType):
    """A variable in the arena, where an inner function sees what is assigned to it later."""

    kind: ValueType


@dataclass(frozen=True)
class Unhashable:
    """A constant that Python can't hash, such as a dict, as one of a choice's values."""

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
CARDS_REF = SimpleType("some cards")  # the address of a hand, or of a set
HAND, PILE = ZoneType(ordered=False), ZoneType(ordered=True)
ZONE = SimpleType("a Hand or a Pile")  # its address tells which
NONE_TYPE = SimpleType("None")
UNKNOWN = SimpleType("an item of an empty list")  # so never reached, and fit for any use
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
    """An expression: generated code that has no effects, and its value if that is known now."""

    code: str
    type: ValueType
    constant: Any = _UNSET
    parts: tuple[Value, ...] | None = None  # of a tuple that need not be in memory yet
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
        return describe(typ.kind)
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
    """The kind of what is read from a field: a number forgets its range."""
    if isinstance(typ, OptionalType):
        return OptionalType(without_range(typ.kind))
    if is_int_choice(typ) and not any(isinstance(value, Enum) for value in typ.values):
        return INT
    return INT if isinstance(typ, IntType | SeatType) else typ


def without_none(typ: ValueType) -> ValueType:
    """The kind, where it is not None."""
    return UNKNOWN if typ == NONE_TYPE else typ.kind if isinstance(typ, OptionalType) else typ


def is_scalar(typ: ValueType) -> bool:
    """Whether equal values of this kind have equal cells."""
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
        or (
            isinstance(one, SequenceType)
            and one.form.is_mutable
            and not (is_set(one) and one.frozen)
        )
        for one in nested_types(typ)
    )


def nested_types(typ: ValueType) -> Iterator[ValueType]:
    """A kind, and those of all that it holds."""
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


def is_set(typ: ValueType) -> TypeGuard[SequenceType]:
    return isinstance(typ, SequenceType) and typ.form is Form.SET
