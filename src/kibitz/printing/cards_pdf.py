"""cards.pdf: every copy of each card, on pages to be cut up."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from kibitz.printing.deck import DeckCard, sides_of
from kibitz.printing.drawing import drawings
from kibitz.printing.imposition import Grid, grid_for
from kibitz.printing.settings import Backs, PrintJob, Size
from kibitz.printing.typesetter import Typesetter

_BLEED = 3.0


def cards_pdf(job: PrintJob, typesetter: Typesetter, cards: Sequence[DeckCard]) -> bytes:
    settings = job.settings
    bleed, with_backs = _BLEED * settings.bleed, settings.backs is not Backs.NONE
    sheets = _sheets(cards, settings.paper.size, bleed)
    drawn = drawings(typesetter, job.folder, sides_of(cards, with_backs), bleed=bleed)
    numbers = {design: number for number, design in enumerate(drawn)}
    pages: list[dict[str, Any]] = []
    for number, (grid, some) in enumerate(sheets, start=1):
        fronts = [(numbers[one.face], *grid.front(at)) for at, one in enumerate(some)]
        note = (*grid.note(), f"Sheet {number} of {len(sheets)}. Print at actual size.")
        marks = grid.cut_marks(len(some))
        pages.append({"size": grid.paper, "cards": fronts, "marks": marks, "note": note})
        if with_backs:  # They have no marks, which would tell the cards apart if they strayed.
            backs = [(numbers[c.back], *grid.back(at, settings.backs)) for at, c in enumerate(some)]
            pages.append({"size": grid.paper, "cards": backs})
    data = {
        "where": "The deck",
        "designs": list(drawn.values()),
        "pages": pages,
    }
    return typesetter.pdf("cards.typ", data)


def _sheets(
    cards: Sequence[DeckCard], paper: Size, bleed: float
) -> list[tuple[Grid, list[DeckCard]]]:
    """A sheet holds cards of one size, so that every cut runs right across it."""
    by_size: dict[Size, list[DeckCard]] = defaultdict(list)
    for one in cards:
        by_size[one.face.size] += [one] * one.copies
    sheets = []
    for size, copies in by_size.items():
        grid = grid_for(paper, size, bleed)
        starts = range(0, len(copies), grid.capacity)
        sheets += [(grid, copies[start : start + grid.capacity]) for start in starts]
    return sheets
