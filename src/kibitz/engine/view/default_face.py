"""The design of a card whose designer has given no template.

From the top, it has the cost and the name, the art, the type line, the text and the badges. The
parts that a card lacks give their room to the others.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from kibitz.engine.view.card_colours import GOLD, PAPER, deepened, mixed
from kibitz.engine.view.card_face import Entry, words_in
from kibitz.engine.view.design_elements import (
    INK,
    LINE_HEIGHT,
    SMALLEST_TEXT,
    WHITE,
    Area,
    Design,
    Element,
    Image,
    Rectangle,
    Run,
    Shape,
    Size,
    Text,
    square,
)

Markup = Callable[[str], tuple[Run, ...]]

_LETTER_WIDTH = 0.58  # in ems, on average, allowing for the ragged ends of lines
_BADGES_IN_A_ROW = 5
_ABBREVIATIONS = ("ap", "hp", "id", "mp", "vp", "xp")
_INDEX_LETTERS = 3  # A name of no more letters is repeated in the corners, like a rank.
_SHORT_NAME = 40  # A longer name is a sentence, and needs a larger plate.
_SERIAL_NAME = re.compile(r"Card \d+")  # what a card is called if its sheet has no names


def unit_of(size: Size) -> float:
    """The length that is 1 mm on a poker card, and in proportion on any other."""
    return min(math.sqrt(size.width * size.height / (63 * 88)), min(size) / 56)


def default_design(
    name: str, entries: Sequence[Entry], colour: str, size: Size, markup: Markup
) -> Design:
    return _Face(name, entries, colour, size, markup).design()


def rays(box: Area, colour: str) -> Shape:
    """A sunburst that fills a box."""
    corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
    rim = [
        (6 * x + (to_x - x) * step, 6 * y + (to_y - y) * step)
        for (x, y), (to_x, to_y) in zip(corners, corners[1:], strict=False)  # noqa: RUF007
        for step in range(6)
    ]
    pairs = zip(rim[::2], rim[1::2], strict=True)
    path = "".join(f"M3 3L{x} {y}L{to_x} {to_y}z" for (x, y), (to_x, to_y) in pairs)
    return Shape(box, decoration=True, path=path, view=Size(6, 6), fill=colour)


class _Face:
    def __init__(
        self, name: str, entries: Sequence[Entry], colour: str, size: Size, markup: Markup
    ) -> None:
        self.name, self.entries, self.size, self.markup = name, entries, size, markup
        self.colour, self.deep = colour, deepened(colour)
        self.tint = mixed(colour, PAPER, 0.8)
        self.unit = unit_of(size)
        self.panel = Area(0, 0, *size).inset(max(2.8 * self.unit, 2.2))
        self.elements: list[Element] = []

    def design(self) -> Design:
        unit, panel = self.unit, self.panel
        self.elements.append(Rectangle(panel, decoration=True, fill=PAPER, radius=2 * unit))
        if all(entry.role == "colour" for entry in self.entries):
            self._name_alone()
        else:
            self._heading()
            self._body(Area(panel.x, panel.y + 12 * unit, panel.width, panel.height - 12 * unit))
        outline = Rectangle(panel, stroke=self.deep, stroke_width=0.35 * unit, radius=2 * unit)
        return Design(self.size, self.colour, (*self.elements, outline))

    def _write(self, box: Area, runs: Sequence[Run], size: float, **style: Any) -> None:
        size *= self.unit
        smallest = min(size, SMALLEST_TEXT * min(self.unit, 1))
        self.elements.append(Text(box, runs=tuple(runs), size=size, min_size=smallest, **style))

    def _bold(self, text: str) -> list[Run]:
        return [replace(run, bold=True) for run in self.markup(text)]

    def _disc(self, box: Area, **style: Any) -> None:
        self.elements.append(Rectangle(box, radius=box.height / 2, **style))

    def _sunburst(self, box: Area) -> None:
        self.elements.append(Rectangle(box, decoration=True, fill=self.tint))
        self.elements.append(rays(box, mixed(self.colour, PAPER, 0.7)))

    def _name_alone(self) -> None:
        unit, name = self.unit, [Run(self.name, bold=True)]
        inside = self.panel.inset(1.5 * unit)
        self._sunburst(inside)
        middle = (self.size.width / 2, self.size.height / 2)
        if len(self.name) <= _INDEX_LETTERS:
            self._medallion(square(*middle, 36 * unit), name)
            corner = Area(inside.x + unit, inside.y + unit / 2, 16 * unit, 10 * unit)
            style = {"colour": self.deep, "font": "serif", "align": "left"}
            self._write(corner, name, 8, **style)
            self._write(corner.opposite(self.size), name, 8, rotation=180, **style)
        else:
            height = 28 * unit * math.sqrt(max(1, len(self.name) / _SHORT_NAME))
            plate = inside.inset(2 * unit, max((inside.height - height) / 2, 2 * unit))
            edge: dict[str, Any] = {
                "stroke": self.deep,
                "stroke_width": 0.6 * unit,
                "radius": 3 * unit,
            }
            self.elements.append(Rectangle(plate, fill=PAPER, **edge))
            self._write(plate.inset(2 * unit), name, 10, colour=self.deep, font="serif")

    def _medallion(self, box: Area, runs: Sequence[Run]) -> None:
        self._disc(box, fill=PAPER, stroke=self.deep, stroke_width=box.height / 45)
        self._disc(box.inset(box.height / 16), stroke=self.tint, stroke_width=box.height / 60)
        size = box.height * 0.55 / self.unit
        self._write(box.inset(box.height / 7), runs, size, colour=self.deep, font="serif")

    def _heading(self) -> None:
        unit, panel = self.unit, self.panel
        box = Area(panel.x + 2 * unit, panel.y + 0.8 * unit, panel.width - 4 * unit, 10.6 * unit)
        for cost in words_in("cost", self.entries):
            coin = square(panel.x + 6.4 * unit, panel.y + 6.1 * unit, 9.6 * unit)
            self._disc(coin, decoration=True, fill=GOLD)
            self._disc(coin, stroke=mixed(GOLD, INK, 0.55), stroke_width=0.4 * unit)
            self._write(coin.inset(unit), self._bold(cost), 6.2)
            box = box._replace(x=box.x + 10.2 * unit, width=box.width - 10.2 * unit)
        self._write(box, [Run(self.name, bold=True)], 6, font="serif")

    def _body(self, room: Area) -> None:
        unit, room = self.unit, room.inset(1.5 * self.unit, 0)
        art, types = words_in("art", self.entries), words_in("type", self.entries)
        badges = [entry for entry in self.entries if entry.role == "badge"]
        text = self._text()
        # With nothing else to look at, a card's few numbers are its picture.
        featured = badges if not art and not text and len(badges) <= 2 else []
        badges = [] if featured else badges
        rows = math.ceil(len(badges) / _BADGES_IN_A_ROW)
        row_height = min(12.5 * unit, room.height * 0.36 / max(rows, 1))
        ribbon = 6 * unit if types else 0
        free = room.height - 1.5 * unit - rows * row_height - ribbon
        # A serial number would make a misleading emblem, so the text takes its room.
        is_all_text = bool(text and not art and _SERIAL_NAME.fullmatch(self.name))
        window = 0 if is_all_text else free
        if text and window:
            wanted = (
                3.9 if art else 4.6
            ) * unit  # An emblem gives way to the text more than art does.
            needed = self._height_of(text, room.width - 2 * unit, wanted) + 3 * unit
            window = max(min(free - needed, free * 0.62), free * 0.3 if art else 0)
            window = window if art or window >= 13 * unit else 0
        if window:
            self._window(room._replace(height=window), art, featured)
        y = room.y + window
        if types:
            self._type_line(Area(room.x, y, room.width, ribbon), types)
        elif not window:
            rule = Area(room.x, y, room.width, 0.4 * unit)
            self.elements.append(Rectangle(rule, fill=self.deep))
        if text:
            box = Area(room.x, y + ribbon, room.width, free - window).inset(unit)
            is_long = sum(len(run.text) for run in text) > 140
            size = 7 if is_all_text else 4.4 if art else 4.8
            self._write(box, text, size, align="left" if is_long else "center")
        for row in range(rows):
            some = badges[row * len(badges) // rows : (row + 1) * len(badges) // rows]
            top = room.y + ribbon + free + row * row_height
            self._badges(Area(room.x, top, room.width, row_height), some)

    def _text(self) -> list[Run]:
        """The traits on one line, and then each text as a paragraph."""
        traits: list[Run] = []
        for entry in (one for one in self.entries if one.role == "trait"):
            traits += [Run(" \N{MIDDLE DOT} ")] if traits else []
            if entry.label:
                traits += [*self.markup(f"{_capital(entry.label)}: "), *self._bold(entry.word)]
            else:
                traits += self._bold(_capital(entry.word))
        paragraphs = [traits, *map(self.markup, words_in("text", self.entries))]
        return [run for runs in paragraphs if runs for run in (Run("\n"), *runs)][1:]

    @staticmethod
    def _height_of(runs: Sequence[Run], width: float, size: float) -> float:
        """An estimate, since only a renderer knows its fonts."""
        lines = "".join("mm" if run.icon else run.text for run in runs).split("\n")
        rows = sum(max(1, math.ceil(len(line) * size * _LETTER_WIDTH / width)) for line in lines)
        return rows * size * LINE_HEIGHT

    def _window(self, box: Area, art: Sequence[str], featured: Sequence[Entry]) -> None:
        if art:
            self.elements.append(Image(box, picture=art[0]))
            return
        self._sunburst(box)
        unit, y = self.unit, box.y + box.height / 2
        if not featured:
            side = min(box.height * 0.76, box.width * 0.58)
            self._medallion(square(box.x + box.width / 2, y, side), [Run(self._initials(), True)])
            return
        width = box.width / len(featured)
        side = min(box.height * 0.58, width * 0.86, 32 * unit)
        for at, entry in enumerate(featured):
            x = box.x + (at + 0.5) * width
            self._medallion(square(x, y - 3 * unit, side), self._bold(entry.word))
            label = Area(x - width / 2, y - 2 * unit + side / 2, width, 6.5 * unit).inset(unit, 0)
            self._write(label, self._bold(_capital(entry.label)), 4.4, colour=self.deep)

    def _initials(self) -> str:
        words = "".join(c if c.isalnum() or c in "'\u2019" else " " for c in self.name).split()
        if numbers := [word for word in words if word.isdigit() and len(word) <= _INDEX_LETTERS]:
            return numbers[0]
        return next(letter for letter in self.name if letter.isalnum()).upper()

    def _type_line(self, box: Area, types: Sequence[str]) -> None:
        self.elements.append(Rectangle(box, decoration=True, fill=self.deep))
        words = self._bold(" \N{MIDDLE DOT} ".join(map(_capital, types)))
        inside = box.inset(self.unit, 0.3 * self.unit)
        self._write(inside, words, 3.7, colour=WHITE, on_decoration=True)

    def _badges(self, row: Area, badges: Sequence[Entry]) -> None:
        unit = self.unit
        width = min(row.width / len(badges), 22 * unit)
        left = row.x + (row.width - width * len(badges)) / 2
        for at, entry in enumerate(badges):
            box = Area(left + at * width, row.y + 0.9 * unit, width, row.height - 0.9 * unit)
            box = box.inset(0.45 * unit, 0)
            self.elements.append(Rectangle(box, decoration=True, fill=self.tint, radius=1.6 * unit))
            x, y, across, down = box.inset(0.4 * unit, 0.3 * unit)
            self._write(
                Area(x, y, across, down * 0.64), self._bold(entry.word), 6, colour=self.deep
            )
            label = Area(x, y + down * 0.62, across, down * 0.38)
            self._write(label, self.markup(_capital(entry.label)), 3.2)


def _capital(words: str) -> str:
    return words.upper() if words in _ABBREVIATIONS else words[:1].upper() + words[1:]
