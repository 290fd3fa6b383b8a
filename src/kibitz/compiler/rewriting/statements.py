"""Rewriting one of the designer's functions, statement by statement."""

from __future__ import annotations

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from kibitz.compiler import cells as c
from kibitz.compiler.bugs import CompilerBug
from kibitz.compiler.rewriting import assignments, library
from kibitz.compiler.rewriting.expressions import condition, evaluate
from kibitz.compiler.rewriting.frame import CompileError, Frame, Linker, Place
from kibitz.compiler.rewriting.loops import each, formed, unpack
from kibitz.compiler.rewriting.merging import converted, unified
from kibitz.compiler.rewriting.narration import is_narration, unspoken
from kibitz.compiler.rewriting.routines import Closure, received
from kibitz.compiler.rewriting.sugar import Role, Source
from kibitz.compiler.rewriting.variables import Variables
from kibitz.compiler.shapes import (
    FLAG,
    NOTHING,
    STATIC,
    UNKNOWN,
    UNREACHED,
    Form,
    Table,
    Value,
    meaning,
    required,
)
from kibitz.engine import limits
from kibitz.engine.checks import is_refusal
from kibitz.engine.kinds import Choice, Kind
from kibitz.engine.syntax import outer_names

_MOST_PASSES = 30
_INSTEAD = {
    ast.Try: "`try` can't be compiled; test the condition with `if`",
    ast.With: "`with` can't be compiled, but for `with unseen(...):`",
    ast.Match: "this pattern can't be compiled; name each attribute, or use `if`",
    ast.Global: "a global can't change; keep it in a field",
    ast.Nonlocal: "`nonlocal` can't be compiled; return the new value",
    ast.Import: "import at the top of the file",
    ast.ImportFrom: "import at the top of the file",
    ast.ClassDef: "define a class at the top of the file",
}


