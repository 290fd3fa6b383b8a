"""A game's trail: what one seat noticed between each decision and the next. Bots learn from it.

It is made only of what the seat could see at the time, so it needs no declaration to be safe.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from kibitz.engine.components.card_events import (
    CardEvent,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    Stated,
    UnseenBegan,
    UnseenEnded,
    ZoneInfo,
)
from kibitz.engine.components.cards import Card
from kibitz.engine.model.moves import Move

EVERYONE = -1  # an audience, as bits


class SightingKind(IntEnum):
    MOVED = 0
    MOVED_ALL = 1
    SHOWN = 2
    DISTURBED = 3  # Only the audience still knows what the zone holds.


class Sighting(NamedTuple):
    """Something that happened to cards. A seat that did not see them is given no audience."""

    kind: SightingKind
    source: int  # a zone's number
    target: int
    audience: int  # the seats that saw the cards, as bits
    cards: Sequence[Card]


class Milestone(NamedTuple):
    """What the state keeps of each decision, secrets included, to make trails from."""

    moves: tuple[tuple[int, Move], ...]  # the moves that led to it, with their seats
    values: tuple[object, ...]  # of the fields in `GameSpec.tracked_fields`
    events: int  # how many card events there had been


class TrailStep(NamedTuple):
    moves: tuple[tuple[int, tuple[Move, ...]], ...]  # each mover, and its announced clauses
    values: tuple[object, ...]
    sightings: tuple[Sighting, ...]


def step_seen_by(viewer: int, milestone: Milestone, events: Iterable[CardEvent]) -> TrailStep:
    moves = tuple(
        (seat, tuple(clause for clause in move.clauses if clause.type.announced))
        for seat, move in milestone.moves
    )
    return TrailStep(moves, milestone.values, tuple(_sightings(1 << viewer, events)))


def _sightings(viewer: int, events: Iterable[CardEvent]) -> Iterator[Sighting]:
    watching = EVERYONE  # the seats whose eyes are open
    for event in events:
        if isinstance(event, UnseenBegan):
            watching = _bit(event.by)
            yield Sighting(SightingKind.DISTURBED, event.zone.number, 0, watching & viewer, ())
        elif isinstance(event, UnseenEnded):
            watching = EVERYONE
        elif not watching & viewer:
            continue
        elif isinstance(event, Stated):
            yield Sighting(SightingKind.DISTURBED, event.zone.number, 0, 0, ())
        elif isinstance(event, Shown):
            audience = watching & (EVERYONE if event.to is None else _bit(event.to))
            if audience & viewer & ~viewers_of(event.zone) or audience == EVERYONE:
                yield Sighting(SightingKind.SHOWN, event.zone.number, 0, audience, event.cards)
        elif isinstance(event, Dealt | Picked | MovedAll) and event.cards:
            source, target = event.source, event.target
            kind = SightingKind.MOVED_ALL if isinstance(event, MovedAll) else SightingKind.MOVED
            audience = EVERYONE if event.face_up else viewers_of(source) | viewers_of(target)
            seen = (audience & watching, event.cards) if audience & viewer else (0, ())
            yield Sighting(kind, source.number, target.number, *seen)


def viewers_of(zone: ZoneInfo) -> int:
    """The seats that can see into a zone, as bits."""
    return EVERYONE if zone.public else _bit(zone.owner)


def _bit(seat: int | None) -> int:
    return 0 if seat is None else 1 << seat
