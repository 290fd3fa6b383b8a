"""The few shapes that describe a card's face or back, for the browser and the page to draw.

Every length is in millimetres from the card's top left corner, and every colour is `#rrggbb`, or
empty for none. A rotation is in degrees, clockwise about the middle of the element's box.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

INK, WHITE = "#1c1f24", "#ffffff"
LINE_HEIGHT = 1.15  # from one baseline to the next, as a multiple of the text's size
SMALLEST_TEXT = 1.4  # This is 4 points.


class Size(NamedTuple):
    width: float
    height: float


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, across: float, down: float | None = None) -> Area:
        down = across if down is None else down
        return Area(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def overlaps(self, other: Area) -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height

    def opposite(self, size: Size) -> Area:
        """Where this area would be if the card were turned upside down."""
        x, y = size.width - self.x - self.width, size.height - self.y - self.height
        return self._replace(x=x, y=y)


def square(x: float, y: float, side: float) -> Area:
    """The square whose middle is at this point."""
    return Area(x - side / 2, y - side / 2, side, side)


@dataclass(frozen=True)
class Icon:
    """A picture in a line of text, 1 em high. It is a designer's file, or else a path."""

    name: str
    picture: str = ""
    path: str = ""  # SVG path data, stroked in the text's colour with round ends, and not filled
    view: tuple[float, float] = (1, 1)  # the width and height of the path's own coordinates
    stroke_width: float = 0  # in those coordinates


@dataclass(frozen=True)
class Run:
    """Some text in one style, where a newline breaks the line. An icon is drawn in its place."""

    text: str
    bold: bool = False
    italic: bool = False
    icon: Icon | None = None


@dataclass(frozen=True)
class _Element:
    box: Area

    # A picture that bleeds is extended past each edge of the card that its box touches.
    bleeds: bool = False
    decoration: bool = False  # whether it is left out in low ink


@dataclass(frozen=True, kw_only=True)
class Rectangle(_Element):
    fill: str = ""
    stroke: str = ""
    stroke_width: float = 0  # The stroke is centred on the edge.
    radius: float = 0
    kind: Literal["rectangle"] = "rectangle"


@dataclass(frozen=True, kw_only=True)
class Shape(_Element):
    """SVG path data, whose `view` is stretched to fill the box. Its fill rule is nonzero."""

    path: str
    view: Size
    fill: str = ""
    stroke: str = ""
    stroke_width: float = 0  # in the path's own coordinates
    rotation: float = 0
    kind: Literal["shape"] = "shape"


@dataclass(frozen=True, kw_only=True)
class Image(_Element):
    """A picture, centred in the box. One that covers the box is cropped to it."""

    picture: str  # its path from the game's folder
    fit: Literal["cover", "contain"] = "cover"
    kind: Literal["image"] = "image"


@dataclass(frozen=True, kw_only=True)
class Text(_Element):
    """Text that wraps at spaces, at the largest size from `size` to `min_size` at which it fits."""

    runs: tuple[Run, ...]
    size: float  # the height of an em
    min_size: float
    align: Literal["left", "center", "right"] = "center"
    valign: Literal["top", "middle", "bottom"] = "middle"
    colour: str = INK
    font: Literal["sans", "serif"] = "sans"
    rotation: float = 0
    on_decoration: bool = False  # whether its colour suits a ground that low ink leaves out
    kind: Literal["text"] = "text"


Element = Rectangle | Shape | Image | Text


@dataclass(frozen=True)
class Design:
    """One side of a card. `dataclasses.asdict` makes it ready for JSON."""

    size: Size
    background: str  # It fills the card and its bleed.
    elements: tuple[Element, ...]  # in drawing order

    @property
    def pictures(self) -> list[str]:
        """The designer's files that it shows, each named once."""
        names = []
        for element in self.elements:
            if isinstance(element, Image):
                names.append(element.picture)
            elif isinstance(element, Text):
                names += [run.icon.picture for run in element.runs if run.icon]
        return list(dict.fromkeys(filter(None, names)))

    def in_low_ink(self) -> Design:
        """The same design on white, without its decoration."""
        kept = (
            replace(one, colour=INK) if isinstance(one, Text) and one.on_decoration else one
            for one in self.elements
            if not one.decoration
        )
        return Design(self.size, WHITE, tuple(kept))
