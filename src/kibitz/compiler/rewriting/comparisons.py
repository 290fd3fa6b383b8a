"""Comparisons, with Python's meaning or not at all."""

from __future__ import annotations

import ast
import operator
from collections import Counter
from collections.abc import Callable, Set
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.joining import join
from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import (
    any_number,
    card,
    cards,
    columns,
    is_sequence,
    item_kind,
    number,
    opened,
    parts_of,
    read_item,
    truth,
)
from kibitz.compiler.rewriting.cursors import visit
from kibitz.compiler.rewriting.frame import CompileError, Frame
from kibitz.compiler.rewriting.loops import formed
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.tables import among, can_tabulate, present, tabulate, unfolded
from kibitz.compiler.shapes import (
    CARDS,
    FLAG,
    HAND,
    HOLDER,
    INT,
    NOTHING,
    RANGE,
    STATIC,
    TRUTH,
    UNKNOWN,
    WORDS,
    DictOf,
    Form,
    Table,
    TupleOf,
    Value,
    View,
    describe,
    is_card_group,
    is_holder,
    is_mixed,
    is_real,
    is_scalar,
    is_set,
    is_text,
    required,
)
from kibitz.engine.components.cards import Card
from kibitz.engine.model.types import (
    BoolType,
    CardType,
    ChoiceType,
    ListType,
    OptionalType,
    ValueType,
)

_IN_ORDER = Form.LIST, Form.TUPLE, Form.DEQUE
_ORDER: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_IN_PYTHON: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def comparison(f: Frame, op: ast.cmpop, left: Value, right: Value) -> str:
    match op:
        case ast.Eq() | ast.NotEq():
            code = _equal(f, left, right)
        case ast.Is() | ast.IsNot():
            code = _identical(f, left, right)
        case ast.In() | ast.NotIn():
            code = _contains(f, right, left)
        case _:
            return ordered(f, _ORDER[type(op)], left, right)
    return negated(code) if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else code


def negated(test: str) -> str:
    return {"True": "False", "False": "True"}.get(test, f"(not {test})")


def _unlike(f: Frame, one: ValueType, other: ValueType) -> CompileError:
    kinds = required(one), required(other)
    hint = (
        "; use one of the card's attributes" if f.image.card in kinds else "; make them of one kind"
    )
    if WORDS in kinds:
        hint = "; such text can only be said, so compare what it is made from"
    return f.error(f"{describe(one)} can't be compared with {describe(other)}{hint}")


# Equality


def _equal(f: Frame, left: Value, right: Value) -> str:
    one, other = left.kind, right.kind
    if is_scalar(one) and is_scalar(other) and join(one, other):
        if left.known and right.known:
            return repr(bool(left.constant == right.constant))
        return f"({f.scalar(left)} == {f.scalar(right)})"
    if NOTHING in (one, other):
        return _identical(f, left, right)
    if isinstance(other, OptionalType) and not isinstance(one, OptionalType):
        return _equal(f, right, left)
    if isinstance(one, OptionalType):
        result = f.temp(_identical(f, right, f.constant(None)))
        with f.block(f"if {left.code} != {c.NONE}"):
            f.emit(f"{result} = {_equal(f, Value(left.code, one.kind), right)}")
        return result
    if UNKNOWN in (one, other):
        return "(False)"
    if is_real(one) or is_real(other):
        left, right = (left, right) if is_real(one) else (right, left)
        if not is_mixed(right.kind):
            return f"(compared({any_number(f, left)}, {any_number(f, right)}) == 0)"
        return f"({right.code} < {c.SYMBOLS} and compared({left.code}, {right.code}) == 0)"
    if is_holder(one) and is_holder(other):
        return f"({left.code} == {right.code})"
    left, right = _as_tuple(f, left), _as_tuple(f, right)
    if is_card_group(left.kind) and is_card_group(right.kind):
        return f"same({cards(f, left)}, {cards(f, right)})"
    if isinstance(one, DictOf) or isinstance(other, DictOf):
        tables = [opened(f, value) for value in (left, right)]
        if all(isinstance(table.kind, DictOf) for table in tables):
            lists = (column for table in tables for column in columns(f, table))
            counts = all(getattr(table.kind, "factory", None) is Counter for table in tables)
            return truth(f, call(f, library.same_counts if counts else library.same_pairs, *lists))
    if is_set(one) and is_set(other):
        return f"((m[{left.code}] == m[{right.code}]) & {ordered(f, '<=', left, right)})"
    if _form(left.kind) not in _IN_ORDER or _form(left.kind) != _form(right.kind):
        raise _unlike(f, one, other)
    return f"({_first_difference(f, left, right, lambda a, b: '1')} == 0)"


