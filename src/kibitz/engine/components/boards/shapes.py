"""The kinds of board: square grids, hex grids, routes and maps."""

import math
import string
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, TypedDict, Unpack

from kibitz.engine import limits
from kibitz.engine.components.boards.board import Board, Named, Point, Site, require_size
from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.boards.directions import COMPASS, ORTHOGONAL, Direction
from kibitz.engine.components.boards.misspellings import misspellings
from kibitz.engine.errors import RulesError
from kibitz.util.text import quoted, squash

_Steps = Mapping[Direction, tuple[int, int]]
_SQUARE_STEPS: _Steps = dict(
    zip(
        COMPASS, [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)], strict=True
    )
)
# Hexes are placed by half widths across, so that each row lies between the cells of the next.
_HEX_STEPS: _Steps = {
    way: (2 * across if up == 0 else across, up)
    for way, (across, up) in _SQUARE_STEPS.items()
    if across
}
_HEX_ROW_HEIGHT = math.sqrt(3) / 2
_HOLE = "-"


class _Extras(TypedDict, total=False):
    regions: Mapping[str, Named]
    attributes: Mapping[str, Mapping[str, Any]]
    colours: Mapping[str, str]
    grows: bool


class _Tiling(Board):
    """Cells in rows, which are named as on a chessboard: a1 is at the bottom left."""

    def _lay(
        self,
        spots: Mapping[tuple[int, int], int],
        steps: _Steps,
        holes: Named,
        extras: _Extras,
    ) -> None:
        """`spots` gives each column and row its place across the page, in the units of `steps`."""
        across, up = 1 / steps[Direction.EAST][0], 1 if self.shape == "square" else _HEX_ROW_HEIGHT
        top, left = max((row for _, row in spots), default=0), min(spots.values(), default=0)
        sites = [
            Site(_name(*spot), *spot, ((spots[spot] - left) * across, (top - spot[1]) * up))
            for spot in sorted(spots, key=lambda spot: spot[::-1])
        ]
        missing = {cell.name for cell in Board.named(_Names(sites), holes)}
        super().__init__([site for site in sites if site.name not in missing], **extras)
        by_place = {(spots[cell.column, cell.row], cell.row): cell for cell in self}
        for way, (dx, dy) in steps.items():
            self._steps[way] = ends = [by_place.get((x + dx, y + dy)) for x, y in by_place]
            for cell, end in zip(self, ends, strict=True):
                if end and way in self.directions:
                    self._join(cell, end)


class _Names(Board):
    shape = "square"


class Grid(_Tiling):
    """Squares: `Grid(8, 8)`, or a drawing with a symbol for each square and `-` for a hole."""

    shape = "square"

    def __init__(
        self,
        columns: int | str,
        rows: int | None = None,
        *,
        diagonals: bool = False,
        holes: Named = (),
        legend: Mapping[str, str] | None = None,
        **extras: Unpack[_Extras],
    ) -> None:
        self.directions = COMPASS if diagonals else ORTHOGONAL
        if isinstance(columns, str):
            lines = ["".join(line.split()) for line in _lines(columns)]
            if len(set(map(len, lines))) > 1:
                why = "each row of the drawing must have as many squares as the others"
                raise RulesError(f"{why}; write {_HOLE} for a hole")
            symbols = {(x, y): one for y, line in enumerate(lines) for x, one in enumerate(line)}
            spots = list(_drawn(symbols, legend, extras))
        else:
            spots = _rectangle(columns, rows, "Grid(8, 8)")
        self._lay({spot: spot[0] for spot in spots}, _SQUARE_STEPS, holes, extras)


