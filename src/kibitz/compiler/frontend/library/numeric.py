"""Python's functions of numbers."""

import ast
import math
from functools import partial

from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import float_code, int_code
from kibitz.compiler.frontend.emit.branches import if_else
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import can_tabulate, require_value, tabulate
from kibitz.compiler.frontend.emit.operators import arithmetic, custom_method, float_value
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.types import Value
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.types import ChoiceType

_ZERO = ast.Constant(0)


def _to_int(how: str, f: Emitter, node: ast.expr = _ZERO, /) -> Value:
    value = require_value(f, f.value(node))
    if how == "int" and type(value.type) is ChoiceType:
        return tabulate(f, int, value)
    if not t.may_be_float(value.type):
        return Value(int_code(f, value), t.INT)
    rounded = f"{how}(check_roundable(m, {float_code(f, value)}, {f.site()}))"
    return Value(f.temp(f"{value.code} if is_int({value.code}) else {rounded}"), t.INT)


def _round(f: Emitter, node: ast.expr, digits: ast.expr | None = None, /) -> Value:
    if digits:
        raise f.error("round() to some digits can't be compiled; write round(x * 100) / 100")
    return _to_int("round", f, node)


def _float(f: Emitter, node: ast.expr, /) -> Value:
    value = f.value(node)
    return (
        tabulate(f, float, value) if can_tabulate(value) else float_value(f, float_code(f, value))
    )


def _math_function(name: str, f: Emitter, /, *nodes: ast.expr) -> Value:
    """Call a function from `math`. Where Python would raise, machine code gives nan or infinity."""
    result = f.temp(f"math.{name}({', '.join(float_code(f, f.value(node)) for node in nodes)})")
    return float_value(f, f"check_finite(m, {result}, {f.site()})")


def _abs(f: Emitter, node: ast.expr, /) -> Value:
    value = require_value(f, f.value(node))
    if method := custom_method(f, value, "__abs__"):
        return call(f, method, value)
    if not t.may_be_float(value.type):
        return Value(f"abs({int_code(f, value)})", t.INT)
    is_int = f"is_int({value.code})" if value.type == t.NUMBER else False
    return if_else(
        f,
        is_int,
        lambda: Value(f"abs({value.code})", t.INT),
        lambda: float_value(f, f"abs({float_code(f, value)})"),
    )


def _divmod(f: Emitter, left: ast.expr, right: ast.expr, /) -> Value:
    a, b = f.value(left), f.value(right)
    return f.tuple_of([arithmetic(f, op, a, b) for op in (ast.FloorDiv(), ast.Mod())])


FUNCTIONS: dict[object, Handler] = {
    abs: _abs,
    divmod: _divmod,
    float: _float,
    int: partial(_to_int, "int"),
    pow: lambda f, a, b, /: arithmetic(f, ast.Pow(), f.value(a), f.value(b)),
    round: _round,
    Seat: partial(_to_int, "int"),
    math.ceil: partial(_to_int, "math.ceil"),
    math.floor: partial(_to_int, "math.floor"),
    math.sqrt: lambda f, x, /: _math_function("sqrt", f, x),
    math.copysign: lambda f, x, y, /: _math_function("copysign", f, x, y),
    math.log: lambda f, x, /: _math_function("log", f, x),
    math.log2: lambda f, x, /: _math_function("log2", f, x),
    math.pow: lambda f, x, y, /: _math_function("pow", f, x, y),
    math.trunc: partial(_to_int, "int"),
}
