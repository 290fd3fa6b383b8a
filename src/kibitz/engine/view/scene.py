"""The parts from which a game describes its table. Every front end draws any of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum
from functools import cached_property
from itertools import repeat
from types import NoneType
from typing import Any, Literal

from kibitz.engine.components.cards import Card
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Pile
from kibitz.engine.errors import RulesError
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.card_face import HEX_COLOUR
from kibitz.engine.view.part_checks import as_text, keep_list, mistake, require_numbers
from kibitz.engine.view.pile_badges import pile_badges
from kibitz.engine.view.value_text import card_in_play, in_words, nested

_OWNERS = ("owner", "controller", "holder", "player", "seat")


class _CardsOfRecords(tuple[Any, ...]):
    """A row's cards, which remember the records that they were given as."""

    records: Sequence[Any] = ()


@dataclass(frozen=True)
class Row:
    """Cards side by side, such as a hand. None is a card face down.

    A record that has a card among its attributes is drawn as that card, with a badge for each
    true flag and each other attribute that is not at its default. `badges` gives more, as a list of
    words for each card.

    `verb` names the kind of move that is made by picking cards here. On the viewer's own
    panel, a `main` row is drawn large. With `by_position`, picking a card gives the move a number,
    which counts from 1.
    """

    label: str
    cards: Iterable[Any]
    _: KW_ONLY
    note: str = ""
    verb: str = ""
    badges: Sequence[Sequence[str]] = ()
    main: bool = False
    by_position: bool = False

    def __post_init__(self) -> None:
        as_text(self, "label", "note")
        if isinstance(self.cards, Pile) and not self.badges:
            vars(self)["badges"] = pile_badges(self.cards)
        records = records_in(self)  # It has them if this is a changed copy of another row.
        keep_list(self, "cards", object, "cards")
        if not all(map(isinstance, self.cards, repeat((Card, NoneType)))):
            records = tuple(self.cards)
        if self.badges or records:
            _separate_badges(self)
            keep_list(self, "cards", (Card, NoneType), "cards, or of records that each have a card")
        else:
            vars(self)["badges"] = ()
        if records:
            vars(self)["cards"] = cards = _CardsOfRecords(self.cards)
            cards.records = records


@dataclass(frozen=True)
class Stack:
    """A squared-up pile: how many cards, and the top one if it is face up.

    `verb` names the kind of move that is made by touching it. Players may look through its `cards`,
    if those are given. Stacks of one `group` lie together under that name, as in a market.
    """

    label: str
    count: int
    top: Card | None = None
    _: KW_ONLY
    verb: str = ""
    cards: Iterable[Card] = ()  # from the bottom to the top
    group: str = ""

    def __post_init__(self) -> None:
        as_text(self, "label", "group")
        require_numbers(self, "count")
        keep_list(self, "cards", Card, "cards")


@dataclass(frozen=True)
class Counter:
    """A labelled value: a number, an amount of money, a word."""

    label: str
    value: int | str

    def __post_init__(self) -> None:
        as_text(self, "label")
        if type(self.value) not in (int, str):
            object.__setattr__(self, "value", in_words(self.value))


@dataclass(frozen=True)
class Chart:
    """Values that each have a name, as a dict's do. They are kept as pairs of texts."""

    label: str
    entries: Mapping[Any, Any] | Sequence[tuple[Any, Any]]

    def __post_init__(self) -> None:
        as_text(self, "label")
        try:
            pairs = self.entries.items() if isinstance(self.entries, Mapping) else self.entries
            vars(self)["entries"] = tuple((nested(key), in_words(value)) for key, value in pairs)
        except (TypeError, ValueError):
            raise mistake(self, "entries", "a dict") from None


@dataclass(frozen=True)
class Chips:
    """An amount that is drawn as a heap of chips."""

    label: str
    count: int

    def __post_init__(self) -> None:
        as_text(self, "label")
        require_numbers(self, "count")


