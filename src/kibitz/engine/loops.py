"""Stopping a loop that would never end, before it hangs whoever runs the rules.

The same pass gives each set that is written out a fixed order to be looped over in, and lets `is`
see through the stand-ins that a pile gives for its cards.
"""

import ast
import itertools
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.cards import plain
from kibitz.engine.errors import RulesError
from kibitz.engine.sets import OrderedSet

ENDLESS_LOOP = f"this loop went round {limits.LAPS:,} times without ending"
_BOUNDED, _SET, _PLAIN = "__kibitz_bounded__", "__kibitz_set__", "__kibitz_plain__"
_GUARDED = f"""
{{laps}} = 0
{{laps}} += 1
if {{laps}} > {limits.LAPS}:
    from kibitz.engine.errors import RulesError as _RulesError
    raise _RulesError({ENDLESS_LOOP!r})
"""


def guarded_code(module: ast.Module, file: str, scope: dict[str, Any]) -> CodeType:
    """The module's code, to be run in `scope`, with its loops' laps counted. It edits the tree."""
    scope[_BOUNDED], scope[_SET], scope[_PLAIN] = _bounded, OrderedSet, plain
    tree = ast.fix_missing_locations(_Counting().visit(module))
    return compile(tree, file, "exec", dont_inherit=True)


def _bounded(items: Iterable[Any]) -> Iterable[Any]:
    """An iterator may be endless, and so may a list that grows as it is read."""
    if type(items) is not list and not hasattr(items, "__next__"):
        return items
    rest = iter(items)
    return itertools.chain(itertools.islice(rest, limits.LAPS), _none_of(rest))


def _none_of(rest: Iterator[Any]) -> Iterator[Any]:
    for _ in rest:
        raise RulesError(ENDLESS_LOOP)
    yield from ()


class _Counting(ast.NodeTransformer):
    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        self.generic_visit(loop)
        guard = ast.parse(_GUARDED.format(laps=f"_laps_{loop.lineno}"))
        for node in ast.walk(guard):
            ast.copy_location(node, loop.test)
        start, *count = guard.body
        loop.body[:0] = count
        return [start, loop]

    def visit_For(self, loop: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(loop)
        if not ast.unparse(loop.iter).startswith("range("):
            call = ast.Call(ast.Name(_BOUNDED, ast.Load()), [loop.iter], [])
            loop.iter = ast.copy_location(call, loop.iter)
        return loop

    def visit_comprehension(self, loop: ast.comprehension) -> ast.AST:
        return self.visit_For(loop)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops) and (
            sum(not isinstance(side, ast.Constant) for side in sides) > 1
        ):
            sides = [ast.Call(ast.Name(_PLAIN, ast.Load()), [side], []) for side in sides]
            node.left, *node.comparators = (ast.copy_location(side, node) for side in sides)
        return node

    def visit_Set(self, node: ast.Set | ast.SetComp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, ast.Set):
            items: ast.expr = ast.List(node.elts, ast.Load())
        else:
            items = ast.ListComp(node.elt, node.generators)
        return ast.copy_location(ast.Call(ast.Name(_SET, ast.Load()), [items], []), node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        return self.visit_Set(node)
