"""Rewriting one of the designer's functions, statement by statement."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from types import FunctionType

from kibitz.compiler import cells as c
from kibitz.compiler.access import (
    changeable,
    checked_index,
    item_cell,
    read_field,
    write_field,
    write_item,
)
from kibitz.compiler.expressions import GAME, attribute, condition, evaluate, item
from kibitz.compiler.frame import CompileError, Frame, Linker
from kibitz.compiler.loops import Collector, cursor, unpack, visit
from kibitz.compiler.operators import arithmetic
from kibitz.compiler.shapes import FLAG, NOTHING, STATIC, UNKNOWN, Table, Value, describe
from kibitz.engine import limits
from kibitz.engine.kinds import Kind, ListOf
from kibitz.engine.moves import is_refusal
from kibitz.engine.syntax import outer_names, tree_of
from kibitz.engine.words import suggestion

_MOST_PASSES = 20
_INSTEAD = {
    ast.Try: "`try` can't be compiled; test the condition with `if`",
    ast.Match: "`match` can't be compiled; use `if` and `elif`",
    ast.FunctionDef: "a function inside a function can't be compiled; make it a method",
    ast.Global: "a global can't change; keep it in a field",
    ast.Delete: "`del` can't be compiled; use pop() or remove()",
    ast.Import: "import at the top of the file",
    ast.ImportFrom: "import at the top of the file",
}


class Role(Enum):
    HELPER = auto()
    CHECK = auto()  # a move's first statements, giving whether it is legal
    APPLY = auto()  # a move that is known to be legal


@dataclass
class Learned:
    """What one pass over a function finds out, and the next needs from its first line."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    doubtful: dict[str, None] = field(default_factory=dict)  # may be read while unbound
    returns: Kind = UNKNOWN


def rewrite(
    linker: Linker, name: str, function: FunctionType, arguments: Mapping[str, Value], role: Role
) -> tuple[str, Kind]:
    """The function's source over flat memory, and the kind that it returns."""
    learned = Learned()
    for _ in range(_MOST_PASSES):
        before = replace(learned, kinds=dict(learned.kinds), doubtful=dict(learned.doubtful))
        frame = _Pass(linker, function, arguments, role, learned)
        frame.run()
        if learned == before:
            break
    else:
        raise frame.error(f"the variables of {function.__name__}() keep changing their kind")
    if frame.errors:
        raise frame.errors[0]
    names = "".join(f", v_{key}" for key, value in arguments.items() if value.kind != STATIC)
    return "\n".join([f"def {name}(m{names}):", *frame.lines]), learned.returns


