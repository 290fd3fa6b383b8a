"""Reading the cells of a stated position."""

from collections.abc import Iterable, Mapping
from typing import Any

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.errors import RulesError
from kibitz.engine.model.cell_spelling import full_names, name_key, names_of
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.util.text import listed, quoted, suggestion, words

_REST = "..."  # As a key, this keeps what set-up put on the other cells.


@once_per_game
def full_cell_names(spec: GameSpec) -> dict[Cell, str]:
    return full_names(spec.constants)


@once_per_game
def _by_name(spec: GameSpec) -> dict[str, list[Cell]]:
    found: dict[str, list[Cell]] = {}
    for cell in spec.constants.cells:
        for name in (*names_of(cell), full_cell_names(spec).get(cell, cell.name)):
            cells = found.setdefault(name_key(words(name)), [])
            cells += [cell] * (cell not in cells)
    return found


def stated_cell(spec: GameSpec, field: str, name: object, current: object) -> Cell:
    """A name that is on several boards means the board on which set-up left the field's value."""
    found = _by_name(spec).get(name_key(words(str(name))), [])
    if not found or not isinstance(name, str | int | Cell):
        hint = suggestion(name, (cell.name for cell in spec.constants.cells))
        raise RulesError(f"`{field}` has an unknown cell, {quoted(name)}.{hint}".removesuffix("."))
    boards = [cell.board for cell in Cells(current)] if isinstance(current, Cell | Cells) else []
    found = [cell for cell in found if cell.board in boards] or found
    if found[1:]:
        either = listed((full_cell_names(spec)[cell] for cell in found), "or")
        raise RulesError(f"in `{field}`, several boards have {quoted(name)}; write {either}")
    return found[0]


def stated_cells(spec: GameSpec, field: str, names: object, current: object) -> Cells:
    """They are in a list, or in one string with spaces or commas between."""
    if isinstance(names, str):
        is_one = name_key(words(names)) in _by_name(spec) and not _is_two_ends(spec, names)
        names = [names] if is_one else names.split("," if "," in names else None)
    if not isinstance(names, Iterable):
        raise RulesError(f'`{field}` must be cells, such as "a1 b2"')
    return Cells(stated_cell(spec, field, name, current) for name in names)


def _is_two_ends(spec: GameSpec, names: str) -> bool:
    """Whether this is like `a1 a2`, which is two cells and not the link `a1-a2`."""
    found = _by_name(spec)[name_key(words(names))]
    return "-" not in names and all(cell.board.shape == "links" for cell in found)


def by_cell(field: str, board: Board, stated: object) -> tuple[dict[Cell, Any], bool]:
    """What is stated for each cell, and whether the others are to stay as they are."""
    if not isinstance(stated, Mapping):
        example = f'{{"{board[0]}": ...}}'
        raise RulesError(
            f"`{field}` must be a dict of cells and what lies on them, as in {example}"
        )
    found: dict[Cell, Any] = {}
    for names, value in stated.items():
        try:
            cells = Cells() if names == _REST else board.named(str(names))
        except RulesError as error:
            raise RulesError(f"in `{field}`, {error}".removesuffix(".")) from None
        for cell in cells:
            if cell in found:
                raise RulesError(f"in `{field}`, {cell} is stated twice")
            found[cell] = value
    return found, _REST in stated
