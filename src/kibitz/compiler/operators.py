"""Arithmetic and comparisons, with Python's meaning or not at all."""

from __future__ import annotations

import ast
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.access import (
    among,
    card,
    cards,
    is_sequence,
    item_kind,
    number,
    present,
    read_item,
)
from kibitz.compiler.frame import Frame
from kibitz.compiler.loops import Collector, visit
from kibitz.compiler.shapes import (
    CARDS,
    FLAG,
    HAND,
    INT,
    NOTHING,
    STATIC,
    Table,
    TupleOf,
    Value,
    describe,
    is_card_group,
    is_scalar,
    join,
)
from kibitz.engine.kinds import Choice, Flag, Holding, Kind, ListOf, Maybe, OneCard

_PLAIN = {ast.Add: "+", ast.Sub: "-", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
_ORDER = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def arithmetic(f: Frame, op: ast.operator, left: Value, right: Value) -> Value:
    if is_card_group(left.kind):
        return _combine_cards(f, op, cards(f, left), cards(f, right))
    if isinstance(left.kind, Table | ListOf):
        return _combine_lists(f, op, left, right)
    a, b = number(f, left), number(f, right)
    overflow = f.site(c.OVERFLOW)
    match op:
        case ast.Add() | ast.Sub():
            return Value(f"({a} {_PLAIN[type(op)]} {b})", INT)
        case ast.BitAnd() | ast.BitOr() | ast.BitXor():
            kind = FLAG if left.kind == right.kind == FLAG else INT
            return Value(f"({a} {_PLAIN[type(op)]} {b})", kind)
        case ast.Mult():
            return Value(f.temp(f"times(m, {a}, {b}, {overflow})"), INT)
        case ast.FloorDiv() | ast.Mod():
            f.ensure(f"{b} != 0", c.ZERO_DIVISION)
            return Value(f.temp(f"{a} {'%' if isinstance(op, ast.Mod) else '//'} {b}"), INT)
        case ast.LShift():
            f.ensure(f"({b} >= 0) & ({b} < 63)", c.OVERFLOW)
            return Value(f.temp(f"times(m, {a}, 1 << {b}, {overflow})"), INT)
        case ast.RShift():
            f.ensure(f"{b} >= 0", c.BAD_VALUE)
            return Value(f"({a} >> min({b}, 63))", INT)
        case ast.Pow():
            f.ensure(f"{b} >= 0", c.BAD_VALUE)
            power = f.temp("1")
            with f.block(f"for _ in range({b})"):
                f.emit(f"{power} = times(m, {power}, {a}, {overflow})")
            return Value(power, INT)
    raise f.error("`/` makes a fraction, which can't be compiled; use `//`")


def _combine_cards(f: Frame, op: ast.operator, a: str, b: str) -> Value:
    code = {
        ast.BitAnd: f"both({a}, {b})",
        ast.BitOr: f"either({a}, {b})",
        ast.Sub: f"minus_all(m, {a}, {b})",
        ast.Add: f"plus_all(m, {a}, {b}, {f.site()})",
    }.get(type(op))
    if code is None:
        raise f.error("cards combine only with +, -, & and |")
    return Value(f.temp(code), CARDS)


def _combine_lists(f: Frame, op: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(op, ast.Add):
        result = Collector(f)
        visit(f, left, result.add)
        visit(f, right, result.add)
    elif isinstance(op, ast.Mult):
        times = f.temp(number(f, right))
        result = Collector(f, f"times(m, m[{left.code}], {times}, {f.site(c.OVERFLOW)})")
        with f.block(f"for _ in range({times})"):
            visit(f, left, result.add)
    else:
        raise f.error("lists combine only with + and *")
    return result.finish()


def comparison(f: Frame, op: ast.cmpop, left: Value, right: Value) -> str:
    match op:
        case ast.Eq() | ast.NotEq():
            code = equal(f, left, right)
        case ast.Is() | ast.IsNot():
            code = _identical(f, left, right)
        case ast.In() | ast.NotIn():
            code = _contains(f, right, left)
        case ast.LtE() | ast.GtE() if is_card_group(left.kind):
            a, b = cards(f, left), cards(f, right)
            return f"(not some(without({f'{a}, {b}' if isinstance(op, ast.LtE) else f'{b}, {a}'})))"
        case _:
            return f"({sortable(f, left, right)} {_ORDER[type(op)]} {sortable(f, right, left)})"
    return f"(not {code})" if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else code


def sortable(f: Frame, value: Value, other: Value | None = None) -> str:
    """A value as a number, or a tuple of numbers, that sorts as it does."""
    value = present(f, _as_tuple(f, value))
    if not _sorts(value.kind):
        raise f.error(f"{describe(value.kind)} has no order; compare numbers, cards or tuples")
    if other and not join(value.kind, _as_tuple(f, other).kind):
        raise f.error(f"{describe(value.kind)} can't be compared with {describe(other.kind)}")
    return f.held(value)


def _sorts(kind: Kind) -> bool:
    if isinstance(kind, TupleOf):
        return all(map(_sorts, kind.items))
    return kind in (INT, FLAG) or isinstance(kind, OneCard)


def _as_tuple(f: Frame, value: Value) -> Value:
    """A constant tuple is kept as a list, unless it is compared."""
    if value.known and type(value.constant) is tuple:
        return f.tuple_of([_as_tuple(f, f.constant(item)) for item in value.constant])
    return value


def equal(f: Frame, left: Value, right: Value) -> str:
    left, right = _as_tuple(f, left), _as_tuple(f, right)
    one, other = left.kind, right.kind
    if isinstance(one, Holding) and isinstance(other, Holding):
        return f"({left.code} == {right.code})"
    if is_card_group(one) and is_card_group(other):
        return f"same({cards(f, left)}, {cards(f, right)})"
    if isinstance(one, TupleOf) and isinstance(other, TupleOf) and join(one, other):
        a, b = f.temp(left.code), f.temp(right.code)
        pairs = enumerate(zip(one.items, other.items, strict=True))
        tests = [equal(f, Value(f"{a}[{i}]", x), Value(f"{b}[{i}]", y)) for i, (x, y) in pairs]
        return f"({' & '.join(tests) or True})"
    if _is_list(left) and _is_list(right):
        same, index = f.temp(f"m[{left.code}] == m[{right.code}]"), f.temp("0")
        with f.block(f"while {same} and {index} < m[{left.code}]"):
            f.emit(f"{same} = {equal(f, read_item(f, left, index), read_item(f, right, index))}")
            f.emit(f"{index} = {index} + 1")
        return same
    if is_scalar(one) and join(one, other):
        return f"({f.held(left)} == {f.held(right)})"
    raise f.error(f"{describe(one)} can't be compared with {describe(other)}")


def _is_list(value: Value) -> bool:
    """Whether it is surely a list. A row of a constant table may be a tuple, which equals none."""
    kind = value.kind
    if isinstance(kind, Table) and kind.frozen:
        return isinstance(value.constant, list)
    return isinstance(kind, Table | ListOf)


def _identical(f: Frame, left: Value, right: Value) -> str:
    kinds = {kind.kind if isinstance(kind, Maybe) else kind for kind in (left.kind, right.kind)}
    if NOTHING in kinds:
        return equal(f, left, right) if is_scalar(left.kind) and is_scalar(right.kind) else "False"
    if not all(isinstance(kind, Choice | Flag | Holding) for kind in kinds):
        raise f.error("compare these with ==, not `is`")
    return equal(f, left, right)


def _contains(f: Frame, group: Value, item: Value) -> str:
    if group.kind in (CARDS, HAND):
        if not isinstance(item.kind, Maybe):
            return f"some(both({cards(f, group)}, span(m, {card(f, item)}, 1)))"
    elif group.known and is_scalar(item.kind) and _is_small_collection(group.constant):
        return among(f, item, group.constant)
    elif is_sequence(group.kind) and is_scalar(item.kind):
        equal(f, item, Value("0", item_kind(f, group.kind)))  # only to refuse unlike kinds
        return f.temp(f"find(m, {group.code}, {f.held(item)}) >= 0")
    if group.kind == STATIC:
        raise f.error(f"`in` can't look for {describe(item.kind)} here")
    found = f.temp("False")
    visit(f, group, lambda other: f.emit(f"{found} = {found} | {equal(f, item, other)}"))
    return found


def _is_small_collection(constant: Any) -> bool:
    return (
        isinstance(constant, dict | set | frozenset | list | tuple | range) and len(constant) < 1e4
    )
