"""Numba and llvmlite, which the rest of the compiler imports from here, and whether they will do.

Kibitz uses private parts of Numba. Where those are missing, or Numba can't be imported, every
module still imports, and `unfit` says why games must run in CPython.
"""

from __future__ import annotations

import functools
from typing import Any

__all__ = [
    "callconv",
    "cgutils",
    "compiler_lock",
    "extending",
    "ir",
    "llvmlite",
    "models",
    "numba",
    "rtsys",
    "templates",
    "types",
    "why_unavailable",
]
_REMEDY = "Reinstall Kibitz with pip, which installs a version of Numba that it can use."


class _Absent:
    """Stands in for whatever a module names, calls or extends while it is being imported."""

    def __getattr__(self, name: str) -> _Absent:
        return self

    def __call__(self, *arguments: object) -> _Absent:
        return self

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()


try:
    import llvmlite
    import numba
    from llvmlite import ir
    from numba import extending, types
    from numba.core import callconv, cgutils, compiler_lock
    from numba.core.datamodel import models
    from numba.core.runtime import rtsys
    from numba.core.typing import templates

    _failure = None
except Exception as error:  # a broken install raises OSError, among others
    _failure = error
    llvmlite = numba = ir = extending = types = callconv = cgutils = _Absent()
    compiler_lock = models = rtsys = templates = _Absent()


@functools.cache
def why_unavailable() -> str | None:
    """Why nothing can be compiled on this machine, if that is so."""
    if _failure:
        return f"Numba can't be imported: {str(_failure).rstrip('.')}. {_REMEDY}"
    if numba.config.DISABLE_JIT:
        return "Numba is turned off by NUMBA_DISABLE_JIT."
    try:
        _look_for_private_parts()
    except (AttributeError, KeyError) as error:
        lacking = getattr(error, "name", None) or error.args[0]
        return f"Numba {numba.__version__} lacks a part that Kibitz uses ({lacking}). {_REMEDY}"
    return None


def _look_for_private_parts() -> None:
    """Each is used in `linking`."""
    with compiler_lock.global_compiler_lock:
        function: Any = numba.njit(lambda: 0)
        codegen = function.targetctx.codegen()
        for owner, names in [
            (function.targetdescr.options, ["_nrt"]),
            (numba.core.compiler.CompileResult, ["_reduce", "_rebuild"]),
            (codegen, ["_module_pass_manager", "_data_layout"]),
            (codegen._engine._ee, ["remove_module"]),
            (
                codegen.create_library("probe"),
                [
                    "_final_module",
                    "_shared_module",
                    "_optimize_functions",
                    "_optimize_final_module",
                ],
            ),
        ]:
            for name in names:
                getattr(owner, name)
