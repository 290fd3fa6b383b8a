"""Translating a call: finding out what is called, and passing it to the right handler."""

import ast
import dataclasses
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
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import WithCall
from kibitz.compiler.frontend.emit.access import is_pile, truth, tuple_items
from kibitz.compiler.frontend.emit.branches import dispatch, if_else
from kibitz.compiler.frontend.emit.cell_sets import is_cell
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.invocation import (
    Closure,
    PackedArguments,
    call_rule,
    is_rules_function,
)
from kibitz.compiler.frontend.emit.lookup_tables import (
    can_tabulate,
    is_board,
    look_up,
    materialise,
    require_plain_record,
    require_value,
    tabulate,
)
from kibitz.compiler.frontend.emit.loops import collect, evaluate_callable, evaluate_source
from kibitz.compiler.frontend.emit.narration import skip_joined_text, skip_text
from kibitz.compiler.frontend.library import (
    boards,
    choices,
    containers,
    dicts,
    frames,
    game_methods,
    zones,
)
from kibitz.compiler.frontend.library.builtins import FUNCTIONS
from kibitz.compiler.frontend.library.cached_functions import call_cached
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.library.members import (
    GAME,
    OPTIONS,
    BoundMethod,
    SuperProxy,
    attribute,
    item,
)
from kibitz.compiler.frontend.library.records import new_dataclass
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.game import Game
from kibitz.engine.model.types import (
    ChoiceType,
    InPlayType,
    ListType,
    OnType,
    RecordType,
    ZoneDictType,
)
from kibitz.util.text import listed, suggestion

_NONE = ast.Constant(None)
_TAKE_STARS = (max, min, zip, print, WithCall.ENTER)
_OPERATORS: dict[object, ast.operator] = {operator.add: ast.Add(), operator.mul: ast.Mult()}
_CACHE: Any = type(functools.cache(len))
# These evaluate their own arguments, some of which are text that may never be needed.
_TAKE_TEXT = (
    *(
        FUNCTIONS[known]
        for known in (getattr, hasattr, setattr, print, str, listed, WithCall.ENTER)
    ),
    *(game_methods.GAME_METHODS[name] for name in ("ask", "ask_sealed", "end", "say")),
    *choices.CHOICE_METHODS.values(),
    *frames.FRAME_METHODS.values(),
    *(zones.HAND_METHODS[name] for name in ("show", "show_none_of")),
    zones.PILE_METHODS["show_which"],
)
_MAKE_TEXT = ("join", "format")
_REMEDIES = {
    "random": "use self.roll_die(), self.shuffled() or a Pile's shuffle(), which replay",
    "copy": "copy a list with list(...), and a dataclass with dataclasses.replace(...)",
}


def evaluate_call(f: Emitter, node: ast.Call) -> Value:
    if any(keyword.arg is None for keyword in node.keywords):
        return _call_with_double_star(f, node)
    if isinstance(node.func, ast.Attribute):
        return _call_method(f, node, require_value(f, f.value(node.func.value)), node.func.attr)
    return _call_value(f, node, f.value(node.func))


def _call_with_double_star(f: Emitter, node: ast.Call) -> Value:
    keywords = []
    for keyword in node.keywords:
        named = {keyword.arg: keyword.value}
        if keyword.arg is None:
            table = f.value(keyword.value).constant
            if isinstance(table, PackedArguments) and table.is_named:
                named = {name: Evaluated(value) for name, value in table.captured.items()}
            elif isinstance(table, Mapping):
                named = {name: Evaluated(f.constant(value)) for name, value in table.items()}
            else:
                raise f.error("`**` can unpack only a constant; name each argument")
        keywords += [ast.keyword(name, value) for name, value in named.items()]
    return evaluate_call(f, ast.Call(node.func, node.args, keywords))


def _call_value(f: Emitter, node: ast.Call, called: Value) -> Value:
    """Call a value, with a branch for each function that it could be."""
    called = require_value(f, called)
    if not (called.is_constant or type(called.type) is ChoiceType or called.type == t.UNKNOWN):
        name = _callee_name(node)
        raise f.error(f"`{name}` is {t.describe(called.type)}, so it can't be called; drop the ()")
    return dispatch(f, called, lambda function: _call_constant(f, node, function))


