"""A function's tree with less in it: no `match`, `yield`, loop's `else` or refusal."""

from __future__ import annotations

import ast
import copy
import functools
import linecache
from enum import Enum, auto
from types import FunctionType
from typing import Any, NamedTuple

from kibitz.engine.errors import RulesError
from kibitz.engine.moves import is_refusal
from kibitz.engine.syntax import tree_of

_YIELDED = "_yielded"


class Role(Enum):
    HELPER = auto()
    GENERATOR = auto()  # a helper that gives the list of what it would yield
    CHECK = auto()  # a move's first statements, giving whether it is legal
    APPLY = auto()  # a move that is known to be legal


class Source(NamedTuple):
    function: Any  # the FunctionType; for one made during play, that which makes it
    tree: ast.FunctionDef
    role: Role
    written: ast.FunctionDef | ast.Lambda


@functools.lru_cache(maxsize=1024)
def source_of(function: FunctionType, role: Role = Role.HELPER, checks: int = 0) -> Source:
    found = _lambda_tree(function) if function.__name__ == "<lambda>" else tree_of(function)
    tree = copy.deepcopy(found)
    if role is Role.CHECK and isinstance(tree, ast.FunctionDef):
        tree.body = tree.body[:checks]
    return inner_source(function, tree, role)


@functools.lru_cache(maxsize=1024)
def inner_source(
    function: FunctionType, node: ast.FunctionDef | ast.Lambda, role: Role = Role.HELPER
) -> Source:
    """A definition that lies within a function."""
    body = node.body if isinstance(node.body, list) else [ast.Return(node.body)]
    tree = ast.copy_location(_parsed("def anonymous(): pass"), node)
    tree.name, tree.args, tree.body = getattr(node, "name", tree.name), node.args, body
    plainer = _Plainer(role)
    plainer.generic_visit(tree := copy.deepcopy(tree))
    if plainer.yields:
        role = Role.GENERATOR
        tree.body = [_parsed(f"{_YIELDED} = []"), *tree.body]
    for statement in ast.walk(tree):
        if isinstance(statement, ast.Return) and plainer.yields and statement in plainer.returns:
            statement.value = _name(_YIELDED)
    tree.body.append(ast.Return(_name(_YIELDED) if plainer.yields else None))
    return Source(function, ast.fix_missing_locations(tree), role, node)


def _lambda_tree(function: FunctionType) -> ast.Lambda:
    """Of the lambdas on its line, the smallest that holds all of its code."""
    code = function.__code__
    module = ast.parse("".join(linecache.getlines(code.co_filename)))
    spans = [(a, c) for a, b, c, d in code.co_positions() if a and c and (a, c) != (b, d)]
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
        if all(
            (node.lineno, node.col_offset) <= at <= (node.end_lineno, node.end_col_offset)
            for at in spans
        )
    ]
    if not found or (found[1:] and not spans):
        raise RulesError("this lambda's source can't be read; write it as a def")
    return found[-1]


class _Plainer(ast.NodeTransformer):
    def __init__(self, role: Role) -> None:
        self._role = role
        self._flags: list[str | None] = []  # for each open loop: what a `break` clears
        self.yields = False
        self.returns: list[ast.Return] = []

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        return node  # it is made plain when it is called

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        self.returns.append(node)
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        applied = self._role is Role.APPLY and is_refusal(node)
        return ast.copy_location(ast.Pass(), node) if applied else node

    def visit_If(self, node: ast.If) -> ast.stmt:
        refuses = any(map(is_refusal, node.body + node.orelse))
        self.generic_visit(node)
        idle = all(isinstance(statement, ast.Pass) for statement in node.body + node.orelse)
        binds = any(isinstance(part, ast.NamedExpr) for part in ast.walk(node.test))
        return ast.copy_location(ast.Pass(), node) if refuses and idle and not binds else node

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        if isinstance(node.value, ast.Yield | ast.YieldFrom):
            self.yields = True
            method = "append" if isinstance(node.value, ast.Yield) else "extend"
            add = ast.Attribute(_name(_YIELDED), method, ast.Load())
            node.value = ast.Call(add, [node.value.value or ast.Constant(None)], [])
        return node

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        otherwise, node.orelse = node.orelse, []
        flag = f"_unbroken_{node.lineno}" if otherwise else None
        self._flags.append(flag)
        self.generic_visit(node)
        self._flags.pop()
        if not flag:
            return [node]
        ending = ast.copy_location(ast.If(_name(flag), otherwise, []), otherwise[0])
        return [_set(flag, ast.Constant(True), node), node, self.visit(ending)]

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        return self.visit_For(node)

    def visit_Break(self, node: ast.Break) -> list[ast.stmt]:
        flag = self._flags[-1]
        return [_set(flag, ast.Constant(False), node), node] if flag else [node]

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        self.generic_visit(node)
        subject = f"_subject_{node.lineno}"
        chain: list[ast.stmt] = []
        for case in reversed(node.cases):
            test = _matches(case.pattern, _name(subject))
            if test is None:
                return [node]  # which is refused, with its line
            test = ast.BoolOp(ast.And(), [test, case.guard]) if case.guard else test
            chain = [ast.copy_location(ast.If(test, case.body, chain), case.pattern)]
        return [_set(subject, node.subject, node), *chain]


def _matches(pattern: ast.pattern, subject: ast.expr) -> ast.expr | None:
    """A test that binds what the pattern does."""
    subject = copy.deepcopy(subject)
    join: ast.boolop = ast.And()
    tests: list[ast.expr | None]
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(constant):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(constant)])
        case ast.MatchAs(None, None):
            return ast.Constant(True)
        case ast.MatchAs(inner, str(name)):
            binding = ast.Tuple([ast.NamedExpr(ast.Name(name, ast.Store()), subject)], ast.Load())
            tests = [_matches(inner, subject), binding] if inner else [binding]
        case ast.MatchOr(patterns):
            tests, join = [_matches(one, subject) for one in patterns], ast.Or()
        case ast.MatchSequence(patterns):
            length = ast.Call(_name("len"), [subject], [])
            tests = [ast.Compare(length, [ast.Eq()], [ast.Constant(len(patterns))])]
            for index, one in enumerate(patterns):
                tests.append(_matches(one, ast.Subscript(subject, ast.Constant(index), ast.Load())))
        case ast.MatchClass(cls, [], names, patterns):
            tests = [ast.Call(_name("isinstance"), [subject, cls], [])]
            for attribute, one in zip(names, patterns, strict=True):
                tests.append(ast.Call(_name("hasattr"), [subject, ast.Constant(attribute)], []))
                tests.append(_matches(one, ast.Attribute(subject, attribute, ast.Load())))
        case _:
            return None
    return ast.BoolOp(join, [test for test in tests if test]) if all(tests) else None


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _set(name: str, value: ast.expr, at: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), at)


def _parsed(statement: str) -> Any:
    """With no line of its own, so that it takes its function's."""
    tree = ast.parse(statement).body[0]
    for node in ast.walk(tree):
        for position in ("lineno", "end_lineno"):
            vars(node).pop(position, None)
    return tree
