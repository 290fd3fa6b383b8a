"""Everything that can be looped over, as a plain `while`. Generators fuse into their consumer."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from enum import EnumType
from typing import NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.access import cards, is_sequence, length, number, read_item, save
from kibitz.compiler.frame import Frame
from kibitz.compiler.shapes import (
    CARDS,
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
from kibitz.engine.kinds import Kind

Body = Callable[[Value], None]


class Cursor(NamedTuple):
    more: str  # true while there is another item
    take: Callable[[], Value]


class Collector:
    """A new local list, whose kind is known only once its items have been added."""

    def __init__(self, f: Frame, capacity: str = "0") -> None:
        self._f, self._capacity = f, capacity
        self._allocate = f.later()
        self.code = f.name()
        self.item: Kind = UNKNOWN

    def add(self, value: Value) -> None:
        f = self._f
        self.item = f.joined(self.item, value.kind, "a list's items")
        cell = f.temp(f"grow(m, {self.code}, {f.image.width(value.kind)}, {f.site()})")
        save(f, cell, value)

    def finish(self, stride: int | None = None) -> Value:
        f = self._f
        capacity = (
            c.LOCAL_LIST if self._capacity == "0" else f"max({self._capacity}, {c.LOCAL_LIST})"
        )
        stride = stride or f.image.width(self.item)
        self._allocate(f"{self.code} = new_list(m, {capacity}, {stride}, {f.site()})")
        return Value(self.code, Table(self.item))


def list_of(f: Frame, items: Iterable[Value]) -> Value:
    result = Collector(f)
    for item in items:
        result.add(item)
    # An empty list may be given anything later, so it gets room for the widest likely item.
    return result.finish(None if result.item != UNKNOWN else c.WIDEST_ITEM)


def collect(f: Frame, node: ast.expr) -> Value:
    """A new list of everything that an expression yields."""
    if isinstance(node, ast.GeneratorExp | ast.ListComp) or _adapter(f, node):
        result = Collector(f)
        each(f, node, result.add)
    else:
        source = f.value(node)
        result = Collector(f, length(f, source))
        visit(f, source, result.add)
    return result.finish()


def each(f: Frame, node: ast.expr, body: Body, stop: str | None = None) -> None:
    """Emit `body` for every item. It may `break`, if it first makes the variable `stop` true."""
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        f.scopes.append({})
        try:
            _clauses(f, node.generators, lambda: body(f.value(node.elt)), stop)
        finally:
            f.scopes.pop()
    else:
        _run(f, cursor(f, node), body)


def visit(f: Frame, value: Value, body: Body) -> None:
    _run(f, cursor_over(f, value), body)


def _run(f: Frame, items: Cursor, body: Body) -> None:
    with f.block(f"while {items.more}"):
        body(items.take())


def _clauses(
    f: Frame, clauses: Sequence[ast.comprehension], body: Callable[[], None], stop: str | None
) -> None:
    first, *rest = clauses

    def inner(item: Value) -> None:
        bind(f, first.target, item)
        for condition in first.ifs:
            with f.block(f"if not {f.test(condition)}"):
                f.emit("continue")
        if not rest:
            body()
            return
        _clauses(f, rest, body, stop)
        if stop:
            with f.block(f"if {stop}"):
                f.emit("break")

    _run(f, cursor(f, first.iter), inner)


def bind(f: Frame, target: ast.expr, value: Value) -> None:
    """Name a value inside a comprehension or a lambda."""
    if isinstance(target, ast.Name):
        f.scopes[-1][target.id] = Value(f.temp(f.held(value)), value.kind)
    elif isinstance(target, ast.Tuple | ast.List):
        for name, item in zip(target.elts, unpack(f, value, len(target.elts)), strict=True):
            bind(f, name, item)
    else:
        raise f.error("a loop's variable must be a name or a tuple of names")


def unpack(f: Frame, value: Value, count: int) -> list[Value]:
    if is_sequence(value.kind):
        f.ensure(f"{length(f, value)} == {count}", c.BAD_INDEX)
        return [read_item(f, value, str(index)) for index in range(count)]
    if not isinstance(value.kind, TupleOf) or len(value.kind.items) != count:
        raise f.error(f"{describe(value.kind)} can't be unpacked into {count} names")
    whole = f.temp(value.code)
    return [Value(f"{whole}[{index}]", kind) for index, kind in enumerate(value.kind.items)]


def cursor(f: Frame, node: ast.expr) -> Cursor:
    name = _adapter(f, node)
    if isinstance(node, ast.GeneratorExp):
        return cursor_over(f, collect(f, node))
    if not name or not isinstance(node, ast.Call):
        return cursor_over(f, f.value(node))
    keywords = {keyword.arg: keyword.value for keyword in node.keywords}
    if name == "reversed":
        items = collect(f, node.args[0])
        index = f.temp(length(f, items))
        return Cursor(f"{index} > 0", lambda: read_item(f, items, f"({_step(f, index, '-1')} - 1)"))
    sources = [cursor(f, argument) for argument in node.args[: 1 if name == "enumerate" else None]]
    if name == "enumerate":
        start = node.args[1] if node.args[1:] else keywords.get("start", ast.Constant(0))
        count = f.temp(number(f, f.value(start)))
        sources.insert(0, Cursor("True", lambda: Value(_step(f, count, "1"), INT)))
    more = " & ".join(f"({source.more})" for source in sources)
    strict = name == "zip" and f.test(keywords.get("strict", ast.Constant(False))) != "False"

    def take() -> Value:
        if strict:
            f.ensure(more, c.BAD_INDEX)
        return f.tuple_of([source.take() for source in sources])

    return Cursor(" | ".join(f"({source.more})" for source in sources) if strict else more, take)


def cursor_over(f: Frame, value: Value) -> Cursor:
    kind = value.kind
    if kind == STATIC and isinstance(value.constant, dict | EnumType):
        return cursor_over(f, f.constant(list(value.constant)))
    if isinstance(kind, TupleOf):
        return cursor_over(f, list_of(f, unpack(f, value, len(kind.items))))
    if kind in (CARDS, HAND):
        rest = f.temp(cards(f, value))

        def take_card() -> Value:
            found = f.temp(f"face(m, lowest({rest}))")
            f.emit(f"{rest} = but_lowest({rest})")
            return Value(found, f.image.card)

        return Cursor(f"some({rest})", take_card)
    if kind == RANGE:
        bounds = f.temp(value.code)
        at, stop, step = (f.temp(f"{bounds}[{part}]") for part in range(3))
        more = f"({at} < {stop} if {step} > 0 else {at} > {stop})"
        if value.code.endswith(", 1)"):
            more = f"{at} < {stop}"
        return Cursor(more, lambda: Value(_step(f, at, step), INT))
    if not is_sequence(kind):
        what = f"a {type(value.constant).__name__}" if kind == STATIC else describe(kind)
        raise f.error(f"{what} can't be looped over; use a list, a tuple or a range")
    if kind == PILE and f.moves_cards:  # as in CPython, the loop may move the cards it visits
        value = Value(f"copy_list(m, {value.code}, 1, {f.site()})", Table(f.image.card))
    items, index = Value(f.temp(value.code), value.kind), f.temp("0")
    end = len(value.constant) if value.known else f"m[{items.code}]"
    return Cursor(f"{index} < {end}", lambda: read_item(f, items, _step(f, index, "1")))


def _step(f: Frame, counter: str, step: str) -> str:
    """Advance a counter, and give what it was."""
    before = f.temp(counter)
    f.emit(f"{counter} = {counter} + {step}")
    return before


def _adapter(f: Frame, node: ast.expr) -> str | None:
    """`enumerate`, `zip` or `reversed`, if that is what the node calls."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args:
        called = f.variable(node.func.id)
        if called and any(called.constant is known for known in (enumerate, zip, reversed)):
            return str(called.constant.__name__)
    return None
