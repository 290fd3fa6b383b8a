"""Turns designs into the data that `draw` in `design.typ` takes, and finds what can't be drawn."""

import unicodedata
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from kibitz.engine.view.design_elements import (
    LINE_HEIGHT,
    Area,
    Design,
    Element,
    Image,
    Rectangle,
    Run,
    Shape,
    Size,
    Text,
)
from kibitz.printing.artwork import ArtworkMaker, Frame, Use
from kibitz.printing.settings import DPI
from kibitz.printing.typesetter import PrintError, Typesetter
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted

Drawing = dict[str, Any]

_THREADS = 3  # for decoding pictures, each of which may take hundreds of megabytes
_TEXTS_AT_ONCE = 60  # Typst remembers every trial layout of its last ten runs.
_TOUCHING = 0.01  # A box that is this close to the card's edge touches it.
_ICON_BOX = Size(60.0, 12.0)  # An icon's picture is kept large enough for this.


@dataclass(frozen=True, kw_only=True)
class _PlacedImage(Image):
    use: Use


def drawings(
    typesetter: Typesetter,
    folder: Path,
    designs: Mapping[Design, str],
    *,
    bleed: float = 0,
    dpi: float = DPI,
    for_pdf: bool = True,
) -> dict[Design, Drawing]:
    """Each design comes with what an error calls it. One error lists the faults of them all."""
    drafter = _Drafter(typesetter, ArtworkMaker(folder, dpi, for_pdf), for_pdf)
    elements = {design: _placed(design, bleed) for design in designs}
    drafter.prepare([one for each in elements.values() for one in each])
    faults = [
        fault
        for design, each in elements.items()
        for fault in drafter.faults(each, designs[design])
    ]
    if faults:
        raise PrintError(*faults)
    return {
        design: {
            "size": design.size,
            "bleed": bleed,
            "background": design.background,
            "elements": [drafter.data(one) for one in each],
        }
        for design, each in elements.items()
    }


class _Drafter:
    """Each picture is prepared once, and each text is fitted once, however many cards share it."""

    def __init__(self, typesetter: Typesetter, maker: ArtworkMaker, for_pdf: bool) -> None:
        self._typesetter, self._maker, self._for_pdf = typesetter, maker, for_pdf
        self._pictures: dict[Use, dict[str, Any]] = {}
        self._sizes: dict[Text, float | None] = {}  # None if the text does not fit
        self._svgs: dict[str, str] = {}

    def prepare(self, elements: list[Element]) -> None:
        uses = list(dict.fromkeys(use for one in elements for use in _uses(one)))
        with ThreadPoolExecutor(_THREADS) as pool:
            self._pictures = dict(zip(uses, pool.map(self._picture, uses), strict=True))
        texts = [
            text
            for text in dict.fromkeys(_unplaced(one) for one in elements if isinstance(one, Text))
            if not self._typesetter.glyph_faults(_words(text))
        ]
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[start : start + _TEXTS_AT_ONCE]
            data = {"where": "The cards' text", "texts": [self._text(text) for text in some]}
            (sizes,) = self._typesetter.query("fit.typ", data, "sizes")
            self._sizes.update(zip(some, sizes, strict=True))

    def faults(self, elements: list[Element], where: str) -> Iterator[str]:
        texts = [one for one in elements if isinstance(one, Text)]
        yield from self._typesetter.glyph_faults([_words(text) for text in texts], where)
        for use in (use for one in elements for use in _uses(one)):
            if fault := self._pictures[use].get("fault"):
                yield f"{where} can't be printed. {fault}"
        for text in texts:
            if self._sizes.get(_unplaced(text), text.size) is None:
                yield (
                    f"{where} has text that does not fit, even at its smallest: "
                    f"{quoted(_words(text))}. Shorten it, or give it more room."
                )

    def data(self, element: Element) -> dict[str, Any]:
        match element:
            case Rectangle():
                return vars(element)
            case Text():
                size = self._sizes[_unplaced(element)]
                return self._text(element) | {"size": size}
            case Image():
                (use,) = _uses(element)
                picture = self._pictures[use]
                box, x, y = picture["area"], element.box.x, element.box.y
                box = box._replace(x=box.x + x, y=box.y + y)
                return {"kind": "image", "box": box, "file": picture["file"]}
            case Shape():
                # An SVG is clipped to its view, so it needs room for the outer half of a stroke.
                view, box, room = element.view, element.box, element.stroke_width
                paint = (
                    f"fill={quoteattr(element.fill or 'none')} stroke-width='{room}' "
                    f"stroke={quoteattr(element.stroke or 'none')} "
                    "stroke-linejoin='round' stroke-linecap='round'"
                )
                file = self._svg(element.path, Area(0, 0, *view).inset(-room), paint)
                box = box.inset(-room * box.width / view.width, -room * box.height / view.height)
                return {"kind": "image", "box": box, "file": file, "rotation": element.rotation}

    def _picture(self, use: Use) -> dict[str, Any]:
        try:
            artwork = self._maker.make(use)
        except KibitzError as error:
            return {"fault": str(error), "aspect": 1}
        file = self._typesetter.add_file(artwork.content, artwork.ending)
        aspect = artwork.area.width / artwork.area.height
        if self._for_pdf and artwork.ending == "png":
            # Typst would hold the pixels of every transparent picture in the deck at once.
            data = {"file": file, "aspect": aspect}
            file = self._typesetter.add_file(self._typesetter.pdf("picture.typ", data), "pdf")
        return {"file": file, "aspect": aspect, "area": artwork.area}

    def _text(self, text: Text) -> dict[str, Any]:
        directions = map(unicodedata.bidirectional, _words(text))
        first = next((one for one in directions if one in ("L", "R", "AL")), "L")
        runs = [self._run(run, text.colour) for run in text.runs]
        return vars(text) | {"runs": runs, "rtl": first != "L", "line_height": LINE_HEIGHT}

    def _run(self, run: Run, colour: str) -> dict[str, Any]:
        if not run.icon:
            return {"text": run.text.replace("\t", " "), "bold": run.bold, "italic": run.italic}
        if run.icon.picture:
            picture = self._pictures[Use(run.icon.picture, _ICON_BOX, covers=False)]
            return {"file": picture.get("file"), "aspect": picture["aspect"]}
        view = Area(0, 0, *run.icon.view)
        line = (
            f"stroke-width='{run.icon.stroke_width}' stroke-linecap='round' stroke-linejoin='round'"
        )
        file = self._svg(run.icon.path, view, f"fill='none' stroke={quoteattr(colour)} {line}")
        return {"file": file, "aspect": view.width / view.height}

    def _svg(self, path: str, view: Area, paint: str) -> str:
        svg = (
            f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='{' '.join(map(str, view))}'>"
            f"<path d={quoteattr(path)} {paint}/></svg>"
        )
        if svg not in self._svgs:
            self._svgs[svg] = self._typesetter.add_file(svg.encode(), "svg")
        return self._svgs[svg]


