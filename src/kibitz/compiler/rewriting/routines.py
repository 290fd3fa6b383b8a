"""Calling a function that is written in Python: the designer's, or one from `library`."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.sugar import Role, Source, inner_source, source_of
from kibitz.compiler.rewriting.variables import free_in
from kibitz.compiler.shapes import STATIC, Value
from kibitz.engine.errors import RulesError
from kibitz.engine.syntax import outer_names


@dataclass(frozen=True, eq=False)
class Closure:
    """A lambda or an inner function. What it uses from around it is passed as more arguments."""

    function: FunctionType  # the one that makes it
    node: ast.FunctionDef | ast.Lambda
    captured: Mapping[str, Value] | None = None  # as they are where it is called or passed on

    def here(self, f: Frame, own_tree: ast.AST | None = None) -> Value:
        """From within itself, its names are those of the tree that is being rewritten."""
        captured = self.captured
        if captured is None:
            found = {name.id: f.variable(name) for name in free_in(own_tree or self.node)}
            outer = outer_names(self.function)  # which it can find for itself
            captured = {
                name: value
                for name, value in found.items()
                if value and not (name in outer and value.constant is outer[name])
            }
        return Value("", STATIC, replace(self, captured=captured))


def passed(value: Value) -> Iterator[Value]:
    """What an argument comes to at run time."""
    if isinstance(value.constant, Closure):
        for inner in (value.constant.captured or {}).values():
            yield from passed(inner)
    elif value.kind != STATIC:
        yield value


def received(value: Value, take: Callable[[Value], Value]) -> Value:
    """An argument as its function has it, given what to make of each thing that is `passed`."""
    if isinstance(closure := value.constant, Closure):
        captured = {name: received(v, take) for name, v in (closure.captured or {}).items()}
        return Value("", STATIC, replace(closure, captured=captured))
    return value if value.kind == STATIC else take(value)


def signature_of(value: Value) -> object:
    """What a function's rewriting depends on, of an argument."""
    if isinstance(closure := value.constant, Closure):
        return closure.node, *map(signature_of, (closure.captured or {}).values())
    return value.constant if value.kind == STATIC else value.kind


def is_designers(function: object) -> bool:
    if not isinstance(function, FunctionType):
        return False
    module = function.__module__ or ""
    foreign = module.partition(".")[0] in {*sys.stdlib_module_names, "numpy"}
    return not foreign and not module.startswith("kibitz.engine")


def call(f: Frame, function: Any, *arguments: Value, **keywords: Value) -> Value:
    return call_rule(f, function, arguments, keywords)


def call_rule(
    f: Frame,
    function: FunctionType | Closure,
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
    role: Role = Role.HELPER,
) -> Value:
    """The function is rewritten for these kinds of argument."""
    try:
        source, signature = _read(function, role)
        given = signature.bind(*arguments, **keywords).arguments
    except (TypeError, RulesError) as error:
        name = function.__name__ if isinstance(function, FunctionType) else "this function"
        raise f.error(f"{name}(): {error}") from None
    values = dict(function.captured or {}) if isinstance(function, Closure) else {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            values[name] = f.tuple_of(given.get(name, ()))
        elif parameter.kind is parameter.VAR_KEYWORD:
            raise f.error(f"{source.tree.name}() takes **{name}; name each argument instead")
        else:
            values[name] = given[name] if name in given else f.constant(parameter.default)
    return _call_source(f, source._replace(read_only=f.read_only), values)


def _call_source(f: Frame, source: Source, values: Mapping[str, Value]) -> Value:
    values = {name: received(v, lambda one: _current(f, one)) for name, v in values.items()}
    routine = f.linker.routine(source, values, f.place)
    codes = "".join(f", {f.held(one)}" for value in values.values() for one in passed(value))
    f.changes += routine.changes
    if routine.recursive:
        f.emit(f"m[{c.DEPTH}] += 1")
        f.ensure(f"m[{c.DEPTH}] <= {c.DEEPEST}", c.TOO_DEEP)
    result = Value(f.temp(f"{routine.name}(m{codes})"), f.current(routine.returns))
    if routine.recursive:
        f.emit(f"m[{c.DEPTH}] -= 1")
    return result


def _current(f: Frame, value: Value) -> Value:
    return replace(value, kind=f.current(value.kind))


def _read(function: FunctionType | Closure, role: Role) -> tuple[Source, inspect.Signature]:
    if isinstance(function, FunctionType):
        return source_of(function, role), inspect.signature(function, follow_wrapped=False)
    listed = function.node.args
    if listed.vararg or listed.kwarg or listed.kwonlyargs:
        raise TypeError("an inner function takes plain arguments; make it a method")
    kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    defaults = [node.value if isinstance(node, ast.Constant) else empty for node in listed.defaults]
    names = [one.arg for one in listed.posonlyargs + listed.args]
    pairs = zip(names, [empty] * (len(names) - len(defaults)) + defaults, strict=True)
    parameters = [inspect.Parameter(name, kind, default=default) for name, default in pairs]
    return inner_source(function.function, function.node), inspect.Signature(parameters)
