"""The methods of lists, deques and sets. Those that need not be quick are in `library`."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import (
    append,
    before_removal,
    changeable,
    checked_index,
    is_sequence,
    item_cell,
    item_kind,
    opened,
    read_field,
    read_item,
    write_field,
)
from kibitz.compiler.rewriting.comparisons import position
from kibitz.compiler.rewriting.cursors import visit
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.loops import (
    begun,
    collect,
    copy_of,
    each,
    formed,
    is_lazy,
    list_of,
)
from kibitz.compiler.rewriting.reducers import in_sorted_order
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.tables import present
from kibitz.compiler.shapes import (
    INT,
    Form,
    Stream,
    Table,
    Value,
    is_hashable,
    is_set,
    required,
)
from kibitz.engine.model.types import ListType, ValueType, holds_cards

Method = Callable[..., Value | None]
_LAST, _NONE, _FALSE = ast.Constant(-1), ast.Constant(None), ast.Constant(False)

# Lists


def store(f: Frame, cell: str, kind: ValueType, value: Value, field: str = "") -> None:
    """Write a field, or an item of one. A list is copied into a new one; see `assigned`."""
    f.change()
    if not isinstance(kind, ListType):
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
        is_flat = not isinstance(kind.item, ListType)
        f.emit(f"assign_list(m, {cell}, {new}, {size}, {is_flat}, {f.site()})")


def _build(f: Frame, new: Value, items: Value) -> None:
    """Lay out a field's list in cells that hold nothing yet."""
    kind = new.kind
    assert isinstance(kind, ListType)
    room = f"m[{c.PLAYERS}]" if kind.per_seat else kind.size
    f.emit(f"m[{new.code}], m[{new.code} + 1] = 0, {kind.size}")
    f.emit(f"m[{new.code} + {f.image.size(kind) - 1}] = 0")

    def add(item: Value) -> None:
        f.ensure(f"m[{new.code}] < {room}", c.FIXED_LENGTH if kind.fixed else c.LIST_FULL)
        cell = f.temp(item_cell(f, new, f"m[{new.code}]"))
        f.emit(f"m[{new.code}] += 1")
        if isinstance(kind.item, ListType):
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
        _clear(f, items)
        visit(f, source, lambda one: append(f, items, one))
        return
    f.ensure(f"m[{source.code}] == m[{items.code}]", c.FIXED_LENGTH)
    index = f.name()
    with f.block(f"for {index} in range(m[{items.code}])"):
        store(f, f.temp(item_cell(f, items, index)), kind.item, read_item(f, source, index))


def _append(f: Frame, items: Value, item: ast.expr, /) -> None:
    append(f, items, f.value(item))


def extend(f: Frame, items: Value, more: ast.expr, /) -> None:
    """A generator sees the items that it has added so far, unless the list is a field."""
    if not (is_lazy(f, more) or isinstance(more, ast.ListComp)):
        more = Ready(f.value(more))
    if not (is_lazy(f, more) or (isinstance(more, Ready) and _is_generator(more.value))):
        visit(f, collect(f, more), lambda one: append(f, items, one))
        return
    more = begun(f, more)
    on_a_copy(f, items, lambda target: each(f, more, lambda one: append(f, target, one)))


def on_a_copy(f: Frame, items: Value, change: Callable[[Value], object]) -> None:
    """CPython changes a copy of a field's list and then stores that, which a generator can tell."""
    if isinstance(items.kind, ListType):
        change(copy := copy_of(f, items))
        refill(f, items, replace(copy, kind=f.current(copy.kind)))
    else:
        change(items)


def _is_generator(value: Value) -> bool:
    return isinstance(required(value.kind), Stream)


def _clear(f: Frame, items: Value, /) -> None:
    changeable(f, items, resizing=True)
    if is_set(items.kind):
        before_removal(f, items)
    f.emit(f"m[{items.code}] = 0")


def _copy(f: Frame, items: Value, /) -> Value:
    copy = copy_of(f, items)
    return formed(copy, Form.SET) if is_set(items.kind) else copy


