"""A scene made from a game's fields, for games that describe none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Card
from kibitz.engine.components.zones import Pile, Zone, info_of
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
_Small = Row | Stack | Counter | Dice


class _Shown(NamedTuple):
    name: str
    label: str
    sides: int
    verb: str
    hidden: bool


def default_scene(game: Game, viewer: int | None) -> Scene:
    middle, seated = _plan(spec_of(type(game)))
    values = vars(game)
    parts: list[Part] = []
    for shown in middle:
        parts += _field(shown, values[shown.name], shown.verb)
    for seat in game.seats:
        own: list[_Small] = []
        flags = []
        for shown in seated:
            value = values[shown.name][seat]
            if value is True:  # a seat's flags are its status
                flags.append(shown.name.replace("_", " "))
            elif value is not False:
                own += _field(shown, value, shown.verb if seat == viewer else "")
        parts.append(Panel(seat, own, ", ".join(flags)))
    return Scene(parts)


@once_per_game
def _plan(rules: GameSpec) -> tuple[list[_Shown], list[_Shown]]:
    """The fields that lie in the middle, and those that lie before each seat."""
    plan: tuple[list[_Shown], list[_Shown]] = [], []
    for field in rules.fields.values():
        label, hidden = field.label.capitalize(), field.visibility is Visibility.HIDDEN
        shown = _Shown(field.name, label, _sides(field), _verb_for(field, rules), hidden)
        plan[field.per_seat].append(shown)
    return plan


def _field(shown: _Shown, value: Any, verb: str) -> Iterable[_Small]:
    if shown.hidden and isinstance(value, Zone) and not value:  # it is only machinery
        return ()
    return _parts(shown.label, value, shown.sides, verb)


def _verb_for(field: Field, rules: GameSpec) -> str:
    """The move that picks cards from this field. Where several do, the front end asks which."""
    picking = (
        verb.name
        for verb in rules.clauses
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
    items = value if isinstance(value, list) else [value]
    if type(value) is int and not sides:
        yield Counter(label, value)
    elif isinstance(value, Pile) and _is_squared_up(value) and not (verb and any(value)):
        yield Stack(label, len(value), value.top)
    elif isinstance(value, Zone):
        yield Row(label, value, verb=verb)
    elif any(isinstance(item, Zone | list) for item in items):
        for number, item in enumerate(items, start=1):
            yield from _parts(f"{label} {number}", item, sides, verb)
    elif items and all(isinstance(item, Card) for item in items):
        yield Row(label, items, verb=verb)
    elif sides and value is not None:
        if faces := [face for face in items if face]:
            yield Dice(label, faces, sides)
    elif value is not None:
        yield Counter(label, value)


def _is_squared_up(pile: Pile) -> bool:
    face_down = not (info_of(pile).public or info_of(pile).owner is not None)
    peeked_at = any(pile) and not all(pile)
    return len(pile) > _LONGEST_ROW or (face_down and len(pile) > 1 and not peeked_at)
