"""Comparisons. One that would not mean what it does in Python is refused."""

import ast
import dataclasses
import operator
from collections import Counter
from collections.abc import Callable, Set
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    as_record,
    card_code,
    cards_code,
    dict_columns,
    int_code,
    is_record_constant,
    is_sequence,
    item_type,
    number_code,
    read_item,
    record_attribute,
    truth,
    tuple_items,
)
from kibitz.compiler.frontend.emit.cell_sets import has_cell, is_cell
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import CompileError, Emitter
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import (
    as_dict,
    can_tabulate,
    is_among,
    materialise,
    require_value,
    tabulate,
)
from kibitz.compiler.frontend.emit.loops import with_form
from kibitz.compiler.frontend.emit.pair_tables import by_pair
from kibitz.compiler.frontend.emit.set_members import can_use_index, has_member
from kibitz.compiler.frontend.types import Test, Value
from kibitz.compiler.frontend.unification import join
from kibitz.engine.components.cards import Card
from kibitz.engine.model.types import (
    BoolType,
    CardType,
    ChoiceType,
    InPlayType,
    ListType,
    OptionalType,
    RecordType,
    ValueType,
)

# The test of a value that has no type yet. It is not a bool, so both branches are translated.
_NEVER_RUN = "False"
_ORDERED_FORMS = t.Form.LIST, t.Form.TUPLE, t.Form.DEQUE
_ORDER: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_IN_PYTHON: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def comparison(f: Emitter, op: ast.cmpop, left: Value, right: Value) -> Test:
    match op:
        case ast.Eq() | ast.NotEq():
            code = _equal(f, left, right)
        case ast.Is() | ast.IsNot():
            code = _identical(f, left, right)
        case ast.In() | ast.NotIn():
            code = _contains(f, right, left)
        case _:
            return compare_order(f, _ORDER[type(op)], left, right)
    return negate(code) if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else code


def negate(test: Test) -> Test:
    return not test if isinstance(test, bool) else f"(not {test})"


def _incomparable(f: Emitter, one: ValueType, other: ValueType) -> CompileError:
    types = t.without_none(one), t.without_none(other)
    has_card = f.layout.card_type in types
    hint = "; use one of the card's attributes" if has_card else "; make them of one kind"
    if t.TEXT in types:
        hint = "; such text can only be said, so compare what it is made from"
    return f.error(f"{t.describe(one)} can't be compared with {t.describe(other)}{hint}")


# Equality


def _equal(f: Emitter, left: Value, right: Value) -> Test:
    one, other = left.type, right.type
    if t.is_scalar(one) and t.is_scalar(other) and join(one, other):
        if left.is_constant and right.is_constant:
            return bool(left.constant == right.constant)
        return f"({f.scalar_code(left)} == {f.scalar_code(right)})"
    if t.NONE_TYPE in (one, other):
        return _identical(f, left, right)
    if isinstance(other, OptionalType) and not isinstance(one, OptionalType):
        return _equal(f, right, left)
    if isinstance(one, OptionalType):
        result = f.temp(_identical(f, right, f.constant(None)))
        with f.block(f"if {left.code} != {c.NONE}"):
            f.emit(f"{result} = {_equal(f, Value(left.code, one.inner), right)}")
        return result
    if t.UNKNOWN in (one, other):
        return _NEVER_RUN
    if {one, other} <= {t.CELLS, t.CELLS_REF}:
        left, right = require_value(f, left), require_value(f, right)
        return f"bits_equal({left.code}, {right.code})"
    if t.may_be_float(one) or t.may_be_float(other):
        left, right = (left, right) if t.may_be_float(one) else (right, left)
        if not t.is_mixed(right.type):
            return f"(compare_numbers({number_code(f, left)}, {number_code(f, right)}) == 0)"
        return f"({right.code} < {c.SYMBOLS} and compare_numbers({left.code}, {right.code}) == 0)"
    if all(t.is_zone(typ) or isinstance(typ, InPlayType) for typ in (one, other)):
        return f"({left.code} == {right.code})"
    if record := _record_type(left, right):
        if not record.cls.__dataclass_params__.eq:
            return f"({left.code} == {right.code})"
        left, right = (_compared_attributes(f, one, record, "__eq__") for one in (left, right))
    left, right = _as_tuple(f, left), _as_tuple(f, right)
    if t.is_card_group(left.type) and t.is_card_group(right.type):
        return f"bits_equal({cards_code(f, left)}, {cards_code(f, right)})"
    if isinstance(one, t.DictType) or isinstance(other, t.DictType):
        tables = [as_iterable(f, value) for value in (left, right)]
        if all(isinstance(table.type, t.DictType) for table in tables):
            lists = (column for table in tables for column in dict_columns(f, table))
            counts = all(getattr(table.type, "factory", None) is Counter for table in tables)
            return truth(f, call(f, prelude.same_counts if counts else prelude.same_pairs, *lists))
    if t.is_set(one) and t.is_set(other):
        return f"((m[{left.code}] == m[{right.code}]) & {compare_order(f, '<=', left, right)})"
    if _form(left.type) not in _ORDERED_FORMS or _form(left.type) != _form(right.type):
        raise _incomparable(f, one, other)
    return f"({_first_difference(f, left, right, lambda a, b: '1')} == 0)"


