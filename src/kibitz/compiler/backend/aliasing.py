"""Reads and writes of a game's cells, with what LLVM may assume about them.

Without these facts, a store to any list would make LLVM load the fuel, the top of the arena and the
seats that are asked all over again.
"""

from typing import Any

from llvmlite import ir

from kibitz.compiler import cells as c

# A game's own kernels reach these cells only by a constant address, or through `copy_cells`.
_NAMED = {c.ARENA_TOP, c.ARENA_END, c.MOVE_RNG, c.FUEL, c.CANCEL, c.EVENT_LOG, c.REMOVALS}
_NAMED |= {c.USED_CHANCE, c.ASSIGNED, c.HEAP_TOUCHED, c.MEMO, *range(c.PLAYERS, c.STATE_SIZE)}


def read_cell(b: Any, m: Any, memory_type: Any, index: Any) -> Any:
    if memory_type.players and isinstance(index, ir.Constant) and index.constant == c.PLAYERS:
        return index.type(memory_type.players)
    return _tagged(b, b.load(b.gep(m, [index], inbounds=True)), memory_type, index)


def write_cell(b: Any, m: Any, memory_type: Any, index: Any, value: Any) -> None:
    _tagged(b, b.store(value, b.gep(m, [index], inbounds=True)), memory_type, index)


def _tagged(b: Any, access: Any, memory_type: Any, index: Any) -> Any:
    """Mark an access for LLVM's type-based alias analysis. Bots go through cells in any way."""
    if memory_type.runs_rules:
        is_named = isinstance(index, ir.Constant) and index.constant in _NAMED
        node, zero = b.module.add_metadata, index.type(0)
        kind = node(["named" if is_named else "other", node(["cells"]), zero])
        access.set_metadata("tbaa", node([kind, kind, zero]))
    return access
