"""A constant whose keys are coordinates is numbered row by row, so that it needs no search."""

from collections.abc import Mapping, Set
from typing import Any, NamedTuple

from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import tuple_items
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import is_pair
from kibitz.compiler.frontend.types import Value

_FURTHEST = 63  # from zero, of either coordinate


class Numbered(NamedTuple):
    table: Mapping[int, Any]
    key: Value


def by_pair(f: Emitter, group: Value, key: Value) -> Numbered | None:
    """The same table and key with a number for each pair, if they are of that kind."""
    pairs = group.constant
    if not (is_pair(key.type) and isinstance(pairs, Mapping | Set | list | tuple)):
        return None
    if not (pairs and all(map(_is_near_pair, pairs))):
        return None
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*pairs, strict=True))
    row, column = (one.code for one in tuple_items(f, key))
    inside = f"({row} >= {rows[0]}) & ({row} <= {rows[-1]})"
    inside += f" & ({column} >= {columns[0]}) & ({column} <= {columns[-1]})"
    number = f"({row} - {rows[0]}) * {len(columns)} + {column} - {columns[0]}"
    entries = pairs if isinstance(pairs, Mapping) else dict.fromkeys(pairs)
    table = {rows.index(a) * len(columns) + columns.index(b): x for (a, b), x in entries.items()}
    return Numbered(table, Value(f.temp(f"{number} if {inside} else -1"), t.INT))


def _is_near_pair(value: object) -> bool:
    if not (isinstance(value, tuple) and len(value) == 2 and not t.custom_operators(type(value))):
        return False
    return all(type(number) is int and abs(number) <= _FURTHEST for number in value)
