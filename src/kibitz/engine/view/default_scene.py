"""A scene made from a game's fields, for games that describe none."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from kibitz.engine.components.card_events import ZoneInfo
from kibitz.engine.components.cards import Card, contents
from kibitz.engine.components.zones import Zone, info_of
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.game import Game, spec_of
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import (
    CardsType,
    CardType,
    IntType,
    ListType,
    OptionalType,
    ValueType,
)
from kibitz.engine.view.scene import Counter, Dice, Panel, Part, Row, Scene, Stack

_LONGEST_ROW = 13
_CACHED = 2_048
_Small = Row | Stack | Counter | Dice


class _FieldStyle(NamedTuple):
    name: str
    label: str
    sides: int  # of its dice, or 0
    verb: str
    hidden: bool


class _ZoneContents(NamedTuple):
    cards: tuple[Card | None, ...]
    info: ZoneInfo


def default_scene(game: Game, viewer: int | None) -> Scene:
    builder, values = _builder(spec_of(type(game))), vars(game)
    parts: list[Part] = []
    for style in builder.middle:
        parts += builder.field_parts(style, _frozen(values[style.name]), style.verb)
    per_seat = [values[style.name] for style in builder.per_seat]
    for seat in game.seats:
        own = tuple([_frozen(field[seat]) for field in per_seat])
        parts.append(builder.panel(seat, seat == viewer, own))
    return Scene(parts)


class _PartBuilder:
    """Makes one game's parts. They are cached, since a move changes few and viewers share most."""

    def __init__(self, spec: GameSpec) -> None:
        self.middle: list[_FieldStyle] = []
        self.per_seat: list[_FieldStyle] = []
        for field in spec.fields.values():
            label, hidden = field.label.capitalize(), field.visibility is Visibility.HIDDEN
            style = _FieldStyle(field.name, label, _sides(field), _verb_for(field, spec), hidden)
            (self.per_seat if field.per_seat else self.middle).append(style)
        self.field_parts = lru_cache(_CACHED)(_field_parts)
        self.panel = lru_cache(_CACHED)(self._panel)

    def _panel(self, seat: int, is_viewers: bool, values: tuple[Any, ...]) -> Panel:
        parts: list[_Small] = []
        flags = []
        for style, value in zip(self.per_seat, values, strict=True):
            if value is True:  # A seat's flags are its status.
                flags.append(style.name.replace("_", " "))
            elif value is not False:
                parts += self.field_parts(style, value, style.verb if is_viewers else "")
        return Panel(seat, parts, ", ".join(flags))


_builder = once_per_game(_PartBuilder)


def _frozen(value: Any) -> Any:
    """A field's value in a form that can be the key of a cache."""
    if isinstance(value, Zone):
        return _ZoneContents(tuple(contents(value)), info_of(value))
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _field_parts(style: _FieldStyle, value: Any, verb: str) -> tuple[_Small, ...]:
    if style.hidden and isinstance(value, _ZoneContents) and not value.cards:
        return ()  # Players have no use for an empty hidden zone.
    return tuple(_parts(style.label, value, style.sides, verb))


def _verb_for(field: Field, spec: GameSpec) -> str:
    """The move that picks cards from this field. Where several do, the front end asks which."""
    picking = (
        verb.name
        for verb in spec.clauses
        for part in verb.parts
        if part.source is field and isinstance(part.kind, CardType | CardsType)
    )
    return next(picking, "")


def _sides(field: Field) -> int:
    """Of the dice that a field holds, going by its name and its range. Otherwise 0."""
    kind: ValueType = field.kind
    while isinstance(kind, ListType | OptionalType):
        kind = kind.item if isinstance(kind, ListType) else kind.kind
    named = {"die", "dice"} & set(field.name.split("_"))
    return kind.high if named and isinstance(kind, IntType) and kind.high <= 100 else 0


def _parts(label: str, value: Any, sides: int, verb: str) -> Iterator[_Small]:
    items = value if isinstance(value, tuple) else (value,)
    if isinstance(value, _ZoneContents):
        if _is_stack(value) and not (verb and any(value.cards)):
            yield Stack(label, len(value.cards), value.cards[-1])
        else:
            yield Row(label, value.cards, verb=verb)
    elif any(isinstance(item, tuple) for item in items):
        for number, item in enumerate(items, start=1):
            yield from _parts(f"{label} {number}", item, sides, verb)
    elif items and all(isinstance(item, Card) for item in items):
        yield Row(label, items, verb=verb)
    elif sides and value is not None:
        if faces := [face for face in items if face]:
            yield Dice(label, faces, sides)
    elif value is not None:
        yield Counter(label, value)


def _is_stack(zone: _ZoneContents) -> bool:
    """Whether a zone is better drawn squared up than spread out."""
    cards, info = zone
    face_down = not (info.public or info.owner is not None)
    peeked_at = any(cards) and not all(cards)
    large = len(cards) > _LONGEST_ROW or (face_down and len(cards) > 1 and not peeked_at)
    return info.ordered and large
