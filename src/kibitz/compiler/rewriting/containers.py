"""The methods of lists, sets and dicts. Those that need not be quick are in `library`."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import (
    append,
    changeable,
    checked_index,
    columns,
    is_sequence,
    item_cell,
    opened,
    read_field,
    read_item,
    write_field,
)
from kibitz.compiler.rewriting.comparisons import position
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.loops import (
    collect,
    copy_of,
    each,
    formed,
    list_of,
    unpack,
    visit,
)
from kibitz.compiler.rewriting.merging import either
from kibitz.compiler.rewriting.operators import arithmetic
from kibitz.compiler.rewriting.reducers import in_sorted_order
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.tables import among, look_up, present
from kibitz.compiler.shapes import (
    INT,
    DictOf,
    Form,
    Table,
    Value,
    is_scalar,
    is_set,
)
from kibitz.engine.kinds import Kind, ListOf, holds_cards

Method = Callable[..., Value | None]
_LAST, _NONE = ast.Constant(-1), ast.Constant(None)

# Lists


def store(f: Frame, cell: str, kind: Kind, value: Value, field: str = "") -> None:
    """Write a field, or an item of one. A list is copied into a new one; see `assigned`."""
    f.change()
    if not isinstance(kind, ListOf):
        write_field(f, cell, kind, value)
        return
    if holds_cards(kind):
        raise f.error("hands and piles can't be assigned; move their cards with move() or deal()")
    f.linker.switches.turn_on(field or kind)
    value, size = present(f, value), f.image.size(kind)
    old = read_field(f, cell, kind, field)
    with f.block(f"if {value.code} != {old.code}" if is_sequence(value.kind) else "if True"):
        new = f.temp(f"new_list(m, 0, {size}, {f.site()})")
        _build(f, Value(new, kind), value)
        is_flat = not isinstance(kind.item, ListOf)
        f.emit(f"assign_list(m, {cell}, {new}, {size}, {is_flat}, {f.site()})")


def _build(f: Frame, new: Value, items: Value) -> None:
    """Lay out a field's list in cells that hold nothing yet."""
    kind = new.kind
    assert isinstance(kind, ListOf)
    room = f"m[{c.PLAYERS}]" if kind.per_seat else kind.size
    f.emit(f"m[{new.code}], m[{new.code} + 1] = 0, {kind.size}")
    f.emit(f"m[{new.code} + {f.image.size(kind) - 1}] = 0")

    def add(item: Value) -> None:
        f.ensure(f"m[{new.code}] < {room}", c.FIXED_LENGTH if kind.fixed else c.LIST_FULL)
        cell = f.temp(item_cell(f, new, f"m[{new.code}]"))
        f.emit(f"m[{new.code}] += 1")
        if isinstance(kind.item, ListOf):
            _build(f, Value(cell, kind.item), item)
        else:
            write_field(f, cell, kind.item, item)

    visit(f, items, add)
    if kind.fixed:
        f.ensure(f"m[{new.code}] == {room}", c.FIXED_LENGTH)


def refill(f: Frame, items: Value, value: Value) -> None:
    """`items[:] = value`"""
    kind, source = changeable(f, items), copy_of(f, value)  # the value may be this very list
    if isinstance(kind, Table) or not kind.fixed:
        f.emit(f"m[{items.code}] = 0")
        visit(f, source, lambda one: append(f, items, one))
        return
    f.ensure(f"m[{source.code}] == m[{items.code}]", c.FIXED_LENGTH)
    index = f.name()
    with f.block(f"for {index} in range(m[{items.code}])"):
        store(f, f.temp(item_cell(f, items, index)), kind.item, read_item(f, source, index))


def _append(f: Frame, items: Value, item: ast.expr, /) -> None:
    append(f, items, f.value(item))


def extend(f: Frame, items: Value, more: ast.expr, /) -> None:
    visit(f, collect(f, more), lambda one: append(f, items, one))


def _clear(f: Frame, items: Value, /) -> None:
    changeable(f, items, resizing=True)
    f.emit(f"m[{items.code}] = 0")


def _copy(f: Frame, items: Value, /) -> Value:
    copy = copy_of(f, items)
    return formed(copy, Form.SET) if is_set(items.kind) else copy


