"""Splits a drawing over pages that overlap. All lengths are in millimetres."""

import math
from dataclasses import dataclass

from kibitz.engine.view.design_elements import Area
from kibitz.printing.settings import Size

EDGE = 8.0  # It is left clear all round the page.
FOOT = 13.0  # for the caption and the plan of the pages
OVERLAP = 10.0


@dataclass(frozen=True)
class Paging:
    paper: Size  # as it is turned
    drawing: Size

    @property
    def room(self) -> Size:
        return self.paper[0] - 2 * EDGE, self.paper[1] - 2 * EDGE - FOOT

    @property
    def shape(self) -> tuple[int, int]:
        """How many pages there are, across and down."""
        across, down = (
            max(1, math.ceil((length - OVERLAP) / (room - OVERLAP)))
            for length, room in zip(self.drawing, self.room, strict=True)
        )
        return across, down

    @property
    def pages(self) -> int:
        return math.prod(self.shape)

    def window(self, column: int, row: int) -> Area:
        """The part of the drawing that a page shows. The pages share it equally."""
        width, height = (
            (length - OVERLAP) / count + OVERLAP
            for length, count in zip(self.drawing, self.shape, strict=True)
        )
        return Area(column * (width - OVERLAP), row * (height - OVERLAP), width, height)

    def joins(self, column: int, row: int) -> tuple[list[float], list[float]]:
        """The middle of each overlap on a page, across and down from its window's corner."""
        window, half = self.window(column, row), OVERLAP / 2
        across, down = (
            [half] * (at > 0) + [length - half] * (at < count - 1)
            for at, count, length in zip((column, row), self.shape, window[2:], strict=True)
        )
        return across, down


def paging_for(paper: Size, drawing: Size) -> Paging:
    """The paper is turned if that takes fewer pages."""
    turned = Paging((paper[1], paper[0]), drawing)
    return min(Paging(paper, drawing), turned, key=lambda one: one.pages)
