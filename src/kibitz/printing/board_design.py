"""Draws an empty board for paper, with its terrain, its key and the marks of where things start."""

import math
import statistics
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from kibitz.engine.components.boards.board import Point
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card
from kibitz.engine.loader.pictures import read_picture
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.view.board_layout import positions_of
from kibitz.engine.view.board_view import BoardView, Token, whole_board
from kibitz.engine.view.card_face import entries_of
from kibitz.engine.view.design_elements import (
    INK,
    WHITE,
    Area,
    Design,
    Element,
    Image,
    Size,
    square,
)
from kibitz.engine.view.value_text import in_words
from kibitz.printing.figures import (
    GREY,
    HEX_HEIGHT,
    TOKEN,
    cell_outline,
    centred,
    ground_colour,
    label,
    motif,
    stroke,
    token,
)
from kibitz.printing.looks import terrain_looks
from kibitz.printing.own_sheets import seat_names
from kibitz.printing.paging import paging_for
from kibitz.printing.settings import PrintJob
from kibitz.printing.survey import Piece, survey_of

# The least and the most width of a cell. The widest that takes the fewest pages is used.
_WIDTHS = {"square": (19, 32), "hex": (21, 34), "route": (22, 32), "map": (24, 34)}
_TILE_WIDTHS, _WORDY_TILE_WIDTHS = (34, 45), (55, 63)
_SPACING = {"route": 1.25, "map": 1.4}  # from one cell's middle to the next, in widths
_ROAD = TOKEN + 2  # the length of link that is left clear for a token
# On a grid, a road lies along the side of a cell, and leaves room for a piece in its middle.
_LEAST_WITH_ROADS = {"square": 24, "hex": 32}
_LONGEST_MAP = 1500  # A map whose places are bunched up is drawn no larger than this.
_BORDER, _TITLE = 6.0, 9.0
_KEY = Size(40, 8)
_LEAST_WIDTH = 2 * _KEY.width
_CHEQUER, _HOLE = "#f1ebdd", "#c9ccd0"


