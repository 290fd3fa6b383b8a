"""The small drawings that boards, tiles, tokens and dice share, as elements of a design."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path

from kibitz.engine.view.card_colours import deepened, ink_on, mixed
from kibitz.engine.view.design_elements import (
    INK,
    WHITE,
    Area,
    Element,
    Rectangle,
    Run,
    Shape,
    Size,
    Text,
    square,
)
from kibitz.printing.looks import DISC, UNOWNED, Look, colour_in, polygon, seat_look
from kibitz.printing.own_sheets import seat_names
from kibitz.printing.settings import PrintJob
from kibitz.printing.survey import Piece

GREY = "#6b7178"
TOKEN = 18.0  # the side of the square that a token is cut from
HEX_HEIGHT = 2 / 3**0.5  # from corner to corner, when it is 1 from side to side
_PLAIN_PIECE, _COUNTER = "#f6efdc", "#f2c14e"


def label(box: Area, words: str, size: float, *, bold: bool = False, **style: Any) -> Text:
    """Text that shrinks as far as it must, since a name on a board can't be left out."""
    return Text(box, runs=(Run(words, bold=bold),), size=size, min_size=0.2, **style)


def centred(path: str, reach: float, x: float, y: float, side: float, **paint: Any) -> Shape:
    """Draw a path that lies within `reach` of the origin, in a square of this side."""
    return Shape(
        square(x, y, side), path=_shifted(path, reach), view=Size(2 * reach, 2 * reach), **paint
    )


def stroke(
    one: tuple[float, float], other: tuple[float, float], width: float, colour: str
) -> Shape:
    left, top = min(one[0], other[0]), min(one[1], other[1])
    view = Size(abs(one[0] - other[0]) + 0.01, abs(one[1] - other[1]) + 0.01)
    path = f"M{one[0] - left:.2f} {one[1] - top:.2f}L{other[0] - left:.2f} {other[1] - top:.2f}"
    return Shape(Area(left, top, *view), path=path, view=view, stroke=colour, stroke_width=width)


def cell_outline(
    shape: str, x: float, y: float, width: float, fill: str, line: float = 0.3
) -> Element:
    if shape == "hex":
        side = width * HEX_HEIGHT
        return centred(
            polygon(6, side / 2), side / 2, x, y, side, fill=fill, stroke=INK, stroke_width=line
        )
    radius = {"square": 0, "route": width / 8}.get(shape, width / 2)
    return Rectangle(square(x, y, width), fill=fill, stroke=INK, stroke_width=line, radius=radius)


def ground_colour(job: PrintJob, look: Look) -> str:
    return WHITE if job.settings.low_ink else mixed(look.colour, WHITE, 0.3)


def motif(look: Look, x: float, y: float, side: float) -> Shape:
    return centred(look.path, 16, x, y, side, stroke=deepened(look.colour), stroke_width=2)


def look_of(job: PrintJob, piece: Piece) -> Look:
    if piece.owner is not None:
        return seat_look(seat_names(job), piece.owner)
    if named := colour_in(piece.kind):
        return Look(named, DISC)
    return Look(_COUNTER if abs(piece.value) > 1 else _PLAIN_PIECE, UNOWNED)


def token(job: PrintJob, piece: Piece, x: float, y: float, side: float) -> list[Element]:
    """An owner is shown by the shape, the colour, and the seat's number."""
    colour, path, is_pale = look_of(job, piece)
    fill = WHITE if is_pale else mixed(colour, WHITE, 0.85 * job.settings.low_ink)
    ink, rim = ink_on(fill), deepened(colour)
    number = "" if piece.owner is None else str(piece.owner + 1)
    if piece.is_road:
        bar = Area(x - side / 2, y - side / 6, side, side / 3)
        words = label(
            bar.inset(0.4), f"{number} {piece.kind}".strip(), side / 5, bold=True, colour=ink
        )
        return [
            Rectangle(bar, fill=fill, stroke=rim, stroke_width=side / 30, radius=side / 12),
            words,
        ]
    elements: list[Element] = [
        centred(path, 46, x, y, side, fill=fill, stroke=rim, stroke_width=7 if is_pale else 2)
    ]
    big = f"{piece.value:,}".replace("-", "−") if piece.value else number
    if big and piece.kind:
        top, below = (
            Area(x - side * 0.2, y - side * 0.31, side * 0.4, side * 0.27),
            Area(x - side * 0.31, y - side * 0.04, side * 0.62, side * 0.27),
        )
        texts = [(top, big, 0.24), (below, piece.kind, 0.17)]
    else:
        texts = [(square(x, y, side * 0.6), big or piece.kind, 0.36 if big else 0.2)]
    return elements + [
        label(box, words, side * size, bold=True, colour=ink) for box, words, size in texts
    ]


def moved(elements: Iterable[Element], across: float, down: float) -> list[Element]:
    return [
        replace(one, box=one.box._replace(x=one.box.x + across, y=one.box.y + down))
        for one in elements
    ]


@lru_cache(256)
def _shifted(path: str, by: float) -> str:
    """Move path data right and down, since a design's paths start from their top left corner."""
    pen = SVGPathPen(None, ntos=lambda number: f"{number:.2f}")
    parse_path(path, TransformPen(pen, (1, 0, 0, 1, by, by)))
    return str(pen.getCommands())