def _identical(f: Frame, left: Value, right: Value) -> str:
    if NOTHING in (left.kind, right.kind):
        other = left if right.kind == NOTHING else right
        if other.kind == TRUTH:
            raise f.error(f"{TRUTH} can only be tested with `if`; test each part for None")
        if isinstance(other.kind, OptionalType):
            return f"({other.code} == {c.NONE})"
        return "(False)" if other.kind == UNKNOWN else repr(other.kind == NOTHING)
    kinds = {required(left.kind), required(right.kind)} - {UNKNOWN}
    if not all(
        is_holder(kind) or isinstance(kind, ChoiceType | BoolType | ListType) for kind in kinds
    ):
        raise f.error("`is` can't be compiled for these; compare them with ==")
    if len(kinds) > 1 and all(is_mixed(kind) or kind == FLAG for kind in kinds):
        if left.known and right.known:
            return repr(left.constant is right.constant)
        if FLAG in kinds or not isinstance(join(*kinds), ChoiceType):  # they share a number
            raise f.error("`is` can't be compiled for these; compare them with ==")
    if any(isinstance(kind, ListType) for kind in kinds):
        return f"({left.code} == {right.code})"
    return _equal(f, left, right)


def _as_tuple(f: Frame, value: Value) -> Value:
    is_record = isinstance(value.kind, ChoiceType) and isinstance(value.kind.values[0], tuple)
    return unfolded(f, value) if is_record else present(f, value)


def _form(kind: ValueType) -> Form | None:
    if isinstance(kind, TupleOf | ListType):
        return Form.TUPLE if isinstance(kind, TupleOf) else Form.LIST
    return kind.form if isinstance(kind, Table) else None


def _first_difference(
    f: Frame, left: Value, right: Value, sign: Callable[[Value, Value], str]
) -> str:
    """The sign of the first items that differ, or else how much longer the left is."""
    result = f.temp("0")

    def compare(a: Value, b: Value) -> None:
        with f.block(f"if not {_equal(f, a, b)}"):
            f.emit(f"{result} = {sign(a, b)}")

    if isinstance(left.kind, TupleOf) and isinstance(right.kind, TupleOf):
        for pair in zip(parts_of(f, left), parts_of(f, right), strict=False):
            with f.block(f"if {result} == 0"):
                compare(*pair)
        return f"({result} or {len(left.kind.items) - len(right.kind.items)})"
    left, right, index = opened(f, left), opened(f, right), f.temp("0")
    with f.block(f"while {result} == 0 and {index} < min(m[{left.code}], m[{right.code}])"):
        compare(read_item(f, left, index), read_item(f, right, index))
        f.emit(f"{index} = {index} + 1")
    return f.temp(f"{result} or m[{left.code}] - m[{right.code}]")


# Order


