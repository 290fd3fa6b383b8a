"""Crops and shrinks a designer's pictures to what a page needs of them."""

from __future__ import annotations

import io
import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from kibitz.engine.loader.pictures import read_picture
from kibitz.engine.view.design_elements import Area, Size
from kibitz.printing.settings import INCH
from kibitz.util.errors import KibitzError
from kibitz.util.images import BadImage, decoded
from kibitz.util.text import quoted

_QUALITY = 90
_FRAMES_KEPT = 8


class Use(NamedTuple):
    """A picture in a box of some size. One that covers the box is cropped to it."""

    name: str
    box: Size
    covers: bool
    bleed: tuple[float, ...] = (0, 0, 0, 0)  # past the box's left, top, right and bottom
    ground: str | Frame = ""  # the one colour or picture that is behind all of it


class Frame(NamedTuple):
    """A picture that lies behind another, and where in its box the other's box starts."""

    use: Use
    x: float
    y: float


class Artwork(NamedTuple):
    content: bytes
    ending: str
    area: Area  # where it is drawn, from the corner of its box


class ArtworkMaker:
    def __init__(self, folder: Path, dpi: float, for_pdf: bool) -> None:
        self._folder, self._pixels_a_mm, self._for_pdf = folder, dpi / INCH, for_pdf
        self._frame = lru_cache(_FRAMES_KEPT)(self._flattened)

    def make(self, use: Use) -> Artwork:
        # A PDF holds an opaque picture as a JPEG, which takes far less memory and room than a PNG.
        picture, area = self._flattened(use) if self._for_pdf else self._fitted(use)
        if any(use.bleed):
            picture, area = _extended(picture, area, use.bleed)
        file = io.BytesIO()
        if picture.mode == "RGBA":
            ending = "png"
            picture.save(file, ending, compress_level=1)
        else:
            # Typst keeps every JPEG in memory as pixels, but copies one that is in a PDF as it is.
            ending = "pdf" if self._for_pdf else "jpeg"
            picture.save(
                file, ending, quality=_QUALITY, subsampling=0, creationDate=None, modDate=None
            )
        return Artwork(file.getvalue(), ending, area)

    def _fitted(self, use: Use) -> tuple[Image.Image, Area]:
        """The picture is never enlarged, and is RGBA only if some of it is transparent."""
        width, height = (max(1.0, side * self._pixels_a_mm) for side in use.box)
        try:
            picture = decoded(read_picture(self._folder, use.name).content, width, height)
        except BadImage:
            raise KibitzError(f"The picture {quoted(use.name)} is damaged.") from None
        scale = (max if use.covers else min)(width / picture.width, height / picture.height)
        across, down = min(picture.width, width / scale), min(picture.height, height / scale)
        left, top = (picture.width - across) / 2, (picture.height - down) / 2
        size = (max(1, round(across * min(scale, 1))), max(1, round(down * min(scale, 1))))
        crop = (left, top, min(left + across, picture.width), min(top + down, picture.height))
        picture = picture.resize(size, Image.Resampling.BICUBIC, crop, reducing_gap=2)
        picture.info = {}
        if picture.mode == "RGBA" and picture.getchannel("A").getextrema()[0] == 255:
            picture = picture.convert("RGB")
        spare = (
            use.box.width * (1 - across * scale / width),
            use.box.height * (1 - down * scale / height),
        )
        return picture, Area(0, 0, *use.box).inset(spare[0] / 2, spare[1] / 2)

    def _flattened(self, use: Use) -> tuple[Image.Image, Area]:
        """Lay a transparent picture on its ground, if that is known."""
        picture, area = self._fitted(use)
        if picture.mode == "RGB" or not use.ground:
            return picture, area
        if isinstance(use.ground, str):
            flat = Image.new("RGB", picture.size, use.ground)
        else:
            frame, whole = self._frame(use.ground.use)
            across, down = frame.width / whole.width, frame.height / whole.height
            left, top = (use.ground.x + area.x) * across, (use.ground.y + area.y) * down
            width, height = area.width * across, area.height * down
            # The finer of the two pictures keeps its detail.
            size = max(picture.width, round(width)), max(picture.height, round(height))
            right, bottom = min(left + width, frame.width), min(top + height, frame.height)
            crop = max(left, 0), max(top, 0), right, bottom
            flat = frame.resize(size, Image.Resampling.BICUBIC, crop)
            picture = picture.resize(size, Image.Resampling.BICUBIC)
        flat.paste(picture, mask=picture)
        return flat, area


def _extended(
    picture: Image.Image, area: Area, bleed: tuple[float, ...]
) -> tuple[Image.Image, Area]:
    """Repeat the outermost pixels. Enlarging a frame would move it from under the card's words."""
    across, down = area.width / picture.width, area.height / picture.height
    left, top, right, bottom = (
        math.ceil(length / pixel) for length, pixel in zip(bleed, (across, down) * 2, strict=True)
    )
    pixels = np.pad(np.asarray(picture), ((top, bottom), (left, right), (0, 0)), "edge")
    picture = Image.fromarray(pixels)
    x, y = area.x - left * across, area.y - top * down
    return picture, Area(x, y, picture.width * across, picture.height * down)
