"""Functions under `functools.cache`. Compiled rules call one afresh, where that gives the same."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend.emit.access import tuple_items
from kibitz.compiler.frontend.emit.comparisons import index_of
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call_rule
from kibitz.compiler.frontend.emit.lookup_tables import load
from kibitz.compiler.frontend.library.members import OPTIONS
from kibitz.compiler.frontend.types import (
    CARDS_REF,
    INT,
    STATIC,
    DictType,
    DictViewType,
    IteratorType,
    SequenceType,
    TupleType,
    Value,
    describe,
    is_hashable,
    is_zone,
    may_be_float,
    nested_types,
)
from kibitz.engine.model.types import OptionalType, ValueType


def call_cached(
    f: Emitter, function: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    given = [value for value in (*arguments, *keywords.values()) if value != OPTIONS]
    for value in given:
        if not is_hashable(value.kind) or any(map(_is_unsafe_key, nested_types(value.kind))):
            raise f.error(
                f"a cached function can't be compiled when it is given {describe(value.kind)}, "
                "since its answer may be out of date; remove the cache"
            )
    if f.linker.is_within(function):
        version = f.image.cell((function, *keywords, repr([value.kind for value in given])))
        result = _memoised_call(
            f, version, f.tuple_of(given), lambda: call_rule(f, function, arguments, keywords)
        )
    else:
        before = f.later()
        result = call_rule(f, function, arguments, keywords)
        if f.linker.is_recursive(function):
            with before:
                outer = f.temp(f"m[{c.MEMO}]")
                f.emit(f"m[{c.MEMO}] = {outer} or new_list(m, 0, {c.FIRST_CAPACITY}, {f.site()})")
            f.emit(f"m[{c.MEMO}] = {outer}")
    if any(isinstance(kind, IteratorType) for kind in nested_types(result.kind)):
        raise f.error("a cached generator is used up by its first caller; return a tuple")
    return Value(result.code, _freeze(result.kind))


def _is_unsafe_key(kind: ValueType) -> bool:
    """What can change while it stays the same key, or is the same key as a whole number."""
    changes = kind in (STATIC, CARDS_REF) or isinstance(kind, IteratorType | DictViewType)
    return changes or is_zone(kind) or may_be_float(kind) or getattr(kind, "or_holder", False)


def _memoised_call(f: Emitter, version: int, key: Value, call: Any) -> Value:
    """A recursive call looks among the answers since the outermost, or it could take for ever.

    An answer is a tuple of the function's version, its arguments, and a place for its result.
    """
    answers, found, name = f.temp(f"m[{c.MEMO}]"), f.temp("-1"), f.name()
    question = f.tuple_of([Value(str(version), INT), key])
    listed = Value(answers, SequenceType(question.kind))
    with f.block(f"if {answers}"):
        f.emit(f"{found} = {index_of(f, listed, question)}")
    with f.block(f"if {found} < 0"):
        result: Value = call()
        f.emit(f"{name} = {result.code}")
        with f.block(f"if {answers}"):
            answer = f.tuple_of([*tuple_items(f, question), result])
            f.save(f.temp(f"push_local(m, {answers}, 1, {f.site()})"), answer)
    with f.block("else"):
        known = load(f, f"first_item(m, {answers}) + {found}", answer.kind)
        f.emit(f"{name} = {tuple_items(f, known)[2].code}")
    return Value(name, result.kind)


def _freeze(kind: Any) -> Any:
    """Every caller gets the same result in CPython, so none may change it."""
    match kind:
        case SequenceType():
            return replace(kind, item=_freeze(kind.item), frozen=True)
        case TupleType():
            return replace(kind, items=tuple(map(_freeze, kind.items)))
        case DictType():
            return replace(kind, keys=_freeze(kind.keys), values=_freeze(kind.values))
        case OptionalType():
            return OptionalType(_freeze(kind.kind))
    return kind
