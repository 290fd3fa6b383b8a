"""Python's functions of numbers."""

from __future__ import annotations

import ast
import math
from functools import partial

from kibitz.compiler.rewriting.access import number, real
from kibitz.compiler.rewriting.containers import Method
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.merging import either
from kibitz.compiler.rewriting.operators import arithmetic, fraction, own_method
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.tables import can_tabulate, present, tabulate
from kibitz.compiler.shapes import (
    INT,
    REAL,
    Value,
    is_real,
)
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.types import ChoiceType

_ZERO = ast.Constant(0)


def _rounded(how: str, f: Frame, node: ast.expr = _ZERO, /) -> Value:
    value = present(f, f.value(node))
    if how == "int" and type(value.kind) is ChoiceType:
        return tabulate(f, int, value)
    if not is_real(value.kind):
        return Value(number(f, value), INT)
    rounded = f"{how}(in_reach(m, {real(f, value)}, {f.site()}))"
    return Value(f.temp(f"{value.code} if is_whole({value.code}) else {rounded}"), INT)


def _round(f: Frame, node: ast.expr, digits: ast.expr | None = None, /) -> Value:
    if digits:
        raise f.error("round() to some digits can't be compiled; write round(x * 100) / 100")
    return _rounded("round", f, node)


def _float(f: Frame, node: ast.expr, /) -> Value:
    value = f.value(node)
    return tabulate(f, float, value) if can_tabulate(value) else fraction(f, real(f, value))


def _of_floats(name: str, f: Frame, /, *nodes: ast.expr) -> Value:
    """One from `math`. Where Python would raise, it gives no finite number."""
    result = f.temp(f"math.{name}({', '.join(real(f, f.value(node)) for node in nodes)})")
    return fraction(f, f"finite(m, {result}, {f.site()})")


def _abs(f: Frame, node: ast.expr, /) -> Value:
    value = present(f, f.value(node))
    if method := own_method(f, value, "__abs__"):
        return call(f, method, value)
    if not is_real(value.kind):
        return Value(f"abs({number(f, value)})", INT)
    whole = f"is_whole({value.code})" if value.kind == REAL else "False"
    return either(
        f,
        whole,
        lambda: Value(f"abs({value.code})", INT),
        lambda: fraction(f, f"abs({real(f, value)})"),
    )


def _divmod(f: Frame, left: ast.expr, right: ast.expr, /) -> Value:
    a, b = f.value(left), f.value(right)
    return f.tuple_of([arithmetic(f, op, a, b) for op in (ast.FloorDiv(), ast.Mod())])


FUNCTIONS: dict[object, Method] = {
    abs: _abs,
    divmod: _divmod,
    float: _float,
    int: partial(_rounded, "int"),
    pow: lambda f, a, b, /: arithmetic(f, ast.Pow(), f.value(a), f.value(b)),
    round: _round,
    Seat: partial(_rounded, "int"),
    math.ceil: partial(_rounded, "math.ceil"),
    math.floor: partial(_rounded, "math.floor"),
    math.sqrt: lambda f, x, /: _of_floats("sqrt", f, x),
    math.copysign: lambda f, x, y, /: _of_floats("copysign", f, x, y),
    math.log: lambda f, x, /: _of_floats("log", f, x),
    math.log2: lambda f, x, /: _of_floats("log2", f, x),
    math.pow: lambda f, x, y, /: _of_floats("pow", f, x, y),
    math.trunc: partial(_rounded, "int"),
}
