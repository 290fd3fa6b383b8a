"""Loops over expressions. A generator that is written where it is used is fused into the loop."""

import ast
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import int_code, length, read_item, truth, tuple_items
from kibitz.compiler.frontend.emit.cursors import (
    Body,
    Cursor,
    cursor_over,
    emit_loop,
    post_increment,
    zip_cursors,
)
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated, Scope
from kibitz.compiler.frontend.emit.lookup_tables import materialise
from kibitz.compiler.frontend.types import Value
from kibitz.engine import limits
from kibitz.engine.model.types import ValueType

_MOST_RESERVED = 128  # items that a new list is given room for at once
_FEW = 6  # A search through this many items goes on to the end, since stopping is a branch.
COMPREHENSION = ast.GeneratorExp | ast.ListComp
# The built-ins that wrap an iterator, each with how many arguments it takes and its keyword.
ADAPTERS: dict[str, tuple[Any, range, str]] = {
    "enumerate": (enumerate, range(1, 3), "start"),
    "filter": (filter, range(2, 3), ""),
    "iter": (iter, range(1, 2), ""),
    "map": (map, range(2, 100), ""),
    "reversed": (reversed, range(1, 2), ""),
    "zip": (zip, range(1, 100), "strict"),
}


class ListBuilder:
    """Builds a new local list, whose type is known only once its items have been added."""

    def __init__(self, f: Emitter, form: t.Form = t.Form.LIST) -> None:
        self._f, self._form, site = f, form, f.site()
        special = {t.Form.DEQUE: f"new_deque(m, {site})", t.Form.SET: f"new_set(m, {site})"}
        self.code = f.temp(special.get(form, f"new_list(m, 0, {c.FIRST_CAPACITY}, {site})"))
        self.item: ValueType = t.UNKNOWN

    def add(self, value: Value) -> None:
        f = self._f
        self.item = f.join_types(self.item, value.type, "a list's items")
        f.store(
            f.temp(f"push_local(m, {self.code}, {f.layout.width(value.type)}, {f.site()})"), value
        )

    def finish(self) -> Value:
        return _new_sequence(self._f, self.code, self.item, self._form)


def _new_sequence(f: Emitter, code: str, item: ValueType, form: t.Form = t.Form.LIST) -> Value:
    typ = t.SequenceType(item, form, origins=frozenset([f.list_origin()]))
    return Value(code, f.resolve_type(typ))


def repeated(f: Emitter, items: Value, times: str) -> Value:
    """A new list that has the items of a local or constant one, this many times over."""
    assert isinstance(items.type, t.SequenceType)
    code = f.temp(
        f"repeat_list(m, {items.code}, {f.layout.stride(items.type)}, {times}, {f.site()})"
    )
    f.charge_fuel(f"m[{code}]")
    return _new_sequence(f, code, items.type.item)


def list_of(f: Emitter, items: Iterable[Value]) -> Value:
    result = ListBuilder(f)
    for item in items:
        result.add(item)
    return result.finish()


def with_form(items: Value, form: t.Form) -> Value:
    """View a new list as another container that has the same layout, such as a tuple or a set."""
    if not isinstance(items.type, t.SequenceType):
        return items
    frozen = items.type.frozen or not form.is_mutable
    return Value(items.code, replace(items.type, form=form, frozen=frozen))


def collect(f: Emitter, node: ast.expr, form: t.Form = t.Form.LIST) -> Value:
    """A new list of everything that an expression yields."""
    if form is t.Form.LIST:
        return _collect_list(f, node)
    result = ListBuilder(f, form)
    gather(f, node, result.add)
    return result.finish()


def _collect_list(f: Emitter, node: ast.expr) -> Value:
    """Nothing else can see the list until it is whole, so its length is kept in a variable."""
    start, site = f.reserve(), f.site()
    items, first, room, used = (f.new_name() for _ in range(4))
    item: ValueType = t.UNKNOWN
    checks: list[AbstractContextManager[None]] = []

    def add(value: Value) -> None:
        nonlocal item
        item, width = f.join_types(item, value.type, "a list's items"), f.layout.width(value.type)
        checks.append(f.reserve())
        f.store(f"{first} + {used}", value, is_spare=True)
        f.emit(f"{used} = {used} + {width}")

    most, width = gather(f, node, add), f.layout.width(item)
    capacity = max(min(most or 0, _MOST_RESERVED) * width, c.FIRST_CAPACITY)
    with start:
        f.emit(f"{items} = new_list(m, 0, {capacity}, {site})")
        f.emit(f"{first}, {room}, {used} = {items} + {c.ITEMS}, {capacity}, 0")
    for check in checks if most is None or most > _MOST_RESERVED else ():
        with check:
            wanted = f"{first}, {room}, {used}, {width}"
            f.emit(f"{first}, {room} = make_room(m, {items}, {wanted}, {site})")
    f.emit(f"m[{items}] = {used} // {width}")
    if capacity > c.FIRST_CAPACITY:
        f.emit(f"trim_list(m, {items}, {capacity}, {used})")
    return _new_sequence(f, items, item)