def pop(f: Frame, items: Value, index: ast.expr = _LAST, /) -> Value:
    changeable(f, items, resizing=True)
    at = checked_index(f, items, f.value(index))
    value = read_item(f, items, at)
    if is_set(items.kind):
        before_removal(f, items)
    f.emit(f"shrink(m, {items.code}, {at}, {f.image.stride(items.kind)})")
    return value


def _index(f: Frame, items: Value, item: ast.expr, /) -> Value:
    index = position(f, opened(f, items), f.value(item))
    f.ensure(f"{index} >= 0", c.NOT_FOUND)
    return Value(index, INT)


def _remove(f: Frame, items: Value, item: ast.expr, /) -> None:
    pop(f, items, Ready(_index(f, items, item)))


def _sort(f: Frame, items: Value, /, *, key: ast.expr = _NONE, reverse: ast.expr = _FALSE) -> None:
    """As in CPython, a local list looks empty to its key, and must not be changed by it."""
    is_local, unsorted = isinstance(changeable(f, items), Table), Ready(copy_of(f, items))
    if is_local:
        f.emit(f"m[{items.code}] = 0")
    result = in_sorted_order(f, unsorted, key=key, reverse=reverse)
    if is_local:
        f.ensure(f"m[{items.code}] == 0", c.RAISED)
    refill(f, items, result)


def _in_python(function: Any) -> Method:
    def method(f: Frame, items: Value, /, *arguments: ast.expr) -> Value:
        return call(f, function, opened(f, items), *map(f.value, arguments))

    return method


SEQUENCE: dict[str, Method] = {"count": _in_python(library.count), "index": _index}
LIST: dict[str, Method] = SEQUENCE | {
    "append": _append,
    "clear": _clear,
    "copy": _copy,
    "extend": extend,
    "insert": _in_python(library.insert),
    "pop": pop,
    "remove": _remove,
    "reverse": _in_python(library.reverse),
    "sort": _sort,
}


def _of_deque(function: Any) -> Method:
    def method(f: Frame, items: Value, /, *arguments: ast.expr) -> Value:
        given = [*map(f.value, arguments)]
        changeable(f, items, resizing=True)
        return call(f, function, formed(items, Form.LIST), *given)

    return method


DEQUE: dict[str, Method] = {name: LIST[name] for name in LIST.keys() - {"sort"}} | {
    "appendleft": _of_deque(library.appendleft),
    "copy": lambda f, items, /: collect(f, Ready(items), Form.DEQUE),
    "insert": _of_deque(library.insert),
    "pop": lambda f, items, /: pop(f, items),
    "popleft": lambda f, items, /: pop(f, items, ast.Constant(0)),
    "reverse": _of_deque(library.reverse),
}

# Sets


def hashable(f: Frame, value: Value) -> Value:
    if not is_hashable(value.kind):
        raise f.error("a list, a set or a dict can't be in a key or a set; make it a tuple")
    return value


def _keys_from(f: Frame, node: ast.expr) -> Value:
    items = collect(f, node)
    hashable(f, Value("", item_kind(f, items.kind)))
    return items


def set_of(f: Frame, items: ast.expr | None = None, /) -> Value:
    if items is None:
        return formed(list_of(f, []), Form.SET)
    return formed(call(f, library.distinct, _keys_from(f, items)), Form.SET)


def frozen_set_of(f: Frame, /, *items: ast.expr) -> Value:
    made = set_of(f, *items)
    assert isinstance(made.kind, Table)
    return Value(made.code, replace(made.kind, frozen=True))


def _with_item(function: Any, form: Form) -> Method:
    def method(f: Frame, items: Value, item: ast.expr, /) -> Value:
        return call(f, function, formed(items, form), hashable(f, f.value(item)))

    return method


def _with_items(function: Any) -> Method:
    def method(f: Frame, items: Value, others: ast.expr, /) -> Value:
        result = call(f, function, formed(items, Form.LIST), _keys_from(f, others))
        return formed(result, Form.SET)

    return method


SET: dict[str, Method] = {
    "add": _with_item(library.add, Form.LIST),
    "clear": _clear,
    "copy": _copy,
    "difference": _with_items(library.difference),
    "discard": _with_item(library.discard, Form.SET),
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
