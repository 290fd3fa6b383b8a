"""Checks, decodes and reduces PNG, JPEG and WebP images, with Pillow.

Pillow is imported only when it is needed, since most games have no pictures.
"""

from __future__ import annotations

import io
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ["PNG", "JPEG", "WEBP"]
_ORIENTATION, _SIDEWAYS = 0x0112, (5, 6, 7, 8)  # an Exif tag, and its values that swap the sides
_QUALITY = 78


class ImageInfo(NamedTuple):
    width: int  # as a browser shows it, so a photograph that is stored sideways is turned
    height: int


class BadImage(ValueError):
    """Its message follows the image's name in a sentence."""


def image_info(content: bytes, longest_side: int) -> ImageInfo:
    """Raises BadImage unless the image is whole. One that is too large is never decoded."""
    with _opened(content) as image:
        width, height = image.size
        if max(width, height) > longest_side:
            size = f"{width:,} by {height:,} pixels"
            raise BadImage(f"is {size}, and the most is {longest_side:,} each way")
        if image.format == "PNG":
            image.verify()  # Its checksums find damage much sooner than decoding does.
        else:
            width, height = (height, width) if _is_sideways(image) else (width, height)
            image.draft(None, (1, 1))
            image.load()
        return ImageInfo(width, height)


def decoded(content: bytes, width: float, height: float) -> Image:
    """Return it upright, in RGB or RGBA. A JPEG may be decoded at little more than this size."""
    from PIL import ImageOps

    with _opened(content) as image:
        if image.format != "PNG" and _is_sideways(image):
            width, height = height, width
        image.draft(None, (math.ceil(width), math.ceil(height)))
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey, and not scale them.
            image = image.point(lambda grey: grey / 256)
        mode = "RGBA" if image.has_transparency_data else "RGB"
        return image if image.mode == mode else image.convert(mode)


def reduced_webp(content: bytes, longest_side: int) -> bytes:
    """A copy that has only the pixels, and none of the original's metadata."""
    image, file = decoded(content, longest_side, longest_side), io.BytesIO()
    image.thumbnail((longest_side, longest_side))
    image.info = {}
    image.save(file, "webp", quality=_QUALITY, method=2)
    return file.getvalue()


@contextmanager
def _opened(content: bytes) -> Iterator[Image]:
    from PIL import Image, UnidentifiedImageError

    try:
        yield Image.open(io.BytesIO(content), formats=_FORMATS)
    except BadImage:
        raise
    except UnidentifiedImageError:
        raise BadImage("is not a PNG, a JPEG or a WebP, or is damaged; save it as one") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise BadImage("has too many pixels") from None
    except (OSError, ValueError, SyntaxError, TypeError, LookupError, EOFError, struct.error):
        raise BadImage("is damaged") from None


def _is_sideways(image: Image) -> bool:
    return image.getexif().get(_ORIENTATION) in _SIDEWAYS
