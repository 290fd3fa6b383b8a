"""Rewriting a call: finding out what is called, and passing it to whatever knows how."""

from __future__ import annotations

import ast
import inspect
import operator
import sys
import typing
from collections.abc import Callable, Mapping, Sequence
from enum import EnumType
from functools import partial
from types import MethodType
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import containers, piles, vocabulary
from kibitz.compiler.rewriting.access import is_pile, parts_of, truth
from kibitz.compiler.rewriting.containers import Method
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.members import GAME, OPTIONS, Bound, Parent, attribute, item
from kibitz.compiler.rewriting.merging import dispatch, either
from kibitz.compiler.rewriting.narration import words
from kibitz.compiler.rewriting.routines import Closure, call_rule, is_designers
from kibitz.compiler.rewriting.standard import FUNCTIONS
from kibitz.compiler.rewriting.sugar import With
from kibitz.compiler.rewriting.tables import can_tabulate, look_up, present, tabulate, unfolded
from kibitz.compiler.shapes import (
    CARDS,
    HAND,
    HOLDER,
    PILE,
    RANGE,
    STATIC,
    UNKNOWN,
    WORDS,
    DictOf,
    Form,
    Table,
    TupleOf,
    Value,
    describe,
    is_set,
    is_text,
    meaning,
)
from kibitz.engine.kinds import Choice, ListOf
from kibitz.engine.words import suggestion

_NONE = ast.Constant(None)
_TAKE_STARS = (max, min, zip, print, With.ENTER)
_OPERATORS: dict[object, ast.operator] = {operator.add: ast.Add(), operator.mul: ast.Mult()}
_TO_WORDS = ("join", "format")
_INSTEAD = {
    "random": "use self.roll_die(), self.shuffled() or a Pile's shuffle(), which replay",
    "copy": "copy a list with list(...)",
}


def evaluate_call(f: Frame, node: ast.Call) -> Value:
    if any(keyword.arg is None for keyword in node.keywords):
        return _with_named_constants(f, node)
    if isinstance(node.func, ast.Attribute):
        return _method(f, node, present(f, f.value(node.func.value)), node.func.attr)
    return _any_of(f, node, f.value(node.func))


def _with_named_constants(f: Frame, node: ast.Call) -> Value:
    keywords = []
    for keyword in node.keywords:
        named = {keyword.arg: keyword.value}
        if keyword.arg is None:
            table = f.value(keyword.value).constant
            if not isinstance(table, Mapping):
                raise f.error("`**` can unpack only a constant; name each argument")
            named = {name: Ready(f.constant(value)) for name, value in table.items()}
        keywords += [ast.keyword(name, value) for name, value in named.items()]
    return evaluate_call(f, ast.Call(node.func, node.args, keywords))


def _any_of(f: Frame, node: ast.Call, called: Value) -> Value:
    """Call whichever of some functions this is."""
    called = present(f, called)
    if not (called.known or type(called.kind) is Choice or called.kind == UNKNOWN):
        name = _spelt(node)
        raise f.error(f"`{name}` is {describe(called.kind)}, so it can't be called; drop the ()")
    return dispatch(f, called, lambda function: _function(f, node, function))


