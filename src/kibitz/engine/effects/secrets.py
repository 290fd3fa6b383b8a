"""Who knows the value of each variable that a coroutine keeps across an `await`.

A variable that everyone can work out has no `Secret`. Any other has one, which says who knows it,
and what a bot that doesn't may put in its place.
"""

from __future__ import annotations

import functools
import operator
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kibitz.engine.components.card_events import (
    CardEvent,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    Tucked,
    UnseenBegan,
    UnseenEnded,
    events_seen_by,
)
from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import ALL_VIEWERS, is_among

_DEEPEST = 6  # A longer chain of sources is cut, and keeps the audience that it then has.


class Whereabouts(NamedTuple):
    audience: int = 0  # the seats that know the value itself, as bits
    zone: int | None = None  # where its card lies, if everyone knows that
    # Its index there, less the number of cards that had by then gone under that pile. So it stays
    # right when more do.
    position: int | None = None

    def index_now(self, tucked: Mapping[int, int]) -> int | None:
        """Its card's index in the pile, if that is known. `tucked` is the zone set's."""
        if self.zone is None or self.position is None:
            return None
        return self.position + tucked.get(self.zone, 0)


@dataclass(frozen=True, eq=False)
class Secret:
    first: Whereabouts = field(default_factory=Whereabouts)
    sources: tuple[Secret, ...] = ()  # Whoever knows all of these knows it too.
    zones: frozenset[int] = frozenset()  # the zones whose cards it was worked out from
    card: Card | None = None
    possible: tuple[Any, ...] = ()  # It is one of these, for whoever knows `basis`.
    basis: Secret | None = None
    parts: tuple[Secret | None, ...] = ()  # one for each item, if it is some cards or a dict
    count: Secret | None = None  # the number of those items, unless everyone knows it
    depth: int = 0


class Knowledge:
    """What has come to be known of a game's secrets. A secret itself never changes."""

    def __init__(self) -> None:
        self._changed: weakref.WeakKeyDictionary[Secret, Whereabouts] = weakref.WeakKeyDictionary()

    def copy(self) -> Knowledge:
        duplicate = Knowledge()
        duplicate._changed = self._changed.copy()
        return duplicate

    def whereabouts(self, secret: Secret) -> Whereabouts:
        return self._changed.get(secret, secret.first)

    def audience(self, secret: Secret | None) -> int:
        if secret is None:
            return ALL_VIEWERS
        bits = self.whereabouts(secret).audience
        for group in (secret.sources, secret.parts and (*secret.parts, secret.count)):
            if group and bits != ALL_VIEWERS:
                bits |= functools.reduce(operator.and_, map(self.audience, group))
        return bits

    def knows(self, seat: int | None, secret: Secret | None) -> bool:
        return is_among(seat, self.audience(secret))

    def reveal(self, secret: Secret | None, audience: int) -> None:
        if secret is not None:
            now = self.whereabouts(secret)
            self._changed[secret] = now._replace(audience=now.audience | audience)
            for part in (*secret.parts, secret.count):
                self.reveal(part, audience)

    def unknown(self, secrets: Iterable[Secret | None]) -> tuple[Secret, ...]:
        return tuple(
            one for one in dict.fromkeys(secrets) if one and self.audience(one) != ALL_VIEWERS
        )

    def derived(self, sources: Iterable[Secret | None], **more: Any) -> Secret | None:
        """The secret of a value that is worked out from these, if any of them is still one."""
        if not (unknown := self.unknown(sources)):
            return None
        zones = frozenset[int]().union(*(one.zones for one in unknown))
        depth = 1 + max(one.depth for one in unknown)
        if depth > _DEEPEST:
            known = functools.reduce(operator.and_, map(self.audience, unknown))
            unknown, depth = (Secret(Whereabouts(known), zones=zones),), 1
        return Secret(sources=unknown, zones=zones, depth=depth, **more)

    def follow(
        self,
        secrets: Iterable[Secret | None],
        events: Sequence[CardEvent],
        tucked: Mapping[int, int],
    ) -> None:
        """Take it that each of these cards that the events name is the one that the secret has."""
        runs: dict[Whereabouts, list[Secret]] = {}  # of cards that went under a pile together
        for secret in self.unknown(secrets):
            cards = [one for one in secret.parts or (secret,) if one and one.card]
            moved: set[Secret] = set()
            for event, sightings in _sightings(events, tucked):
                for one in cards:
                    if found := next((pair for pair in sightings if pair[0] == one.card), None):
                        sightings.remove(found)
                        moved.add(one)
                        audience = self.whereabouts(one).audience | found[1].audience
                        where = found[1]
                        if isinstance(event, Tucked):
                            where = _in_run(one, runs.setdefault(where, []), where, event)
                        self._changed[one] = where._replace(audience=audience)
            if secret.count and len(moved) == len(secret.parts):
                self.reveal(secret.count, ALL_VIEWERS)


def _in_run(secret: Secret, run: list[Secret], lowest: Whereabouts, event: Tucked) -> Whereabouts:
    """Lay cards under a pile in the order of their variables, as the true order may be secret."""
    assert lowest.position is not None
    if secret not in run:
        run.append(secret)
    return lowest._replace(position=lowest.position + min(run.index(secret), len(event.cards) - 1))


def _sightings(
    events: Sequence[CardEvent], tucked: Mapping[int, int]
) -> Iterator[tuple[CardEvent, list[tuple[Card, Whereabouts]]]]:
    """The cards of each event, with who saw them and where they then lay."""
    watching, so_far = ALL_VIEWERS, dict(tucked)
    for event in events_seen_by(None, events) if tucked else ():
        if isinstance(event, Tucked):
            so_far[event.zone.number] -= len(event.cards)
    for event in events:
        if isinstance(event, UnseenBegan | UnseenEnded):
            by = 0 if event.by is None else 1 << event.by
            watching = by if isinstance(event, UnseenBegan) else ALL_VIEWERS
        elif isinstance(event, Shown):
            audience = (ALL_VIEWERS if event.to is None else 1 << event.to) & watching
            zone = event.zone.number if watching == ALL_VIEWERS else None
            has_places = event.zone.ordered and zone is not None
            below = so_far.get(event.zone.number, 0)
            yield (
                event,
                [
                    (card, Whereabouts(audience, zone, position - below if has_places else None))
                    for card, position in zip(event.cards, event.at, strict=True)
                ],
            )
        elif isinstance(event, Tucked) and watching == ALL_VIEWERS:
            so_far[event.zone.number] += len(event.cards)
            lowest = Whereabouts(0, event.zone.number, -so_far[event.zone.number])
            yield event, [(card, lowest) for card in event.cards]
        elif isinstance(event, Dealt | Picked | MovedAll):
            seen = ALL_VIEWERS if event.face_up else event.source.viewers | event.target.viewers
            zone = event.target.number if watching == ALL_VIEWERS else None
            yield event, [(card, Whereabouts(seen & watching, zone)) for card in event.cards]


def cards_in(value: object) -> list[Card]:
    """The cards of a list or a set that has nothing else in it."""
    if not isinstance(value, list | tuple | Cards):
        return []
    return list(value) if all(isinstance(item, Card) for item in value) else []
