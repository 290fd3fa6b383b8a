"""An image's format and size are read from its bytes."""

from base64 import b64decode

import pytest

from kibitz.util.images import image_info
from pictures import png

# Pillow saved each of these from a plain image of 6 by 4 pixels.
JPEG = b64decode(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAP//////////////////////////////////////////////////////////"
    "////////////////////////////wAALCAAEAAYBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAf/EABQQAQAAAAAAAAAA"
    "AAAAAAAAAAD/2gAIAQEAAD8AH//Z"
)
SIDEWAYS_JPEG = b64decode(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/4QAiRXhpZgAATU0AKgAAAAgAAQESAAMAAAABAAYAAAAAAAD/2wBDAP//////////"
    "////////////////////////////////////////////////////////////////////////////wAALCAAEAAYBAREA"
    "/8QAFAABAAAAAAAAAAAAAAAAAAAAAf/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AH//Z"
)
LOSSY_WEBP = b64decode("UklGRiQAAABXRUJQVlA4IBgAAAAwAQCdASoGAAQAAUAmJaQAA3AA/vBPwAA=")
LOSSLESS_WEBP = b64decode("UklGRh4AAABXRUJQVlA4TBEAAAAvBcAAAAdQrWpVq/+BiOh/AAA=")
CLEAR_WEBP = b64decode(
    "UklGRloAAABXRUJQVlA4WAoAAAAQAAAABQAAAwAAQUxQSAkAAAABBxAREYiI/gcAVlA4ICoAAACQAQCdASoGAAQAAUAm"
    "JaACdLoAA5gA/vuNS68p8Tbf/OJfyR+gXMYAAAA="
)


@pytest.mark.parametrize(
    ("content", "info"),
    [
        (png(6, 4), ("image/png", 6, 4)),
        (JPEG, ("image/jpeg", 6, 4)),
        (SIDEWAYS_JPEG, ("image/jpeg", 4, 6)),
        (LOSSY_WEBP, ("image/webp", 6, 4)),
        (LOSSLESS_WEBP, ("image/webp", 6, 4)),
        (CLEAR_WEBP, ("image/webp", 6, 4)),
    ],
    ids=["png", "jpeg", "sideways", "lossy", "lossless", "clear"],
)
def test_a_whole_image_is_measured_and_any_shorter_one_is_refused(content, info):
    assert image_info(content) == info
    for length in range(12, len(content)):
        with pytest.raises(ValueError, match="cut short"):
            image_info(content[:length])
