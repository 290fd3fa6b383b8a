"""An image's format and size are read from its bytes."""

import io

import pytest
from PIL import Image

from kibitz.util.images import BadImage, image_info


def saved(kind, mode="RGB", **settings):
    file = io.BytesIO()
    Image.effect_noise((60, 40), 50).convert(mode).save(file, kind, **settings)
    return file.getvalue()


SIDEWAYS = Image.Exif()
SIDEWAYS[0x0112] = 6


@pytest.mark.parametrize(
    ("content", "info"),
    [
        (saved("png"), (60, 40)),
        (saved("jpeg"), (60, 40)),
        (saved("jpeg", exif=SIDEWAYS), (40, 60)),
        (saved("webp"), (60, 40)),
        (saved("webp", lossless=True), (60, 40)),
        (saved("webp", "RGBA"), (60, 40)),
    ],
    ids=["png", "jpeg", "sideways", "lossy", "lossless", "clear"],
)
def test_a_whole_image_is_measured_and_a_shorter_one_is_refused(content, info):
    assert image_info(content, 60) == info
    for length in range(0, len(content) - 12, 17):
        with pytest.raises(BadImage, match="damaged"):
            image_info(content[:length], 60)


def test_other_formats_and_large_images_are_refused():
    with pytest.raises(BadImage, match="is not a PNG, a JPEG or a WebP"):
        image_info(saved("gif"), 60)
    with pytest.raises(BadImage, match="is 60 by 40 pixels, and the most is 59"):
        image_info(saved("png"), 59)
