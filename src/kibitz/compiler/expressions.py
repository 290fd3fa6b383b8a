"""Rewriting expressions: names, attributes, items and calls."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler import vocabulary
from kibitz.compiler.access import (
    checked_index,
    is_sequence,
    length,
    load,
    look_up,
    number,
    present,
    read_field,
    read_item,
    truth,
)
from kibitz.compiler.frame import Frame
from kibitz.compiler.loops import Collector, collect, list_of, unpack, visit
from kibitz.compiler.operators import arithmetic, comparison
from kibitz.compiler.reducers import BUILT_INS
from kibitz.compiler.shapes import (
    CARDS,
    FLAG,
    HAND,
    INT,
    PILE,
    RANGE,
    STATIC,
    UNKNOWN,
    Table,
    TupleOf,
    Value,
    describe,
)
from kibitz.compiler.vocabulary import Bound
from kibitz.engine.kinds import Choice, Kind, ListOf, Maybe
from kibitz.engine.syntax import is_rule
from kibitz.engine.words import suggestion


class _Special(Enum):
    GAME = "the game"
    OPTIONS = "the options"


class _Parent(NamedTuple):
    """What `super()` gives."""

    child: type


GAME = Value("", STATIC, _Special.GAME)
_OPTIONS = Value("", STATIC, _Special.OPTIONS)

_GROWING = ("append", "extend")
_INSTEAD = {
    ast.Dict: "a dict can't be built here; make it a constant outside the class, or use a list",
    ast.DictComp: "a dict can't be built here; use a list",
    ast.Set: "a set can't be built here; use a tuple or a list, or Cards(...) for cards",
    ast.SetComp: "a set can't be built here; use a list, or Cards(...) for cards",
    ast.GeneratorExp: "a generator must be used at once; to keep its items, write [...]",
    ast.JoinedStr: "an f-string can go only straight into say(), tell(), end() or a prompt",
    ast.Lambda: "a lambda can be used only as the key of min(), max() or sorted()",
    ast.NamedExpr: "`:=` can't be compiled; assign on a line of its own",
    ast.Starred: "`*` can't unpack here; use + or a loop",
}


def evaluate(f: Frame, node: ast.expr) -> Value:
    match node:
        case ast.Constant(value):
            return f.constant(value)
        case ast.Name(name):
            found = f.variable(name)
            if found is None:
                raise f.error(f"`{name}` is not defined")
            return found
        case ast.Attribute(owner, name):
            return attribute(f, f.value(owner), name)
        case ast.Subscript(owner, ast.Slice() as part):
            return _slice(f, f.value(owner), part)
        case ast.Subscript(owner, index):
            return item(f, f.value(owner), f.value(index))
        case ast.Call():
            return _call(f, node)
        case ast.BinOp(left, op, right):
            return arithmetic(f, op, f.value(left), f.value(right))
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return f.constant(-value)
        case ast.UnaryOp(ast.Not()) | ast.Compare():
            return Value(f.test(node), FLAG)
        case ast.UnaryOp(op, operand):
            sign = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}[type(op)]
            return Value(f"({sign}{number(f, f.value(operand))})", INT)
        case ast.BoolOp(op, operands):
            return _short_circuit(f, op, operands)
        case ast.IfExp(test, yes, no):
            result, kind = f.name(), UNKNOWN
            for header, branch in ((f"if {f.test(test)}", yes), ("else", no)):
                with f.block(header):
                    kind = _assign(f, result, kind, f.value(branch))  # type: ignore[assignment]
            return Value(result, kind)
        case ast.Tuple([]):
            return f.constant(())
        case ast.Tuple(items):
            return f.tuple_of([f.value(one) for one in items])
        case ast.List(items):
            return list_of(f, [f.value(one) for one in items])
        case ast.ListComp():
            return collect(f, node)
    raise f.error(_INSTEAD.get(type(node), f"`{ast.unparse(node)}` can't be compiled"))


def condition(f: Frame, node: ast.expr) -> str:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return f"(not {f.test(operand)})"
        case ast.BoolOp(op, [first, *rest]):
            result = f.temp(f.test(first))
            for operand in rest:
                with f.block(f"if {'not ' if isinstance(op, ast.Or) else ''}{result}"):
                    f.emit(f"{result} = {f.test(operand)}")
            return result
        case ast.Compare(left, ops, operands):
            return _chain(f, f.value(left), ops, operands)
    return truth(f, f.value(node))


def _chain(f: Frame, left: Value, ops: Sequence[ast.cmpop], operands: Sequence[ast.expr]) -> str:
    right = f.value(operands[0])
    result = f.temp(comparison(f, ops[0], left, right))
    if ops[1:]:
        with f.block(f"if {result}"):
            f.emit(f"{result} = {_chain(f, right, ops[1:], operands[1:])}")
    return result


def _assign(f: Frame, result: str, kind: Kind, value: Value) -> Kind:
    f.emit(f"{result} = {f.held(value)}")
    return f.joined(kind, value.kind, "this value")


def _short_circuit(f: Frame, op: ast.boolop, operands: Sequence[ast.expr]) -> Value:
    first = f.value(operands[0])
    if not operands[1:]:
        return first
    result, kind = f.temp(f.held(first)), first.kind
    if isinstance(op, ast.Or) and isinstance(kind, Maybe):
        kind = kind.kind
    with f.block(f"if {'not ' if isinstance(op, ast.Or) else ''}{truth(f, first)}"):
        kind = _assign(f, result, kind, _short_circuit(f, op, operands[1:]))
    return Value(result, kind)


# Attributes and items


def attribute(f: Frame, owner: Value, name: str) -> Value:
    image = f.image
    if owner.constant is _Special.GAME:
        return _of_game(f, name)
    if owner.constant is _Special.OPTIONS:
        if name not in image.options:
            raise f.error(f"there is no option `{name}`.{suggestion(name, image.options)}")
        return load(f, str(image.options[name]), image.rules.options[name].kind)
    if isinstance(owner.constant, _Parent):
        order = image.rules.cls.__mro__
        parents = order[order.index(owner.constant.child) + 1 :]
        return _member(f, name, next((vars(p)[name] for p in parents if name in vars(p)), None))
    if owner.known and hasattr(owner.constant, name):
        return f.constant(getattr(owner.constant, name))
    if owner.kind == PILE and name == "top":
        f.ensure(f"m[{owner.code}] > 0", c.TOO_FEW_CARDS)
        return read_item(f, owner, f"(m[{owner.code}] - 1)")
    owner = present(f, owner)
    if isinstance(owner.kind, Choice):
        table = {one: getattr(one, name) for one in owner.kind.values if hasattr(one, name)}
        if any(map(callable, table.values())):
            raise f.error(f"a constant's method can't be compiled; make {name} a function")
        if table:
            return look_up(f, table, owner)
    what = getattr(owner.constant, "__name__", None) or describe(owner.kind)
    raise f.error(f"{what} has no `{name}`")


def _of_game(f: Frame, name: str) -> Value:
    image, rules = f.image, f.image.rules
    if name in rules.fields:
        return read_field(f, str(image.fields[name]), rules.fields[name].kind)
    if name == "options":
        return _OPTIONS
    if name in ("players", "seats"):
        players = load(f, str(c.PLAYERS), INT)
        return players if name == "players" else Value(f"(0, {players.code}, 1)", RANGE)
    return _member(f, name, inspect.getattr_static(rules.cls, name, None))


def _member(f: Frame, name: str, member: Any) -> Value:
    if member is None:
        known = [*f.image.rules.fields, *dir(f.image.rules.cls)]
        raise f.error(f"the game has no `{name}`.{suggestion(name, known)}")
    if isinstance(member, property) and isinstance(member.fget, FunctionType):
        return call_rule(f, member.fget, [GAME], {})
    if isinstance(member, FunctionType):
        return Value("", STATIC, Bound(member))
    return f.constant(member.__func__ if isinstance(member, staticmethod) else member)


def item(f: Frame, owner: Value, index: Value) -> Value:
    if owner.known and index.known:
        try:
            return f.constant(owner.constant[index.constant])
        except Exception as error:
            raise f.error(f"{type(error).__name__}: {error}") from None
    if isinstance(owner.constant, Mapping):
        return look_up(f, owner.constant, index)
    if isinstance(owner.kind, TupleOf):
        items = unpack(f, owner, len(owner.kind.items))
        if index.known and index.constant in range(-len(items), len(items)):
            return items[int(index.constant)]
        owner = list_of(f, items)
    if owner.kind == RANGE:
        owner = _listed(f, owner)
    if not is_sequence(owner.kind):
        hint = "; a hand has no order, so loop over it" if owner.kind in (HAND, CARDS) else ""
        raise f.error(f"{describe(owner.kind)} can't be indexed{hint}")
    return read_item(f, owner, checked_index(f, owner, index))


def _listed(f: Frame, value: Value) -> Value:
    result = Collector(f, length(f, value))
    visit(f, value, result.add)
    return result.finish()


def _slice(f: Frame, owner: Value, part: ast.Slice) -> Value:
    if owner.kind == RANGE:
        owner = _listed(f, owner)
    if ast.unparse(part) == "::-1" and is_sequence(owner.kind):
        result, index = Collector(f, length(f, owner)), f.name()
        with f.block(f"for {index} in range(m[{owner.code}] - 1, -1, -1)"):
            result.add(read_item(f, owner, index))
        return result.finish()
    if part.step or not is_sequence(owner.kind):
        raise f.error("only a list or a pile can be sliced, and with no step but [::-1]")
    count = length(f, owner)

    def bound(node: ast.expr | None, otherwise: str) -> str:
        at = number(f, f.value(node)) if node else otherwise
        return f.temp(f"max({at} + {count}, 0) if {at} < 0 else min({at}, {count})")

    start, stop = bound(part.lower, "0"), bound(part.upper, count)
    result, index = Collector(f, count), f.name()
    with f.block(f"for {index} in range({start}, {stop})"):
        result.add(read_item(f, owner, index))
    return result.finish()


# Calls


def _call(f: Frame, node: ast.Call) -> Value:
    if any(keyword.arg is None for keyword in node.keywords):
        raise f.error("`**` can't unpack here; name each argument")
    if isinstance(node.func, ast.Attribute):
        owner, name = f.value(node.func.value), node.func.attr
        if isinstance(owner.kind, Table | ListOf) and name in _GROWING:
            return _add_to_list(f, node, owner)
        if isinstance(owner.constant, Mapping) and name == "get" and node.args:
            key, *default = map(f.value, node.args)
            return look_up(f, owner.constant, key, (default or [f.constant(None)])[0])
        if isinstance(owner.constant, Mapping) and name in ("items", "keys", "values"):
            return f.constant(list(getattr(owner.constant, name)()))
        methods = _methods(owner)
        if name in methods:
            return _expand(f, node, methods[name], owner)
        if methods and owner.kind != STATIC:
            has = sorted([*methods, *_GROWING * (methods is vocabulary.LIST)])
            hint = suggestion(name, has) or f" It has {', '.join(has)}."
            raise f.error(f"{describe(owner.kind)} has no {name}() in compiled rules.{hint}")
        called = attribute(f, owner, name).constant
    else:
        called = f.value(node.func).constant
    if called is super:
        child = f.variable("__class__")
        return Value("", STATIC, _Parent(child.constant if child else f.image.rules.cls))
    if any(called is adapter for adapter in (enumerate, zip, reversed)):
        raise f.error(f"{called.__name__}() must be used at once; to keep its items, add list(...)")
    if isinstance(called, Bound | FunctionType):
        function = called.function if isinstance(called, Bound) else called
        arguments = [GAME] * isinstance(called, Bound) + [f.value(one) for one in node.args]
        return call_rule(f, function, arguments, {k.arg: f.value(k.value) for k in node.keywords})
    for known, handler in BUILT_INS.items():
        if called is known:
            return _expand(f, node, handler)
    raise f.error(f"{ast.unparse(node.func)}() can't be compiled; see docs/writing-games.md")


def _methods(owner: Value) -> Mapping[str, vocabulary.Method]:
    if owner.constant is _Special.GAME:
        return vocabulary.GAME
    if isinstance(owner.kind, Table | ListOf):
        return vocabulary.LIST
    by_kind: dict[Kind, Mapping[str, vocabulary.Method]] = {
        CARDS: vocabulary.CARD_SET,
        HAND: vocabulary.HAND_METHODS,
        PILE: vocabulary.PILE_METHODS,
    }
    return by_kind.get(owner.kind, {})


def _expand(f: Frame, node: ast.Call, handler: Callable[..., Value | None], *owner: Value) -> Value:
    """Call a handler with the arguments' trees, so that it decides how they are evaluated."""
    keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
    try:
        inspect.signature(handler).bind(f, *owner, *node.args, **keywords)
    except TypeError as error:
        raise f.error(f"{ast.unparse(node.func)}(): {error}") from None
    return handler(f, *owner, *node.args, **keywords) or f.constant(None)


