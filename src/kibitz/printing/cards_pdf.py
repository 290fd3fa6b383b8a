"""cards.pdf: every copy of each card, on pages to be cut up."""

from collections import defaultdict
from collections.abc import Sequence

from kibitz.printing.deck import DeckCard, sides_of
from kibitz.printing.drawing import drawings
from kibitz.printing.imposition import Sides, duplex_pages, sheets_of
from kibitz.printing.settings import Backs, PrintJob, Size
from kibitz.printing.typesetter import Typesetter

_BLEED = 3.0


def cards_pdf(job: PrintJob, typesetter: Typesetter, cards: Sequence[DeckCard]) -> bytes:
    """A sheet holds cards of one size, so that every cut runs right across it."""
    settings = job.settings
    bleed, with_backs = _BLEED * settings.bleed, settings.backs is not Backs.NONE
    by_size: dict[Size, list[Sides]] = defaultdict(list)
    for one in cards:
        by_size[one.face.size] += [(one.face, one.back)] * one.copies
    sheets = [
        sheet
        for size, copies in by_size.items()
        for sheet in sheets_of(copies, settings.paper.size, size, bleed)
    ]
    drawn = drawings(typesetter, job.folder, sides_of(cards, with_backs), bleed=bleed)
    pages = list(duplex_pages(sheets, drawn, settings.backs, has_marks=True))
    data = {"where": "The deck", "designs": list(drawn.values()), "pages": pages}
    return typesetter.pdf("cards.typ", data)
