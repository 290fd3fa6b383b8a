"""The one description of a card's face and back, from which the browser and the page both draw.

`design_elements` has the shapes that a design is made of.
"""

from kibitz.engine.components.cards import STANDARD_DECK, Card, unmarked
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.view.card_colours import PALETTE, PAPER, colour_named, deepened, mixed
from kibitz.engine.view.card_face import entries_of, face_of
from kibitz.engine.view.default_face import default_design, rays, unit_of
from kibitz.engine.view.design_elements import Area, Design, Rectangle, Run, Size, Text
from kibitz.engine.view.standard_faces import standard_design

POKER = Size(63.5, 88.9)
_BACK_COLOUR = "#8f2f3a"


def size_of(spec: GameSpec, card: Card) -> Size:
    """The card's width and height in millimetres, unless it is printed at another size."""
    return POKER


def design_of(spec: GameSpec, card: Card, size: tuple[float, float]) -> Design:
    card, size = unmarked(card), Size(*size)
    if card in STANDARD_DECK:
        return standard_design(card, size)
    entries = list(entries_of(card))
    return default_design(card.name, entries, colour_of(spec, card), size, lambda t: (Run(t),))


def back_of(spec: GameSpec, card: Card, size: tuple[float, float]) -> Design:
    return _plain_back(spec.title, _BACK_COLOUR, Size(*size))


def colour_of(spec: GameSpec, card: Card) -> str:
    """The card's own colour, or else one that it shares with its group."""
    face = face_of(card)
    own = colour_named(face.colour) if face.colour else ""
    return own or PALETTE[_groups(spec).get(face.group, 0) % len(PALETTE)]


@once_per_game
def _groups(spec: GameSpec) -> dict[str, int]:
    own = (card for card in dict.fromkeys(spec.cards) if card not in STANDARD_DECK)
    return {group: at for at, group in enumerate(dict.fromkeys(face_of(c).group for c in own))}


def _plain_back(word: str, colour: str, size: Size) -> Design:
    """Its pattern stays well inside the edge, so that a cut which is a little off does not show."""
    unit, deep = unit_of(size), deepened(colour)
    field = Area(0, 0, *size).inset(5 * unit)
    plate = field.inset(3.5 * unit, field.height / 2 - 11 * unit)
    elements = (
        rays(field, mixed(colour, PAPER, 0.12)),
        Rectangle(field, stroke=mixed(colour, PAPER, 0.6), stroke_width=0.7 * unit, radius=unit),
        Rectangle(plate, decoration=True, fill=PAPER, radius=3 * unit),
        Rectangle(plate.inset(1.2 * unit), stroke=deep, stroke_width=0.35 * unit, radius=2 * unit),
        Text(
            plate.inset(3 * unit, 2.2 * unit),
            runs=(Run(word, bold=True),),
            size=8 * unit,
            min_size=1.4 * unit,
            colour=deep,
            font="serif",
        ),
    )
    return Design(size, colour, elements)
