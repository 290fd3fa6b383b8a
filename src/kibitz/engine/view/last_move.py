"""Marks the last move on each board of a scene."""

from dataclasses import replace

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.moves import Move
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.scene import Scene


def with_last_move(scene: Scene, move: Move | None) -> Scene:
    cells = [value for value in move.values if isinstance(value, Cell)] if move else []
    parts = [
        replace(part, last=[cell for cell in cells if part.has(cell)])
        if isinstance(part, BoardView) and not part.last
        else part
        for part in scene.parts
    ]
    return replace(scene, parts=parts)
