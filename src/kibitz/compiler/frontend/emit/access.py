"""Emits reads and writes of memory, with the checks that CPython would make."""

import itertools
import operator

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.cell_sets import is_cell
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import (
    is_among,
    load,
    load_item,
    mark_of_pile,
    materialise,
    require_value,
    table_number,
    tabulate,
)
from kibitz.compiler.frontend.types import Test, Value
from kibitz.compiler.frontend.unification import as_sequence, join
from kibitz.engine import limits
from kibitz.engine.model.on_board import FIXED_CELLS
from kibitz.engine.model.types import (
    CardType,
    ChoiceType,
    IntType,
    ListType,
    NestedType,
    OnType,
    OptionalType,
    RecordType,
    SeatType,
    StrType,
    ValueType,
    ZoneType,
    holds_cards,
    holds_nested,
)


def int_code(f: Emitter, value: Value) -> str:
    """The code for a value that must be a whole number."""
    value = require_value(f, value)
    if value.type == t.NUMBER:
        f.ensure(f"is_int({value.code})", c.WRONG_TYPE)
    elif t.is_mixed(value.type):
        if not t.is_int_choice(value.type):
            f.ensure(f"{value.code} < {c.SYMBOLS}", c.WRONG_TYPE)
    elif value.type == t.FLOAT:
        raise f.error("a whole number is needed here, not a fraction; use `//`, int() or round()")
    elif value.type not in (t.INT, t.BOOL, t.UNKNOWN):
        raise f.error(f"a number is needed here, not {t.describe(value.type)}{_hint(value)}")
    return f.code_of(value)


def optional_int_code(f: Emitter, value: Value) -> str:
    int_code(f, Value("0", t.without_none(value.type)))  # This only refuses other types.
    return f.code_of(value)


def number_code(f: Emitter, value: Value) -> str:
    """The code for the cell of a whole number or a float."""
    value = require_value(f, value)
    return value.code if t.may_be_float(value.type) else int_code(f, value)


def float_code(f: Emitter, value: Value) -> str:
    """The code for any number, converted to a float."""
    value = require_value(f, value)
    if t.may_be_float(value.type):
        return f"decode_number({value.code})"
    return f"float({int_code(f, value)})"


def seat_code(f: Emitter, value: Value) -> str:
    code = int_code(f, value)
    f.ensure(f"({code} >= 0) & ({code} < m[{c.PLAYERS}])", c.BAD_VALUE)
    return code


def card_code(f: Emitter, value: Value) -> str:
    value = require_value(f, value)
    if not isinstance(value.type, CardType) and value.type != t.UNKNOWN:
        raise f.error(f"a card is needed here, not {t.describe(value.type)}{_hint(value)}")
    return f.scalar_code(value)


def cards_code(f: Emitter, value: Value) -> str:
    """The code for a set of cards, from a set, a hand, a pile or a list."""
    value = require_value(f, value)
    if value.type in (t.CARDS, t.UNKNOWN):
        return value.code if value.type == t.CARDS else f.zero(t.CARDS)
    if value.type == t.ZONE:
        result = f.new_name()
        for header, typ in ((f"if {is_pile(f, value)}", t.PILE), ("else", t.HAND)):
            with f.block(header):
                f.emit(f"{result} = {cards_code(f, Value(value.code, typ))}")
        return result
    if value.type == t.HAND:
        return f.temp(f"load_bits(m, {value.code})")
    table = as_sequence(value.type)
    if value.type != t.PILE and not (table and table.item in (f.layout.card_type, t.UNKNOWN)):
        raise f.error(f"cards are needed here, not {t.describe(value.type)}{_hint(value)}")
    return f.temp(f"list_to_cards(m, {f.code_of(value)}, {f.site()})")


def is_pile(f: Emitter, zone: Value) -> Test:
    if zone.type != t.ZONE:
        return zone.type == t.PILE
    return is_among(f, Value(zone.code, t.INT), f.layout.addresses(t.PILE))


def _hint(value: Value) -> str:
    """A remedy to add to an error, for the commonest mistakes."""
    if isinstance(value.type, ListType) and value.type.per_seat:
        return "; pick one seat's, with [seat]"
    if isinstance(value.type, CardType):
        return "; use one of its attributes, such as rank"
    if isinstance(value.type, t.IteratorType | t.DictViewType):
        return "; put it in list(...)"
    return "; call it, with ()" if callable(value.constant) else "; keep to one kind"


