"""The kernels that step a set of cells, which are written out for the boards of each game."""

from collections.abc import Mapping

from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.engine.components.boards.directions import Direction

_MOST_SHIFTS = 16  # With more, as on a map, it is quicker to look up each cell's neighbours.
_NONE = "bit_range(m, 0, 0)"


def board_kernels(layout: MemoryLayout) -> list[str]:
    if not layout.numbers.boards:
        return []
    steps = ["@inlined", "def step_cells(m, cells, direction):"]
    for direction in Direction:
        if shifts := layout.numbers.shifts(direction):
            steps.append(f"    if direction == {layout.cell(direction)}:")
            steps += _shifted(layout, shifts, " " * 8)
    steps.append(f"    return {_NONE}")
    shifts = layout.numbers.shifts(None)
    body = _shifted(layout, shifts, " " * 4) if len(shifts) <= _MOST_SHIFTS else _looked_up(layout)
    return ["\n".join(steps), "\n".join(["@inlined", "def neighbours_of(m, cells):", *body])]


def _shifted(layout: MemoryLayout, shifts: Mapping[int, int], indent: str) -> list[str]:
    lines = [f"found = {_NONE}"]
    for by, sources in shifts.items():
        moving = f"bits_and(cells, load_bits(m, {layout.intern(layout.words_of(sources))}))"
        lines.append(f"found = bits_or(found, shift_bits({moving}, {by}))")
    return [indent + line for line in (*lines, "return found")]


def _looked_up(layout: MemoryLayout) -> list[str]:
    rows = (layout.numbers.bits(cell.neighbours) for cell in layout.numbers.cells)
    table = layout.intern([word for bits in rows for word in layout.words_of(bits)])
    return [
        f"    found = {_NONE}",
        "    while any_bit(cells):",
        f"        row = {table} + lowest_bit(cells) * {layout.words}",
        "        found = bits_or(found, load_bits(m, row))",
        "        cells = clear_lowest(cells)",
        "    return found",
    ]
