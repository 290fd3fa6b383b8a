"""Code that reads and writes memory, with the checks that CPython would make."""

from __future__ import annotations

import itertools

from kibitz.compiler import cells as c
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import (
    is_among,
    load,
    mark_of_pile,
    materialise,
    require_value,
    tabulate,
)
from kibitz.compiler.frontend.types import (
    BOOL,
    CARDS,
    CARDS_REF,
    FLOAT,
    HAND,
    INT,
    MIXED,
    NONE_TYPE,
    NUMBER,
    PILE,
    RANGE,
    TRUTH,
    UNKNOWN,
    ZONE,
    DictType,
    DictViewType,
    Form,
    IteratorType,
    SequenceType,
    Test,
    TupleType,
    Value,
    describe,
    is_int_choice,
    is_mixed,
    may_be_float,
    without_none,
    without_range,
)
from kibitz.compiler.frontend.unification import as_sequence, join
from kibitz.engine.model.types import (
    CardType,
    ChoiceType,
    IntType,
    ListType,
    OptionalType,
    SeatType,
    ValueType,
    ZoneType,
    holds_cards,
)


def int_code(f: Emitter, value: Value) -> str:
    """A value that must be a whole number."""
    value = require_value(f, value)
    if value.kind == NUMBER:
        f.ensure(f"is_int({value.code})", c.WRONG_TYPE)
    elif is_mixed(value.kind):
        if not is_int_choice(value.kind):
            f.ensure(f"{value.code} < {c.SYMBOLS}", c.WRONG_TYPE)
    elif value.kind == FLOAT:
        raise f.error("a whole number is needed here, not a fraction; use `//`, int() or round()")
    elif value.kind not in (INT, BOOL, UNKNOWN):
        raise f.error(f"a number is needed here, not {describe(value.kind)}{_hint(value)}")
    return f.held(value)


def optional_int_code(f: Emitter, value: Value) -> str:
    int_code(f, Value("0", without_none(value.kind)))  # only to refuse other kinds
    return f.held(value)


def number_code(f: Emitter, value: Value) -> str:
    """The cell of a whole number or a fraction."""
    value = require_value(f, value)
    return value.code if may_be_float(value.kind) else int_code(f, value)


def float_code(f: Emitter, value: Value) -> str:
    """Any number, as a float."""
    value = require_value(f, value)
    return (
        f"decode_number({value.code})"
        if may_be_float(value.kind)
        else f"float({int_code(f, value)})"
    )


def seat_code(f: Emitter, value: Value) -> str:
    code = int_code(f, value)
    f.ensure(f"({code} >= 0) & ({code} < m[{c.PLAYERS}])", c.BAD_VALUE)
    return code


def card_code(f: Emitter, value: Value) -> str:
    value = require_value(f, value)
    if not isinstance(value.kind, CardType) and value.kind != UNKNOWN:
        raise f.error(f"a card is needed here, not {describe(value.kind)}{_hint(value)}")
    return f.scalar(value)


def cards_code(f: Emitter, value: Value) -> str:
    """A set, a hand, a pile or a list of cards, as a set."""
    value = require_value(f, value)
    if value.kind in (CARDS, UNKNOWN):
        return value.code if value.kind == CARDS else f.zero(CARDS)
    if value.kind == ZONE:
        result = f.name()
        for header, kind in ((f"if {is_pile(f, value)}", PILE), ("else", HAND)):
            with f.block(header):
                f.emit(f"{result} = {cards_code(f, Value(value.code, kind))}")
        return result
    if value.kind == HAND:
        return f.temp(f"load_bits(m, {value.code})")
    table = as_sequence(value.kind)
    if value.kind != PILE and not (table and table.item in (f.image.card, UNKNOWN)):
        raise f.error(f"cards are needed here, not {describe(value.kind)}{_hint(value)}")
    return f.temp(f"list_to_cards(m, {f.held(value)}, {f.site()})")


def is_pile(f: Emitter, holder: Value) -> Test:
    if holder.kind != ZONE:
        return holder.kind == PILE
    return is_among(f, Value(holder.code, INT), f.image.addresses(PILE))


def _hint(value: Value) -> str:
    """For the commonest slips."""
    if isinstance(value.kind, ListType) and value.kind.per_seat:
        return "; pick one seat's, with [seat]"
    if isinstance(value.kind, CardType):
        return "; use one of its attributes, such as rank"
    if isinstance(value.kind, IteratorType | DictViewType):
        return "; put it in list(...)"
    return (
        "; call it, with ()" if value.known and callable(value.constant) else "; keep to one kind"
    )


