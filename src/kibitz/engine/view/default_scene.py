"""A scene made from a game's fields, for games that describe none."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Card
from kibitz.engine.components.zones import Pile, Zone, info_of
from kibitz.engine.model.checked_lists import ViewList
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


def default_scene(game: Game, viewer: int | None) -> Scene:
    """`game` is a seat's view, whose zones never change and so can be the keys of a cache."""
    builder, values = _builder(spec_of(type(game))), vars(game)
    parts: list[Part] = []
    for style in builder.middle:
        parts += builder.field_parts(style, _hashable(values[style.name]), style.verb)
    columns = [_hashable(values[style.name]) for style in builder.per_seat]
    for seat, *own in zip(game.seats, *columns, strict=True):
        parts.append(builder.panel(seat, seat == viewer, *own))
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

    def _panel(self, seat: int, is_viewers: bool, *values: Any) -> Panel:
        parts: list[_Small] = []
        flags = []
        for style, value in zip(self.per_seat, values, strict=True):
            if value is True:  # A seat's flags are its status.
                flags.append(style.name.replace("_", " "))
            elif value is not False:
                parts += self.field_parts(style, value, style.verb if is_viewers else "")
        return Panel(seat, parts, ", ".join(flags))


_builder = once_per_game(_PartBuilder)


def _hashable(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return tuple(map(_hashable, value) if ViewList in map(type, value) else value)


def _field_parts(style: _FieldStyle, value: Any, verb: str) -> tuple[_Small, ...]:
    if style.hidden and isinstance(value, Zone) and not value:
        return ()  # Players have no use for an empty hidden zone.
    return tuple(_parts(style.label, value, style.sides, verb))


def _verb_for(field: Field, spec: GameSpec) -> str:
    """The move that picks cards from this field. Where several do, the front end asks which."""
    picking = (
        verb.name
        for verb in spec.clauses
        for part in verb.parts
        if part.source is field and isinstance(part.type, CardType | CardsType)
    )
    return next(picking, "")


def _sides(field: Field) -> int:
    """How many sides a field's dice have, going by its name and range. It is 0 if it has none."""
    kind: ValueType = field.type
    while isinstance(kind, ListType | OptionalType):
        kind = kind.item if isinstance(kind, ListType) else kind.inner
    named = {"die", "dice"} & set(field.name.split("_"))
    return kind.high if named and isinstance(kind, IntType) and kind.high <= 100 else 0


def _parts(label: str, value: Any, sides: int, verb: str) -> Iterator[_Small]:
    items = value if isinstance(value, tuple) else (value,)
    if isinstance(value, Zone):
        if isinstance(value, Pile) and _is_stack(value) and not (verb and any(value)):
            yield Stack(label, len(value), value.top)
        else:
            yield Row(label, value, verb=verb)
    elif any(isinstance(item, Zone | tuple) for item in items):
        for number, item in enumerate(items, start=1):
            yield from _parts(f"{label} {number}", item, sides, verb)
    elif items and all(isinstance(item, Card) for item in items):
        yield Row(label, items, verb=verb)
    elif sides and value is not None:
        if faces := [face for face in items if face]:
            yield Dice(label, faces, sides)
    elif value is not None:
        yield Counter(label, value)


def _is_stack(pile: Pile) -> bool:
    """Whether a pile is better drawn squared up than spread out."""
    face_down = not (info_of(pile).public or info_of(pile).owner is not None)
    peeked_at = any(pile) and not all(pile)
    return len(pile) > _LONGEST_ROW or (face_down and len(pile) > 1 and not peeked_at)
