"""Splitting a move's method into its checks and its effect, for CPython and the compiler alike."""

import ast
import copy
import inspect
import typing
from collections.abc import Iterable, Iterator, Sequence
from types import FunctionType
from typing import NamedTuple

from kibitz.engine.analysis.coroutines.splitting import split_coroutine
from kibitz.engine.analysis.coroutines.syntax import awaits_in
from kibitz.engine.analysis.instrumentation import function_from
from kibitz.engine.analysis.purity import may_change
from kibitz.engine.analysis.source import TREE, error_at_function, error_at_line, tree_of
from kibitz.engine.errors import IllegalMove

_SCOPES = ast.FunctionDef | ast.Lambda


class SplitMethod(NamedTuple):
    """The functions that a move's method is split into. Each takes the method's own arguments."""

    check: FunctionType | None  # It returns the reason that the method would raise.
    effect: FunctionType  # It has the rest, and the lines among the checks that it needs.
    lapse_check: FunctionType | None  # It has only the checks that concern those lines.


def split_method(method: FunctionType, reachable: Sequence[object]) -> SplitMethod:
    """Split a method. Its checks run up to the last statement that can raise IllegalMove."""
    inner = inspect.unwrap(method)
    if inner is not method and count_checks(tree_of(inner)):
        why = "a decorator hides this move's checks; call a helper from the move instead"
        raise error_at_function(inner, why)
    body, count = tree_of(method).body, count_checks(tree_of(method))
    if not count:
        return SplitMethod(None, method, None)
    checks, rest = body[:count], body[count:]
    if early := awaits_in(*checks):
        why = "a move's checks must all come before its first `await`, since they decide whether "
        why += "it can be made at all; offer only the choices that are allowed"
        raise error_at_line(method.__code__.co_filename, early[0].lineno, why)
    needed = _NeededLines(method, reachable, checks, rest)
    lapse_check = with_body(method, needed.with_checks(checks)) if needed.lines else None
    return SplitMethod(
        with_body(method, checks), with_body(method, [*needed.lines, *rest]), lapse_check
    )


def is_refusal(node: ast.AST) -> bool:
    """Whether this is `raise IllegalMove(...)`."""
    if not isinstance(node, ast.Raise) or node.exc is None:
        return False
    raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    return ast.unparse(raised).rpartition(".")[2] == IllegalMove.__name__


def count_checks(tree: ast.FunctionDef) -> int:
    refusing = (n for n, line in enumerate(tree.body, 1) if any(map(is_refusal, _walk_own(line))))
    return max(refusing, default=0)


