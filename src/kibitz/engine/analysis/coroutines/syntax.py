"""The pieces of syntax that the other modules here share."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from kibitz.engine.analysis.scopes import free_names

FRAME = "_frame_"  # Generated code reaches the engine through the methods of this parameter.


def name(text: str) -> ast.Name:
    return ast.Name(text, ast.Load())


def assign(target: str, value: ast.expr, at: ast.AST) -> ast.stmt:
    return ast.copy_location(ast.Assign([ast.Name(target, ast.Store())], value), at)


def constant(value: Any) -> ast.expr:
    return ast.Constant(value)


def frame_call(method: str, *arguments: Any) -> ast.expr:
    """An argument that is not syntax is a constant."""
    nodes = [one if isinstance(one, ast.expr) else constant(one) for one in arguments]
    return ast.Call(ast.Attribute(name(FRAME), method, ast.Load()), nodes, [])


def awaits_in(*nodes: ast.AST) -> list[ast.Await]:
    """In the order of the source, leaving out those of inner functions."""
    found = []
    for node in nodes:
        if isinstance(node, ast.Await):
            found.append(node)
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            found += awaits_in(*ast.iter_child_nodes(node))
    return found


def awaited_in(line: ast.stmt) -> ast.Await | None:
    """Once awaits are hoisted, each is `await ...` or `name = await ...`, alone on its line."""
    value = line.value if isinstance(line, ast.Assign | ast.Expr) else None
    return value if isinstance(value, ast.Await) else None


def names_read(*nodes: ast.AST) -> set[str]:
    updated = (part.target for node in nodes for part in ast.walk(node) if _is_update(part))  # type: ignore[attr-defined]
    used = (one for node in nodes for one in free_names(node) if isinstance(one.ctx, ast.Load))
    return {one.id for one in (*used, *updated)}


def read_when_defined(function: ast.FunctionDef) -> list[ast.expr]:
    """Its decorators and its defaults."""
    given = function.args
    return [*function.decorator_list, *given.defaults, *filter(None, given.kw_defaults)]


def _is_update(node: ast.AST) -> bool:
    return isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)


def blocks_of(line: ast.stmt) -> list[list[ast.stmt]]:
    """The lists of statements that lie directly inside a statement."""
    if isinstance(line, ast.FunctionDef | ast.ClassDef):
        return []
    owners = [line, *getattr(line, "cases", ()), *getattr(line, "handlers", ())]
    parts = (getattr(one, part, None) for one in owners for part in ("body", "orelse", "finalbody"))
    return [block for block in parts if block]


def jumps_out(lines: Iterable[ast.stmt]) -> Iterator[ast.Break | ast.Continue]:
    """Each `break` and `continue` that belongs to the loop around these statements."""
    for line in lines:
        if isinstance(line, ast.Break | ast.Continue):
            yield line
        is_loop = isinstance(line, ast.For | ast.While)
        for block in [line.orelse] if is_loop else blocks_of(line):  # type: ignore[attr-defined]
            yield from jumps_out(block)