def truth(f: Emitter, value: Value) -> Test:
    kind = value.kind
    if value.known:
        return bool(value.constant)
    if isinstance(kind, OptionalType):
        result = f.temp(f"{value.code} != {c.NONE}")
        with f.block(f"if {result}"):
            f.emit(f"{result} = {truth(f, Value(value.code, kind.kind))}")
        return result
    if isinstance(kind, ChoiceType):
        return truth(f, tabulate(f, bool, value))
    if kind in (CARDS, HAND, ZONE, CARDS_REF):
        return f"any_bit({cards_code(f, value)})"
    if kind == NONE_TYPE or isinstance(kind, TupleType):
        return isinstance(kind, TupleType) and bool(kind.items)
    if may_be_float(kind):
        return f"({float_code(f, value)} != 0)"
    if kind == MIXED:
        return f"(({value.code} != 0) & ({value.code} != {f.image.cell('')}))"
    if isinstance(kind, IteratorType):
        raise f.error("a generator counts as true even if it is empty; use any(...) or list(...)")
    return f"({value.code if kind in (INT, BOOL, TRUTH) else length(f, value)} != 0)"


def length(f: Emitter, value: Value) -> str | int:
    """The result is an int if the length is known while compiling."""
    if value.known and hasattr(type(value.constant), "__len__"):
        return len(value.constant)
    value = materialise(f, value)
    kind = value.kind
    if kind in (CARDS, HAND, ZONE, UNKNOWN):
        return f"popcount({cards_code(f, value)})"
    if kind == RANGE:
        start, stop, step = (f"{value.code}[{part}]" for part in range(3))
        return f.temp(f"check_int(m, max(0, -(({start} - {stop}) // {step})), {f.site()})")
    if isinstance(kind, TupleType):
        return len(kind.items)
    if isinstance(kind, DictType | DictViewType):
        return length(f, dict_columns(f, value)[0])
    if not is_sequence(kind):
        raise f.error(f"{describe(kind)} has no length{_hint(value)}")
    return f.temp(f"assume_int32(m[{value.code}])")


# Fields


def read_field(f: Emitter, cell: str, kind: ValueType, field: str = "") -> Value:
    """A field or an item of one. A pile or a list is its address."""
    if not isinstance(kind, ZoneType | ListType):
        return load(f, cell, kind)
    if holds_cards(kind):
        return Value(f"({cell})", kind)
    ever_assigned = f.linker.switches.name(field or kind)
    return Value(f.temp(f"current_list(m, {cell}, {f.image.size(kind)}, {ever_assigned})"), kind)


def write_field(f: Emitter, cell: str, kind: ValueType, value: Value) -> None:
    """Store one value in a field, or in an item of one, if its declared range allows."""
    if isinstance(kind, ZoneType):
        raise f.error(f"{kind} can't be assigned; move its cards with move() or deal()")
    if isinstance(kind, OptionalType):
        if value.kind == NONE_TYPE or isinstance(value.kind, OptionalType):
            with f.block(f"if {value.code} == {c.NONE}"):
                f.emit(f"m[{cell}] = {c.NONE}")
            if isinstance(value.kind, OptionalType):
                with f.block("else"):
                    write_field(f, cell, kind.kind, Value(value.code, value.kind.kind))
            return
        kind = kind.kind
    if value.kind == NONE_TYPE:
        raise f.error(f"this must be {kind}, not None; to allow that, add `| None` to its type")
    value = require_value(f, value)
    if not join(without_range(kind), value.kind) or (
        kind == BOOL and value.kind not in (BOOL, UNKNOWN)
    ):
        hint = "; use bool(...)" if kind == BOOL else _hint(value)
        raise f.error(f"this must be {kind}, not {describe(value.kind)}{hint}")
    if without_range(kind) == INT or is_int_choice(kind):
        value = value if value.kind == kind else Value(int_code(f, value), INT)
    code = f.scalar(value)
    if isinstance(kind, SeatType):
        seat_code(f, value)
    elif isinstance(kind, IntType):
        f.ensure(f"({code} >= {kind.low}) & ({code} <= {kind.high})", c.BAD_VALUE)
    elif isinstance(kind, ChoiceType) and kind != value.kind:
        f.ensure(is_among(f, value, kind.values), c.BAD_VALUE)
    f.emit(f"m[{cell}] = {code}")


# Tuples and dicts


