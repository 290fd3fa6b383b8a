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
    ShownWhich,
    Shuffled,
    Stated,
    Tucked,
    UnseenBegan,
    UnseenEnded,
)
from kibitz.engine.components.cards import Card
from kibitz.engine.components.seats import ALL_VIEWERS
from kibitz.engine.model.moves import Move

EVERYONE = ALL_VIEWERS  # an audience, as bits
CLUED_POSITIONS = 8  # A trail follows clues about this many cards of a pile that faces outwards.
EVERY_POSITION = (1 << CLUED_POSITIONS) - 1
_MIXING = Dealt, Picked, MovedAll, Shuffled


class SightingKind(IntEnum):
    MOVED = 0
    MOVED_ALL = 1
    SHOWN = 2
    DISTURBED = 3  # Only the audience still knows what the zone holds.
    # These two are about a pile that faces outwards. They have positions, as bits, for a target.
    CLUED = 4  # These positions match the cards. Above them are the bits of all that hold a card.
    VACATED = 5  # The cards at these positions have left, or have been mixed up.
    # This one is about such a pile too. Its target is a number of cards.
    TUCKED = 6  # So many cards went under the rest.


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
    moves: tuple[tuple[int, tuple[Move, ...]], ...]  # each mover, and the clauses that are known
    values: tuple[object, ...]
    sightings: tuple[Sighting, ...]


def step_seen_by(viewer: int, milestone: Milestone, events: Iterable[CardEvent]) -> TrailStep:
    moves = tuple(
        (seat, tuple(one for one in move.clauses if _is_noted(one, is_own=seat == viewer)))
        for seat, move in milestone.moves
    )
    return TrailStep(moves, milestone.values, tuple(_sightings(1 << viewer, events)))


def _is_noted(clause: Move, *, is_own: bool) -> bool:
    """A seat also keeps its own answers to choices, which an effect may not have acted on yet."""
    return clause.type.announced or (is_own and clause.type.is_built_in)


def _sightings(viewer: int, events: Iterable[CardEvent]) -> Iterator[Sighting]:
    watching = EVERYONE  # the seats whose eyes are open
    for event in events:
        if watching == EVERYONE and event[0].faces_outwards:
            yield from _position_sightings(event)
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
            if audience & viewer & ~event.zone.viewers or audience == EVERYONE:
                yield Sighting(SightingKind.SHOWN, event.zone.number, 0, audience, event.cards)
        elif isinstance(event, Dealt | Picked | MovedAll) and event.cards:
            source, target = event.source, event.target
            kind = SightingKind.MOVED_ALL if isinstance(event, MovedAll) else SightingKind.MOVED
            audience = EVERYONE if event.face_up else source.viewers | target.viewers
            seen = (audience & watching, event.cards) if audience & viewer else (0, ())
            yield Sighting(kind, source.number, target.number, *seen)


def _position_sightings(event: CardEvent) -> Iterator[Sighting]:
    zone = event[0].number
    if isinstance(event, ShownWhich):
        at = _positions(index for index, match in enumerate(event.matches) if match)
        at |= _positions(range(len(event.matches))) << CLUED_POSITIONS
        yield Sighting(SightingKind.CLUED, zone, at, EVERYONE, list(event.cards))
    elif isinstance(event, Tucked):
        yield Sighting(SightingKind.TUCKED, zone, len(event.cards), EVERYONE, ())
    elif isinstance(event, Picked) and event.by_place:
        yield Sighting(SightingKind.VACATED, zone, _positions(event.at), EVERYONE, ())
    elif isinstance(event, Stated | UnseenBegan) or (isinstance(event, _MIXING) and event.cards):
        yield Sighting(SightingKind.VACATED, zone, EVERY_POSITION, EVERYONE, ())


def _positions(at: Iterable[int]) -> int:
    return sum(1 << index for index in at) & EVERY_POSITION


def _bit(seat: int | None) -> int:
    return 0 if seat is None else 1 << seat
