"""Scenes and moves as JSON. Cards go by name, and the client knows their faces from the game."""

from __future__ import annotations

from typing import Any

from kibitz.engine.cards import Cards
from kibitz.engine.kinds import to_json
from kibitz.engine.moves import Move
from kibitz.engine.scene import Scene


def scene_json(scene: Scene) -> list[dict[str, Any]]:
    return [_part(part) for part in scene.parts]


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
    data: dict[str, Any] = {"kind": type(part).__name__.lower()}
    for name, value in vars(part).items():
        if name in ("parts", "spaces", "arrows"):
            data[name] = [_part(inner) for inner in value]
        else:
            data[name] = to_json(value)
    return data
