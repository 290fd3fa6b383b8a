"""The changes that are made to a designer's code before CPython runs it.

Each loop iteration and each call takes a step from the `Budget`, and arithmetic takes more for a
huge result. A set literal becomes a set with a fixed order. `is` compares the cards themselves, and
not their position marks.
"""

import ast
import itertools
import operator
import typing
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from types import CellType, CodeType, FunctionType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.ordered_sets import OrderedSet
from kibitz.engine.components.cards import unmarked
from kibitz.engine.guards.budget import meter
from kibitz.util.parsing import parsed

# These loop over their arguments in C, where no step would otherwise be counted.
_FUNCTIONS = {
    *("all", "any", "dict", "frozenset", "list", "max", "min", "set", "sorted", "sum"),
    *("tuple", "Cards", "Counter", "deque", "extend", "filter", "fromkeys", "join", "listed"),
    *("combinations", "permutations", "prod", "product", "reduce", "shuffled", "update"),
}
_HEAP = {"heapify", "heappop", "heappush", "heappushpop", "heapreplace"}
_LONG = 10_000  # A range with more items than this is paid for item by item.
_GROWING: dict[type, str] = {ast.Add: "add", ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}
_SEQUENCES = str, list, tuple


def _metered(items: Any) -> Any:
    """Charge a step for each item of a range or an iterator. A short range is charged at once."""
    if type(items) is not range:
        return _metered_search(items)
    if items[_LONG:]:
        return itertools.compress(items, meter.fuel)
    _charge(len(items))
    return items


def _metered_search(items: Any) -> Any:
    """Charge for the right side of `in`: a step for each item of an iterator, and else nothing."""
    return itertools.compress(items, meter.fuel) if isinstance(items, Iterator) else items


def _charge(steps: int) -> None:
    deque(itertools.islice(meter.fuel, min(steps, 2 * limits.STEPS)), 0)


def _charging(name: str) -> Callable[[Any, Any], Any]:
    """Make an operator that is charged for its result first, since it can't be stopped part way."""
    operate, kind = getattr(operator, name), name.removeprefix("i")

    def charging(left: Any, right: Any) -> Any:
        steps = 0
        if isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length()
            if kind == "pow":
                bits = (bits - 1) * right if bits > 1 and right > 0 else 0
            else:
                bits += right if kind == "lshift" else right.bit_length()
            steps = (bits >> 9) ** 2 if bits > 512 else 0
        elif kind == "add" and isinstance(left, _SEQUENCES):
            steps = len(left) >> 3
        elif kind == "mul":
            items, times = (right, left) if isinstance(left, int) else (left, right)
            if isinstance(items, _SEQUENCES) and isinstance(times, int):
                steps = len(items) * times >> 3
        if steps > 0:
            _charge(steps)
        return operate(left, right)

    return charging


def _call_heapq(function: Callable[..., Any], heap: Any, *more: Any) -> Any:
    """Call a `heapq` function on a copy of a field's list, or it would skip the checks."""
    if type(heap) is list or not isinstance(heap, list):
        return function(heap, *more)
    result = function(items := list(heap), *more)
    heap[:] = items
    return result


_HELPERS = {
    "heaped": _call_heapq,
    **{name: _charging(name) for each in _GROWING.values() for name in (each, f"i{each}")},
    "each": itertools.compress,
    "meter": meter,
    "metered": _metered,
    "plain": unmarked,
    "searched": _metered_search,
    "set": OrderedSet,
}


def compile_instrumented(module: ast.Module, file: str, scope: dict[str, Any]) -> CodeType:
    """Compile a module to be run in `scope`. This edits the tree."""
    scope.update({f"__kibitz_{name}__": helper for name, helper in _HELPERS.items()})
    tree = ast.fix_missing_locations(_Instrumenter().visit(module))
    return compile(tree, file, "exec", dont_inherit=True)


