"""Running kernels in CPython, where a debugger and coverage can see them.

Setting KIBITZ_INTERPRET_KERNELS=1 does this for every game and for the search. The results are the
same as those of machine code, which is hundreds of times faster.
"""

import inspect
import linecache
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, entry_points
from kibitz.compiler.backend.kernels import SOURCE, EntryPoint

SWITCH = "KIBITZ_INTERPRET_KERNELS"
_PAUSED = 1  # in place of the address of a generator's machine code


def is_on() -> bool:
    return os.environ.get(SWITCH, "") not in ("", "0")


def load(source: str, file: Path) -> EntryPoint:
    """Run a module of kernels, as if it came from this file, and return its `entry`."""
    scope: dict[str, Any] = {SOURCE: source}
    linecache.cache[str(file)] = (len(source), None, source.splitlines(keepends=True), str(file))
    exec(compile(source, file, "exec"), scope)
    scope |= {name: _starter(f) for name, f in scope.items() if inspect.isgeneratorfunction(f)}

    def call(*arguments: object) -> int:
        return int(scope["entry"](*(int(a) if isinstance(a, np.integer) else a for a in arguments)))

    entry_points[id(call)] = call
    return EntryPoint(call, id(call))


def _starter(function: Callable[..., Iterator[int]]) -> Callable[[Memory, int], int]:
    """A generator kernel runs to its first `yield` when it is called; see `generator_lowering`."""

    def start(m: Memory, arguments: int) -> int:
        generator = function(m, arguments)
        state = next(generator)
        m.generators[state], m[state + c.CODE] = generator, _PAUSED
        return state

    return start
