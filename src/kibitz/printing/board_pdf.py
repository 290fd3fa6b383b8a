"""board.pdf: each board at its playing size, over as many pages as it needs, or as a picture."""

from collections.abc import Iterator
from typing import Any

from kibitz.engine.view.design_elements import Area
from kibitz.printing.board_design import BoardDesign
from kibitz.printing.card_pictures import pictures_of
from kibitz.printing.drawing import Drawing, drawings
from kibitz.printing.output import File
from kibitz.printing.paging import EDGE, paging_for
from kibitz.printing.settings import DPI, INCH, PrintJob
from kibitz.printing.survey import survey_of
from kibitz.printing.typesetter import Typesetter

_PICTURE_DPI = 150  # A map's picture may cover many pages.
_MOST_PIXELS = 4096
_JOINING = "Cut along any dashed lines, and overlap the pages so that the crosses meet."


def board_pdf(job: PrintJob, typesetter: Typesetter) -> bytes | None:
    planned = (BoardDesign(job, view) for view in survey_of(job).printed_boards)
    boards = [(board, board.design()) for board in planned]
    if not boards:
        return None
    designs = {design: "The board" for _, design in boards}
    drawn = drawings(typesetter, job.folder, designs, dpi=_PICTURE_DPI)
    pages = [page for board, design in boards for page in _pages(job, board, drawn[design])]
    return typesetter.pdf("board.typ", {"where": "The board", "pages": pages})


def board_pictures(job: PrintJob, typesetter: Typesetter) -> Iterator[File]:
    """A PNG of each whole board."""
    views = survey_of(job).printed_boards if job.game.spec.constants.boards else []
    for number, view in enumerate(views, start=1):
        design = BoardDesign(job, view).design()
        dpi = min(DPI, _MOST_PIXELS / max(design.size) * INCH)
        drawn = drawings(typesetter, job.folder, {design: "The board"}, dpi=dpi, for_pdf=False)
        (picture,) = pictures_of(typesetter, [drawn[design]], dpi)
        yield "board.png" if len(views) == 1 else f"board-{number}.png", picture


def _pages(job: PrintJob, board: BoardDesign, drawing: Drawing) -> Iterator[dict[str, Any]]:
    paging = paging_for(job.settings.paper.size, drawing["size"])
    across, down = paging.shape
    for number in range(paging.pages):
        row, column = divmod(number, across)
        window = paging.window(column, row)
        near = window.inset(-1)
        shown = [one for one in drawing["elements"] if near.overlaps(Area(*one["box"]))]
        place = f", page {number + 1} of {paging.pages}" * (paging.pages > 1)
        scale = f"Print at actual size: a cell is {board.cell_width:g} mm across."
        if short := board.short_links:
            more = f" and {len(short) - 1} more" * (len(short) > 1)
            scale += f" No room for a token on {short[0]}{more}."
        spare = paging.room[0] - window.width, paging.room[1] - window.height
        yield {
            "size": paging.paper,
            "edge": EDGE,
            "corner": (EDGE + spare[0] / 2, EDGE + spare[1] / 2),
            "window": window,
            "drawing": drawing | {"elements": shown},
            "joins": paging.joins(column, row),
            "plan": (across, down, number),
            "caption": [f"{board.title}{place}. {scale}", _JOINING * (paging.pages > 1)],
        }
