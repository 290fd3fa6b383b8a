"""Rewriting a call: finding out what is called, and passing it to whatever knows how."""

from __future__ import annotations

import ast
import functools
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
from kibitz.compiler.rewriting import containers, dicts, piles, vocabulary
from kibitz.compiler.rewriting.access import is_pile, parts_of, truth
from kibitz.compiler.rewriting.caching import call_cached
from kibitz.compiler.rewriting.containers import Method
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.loops import begun, collect, function_once
from kibitz.compiler.rewriting.members import GAME, OPTIONS, Bound, Parent, attribute, item
from kibitz.compiler.rewriting.merging import dispatch, either
from kibitz.compiler.rewriting.narration import joined_words, words
from kibitz.compiler.rewriting.routines import Bundle, Closure, call_rule, is_designers
from kibitz.compiler.rewriting.standard import FUNCTIONS
from kibitz.compiler.rewriting.sugar import With
from kibitz.compiler.rewriting.tables import (
    can_tabulate,
    look_up,
    present,
    require_plain,
    tabulate,
    unfolded,
)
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
from kibitz.engine.model.game import Game
from kibitz.engine.model.types import ChoiceType, ListType
from kibitz.util.text import listed, suggestion

_NONE = ast.Constant(None)
_TAKE_STARS = (max, min, zip, print, With.ENTER)
_OPERATORS: dict[object, ast.operator] = {operator.add: ast.Add(), operator.mul: ast.Mult()}
_CACHE: Any = type(functools.cache(len))
# These work out their own arguments, some of which are words that may never be needed.
_TAKE_WORDS = (
    *(FUNCTIONS[known] for known in (getattr, hasattr, setattr, print, str, listed, With.ENTER)),
    *(vocabulary.GAME[name] for name in ("ask", "ask_sealed", "end", "say")),
    *(piles.HAND_METHODS[name] for name in ("show", "show_none_of")),
)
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
            if isinstance(table, Bundle) and table.is_named:
                named = {name: Ready(value) for name, value in table.captured.items()}
            elif isinstance(table, Mapping):
                named = {name: Ready(f.constant(value)) for name, value in table.items()}
            else:
                raise f.error("`**` can unpack only a constant; name each argument")
        keywords += [ast.keyword(name, value) for name, value in named.items()]
    return evaluate_call(f, ast.Call(node.func, node.args, keywords))


def _any_of(f: Frame, node: ast.Call, called: Value) -> Value:
    """Call whichever of some functions this is."""
    called = present(f, called)
    if not (called.known or type(called.kind) is ChoiceType or called.kind == UNKNOWN):
        name = _spelt(node)
        raise f.error(f"`{name}` is {describe(called.kind)}, so it can't be called; drop the ()")
    return dispatch(f, called, lambda function: _function(f, node, function))


def _function(f: Frame, node: ast.Call, called: Any) -> Value:
    if isinstance(called, _CACHE) and is_designers(called.__wrapped__):
        return call_cached(f, called.__wrapped__, *_arguments(f, node))
    called = typing.get_origin(called) or called
    if called is super:
        child = f.variable(ast.Name("__class__"))
        return Value("", STATIC, Parent(child.constant if child else f.image.rules.cls))
    if isinstance(called, Closure) or is_designers(called):
        return _in_python(f, node, called)
    if isinstance(called, Bound):
        name = called.function.__name__
        if name in vocabulary.GAME and called.function is getattr(Game, name):
            return _method(f, node, GAME, name)
        if is_designers(called.function) or called.function is getattr(Game, name, None):
            return _in_python(f, node, called.function, GAME)
        raise f.error(f"{name}() has a decorator that can't be compiled; remove it")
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


def _method(f: Frame, node: ast.Call, owner: Value, name: str) -> Value:
    kind = owner.kind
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
        say = joined_words if name == "join" else words
        return say(f, *node.args, *(keyword.value for keyword in node.keywords))
    if name in (methods := _methods(f, owner)):
        return _expand(f, node, methods[name], owner, stars=owner == GAME)
    classes: set[Any] = set()
    if isinstance(kind, ChoiceType):
        classes = {type(meaning(one)) for one in ([owner.constant] if owner.known else kind.values)}
    elif isinstance(kind, TupleOf) and kind.record:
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
        if isinstance(kind, ListType) and kind.per_seat and name in piles.PILE_METHODS:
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
        return dicts.DICT
    if isinstance(kind, ChoiceType) and all(
        isinstance(meaning(one), Mapping) for one in kind.values
    ):
        return dicts.DICT | {"get": _get_constant}
    if is_set(kind):
        return containers.SET
    if isinstance(kind, Table) and kind.form is Form.ANY and kind.item == f.image.card:
        return piles.CARD_SET | containers.SEQUENCE
    if isinstance(kind, Table) and kind.form in (Form.DEQUE, Form.TUPLE):
        return containers.DEQUE if kind.form is Form.DEQUE else containers.SEQUENCE
    if isinstance(kind, Table | ListType):
        return containers.LIST
    return containers.SEQUENCE if isinstance(kind, TupleOf) or kind == RANGE else {}


