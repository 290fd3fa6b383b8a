"""The LLVM for `vectors`, and for their operators.

No operation is fused or reordered, so every processor gives the very same bits.
"""

import operator
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import extending, types

from kibitz.compiler.backend import vectors
from kibitz.compiler.backend.lowering import INT, TypedValue
from kibitz.compiler.backend.numba_internals import Target

_LANES = ir.VectorType(ir.FloatType(), vectors.WIDTH)
_ZEROS = ir.Constant(_LANES, None)
_ARITHMETIC = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}


class _VectorType(types.Type):  # type: ignore[misc]
    pass


class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, typ: _VectorType) -> None:
        super().__init__(manager, typ, _LANES)


extending.register_model(_VectorType)(_VectorModel)
_VECTOR, _MATRIX = _VectorType("Vector"), types.float32[:, ::1]


def involves_vectors(argument_types: Sequence[Any]) -> bool:
    return _VECTOR in argument_types or tuple(argument_types[:2]) == (_MATRIX, INT)


def emit(target: Target, b: Any, function: Any, arguments: Sequence[TypedValue]) -> TypedValue:
    if function in (operator.getitem, operator.setitem):
        start = target.item_pointer(b, *arguments[0], [arguments[1].value])
        row = b.bitcast(start, _LANES.as_pointer())
        if function is operator.getitem:
            return TypedValue(b.load(row, align=4), _VECTOR)
        return TypedValue(b.store(_lanes(target, b, arguments[2]), row, align=4), types.none)
    first, *others = (_lanes(target, b, argument) for argument in arguments)
    if function is vectors.dot:
        return TypedValue(b.fpext(_sum(b, b.fmul(first, *others)), ir.DoubleType()), types.float64)
    if function is vectors.square_root:
        typ = ir.FunctionType(_LANES, [_LANES])
        root = b.module.declare_intrinsic(f"llvm.sqrt.v{vectors.WIDTH}f32", fnty=typ)
        return TypedValue(b.call(root, [first]), _VECTOR)
    if function is vectors.positive_lanes:
        return TypedValue(b.bitcast(b.fcmp_ordered(">", first, _ZEROS), ir.IntType(64)), INT)
    if function in (vectors.relu, vectors.where_positive):
        kept = others[0] if others else first
        return TypedValue(b.select(b.fcmp_ordered(">", first, _ZEROS), kept, _ZEROS), _VECTOR)
    return TypedValue(getattr(b, _ARITHMETIC[function])(first, *others), _VECTOR)


def _lanes(target: Target, b: Any, argument: TypedValue) -> Any:
    """A vector as it is, or a number in every lane."""
    if argument.type == _VECTOR:
        return argument.value
    first = b.insert_element(_ZEROS, target.cast(b, *argument, types.float32), ir.IntType(32)(0))
    return _pick(b, first, [0] * vectors.WIDTH)


def _sum(b: Any, lanes: Any) -> Any:
    while (half := lanes.type.count // 2) > 0:
        lanes = b.fadd(_pick(b, lanes, range(half)), _pick(b, lanes, range(half, 2 * half)))
    return b.extract_element(lanes, ir.IntType(32)(0))


def _pick(b: Any, lanes: Any, numbers: Sequence[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(numbers)), list(numbers))
    return b.shuffle_vector(lanes, lanes, mask)
