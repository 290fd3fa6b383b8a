"""Unrolling a loop over a small constant table, such as the lines that win a game.

Each turn of the loop gets its own copy of the body, which reads the table from a copy that is part
of the code. So LLVM knows every number, and a square that is on many lines is tested only once.
Lowering makes the copies, because LLVM prints a warning whenever it declines to.
"""

import ast
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from llvmlite import ir

from kibitz.compiler.backend.kernels import INLINE
from kibitz.compiler.backend.speculation import is_generated, kernel_tree

_MOST_STATEMENTS = 4000  # in all the copies together
_CELL = ir.IntType(64)


class KnownCells(NamedTuple):
    """A run of the constants, and what it holds."""

    first: int
    cells: tuple[int, ...]

    def pointer(self, b: Any, m: Any, cell: Any) -> Any:
        """Where to read a cell from. Any outside the run is read from memory as usual."""
        name = f"known.{self.first}.{len(self.cells)}"
        if not (copy := b.module.globals.get(name)):
            copy = ir.GlobalVariable(b.module, ir.ArrayType(_CELL, len(self.cells)), name)
            copy.initializer = copy.value_type([*map(_CELL, self.cells)])
            copy.global_constant, copy.linkage = True, "private"
        index = b.sub(cell, _CELL(self.first))
        is_known = b.icmp_unsigned("<", index, _CELL(len(self.cells)))
        return b.select(is_known, b.gep(copy, [_CELL(0), index]), b.gep(m, [cell]))


def is_worth_unrolling(times: int, body: Sequence[ast.stmt], scope: Mapping[str, Any]) -> bool:
    """The kernels that the body calls count too, since they may be inlined in each copy."""
    statements, waiting, seen = 0, list[ast.AST](body), set()
    while waiting:
        for node in ast.walk(waiting.pop()):
            statements += isinstance(node, ast.stmt)
            match node:
                case ast.Yield() | ast.Name("unrolled"):
                    return False
                case ast.Call(ast.Name(name)) if name not in seen:
                    seen.add(name)
                    if hasattr(callee := scope.get(name), INLINE) and is_generated(callee):
                        waiting.append(kernel_tree(callee))
    return times * statements <= _MOST_STATEMENTS
