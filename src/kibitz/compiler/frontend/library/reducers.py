"""Python's built-in functions that take many items and give one answer, as loops."""

import ast

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    card_code,
    cards_code,
    int_code,
    item_cell,
    read_item,
    truth,
    tuple_items,
)
from kibitz.compiler.frontend.emit.branches import if_else
from kibitz.compiler.frontend.emit.comparisons import compare_order
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated, Scope
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import require_value
from kibitz.compiler.frontend.emit.loops import (
    COMPREHENSION,
    ListBuilder,
    bind,
    collect,
    evaluate_callable,
    for_each,
    gather,
    is_lazy,
    is_none,
)
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import ValueType

_ZERO, _FALSE = ast.Constant(0), ast.Constant(False)


def sum_of(f: Emitter, items: ast.expr, /, start: ast.expr = _ZERO) -> Value:
    first = f.value(start)
    if first.type != t.INT:
        function = prelude.float_total if t.may_be_float(first.type) else prelude.total
        return call(f, function, f.value(items), first)
    result, before = f.temp(first.code), f.reserve()
    fractions: list[ListBuilder] = []

    def add(item: Value) -> None:
        if t.may_be_float((item := require_value(f, item)).type):
            with before:
                fractions.append(ListBuilder(f))
            fractions[0].add(item)
        elif item.type == t.BOOL and start is _ZERO:  # A count can't overflow.
            f.emit(f"{result} = {result} + {int_code(f, item)}")
        else:
            f.emit(f"{result} = check_int(m, {result} + {int_code(f, item)}, {f.site()})")

    gather(f, items, add)
    if fractions:
        return call(f, prelude.float_total, fractions[0].finish(), first)
    return Value(result, t.INT)


def any_or_all(wanted: bool, f: Emitter, items: ast.expr, /) -> Value:
    found = f.temp(False)

    def body(item: Value) -> None:
        f.emit(f"{found} = {'' if wanted else 'not '}{truth(f, item)}")

    # Only each item's truth matters, so their types may differ.
    if isinstance(items, COMPREHENSION):
        tested = ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), items.elt))
        items = type(items)(tested, items.generators)
    for_each(f, items, body, stop=found, is_search=True)
    return Value(found if wanted else f"(not {found})", t.BOOL)


def next_of(f: Emitter, items: ast.expr, default: ast.expr | None = None, /) -> Value:
    if not is_lazy(f, items):
        items = Evaluated(source := require_value(f, f.value(items)))
        is_iterator = isinstance(source.type, t.IteratorType) and not source.type.or_list
        if not is_iterator and source.type != t.UNKNOWN:
            raise f.error("next() takes a generator; write next(iter(...))")
    choice = _Selection(f)

    def body(item: Value) -> None:
        choice.take(item)
        f.emit("break")

    for_each(f, items, body, stop=choice.found)
    return choice.finish(default)


def min_or_max(
    beats: str,
    f: Emitter,
    /,
    *items: ast.expr,
    key: ast.expr | None = None,
    default: ast.expr | None = None,
) -> Value:
    if not items:
        raise f.error("there is nothing to choose from; write max(a, b) or max(items)")
    key = _key_function(f, key)
    if items[1:] or isinstance(items[0], ast.Starred):
        if key is None and not any(isinstance(item, ast.Starred) for item in items):
            values = [f.snapshot(f.value(item)) for item in items]
            items = tuple(map(Evaluated, values))
            if all(value.type == t.INT for value in values):
                codes = ", ".join(value.code for value in values)
                return Value(f"{'max' if beats == '>' else 'min'}({codes})", t.INT)
        items = (ast.List(list(items)),)
    best, best_key = _Selection(f), _Selection(f)

    def body(item: Value) -> None:
        rank, better = _sort_key(f, key, item), f.temp(True)
        with f.block(f"if {best.found}"):
            f.emit(f"{better} = {compare_order(f, beats, rank, Value(best_key.code, rank.type))}")
        with f.block(f"if {better}"):
            best.take(item)
            best_key.take(rank)

    (for_each if key else gather)(f, items[0], body)
    best_key.declare()
    return best.finish(default)


