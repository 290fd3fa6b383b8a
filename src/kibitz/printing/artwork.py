"""Crops and shrinks a designer's pictures to what a page needs of them."""

import io
from typing import NamedTuple

from PIL import Image

from kibitz.printing.settings import INCH, Size
from kibitz.util.images import BadImage, decoded

_QUALITY = 90


class Artwork(NamedTuple):
    content: bytes
    ending: str
    aspect: float  # its width over its height

    def on(self, ground: str) -> "Artwork":
        """Lay a transparent picture on a colour, as a PDF. That is far smaller than a PNG."""
        picture, file = Image.open(io.BytesIO(self.content)), io.BytesIO()
        flat = Image.new("RGB", picture.size, ground)
        flat.paste(picture, mask=picture)
        flat.save(file, "pdf", quality=_QUALITY, subsampling=0, creationDate=None, modDate=None)
        return Artwork(file.getvalue(), "pdf", self.aspect)


class DamagedPicture(Exception):
    pass


def fitted(content: bytes, box: Size, covers: bool, dpi: float, for_pdf: bool) -> Artwork:
    """A picture that covers the box is cropped to it. None is enlarged."""
    width, height = (max(1.0, side / INCH * dpi) for side in box)
    try:
        picture = decoded(content, width, height)
    except BadImage as error:
        raise DamagedPicture from error
    scale = (max if covers else min)(width / picture.width, height / picture.height)
    across, down = min(picture.width, width / scale), min(picture.height, height / scale)
    left, top = (picture.width - across) / 2, (picture.height - down) / 2
    size = (max(1, round(across * min(scale, 1))), max(1, round(down * min(scale, 1))))
    crop = (left, top, min(left + across, picture.width), min(top + down, picture.height))
    picture = picture.resize(size, Image.Resampling.BICUBIC, crop, reducing_gap=2)
    picture.info = {}
    file = io.BytesIO()
    if picture.mode == "RGBA" and picture.getchannel("A").getextrema()[0] != 255:
        ending = "png"
        picture.save(file, ending, compress_level=1)
    else:
        # Typst keeps every JPEG in memory as pixels, but copies one that is in a PDF as it is.
        ending = "pdf" if for_pdf else "jpeg"
        picture.convert("RGB").save(
            file, ending, quality=_QUALITY, subsampling=0, creationDate=None, modDate=None
        )
    return Artwork(file.getvalue(), ending, across / down)