def truth(f: Emitter, value: Value) -> Test:
    typ = value.type
    if value.is_constant:
        return bool(value.constant)
    if isinstance(typ, OptionalType):
        result = f.temp(f"{value.code} != {c.NONE}")
        with f.block(f"if {result}"):
            f.emit(f"{result} = {truth(f, Value(value.code, typ.inner))}")
        return result
    if isinstance(typ, ChoiceType):
        return truth(f, tabulate(f, bool, value))
    if typ in (t.CELLS, t.CELLS_REF):
        return f"any_bit({require_value(f, value).code})"
    if typ in (t.CARDS, t.HAND, t.ZONE, t.CARDS_REF):
        return f"any_bit({cards_code(f, value)})"
    if isinstance(typ, RecordType):
        if hasattr(typ.cls, "__bool__") or hasattr(typ.cls, "__len__"):
            raise f.error(f"{typ}'s truth can't be compiled; give the method a plain name")
        return True
    if typ == t.NONE_TYPE or isinstance(typ, t.TupleType):
        return isinstance(typ, t.TupleType) and bool(typ.items)
    if t.may_be_float(typ):
        return f"({float_code(f, value)} != 0)"
    if typ == t.MIXED:
        return f"(({value.code} != 0) & ({value.code} != {f.layout.cell('')}))"
    if isinstance(typ, t.IteratorType):
        raise f.error("a generator counts as true even if it is empty; use any(...) or list(...)")
    return f"({value.code if typ in (t.INT, t.BOOL, t.TRUTH) else length(f, value)} != 0)"


def length(f: Emitter, value: Value) -> str | int:
    """The result is an int if the length is known while compiling."""
    if value.is_constant and hasattr(type(value.constant), "__len__"):
        return len(value.constant)
    value = materialise(f, value)
    typ = value.type
    if typ == t.CELLS:
        return f"popcount({value.code})"
    if typ in (t.CARDS, t.HAND, t.ZONE, t.UNKNOWN):
        return f"popcount({cards_code(f, value)})"
    if typ == t.RANGE:
        start, stop, step = (f"{value.code}[{part}]" for part in range(3))
        return f.temp(f"check_int(m, max(0, -(({start} - {stop}) // {step})), {f.site()})")
    if isinstance(typ, t.TupleType):
        return len(typ.items)
    if isinstance(typ, t.DictType | t.DictViewType):
        return length(f, dict_columns(f, value)[0])
    if not is_sequence(typ):
        raise f.error(f"{t.describe(typ)} has no length{_hint(value)}")
    return f.temp(length_now(f, value))


def length_now(f: Emitter, items: Value) -> str:
    """The code that reads the length of a list or a pile. It is a literal if that never changes."""
    typ, stored = items.type, f"assume_int32(m[{items.code}])"
    if items.is_constant:
        return str(len(items.constant))
    if isinstance(typ, t.SequenceType) and typ.extent:
        shortest, longest = typ.extent.shortest, typ.extent.longest
        return str(longest) if shortest == longest else table_number(items.code, 0, longest)
    if not isinstance(typ, ListType) or (typ.per_seat and len(f.layout.spec.seats) > 1):
        return stored
    if typ.fixed:
        return str(typ.size)
    if (refined := f.layout.refined(typ)) in f.layout.start_with_room:
        return stored
    return f"({stored} if {f.program.resized.name(refined)} else {typ.size})"


def most_items(items: Value) -> int | None:
    """The most items that a list can have, if that is known."""
    if items.is_constant:
        return len(items.constant)
    if isinstance(items.type, ListType):
        return items.type.size
    extent = items.type.extent if isinstance(items.type, t.SequenceType) else None
    return extent.longest if extent else None


def note_resizing(f: Emitter, typ: ValueType) -> None:
    """Record that a list field of this type, and any lists in it, may change in length."""
    while isinstance(typ, ListType):
        f.program.resized.turn_on(f.layout.refined(typ))
        typ = typ.item


# Fields


def read_field(f: Emitter, cell: str, typ: ValueType, field: str = "") -> Value:
    """Read a field or an item of one. A zone or a list is represented by its address."""
    if not isinstance(typ, ZoneType | ListType):
        _touch_heap(f, typ)
        return load(f, cell, typ)
    if holds_cards(typ):
        return Value(f"({cell})", typ)
    ever_assigned = f.program.features.name(field or typ)
    return Value(f.temp(f"current_list(m, {cell}, {f.layout.size(typ)}, {ever_assigned})"), typ)


def _touch_heap(f: Emitter, typ: ValueType) -> None:
    """A rule that has got hold of a nested value may change it."""
    if not f.read_only and holds_nested(typ):
        f.emit(f"m[{c.HEAP_TOUCHED}] = 1")


