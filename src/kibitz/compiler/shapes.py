"""The kinds that expressions have while rules are rewritten, beyond those that fields can."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, TypeGuard

from kibitz.engine.kinds import (
    Choice,
    Flag,
    Holding,
    Kind,
    ListOf,
    Maybe,
    Number,
    OneCard,
    OneSeat,
    SomeCards,
)


@dataclass(frozen=True)
class Named(Kind):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class TupleOf(Kind):
    """In memory it is laid out as a list is."""

    items: tuple[Kind, ...]
    record: Any = None  # the class of a NamedTuple

    def __str__(self) -> str:
        return "a tuple"


class Form(Enum):
    LIST = "a list"
    TUPLE = "a tuple"
    SET = "a set"
    STREAM = "a generator"  # run to its end at once
    ANY = "a sequence"  # a list on one path, say, and a range on another

    @property
    def changes(self) -> bool:
        return self in (Form.LIST, Form.SET)


@dataclass(frozen=True)
class Table(Kind):
    """A list that is not a field, or anything else that is held as one."""

    item: Kind
    form: Form = Form.LIST
    frozen: bool = False
    distinct: bool = False
    stale: bool = False  # a copy of what CPython reads later, so good only until the game changes
    # Where it may have been made. What is stored through any name is noted against these.
    origins: frozenset[object] = field(default=frozenset(), repr=False)

    def __str__(self) -> str:
        return self.form.value


@dataclass(frozen=True)
class DictOf(Kind):
    """In memory, a pair of lists in the order of insertion."""

    keys: Table
    values: Table
    factory: Any = None  # for a missing key: Counter, or what a defaultdict calls

    def __str__(self) -> str:
        return "a dict"


@dataclass(frozen=True)
class Thing:
    """A constant that Python can't hash, such as a dict, as one of a choice's values."""

    value: Any = field(hash=False)
    text: str


INT = Number(-(2**63), 2**63)
FRACTION = Named("a fraction")
REAL = Named("a number that may be a fraction")
MIXED = Named("a number or a word")
FLAG = Flag()
TRUTH = Named("an `and` or `or` of different kinds")
WORDS = Named("text that is made during play")
CARDS = SomeCards()
CARDS_AT = Named("some cards")  # the address of a hand, or of a set
HAND, PILE = Holding(ordered=False), Holding(ordered=True)
HOLDER = Named("a Hand or a Pile")  # its address tells which
NOTHING = Named("None")
UNKNOWN = Named("an item of an empty list")  # so never reached, and fit for any use
RANGE = Named("a range")
STATIC = Named("the game itself, or a function made during play")

_UNSET: Any = object()


@dataclass(frozen=True)
class Value:
    """An expression: generated code that has no effects, and its value if that is known now."""

    code: str
    kind: Kind
    constant: Any = _UNSET
    parts: tuple[Value, ...] | None = None  # of a tuple that need not be in memory yet

    @property
    def known(self) -> bool:
        return self.constant is not _UNSET


UNREACHED = Value("0", UNKNOWN)


def symbol(value: Any) -> Any:
    try:
        hash(value)
    except TypeError:
        return Thing(value, repr(value))
    return value


def meaning(choice: Any) -> Any:
    return choice.value if isinstance(choice, Thing) else choice


def describe(kind: Kind) -> str:
    if isinstance(kind, Maybe):
        return describe(kind.kind)
    if isinstance(kind, Number):
        return "a number"
    if type(kind) is Choice:
        one = meaning(kind.values[0])
        if callable(one):
            return "a class" if isinstance(one, type) else "a method or function"
        if is_mixed(kind):
            return str(MIXED)
        return "text" if type(one) is str else f"a {type(one).__name__}"
    return str(kind)


def plain(kind: Kind) -> Kind:
    """The kind of what is read from a field: a number forgets its range."""
    if isinstance(kind, Maybe):
        return Maybe(plain(kind.kind))
    if isinstance(kind, Choice) and all(isinstance(value, int) for value in kind.values):
        return INT
    return INT if isinstance(kind, Number | OneSeat) else kind


def required(kind: Kind) -> Kind:
    """The kind, where it is not None."""
    return UNKNOWN if kind == NOTHING else kind.kind if isinstance(kind, Maybe) else kind


def is_scalar(kind: Kind) -> bool:
    """Whether equal values of this kind have equal cells."""
    kind = required(kind)
    return isinstance(kind, Number | Flag | OneSeat | Choice) or kind in (UNKNOWN, MIXED)


def is_real(kind: Kind) -> bool:
    return kind in (FRACTION, REAL)


def is_text(kind: Kind) -> bool:
    return kind == WORDS or (type(kind) is Choice and all(isinstance(v, str) for v in kind.values))


def is_mixed(kind: Kind) -> bool:
    """Whether it is a choice of numbers and other things, as a card's 7 or "skip" is."""
    values = kind.values if isinstance(kind, Choice) else ()
    return kind == MIXED or any(isinstance(value, int) for value in values)


