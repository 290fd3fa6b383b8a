"""tiles.pdf: the cards that lie on a board, and its loose terrain, in the shape of its cells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.cards import STANDARD_DECK, Card
from kibitz.engine.model.card_styles import Back
from kibitz.engine.view.card_colours import deepened, mixed
from kibitz.engine.view.card_design import colour_of, design_of
from kibitz.engine.view.card_face import face_of
from kibitz.engine.view.design_elements import (
    INK,
    WHITE,
    Area,
    Design,
    Element,
    Image,
    Rectangle,
    Size,
    square,
)
from kibitz.printing.board_design import BoardDesign, is_wordy
from kibitz.printing.drawing import drawings
from kibitz.printing.figures import (
    GREY,
    HEX_HEIGHT,
    cell_outline,
    ground_colour,
    label,
    motif,
    moved,
)
from kibitz.printing.imposition import Grid, Sides, duplex_pages, sheets_of
from kibitz.printing.looks import Look, common_look
from kibitz.printing.settings import Backs, PrintJob
from kibitz.printing.survey import survey_of
from kibitz.printing.typesetter import Typesetter
from kibitz.util.colours import soft_colour_named

_GAP = 1.0  # round each tile, for the scissors
_INNER_SQUARE = {"square": 0.99, "route": 0.9, "hex": 0.72, "map": 0.69}  # as a share of the width


class _Blank(NamedTuple):
    """A tile with nothing on it. Its design has a gap all round."""

    shape: str
    width: float

    @property
    def size(self) -> Size:
        height = self.width * (HEX_HEIGHT if self.shape == "hex" else 1)
        return Size(self.width + 2 * _GAP, height + 2 * _GAP)

    @property
    def middle(self) -> tuple[float, float]:
        return self.size.width / 2, self.size.height / 2

    def band(self, top: float, height: float, across: float) -> Area:
        """Its measures are shares of the width, from the middle."""
        (x, y), width = self.middle, self.width
        return Area(x - across * width / 2, y + top * width, across * width, height * width)

    def filled(self, fill: str, elements: list[Element]) -> Design:
        outline = cell_outline(self.shape, *self.middle, self.width, fill, 0.2)
        return Design(self.size, "", (outline, *elements))


def tiles_pdf(job: PrintJob, typesetter: Typesetter) -> bytes | None:
    settings, survey = job.settings, survey_of(job)
    designs: dict[Design, str] = {}
    sheets: list[tuple[Grid, Sequence[Sides]]] = []
    with_backs = settings.backs is not Backs.NONE
    for board, view in {view.board: view for view in survey.boards}.items():
        drawn_board = BoardDesign(job, view)
        blank = _Blank(board.shape, drawn_board.cell_width)
        tiles = []
        for name, face, own_back, copies in _tiles(job, board, drawn_board, blank):
            back = _back(job, blank, own_back)
            designs[face] = f"The tile {name}"
            if with_backs:
                designs.setdefault(back, f"The back of {name}")
            tiles += [(face, back)] * copies
        sheets += sheets_of(tiles, settings.paper.size, blank.size, 0)
    if not sheets:
        return None
    drawn = drawings(typesetter, job.folder, designs)
    pages = list(duplex_pages(sheets, drawn, settings.backs, has_marks=False))
    data = {"where": "The tiles", "title": "Tiles", "designs": list(drawn.values()), "pages": pages}
    return typesetter.pdf("cards.typ", data)


def _tiles(
    job: PrintJob, board: Board, drawn: BoardDesign, blank: _Blank
) -> Iterator[tuple[str, Design, Back, int]]:
    survey, styles = survey_of(job), job.game.spec.card_styles
    for card, copies in Counter(job.game.spec.cards).items():
        if survey.tiles.get(card) is board:
            yield card.name, _card_face(job, card, blank), styles.of(card).back, copies
    for (its, name), copies in survey.grounds.items():
        if its is board:
            yield name, _plain_face(job, blank, name, "", drawn.looks[name]), None, copies


def _card_face(job: PrintJob, card: Card, blank: _Blank) -> Design:
    spec = job.game.spec
    colour = colour_of(spec, card)
    if card in STANDARD_DECK or is_wordy(spec, card):
        box = square(*blank.middle, blank.width * _INNER_SQUARE[blank.shape])
        design = design_of(spec, card, (box.width, box.height))
        design = design.in_low_ink() if job.settings.low_ink else design
        inner = [Rectangle(box, fill=design.background), *moved(design.elements, box.x, box.y)]
        return blank.filled(design.background, inner)
    face = face_of(card, spec.card_styles.of(card))
    common = common_look(card.name) or common_look(face.group)
    colour = common.colour if common and not face.colour else mixed(colour, WHITE, 0.25)
    return _plain_face(
        job, blank, card.name, ", ".join(face.traits), Look(colour, common.path if common else "")
    )


def _plain_face(job: PrintJob, blank: _Blank, name: str, traits: str, look: Look) -> Design:
    (x, y), width = blank.middle, blank.width
    elements: list[Element] = [
        label(blank.band(-0.14, 0.28, 0.84), name, width * 0.16, bold=True, font="serif")
    ]
    if look.path:
        elements.append(motif(look, x, y - 0.27 * width, 0.24 * width))
    if traits:
        elements.append(label(blank.band(0.14, 0.24, 0.62), traits, width * 0.09))
    return blank.filled(ground_colour(job, look), elements)


def _back(job: PrintJob, blank: _Blank, back: Back) -> Design:
    """It has no outline, so that a cut which is a little off does not mark the tile."""
    if isinstance(back, str):
        return Design(blank.size, WHITE, (Image(Area(0, 0, *blank.size), picture=back),))
    word, fill, edge, ink = job.game.spec.title, "#e9dfc8", GREY, INK
    if back:
        colour, word = soft_colour_named(back[0]), back[1]
        fill, edge, ink = mixed(colour, WHITE, 0.8), colour, deepened(colour)
    ring = square(*blank.middle, blank.width * 0.7)
    fill = "" if job.settings.low_ink else fill
    plate = Rectangle(ring, fill=fill, stroke=edge, stroke_width=0.4, radius=ring.width / 2)
    inside = ring.inset(ring.width * 0.14)
    title = label(inside, word, blank.width * 0.13, bold=True, font="serif", colour=ink)
    return Design(blank.size, "", (plate, title))
