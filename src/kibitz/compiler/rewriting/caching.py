"""Functions under `functools.cache`. Compiled rules call one afresh, where that gives the same."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting.access import parts_of
from kibitz.compiler.rewriting.comparisons import position
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.members import OPTIONS
from kibitz.compiler.rewriting.routines import call_rule
from kibitz.compiler.rewriting.tables import load
from kibitz.compiler.shapes import (
    CARDS_AT,
    INT,
    STATIC,
    DictOf,
    Stream,
    Table,
    TupleOf,
    Value,
    View,
    describe,
    is_hashable,
    is_holder,
    is_real,
    kinds_in,
)
from kibitz.engine.model.types import OptionalType, ValueType


def call_cached(
    f: Frame, function: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    given = [value for value in (*arguments, *keywords.values()) if value != OPTIONS]
    for value in given:
        if not is_hashable(value.kind) or any(map(_misleads, kinds_in(value.kind))):
            raise f.error(
                f"a cached function can't be compiled when it is given {describe(value.kind)}, "
                "since its answer may be out of date; remove the cache"
            )
    if f.linker.is_within(function):
        version = f.image.cell((function, *keywords, repr([value.kind for value in given])))
        result = _remembered(
            f, version, f.tuple_of(given), lambda: call_rule(f, function, arguments, keywords)
        )
    else:
        before = f.later()
        result = call_rule(f, function, arguments, keywords)
        if f.linker.is_recursive(function):
            with before:
                outer = f.temp(f"m[{c.ANSWERS}]")
                f.emit(f"m[{c.ANSWERS}] = {outer} or new_list(m, 0, {c.LIST_ROOM}, {f.site()})")
            f.emit(f"m[{c.ANSWERS}] = {outer}")
    if any(isinstance(kind, Stream) for kind in kinds_in(result.kind)):
        raise f.error("a cached generator is used up by its first caller; return a tuple")
    return Value(result.code, _frozen(result.kind))


def _misleads(kind: ValueType) -> bool:
    """What can change while it stays the same key, or is the same key as a whole number."""
    changes = kind in (STATIC, CARDS_AT) or isinstance(kind, Stream | View)
    return changes or is_holder(kind) or is_real(kind) or getattr(kind, "or_holder", False)


def _remembered(f: Frame, version: int, key: Value, call: Any) -> Value:
    """A recursive call looks among the answers since the outermost, or it could take for ever.

    An answer is a tuple of the function's version, its arguments, and a place for its result.
    """
    answers, found, name = f.temp(f"m[{c.ANSWERS}]"), f.temp("-1"), f.name()
    question = f.tuple_of([Value(str(version), INT), key])
    listed = Value(answers, Table(question.kind))
    with f.block(f"if {answers}"):
        f.emit(f"{found} = {position(f, listed, question)}")
    with f.block(f"if {found} < 0"):
        result: Value = call()
        f.emit(f"{name} = {result.code}")
        with f.block(f"if {answers}"):
            answer = f.tuple_of([*parts_of(f, question), result])
            f.save(f.temp(f"push(m, {answers}, 1, {f.site()})"), answer)
    with f.block("else"):
        known = load(f, f"first_item(m, {answers}) + {found}", answer.kind)
        f.emit(f"{name} = {parts_of(f, known)[2].code}")
    return Value(name, result.kind)


def _frozen(kind: Any) -> Any:
    """Every caller gets the same result in CPython, so none may change it."""
    match kind:
        case Table():
            return replace(kind, item=_frozen(kind.item), frozen=True)
        case TupleOf():
            return replace(kind, items=tuple(map(_frozen, kind.items)))
        case DictOf():
            return replace(kind, keys=_frozen(kind.keys), values=_frozen(kind.values))
        case OptionalType():
            return OptionalType(_frozen(kind.kind))
    return kind
