"""The code that works out what a part of a move offers, and that writes a move's row."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from types import FunctionType
from typing import NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import Role
from kibitz.compiler.frontend.emit.access import (
    as_iterable,
    as_record,
    cards_code,
    checked_index,
    is_sequence,
    item_type,
    length,
    read_item,
    tuple_items,
    write_field,
)
from kibitz.compiler.frontend.emit.cell_sets import cells_code, has_cell, is_cell, numbered_cell
from kibitz.compiler.frontend.emit.comparisons import index_of
from kibitz.compiler.frontend.emit.cursors import Body, visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call, call_rule
from kibitz.compiler.frontend.emit.lookup_tables import materialise
from kibitz.compiler.frontend.emit.loops import copy_of
from kibitz.compiler.frontend.library.members import GAME, attribute
from kibitz.compiler.frontend.library.nested_stores import items_of_tuple
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.runtime.subsets import POOL_CARDS
from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.cards import Cards
from kibitz.engine.model.fields import Field
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.parts import MovePart
from kibitz.engine.model.types import ChoiceType, IntType, TupleType

SEAT = Value("seat", t.INT)
_SETS = t.SequenceType(t.CARDS, frozen=True, distinct=True)


class Pool(NamedTuple):
    """Cards whose subsets are on offer; see `runtime.subsets`."""

    code: str

    def listed(self, f: Emitter, most: int) -> Value:
        return Value(f.temp(f"list_subsets(m, {self.code}, {most}, {f.site()})"), _SETS)


def given_range(f: Emitter, part: MovePart, before: Sequence[Value]) -> Value:
    """A part's range as the rules give it, after these values of the parts before it."""
    source = part.source
    if isinstance(source, FunctionType):
        f.blame(source)
        earlier = [
            argument(f, part.previous[back], before[back], before[:back]) for back in part.earlier
        ]
        return call(f, source, GAME, SEAT, *earlier)
    if isinstance(source, Field):
        value = attribute(f, GAME, source.name)
        return read_item(f, value, "seat") if source.per_seat else value
    if source is None:
        return attribute(f, GAME, "seats")
    if isinstance(source, range | Cards | Cells):
        return f.constant(source)
    listed = f.constant(list(source if part.record else dict.fromkeys(source)))
    if isinstance(listed.type, t.SequenceType):
        return Value(listed.code, replace(listed.type, distinct=True))
    return listed


def argument(f: Emitter, part: MovePart, value: Value, before: Sequence[Value]) -> Value:
    """The compiled version of `MovePart.argument`."""
    if part.record is None:
        return value
    records = _records(f, part, before)
    record = read_item(f, records, checked_index(f, records, value))
    is_constant = type(record.type) is ChoiceType
    return record if is_constant else as_record(f, record, part.record)


def _records(f: Emitter, part: MovePart, before: Sequence[Value]) -> Value:
    assert part.record is not None
    function, source = f.function, as_iterable(f, given_range(f, part, before))
    if not getattr(source.type, "distinct", False):
        distinct = prelude.distinct if part.record.is_frozen else prelude.distinct_records
        source = call(f, distinct, source)
    f.blame(function)
    return source


def offered(f: Emitter, part: MovePart, before: Sequence[Value]) -> Value | Pool:
    """The compiled version of `MovePart.offered`. A value is a set of cards, a range or a list."""
    if part.record:
        return Value(f"(0, {length(f, _records(f, part, before))}, 1)", t.RANGE)
    source = as_iterable(f, given_range(f, part, before))
    if not (source.type in (t.RANGE, t.HAND, *t.BITSETS) or is_sequence(source.type)):
        source = copy_of(f, source)
    if part.type != t.CARDS:
        return _distinct_cards(f, source) if source.type in (t.HAND, t.CARDS) else source
    are_sets = is_sequence(source.type) and item_type(f, source.type) != f.layout.card_type
    return source if are_sets and not part.pooled else _pool(f, part, source)


def _distinct_cards(f: Emitter, source: Value) -> Value:
    # `firsts` has one copy of each card.
    held = cards_code(f, source)
    firsts = f.constant(Cards(f.layout.card_type.values))
    return Value(f"bits_and({held}, {firsts.code})" if f.layout.has_copies else held, t.CARDS)


