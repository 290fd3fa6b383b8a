"""Lucide's icons (https://lucide.dev, ISC licence), from the package `lucide`, each as one path."""

import functools
import importlib.resources
import io
from xml.etree import ElementTree
from zipfile import ZipFile

SIDE = 24  # Each icon is drawn on a square of this many units,
STROKE_WIDTH = 2.3  # with a line of this many, which is a little bolder than Lucide's own.


@functools.cache
def _archive() -> ZipFile:
    return ZipFile(io.BytesIO((importlib.resources.files("lucide") / "lucide.zip").read_bytes()))


@functools.cache
def icon_names() -> frozenset[str]:
    return frozenset(name.removesuffix(".svg") for name in _archive().namelist())


def find_icon(name: str) -> str:
    """Return the icon's own name, which may be a plural, or an empty string if there is none."""
    return next((one for one in (name, f"{name}s") if one in icon_names()), "")


@functools.cache
def icon_path(name: str) -> str:
    """SVG path data, to be stroked with round ends and corners, and not filled."""
    shapes = ElementTree.fromstring(_archive().read(f"{name}.svg"))
    return "".join(_as_path(one.tag.rpartition("}")[2], one.attrib) for one in shapes)


def _as_path(tag: str, given: dict[str, str]) -> str:
    def numbers(*names: str) -> list[float]:
        return [float(given.get(name, 0)) for name in names]

    if tag == "path":  # A first move is relative to the origin, and not to the shape before.
        return f"M0 0{given['d']}" if given["d"].startswith("m") else given["d"]
    if tag in ("polyline", "polygon"):
        return f"M{given['points']}{'z' if tag == 'polygon' else ''}"
    if tag == "line":
        return "M{:g} {:g}L{:g} {:g}".format(*numbers("x1", "y1", "x2", "y2"))
    if tag == "rect":
        x, y, width, height, rx, ry = numbers("x", "y", "width", "height", "rx", "ry")
        return _rounded(x, y, width, height, min(rx or ry, width / 2), min(ry or rx, height / 2))
    x, y, radius, rx, ry = numbers("cx", "cy", "r", "rx", "ry")
    rx, ry = rx or radius, ry or radius
    return _rounded(x - rx, y - ry, 2 * rx, 2 * ry, rx, ry)


def _rounded(x: float, y: float, width: float, height: float, rx: float, ry: float) -> str:
    arc, across, down = f"a{rx:g} {ry:g} 0 0 1", width - 2 * rx, height - 2 * ry
    return (
        f"M{x + rx:g} {y:g}h{across:g}{arc} {rx:g} {ry:g}v{down:g}{arc} {-rx:g} {ry:g}"
        f"h{-across:g}{arc} {-rx:g} {-ry:g}v{-down:g}{arc} {rx:g} {-ry:g}z"
    )