def _add_to_list(f: Frame, node: ast.Call, items: Value) -> Value:
    assert isinstance(node.func, ast.Attribute)
    target = node.func.value

    def add(value: Value) -> None:
        if isinstance(target, ast.Name) and isinstance(items.kind, Table):
            f.widen_list(target.id, Table(value.kind))
        vocabulary.append(f, items, value)

    if len(node.args) != 1:
        raise f.error(f"{node.func.attr}() takes one argument")
    if node.func.attr == "append":
        add(f.value(node.args[0]))
    else:
        visit(f, collect(f, node.args[0]), add)
    return f.constant(None)


def call_rule(
    f: Frame, function: FunctionType, arguments: Sequence[Value], keywords: Mapping[Any, Value]
) -> Value:
    """Call one of the designer's functions, which is rewritten for these kinds of argument."""
    name, signature = function.__name__, inspect.signature(function)
    if not is_rule(function):
        raise f.error(f"{name}() can't be compiled; use it only in words for the players")
    if function.__code__.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise f.error(f"{name}() takes * or ** arguments, which can't be compiled")
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise f.error(f"{name}(): {error}") from None
    values = {
        key: given[key] if key in given else f.constant(parameter.default)
        for key, parameter in signature.parameters.items()
    }
    try:
        routine = f.linker.routine(function, values)
    except RecursionError:
        raise f.error(f"{name}() calls itself, which can't be compiled; use a loop") from None
    passed = "".join(f", {f.held(value)}" for value in values.values() if value.kind != STATIC)
    return Value(f.temp(f"{routine.name}(m{passed})"), routine.returns)