def function_from(
    model: FunctionType,
    tree: ast.FunctionDef,
    more: Mapping[str, object] | None = None,
    *,
    defaults: bool = True,
) -> FunctionType:
    """Compile a definition in the scope of another function, with `more` names. This edits it."""
    cells = dict(zip(model.__code__.co_freevars, model.__closure__ or (), strict=True))
    cells |= {name: CellType(value) for name, value in (more or {}).items()}
    module = parsed(f"def outer({', '.join(cells)}): pass")
    # If the function uses its own name, that must not come to mean a variable of `outer`.
    first = ast.Pass() if tree.name in cells else ast.Global([tree.name])
    typing.cast(ast.FunctionDef, module.body[0]).body = [first, tree]
    code = compile_instrumented(module, model.__code__.co_filename, model.__globals__)
    for name in ("outer", tree.name):
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    closure = tuple(cells[name] for name in code.co_freevars)
    function = FunctionType(code, model.__globals__, None, None, closure)
    if defaults:
        function.__defaults__, function.__kwdefaults__ = model.__defaults__, model.__kwdefaults__
    return function


def _helper(name: str) -> ast.Name:
    return ast.Name(f"__kibitz_{name}__", ast.Load())


def _call(name: str, first: ast.expr, *more: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_helper(name), [first, *more], []), first)


def _fuel() -> ast.expr:
    return ast.Attribute(_helper("meter"), "fuel", ast.Load())


def _take_step() -> ast.expr:
    """Make an expression that takes one step and is true."""
    return ast.Call(ast.Attribute(_fuel(), "__next__", ast.Load()), [], [])


def _step_statement(at: ast.AST) -> ast.stmt:
    return ast.copy_location(ast.Expr(_take_step()), at)


def _growing_operator(op: ast.operator, left: ast.expr, right: ast.expr) -> str | None:
    """Name the operator if it may double a value's size. `+` counts only as in `x + x`."""
    if isinstance(op, ast.Add) and getattr(left, "id", 0) != getattr(right, "id", 1):
        return None
    return _GROWING.get(type(op))


class _Instrumenter(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        name = _growing_operator(node.op, node.left, node.right)
        self.generic_visit(node)
        return _call(name, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        name = _growing_operator(node.op, node.target, node.value)
        self.generic_visit(node)
        if not (name and isinstance(node.target, ast.Name)):
            return node
        before = ast.copy_location(ast.Name(node.target.id, ast.Load()), node)
        result = _call(f"i{name}", before, node.value)
        return ast.copy_location(ast.Assign([node.target], result), node)

    def visit_FunctionDef(self, function: ast.FunctionDef) -> ast.AST:
        self.generic_visit(function)
        first = int(ast.get_docstring(function, clean=False) is not None)
        function.body.insert(first, _step_statement(function.body[0]))
        return function

    def visit_Lambda(self, function: ast.Lambda) -> ast.AST:
        self.generic_visit(function)
        body = ast.BoolOp(ast.And(), [_take_step(), function.body])
        function.body = ast.copy_location(body, function.body)
        return function

    def visit_While(self, loop: ast.While) -> ast.AST:
        self.generic_visit(loop)
        loop.body.insert(0, _step_statement(loop.test))
        return loop

    def visit_For(self, loop: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(loop)
        loop.iter = _call("each", loop.iter, _fuel())
        return loop

    def visit_comprehension(self, loop: ast.comprehension) -> ast.AST:
        return self.visit_For(loop)

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        name = getattr(call.func, "id", getattr(call.func, "attr", ""))
        if name in _HEAP and call.args and not call.keywords:
            return _call("heaped", call.func, *call.args)
        if name in _FUNCTIONS:
            counted = ast.Starred | ast.GeneratorExp | ast.Constant
            call.args = [a if isinstance(a, counted) else _call("metered", a) for a in call.args]
        return call

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = _call("metered", node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops) and (
            sum(not isinstance(side, ast.Constant) for side in sides) > 1
        ):
            node.left, *node.comparators = (_call("plain", side) for side in sides)
        counted = ast.Constant | ast.GeneratorExp | ast.List | ast.Tuple
        for place, (op, side) in enumerate(zip(node.ops, node.comparators, strict=True)):
            if isinstance(op, ast.In | ast.NotIn) and not isinstance(side, counted):
                node.comparators[place] = _call("searched", side)
        return node

    def visit_Set(self, node: ast.Set | ast.SetComp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, ast.Set):
            items: ast.expr = ast.List(node.elts, ast.Load())
        else:
            items = ast.ListComp(node.elt, node.generators)
        return _call("set", ast.copy_location(items, node))

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        return self.visit_Set(node)