def _call_constant(f: Emitter, node: ast.Call, called: Any) -> Value:
    if isinstance(called, _CACHE) and is_rules_function(called.__wrapped__):
        return call_cached(f, called.__wrapped__, *_arguments(f, node))
    called = typing.get_origin(called) or called
    if called is super:
        child = f.variable(ast.Name("__class__"))
        return Value("", t.STATIC, SuperProxy(child.constant if child else f.layout.spec.cls))
    if isinstance(called, Closure) or is_rules_function(called):
        return _call_rules_function(f, node, called)
    if isinstance(called, BoundMethod):
        name = called.function.__name__
        if name in game_methods.GAME_METHODS and called.function is getattr(Game, name):
            return _call_method(f, node, GAME, name)
        if is_rules_function(called.function) or called.function is getattr(Game, name, None):
            return _call_rules_function(f, node, called.function, GAME)
        raise f.error(f"{name}() has a decorator that can't be compiled; remove it")
    if isinstance(called, MethodType) and is_rules_function(called.__func__):
        return _call_rules_function(f, node, called.__func__, f.constant(called.__self__))
    if isinstance(called, EnumType):
        members: Any = list(called)
        by_value = {member.value: member for member in members}
        return _call_handler(f, node, lambda f, value, /: look_up(f, by_value, f.value(value)))
    if isinstance(called, type) and issubclass(called, tuple) and hasattr(called, "_fields"):
        return _make_record(f, node, called)
    if isinstance(called, type) and dataclasses.is_dataclass(called):
        arguments, keywords = _arguments(f, node)
        _check_arguments(f, node, called, arguments, keywords)
        return new_dataclass(f, called, arguments, keywords)
    if isinstance(called, operator.attrgetter | operator.itemgetter):
        return _call_handler(f, node, lambda f, owner, /: _apply_getter(f, called, f.value(owner)))
    if inspect.isbuiltin(called) and called in _OPERATORS:
        return _call_handler(
            f, node, lambda f, a, b, /: f.value(ast.BinOp(a, _OPERATORS[called], b))
        )
    for known, handler in FUNCTIONS.items():
        if called is known or (inspect.isbuiltin(called) and called == known):
            return _call_handler(f, node, handler, stars=known in _TAKE_STARS)
    owner = getattr(called, "__self__", called)
    home = getattr(called, "__module__", None) or type(owner).__module__
    instead = _REMEDIES.get(home.strip("_"), "docs/compiling.md lists what can")
    if isinstance(called, type) and home not in sys.stdlib_module_names:
        instead = "make it outside the class, or make it a dataclass or a NamedTuple"
    raise f.error(f"{_callee_name(node)}() can't be compiled; {instead}")


def _call_method(f: Emitter, node: ast.Call, owner: Value, name: str) -> Value:
    typ = owner.type
    if typ == t.UNKNOWN:
        return owner
    if name == "__getitem__" and len(node.args) == 1:
        return item(f, owner, f.value(node.args[0]))
    if typ == t.ZONE:
        pile, hand = (
            partial(_call_method, f, node, Value(owner.code, k), name) for k in (t.PILE, t.HAND)
        )
        if name not in zones.HAND_METHODS:
            f.ensure(is_pile(f, owner), c.WRONG_TYPE)
            return pile()
        return if_else(f, is_pile(f, owner), pile, hand)
    if typ == t.TEXT or (t.is_text(typ) and name in _MAKE_TEXT):
        say = skip_joined_text if name == "join" else skip_text
        return say(f, *node.args, *(keyword.value for keyword in node.keywords))
    if name in (methods := _methods_of(f, owner)):
        return _call_handler(f, node, methods[name], owner, stars=owner == GAME)
    classes: set[Any] = set()
    if isinstance(typ, ChoiceType):
        classes = {
            type(t.from_symbol(one))
            for one in ([owner.constant] if owner.is_constant else typ.values)
        }
    elif isinstance(typ, t.TupleType) and typ.record:
        classes = {typ.record}
    elif isinstance(typ, RecordType):
        classes = {typ.cls}
    elif owner == OPTIONS:
        classes = {f.layout.spec.options_class}
    if name == "_replace" and [hasattr(cls, name) for cls in classes] == [True]:
        return _replace_in_record(f, node, owner, classes.pop())
    found = {inspect.getattr_static(cls, name, None) for cls in classes}
    if len(found) == 1 and is_rules_function(function := found.pop()):
        return _call_rules_function(f, node, function, owner)
    if classes and all(issubclass(cls, str) for cls in classes) and hasattr(str, name):
        values = [require_value(f, f.value(argument)) for argument in node.args]
        if not can_tabulate(owner, *values) or node.keywords:
            return skip_text(f, *(keyword.value for keyword in node.keywords))
        return tabulate(f, getattr(str, name), owner, *values)
    if methods and typ != t.STATIC and (typ, name) != (t.PILE, "top"):
        hint = suggestion(name, methods) or f" It has {', '.join(sorted(methods))}."
        if isinstance(typ, ListType) and typ.per_seat and name in zones.PILE_METHODS:
            hint = " Pick one seat's first, with [seat]."
        raise f.error(f"{t.describe(typ)} has no {name}() in compiled rules.{hint}")
    return _call_value(f, node, attribute(f, owner, name))


