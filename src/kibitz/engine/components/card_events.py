"""What happens to cards, in full. Piles write these entries; `memory` reads them for one seat."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kibitz.engine.components.cards import Card, Cards

BOX = 0  # the place of the cards that are not in play


class ZoneInfo(NamedTuple):
    """A pile or a hand, as far as seeing goes."""

    number: int
    ordered: bool
    public: bool
    owner: int | None

    def open_to(self, viewer: int | None) -> bool:
        return self.public or (viewer is not None and viewer == self.owner)


class Dealt(NamedTuple):
    """Cards went one by one from the top of a pile."""

    source: ZoneInfo
    target: ZoneInfo
    cards: list[Card]
    face_up: bool


class Picked(NamedTuple):
    """Chosen cards went, in this order. `at` gives where they lay."""

    source: ZoneInfo
    target: ZoneInfo
    cards: list[Card]
    face_up: bool
    at: list[int]
    by_place: bool  # whether everyone saw where they lay, as in a deal
    by_lot: bool  # whether chance may have decided their order


class MovedAll(NamedTuple):
    """Every card of a place went, together."""

    source: ZoneInfo
    target: ZoneInfo
    cards: list[Card]
    face_up: bool


class Shuffled(NamedTuple):
    place: ZoneInfo
    cards: list[Card]


class Shown(NamedTuple):
    """Cards were shown where they lie, to one seat or to all. `at` gives their positions."""

    place: ZoneInfo
    cards: list[Card]
    at: list[int]
    to: int | None


class ShownAbsent(NamedTuple):
    """Everyone learned that a place holds none of these cards."""

    place: ZoneInfo
    cards: Cards


class Stated(NamedTuple):
    """A stated position put these cards here. Whoever can't see them knows only `could_be`."""

    place: ZoneInfo
    cards: list[Card]
    could_be: Cards


class UnseenBegan(NamedTuple):
    """All eyes but those of the seat `by` were shut, and this place could be touched."""

    place: ZoneInfo
    by: int | None


class UnseenEnded(NamedTuple):
    """The eyes were opened again, on a place that now holds so many cards."""

    place: ZoneInfo
    size: int
    by: int | None


CardEvent = (
    Dealt | Picked | MovedAll | Shuffled | Shown | ShownAbsent | Stated | UnseenBegan | UnseenEnded
)


class CardEventLog(list[CardEvent]):
    """A list that is only added to. A fork of it starts empty, and shares the events before it."""

    __slots__ = ("parent", "start")

    def __init__(self, parent: CardEventLog | None = None) -> None:
        self.parent = parent
        self.start: int = 0 if parent is None else parent.total

    def __deepcopy__(self, memo: object) -> CardEventLog:
        return CardEventLog(self)

    @property
    def total(self) -> int:
        """How many events there have been, those before the fork included."""
        return self.start + len(self)

    def since(self, first: int) -> list[CardEvent]:
        """Every event from this number on, those before the fork included."""
        parts, end = [], self.total
        log: CardEventLog | None = self
        while log is not None and end > first:
            parts.append(log[max(first - log.start, 0) : end - log.start])
            end, log = log.start, log.parent
        return [event for part in reversed(parts) for event in part]


def watched_by(viewer: int | None, journal: Iterable[CardEvent]) -> Iterator[CardEvent]:
    """The entries but for what happened while the viewer's eyes were shut."""
    shut = False
    for entry in journal:
        if isinstance(entry, UnseenBegan | UnseenEnded):
            if viewer is None or viewer != entry.by:
                shut = isinstance(entry, UnseenBegan)
                yield entry
        elif not shut:
            yield entry


def face_down(journal: Iterable[CardEvent]) -> Iterator[CardEvent]:
    """The entries as if every place but the box were hidden, and nothing were shown."""

    def hidden(place: ZoneInfo) -> ZoneInfo:
        return place._replace(public=place.number == BOX, owner=None)

    for entry in journal:
        if isinstance(entry, Dealt | Picked | MovedAll):
            source, target = hidden(entry.source), hidden(entry.target)
            yield entry._replace(source=source, target=target, face_up=False)
        elif not isinstance(entry, Shown):
            yield entry._replace(place=hidden(entry.place))
