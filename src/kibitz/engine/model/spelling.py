"""A value as players type it, and as JSON has it."""

import dataclasses
from collections import deque
from collections.abc import Mapping, Set
from enum import Enum
from types import MappingProxyType
from typing import Any

from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Card, CardGroup, contents
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.frozen import is_record


def spelling(value: object) -> str:
    """A value as it is typed in a move or an option."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Seat):
        return str(value + 1)
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    return str(value)


PLAIN = frozenset({int, str, bool, type(None)})  # JSON has these as they are


def to_json(value: object, names: Mapping[Cell, str] = MappingProxyType({})) -> Any:
    """A field's value in JSON's terms, with cards and cells by name, and seats from 0.

    What lies on a board is a dict of the occupied cells. `names` are used in place of cells' own.
    """
    if type(value) in PLAIN:
        return value
    if isinstance(value, Card):
        return value.name
    if isinstance(value, CardGroup):
        return [card and card.name for card in contents(value)]
    if isinstance(value, Cell):
        return names.get(value, value.name)
    if is_record(value):
        own = (field.name for field in dataclasses.fields(value))  # type: ignore[arg-type]
        return {name: to_json(getattr(value, name), names) for name in own}
    if isinstance(value, list) and hasattr(value, "occupied"):
        return {cell.name: to_json(value[cell], names) for cell in value.occupied}
    if isinstance(value, list | tuple | deque | Set | InPlay | Cells):
        return [item if type(item) in PLAIN else to_json(item, names) for item in value]
    if isinstance(value, dict):
        return {_json_key(to_json(key, names)): to_json(item, names) for key, item in value.items()}
    if isinstance(value, int) and not isinstance(value, Enum):
        return int(value)
    return spelling(value)


def _json_key(plain: Any) -> Any:
    """JSON's keys can't be lists, so a tuple becomes its items with commas between them."""
    parts = plain.values() if isinstance(plain, dict) else plain
    return ",".join(str(_json_key(p)) for p in parts) if isinstance(plain, list | dict) else plain
