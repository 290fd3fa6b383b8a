"""Which of Python's built-in and standard functions compile, and what each becomes."""

from __future__ import annotations

import ast
import collections
import functools
import itertools
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import library, piles, reducers
from kibitz.compiler.rewriting.access import length, number, real
from kibitz.compiler.rewriting.comparisons import ordered
from kibitz.compiler.rewriting.containers import (
    Method,
    frozen_set_of,
    new_dict,
    set_item,
    set_of,
    update,
)
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.loops import collect, each, formed, list_of
from kibitz.compiler.rewriting.members import attribute
from kibitz.compiler.rewriting.merging import dispatch, either
from kibitz.compiler.rewriting.narration import as_key, unspoken, words
from kibitz.compiler.rewriting.operators import arithmetic, fraction, unary
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.sugar import With
from kibitz.compiler.rewriting.tables import can_tabulate, present, tabulate
from kibitz.compiler.shapes import (
    CARDS,
    FLAG,
    FRACTION,
    HAND,
    INT,
    NOTHING,
    PILE,
    RANGE,
    REAL,
    STATIC,
    UNKNOWN,
    Form,
    Table,
    TupleOf,
    Value,
    describe,
    is_real,
)
from kibitz.engine.cards import Cards
from kibitz.engine.kinds import Choice, Kind, ListOf, Maybe
from kibitz.engine.piles import Hand, Pile
from kibitz.engine.seats import Seat
from kibitz.engine.words import listed

_ZERO, _ONE, _NONE = ast.Constant(0), ast.Constant(1), ast.Constant(None)
_CLASSES: dict[Kind, type] = {
    INT: int,
    FLAG: bool,
    FRACTION: float,
    NOTHING: type(None),
    CARDS: Cards,
    HAND: Hand,
    PILE: Pile,
}

# Numbers


def _rounded(how: str, f: Frame, node: ast.expr = _ZERO, /) -> Value:
    value = present(f, f.value(node))
    if how == "int" and type(value.kind) is Choice:
        return tabulate(f, int, value)
    if not is_real(value.kind):
        return Value(number(f, value), INT)
    return Value(f.temp(f"{how}(in_reach(m, {real(f, value)}, {f.site()}))"), INT)


def _round(f: Frame, node: ast.expr, digits: ast.expr | None = None, /) -> Value:
    if digits:
        raise f.error("round() to some digits can't be compiled; write round(x * 100) / 100")
    return _rounded("round", f, node)


def _float(f: Frame, node: ast.expr, /) -> Value:
    value = f.value(node)
    return tabulate(f, float, value) if can_tabulate(value) else fraction(f, real(f, value))


def _of_floats(name: str, f: Frame, /, *nodes: ast.expr) -> Value:
    """One from `math`. Where Python would raise, it gives no finite number."""
    result = f.temp(f"math.{name}({', '.join(real(f, f.value(node)) for node in nodes)})")
    return fraction(f, f"in_reach(m, {result}, {f.site()})")


def _abs(f: Frame, node: ast.expr, /) -> Value:
    value = present(f, f.value(node))
    if not is_real(value.kind):
        return Value(f"abs({number(f, value)})", INT)
    negative = ordered(f, "<", value, f.constant(0))
    return either(f, negative, lambda: unary(f, ast.USub(), value), lambda: value)


def _divmod(f: Frame, left: ast.expr, right: ast.expr, /) -> Value:
    a, b = f.value(left), f.value(right)
    return f.tuple_of([arithmetic(f, op, a, b) for op in (ast.FloorDiv(), ast.Mod())])


def _range(f: Frame, a: ast.expr, b: ast.expr | None = None, step: ast.expr = _ONE, /) -> Value:
    bounds = [number(f, f.value(node)) for node in ((a, b) if b else (_ZERO, a))]
    if step is _ONE:
        return Value(f"({bounds[0]}, {bounds[1]}, 1)", RANGE)
    stride = number(f, f.value(step))
    f.ensure(f"{stride} != 0", c.BAD_VALUE)
    return Value(f"({bounds[0]}, {bounds[1]}, {stride})", RANGE)


def _len(f: Frame, items: ast.expr, /) -> Value:
    value = f.value(items)
    code = length(f, value)
    return f.constant(int(code)) if code.isdigit() else Value(code, INT)


# Asking what something is


