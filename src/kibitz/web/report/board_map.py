"""Lays out a board's figures as a map: each cell's outline, shade and words, and the key."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kibitz.engine.components.boards.board import Board, Links, Point
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.view.board_layout import positions_of
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import format_estimate
from kibitz.lab.report.model import BoardTable

_UNIT = 40  # from the middle of a cell to the next, in the drawing's own units
# Named places are further apart, across and down, to leave room for their names.
_SPREAD, _WIDE_SPREAD = (1.1, 1.45), (1.6, 1.6)
_SHORT_NAME = 4
_RADIUS, _JOINT = 15, 4  # of a named place, and of one that only ends some links
_MOST_NUMBERED = 13  # A grid with more columns has no room for figures on a phone.
_MOST_ACROSS = 16  # A map's own positions are not spread wider than this, in cells.
_NAME_WIDTH, _NAME_LINES, _LINE = 12, 2, 10
_HEATS, _WORTHS = 5, 3  # how many shades there are; for worths, on each side of zero
_TOP_SHARE = 95  # The darkest shade begins near this percentile, so one busy cell hides no others.
_HEX = [(math.sin(turn * math.pi / 3), math.cos(turn * math.pi / 3)) for turn in range(6)]


class Text(NamedTuple):
    text: str
    x: float
    y: float


class Shape(NamedTuple):
    path: str
    shade: str  # a class of the style sheet
    title: str
    figure: Text


class Swatch(NamedTuple):
    shade: str
    text: str


class BoardMap:
    def __init__(self, table: BoardTable) -> None:
        self._table, self._unit, figures = table, table.columns[0].unit, table.figures
        board = table.board
        self._ground = ground = board.of if isinstance(board, Links) else board
        self.is_grid = ground.shape in ("square", "hex")
        self._drawn = _drawn_part(ground, [cell for cell, one in figures.items() if one.value])
        self.is_of_links = board is not ground
        self.has_long_names = any(len(cell.name) > _SHORT_NAME for cell in ground)
        is_roomy = self.is_of_links or (self.has_long_names and not self.is_grid)
        spread = _WIDE_SPREAD if is_roomy else (1, 1) if self.is_grid else _SPREAD
        self._points = _points(ground, self._drawn, spread)
        xs, ys = zip(*self._points.values(), strict=True)
        left = right = 48 if self.is_grid or is_roomy else 20
        top, bottom = 25, 48
        self.width, self.height = max(xs) - min(xs) + left + right, max(ys) - min(ys) + top + bottom
        self.view_box = f"{min(xs) - left:g} {min(ys) - top:g} {self.width:g} {self.height:g}"
        self.is_numbered = not self.is_grid or max(xs) - min(xs) < _MOST_NUMBERED * _UNIT
        self._shades, self.key = (_heats if table.standouts is None else _worths)(table)
        cells = [cell for cell in board if _ends(cell) <= self._drawn]
        self.shapes = [self._shape(cell, figures.get(cell)) for cell in cells]
        if any(cell not in figures for cell in cells):
            self.key.append(Swatch("unmeasured", "no figure"))

    @property
    def lines(self) -> str:
        """The path of the links between places."""
        points, cells = self._points, () if self.is_grid or self.is_of_links else self._drawn
        pairs = ((a, b) for a in cells for b in a.neighbours & self._drawn if a < b)
        return "".join(_path([points[a], points[b]]) for a, b in pairs)

    @property
    def joints(self) -> str:
        """The path of the places at which the links end."""
        return "".join(_circle(point, _JOINT) for point in self._points.values()) * self.is_of_links

    @property
    def names(self) -> Iterator[Text]:
        """A grid has its letters and numbers round the edge, and a place has its name below it."""
        if self.is_grid:
            yield from self._coordinates()
            return
        for cell, (x, y) in self._points.items():
            lines = _wrapped(cell.name)
            below = (_JOINT if self.is_of_links else _RADIUS) + 7
            yield from (Text(line, x, y + below + _LINE * at) for at, line in enumerate(lines))

    def _coordinates(self) -> Iterator[Text]:
        rows, columns = (
            [list(line & self._drawn) for line in lines if line & self._drawn]
            for lines in (self._ground.rows, self._ground.columns)
        )
        xs, ys = zip(*self._points.values(), strict=True)
        is_square, slant = self._ground.shape == "square", 0.0
        # The letters of a hexagon run down its left side, so its numbers go on the right.
        side = 1 if not is_square and columns[0][0].row > rows[0][0].row else -1
        for row in rows:
            x, y = self._points[row[-1 if side > 0 else 0]]
            yield Text(str(row[0].row + 1), (min(xs) if is_square else x) + 35 * side, y)
        for first, *others in columns:
            x, y = self._points[first]
            if others[1:]:  # In a rhombus or a hexagon of hexes, the columns lean.
                slant = (self._points[others[1]][0] - x) * 0.45
            letters = first.name.rstrip("0123456789")
            yield Text(letters, round(x - slant, 1), (max(ys) if is_square else y) + 32)

    def _shape(self, cell: Cell, estimate: Estimate | None) -> Shape:
        ends = [self._points[end] for end in _ends(cell)]
        x, y = (round(sum(axis) / len(ends), 1) for axis in zip(*ends, strict=True))
        if self.is_of_links:
            path = _path(ends)
        elif cell.board.shape == "hex":
            size = _UNIT / math.sqrt(3)
            path = _path([(x + size * dx, y + size * dy) for dx, dy in _HEX]) + "z"
        elif self.is_grid:
            path = f"M{x - _UNIT / 2:g} {y - _UNIT / 2:g}h{_UNIT}v{_UNIT}h-{_UNIT}z"
        else:
            path = _circle((x, y), _RADIUS)
        if not estimate:
            return Shape(path, "unmeasured", f"{cell.name}: no figure", Text("", x, y))
        is_worth = self._table.standouts is not None
        value, interval = format_estimate(estimate, self._unit, signed=is_worth)
        shade = self._shades[cell]
        if self.is_of_links and (shade == "level" or not is_worth):  # They would crowd the names.
            text = ""
        elif self.is_numbered:
            text = _short(estimate.value * (100 if self._unit == "points" else 1), self._table)
        else:
            text = {"good": "+", "bad": "−", "level": "·"}.get(shade.partition("-")[0], "")
        return Shape(path, shade, f"{cell.name}: {value} ({interval})", Text(text, x, y))


def _wrapped(name: str) -> list[str]:
    lines = textwrap.wrap(name, _NAME_WIDTH, break_long_words=False)
    lines[_NAME_LINES - 1 :] = filter(None, [" ".join(lines[_NAME_LINES - 1 :])])
    return [line if len(line) <= _NAME_WIDTH else f"{line[: _NAME_WIDTH - 1]}…" for line in lines]


def _ends(cell: Cell) -> Cells:
    return cell.ends if isinstance(cell.board, Links) else Cells(cell)


def _drawn_part(board: Board, used: Sequence[Cell]) -> Cells:
    """Of a board that grows, it is the rectangle that play has reached."""
    ends = [end for cell in used for end in _ends(cell)]
    if not (board.grows and ends):
        return board.cells
    axes = [end.row for end in ends], [end.column for end in ends]
    rows, columns = (range(min(axis), max(axis) + 1) for axis in axes)
    return Cells(cell for cell in board if cell.row in rows and cell.column in columns)


def _points(board: Board, cells: Cells, spread: Point) -> dict[Cell, Point]:
    """A map's own positions may be in any unit, so its closest places are put one cell apart."""
    positions, scale = positions_of(board), 1.0
    if board.shape == "map" and board.positions and len(board) > 1:
        places = np.array(list(positions.values()))
        gaps = np.linalg.norm(places[:, None] - places, axis=2)
        closest = gaps[gaps > 0].min(initial=gaps.max()) or 1
        scale = float(1 / max(closest, gaps.max() / _MOST_ACROSS))
    across, down = (scale * factor * _UNIT for factor in spread)
    return {
        c: (round(positions[c][0] * across, 1), round(positions[c][1] * down, 1)) for c in cells
    }