def pop(f: Frame, items: Value, index: ast.expr = _LAST, /) -> Value:
    changeable(f, items, resizing=True)
    at = checked_index(f, items, f.value(index))
    value = read_item(f, items, at)
    f.emit(f"shrink(m, {items.code}, {at}, {f.image.stride(items.kind)})")
    return value


def _index(f: Frame, items: Value, item: ast.expr, /) -> Value:
    index = position(f, opened(f, items), f.value(item))
    f.ensure(f"{index} >= 0", c.NOT_FOUND)
    return Value(index, INT)


def _remove(f: Frame, items: Value, item: ast.expr, /) -> None:
    pop(f, items, Ready(_index(f, items, item)))


def _sort(f: Frame, items: Value, /, **how: ast.expr) -> None:
    refill(f, items, in_sorted_order(f, Ready(items), **how))


def _in_python(function: Any) -> Method:
    def method(f: Frame, items: Value, /, *arguments: ast.expr) -> Value:
        return call(f, function, opened(f, items), *map(f.value, arguments))

    return method


SEQUENCE: dict[str, Method] = {"count": _in_python(library.count), "index": _index}
LIST: dict[str, Method] = SEQUENCE | {
    "append": _append,
    "appendleft": _in_python(library.appendleft),  # a deque is held as a list
    "clear": _clear,
    "copy": _copy,
    "extend": extend,
    "insert": _in_python(library.insert),
    "pop": pop,
    "popleft": _in_python(library.popleft),
    "remove": _remove,
    "reverse": _in_python(library.reverse),
    "sort": _sort,
}

# Sets


def set_of(f: Frame, items: ast.expr | None = None, /) -> Value:
    if items is None:
        return formed(list_of(f, []), Form.SET)
    return formed(call(f, library.distinct, collect(f, items)), Form.SET)


def frozen_set_of(f: Frame, /, *items: ast.expr) -> Value:
    made = set_of(f, *items)
    assert isinstance(made.kind, Table)
    return Value(made.code, replace(made.kind, frozen=True))


def _with_item(function: Any) -> Method:
    def method(f: Frame, items: Value, item: ast.expr, /) -> Value:
        return call(f, function, formed(items, Form.LIST), f.value(item))

    return method


def _with_items(function: Any) -> Method:
    def method(f: Frame, items: Value, others: ast.expr, /) -> Value:
        result = call(f, function, formed(items, Form.LIST), collect(f, others))
        return formed(result, Form.SET)

    return method


SET: dict[str, Method] = {
    "add": _with_item(library.add),
    "clear": _clear,
    "copy": _copy,
    "difference": _with_items(library.difference),
    "discard": _with_item(library.discard),
    "intersection": _with_items(library.intersection),
    "isdisjoint": _with_items(library.isdisjoint),
    "issubset": _with_items(library.issubset),
    "issuperset": _with_items(library.issuperset),
    "pop": lambda f, items, /: pop(f, items, ast.Constant(0)),
    "remove": _remove,
    "symmetric_difference": _with_items(library.symmetric_difference),
    "union": _with_items(library.union),
    "update": _with_items(library.update),
}

# Dicts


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
    call(f, library.store, *columns(f, table), key, value)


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
            each(f, ast.Call(ast.Attribute(source, "items"), [], []), take_pair)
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


def _column(which: int) -> Method:
    return lambda f, table, /: formed(columns(f, opened(f, table))[which], Form.ANY)


def _copy_dict(f: Frame, table: Value, /) -> Value:
    table = opened(f, table)
    assert isinstance(table.kind, DictOf)
    update(f, copy := new_dict(f, table.kind.factory), Ready(table))
    return copy


def _of_columns(function: Any) -> Method:
    def method(f: Frame, table: Value, /, *arguments: ast.expr) -> Value:
        return call(f, function, *columns(f, opened(f, table)), *map(f.value, arguments))

    return method


DICT: dict[str, Method] = {
    "clear": _of_columns(library.clear),
    "copy": _copy_dict,
    "get": _get,
    "keys": _column(0),
    "most_common": _of_columns(library.most_common),
    "pop": _of_columns(library.pop),
    "setdefault": _of_columns(library.setdefault),
    "total": _of_columns(library.counted),
    "update": lambda f, table, /, *given, **named: update(f, opened(f, table), *given, **named),
    "values": _column(1),
}