class _Pass(Frame):
    def __init__(
        self,
        linker: Linker,
        function: FunctionType,
        arguments: Mapping[str, Value],
        role: Role,
        learned: Learned,
    ) -> None:
        super().__init__(linker, function)
        self.errors: list[CompileError] = []
        self._role, self._learned = role, learned
        self._outer = outer_names(function)
        self._aliases = {key: value for key, value in arguments.items() if value.kind == STATIC}
        self._bound: set[str] | None = set(arguments)  # None where nothing runs
        for key, value in arguments.items():
            if value.kind != STATIC:
                self._widen(key, value.kind)

    def run(self) -> None:
        body = tree_of(self.function).body
        if self._role is Role.CHECK:
            (verb,) = (v for v in self.image.rules.clauses if v.method is self.function)
            body = body[: verb.checks]
        for name in self._learned.doubtful:
            self.emit(f"v_{name}, has_{name} = {self.zero(self._learned.kinds[name])}, False")
        self._block(body)
        if self._bound is None:  # Numba can't always see that the end is never reached
            self.emit(f"return {self.zero(self._learned.returns)}")
        else:
            self._block([ast.copy_location(ast.Return(), body[-1])])

    def value(self, node: ast.expr) -> Value:
        with self._at(node):
            return evaluate(self, node)

    def test(self, node: ast.expr) -> str:
        with self._at(node), self._patiently():
            return condition(self, node)
        return "True"

    def variable(self, name: str) -> Value | None:
        for scope in (*reversed(self.scopes), self._aliases):
            if name in scope:
                return scope[name]
        if name in self._learned.kinds:
            if self._bound is not None and name not in self._bound:
                self._learned.doubtful[name] = None
                self.ensure(f"has_{name}", c.UNBOUND)
            return Value(f"v_{name}", self._learned.kinds[name])
        code = self.function.__code__
        if name in self._outer and name not in code.co_varnames + code.co_cellvars:
            return self.constant(self._outer[name])
        return None

    def widen_list(self, name: str, kind: Kind) -> None:
        if name in self._learned.kinds and not any(name in scope for scope in self.scopes):
            self._widen(name, kind)

    def _widen(self, name: str, kind: Kind) -> None:
        kinds = self._learned.kinds
        kinds[name] = self.joined(kinds.get(name, UNKNOWN), kind, f"`{name}`")

    @contextmanager
    def _at(self, node: ast.AST) -> Iterator[None]:
        outer, self.line = self.line, getattr(node, "lineno", self.line)
        try:
            yield
        finally:
            self.line = outer

    @contextmanager
    def _patiently(self) -> Iterator[None]:
        """Go on after an error: a later line may teach the kind that this one lacked."""
        try:
            yield
        except CompileError as error:
            self.errors.append(error)

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self._bound is not None:
                with self._at(statement), self._patiently():
                    self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                results = [self._kept(self.value(value)) for value in values]
                for target, result in zip(targets, results, strict=True):
                    self._assign(target, result)
            case ast.Assign(targets, value):
                result = self._kept(self.value(value))
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._kept(self.value(value)))
            case ast.AugAssign(target, op, value):
                self._update(target, op, value)
            case ast.If(test, body, otherwise):
                self._branch(self.test(test), body, otherwise)
            case ast.While(test, body, []):
                self._while(test, body)
            case ast.For(iter=ast.GeneratorExp()):
                raise self.error("a generator would see what this loop changes; write [...]")
            case ast.For(target, source, body, []):
                items = cursor(self, source)
                self._loop(items.more, lambda: self._assign(target, items.take()), body)
            case ast.For() | ast.While():
                raise self.error("a loop's `else` can't be compiled; use a flag")
            case ast.Break() | ast.Continue():
                self.emit(type(node).__name__.lower())
                self._bound = None
            case ast.Return(value):
                self._return(self.value(value) if value else self.constant(None))
            case ast.Assert(test):
                self.ensure(self.test(test), c.RAISED)
            case ast.Raise():
                self._raise(node)
            case _:
                raise self.error(_INSTEAD.get(type(node), "this statement can't be compiled"))

    # Control

    def _branch(self, test: str, body: Sequence[ast.stmt], otherwise: Sequence[ast.stmt]) -> None:
        before, ends = self._bound or set(), []
        for header, statements in ((f"if {test}", body), ("else", otherwise)):
            self._bound = set(before)
            if statements:
                with self.block(header):
                    self._block(statements)
            if self._bound is not None:
                ends.append(self._bound)
        self._bound = set.intersection(*ends) if ends else None

    def _while(self, test: ast.expr, body: Sequence[ast.stmt]) -> None:
        laps = self.temp("0")

        def enter() -> None:
            with self.block(f"if not {self.test(test)}"):
                self.emit("break")
            self.emit(f"{laps} = {laps} + 1")
            self.ensure(f"{laps} <= {limits.LAPS}", c.LOOPING)

        self._loop("True", enter, body)
        endless = isinstance(test, ast.Constant) and test.value
        if endless and not any(isinstance(n, ast.Break) for s in body for n in ast.walk(s)):
            self._bound = None

    def _loop(self, more: str, enter: Callable[[], None], body: Sequence[ast.stmt]) -> None:
        before = set(self._bound or ())
        with self.block(f"while {more}"):
            with self._patiently():
                enter()
            self._block(body)
        self._bound = before

    def _return(self, value: Value) -> None:
        if self._role is not Role.HELPER:
            value = self.constant(True)
        learned = self._learned
        self._bound = None
        if NOTHING in (learned.returns, value.kind) and value.kind != learned.returns:
            what = "a result, counting paths that end with no `return`,"
        else:
            what = "a result"
        learned.returns = self.joined(learned.returns, value.kind, what)
        self.emit(f"return {self.held(value)}")

    def _raise(self, node: ast.Raise) -> None:
        if not is_refusal(node):
            self.ensure("False", c.RAISED)
            self.emit(f"return {self.zero(self._learned.returns)}")
            self._bound = None
        elif self._role is Role.HELPER:
            raise self.error("raise IllegalMove in the move's own method, not in a helper")
        elif self._role is Role.CHECK:
            self._learned.returns = FLAG
            self.emit("return 0")
            self._bound = None

    # Assignment

    def _kept(self, value: Value) -> Value:
        """A value that later assignments in the same statement can't alter."""
        return value if value.known else Value(self.temp(self.held(value)), value.kind)

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._assign_name(name, value)
            case ast.Tuple(targets) | ast.List(targets):
                for one, part in zip(targets, unpack(self, value, len(targets)), strict=True):
                    self._assign(one, part)
            case ast.Attribute(owner, name):
                self._assign_field(self.value(owner), name, value)
            case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
                if isinstance(owner, ast.Name) and isinstance(self.value(owner).kind, Table):
                    self.widen_list(owner.id, Table(value.kind))
                self._assign_item(self.value(owner), self.value(index), value)
            case _:
                raise self.error(f"`{ast.unparse(target)}` can't be assigned in compiled rules")

    def _assign_name(self, name: str, value: Value) -> None:
        if value.kind == STATIC or name in self._aliases:
            stores = (n for n in ast.walk(tree_of(self.function)) if isinstance(n, ast.Name))
            count = sum(n.id == name and isinstance(n.ctx, ast.Store) for n in stores)
            if count > 1 or name in self._aliases:
                raise self.error(f"`{name}` names a table or a function, so assign it only once")
            self._aliases[name] = value
            return
        if self._bound is not None:
            self._bound.add(name)
        self._widen(name, value.kind)
        self.emit(f"v_{name} = {self.held(value)}")
        if name in self._learned.doubtful:
            self.emit(f"has_{name} = True")

    def _assign_field(self, owner: Value, name: str, value: Value) -> None:
        fields = self.image.rules.fields
        if owner.constant is not GAME.constant:
            raise self.error(f"only the game's fields can change, and `{name}` is not one")
        if name not in fields:
            raise self.error(f"`{name}` is not a field.{suggestion(name, fields)}")
        self._store(str(self.image.fields[name]), fields[name].kind, value)

    def _assign_item(self, items: Value, index: Value, value: Value) -> None:
        kind = changeable(self, items)
        cell = self.temp(item_cell(self, items, checked_index(self, items, index)))
        if isinstance(kind, ListOf):
            self._store(cell, kind.item, value)
        else:
            write_item(self, items, cell, value)

    def _store(self, cell: str, kind: Kind, value: Value) -> None:
        """Write a field, or an item of one. A list is copied into place."""
        if not isinstance(kind, ListOf):
            write_field(self, cell, kind, value)
            return
        copy = Collector(self, str(kind.size))  # the value may be this very list
        visit(self, value, copy.add)
        source, target = copy.finish(), read_field(self, cell, kind)
        if kind.fixed:
            self.ensure(f"m[{source.code}] == m[{cell}]", c.FIXED_LENGTH)
        self.emit(f"m[{cell}] = 0")
        stride = self.image.stride(kind)

        def add(one: Value) -> None:
            if one.kind != UNKNOWN:
                spot = self.temp(f"grow(m, {cell}, {stride}, {self.site()})")
                write_item(self, target, spot, one)

        visit(self, source, add)

    def _update(self, target: ast.expr, op: ast.operator, node: ast.expr) -> None:
        """`target += value`, evaluating the target's parts once."""

        def updated(current: Value) -> Value:
            if isinstance(current.kind, Table | ListOf):
                raise self.error(f"change {describe(current.kind)} with extend(), or with `=`")
            return arithmetic(self, op, current, self.value(node))

        match target:
            case ast.Attribute(owner, name):
                game = self.value(owner)
                self._assign_field(game, name, updated(attribute(self, game, name)))
            case ast.Subscript(owner, index):
                items, at = self.value(owner), self._kept(self.value(index))
                self._assign_item(items, at, updated(item(self, items, at)))
            case _:
                self._assign(target, updated(self.value(target)))