def _methods_of(f: Emitter, owner: Value) -> Mapping[str, Handler]:
    typ = owner.type
    if owner == GAME:
        cls = f.layout.spec.cls  # It may use the name of a choice for something of its own.
        kept = (
            name for name in choices.CHOICE_METHODS if getattr(cls, name) is getattr(Game, name)
        )
        own = {name: choices.CHOICE_METHODS[name] for name in kept if name not in f.layout.fields}
        return game_methods.GAME_METHODS | own
    if isinstance(typ, t.FrameType):
        return frames.FRAME_METHODS
    if typ in (t.HAND, t.PILE):
        return zones.HAND_METHODS if typ == t.HAND else zones.PILE_METHODS
    if typ == t.CARDS:
        return zones.CARD_SET_METHODS
    if typ == t.CELLS or isinstance(typ, OnType):
        return boards.CELLS_METHODS if typ == t.CELLS else boards.ON_METHODS
    if is_cell(typ) or is_board(typ):
        return boards.CELL_METHODS if is_cell(typ) else boards.BOARD_METHODS
    if isinstance(typ, InPlayType):
        return zones.IN_PLAY_METHODS
    if isinstance(typ, t.DictType | ZoneDictType):
        return dicts.DICT_METHODS
    if isinstance(typ, ChoiceType) and all(
        isinstance(t.from_symbol(one), Mapping) for one in typ.values
    ):
        return dicts.DICT_METHODS | {"get": _get_constant}
    if t.is_set(typ):
        return containers.SET_METHODS
    if (
        isinstance(typ, t.SequenceType)
        and typ.form is t.Form.ANY
        and typ.item == f.layout.card_type
    ):
        return zones.CARD_SET_METHODS | containers.SEQUENCE_METHODS
    if isinstance(typ, t.SequenceType) and typ.form in (t.Form.DEQUE, t.Form.TUPLE):
        return containers.DEQUE_METHODS if typ.form is t.Form.DEQUE else containers.SEQUENCE_METHODS
    if isinstance(typ, t.SequenceType | ListType):
        return containers.LIST_METHODS
    return containers.SEQUENCE_METHODS if isinstance(typ, t.TupleType) or typ == t.RANGE else {}


def _get_constant(f: Emitter, table: Value, key: ast.expr, default: ast.expr = _NONE, /) -> Any:
    """Rows such as {"name": "Inn", "toll": 3} hold several types, but each key has only one."""
    wanted, otherwise = f.value(key), f.value(default)
    if table.is_constant or not can_tabulate(table, wanted):
        return dicts.DICT_METHODS["get"](f, table, Evaluated(wanted), Evaluated(otherwise))
    found = truth(f, tabulate(f, operator.contains, table, wanted))
    return if_else(f, found, lambda: item(f, table, wanted), lambda: otherwise)


def _apply_getter(f: Emitter, getter: Any, owner: Value) -> Value:
    """What an attrgetter or an itemgetter gives."""
    keys = getter.__reduce__()[1]
    by_name = isinstance(getter, operator.attrgetter)
    found = [attribute(f, owner, k) if by_name else item(f, owner, f.constant(k)) for k in keys]
    return f.tuple_of(found) if found[1:] else found[0]