def _uses(element: Element) -> list[Use]:
    if isinstance(element, _PlacedImage):
        return [element.use]
    icons = [run.icon for run in element.runs if run.icon] if isinstance(element, Text) else []
    return [Use(icon.picture, _ICON_BOX, covers=False) for icon in icons if icon.picture]


def _words(text: Text) -> str:
    return "".join(run.text for run in text.runs if not run.icon)


def _unplaced(text: Text) -> Text:
    """Leave out what has no bearing on whether a text fits."""
    return replace(text, box=text.box._replace(x=0, y=0), colour="#000000", rotation=0)


def _placed(design: Design, bleed: float) -> list[Element]:
    """Note how far each picture bleeds, and what is behind it."""
    placed: list[Element] = []
    for one in design.elements:
        if not isinstance(one, Image):
            placed.append(one)
            continue
        x, y, width, height = one.box
        gaps = x, y, design.size.width - x - width, design.size.height - y - height
        past = tuple(bleed if one.bleeds and gap <= _TOUCHING else 0 for gap in gaps)
        under = [other for other in placed if _may_touch(other, one.box)]
        ground = _ground(under[-1], one.box) if under else design.background
        use = Use(one.picture, Size(width, height), one.fit == "cover", past, ground)
        placed.append(_PlacedImage(**vars(one), use=use))
    return placed


def _may_touch(element: Element, box: Area) -> bool:
    if getattr(element, "rotation", 0):
        return True
    return box.overlaps(element.box.inset(-getattr(element, "stroke_width", 0) / 2))


def _ground(element: Element, box: Area) -> str | Frame:
    """The element's colour or picture, if it fills the box and nothing shows through it."""
    if isinstance(element, _PlacedImage):
        if element.use.covers and element.use.ground and _contains(element.box, box):
            return Frame(element.use, box.x - element.box.x, box.y - element.box.y)
    elif isinstance(element, Rectangle):
        # A rounded corner takes less than three tenths of its radius off the inside.
        inside = element.box.inset(element.stroke_width / 2 + 0.3 * element.radius)
        return element.fill if _contains(inside, box) else ""
    return ""


def _contains(outer: Area, box: Area) -> bool:
    x, y, width, height = outer.inset(-_TOUCHING)
    return x <= box.x <= x + width - box.width and y <= box.y <= y + height - box.height