def write_field(f: Emitter, cell: str, typ: ValueType, value: Value) -> None:
    """Store one value in a field, or in an item of one, if its declared range allows."""
    if isinstance(typ, ZoneType):
        raise f.error(f"{typ} can't be assigned; move its cards with move() or deal()")
    _touch_heap(f, typ)
    if isinstance(typ, OptionalType):
        if value.type == t.NONE_TYPE or isinstance(value.type, OptionalType):
            with f.block(f"if {value.code} == {c.NONE}"):
                f.emit(f"m[{cell}] = {c.NONE}")
            if isinstance(value.type, OptionalType):
                with f.block("else"):
                    write_field(f, cell, typ.inner, Value(value.code, value.type.inner))
            return
        typ = typ.inner
    if value.type == t.NONE_TYPE:
        raise f.error(f"this must be {typ}, not None; to allow that, add `| None` to its type")
    value = require_value(f, value)
    if isinstance(typ, NestedType):
        f.program.store_nested(f, cell, typ, value, copy=True)
        return
    if isinstance(typ, StrType) and t.is_text(value.type):
        f.program.findings.widen_strings(typ, value.type)
        f.emit(f"m[{cell}] = {0 if typ.is_made else value.code}")
        return
    if not join(t.without_range(typ), value.type) or (
        typ == t.BOOL and value.type not in (t.BOOL, t.UNKNOWN)
    ):
        hint = "; use bool(...)" if typ == t.BOOL else _hint(value)
        raise f.error(f"this must be {typ}, not {t.describe(value.type)}{hint}")
    if typ == t.CELLS:
        f.store(cell, value if value.type == typ else Value(f.zero(typ), typ))
        return
    if t.without_range(typ) == t.INT or t.is_int_choice(typ):
        value = value if value.type == typ else Value(int_code(f, value), t.INT)
    code = f.scalar_code(value)
    if isinstance(typ, SeatType):
        seat_code(f, value)
    elif isinstance(typ, IntType):
        f.ensure(f"({code} >= {typ.low}) & ({code} <= {typ.high})", c.BAD_VALUE)
    elif isinstance(typ, ChoiceType) and not _is_within(value.type, typ):
        f.ensure(is_among(f, value, typ.values), c.BAD_VALUE)
    f.emit(f"m[{cell}] = {code}")


def _is_within(given: ValueType, allowed: ChoiceType) -> bool:
    return isinstance(given, ChoiceType) and set(given.values) <= set(allowed.values)


# Tuples and dicts


def tuple_items(f: Emitter, value: Value) -> list[Value]:
    assert isinstance(value.type, t.TupleType)
    if value.is_constant:
        return [f.constant(part) for part in value.constant]
    if value.parts is not None:
        return list(value.parts)
    types = value.type.items
    offsets = itertools.accumulate(map(f.layout.width, types), initial=c.ITEMS)
    places, extent = zip(types, offsets, strict=False), value.type.extent
    return [load_item(f, f"{value.code} + {at}", typ, extent) for typ, at in places]


def record_attribute(f: Emitter, record: Value, name: str) -> Value:
    assert isinstance(record.type, RecordType)
    offset, typ = f.layout.attributes(record.type)[name]
    return load(f, f"{record.code} + {offset}", t.without_range(typ))


def as_record(f: Emitter, value: Value, typ: RecordType) -> Value:
    """Lay out a constant dataclass as those that are made during play are."""
    if value.type == typ:
        return value
    cell = f.temp(f"new_list(m, 0, 1, {f.site()}) + {c.ITEMS}")
    f.program.store_nested(f, cell, typ, value, copy=False)
    return load(f, cell, typ)


def is_record_constant(typ: ValueType, record: ValueType) -> bool:
    if not (isinstance(record, RecordType) and type(typ) is ChoiceType):
        return False
    return all(t.from_symbol(one).__class__ is record.cls for one in typ.values)


def dict_columns(f: Emitter, value: Value) -> list[Value]:
    """The keys and the values of a dict, or of the dict that a view follows."""
    typ = value.type.table if isinstance(value.type, t.DictViewType) else value.type
    assert isinstance(typ, t.DictType)
    return tuple_items(f, Value(value.code, t.TupleType((typ.keys, typ.values))))


def as_iterable(f: Emitter, value: Value) -> Value:
    """Prepare a value whose items will be read one by one. A tuple becomes a sequence."""
    value = materialise(f, value)
    if not isinstance(value.type, t.TupleType):
        return value
    if value.is_constant:
        return materialise(f, f.constant(list(value.constant)))
    table = as_sequence(value.type)
    if table is None:
        raise f.error("this tuple's items are of different kinds; unpack it into names instead")
    return Value(f.code_of(value), table)


# Lists and piles


