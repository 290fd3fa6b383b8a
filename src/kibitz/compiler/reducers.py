"""Python's built-in functions, as loops."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from kibitz.compiler import cells as c
from kibitz.compiler.access import card, cards, item_cell, length, load, number, save, truth
from kibitz.compiler.frame import Frame
from kibitz.compiler.loops import Collector, bind, collect, each, visit
from kibitz.compiler.operators import sortable
from kibitz.compiler.shapes import CARDS, FLAG, INT, RANGE, UNKNOWN, Table, Value, is_card_group
from kibitz.engine.cards import Cards
from kibitz.engine.kinds import Kind
from kibitz.engine.seats import Seat

_ZERO, _ONE, _FALSE = ast.Constant(0), ast.Constant(1), ast.Constant(False)


def _len(f: Frame, items: ast.expr, /) -> Value:
    return Value(length(f, f.value(items)), INT)


def _int(f: Frame, value: ast.expr, /) -> Value:
    return Value(number(f, f.value(value)), INT)


def _bool(f: Frame, value: ast.expr, /) -> Value:
    return Value(f.test(value), FLAG)


def _abs(f: Frame, value: ast.expr, /) -> Value:
    return Value(f"abs({number(f, f.value(value))})", INT)


def _divmod(f: Frame, left: ast.expr, right: ast.expr, /) -> Value:
    a, b = number(f, f.value(left)), number(f, f.value(right))
    f.ensure(f"{b} != 0", c.ZERO_DIVISION)
    return f.tuple_of([Value(f.temp(f"{a} {op} {b}"), INT) for op in ("//", "%")])


def _range(f: Frame, a: ast.expr, b: ast.expr | None = None, step: ast.expr = _ONE, /) -> Value:
    bounds = [number(f, f.value(node)) for node in ((a, b) if b else (_ZERO, a))]
    if step is _ONE:
        return Value(f"({bounds[0]}, {bounds[1]}, 1)", RANGE)
    stride = number(f, f.value(step))
    f.ensure(f"{stride} != 0", c.BAD_VALUE)
    return Value(f"({bounds[0]}, {bounds[1]}, {stride})", RANGE)


def _sum(f: Frame, items: ast.expr, /, start: ast.expr = _ZERO) -> Value:
    total = f.temp("0")
    each(f, items, lambda item: f.emit(f"{total} = {total} + {number(f, item)}"))
    return Value(f"({total} + {number(f, f.value(start))})", INT)


def _any_or_all(wanted: bool, f: Frame, items: ast.expr, /) -> Value:
    found = f.temp("False")

    def body(item: Value) -> None:
        with f.block(f"if {'' if wanted else 'not '}{truth(f, item)}"):
            f.emit(f"{found} = True")
            f.emit("break")

    if isinstance(items, ast.ListComp):  # it runs to its end before anything looks at it
        visit(f, f.value(items), body)
    else:
        each(f, items, body, stop=found)
    return Value(found if wanted else f"(not {found})", FLAG)


def _next(f: Frame, items: ast.expr, default: ast.expr | None = None, /) -> Value:
    if not isinstance(items, ast.GeneratorExp):
        raise f.error("next() takes a generator here, as in next(card for card in hand)")
    choice = _Choice(f)

    def body(item: Value) -> None:
        choice.take(item)
        f.emit("break")

    each(f, items, body, stop=choice.found)
    return choice.finish(default)


def _extreme(
    beats: str,
    f: Frame,
    /,
    *items: ast.expr,
    key: ast.expr | None = None,
    default: ast.expr | None = None,
) -> Value:
    if len(items) > 1 and key is None:
        values = [f.value(item) for item in items]
        if all(value.kind == INT for value in values):
            name = "max" if beats == ">" else "min"
            return Value(f"{name}({', '.join(value.code for value in values)})", INT)
    else:
        values = [f.value(item) for item in items if len(items) > 1]
    best, best_key = _Choice(f), _Choice(f)

    def body(item: Value) -> None:
        rank = _keyed(f, key, item)
        with f.block(f"if not {best.found} or {rank.code} {beats} {best_key.code}"):
            best.take(item)
            best_key.take(rank)

    if values:
        for value in values:
            body(value)
    elif items:
        each(f, items[0], body)
    best_key.declare()
    return best.finish(default)


def _sorted(
    f: Frame, items: ast.expr, /, *, key: ast.expr | None = None, reverse: ast.expr = _FALSE
) -> Value:
    """An insertion sort: it is stable, and quickest on lists as short as a game's."""
    source = collect(f, items)
    backwards = f.temp(f.test(reverse))
    ranked, result = Collector(f, f"m[{source.code}]"), Collector(f, f"m[{source.code}]")

    def insert(item: Value) -> None:
        rank = _keyed(f, key, item)
        entry = f.tuple_of([rank, item])
        ranked.add(entry)
        table = Value(ranked.code, Table(entry.kind))
        index = f.temp(f"m[{ranked.code}] - 1")
        with f.block(f"while {index} > 0"):
            before = load(f, item_cell(f, table, f"({index} - 1)"), entry.kind)
            ahead = f.temp(f"{before.code}[0]")
            with f.block(f"if ({ahead} >= {rank.code} if {backwards} else {ahead} <= {rank.code})"):
                f.emit("break")
            save(f, item_cell(f, table, index), before)
            f.emit(f"{index} = {index} - 1")
        save(f, item_cell(f, table, index), entry)

    visit(f, source, insert)
    assert isinstance(source.kind, Table)
    item = source.kind.item
    visit(f, ranked.finish(), lambda entry: result.add(Value(f"{entry.code}[1]", item)))
    return result.finish()


