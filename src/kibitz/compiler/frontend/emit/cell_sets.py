"""Cells, and sets of them as bits. See `cell_numbers`."""

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import require_value
from kibitz.compiler.frontend.types import Value
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.types import ChoiceType, ValueType

_OPERATIONS = {"&": "bits_and", "|": "bits_or", "-": "bits_minus", "^": "bits_xor"}


def is_cell(typ: ValueType) -> bool:
    return type(typ) is ChoiceType and all(isinstance(one, Cell) for one in typ.values)


def cell_number(f: Emitter, value: Value) -> str:
    value = require_value(f, value)
    if value.type == t.UNKNOWN:
        return "0"
    if not is_cell(value.type):
        hint = '; write BOARD["c3"]' if t.is_text(value.type) else "; take it from the board"
        raise f.error(f"a cell is needed here, not {t.describe(value.type)}{hint}")
    return f"({value.code} - {c.SYMBOLS})"


def numbered_cell(f: Emitter, number: str) -> Value:
    return Value(f.temp(f"{c.SYMBOLS} + {number}"), f.layout.numbers.type)


def cells_code(f: Emitter, value: Value) -> str:
    """The code for a set of cells, from a set or from one cell."""
    value = require_value(f, value)
    if value.type in (t.CELLS, t.UNKNOWN):
        return value.code if value.type == t.CELLS else f.zero(t.CELLS)
    if not is_cell(value.type):
        why = f"a set of cells is needed here, not {t.describe(value.type)}"
        raise f.error(f"{why}; put it in Cells(...)")
    return f"one_bit(m, {cell_number(f, value)})"


def combine_cells(f: Emitter, sign: str, left: Value, right: Value) -> Value:
    if sign not in _OPERATIONS or (sign == "-" and left.type != t.CELLS):
        raise f.error("cells can't be combined like this; use |, &, - or ^ on a set of cells")
    code = f"{_OPERATIONS[sign]}({cells_code(f, left)}, {cells_code(f, right)})"
    return Value(f.temp(code), t.CELLS)


def has_cell(f: Emitter, cells: Value, value: Value) -> str:
    if value.type == t.NONE_TYPE:
        return "False"
    cell = Value(value.code, t.without_none(value.type))
    found = f"any_bit(bits_and({cells.code}, one_bit(m, {cell_number(f, cell)})))"
    return found if cell.type == value.type else f"({value.code} != {c.NONE} and {found})"
