"""Translating a function statement by statement, in passes, until its types stop widening."""

import ast
import copy
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from kibitz.compiler import cells as c
from kibitz.compiler.bugs import CompilerBug
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import FunctionSource, Role
from kibitz.compiler.frontend.analysis.variables import Variables
from kibitz.compiler.frontend.emit.access import tuple_items
from kibitz.compiler.frontend.emit.branches import convert
from kibitz.compiler.frontend.emit.cursors import emit_loop
from kibitz.compiler.frontend.emit.emitter import (
    CompileError,
    ProgramContext,
    RulesLine,
    is_library,
)
from kibitz.compiler.frontend.emit.invocation import Closure, map_runtime_values, runtime_values
from kibitz.compiler.frontend.emit.loops import cursor_for, for_each
from kibitz.compiler.frontend.emit.narration import emit_effects, is_narration
from kibitz.compiler.frontend.library.unseen_blocks import WITH_REFUSAL
from kibitz.compiler.frontend.syntax import assignments
from kibitz.compiler.frontend.syntax.expressions import condition, evaluate
from kibitz.compiler.frontend.syntax.names import Inferred, VariableEmitter
from kibitz.compiler.frontend.types import Test, Value
from kibitz.engine.analysis.preconditions import is_refusal
from kibitz.engine.analysis.source import outer_names
from kibitz.engine.errors import RulesError

_MAX_PASSES = 30
_REFUSALS = {
    ast.Try: "`try` can't be compiled; test the condition with `if`",
    ast.With: WITH_REFUSAL,
    ast.Match: "this pattern can't be compiled; name each attribute, or use `if`",
    ast.FunctionDef: "an inner function can't have a decorator; move it to the top of the file",
    ast.Global: "a global can't change; keep it in a field",
    ast.Nonlocal: "`nonlocal` can't be compiled; return the new value",
    ast.Import: "import at the top of the file",
    ast.ImportFrom: "import at the top of the file",
    ast.ClassDef: "define a class at the top of the file",
}


def translate_function(
    program: ProgramContext,
    source: FunctionSource,
    arguments: Mapping[str, Value],
    caller: RulesLine,
    inferred: Inferred,
) -> tuple[str, bool]:
    """Return the kernel's source from its parameters on, and whether it charges fuel."""
    variables = Variables(source.tree, list(arguments), outer_names(source.function))
    for _ in range(_MAX_PASSES):
        before = [*map(copy.copy, (*vars(inferred).values(), program.item_types))]
        emitter = _StatementEmitter(program, source, variables, inferred, caller)
        parameters = emitter.run(arguments)
        if before == [*vars(inferred).values(), program.item_types]:
            break
    else:
        raise emitter.error(
            f"the variables of {source.tree.name}() keep changing their kind; use a name for each"
        )
    if emitter.errors:
        raise emitter.errors[0]
    return f"({', '.join(['m', *parameters])}):\n{emitter.text}", emitter.uses_fuel


