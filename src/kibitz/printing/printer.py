"""Prints a game in one of the formats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from kibitz.printing.board_pdf import board_pictures
from kibitz.printing.card_pictures import card_pictures
from kibitz.printing.cards_pdf import cards_pdf
from kibitz.printing.deck import Changes, DeckCard, changes_since, deck_of
from kibitz.printing.documents import documents, tile_cards
from kibitz.printing.output import File, write_print
from kibitz.printing.record import cards_printed_in
from kibitz.printing.settings import Backs, Format, PrintJob
from kibitz.printing.survey import survey_of
from kibitz.printing.tabletop_simulator import saved_object
from kibitz.printing.typesetter import PrintError, Typesetter, open_typesetter


@dataclass(frozen=True)
class Printed:
    files: list[str]
    copies: int  # of cards, in all
    changes: Changes | None  # if only the changes were asked for
    warning: str  # if a fault in the rules may have kept something out


def print_to(
    out: Path,
    job: PrintJob,
    kind: Format = Format.PDF,
    *,
    changed_since: Path | None = None,
    hosted_at: str | None = None,
) -> Printed:
    """`changed_since` is an earlier print's folder. `hosted_at` is where `out` will be online."""
    deck = cards = deck_of(job)
    has_pictures = kind is Format.PNG and job.game.spec.constants.boards
    if not (deck or has_pictures or kind is Format.PDF):
        raise PrintError(f"{job.game.spec.title} has no cards, so it can be printed only as PDF.")
    changes = None
    if changed_since:
        earlier = cards_printed_in(changed_since, kind)
        changes = changes_since(earlier, deck, job.settings.backs is not Backs.NONE)
        cards = changes.to_print
    if kind is Format.PDF:
        tiles = tile_cards(job)
        cards = [one for one in cards if one.card not in tiles]
    with open_typesetter(job.folder) as typesetter:
        if kind is Format.PDF:
            files = _pdfs(job, typesetter, cards)
        elif kind is Format.PNG:
            faces = card_pictures(job, typesetter, cards) if cards else ()
            files = chain(faces, board_pictures(job, typesetter))
        else:
            base_url = (hosted_at or out.absolute().as_uri()).rstrip("/") + "/"
            files = saved_object(job, typesetter, cards, base_url)
        names = write_print(out, kind, files, [one.printed for one in deck])
    warning = survey_of(job).warning if kind is Format.PDF or has_pictures else ""
    return Printed(names, sum(one.copies for one in cards), changes, warning)


def _pdfs(job: PrintJob, typesetter: Typesetter, cards: Sequence[DeckCard]) -> Iterator[File]:
    if cards:
        yield "cards.pdf", cards_pdf(job, typesetter, cards)
    yield from documents(job, typesetter).items()
