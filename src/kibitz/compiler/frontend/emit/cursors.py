"""Iteration over each type of value, following Python if the value changes during the loop."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import Role
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    cards_code,
    dict_columns,
    is_sequence,
    length,
    length_now,
    most_items,
    read_item,
)
from kibitz.compiler.frontend.emit.cell_sets import numbered_cell
from kibitz.compiler.frontend.emit.emitter import Emitter, is_library
from kibitz.compiler.frontend.emit.invocation import call_rule
from kibitz.compiler.frontend.emit.lookup_tables import load, mark_of_pile, require_value
from kibitz.compiler.frontend.emit.small_tables import unrolled_test
from kibitz.compiler.frontend.types import Test, Value
from kibitz.engine import limits
from kibitz.engine.analysis.source import LOADER

_SHORT = limits.CARDS  # the most items in a short loop
_PREPAID_RANGE = 400  # A constant range of up to this many numbers is charged for as a list is.
Body = Callable[[Value], None]
SEATS = Value(f"(0, assume_int32(m[{c.PLAYERS}]), 1)", t.RANGE, hint=t.Hint.SEATS)


class Cursor(NamedTuple):
    """`step` emits a test for another item, with the body under it. The body must end in a jump."""

    step: Callable[[Body], None]
    guards: Sequence[Callable[[], None]] = ()  # to call once the whole loop has been emitted
    most: int | None = None  # the most items, if that is known and taking one has no effect
    test: str | None = None  # what its `while` has in place of True


def emit_loop(f: Emitter, items: Cursor, body: Body) -> None:
    def iteration(item: Value) -> None:
        body(item)
        f.emit("continue")

    with f.block(f"while {items.test or True}"):
        items.step(iteration)
        f.emit("break")
    for guard in items.guards:
        guard()


def visit(f: Emitter, value: Value, body: Body) -> None:
    emit_loop(f, cursor_over(f, value), body)


def cursor_over(f: Emitter, value: Value, *, backwards: bool = False) -> Cursor:
    value = as_iterable(f, value)
    typ = value.type
    if typ == t.UNKNOWN:
        return _cursor_while(f, "False", lambda: t.UNREACHED)
    if isinstance(typ, t.DictType | t.DictViewType):
        return _over_dict(f, value, backwards)
    if backwards and (
        typ in (*t.BITSETS, t.HAND, t.ZONE) or t.is_set(typ) or isinstance(typ, t.IteratorType)
    ):
        raise f.error(f"{t.describe(typ)} can't be reversed; put it in list(...) or sorted(...)")
    if isinstance(typ, t.IteratorType):
        return _over_generator(f, value, typ)
    if typ == t.ZONE:
        either = t.SequenceType(f.layout.card_type, t.Form.ANY, frozen=True, may_be_zone=True)
        return cursor_over(f, require_value(f, Value(value.code, either)))
    if typ in (*t.BITSETS, t.HAND):
        return _over_bits(f, value)
    if typ == t.RANGE:
        return _over_range(f, value, backwards)
    if not is_sequence(typ):
        hint = "use range(...)" if typ == t.INT else "use a list, a tuple or a range"
        raise f.error(f"{t.describe(typ)} can't be looped over; {hint}")
    require_order(f, value)
    if t.is_set(typ) and not value.is_constant:
        return _over_set(f, value, typ)
    return _over_list(f, value, backwards)._replace(test=unrolled_test(f.layout, value))


def require_order(f: Emitter, value: Value) -> None:
    scope = f.function.__globals__  # See engine/analysis/ordered_sets.py.
    if t.is_set(value.type) and LOADER not in scope and not is_library(f.function):
        raise f.error("a set has a fixed order only in the game's folder; move this file there")


def zip_cursors(f: Emitter, sources: Sequence[Cursor], strict: Test) -> Cursor:
    """As in Python, an item is lost if a later source turns out to be exhausted."""

    def step(body: Body, taken: Sequence[Value] = ()) -> None:
        if len(taken) == len(sources):
            body(f.tuple_of(taken))
            return
        sources[len(taken)].step(lambda item: step(body, [*taken, f.snapshot(item)]))
        if strict is not False:
            with f.block(f"if {strict}"):
                if taken:
                    f.ensure(False, c.BAD_INDEX)
                for other in () if taken else sources[1:]:
                    other.step(lambda _: f.ensure(False, c.BAD_INDEX))

    return Cursor(step, [guard for source in sources for guard in source.guards])


def post_increment(f: Emitter, counter: str, step: str = "1") -> str:
    """Advance a counter, and return its earlier value."""
    before = f.temp(counter)
    f.emit(f"{counter} = {counter} + {step}")
    return before


def _cursor_while(
    f: Emitter, more: str, take: Callable[[], Value], check: Callable[[], None] = lambda: None
) -> Cursor:
    def step(body: Body) -> None:
        check()
        with f.block(f"if {more}"):
            body(take())

    return Cursor(step)


def _prepay_fuel(f: Emitter, count: object, *, is_short: bool = True) -> Callable[[], None]:
    """Charge for all of a loop's items as it begins. A short loop with no loop inside is free."""
    f.loop_count += 1
    reserved, before, location = f.reserve(), f.loop_count, f.location

    def pay() -> None:
        if f.loop_count > before or not is_short:
            location_after, f.location = f.location, location
            with reserved:
                f.charge_fuel(count)
            f.location = location_after

    return pay