def sorted_list(
    f: Emitter, items: ast.expr, /, *, key: ast.expr | None = None, reverse: ast.expr = _FALSE
) -> Value:
    """An insertion sort: it is stable, and quickest on lists as short as a game's."""
    source, key = collect(f, items), _key_function(f, key)
    direction, ranked = f.value(reverse), ListBuilder(f)
    backwards = (
        truth(f, direction) if direction.type == t.BOOL else f"{int_code(f, direction)} != 0"
    )

    def insert(item: Value) -> None:
        rank = _sort_key(f, key, item)
        if t.is_set(rank.type):
            raise f.error("sets have no one order; sort them by a key, such as len")
        entry = f.tuple_of([rank, item]) if key else item
        entry = Value(f.temp(f.code_of(entry)), entry.type)
        ranked.add(entry)
        table = Value(ranked.code, t.SequenceType(entry.type))
        index = f.temp(f"m[{ranked.code}] - 1")
        with f.block(f"while {index} > 0"):
            before = read_item(f, table, f"({index} - 1)")
            ahead = tuple_items(f, before)[0] if key else before
            overtakes = if_else(
                f,
                backwards,
                lambda: t.bool_value(compare_order(f, ">", rank, ahead)),
                lambda: t.bool_value(compare_order(f, "<", rank, ahead)),
            )
            with f.block(f"if not {overtakes.code}"):
                f.emit("break")
            f.store(item_cell(f, table, index), before)
            f.emit(f"{index} = {index} - 1")
        f.store(item_cell(f, table, index), entry)

    visit(f, source, insert)
    if key is None:
        return ranked.finish()
    result = ListBuilder(f)
    visit(f, ranked.finish(), lambda entry: result.add(tuple_items(f, entry)[1]))
    return result.finish()


def card_set(f: Emitter, items: ast.expr | None = None, /) -> Value:
    result = f.temp(f.zero(t.CARDS))

    def add(item: Value) -> None:
        f.emit(f"{result} = add_card(m, {result}, {card_code(f, item)}, {f.site()})")

    if items and not isinstance(items, COMPREHENSION):
        source = require_value(f, f.value(items))
        if t.is_card_group(source.type):
            return Value(cards_code(f, source), t.CARDS)
        items = Evaluated(source := as_iterable(f, source))
        if isinstance(source.type, t.DictType):  # It maps each card to a number of copies.
            items = Evaluated(call(f, prelude.copies_of, source))
    if items:
        gather(f, items, add)
    return Value(result, t.CARDS)


class _Selection:
    """The one item that a loop picks out, as `max` and `next` do."""

    def __init__(self, f: Emitter) -> None:
        self._f = f
        self._start = f.reserve()
        self._type: ValueType = t.UNKNOWN
        self.code, self.found = f.new_name(), f.temp(False)

    def take(self, item: Value) -> None:
        self._type = item.type
        self._f.emit(f"{self.code}, {self.found} = {self._f.code_of(item)}, True")

    def declare(self) -> None:
        with self._start:
            self._f.emit(f"{self.code} = {self._f.zero(self._type)}")

    def finish(self, default: ast.expr | None) -> Value:
        f, chosen = self._f, Value(self.code, self._type)
        self.declare()
        if default is None:
            f.ensure(self.found, c.NOT_FOUND)
            return chosen
        fallback = f.value(default)
        return if_else(f, self.found, lambda: chosen, lambda: fallback)


def _key_function(f: Emitter, key: ast.expr | None) -> ast.expr | None:
    key = key and evaluate_callable(f, key)
    return None if not key or is_none(key) else key


def _sort_key(f: Emitter, key: ast.expr | None, item: Value) -> Value:
    """The value that an item is sorted by."""
    if key is None:
        return item
    binds = any(isinstance(part, ast.NamedExpr) for part in ast.walk(key))
    if not (isinstance(key, ast.Lambda) and len(key.args.args) == 1) or binds:
        return f.snapshot(f.value(ast.Call(key, [Evaluated(item)], [])))
    around, f.scopes = f.scopes, [*f.scopes, Scope(f)]
    try:
        bind(f, ast.Name(key.args.args[0].arg), item)
        return f.snapshot(f.value(key.body))
    finally:
        f.scopes = around
