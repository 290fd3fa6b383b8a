"""The kinds that expressions have while rules are rewritten, beyond those that fields can."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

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
    items: tuple[Kind, ...]

    def __str__(self) -> str:
        return "a tuple"


@dataclass(frozen=True)
class Table(Kind):
    """A list that is not a field: a local one, or a frozen constant."""

    item: Kind
    frozen: bool = False
    distinct: bool = False

    def __str__(self) -> str:
        return "a list"


INT = Number(-(2**63), 2**63)
FLAG = Flag()
CARDS = SomeCards()
HAND, PILE = Holding(ordered=False), Holding(ordered=True)
NOTHING = Named("None")
UNKNOWN = Named("an item of an empty list")
RANGE = Named("a range")
STATIC = Named("something that exists only in Python")  # a function, a class, a dict

_UNSET: Any = object()


@dataclass(frozen=True)
class Value:
    """An expression: generated code that has no effects, and its value if that is known now."""

    code: str
    kind: Kind
    constant: Any = _UNSET

    @property
    def known(self) -> bool:
        return self.constant is not _UNSET


def describe(kind: Kind) -> str:
    if isinstance(kind, Maybe):
        return describe(kind.kind)
    if isinstance(kind, Number):
        return "a number"
    if type(kind) is Choice:
        return "text" if isinstance(kind.values[0], str) else f"a {type(kind.values[0]).__name__}"
    return str(kind)


def plain(kind: Kind) -> Kind:
    """The kind of what is read from a field: a number forgets its range."""
    if isinstance(kind, Maybe):
        return Maybe(plain(kind.kind))
    if isinstance(kind, Choice) and all(isinstance(value, int) for value in kind.values):
        return INT
    return INT if isinstance(kind, Number | OneSeat) else kind


def is_scalar(kind: Kind) -> bool:
    return isinstance(kind, Number | Flag | OneSeat | Choice | Maybe) or kind in (NOTHING, UNKNOWN)


def is_card_group(kind: Kind) -> bool:
    return isinstance(kind, SomeCards | Holding)


def join(one: Kind, other: Kind) -> Kind | None:
    """A kind that covers both with no change of form, if there is one."""
    match one, other:
        case _ if one == other or other == UNKNOWN:
            return one
        case _ if one == UNKNOWN:
            return other
        case _ if NOTHING in (one, other) or isinstance(one, Maybe) or isinstance(other, Maybe):
            inner = join(_present(one), _present(other))
            return Maybe(inner) if inner and is_scalar(inner) else None
        case Number() | Flag(), Number() | Flag():
            return INT
        case Choice(), Choice() if not isinstance(one, OneCard) and not isinstance(other, OneCard):
            return Choice(tuple(dict.fromkeys(one.values + other.values)))
        case TupleOf(), TupleOf() if len(one.items) == len(other.items):
            items = [join(*pair) for pair in zip(one.items, other.items, strict=True)]
            return TupleOf(tuple(item for item in items if item)) if all(items) else None
        case Table(), Table():
            item = join(one.item, other.item)
            return item and Table(item, one.frozen or other.frozen)
        case Table() | ListOf(), Table() | ListOf() if is_scalar(one.item) and is_scalar(
            other.item
        ):
            item = join(plain(one.item), plain(other.item))
            return item and Table(item, frozen=True)  # a store could not know which range to check
    return None


def _present(kind: Kind) -> Kind:
    return UNKNOWN if kind == NOTHING else kind.kind if isinstance(kind, Maybe) else kind
