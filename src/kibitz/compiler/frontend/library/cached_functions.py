"""Functions under `functools.cache`. Compiled rules call them afresh, if that gives the same."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import tuple_items
from kibitz.compiler.frontend.emit.comparisons import index_of
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call_rule
from kibitz.compiler.frontend.emit.lookup_tables import load
from kibitz.compiler.frontend.library.members import OPTIONS
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import InPlayType, OptionalType, ValueType


def call_cached(
    f: Emitter, function: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    given = [value for value in (*arguments, *keywords.values()) if value != OPTIONS]
    for value in given:
        if not t.is_hashable(value.type) or any(map(_is_unsafe_key, t.nested_types(value.type))):
            raise f.error(
                f"a cached function can't be compiled when it is given {t.describe(value.type)}, "
                "since its answer may be out of date; remove the cache"
            )
    if f.program.is_translating(function):
        version = f.layout.cell((function, *keywords, repr([value.type for value in given])))
        result = _memoised_call(
            f, version, f.tuple_of(given), lambda: call_rule(f, function, arguments, keywords)
        )
    else:
        before = f.reserve()
        result = call_rule(f, function, arguments, keywords)
        if f.program.is_recursive(function):
            with before:
                outer = f.temp(f"m[{c.MEMO}]")
                f.emit(f"m[{c.MEMO}] = {outer} or new_list(m, 0, {c.FIRST_CAPACITY}, {f.site()})")
            f.emit(f"m[{c.MEMO}] = {outer}")
    if any(isinstance(typ, t.IteratorType) for typ in t.nested_types(result.type)):
        raise f.error("a cached generator is used up by its first caller; return a tuple")
    return Value(result.code, _freeze(result.type))


def _is_unsafe_key(typ: ValueType) -> bool:
    """Whether a value can change and stay the same key, or be the same key as a whole number."""
    changes = typ in (t.STATIC, t.CARDS_REF) or isinstance(typ, t.IteratorType | t.DictViewType)
    changes = changes or isinstance(typ, InPlayType)
    return changes or t.is_zone(typ) or t.may_be_float(typ) or getattr(typ, "may_be_zone", False)


def _memoised_call(f: Emitter, version: int, key: Value, call: Any) -> Value:
    """Memoise a recursive call until the outermost call returns, or it could take for ever.

    An entry in the memo is a tuple of the function's specialisation, its arguments and its result.
    """
    memo, found, name = f.temp(f"m[{c.MEMO}]"), f.temp("-1"), f.new_name()
    call_key = f.tuple_of([Value(str(version), t.INT), key])
    listed = Value(memo, t.SequenceType(call_key.type))
    with f.block(f"if {memo}"):
        f.emit(f"{found} = {index_of(f, listed, call_key)}")
    with f.block(f"if {found} < 0"):
        result: Value = call()
        f.emit(f"{name} = {result.code}")
        with f.block(f"if {memo}"):
            entry = f.tuple_of([*tuple_items(f, call_key), result])
            f.store(f.temp(f"push_local(m, {memo}, 1, {f.site()})"), entry)
    with f.block("else"):
        known = load(f, f"first_item(m, {memo}) + {found}", entry.type)
        f.emit(f"{name} = {tuple_items(f, known)[2].code}")
    return Value(name, result.type)


def _freeze(typ: Any) -> Any:
    """Every caller gets the same result in CPython, so none may change it."""
    match typ:
        case t.SequenceType():
            return replace(typ, item=_freeze(typ.item), frozen=True)
        case t.TupleType():
            return replace(typ, items=tuple(map(_freeze, typ.items)))
        case t.DictType():
            return replace(typ, keys=_freeze(typ.keys), values=_freeze(typ.values))
        case OptionalType():
            return OptionalType(_freeze(typ.inner))
    return typ