def _over_generator(f: Emitter, value: Value, typ: t.IteratorType) -> Cursor:
    state, item = f.temp(value.code), typ.item
    if typ.or_list:
        item = f.join_types(item, typ.or_list.item, "a generator's items")
        with f.block(f"if m[{state}] != {c.GENERATOR}"):
            made = call_rule(f, prelude.iterate, [Value(state, typ.or_list)], {}, Role.ITERATOR)
            f.emit(f"{state} = {made.code}")

    def check() -> None:
        f.change_count += 1
        f.charge_step()

    more = f"advance(m, {state}, {f.site()})"
    return _cursor_while(f, more, lambda: load(f, f"{state} + {c.YIELDED}", item), check)


def _over_bits(f: Emitter, value: Value) -> Cursor:
    are_cells = value.type == t.CELLS
    rest = f.temp(value.code if are_cells else cards_code(f, value))
    pay = _prepay_fuel(f, f"popcount({rest})")

    def take() -> Value:
        bit = f.temp(f"lowest_bit({rest})")
        f.emit(f"{rest} = clear_lowest({rest})")
        if are_cells:
            return numbered_cell(f, bit)
        return Value(f.temp(f"card_of_bit(m, {bit})"), f.layout.card_type)

    return _cursor_while(f, f"any_bit({rest})", take)._replace(guards=[pay])


def _over_range(f: Emitter, value: Value, backwards: bool) -> Cursor:
    bounds = f.temp(value.code)
    at, stop, step = (f.temp(f"{bounds}[{part}]") for part in range(3))
    more = f"({at} < {stop} if {step} > 0 else {at} > {stop})"
    if backwards:
        last = f"{at} + ({length(f, Value(bounds, t.RANGE))} - 1) * {step}"
        f.emit(f"{at}, {stop}, {step} = {last}, {at} - {step}, -{step}")
    elif value.has_unit_step:
        more = f"{at} < {stop}"

    def take() -> Value:
        return Value(post_increment(f, at, step), t.INT)

    if value.hint is t.Hint.SEATS:
        return _cursor_while(f, more, take)._replace(guards=[_prepay_fuel(f, f"m[{c.PLAYERS}]")])
    if value.is_constant and not value.constant[_PREPAID_RANGE:]:
        count = len(value.constant)
        pay = _prepay_fuel(f, count, is_short=count <= c.FUEL_PER_STEP)
        return _cursor_while(f, more, take)._replace(guards=[pay], most=count)
    return _cursor_while(f, more, take, f.charge_step)