@dataclass(frozen=True)
class Dice:
    """Dice as they lie. A face is a number, a colour, a word or a symbol.

    `verb` names the kind of move that is made by touching them.
    """

    label: str
    faces: Sequence[Any]
    sides: int = 6
    _: KW_ONLY
    verb: str = ""

    def __post_init__(self) -> None:
        as_text(self, "label")
        keep_list(self, "faces", (int, str, Enum), "numbers or words")
        vars(self)["faces"] = tuple(f if type(f) is int else in_words(f) for f in self.faces)


@dataclass(frozen=True)
class Track:
    """Progress toward a limit. With `danger`, it is drawn as a gauge that nobody wants full."""

    label: str
    value: int
    limit: int
    _: KW_ONLY
    danger: bool = False

    def __post_init__(self) -> None:
        as_text(self, "label")
        require_numbers(self, "value", "limit")


@dataclass(frozen=True)
class Paper:
    """Lines of text that lie on the table, such as a bulletin."""

    label: str
    lines: Sequence[str]

    def __post_init__(self) -> None:
        as_text(self, "label")
        if isinstance(self.lines, str):
            vars(self)["lines"] = self.lines.splitlines()
        keep_list(self, "lines", object, "lines of text")
        vars(self)["lines"] = tuple(map(in_words, self.lines))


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

    def __post_init__(self) -> None:
        keep_list(self, "arrows", Arrow, "arrows")
        vars(self)["captions"] = tuple(map(in_words, self.captions))


@dataclass(frozen=True)
class Space:
    """One space of a ring. A move that names its `card` is made by touching it."""

    name: str
    card: Card | None = None
    _: KW_ONLY
    colour: str = ""  # as #rrggbb
    group: str = ""  # the colour's name, for those who can't see it
    owner: int | None = None
    chips: int = 0  # blue if above zero, red if below
    value: str = ""
    links: Sequence[int] = ()  # other spaces, by index
    note: str = ""
    barred: str = ""  # why it can't be chosen just now
    die: int | None = None  # the face of a die that lies on it
    pawns: Sequence[int] = ()  # the seat of each piece that stands on it

    def __post_init__(self) -> None:
        as_text(self, "note", "barred")
        vars(self).update(name=str(self.name), value=str(self.value))
        if self.colour and not HEX_COLOUR.fullmatch(self.colour):
            raise RulesError('a space\'s colour is written as in "#33aa77"')
        keep_list(self, "links", int, "numbers of other spaces")
        keep_list(self, "pawns", int, "seats")


@dataclass(frozen=True)
class Ring:
    """A board whose spaces run in a loop."""

    spaces: Sequence[Space]

    def __post_init__(self) -> None:
        keep_list(self, "spaces", Space, "spaces")
        if not self.spaces:
            raise RulesError("a Ring needs at least one Space")


@dataclass(frozen=True)
class Panel:
    """What lies in front of one seat. In a game that declares teams, Kibitz fills in `team`."""

    seat: int
    parts: Sequence[Row | Stack | Counter | Chart | Chips | Dice | Track]
    status: str = ""
    _: KW_ONLY
    team: str = ""

    def __post_init__(self) -> None:
        as_text(self, "status", "team")
        require_numbers(self, "seat")
        small = Row, Stack, Counter, Chart, Chips, Dice, Track
        keep_list(self, "parts", small, "rows, stacks, counters, charts, chips, dice and tracks")
        if any(isinstance(part, Row) and part.badges for part in self.parts):
            vars(self)["parts"] = tuple(_without_owner(part, self.seat) for part in self.parts)


Part = (
    Row | Stack | Counter | Chart | Chips | Dice | Track | Paper | World | Ring | BoardView | Panel
)


Notes = Mapping[str, str]
Marks = Mapping[str, Mapping[Card, str]]


@dataclass(frozen=True, init=False)
class Scene:
    """The table as one viewer sees it.

    Three dicts describe moves, each by its text. `notes` say what a move would do, `warnings` say
    what a player must not miss, and `marks` put a word or a number on each card or space that it
    would touch. Each may be a function that gives the dict, and is then called only if the viewer
    has a move to make. `asking` is the card whose effect is waiting for a choice.
    """

    parts: Sequence[Part]
    notes: Notes
    marks: Marks
    warnings: Notes
    asking: Card | None

    def __init__(
        self,
        parts: Sequence[Part],
        *,
        notes: Notes | Callable[[], Notes] | None = None,
        marks: Marks | Callable[[], Marks] | None = None,
        warnings: Notes | Callable[[], Notes] | None = None,
        asking: Card | None = None,
    ) -> None:
        vars(self).update(parts=parts, notes=_later(notes), marks=_later(marks))
        vars(self).update(warnings=_later(warnings), asking=asking)
        if not isinstance(asking, Card | None):
            raise RulesError("the `asking` of a Scene must be a card, or None")
        keep_list(self, "parts", Part, "the parts in kibitz.scene")


