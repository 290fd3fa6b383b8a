"""A scene made from a game's fields, for games that describe none."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from kibitz.engine.fields import Field
from kibitz.engine.game import Game
from kibitz.engine.piles import Holder, Pile
from kibitz.engine.scene import Counter, Panel, Part, Row, Scene, Stack

_LONGEST_ROW = 13


def plain_scene(game: Game, viewer: int | None) -> Scene:
    fields = game._rules.fields.values()
    verbs = {
        part.source.name: verb.name
        for verb in game._rules.clauses
        for part in verb.parts
        if isinstance(part.source, Field)
    }

    def parts_for(seat: int | None) -> Iterator[Row | Stack | Counter]:
        for field in fields:
            if field.per_seat is (seat is not None):
                value = getattr(game, field.name)
                verb = verbs.get(field.name, "") if seat in (None, viewer) else ""
                own = value if seat is None else value[seat]
                yield from _parts(field.label.capitalize(), own, verb)

    parts: list[Part] = [*parts_for(None)]
    return Scene(parts + [Panel(seat, list(parts_for(seat))) for seat in game.seats])


def _parts(label: str, value: Any, verb: str) -> Iterator[Row | Stack | Counter]:
    if isinstance(value, Pile) and value and (len(value) > _LONGEST_ROW or not any(value)):
        yield Stack(label, len(value), value.top, verb)
    elif isinstance(value, Holder):
        yield Row(label, value, verb=verb)
    elif isinstance(value, list) and any(isinstance(item, Holder | list) for item in value):
        for number, item in enumerate(value, start=1):
            yield from _parts(f"{label} {number}", item, verb)
    elif isinstance(value, list):
        yield Counter(label, ", ".join(map(_text, value)) or "none")
    elif value is not None:
        yield Counter(label, _text(value))


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else str(getattr(value, "name", value))