def _function(f: Frame, node: ast.Call, called: Any) -> Value:
    called = getattr(called, "__wrapped__", called) if hasattr(called, "cache_info") else called
    called = typing.get_origin(called) or called
    if called is super:
        child = f.variable(ast.Name("__class__"))
        return Value("", STATIC, Parent(child.constant if child else f.image.rules.cls))
    if isinstance(called, Closure) or is_designers(called):
        return _in_python(f, node, called)
    if isinstance(called, Bound):
        return _method(f, node, GAME, called.function.__name__, called.function)
    if isinstance(called, MethodType) and is_designers(called.__func__):
        return _in_python(f, node, called.__func__, f.constant(called.__self__))
    if isinstance(called, EnumType):
        members: Any = list(called)
        by_value = {member.value: member for member in members}
        return _expand(f, node, lambda f, value, /: look_up(f, by_value, f.value(value)))
    if isinstance(called, type) and issubclass(called, tuple) and hasattr(called, "_fields"):
        return _record(f, node, called)
    if isinstance(called, operator.attrgetter | operator.itemgetter):
        return _expand(f, node, lambda f, owner, /: _got(f, called, f.value(owner)))
    if inspect.isbuiltin(called) and called in _OPERATORS:
        return _expand(f, node, lambda f, a, b, /: f.value(ast.BinOp(a, _OPERATORS[called], b)))
    for known, handler in FUNCTIONS.items():
        if called is known or (inspect.isbuiltin(called) and called == known):
            return _expand(f, node, handler, stars=known in _TAKE_STARS)
    owner = getattr(called, "__self__", called)
    home = getattr(called, "__module__", None) or type(owner).__module__
    instead = _INSTEAD.get(home.strip("_"), "docs/compiling.md lists what can")
    if isinstance(called, type) and home not in sys.stdlib_module_names:
        instead = "make it outside the class, or make it a NamedTuple"
    raise f.error(f"{_spelt(node)}() can't be compiled; {instead}")


def _method(f: Frame, node: ast.Call, owner: Value, name: str, function: Any = None) -> Value:
    kind = owner.kind
    if is_designers(function):
        return _in_python(f, node, function, owner)
    if kind == UNKNOWN:
        return owner
    if name == "__getitem__" and len(node.args) == 1:
        return item(f, owner, f.value(node.args[0]))
    if kind == HOLDER:
        pile, hand = (partial(_method, f, node, Value(owner.code, k), name) for k in (PILE, HAND))
        if name not in piles.HAND_METHODS:
            f.ensure(is_pile(f, owner), c.WRONG_KIND)
            return pile()
        return either(f, is_pile(f, owner), pile, hand)
    if kind == WORDS or (is_text(kind) and name in _TO_WORDS):
        return words(f, *node.args, *(keyword.value for keyword in node.keywords))
    if name in (methods := _methods(f, owner)):
        return _expand(f, node, methods[name], owner, stars=owner == GAME)
    things = [owner.constant] if owner.known else [*map(meaning, getattr(kind, "values", ()))]
    classes = {type(thing) for thing in things} if isinstance(kind, Choice) else set()
    if isinstance(kind, TupleOf) and kind.record:
        classes = {kind.record}
    elif owner == OPTIONS:
        classes = {f.image.rules.options_class}
    if name == "_replace" and [hasattr(cls, name) for cls in classes] == [True]:
        return _replaced(f, node, owner, classes.pop())
    found = {inspect.getattr_static(cls, name, None) for cls in classes}
    if len(found) == 1 and is_designers(function := found.pop()):
        return _in_python(f, node, function, owner)
    if classes and all(issubclass(cls, str) for cls in classes) and hasattr(str, name):
        values = [present(f, f.value(argument)) for argument in node.args]
        if not can_tabulate(owner, *values) or node.keywords:
            return words(f, *(keyword.value for keyword in node.keywords))
        return tabulate(f, getattr(str, name), owner, *values)
    if methods and kind != STATIC and (kind, name) != (PILE, "top"):
        hint = suggestion(name, methods) or f" It has {', '.join(sorted(methods))}."
        if isinstance(kind, ListOf) and kind.per_seat and name in piles.PILE_METHODS:
            hint = " Pick one seat's first, with [seat]."
        raise f.error(f"{describe(kind)} has no {name}() in compiled rules.{hint}")
    return _any_of(f, node, attribute(f, owner, name))


def _methods(f: Frame, owner: Value) -> Mapping[str, Method]:
    kind = owner.kind
    if owner == GAME:
        return vocabulary.GAME
    if kind in (HAND, PILE):
        return piles.HAND_METHODS if kind == HAND else piles.PILE_METHODS
    if kind == CARDS:
        return piles.CARD_SET
    if isinstance(kind, DictOf):
        return containers.DICT
    if isinstance(kind, Choice) and all(isinstance(meaning(one), Mapping) for one in kind.values):
        return containers.DICT | {"get": _get_constant}
    if is_set(kind):
        return containers.SET
    if isinstance(kind, Table) and kind.form is Form.ANY and kind.item == f.image.card:
        return piles.CARD_SET | containers.SEQUENCE
    if isinstance(kind, Table | ListOf):
        return containers.LIST
    return containers.SEQUENCE if isinstance(kind, TupleOf) or kind == RANGE else {}


