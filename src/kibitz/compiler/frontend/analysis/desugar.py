"""Simplifies a function's syntax tree by removing `match`, `yield from`, `with` and loop `else`."""

import ast
import copy
import itertools
from collections.abc import Callable
from enum import Enum, auto
from types import FunctionType
from typing import Any, NamedTuple

from kibitz.engine.analysis import source
from kibitz.engine.analysis.coroutines.splitting import ENTRY
from kibitz.util import parsing


class Role(Enum):
    HELPER = auto()
    GENERATOR = auto()
    ITERATOR = auto()  # a generator that evaluates its first loop's iterable when it is created
    CHECK = auto()  # a move's checks, which return whether it is legal
    APPLY = auto()  # the effect of a move that is known to be legal

    @property
    def is_generator(self) -> bool:
        return self in (Role.GENERATOR, Role.ITERATOR)


class WithCall(Enum):
    """Placeholders for the functions that are called where a `with` block begins and ends."""

    ENTER = auto()
    EXIT = auto()


class PatternCall(Enum):
    """A placeholder for the function that asks whether a value can match `[a, b]`."""

    IS_SEQUENCE = auto()


class FunctionSource(NamedTuple):
    function: Any  # a FunctionType; for an inner function, the function that contains it
    tree: ast.FunctionDef
    role: Role
    original: ast.FunctionDef | ast.Lambda
    is_inner: bool  # whether it is a lambda or a function within another
    read_only: bool = False  # whether it is called from a check, a range or a score


def _cached_in_module(read: Callable[..., FunctionSource]) -> Callable[..., FunctionSource]:
    """Cache results in the function's own module, so that they are freed along with the game."""

    def cached(function: FunctionType, *arguments: object) -> FunctionSource:
        known: dict[object, FunctionSource] = function.__globals__.setdefault(
            "__kibitz_sources__", {}
        )
        key = read, function, *arguments
        return known.get(key) or known.setdefault(key, read(function, *arguments))

    return cached


@_cached_in_module
def source_of(function: FunctionType, role: Role = Role.HELPER) -> FunctionSource:
    tree = vars(function).get(ENTRY) or source.definition_of(function)
    return inner_source(function, copy.deepcopy(tree), role)._replace(is_inner=False)


@_cached_in_module
def inner_source(
    function: FunctionType, node: ast.FunctionDef | ast.Lambda, role: Role = Role.HELPER
) -> FunctionSource:
    """Desugar a definition that lies within `function`."""
    body = node.body if isinstance(node.body, list) else [ast.Return(node.body)]
    tree = ast.copy_location(parse_statement("def anonymous(): pass"), node)
    tree.name, tree.args, tree.body = getattr(node, "name", tree.name), node.args, body
    desugarer = _Desugarer()
    desugarer.generic_visit(tree := copy.deepcopy(tree))
    if desugarer.yields and not role.is_generator:
        role = Role.GENERATOR
    tree.body.append(ast.Return(None))
    return FunctionSource(function, ast.fix_missing_locations(tree), role, node, is_inner=True)


