"""What a designer says about the look of their cards. `engine/view/card_design.py` follows it."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.errors import RulesError
from kibitz.util.colours import colour_named
from kibitz.util.icons import find_icon, icon_names
from kibitz.util.text import listed, quoted, suggestion

CARD_SIZES = {  # in millimetres
    "poker": (63.5, 88.9),
    "bridge": (57.15, 88.9),
    "mini": (44.45, 63.5),
    "tarot": (69.85, 120.65),
    "square": (63.5, 63.5),
}
ICON_NAME = r"[^\W_][\w-]*"
_SHORTEST_SIDE, _LONGEST_SIDE = 25, 190
_PICTURE_FILE = re.compile(
    r"(?!\w+://).+\.(png|jpe?g|webp|gif|svg|bmp|tiff?|avif|heic|psd|pdf)", re.IGNORECASE
)

Names = str | Sequence[str]


def names_picture(value: object) -> bool:
    """Whether it looks like a picture's file, even of a kind that can't be shown."""
    return isinstance(value, str) and bool(_PICTURE_FILE.fullmatch(value))


@dataclass(frozen=True)
class CardBox:
    """A place on a template where one attribute, or the card's `name`, is printed.

    It is measured in millimetres from the card's top left corner. `size` is the text's largest
    size, in points. `label` is printed before the value, and `fill` is a colour to put behind it.
    """

    attribute: str
    x: float
    y: float
    width: float
    height: float
    _: KW_ONLY
    size: float = 11
    align: Literal["left", "center", "right"] = "center"
    valign: Literal["top", "middle", "bottom"] = "middle"
    colour: str = "black"
    fill: str = ""
    bold: bool = False
    label: str = ""

    def __post_init__(self) -> None:
        for name in ("attribute", "label"):
            _require(self, name, isinstance(getattr(self, name), str), "text")
        for name in ("x", "y"):
            _require(self, name, _is_between(getattr(self, name), 0), "0 or more millimetres")
        for name in ("width", "height"):
            _require(self, name, _is_between(getattr(self, name), 1), "1 or more millimetres")
        _require(self, "size", _is_between(self.size, 4), f"from 4 to {_LONGEST_SIDE} points")
        _require_choice(self, "align", ("left", "center", "right"))
        _require_choice(self, "valign", ("top", "middle", "bottom"))
        _require(self, "colour", _is_colour(self.colour), 'a colour, such as "navy" or "#336699"')
        is_fill = self.fill == "" or _is_colour(self.fill)
        _require(self, "fill", is_fill, 'a colour, such as "white" or "#336699"')


@dataclass(frozen=True, eq=False)
class CardLayout:
    """How some of a game's cards look, or all of them if `cards` is left out.

    Give one, or a list, as `card_layout` on the game's class line. What a layout leaves out is
    taken from those before it in the list, or else chosen by Kibitz.
    """

    cards: Iterable[Card] | None = None
    _: KW_ONLY
    cost: str | None = None  # These seven name attributes.
    type: Names | None = None
    badges: Names | Mapping[str, str] | None = None  # A dict gives each its label.
    text: Names | None = None
    art: str | None = None
    colour: str | None = None
    hidden: Names | None = None
    icons: Mapping[str, str] | None = None  # for each name, a picture or one of Lucide's names
    size: str | tuple[float, float] | None = None
    back: str | tuple[str, str] | None = None  # a picture, or a colour and a word
    piles: Names | None = None  # the fields whose face-down cards show this back on a screen
    frame: str | None = None  # a picture that fills the card, behind the boxes
    boxes: Sequence[CardBox] | None = None
    origin: tuple[str, int] = field(init=False, repr=False)  # the file and line that made it

    def __post_init__(self) -> None:
        caller: Any = inspect.currentframe()
        caller = caller.f_back.f_back
        own = vars(self)
        own["origin"] = caller.f_code.co_filename, caller.f_lineno
        if self.cards is not None:
            cards: Any = [self.cards] if isinstance(self.cards, Card) else self.cards
            _require(self, "cards", isinstance(cards, Iterable), "some of the game's cards")
            own["cards"] = Cards(cards)
        for name in ("cost", "art", "colour"):
            _require(self, name, isinstance(own[name], str | None), "the name of one attribute")
        for name in ("type", "badges", "text", "hidden", "piles"):
            own[name] = _checked_names(self, name)
        for name in ("icons", "size", "back", "boxes"):
            if own[name] is not None:
                own[name] = getattr(self, f"_checked_{name}")(own[name])
        is_frame = self.frame in (None, "") or names_picture(self.frame)
        _require(self, "frame", is_frame, 'a picture\'s file, such as "frame.png"')
        if self.piles and not self.back:
            raise RulesError("a layout's `piles` says where its `back` is shown, so give it one")

    def _checked_icons(self, icons: Any) -> dict[str, str]:
        is_dict = isinstance(icons, Mapping) and _are_texts([*icons, *icons.values()])
        _require(self, "icons", is_dict, 'a dict, such as {"coin": "icons/coin.png"}')
        for name, source in icons.items():
            if not re.fullmatch(ICON_NAME, name):
                raise RulesError(f"an icon's name is one word with no braces, not {quoted(name)}")
            if not (names_picture(source) or find_icon(source)):
                raise RulesError(
                    f"the icon {quoted(source)} is neither a picture's file nor one of Lucide's "
                    f"icons.{suggestion(source, icon_names())}"
                )
        return dict(icons)

    def _checked_size(self, size: Any) -> tuple[float, float]:
        if isinstance(size, str) and size in CARD_SIZES:
            return CARD_SIZES[size]
        is_size = _is_pair(size) and all(_is_between(side, _SHORTEST_SIDE) for side in size)
        sides = f"a width and a height from {_SHORTEST_SIDE} to {_LONGEST_SIDE} mm"
        _require(self, "size", is_size, listed([*map(quoted, CARD_SIZES), sides], "or"))
        return float(size[0]), float(size[1])

    def _checked_back(self, back: Any) -> str | tuple[str, str]:
        if names_picture(back):
            return str(back)
        is_worded = _is_pair(back) and _are_texts(back) and _is_colour(back[0])
        wanted = 'a picture\'s file, or a colour and a word, such as ("navy", "Event")'
        _require(self, "back", is_worded, wanted)
        return back[0], back[1]

    def _checked_boxes(self, boxes: Any) -> tuple[CardBox, ...]:
        are_boxes = isinstance(boxes, list | tuple) and all(type(b) is CardBox for b in boxes)
        _require(self, "boxes", are_boxes, "a list of CardBox")
        return tuple(boxes)


def _checked_names(layout: CardLayout, setting: str) -> tuple[str, ...] | dict[str, str] | None:
    given = getattr(layout, setting)
    if given is None:
        return None
    if isinstance(given, str):
        return (given,) if given else ()
    if setting == "badges" and isinstance(given, Mapping):
        _require(layout, setting, _are_texts([*given, *given.values()]), "names with their labels")
        return dict(given)
    is_list = isinstance(given, list | tuple) and _are_texts(given)
    _require(layout, setting, is_list, "a name or a list of names")
    return tuple(given)


def _require(owner: object, setting: str, is_right: bool, wanted: str) -> None:
    if not is_right:
        given = quoted(getattr(owner, setting))
        raise RulesError(f"a {type(owner).__name__}'s `{setting}` is {wanted}, not {given}")


def _require_choice(box: CardBox, setting: str, choices: tuple[str, ...]) -> None:
    _require(box, setting, getattr(box, setting) in choices, listed(map(quoted, choices), "or"))


def _is_between(number: Any, least: float) -> bool:
    return type(number) in (int, float) and least <= number <= _LONGEST_SIDE


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2


def _are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _is_colour(word: object) -> bool:
    return isinstance(word, str) and bool(colour_named(word))
