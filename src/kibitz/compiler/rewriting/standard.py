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
from kibitz.compiler.rewriting import covering, library, numeric, reducers, reflection
from kibitz.compiler.rewriting.access import length, number
from kibitz.compiler.rewriting.containers import Method, frozen_set_of, set_of
from kibitz.compiler.rewriting.cursors import visit
from kibitz.compiler.rewriting.dicts import new_dict, set_item, update
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.generators import adapted, function_value, iterated
from kibitz.compiler.rewriting.loops import Collector, collect, each, formed, list_of
from kibitz.compiler.rewriting.narration import joined_words, unspoken, words
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.sugar import With
from kibitz.compiler.rewriting.tables import can_tabulate, present, tabulate
from kibitz.compiler.shapes import (
    FLAG,
    INT,
    RANGE,
    Form,
    Value,
)
from kibitz.engine.components.cards import Cards
from kibitz.util.text import listed

_ZERO, _ONE, _NONE = ast.Constant(0), ast.Constant(1), ast.Constant(None)
_EMPTY = ast.Tuple([])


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


def _list(f: Frame, items: ast.expr | None = None, /) -> Value:
    return collect(f, items) if items else list_of(f, [])


def _dict(factory: Any, f: Frame, source: ast.expr | None = None, /, **named: ast.expr) -> Value:
    update(f, table := new_dict(f, factory), source, **named)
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


def _zip(f: Frame, /, *rows: ast.expr, **named: ast.expr) -> Value:
    if not any(isinstance(row, ast.Starred) for row in rows):
        return adapted(zip, f, *rows, **named)
    iterators = Collector(f)
    visit(f, f.value(ast.List(list(rows))), lambda row: iterators.add(iterated(f, row)))
    strict = f.value(named.get("strict", ast.Constant(False)))
    return call(f, library.transposed, iterators.finish(), strict)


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
    rows = ast.ListComp(ast.Tuple(names), clauses) if sources else ast.List([ast.Tuple([])])
    return iterated(f, f.value(rows))


def _chain(f: Frame, /, *sources: ast.expr) -> Value:
    *earlier, rest = [f.value(source) for source in sources or [ast.List([])]]
    for source in reversed(earlier or [f.constant(())]):
        rest = call(f, library.chain, source, rest)
    return rest


def _lazily(function: Any) -> Method:
    """A generator from `library` whose first argument is an iterator."""

    def handler(f: Frame, items: ast.expr, /, *rest: ast.expr, **named: ast.expr) -> Value:
        source = iterated(f, f.value(items))
        keywords = {name: function_value(f, node) for name, node in named.items()}
        return call(f, function, source, *map(partial(function_value, f), rest), **keywords)

    return handler


def _prod(f: Frame, items: ast.expr, /, *, start: ast.expr = _ONE) -> Value:
    return call(f, library.prod, collect(f, items), f.value(start))


def _of_list(function: Any) -> Callable[..., Value]:
    """One from `library` that, as in Python, takes all of its items before it gives any."""

    def handler(f: Frame, items: ast.expr, /, *rest: ast.expr, **named: ast.expr) -> Value:
        keywords = {name: f.value(node) for name, node in named.items()}
        result = call(f, function, collect(f, items), *map(f.value, rest), **keywords)
        return iterated(f, result)

    return handler


def _in_python(function: Any) -> Method:
    return lambda f, /, *nodes: call(f, function, *map(f.value, nodes))


def _constantly(function: Callable[..., Any]) -> Method:
    """One that is run now, on every value that its arguments could have."""

    def handler(f: Frame, /, *nodes: ast.expr) -> Value:
        values = [present(f, f.value(node)) for node in nodes]
        if not can_tabulate(*values):
            raise f.error(f"{function.__name__}() can be compiled only for constants; use a table")
        return tabulate(f, function, *values)

    return handler


FUNCTIONS: dict[object, Method] = {
    **numeric.FUNCTIONS,
    **reflection.FUNCTIONS,
    all: partial(reducers.any_or_all, False),
    any: partial(reducers.any_or_all, True),
    bool: lambda f, value, /: Value(f.test(value), FLAG),
    dict: partial(_dict, None),
    dict.fromkeys: _fromkeys,
    enumerate: partial(adapted, enumerate),
    filter: partial(adapted, filter),
    format: words,
    frozenset: frozen_set_of,
    iter: lambda f, items, /: iterated(f, f.value(items)),
    len: _len,
    list: _list,
    map: partial(adapted, map),
    max: partial(reducers.extreme, ">"),
    min: partial(reducers.extreme, "<"),
    next: reducers.first,
    ord: _constantly(ord),
    print: lambda f, /, *said, **how: unspoken(f, *said, *how.values()),
    range: _range,
    repr: words,
    reversed: partial(adapted, reversed),
    set: set_of,
    sorted: reducers.in_sorted_order,
    str: words,
    sum: reducers.total,
    tuple: lambda f, items=None, /: formed(_list(f, items), Form.TUPLE),
    type: _constantly(type),
    zip: _zip,
    Cards: reducers.card_set,
    listed: joined_words,
    With.ENTER: covering.cover,
    With.EXIT: covering.uncover,
    collections.Counter: partial(_dict, collections.Counter),
    collections.defaultdict: _defaultdict,
    collections.deque: lambda f, items=_EMPTY, /: collect(f, items, Form.DEQUE),
    functools.reduce: _in_python(library.reduce),
    itertools.accumulate: _lazily(library.accumulate),
    itertools.chain: _chain,
    itertools.chain.from_iterable: _lazily(library.from_iterable),
    itertools.combinations: _of_list(library.combinations),
    itertools.combinations_with_replacement: _of_list(library.combinations_with_replacement),
    itertools.groupby: _lazily(library.groupby),
    itertools.pairwise: _lazily(library.pairwise),
    itertools.permutations: _of_list(library.permutations),
    itertools.product: _product,
    math.comb: _in_python(library.comb),
    math.factorial: _in_python(library.factorial),
    math.gcd: _in_python(library.gcd),
    math.isqrt: _in_python(library.isqrt),
    math.prod: _prod,
    operator.attrgetter: _constantly(operator.attrgetter),
    operator.itemgetter: _constantly(operator.itemgetter),
}