class _Desugarer(ast.NodeTransformer):
    def __init__(self) -> None:
        self._blocks: list[int] = []  # for each open `with`, how many loops are around it
        self._flags: list[str | None] = []  # for each open loop, the variable that `break` clears
        self._numbers = itertools.count()  # A line number would change with every comment.
        self.yields = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        return node  # It is desugared when it is called.

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        if not (self._blocks and node.value):
            return [*self._exits(node, 0), node]
        name = f"_result_{next(self._numbers)}"
        result, node.value = _assignment(name, node.value, node), _name(name)
        return [result, *self._exits(node, 0), node]

    def visit_With(self, node: ast.With) -> list[ast.stmt]:
        match node.items:
            case _ if any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node)):
                pass
            case [ast.withitem(ast.Call(function, arguments, keywords), None)]:
                loops = len(self._flags)
                enter = ast.Call(_constant(WithCall.ENTER), [function, *arguments], keywords)
                self._blocks.append(loops)
                self.generic_visit(node)
                body = [
                    ast.copy_location(ast.Expr(enter), node),
                    *node.body,
                    self._exits(node, loops)[0],
                ]
                self._blocks.pop()
                return body
        return [node]  # The translator will refuse it, and name its line.

    def _exits(self, at: ast.stmt, loops: int) -> list[ast.stmt]:
        """The calls that end each open `with` block that has at least this many loops around it."""
        ended = [around for around in self._blocks if around >= loops]
        calls = (ast.Call(_constant(WithCall.EXIT), [], []) for _ in ended)
        return [ast.copy_location(ast.Expr(call), at) for call in calls]

    def visit_Continue(self, node: ast.Continue) -> list[ast.stmt]:
        return [*self._exits(node, len(self._flags)), node]

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        self.yields |= isinstance(node.value, ast.Yield | ast.YieldFrom)
        if not isinstance(node.value, ast.YieldFrom):
            return node
        body: list[ast.stmt] = [ast.Expr(ast.Yield(_name("_yielded")))]
        loop = ast.For(ast.Name("_yielded", ast.Store()), node.value.value, body, [])
        return ast.copy_location(loop, node)

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        otherwise, node.orelse = node.orelse, []
        flag = f"_unbroken_{next(self._numbers)}" if otherwise else None
        self._flags.append(flag)
        self.generic_visit(node)
        self._flags.pop()
        if not flag:
            return [node]
        ending = ast.copy_location(ast.If(_name(flag), otherwise, []), otherwise[0])
        return [_assignment(flag, ast.Constant(True), node), node, self.visit(ending)]

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        return self.visit_For(node)

    def visit_Break(self, node: ast.Break) -> list[ast.stmt]:
        flag, exits = self._flags[-1], self._exits(node, len(self._flags))
        return [*exits, *([_assignment(flag, ast.Constant(False), node)] if flag else []), node]

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        self.generic_visit(node)
        subject = f"_subject_{next(self._numbers)}"
        chain: list[ast.stmt] = []
        for case in reversed(node.cases):
            fits, binds = (
                _pattern_test(case.pattern, _name(subject), bind) for bind in (False, True)
            )
            if not (fits and binds):
                return [node]  # The translator will refuse it, and name its line.
            names = any(isinstance(part, ast.NamedExpr) for part in ast.walk(binds))
            tests = [fits, names and binds, case.guard]  # Names are bound only if all of it fits.
            test = ast.BoolOp(ast.And(), [one for one in tests if one])
            chain = [ast.copy_location(ast.If(test, case.body, chain), case.pattern)]
        return [_assignment(subject, node.subject, node), *chain]


def _pattern_test(pattern: ast.pattern, subject: ast.expr, bind: bool) -> ast.expr | None:
    """An expression that tests a pattern, or None if the pattern is not supported."""
    subject = copy.deepcopy(subject)
    join: ast.boolop = ast.And()
    tests: list[ast.expr | None]
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [copy.deepcopy(value)])
        case ast.MatchSingleton(constant):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(constant)])
        case ast.MatchAs(None, None):
            return ast.Constant(True)
        case ast.MatchAs(inner, str(name)):
            binding = ast.Tuple([ast.NamedExpr(ast.Name(name, ast.Store()), subject)], ast.Load())
            tests = [_pattern_test(inner or ast.MatchAs(), subject, bind), *[binding] * bind]
        case ast.MatchOr(patterns):
            tests, join = [_pattern_test(one, subject, bind) for one in patterns], ast.Or()
        case ast.MatchSequence(patterns):
            length = ast.Call(_constant(len), [subject], [])
            tests = [
                ast.Call(_constant(PatternCall.IS_SEQUENCE), [subject], []),
                ast.Compare(length, [ast.Eq()], [ast.Constant(len(patterns))]),
            ]
            for index, one in enumerate(patterns):
                tests.append(
                    _pattern_test(
                        one, ast.Subscript(subject, ast.Constant(index), ast.Load()), bind
                    )
                )
        case ast.MatchClass(cls, [], names, patterns):
            tests = [ast.Call(_constant(isinstance), [subject, copy.deepcopy(cls)], [])]
            for attribute, one in zip(names, patterns, strict=True):
                tests.append(ast.Call(_constant(hasattr), [subject, ast.Constant(attribute)], []))
                tests.append(
                    _pattern_test(one, ast.Attribute(subject, attribute, ast.Load()), bind)
                )
        case _:
            return None
    return ast.BoolOp(join, [test for test in tests if test]) if all(tests) else None


def _constant(value: Any) -> ast.Constant:
    return ast.Constant(value)


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _assignment(name: str, value: ast.expr, at: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), at)


def parse_statement(statement: str) -> Any:
    """The statement has no line numbers, so it takes those of the function that it goes into."""
    tree = parsing.parsed(statement).body[0]
    for node in ast.walk(tree):
        for position in ("lineno", "end_lineno"):
            vars(node).pop(position, None)
    return tree