def copy_of(f: Emitter, value: Value) -> Value:
    return collect(f, Evaluated(value))


def gather(f: Emitter, node: ast.expr, body: Body) -> int | None:
    """Like `for_each`, for a pure body with no `break`. It also fuses a list comprehension."""
    fused = ast.GeneratorExp(node.elt, node.generators) if isinstance(node, ast.ListComp) else node
    return for_each(f, fused, body)


def for_each(
    f: Emitter, node: ast.expr, body: Body, stop: str | None = None, *, is_search: bool = False
) -> int | None:
    """Emit `body` for every item, and return the most items that there can be, if that is known.

    The body may `break`, if it first makes the variable `stop` true. In a search it never breaks.
    """
    if not isinstance(node, ast.GeneratorExp):
        items = cursor_for(f, node)
        emit_loop(f, items, partial(_search_step, f, items, body, stop) if is_search else body)
        return items.most
    scope, around = Scope(f), f.scopes
    inner_counts: list[int | None] = []

    def within(scopes: list[Scope], emit: Callable[[], None]) -> None:
        before, f.scopes = f.scopes, scopes
        try:
            emit()
        finally:
            f.scopes = before

    def last() -> None:
        item = f.value(node.elt)
        within(around, lambda: body(item))  # The body can't see the generator's names.

    def iteration(clauses: Sequence[ast.comprehension], item: Value) -> None:
        first, *rest = clauses
        bind(f, first.target, item)
        with ExitStack() as blocks:
            for condition in first.ifs:
                blocks.enter_context(f.block(f"if eagerly({f.test(condition)})"))
            if not rest:
                last()
                return
            inner = partial(iteration, rest)
            inner_counts.append(for_each(f, rest[0].iter, inner, stop, is_search=is_search))
        if stop and not is_search:
            with f.block(f"if {stop}"):
                f.emit("break")

    def first_iteration(item: Value) -> None:
        within([*around, scope], lambda: iteration(node.generators, item))

    most = for_each(f, node.generators[0].iter, first_iteration, stop, is_search=is_search)
    for count in inner_counts:
        most = None if most is None or count is None else most * count
    return most


def _search_step(f: Emitter, items: Cursor, body: Body, found: str | None, item: Value) -> None:
    if items.most is not None and items.most <= _FEW:
        with f.block(f"if eagerly(not {found})"):
            body(item)
    else:
        body(item)
        f.emit(f"if {found}: break")


def bind(f: Emitter, target: ast.expr, value: Value) -> None:
    """Name a value inside a comprehension or a lambda."""
    if isinstance(target, ast.Name):
        f.scopes[-1].bind(target.id, value)
    elif isinstance(target, ast.Tuple | ast.List):
        for name, item in unpack(f, value, target.elts):
            bind(f, name, item)
    else:
        raise f.error("a loop's variable must be a name or a tuple of names; use a `for` statement")


def unpack(f: Emitter, value: Value, targets: Sequence[ast.expr]) -> list[tuple[ast.expr, Value]]:
    """Pair each target with its item. A starred target gets a list of the rest."""
    value = materialise(f, value)
    stars = [index for index, target in enumerate(targets) if isinstance(target, ast.Starred)]
    if isinstance(value.type, t.TupleType) and not stars:
        if len(value.type.items) != len(targets):
            count = len(value.type.items)
            raise f.error(
                f"a tuple of {count} can't be unpacked into {len(targets)} names; use {count}"
            )
        return list(zip(targets, tuple_items(f, value), strict=True))
    items = copy_of(f, value)
    count_left = f.temp(f"{length(f, items)} - {len(targets)}")
    f.ensure(f"{count_left} >= -1" if stars else f"{count_left} == 0", c.BAD_INDEX)
    pairs = []
    for index, target in enumerate(targets):
        if isinstance(target, ast.Starred):
            pairs.append(
                (target.value, select_items(f, items, f"{index}, {index} + {count_left} + 1"))
            )
        else:
            at = f"({index} + {count_left})" if stars and index > stars[0] else str(index)
            pairs.append((target, read_item(f, items, at)))
    return pairs


def select_items(f: Emitter, items: Value, bounds: str | int) -> Value:
    """A new list of the items whose indices are in `range(bounds)`."""
    result, index = ListBuilder(f), f.new_name()
    with f.block(f"for {index} in range({bounds})"):
        result.add(read_item(f, items, index))
    return result.finish()


