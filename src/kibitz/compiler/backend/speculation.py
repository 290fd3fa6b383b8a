"""Running a short block before its condition is known, so that it needs no branch.

A processor loses as long on one branch that it guesses wrongly as it takes over a hundred
instructions, and it can't guess what lies on a square. So the block under `if eagerly(test)` is run
whatever the test gives. If that was false, each write to memory puts back what was there, and
the variables get their old values. If the block is about to fault, or to call a kernel that is not
`speculable`, it first looks at the test after all.
"""

import ast
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from llvmlite import ir

from kibitz.compiler.backend import intrinsics
from kibitz.compiler.backend.kernels import INLINE, SOURCE, SPECULABLE
from kibitz.engine.analysis.source import TREE, tree_of
from kibitz.util.parsing import parsed

_MOST_WORK = 12  # in one block, counted in calls and accesses to memory
_FREE = {intrinsics.as_int, intrinsics.assume_int32, intrinsics.assume_range, intrinsics.eagerly}
_CHEAP = {
    min,
    max,
    intrinsics.any_bit,
    intrinsics.bit_range,
    intrinsics.bits_and,
    intrinsics.bits_equal,
    intrinsics.bits_minus,
    intrinsics.bits_or,
    intrinsics.bits_xor,
    intrinsics.checked_multiply,
    intrinsics.ensure,
    intrinsics.list_index,
    intrinsics.load_bits,
    intrinsics.one_bit,
    intrinsics.popcount,
    intrinsics.table_cell,
    intrinsics.wrapping_add,
    intrinsics.write_spare,
}


class Guard(NamedTuple):
    """A block that is being run early."""

    is_wanted: Any  # the LLVM value of its test
    skip: Any  # the LLVM block that follows it


class Builder(ir.IRBuilder):  # type: ignore[misc]
    """An IR builder that knows where in its kernel it is."""

    guards: tuple[Guard, ...] = ()  # the blocks that are being run early, from the outermost
    in_loop = False
    known: Any = None  # the `KnownCells` of the unrolled loop that it is in
    lines = 0  # how long the kernel is


def guards_of(b: Any) -> tuple[Guard, ...]:
    return b.guards if isinstance(b, Builder) else ()


def is_wanted(b: Any) -> Any:
    """The LLVM value that says whether the code being emitted would have run anyway."""
    wanted = ir.IntType(1)(1)
    for guard in guards_of(b):
        wanted = b.and_(wanted, guard.is_wanted)
    return wanted


def leave_unless_wanted(b: Any) -> None:
    """Emit this before anything that can't be taken back."""
    for guard in guards_of(b):
        b.cbranch(guard.is_wanted, onward := b.append_basic_block(), guard.skip)
        b.position_at_end(onward)


def kernel_tree(kernel: Any) -> ast.FunctionDef:
    if TREE not in kernel.__globals__:
        kernel.__globals__[TREE] = parsed(kernel.__globals__[SOURCE], kernel.__name__)
    return tree_of(kernel)


def is_generated(kernel: Any) -> bool:
    """Whether the front end wrote it for one game."""
    return "entry" in kernel.__globals__


def assigned_names(block: Sequence[ast.stmt]) -> list[str]:
    names = (node for node in _nodes(block) if isinstance(node, ast.Name))
    return list(dict.fromkeys(node.id for node in names if isinstance(node.ctx, ast.Store)))


class Costs:
    """Judges which blocks and kernels can run early, and are short enough to gain by it."""

    def __init__(self) -> None:
        self._of_kernel: dict[object, float] = {}

    def allows_block(self, block: Sequence[ast.stmt], scope: Mapping[str, Any]) -> bool:
        return self._of_block(block, scope) <= _MOST_WORK

    def allows_call(self, kernel: Any) -> bool:
        return self._of_call(kernel) <= _MOST_WORK

    def _of_block(self, block: Sequence[ast.stmt], scope: Mapping[str, Any]) -> float:
        total = 0.0
        for node in _nodes(block):
            match node:
                case ast.Assign() | ast.AugAssign() | ast.Expr() | ast.If() | ast.Pass():
                    pass
                case ast.stmt() | ast.Yield() | ast.Div() | ast.Pow():
                    return math.inf
                case ast.Subscript():
                    total += 1
                case ast.Call(function):
                    total += self._of_call(scope.get(getattr(function, "id", "")))
            if total > _MOST_WORK:
                break
        return total

    def _of_call(self, function: Any) -> float:
        if not hasattr(function, INLINE):
            return 0 if function in _FREE else 1 if function in _CHEAP else math.inf
        if hasattr(function, SPECULABLE):
            return int(getattr(function, SPECULABLE))
        if function not in self._of_kernel:
            self._of_kernel[function] = math.inf  # A recursive call sees this.
            if is_generated(function):
                body = [
                    ast.Expr(line.value) if isinstance(line, ast.Return) and line.value else line
                    for line in kernel_tree(function).body
                ]
                self._of_kernel[function] = self._of_block(body, function.__globals__)
        return self._of_kernel[function]


def _nodes(block: Sequence[ast.stmt]) -> Iterator[ast.AST]:
    return (node for statement in block for node in ast.walk(statement))
