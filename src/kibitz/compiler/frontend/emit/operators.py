"""Arithmetic on numbers, cards, lists and sets."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    cards_code,
    float_code,
    int_code,
    length,
    number_code,
    tuple_items,
)
from kibitz.compiler.frontend.emit.branches import if_else
from kibitz.compiler.frontend.emit.cell_sets import cells_code, combine_cells
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call, is_rules_function
from kibitz.compiler.frontend.emit.lookup_tables import (
    OPERATOR_NAMES,
    as_dict,
    materialise,
    require_value,
    tabulate,
)
from kibitz.compiler.frontend.emit.loops import ListBuilder, repeated, with_form
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import ChoiceType, InPlayType, ListType, ValueType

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
_MAX_FOLDED_SHIFT = 1000
_SET_OPERATIONS: dict[str, Callable[..., Any]] = {
    "|": prelude.union,
    "&": prelude.intersection,
    "-": prelude.difference,
    "^": prelude.symmetric_difference,
}
_COUNTER_CHANGES: dict[str, Callable[..., Any]] = {
    "+": prelude.add_counts,
    "-": prelude.subtract_counts,
    "|": prelude.raise_counts,
    "&": prelude.lower_counts,
}


def arithmetic(f: Emitter, op: ast.operator, left: Value, right: Value) -> Value:
    sign, left, right = _SIGNS[type(op)], require_value(f, left), require_value(f, right)
    left, right = (_as_operand(f, one) for one in (left, right))
    types = left.type, right.type
    if t.UNKNOWN in types:
        return t.UNREACHED
    for side, owner, other in (("", left, right), ("r", right, left)):
        if method := custom_method(f, owner, f"__{side}{OPERATOR_NAMES.get(sign)}__"):
            return call(f, method, owner, other)
    if t.is_text(left.type) and (sign in ("*", "%") or (sign == "+" and t.is_text(right.type))):
        return Value("0", t.TEXT)
    if t.CELLS in types:
        return combine_cells(f, sign, left, _as_cells(f, right))
    if any(map(t.is_card_group, types)) and sign != "*":
        if any(_is_list(typ) and _form(typ) is not t.Form.ANY for typ in types):
            raise f.error("cards can't be combined with a list; put the list in Cards(...)")
        return _combine_cards(f, sign, cards_code(f, left), cards_code(f, right))
    if t.is_set(left.type) and t.is_set(right.type) and sign in _SET_OPERATIONS:
        lists = with_form(left, t.Form.LIST), with_form(right, t.Form.LIST)
        return with_form(call(f, _SET_OPERATIONS[sign], *lists), t.Form.SET)
    if sign == "+" and all(map(_is_list, types)):
        return _concatenate(f, left, right)
    if sign == "*" and any(map(_is_list, types)):
        return _repeat(f, *((left, right) if _is_list(left.type) else (right, left)))
    if any(isinstance(typ, t.DictType) for typ in types):
        return _combine_dicts(f, sign, left, right)
    if sign == "/" or t.FLOAT in types:
        return _float_arithmetic(f, sign, left, right)
    if t.NUMBER in types and sign in ("+", "-", "*", "//", "%", "**"):
        both_ints = " & ".join(f"is_int({v.code})" for v in (left, right) if v.type == t.NUMBER)
        return if_else(
            f,
            both_ints,
            lambda: _int_arithmetic(f, sign, left, right),
            lambda: _float_arithmetic(f, sign, left, right),
        )
    return _int_arithmetic(f, sign, left, right)


def _as_cells(f: Emitter, value: Value) -> Value:
    """A set of cells may be combined with a list or a set of them."""
    if not isinstance(value.type, t.SequenceType | ListType | t.TupleType):
        return value
    result = f.temp(f.zero(t.CELLS))
    visit(f, value, lambda one: f.emit(f"{result} = bits_or({result}, {cells_code(f, one)})"))
    return Value(result, t.CELLS)


def _combine_dicts(f: Emitter, sign: str, left: Value, right: Value) -> Value:
    one, other = left.type, right.type
    if t.is_counter(one) and t.is_counter(other) and sign in _COUNTER_CHANGES:
        return call(f, prelude.changed_counts, left, right, _static(_COUNTER_CHANGES[sign]))
    if sign != "|" or not (isinstance(one, t.DictType) and isinstance(other, t.DictType)):
        raise f.error(f"these can't be combined with `{sign}`; make both Counters, or use a loop")
    is_plain = one.factory is None or t.is_counter(one)
    if is_plain and other.factory and not t.is_counter(other):
        raise f.error("a defaultdict can't be on the right of this `|`; put it in dict(...)")
    return call(f, prelude.merged_as_dict if is_plain else prelude.merged, left, right)


def _static(function: Callable[..., Any]) -> Value:
    return Value("", t.STATIC, function)


def change_counter(f: Emitter, op: ast.operator, counts: Value, other: Value) -> None:
    """`counts += other`, or the like, which changes it in place."""
    sign, other = _SIGNS[type(op)], as_dict(f, require_value(f, other))
    if sign not in _COUNTER_CHANGES or not isinstance(other.type, t.DictType):
        if other.type != t.UNKNOWN:
            raise f.error(f"a Counter can't take this `{sign}=`; use +=, -=, |= or &= with another")
        return
    call(f, _COUNTER_CHANGES[sign], counts, other)


def _as_operand(f: Emitter, value: Value) -> Value:
    return materialise(f, value) if isinstance(value.type, InPlayType) else as_dict(f, value)


def unary(f: Emitter, op: ast.unaryop, value: Value) -> Value:
    value = require_value(f, value)
    name = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[type(op)]
    if method := custom_method(f, value, f"__{name}__"):
        return call(f, method, value)
    if t.is_counter((counts := as_dict(f, value)).type) and name != "invert":
        return call(f, prelude.signed_counts, counts, f.constant(-1 if name == "neg" else 1))
    if t.may_be_float(value.type) and name != "invert":
        return arithmetic(f, ast.Mult(), value, f.constant(-1 if name == "neg" else 1))
    code = int_code(f, value)
    if value.is_constant or t.is_int_choice(value.type):  # An IntFlag has its own inverse.
        return tabulate(f, getattr(operator, name), value)
    if name == "invert":
        return _checked_int(f, f"~{code}")
    return Value(f"(-{code})" if name == "neg" else code, t.INT)


def custom_method(f: Emitter, value: Value, name: str) -> Any:
    """The special method of this name that the rules define for the value's class, if any."""
    typ = value.type
    constants = map(t.from_symbol, typ.values) if isinstance(typ, ChoiceType) else ()
    classes = {typ.record} if isinstance(typ, t.TupleType) else set(map(type, constants))
    found = {getattr(cls, name, None) for cls in classes}
    if not any(map(is_rules_function, found)):
        return None
    if len(found) > 1:
        raise f.error(f"these have different {name}() methods; keep to one class")
    return found.pop()


