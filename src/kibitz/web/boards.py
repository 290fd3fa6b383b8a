"""Boards as JSON. A cell goes by its name, and by its board's number if that is not 0."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.model.frozen import items_in
from kibitz.engine.model.items import Item
from kibitz.engine.model.spelling import to_json
from kibitz.engine.view.board_attributes import attributes_at, links_with_attributes
from kibitz.engine.view.board_layout import drawn_cells, positions_of
from kibitz.engine.view.board_view import BoardView, Token, whole_board
from kibitz.engine.view.scene import Scene

NOT_DRAWN = -1  # the number of a board that is not in the scene
_CACHED = 128


def boards_in(scene: Scene) -> list[Board]:
    """Each board once, however many views of it there are. Its place here is its number."""
    return list(dict.fromkeys(part.board for part in scene.parts if isinstance(part, BoardView)))


def board_view_json(view: BoardView, number: int, offered: Iterable[Cell]) -> dict[str, Any]:
    """`offered` has the cells that the viewer's moves name. It is read only if the board grows."""
    cells = drawn_cells(view, offered)
    grounds = ((cell, view.terrain.get(cell, cell.region)) for cell in cells)
    samples = [_token_json(token) for token in view.samples if token.card is None]
    return {
        "kind": "boardview",
        "label": view.label,
        "board": {"number": number, **_geometry(view.board, cells)},
        "tokens": {cell.name: list(map(_token_json, lying)) for cell, lying in view.tokens.items()},
        "terrain": {cell.name: ground for cell, ground in grounds if ground},
        "last": [cell.name for cell in view.last],
        "seat": view.seat,
        **({"samples": samples} if samples else {}),
    }


def cell_json(cell: Cell, boards: Sequence[Board]) -> list[str | int]:
    board = whole_board(cell.board)
    number = boards.index(board) if board in boards else NOT_DRAWN
    return [cell.name, number] if number else [cell.name]


def cell_under(value: object) -> Cell | None:
    """The cell that an option is, or that it stands on, as a piece does."""
    if not isinstance(value, Item):
        return None
    cells = [one for one in (value.thing, *items_in(value.thing)) if isinstance(one, Cell)]
    return cells[0] if len(cells) == 1 else None


@lru_cache(_CACHED)
def _geometry(board: Board, cells: Cells) -> dict[str, Any]:
    positions = positions_of(board)
    places = {cell: at for at, cell in enumerate(cells)}
    linked = cells if board.shape in ("route", "map") else ()
    described = (*cells, *links_with_attributes(board))
    attributes = {cell.name: said for cell in described if (said := attributes_at(cell))}
    return {
        "shape": board.shape,
        "cells": [cell.name for cell in cells],
        "positions": [[_brief(length) for length in positions[cell]] for cell in cells],
        "links": [
            sorted((places[one], places[other]), reverse=_closes_loop(one, other))
            for one in linked
            for other in one.neighbours & cells
            if one < other
        ],
        "colours": board.colours,
        "grows": board.grows,
        "picture": board.picture,
        **({"attributes": attributes} if attributes else {}),
    }


def _closes_loop(one: Cell, other: Cell) -> bool:
    """A route's links point forward, and so this one runs from the last space to the first."""
    return one.board.loop and other.index - one.index > 1


def _brief(length: float) -> float:
    return int(length) if length == int(length) else float(f"{length:.7g}")


def _token_json(token: Token) -> dict[str, Any]:
    """Only what is set. An owner or a count may be 0."""
    fields = vars(token).items()
    return {name: to_json(value) for name, value in fields if value or type(value) is int}
