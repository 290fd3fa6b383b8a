"""Everything that can be looped over, as a plain `while`. Generators fuse into their consumer."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import (
    cards,
    columns,
    is_pile,
    is_sequence,
    length,
    number,
    opened,
    parts_of,
    pile_mark,
    read_item,
)
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.tables import unfolded
from kibitz.compiler.shapes import (
    CARDS,
    HAND,
    HOLDER,
    INT,
    PILE,
    RANGE,
    UNKNOWN,
    UNREACHED,
    DictOf,
    Form,
    Table,
    TupleOf,
    Value,
    describe,
    is_set,
)
from kibitz.engine.kinds import Kind
from kibitz.engine.syntax import READER

Body = Callable[[Value], None]
COMPREHENSION = ast.GeneratorExp | ast.ListComp


class Cursor(NamedTuple):
    more: str  # true while there is another item
    take: Callable[[], Value]
    guards: Sequence[Callable[[], None]] = ()  # to call if the loop turns out to change the game


class Collector:
    """A new local list, whose kind is known only once its items have been added."""

    def __init__(self, f: Frame) -> None:
        self._f = f
        self.code = f.temp(f"new_list(m, 0, {c.LIST_ROOM}, {f.site()})")
        self.item: Kind = UNKNOWN

    def add(self, value: Value) -> None:
        f = self._f
        self.item = f.joined(self.item, value.kind, "a list's items")
        f.save(f.temp(f"push(m, {self.code}, {f.image.width(value.kind)}, {f.site()})"), value)

    def finish(self) -> Value:
        kind = Table(self.item, origins=frozenset([self._f.origin()]))
        return Value(self.code, self._f.current(kind))


def list_of(f: Frame, items: Iterable[Value]) -> Value:
    result = Collector(f)
    for item in items:
        result.add(item)
    return result.finish()


def formed(items: Value, form: Form) -> Value:
    """A new list, as something else that is held as one."""
    if not isinstance(items.kind, Table):
        return items
    frozen = items.kind.frozen or not form.changes
    return Value(items.code, replace(items.kind, form=form, frozen=frozen))


def collect(f: Frame, node: ast.expr) -> Value:
    """A new list of everything that an expression yields."""
    result = Collector(f)
    each(f, node, result.add)
    return result.finish()


def copy_of(f: Frame, value: Value) -> Value:
    return collect(f, Ready(value))


def each(f: Frame, node: ast.expr, body: Body, stop: str | None = None) -> None:
    """Emit `body` for every item. It may `break`, if it first makes the variable `stop` true."""
    node = _as_generator(f, node)
    if isinstance(node, COMPREHENSION):
        scope: dict[str, Value] = {}

        def last(element: ast.expr = node.elt) -> None:
            item = f.value(element)
            f.scopes.pop()  # the consumer's names are its own
            try:
                body(item)
            finally:
                f.scopes.append(scope)

        f.scopes.append(scope)
        try:
            _clauses(f, node.generators, last, stop)
        finally:
            f.scopes.pop()
    else:
        _run(f, _cursor(f, node), body)


def visit(f: Frame, value: Value, body: Body) -> None:
    _run(f, _cursor_over(f, value), body)


def _run(f: Frame, items: Cursor, body: Body) -> None:
    changes = f.changes
    with f.block(f"while {items.more}"):
        body(items.take())
    for guard in items.guards if f.changes > changes else ():
        guard()


def _clauses(
    f: Frame,
    clauses: Sequence[ast.comprehension],
    body: Callable[[], None],
    stop: str | None,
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

    _run(f, _cursor(f, first.iter), inner)


def bind(f: Frame, target: ast.expr, value: Value) -> None:
    """Name a value inside a comprehension or a lambda."""
    if isinstance(target, ast.Name):
        f.scopes[-1][target.id] = f.kept(value)
    elif isinstance(target, ast.Tuple | ast.List):
        for name, item in unpack(f, value, target.elts):
            bind(f, name, item)
    else:
        raise f.error("a loop's variable must be a name or a tuple of names")


def unpack(f: Frame, value: Value, targets: Sequence[ast.expr]) -> list[tuple[ast.expr, Value]]:
    """Each target with its item. One that is starred gets a list of the rest."""
    value = unfolded(f, value)
    stars = [index for index, target in enumerate(targets) if isinstance(target, ast.Starred)]
    if isinstance(value.kind, TupleOf) and not stars:
        if len(value.kind.items) != len(targets):
            count = len(value.kind.items)
            raise f.error(f"a tuple of {count} can't be unpacked into {len(targets)} names")
        return list(zip(targets, parts_of(f, value), strict=True))
    items = copy_of(f, value)
    count_left = f.temp(f"{length(f, items)} - {len(targets)}")
    f.ensure(f"{count_left} >= -1" if stars else f"{count_left} == 0", c.BAD_INDEX)
    pairs = []
    for index, target in enumerate(targets):
        if isinstance(target, ast.Starred):
            pairs.append((target.value, picked(f, items, f"{index}, {index} + {count_left} + 1")))
        else:
            at = f"({index} + {count_left})" if stars and index > stars[0] else str(index)
            pairs.append((target, read_item(f, items, at)))
    return pairs


def picked(f: Frame, items: Value, bounds: str) -> Value:
    """A new list of the items whose indices are in `range(bounds)`."""
    result, index = Collector(f), f.name()
    with f.block(f"for {index} in range({bounds})"):
        result.add(read_item(f, items, index))
    return result.finish()


def is_lazy(f: Frame, node: ast.expr) -> bool:
    """Whether this gives its items one at a time, with no list of them."""
    return isinstance(_as_generator(f, node), ast.GeneratorExp) or bool(_adapter(f, node))


def _cursor(f: Frame, node: ast.expr) -> Cursor:
    name = _adapter(f, node)
    if not name or not isinstance(node, ast.Call):
        return _cursor_over(f, f.value(node))
    if name == "items" and isinstance(node.func, ast.Attribute):
        table = opened(f, f.value(node.func.value))
        if not isinstance(table.kind, DictOf) and table.kind != UNKNOWN:
            raise f.error(f"{describe(table.kind)} has no items(); use enumerate(...)")
        pair = [table] * 2 if table.kind == UNKNOWN else columns(f, table)
        return _zipped(f, [_cursor_over(f, column) for column in pair], strict=False)
    if name == "reversed":
        items = collect(f, node.args[0])
        index = f.temp(length(f, items))
        return Cursor(f"{index} > 0", lambda: read_item(f, items, f"({_step(f, index, '-1')} - 1)"))
    keywords = {keyword.arg: keyword.value for keyword in node.keywords}
    if name == "zip":
        strict = f.test(keywords.get("strict", ast.Constant(False))) != "False"
        return _zipped(f, [_cursor(f, argument) for argument in node.args], strict)
    source = _cursor(f, node.args[0])
    start = node.args[1] if node.args[1:] else keywords.get("start", ast.Constant(0))
    count = f.temp(number(f, f.value(start)))
    return _zipped(f, [Cursor("True", lambda: Value(_step(f, count, "1"), INT)), source], False)


def _zipped(f: Frame, sources: Sequence[Cursor], strict: bool) -> Cursor:
    every, some = (f" {op} ".join(f"({source.more})" for source in sources) for op in "&|")

    def take() -> Value:
        if strict:
            f.ensure(every, c.BAD_INDEX)
        return f.tuple_of([source.take() for source in sources])

    return Cursor(some if strict else every, take, [g for one in sources for g in one.guards])


def _cursor_over(f: Frame, value: Value) -> Cursor:
    value = opened(f, value)
    kind = value.kind
    if isinstance(kind, DictOf):
        return _cursor_over(f, columns(f, value)[0])
    if kind == HOLDER:
        copy = Collector(f)
        for header, known in ((f"if {is_pile(f, value)}", PILE), ("else", HAND)):
            with f.block(header):
                visit(f, Value(value.code, known), copy.add)
        return _cursor_over(f, copy.finish())
    if kind == UNKNOWN:
        return Cursor("False", lambda: UNREACHED)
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
        hint = "use range(...)" if kind == INT else "use a list, a tuple or a range"
        raise f.error(f"{describe(kind)} can't be looped over; {hint}")
    scope = f.function.__globals__
    if is_set(kind) and READER not in scope and scope is not vars(library):  # see engine/sets.py
        raise f.error("a set has a fixed order only in the game's folder; move this file there")
    items, index = value if value.known else Value(f.temp(f.held(value)), kind), f.temp("0")
    mark = pile_mark(f, items, by_place=False) if kind == PILE else None
    room, site = f.later(), f.site()
    refusal = f.error("a generator would see what this loop changes; put it in list(...)")

    def guard() -> None:
        if kind == PILE:  # as in CPython, the loop may move the cards that it visits
            with room:
                f.emit(f"{items.code} = copy_pile(m, {items.code}, {site})")
        elif isinstance(kind, Table) and kind.stale and kind.form is Form.STREAM:
            raise refusal

    end = len(value.constant) if value.known else f"m[{items.code}]"
    return Cursor(
        f"{index} < {end}", lambda: read_item(f, items, _step(f, index, "1"), mark), [guard]
    )


def _step(f: Frame, counter: str, step: str) -> str:
    """Advance a counter, and give what it was."""
    before = f.temp(counter)
    f.emit(f"{counter} = {counter} + {step}")
    return before


def _built_in(f: Frame, node: ast.expr, *among: type) -> str | None:
    """The name of the one of these that the node calls, if any."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args):
        return None
    if node.func.id not in (one.__name__ for one in among):
        return None
    if any(isinstance(argument, ast.Starred) for argument in node.args):
        return None
    called = f.variable(node.func)
    return node.func.id if called and any(called.constant is one for one in among) else None


def _adapter(f: Frame, node: ast.expr) -> str | None:
    match node:
        case ast.Call(ast.Attribute(ast.Name("self"))):
            return None
        case ast.Call(ast.Attribute(attr="items"), [], []):
            return "items"
    return _built_in(f, node, enumerate, zip, reversed)


def _as_generator(f: Frame, node: ast.expr) -> ast.expr:
    """`map` and `filter` are generators by other names."""
    name = _built_in(f, node, map, filter)
    if not name or not isinstance(node, ast.Call) or len(node.args) != 2:
        return node
    (function, source), item = node.args, ast.Name("(item)", ast.Load())
    is_none = isinstance(function, ast.Constant) and function.value is None
    result = item if is_none else ast.Call(function, [item], [])
    clause = ast.comprehension(item, source, [] if name == "map" else [result], 0)
    return ast.GeneratorExp(result if name == "map" else item, [clause])