def tuple_items(f: Emitter, value: Value) -> list[Value]:
    assert isinstance(value.kind, TupleType)
    if value.known:
        return [f.constant(part) for part in value.constant]
    if value.parts is not None:
        return list(value.parts)
    kinds = value.kind.items
    offsets = itertools.accumulate(map(f.image.width, kinds), initial=c.ITEMS)
    return [load(f, f"{value.code} + {at}", kind) for kind, at in zip(kinds, offsets, strict=False)]


def dict_columns(f: Emitter, value: Value) -> list[Value]:
    """The keys and the values of a dict, or of the dict that a view follows."""
    kind = value.kind.table if isinstance(value.kind, DictViewType) else value.kind
    assert isinstance(kind, DictType)
    return tuple_items(f, Value(value.code, TupleType((kind.keys, kind.values))))


def as_iterable(f: Emitter, value: Value) -> Value:
    """A value whose items are to be read one by one. A tuple becomes a table."""
    value = materialise(f, value)
    if not isinstance(value.kind, TupleType):
        return value
    if value.known:
        return materialise(f, f.constant(list(value.constant)))
    table = as_sequence(value.kind)
    if table is None:
        raise f.error("this tuple's items are of different kinds; unpack it into names instead")
    return Value(f.held(value), table)


# Lists and piles


def is_sequence(kind: ValueType) -> bool:
    return isinstance(kind, SequenceType | ListType) or kind == PILE


def item_type(f: Emitter, kind: ValueType) -> ValueType:
    return without_range(kind.item) if isinstance(kind, SequenceType | ListType) else f.image.card


def item_cell(f: Emitter, items: Value, index: str) -> str:
    may_have_moved = isinstance(items.kind, SequenceType) and not items.known
    first = f"first_item(m, {items.code})" if may_have_moved else f"{items.code} + {c.ITEMS}"
    return f"{first} + {index} * {f.image.stride(items.kind)}"


def checked_index(f: Emitter, items: Value, index: Value) -> str:
    return f.temp(f"item_index(m, {items.code}, {int_code(f, index)}, {f.site(c.BAD_INDEX)})")


def read_item(f: Emitter, items: Value, index: str, mark: str | None = None) -> Value:
    """A pile's card is marked as named by its place, unless another mark is given."""
    cell = item_cell(f, items, index)
    if isinstance(items.kind, ListType):
        return read_field(f, cell, items.kind.item)
    item = load(f, cell, item_type(f, items.kind))
    if items.kind != PILE:
        return item
    mark = mark or mark_of_pile(f, items, by_place=True)
    return Value(f.temp(f"with_mark({item.code}, {mark}, {index})"), item.kind)


def write_item(f: Emitter, items: Value, cell: str, value: Value) -> None:
    kind = require_mutable(f, items)
    if isinstance(kind, ListType):
        write_field(f, cell, kind.item, value)
        return
    f.joined(kind.item, value.kind, "a list's items")
    for origin in kind.origins:
        stored = f.linker.contents.get(origin, UNKNOWN)
        f.linker.contents[origin] = f.joined(stored, value.kind, "a list's items")
    f.save(cell, value)


def append(f: Emitter, items: Value, value: Value) -> None:
    if isinstance(require_mutable(f, items, resizing=True), ListType):
        cell = f"push_field(m, {items.code}, {f.site()})"
    else:
        cell = f"push_local(m, {items.code}, {f.image.width(value.kind)}, {f.site()})"
    write_item(f, items, f.temp(cell), value)


def require_mutable(f: Emitter, items: Value, *, resizing: bool = False) -> SequenceType | ListType:
    """The kind of a list that is about to change."""
    kind = items.kind
    if not isinstance(kind, SequenceType | ListType):
        hint = (
            "; move its cards with move() or deal()"
            if isinstance(kind, ZoneType)
            else "; make a list(...)"
        )
        raise f.error(f"{describe(kind)} can't be changed like this{hint}")
    if isinstance(kind, SequenceType) and kind.frozen:
        raise f.error("this list can't be changed; use a field, or a copy made with list(...)")
    if resizing and isinstance(kind, ListType) and kind.fixed:
        raise f.error("this list's length can't change; assign to its items instead")
    if isinstance(kind, ListType):
        f.change()
    elif resizing and kind.form is Form.DEQUE:
        f.emit(f"m[{items.code} - 1] += 1")  # see new_deque
    return kind


def before_removal(f: Emitter, items: Value) -> None:
    """Leave a set's items, or a dict's keys, as they were for any loop over them."""
    f.emit(f"unshare(m, {items.code}, {f.image.stride(items.kind)}, {f.site()})")