def ordered(f: Frame, op: str, left: Value, right: Value) -> str:
    """`left op right`, for one of <, <=, > and >=."""
    left, right = _as_tuple(f, left), _as_tuple(f, right)
    one, other = left.kind, right.kind
    if UNKNOWN in (one, other):
        return "(False)"
    if is_card_group(one) or is_set(one):
        smaller, larger = (left, right) if "<" in op else (right, left)
        return _within(f, smaller, larger, strictly="=" not in op)
    if is_real(one) or is_real(other):
        return f"(compared({any_number(f, left)}, {any_number(f, right)}) {op} 0)"
    if isinstance(one, CardType) and isinstance(other, CardType):
        if any(map(_has_own_order, {type(card) for card in one.values})):
            return truth(f, tabulate(f, _IN_PYTHON[op], left, right))
        return f"({f.scalar(left)} {op} {f.scalar(right)})"
    if type(one) is ChoiceType and type(other) is ChoiceType and can_tabulate(left, right):
        try:
            return truth(f, tabulate(f, _IN_PYTHON[op], left, right))
        except CompileError:
            raise f.error(f"{describe(one)} has no order; compare a number from it") from None
    if all(kind in (INT, FLAG) or is_mixed(kind) for kind in (one, other)):
        if left.known and right.known:
            return repr(_IN_PYTHON[op](left.constant, right.constant))
        return f"({number(f, left)} {op} {number(f, right)})"
    if _form(one) not in _IN_ORDER or _form(one) != _form(other):
        raise _unlike(f, one, other)

    def sign(a: Value, b: Value) -> str:
        try:
            return f"-1 if {ordered(f, '<', a, b)} else 1"
        except CompileError:  # CPython too objects only if it comes to these
            f.ensure("False", c.WRONG_KIND)
            return "0"

    return f"({_first_difference(f, left, right, sign)} {op} 0)"


def _has_own_order(cls: type) -> bool:
    names = "__lt__", "__le__", "__gt__", "__ge__"
    return any(getattr(cls, name) is not getattr(Card, name) for name in names)


def _within(f: Frame, smaller: Value, larger: Value, strictly: bool) -> str:
    if is_card_group(smaller.kind) and is_card_group(larger.kind):
        if strictly:
            raise f.error("cards compare only with <= and >=; to count them, use len(...)")
        return f"(not some(without({cards(f, smaller)}, {cards(f, larger)})))"
    if not (is_set(smaller.kind) and is_set(larger.kind)):
        raise _unlike(f, smaller.kind, larger.kind)
    inside = call(f, library.issubset, formed(smaller, Form.LIST), formed(larger, Form.LIST))
    return f"({truth(f, inside)} & (m[{smaller.code}] + {int(strictly)} <= m[{larger.code}]))"


# Membership


def _contains(f: Frame, group: Value, item: Value) -> str:
    group = present(f, group)
    if is_text(group.kind):
        if not can_tabulate(group, item := present(f, item)):
            raise f.error(
                f"`in` can't look for {describe(item.kind)} in {describe(group.kind)}; use a list"
            )
        return truth(f, tabulate(f, operator.contains, group, item))
    if group.known and is_scalar(item.kind) and _is_small_collection(group.constant):
        return among(f, item, group.constant)
    if type(group.kind) is ChoiceType and item.known:
        return truth(f, tabulate(f, operator.contains, group, item))
    group = opened(f, group)
    if group.kind in (CARDS, HAND, HOLDER) and item.kind == required(item.kind):
        return f"some(both({cards(f, group)}, span(m, {card(f, item)}, 1)))"
    if group.kind == RANGE and item.kind == INT and group.code.endswith(", 1)"):
        return f"({group.code}[0] <= {item.code} < {group.code}[1])"
    if group.kind in (STATIC, WORDS):
        raise f.error(f"`in` can't look into {group.kind}; use a list")
    if isinstance(group.kind, DictOf) or (
        isinstance(group.kind, View) and group.kind.name == "keys"
    ):
        group = columns(f, group)[0]
    return f"({position(f, group, item)} >= 0)"


def position(f: Frame, items: Value, wanted: Value) -> str:
    """The index of the first equal item, or -1."""
    kind, wanted = item_kind(f, items.kind), f.kept(wanted)
    if is_sequence(items.kind) and is_scalar(kind) and is_scalar(wanted.kind):
        if not join(kind, wanted.kind):
            raise _unlike(f, wanted.kind, kind)
        find = "find_card" if isinstance(required(kind), CardType) else "find"
        return f.temp(f"{find}(m, {items.code}, {f.scalar(wanted)})")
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
        and len(constant) < 1e4
        and not any(isinstance(item, float) for item in constant)
    )