@dataclass
class Learned:
    """What one pass over a function finds out, and the next needs from its first line."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    returns: Kind = UNKNOWN
    changes: bool = False
    changing_loops: set[ast.stmt] = field(default_factory=set)


def rewrite(
    linker: Linker, source: Source, arguments: Mapping[str, Value], caller: Place, learned: Learned
) -> str:
    """The function over flat memory, from its parameters on."""
    variables = Variables(source.tree, list(arguments))
    for _ in range(_MOST_PASSES):
        before = [*map(copy.copy, (*vars(learned).values(), linker.contents))]
        frame = _Pass(linker, source, variables, learned, caller)
        parameters = frame.run(arguments)
        if before == [*vars(learned).values(), linker.contents]:
            break
    else:
        raise frame.error(f"the variables of {source.tree.name}() keep changing their kind")
    if frame.errors:
        raise frame.errors[0]
    return f"({', '.join(['m', *parameters])}):\n{frame.text}"


class _Pass(Frame):
    def __init__(
        self, linker: Linker, source: Source, variables: Variables, learned: Learned, caller: Place
    ) -> None:
        super().__init__(linker, source.function, read_only=source.read_only)
        self.errors: list[CompileError] = []
        self._source, self._variables, self._learned = source, variables, learned
        self._outer = outer_names(source.function)
        self._doubtful = sorted({variables.of[node] for node in variables.doubtful})
        self._aliases: dict[str, Value] = {}  # variables that exist only in Python
        self._assigned_at: dict[str, int] = {}  # by the count of changes
        self._borrowed = source.function.__module__ == library.__name__
        self._node: ast.AST = source.tree
        self._identity: object = None
        self._lists_made: Counter[ast.AST] = Counter()
        self._loops: list[str | None] = []  # what each open loop's `break` must set
        self._live = True  # whether anything runs here
        if self._borrowed:
            self.place = caller

    def run(self, arguments: Mapping[str, Value]) -> list[str]:
        """Emit the function, and give its parameters."""
        parameters: list[str] = []

        def parameter(value: Value) -> Value:
            parameters.append(f"a{len(parameters)}")
            return Value(parameters[-1], value.kind)

        for name in self._doubtful:
            zero = self.zero(self._learned.kinds.get(name, UNKNOWN))
            self.emit(f"{name}, has_{name} = {zero}, False")
        self._identity = self.place, repr([value.kind for value in arguments.values()])
        for name, value in arguments.items():
            value = received(value, parameter)
            with self._patiently():
                self._assign_variable(name, name, value)
        self._block(self._source.tree.body)
        self.emit(f"return {self.zero(self._learned.returns)}")  # never reached, but it has a type
        self._learned.changes = self.changes > 0
        if self._source.role is Role.GENERATOR and self.changes:
            self.errors.append(self.error("a generator must not change the game; return a list"))
        return parameters

    def value(self, node: ast.expr) -> Value:
        with self._at(node):
            value = evaluate(self, node)
            return replace(value, kind=self.current(value.kind))

    def test(self, node: ast.expr) -> str:
        with self._at(node), self._patiently():
            return condition(self, node)
        return "(True)"

    def origin(self) -> object:
        self._lists_made[self._node] += 1
        return self._identity, self._node, self._lists_made[self._node]

    @contextmanager
    def _at(self, node: ast.AST) -> Iterator[None]:
        outer = self.place, self._node
        if hasattr(node, "lineno"):  # a tree that was made along the way has none
            self._node = node
            if not self._borrowed:
                self.place = self.place._replace(line=node.lineno)
        try:
            yield
        except (CompileError, CompilerBug, RecursionError):
            raise
        except Exception as error:
            raise CompilerBug(f"{Path(self.place.file).name}, line {self.place.line}") from error
        finally:
            self.place, self._node = outer

    @contextmanager
    def _patiently(self) -> Iterator[None]:
        """Go on after an error: a later line may teach the kind that this one lacked."""
        try:
            yield
        except CompileError as error:
            self.errors.append(error)

    # Variables

    def variable(self, name: ast.Name) -> Value | None:
        if name in self._variables.of:
            return self._local(name)
        for scope in reversed(self.scopes):
            if name.id in scope:
                return scope[name.id]
        function, tree = self._source[:2]
        if name.id == tree.name != function.__name__:  # an inner function that calls itself
            return Closure(function, self._source.written).here(self, tree)
        return self.constant(self._outer[name.id]) if name.id in self._outer else None

    def peek(self, name: ast.Name) -> Value | None:
        if variable := self._variables.of.get(name):
            kind = self.current(self._learned.kinds.get(variable, UNKNOWN))
            return self._aliases.get(variable, Value("", kind))
        if name.id == self._source.tree.name != self.function.__name__:
            return Value("", STATIC, Closure(self.function, self._source.written))
        return next((scope[name.id] for scope in self.scopes[::-1] if name.id in scope), None)

    def _local(self, node: ast.Name) -> Value:
        name = self._variables.of[node]
        if name in self._aliases:
            alias = self._aliases[name]
            return alias.constant.here(self) if isinstance(alias.constant, Closure) else alias
        if node in self._variables.doubtful:
            self.ensure(f"has_{name}", c.UNBOUND)
        kind = self._learned.kinds.get(name, UNKNOWN)
        if type(kind) is Choice and len(kind.values) == 1:
            return Value(name, kind, meaning(kind.values[0]))
        table = required(kind)
        if isinstance(table, Table) and table.form is Form.STREAM:
            if name not in self._variables.read_once:
                raise self.error(f"`{node.id}` can be gone through only once; make it a list(...)")
            table = replace(table, stale=True)
        if getattr(table, "stale", False) and self._assigned_at.get(name) != self.changes:
            why = "would follow the changes made since it was assigned"
            raise self.error(f"`{node.id}` {why}; make it a list(...), or assign it again")
        return UNREACHED if kind == UNKNOWN else Value(name, self.current(kind))

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._assign_variable(target, name, value)
            case ast.Tuple(targets) | ast.List(targets):
                for one, part in unpack(self, value, targets):
                    self.assign(one, part)
            case ast.Attribute(owner, name):
                assignments.assign_field(self, self.value(owner), name, value)
            case ast.Subscript(owner, index):
                assignments.assign_item(self, self.value(owner), index, value)

    def _assign_variable(self, node: object, spelt: str, value: Value) -> None:
        name, kinds = self._variables.of[node], self._learned.kinds
        if value.kind == STATIC:
            if self._variables.writes[name] > 1:
                raise self.error(f"`{spelt}` names a function, so assign it only once")
            self._aliases[name] = value
            return
        kinds[name] = self._unified(kinds.get(name, UNKNOWN), value.kind, f"`{spelt}`")
        self.emit(f"{name} = {converted(self, value, kinds[name])}")
        self._assigned_at[name] = self.changes
        if name in self._doubtful:
            self.emit(f"has_{name} = True")

    def _unified(self, one: Kind, other: Kind, what: str) -> Kind:
        kind = unified(self, one, other)
        if kind is None:
            raise self.clash(one, other, what)
        return kind

    # Statements

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self._live:
                with self._patiently(), self._at(statement):
                    self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        target: ast.expr
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(ast.Attribute() as value) if callable(self.value(value).constant):
                raise self.error(f"this does nothing; to call it, write {ast.unparse(value)}()")
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Name() as target], ast.Lambda() as function):
                self.assign(target, Value("", STATIC, Closure(self.function, function)))
            case ast.Assign(targets, value):
                result = self.kept(self.value(value))
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.kept(self.value(value)))
            case ast.AugAssign(target, op, value):
                assignments.update(self, target, op, value)
            case ast.Delete(targets):
                for target in targets:
                    assignments.delete(self, target)
            case ast.FunctionDef(name, decorator_list=[]):
                self._assign_variable(node, name, Value("", STATIC, Closure(self.function, node)))
            case ast.If() if is_narration(self, node):
                pass
            case ast.If():
                self._branch(node)
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case ast.Break() | ast.Continue():
                if isinstance(node, ast.Break) and self._loops[-1]:
                    self.emit(f"{self._loops[-1]} = True")
                self.emit(type(node).__name__.lower())
                self._live = False
            case ast.Return(value):
                self._live = False
                self._return(self.value(value) if value else self.constant(None))
            case ast.Assert(test):
                self.ensure(self.test(test), c.RAISED)
            case ast.Raise():
                self._raise(node)
            case _:
                raise self.error(_INSTEAD.get(type(node), "this statement can't be compiled"))

    def _branch(self, node: ast.If) -> None:
        """An `elif` is emitted beside its `if`, so that a long chain does not nest deeply."""
        goes_on, open_still = False, self.temp("True")
        rest: Sequence[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(arm := rest[0], ast.If):
            with self.block(f"if {open_still}") if arm is not node else nullcontext():
                test = self.test(arm.test)
                if test != "False":
                    with self.block(f"if {test}"):
                        self.emit(f"{open_still} = False")
                        self._block(arm.body)
                    goes_on, self._live = goes_on or self._live, test != "True"
            rest = arm.orelse if self._live else []
        if rest:
            with self.block(f"if {open_still}"):
                self._block(rest)
        self._live |= goes_on

    def _while(self, node: ast.While) -> None:
        laps = self.temp("0")

        def enter() -> None:
            with self.block(f"if not {self.test(node.test)}"):
                self.emit("break")
            self.emit(f"{laps} = {laps} + 1")
            self.ensure(f"{laps} <= {limits.LAPS}", c.LOOPING)

        with self.block("while True"):
            self._lap(node, enter, None)
        endless = isinstance(node.test, ast.Constant) and node.test.value
        self._live = not endless or any(isinstance(part, ast.Break) for part in ast.walk(node))
        returns = any(isinstance(part, ast.Return) for part in ast.walk(node))
        if self._source.role is Role.GENERATOR and not (self._live or returns):
            raise self.error("a generator must come to an end; loop over a range(...)")

    def _for(self, node: ast.For) -> None:
        stop = self.temp("False") if isinstance(node.iter, ast.GeneratorExp) else None
        source = node.iter
        if isinstance(source, ast.ListComp):  # it is made whole before the loop begins
            source = ast.copy_location(ast.List([ast.Starred(source)]), source)

        def body(item: Value) -> None:
            self._lap(node, lambda: self.assign(node.target, item), stop)

        each(self, source, body, stop)

    def _lap(self, node: ast.For | ast.While, enter: Callable[[], None], stop: str | None) -> None:
        self.changes += node in self._learned.changing_loops  # in the lap before
        changes = self.changes
        self._loops.append(stop)
        with self._patiently():
            enter()
        self._block(node.body)
        self._loops.pop()
        self._live = True
        if self.changes > changes:
            self._learned.changing_loops.add(node)

    def _return(self, value: Value) -> None:
        role, learned = self._source.role, self._learned
        if role in (Role.CHECK, Role.APPLY):
            value = self.constant(True)
        elif isinstance(value.kind, Table) and role is Role.GENERATOR:
            value = formed(replace(value, kind=replace(value.kind, stale=True)), Form.STREAM)
        some_none = NOTHING in (learned.returns, value.kind)
        what = "a result, counting paths that end with no `return`," if some_none else "a result"
        learned.returns = self._unified(learned.returns, value.kind, what)
        self.emit(f"return {converted(self, value, learned.returns)}")

    def _raise(self, node: ast.Raise) -> None:
        self._live = False
        if not is_refusal(node):
            self.ensure("False", c.RAISED)
            self.emit(f"return {self.zero(self._learned.returns)}")
        elif self._source.role is Role.CHECK:
            unspoken(self, *(node.exc.args if isinstance(node.exc, ast.Call) else ()))
            self._learned.returns = FLAG
            self.emit("return 0")
        else:
            raise self.error("raise IllegalMove in the move's own method, not in a helper")