def is_card_group(kind: Kind) -> bool:
    return kind == CARDS or is_holder(kind)


def is_holder(kind: Kind) -> bool:
    return kind in (HAND, PILE, HOLDER)


def is_set(kind: Kind) -> TypeGuard[Table]:
    return isinstance(kind, Table) and kind.form is Form.SET


def join(one: Kind, other: Kind) -> Kind | None:
    """A kind that covers both with no change to their cells, if there is one."""
    match one, other:
        case _ if one == other or other == UNKNOWN:
            return one
        case _ if one == UNKNOWN:
            return other
        case _ if NOTHING in (one, other) or isinstance(one, Maybe) or isinstance(other, Maybe):
            inner = join(required(one), required(other))
            return Maybe(inner) if inner and inner not in (CARDS, RANGE, STATIC, TRUTH) else None
        case Number() | Flag(), Number() | Flag():
            return INT
        case _ if all(kind in (INT, FLAG, FRACTION, REAL) for kind in (one, other)):
            return REAL
        case Choice(), Choice() if not isinstance(one, OneCard) and not isinstance(other, OneCard):
            return Choice(tuple(dict.fromkeys(one.values + other.values)))
        case _ if is_mixed(one) or is_mixed(other):
            fits = (type(kind) is Choice or kind in (INT, FLAG, MIXED) for kind in (one, other))
            return MIXED if all(fits) else None
        case _ if is_text(one) and is_text(other):
            return WORDS
        case _ if is_holder(one) and is_holder(other):
            return HOLDER
        case _ if all(kind in (HAND, CARDS_AT) for kind in (one, other)):
            return CARDS_AT
        case TupleOf(), TupleOf() if len(one.items) == len(other.items):
            items = [join(*pair) for pair in zip(one.items, other.items, strict=True)]
            record = one.record if one.record is other.record else None
            return TupleOf(tuple(item for item in items if item), record) if all(items) else None
        case DictOf(), DictOf() if one.factory is other.factory:
            keys, values = (
                _join_tables(one.keys, other.keys),
                _join_tables(one.values, other.values),
            )
            return keys and values and DictOf(keys, values, one.factory)
    left, right = as_table(one), as_table(other)
    return left and right and _join_tables(left, right)


def join_all(kinds: Iterable[Kind | None]) -> Kind | None:
    result: Kind | None = UNKNOWN
    for kind in kinds:
        result = result and kind and join(result, kind)
    return result


def as_table(kind: Kind) -> Table | None:
    """A table that has the same cells, if there is one."""
    if isinstance(kind, TupleOf):
        item = join_all(kind.items)
        return Table(item, Form.TUPLE, frozen=True) if item else None
    if isinstance(kind, ListOf) and is_scalar(kind.item):
        return Table(plain(kind.item), frozen=True)  # a store could not know which range to check
    return kind if isinstance(kind, Table) else None


def _join_tables(one: Table, other: Table) -> Table | None:
    item, forms = join(one.item, other.item), {one.form, other.form}
    if item is None or (is_set(one) != is_set(other)):
        return None
    form = one.form if len(forms) == 1 else Form.STREAM if Form.STREAM in forms else Form.ANY
    frozen = one.frozen or other.frozen or len(forms) > 1
    distinct, stale = one.distinct and other.distinct, one.stale or other.stale
    return Table(item, form, frozen, distinct, stale, one.origins | other.origins)


def unify(one: Kind, other: Kind, card: Kind) -> Kind | None:
    """A kind that both can be converted to, if there is one."""
    if joined := join(one, other):
        return joined
    if TRUTH in (one, other):
        return TRUTH
    left, right = required(one), required(other)
    if all(kind in (CARDS, HAND, CARDS_AT, UNKNOWN) for kind in (left, right)):
        both: Kind | None = CARDS_AT
    else:
        both = join(_as_sequence(left, card), _as_sequence(right, card))
    return both and (both if (left, right) == (one, other) else Maybe(both))


def _as_sequence(kind: Kind, card: Kind) -> Kind:
    copy = Table(card, Form.ANY, frozen=True)
    if kind == CARDS_AT or is_card_group(kind):
        return replace(copy, stale=kind != CARDS)
    if isinstance(kind, ListOf) and not is_scalar(kind.item):
        return replace(copy, item=kind.item)
    return replace(copy, item=INT) if kind == RANGE else kind
