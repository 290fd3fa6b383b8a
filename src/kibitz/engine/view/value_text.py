"""Puts a field's value into words, and finds the card and the badges of a card in play."""

import dataclasses
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping, Set
from enum import Enum
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Card
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.model.spelling import spelling

_NO_DEFAULT = object()


class CardInPlay(NamedTuple):
    card: Card
    badges: tuple[str, ...]


def in_words(value: object) -> str:
    if (attributes := attributes_of_record(value)) is not None and not _is_a_pair(value):
        return ", ".join(_named(name, item) for name, item in attributes.items())
    if isinstance(value, InPlay):
        return str(value) or "none"
    if isinstance(value, Mapping):
        return ", ".join(f"{nested(key)} {nested(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list | tuple | deque | Set):
        return ", ".join(map(nested, in_order(value))) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else spelling(value) if isinstance(value, Enum) else str(value)


def nested(value: object) -> str:
    """The words for a value that is inside another, with brackets if it has parts of its own."""
    has_parts = isinstance(value, list | tuple | deque | Set | Mapping) or dataclasses.is_dataclass(
        value
    )
    return f"({in_words(value)})" if has_parts else in_words(value)


def in_order(items: Iterable[Any]) -> list[Any]:
    """A set is sorted, so that its items keep their places from one move to the next."""
    if not isinstance(items, Set):
        return list(items)
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=in_words)


def attributes_of_record(value: Any) -> dict[str, Any] | None:
    """The attributes of a dataclass or a NamedTuple, by name. Any other value gives None."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    is_named = isinstance(value, tuple) and hasattr(value, "_fields")
    return dict(zip(value._fields, value, strict=True)) if is_named else None


def card_in_play(value: object) -> CardInPlay | None:
    """The card in a record or a tuple, with a badge for each thing that is said about it."""
    attributes = attributes_of_record(value)
    if attributes is None:
        items = list(value) if isinstance(value, tuple) else []
        cards = [item for item in items if isinstance(item, Card)]
        if len(cards) != 1 or len(items) == 1:
            return None
        rest = (item for item in items if item is not cards[0] and item is not None)
        return CardInPlay(cards[0], tuple(filter(None, map(nested, rest))))
    for name, item in attributes.items():
        if isinstance(item, Card):
            del attributes[name]
            return CardInPlay(item, tuple(_badges(attributes, _defaults(value))))
    return None


def badges_of(value: object, only: Container[str] | None = None) -> tuple[str, ...]:
    """What to put on a card or a piece that has this value. `only` picks a record's attributes."""
    if (attributes := attributes_of_record(value)) is not None:
        wanted = {name: item for name, item in attributes.items() if only is None or name in only}
        return tuple(_badges(wanted, _defaults(value)))
    return () if _is_blank(value) and value is not False else (in_words(value),)


def _badges(attributes: dict[str, Any], defaults: dict[str, Any]) -> Iterator[str]:
    for name, value in attributes.items():
        default = defaults.get(name, _NO_DEFAULT)
        if isinstance(value, bool):  # A flag shows while it is true, whatever it began as.
            yield from [_named(name, value)] if value else []
        elif not (_is_blank(value) if default is _NO_DEFAULT else value == default):
            yield _named(name, value)


def _named(name: str, value: object) -> str:
    label = name.replace("_", " ")
    if isinstance(value, bool):
        return label if value else f"not {label}"
    return f"no {label}" if _is_blank(value) else f"{label} {nested(value)}"


def _is_blank(value: object) -> bool:
    is_empty = isinstance(value, str | list | tuple | deque | Set | Mapping) and not value
    return value is None or value is False or is_empty


def _is_a_pair(value: object) -> bool:
    """Whether it is a NamedTuple of two plain numbers, which reads best as co-ordinates do."""
    return isinstance(value, tuple) and [*map(type, value)] == [int, int]


def _defaults(record: Any) -> dict[str, Any]:
    if isinstance(record, tuple):
        return dict(getattr(record, "_field_defaults", {}))
    defaults = {}
    for field in dataclasses.fields(record):
        if field.default is not dataclasses.MISSING:
            defaults[field.name] = field.default
        elif field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = field.default_factory()
    return defaults
