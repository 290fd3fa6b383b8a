"""The table of Python's built-in and standard functions that compile, with a handler for each."""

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
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import WithCall
from kibitz.compiler.frontend.emit.access import int_code, length
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.generators import call_adapter, function_value, to_iterator
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import can_tabulate, require_value, tabulate
from kibitz.compiler.frontend.emit.loops import ListBuilder, collect, for_each, list_of, with_form
from kibitz.compiler.frontend.emit.narration import emit_effects, skip_joined_text, skip_text
from kibitz.compiler.frontend.library import numeric, records, reducers, reflection, unseen_blocks
from kibitz.compiler.frontend.library.boards import cell_set
from kibitz.compiler.frontend.library.containers import Handler, frozen_set_of, set_of
from kibitz.compiler.frontend.library.dicts import new_dict, set_item, update
from kibitz.compiler.frontend.types import Value
from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.cards import Cards
from kibitz.util.text import listed

_ZERO, _ONE, _NONE = ast.Constant(0), ast.Constant(1), ast.Constant(None)
_EMPTY = ast.Tuple([])


def _range(f: Emitter, a: ast.expr, b: ast.expr | None = None, step: ast.expr = _ONE, /) -> Value:
    given, bounds = [], []
    for node in (a, b, step) if b else (_ZERO, a, step):
        given.append(f.value(node))
        bounds.append(int_code(f, given[-1]))
    if all(type(one.constant) is int for one in given) and given[2].constant:
        return f.constant(range(*(one.constant for one in given)))
    if step is _ONE:
        return Value(f"({bounds[0]}, {bounds[1]}, 1)", t.RANGE, hint=t.Hint.UNIT_STEP)
    stride = bounds[2]
    f.ensure(f"{stride} != 0", c.BAD_VALUE)
    return Value(f"({bounds[0]}, {bounds[1]}, {stride})", t.RANGE)


def _len(f: Emitter, items: ast.expr, /) -> Value:
    count = length(f, f.value(items))
    return f.constant(count) if isinstance(count, int) else Value(count, t.INT)


def _list(f: Emitter, items: ast.expr | None = None, /) -> Value:
    return collect(f, items) if items else list_of(f, [])


def _dict(factory: Any, f: Emitter, source: ast.expr | None = None, /, **named: ast.expr) -> Value:
    update(f, table := new_dict(f, factory), source, **named)
    return table


def _defaultdict(f: Emitter, factory: ast.expr, /) -> Value:
    match factory:
        case ast.Lambda(ast.arguments([], []), ast.List([]) | ast.Dict([]) as empty):
            return new_dict(f, list if isinstance(empty, ast.List) else dict)
        case ast.Lambda(ast.arguments([], []), body):
            given = f.value(body)
            if (
                given.is_constant
                and t.is_scalar(given.type)
                and t.to_symbol(given.constant) is given.constant
            ):
                return new_dict(f, t.ConstantFactory(given.constant, repr(given.constant)))
        case _:
            made_by = f.value(factory).constant
            if any(made_by is known for known in (int, float, list, set, dict)):
                return new_dict(f, made_by)
    raise f.error(
        "a defaultdict takes int, float, list, set, dict, or a lambda that gives a constant; "
        "or use setdefault()"
    )


def _fromkeys(f: Emitter, keys: ast.expr, value: ast.expr = _NONE, /) -> Value:
    table, shared = new_dict(f), f.value(value)
    shared = Value(f.temp(f.code_of(shared)), shared.type)
    for_each(f, keys, lambda key: set_item(f, table, key, shared))
    return table


def _zip(f: Emitter, /, *rows: ast.expr, **named: ast.expr) -> Value:
    if not any(isinstance(row, ast.Starred) for row in rows):
        return call_adapter(zip, f, *rows, **named)
    iterators = ListBuilder(f)
    visit(f, f.value(ast.List(list(rows))), lambda row: iterators.add(to_iterator(f, row)))
    strict = f.value(named.get("strict", ast.Constant(False)))
    return call(f, prelude.transpose, iterators.finish(), strict)


def _product(f: Emitter, /, *sources: ast.expr, repeat: ast.expr | None = None) -> Value:
    if repeat and len(sources) != 1:
        raise f.error("product() can repeat only one list; name each list instead")
    if repeat:
        return _prelude_over_list(prelude.repeated_product)(f, sources[0], repeat)
    names: list[ast.expr] = [ast.Name(f"({index})") for index in range(len(sources))]
    pools = [Evaluated(collect(f, source)) for source in sources]
    clauses = [
        ast.comprehension(name, pool, [], 0) for name, pool in zip(names, pools, strict=True)
    ]
    rows = ast.ListComp(ast.Tuple(names), clauses) if sources else ast.List([ast.Tuple([])])
    return to_iterator(f, f.value(rows))