def _shared_items(f: Emitter, items: Value) -> str:
    """Sharing marks the list, and a check must leave the state's cells exactly as they were."""
    is_fixed = f.read_only and getattr(items.type, "declared", None)
    return f.temp(f"{'first_item' if is_fixed else 'share'}(m, {items.code})")


def _over_set(f: Emitter, value: Value, typ: t.SequenceType) -> Cursor:
    """As in CPython, a loop visits the items that the set had when it began."""
    first, count = _shared_items(f, value), f.temp(f"m[{value.code}]")
    index, stride = f.temp("0"), f.layout.stride(typ)
    f.charge_fuel(count)
    return _cursor_while(
        f,
        f"{index} < {count}",
        lambda: load(f, f"{first} + {post_increment(f, index)} * {stride}", typ.item),
    )


def _over_dict(f: Emitter, value: Value, backwards: bool) -> Cursor:
    view = value.type if isinstance(value.type, t.DictViewType) else None
    keys, values = dict_columns(f, value)
    first, count = _shared_items(f, keys), f.temp(f"m[{keys.code}]")
    done, stride = f.temp("0"), f.layout.stride(keys.type)
    f.charge_fuel(count)

    def check() -> None:
        f.emit(f"check_keys(m, {keys.code}, {first}, {count}, {stride}, {f.site()})")

    def take() -> Value:
        index = post_increment(f, done)
        index = f"({count} - 1 - {index})" if backwards else index
        if view and view.name == "items":
            return f.tuple_of([read_item(f, keys, index), read_item(f, values, index)])
        return read_item(f, values if view and view.name == "values" else keys, index)

    return _cursor_while(f, f"{done} < {count}", take, check)


def _small_step(f: Emitter, items: Value, index: str) -> Value | None:
    """A table such as (-1, 0, 1) is packed into a literal, which LLVM can fold if it unrolls."""
    steps = items.constant if items.is_constant else ()
    if not 0 < len(steps) < 16 or not all(type(step) is int and abs(step) <= 2 for step in steps):
        return None
    packed = sum(step + 2 << 4 * at for at, step in enumerate(steps))
    return Value(f.temp(f"({packed} >> 4 * {index} & 15) - 2"), t.INT)


def _over_list(f: Emitter, value: Value, backwards: bool) -> Cursor:
    typ, changes = value.type, f.change_count
    items = value if value.is_constant else Value(f.temp(f.code_of(value)), typ)
    end, most = length_now(f, items), most_items(items)
    index = f.temp(f"{end} - 1" if backwards else "0")
    pay = _prepay_fuel(f, end, is_short=typ == t.PILE or (most is not None and most <= _SHORT))
    mark = mark_of_pile(f, items, by_position=False) if typ == t.PILE else None
    reserved, site = f.reserve(), f.site()
    is_deque = (
        isinstance(typ, t.SequenceType) and typ.form is t.Form.DEQUE and not value.is_constant
    )
    edits = f.temp(f"m[{items.code} - 1]") if is_deque else None

    def check() -> None:
        if edits:
            spent = f"({index} < 0) | " * backwards  # CPython stops before it checks.
            f.ensure(f"{spent}(m[{items.code} - 1] == {edits})", c.RESIZED)

    def take() -> Value:
        at = post_increment(f, index, "-1" if backwards else "1")
        return _small_step(f, value, at) or read_item(f, items, at, mark)

    def guard() -> None:
        if typ == t.PILE and f.change_count > changes:  # The loop may move the pile's cards.
            with reserved:
                f.emit(f"{items.code} = copy_pile(m, {items.code}, {site})")

    more = f"0 <= {index} < {end}" if backwards else f"{index} < {end}"
    return _cursor_while(f, more, take, check)._replace(guards=[guard, pay], most=most)
