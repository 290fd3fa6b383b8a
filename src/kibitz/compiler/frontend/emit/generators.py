"""Generators and other iterators as values, which run only when something asks for an item.

A generator that is looped over where it is written is fused into that loop instead; see `loops`.
"""

import ast
import functools
from typing import Any

from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import Role, parse_statement
from kibitz.compiler.frontend.emit.cursors import require_order
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.invocation import Closure, call_rule
from kibitz.compiler.frontend.emit.lookup_tables import require_value
from kibitz.compiler.frontend.emit.loops import ADAPTERS
from kibitz.compiler.frontend.types import Value

_PRELUDE: Any = prelude.iterate  # Functions that are synthesised here use its globals.


def call_generator(f: Emitter, function: Any, *arguments: Value) -> Value:
    """Call a generator that evaluates its first loop's iterable at once, as `iter` does."""
    for argument in arguments:
        require_order(f, argument)
    return call_rule(f, function, arguments, {}, Role.ITERATOR)


def to_iterator(f: Emitter, items: Value) -> Value:
    items = require_value(f, items)
    if isinstance(items.type, t.IteratorType) and not items.type.or_list:
        return items
    return call_generator(f, prelude.iterate, items)


def generator_expression(f: Emitter, node: ast.GeneratorExp) -> Value:
    first, *rest = node.generators
    tree = _as_function(node.elt, first.target, tuple(first.ifs), tuple(rest))
    if any(isinstance(part, ast.NamedExpr) for part in ast.walk(tree)):
        raise f.error("`:=` can't be compiled in a generator that is kept; use [...] for (...)")
    source = f.value(first.iter)
    return call_generator(f, Closure(f.function, tree).bind_captures(f).constant, source)


@functools.lru_cache(maxsize=1024)
def _as_function(
    element: ast.expr,
    target: ast.expr,
    tests: tuple[ast.expr, ...],
    rest: tuple[ast.comprehension, ...],
) -> ast.FunctionDef:
    """The function reuses the expression's nodes, since variables are looked up by node."""
    tree: ast.FunctionDef = ast.copy_location(
        parse_statement("def _generator(_source): pass"), element
    )
    first = ast.comprehension(target, ast.Name("_source", ast.Load()), list(tests), 0)
    tree.body = [ast.Expr(ast.Yield(element))]
    for clause in reversed([first, *rest]):
        for test in reversed(clause.ifs):
            tree.body = [ast.If(test, tree.body, [])]
        tree.body = [ast.For(clause.target, clause.iter, tree.body, [])]
    return tree


def call_adapter(adapter: Any, f: Emitter, /, *nodes: ast.expr, **named: ast.expr) -> Value:
    """Make the iterator that `enumerate`, `filter`, `map`, `reversed` or `zip` returns."""
    _, counts, keyword = ADAPTERS[adapter.__name__]
    if len(nodes) not in counts or named.keys() - {keyword}:
        raise f.error(f"{adapter.__name__}() can't take these arguments; check the call")
    functions = [function_value(f, node) for node in nodes[: adapter in (map, filter)]]
    values = [*functions, *map(f.value, [*nodes[len(functions) :], *named.values()])]
    tree = _adapter_function(adapter, len(nodes), tuple(named))
    return call_generator(f, Closure(_PRELUDE, tree, {}), *values)


@functools.cache
def _adapter_function(adapter: Any, count: int, keywords: tuple[str, ...]) -> Any:
    names = [f"given{number}" for number in range(count)]
    passed = ", ".join([*names, *(f"{name}={name}" for name in keywords)])
    return parse_statement(
        f"def lazy_{adapter.__name__}({', '.join([*names, *keywords])}):\n"
        f"    for item in {adapter.__name__}({passed}): yield item"
    )


def function_value(f: Emitter, node: ast.expr) -> Value:
    """Evaluate a function to pass on. It may be a method of a local value, like `counts.get`."""
    if not isinstance(node, ast.Attribute):
        return f.value(node)
    owner = f.value(node.value)
    is_made = isinstance(owner.type, t.DictType) or not t.is_scalar(owner.type)
    if owner.type == t.STATIC or not (is_made or isinstance(owner.constant, dict)):
        return f.value(ast.Attribute(Evaluated(owner), node.attr))
    return Value(
        "", t.STATIC, Closure(_PRELUDE, _method_caller(node.attr), {"owner": f.snapshot(owner)})
    )


@functools.cache
def _method_caller(method: str) -> Any:
    return parse_statement(f"def call_{method}(item): return owner.{method}(item)")
