"""Tells an image's format and size from its bytes, and whether it is whole. Nothing is decoded."""

import struct
import zlib
from typing import NamedTuple

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_SCAN, _JPEG_EXIF, _JPEG_PADDING = 0xDA, 0xE1, 0xFF
_ORIENTATION, _SIDEWAYS = 0x0112, (5, 6, 7, 8)


class ImageInfo(NamedTuple):
    media_type: str
    width: int  # as a browser shows it, so a photograph that is stored sideways is turned
    height: int


class UnknownFormat(ValueError):
    pass


def image_info(content: bytes) -> ImageInfo:
    """Raises UnknownFormat unless it is PNG, JPEG or WebP, and ValueError if it is damaged."""
    try:
        if content.startswith(b"\x89PNG\r\n\x1a\n"):
            info = ImageInfo("image/png", *_png_size(content))
        elif content.startswith(b"\xff\xd8\xff"):
            info = ImageInfo("image/jpeg", *_jpeg_size(content))
        elif content.startswith(b"RIFF") and content[8:12] == b"WEBP":
            info = ImageInfo("image/webp", *_webp_size(content))
        else:
            raise UnknownFormat
    except struct.error:
        raise ValueError("it is cut short") from None
    if not (info.width and info.height):
        raise ValueError("it has no pixels")
    return info


def _png_size(content: bytes) -> tuple[int, int]:
    at, kinds = 8, list[bytes]()
    while kinds[-1:] != [b"IEND"]:
        length, kind = struct.unpack_from(">I4s", content, at)
        (checksum,) = struct.unpack_from(">I", content, at + 8 + length)
        if zlib.crc32(content[at + 4 : at + 8 + length]) != checksum:
            raise ValueError("a checksum is wrong")
        kinds.append(kind)
        at += 12 + length
    if kinds[0] != b"IHDR" or b"IDAT" not in kinds:
        raise ValueError("it has no pixels")
    return struct.unpack_from(">II", content, 16)


def _jpeg_size(content: bytes) -> tuple[int, int]:
    at, width, height, is_sideways = 2, 0, 0, False
    while True:
        start, marker, length = struct.unpack_from(">BBH", content, at)
        if start != _JPEG_PADDING:
            raise ValueError("its header can't be read")
        if marker == _JPEG_SCAN:
            break
        if marker in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", content, at + 5)
        elif marker == _JPEG_EXIF and content[at + 4 : at + 10] == b"Exif\0\0":
            is_sideways = _is_sideways(content[at + 10 : at + 2 + length])
        at += 1 if marker == _JPEG_PADDING else 2 + length
    if content.find(b"\xff\xd9", at) < 0:
        raise ValueError("it is cut short")
    return (height, width) if is_sideways else (width, height)


def _is_sideways(exif: bytes) -> bool:
    """Browsers ignore Exif data that they can't read."""
    order = "<" if exif.startswith(b"II") else ">"
    try:
        (first,) = struct.unpack_from(f"{order}I", exif, 4)
        (count,) = struct.unpack_from(f"{order}H", exif, first)
        tags = (struct.unpack_from(f"{order}H6xH", exif, first + 2 + 12 * n) for n in range(count))
        return any(tag == _ORIENTATION and value in _SIDEWAYS for tag, value in tags)
    except struct.error:
        return False


def _webp_size(content: bytes) -> tuple[int, int]:
    length, kind = struct.unpack_from("<I4x4s", content, 4)
    if len(content) < length + 8:
        raise ValueError("it is cut short")
    if kind == b"VP8X":
        across, down = struct.unpack_from("3s3s", content, 24)
        return int.from_bytes(across, "little") + 1, int.from_bytes(down, "little") + 1
    if kind == b"VP8L":
        (bits,) = struct.unpack_from("<I", content, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    if kind == b"VP8 ":
        width, height = struct.unpack_from("<HH", content, 26)
        return width & 0x3FFF, height & 0x3FFF
    raise ValueError("its header can't be read")
