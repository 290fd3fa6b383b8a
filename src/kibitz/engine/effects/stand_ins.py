"""What a seat is given in place of a saved variable that it doesn't know."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Card, Cards, contents
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.zones import ZoneSet
from kibitz.engine.effects.frames import Frame
from kibitz.engine.effects.secrets import Knowledge, Secret


class UnknownCard(NamedTuple):
    """Whichever card is dealt to one of the unknown places, counted through the view's zones."""

    number: int


class OneOf(NamedTuple):
    """Any of these values. With none, nothing at all is known of it."""

    values: tuple[Any, ...] = ()


class SomeCards(NamedTuple):
    items: tuple[Card | UnknownCard | OneOf, ...]
    is_set: bool  # whether they are `Cards`, and not a list


class BySeat(NamedTuple):
    """A dict of what each seat chose."""

    pairs: tuple[tuple[int, Any], ...]


STAND_INS = UnknownCard, OneOf, SomeCards, BySeat


def frames_seen_by(
    seat: int, frames: Sequence[Frame], knowledge: Knowledge, zones: ZoneSet
) -> tuple[Frame, ...]:
    """`zones` are those of the seat's own view."""
    return tuple(map(_Masker(seat, knowledge, zones).frame, frames)) if frames else ()


class _Masker:
    def __init__(self, seat: int, knowledge: Knowledge, zones: ZoneSet) -> None:
        self._seat, self._knowledge, self._tucked = seat, knowledge, zones.tucked
        self._cards: list[Sequence[Card | None]] = [*map(contents, zones)]
        self._placed: dict[Secret, Any] = {}

    def frame(self, frame: Frame) -> Frame:
        labels, names = dict(frame.labels), frame.coroutine.saved[frame.site]
        values = map(self._value, frame.values, map(labels.get, names))
        question = frame.question
        if question and self._seat not in question.seats:  # It was put to others, before this one.
            question = question._replace(options=None)
        return Frame(frame.coroutine, frame.site, tuple(values), question)

    def _value(self, value: Any, secret: Secret | None) -> Any:
        if secret is None or self._knowledge.knows(self._seat, secret):
            return value
        if secret.card and (zone := self._knowledge.whereabouts(secret).zone) is not None:
            if secret not in self._placed:
                self._placed[secret] = self._card(
                    zone, self._knowledge.whereabouts(secret).index_now(self._tucked)
                )
            return self._placed[secret]
        if secret.parts and self._knowledge.knows(self._seat, secret.count):
            if isinstance(value, dict):
                return BySeat(
                    tuple(zip(value, map(self._value, value.values(), secret.parts), strict=True))
                )
            items = [self._value(part and part.card, part) for part in secret.parts]
            if isinstance(value, Cards):  # Their order would say something of their faces.
                items.sort(key=repr)
            return SomeCards(tuple(items), isinstance(value, Cards))
        if secret.possible and self._knowledge.knows(self._seat, secret.basis):
            return OneOf(secret.possible)
        return OneOf((False, True) if isinstance(value, bool) else ())

    def _card(self, zone: int, position: int | None) -> Card | UnknownCard | OneOf:
        cards = self._cards[zone]
        first, unknown = sum(each.count(None) for each in self._cards[:zone]), cards.count(None)
        if position is not None and position < len(cards):
            return cards[position] or UnknownCard(first + cards[:position].count(None))
        topmost = map(UnknownCard, reversed(range(first, first + unknown)))
        free = (one for one in topmost if one not in self._placed.values())
        return next(free, None) or OneOf(tuple(filter(None, cards)))


def among_cards_in_play(
    seen: tuple[Frame, ...], real: Sequence[Frame], in_play: Sequence[Any]
) -> tuple[Frame, ...]:
    """Make each unknown record of an InPlay's class stand for one of those that are in play.

    What a choice offered is kept as old copies, which a bot's world could not move or change.
    """

    def narrowed(value: Any, truth: Any = None) -> Any:
        if isinstance(value, BySeat):
            return BySeat(tuple((seat, narrowed(one)) for seat, one in value.pairs))
        if not isinstance(value, OneOf):
            return value
        classes = {one.__class__ for one in value.values or [truth]}
        alike = [one for one in in_play if one.__class__ in classes]
        offered = [one for one in alike if one in value.values] or alike
        return OneOf((*offered, *[None] * (None in value.values))) if offered else value

    if not in_play:
        return seen
    pairs = zip(seen, real, strict=True)
    return tuple(a._replace(values=tuple(map(narrowed, a.values, b.values))) for a, b in pairs)


def stand_ins_of(frames: Sequence[Frame]) -> Iterator[UnknownCard | OneOf]:
    def within(value: Any) -> Iterator[UnknownCard | OneOf]:
        if isinstance(value, UnknownCard | OneOf):
            yield value
        elif isinstance(value, SomeCards | BySeat):
            for item in value.items if isinstance(value, SomeCards) else dict(value.pairs).values():
                yield from within(item)

    return (found for frame in frames for value in frame.values for found in within(value))


def filled_in(frames: Sequence[Frame], cards: Sequence[Card], chance: RandomSource) -> list[Frame]:
    """`cards` are those that have been dealt to the unknown places."""

    def fill(value: Any) -> Any:
        match value:
            case UnknownCard(number):
                return cards[number]
            case OneOf(values):
                return values[chance.below(len(values))] if values else None
            case SomeCards(items, is_set):
                found = list(filter(None, map(fill, items)))
                return Cards(found) if is_set else found
            case BySeat(pairs):
                return {seat: fill(item) for seat, item in pairs}
        return value

    return [frame._replace(values=tuple(map(fill, frame.values))) for frame in frames]
