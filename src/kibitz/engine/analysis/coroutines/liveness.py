"""Which variables are still needed after each `await`. Only those are saved while it waits."""

import ast
from collections.abc import Mapping, Sequence, Set

from kibitz.engine.analysis.coroutines.syntax import (
    awaited_in,
    jumps_out,
    names_read,
    read_when_defined,
)
from kibitz.engine.analysis.scopes import bound_names


class Liveness:
    def __init__(self, body: Sequence[ast.stmt], functions: Mapping[str, Set[str]]) -> None:
        """`functions` has the names that each inner function reads."""
        self._functions = functions
        self.after: dict[ast.Await, set[str]] = {}
        self._loops: list[tuple[set[str], set[str]]] = []  # what `break` and `continue` lead to
        self.at_start = self._block(body, set())

    def _reads(self, *nodes: ast.AST) -> set[str]:
        found = names_read(*nodes)
        while more := set[str]().union(*(self._functions.get(one, ()) for one in found)) - found:
            found |= more
        return found

    def _block(self, lines: Sequence[ast.stmt], live: set[str]) -> set[str]:
        for line in reversed(lines):
            live = self._statement(line, live)
        return live

    def _statement(self, line: ast.stmt, live: set[str]) -> set[str]:
        match line:
            case ast.Break() | ast.Continue():
                return self._loops[-1][isinstance(line, ast.Continue)]
            case ast.Return() | ast.Raise():
                return self._reads(line)
            case ast.If(ast.Constant(True), body):
                return self._block(body, live)
            case ast.If(test, body, otherwise):
                return self._before(test, self._block(body, live) | self._block(otherwise, live))
            case ast.While() | ast.For():
                return self._loop(line, live)
            case ast.Match(subject, cases):
                needed = set(live)
                for case in cases:
                    inside = self._block(case.body, live) | self._reads(*filter(None, [case.guard]))
                    needed |= inside - set(bound_names([case.pattern])) | self._reads(case.pattern)
                return needed | self._reads(subject)
            case ast.FunctionDef():
                return live - {line.name} | self._reads(line, *read_when_defined(line))
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                targets = line.targets if isinstance(line, ast.Assign) else [line.target]
                live = live - set(bound_names(targets))
        if any(jumps_out([line])):  # from inside `with` or `try`
            live = live.union(*self._loops[-1])
        if waiting := awaited_in(line):
            self.after[waiting] = live
        return live | self._reads(line)

    def _before(self, test: ast.expr, live: set[str]) -> set[str]:
        """A `:=` that the test is sure to reach gives its name a value."""
        first: ast.expr = test
        while isinstance(first, ast.BoolOp | ast.Compare | ast.UnaryOp):
            first = next(one for one in ast.iter_child_nodes(first) if isinstance(one, ast.expr))
        if isinstance(first, ast.NamedExpr):
            return (live | self._reads(test)) - {first.target.id} | self._reads(first.value)
        return live | self._reads(test)

    def _loop(self, loop: ast.While | ast.For, live: set[str]) -> set[str]:
        is_endless = isinstance(loop, ast.While) and getattr(loop.test, "value", None) is True
        done, top = set() if is_endless else self._block(loop.orelse, live), set[str]()
        while True:
            self._loops.append((live, top))
            inside = self._block(loop.body, top)
            self._loops.pop()
            if isinstance(loop, ast.While):
                found = self._before(loop.test, inside | done)
            else:
                found = inside - set(bound_names([loop.target])) | self._reads(loop.target) | done
            if found <= top:
                return top | self._reads(loop.iter) if isinstance(loop, ast.For) else top
            top = top | found
