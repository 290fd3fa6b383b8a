"""Lowers a kernel that has a `yield`, as the kernel of a generator does.

The kernel takes the memory and `state`. A negative `state` runs it from the top, where it allocates
its state with room for `SAVED_CELLS`. A `yield` saves the live variables there and returns the
state. A call with that state resumes after the `yield`.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from llvmlite import ir

from kibitz.compiler import cells as c
from kibitz.compiler.backend.lowering import INT, Lowering, TypedValue

_SAVED_CELLS = "SAVED_CELLS"


class GeneratorLowering(Lowering):
    def run(self, tree: ast.FunctionDef, argument_types: Sequence[Any]) -> None:
        b, (memory, state) = self._b, self._function.args[2:]
        self._tree, self._saved_cells, self._yields = tree, 0, 0
        self._first_saved = c.YIELDED + max(argument_types[0].words, c.RANGE_CELLS)
        self._store("m", TypedValue(memory, argument_types[0]))
        self._store("state", TypedValue(state, INT))
        self._store(_SAVED_CELLS, self._as_typed(0))
        fresh, paused, top = (b.append_basic_block() for _ in range(3))
        b.cbranch(b.icmp_signed("<", state, state.type(0)), fresh, paused)
        b.position_at_end(paused)
        self._switch = b.switch(b.load(self._cell(c.PAUSED_AT)), fresh)
        b.position_at_end(top)
        self._block(tree.body)
        if not b.block.is_terminated:
            b.unreachable()
        b.position_at_end(fresh)  # This comes last, when SAVED_CELLS is known.
        self._store(_SAVED_CELLS, self._as_typed(self._saved_cells))
        b.branch(top)

    def _statement(self, node: ast.stmt) -> None:
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield)):
            super()._statement(node)
            return
        b, cells, end = self._b, {}, self._first_saved
        for name in _live_after(self._tree, node):
            if name in self._slots:
                cells[name] = end
                end += -(-self._target.size_of(self._slots[name].type.pointee) // 8)
        self._saved_cells, self._yields = (
            max(self._saved_cells, end - self._first_saved),
            self._yields + 1,
        )
        for name, cell in cells.items():
            b.store(self._load(name).value, self._cell(cell, name), align=8)
        point = ir.IntType(64)(self._yields)
        b.store(point, self._cell(c.PAUSED_AT))
        b.store(b.ptrtoint(self._function, point.type), self._cell(c.CODE))
        super()._statement(ast.Return(ast.Name("state")))

        self._switch.add_case(point, block := b.append_basic_block())
        b.position_at_end(block)
        for name, cell in cells.items():
            b.store(b.load(self._cell(cell, name), align=8), self._slots[name])

    def _cell(self, offset: int, variable: str = "state") -> Any:
        """A pointer into the state, for a value of this variable's type."""
        b, state = self._b, self._load("state").value
        place = b.gep(self._load("m").value, [b.add(state, state.type(offset))])
        return b.bitcast(place, self._slots[variable].type)


def _live_after(tree: ast.FunctionDef, yield_node: ast.stmt) -> Iterator[str]:
    """The variables that are set before this `yield`, and read after it or in a later iteration."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    loops = [
        node.lineno
        for node in ast.walk(tree)
        if isinstance(node, ast.While) and node.lineno < yield_node.lineno <= (node.end_lineno or 0)
    ]
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for node in sorted(names, key=lambda node: node.lineno):
        first.setdefault(node.id, node.lineno)
        last[node.id] = node.lineno
    for name, line in first.items():
        # A variable that first appears inside a loop is set again in each iteration.
        horizon = min((loop for loop in loops if loop > line), default=yield_node.lineno)
        is_live = line < yield_node.lineno and last[name] >= horizon
        if is_live and name not in ("m", "state", _SAVED_CELLS):
            yield name
