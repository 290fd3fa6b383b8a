"""The one description of a card's face and back, from which the browser and the page both draw.

`design_elements` has the shapes that a design is made of.
"""

from functools import partial

from kibitz.engine.components.cards import STANDARD_DECK, Card, unmarked
from kibitz.engine.model.card_layout import CARD_SIZES
from kibitz.engine.model.card_styles import CardStyle
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.view.card_colours import PALETTE, PAPER, deepened, mixed
from kibitz.engine.view.card_face import entries_of, face_of
from kibitz.engine.view.card_text import runs_of
from kibitz.engine.view.default_face import default_design, rays, unit_of
from kibitz.engine.view.design_elements import (
    WHITE,
    Area,
    Design,
    Image,
    Rectangle,
    Run,
    Size,
    Text,
)
from kibitz.engine.view.standard_faces import standard_design
from kibitz.engine.view.template_face import template_design
from kibitz.util.colours import soft_colour_named

POKER = Size(*CARD_SIZES["poker"])
_BACK_COLOUR = "#8f2f3a"


def size_of(spec: GameSpec, card: Card) -> Size:
    """The card's width and height in millimetres, unless it is printed at another size."""
    return Size(*spec.card_styles.of(card).size)


def design_of(spec: GameSpec, card: Card, size: tuple[float, float]) -> Design:
    card, size, style = unmarked(card), Size(*size), spec.card_styles.of(card)
    if card in STANDARD_DECK:
        return standard_design(card, size)
    if style.boxes:
        return template_design(card, style, size)
    markup = partial(runs_of, icons=style.icons)
    return default_design(card.name, entries_of(card, style), colour_of(spec, card), size, markup)


def back_of(spec: GameSpec, card: Card, size: tuple[float, float]) -> Design:
    """This is for paper. A screen must choose a back by where a card lies, with `back_in_style`."""
    return back_in_style(spec, spec.card_styles.of(card), size)


def back_in_style(spec: GameSpec, style: CardStyle, size: tuple[float, float]) -> Design:
    size = Size(*size)
    if isinstance(style.back, str):
        return Design(size, WHITE, (Image(Area(0, 0, *size), bleeds=True, picture=style.back),))
    colour, word = style.back or (_BACK_COLOUR, spec.title)
    return _plain_back(word, soft_colour_named(colour), size)


def colour_of(spec: GameSpec, card: Card) -> str:
    """The card's own colour, or else one that it shares with its group."""
    return _colours(spec).get(unmarked(card), PALETTE[0])


@once_per_game
def card_pictures(spec: GameSpec) -> dict[str, Card]:
    """Each picture on a face or a back, with the first card that has it."""
    found: dict[str, Card] = {}
    for card, style in spec.card_styles.by_card.items():
        if style.art or style.icons or style.boxes or style.back:
            for side in (design_of, back_of):
                for name in side(spec, card, style.size).pictures:
                    found.setdefault(name, card)
    return found


@once_per_game
def _colours(spec: GameSpec) -> dict[Card, str]:
    colours, groups = {}, dict[str, int]()
    for card, style in spec.card_styles.by_card.items():
        if card not in STANDARD_DECK:
            face = face_of(card, style)
            own = face.colour and soft_colour_named(face.colour)
            colours[card] = (
                own or PALETTE[groups.setdefault(face.group, len(groups)) % len(PALETTE)]
            )
    return colours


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
