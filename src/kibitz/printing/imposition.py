"""Where cards and their cut marks go on a sheet of paper, and where their backs go."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kibitz.engine.view.design_elements import Design
from kibitz.printing.settings import MARGIN, Backs, Size

Line = tuple[float, float, float, float]  # from one point to another
Sides = tuple[Design, Design]  # a face and its back

_MARK_GAP, _MARK_LENGTH = 0.6, 4.0
_CROSS = 1.2  # the length of each arm


class Slot(NamedTuple):
    x: float  # of the card's middle
    y: float
    turn: int  # in degrees, clockwise


@dataclass(frozen=True)
class Grid:
    """The paper is always upright, so that a printer's long and short edges are the page's own."""

    paper: Size
    cell: Size  # a card with its bleed, as it lies on the page
    bleed: float
    columns: int
    rows: int
    turn: int

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    @property
    def corner(self) -> tuple[float, float]:
        """The grid is centred on the paper."""
        (width, height), (across, down) = self.paper, self.cell
        return (width - self.columns * across) / 2, (height - self.rows * down) / 2

    def front(self, index: int) -> Slot:
        row, column = divmod(index, self.columns)
        (left, top), (across, down) = self.corner, self.cell
        return Slot(left + (column + 0.5) * across, top + (row + 0.5) * down, self.turn)

    def back(self, index: int, backs: Backs) -> Slot:
        """The slot that lies behind a front, turned so that both sides have the same top."""
        x, y, turn = self.front(index)
        if backs is Backs.SHORT_EDGE:
            return Slot(x, self.paper[1] - y, 180 - turn)
        return Slot(self.paper[0] - x, y, -turn)

    def cut_marks(self, count: int) -> list[Line]:
        """Marks around the first `count` cards, and a cross at each of their corners.

        The crosses are for printers that can't reach the marks, and for once a margin is cut off.
        """
        rows, columns = -(-count // self.columns), min(count, self.columns)
        (left, top), (across, down) = self.corner, self.cell
        right, bottom = left + columns * across, top + rows * down
        near, far = _MARK_GAP, _MARK_GAP + _MARK_LENGTH
        corners = dict.fromkeys(corner for at in range(count) for corner in self._corners(at))
        marks: list[Line] = []
        for x in dict.fromkeys(x for x, _ in corners):
            marks += [(x, top - far, x, top - near), (x, bottom + near, x, bottom + far)]
        for y in dict.fromkeys(y for _, y in corners):
            marks += [(left - far, y, left - near, y), (right + near, y, right + far, y)]
        for x, y in corners:
            marks += [(x - _CROSS, y, x + _CROSS, y), (x, y - _CROSS, x, y + _CROSS)]
        return marks

    def note(self) -> Slot:
        """A place for a few words, beside the first card in the wider margin."""
        (left, top), first = self.corner, self.front(0)
        return Slot(first.x, top - 2.5, 0) if top >= left else Slot(left - 2.5, first.y, -90)

    def _corners(self, index: int) -> list[tuple[float, float]]:
        x, y, _ = self.front(index)
        across, down = (side / 2 - self.bleed for side in self.cell)
        return [
            (round(x + dx, 4), round(y + dy, 4)) for dy in (-down, down) for dx in (-across, across)
        ]


def grid_for(paper: Size, card: Size, bleed: float) -> Grid:
    """Cards are laid on their sides if more fit that way."""
    width, height = (side + 2 * bleed for side in card)
    room = [side - 2 * MARGIN for side in paper]
    grids = (
        Grid(paper, cell, bleed, int(room[0] // cell[0]), int(room[1] // cell[1]), turn)
        for cell, turn in (((width, height), 0), ((height, width), 90))
    )
    return max(grids, key=lambda grid: grid.capacity)


def duplex_pages(
    sheets: Sequence[tuple[Grid, Sequence[Sides]]],
    designs: Iterable[Design],
    backs: Backs,
    *,
    has_marks: bool,
) -> Iterator[dict[str, Any]]:
    """The pages for `cards.typ`, which number the `designs` in their order."""
    numbers = {design: number for number, design in enumerate(designs)}
    for number, (grid, some) in enumerate(sheets, start=1):
        fronts = [(numbers[face], *grid.front(at)) for at, (face, _) in enumerate(some)]
        note = (*grid.note(), f"Sheet {number} of {len(sheets)}. Print at actual size.")
        marks = {"marks": grid.cut_marks(len(some))} if has_marks else {}
        yield {"size": grid.paper, "cards": fronts, "note": note, **marks}
        if backs is not Backs.NONE:  # They have no marks, which would tell strayed cards apart.
            behind = [(numbers[back], *grid.back(at, backs)) for at, (_, back) in enumerate(some)]
            yield {"size": grid.paper, "cards": behind}


def sheets_of(
    cards: Sequence[Sides], paper: Size, size: Size, bleed: float
) -> list[tuple[Grid, Sequence[Sides]]]:
    """Share out cards that are all of this size."""
    grid = grid_for(paper, size, bleed)
    return [(grid, cards[at : at + grid.capacity]) for at in range(0, len(cards), grid.capacity)]