def for_viewer(
    scene: Scene, asked: Mapping[str, str], named: Callable[[str], str], asking: Card | None
) -> Scene:
    """A designer's scene, made ready for the front ends.

    `asked` has the help of each legal move or clause, by its text. Only those are described, and
    each gets a note. A note ends with its move's warning, so that every front end gives both.
    """
    noted, marked, warned = (
        (dict(scene.notes), dict(scene.marks), dict(scene.warnings)) if asked else ({}, {}, {})
    )
    notes = {text: str(noted.get(text, about)) for text, about in asked.items()}
    marks = {text: marked[text] for text in asked if text in marked}
    warnings = {text: str(warned[text]) for text in asked if warned.get(text)}
    for text, warning in warnings.items():
        notes[text] = f"{notes[text]} {warning}".lstrip()
    parts = [
        replace(part, lines=list(map(named, part.lines))) if isinstance(part, Paper) else part
        for part in scene.parts
    ]
    return Scene(parts, notes=notes, marks=marks, warnings=warnings, asking=scene.asking or asking)


def _later(given: object) -> object:
    return {} if given is None else _Later(given) if callable(given) else given


class _Later(Mapping[str, Any]):
    def __init__(self, make: Callable[[], Mapping[str, Any]]) -> None:
        self._make = make

    @cached_property
    def _made(self) -> Mapping[str, Any]:
        return self._make()

    def __getitem__(self, key: str) -> Any:
        return self._made[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)


def cards_in(scene: Scene, viewer: int | None) -> list[Card]:
    """The face-up cards: the viewer's, those in the middle or on a board, and the others'."""
    panels = [part for part in scene.parts if isinstance(part, Panel)]
    mine = [part for panel in panels if panel.seat == viewer for part in panel.parts]
    theirs = [part for panel in panels if panel.seat != viewer for part in panel.parts]
    boards = (part for part in scene.parts if isinstance(part, BoardView))
    tiles = (token.card for board in boards for lying in board.tokens.values() for token in lying)
    return [*face_up((*mine, *scene.parts)), *filter(None, tiles), *face_up(theirs)]


def records_in(row: Row) -> Sequence[Any]:
    """What each of a row's cards was given as. It is empty if they were all plain cards."""
    return row.cards.records if isinstance(row.cards, _CardsOfRecords) else ()


def face_up(parts: Iterable[Part]) -> list[Card]:
    places = (part for part in parts if isinstance(part, Row | Stack))
    lying = (place.cards if isinstance(place, Row) else [place.top] for place in places)
    return [card for cards in lying for card in cards if card]


def _separate_badges(row: Row) -> None:
    """Leave only cards in a row's `cards`, and put all that is said about each in its `badges`."""
    items = list(row.cards)
    keep_list(row, "badges", (list, tuple), "lists of words, with one list for each card")
    if len(row.badges) not in (0, len(items)):
        raise mistake(row, "badges", "a list of lists of words, with one list for each card")
    cards, badges = [], []
    for item, given in zip(items, row.badges or repeat(()), strict=False):
        card, own = card_in_play(item) or (item, ())
        cards.append(card)
        badges.append((*map(in_words, given), *own))
    vars(row).update(cards=cards, badges=tuple(badges) if any(badges) else ())


def _without_owner(part: Any, seat: int) -> Any:
    """No badge need say that a card belongs to the seat in front of which it lies."""
    if not (isinstance(part, Row) and records_in(part)):
        return part
    obvious = {f"{name} {Seat(seat)}" for name in _OWNERS}
    return replace(part, badges=[[b for b in own if b not in obvious] for own in part.badges])
