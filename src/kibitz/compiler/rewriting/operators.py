"""Arithmetic on numbers, cards, lists and sets."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import any_number, cards, length, number, parts_of, real
from kibitz.compiler.rewriting.cursors import visit
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.loops import Collector, formed
from kibitz.compiler.rewriting.merging import either
from kibitz.compiler.rewriting.routines import call, is_designers
from kibitz.compiler.rewriting.tables import OPERATOR_NAMES, present, tabulate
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
    is_numbered,
    is_real,
    is_set,
    is_text,
    meaning,
)
from kibitz.engine.model.types import ChoiceType, ListType, ValueType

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
_FOLDED: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "**": pow,
    "<<": operator.lshift,
}
_LONGEST_SHIFT = 1000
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
    for side, owner, other in (("", left, right), ("r", right, left)):
        if method := own_method(f, owner, f"__{side}{OPERATOR_NAMES.get(sign)}__"):
            return call(f, method, owner, other)
    if is_text(left.kind) and (sign in ("*", "%") or (sign == "+" and is_text(right.kind))):
        return Value("0", WORDS)
    if any(map(is_card_group, kinds)) and sign != "*":
        if any(_is_list(kind) and _form(kind) is not Form.ANY for kind in kinds):
            raise f.error("cards can't be combined with a list; put the list in Cards(...)")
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
    name = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[type(op)]
    if method := own_method(f, value, f"__{name}__"):
        return call(f, method, value)
    if is_real(value.kind) and name != "invert":
        return arithmetic(f, ast.Mult(), value, f.constant(-1 if name == "neg" else 1))
    code = number(f, value)
    if value.known or is_numbered(value.kind):  # an IntFlag has its own inverse
        return tabulate(f, getattr(operator, name), value)
    if name == "invert":
        return _checked(f, f"~{code}")
    return Value(f"(-{code})" if name == "neg" else code, INT)


def own_method(f: Frame, value: Value, name: str) -> Any:
    """The special method that a NamedTuple's class or a constant's has from the designer."""
    kind = value.kind
    things = kind.values if isinstance(kind, ChoiceType) else ()
    classes = {kind.record} if isinstance(kind, TupleOf) else {type(meaning(t)) for t in things}
    found = {getattr(cls, name, None) for cls in classes}
    if not any(map(is_designers, found)):
        return None
    if len(found) > 1:
        raise f.error(f"these have different {name}() methods; keep to one class")
    return found.pop()


def _checked(f: Frame, code: str) -> Value:
    return Value(f.temp(f"in_range(m, {code}, {f.site()})"), INT)


def fraction(f: Frame, code: str) -> Value:
    return Value(f.temp(f"fraction(m, {code}, {f.site()})"), FRACTION)


def _of_fractions(f: Frame, sign: str, left: Value, right: Value) -> Value:
    a, b = real(f, left), real(f, right)
    if sign in ("/", "//", "%"):
        f.ensure(f"{b} != 0", c.ZERO_DIVISION)
    elif sign == "**":
        f.ensure(f"({a} != 0) | ({b} >= 0)", c.ZERO_DIVISION)
        return fraction(f, f"finite(m, {a} ** {b}, {f.site()})")
    elif sign not in ("+", "-", "*"):
        raise f.error(f"`{sign}` needs whole numbers; use int() or round()")
    if sign == "/":
        cells = f"{any_number(f, left)}, {any_number(f, right)}"
        return fraction(f, f"quotient(m, {cells}, {f.site()})")
    return fraction(f, f"{a} {sign} {b}")


def _of_whole_numbers(f: Frame, sign: str, left: Value, right: Value) -> Value:
    a, b = number(f, left), number(f, right)
    overflow = f.site(c.OVERFLOW)
    if left.known and right.known and sign in _FOLDED:
        is_quick = sign not in ("**", "<<") or 0 <= right.constant <= _LONGEST_SHIFT
        if is_quick:  # so that a constant which is too large is refused, and not a fault in play
            return f.constant(_FOLDED[sign](left.constant, right.constant))
    match sign:
        case "&" | "|" | "^" if left.kind == right.kind == FLAG:
            return Value(f"({a} {sign} {b})", FLAG)
        case "+" | "-" | "&" | "|" | "^":
            return _checked(f, f"{a} {sign} {b}")
        case "*":
            return _checked(f, f"times(m, {a}, {b}, {overflow})")
        case "//" | "%":
            f.ensure(f"{b} != 0", c.ZERO_DIVISION)
            return Value(f.temp(f"{a} {sign} {b}"), INT)
        case "<<":
            f.ensure(f"{b} >= 0", c.BAD_VALUE)
            return _checked(f, f"times(m, {a}, 1 << min({b}, 62), {overflow})")
        case ">>":
            f.ensure(f"{b} >= 0", c.BAD_VALUE)
            return Value(f"({a} >> min({b}, 63))", INT)
        case "**":
            return either(
                f,
                "True" if right.known and right.constant >= 0 else f"{b} >= 0",
                lambda: Value(f.temp(f"power(m, {a}, {b}, {f.site()})"), INT),
                lambda: _of_fractions(f, sign, left, right),
            )
    raise f.error(f"`{sign}` can't be compiled; use a method")


def _combine_cards(f: Frame, sign: str, a: str, b: str) -> Value:
    code = {
        "&": f"both({a}, {b})",
        "|": f"either({a}, {b})",
        "-": f"minus_all(m, {a}, {b})",
        "+": f"plus_all(m, {a}, {b}, {f.site()})",
    }.get(sign)
    if code is None:
        raise f.error("cards can't be combined like this; use +, -, & or |")
    return Value(f.temp(code), CARDS)


def _is_list(kind: ValueType) -> bool:
    return isinstance(kind, Table | ListType | TupleOf) and not is_set(kind)


def _form(kind: ValueType) -> Form:
    if isinstance(kind, Table):
        return kind.form
    return Form.TUPLE if isinstance(kind, TupleOf) else Form.LIST


def _concatenate(f: Frame, left: Value, right: Value) -> Value:
    if isinstance(left.kind, TupleOf) and isinstance(right.kind, TupleOf):
        return f.tuple_of(parts_of(f, left) + parts_of(f, right))
    forms = {_form(left.kind), _form(right.kind)}
    if Form.DEQUE in forms:
        raise f.error("a deque can't be added; use extend(), or put it in list(...)")
    if forms == {Form.LIST, Form.TUPLE}:
        kinds = f"{describe(left.kind)} and {describe(right.kind)}"
        raise f.error(f"{kinds} can't be added; put the tuple in list(...)")
    result = Collector(f)
    visit(f, left, result.add)
    visit(f, right, result.add)
    return formed(result.finish(), _form(left.kind))


def _repeat(f: Frame, items: Value, count: Value) -> Value:
    if _form(items.kind) is Form.DEQUE:
        raise f.error("a deque can't be repeated; put it in list(...)")
    result, times = Collector(f), number(f, count)
    with f.block(f"for _ in range({times} if {length(f, items)} else 0)"):
        visit(f, items, result.add)
    return formed(result.finish(), _form(items.kind))
