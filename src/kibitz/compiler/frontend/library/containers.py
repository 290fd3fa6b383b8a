"""The methods of lists, deques and sets. Those that need not be quick are in the prelude."""

import ast
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    append,
    as_iterable,
    before_removal,
    checked_index,
    is_sequence,
    item_cell,
    item_type,
    note_resizing,
    read_field,
    read_item,
    require_mutable,
    write_field,
)
from kibitz.compiler.frontend.emit.comparisons import index_of
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import require_value
from kibitz.compiler.frontend.emit.loops import (
    ListBuilder,
    collect,
    copy_of,
    evaluate_source,
    for_each,
    is_lazy,
    with_form,
)
from kibitz.compiler.frontend.emit.planes import build_planes
from kibitz.compiler.frontend.emit.set_members import add_member, can_use_index
from kibitz.compiler.frontend.library.reducers import sorted_list
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import ListType, OnType, ValueType, holds_cards

Handler = Callable[..., Value | None]
_LAST, _NONE, _FALSE = ast.Constant(-1), ast.Constant(None), ast.Constant(False)

# Lists


def store_field(f: Emitter, cell: str, typ: ValueType, value: Value, field: str = "") -> None:
    """Write a field or an item of one. A list is copied into a new one; see `list_fields`."""
    f.record_change()
    if not isinstance(typ, ListType):
        is_container = isinstance(t.without_none(value.type), t.SequenceType | t.DictType)
        with f.block(f"if {value.code} != m[{cell}]") if is_container else nullcontext():
            write_field(f, cell, typ, value)
        return
    if holds_cards(typ):
        raise f.error("hands and piles can't be assigned; move their cards with move() or deal()")
    f.program.features.turn_on(field or typ)
    note_resizing(f, typ)
    value, size = require_value(f, value), f.layout.size(typ)
    old = read_field(f, cell, typ, field)
    with f.block(f"if {value.code} != {old.code}" if is_sequence(value.type) else "if True"):
        new = f.temp(f"new_list(m, 0, {size}, {f.site()})")
        _build_field_list(f, Value(new, typ), value)
        is_flat = f.layout.size(typ) == c.ITEMS + typ.size + 1  # It has only a cell an item.
        f.emit(f"assign_list(m, {cell}, {new}, {size}, {is_flat}, {f.site()})")


def _build_field_list(f: Emitter, new: Value, items: Value) -> None:
    """Lay out a field's list in cells that hold nothing yet."""
    typ = new.type
    assert isinstance(typ, ListType)
    capacity = f"m[{c.PLAYERS}]" if typ.per_seat else typ.size
    f.emit(f"m[{new.code}], m[{new.code} + 1] = 0, {typ.size}")
    f.emit(f"m[{new.code} + {f.layout.size(typ) - 1}] = 0")

    def add(item: Value) -> None:
        f.ensure(f"m[{new.code}] < {capacity}", c.FIXED_LENGTH if typ.fixed else c.LIST_FULL)
        cell = f.temp(item_cell(f, new, f"m[{new.code}]"))
        f.emit(f"m[{new.code}] += 1")
        if isinstance(typ.item, ListType):
            _build_field_list(f, Value(cell, typ.item), item)
        else:
            write_field(f, cell, typ.item, item)

    visit(f, items, add)
    if typ.fixed:
        f.ensure(f"m[{new.code}] == {capacity}", c.FIXED_LENGTH)
    if isinstance(typ, OnType):
        build_planes(f, new)


def replace_items(f: Emitter, items: Value, value: Value) -> None:
    """`items[:] = value`"""
    typ, source = require_mutable(f, items), copy_of(f, value)  # The value may be this very list.
    if isinstance(typ, t.SequenceType) or not typ.fixed:
        _clear(f, items)
        visit(f, source, lambda one: append(f, items, one))
        return
    f.ensure(f"m[{source.code}] == m[{items.code}]", c.FIXED_LENGTH)
    index = f.new_name()
    with f.block(f"for {index} in range(m[{items.code}])"):
        store_field(f, f.temp(item_cell(f, items, index)), typ.item, read_item(f, source, index))


