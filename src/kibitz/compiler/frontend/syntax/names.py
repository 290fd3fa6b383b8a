"""Reading and assigning the names in one of the designer's functions."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from kibitz.compiler import cells as c
from kibitz.compiler.frontend.analysis.desugar import FunctionSource
from kibitz.compiler.frontend.analysis.variables import Variables
from kibitz.compiler.frontend.emit.branches import common_type, convert
from kibitz.compiler.frontend.emit.emitter import Emitter, ProgramContext
from kibitz.compiler.frontend.emit.invocation import Closure
from kibitz.compiler.frontend.emit.lookup_tables import load
from kibitz.compiler.frontend.emit.loops import unpack
from kibitz.compiler.frontend.syntax import assignments
from kibitz.compiler.frontend.types import STATIC, UNKNOWN, UNREACHED, BoxType, Value, from_symbol
from kibitz.engine.analysis.source import outer_names
from kibitz.engine.model.types import ChoiceType, ValueType


@dataclass
class Inferred:
    """What one pass over a function finds out, and the next needs from its first line."""

    kinds: dict[str, ValueType] = field(default_factory=dict)
    returns: ValueType = UNKNOWN
    changes: bool = False
    labours: bool = False
    boxed: set[str] = field(default_factory=set)


class VariableEmitter(Emitter):
    def __init__(
        self,
        linker: ProgramContext,
        source: FunctionSource,
        variables: Variables,
        learned: Inferred,
    ) -> None:
        super().__init__(linker, source.function, read_only=source.read_only)
        self._source, self._variables, self._learned = source, variables, learned
        self._outer = outer_names(source.function)
        self._doubtful = sorted({variables.of[node] for node in variables.doubtful})
        self._aliases: dict[str, Value] = {}  # variables that exist only in Python
        self._boxed = sorted(learned.boxed)

    def _declare(self) -> None:
        """Emit what some variables need before their first assignment."""
        for name in self._doubtful:
            zero = self.zero(self._learned.kinds.get(name, UNKNOWN))
            self.emit(f"{name}, has_{name} = {zero}, False")
        for name in self._boxed:
            self.emit(f"box_{name} = {self.new_box(self._learned.kinds.get(name, UNKNOWN))}")

    def variable(self, name: ast.Name) -> Value | None:
        if name in self._variables.of:
            return self._local(name)
        for scope in reversed(self.scopes):
            if name.id in scope:
                return scope[name.id]
        function, tree = self._source[:2]
        if name.id == tree.name and self._source.is_inner:  # it calls itself
            return Closure(function, self._source.written).here(self, tree)
        return self.constant(self._outer[name.id]) if name.id in self._outer else None

    def captured(self, name: ast.Name) -> Value | None:
        variables = self._variables
        variable = variables.of.get(name)
        if variable is None:
            scope = next((scope for scope in self.scopes[::-1] if name.id in scope), None)
            return scope.boxed(name.id) if scope and name in variables.late else self.variable(name)
        kind = self.current(self._learned.kinds.get(variable, UNKNOWN))
        if isinstance(kind, BoxType):
            return Value(variable, kind)
        if variable in self._aliases or not (name in variables.late or name in variables.doubtful):
            return self._local(name)
        self._learned.boxed.add(variable)
        return Value(f"box_{variable}", BoxType(kind))

    def peek(self, name: ast.Name) -> Value | None:
        if variable := self._variables.of.get(name):
            kind = self.current(self._learned.kinds.get(variable, UNKNOWN))
            return self._aliases.get(variable, Value("", kind))
        if name.id == self._source.tree.name and self._source.is_inner:
            return Value("", STATIC, Closure(self.function, self._source.written))
        return next((scope[name.id] for scope in self.scopes[::-1] if name.id in scope), None)

    def _local(self, node: ast.Name) -> Value:
        name = self._variables.of[node]
        if name in self._aliases:
            return self._alias(self._aliases[name])
        if node in self._variables.doubtful:
            self.ensure(f"has_{name}", c.UNBOUND)
        code, kind = name, self.current(self._learned.kinds.get(name, UNKNOWN))
        if isinstance(kind, BoxType):
            self.ensure(f"m[{name}] != 0", c.UNBOUND)
            code, kind = load(self, f"{name} + {c.ITEMS}", kind.kind).code, kind.kind
        elif name in self._variables.assigned_midway and kind != UNKNOWN:
            code = self.temp(name)  # a `:=` further on in the expression must not alter it
        if type(kind) is ChoiceType and len(kind.values) == 1:
            return Value(code, kind, from_symbol(kind.values[0]))
        return UNREACHED if kind == UNKNOWN else Value(code, kind)

    def _alias(self, value: Value) -> Value:
        """A named function can't see the names of a comprehension from which it is called."""
        scopes, self.scopes = self.scopes, []
        try:
            return value.constant.here(self) if isinstance(value.constant, Closure) else value
        finally:
            self.scopes = scopes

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
                raise self.error(f"`{spelt}` names a function; assign it only once")
            self._aliases[name] = value
            return
        kinds[name] = self._unified(kinds.get(name, UNKNOWN), value.kind, f"`{spelt}`")
        self.emit(f"{name} = {convert(self, value, kinds[name])}")
        if name in self._boxed:
            self.fill_box(f"box_{name}", Value(name, kinds[name]))
        if name in self._doubtful:
            self.emit(f"has_{name} = True")

    def _unified(self, one: ValueType, other: ValueType, what: str) -> ValueType:
        kind = common_type(self, one, other)
        if kind is None:
            raise self.clash(one, other, what)
        return kind
