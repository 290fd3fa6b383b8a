"""Places names beside the points of a chart, so that none covers another name or a point."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

FONT_SIZE = 12
_LINE, _GAP, _POINT = 15, 8, 5  # a line's height, the gap beside a point, and a point's radius
_BOLD = 1.15


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


class Name(NamedTuple):
    text: str
    x: float  # of its point
    y: float
    is_bold: bool  # A bold name may go further from its point, rather than be left off.


class Label(NamedTuple):
    text: str
    x: float  # of the end that is nearer to its point
    y: float  # of its middle
    anchor: str  # as SVG's `text-anchor`
    has_leader: bool  # whether it needs a line to its point


def place(names: Sequence[Name], within: Box, most: int) -> list[Label | None]:
    """The first `most` names choose their places in turn. One that finds no room gets None."""
    taken = [Box(n.x - _POINT, n.y - _POINT, n.x + _POINT, n.y + _POINT) for n in names]
    labels: list[Label | None] = []
    for name in names[:most]:
        for label, box in _candidates(name):
            if within.holds(box) and not any(map(box.overlaps, taken)):
                taken += [box, *[_leader(name, label)] * label.has_leader]
                labels.append(label)
                break
        else:
            labels.append(None)
    return labels + [None] * len(names[most:])


def _leader(name: Name, label: Label) -> Box:
    (left, right), (top, bottom) = sorted([name.x, label.x]), sorted([name.y, label.y])
    return Box(left, top, right, bottom)


def _candidates(name: Name) -> Iterator[tuple[Label, Box]]:
    width = FONT_SIZE * sum(map(_width, name.text)) * (_BOLD if name.is_bold else 1)
    for step in range(16 if name.is_bold else 7):
        for rise in dict.fromkeys([-step * _LINE / 2, step * _LINE / 2]):
            y, gap = name.y + rise, _GAP + 6 * bool(step)
            for anchor, x in (("start", name.x + gap), ("end", name.x - gap)):
                left = x if anchor == "start" else x - width
                box = Box(left, y - _LINE / 2, left + width, y + _LINE / 2)
                yield Label(name.text, x, y, anchor, step > 0), box


def _width(letter: str) -> float:
    """The reader's font is unknown, so this is the width in ems in a wide one."""
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return 1.25
    if letter in "mwMW@%…" or ord(letter) > 0x24F:
        return 1
    return 0.42 if letter in "fijlrtI.,:;'! " else 0.78 if letter.isupper() else 0.64