def _list(f: Frame, items: ast.expr, /) -> Value:
    return collect(f, items)


def _cards(f: Frame, items: ast.expr | None = None, /) -> Value:
    result = f.temp(f.zero(CARDS))

    def add(item: Value) -> None:
        f.emit(f"{result} = plus(m, {result}, {card(f, item)}, {f.site()})")

    if isinstance(items, ast.GeneratorExp | ast.ListComp):
        each(f, items, add)
    elif items:
        source = f.value(items)
        if is_card_group(source.kind):
            return Value(cards(f, source), CARDS)
        visit(f, source, add)
    return Value(result, CARDS)


class _Choice:
    """One item picked out by a loop."""

    def __init__(self, f: Frame) -> None:
        self._f = f
        self._start = f.later()
        self._kind: Kind = UNKNOWN
        self.code, self.found = f.name(), f.temp("False")

    def take(self, item: Value) -> None:
        self._kind = self._f.joined(self._kind, item.kind, "these items")
        self._f.emit(f"{self.code}, {self.found} = {self._f.held(item)}, True")

    def declare(self) -> None:
        self._start(f"{self.code} = {self._f.zero(self._kind)}")

    def finish(self, default: ast.expr | None) -> Value:
        f = self._f
        if default is None:
            f.ensure(self.found, c.NOT_FOUND)
        else:
            fallback = f.value(default)
            with f.block(f"if not {self.found}"):
                self.take(fallback)
        self.declare()
        return Value(self.code, self._kind)


def _keyed(f: Frame, key: ast.expr | None, item: Value) -> Value:
    """What an item is sorted by."""
    if key is not None:
        name = ast.Name("(item)")
        if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
            name, body = ast.Name(key.args.args[0].arg), key.body
        else:
            body = ast.Call(key, [name], [])
        f.scopes.append({})
        try:
            bind(f, name, item)
            item = f.value(body)
        finally:
            f.scopes.pop()
    return Value(f.temp(sortable(f, item)), item.kind)


BUILT_INS: dict[object, Callable[..., Value]] = {
    abs: _abs,
    all: partial(_any_or_all, False),
    any: partial(_any_or_all, True),
    bool: _bool,
    divmod: _divmod,
    int: _int,
    len: _len,
    list: _list,
    max: partial(_extreme, ">"),
    min: partial(_extreme, "<"),
    next: _next,
    range: _range,
    sorted: _sorted,
    sum: _sum,
    Cards: _cards,
    Seat: _int,
}