class _StatementEmitter(VariableEmitter):
    def __init__(
        self,
        program: ProgramContext,
        source: FunctionSource,
        variables: Variables,
        inferred: Inferred,
        caller: RulesLine,
    ) -> None:
        super().__init__(program, source, variables, inferred)
        self.errors: list[CompileError] = []
        self._before_first_loop = source.role is Role.ITERATOR
        self._in_library = is_library(source.function)
        self._node: ast.AST = source.tree
        self._identity: object = None
        self._lists_made: Counter[ast.AST] = Counter()
        self._loops: list[str | None] = []  # for each open loop, the variable that `break` sets
        self._reachable = True
        if self._in_library:
            self.location = caller

    def run(self, arguments: Mapping[str, Value]) -> list[str]:
        """Emit the function's body, and return the names of its parameters."""
        inferred, role, names = self._inferred, self._source.role, itertools.count()
        parts = [one for value in arguments.values() for one in runtime_values(value)]
        parameters = [f"a{index}" for index in range(len(parts))]
        if role.is_generator:  # See backend/generator_lowering.py.
            given = tuple_items(
                self, Value("~state", t.TupleType(tuple(one.type for one in parts)))
            )
            for name, value in zip(parameters, given, strict=True):
                self.emit(f"{name} = {value.code}")
            self.emit(f"state = new_generator(m, SAVED_CELLS, {self.site()})")
            parameters = ["state"]
            if inferred.returns == t.UNKNOWN:
                inferred.returns = t.IteratorType(t.UNKNOWN)
        self._declare()
        self._identity = self.location, repr([value.type for value in arguments.values()])
        for name, value in arguments.items():
            value = map_runtime_values(value, lambda one: Value(f"a{next(names)}", one.type))
            with self._collecting_errors():
                self._assign_variable(name, name, value)
        if role is Role.GENERATOR:
            self.emit("yield state")
        self._block(self._source.tree.body)
        # Unreachable, but lowering needs its type.
        self.emit(f"return {self.zero(inferred.returns)}")
        inferred.changes_game = self.change_count > 0 and not role.is_generator
        inferred.has_loops = self.loop_count > 0
        return parameters

    def value(self, node: ast.expr) -> Value:
        with self._at(node):
            value = evaluate(self, node)
            return replace(value, type=self.resolve_type(value.type))

    def test(self, node: ast.expr) -> Test:
        with self._at(node), self._collecting_errors():
            return condition(self, node)
        return "True"  # After an error this is not a bool, so both branches are translated.

    def list_origin(self) -> object:
        self._lists_made[self._node] += 1
        return self._identity, self._node, self._lists_made[self._node]

    @contextmanager
    def _at(self, node: ast.AST) -> Iterator[None]:
        outer = self.location, self._node
        if hasattr(node, "lineno"):  # A synthesised node has no line.
            self._node = node
            if not self._in_library:
                self.location = self.location._replace(line=node.lineno)
        try:
            yield
        except (CompileError, CompilerBug, RecursionError):
            raise
        except RulesError as error:  # It is about a constant that can't be compiled.
            raise self.error(str(error)) from None
        except Exception as error:
            raise CompilerBug(
                f"{Path(self.location.file).name}, line {self.location.line}"
            ) from error
        finally:
            self.location, self._node = outer

    @contextmanager
    def _collecting_errors(self) -> Iterator[None]:
        """Go on after an error, since a later line may supply the type that this one lacked."""
        try:
            yield
        except CompileError as error:
            self.errors.append(error)

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self._reachable:
                with self._collecting_errors(), self._at(statement):
                    self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        target: ast.expr
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(ast.Attribute() as value) if callable(self.value(value).constant):
                raise self.error(f"this does nothing; to call it, write {ast.unparse(value)}()")
            case ast.Expr(ast.Yield(value)):
                self._yield(self.value(value) if value else self.constant(None))
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Name() as target], ast.Lambda() as function):
                self.assign(target, Value("", t.STATIC, Closure.create(self, function)))
            case ast.Assign(targets, value):
                result = self.snapshot(self.value(value))
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.snapshot(self.value(value)))
            case ast.AugAssign(target, op, value):
                assignments.augmented_assign(self, target, op, value)
            case ast.Delete(targets):
                for target in targets:
                    assignments.delete(self, target)
            case ast.FunctionDef(name, decorator_list=[]):
                self._assign_variable(node, name, Value("", t.STATIC, Closure.create(self, node)))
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
                self._reachable = False
            case ast.Return(value):
                self._reachable = False
                self._return(self.value(value) if value else self.constant(None))
            case ast.Assert(test):
                self.ensure(self.test(test), c.RAISED)
            case ast.Raise():
                self._raise(node)
            case _:
                raise self.error(
                    _REFUSALS.get(
                        type(node),
                        "this statement can't be compiled; docs/compiling.md lists what can",
                    )
                )

    def _branch(self, node: ast.If) -> None:
        """An `elif` is emitted beside its `if`, so that a long chain does not nest deeply."""
        falls_through, unmatched = False, self.temp(True)
        rest: Sequence[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(arm := rest[0], ast.If):
            with self.block(f"if {unmatched}") if arm is not node else nullcontext():
                test = self.test(arm.test)
                if test is not False:
                    with self.block(f"if {test}" if node.orelse else f"if eagerly({test})"):
                        self.emit(f"{unmatched} = False")
                        self._block(arm.body)
                    falls_through = falls_through or self._reachable
                    self._reachable = test is not True
            rest = arm.orelse if self._reachable else []
        if rest:
            with self.block(f"if {unmatched}"):
                self._block(rest)
        self._reachable |= falls_through

    def _while(self, node: ast.While) -> None:
        def enter() -> None:
            with self.block(f"if not {self.test(node.test)}"):
                self.emit("break")
            self.charge_step()

        with self.block("while True"):
            self._loop_body(node, enter, None)
        endless = isinstance(node.test, ast.Constant) and node.test.value
        self._reachable = not endless or any(isinstance(part, ast.Break) for part in ast.walk(node))

    def _for(self, node: ast.For) -> None:
        stop = self.temp(False) if isinstance(node.iter, ast.GeneratorExp) else None

        def body(item: Value) -> None:
            self._loop_body(node, lambda: self.assign(node.target, item), stop)

        if not self._before_first_loop:
            for_each(self, node.iter, body, stop)
            return
        self._before_first_loop, items = False, cursor_for(self, node.iter)
        self._pause()
        emit_loop(self, items, body)

    def _loop_body(
        self, node: ast.For | ast.While, enter: Callable[[], None], stop: str | None
    ) -> None:
        self._loops.append(stop)
        with self._collecting_errors():
            enter()
        self._block(node.body)
        self._loops.pop()
        self._reachable = True

    def _yield(self, value: Value) -> None:
        stream = self._inferred.returns
        assert isinstance(stream, t.IteratorType)
        item = self._common_type(stream.item, value.type, "what a generator yields")
        self._inferred.returns = t.IteratorType(item)
        self.store(f"state + {c.YIELDED}", Value(convert(self, value, item), item))
        self._pause()

    def _pause(self) -> None:
        self.emit("yield state")
        self.change_count += 1  # The code that takes the item may change the game.

    def _return(self, value: Value) -> None:
        role, inferred = self._source.role, self._inferred
        if role.is_generator:
            self.emit("return 0")
            return
        if role in (Role.CHECK, Role.APPLY):
            value = self.constant(True)
        some_none = t.NONE_TYPE in (inferred.returns, value.type)
        what = "a result, counting paths that end with no `return`," if some_none else "a result"
        inferred.returns = self._common_type(inferred.returns, value.type, what)
        self.emit(f"return {convert(self, value, inferred.returns)}")

    def _raise(self, node: ast.Raise) -> None:
        self._reachable = False
        if not is_refusal(node):
            self.ensure(False, c.RAISED)
            self.emit(f"return {self.zero(self._inferred.returns)}")
        elif self._source.role is Role.CHECK:
            emit_effects(self, *(node.exc.args if isinstance(node.exc, ast.Call) else ()))
            self._inferred.returns = t.BOOL
            self.emit("return 0")
        else:
            raise self.error("raise IllegalMove in the move's own method, not in a helper")
