"""Calling a function that is written in Python, either in the rules or in the prelude."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import FunctionSource, Role, inner_source, source_of
from kibitz.compiler.frontend.emit.emitter import Emitter, Specialisation
from kibitz.compiler.frontend.types import Value
from kibitz.engine.analysis.scopes import free_names
from kibitz.engine.analysis.source import VOCABULARY, outer_names
from kibitz.engine.errors import RulesError


@dataclass(frozen=True, eq=False)
class Closure:
    """A lambda or an inner function. The variables that it captures become extra arguments."""

    function: FunctionType  # the function that contains it
    node: ast.FunctionDef | ast.Lambda
    captured: Mapping[str, Value] | None = None  # their values where it is called or passed on
    defaults: Mapping[str, Value] = field(default_factory=dict)  # keyed by `name=`

    @classmethod
    def create(cls, f: Emitter, node: ast.FunctionDef | ast.Lambda) -> Closure:
        defaults = {
            f"{name}=": f.snapshot(f.value(default))
            for name, default in _defaults(node).items()
            if not isinstance(default, ast.Constant)
        }
        return cls(f.function, node, None, defaults)

    def bind_captures(self, f: Emitter, own_tree: ast.AST | None = None) -> Value:
        """Look up what it captures. A recursive call passes the tree being translated."""
        captured = self.captured
        if captured is None:
            found = {name.id: f.captured(name) for name in free_names(own_tree or self.node)}
            outer = outer_names(self.function)  # It can find these names for itself.
            captured = {
                name: value
                for name, value in found.items()
                if value and not (name in outer and value.constant is outer[name])
            } | dict(self.defaults)
        return Value("", t.STATIC, replace(self, captured=captured))


@dataclass(frozen=True, eq=False)
class PackedArguments:
    """`**keywords`, or `*arguments` that include the game, as a decorator passes them on."""

    captured: Mapping[str, Value]
    is_named: bool

    def __len__(self) -> int:
        return len(self.captured)


def runtime_values(value: Value) -> Iterator[Value]:
    """The values that are actually passed at run time for an argument."""
    if isinstance(value.constant, Closure | PackedArguments):
        for inner in (value.constant.captured or {}).values():
            yield from runtime_values(inner)
    elif value.type != t.STATIC:
        yield value


def map_runtime_values(value: Value, take: Callable[[Value], Value]) -> Value:
    """Rebuild an argument, replacing each of its `runtime_values` with what `take` returns."""
    if isinstance(group := value.constant, Closure | PackedArguments):
        captured = {name: map_runtime_values(v, take) for name, v in (group.captured or {}).items()}
        return Value("", t.STATIC, replace(group, captured=captured))
    return value if value.type == t.STATIC else take(value)


def specialisation_key(value: Value) -> object:
    """The part of an argument that affects how the function is translated."""
    if isinstance(group := value.constant, Closure | PackedArguments):
        parts = ((name, specialisation_key(part)) for name, part in (group.captured or {}).items())
        return group.node if isinstance(group, Closure) else group.is_named, *parts
    return value.constant if value.type == t.STATIC else value.type


def is_rules_function(function: object) -> bool:
    if not isinstance(function, FunctionType):
        return False
    module = function.__globals__.get("__name__", "")  # `wraps` changes its __module__.
    foreign = module.partition(".")[0] in {*sys.stdlib_module_names, "numpy"}
    return not foreign and not module.startswith(VOCABULARY)


def call(f: Emitter, function: Any, *arguments: Value, **keywords: Value) -> Value:
    return call_rule(f, function, arguments, keywords)


def call_rule(
    f: Emitter,
    function: Any,
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
    role: Role = Role.HELPER,
) -> Value:
    """Emit a call of the function, specialised for the types of these arguments."""
    if not isinstance(function, FunctionType | Closure):
        why = "a decorator here gives something other than a function, such as a cache"
        raise f.error(f"{why}; remove it")
    try:
        source, signature = _source_and_signature(function, role)
        given = signature.bind(*arguments, **keywords).arguments
    except (TypeError, RulesError) as error:
        name = function.__name__ if isinstance(function, FunctionType) else "this function"
        raise f.error(
            f"{name}(): {error}{'' if ';' in str(error) else '; check the call'}"
        ) from None
    captured = (function.captured or {}) if isinstance(function, Closure) else {}
    values = {name: value for name, value in captured.items() if not name.endswith("=")}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            values[name] = _pack_varargs(f, given.get(name, ()))
        elif parameter.kind is parameter.VAR_KEYWORD:
            values[name] = Value("", t.STATIC, PackedArguments(given.get(name, {}), is_named=True))
        elif name in given or parameter.default is not Closure:
            values[name] = given[name] if name in given else f.constant(parameter.default)
        elif f"{name}=" in captured:
            values[name] = captured[f"{name}="]
        else:
            raise f.error(f"a function that calls itself can't use this default; pass `{name}`")
    return _call_source(f, source._replace(read_only=f.read_only), values)


def _pack_varargs(f: Emitter, arguments: Sequence[Value]) -> Value:
    if all(argument.type != t.STATIC for argument in arguments):
        return f.tuple_of(arguments)
    numbered = {str(index): argument for index, argument in enumerate(arguments)}
    return Value("", t.STATIC, PackedArguments(numbered, is_named=False))


def _call_source(f: Emitter, source: FunctionSource, values: Mapping[str, Value]) -> Value:
    values = {
        name: map_runtime_values(v, lambda one: _with_current_type(f, one))
        for name, v in values.items()
    }
    callee = f.program.specialise(source, values, f.location)
    parts = [one for value in values.values() for one in runtime_values(value)]
    if source.role.is_generator:  # It takes the address of its arguments, inverted.
        parts = [Value(f"~{f.code_of(Value('', t.INT, parts=tuple(parts)))}", t.INT)]
    codes = "".join(f", {f.code_of(one)}" for one in parts)
    f.change_count += callee.changes_game
    f.loop_count += callee.has_loops
    if callee.recursive:
        f.charge_step()
        f.emit(f"m[{c.DEPTH}] += 1")
        f.ensure(f"m[{c.DEPTH}] <= {c.MAX_DEPTH}", c.TOO_DEEP)
    top = f.temp(f"m[{c.ARENA_TOP}]") if _keeps_no_list(callee, parts) else None
    result = Value(f.temp(f"{callee.name}(m{codes})"), f.resolve_type(callee.returns))
    if top:  # The memo of a cached function is the one list that any call might lengthen.
        f.emit(f"if m[{c.MEMO}] == 0: m[{c.ARENA_TOP}] = {top}")
    if callee.recursive:
        f.emit(f"m[{c.DEPTH}] -= 1")
    return result


def _keeps_no_list(callee: Specialisation, arguments: Sequence[Value]) -> bool:
    """Whether a call's lists can be freed after it, which keeps the arena's used part small."""
    if callee.changes_game or callee.recursive or not callee.has_loops:
        return False
    return all(map(t.is_scalar, [callee.returns, *(argument.type for argument in arguments)]))


def _with_current_type(f: Emitter, value: Value) -> Value:
    return replace(value, type=f.resolve_type(value.type))


def _source_and_signature(
    function: FunctionType | Closure, role: Role
) -> tuple[FunctionSource, inspect.Signature]:
    if isinstance(function, FunctionType):
        return source_of(function, role), inspect.signature(function, follow_wrapped=False)
    listed = function.node.args
    if listed.vararg or listed.kwarg or listed.kwonlyargs:
        raise TypeError("an inner function takes plain arguments; make it a method")
    positional, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    defaults = {  # The class `Closure` stands for a default that the closure holds.
        name: node.value if isinstance(node, ast.Constant) else Closure
        for name, node in _defaults(function.node).items()
    }
    names = [one.arg for one in listed.posonlyargs + listed.args]
    parameters = [
        inspect.Parameter(name, positional, default=defaults.get(name, empty)) for name in names
    ]
    return inner_source(function.function, function.node, role), inspect.Signature(parameters)


def _defaults(node: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr]:
    names = [one.arg for one in node.args.posonlyargs + node.args.args]
    return dict(zip(names[len(names) - len(node.args.defaults) :], node.args.defaults, strict=True))