def _append(f: Emitter, items: Value, item: ast.expr, /) -> None:
    append(f, items, f.value(item))


def extend(f: Emitter, items: Value, more: ast.expr, /) -> None:
    """A generator sees the items that it has already added, unless the list is a field."""
    if not (is_lazy(f, more) or isinstance(more, ast.ListComp)):
        more = Evaluated(f.value(more))
    if not (is_lazy(f, more) or (isinstance(more, Evaluated) and _is_generator(more.value))):
        visit(f, collect(f, more), lambda one: append(f, items, one))
        return
    more = evaluate_source(f, more)
    change_via_copy(f, items, lambda target: for_each(f, more, lambda one: append(f, target, one)))


def change_via_copy(f: Emitter, items: Value, change: Callable[[Value], object]) -> None:
    """CPython changes a copy of a field's list and then stores it, and a generator can tell."""
    if isinstance(items.type, ListType):
        change(copy := copy_of(f, items))
        replace_items(f, items, replace(copy, type=f.resolve_type(copy.type)))
    else:
        change(items)


def _is_generator(value: Value) -> bool:
    return isinstance(t.without_none(value.type), t.IteratorType)


def _clear(f: Emitter, items: Value, /) -> None:
    require_mutable(f, items, resizing=True)
    if t.is_set(items.type):
        before_removal(f, items)
    f.emit(f"m[{items.code}] = 0")


def _copy(f: Emitter, items: Value, /) -> Value:
    copy = copy_of(f, items)
    return with_form(copy, t.Form.SET) if t.is_set(items.type) else copy


def pop(f: Emitter, items: Value, index: ast.expr = _LAST, /) -> Value:
    require_mutable(f, items, resizing=True)
    at = checked_index(f, items, f.value(index))
    value = read_item(f, items, at)
    if t.is_set(items.type):
        before_removal(f, items)
    if index is _LAST:
        f.emit(f"m[{items.code}] = {at}")
    else:
        f.emit(f"remove_at(m, {items.code}, {at}, {f.layout.stride(items.type)})")
    return value


def _index(f: Emitter, items: Value, item: ast.expr, /) -> Value:
    index = index_of(f, as_iterable(f, items), f.value(item))
    f.ensure(f"{index} >= 0", c.NOT_FOUND)
    return Value(index, t.INT)


def _remove(f: Emitter, items: Value, item: ast.expr, /) -> None:
    pop(f, items, Evaluated(_index(f, items, item)))


def _sort(
    f: Emitter, items: Value, /, *, key: ast.expr = _NONE, reverse: ast.expr = _FALSE
) -> None:
    """As in CPython, a local list looks empty to the key function, which must not change it."""
    is_local = isinstance(require_mutable(f, items), t.SequenceType)
    unsorted = Evaluated(copy_of(f, items))
    if is_local:
        f.emit(f"m[{items.code}] = 0")
    result = sorted_list(f, unsorted, key=key, reverse=reverse)
    if is_local:
        f.ensure(f"m[{items.code}] == 0", c.RAISED)
    replace_items(f, items, result)


def _prelude_method(function: Any) -> Handler:
    def method(f: Emitter, items: Value, /, *arguments: ast.expr) -> Value:
        return call(f, function, as_iterable(f, items), *map(f.value, arguments))

    return method


SEQUENCE_METHODS: dict[str, Handler] = {"count": _prelude_method(prelude.count), "index": _index}
LIST_METHODS: dict[str, Handler] = SEQUENCE_METHODS | {
    "append": _append,
    "clear": _clear,
    "copy": _copy,
    "extend": extend,
    "insert": _prelude_method(prelude.insert),
    "pop": pop,
    "remove": _remove,
    "reverse": _prelude_method(prelude.reverse),
    "sort": _sort,
}


def _deque_method(function: Any) -> Handler:
    def method(f: Emitter, items: Value, /, *arguments: ast.expr) -> Value:
        given = [*map(f.value, arguments)]
        require_mutable(f, items, resizing=True)
        return call(f, function, with_form(items, t.Form.LIST), *given)

    return method