def _get_constant(f: Frame, table: Value, key: ast.expr, default: ast.expr = _NONE, /) -> Any:
    """Rows such as {"name": "Inn", "toll": 3} hold several kinds, but each key has one."""
    wanted, otherwise = f.value(key), f.value(default)
    if table.known or not can_tabulate(table, wanted):
        return containers.DICT["get"](f, table, Ready(wanted), Ready(otherwise))
    found = truth(f, tabulate(f, operator.contains, table, wanted))
    return either(f, found, lambda: item(f, table, wanted), lambda: otherwise)


def _got(f: Frame, getter: Any, owner: Value) -> Value:
    """What an attrgetter or an itemgetter gives."""
    keys = getter.__reduce__()[1]
    by_name = isinstance(getter, operator.attrgetter)
    found = [attribute(f, owner, k) if by_name else item(f, owner, f.constant(k)) for k in keys]
    return f.tuple_of(found) if found[1:] else found[0]


def _record(f: Frame, node: ast.Call, record: Any) -> Value:
    arguments, keywords = _arguments(f, node)
    _check(f, node, record, arguments, keywords)
    defaults = {name: f.constant(value) for name, value in record._field_defaults.items()}
    given = defaults | dict(zip(record._fields, arguments, strict=False)) | keywords
    return f.tuple_of([given[name] for name in record._fields], record)


def _replaced(f: Frame, node: ast.Call, owner: Value, record: Any) -> Value:
    """A NamedTuple's `_replace`."""
    parts: dict[Any, ast.expr] = {name: Ready(attribute(f, owner, name)) for name in record._fields}
    parts |= {keyword.arg: keyword.value for keyword in node.keywords}
    keywords = [ast.keyword(name, part) for name, part in parts.items()]
    return _record(f, ast.Call(node.func, [], keywords), record)


def _in_python(f: Frame, node: ast.Call, function: Any, *owner: Value) -> Value:
    arguments, keywords = _arguments(f, node)
    return call_rule(f, function, [*owner, *arguments], keywords)


def _arguments(f: Frame, node: ast.Call) -> tuple[list[Value], dict[str, Value]]:
    arguments = [f.value(argument) for argument in _spread(f, node.args)]
    return arguments, {str(keyword.arg): f.value(keyword.value) for keyword in node.keywords}


def _spread(f: Frame, arguments: Sequence[ast.expr]) -> list[ast.expr]:
    spread: list[ast.expr] = []
    for argument in arguments:
        if not isinstance(argument, ast.Starred):
            spread.append(argument)
            continue
        value = unfolded(f, f.value(argument.value))
        if not isinstance(value.kind, TupleOf):
            raise f.error("`*` can unpack only a tuple of fixed length here; name each argument")
        spread += map(Ready, parts_of(f, value))
    return spread


def _expand(f: Frame, node: ast.Call, handler: Method, *owner: Value, stars: bool = False) -> Value:
    """Call a handler with the arguments' trees, so that it decides how they are evaluated."""
    arguments = [f, *owner, *(node.args if stars else _spread(f, node.args))]
    keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
    _check(f, node, handler, arguments, keywords)
    return handler(*arguments, **keywords) or f.constant(None)


def _check(
    f: Frame,
    node: ast.Call,
    called: Callable[..., object],
    arguments: Sequence[object],
    keywords: Mapping[str, object],
) -> None:
    try:
        inspect.signature(called).bind(*arguments, **keywords)
    except TypeError as error:
        raise f.error(f"{_spelt(node)}(): {error}") from None


def _spelt(node: ast.Call) -> str:
    return "this function" if isinstance(node.func, Ready) else ast.unparse(node.func)