def _checked_int(f: Emitter, code: str) -> Value:
    return Value(f.temp(f"check_int(m, {code}, {f.site()})"), t.INT)


def float_value(f: Emitter, code: str) -> Value:
    return Value(f.temp(f"encode_float(m, {code}, {f.site()})"), t.FLOAT)


def _float_arithmetic(f: Emitter, sign: str, left: Value, right: Value) -> Value:
    a, b = float_code(f, left), float_code(f, right)
    if sign in ("/", "//", "%"):
        f.ensure(f"{b} != 0", c.ZERO_DIVISION)
    elif sign == "**":
        f.ensure(f"({a} != 0) | ({b} >= 0)", c.ZERO_DIVISION)
        return float_value(f, f"check_finite(m, {a} ** {b}, {f.site()})")
    elif sign not in ("+", "-", "*"):
        raise f.error(f"`{sign}` needs whole numbers; use int() or round()")
    if sign == "/":
        cells = f"{number_code(f, left)}, {number_code(f, right)}"
        return float_value(f, f"true_divide(m, {cells}, {f.site()})")
    return float_value(f, f"{a} {sign} {b}")


def _int_arithmetic(f: Emitter, sign: str, left: Value, right: Value) -> Value:
    a, b = int_code(f, left), int_code(f, right)
    overflow = f.site(c.OVERFLOW)
    if left.is_constant and right.is_constant and sign in _FOLDED:
        is_quick = sign not in ("**", "<<") or 0 <= right.constant <= _MAX_FOLDED_SHIFT
        if is_quick:  # A constant that is too large is then refused now, and not in play.
            return f.constant(_FOLDED[sign](left.constant, right.constant))
    match sign:
        case "&" | "|" | "^" if left.type == right.type == t.BOOL:
            return Value(f"({a} {sign} {b})", t.BOOL)
        case "+" | "-" | "&" | "|" | "^":
            return _checked_int(f, f"{a} {sign} {b}")
        case "*" if t.BOOL in (left.type, right.type):  # This can't overflow, and needs no branch.
            number, flag = (a, b) if right.type == t.BOOL else (b, a)
            return Value(f.temp(f"{number} & -{flag}"), t.INT)
        case "*":
            return _checked_int(f, f"checked_multiply(m, {a}, {b}, {overflow})")
        case "//" | "%":
            f.ensure(f"{b} != 0", c.ZERO_DIVISION)
            return Value(f.temp(f"{a} {sign} {b}"), t.INT)
        case "<<":
            f.ensure(f"{b} >= 0", c.BAD_VALUE)
            return _checked_int(f, f"checked_multiply(m, {a}, 1 << min({b}, 62), {overflow})")
        case ">>":
            f.ensure(f"{b} >= 0", c.BAD_VALUE)
            return Value(f"({a} >> min({b}, 63))", t.INT)
        case "**":
            return if_else(
                f,
                True if right.is_constant and right.constant >= 0 else f"{b} >= 0",
                lambda: Value(f.temp(f"power(m, {a}, {b}, {f.site()})"), t.INT),
                lambda: _float_arithmetic(f, sign, left, right),
            )
    raise f.error(f"`{sign}` can't be compiled; use a method")


