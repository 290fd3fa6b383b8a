"""Where paths meet with values of different kinds, as in `hand.where(suit=led) or hand`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.joining import join, unify
from kibitz.compiler.rewriting.access import truth
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.loops import copy_of
from kibitz.compiler.rewriting.tables import among, present, require_plain, unfolded
from kibitz.compiler.shapes import (
    CARDS,
    CARDS_AT,
    HAND,
    INT,
    NOTHING,
    TRUTH,
    UNKNOWN,
    TupleOf,
    Value,
    is_holder,
    meaning,
    required,
)
from kibitz.engine.model.types import ChoiceType, OptionalType, ValueType


def unified(f: Frame, one: ValueType, other: ValueType) -> ValueType | None:
    kind = unify(one, other, f.image.card)
    return kind or unify(_as_tuples(f, one), _as_tuples(f, other), f.image.card)


def _as_tuples(f: Frame, kind: ValueType) -> ValueType:
    """Constant NamedTuples, in the form of those that are made during play."""
    if isinstance(kind, OptionalType):
        return OptionalType(_as_tuples(f, kind.kind))
    if isinstance(kind, ChoiceType) and all(isinstance(one, tuple) for one in kind.values):
        found = f.image.kind_of_all([tuple(one) for one in kind.values])
        records = {type(one) for one in kind.values}
        for record in records:
            require_plain(f, record)
        if isinstance(found, TupleOf) and len(records) == 1:
            return TupleOf(found.items, records.pop())
    return kind


def converted(f: Frame, value: Value, kind: ValueType) -> str:
    """A value as it is held by a variable of a kind that it was unified into."""
    if value.kind == UNKNOWN:
        return f.zero(kind)
    if kind == TRUTH:
        return f"whole({truth(f, value)})"
    if value.kind == NOTHING or join(value.kind, kind):
        return f.held(value)
    if isinstance(value.kind, OptionalType):
        result = f.temp(value.code)
        with f.block(f"if {result} != {c.NONE}"):
            f.emit(f"{result} = {converted(f, Value(result, value.kind.kind), kind)}")
        return result
    if value.kind == CARDS and required(kind) == CARDS_AT:
        return f"({f.held(Value('', TupleOf((CARDS,)), parts=(value,)))} + {c.ITEMS})"
    if is_holder(value.kind):  # it is listed when it is used, as it may change until then
        return value.code
    if value.kind == CARDS_AT:
        result = f.temp(value.code)
        with f.block(f"if not {among(f, Value(result, INT), f.image.addresses(HAND))}"):
            f.emit(f"{result} = listed_hand(m, {result}, {f.site()})")
        return result
    return f.held(unfolded(f, value) if isinstance(value.kind, ChoiceType) else copy_of(f, value))


class Merge:
    """A value that is given on each of several paths."""

    def __init__(self, f: Frame, what: str = "this value") -> None:
        self._f, self._what = f, what
        self._name = f.name()
        self._paths: list[tuple[AbstractContextManager[None], Value]] = []
        self.kind: ValueType = UNKNOWN

    def take(self, value: Value, otherwise: ValueType | None = None) -> None:
        f = self._f
        kind = unified(f, self.kind, value.kind) or otherwise
        if kind is None:
            raise f.clash(self.kind, value.kind, self._what)
        self.kind = kind
        self._paths.append((f.later(), value))

    def finish(self) -> Value:
        f = self._f
        for room, value in self._paths:
            with room:
                f.emit(f"{self._name} = {converted(f, value, self.kind)}")
        return Value(self._name, self.kind)


def either(f: Frame, test: str, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    if test in ("True", "False"):
        return yes() if test == "True" else no()
    result = Merge(f)
    for header, path in ((f"if {test}", yes), ("else", no)):
        with f.block(header):
            result.take(path())
    return result.finish()


def dispatch(f: Frame, value: Value, path: Callable[[Any], Value]) -> Value:
    """A path for each constant that a choice could be."""
    value = present(f, value)
    if value.known or not isinstance(value.kind, ChoiceType):
        return path(value.constant) if value.known else value
    result = Merge(f)
    for index, choice in enumerate(value.kind.values):
        with f.block(f"{'elif' if index else 'if'} {f.scalar(value)} == {f.image.cell(choice)}"):
            result.take(path(meaning(choice)))
    with f.block("else"):
        result.take(Value("0", UNKNOWN))
    return result.finish()