def _chain(f: Emitter, /, *sources: ast.expr) -> Value:
    *earlier, rest = [f.value(source) for source in sources or [ast.List([])]]
    for source in reversed(earlier or [f.constant(())]):
        rest = call(f, prelude.chain, source, rest)
    return rest


def _prelude_generator(function: Any) -> Handler:
    """A handler for a generator in the prelude whose first argument is an iterator."""

    def handler(f: Emitter, items: ast.expr, /, *rest: ast.expr, **named: ast.expr) -> Value:
        source = to_iterator(f, f.value(items))
        keywords = {name: function_value(f, node) for name, node in named.items()}
        return call(f, function, source, *map(partial(function_value, f), rest), **keywords)

    return handler


def _prod(f: Emitter, items: ast.expr, /, *, start: ast.expr = _ONE) -> Value:
    return call(f, prelude.prod, collect(f, items), f.value(start))


def _prelude_over_list(function: Any) -> Callable[..., Value]:
    """A handler for a prelude function that, as in Python, reads all its items before it yields."""

    def handler(f: Emitter, items: ast.expr, /, *rest: ast.expr, **named: ast.expr) -> Value:
        keywords = {name: f.value(node) for name, node in named.items()}
        result = call(f, function, collect(f, items), *map(f.value, rest), **keywords)
        return to_iterator(f, result)

    return handler


def _prelude_function(function: Any) -> Handler:
    return lambda f, /, *nodes: call(f, function, *map(f.value, nodes))


def _tabulated_function(function: Callable[..., Any]) -> Handler:
    """A handler that runs the function now, on every value that its arguments could have."""

    def handler(f: Emitter, /, *nodes: ast.expr) -> Value:
        values = [require_value(f, f.value(node)) for node in nodes]
        if not can_tabulate(*values):
            raise f.error(f"{function.__name__}() can be compiled only for constants; use a table")
        return tabulate(f, function, *values)

    return handler


FUNCTIONS: dict[object, Handler] = {
    **numeric.FUNCTIONS,
    **records.FUNCTIONS,
    **reflection.FUNCTIONS,
    all: partial(reducers.any_or_all, False),
    any: partial(reducers.any_or_all, True),
    bool: lambda f, value, /: t.bool_value(f.test(value)),
    dict: partial(_dict, None),
    dict.fromkeys: _fromkeys,
    enumerate: partial(call_adapter, enumerate),
    filter: partial(call_adapter, filter),
    format: skip_text,
    frozenset: frozen_set_of,
    iter: lambda f, items, /: to_iterator(f, f.value(items)),
    len: _len,
    list: _list,
    map: partial(call_adapter, map),
    max: partial(reducers.min_or_max, ">"),
    min: partial(reducers.min_or_max, "<"),
    next: reducers.next_of,
    ord: _tabulated_function(ord),
    print: lambda f, /, *parts, **how: emit_effects(f, *parts, *how.values()),
    range: _range,
    repr: skip_text,
    reversed: partial(call_adapter, reversed),
    set: set_of,
    sorted: reducers.sorted_list,
    str: skip_text,
    sum: reducers.sum_of,
    tuple: lambda f, items=None, /: with_form(_list(f, items), t.Form.TUPLE),
    type: _tabulated_function(type),
    zip: _zip,
    Cards: reducers.card_set,
    Cells: cell_set,
    listed: skip_joined_text,
    WithCall.ENTER: unseen_blocks.enter_unseen,
    WithCall.EXIT: unseen_blocks.exit_unseen,
    collections.Counter: partial(_dict, collections.Counter),
    collections.defaultdict: _defaultdict,
    collections.deque: lambda f, items=_EMPTY, /: collect(f, items, t.Form.DEQUE),
    functools.reduce: _prelude_function(prelude.reduce),
    itertools.accumulate: _prelude_generator(prelude.accumulate),
    itertools.chain: _chain,
    itertools.chain.from_iterable: _prelude_generator(prelude.from_iterable),
    itertools.combinations: _prelude_over_list(prelude.combinations),
    itertools.combinations_with_replacement: _prelude_over_list(
        prelude.combinations_with_replacement
    ),
    itertools.groupby: _prelude_generator(prelude.groupby),
    itertools.pairwise: _prelude_generator(prelude.pairwise),
    itertools.permutations: _prelude_over_list(prelude.permutations),
    itertools.product: _product,
    math.comb: _prelude_function(prelude.comb),
    math.factorial: _prelude_function(prelude.factorial),
    math.gcd: _prelude_function(prelude.gcd),
    math.isqrt: _prelude_function(prelude.isqrt),
    math.prod: _prod,
    operator.attrgetter: _tabulated_function(operator.attrgetter),
    operator.itemgetter: _tabulated_function(operator.itemgetter),
}