DEQUE_METHODS: dict[str, Handler] = {
    name: LIST_METHODS[name] for name in LIST_METHODS.keys() - {"sort"}
} | {
    "appendleft": _deque_method(prelude.appendleft),
    "copy": lambda f, items, /: collect(f, Evaluated(items), t.Form.DEQUE),
    "insert": _deque_method(prelude.insert),
    "pop": lambda f, items, /: pop(f, items),
    "popleft": lambda f, items, /: pop(f, items, ast.Constant(0)),
    "reverse": _deque_method(prelude.reverse),
}

# Sets


def require_hashable(f: Emitter, value: Value) -> Value:
    if not t.is_hashable(value.type):
        raise f.error("a list, a set or a dict can't be in a key or a set; make it a tuple")
    return value


def _keys_from(f: Emitter, node: ast.expr) -> Value:
    items = collect(f, node)
    require_hashable(f, Value("", item_type(f, items.type)))
    return items


def set_of(f: Emitter, items: ast.expr | None = None, /) -> Value:
    if items is None:
        return ListBuilder(f, t.Form.SET).finish()
    keys = _keys_from(f, items)
    key = Value("", item_type(f, keys.type))
    if not can_use_index(with_form(keys, t.Form.SET), key):
        return with_form(call(f, prelude.distinct, keys), t.Form.SET)
    made = ListBuilder(f, t.Form.SET)
    made.item = key.type
    result = made.finish()
    visit(f, keys, lambda one: _add(f, result, Evaluated(one)))
    return result


def set_display(f: Emitter, values: Sequence[Value]) -> Value:
    """`{a, b}`, which needs no list of its items."""
    made = ListBuilder(f, t.Form.SET)
    made.item = values[0].type
    result = made.finish()
    for value in values:
        _add(f, result, Evaluated(value))
    return result


def _add(f: Emitter, items: Value, item: ast.expr, /) -> None:
    value = require_hashable(f, f.value(item))
    items = replace(items, type=f.resolve_type(items.type))
    if can_use_index(items, value):
        add_member(f, items, value)
    else:
        call(f, prelude.add, _to_append_to(f, items), value)


def _update(f: Emitter, items: Value, others: ast.expr, /) -> None:
    keys = _keys_from(f, others)
    call(f, prelude.update, _to_append_to(f, items), keys)


def _to_append_to(f: Emitter, items: Value) -> Value:
    """The prelude adds to a set as if it were a list, which would leave its index behind."""
    f.emit(f"drop_index(m, {items.code})")
    return with_form(items, t.Form.LIST)


def frozen_set_of(f: Emitter, /, *items: ast.expr) -> Value:
    made = set_of(f, *items)
    assert isinstance(made.type, t.SequenceType)
    return Value(made.code, replace(made.type, frozen=True))


def _discard(f: Emitter, items: Value, item: ast.expr, /) -> None:
    call(f, prelude.discard, items, require_hashable(f, f.value(item)))


def _with_items(function: Any) -> Handler:
    def method(f: Emitter, items: Value, others: ast.expr, /) -> Value:
        result = call(f, function, with_form(items, t.Form.LIST), _keys_from(f, others))
        return with_form(result, t.Form.SET)

    return method


def _changed_by_items(function: Any) -> Handler:
    def method(f: Emitter, items: Value, others: ast.expr, /) -> None:
        call(f, function, items, _keys_from(f, others))

    return method


SET_METHODS: dict[str, Handler] = {
    "add": _add,
    "clear": _clear,
    "copy": _copy,
    "difference": _with_items(prelude.difference),
    "difference_update": _changed_by_items(prelude.difference_update),
    "discard": _discard,
    "intersection": _with_items(prelude.intersection),
    "intersection_update": _changed_by_items(prelude.intersection_update),
    "isdisjoint": _with_items(prelude.isdisjoint),
    "issubset": _with_items(prelude.issubset),
    "issuperset": _with_items(prelude.issuperset),
    "pop": lambda f, items, /: pop(f, items, ast.Constant(0)),
    "remove": _remove,
    "symmetric_difference": _with_items(prelude.symmetric_difference),
    "symmetric_difference_update": _changed_by_items(prelude.symmetric_difference_update),
    "union": _with_items(prelude.union),
    "update": _update,
}