def _make_record(f: Emitter, node: ast.Call, record: Any) -> Value:
    arguments, keywords = _arguments(f, node)
    require_plain_record(f, record)
    _check_arguments(f, node, record, arguments, keywords)
    defaults = {name: f.constant(value) for name, value in record._field_defaults.items()}
    given = defaults | dict(zip(record._fields, arguments, strict=False)) | keywords
    return f.tuple_of([given[name] for name in record._fields], record)


def _replace_in_record(f: Emitter, node: ast.Call, owner: Value, record: Any) -> Value:
    """A NamedTuple's `_replace`."""
    parts: dict[Any, ast.expr] = {
        name: Evaluated(attribute(f, owner, name)) for name in record._fields
    }
    parts |= {keyword.arg: Evaluated(f.value(keyword.value)) for keyword in node.keywords}
    keywords = [ast.keyword(name, part) for name, part in parts.items()]
    return _make_record(f, ast.Call(node.func, [], keywords), record)


def _call_rules_function(f: Emitter, node: ast.Call, function: Any, *owner: Value) -> Value:
    arguments, keywords = _arguments(f, node)
    return call_rule(f, function, [*owner, *arguments], keywords)


def _arguments(f: Emitter, node: ast.Call) -> tuple[list[Value], dict[str, Value]]:
    arguments = [f.value(part) for argument in node.args for part in _spread(f, argument)]
    return arguments, {str(keyword.arg): f.value(keyword.value) for keyword in node.keywords}


def _spread(f: Emitter, argument: ast.expr) -> list[ast.expr]:
    if not isinstance(argument, ast.Starred):
        return [argument]
    value = materialise(f, f.value(argument.value))
    if isinstance(value.constant, PackedArguments) and not value.constant.is_named:
        return [*map(Evaluated, value.constant.captured.values())]
    if not isinstance(value.type, t.TupleType):
        raise f.error("`*` can unpack only a tuple of fixed length here; name each argument")
    return [*map(Evaluated, tuple_items(f, value))]


def _call_handler(
    f: Emitter, node: ast.Call, handler: Handler, *owner: Value, stars: bool = False
) -> Value:
    """Call a handler with the arguments' trees, so that it can fuse a generator into its loop.

    A handler may evaluate them in any order, so where the order could matter it is done here first.
    """
    given = [*node.args, *(keyword.value for keyword in node.keywords)]
    in_order = handler not in _TAKE_TEXT and sum(not _is_inert(one) for one in given) > 1
    takes_function = getattr(handler, "args", ())[:1] in ((map,), (filter,))

    def prepared(argument: ast.expr, is_function: bool) -> ast.expr:
        if not in_order or _is_inert(argument):
            return argument
        if isinstance(argument, ast.Starred):
            return ast.Starred(Evaluated(collect(f, argument.value)))
        if is_function:
            return evaluate_callable(f, argument)
        if argument is given[0] and not any(map(_may_have_effects, given[1:])):
            return evaluate_source(f, argument)
        return Evaluated(f.snapshot(f.value(argument)))

    arguments = [
        prepared(part, takes_function and argument is given[0])
        for argument in node.args
        for part in ([argument] if stars else _spread(f, argument))
    ]
    keywords = {str(one.arg): prepared(one.value, one.arg == "key") for one in node.keywords}
    _check_arguments(f, node, handler, [f, *owner, *arguments], keywords)
    return handler(f, *owner, *arguments, **keywords) or f.constant(None)


def _is_inert(node: ast.expr) -> bool:
    """Whether the expression has the same value whenever it is evaluated."""
    is_function = isinstance(node, ast.Lambda) and not node.args.defaults
    return is_function or isinstance(node, ast.Constant | Evaluated)


def _may_have_effects(node: ast.expr) -> bool:
    parts = () if _is_inert(node) else ast.walk(node)
    return any(isinstance(part, ast.Call | ast.NamedExpr) for part in parts)


def _check_arguments(
    f: Emitter,
    node: ast.Call,
    called: Callable[..., object],
    arguments: Sequence[object],
    keywords: Mapping[str, object],
) -> None:
    try:
        inspect.signature(called).bind(*arguments, **keywords)
    except TypeError as error:
        raise f.error(
            f"{_callee_name(node)}(): {error}; docs/compiling.md lists what compiles"
        ) from None


def _callee_name(node: ast.Call) -> str:
    is_written = not any(isinstance(part, Evaluated) for part in ast.walk(node.func))
    return ast.unparse(node.func) if is_written else getattr(node.func, "attr", "this function")
