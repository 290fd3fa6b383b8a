"""Rewrites an expression in the rules so that it means the same outside its function.

The game becomes `self`. A variable that is assigned once gives way to its value, and so does a
helper that only returns something. Any other variable gets a name that `is_unknown`.
"""

from __future__ import annotations

import ast
import copy
import inspect
from collections.abc import Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

from kibitz.engine.analysis.coroutines.splitting import as_run
from kibitz.engine.analysis.source import MODULE_PREFIX, is_rule, outer_names, tree_of

GAME = "self"
_UNKNOWN = "unknown "
_DEEPEST = 8  # helpers within helpers
_LOOPS = ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp


def is_unknown(name: str) -> bool:
    return name.startswith(_UNKNOWN)


def rolls(node: ast.AST) -> bool:
    return any(isinstance(n, ast.Attribute) and n.attr == "roll_die" for n in ast.walk(node))


def functions_of(cls: type) -> Iterator[FunctionType]:
    """A game's methods, and the designer's other functions and methods that those refer to."""
    found: dict[FunctionType, None] = {}
    things: list[object] = [cls]
    classes = set()
    for thing in things:
        if isinstance(thing, type) and thing not in classes:
            classes.add(thing)
            own = [c for c in thing.__mro__ if c is cls or _is_designers(c, cls)]
            things += {name: m for c in own[::-1] for name, m in vars(c).items()}.values()
        elif isinstance(thing, list | tuple | dict):
            items = thing.values() if isinstance(thing, dict) else thing
            things += [item for item in items if isinstance(item, FunctionType)]
        elif isinstance(thing, staticmethod | classmethod):
            things.append(thing.__func__)
        elif isinstance(thing, FunctionType) and thing not in found and _is_designers(thing, cls):
            found[thing] = None
            things += _referred_to(as_run(thing))
    return filter(is_rule, found)


def _is_designers(thing: Any, cls: type) -> bool:
    module = thing.__module__ or ""
    return bool(module.startswith((MODULE_PREFIX, "kibitz.games.")) or module == cls.__module__)


def _referred_to(function: FunctionType) -> Iterator[object]:
    names, codes = outer_names(function), [function.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        for name in (*code.co_names, *code.co_freevars):
            yield (value := names.get(name))
            if isinstance(value, ModuleType):
                yield from (vars(value).get(inner) for inner in code.co_names)


class Scope:
    """One function of the rules, and what its parameters stand for if its caller is known."""

    def __init__(
        self,
        function: FunctionType,
        cls: type,
        constants: dict[str, Any],
        given: Mapping[str, ast.expr] | None = None,
        depth: int = 0,
    ) -> None:
        """`constants` gathers the globals that rewritten expressions name."""
        self.function, self.tree = function, tree_of(function)
        self.nodes = [node for line in self.tree.body for node in ast.walk(line)]
        self.parent = {c: n for n in ast.walk(self.tree) for c in ast.iter_child_nodes(n)}
        self._cls, self._constants, self._given, self._depth = cls, constants, given or {}, depth
        self._outer = outer_names(as_run(function))
        self._parameters = [n.arg for n in ast.walk(self.tree) if isinstance(n, ast.arg)]
        self._is_method = getattr(cls, function.__name__, None) is function

    def is_game(self, node: ast.expr) -> bool:
        """Outside the game's methods, a parameter counts if it is used as the game would be."""
        if not (isinstance(node, ast.Name) and node.id in self._parameters):
            return False
        if self._is_method:
            return node.id == self._parameters[0]
        used = [n for n in self.nodes if isinstance(n, ast.Attribute)]
        own = (n.attr for n in used if isinstance(n.value, ast.Name) and n.value.id == node.id)
        return any(hasattr(self._cls, name) or name in self._cls.__annotations__ for name in own)

    def uses(self, name: str) -> list[ast.Name]:
        return [node for node in self.nodes if isinstance(node, ast.Name) and node.id == name]

    def is_variable(self, name: str) -> bool:
        return any(isinstance(node.ctx, ast.Store) for node in self.uses(name))

    def loop_around(self, node: ast.AST) -> ast.AST | None:
        while (node := self.parent[node]) is not self.tree:
            if isinstance(node, _LOOPS):
                return node
        return None

    def helper(self, call: ast.expr) -> Scope | None:
        """The scope of the designer's function that this calls, if that is what it does."""
        call = call.value if isinstance(call, ast.Await) else call
        if not isinstance(call, ast.Call) or self._depth == _DEEPEST:
            return None
        function, arguments = None, list(call.args)
        if isinstance(call.func, ast.Attribute) and self.is_game(call.func.value):
            function = inspect.getattr_static(self._cls, call.func.attr, None)
            arguments.insert(0, call.func.value)
        elif isinstance(call.func, ast.Name) and call.func.id not in self._parameters:
            function = self._outer.get(call.func.id)
        if not (isinstance(function, FunctionType) and is_rule(function)):
            return None
        if not _is_designers(function, self._cls):
            return None
        try:
            keywords = {str(keyword.arg): keyword.value for keyword in call.keywords}
            bound = inspect.signature(function).bind(*arguments, **keywords)
        except TypeError:
            return None
        bound.apply_defaults()
        given = {
            name: self.inlined(value) if isinstance(value, ast.expr) else ast.Constant(value)
            for name, value in bound.arguments.items()
            if isinstance(value, ast.expr | int)
        }
        unrolled = {name: value for name, value in given.items() if not rolls(value)}
        return Scope(function, self._cls, self._constants, unrolled, self._depth + 1)

    def inlined(self, node: ast.expr, seen: set[str] | None = None) -> ast.expr:
        """`seen` has the variables whose rolls are used already. A roll must not be made twice."""
        seen = set() if seen is None else seen
        bound = {
            name.id
            for inner in ast.walk(node)
            if isinstance(inner, ast.comprehension)
            for name in ast.walk(inner.target)
            if isinstance(name, ast.Name)
        }

        def rewrite(old: Any) -> Any:
            if isinstance(old, list):
                return [rewrite(item) for item in old]
            if isinstance(old, ast.Name):
                return copy.copy(old) if old.id in bound else self._value_of(old, seen)
            if not isinstance(old, ast.AST):
                return old
            if isinstance(old, ast.Call | ast.Await) and (helper := self.helper(old)):
                returns = [n for n in helper.nodes if isinstance(n, ast.Return)]
                if returns == helper.tree.body[-1:] and returns[0].value:
                    return helper.inlined(returns[0].value)
            return type(old)(**{name: rewrite(value) for name, value in ast.iter_fields(old)})

        result: ast.expr = rewrite(node)
        return result

    def _value_of(self, node: ast.Name, seen: set[str]) -> ast.expr:
        name = node.id
        unknown = ast.Name(f"{_UNKNOWN}{self._depth} {name}", ast.Load())
        stores = [use for use in self.uses(name) if isinstance(use.ctx, ast.Store)]
        if self.is_game(node):
            return ast.Name(GAME, ast.Load())
        if name in self._parameters:
            return unknown if stores else self._given.get(name, unknown)
        if not stores:
            is_known = name in self._outer
            if (
                is_known
                and self._constants.setdefault(name, self._outer[name]) is self._outer[name]
            ):
                return ast.Name(name, ast.Load())
            return unknown
        line = self.parent[stores[0]]
        if stores[1:] or not isinstance(line, ast.Assign) or name in seen:
            return unknown
        seen.add(name)
        value = self.inlined(line.value, seen)
        if not rolls(value):
            seen.discard(name)
        elif self.loop_around(line) is not self.loop_around(node):
            return unknown
        return value
