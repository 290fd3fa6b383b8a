"""tokens.pdf and dice.pdf: rows of small things to cut out, each row under a heading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from kibitz.engine.components.dice import Die
from kibitz.engine.view.card_colours import ink_on, mixed
from kibitz.engine.view.design_elements import (
    INK,
    WHITE,
    Area,
    Design,
    Element,
    Rectangle,
    Shape,
    Size,
)
from kibitz.engine.view.value_text import in_words
from kibitz.printing.booklets import page_data
from kibitz.printing.drawing import drawings
from kibitz.printing.figures import GREY, TOKEN, label, token
from kibitz.printing.inventory import named_copies
from kibitz.printing.looks import NAMED_COLOURS, colour_in
from kibitz.printing.own_sheets import seat_names
from kibitz.printing.settings import PrintJob
from kibitz.printing.survey import survey_of
from kibitz.printing.typesetter import Typesetter
from kibitz.util.text import counted, listed

CUBE, _TAB, _STICKER = 20.0, 5.0, 14.0
_NET = ((1, 0), (0, 1), (1, 1), (2, 1), (3, 1), (1, 2))  # the column and row of each face
# A tab for each of the cube's seven seams, on an edge that goes clockwise round its face.
_TABS = (
    ((1, 1), (1, 0)),
    ((1, 0), (2, 0)),
    ((2, 0), (2, 1)),
    ((2, 2), (2, 3)),
    ((2, 3), (1, 3)),
    ((1, 3), (1, 2)),
    ((0, 2), (0, 1)),
)

_Group = tuple[str, str, Sequence[Design]]  # a heading, a note, and the things


def tokens_pdf(job: PrintJob, typesetter: Typesetter) -> bytes | None:
    survey, names = survey_of(job), seat_names(job)
    things: dict[int | None, list[Design]] = defaultdict(list)
    notes: dict[int | None, list[str]] = defaultdict(list)
    for piece in sorted(survey.pieces, key=lambda one: (one.owner is None, one.owner, *one[1:])):
        elements = token(job, piece, TOKEN / 2, TOKEN / 2, TOKEN - 0.5)
        things[piece.owner] += [Design(Size(TOKEN, TOKEN), "", tuple(elements))] * survey.pieces[
            piece
        ]
        notes[piece.owner].append(named_copies(job, piece))
    groups = [
        ("Shared" if owner is None else names[owner], ", ".join(notes[owner]), designs)
        for owner, designs in things.items()
    ]
    how = (
        "The numbers are the most that were on the board at once in "
        f"{counted(survey.games, 'random game')}. "
        "Where that varied from game to game, there are spares. "
        f"{survey.warning}"
    )
    return _pdf(job, typesetter, "Tokens", how, groups)


def dice_pdf(job: PrintJob, typesetter: Typesetter) -> bytes | None:
    dice = [(die, count) for die, count in survey_of(job).dice.items() if isinstance(die, Die)]
    groups = [_die(job, die, count) for die, count in dice]
    return _pdf(job, typesetter, "Dice", "Print these on card, or on sticky paper.", groups)


def _die(job: PrintJob, die: Die, count: int) -> _Group:
    faces = [in_words(face) for face in die.faces]
    heading, many = listed(dict.fromkeys(faces)), f"{count} {'die' if count == 1 else 'dice'}"
    if len(_NET) % len(faces) == 0:  # Each face is repeated equally, so the odds are the same.
        note = f"{many}. Cut round the outside, fold along every line, and glue the tabs inside."
        return heading, note, [_net(job, faces * (len(_NET) // len(faces)))] * count
    box = Area(0.5, 0.5, _STICKER, _STICKER)
    stickers = [
        Design(Size(_STICKER + 1, _STICKER + 1), "", tuple(_face(job, box, one))) for one in faces
    ]
    note = f"{many}. Stick a set on a die with {len(faces)} sides, or draw from it as lots."
    return heading, note, stickers * count


def _net(job: PrintJob, faces: list[str]) -> Design:
    size, edge = Size(4 * CUBE + _TAB + 1, 3 * CUBE + 2 * _TAB + 1), _TAB + 0.5
    path = ""
    for (x, y), (to_x, to_y) in _TABS:
        along, out = (to_x - x, to_y - y), (to_y - y, x - to_x)
        left, top = edge + x * CUBE, edge + y * CUBE
        corners = ((0, 0), (_TAB, _TAB), (CUBE - _TAB, _TAB), (CUBE, 0))
        points = (
            f"{left + a * along[0] + o * out[0]} {top + a * along[1] + o * out[1]}"
            for a, o in corners
        )
        path += f"M{' '.join(points)}"
    elements: list[Element] = [
        Shape(Area(0, 0, *size), path=path, view=size, stroke=GREY, stroke_width=0.2)
    ]
    for (column, row), face in zip(_NET, faces, strict=True):
        elements += _face(job, Area(edge + column * CUBE, edge + row * CUBE, CUBE, CUBE), face)
    return Design(size, "", tuple(elements))


def _face(job: PrintJob, box: Area, face: str) -> Iterator[Element]:
    """A face that names a colour is painted, and also says it."""
    is_colour = bool(face.split()) and face.lower().split()[-1] in NAMED_COLOURS
    fill = (
        mixed(colour_in(face.split()[-1]), WHITE, 0.85 * job.settings.low_ink)
        if is_colour
        else WHITE
    )
    yield Rectangle(box, fill=fill, stroke=INK, stroke_width=0.2)
    size = box.width * (0.5 if len(face) <= 2 else 0.22)
    yield label(box.inset(box.width * 0.08), face, size, bold=True, colour=ink_on(fill))


def _pdf(
    job: PrintJob, typesetter: Typesetter, title: str, note: str, groups: Sequence[_Group]
) -> bytes | None:
    if not groups:
        return None
    where = f"The sheet of {title.lower()}"
    drawn = drawings(
        typesetter, job.folder, {one: where for *_, things in groups for one in things}
    )
    numbers = {design: number for number, design in enumerate(drawn)}
    data: dict[str, Any] = {
        **page_data(job, where),
        "heading": title,
        "note": note,
        "designs": list(drawn.values()),
        "groups": [
            (heading, about, [numbers[one] for one in things]) for heading, about, things in groups
        ],
    }
    return typesetter.pdf("cutouts.typ", data)
