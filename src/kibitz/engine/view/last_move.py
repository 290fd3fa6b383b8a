"""Finds the cells of the last move as one viewer knows it, and marks them on a scene's boards.

They are the cells that the move names, if the viewer knows its text. Otherwise, or if it names
none, they are the cells where everyone could see something change.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.zones import Zone
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.game import Game, spec_of
from kibitz.engine.model.items import Item
from kibitz.engine.model.moves import Move
from kibitz.engine.model.on_board import AnyOn, On
from kibitz.engine.model.zone_dicts import ZoneDict
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.default_board import board_fields
from kibitz.engine.view.scene import Scene
from kibitz.engine.view.seat_boards import Owners
from kibitz.engine.view.value_text import attributes_of_record, in_order
from kibitz.engine.view.value_tokens import cells_in

_MOST_CHANGES = 24  # More than this is a new deal or a new round, and marks would say nothing.
_Spot = tuple[Cell, int | None]  # a cell, and the seat in whose part of a field it is


class Before(NamedTuple):
    """How things stood before the last move, or the last set of sealed moves. It has no secret."""

    moves: int = 0  # how long the history was
    boards: Sequence[tuple[int | None, Any]] = ()


def open_boards(game: Game) -> list[tuple[int | None, Any]]:
    """A copy of what everyone can see of each board field, with the seat whose part it is."""
    copies: list[tuple[int | None, Any]] = []
    for field in board_fields(spec_of(type(game))):
        is_public = field.visibility is Visibility.PUBLIC
        if is_public or field.has_cards:
            value = _copied(vars(game)[field.name], is_public)
            copies += enumerate(value) if field.per_seat else [(None, value)]
    return copies


def with_last_move(
    scene: Scene, game: Game, before: Before, moves: Sequence[tuple[int, Move | None]]
) -> Scene:
    """`moves` are those since `before`, each with its seat. One that is not known is None."""
    named = [(cell, seat) for seat, move in moves if move for cell in cells_named(move)]
    changed = _changes(before.boards, open_boards(game)) if moves and before.boards else []
    is_all_known = named and all(move for _, move in moves)
    noticed = [] if is_all_known or len({cell for cell, _ in changed}) > _MOST_CHANGES else changed

    def marked(view: BoardView) -> BoardView:
        cells = [cell for cell, seat in named if _was_played_on(view, cell, seat, changed)]
        cells += [cell for cell, seat in noticed if view.seat is None or seat in (None, view.seat)]
        return replace(view, last=list(dict.fromkeys(filter(view.has, cells))))

    parts = [marked(p) if isinstance(p, BoardView) and not p.last else p for p in scene.parts]
    return replace(scene, parts=parts)


def with_sealed_move(scene: Scene, move: Move, seat: int, owners: Mapping[Move, Owners]) -> Scene:
    """The viewer's own sealed move is the last that they know of, until all are in."""
    spots = [
        (cell, seat if owner is None else owner)
        for clause in move.clauses
        for value, owner in zip_longest(clause.values, owners.get(clause, ()))
        for cell in _cells_of(value)
    ]

    def marked(view: BoardView) -> BoardView:
        cells = (cell for cell, owner in spots if view.has(cell) and view.seat in (None, owner))
        return replace(view, last=list(dict.fromkeys(cells)))

    parts = [marked(part) if isinstance(part, BoardView) else part for part in scene.parts]
    return replace(scene, parts=parts) if spots else scene


def cells_named(move: Move) -> list[Cell]:
    return [cell for value in move.values for cell in _cells_of(value)]


def _cells_of(value: Any) -> list[Cell]:
    return cells_in(value.thing if isinstance(value, Item) else value)


def _was_played_on(view: BoardView, cell: Cell, mover: int, changed: Sequence[_Spot]) -> bool:
    """Where each seat has a board, a move is on those that it changed, or else on the mover's."""
    seats = [seat for one, seat in changed if one is cell]
    return view.seat is None or None in seats or view.seat in (seats or [mover])


def _copied(value: Any, is_public: bool) -> Any:
    """Only lists and zones change in place. Of a face-down pile, everyone knows the height."""
    if isinstance(value, Zone | InPlay):
        return tuple(value) if is_public else len(value)
    if isinstance(value, ZoneDict):
        return {key: _copied(zone, is_public) for key, zone in value.items()}
    if not isinstance(value, list):
        return value
    items = list(value)
    if items and isinstance(items[0], list | Zone | InPlay | ZoneDict):
        items = [_copied(item, is_public) for item in items]
    return _by_cell(value, items) if isinstance(value, On) else items


def _by_cell(field: AnyOn, items: list[Any]) -> dict[Cell, Any]:
    return dict(zip(field.board.in_order, items, strict=True))


def _changes(
    before: Sequence[tuple[int | None, Any]], after: Sequence[tuple[int | None, Any]]
) -> list[_Spot]:
    """Cells that something has left come first, so that a piece's step reads from and then to."""
    left, others = list[_Spot](), list[_Spot]()
    for (seat, old), (_, new) in zip(before, after, strict=True):
        if old != new:
            was, now = _contents(old), _contents(new)
            for cell in dict.fromkeys([*was, *now]):
                if was[cell] != now[cell]:
                    (left if len(now[cell]) < len(was[cell]) else others).append((cell, seat))
    return left + others


def _contents(value: Any) -> defaultdict[Cell, list[str]]:
    found = defaultdict[Cell, list[str]](list)
    for cell, thing in _things(value):
        if thing is not None and thing is not False and thing not in ((), []):
            found[cell].append(repr(thing))
    return found


def _things(value: Any) -> Iterator[tuple[Cell, Any]]:
    """Each cell that a value says something of, and what it says."""
    if isinstance(value, Cell):
        yield value, True
    elif (attributes := attributes_of_record(value)) is not None:
        yield from ((cell, value) for one in attributes.values() for cell in cells_in(one))
    elif isinstance(value, Mapping):
        for key, item in value.items():
            if cells := cells_in(key):
                yield from ((cell, item) for cell in cells)
            else:
                yield from ((cell, (key, thing)) for cell, thing in _things(item))
    elif isinstance(value, Cells | list | tuple | deque | Set):
        for item in in_order(value):
            yield from _things(item)
