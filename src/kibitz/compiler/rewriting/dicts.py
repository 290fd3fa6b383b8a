"""The methods of dicts, Counters and defaultdicts."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import (
    append,
    before_removal,
    columns,
    opened,
    read_item,
)
from kibitz.compiler.rewriting.comparisons import position
from kibitz.compiler.rewriting.containers import (
    Method,
    hashable,
)
from kibitz.compiler.rewriting.cursors import visit
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.loops import (
    each,
    list_of,
    unpack,
)
from kibitz.compiler.rewriting.merging import either
from kibitz.compiler.rewriting.operators import arithmetic
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.tables import among, look_up
from kibitz.compiler.shapes import (
    DictOf,
    Table,
    Value,
    View,
    is_scalar,
)

_NONE = ast.Constant(None)


def new_dict(f: Frame, factory: Any = None) -> Value:
    keys, values = list_of(f, []), list_of(f, [])
    assert isinstance(keys.kind, Table)
    assert isinstance(values.kind, Table)
    return Value(f.held(f.tuple_of([keys, values])), DictOf(keys.kind, values.kind, factory))


def dict_item(f: Frame, table: Value, key: Value) -> Value:
    assert isinstance(table.kind, DictOf)
    (keys, values), factory = columns(f, table), table.kind.factory
    if factory is Counter:
        return call(f, library.get, keys, values, key, f.constant(0))
    index = position(f, keys, key)
    if factory is None:
        f.ensure(f"{index} >= 0", c.NOT_FOUND)
    else:
        with f.block(f"if {index} < 0"):
            f.emit(f"{index} = m[{keys.code}]")
            append(f, keys, key)
            append(f, values, f.value(ast.Call(Ready(f.constant(factory)), [], [])))
    return read_item(f, replace(values, kind=f.current(values.kind)), index)


def set_item(f: Frame, table: Value, key: Value, value: Value) -> None:
    call(f, library.store, *columns(f, table), hashable(f, key), value)


def update(f: Frame, table: Value, source: ast.expr | None = None, /, **named: ast.expr) -> None:
    """A Counter adds to its counts. Any other dict takes the pairs that it is given."""
    assert isinstance(table.kind, DictOf)
    counts = table.kind.factory is Counter

    def take(key: Value, value: Value) -> None:
        if counts:
            value = arithmetic(f, ast.Add(), dict_item(f, table, key), value)
        set_item(f, table, key, value)

    def take_pair(pair: Value) -> None:
        take(*(part for _, part in unpack(f, pair, [_NONE, _NONE])))

    if source and not isinstance(source, ast.GeneratorExp):
        source = Ready(given := opened(f, f.value(source)))
        if isinstance(given.kind, DictOf):
            visit(f, Value(given.code, View(given.kind, "items")), take_pair)
            source = None
    if source:
        each(f, source, (lambda key: take(key, f.constant(1))) if counts else take_pair)
    for name, node in named.items():
        take(f.constant(name), f.value(node))


def _get(f: Frame, table: Value, key: ast.expr, default: ast.expr = _NONE, /) -> Value:
    wanted, otherwise = f.value(key), f.value(default)
    if not (isinstance(table.constant, Mapping) and is_scalar(wanted.kind)):
        return call(f, library.get, *columns(f, opened(f, table)), wanted, otherwise)
    if wanted.known:
        return (
            f.constant(table.constant[wanted.constant])
            if wanted.constant in table.constant
            else otherwise
        )
    found = among(f, wanted, table.constant)
    return either(f, found, lambda: look_up(f, table.constant, wanted), lambda: otherwise)


def _view(name: str) -> Method:
    def method(f: Frame, table: Value, /) -> Value:
        table = opened(f, table)
        assert isinstance(table.kind, DictOf)
        return Value(f.held(table), View(table.kind, name))

    return method


def _copy_dict(f: Frame, table: Value, /) -> Value:
    table = opened(f, table)
    assert isinstance(table.kind, DictOf)
    update(f, copy := new_dict(f, table.kind.factory), Ready(table))
    return copy


def _of_columns(function: Any, *, removes: bool = False, counts: bool = False) -> Method:
    def method(f: Frame, table: Value, /, *arguments: ast.expr) -> Value:
        table, given = opened(f, table), [*map(f.value, arguments)]
        if counts and getattr(table.kind, "factory", None) is not Counter:
            raise f.error("only a Counter has this method; put the dict in Counter(...)")
        keys, values = columns(f, table)
        if removes:
            before_removal(f, keys)
        return call(f, function, keys, values, *given)

    return method


DICT: dict[str, Method] = {
    "clear": _of_columns(library.clear, removes=True),
    "copy": _copy_dict,
    "get": _get,
    "items": _view("items"),
    "keys": _view("keys"),
    "most_common": _of_columns(library.most_common, counts=True),
    "pop": _of_columns(library.pop, removes=True),
    "setdefault": _of_columns(library.setdefault),
    "total": _of_columns(library.counted, counts=True),
    "update": lambda f, table, /, *given, **named: update(f, opened(f, table), *given, **named),
    "values": _view("values"),
}