def _combine_cards(f: Emitter, sign: str, a: str, b: str) -> Value:
    code = {
        "&": f"bits_and({a}, {b})",
        "|": f"bits_or({a}, {b})",
        "-": f"remove_cards(m, {a}, {b})",
        "+": f"add_cards(m, {a}, {b}, {f.site()})",
    }.get(sign)
    if code is None:
        raise f.error("cards can't be combined like this; use +, -, & or |")
    return Value(f.temp(code), t.CARDS)


def _is_list(typ: ValueType) -> bool:
    return isinstance(typ, t.SequenceType | ListType | t.TupleType) and not t.is_set(typ)


def _form(typ: ValueType) -> t.Form:
    if isinstance(typ, t.SequenceType):
        return typ.form
    return t.Form.TUPLE if isinstance(typ, t.TupleType) else t.Form.LIST


def _concatenate(f: Emitter, left: Value, right: Value) -> Value:
    if isinstance(left.type, t.TupleType) and isinstance(right.type, t.TupleType):
        return f.tuple_of(tuple_items(f, left) + tuple_items(f, right))
    forms = {_form(left.type), _form(right.type)}
    if t.Form.DEQUE in forms:
        raise f.error("a deque can't be added; use extend(), or put it in list(...)")
    if forms == {t.Form.LIST, t.Form.TUPLE}:
        types = f"{t.describe(left.type)} and {t.describe(right.type)}"
        raise f.error(f"{types} can't be added; put the tuple in list(...)")
    result = ListBuilder(f)
    visit(f, left, result.add)
    visit(f, right, result.add)
    return with_form(result.finish(), _form(left.type))


def _repeat(f: Emitter, items: Value, count: Value) -> Value:
    if _form(items.type) is t.Form.DEQUE:
        raise f.error("a deque can't be repeated; put it in list(...)")
    if isinstance(items.type, t.SequenceType):
        return with_form(repeated(f, items, int_code(f, count)), _form(items.type))
    result, times = ListBuilder(f), int_code(f, count)
    with f.block(f"for _ in range({times} if {length(f, items)} else 0)"):
        visit(f, items, result.add)
    return with_form(result.finish(), _form(items.type))
