"""Fractions in cells, beside whole numbers, so that a variable may hold either as in Python.

Whole numbers leave half of a cell's values unused: those whose two top bits differ. A float is
scaled down until the top bit of its exponent is free, and that bit is set against its sign.
"""

import math
import struct

from kibitz.compiler import cells as c
from kibitz.compiler.intrinsics import Memory, as_bits, as_float, ensure
from kibitz.compiler.linking import inlined
from kibitz.engine.errors import RulesError

_SCALE = 2.0**512
_MARK = 2**62
_MAGNITUDE = _MARK - 1  # all of these bits stand for infinity


def float_cell(value: float) -> int:
    if not (value == 0 or math.isinf(value) or 2.0**-500 < abs(value) < _SCALE):
        raise RulesError(f"{value} can't be compiled; use an ordinary number, or math.inf")
    bits: int = struct.unpack("q", struct.pack("d", value / _SCALE))[0]
    bits = bits & ~_MARK | _MAGNITUDE * math.isinf(value)
    return bits | _MARK * (bits >= 0)


@inlined
def fraction(m: Memory, value: float, site: int) -> int:
    """The cell for a float."""
    endless = abs(value) == math.inf
    ensure(m, endless | (abs(value) < _SCALE), site + c.OVERFLOW)
    bits: int = as_bits(value / _SCALE) & ~_MARK | _MAGNITUDE * endless
    return bits | _MARK * (bits >= 0)


@inlined
def is_whole(cell: int) -> bool:
    return -_MARK <= cell < _MARK


@inlined
def real(cell: int) -> float:
    if is_whole(cell):
        return float(cell)
    if cell & _MAGNITUDE == _MAGNITUDE:
        return math.inf if cell > 0 else -math.inf
    value: float = as_float(cell & ~_MARK) * _SCALE
    return value


@inlined
def in_reach(m: Memory, value: float, site: int) -> float:
    """A float that is about to become a whole number."""
    ensure(m, abs(value) < _MARK, site + c.OVERFLOW)
    return value
