"""Scenes and moves as JSON. Cards go by name, and the client knows their faces from the game."""

from __future__ import annotations

import json
from typing import Any

import orjson

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.moves import Move
from kibitz.engine.model.types import PLAIN, to_json
from kibitz.engine.view.scene import Scene

_READY = PLAIN | {tuple, Card, Seat}  # a part has checked what is in its tuples


def json_text(data: object) -> str:
    """The data may hold cards, and the parts of scenes."""
    try:
        return orjson.dumps(data, _plain, orjson.OPT_PASSTHROUGH_DATACLASS).decode()
    except orjson.JSONEncodeError:  # a designer's scene may hold a vast number, or half a letter
        return json.dumps(data, default=_plain)


def scene_json(scene: Scene) -> Any:
    return json.loads(json_text(scene.parts))


def move_json(move: Move, scene: Scene) -> dict[str, Any]:
    text = str(move)
    values = [to_json(value) if type(value) is Cards else [to_json(value)] for value in move.values]
    data = {"text": text, "verb": move.verb.number, "values": values}
    note = scene.notes.get(text, "")
    if warning := scene.warnings.get(text):
        data["warning"], note = warning, note.removesuffix(warning).rstrip()
    if note != move.verb.about:
        data["note"] = note
    if marks := scene.marks.get(text):
        data["marks"] = {str(card): str(mark) for card, mark in marks.items()}
    return data


def _plain(thing: Any) -> object:
    if isinstance(thing, Card):
        return thing.name
    fields = vars(thing)
    if not _READY.issuperset(map(type, fields.values())):
        fields = {name: v if type(v) in _READY else to_json(v) for name, v in fields.items()}
    return {"kind": type(thing).__name__.lower(), **fields}
