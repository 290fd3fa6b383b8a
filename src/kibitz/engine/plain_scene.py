"""A scene made from a game's fields, for games that describe none."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from kibitz.engine.cards import Card
from kibitz.engine.fields import Field, Sight
from kibitz.engine.game import Game
from kibitz.engine.kinds import Kind, ListOf, Maybe, Number, OneCard, SomeCards
from kibitz.engine.piles import Holder, Pile
from kibitz.engine.rules import Rules
from kibitz.engine.scene import Counter, Dice, Panel, Part, Row, Scene, Stack

_LONGEST_ROW = 13
_Small = Row | Stack | Counter | Dice


def plain_scene(game: Game, viewer: int | None) -> Scene:
    rules = game._rules
    fields = rules.fields.values()

    def parts_for(seat: int | None) -> Iterator[_Small]:
        for field in (field for field in fields if field.per_seat is (seat is not None)):
            value = getattr(game, field.name)
            own = value if seat is None else value[seat]
            # A seat's flag is its status, and an empty place that nobody sees is only machinery.
            if (field.per_seat and isinstance(own, bool)) or (
                field.sight is Sight.HIDDEN and isinstance(own, Holder) and not own
            ):
                continue
            verb = _verb_for(field, rules) if seat in (None, viewer) else ""
            yield from _parts(field.label.capitalize(), own, _sides(field), verb)

    def status(seat: int) -> str:
        flags = (field for field in fields if field.per_seat)
        return ", ".join(field.label for field in flags if getattr(game, field.name)[seat] is True)

    parts: list[Part] = [*parts_for(None)]
    return Scene(parts + [Panel(seat, [*parts_for(seat)], status(seat)) for seat in game.seats])


def _verb_for(field: Field, rules: Rules) -> str:
    """The move that picks cards from this field. Where several do, the front end asks which."""
    picking = (
        verb.name
        for verb in rules.clauses
        for part in verb.parts
        if part.source is field and isinstance(part.kind, OneCard | SomeCards)
    )
    return next(picking, "")


def _sides(field: Field) -> int:
    """Of the dice that a field holds, going by its name and its range. Otherwise 0."""
    kind: Kind = field.kind
    while isinstance(kind, ListOf | Maybe):
        kind = kind.item if isinstance(kind, ListOf) else kind.kind
    named = {"die", "dice"} & set(field.name.split("_"))
    return kind.high if named and isinstance(kind, Number) and kind.high <= 100 else 0


def _parts(label: str, value: Any, sides: int, verb: str) -> Iterator[_Small]:
    items = value if isinstance(value, list) else [value]
    if isinstance(value, Pile) and _is_squared_up(value) and not (verb and any(value)):
        yield Stack(label, len(value), value.top)
    elif isinstance(value, Holder):
        yield Row(label, value, verb=verb)
    elif any(isinstance(item, Holder | list) for item in items):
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
    face_down = not (pile._place.public or pile._place.owner is not None)
    peeked_at = any(pile) and not all(pile)
    return len(pile) > _LONGEST_ROW or (face_down and len(pile) > 1 and not peeked_at)