def _identical(f: Emitter, left: Value, right: Value) -> Test:
    if t.NONE_TYPE in (left.type, right.type):
        other = left if right.type == t.NONE_TYPE else right
        if other.type == t.TRUTH:
            raise f.error(f"{t.TRUTH} can only be tested with `if`; test each part for None")
        if isinstance(other.type, OptionalType):
            return f"({other.code} == {c.NONE})"
        return _NEVER_RUN if other.type == t.UNKNOWN else other.type == t.NONE_TYPE
    types = {t.without_none(left.type), t.without_none(right.type)} - {t.UNKNOWN}
    if (
        len(types) == 1
        and isinstance(record := next(iter(types)), RecordType)
        and not record.is_frozen
    ):
        return f"({left.code} == {right.code})"
    if not all(
        t.is_zone(typ) or isinstance(typ, ChoiceType | BoolType | ListType | InPlayType)
        for typ in types
    ):
        raise f.error("`is` can't be compiled for these; compare them with ==")
    if len(types) > 1 and all(t.is_mixed(typ) or typ == t.BOOL for typ in types):
        if left.is_constant and right.is_constant:
            return left.constant is right.constant
        if t.BOOL in types or not isinstance(join(*types), ChoiceType):  # Their cells can be equal.
            raise f.error("`is` can't be compiled for these; compare them with ==")
    if any(isinstance(typ, ListType) for typ in types):
        return f"({left.code} == {right.code})"
    return _equal(f, left, right)


def _record_type(left: Value, right: Value) -> RecordType | None:
    """The dataclass that both values are of, if at least one is not a constant."""
    for one, other in ((left.type, right.type), (right.type, left.type)):
        if isinstance(one, RecordType) and (one == other or is_record_constant(other, one)):
            return one
    return None


def _compared_attributes(f: Emitter, value: Value, typ: RecordType, method: str) -> Value:
    """The tuple that a dataclass's own comparisons use."""
    code = getattr(getattr(typ.cls, method), "__code__", None)
    if code is None or code.co_filename.endswith(".py"):
        raise f.error(f"{typ}'s {method}() can't be compiled; compare its attributes")
    record = as_record(f, value, typ)
    names = (field.name for field in dataclasses.fields(typ.cls) if field.compare)
    return f.tuple_of([record_attribute(f, record, name) for name in names])


def _as_tuple(f: Emitter, value: Value) -> Value:
    is_record = isinstance(value.type, ChoiceType) and isinstance(value.type.values[0], tuple)
    return materialise(f, value) if is_record else require_value(f, value)


def _form(typ: ValueType) -> t.Form | None:
    if isinstance(typ, t.TupleType | ListType):
        return t.Form.TUPLE if isinstance(typ, t.TupleType) else t.Form.LIST
    return typ.form if isinstance(typ, t.SequenceType) else None


