"""The design of a card whose designer has given a template: a frame, and boxes on it."""

from collections.abc import Iterator
from dataclasses import replace

from kibitz.engine.components.cards import Card
from kibitz.engine.model.card_layout import CardBox, names_picture
from kibitz.engine.model.card_styles import CardStyle
from kibitz.engine.view.card_face import word_for
from kibitz.engine.view.card_text import runs_of
from kibitz.engine.view.design_elements import (
    SMALLEST_TEXT,
    WHITE,
    Area,
    Design,
    Element,
    Image,
    Rectangle,
    Run,
    Size,
    Text,
)
from kibitz.util.colours import colour_named

_POINT = 25.4 / 72  # millimetres


def template_design(card: Card, style: CardStyle, size: Size) -> Design:
    """At another size than the template's own, it is stretched."""
    elements: list[Element] = []
    if style.frame:
        frame = Image(Area(0, 0, *size), bleeds=True, decoration=True, picture=style.frame)
        elements.append(frame)
    for box in style.boxes:
        art = [one.box for one in elements if isinstance(one, Image) and not one.decoration]
        elements += list(_filled(box, card, style, size, art))
    return Design(size, WHITE, tuple(elements))


def _filled(
    box: CardBox, card: Card, style: CardStyle, size: Size, art: list[Area]
) -> Iterator[Element]:
    value = getattr(card, box.attribute, None)
    if not (word := word_for(box.attribute, value)):
        return
    across, down = size.width / style.size[0], size.height / style.size[1]
    x, y, scale = box.x * across, box.y * down, min(across, down)
    width, height = box.width * across, box.height * down
    area = Area(x, y, min(width, size.width - x), min(height, size.height - y))
    is_name = box.attribute == "name"
    is_art = box.attribute == style.art
    is_picture = is_art or (names_picture(value) and not is_name)
    # Low ink keeps the art, so what lies on the art needs its fill and its colour to be read.
    is_on_art = any(map(area.overlaps, art))
    if box.fill:
        fill = colour_named(box.fill)
        yield Rectangle(area, decoration=not is_on_art, fill=fill, radius=1.5 * scale)
    if is_picture:
        yield Image(area, bleeds=is_art, picture=word, fit="cover" if is_art else "contain")
        return
    runs = (
        *runs_of(box.label, style.icons),
        *([Run(word)] if is_name else runs_of(word, style.icons)),
    )
    largest = box.size * _POINT * scale
    yield Text(
        area.inset(min(scale, area.width / 8), 0) if box.fill else area,
        runs=tuple(replace(run, bold=run.bold or box.bold) for run in runs),
        size=largest,
        min_size=min(largest, SMALLEST_TEXT * min(scale, 1)),
        align=box.align,
        valign=box.valign,
        colour=colour_named(box.colour),
        font="serif" if is_name else "sans",
        on_decoration=bool(box.fill or style.frame) and not is_on_art,
    )