def _walk_own(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a statement, skipping inner functions and the targets of comprehensions."""
    yield node
    for child in () if isinstance(node, _SCOPES) else ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield from _walk_own(child)


class _NeededLines:
    """Finds the lines among a move's checks that work out something that its effect uses."""

    def __init__(
        self,
        method: FunctionType,
        reachable: Sequence[object],
        checks: list[ast.stmt],
        rest: list[ast.stmt],
    ) -> None:
        self._method, self._reachable = method, reachable
        self._locals = {name for line in checks for name in _names_bound(line)}
        self._needed = _read_before_assigned(rest, set()) & self._locals
        while True:
            self.lines = self._kept(checks, in_loop=False)
            read = {name for line in self.lines for name in _names_read(line)} & self._locals
            if read <= self._needed:
                break
            self._needed |= read

    def with_checks(self, checks: list[ast.stmt]) -> list[ast.stmt]:
        """Return the statements that work out or test the needed names, directly or not."""
        names = [(_names_read(line) | set(_names_bound(line))) & self._locals for line in checks]
        wanted = set(self._needed)
        while more := set[str]().union(*(its for its in names if its & wanted)) - wanted:
            wanted |= more
        pairs = zip(checks, names, strict=True)
        return [line for line, its in pairs if its & wanted or self._pruned(line, in_loop=False)]

    def _kept(self, block: Iterable[ast.stmt], *, in_loop: bool) -> list[ast.stmt]:
        return [kept for line in block if (kept := self._pruned(line, in_loop))]

    def _pruned(self, line: ast.stmt, in_loop: bool) -> ast.stmt | None:
        if is_refusal(line):
            return None
        if isinstance(line, ast.Break | ast.Continue):
            return line if in_loop else None
        if not isinstance(line, ast.If | ast.For | ast.While):
            jumps = in_loop and any(
                isinstance(n, ast.Break | ast.Continue) for n in _walk_own(line)
            )
            whole: ast.stmt = _DropRefusals().visit(copy.deepcopy(line))
            return whole if jumps or self._matters(line) else None
        heads = [line.target, line.iter] if isinstance(line, ast.For) else [line.test]
        is_loop = not isinstance(line, ast.If)
        body = self._kept(line.body, in_loop=in_loop and not is_loop)
        otherwise = self._kept(line.orelse, in_loop=in_loop)
        if not (body or otherwise or any(map(self._matters, heads))):
            return None
        line = copy.copy(line)
        body = self._kept(line.body, in_loop=True) if is_loop else body
        line.body, line.orelse = body or [ast.copy_location(ast.Pass(), line)], otherwise
        return line

    def _matters(self, node: ast.AST) -> bool:
        if self._needed.intersection(_names_bound(node)):
            return True
        if any(isinstance(part, ast.Return) for part in _walk_own(node)):
            return True
        # It may fill a list that the effect goes on to use, perhaps under another name.
        touches = self._needed and self._locals.intersection(_names_read(node))
        return bool(touches) and may_change([node], self._method, self._reachable)


def _names_bound(node: ast.AST) -> Iterator[str]:
    for part in _walk_own(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                yield name
            case ast.alias(name, other):
                yield other or name.partition(".")[0]


def _names_read(node: ast.AST) -> set[str]:
    changed = {part.target for part in ast.walk(node) if isinstance(part, ast.AugAssign)}
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in names if name in changed or not isinstance(name.ctx, ast.Store)}


def _read_before_assigned(block: Iterable[ast.stmt], assigned: set[str]) -> set[str]:
    """The names that these statements may read before they have assigned them."""
    found, assigned = set[str](), set(assigned)
    for line in block:
        if isinstance(line, ast.If):
            found |= _names_read(line.test) - assigned
            found |= _read_before_assigned(line.body, assigned) | _read_before_assigned(
                line.orelse, assigned
            )
        elif isinstance(line, ast.For):
            found |= (_names_read(line.iter) | _names_read(line.target)) - assigned
            found |= _read_before_assigned(line.body, assigned.union(_names_bound(line.target)))
            found |= _read_before_assigned(line.orelse, assigned)
        else:
            found |= _names_read(line) - assigned
            if isinstance(line, ast.Assign):
                assigned.update(name for target in line.targets for name in _names_bound(target))
    return found


class _OwnStatements(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        return node


class _DropRefusals(_OwnStatements):
    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return ast.copy_location(ast.Pass(), node) if is_refusal(node) else node


class _ReturnReasons(_OwnStatements):
    """Turns each `raise IllegalMove(reason)` into `return reason`, which is quicker."""

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        if not is_refusal(node):
            return node
        given = node.exc.args[:1] if isinstance(node.exc, ast.Call) else []
        text = ast.JoinedStr([ast.FormattedValue(one, -1) for one in given])
        reason = ast.BoolOp(ast.Or(), [text, ast.Constant("the rules forbid it")])
        return ast.copy_location(ast.Return(reason), node)

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        lines: list[ast.stmt] = [ast.Expr(node.value)] if node.value else []
        return [ast.copy_location(line, node) for line in [*lines, ast.Return()]]


def with_body(method: FunctionType, body: list[ast.stmt]) -> FunctionType:
    """Copy a method with another body. It keeps its file and lines, for tracebacks."""
    written = copy.copy(tree_of(method))
    written.body, written.decorator_list = body or [ast.copy_location(ast.Pass(), written)], []
    if awaits_in(*body):
        return typing.cast(FunctionType, split_coroutine(method, written))
    tree = copy.deepcopy(written)
    if count_checks(tree):
        _ReturnReasons().generic_visit(tree)
    variant = function_from(method, tree)
    setattr(variant, TREE, written)
    return variant