def _pool(f: Emitter, part: MovePart, cards: Value) -> Pool:
    pool, size = f.temp(f"new_pool(m, {cards_code(f, cards)}, {f.site()})"), f.new_name()
    least, stop = "0", f"m[{pool} + {POOL_CARDS}] + 1"
    if part.sizes:
        sizes = f.temp(call(f, part.sizes, GAME, SEAT).code)
        least, stop = f"max({sizes}[0], 0)", f"min({sizes}[1], {stop})"
    if is_sequence(cards.type) and cards.type != t.PILE and not part.pooled:
        stop = f"{stop} if {length(f, cards)} != 0 else 0"  # An empty list offers no sets.
    with f.block(f"for {size} in range({least}, {stop})"):
        allowed = "True"
        if part.size_check:
            arguments = part.size_arguments(Value(size, t.INT), f.constant(0))
            allowed = call_rule(f, part.size_check, [GAME, SEAT, *arguments], {}, Role.CHECK).code
        f.emit(f"if {allowed}: allow_size(m, {pool}, {size})")
    return Pool(pool)


def may_repeat(source: Value) -> bool:
    return is_sequence(source.type) and not getattr(source.type, "distinct", False)


def visit_distinct(f: Emitter, source: Value, body: Body) -> None:
    """Visit each different item once, in the order of first appearance."""
    if not may_repeat(source):
        visit(f, source, body)
        return
    index = f.new_name()
    seen = f.temp(f.zero(t.CELLS)) if is_cell(item_type(f, source.type)) else None
    highest = f.temp(c.NONE) if item_type(f, source.type) == t.INT else None
    with f.block(f"for {index} in range({length(f, source)})"):
        item = read_item(f, source, index)
        if seen:
            f.emit(f"if {has_cell(f, Value(seen, t.CELLS), item)}: continue")
            f.emit(f"{seen} = bits_or({seen}, {cells_code(f, item)})")
            body(item)
            return
        # Numbers mostly come in rising order, and then they need no search.
        with f.block(f"if {item.code} <= {highest}") if highest else nullcontext():
            f.emit(f"if {index_of(f, source, item)} != {index}: continue")
        if highest:
            f.emit(f"{highest} = max({highest}, {item.code})")
        body(item)


def item_at(f: Emitter, source: Value, index: str) -> Value:
    if source.type == t.CARDS:
        return Value(f.temp(f"nth_bit({source.code}, {index})"), f.layout.card_type)
    if source.type == t.CELLS:
        return numbered_cell(f, f"nth_bit({source.code}, {index})")
    if source.type == t.RANGE:
        return Value(f.temp(f"{source.code}[0] + {index} * {source.code}[2]"), t.INT)
    return read_item(f, source, index)


def as_part(f: Emitter, part: MovePart, value: Value) -> Value:
    """Later ranges take a part as it is declared, in whatever form its own range gave it."""
    if isinstance(part.type, IntType) and value.type == t.INT and not value.is_constant:
        low, high = part.type.low, part.type.high
        f.ensure(f"({value.code} >= {low}) & ({value.code} <= {high})", c.BAD_VALUE)
        return Value(f.temp(f"assume_int32({value.code})"), t.INT)
    if not isinstance(part.type, TupleType):
        return Value(cards_code(f, value), t.CARDS) if part.type == t.CARDS else value
    if value.type == t.UNKNOWN:
        items = [t.UNREACHED] * len(part.type.items)
    elif not (items := items_of_tuple(f, materialise(f, value), len(part.type.items))):
        raise f.error(f"each value of `{part.name}` must be {part.type}")
    return f.tuple_of(items, part.type.record)


def write_row(f: Emitter, row: str, verb: MoveType, values: Sequence[Value]) -> None:
    f.emit(f"m[{row}] = {verb.number}")
    offset = 1
    for part, value in zip(verb.parts, values, strict=True):
        whole = as_part(f, part, value)
        items = tuple_items(f, whole) if isinstance(part.type, TupleType) else [whole]
        for (name, typ), item in zip(part.scalars, items, strict=True):
            if item.type == t.TEXT:
                raise f.error(f"`{name}` is text that is put together in play; use a constant list")
            if typ == t.CARDS:
                f.store(f"{row} + {offset}", item)
            else:
                write_field(f, f"{row} + {offset}", typ, item)
            offset += f.layout.width(typ)
    for unused in range(offset, f.layout.move_width):
        f.emit(f"m[{row} + {unused}] = 0")
