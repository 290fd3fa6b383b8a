"""The PDFs of a game other than its cards."""

from kibitz.engine.components.cards import Card
from kibitz.printing.board_pdf import board_pdf
from kibitz.printing.booklets import aid_pdf, rulebook_pdf, sheet_pdf
from kibitz.printing.cutouts import dice_pdf, tokens_pdf
from kibitz.printing.own_sheets import own_sheets
from kibitz.printing.settings import PrintJob
from kibitz.printing.survey import survey_of
from kibitz.printing.tiles_pdf import tiles_pdf
from kibitz.printing.typesetter import Typesetter


def documents(job: PrintJob, typesetter: Typesetter) -> dict[str, bytes]:
    """Return each PDF by its file's name."""
    sheets = own_sheets(job)
    made = {
        "rules": rulebook_pdf(job, typesetter, sheets.pop("rules", None)),
        "aid": aid_pdf(job, typesetter, sheets.pop("aid", None)),
        "board": board_pdf(job, typesetter),
        "tiles": tiles_pdf(job, typesetter),
        "tokens": tokens_pdf(job, typesetter),
        "dice": dice_pdf(job, typesetter),
        **{name: sheet_pdf(job, typesetter, sheet) for name, sheet in sheets.items()},
    }
    return {f"{name}.pdf": content for name, content in made.items() if content}


def tile_cards(job: PrintJob) -> frozenset[Card]:
    """Return the cards that `documents` prints as tiles, which cards.pdf therefore leaves out."""
    return frozenset(survey_of(job).tiles)
