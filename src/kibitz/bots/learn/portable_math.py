"""Functions that give the same bits on every machine, as the C library's may not.

Training magnifies any difference, and the same seed must give the same bot everywhere.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, as_bits, as_float
from kibitz.compiler.backend.kernels import inlined
from kibitz.compiler.runtime.game import random_below

_LOG_2 = 0.6931471805599453
_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023
_LARGEST = 40.0


@inlined
def exp(x: float) -> float:
    """It is right to six figures between -40 and 40, and is constant beyond them."""
    x = min(max(x, -_LARGEST), _LARGEST)
    doublings = int(x * (1 / _LOG_2) + 64.5) - 64
    r = x - doublings * _LOG_2
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return series * as_float(doublings + _EXPONENT_BIAS << _MANTISSA_BITS)


@inlined
def log(x: float) -> float:
    """It is right to five decimal places."""
    doublings = (as_bits(x) >> _MANTISSA_BITS) - _EXPONENT_BIAS
    mantissa = as_float(as_bits(x) - doublings * 2**_MANTISSA_BITS)
    r = (mantissa - 1) / (mantissa + 1)
    s = r * r
    return doublings * _LOG_2 + 2 * r * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * (1 / 9)))))


@inlined
def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-x))


@inlined
def uniform(m: Memory) -> float:
    """A random number from 0 up to 1."""
    return random_below(m, c.MOVE_RNG, 2**40) * 2.0**-40