def _first_difference(
    f: Emitter, left: Value, right: Value, sign: Callable[[Value, Value], str]
) -> str:
    """The code for the sign of the first difference, or for how much longer the left is if none."""
    result = f.temp("0")

    def compare(a: Value, b: Value) -> None:
        with f.block(f"if not {_equal(f, a, b)}"):
            f.emit(f"{result} = {sign(a, b)}")

    if isinstance(left.type, t.TupleType) and isinstance(right.type, t.TupleType):
        for pair in zip(tuple_items(f, left), tuple_items(f, right), strict=False):
            with f.block(f"if {result} == 0"):
                compare(*pair)
        return f"({result} or {len(left.type.items) - len(right.type.items)})"
    left, right, index = as_iterable(f, left), as_iterable(f, right), f.temp("0")
    with f.block(f"while {result} == 0 and {index} < min(m[{left.code}], m[{right.code}])"):
        compare(read_item(f, left, index), read_item(f, right, index))
        f.emit(f"{index} = {index} + 1")
    return f.temp(f"{result} or m[{left.code}] - m[{right.code}]")


# Order


def compare_order(f: Emitter, op: str, left: Value, right: Value) -> Test:
    """`left op right`, for one of <, <=, > and >=."""
    left, right = (as_dict(f, _as_tuple(f, one)) for one in (left, right))
    if t.is_counter(left.type) and t.is_counter(right.type):
        pair = (left, right) if "<" in op else (right, left)
        return truth(f, call(f, prelude.fewer_counts, *pair, f.constant("=" not in op)))
    if record := _record_type(left, right):
        left, right = (_compared_attributes(f, one, record, "__lt__") for one in (left, right))
    one, other = left.type, right.type
    if t.UNKNOWN in (one, other):
        return _NEVER_RUN
    if is_cell(one) and is_cell(other) and len(f.layout.numbers.boards) == 1:
        return f"({left.code} {op} {right.code})"
    if is_cell(one) and is_cell(other):
        left, right = (tabulate(f, operator.index, cell) for cell in (left, right))
        return f"({left.code} {op} {right.code})"
    if t.is_card_group(one) or t.is_set(one) or one == t.CELLS:
        smaller, larger = (left, right) if "<" in op else (right, left)
        return _is_subset(f, smaller, larger, strictly="=" not in op)
    if t.may_be_float(one) or t.may_be_float(other):
        return f"(compare_numbers({number_code(f, left)}, {number_code(f, right)}) {op} 0)"
    if isinstance(one, CardType) and isinstance(other, CardType):
        if any(map(_has_own_order, {type(card) for card in one.values})):
            return truth(f, tabulate(f, _IN_PYTHON[op], left, right))
        return f"({f.scalar_code(left)} {op} {f.scalar_code(right)})"
    if type(one) is ChoiceType and type(other) is ChoiceType and can_tabulate(left, right):
        try:
            return truth(f, tabulate(f, _IN_PYTHON[op], left, right))
        except CompileError:
            raise f.error(f"{t.describe(one)} has no order; compare a number from it") from None
    if all(typ in (t.INT, t.BOOL) or t.is_mixed(typ) for typ in (one, other)):
        if left.is_constant and right.is_constant:
            return bool(_IN_PYTHON[op](left.constant, right.constant))
        return f"({int_code(f, left)} {op} {int_code(f, right)})"
    if _form(one) not in _ORDERED_FORMS or _form(one) != _form(other):
        raise _incomparable(f, one, other)

    def sign(a: Value, b: Value) -> str:
        try:
            return f"-1 if {compare_order(f, '<', a, b)} else 1"
        except CompileError:  # CPython too fails only if the comparison gets as far as these items.
            f.ensure(False, c.WRONG_TYPE)
            return "0"

    return f"({_first_difference(f, left, right, sign)} {op} 0)"


def _has_own_order(cls: type) -> bool:
    names = "__lt__", "__le__", "__gt__", "__ge__"
    return any(getattr(cls, name) is not getattr(Card, name) for name in names)