def _isinstance(f: Frame, node: ast.expr, classes: ast.expr, /) -> Value:
    wanted = f.value(classes)
    if not wanted.known or wanted.constant is Seat:
        raise f.error("isinstance() can't tell that in compiled rules; test the value itself")

    def is_one(value: Value) -> Value:
        kind = value.kind
        if isinstance(kind, Maybe):
            inner, nothing = Value(value.code, kind.kind), f.constant(None)
            test = f"{value.code} != {c.NONE}"
            return either(f, test, lambda: is_one(inner), lambda: is_one(nothing))
        if kind == REAL:
            test = f"is_whole({value.code})"
            return either(f, test, lambda: is_one(f.constant(0)), lambda: is_one(f.constant(0.5)))
        if can_tabulate(value):
            return tabulate(f, isinstance, value, wanted)
        is_list = isinstance(kind, ListOf) or (isinstance(kind, Table) and kind.form is Form.LIST)
        cls = (kind.record or tuple) if isinstance(kind, TupleOf) else _CLASSES.get(kind)
        if kind != UNKNOWN and not (cls or is_list):
            raise f.error(f"isinstance() can't be asked of {describe(kind)}")
        return f.constant(issubclass(cls or list, wanted.constant))

    return is_one(f.value(node))


def _hasattr(f: Frame, node: ast.expr, name: ast.expr, /) -> Value:
    owner, wanted = present(f, f.value(node)), as_key(f, name)
    if isinstance(owner.kind, TupleOf) and owner.kind.record:
        owner = f.constant(owner.kind.record)
    if owner.kind != UNKNOWN and not can_tabulate(owner, wanted):
        raise f.error(f"hasattr() can be asked of a card or a constant, not {describe(owner.kind)}")
    return owner if owner.kind == UNKNOWN else tabulate(f, hasattr, owner, wanted)


def _getattr(f: Frame, node: ast.expr, name: ast.expr, default: ast.expr | None = None, /) -> Value:
    owner, wanted = present(f, f.value(node)), present(f, as_key(f, name))
    if not can_tabulate(wanted) and wanted.kind != UNKNOWN:
        raise f.error("getattr() needs a fixed name, or a card's; look names up in a table")
    if default and owner.kind not in (STATIC, UNKNOWN):
        found = _hasattr(f, Ready(owner), Ready(wanted))
        there = partial(_getattr, f, Ready(owner), Ready(wanted))
        return either(f, f.test(Ready(found)), there, partial(f.value, default))
    if can_tabulate(owner, wanted):
        return tabulate(f, getattr, owner, wanted)
    return dispatch(f, wanted, partial(attribute, f, owner))


def _setattr(f: Frame, node: ast.expr, name: ast.expr, given: ast.expr, /) -> None:
    owner, wanted, value = Ready(f.value(node)), present(f, as_key(f, name)), f.kept(f.value(given))
    if not can_tabulate(wanted) and wanted.kind != UNKNOWN:
        raise f.error("setattr() needs a fixed name, or a card's; look names up in a table")

    def assign(field: str) -> Value:
        f.assign(ast.Attribute(owner, field), value)
        return f.constant(None)

    dispatch(f, wanted, assign)


# Making containers


def _list(f: Frame, items: ast.expr | None = None, /) -> Value:
    return collect(f, items) if items else list_of(f, [])


def _dict(factory: Any, f: Frame, /, *source: ast.expr, **named: ast.expr) -> Value:
    update(f, table := new_dict(f, factory), *source[:1], **named)
    return table


def _defaultdict(f: Frame, factory: ast.expr, /) -> Value:
    made_by = f.value(factory).constant
    if not any(made_by is known for known in (int, float, list, set, dict)):
        raise f.error("a defaultdict takes int, float, list, set or dict; or use setdefault()")
    return new_dict(f, made_by)


def _fromkeys(f: Frame, keys: ast.expr, value: ast.expr = _NONE, /) -> Value:
    table, shared = new_dict(f), f.value(value)
    shared = Value(f.temp(f.held(shared)), shared.kind)
    each(f, keys, lambda key: set_item(f, table, key, shared))
    return table


def _zip(f: Frame, rows: ast.expr | None = None, /, strict: ast.expr | None = None) -> Value:
    """Only as `zip(*rows)`: the others are in `loops`."""
    if not isinstance(rows, ast.Starred):
        raise f.error("give zip() its lists, as in zip(a, b) or zip(*rows)")
    return formed(call(f, library.transposed, collect(f, rows.value)), Form.STREAM)


