"""The methods of dicts, Counters and defaultdicts."""

import ast
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    append,
    as_iterable,
    before_removal,
    dict_columns,
    read_item,
)
from kibitz.compiler.frontend.emit.branches import if_else
from kibitz.compiler.frontend.emit.comparisons import index_of
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import is_among, look_up
from kibitz.compiler.frontend.emit.loops import for_each, list_of, unpack
from kibitz.compiler.frontend.emit.operators import arithmetic
from kibitz.compiler.frontend.emit.pair_tables import by_pair
from kibitz.compiler.frontend.library.containers import Handler, require_hashable
from kibitz.compiler.frontend.types import Value

_NONE = ast.Constant(None)


def new_dict(f: Emitter, factory: Any = None) -> Value:
    keys, values = list_of(f, []), list_of(f, [])
    assert isinstance(keys.type, t.SequenceType)
    assert isinstance(values.type, t.SequenceType)
    return Value(f.code_of(f.tuple_of([keys, values])), t.DictType(keys.type, values.type, factory))


def dict_item(f: Emitter, table: Value, key: Value) -> Value:
    assert isinstance(table.type, t.DictType)
    (keys, values), factory = dict_columns(f, table), table.type.factory
    if factory is Counter:
        return call(f, prelude.get, keys, values, key, f.constant(0))
    if factory and f.read_only and getattr(keys.type, "declared", None):  # It adds no key.
        return call(f, prelude.get, keys, values, key, _made_by(f, factory))
    index = index_of(f, keys, key)
    if factory is None:
        f.ensure(f"{index} >= 0", c.NOT_FOUND)
    else:
        with f.block(f"if {index} < 0"):
            f.emit(f"{index} = m[{keys.code}]")
            append(f, keys, key)
            append(f, values, _made_by(f, factory))
    return read_item(f, replace(values, type=f.resolve_type(values.type)), index)


def _made_by(f: Emitter, factory: Any) -> Value:
    if isinstance(factory, t.ConstantFactory):
        return f.constant(factory.value)
    return f.value(ast.Call(Evaluated(f.constant(factory)), [], []))


def set_item(f: Emitter, table: Value, key: Value, value: Value) -> None:
    call(f, prelude.store, *dict_columns(f, table), require_hashable(f, key), value)


def update(f: Emitter, table: Value, source: ast.expr | None = None, /, **named: ast.expr) -> None:
    """A Counter adds to its counts. Any other dict takes the pairs that it is given."""
    _take_pairs(f, table, source, named, ast.Add())


def _subtract(
    f: Emitter, table: Value, source: ast.expr | None = None, /, **named: ast.expr
) -> None:
    _take_pairs(f, _require_counter(f, as_iterable(f, table)), source, named, ast.Sub())


def _require_counter(f: Emitter, table: Value) -> Value:
    if not t.is_counter(table.type):
        raise f.error("only a Counter has this method; put the dict in Counter(...)")
    return table


def _take_pairs(
    f: Emitter,
    table: Value,
    source: ast.expr | None,
    named: Mapping[str, ast.expr],
    op: ast.operator,
) -> None:
    counts = t.is_counter(table.type)

    def take(key: Value, value: Value) -> None:
        if counts:
            value = arithmetic(f, op, dict_item(f, table, key), value)
        set_item(f, table, key, value)

    def take_pair(pair: Value) -> None:
        take(*(part for _, part in unpack(f, pair, [_NONE, _NONE])))

    if source and not isinstance(source, ast.GeneratorExp):
        source = Evaluated(given := as_iterable(f, f.value(source)))
        if isinstance(given.type, t.DictType):
            visit(f, Value(given.code, t.DictViewType(given.type, "items")), take_pair)
            source = None
    if source:
        for_each(f, source, (lambda key: take(key, f.constant(1))) if counts else take_pair)
    for name, node in named.items():
        take(f.constant(name), f.value(node))


def _get(f: Emitter, table: Value, key: ast.expr, default: ast.expr = _NONE, /) -> Value:
    wanted, otherwise = f.value(key), f.value(default)
    entries = table.constant
    if isinstance(entries, Mapping) and (numbered := by_pair(f, table, wanted)):
        entries, wanted = numbered
    if not (isinstance(entries, Mapping) and t.is_scalar(wanted.type)):
        return call(f, prelude.get, *dict_columns(f, as_iterable(f, table)), wanted, otherwise)
    if wanted.is_constant:
        return f.constant(entries[wanted.constant]) if wanted.constant in entries else otherwise
    found = is_among(f, wanted, entries)
    return if_else(f, found, lambda: look_up(f, entries, wanted), lambda: otherwise)


def _view(name: str) -> Handler:
    def method(f: Emitter, table: Value, /) -> Value:
        table = as_iterable(f, table)
        assert isinstance(table.type, t.DictType)
        return Value(f.code_of(table), t.DictViewType(table.type, name))

    return method


def _copy_dict(f: Emitter, table: Value, /) -> Value:
    table = as_iterable(f, table)
    assert isinstance(table.type, t.DictType)
    update(f, copy := new_dict(f, table.type.factory), Evaluated(table))
    return copy


def _prelude_method(function: Any, *, removes: bool = False, counts: bool = False) -> Handler:
    def method(f: Emitter, table: Value, /, *arguments: ast.expr) -> Value:
        table, given = as_iterable(f, table), [*map(f.value, arguments)]
        keys, values = dict_columns(f, _require_counter(f, table) if counts else table)
        if removes:
            before_removal(f, keys)
        return call(f, function, keys, values, *given)

    return method


DICT_METHODS: dict[str, Handler] = {
    "clear": _prelude_method(prelude.clear, removes=True),
    "copy": _copy_dict,
    "elements": _prelude_method(prelude.elements, counts=True),
    "get": _get,
    "items": _view("items"),
    "keys": _view("keys"),
    "most_common": _prelude_method(prelude.most_common, counts=True),
    "pop": _prelude_method(prelude.pop, removes=True),
    "popitem": _prelude_method(prelude.popitem, removes=True),
    "setdefault": _prelude_method(prelude.setdefault),
    "subtract": _subtract,
    "total": _prelude_method(prelude.total_count, counts=True),
    "update": lambda f, table, /, *given, **named: update(
        f, as_iterable(f, table), *given, **named
    ),
    "values": _view("values"),
}
