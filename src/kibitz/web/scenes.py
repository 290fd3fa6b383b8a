"""Scenes and moves as JSON. Cards go by name, and the client knows their faces from the game."""

from __future__ import annotations

from typing import Any

from kibitz.engine.cards import Cards
from kibitz.engine.errors import RulesError
from kibitz.engine.kinds import to_json
from kibitz.engine.moves import Move
from kibitz.engine.scene import Arrow, Part, Scene, Space


def scene_json(scene: Scene) -> list[dict[str, Any]]:
    try:
        return [_part(part) for part in scene.parts]
    except TypeError as error:
        raise RulesError(f"A scene is made of the parts in kibitz.scene: {error}.") from None


def move_json(move: Move, scene: Scene) -> dict[str, Any]:
    text = str(move)
    note, marks = scene.notes.get(text, ""), scene.marks.get(text, {})
    return {
        "text": text,
        "verb": move.verb.number,
        "values": [to_json(v if isinstance(v, Cards) else [v]) for v in move.values],
        **({"note": str(note)} if note != move.verb.about else {}),
        **({"marks": {str(card): str(mark) for card, mark in marks.items()}} if marks else {}),
    }


def _part(part: Any) -> dict[str, Any]:
    if not isinstance(part, Part | Space | Arrow):
        raise TypeError(f"{type(part).__name__} is not one")
    data: dict[str, Any] = {"kind": type(part).__name__.lower()}
    for name, value in vars(part).items():
        if name in ("parts", "spaces", "arrows"):
            data[name] = [_part(inner) for inner in value]
        elif name == "value" and not isinstance(value, bool) and type(value) is not int:
            data[name] = str(value)  # so that a Seat is shown by name
        else:
            data[name] = to_json(value)
    return data
