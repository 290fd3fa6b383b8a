"""Adding the calls by which a match follows secrets into a coroutine's variables.

Only CPython runs them. `effects.secrets` has the methods that they call.
"""

import ast
import itertools
from collections.abc import Iterator, Set
from enum import IntEnum

from kibitz.engine.analysis.coroutines.syntax import (
    FRAME,
    awaited_in,
    blocks_of,
    constant,
    jumps_out,
    name,
    names_read,
)
from kibitz.engine.analysis.scopes import bound_names

_Lines = list[ast.stmt]
_KEEP_COUNT = {"list", "sorted", "tuple", "Cards", "reversed", "items"}


class Form(IntEnum):
    """What the syntax of an expression shows about its value."""

    ANY = 0
    COPY = 1  # It is one variable.
    ROLL = 2  # It is one roll of a die.
    WHOLE = 3  # If it is some cards, their number is no secret: none has been filtered out.


def follow_secrets(body: _Lines, variables: Set[str], game: str) -> _Lines:
    return _Follower(variables, game).block(body)


def _hook(method: str, *arguments: object) -> ast.expr:
    owner = ast.Attribute(name(FRAME), "flow", ast.Load())
    nodes = [one if isinstance(one, ast.expr) else constant(one) for one in arguments]
    return ast.Call(ast.Attribute(owner, method, ast.Load()), nodes, [])


def _line(at: ast.AST, method: str, *arguments: object) -> ast.stmt:
    return ast.copy_location(ast.Expr(_hook(method, *arguments)), at)


class _Follower:
    def __init__(self, variables: Set[str], game: str) -> None:
        self._variables, self._game = variables, game
        self._numbers = itertools.count()
        self._open: list[tuple[ast.stmt, str]] = []  # each statement around, and its test's name

    def block(self, lines: _Lines) -> _Lines:
        return [new for line in lines for new in self._statement(line)]

    def _reads(self, *nodes: ast.AST) -> tuple[str, ...]:
        return tuple(sorted(names_read(*nodes) & self._variables))

    def _writes(self, *nodes: ast.AST) -> tuple[str, ...]:
        return tuple(sorted(set(bound_names(nodes)) & self._variables))

    def _statement(self, line: ast.stmt) -> _Lines:
        if isinstance(line, ast.FunctionDef | ast.Pass):
            return [line]
        if isinstance(line, ast.Break | ast.Continue):
            left = itertools.takewhile(lambda one: not _is_loop(one[0]), reversed(self._open))
            return [*(self._leave(*one) for one in left), line]
        if blocks_of(line):
            return self._compound(line)
        if waiting := awaited_in(line):
            call = waiting.value.elts[0]  # type: ignore[attr-defined]
            before = _line(line, "begin", self._reads(call))
            self._follow_arguments(call)
            return [before, line]
        before, value = _line(line, "begin", self._reads(line)), getattr(line, "value", None)
        if isinstance(line, ast.Return):
            tests = tuple(test for _, test in self._open)
            line.value = _hook("returned", _form(value).value, tests, value or constant(None))
            return [before, line]
        is_plain = isinstance(line, ast.Assign) and all(
            isinstance(t, ast.Name) for t in line.targets
        )
        form = _form(value) if is_plain else Form.ANY
        return [
            before,
            line,
            _line(line, "done", self._writes(line), form.value),
            *self._told(line),
        ]

    def _compound(self, line: ast.stmt) -> _Lines:
        """Once a statement is over, all that it might have assigned depends on its test."""
        test = f"test {next(self._numbers)}"
        leaving = self._leave(line, test)
        for owner, part in _tests_of(line):
            node = getattr(owner, part)
            if not isinstance(node, ast.Constant):
                first = _hook("begin", self._reads(node))
                setattr(owner, part, _hook("tested", test, self._writes(node), first, node))
        self._open.append((line, test))
        for block in blocks_of(line):
            block[:] = self.block(block)
        self._open.pop()
        bindings = [(line.target, line.body)] if isinstance(line, ast.For) else []
        for target, body in bindings + [(c.pattern, c.body) for c in getattr(line, "cases", ())]:
            taking = _line(line, "done", self._writes(target), Form.ANY.value)
            body[:0] = [_line(line, "begin", (test,)), taking]
        return [line, leaving]

    def _leave(self, line: ast.stmt, test: str) -> ast.stmt:
        """If it can jump out, then the rest of the loop or of the function depends on it too."""
        affected = list(self._writes(line))
        if any(jumps_out([line])):
            affected.append(next(outer for one, outer in reversed(self._open) if _is_loop(one)))
        if any(isinstance(part, ast.Return) for part in ast.walk(line)):
            affected.append("return")
        return _line(line, "left", test, tuple(affected))

    def _follow_arguments(self, call: ast.Call) -> None:
        def followed(node: ast.expr, keyword: str | None) -> ast.expr:
            shown = tuple(sorted(set(_names_shown(node)) & self._variables))
            return _hook("argument", keyword, self._reads(node), _form(node).value, shown, node)

        call.args = [a if isinstance(a, ast.Starred) else followed(a, None) for a in call.args]
        for keyword in call.keywords:
            keyword.value = followed(keyword.value, keyword.arg)

    def _told(self, line: ast.stmt) -> _Lines:
        match line:
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name(self._game), "say" | "tell"), [*_, text])
            ):
                shown = tuple(sorted(set(_names_shown(text)) & self._variables))
                return [_line(line, "told", shown)] if shown else []
        return []


def _is_loop(line: ast.stmt) -> bool:
    return isinstance(line, ast.For | ast.While)


def _tests_of(line: ast.stmt) -> list[tuple[ast.AST, str]]:
    guards = [(case, "guard") for case in getattr(line, "cases", ()) if case.guard]
    return [(line, part) for part in ("test", "iter", "subject") if hasattr(line, part)] + guards


def _names_shown(text: ast.expr) -> Iterator[str]:
    """The variables whose whole value an f-string gives."""
    for piece in text.values if isinstance(text, ast.JoinedStr) else ():
        match getattr(piece, "value", None):
            case (
                ast.Name(shown)
                | ast.Attribute(ast.Name(shown), "name")
                | ast.Call(ast.Name("listed"), [ast.Name(shown), *_])
                | ast.BoolOp(ast.Or(), [ast.Call(ast.Name("listed"), [ast.Name(shown), *_]), *_])
            ):
                yield shown


def _form(node: ast.expr | None) -> Form:
    match node:
        case ast.Name():
            return Form.COPY
        case ast.Call(ast.Attribute(_, "roll_die")):
            return Form.ROLL
        case ast.Attribute() | ast.Subscript(ast.Attribute() | ast.Subscript()):
            calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
            return Form.ANY if any(calls) else Form.WHOLE
        case ast.Call(ast.Name(called) | ast.Attribute(_, called), [inner]) if (
            called in _KEEP_COUNT
        ):
            form = _form(inner)
            return (
                form if form is Form.WHOLE or (form, called) == (Form.COPY, "items") else Form.ANY
            )
    return Form.ANY