def is_sequence(typ: ValueType) -> bool:
    return isinstance(typ, t.SequenceType | ListType) or typ == t.PILE


def item_type(f: Emitter, typ: ValueType) -> ValueType:
    if isinstance(typ, t.SequenceType | ListType):
        return t.without_range(typ.item)
    return f.layout.card_type


def item_cell(f: Emitter, items: Value, index: str) -> str:
    typ = items.type
    may_have_moved = isinstance(typ, t.SequenceType) and not (items.is_constant or typ.extent)
    first = f"first_item(m, {items.code})" if may_have_moved else f"{items.code} + {c.ITEMS}"
    return f"{first} + {index} * {f.layout.stride(items.type)}"


def checked_index(f: Emitter, items: Value, index: Value) -> str:
    if is_cell(t.without_none(index.type)):  # Python lets a cell index any list.
        index = tabulate(f, operator.index, require_value(f, index))
    at, count = int_code(f, index), length(f, items)
    return f.temp(f"list_index(m, {count}, {at}, {f.site(c.BAD_INDEX)})")


def read_item(f: Emitter, items: Value, index: str, mark: str | None = None) -> Value:
    """A card from a pile is marked as chosen by its position, unless another mark is given."""
    cell = item_cell(f, items, index)
    if isinstance(items.type, ListType):
        return read_field(f, cell, items.type.item)
    item = load_item(f, cell, item_type(f, items.type), _extent_of(items))
    if items.type != t.PILE:
        return item
    mark = mark or mark_of_pile(f, items, by_position=True)
    return Value(f.temp(f"with_mark({item.code}, {mark}, {index})"), item.type)


def _extent_of(items: Value) -> t.Extent | None:
    """A flat table has only a rough one, so that an edit to its numbers needs no new compile."""
    if not isinstance(items.type, t.SequenceType):
        return None
    if items.is_constant and (
        items.type.item != t.INT or all(abs(number) <= limits.NUMBER for number in items.constant)
    ):
        return t.Extent(0, len(items.constant), -limits.NUMBER, limits.NUMBER)
    return items.type.extent


def write_item(f: Emitter, items: Value, cell: str, value: Value, *, is_new: bool = False) -> None:
    typ = require_mutable(f, items)
    if isinstance(typ, ListType):
        write_field(f, cell, typ.item, value)
        return
    if typ.declared:
        f.program.store_nested(f, cell, typ.declared, value, copy=False)
        value = Value("", t.without_range(typ.declared))
    f.join_types(typ.item, value.type, "a list's items")
    for origin in typ.origins:
        stored = f.program.item_types.get(origin, t.UNKNOWN)
        f.program.item_types[origin] = f.join_types(stored, value.type, "a list's items")
    if not typ.declared:
        f.store(cell, value, is_spare=is_new)


def append(f: Emitter, items: Value, value: Value) -> None:
    if isinstance(typ := require_mutable(f, items, resizing=True), ListType):
        cell = f"push_field(m, {items.code}, {f.site()})"
    else:
        width = f.layout.width(typ.declared or value.type)
        cell = f"push_local(m, {items.code}, {width}, {f.site()})"
    write_item(f, items, f.temp(cell), value, is_new=True)


def require_mutable(
    f: Emitter, items: Value, *, resizing: bool = False
) -> t.SequenceType | ListType:
    """Refuse a list that can't be changed. Otherwise record the change, and return its type."""
    typ = items.type
    if not isinstance(typ, t.SequenceType | ListType):
        is_zone = isinstance(typ, ZoneType)
        hint = "; move its cards with move() or deal()" if is_zone else "; make a list(...)"
        raise f.error(f"{t.describe(typ)} can't be changed like this{hint}")
    if isinstance(typ, OnType):
        raise f.error(FIXED_CELLS)
    if isinstance(typ, t.SequenceType) and typ.frozen:
        raise f.error("this list can't be changed; use a field, or a copy made with list(...)")
    if resizing and isinstance(typ, ListType) and typ.fixed:
        raise f.error("this list's length can't change; assign to its items instead")
    if isinstance(typ, ListType):
        if resizing:
            note_resizing(f, typ)
        f.record_change()
        return typ
    if typ.declared:
        f.record_change_in(items.code)
    if resizing and typ.form is t.Form.DEQUE:
        f.emit(f"m[{items.code} - 1] += 1")  # See `new_deque`.
    return typ


def before_removal(f: Emitter, items: Value) -> None:
    """Emit this before a removal, so that a loop over a set or a dict is not disturbed."""
    f.emit(f"unshare(m, {items.code}, {f.layout.stride(items.type)}, {f.site()})")
