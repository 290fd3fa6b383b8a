"""The parts from which a game describes its table. Every front end draws any of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from kibitz.engine.cards import Card


@dataclass(frozen=True)
class Row:
    """Cards side by side, such as a hand. None is a card face down.

    `verb` names the kind of move that is made by picking cards here.
    """

    label: str
    cards: Iterable[Card | None]
    note: str = ""
    verb: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", tuple(self.cards))


@dataclass(frozen=True)
class Stack:
    """A squared-up pile: how many cards, and the top one if it is face up.

    `verb` names the kind of move that is made by touching it.
    """

    label: str
    count: int
    top: Card | None = None
    verb: str = ""


@dataclass(frozen=True)
class Counter:
    """A labelled value: a number, an amount of money, a word."""

    label: str
    value: int | str


@dataclass(frozen=True)
class Chips:
    """An amount that is drawn as a heap of chips."""

    label: str
    count: int


@dataclass(frozen=True)
class Dice:
    """Dice as they lie. `verb` names the kind of move that is made by touching them."""

    label: str
    faces: Sequence[int]
    sides: int = 6
    verb: str = ""


@dataclass(frozen=True)
class Track:
    """Progress toward a limit. With `danger`, it is drawn as a gauge that nobody wants full."""

    label: str
    value: int
    limit: int
    danger: bool = False


@dataclass(frozen=True)
class Paper:
    """Lines of text that lie on the table, such as a bulletin."""

    label: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Arrow:
    """Something that one seat did to another."""

    source: int
    target: int
    label: str
    tone: Literal["hostile", "friendly", "neutral"] = "neutral"


@dataclass(frozen=True)
class World:
    """The seats as places on a map. A move that names a seat is made by touching its place."""

    arrows: Sequence[Arrow] = ()
    captions: Sequence[str] = ()  # one for each seat


@dataclass(frozen=True)
class Space:
    """One space of a ring. A move that names its `card` is made by touching it."""

    name: str
    card: Card | None = None
    colour: str = ""  # as #rrggbb
    group: str = ""  # the colour's name, for those who can't see it
    owner: int | None = None
    chips: int = 0  # blue if above zero, red if below
    value: str = ""
    links: Sequence[int] = ()  # other spaces, by index
    note: str = ""
    die: int | None = None  # the face of a die that lies on it


@dataclass(frozen=True)
class Ring:
    """A board whose spaces run in a loop."""

    spaces: Sequence[Space]


@dataclass(frozen=True)
class Panel:
    """What lies in front of one seat."""

    seat: int
    parts: Sequence[Row | Stack | Counter | Chips | Dice | Track]
    status: str = ""


Part = Row | Stack | Counter | Chips | Dice | Track | Paper | World | Ring | Panel


@dataclass(frozen=True)
class Scene:
    """The table as one viewer sees it.

    For a move, given as text, `notes` say what it would do, and `marks` put a word or a number
    on each card or space that it would touch.
    """

    parts: Sequence[Part]
    notes: Mapping[str, str] = field(default_factory=dict)
    marks: Mapping[str, Mapping[Card, str]] = field(default_factory=dict)
