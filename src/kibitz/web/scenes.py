"""Scenes and moves as JSON. Cards go by name, and the client knows their faces from the game."""

import json
from dataclasses import is_dataclass
from typing import Any

import orjson

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.model.items import Item
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spelling import PLAIN, to_json
from kibitz.engine.model.steps import Step, Steps
from kibitz.engine.notation.step_list import steps_by_type
from kibitz.engine.view.record_spots import spots_of
from kibitz.engine.view.scene import Row, Scene, Stack

_CACHED = "_json"
_LEFT_OUT_IF_EMPTY: dict[type, tuple[str, ...]] = {
    Row: ("badges", "main", "by_position"),
    Stack: ("cards", "group"),
}


def json_text(data: object) -> str:
    """The data may hold cards, and the parts of scenes."""
    try:
        return orjson.dumps(data, _plain, orjson.OPT_PASSTHROUGH_DATACLASS).decode()
    except orjson.JSONEncodeError:  # It refuses huge numbers and lone surrogates.
        return json.dumps(data, default=_plain)


def scene_json(scene: Scene) -> Any:
    return json.loads(json_text(scene.parts))


def move_json(move: Move | Step, scene: Scene) -> dict[str, Any]:
    text = str(move)
    data = {"text": text, "verb": move.type.clauses[0].number, "values": _values_json(move)}
    note = scene.notes.get(text, "")
    if warning := scene.warnings.get(text):
        data["warning"], note = warning, note.removesuffix(warning).rstrip()
    if note != move.type.about:
        data["note"] = note
    if spots := spots_of(move.values, scene):
        data["spots"] = spots
    if marks := scene.marks.get(text):
        data["marks"] = {str(card): str(mark) for card, mark in marks.items()}
    return data


def _values_json(move: Move | Step) -> list[Any]:
    """A tuple is sent as it is typed, since a person picks it as one thing."""
    pairs = zip(move.type.parts, move.values, strict=False)
    spelt = (part.spell(value) if isinstance(value, tuple) else value for part, value in pairs)
    spelt = (_option_json(value) if isinstance(value, Item) else value for value in spelt)
    return [to_json(value) if type(value) is Cards else [to_json(value)] for value in spelt]


def _option_json(item: Item) -> int | str:
    return item.thing if type(item.thing) is int else item.label


def steps_json(steps: Steps, scene: Scene) -> list[dict[str, Any]]:
    """For each big move that can go on: how far it has got, and what can be added to it."""
    return [
        {
            "verb": begun.type.clauses[0].number,
            "values": _values_json(begun),
            "stem": begun.stem,
            "picked": to_json(begun.picked),
            "cards": [step.added_to(begun) for step in offered if step.picked],
            "settling": [move_json(step, scene) for step in offered if not step.picked],
        }
        for begun, offered in steps_by_type(steps)
    ]


def _plain(thing: Any) -> object:
    """A card's name, or a part's data. That is kept on the part, since many scenes may share it."""
    if isinstance(thing, Card):
        return thing.name
    fields = vars(thing)
    if _CACHED not in fields:
        data = {name: v if type(v) in PLAIN else _plain_value(v) for name, v in fields.items()}
        for name in _LEFT_OUT_IF_EMPTY.get(type(thing), ()):
            if not data[name]:
                del data[name]
        fields[_CACHED] = {"kind": type(thing).__name__.lower(), **data}
    return fields[_CACHED]


def _plain_value(value: Any) -> object:
    if not isinstance(value, tuple):
        return to_json(value)
    # A part has checked that its tuples hold only cards, other parts, numbers and text.
    return [item.name if isinstance(item, Card) else item and _plain_item(item) for item in value]


def _plain_item(item: object) -> object:
    return _plain(item) if is_dataclass(item) else item
