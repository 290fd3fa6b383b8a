"""The shapes and colours of seats and terrain. They are the browser's, and a test keeps them so."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kibitz.engine.view.card_colours import mixed


class Look(NamedTuple):
    colour: str
    path: str  # round the origin; a piece's radius is about 40, and a motif's about 15
    is_pale: bool = False  # whether a piece is white, with a rim of its colour


def polygon(corners: int, radius: float, inner: float = 0) -> str:
    """A regular polygon round the origin, with a corner at the top. With `inner`, it is a star."""
    count, points = 2 * corners if inner else corners, []
    for at in range(count):
        angle, reach = 2 * math.pi * at / count, inner if inner and at % 2 else radius
        points.append(f"{reach * math.sin(angle):.3f} {-reach * math.cos(angle):.3f}")
    return f"M{' '.join(points)}z"


DISC = "M-39 0a39 39 0 1 0 78 0a39 39 0 1 0-78 0z"
UNOWNED = "M-17-35h34L35-17v34L17 35h-34L-35 17v-34z"
SHAPES = (
    "M-26-34h52q8 0 8 8v52q0 8-8 8h-52q-8 0-8-8v-52q0-8 8-8z",
    "M-5-42q5-5 10 0L42-5q5 5 0 10L5 42q-5 5-10 0L-42 5q-5-5 0-10z",
    polygon(6, 43),
    "M0-40q16 9 34 8C36 8 28 30 0 43-28 30-36 8-34-32q18 1 34-8z",
    "M-6-41q6-9 12 0l37 66q4 10-6 10h-74q-10 0-6-10z",
    polygon(8, 45, 32),
    "M-19-40h38v21h21v38H19v21h-38V19h-21v-38h21z",
)
_SEATS = [(DISC, False), (DISC, True), *((one, pale) for pale in (False, True) for one in SHAPES)]
HUES = (245, 25, 150, 310, 70, 195, 350, 115, 280, 48, 172, 5, 220, 95, 330, 132)
COMMON_TERRAIN = {
    "forest wood woods woodland jungle tree grove orchard": Look(
        "#7fb078", "M-6 13V7M-14 7l8-19 8 19zM8 12V8M4 8h10L8-6 4 2"
    ),
    "water sea ocean lake river pond bay lagoon stream moat": Look(
        "#86bbe0", "M-14-5q3.5-5 7 0t7 0 7 0 7 0M-14 6q3.5-5 7 0t7 0 7 0 7 0"
    ),
    "mountain peak rock cliff crag stone quarry volcano": Look(
        "#b0aaa6", "M-15 10-4-11 7 10zM3 2l5-8 8 16H7"
    ),
    "hill highland clay mesa": Look("#cfa878", "M-15 8q9-22 19 0M0 0q8-10 15 8"),
    "grass grassland plain meadow pasture prairie steppe garden park land": Look(
        "#c3dc94", "M0 8V-7M-4 8q0-7-6-11M4 8q0-7 6-11"
    ),
    "field farm wheat grain farmland": Look(
        "#ecd06f", "M0 13V-12M-7-9l7 6 7-6M-7-2l7 6 7-6M-7 5l7 6 7-6"
    ),
    "desert sand dune beach shore coast wasteland": Look(
        "#f0dca4", "M-14 6q8-11 16-2t12 0M-6 11h.1M3 12h.1M6-8h.1M-4-9h.1"
    ),
    "swamp marsh bog fen mud": Look("#9cae8c", "M-13 9h10M3 9h10M-6 4V-5M0 5V-11M6 4V-5"),
    "snow ice glacier tundra": Look("#e4f0f5", "M0-12v24M-10-6 10 6M10-6-10 6"),
    "lava fire trap danger": Look("#ec9470", "M0 12C-14 10-8-3-1-13 0-5 9-3 9 4q0 7-9 8z"),
    "city town village home house camp base castle market inn port harbour": Look(
        "#e0b9a6", "M-10 11V-2L0-12 10-2v13zM0 11V4"
    ),
    "wall ruin temple tower fort blocked": Look(
        "#a39a92", "M-13-9h26V9h-26zM-13 0h26M0-9v9M-6 0v9M6 0v9"
    ),
    "start goal finish exit end": Look("#d3bfe8", "M-7 13v-25L11-6-7 1"),
    "bonus safe star throne shrine": Look(
        "#f4d77a", "M0-12 3-4l9 .5-7 6 2.5 8.5L0 6l-7.5 5L-5 2.5l-7-6L-3-4z"
    ),
    "cave pit tunnel dungeon": Look(
        "#9a8f9f", "M-12 10V2a12 12 0 0 1 24 0v8zM-4 10V4a4 4 0 0 1 8 0v6"
    ),
    "road path street bridge trail": Look("#d6c7ae", "M-9 12-5-12M9 12 5-12M0 10V5M0-2v-5"),
    "mine gold treasure ore gem": Look("#e6c15e", "M-12-3l6-7H6l6 7L0 11zM-12-3h24"),
}
PLAIN_TERRAIN = (
    Look("#e9b9a4", "M-8 0a8 8 0 1 0 16 0A8 8 0 1 0-8 0"),
    Look("#a9cbe3", "M-9 7 0-9l9 16z"),
    Look("#bfd8a0", "M-7-7H7V7H-7z"),
    Look("#ecd78f", "M-9 0H9M0-9V9"),
    Look("#cdb7e0", "M0-10l9 10-9 10-9-10z"),
    Look("#9fd6cb", "M-9-4H9M-9 4H9"),
    Look("#e9b4cd", "M-7-7 7 7M7-7-7 7"),
    Look("#c9c3b4", "M-9 5 0-5 9 5"),
    Look("#f0c08a", "M-4-9V9M4-9V9"),
    Look("#b3bce8", "M-9 4a9 9 0 0 1 18 0z"),
    Look("#d9df9a", "M-10 4l5-8 5 8 5-8 5 8"),
    Look("#c9a98f", "M-8-8H8L-8 8H8z"),
)
NAMED_COLOURS = {
    "black": "#26292e",
    "dark": "#26292e",
    "white": "#fbf8f0",
    "light": "#fbf8f0",
    "red": "#c5302c",
    "blue": "#2660b8",
    "green": "#247a3c",
    "yellow": "#f2c832",
    "gold": "#e0ac2c",
    "orange": "#ee8a2a",
    "purple": "#7a44ad",
    "pink": "#ee93b8",
    "brown": "#7d5233",
    "grey": "#9aa0a3",
    "gray": "#9aa0a3",
    "silver": "#c4c9cd",
}


def seat_look(names: Sequence[str], seat: int) -> Look:
    """Where every seat is called by a colour, its pieces have that colour."""
    path, is_pale = _SEATS[seat % len(_SEATS)]
    named = [colour_in(name) for name in names]
    is_named = all(named) and len(set(named)) == len(named)
    colour = named[seat] if is_named else _from_oklch(0.5, 0.17, HUES[seat % len(HUES)])
    return Look(colour, path, is_pale)


def colour_in(name: str) -> str:
    """The colour that a name speaks of, or an empty string."""
    return next((NAMED_COLOURS[word] for word in _words(name) if word in NAMED_COLOURS), "")


def common_look(name: str) -> Look | None:
    for word in reversed(_words(name)):
        for names, look in COMMON_TERRAIN.items():
            if {word, word.removesuffix("s")} & set(names.split()):
                return look
    return None


def terrain_looks(names: Iterable[str], colours: Mapping[str, str]) -> dict[str, Look]:
    """No two share a colour or a motif until those run out. `colours` are the designer's."""
    looks: dict[str, Look] = {}
    plain = 0
    for name in dict.fromkeys(names):
        look = common_look(name)
        if not look or any(look.path == other.path for other in looks.values()):
            turn, at = divmod(plain, len(PLAIN_TERRAIN))
            motif = PLAIN_TERRAIN[(at + turn) % len(PLAIN_TERRAIN)].path
            look, plain = Look(PLAIN_TERRAIN[at].colour, motif), plain + 1
        own = mixed(colour_in(name), "#f3ead6", 0.55) if colour_in(name) else look.colour
        looks[name] = look._replace(colour=colours.get(name, own))
    return looks


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.lower())


def _from_oklch(lightness: float, chroma: float, hue: float) -> str:
    """Convert as CSS Color 4 does, and clip what lies outside sRGB."""
    a, b = chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))
    long = (lightness + 0.39633778 * a + 0.21580376 * b) ** 3
    medium = (lightness - 0.10556135 * a - 0.06385417 * b) ** 3
    short = (lightness - 0.08948418 * a - 1.29148555 * b) ** 3
    linear = (
        4.07674166 * long - 3.30771159 * medium + 0.23096993 * short,
        -1.26843800 * long + 2.60975740 * medium - 0.34131940 * short,
        -0.00419609 * long - 0.70341861 * medium + 1.70761470 * short,
    )
    clipped = (min(max(one, 0), 1) for one in linear)
    shares = (
        12.92 * one if one <= 0.0031308 else 1.055 * one ** (1 / 2.4) - 0.055 for one in clipped
    )
    return "#" + "".join(f"{round(255 * share):02x}" for share in shares)
