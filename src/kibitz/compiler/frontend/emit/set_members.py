"""Emits tests and additions that use a local set's index; see `runtime.set_index`."""

from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import append, tuple_items
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import is_pair
from kibitz.compiler.frontend.types import Value


def can_use_index(items: Value, item: Value) -> bool:
    typ = items.type
    if not t.is_set(typ) or items.is_constant or typ.declared or typ.extent:
        return False
    return typ.item == item.type == t.INT or (is_pair(typ.item) and is_pair(item.type))


def has_member(f: Emitter, items: Value, item: Value) -> str:
    return f.temp(f"is_member({_arguments(f, items, item)})")


def add_member(f: Emitter, items: Value, item: Value) -> None:
    arguments = _arguments(f, items, item)
    with f.block(f"if eagerly(not is_member({arguments}))"):
        f.emit(f"index_member({arguments})")
        append(f, items, item)


def _arguments(f: Emitter, items: Value, item: Value) -> str:
    if item.type == t.INT:
        return f"m, {items.code}, {item.code}, 0, False"
    first, second = tuple_items(f, item)
    return f"m, {items.code}, {first.code}, {second.code}, True"