class BoardDesign:
    def __init__(self, job: PrintJob, view: BoardView) -> None:
        self._job, self._view, self._board = job, view, view.board
        survey, board = survey_of(job), view.board
        self._positions = positions_of(board)
        self._grounds = {c: name for c in board if (name := view.terrain.get(c, c.region))}
        self._loose = [one.name for one in survey.grounds if one.board is board]
        self._tiles = [card for card, its in survey.tiles.items() if its is board]
        self.looks = terrain_looks([*self._grounds.values(), *self._loose], board.colours)
        self._keyed = list(dict.fromkeys(self._grounds.values()))
        fields = job.game.spec.fields.values()
        lying_on = {on.board for one in fields for on in one.on_types} | survey.occupied
        self._has_roads = board in map(whole_board, lying_on - {board})
        self._is_tiling = board.shape in ("square", "hex")
        self._picture = read_picture(job.folder, board.picture) if board.picture else None

    @cached_property
    def title(self) -> str:
        view, words = self._view, [self._job.game.spec.title]
        if len({(one.board, one.label) for one in survey_of(self._job).boards}) > 1:
            words += [view.label] * (view.label.casefold() != words[0].casefold())
        if view.seat is not None:
            words.append(seat_names(self._job)[view.seat])
        return " · ".join(words)

    @cached_property
    def cell_width(self) -> float:
        """From side to side. Tiles have this width too."""
        least, most = _WIDTHS[self._board.shape]
        if any(is_wordy(self._job.game.spec, card) for card in self._tiles):
            least, most = _WORDY_TILE_WIDTHS
        elif (
            self._tiles or self._loose or any(self._facts(cell).count("\n") for cell in self._board)
        ):
            least, most = _TILE_WIDTHS
        least = max(least, _LEAST_WITH_ROADS.get(self._board.shape, 0) * self._has_roads)
        if self._board.grows and (self._tiles or self._loose):
            return most
        paper = self._job.settings.paper.size
        return min(
            range(most, least - 1, -1), key=lambda one: paging_for(paper, self._size(one)).pages
        )

    def design(self) -> Design:
        width = self.cell_width
        size, extent, scale = self._size(width), self._extent(width), self._scale(width)
        left, top = (size.width - extent.width) / 2 - extent.x, _TITLE + _BORDER - extent.y
        points = {c: (left + x * scale, top + y * scale) for c, (x, y) in self._positions.items()}
        heading = Area(_BORDER, 1, size.width - 2 * _BORDER, _TITLE - 1)
        elements: list[Element] = [
            label(heading, self.title, 6, bold=True, font="serif", align="left")
        ]
        if self._picture:
            box = Area(left, top, self._picture.width * scale, self._picture.height * scale)
            elements.append(Image(box, picture=self._board.picture, fit="contain"))
        elements += self._holes(points, width) if self._is_tiling else self._links(points)
        widths = self._widths
        for cell, (x, y) in points.items():
            elements += self._cell(cell, x, y, widths[cell])
        for cell, tokens in self._view.tokens.items():
            ends = [cell] if cell in points else list(cell.ends)
            x, y = (statistics.fmean(points[end][axis] for end in ends) for axis in (0, 1))
            elements += self._starters(cell, list(tokens), x, y, widths[ends[0]])
        if self._board.shape == "square":
            elements += self._coordinates(
                points, Area(left + extent.x, top + extent.y, *extent[2:])
            )
        elements += self._key(size.width, _TITLE + 2 * _BORDER + extent.height)
        return Design(size, WHITE, tuple(elements))

    @cached_property
    def short_links(self) -> list[str]:
        """The links that have no room for a token, even on the largest map that is printed."""
        scale, widths = self._scale(self.cell_width), self._widths
        return [
            f"{one}-{other}"
            for (one, other), (length, reach) in self._roads.items()
            if one < other and length * scale - reach * (widths[one] + widths[other]) / 2 < TOKEN
        ]

    @cached_property
    def _widths(self) -> dict[Cell, float]:
        """A place is drawn smaller if it would touch another, or leave no room for a road."""
        width = self.cell_width
        if self._is_tiling:
            return dict.fromkeys(self._positions, width)
        scale = self._scale(width)
        room = {cell: 0.92 * gap * scale for cell, gap in self._gaps.items()}
        for (cell, _), (length, reach) in self._roads.items():
            room[cell] = min(room[cell], (length * scale - _ROAD) / reach)
        return {cell: min(width, max(most, width / 3)) for cell, most in room.items()}

    @cached_property
    def _roads(self) -> dict[tuple[Cell, Cell], tuple[float, float]]:
        """Each drawn link that takes tokens, both ways round, with its length and its ends' reach.

        The reach is how many widths of it the two ends cover. A square covers more of a slant.
        """
        roads = {}
        for one in self._board if self._has_roads and not self._is_tiling else ():
            for other in one.neighbours:
                (x, y), (to_x, to_y) = self._positions[one], self._positions[other]
                length, along = math.hypot(to_x - x, to_y - y), max(abs(to_x - x), abs(to_y - y))
                is_square = self._board.shape == "route"
                roads[one, other] = length, length / along if is_square and along else 1.0
        return roads

    @cached_property
    def _gaps(self) -> dict[Cell, float]:
        """How far each cell is from the nearest other, in the units of its position."""
        points = self._positions
        return {
            cell: min(
                (gap for other in points.values() if (gap := math.dist(at, other))), default=1
            )
            for cell, at in points.items()
        }

    def _scale(self, width: float) -> float:
        if self._is_tiling:
            return width
        scale = width * _SPACING[self._board.shape] / statistics.median_low(self._gaps.values())
        for length, reach in self._roads.values():
            scale = max(scale, (width * reach + _ROAD) / length if length else 0)
        lengths = [max(axis) - min(axis) for axis in zip(*self._positions.values(), strict=True)]
        lengths += [self._picture.width, self._picture.height] if self._picture else []
        return min(scale, _LONGEST_MAP / max(*lengths, 1e-9))

    def _extent(self, width: float) -> Area:
        """What the cells and the picture cover."""
        scale, height = (
            self._scale(width),
            width * (HEX_HEIGHT if self._board.shape == "hex" else 1),
        )
        xs = [x * scale + side * width / 2 for x, _ in self._positions.values() for side in (-1, 1)]
        ys = [
            y * scale + side * height / 2 for _, y in self._positions.values() for side in (-1, 1)
        ]
        if self._picture:
            xs, ys = [*xs, 0, self._picture.width * scale], [*ys, 0, self._picture.height * scale]
        return Area(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def _size(self, width: float) -> Size:
        extent = self._extent(width)
        across = max(extent.width, _LEAST_WIDTH) + 2 * _BORDER
        rows = math.ceil(len(self._keyed) / _keys_across(across))
        return Size(across, _TITLE + extent.height + 2 * _BORDER + rows * _KEY.height)

    def _holes(self, points: dict[Cell, Point], width: float) -> Iterator[Element]:
        """A gap between cells would look like one more, so it is shaded and crossed out."""
        fill = WHITE if self._job.settings.low_ink else _HOLE
        for one, other in (pair for row in self._board.rows for pair in pairwise(row)):
            (x, y), (end, _) = points[one], points[other]
            for step in range(1, round((end - x) / width)):
                middle = x + step * width, y
                yield cell_outline(self._board.shape, *middle, width, fill, 0)
                cross = "M-9-9 9 9M9-9-9 9"
                yield centred(cross, 10, *middle, width * 0.6, stroke=GREY, stroke_width=1)

    def _links(self, points: dict[Cell, Point]) -> Iterator[Element]:
        board = self._board
        for one, other in ((a, b) for a in board for b in a.neighbours if a < b):
            closes_loop = board.loop and other.index - one.index > 1
            start, end = (
                (points[other], points[one]) if closes_loop else (points[one], points[other])
            )
            if self._picture:
                yield stroke(start, end, 1.8, WHITE)
            yield stroke(start, end, 0.8, GREY)
            if board.shape == "route":
                turn = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
                x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
                yield centred("M-8-9 10 0-8 9z", 10, x, y, 4, fill=GREY, rotation=turn)

    def _facts(self, cell: Cell) -> str:
        """A line for each attribute that the cell has."""
        values = ((name.replace("_", " "), getattr(cell, name)) for name in self._board.attributes)
        said = (
            name if one is True else f"{name} {in_words(one)}"
            for name, one in values
            if one is not None and one is not False and one != ""
        )
        return "\n".join(said)

    def _cell(self, cell: Cell, x: float, y: float, width: float) -> Iterator[Element]:
        """From the top, a cell has its name, room for what starts there, and its attributes."""
        shape, look, facts = (
            self._board.shape,
            self.looks.get(self._grounds.get(cell, "")),
            self._facts(cell),
        )
        is_dark = shape == "square" and (cell.column + cell.row) % 2 == 0
        plain = _CHEQUER if is_dark and not (self._keyed or self._job.settings.low_ink) else WHITE
        yield cell_outline(shape, x, y, width, ground_colour(self._job, look) if look else plain)

        def band(top: float, height: float, across: float) -> Area:
            return Area(x - across * width / 2, y + top * width, across * width, height * width)

        is_bare = cell not in self._view.tokens
        if shape == "hex":
            yield label(band(-0.47, 0.15, 0.4), cell.name, 2.4, colour=GREY)
        elif shape != "square":
            box = band(-0.15, 0.3, 0.86) if is_bare and not look else band(-0.37, 0.26, 0.72)
            yield label(box, cell.name, width * 0.15, bold=True)
        if look and is_bare:
            yield motif(look, x, y + (0 if self._is_tiling else 0.04 * width), width * 0.26)
        elif look:
            yield motif(look, x - 0.37 * width, y, width * 0.15)
        if facts:
            yield label(
                band(0.2, 0.23, 0.86 if shape in ("square", "route") else 0.56), facts, width * 0.11
            )

    def _starters(
        self, cell: Cell, tokens: list[Token], x: float, y: float, width: float
    ) -> Iterator[Element]:
        marks = [mark for one in tokens for mark in _marks_for(one, cell)]
        across = math.ceil(math.sqrt(len(marks) * (1 if self._is_tiling else 2.5)))
        across = min(across, len(marks))
        rows = math.ceil(len(marks) / max(across, 1))
        has_room = self._is_tiling and not self._facts(cell) if cell.board is self._board else False
        side = width * min(0.5 if has_room else 0.3, 0.62 / max(across, 1))
        for at, mark in enumerate(marks):
            row, column = divmod(at, across)
            left = x + (column - (across - 1) / 2) * side
            top = y + (row - (rows - 1) / 2) * side + (0 if self._is_tiling else 0.04 * width)
            if isinstance(mark, Piece):
                yield from token(self._job, mark, left, top, side)
            else:
                yield label(square(left, top, side), mark, width * 0.1, colour=INK)

    def _coordinates(self, points: dict[Cell, Point], extent: Area) -> Iterator[Element]:
        letters = {points[cell][0]: cell.name.rstrip("0123456789") for cell in points}
        numbers = {points[cell][1]: str(cell.row + 1) for cell in points}
        gap = _BORDER / 2
        for x, name in letters.items():
            for y in (extent.y - gap, extent.y + extent.height + gap):
                yield label(square(x, y, 5), name, 3, colour=GREY)
        for y, name in numbers.items():
            for x in (extent.x - gap, extent.x + extent.width + gap):
                yield label(square(x, y, 5), name, 3, colour=GREY)

    def _key(self, width: float, top: float) -> Iterator[Element]:
        across = min(_keys_across(width), len(self._keyed))
        for at, name in enumerate(self._keyed):
            row, column = divmod(at, across)
            x = (width - across * _KEY.width) / 2 + column * _KEY.width + 4
            y = top + (row + 0.5) * _KEY.height
            yield cell_outline("route", x, y, 6.5, ground_colour(self._job, self.looks[name]), 0.2)
            yield motif(self.looks[name], x, y, 5)
            yield label(Area(x + 5, y - 3.5, _KEY.width - 10, 7), name, 3.4, align="left")


def is_wordy(spec: GameSpec, card: Card) -> bool:
    """Whether a tile has a text, a picture or a template, and so is laid out as a card."""
    style = spec.card_styles.of(card)
    roles = {entry.role for entry in entries_of(card, style)}
    return bool(style.boxes or roles & {"text", "art"})


def _keys_across(width: float) -> int:
    return int(width // _KEY.width)


def _marks_for(one: Token, cell: Cell) -> Iterator[Piece | str]:
    if one.card:
        yield one.card.name
    elif one.owner is not None or (one.kind and one.count is None):
        yield Piece(one.owner, one.kind, is_road=cell.board.shape == "links")
    if one.count:
        yield Piece(None, one.kind if one.owner is None else "", one.count)