def _is_subset(f: Emitter, smaller: Value, larger: Value, strictly: bool) -> str:
    if smaller.type == larger.type == t.CELLS:
        within = f"(not any_bit(bits_minus({smaller.code}, {larger.code})))"
        return (
            f"({within} & (not bits_equal({smaller.code}, {larger.code})))" if strictly else within
        )
    if t.is_card_group(smaller.type) and t.is_card_group(larger.type):
        if strictly:
            raise f.error("cards compare only with <= and >=; to count them, use len(...)")
        return f"(not any_bit(bits_minus({cards_code(f, smaller)}, {cards_code(f, larger)})))"
    if not (t.is_set(smaller.type) and t.is_set(larger.type)):
        raise _incomparable(f, smaller.type, larger.type)
    inside = call(
        f, prelude.issubset, with_form(smaller, t.Form.LIST), with_form(larger, t.Form.LIST)
    )
    return f"({truth(f, inside)} & (m[{smaller.code}] + {int(strictly)} <= m[{larger.code}]))"


# Membership


def _contains(f: Emitter, group: Value, item: Value) -> Test:
    group = require_value(f, group)
    if isinstance(group.type, InPlayType):
        if isinstance(t.without_none(item.type), CardType):
            return _contains(f, Value(group.code, t.PILE), item)
        return truth(f, call(f, prelude.has_record, materialise(f, group), item))
    if t.is_text(group.type):
        if not can_tabulate(group, item := require_value(f, item)):
            what = f"{t.describe(item.type)} in {t.describe(group.type)}"
            raise f.error(f"`in` can't look for {what}; use a list")
        return truth(f, tabulate(f, operator.contains, group, item))
    if numbered := by_pair(f, group, item):
        return is_among(f, numbered.key, numbered.table)
    if group.has_unit_step and item.type == t.INT:
        return f"(({group.code}[0] <= {item.code}) & ({item.code} < {group.code}[1]))"
    if group.is_constant and t.is_scalar(item.type) and _is_small_collection(group.constant):
        return is_among(f, item, group.constant)
    if type(group.type) is ChoiceType and item.is_constant:
        return truth(f, tabulate(f, operator.contains, group, item))
    group = as_iterable(f, group)
    if can_use_index(group, item):
        return has_member(f, group, item)
    if group.type == t.CELLS:
        return has_cell(f, group, item)
    if group.type in (t.CARDS, t.HAND, t.ZONE) and item.type == t.without_none(item.type):
        return f"any_bit(bits_and({cards_code(f, group)}, bit_range(m, {card_code(f, item)}, 1)))"
    if group.type in (t.STATIC, t.TEXT):
        raise f.error(f"`in` can't look into {group.type}; use a list")
    if isinstance(group.type, t.DictType) or (
        isinstance(group.type, t.DictViewType) and group.type.name == "keys"
    ):
        group = dict_columns(f, group)[0]
    return f"({index_of(f, group, item)} >= 0)"


def index_of(f: Emitter, items: Value, wanted: Value) -> str:
    """The code for the index of the first equal item, or for -1."""
    typ, wanted = item_type(f, items.type), f.snapshot(wanted)
    if is_sequence(items.type) and t.is_scalar(typ) and t.is_scalar(wanted.type):
        if not join(typ, wanted.type):
            raise _incomparable(f, wanted.type, typ)
        find = "find_card" if isinstance(t.without_none(typ), CardType) else "find"
        return f.temp(f"{find}(m, {items.code}, {f.scalar_code(wanted)})")
    found, index = f.temp("-1"), f.temp("0")

    def look(item: Value) -> None:
        with f.block(f"if {_equal(f, wanted, item)}"):
            f.emit(f"{found} = {index}")
            f.emit("break")
        f.emit(f"{index} = {index} + 1")

    visit(f, items, look)
    return found


def _is_small_collection(constant: Any) -> bool:
    return (
        isinstance(constant, dict | Set | list | tuple | range)
        and len(constant[:10_000] if isinstance(constant, range) else constant) < 10_000
        and not any(isinstance(item, float) for item in constant)
    )