def is_lazy(f: Emitter, node: ast.expr) -> bool:
    """Whether this gives its items one at a time, with no list of them."""
    return isinstance(node, ast.GeneratorExp) or bool(_adapter_called(f, node))


def evaluate_source(f: Emitter, node: ast.expr) -> ast.expr:
    """Evaluate as much of an iterable as Python does before a loop over it begins."""
    if isinstance(node, ast.GeneratorExp):
        first, *rest = node.generators
        clause = ast.comprehension(first.target, evaluate_source(f, first.iter), first.ifs, 0)
        return ast.copy_location(ast.GeneratorExp(node.elt, [clause, *rest]), node)
    return Evaluated(f.snapshot(f.value(node)))


def evaluate_callable(f: Emitter, node: ast.expr) -> ast.expr:
    """Evaluate, once, the expression for a function that will be called many times."""
    match node:
        case ast.Lambda() if not node.args.defaults:
            return node
        case ast.Attribute(owner, name):  # A method has no value of its own, so evaluate its owner.
            return ast.Attribute(Evaluated(f.snapshot(f.value(owner))), name)
    return Evaluated(f.snapshot(f.value(node)))


def is_none(node: ast.expr) -> bool:
    if isinstance(node, Evaluated):
        return node.value.type == t.NONE_TYPE
    return isinstance(node, ast.Constant) and node.value is None


def cursor_for(f: Emitter, node: ast.expr) -> Cursor:
    adapter = _adapter_called(f, node)
    if not adapter or not isinstance(node, ast.Call):
        return cursor_over(f, _literal_numbers(f, node) or f.value(node))
    if adapter is reversed:
        return cursor_over(f, f.value(node.args[0]), backwards=True)
    if adapter is iter:
        return cursor_for(f, node.args[0])
    given = list(node.args)
    function = evaluate_callable(f, given.pop(0)) if adapter in (map, filter) else None
    count = len(given) if adapter in (map, zip) else 1
    others = [*given[count:], *(keyword.value for keyword in node.keywords)]
    # Python evaluates every argument before it iterates over any.
    alone = count == 1 and all(isinstance(other, ast.Constant) for other in others)
    nodes = given[:1] if alone else [Evaluated(f.snapshot(f.value(one))) for one in given[:count]]
    setting = f.snapshot(f.value(others[0])) if others else f.constant(0)
    sources = [cursor_for(f, one) for one in nodes]
    if adapter is enumerate:
        return _enumerate(f, sources[0], setting)
    strict = False if setting.is_constant and not setting.constant else truth(f, setting)
    rows = zip_cursors(f, sources, strict)
    return _map_or_filter(f, function, rows, keep=adapter is filter) if function else rows


def _literal_numbers(f: Emitter, node: ast.expr) -> Value | None:
    """A list of numbers or of tuples of them that is written out in a loop need not be built."""
    with suppress(ValueError, TypeError):
        if isinstance(node, ast.List) and (items := ast.literal_eval(node)):
            rows = items if all(type(item) is tuple for item in items) else [items]
            if all(type(number) is int for row in rows for number in row):
                return f.constant(items)
    return None


def _enumerate(f: Emitter, source: Cursor, start: Value) -> Cursor:
    counter = f.temp(int_code(f, start))

    def numbered(item: Value) -> Value:
        index = post_increment(f, counter)
        if not (start.is_constant and abs(start.constant) <= limits.NUMBER):
            f.emit(f"check_int(m, {index}, {f.site()})")
        return f.tuple_of([Value(index, t.INT), item])

    return source._replace(step=lambda body: source.step(lambda item: body(numbered(item))))


def _map_or_filter(f: Emitter, function: ast.expr, rows: Cursor, *, keep: bool) -> Cursor:
    """The cursor for `map`, or for `filter` if `keep` is true."""

    def take(body: Body, row: Value) -> None:
        items: list[ast.expr] = [*map(Evaluated, tuple_items(f, row))]
        result = items[0] if keep and is_none(function) else ast.Call(function, items, [])
        if keep:
            with f.block(f"if not {f.test(result)}"):
                f.emit("continue")
        body(f.value(items[0] if keep else result))

    return rows._replace(step=lambda body: rows.step(partial(take, body)), most=None)


def _adapter_called(f: Emitter, node: ast.expr) -> Any:
    """The built-in that this calls, if it is one that makes an iterator and is used as usual."""
    match node:
        case ast.Call(ast.Name(name) as function, arguments, keywords) if name in ADAPTERS:
            adapter, counts, keyword = ADAPTERS[name]
        case _:
            return None
    is_usual = len(arguments) in counts and all(one.arg == keyword for one in keywords)
    if not is_usual or any(isinstance(argument, ast.Starred) for argument in arguments):
        return None
    called = f.variable(function)
    return adapter if called and called.constant is adapter else None
