"""Says in words the fixed attributes of a board's cells, such as each town's price."""

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.view.value_text import nested


def attributes_at(cell: Cell) -> dict[str, str]:
    """Each label with its value. Those that the cell lacks are left out."""
    values = ((name, getattr(cell, name)) for name in cell.board.attributes)
    return {
        name.replace("_", " ").strip(): nested(value)
        for name, value in values
        if value is not None and value is not False and value != ""
    }


def attribute_words(cell: Cell) -> str:
    """As in `number 4, price 2`."""
    return ", ".join(f"{label} {value}" for label, value in attributes_at(cell).items())


def links_with_attributes(board: Board) -> list[Cell]:
    links = vars(board).get("links")  # Those that have not been made yet can have none.
    return list(links) if links and links.attributes else []
