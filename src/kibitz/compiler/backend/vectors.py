"""Vectors of floats for kernels, as CPython runs them. Compiled code uses `llvm_vectors`.

In a kernel, `matrix[row]` of a two-dimensional float32 array is a vector of WIDTH floats. Vectors
take `+`, `-`, `*` and `/`, with each other or with a number. Write `v = v + w` for a variable, and
not `v += w`, which in CPython would change the row that `v` came from.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH = 64
Vector = Any
Matrix = NDArray[np.float32]
_CACHE_LINE = 64  # bytes


def dot(left: Vector, right: Vector) -> float:
    return float(left @ right)


def relu(vector: Vector) -> Vector:
    return vector.clip(0)


def where_positive(test: Vector, vector: Vector) -> Vector:
    """The vector, with a zero wherever `test` is not above zero."""
    return vector * (test > 0)


def positive_lanes(vector: Vector) -> int:
    """The lanes that are above zero, as bits."""
    return sum(1 << int(lane) for lane in np.flatnonzero(vector > 0))


def square_root(vector: Vector) -> Vector:
    return vector**0.5


def new_matrix(rows: int) -> Matrix:
    """Rows of zeros, each of which starts on a cache line."""
    room = np.zeros(rows * WIDTH + _CACHE_LINE // 4, np.float32)
    return room[-room.ctypes.data % _CACHE_LINE // 4 :][: rows * WIDTH].reshape(rows, WIDTH)