class HexGrid(_Tiling):
    """Hexes in rows: `HexGrid(9, 7)`, `HexGrid(radius=3)`, or a drawing with staggered rows."""

    shape = "hex"
    directions = tuple(_HEX_STEPS)

    def __init__(
        self,
        columns: int | str | None = None,
        rows: int | None = None,
        *,
        radius: int | None = None,
        outline: Literal["rectangle", "rhombus"] = "rectangle",
        holes: Named = (),
        legend: Mapping[str, str] | None = None,
        **extras: Unpack[_Extras],
    ) -> None:
        if outline not in ("rectangle", "rhombus"):
            raise RulesError(f'`outline` is "rectangle" or "rhombus", not {quoted(outline)}')
        if radius is not None:
            if columns is not None or type(radius) is not int or radius < 0:
                raise RulesError("give a radius alone, as in HexGrid(radius=3)")
            require_size(3 * radius * (radius + 1) + 1)
            side = range(2 * radius + 1)
            spots = {(x, y): 2 * x + y for x in side for y in side if radius <= x + y <= 3 * radius}
        elif isinstance(columns, str):
            lines = enumerate(_lines(columns))
            found = {(x, y): one for y, line in lines for x, one in enumerate(line) if one != " "}
            if len({(x + y) % 2 for x, y in found}) > 1:
                why = "put one space between hexes, and shift each row by one from the next"
                raise RulesError(f"the drawing's hexes do not line up; {why}")
            left = min(x for x, _ in found)
            across = {((x - left) // 2, y): x for x, y in found}
            symbols = {spot: found[x, spot[1]] for spot, x in across.items()}
            spots = {spot: across[spot] for spot in _drawn(symbols, legend, extras)}
        else:
            whole = _rectangle(columns, rows, "HexGrid(9, 7) or HexGrid(radius=3)")
            spots = {(x, y): 2 * x + (y if outline == "rhombus" else y % 2) for x, y in whole}
        self._lay(spots, _HEX_STEPS, holes, extras)

    @cached_property
    def corners(self) -> Cells:
        edge = (self.top | self.bottom) & (self.left | self.right)
        middle = self.rows[len(self.rows) // 2]
        is_hexagon = len(middle) == len(self.rows) == 2 * len(self.top) - 1
        return edge | min(middle) | max(middle) if is_hexagon else edge


class Route(Board):
    """Spaces in a line or a loop: `Route(40, loop=True)`, or a list of their names."""

    shape = "route"
    directions = Direction.FORWARD, Direction.BACK

    def __init__(
        self, spaces: int | Sequence[str], *, loop: bool = False, **extras: Unpack[_Extras]
    ) -> None:
        if isinstance(spaces, int):
            require_size(spaces)
            spaces = [str(number) for number in range(1, spaces + 1)]
        if isinstance(spaces, str) or not isinstance(spaces, Iterable):
            raise RulesError("a route takes a number of spaces or a list of names, as in Route(20)")
        super().__init__([Site(name, at, 0) for at, name in enumerate(spaces)], **extras)
        self.loop, cells = bool(loop), self.in_order
        self._steps[Direction.FORWARD] = [*cells[1:], cells[0] if loop else None]
        self._steps[Direction.BACK] = [cells[-1] if loop else None, *cells[:-1]]
        for ends in self._steps.values():
            for cell, end in zip(cells, ends, strict=True):
                if end and end is not cell:
                    self._join(cell, end)


class Map(Board):
    """Named places, each with the places that it is linked to. A link runs both ways."""

    shape = "map"

    def __init__(
        self,
        links: Mapping[str, Named],
        *,
        positions: Mapping[str, Point] | None = None,
        picture: str = "",
        **extras: Unpack[_Extras],
    ) -> None:
        if not isinstance(links, Mapping):
            raise RulesError('a map is a dict, as in Map({"Harbour": ["Mill", "Quay"], ...})')
        ends = {place: _places(others) for place, others in links.items()}
        names: dict[str, str] = {}
        for name in (*ends, *(other for others in ends.values() for other in others)):
            if not isinstance(name, str) or len(name) > limits.NAME:
                why = f"text of at most {limits.NAME} characters"
                raise RulesError(f"a place's name is {why}, not {quoted(name)}")
            names.setdefault(squash(name), name)
        super().__init__([Site(name, at, 0) for at, name in enumerate(names.values())], **extras)
        for name, meant, place in misspellings(ends, declared=[*ends, *(positions or ())]):
            raise RulesError(
                f"{place} is linked to {quoted(name)}, which is named nowhere else. Did you mean "
                f'{meant}? If it is a place of its own, add "{name}": [] to the map'
            )
        for place, others in ends.items():
            for other in others:
                if self[place] is self[other]:
                    raise RulesError(f"{place} is linked to itself")
                self._join(self[place], self[other])
                self._join(self[other], self[place])
        self.positions = {self[name]: _point(name, at) for name, at in (positions or {}).items()}
        lacking = [cell for cell in self if cell not in self.positions]
        if lacking and (positions or picture):
            needs = "a map with a picture" if picture else "a map with any positions"
            raise RulesError(f"{lacking[0]} has no position, and {needs} needs them all")
        self.picture = str(picture)


def _name(column: int, row: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = string.ascii_lowercase[column % 26] + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _rectangle(columns: object, rows: object, example: str) -> list[tuple[int, int]]:
    if not (type(columns) is int and type(rows) is int and columns > 0 and rows > 0):
        raise RulesError(f"say how many columns and rows there are, as in {example}")
    require_size(columns * rows)
    return [(column, row) for row in range(rows) for column in range(columns)]


def _lines(drawing: str) -> list[str]:
    """From the bottom up."""
    lines = [line.rstrip() for line in reversed(drawing.expandtabs().splitlines()) if line.strip()]
    if not lines:
        raise RulesError("the drawing has no cells")
    return lines


def _drawn(
    symbols: Mapping[tuple[int, int], str], legend: Mapping[str, str] | None, extras: _Extras
) -> list[tuple[int, int]]:
    """The spots of a drawing that are not holes. Those in the legend are added to the regions."""
    spots = [spot for spot, symbol in symbols.items() if symbol != _HOLE]
    require_size(len(spots))
    regions: dict[str, list[str]] = {name: [] for name in (legend or {}).values()}
    for spot in spots:
        if legend and symbols[spot] in legend:
            regions[legend[symbols[spot]]].append(_name(*spot))
        elif symbols[spot] != ".":
            raise RulesError(
                f"the drawing has a {symbols[spot]!r}, which is not in its legend; "
                f'add it, as in legend={{{symbols[spot]!r}: "forest"}}'
            )
    extras["regions"] = {**regions, **extras.get("regions", {})}
    return spots


def _places(names: object) -> list[str]:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",") if name.strip()]
    if isinstance(names, set | frozenset):  # Their order would change from run to run.
        return sorted(names, key=str)
    if not isinstance(names, Iterable):
        raise RulesError(f"a place is linked to a list of names, not to {quoted(names)}")
    return list(names)


def _point(name: str, given: Any) -> Point:
    match given:
        case (int() | float() as x, int() | float() as y) if math.isfinite(x + y):
            return float(x), float(y)
    raise RulesError(f"the position of {name} is two numbers, across and down, as in (120, 45)")