def _product(f: Frame, /, *sources: ast.expr, repeat: ast.expr | None = None) -> Value:
    if repeat and len(sources) != 1:
        raise f.error("product() can repeat only one list; name each list instead")
    if repeat:
        return _of_list(library.repeated_product)(f, sources[0], repeat)
    names: list[ast.expr] = [ast.Name(f"({index})") for index in range(len(sources))]
    pools = [Ready(collect(f, source)) for source in sources]
    clauses = [
        ast.comprehension(name, pool, [], 0) for name, pool in zip(names, pools, strict=True)
    ]
    return f.value(ast.GeneratorExp(ast.Tuple(names), clauses))


def _chain(f: Frame, /, *sources: ast.expr) -> Value:
    return formed(f.value(ast.List([ast.Starred(source) for source in sources])), Form.STREAM)


def _of_list(function: Any) -> Callable[..., Value]:
    """One from `library` whose first argument is a list."""

    def handler(f: Frame, items: ast.expr, /, *rest: ast.expr, **named: ast.expr) -> Value:
        keywords = {name: f.value(node) for name, node in named.items()}
        result = call(f, function, collect(f, items), *map(f.value, rest), **keywords)
        return formed(result, Form.STREAM)

    return handler


def _in_python(function: Any) -> Method:
    return lambda f, /, *nodes: call(f, function, *map(f.value, nodes))


def _constantly(function: Callable[..., Any]) -> Method:
    """One that is run now, on every value that its arguments could have."""

    def handler(f: Frame, /, *nodes: ast.expr) -> Value:
        values = [present(f, f.value(node)) for node in nodes]
        if not can_tabulate(*values):
            raise f.error(f"{function.__name__}() can be compiled only for constants")
        return tabulate(f, function, *values)

    return handler


FUNCTIONS: dict[object, Method] = {
    abs: _abs,
    all: partial(reducers.any_or_all, False),
    any: partial(reducers.any_or_all, True),
    bool: lambda f, value, /: Value(f.test(value), FLAG),
    dict: partial(_dict, None),
    dict.fromkeys: _fromkeys,
    divmod: _divmod,
    float: _float,
    format: words,
    frozenset: frozen_set_of,
    getattr: _getattr,
    hasattr: _hasattr,
    int: partial(_rounded, "int"),
    isinstance: _isinstance,
    len: _len,
    list: _list,
    max: partial(reducers.extreme, ">"),
    min: partial(reducers.extreme, "<"),
    next: reducers.first,
    ord: _constantly(ord),
    pow: lambda f, a, b, /: arithmetic(f, ast.Pow(), f.value(a), f.value(b)),
    print: lambda f, /, *said, **how: unspoken(f, *said, *how.values()),
    range: _range,
    repr: words,
    round: _round,
    set: set_of,
    setattr: _setattr,
    sorted: reducers.in_sorted_order,
    str: words,
    sum: reducers.total,
    tuple: lambda f, /, *items: formed(_list(f, *items[:1]), Form.TUPLE),
    type: _constantly(type),
    zip: _zip,
    Cards: reducers.card_set,
    Seat: partial(_rounded, "int"),
    listed: words,
    With.ENTER: piles.cover,
    With.EXIT: piles.uncover,
    collections.Counter: partial(_dict, collections.Counter),
    collections.defaultdict: _defaultdict,
    collections.deque: _list,
    functools.reduce: _in_python(library.reduce),
    itertools.accumulate: _of_list(library.accumulate),
    itertools.chain: _chain,
    itertools.chain.from_iterable: _of_list(library.from_iterable),
    itertools.combinations: _of_list(library.combinations),
    itertools.combinations_with_replacement: _of_list(library.combinations_with_replacement),
    itertools.groupby: _of_list(library.groupby),
    itertools.pairwise: _of_list(library.pairwise),
    itertools.permutations: _of_list(library.permutations),
    itertools.product: _product,
    math.ceil: partial(_rounded, "math.ceil"),
    math.comb: _in_python(library.comb),
    math.factorial: _in_python(library.factorial),
    math.floor: partial(_rounded, "math.floor"),
    math.gcd: _in_python(library.gcd),
    math.isqrt: _in_python(library.isqrt),
    math.prod: _of_list(library.prod),
    math.sqrt: lambda f, x, /: _of_floats("sqrt", f, x),
    math.copysign: lambda f, x, y, /: _of_floats("copysign", f, x, y),
    math.log: lambda f, x, /: _of_floats("log", f, x),
    math.log2: lambda f, x, /: _of_floats("log2", f, x),
    math.pow: lambda f, x, y, /: _of_floats("pow", f, x, y),
    math.trunc: partial(_rounded, "int"),
    operator.attrgetter: _constantly(operator.attrgetter),
    operator.itemgetter: _constantly(operator.itemgetter),
}
