"""The faces of the standard deck: indices in two corners, pips, and simple courts."""

from collections.abc import Iterator
from dataclasses import replace

from kibitz.engine.components.cards import Card, Suit
from kibitz.engine.view.card_colours import GOLD, PAPER, mixed
from kibitz.engine.view.design_elements import (
    INK,
    WHITE,
    Area,
    Design,
    Element,
    Rectangle,
    Run,
    Shape,
    Size,
    Text,
    square,
)

_RED, _BLUE, _SKIN = "#c0212a", "#2b4a7d", "#fbe9d0"
SUIT_VIEW = Size(20, 20)
SUIT_PATHS = {
    Suit.HEARTS: "M10 19C6 14 1 11 1 6.2A4.6 4.6 0 0 1 10 4.8a4.6 4.6 0 0 1 9 1.4"
    "C19 11 14 14 10 19z",
    Suit.DIAMONDS: "M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z",
    Suit.SPADES: "M10 0C7 4.5 1.5 7.5 1.5 12a4 4 0 0 0 7.6 1.8Q9 17.5 6.5 20h7Q11 17.5 10.9 13.8"
    "A4 4 0 0 0 18.5 12C18.5 7.5 13 4.5 10 0z",
    Suit.CLUBS: "M7.1 8.1A4.3 4.3 0 1 1 12.9 8.1a4.3 4.3 0 1 1-2.1 5.6Q11 17.5 13.5 20h-7"
    "Q9 17.5 9.2 13.7A4.3 4.3 0 1 1 7.1 8.1z",
}
# For each rank: how far down the pips are in the two outer columns, and in the middle one.
_PIPS: dict[int, tuple[tuple[float, ...], tuple[float, ...]]] = {
    2: ((), (0, 1)),
    3: ((), (0, 1 / 2, 1)),
    4: ((0, 1), ()),
    5: ((0, 1), (1 / 2,)),
    6: ((0, 1 / 2, 1), ()),
    7: ((0, 1 / 2, 1), (1 / 4,)),
    8: ((0, 1 / 2, 1), (1 / 4, 3 / 4)),
    9: ((0, 1 / 3, 2 / 3, 1), (1 / 2,)),
    10: ((0, 1 / 3, 2 / 3, 1), (1 / 6, 5 / 6)),
}
# A court is a bust on a square of 40, which is drawn twice, once upside down.
_COURT_VIEW = Size(40, 40)
_ROBE = "M3 40Q4 30 15 27.5h10Q36 30 37 40z"
_FACE = "M14.5 13h11v7a5.5 6.5 0 0 1-11 0z"
_FEATURES = "M16.6 18h1.8M21.6 18h1.8M20 18.5v2.7h-.9M18.5 23.2q1.5.9 3 0"
_COURTS = {  # the hair, the collar, and the hat or crown
    11: (
        "M13 13h14l1.5 10q-2 2-4.5 1h-8q-2.5 1-4.5-1z",
        "M14 27.5l6-2 6 2-2 4-4-2.5-4 2.5zM19 31h2v9h-2z",
        "M12 14q-1-7 9-7 3-4 10-4-1 4-5 5.5 3 2 2 5.5z",
    ),
    12: (
        "M14 12h12q3 5 2.5 10t2.5 8H9q3-3 2.5-8T14 12z",
        "M13 28l7-3 7 3q-2 7-7 8.5-5-1.5-7-8.5z",
        "M14 13.5 11.5 6q4 3.5 5.5-1 1.5 3.5 3-2 1.5 5.5 3 2 1.5 4.5 5.5 1L26 13.5z",
    ),
    13: (
        "M13 13h14l1.5 10Q26 30 20 33q-6-3-8.5-10z",
        "M10 29.3l5-1.8 5 7 5-7 5 1.8L22.5 40h-5z",
        "M13.5 14 11 5l5 3.5 3-3.5V4h-1.2V2.5H19V1.3h2v1.2h1.2V4H21v1l3 3.5L29 5l-2.5 9z",
    ),
}


def standard_design(card: Card, size: Size) -> Design:
    unit = min(size.width / 63, size.height / 88)
    colour = _RED if card.colour == "red" else INK
    pip = Shape(Area(0, 0, 0, 0), path=SUIT_PATHS[card.suit], view=SUIT_VIEW, fill=colour)
    index = Text(
        Area(2 * unit, 3 * unit, 10.5 * unit, 10.5 * unit),
        runs=(Run(card.name[:-1], bold=True),),
        size=(7 if card.rank == 10 else 8.5) * unit,
        min_size=4 * unit,
        colour=colour,
        font="serif",
    )
    corner: list[Text | Shape] = [
        index,
        replace(pip, box=square(7.25 * unit, 17 * unit, 6.4 * unit)),
    ]
    if card.rank in _COURTS:
        middle = list(_court(card, pip, size, unit))
    elif card.rank in _PIPS:
        middle = list(_pips(card.rank, pip, size, unit))
    else:
        middle = [replace(pip, box=square(size.width / 2, size.height / 2, 28 * unit))]
    return Design(size, WHITE, (*middle, *_both_ways_up(corner, size)))


def _both_ways_up(elements: list[Text | Shape], size: Size) -> list[Text | Shape]:
    turned = (replace(one, box=one.box.opposite(size), rotation=180) for one in elements)
    return [*elements, *turned]


def _pips(rank: int, pip: Shape, size: Size, unit: float) -> Iterator[Element]:
    outer, inner = _PIPS[rank]
    field = Area(0, 0, *size).inset(size.width * 0.325, size.height * 0.2)
    for across, downs in ((0, outer), (1 / 2, inner), (1, outer)):
        for down in downs:
            box = square(field.x + across * field.width, field.y + down * field.height, 12 * unit)
            yield replace(pip, box=box, rotation=180 if down > 1 / 2 else 0)


def _court(card: Card, pip: Shape, size: Size, unit: float) -> Iterator[Element]:
    frame = Area(0, 0, *size).inset(13 * unit, 9 * unit)
    side = min(frame.width, frame.height / 2)
    box = Area((size.width - side) / 2, size.height / 2 - side, side, side)
    hair, collar, hat = _COURTS[card.rank]
    robe = _RED if card.colour == "red" else _BLUE
    yield Rectangle(frame, decoration=True, fill=mixed(GOLD, PAPER, 0.82), radius=1.5 * unit)
    yield Rectangle(frame, stroke=robe, stroke_width=0.35 * unit, radius=1.5 * unit)
    layers = [(_ROBE, robe), (hair, "#d9d4c7" if card.rank == 13 else "#8a5a2b"), (collar, GOLD)]
    layers += [(_FACE, _SKIN), (_FEATURES, ""), (hat, robe if card.rank == 11 else GOLD)]
    bust: list[Text | Shape] = [
        Shape(box, path=path, view=_COURT_VIEW, fill=fill, stroke=INK, stroke_width=0.4)
        for path, fill in layers
    ]
    bust.append(replace(pip, box=square(frame.x + 5.2 * unit, frame.y + 5.6 * unit, 7 * unit)))
    yield from _both_ways_up(bust, size)
