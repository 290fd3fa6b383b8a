"""Storing a value where a nested type has been declared, in the layout that the declaration gives.

Numbers are checked against their ranges only after the rule, as they are in CPython.
"""

from collections import deque

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    cards_code,
    dict_columns,
    int_code,
    is_record_constant,
    is_sequence,
    read_item,
    tuple_items,
    write_field,
)
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import materialise, require_value
from kibitz.compiler.frontend.library.members import attribute
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.frontend.unification import join
from kibitz.engine.model.types import (
    CollectionType,
    IntType,
    MappingType,
    NestedType,
    OptionalType,
    RecordType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
)


def store(f: Emitter, cell: str, typ: ValueType, value: Value, *, copy: bool) -> None:
    """With `copy`, lists, sets and dicts are copied. Otherwise they are shared if they can be."""
    if isinstance(typ, OptionalType) and value.type == t.NONE_TYPE:
        f.emit(f"m[{cell}] = {c.NONE}")
    elif isinstance(typ, OptionalType) and isinstance(value.type, OptionalType):
        f.emit(f"m[{cell}] = {c.NONE}")
        with f.block(f"if {value.code} != {c.NONE}"):
            store(f, cell, typ.inner, Value(value.code, value.type.inner), copy=copy)
    elif isinstance(typ, OptionalType):
        store(f, cell, typ.inner, value, copy=copy)
    elif value.type == t.NONE_TYPE:
        raise f.error(f"this must be {typ}, not None; to allow that, add `| None` to its type")
    elif isinstance(typ, NestedType):
        f.emit(f"m[{cell}] = {_address(f, typ, require_value(f, value), copy)}")
    elif isinstance(typ, IntType | SeatType):
        f.emit(f"m[{cell}] = {int_code(f, value)}")
    elif typ == t.CARDS:
        if require_value(f, value).type not in (t.CARDS, t.UNKNOWN):
            raise f.error(f"this must be {typ}, not {t.describe(value.type)}; use Cards(...)")
        f.store(cell, Value(cards_code(f, value), t.CARDS))
    else:
        write_field(f, cell, typ, value)


def new_object(f: Emitter, types: list[ValueType], values: list[Value], *, copy: bool) -> str:
    """The address of a new tuple or dataclass."""
    widths = [f.layout.width(typ) for typ in types]
    address = f.temp(f"new_list(m, {len(types)}, {sum(widths)}, {f.site()})")
    for index, (typ, value) in enumerate(zip(types, values, strict=True)):
        store(f, f"{address} + {c.ITEMS + sum(widths[:index])}", typ, value, copy=copy)
    return address


def _address(f: Emitter, typ: NestedType, value: Value, copy: bool) -> str:
    if value.type in (t.UNKNOWN, typ):
        return value.code
    if not copy and _can_share(f, value.type, typ):
        return f.code_of(value)
    if isinstance(typ, RecordType) and is_record_constant(value.type, typ):
        kinds = {name: kind for name, (_, kind) in f.layout.attributes(typ).items()}
        values = [attribute(f, value, name) for name in kinds]
        return new_object(f, list(kinds.values()), values, copy=True)
    if not t.is_text(value.type):
        value = materialise(f, value)
    if isinstance(typ, TupleType) and (items := items_of_tuple(f, value, len(typ.items))):
        return new_object(f, list(typ.items), items, copy=copy)
    if isinstance(typ, MappingType) and isinstance(value.type, t.DictType):
        columns: list[ValueType] = [CollectionType(one, list) for one in (typ.key, typ.value)]
        return new_object(f, columns, dict_columns(f, value), copy=copy)
    if isinstance(typ, CollectionType):
        source = as_iterable(f, value)
        if (
            is_sequence(source.type)
            and source.type != t.PILE
            and t.is_set(source.type) == typ.is_set
        ):
            return _new_collection(f, typ, source, copy)
    raise f.error(f"this must be {typ}, not {t.describe(value.type)}; make it one")


def items_of_tuple(f: Emitter, value: Value, count: int) -> list[Value]:
    if isinstance(value.type, t.TupleType):
        return tuple_items(f, value) if len(value.type.items) == count else []
    if not (isinstance(value.type, t.SequenceType) and value.type.form is t.Form.TUPLE):
        return []
    f.ensure(f"m[{value.code}] == {count}", c.BAD_VALUE)
    return [read_item(f, value, str(index)) for index in range(count)]


def _new_collection(f: Emitter, typ: CollectionType, source: Value, copy: bool) -> str:
    site, width = f.site(), f.layout.width(typ.item)
    made = f"new_deque(m, {site})" if typ.cls is deque else f"new_list(m, 0, 0, {site})"
    address = f.temp(made)

    def add(item: Value) -> None:
        store(f, f.temp(f"push_local(m, {address}, {width}, {site})"), typ.item, item, copy=copy)

    visit(f, source, add)
    return address


def _can_share(f: Emitter, local: ValueType, typ: ValueType) -> bool:
    """Whether a value is laid out as declared. If so, its lists may now get any declared item."""
    local, wanted = t.without_none(f.resolve_type(local)), t.without_range(t.without_none(typ))
    match t.without_none(typ):
        case _ if local in (t.UNKNOWN, wanted):
            return True
        case StrType() as text if t.is_text(local):
            f.program.findings.widen_strings(text, local)
            return True
        case TupleType(items) if isinstance(local, t.TupleType) and len(local.items) == len(items):
            return all(_can_share(f, *pair) for pair in zip(local.items, items, strict=True))
        case MappingType(key, value) if isinstance(local, t.DictType):
            pairs = (local.keys, key), (local.values, value)
            return all(_can_share(f, column, CollectionType(one, list)) for column, one in pairs)
        case CollectionType(item) if isinstance(local, t.SequenceType):
            assert isinstance(wanted, t.SequenceType)
            is_alike = (local.form, local.frozen) == (wanted.form, wanted.frozen)
            if not (is_alike and _can_share(f, local.item, item)):
                return False
            for origin in local.origins:
                stored = f.program.item_types.get(origin, t.UNKNOWN)
                f.program.item_types[origin] = f.join_types(stored, wanted.item, "a list's items")
            return True
    is_flag = wanted == t.BOOL
    return t.is_scalar(local) and bool(join(local, wanted)) and not is_flag
