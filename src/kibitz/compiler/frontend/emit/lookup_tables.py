"""Constants in compiled code. Any question about a card or a string becomes a table lookup."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from enum import EnumType
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import to_int64
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.emitter import USES_MARKS, Emitter
from kibitz.compiler.frontend.layout import in_stable_order
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.frontend.unification import join
from kibitz.engine.components.boards.board import Board
from kibitz.engine.errors import RulesError
from kibitz.engine.model.parts import PartTupleType
from kibitz.engine.model.types import (
    BoolType,
    ChoiceType,
    InPlayType,
    IntType,
    OptionalType,
    SeatType,
    StrType,
    ValueType,
    ZoneDictType,
)

_MAX_ROWS = 70_000  # in one table
_MAX_BITS = 4096  # in a table that says which values are in a constant
_MIXED_TYPES = (
    "the values here are of several kinds; make them all numbers, all words or all tuples"
)
OPERATOR_NAMES = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"}
OPERATOR_NAMES |= {"**": "pow", "&": "and", "|": "or", "^": "xor"}
_COMPILED_OPERATORS = {
    f"__{side}{name}__" for name in OPERATOR_NAMES.values() for side in ("", "r")
} | {"__neg__", "__pos__", "__invert__", "__abs__"}


def load(f: Emitter, cell: str, typ: ValueType) -> Value:
    if isinstance(typ, PartTupleType):
        items = [load(f, f"{cell} + {at}", item) for at, item in enumerate(typ.items)]
        return f.tuple_of(items, typ.record)
    if isinstance(typ, StrType):
        typ = f.layout.refined(typ)
    if typ == t.RANGE:
        return Value(f.temp(f"m[{cell}], m[{cell} + 1], m[{cell} + 2]"), typ)
    if isinstance(typ, IntType | SeatType | BoolType) and typ != t.INT:
        return Value(f.temp(f"assume_int32(m[{cell}])"), t.without_range(typ))
    return Value(
        f.temp(f"load_bits(m, {cell})" if typ in t.BITSETS else f"m[{cell}]"), t.without_range(typ)
    )


def load_item(f: Emitter, cell: str, typ: ValueType, extent: t.Extent | None) -> Value:
    """Read an item of a list or a tuple. One that has an extent is a constant table or a row."""
    if extent and typ == t.INT:
        return Value(f.temp(table_number(cell, extent.low, extent.high)), typ)
    if extent and isinstance(typ, t.SequenceType | t.TupleType):
        return Value(f.temp(f"table_cell(m, {cell})"), typ)
    return load(f, cell, typ)


def table_number(cell: str, low: int, high: int) -> str:
    return f"assume_range(table_cell(m, {cell}), {low}, {high})"


def require_value(f: Emitter, value: Value) -> Value:
    """Check that a value about to be used is not None, and load it if it is a reference."""
    if value.type == t.NONE_TYPE:
        f.ensure(False, c.IS_NONE)
        return t.UNREACHED
    if isinstance(value.type, OptionalType):
        f.ensure(f"{value.code} != {c.NONE}", c.IS_NONE)
        value = Value(value.code, value.type.inner)
    if isinstance(value.type, t.SequenceType) and value.type.may_be_zone:
        return Value(_zone_as_list(f, value), replace(value.type, may_be_zone=False))
    bits = next((typ for typ, address in t.REFERENCES.items() if address == value.type), None)
    return load(f, value.code, bits) if bits else value


def _zone_as_list(f: Emitter, cards: Value) -> str:
    """If the value turns out to be a hand or a pile, list the cards that it now holds."""
    address, listed = Value(cards.code, t.INT), f.temp(cards.code)
    with f.block(f"if {is_among(f, address, f.layout.addresses(t.PILE))}"):
        mark = mark_of_pile(f, address, by_position=False)
        f.emit(f"{listed} = pile_to_list(m, {listed}, {mark}, {f.site()})")
    with f.block(f"if {is_among(f, address, f.layout.addresses(t.HAND))}"):
        f.emit(f"{listed} = hand_to_list(m, {listed}, {f.site()})")
    return listed


def mark_of_pile(f: Emitter, pile: Value, *, by_position: bool) -> str:
    if not (by_position or f.layout.has_copies):
        return "0"
    return f.temp(
        f"pile_mark(m, {pile.code}, {by_position}, {f.program.features.name(USES_MARKS)})"
    )


def is_among(f: Emitter, value: Value, constants: Collection[Any]) -> str:
    """The code that tests whether a scalar is one of these constants."""
    keys = sorted({f.layout.cell(key) for key in _comparable_constants(f, value, constants)})
    if len(keys) > 3 and keys[-1] - keys[0] == len(keys) - 1:
        code = f.scalar_code(value)
        return f"(({code} >= {keys[0]}) & ({code} <= {keys[-1]}))"
    if len(keys) <= 3 or keys[-1] - keys[0] > 62:
        if len(keys) > 3 and keys[-1] - keys[0] < _MAX_BITS:
            return _is_in_bit_table(f, value, keys)
        if len(keys) > 8:
            listed = f.layout.intern([len(keys), 0, *keys])
            return f.temp(f"find(m, {listed}, {f.scalar_code(value)}) >= 0")
        return f"({' | '.join(f'({f.scalar_code(value)} == {key})' for key in keys) or False})"
    offset = f.temp(f"wrapping_add({f.scalar_code(value)}, {-keys[0]})")
    bits = sum(1 << key - keys[0] for key in keys)
    return f"(({offset} >= 0) & ({offset} < 63) & ({bits} >> ({offset} & 63) & 1 != 0))"


def _is_in_bit_table(f: Emitter, value: Value, keys: Sequence[int]) -> str:
    """Any value that lies outside the table is looked up as the clear bit after its end."""
    past, bits = keys[-1] - keys[0] + 1, sum(1 << key - keys[0] for key in keys)
    table = f.layout.intern([to_int64(bits >> start) for start in range(0, past + 1, 64)])
    offset = f.temp(f"wrapping_add({f.scalar_code(value)}, {-keys[0]})")
    f.emit(f"{offset} = {offset} if ({offset} >= 0) & ({offset} < {past}) else {past}")
    return f.temp(f"m[{table} + ({offset} >> 6)] >> ({offset} & 63) & 1 != 0")


def is_pair(typ: ValueType) -> bool:
    return isinstance(typ, t.TupleType) and typ.items == (t.INT, t.INT)


def look_up(f: Emitter, table: Mapping[Any, Any], key: Value) -> Value:
    """Look up a scalar key in a constant table, which is laid out so that the key is an index."""
    layout, keys = f.layout, _comparable_constants(f, key, table)
    by_cell = {layout.cell(one): table[one] for one in keys}
    typ = layout.type_of_all(list(by_cell.values()))
    if typ is None:
        raise f.error(_MIXED_TYPES)
    if key.type == t.INT:
        typ = layout.rows_of(typ, by_cell.values())
    if not isinstance(key.type, ChoiceType) or len(keys) < len(key.type.values):
        f.ensure(is_among(f, key, keys), c.NOT_FOUND)
    if not keys:
        return t.UNREACHED
    index, low, width = f.scalar_code(key), min(by_cell), layout.width(typ)
    if max(by_cell) - low > _MAX_ROWS:
        index = f.temp(f"find(m, {layout.intern([len(by_cell), 0, *by_cell])}, {index})")
        by_cell, low = dict(enumerate(by_cell.values())), 0
    try:
        rows = {cell: layout.cells(value, typ) for cell, value in by_cell.items()}
    except RulesError as error:
        raise f.error(str(error)) from None
    cells = [x for cell in range(low, max(rows) + 1) for x in rows.get(cell, [0] * width)]
    return load(f, f"{layout.intern(cells)} + ({index} - {low}) * {width}", typ)


def can_tabulate(*values: Value) -> bool:
    """Whether these have few enough values between them to try every combination."""
    unknown = [value.type for value in values if not value.is_constant or value.type == t.STATIC]
    counts = [len(typ.values) if isinstance(typ, ChoiceType) else math.inf for typ in unknown]
    return math.prod(counts) <= _MAX_ROWS


def tabulate(f: Emitter, function: Callable[..., Any], *values: Value) -> Value:
    """Run a function now on every possible argument. One that raises here is a fault in play."""
    ranges = [_possible_values(value) for value in values]
    results, failure = {}, None
    for index, arguments in enumerate(itertools.product(*ranges)):
        try:
            results[index] = function(*map(t.from_symbol, arguments))
        except Exception as error:
            failure = error
    if not results:
        raise f.error(f"{type(failure).__name__}: {failure}; correct this, as it would always fail")
    first = next(iter(results.values()))
    if not failure and all(result is first for result in results.values()):
        return f.constant(first)
    unknown = [pair for pair in zip(values, ranges, strict=True) if not pair[0].is_constant]
    if len(unknown) == 1:
        ((value, choices),) = unknown
        return look_up(f, {choices[index]: result for index, result in results.items()}, value)
    key = "0"
    for value, choices in unknown:
        position = look_up(f, {choice: index for index, choice in enumerate(choices)}, value)
        key = f.temp(f"{key} * {len(choices)} + {position.code}")
    return look_up(f, results, Value(key, t.INT))


def _possible_values(value: Value) -> Sequence[Any]:
    if isinstance(value.type, ChoiceType) and not value.is_constant:
        return value.type.values
    return [value.constant]


def materialise(f: Emitter, value: Value) -> Value:
    """Lay out the items of a constant string, record, enum or dict. Other values are unchanged.

    An InPlay gives its records, and a dict of zones becomes an ordinary dict.
    """
    value = require_value(f, value)
    if isinstance(value.type, InPlayType):
        if not f.read_only:
            f.emit(f"m[{c.HEAP_TOUCHED}] = 1")
        records = t.SequenceType(value.type.record, frozen=True, distinct=True)
        return load(f, f"{value.code} + {f.layout.size(t.PILE)}", records)
    if isinstance(value.type, ZoneDictType):
        return _zones_by_key(f, value.code, value.type)
    if type(value.type) is not ChoiceType:
        return value
    constants = [value.constant] if value.is_constant else [*map(t.from_symbol, value.type.values)]
    if is_board(value.type):
        return tabulate(f, lambda board: board.cells, value)
    if all(isinstance(member, Mapping) for member in constants):
        pair = tabulate(f, lambda table: (list(table), list(table.values())), value)
        assert isinstance(pair.type, t.TupleType)
        keys, values = pair.type.items
        if not (isinstance(keys, t.SequenceType) and isinstance(values, t.SequenceType)):
            raise f.error(_MIXED_TYPES)
        return Value(pair.code, t.DictType(keys, values, factory_of(constants[0])))
    if any(type(member) is list or type(member) is tuple for member in constants):
        raise f.error(_MIXED_TYPES)
    for record in {type(member) for member in constants if isinstance(member, tuple)}:
        require_plain_record(f, record)
    if all(isinstance(member, str | tuple | EnumType) for member in constants):
        return tabulate(f, lambda one: tuple(one) if isinstance(one, tuple) else list(one), value)
    return value


def is_board(typ: ValueType) -> bool:
    return type(typ) is ChoiceType and all(isinstance(one, Board) for one in typ.values)


def as_dict(f: Emitter, value: Value) -> Value:
    """Lay out a constant dict, or a dict of zones. Other values are unchanged."""
    constants = value.type.values if type(value.type) is ChoiceType else [None]
    is_dict = all(isinstance(t.from_symbol(one), Mapping) for one in constants)
    return materialise(f, value) if is_dict or isinstance(value.type, ZoneDictType) else value


def _zones_by_key(f: Emitter, first: str, typ: ZoneDictType) -> Value:
    keys, index = f.constant(list(typ.keys)), f.new_name()
    zones = f.temp(f"new_list(m, {typ.size}, {typ.size}, {f.site()})")
    with f.block(f"for {index} in range({typ.size})"):
        zone = f"{first} + {c.ITEMS} + {index} * {f.layout.stride(typ)}"
        f.emit(f"m[{zones} + {c.ITEMS} + {index}] = {zone}")
    assert isinstance(keys.type, t.SequenceType)
    table = t.DictType(keys.type, t.SequenceType(typ.item, frozen=True))
    return Value(f.code_of(f.tuple_of([keys, Value(zones, table.values)])), table)


def require_plain_record(f: Emitter, record: type) -> None:
    """Refuse a NamedTuple that is not compared, indexed and unpacked as a tuple is."""
    if special := sorted(t.custom_operators(record) - _COMPILED_OPERATORS):
        why = f"{record.__name__}'s {special[0]}() can't be compiled; give the method a plain name"
        raise f.error(why)


def factory_of(table: object) -> Any:
    if isinstance(table, defaultdict):
        return table.default_factory
    return Counter if isinstance(table, Counter) else None


def _comparable_constants(f: Emitter, value: Value, constants: Collection[Any]) -> list[Any]:
    """Those of the constants that this scalar could equal, in a repeatable order."""
    typ = t.without_none(value.type)
    if isinstance(typ, ChoiceType):  # Python's own equality decides.
        choices = [*typ.values, *[None] * (typ != value.type)]
        known = {t.to_symbol(constant) for constant in constants}
        return [choice for choice in choices if choice in known]
    whole = (
        int(k) if isinstance(k, float) and k.is_integer() else k for k in in_stable_order(constants)
    )
    types = ((constant, f.layout.type_of(constant)) for constant in whole)
    return [constant for constant, its in types if t.is_scalar(its) and join(its, value.type)]
