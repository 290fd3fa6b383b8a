"""Arithmetic on numbers, cards, lists and sets."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import cards, length, number, parts_of, real
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.loops import Collector, formed, visit
from kibitz.compiler.rewriting.merging import either
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.tables import present
from kibitz.compiler.shapes import (
    CARDS,
    FLAG,
    FRACTION,
    INT,
    REAL,
    UNKNOWN,
    UNREACHED,
    WORDS,
    DictOf,
    Form,
    Table,
    TupleOf,
    Value,
    describe,
    is_card_group,
    is_real,
    is_set,
    is_text,
)
from kibitz.engine.kinds import Kind, ListOf

_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.MatMult: "@",
}
_OF_SETS: dict[str, Callable[..., Any]] = {
    "|": library.union,
    "&": library.intersection,
    "-": library.difference,
    "^": library.symmetric_difference,
}


def arithmetic(f: Frame, op: ast.operator, left: Value, right: Value) -> Value:
    sign, left, right = _SIGNS[type(op)], present(f, left), present(f, right)
    kinds = left.kind, right.kind
    if UNKNOWN in kinds:
        return UNREACHED
    if is_text(left.kind) and (sign in ("*", "%") or (sign == "+" and is_text(right.kind))):
        return Value("0", WORDS)
    if any(map(is_card_group, kinds)) and sign != "*":
        return _combine_cards(f, sign, cards(f, left), cards(f, right))
    if is_set(left.kind) and is_set(right.kind) and sign in _OF_SETS:
        lists = formed(left, Form.LIST), formed(right, Form.LIST)
        return formed(call(f, _OF_SETS[sign], *lists), Form.SET)
    if sign == "+" and all(map(_is_list, kinds)):
        return _concatenate(f, left, right)
    if sign == "*" and any(map(_is_list, kinds)):
        return _repeat(f, *((left, right) if _is_list(left.kind) else (right, left)))
    if any(isinstance(kind, DictOf) for kind in kinds):
        raise f.error(f"dicts can't be combined with `{sign}` here; use update(), or a loop")
    if sign == "/" or FRACTION in kinds:
        return _of_fractions(f, sign, left, right)
    if REAL in kinds and sign in ("+", "-", "*", "//", "%", "**"):
        whole = " & ".join(f"is_whole({v.code})" for v in (left, right) if v.kind == REAL)
        return either(
            f,
            whole,
            lambda: _of_whole_numbers(f, sign, left, right),
            lambda: _of_fractions(f, sign, left, right),
        )
    return _of_whole_numbers(f, sign, left, right)


def unary(f: Frame, op: ast.unaryop, value: Value) -> Value:
    value = present(f, value)
    if is_real(value.kind) and not isinstance(op, ast.Invert):
        return arithmetic(f, ast.Mult(), value, f.constant(-1 if isinstance(op, ast.USub) else 1))
    sign = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}[type(op)]
    code = number(f, value)
    if value.known and sign == "-":
        return f.constant(-value.constant)
    return Value(f"({sign}{code})", INT)


def fraction(f: Frame, code: str) -> Value:
    return Value(f.temp(f"fraction(m, {code}, {f.site()})"), FRACTION)


def _of_fractions(f: Frame, sign: str, left: Value, right: Value) -> Value:
    a, b = real(f, left), real(f, right)
    if sign in ("/", "//", "%"):
        f.ensure(f"{b} != 0", c.ZERO_DIVISION)
    elif sign == "**":
        f.ensure(f"({a} != 0) | ({b} >= 0)", c.ZERO_DIVISION)
    elif sign not in ("+", "-", "*"):
        raise f.error(f"`{sign}` needs whole numbers; use int() or round()")
    return fraction(f, f"{a} {sign} {b}")


def _of_whole_numbers(f: Frame, sign: str, left: Value, right: Value) -> Value:
    a, b = number(f, left), number(f, right)
    overflow = f.site(c.OVERFLOW)
    match sign:
        case "+" | "-":
            return Value(f"({a} {sign} {b})", INT)
        case "&" | "|" | "^":
            return Value(f"({a} {sign} {b})", FLAG if left.kind == right.kind == FLAG else INT)
        case "*":
            return Value(f.temp(f"times(m, {a}, {b}, {overflow})"), INT)
        case "//" | "%":
            f.ensure(f"{b} != 0", c.ZERO_DIVISION)
            return Value(f.temp(f"{a} {sign} {b}"), INT)
        case "<<":
            f.ensure(f"({b} >= 0) & ({b} < 63)", c.OVERFLOW)
            return Value(f.temp(f"times(m, {a}, 1 << {b}, {overflow})"), INT)
        case ">>":
            f.ensure(f"{b} >= 0", c.BAD_VALUE)
            return Value(f"({a} >> min({b}, 63))", INT)
        case "**" if right.known and right.constant >= 0:
            return _power(f, a, b)
        case "**":
            return either(
                f, f"{b} >= 0", lambda: _power(f, a, b), lambda: _of_fractions(f, sign, left, right)
            )
    raise f.error(f"`{sign}` can't be compiled")


def _power(f: Frame, base: str, exponent: str) -> Value:
    power = f.temp("1")
    with f.block(f"for _ in range({exponent})"):
        f.emit(f"{power} = times(m, {power}, {base}, {f.site(c.OVERFLOW)})")
    return Value(power, INT)


def _combine_cards(f: Frame, sign: str, a: str, b: str) -> Value:
    code = {
        "&": f"both({a}, {b})",
        "|": f"either({a}, {b})",
        "-": f"minus_all(m, {a}, {b})",
        "+": f"plus_all(m, {a}, {b}, {f.site()})",
    }.get(sign)
    if code is None:
        raise f.error("cards combine only with +, -, & and |")
    return Value(f.temp(code), CARDS)


def _is_list(kind: Kind) -> bool:
    return isinstance(kind, Table | ListOf | TupleOf) and not is_set(kind)


def _form(kind: Kind) -> Form:
    if isinstance(kind, Table):
        return kind.form
    return Form.TUPLE if isinstance(kind, TupleOf) else Form.LIST


def _concatenate(f: Frame, left: Value, right: Value) -> Value:
    if isinstance(left.kind, TupleOf) and isinstance(right.kind, TupleOf):
        return f.tuple_of(parts_of(f, left) + parts_of(f, right))
    if {_form(left.kind), _form(right.kind)} == {Form.LIST, Form.TUPLE}:
        kinds = f"{describe(left.kind)} and {describe(right.kind)}"
        raise f.error(f"{kinds} can't be added; put the tuple in list(...)")
    result = Collector(f)
    visit(f, left, result.add)
    visit(f, right, result.add)
    return formed(result.finish(), _form(left.kind))


def _repeat(f: Frame, items: Value, count: Value) -> Value:
    result, times = Collector(f), number(f, count)
    with f.block(f"for _ in range({times} if {length(f, items)} else 0)"):
        visit(f, items, result.add)
    return formed(result.finish(), _form(items.kind))
