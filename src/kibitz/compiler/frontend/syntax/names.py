"""Reading and assigning the variables of a function in the rules."""

import ast
from dataclasses import dataclass, field

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import FunctionSource
from kibitz.compiler.frontend.analysis.variables import Variables
from kibitz.compiler.frontend.emit.branches import common_type, convert
from kibitz.compiler.frontend.emit.emitter import Emitter, ProgramContext
from kibitz.compiler.frontend.emit.invocation import Closure
from kibitz.compiler.frontend.emit.lookup_tables import load
from kibitz.compiler.frontend.emit.loops import unpack
from kibitz.compiler.frontend.syntax import assignments
from kibitz.compiler.frontend.types import Value
from kibitz.engine.analysis.source import outer_names
from kibitz.engine.model.types import ChoiceType, ValueType


@dataclass
class Inferred:
    """What one pass over a function infers, and the next pass needs from its first line."""

    types: dict[str, ValueType] = field(default_factory=dict)
    returns: ValueType = t.UNKNOWN
    changes_game: bool = False
    has_loops: bool = False
    boxed: set[str] = field(default_factory=set)


class VariableEmitter(Emitter):
    def __init__(
        self,
        program: ProgramContext,
        source: FunctionSource,
        variables: Variables,
        inferred: Inferred,
    ) -> None:
        super().__init__(program, source.function, read_only=source.read_only)
        self._source, self._variables, self._inferred = source, variables, inferred
        self._outer = outer_names(source.function)
        self._maybe_unbound = sorted({variables.name_of[node] for node in variables.maybe_unbound})
        self._aliases: dict[str, Value] = {}  # the variables that name functions, and have no cell
        self._boxed = sorted(inferred.boxed)

    def _declare(self) -> None:
        """Emit what some variables need before their first assignment."""
        for name in self._maybe_unbound:
            zero = self.zero(self._inferred.types.get(name, t.UNKNOWN))
            self.emit(f"{name}, has_{name} = {zero}, False")
        for name in self._boxed:
            self.emit(f"box_{name} = {self.new_box(self._inferred.types.get(name, t.UNKNOWN))}")

    def variable(self, name: ast.Name) -> Value | None:
        if name in self._variables.name_of:
            return self._local(name)
        for scope in reversed(self.scopes):
            if name.id in scope:
                return scope[name.id]
        function, tree = self._source[:2]
        if name.id == tree.name and self._source.is_inner:  # The function calls itself.
            return Closure(function, self._source.original).bind_captures(self, tree)
        return self.constant(self._outer[name.id]) if name.id in self._outer else None

    def captured(self, name: ast.Name) -> Value | None:
        variables = self._variables
        variable = variables.name_of.get(name)
        if variable is None:
            scope = next((scope for scope in self.scopes[::-1] if name.id in scope), None)
            return (
                scope.boxed(name.id)
                if scope and name in variables.read_later
                else self.variable(name)
            )
        typ = self.resolve_type(self._inferred.types.get(variable, t.UNKNOWN))
        if isinstance(typ, t.BoxType):
            return Value(variable, typ)
        if variable in self._aliases or not (
            name in variables.read_later or name in variables.maybe_unbound
        ):
            return self._local(name)
        self._inferred.boxed.add(variable)
        return Value(f"box_{variable}", t.BoxType(typ))

    def peek(self, name: ast.Name) -> Value | None:
        if variable := self._variables.name_of.get(name):
            typ = self.resolve_type(self._inferred.types.get(variable, t.UNKNOWN))
            return self._aliases.get(variable, Value("", typ))
        if name.id == self._source.tree.name and self._source.is_inner:
            return Value("", t.STATIC, Closure(self.function, self._source.original))
        return next((scope[name.id] for scope in self.scopes[::-1] if name.id in scope), None)

    def _local(self, node: ast.Name) -> Value:
        name = self._variables.name_of[node]
        if name in self._aliases:
            return self._alias(self._aliases[name])
        if node in self._variables.maybe_unbound:
            self.ensure(f"has_{name}", c.UNBOUND)
        code, typ = name, self.resolve_type(self._inferred.types.get(name, t.UNKNOWN))
        if isinstance(typ, t.BoxType):
            self.ensure(f"m[{name}] != 0", c.UNBOUND)
            code, typ = load(self, f"{name} + {c.ITEMS}", typ.inner).code, typ.inner
        elif name in self._variables.walrus_targets and typ != t.UNKNOWN:
            code = self.temp(name)  # A `:=` further on in the expression must not alter it.
        if type(typ) is ChoiceType and len(typ.values) == 1:
            return Value(code, typ, t.from_symbol(typ.values[0]))
        return t.UNREACHED if typ == t.UNKNOWN else Value(code, typ)

    def _alias(self, value: Value) -> Value:
        """A named function can't see the names of a comprehension from which it is called."""
        scopes, self.scopes = self.scopes, []
        try:
            return (
                value.constant.bind_captures(self) if isinstance(value.constant, Closure) else value
            )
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

    def _assign_variable(self, node: object, written: str, value: Value) -> None:
        name, types = self._variables.name_of[node], self._inferred.types
        if value.type == t.STATIC:
            if self._variables.writes[name] > 1:
                raise self.error(f"`{written}` names a function; assign it only once")
            self._aliases[name] = value
            return
        types[name] = self._common_type(types.get(name, t.UNKNOWN), value.type, f"`{written}`")
        self.emit(f"{name} = {convert(self, value, types[name])}")
        if name in self._boxed:
            self.fill_box(f"box_{name}", Value(name, types[name]))
        if name in self._maybe_unbound:
            self.emit(f"has_{name} = True")

    def _common_type(self, one: ValueType, other: ValueType, what: str) -> ValueType:
        typ = common_type(self, one, other)
        if typ is None:
            raise self.type_clash(one, other, what)
        return typ
