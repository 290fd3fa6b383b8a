"""Floats in cells, encoded so that a variable can hold a float or a whole number, as in Python.

Whole numbers leave half of a cell's values unused: those whose two top bits differ. A float is
scaled down until the top bit of its exponent is free, and that bit is set to the opposite of its
sign.
"""

import math
import struct

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, as_bits, as_float, checked_multiply, ensure
from kibitz.compiler.backend.kernels import inlined, kernel, speculable
from kibitz.engine.errors import RulesError

_SCALE = 2.0**512
_SMALLEST = 2.0**-500
_EXACT = 2**53  # A float can't hold every whole number above this.
_MARK = c.INT_LIMIT
_MAGNITUDE = _MARK - 1  # Infinity has all of these bits set.


def float_cell(value: float) -> int:
    if not (value == 0 or math.isinf(value) or _SMALLEST < abs(value) < _SCALE):
        raise RulesError(f"{value} can't be compiled; use an ordinary number, or math.inf")
    bits: int = struct.unpack("q", struct.pack("d", value / _SCALE))[0]
    bits = bits & ~_MARK | _MAGNITUDE * math.isinf(value)
    return bits | _MARK * (bits >= 0)


@inlined
def encode_float(m: Memory, value: float, site: int) -> int:
    """The cell for a float."""
    is_infinite = abs(value) == math.inf
    ordinary = (abs(value) > _SMALLEST) & (abs(value) < _SCALE)
    ensure(m, ordinary | is_infinite | (value == 0), site + c.OVERFLOW)
    bits: int = as_bits(value / _SCALE) & ~_MARK | _MAGNITUDE * is_infinite
    return bits | _MARK * (bits >= 0)


@inlined
def is_int(cell: int) -> bool:
    return -_MARK <= cell < _MARK


@inlined
def decode_number(cell: int) -> float:
    if is_int(cell):
        return float(cell)
    if cell & _MAGNITUDE == _MAGNITUDE:
        return math.inf if cell > 0 else -math.inf
    value: float = as_float(cell & ~_MARK) * _SCALE
    return value


@inlined
def check_roundable(m: Memory, value: float, site: int) -> float:
    """Check a float that is about to become a whole number."""
    ensure(m, abs(value) < _MARK, site + c.OVERFLOW)
    return value


@speculable(1)
def check_int(m: Memory, number: int, site: int) -> int:
    """Check that the result of arithmetic can't be mistaken for None or a float."""
    ensure(m, (number > -_MARK) & (number < _MARK), site + c.OVERFLOW)
    return number


@inlined
def check_finite(m: Memory, value: float, site: int) -> float:
    ensure(m, abs(value) < math.inf, site + c.OVERFLOW)
    return value


@inlined
def compare_numbers(left: int, right: int) -> int:
    """Return -1, 0 or 1 as the left is less, equal or greater. No whole number is rounded."""
    a, b = decode_number(left), decode_number(right)
    if a != b or abs(a) < _EXACT or abs(a) > _MARK:
        return (a > b) - (a < b)
    left, right = left if is_int(left) else int(a), right if is_int(right) else int(b)
    return (left > right) - (left < right)


@inlined
def true_divide(m: Memory, left: int, right: int, site: int) -> float:
    """Python divides whole numbers without rounding them first. That can't be done past 2 ** 53."""
    if is_int(left) and is_int(right):
        ensure(m, max(abs(left), abs(right)) <= _EXACT, site + c.OVERFLOW)
    return decode_number(left) / decode_number(right)


@kernel
def power(m: Memory, base: int, exponent: int, site: int) -> int:
    result = 1
    if abs(base) <= 1:  # Any other base soon overflows, which ends the loop.
        exponent = min(exponent, 2 + exponent % 2)
    for _ in range(exponent):
        result = checked_multiply(m, result, base, site + c.OVERFLOW)
    return check_int(m, result, site)
