"""Twins of a step: the same step again, but with other cards wherever one viewer can't see."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from kibitz.check.steps import Moves, Step, TracedState
from kibitz.engine.components.card_events import (
    CardEvent,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    Shuffled,
    watched_by,
)
from kibitz.engine.components.cards import Card, Cards, card_order, contents
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.zones import Zone, info_of
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee


class Counterfactual(NamedTuple):
    position: TracedState
    changes: list[tuple[Card, Card]]  # for each unseen spot, the real card and the one put there


def sightings(journal: Iterable[CardEvent], viewer: int | None) -> Iterator[Card]:
    """The cards whose faces a viewer saw in these entries, worked out without Memory."""
    for entry in watched_by(viewer, journal):
        match entry:
            case Dealt() | Picked() | MovedAll():
                if entry.face_up or entry.source.open_to(viewer) or entry.target.open_to(viewer):
                    yield from entry.cards
            case Shown(cards=cards, to=to) if to in (None, viewer):
                yield from cards
            case Shuffled(place, cards) if place.open_to(viewer):
                yield from cards


class Counterfactuals:
    """`memory` is the viewer's, as it was before the step."""

    def __init__(self, step: Step, viewer: int | None, memory: CardTracker) -> None:
        self._step, self._viewer, self._memory = step, viewer, memory
        self._doubts = memory.doubts()()
        self._seen = list(sightings(step.after.zones.events, viewer))
        self._random = random.Random(step.made)

    @property
    def makers(self) -> list[Callable[[], Counterfactual | None]]:
        """Each gives a new twin at each call, or None if that one would have looked different."""
        return [self._other_deal, self._other_shuffle, self._other_choice]

    def imagined(self, fixed: Iterable[Card] = ()) -> Counterfactual:
        """The position before the step, with the cards that the viewer does not know mixed up."""
        position, kept = self._step.before.copy(), set(fixed)
        bits = dict.fromkeys(position.spec.cards, 0)
        for index, card in enumerate(position.spec.cards):
            bits[card] |= 1 << index
        spots = [
            (contents(holder), index, could_be)
            for holder in position.zones
            for index, could_be in self._unknown(holder)
            if contents(holder)[index] not in kept
        ]
        real = [cards[index] for cards, index, _ in spots]
        for _ in range(2 * len(spots) + self._random.randrange(2) if spots else 0):
            (here, i, fits_here), (there, j, fits_there) = self._random.choices(spots, k=2)
            if bits[there[j]] & fits_here and bits[here[i]] & fits_there:
                here[i], there[j] = there[j], here[i]
        changes = list(zip(real, [cards[index] for cards, index, _ in spots], strict=True))
        for holder in position.zones:
            if not info_of(holder).ordered:
                contents(holder).sort(key=card_order)
        return Counterfactual(position, changes)

    def _unknown(self, holder: Zone) -> list[tuple[int, int]]:
        """The index of each card that is not known, and what it could be, as Memory gives it."""
        known, doubts = self._memory.known(info_of(holder)), self._doubts[info_of(holder).number]
        if info_of(holder).ordered:
            return list(zip((i for i, card in enumerate(known) if not card), doubts, strict=True))
        indexes = []
        for index, card in enumerate(holder):
            if card in known:
                known.remove(card)
            else:
                indexes.append(index)
        fits_any = -1  # a hand's doubts are tied to no one card
        for could_be in doubts:
            fits_any &= could_be
        return [(index, fits_any) for index in indexes]

    def _other_deal(self) -> Counterfactual | None:
        named = (card for _, move in self._step.moves for card in _cards_of(move))
        return self._played(self.imagined([*self._seen, *named]), self._step.moves)

    def _other_shuffle(self) -> Counterfactual | None:
        journal = self._step.after.zones.events
        since = list(itertools.dropwhile(lambda entry: not isinstance(entry, Shuffled), journal))
        if not since:
            return None
        twin = Counterfactual(self._step.before.copy(), [])
        twin.position.zones.chance = _Meddling(
            twin, {*sightings(since, self._viewer)}, self._random
        )
        return self._played(twin, self._step.moves)

    def _other_choice(self) -> Counterfactual | None:
        """Somebody else moved another card, unseen."""
        step, moves = self._step, list(self._step.moves)
        journal = step.after.zones.events
        moved = {card for entry in journal if isinstance(entry, Picked) for card in entry.cards}
        theirs = [
            at
            for at, (seat, move) in enumerate(moves)
            if seat != self._viewer and moved.intersection(_cards_of(move))
        ]
        if not theirs:
            return None
        at = theirs[step.made // len(moves) % len(theirs)]
        seat, real = moves[at]
        alike = [
            move for move in referee.legal_moves(step.before, seat) if _shape(move) == _shape(real)
        ]
        moves[at] = seat, self._random.choice(alike)
        changes = list(zip(_cards_of(real), _cards_of(moves[at][1]), strict=True))
        return self._played(Counterfactual(step.before.copy(), changes), moves)

    def _played(self, twin: Counterfactual, moves: Moves) -> Counterfactual | None:
        try:
            position = twin.position.advance(moves)
        except Exception:  # the rules could not have come to such a position
            return None
        same_sights = list(sightings(position.zones.events, self._viewer)) == self._seen
        changed = any(real is not other for real, other in twin.changes)
        return twin if same_sights and changed and not position.result else None


class _Meddling(RandomSource):
    """After each shuffle of a pile, it mixes again the cards that are never seen."""

    def __init__(self, twin: Counterfactual, fixed: set[Card], mixer: random.Random) -> None:
        self._twin, self._fixed, self._mixer = twin, fixed, mixer
        self._chance = twin.position.zones.chance

    def next(self) -> int:
        return self._chance.next()

    def shuffle(self, items: list[Any]) -> None:
        super().shuffle(items)
        if any(items is contents(holder) for holder in self._twin.position.zones):
            spots = [index for index, card in enumerate(items) if card not in self._fixed]
            real = [items[index] for index in spots]
            for index, was, card in zip(
                spots, real, self._mixer.sample(real, len(real)), strict=True
            ):
                items[index] = card
                self._twin.changes.append((was, card))


def _cards_of(move: Move) -> list[Card]:
    groups = (value if isinstance(value, Cards) else [value] for value in move.values)
    return [card for group in groups for card in group if isinstance(card, Card)]


def _shape(move: Move) -> tuple[object, ...]:
    """All of a move but which cards it names."""
    others = (value for value in move.values if not isinstance(value, Card | Cards))
    return move.verb, len(_cards_of(move)), *others