def _get_constant(f: Frame, table: Value, key: ast.expr, default: ast.expr = _NONE, /) -> Any:
    """Rows such as {"name": "Inn", "toll": 3} hold several kinds, but each key has one."""
    wanted, otherwise = f.value(key), f.value(default)
    if table.known or not can_tabulate(table, wanted):
        return dicts.DICT["get"](f, table, Ready(wanted), Ready(otherwise))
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
    require_plain(f, record)
    _check(f, node, record, arguments, keywords)
    defaults = {name: f.constant(value) for name, value in record._field_defaults.items()}
    given = defaults | dict(zip(record._fields, arguments, strict=False)) | keywords
    return f.tuple_of([given[name] for name in record._fields], record)


def _replaced(f: Frame, node: ast.Call, owner: Value, record: Any) -> Value:
    """A NamedTuple's `_replace`."""
    parts: dict[Any, ast.expr] = {name: Ready(attribute(f, owner, name)) for name in record._fields}
    parts |= {keyword.arg: Ready(f.value(keyword.value)) for keyword in node.keywords}
    keywords = [ast.keyword(name, part) for name, part in parts.items()]
    return _record(f, ast.Call(node.func, [], keywords), record)


def _in_python(f: Frame, node: ast.Call, function: Any, *owner: Value) -> Value:
    arguments, keywords = _arguments(f, node)
    return call_rule(f, function, [*owner, *arguments], keywords)


def _arguments(f: Frame, node: ast.Call) -> tuple[list[Value], dict[str, Value]]:
    arguments = [f.value(part) for argument in node.args for part in _spread(f, argument)]
    return arguments, {str(keyword.arg): f.value(keyword.value) for keyword in node.keywords}


def _spread(f: Frame, argument: ast.expr) -> list[ast.expr]:
    if not isinstance(argument, ast.Starred):
        return [argument]
    value = unfolded(f, f.value(argument.value))
    if isinstance(value.constant, Bundle) and not value.constant.is_named:
        return [*map(Ready, value.constant.captured.values())]
    if not isinstance(value.kind, TupleOf):
        raise f.error("`*` can unpack only a tuple of fixed length here; name each argument")
    return [*map(Ready, parts_of(f, value))]


def _expand(f: Frame, node: ast.Call, handler: Method, *owner: Value, stars: bool = False) -> Value:
    """Call a handler with the arguments' trees, so that it can fuse a generator into its loop.

    It may work them out in any order, so where that could matter they are worked out here first.
    """
    given = [*node.args, *(keyword.value for keyword in node.keywords)]
    in_order = handler not in _TAKE_WORDS and sum(not _is_inert(one) for one in given) > 1
    takes_function = getattr(handler, "args", ())[:1] in ((map,), (filter,))

    def prepared(argument: ast.expr, is_function: bool) -> ast.expr:
        if not in_order or _is_inert(argument):
            return argument
        if isinstance(argument, ast.Starred):
            return ast.Starred(Ready(collect(f, argument.value)))
        if is_function:
            return function_once(f, argument)
        if argument is given[0] and not any(map(_may_have_effects, given[1:])):
            return begun(f, argument)
        return Ready(f.kept(f.value(argument)))

    arguments = [
        prepared(part, takes_function and argument is given[0])
        for argument in node.args
        for part in ([argument] if stars else _spread(f, argument))
    ]
    keywords = {str(one.arg): prepared(one.value, one.arg == "key") for one in node.keywords}
    _check(f, node, handler, [f, *owner, *arguments], keywords)
    return handler(f, *owner, *arguments, **keywords) or f.constant(None)


def _is_inert(node: ast.expr) -> bool:
    """Whether it has the same value whenever it is worked out."""
    is_function = isinstance(node, ast.Lambda) and not node.args.defaults
    return is_function or isinstance(node, ast.Constant | Ready)


def _may_have_effects(node: ast.expr) -> bool:
    parts = () if _is_inert(node) else ast.walk(node)
    return any(isinstance(part, ast.Call | ast.NamedExpr) for part in parts)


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
        raise f.error(f"{_spelt(node)}(): {error}; docs/compiling.md lists what compiles") from None


def _spelt(node: ast.Call) -> str:
    is_written = not any(isinstance(part, Ready) for part in ast.walk(node.func))
    return ast.unparse(node.func) if is_written else getattr(node.func, "attr", "this function")
