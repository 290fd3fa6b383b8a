"""Finds the small tables of numbers whose loops may be unrolled; see `backend.unrolling`."""

from collections.abc import Iterator
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.frontend.types import Value

_MOST_ROWS = 128
_MOST_CELLS = 2048  # from the first cell of a table to its last
_LARGEST = 2048  # of its numbers, which are then far below any constant's address


def unrolled_test(layout: MemoryLayout, table: Value) -> str | None:
    """The test of the `while` that loops over this, if it is such a table."""
    rows = table.constant
    if not (table.is_constant and 1 < len(rows) <= _MOST_ROWS and all(map(_is_row, rows))):
        return None
    (address,) = layout.constant(rows)[1]
    first, end = min(_addresses(layout, address)), address + c.ITEMS + len(rows)
    if end - first > _MOST_CELLS:
        return None
    cells = layout.constants[first - layout.first_constant : end - layout.first_constant]
    return f"unrolled({len(rows)}, {first}, {cells})"


def _is_row(row: Any) -> bool:
    return type(row) in (list, tuple) and all(
        abs(item) <= _LARGEST if type(item) is int else _is_row(item) for item in row
    )


def _addresses(layout: MemoryLayout, address: int) -> Iterator[int]:
    """Where a list is, and each of the lists within it."""
    yield address
    at = address - layout.first_constant
    for cell in layout.constants[at + c.ITEMS : at + c.ITEMS + layout.constants[at]]:
        if cell > _LARGEST:
            yield from _addresses(layout, cell)
