"""tiles.pdf: the cards that lie on a board, and its loose terrain, in the shape of its cells."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.cards import STANDARD_DECK, Card
from kibitz.engine.view.card_colours import mixed
from kibitz.engine.view.card_design import colour_of, design_of
from kibitz.engine.view.card_face import face_of
from kibitz.engine.view.design_elements import WHITE, Area, Design, Element, Rectangle, Size, square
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
from kibitz.printing.imposition import grid_for
from kibitz.printing.looks import Look, common_look
from kibitz.printing.settings import Backs, PrintJob
from kibitz.printing.survey import survey_of
from kibitz.printing.typesetter import Typesetter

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
    sheets: list[tuple[list[Design], Design]] = []
    for board, view in {view.board: view for view in survey.boards}.items():
        drawn_board = BoardDesign(job, view)
        blank = _Blank(board.shape, drawn_board.cell_width)
        faces = []
        for name, face, copies in _faces(job, board, drawn_board, blank):
            designs[face] = f"The tile {name}"
            faces += [face] * copies
        back, capacity = _back(job, blank), grid_for(settings.paper.size, blank.size, 0).capacity
        designs[back] = "The back of a tile"
        sheets += [(faces[at : at + capacity], back) for at in range(0, len(faces), capacity)]
    if not sheets:
        return None
    drawn = drawings(typesetter, job.folder, designs)
    numbers = {design: number for number, design in enumerate(drawn)}
    pages: list[dict[str, Any]] = []
    for number, (faces, back) in enumerate(sheets, start=1):
        grid = grid_for(settings.paper.size, back.size, 0)
        fronts = [(numbers[face], *grid.front(at)) for at, face in enumerate(faces)]
        note = (*grid.note(), f"Sheet {number} of {len(sheets)}. Print at actual size.")
        pages.append({"size": grid.paper, "cards": fronts, "note": note})
        if settings.backs is not Backs.NONE:
            backs = [(numbers[back], *grid.back(at, settings.backs)) for at in range(len(faces))]
            pages.append({"size": grid.paper, "cards": backs})
    data = {"where": "The tiles", "title": "Tiles", "designs": list(drawn.values()), "pages": pages}
    return typesetter.pdf("cards.typ", data)


def _faces(
    job: PrintJob, board: Board, drawn: BoardDesign, blank: _Blank
) -> Iterator[tuple[str, Design, int]]:
    survey = survey_of(job)
    for card, copies in Counter(job.game.spec.cards).items():
        if survey.tiles.get(card) is board:
            yield card.name, _card_face(job, card, blank), copies
    for (its, name), copies in survey.grounds.items():
        if its is board:
            yield name, _plain_face(job, blank, name, "", drawn.looks[name]), copies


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


def _back(job: PrintJob, blank: _Blank) -> Design:
    """It has no outline, so that a cut which is a little off does not mark the tile."""
    ring = square(*blank.middle, blank.width * 0.7)
    fill = "" if job.settings.low_ink else "#e9dfc8"
    plate = Rectangle(ring, fill=fill, stroke=GREY, stroke_width=0.4, radius=ring.width / 2)
    title = label(
        ring.inset(ring.width * 0.14),
        job.game.spec.title,
        blank.width * 0.13,
        bold=True,
        font="serif",
    )
    return Design(blank.size, "", (plate, title))
