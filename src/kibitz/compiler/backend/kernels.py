"""The decorators that mark a function as a kernel. Importing this does not load Numba.

A kernel is written in a small part of Python: numbers, arrays, tuples and NamedTuples, `if`,
`while`, `for` over a `range`, and calls with no keywords. It can call other kernels, `intrinsics`
and `math`. It stays an ordinary function, so CPython can run it too.
"""

import linecache
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])
SOURCE = "__kibitz_text__"  # the global in which a module of kernels keeps its own text
INLINE = "__kibitz_inline__"  # an attribute of every kernel, which says whether it is inlined
RARE = "__kibitz_rare__"  # an attribute of the kernels that are seldom called
SPECULABLE = "__kibitz_speculable__"  # an attribute of some kernels, which says what a call costs


class EntryPoint(NamedTuple):
    """A kernel that Python can call, and that other kernels can call through `run_game`."""

    call: Callable[..., int]  # It trusts its arguments to have the types that it was loaded for.
    address: int


def kernel(function: _Function, *, inline: bool = False) -> _Function:
    """Let compiled code call this function. A recursive kernel must return an int."""
    scope = function.__globals__
    if SOURCE not in scope:  # Read the file while it still matches the imported module.
        linecache.checkcache(function.__code__.co_filename)
        scope[SOURCE] = "".join(linecache.getlines(function.__code__.co_filename, scope))
    setattr(function, INLINE, inline)
    return function


def inlined(function: _Function) -> _Function:
    """A kernel that is always merged into its caller, where its constant arguments fold away."""
    return kernel(function, inline=True)


def rare(function: _Function) -> _Function:
    """A kernel that is seldom called. It is kept out of its callers, so that they stay small."""
    setattr(function, RARE, True)
    return kernel(function)


def speculable(cost: int) -> Callable[[_Function], _Function]:
    """An inlined kernel that may be run early; see `speculation`, which has the unit of cost.

    What it returns must be safe to use even if its writes to memory were left out.
    """

    def mark(function: _Function) -> _Function:
        setattr(function, SPECULABLE, cost)
        return inlined(function)

    return mark
