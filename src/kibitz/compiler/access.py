"""Code that reads and writes memory, with the checks that CPython would make."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frame import Frame
from kibitz.compiler.image import joined
from kibitz.compiler.shapes import (
    CARDS,
    FLAG,
    HAND,
    INT,
    NOTHING,
    PILE,
    RANGE,
    STATIC,
    UNKNOWN,
    Table,
    TupleOf,
    Value,
    describe,
    is_scalar,
    join,
    plain,
)
from kibitz.engine.errors import RulesError
from kibitz.engine.kinds import Choice, Holding, Kind, ListOf, Maybe, Number, OneCard, OneSeat

_WIDEST_LOOKUP = 100_000


def present(f: Frame, value: Value) -> Value:
    """A value that may be None, where it must not be."""
    if not isinstance(value.kind, Maybe):
        return value
    f.ensure(f"{value.code} != {c.NONE}", c.IS_NONE)
    return Value(value.code, value.kind.kind)


def number(f: Frame, value: Value) -> str:
    value = present(f, value)
    if value.kind not in (INT, FLAG, UNKNOWN):  # an item of an empty list is never reached
        raise f.error(f"a number is needed here, not {describe(value.kind)}")
    return f.held(value)


def checked_seat(f: Frame, value: Value) -> str:
    code = number(f, value)
    f.ensure(f"({code} >= 0) & ({code} < m[{c.PLAYERS}])", c.BAD_VALUE)
    return code


def card(f: Frame, value: Value) -> str:
    value = present(f, value)
    if not isinstance(value.kind, OneCard):
        raise f.error(f"a card is needed here, not {describe(value.kind)}")
    return value.code


def cards(f: Frame, value: Value) -> str:
    """A set, a hand or a pile, as a set."""
    if value.kind == CARDS:
        return value.code
    if not isinstance(value.kind, Holding):
        raise f.error(f"cards are needed here, not {describe(value.kind)}")
    return f.temp(f"{'pile_cards' if value.kind == PILE else 'cards_at'}(m, {value.code})")


def truth(f: Frame, value: Value) -> str:
    kind = value.kind
    if value.known:
        return repr(bool(value.constant))
    if isinstance(kind, Maybe):
        result = f.temp(f"{value.code} != {c.NONE}")
        with f.block(f"if {result}"):
            f.emit(f"{result} = {truth(f, Value(value.code, kind.kind))}")
        return result
    if isinstance(kind, Choice):
        truths = {choice: bool(choice) for choice in kind.values}
        return "True" if all(truths.values()) else truth(f, look_up(f, truths, value))
    if kind in (CARDS, HAND):
        return f"some({cards(f, value)})"
    if kind == NOTHING:
        return "False"
    return f"({value.code if kind in (INT, FLAG) else length(f, value)} != 0)"


def length(f: Frame, value: Value) -> str:
    kind = value.kind
    if value.known and hasattr(value.constant, "__len__"):
        return str(len(value.constant))
    if kind in (CARDS, HAND):
        return f"size({cards(f, value)})"
    if kind == RANGE:
        start, stop, step = (f"{value.code}[{part}]" for part in range(3))
        return f"max(0, -(({start} - {stop}) // {step}))"
    if isinstance(kind, TupleOf):
        return str(len(kind.items))
    if not is_sequence(kind):
        raise f.error(f"{describe(kind)} has no length")
    return f.temp(f"m[{value.code}]")


# Single values


def load(f: Frame, cell: str, kind: Kind) -> Value:
    if isinstance(kind, TupleOf) or kind == RANGE:
        items, offset = [], 0
        for item in kind.items if isinstance(kind, TupleOf) else (INT, INT, INT):
            items.append(load(f, f"{cell} + {offset}", item))
            offset += f.image.width(item)
        return Value(f.tuple_of(items).code, kind)
    return Value(f.temp(f"cards_at(m, {cell})" if kind == CARDS else f"m[{cell}]"), plain(kind))


def save(f: Frame, cell: str, value: Value) -> None:
    kind = value.kind
    if isinstance(kind, TupleOf) or kind == RANGE:
        whole, offset = f.temp(value.code), 0
        for index, item in enumerate(kind.items if isinstance(kind, TupleOf) else (INT, INT, INT)):
            save(f, f"{cell} + {offset}", Value(f"{whole}[{index}]", item))
            offset += f.image.width(item)
    elif kind == CARDS:
        f.emit(f"put_cards(m, {cell}, {value.code})")
    else:
        f.emit(f"m[{cell}] = {f.held(value)}")


def read_field(f: Frame, cell: str, kind: Kind) -> Value:
    """A field or an item of one. A pile or a list is its address."""
    return Value(f"({cell})", kind) if isinstance(kind, Holding | ListOf) else load(f, cell, kind)


def write_field(f: Frame, cell: str, kind: Kind, value: Value) -> None:
    """Store one value in a field, or in an item of one, if its declared range allows."""
    if isinstance(kind, Holding | ListOf):
        raise f.error(f"{kind} can't be replaced here; change its contents instead")
    if isinstance(kind, Maybe):
        if value.kind == NOTHING or isinstance(value.kind, Maybe):
            with f.block(f"if {value.code} == {c.NONE}"):
                f.emit(f"m[{cell}] = {c.NONE}")
            if isinstance(value.kind, Maybe):
                with f.block("else"):
                    write_field(f, cell, kind.kind, Value(value.code, value.kind.kind))
            return
        kind = kind.kind
    value = present(f, value)
    if join(plain(kind), value.kind) is None or (kind == FLAG and value.kind != FLAG):
        raise f.error(f"this must be {kind}, not {describe(value.kind)}")
    code = f.held(value)
    if isinstance(kind, OneSeat):
        checked_seat(f, value)
    elif isinstance(kind, Number):
        f.ensure(f"({code} >= {kind.low}) & ({code} <= {kind.high})", c.BAD_VALUE)
    elif isinstance(kind, Choice) and kind != value.kind:
        f.ensure(among(f, value, kind.values), c.BAD_VALUE)
    f.emit(f"m[{cell}] = {code}")


# Lists and piles


def is_sequence(kind: Kind) -> bool:
    return isinstance(kind, Table | ListOf) or kind == PILE


def item_kind(f: Frame, kind: Kind) -> Kind:
    return plain(kind.item) if isinstance(kind, Table | ListOf) else f.image.card


def item_cell(f: Frame, items: Value, index: str) -> str:
    return f"{items.code} + {c.ITEMS} + {index} * {f.image.stride(items.kind)}"


def checked_index(f: Frame, items: Value, index: Value) -> str:
    return f.temp(f"item_index(m, {items.code}, {number(f, index)}, {f.site(c.BAD_INDEX)})")


def read_item(f: Frame, items: Value, index: str) -> Value:
    read = read_field if isinstance(items.kind, ListOf) else load
    return read(f, item_cell(f, items, index), item_kind(f, items.kind))


def write_item(f: Frame, items: Value, cell: str, value: Value) -> None:
    kind = changeable(f, items)
    if isinstance(kind, ListOf):
        write_field(f, cell, kind.item, value)
    elif join(kind.item, value.kind) == kind.item:
        save(f, cell, value)
    else:
        raise f.error(f"this list holds {describe(kind.item)}, not {describe(value.kind)}")


def changeable(f: Frame, items: Value, *, resizing: bool = False) -> Table | ListOf:
    kind = items.kind
    if not isinstance(kind, Table | ListOf):
        raise f.error(f"{describe(kind)} can't be changed like this")
    if isinstance(kind, Table) and kind.frozen:
        raise f.error("this list can't be changed; use a field, or a copy made with list(...)")
    if resizing and isinstance(kind, ListOf) and kind.fixed:
        raise f.error("this list's length can't change")
    return kind


# Constant tables


def among(f: Frame, value: Value, constants: Any) -> str:
    """Whether a single value is one of some constants."""
    keys = sorted({f.image.cell(key) for key in _comparable(f, value, constants)})
    if len(keys) <= 3 or keys[-1] - keys[0] > 62:
        if len(keys) > 8:
            return f.temp(f"find(m, {f.image.intern([len(keys), 0, *keys])}, {f.held(value)}) >= 0")
        return f"({' | '.join(f'({f.held(value)} == {key})' for key in keys) or False})"
    offset = f.temp(f"{f.held(value)} - {keys[0]}")
    bits = sum(1 << key - keys[0] for key in keys)
    return f"(({offset} >= 0) & ({offset} < 63) & ({bits} >> ({offset} & 63) & 1 != 0))"


def look_up(f: Frame, table: Mapping[Any, Any], key: Value, missing: Value | None = None) -> Value:
    """The value for a key in a constant table, laid out so that the key is its index."""
    image, keys = f.image, _comparable(f, key, table)
    kind = joined(image.kind_of(table[k]) for k in keys)
    if not keys or kind is None or kind == STATIC:
        raise f.error("the values here must all be of one kind: numbers, cards, words or tuples")
    by_cell = {image.cell(k): table[k] for k in keys}
    low, high, width = min(by_cell), max(by_cell), image.width(kind)
    if high - low > _WIDEST_LOOKUP:
        raise f.error("this table's keys are too far apart to compile; use a list of pairs")
    try:
        rows = {cell: image.cells(value, kind) for cell, value in by_cell.items()}
    except RulesError as error:
        raise f.error(str(error)) from None
    address = image.intern(
        [x for cell in range(low, high + 1) for x in rows.get(cell, [0] * width)]
    )
    cell = f"{address - low * width} + {f.held(key)} * {width}"
    if isinstance(key.kind, Choice) and all(choice in table for choice in key.kind.values):
        return load(f, cell, kind)
    if missing is None:
        f.ensure(among(f, key, keys), c.NOT_FOUND)
        return load(f, cell, kind)
    result = f.temp(f.held(missing))
    with f.block(f"if {among(f, key, keys)}"):
        f.emit(f"{result} = {load(f, cell, kind).code}")
    return Value(result, f.joined(kind, missing.kind, "a table's value"))


def _comparable(f: Frame, value: Value, constants: Any) -> list[Any]:
    """Those of the constants that a value of this kind could equal, in a repeatable order."""
    if not is_scalar(value.kind):
        raise f.error(f"{describe(value.kind)} can't be looked up; use a number, card or choice")
    ordered = sorted(constants, key=repr) if isinstance(constants, set | frozenset) else constants
    kinds = ((constant, f.image.kind_of(constant)) for constant in ordered)
    return [constant for constant, kind in kinds if kind and join(kind, value.kind)]
