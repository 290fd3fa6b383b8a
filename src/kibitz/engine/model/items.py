"""A part of a move that is one of a list of things, and is known by its place in that list."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import Enum
from typing import Any, Self

from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.frozen import is_record, items_in
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.types import IntType, RecordType
from kibitz.util.text import squash


class Item(int):
    """It is spelt as its thing is. Compiled rules give only the place, which is `option 3`."""

    label: str
    thing: Any
    among: Sequence[Item] = ()  # all that were on offer with it

    def __new__(cls, index: int, label: str = "", thing: Any = None) -> Self:
        item = super().__new__(cls, index)
        item.label, item.thing = label or f"option {index + 1}", thing
        return item

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class ItemType(IntType):
    low: int = 0
    high: int = limits.CHOICES

    def fit(self, value: Any, players: int) -> Item:
        return value if isinstance(value, Item) else Item(super().fit(value, players))

    def __str__(self) -> str:
        return "one of the options"


@dataclass(frozen=True, kw_only=True)
class RecordPartType(ItemType):
    """A part that is a dataclass. A move holds its place in the range, and the rules get it."""

    record: RecordType
    place: str  # the move and the part, since each has its own labels

    def __str__(self) -> str:
        return str(self.record)


def as_items(things: Sequence[Any]) -> list[Item]:
    """Things that would be spelt alike are numbered, as in `Imp 1` and `Imp 2`."""
    brief = [_piece_label(thing) for thing in things]
    alike = Counter(brief)
    labels = [
        (short if short and alike[short] == 1 else label_of(thing))[: limits.MOVE_TEXT // 2]
        for short, thing in zip(brief, things, strict=True)
    ]
    totals, met = Counter(map(squash, labels)), Counter[str]()
    items: list[Item] = []
    for index, (label, thing) in enumerate(zip(labels, things, strict=True)):
        key = squash(label)
        while not key or totals[key] > 1 or (key != squash(labels[index]) and totals[key]):
            met[squash(labels[index])] += 1
            label = f"{labels[index]} #{met[squash(labels[index])]}".lstrip()
            key = squash(label)
        items.append(Item(index, label, thing))
        items[-1].among = items
    return items


def label_of(thing: Any) -> str:
    """A record is called by its own `__str__`, or else by its card, its name or its values."""
    if isinstance(thing, bool):
        return "yes" if thing else "no"
    if isinstance(thing, Seat):
        return str(thing)
    if callable(thing) and hasattr(thing, "__name__"):
        return str(thing.__name__).replace("_", " ").strip()
    if not (is_record(thing) or isinstance(thing, tuple)) or _has_own_text(thing):
        return " ".join(spelling(thing).split())
    names = (
        [one.name for one in fields(thing)] if is_record(thing) else getattr(thing, "_fields", ())
    )
    card = next((item for item in items_in(thing) if isinstance(item, Card)), None)
    if names and (card or "name" in names):
        return label_of(thing.name if "name" in names else card)
    if not is_record(thing):
        return ",".join(map(label_of, items_in(thing)))
    words = (_attribute_label(name, getattr(thing, name)) for name in names)
    return " ".join(filter(None, words)) or _class_label(thing)


def _piece_label(thing: Any) -> str:
    """A dataclass that stands on a cell needs only its kind and that cell, as in `archer c3`."""
    if not is_record(thing) or _has_own_text(thing) or hasattr(thing, "name"):
        return ""
    items = list(items_in(thing))
    cells = [item for item in items if isinstance(item, Cell)]
    if len(cells) != 1 or any(isinstance(item, Card) for item in items):
        return ""
    kind = next((item for item in items if isinstance(item, str | Enum) and item != ""), None)
    return f"{_class_label(thing) if kind is None else label_of(kind)} {cells[0]}"


def _attribute_label(name: str, value: Any) -> str:
    """A flag or a number would mean nothing without its name."""
    name = name.replace("_", " ").strip()
    if value is None or isinstance(value, bool):
        return name if value else ""
    return f"{name} {value}" if type(value) is int else label_of(value)


def _class_label(thing: Any) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", thing.__class__.__name__).lower()


def _has_own_text(thing: Any) -> bool:
    return thing.__class__.__str__ is not object.__str__
