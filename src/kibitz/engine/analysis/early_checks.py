"""The checks of a move that can be run before its parts are known, to rule out many at once."""

import ast
import copy
from collections.abc import Collection
from types import FunctionType
from typing import Any

from kibitz.engine.analysis.preconditions import count_checks, is_refusal, with_body
from kibitz.engine.analysis.source import tree_of

_ARITHMETIC = ast.Compare | ast.BoolOp | ast.UnaryOp | ast.BinOp | ast.Constant | ast.Tuple
_OPERATORS = ast.cmpop | ast.boolop | ast.unaryop | ast.Add | ast.Sub | ast.Mult | ast.expr_context


def early_check(method: Any, sized: str = "", *, wary: bool) -> FunctionType | None:
    """Make a function of those checks that need no part, apart from the size of the set `sized`.

    It takes the method's arguments, with that size for the set and anything for the other parts.
    What it refuses, the method would too. If `wary`, it has only tests that can't fail.
    """
    if not isinstance(method, FunctionType):
        return None
    tree = tree_of(method)
    _, seat, *parts = (one.arg for one in tree.args.posonlyargs + tree.args.args)
    unknown, kept = set(parts), []
    for written in tree.body[: count_checks(tree)]:
        line = _WithSize(sized).visit(copy.deepcopy(written))
        is_guard = isinstance(line, ast.If) and not line.orelse and is_refusal(line.body[0])
        names = [node for node in ast.walk(line) if isinstance(node, ast.Name)]
        is_known = not any(node.id in unknown and not hasattr(node, "is_size") for node in names)
        if is_known and (not wary or (is_guard and _cannot_fail(line.test, seat, (sized,)))):
            kept.append(line)
        elif any(isinstance(node, ast.Return) for node in ast.walk(line)) or any(
            node.id in (seat, sized) and isinstance(node.ctx, ast.Store) for node in names
        ):
            break
        elif not isinstance(line, ast.Expr) or not isinstance(line.value, ast.Constant):
            wary = True  # A later line may count on this one having let the move through.
            unknown.update(node.id for node in names if isinstance(node.ctx, ast.Store))
    if not any(is_refusal(node) for line in kept for node in ast.walk(line)):
        return None
    return with_body(method, kept)


class _WithSize(ast.NodeTransformer):
    """Reads a set's name as its size wherever only that matters, and drops refusals' reasons."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _as_size(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(self._name):
                vars(node)["is_size"] = True
            case ast.UnaryOp(ast.Not(), operand):
                self._as_size(operand)
            case ast.BoolOp(values=values):
                for value in values:
                    self._as_size(value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("len"), [ast.Name(self._name) as cards]):
                return self._as_size(cards)
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST:
        self._as_size(node.test)
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if is_refusal(node) and isinstance(node.exc, ast.Call):
            node.exc.args = []
        return node


def _cannot_fail(node: ast.AST, seat: str, known: Collection[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in ("self", seat, *known) or name.isupper()
        case ast.Attribute(
            ast.Name("self") | ast.Attribute(ast.Name("self"), "options") as inner
        ) | ast.Call(ast.Name("len"), [inner]):
            return _cannot_fail(inner, seat, known)
        case ast.Subscript(inner, ast.Name(index)):
            return index == seat and _cannot_fail(inner, seat, known)
    children = ast.iter_child_nodes(node)
    is_plain = isinstance(node, _ARITHMETIC | _OPERATORS)
    return is_plain and all(_cannot_fail(child, seat, known) for child in children)