def _path(points: Sequence[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _circle(middle: Point, radius: int) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{middle[0] - radius:g} {middle[1]:g}{arc} {2 * radius} 0{arc} {-2 * radius} 0"


def _short(value: float, table: BoardTable) -> str:
    """It must fit in a cell."""
    places = 0 if abs(value) >= 9.95 or table.columns[0].unit == "points" else 1
    places += bool(places) and abs(value) < 0.995 and table.standouts is None
    rounded = round(value, places)
    if not rounded:
        return "0" if table.standouts is not None or not value else ".00"
    text = f"{rounded:{'+' * (table.standouts is not None)}.{places}f}".replace("-", "−")
    return text.removeprefix("0")


def _step(most: float, shades: int) -> float:
    """A round number, with which so many shades reach about as far as `most`."""
    size = 10.0 ** math.floor(math.log10(most / shades))
    steps = (size * factor for factor in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return next(step for step in steps if step * shades >= most * 0.999)


def _ranges(step: float, shades: int, sign: str = "") -> list[str]:
    ends = [f"{sign * bool(shade)}{step * shade:.3g}" for shade in range(shades)]
    last = f"{ends[-1]} or {'less' if sign == '−' else 'more'}"
    return [*(f"{ends[at]} to {ends[at + 1]}" for at in range(shades - 1)), last]


def _heats(table: BoardTable) -> tuple[Mapping[Cell, str], list[Swatch]]:
    values = {cell: one.value for cell, one in table.figures.items()}
    step = _step(float(np.percentile([*filter(None, values.values())], _TOP_SHARE)), _HEATS)
    shades = {
        cell: f"heat-{min(int(value / step + 1e-9) + 1, _HEATS) if value else 0}"
        for cell, value in values.items()
    }
    key = [Swatch(f"heat-{at}", text) for at, text in enumerate(["never", *_ranges(step, _HEATS)])]
    return shades, key["heat-0" not in shades.values() :]


def _worths(table: BoardTable) -> tuple[Mapping[Cell, str], list[Swatch]]:
    """Only a cell that surely differs has a colour, so that chance paints no pattern."""
    scale = 100 if table.columns[0].unit == "points" else 1
    sure = {cell: scale * table.figures[cell].value for cell in table.standouts or ()}
    shades, key = dict.fromkeys(table.cells, "level"), [Swatch("level", "not surely different")]
    if not sure:
        return shades, key
    step = _step(max(map(abs, sure.values())), _WORTHS)
    for cell, value in sure.items():
        shades[cell] = (
            f"{'good' if value > 0 else 'bad'}-{min(int(abs(value) / step) + 1, _WORTHS)}"
        )
    bad, good = (
        [Swatch(f"{side}-{at}", text) for at, text in enumerate(_ranges(step, _WORTHS, sign), 1)]
        for side, sign in (("bad", "−"), ("good", "+"))
    )
    return shades, [one for one in (*bad[::-1], *key, *good) if one.shade in shades.values()]
