"""A log of all that happens to cards. Zones write it, and a `CardTracker` reads it for one seat."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import ALL_VIEWERS, is_among

BOX = 0  # the number of the zone for cards that are not in play


class ZoneInfo(NamedTuple):
    """Which pile or hand this is, and who can see into it."""

    number: int
    ordered: bool
    viewers: int  # seats, as bits
    owner: int | None  # the seat whose part of a private field it is

    @property
    def public(self) -> bool:
        return self.viewers == ALL_VIEWERS

    @property
    def faces_outwards(self) -> bool:
        """Whether it is a pile that its own seat can't see, and so must play by position."""
        return self.ordered and self.owner is not None and not self.open_to(self.owner)

    def open_to(self, viewer: int | None) -> bool:
        return is_among(viewer, self.viewers)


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
    """Every card of a zone went, together."""

    source: ZoneInfo
    target: ZoneInfo
    cards: list[Card]
    face_up: bool


class Tucked(NamedTuple):
    """The cards that have just arrived on top of a pile went under it, in the same order."""

    zone: ZoneInfo
    cards: list[Card]


class Shuffled(NamedTuple):
    zone: ZoneInfo
    cards: list[Card]


class Shown(NamedTuple):
    """Cards were shown where they lie, to one seat or to all. `at` gives their positions."""

    zone: ZoneInfo
    cards: list[Card]
    at: list[int]
    to: int | None


class ShownAbsent(NamedTuple):
    """Everyone learned that a zone holds none of these cards."""

    zone: ZoneInfo
    cards: Cards


class ShownWhich(NamedTuple):
    """Everyone learned which cards of a pile are among `cards`. It has a flag for each position."""

    zone: ZoneInfo
    cards: Cards
    matches: list[bool]


class Stated(NamedTuple):
    """A stated position put these cards here. Whoever can't see them knows only `could_be`."""

    zone: ZoneInfo
    cards: list[Card]
    could_be: Cards


class UnseenBegan(NamedTuple):
    """An `unseen` block began on this zone. Only the seat `by` sees what happens in it."""

    zone: ZoneInfo
    by: int | None


class UnseenEnded(NamedTuple):
    """An `unseen` block ended, and left `size` cards in this zone."""

    zone: ZoneInfo
    size: int
    by: int | None


CardEvent = (
    Dealt
    | Picked
    | MovedAll
    | Tucked
    | Shuffled
    | Shown
    | ShownAbsent
    | ShownWhich
    | Stated
    | UnseenBegan
    | UnseenEnded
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


def events_seen_by(viewer: int | None, events: Iterable[CardEvent]) -> Iterator[CardEvent]:
    """Leave out the events inside each `unseen` block that the viewer did not see."""
    is_unseen = False
    for event in events:
        if isinstance(event, UnseenBegan | UnseenEnded):
            if viewer is None or viewer != event.by:
                is_unseen = isinstance(event, UnseenBegan)
                yield event
        elif not is_unseen:
            yield event


def face_down(events: Iterable[CardEvent]) -> Iterator[CardEvent]:
    """Rewrite events as if every zone but the box were hidden, and nothing were shown."""

    def hidden(zone: ZoneInfo) -> ZoneInfo:
        return zone._replace(viewers=ALL_VIEWERS if zone.number == BOX else 0, owner=None)

    for event in events:
        if isinstance(event, Dealt | Picked | MovedAll):
            source, target = hidden(event.source), hidden(event.target)
            yield event._replace(source=source, target=target, face_up=False)
        elif not isinstance(event, Shown | ShownWhich):
            yield event._replace(zone=hidden(event.zone))
