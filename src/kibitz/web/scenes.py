"""Scenes and moves as JSON. Cards go by name, and the client knows their faces from the game."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any

import orjson

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.model.items import Item
from kibitz.engine.model.moves import Move
from kibitz.engine.model.parts import MovePart
from kibitz.engine.model.spelling import PLAIN, to_json
from kibitz.engine.model.steps import Step, Steps
from kibitz.engine.model.types import CellType
from kibitz.engine.notation.step_list import steps_by_type
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.record_spots import spots_of
from kibitz.engine.view.scene import Row, Scene, Stack
from kibitz.engine.view.seat_boards import Owners
from kibitz.web.boards import board_view_json, boards_in, cell_json, cell_under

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
    return json.loads(json_text(parts_json(scene)))


def parts_json(scene: Scene, moves: Sequence[Move | Step] = ()) -> Sequence[object]:
    """Pass the result to `json_text`. A board that grows has the cells that these moves name."""
    if not (boards := boards_in(scene)):
        return scene.parts
    return [
        board_view_json(part, boards.index(part.board), _cells_named(moves))
        if isinstance(part, BoardView)
        else part
        for part in scene.parts
    ]


def _cells_named(moves: Iterable[Move | Step]) -> Iterator[Cell]:
    values = (value for move in moves for value in _picked_values(move))
    yield from filter(None, {v if isinstance(v, Cell) else cell_under(v) for v in values})


def moves_json(
    moves: Iterable[Move], scene: Scene, texts: Mapping[Move, str], owners: Mapping[Move, Owners]
) -> list[dict[str, Any]]:
    """Moves that differ only in their last cell are sent as one, with the other cells in `or`.

    `texts` has those that have been spelt already, since that is most of what a move costs.
    """
    boards, runs = boards_in(scene), list[dict[str, Any]]()
    likeness = None
    for move in moves:
        text = texts.get(move) or str(move)
        before, likeness = likeness, _likeness(move, text, scene) if boards else None
        whose = owners.get(move) if owners else None
        if likeness and likeness == before and whose == runs[-1].get("on"):
            runs[-1].setdefault("or", []).append(move.values[-1].name)
        else:
            runs.append(_move_json(move, text, scene, boards) | ({"on": whose} if whose else {}))
    return runs


def _likeness(move: Move, text: str, scene: Scene) -> tuple[object, ...] | None:
    """All about a move but its last cell, if it ends in one and says nothing of its own."""
    cell = move.values[-1] if move.values else None
    if not isinstance(cell, Cell):
        return None
    if text in scene.marks or text in scene.warnings or not text.endswith(cell.name):
        return None
    stem = text.removesuffix(cell.name)
    return move.type, move.values[:-1], cell.board, stem, scene.notes.get(text)


def _move_json(
    move: Move | Step, text: str, scene: Scene, boards: Sequence[Board]
) -> dict[str, Any]:
    values = _picked_values(move)
    data = {"text": text, "verb": move.type.clauses[0].number}
    data["values"] = _values_json(values, boards)
    note = scene.notes.get(text, "")
    if warning := scene.warnings.get(text):
        data["warning"], note = warning, note.removesuffix(warning).rstrip()
    if note != move.type.about:
        data["note"] = note
    if spots := spots_of(values, scene):
        data["spots"] = spots
    elif boards and any(cells := list(map(cell_under, values))):
        data["cells"] = [cell and cell_json(cell, boards) for cell in cells]
    if marks := scene.marks.get(text):
        data["marks"] = {str(card): str(mark) for card, mark in marks.items()}
    return data


def is_picked_in_pieces(part: MovePart) -> bool:
    """A person picks a tuple as one thing, unless it holds cells, which are picked on a board."""
    return any(isinstance(kind, CellType) for _, kind in part.scalars)


def _picked_values(move: Move | Step) -> list[Any]:
    """A value for each thing that a person picks. A whole tuple is given as it is typed."""
    values: list[Any] = []
    for part, value in zip(move.type.parts, move.values, strict=False):
        if not isinstance(value, tuple):
            values.append(value)
        else:
            values += value if is_picked_in_pieces(part) else [part.spell(value)]
    return values


def _values_json(values: Iterable[Any], boards: Sequence[Board]) -> list[Any]:
    return [cell_json(v, boards) if isinstance(v, Cell) else _value_json(v) for v in values]


def _value_json(value: Any) -> Any:
    if isinstance(value, Item):
        return [value.thing if type(value.thing) is int else value.label]
    return to_json(value) if type(value) is Cards else [to_json(value)]


def steps_json(steps: Steps, scene: Scene) -> list[dict[str, Any]]:
    """For each big move that can go on: how far it has got, and what can be added to it."""
    boards = boards_in(scene)
    return [
        {
            "verb": begun.type.clauses[0].number,
            "values": _values_json(_picked_values(begun), boards),
            "stem": begun.stem,
            "picked": to_json(begun.picked),
            "cards": [step.added_to(begun) for step in offered if step.picked],
            "settling": [
                _move_json(step, str(step), scene, boards) for step in offered if not step.picked
            ],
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
