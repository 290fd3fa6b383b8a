"""Makes counterfactuals: the same step again, with other cards wherever one viewer can't see."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from kibitz.check.tracing import Moves, Step, TracedState
from kibitz.engine.components.card_events import (
    CardEvent,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    ShownWhich,
    Shuffled,
    events_seen_by,
)
from kibitz.engine.components.cards import Card, card_order, contents
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.zones import Zone, info_of
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.model.moves import Move
from kibitz.engine.model.parts import scalars_in
from kibitz.engine.play import referee


class Counterfactual(NamedTuple):
    state: TracedState
    changes: list[tuple[Card, Card]]  # for each unseen slot, the real card and its replacement


def cards_seen(events: Iterable[CardEvent], viewer: int | None) -> Iterator[Card]:
    """Yield the cards whose faces a viewer saw. It does not rely on `CardTracker`."""
    for event in events_seen_by(viewer, events):
        match event:
            case Dealt() | Picked() | MovedAll():
                if event.face_up or event.source.open_to(viewer) or event.target.open_to(viewer):
                    yield from event.cards
            case Shown(cards=cards, to=to) if to in (None, viewer):
                yield from cards
            case Shuffled(zone, cards) if zone.open_to(viewer):
                yield from cards


def clues_given(events: Iterable[CardEvent]) -> list[ShownWhich]:
    return [event for event in events if isinstance(event, ShownWhich)]


class Counterfactuals:
    """Makes them for one step and one viewer. `tracker` is the viewer's, from before the step."""

    def __init__(self, step: Step, viewer: int | None, tracker: CardTracker) -> None:
        self._step, self._viewer, self._tracker = step, viewer, tracker
        self._doubts = tracker.doubts()()
        self._seen = list(cards_seen(step.after.zones.events, viewer))
        self._random = random.Random(step.start)

    @property
    def generators(self) -> list[Callable[[], Counterfactual | None]]:
        """Each call makes a new one, or None if the viewer would have seen the difference."""
        return [self._other_deal, self._other_shuffle, self._other_choice]

    def redeal(self, fixed: Iterable[Card] = ()) -> Counterfactual:
        """Copy the state before the step, and mix up the cards that the viewer does not know."""
        state, kept = self._step.before.copy(), set(fixed)
        bits = dict.fromkeys(state.spec.cards, 0)
        for index, card in enumerate(state.spec.cards):
            bits[card] |= 1 << index
        slots = [
            (contents(zone), index, could_be)
            for zone in state.zones
            for index, could_be in self._unknown_slots(zone)
            if contents(zone)[index] not in kept
        ]
        real = [cards[index] for cards, index, _ in slots]
        for _ in range(2 * len(slots) + self._random.randrange(2) if slots else 0):
            (here, i, fits_here), (there, j, fits_there) = self._random.choices(slots, k=2)
            if bits[there[j]] & fits_here and bits[here[i]] & fits_there:
                here[i], there[j] = there[j], here[i]
        changes = list(zip(real, [cards[index] for cards, index, _ in slots], strict=True))
        for zone in state.zones:
            if not info_of(zone).ordered:
                contents(zone).sort(key=card_order)
        return Counterfactual(state, changes)

    def _unknown_slots(self, zone: Zone) -> list[tuple[int, int]]:
        """Return the index of each unknown card, and a bit set of the cards that it could be."""
        info = info_of(zone)
        known, doubts = self._tracker.known(info), self._doubts[info.number]
        if info_of(zone).ordered:
            return list(zip((i for i, card in enumerate(known) if not card), doubts, strict=True))
        indexes = []
        for index, card in enumerate(zone):
            if card in known:
                known.remove(card)
            else:
                indexes.append(index)
        fits_any = -1  # A hand has no order, so a card must fit all of its unknown slots.
        for could_be in doubts:
            fits_any &= could_be
        return [(index, fits_any) for index in indexes]

    def _other_deal(self) -> Counterfactual | None:
        named = (card for _, move in self._step.moves for card in _cards_of(move))
        return self._replay(self.redeal([*self._seen, *named]), self._step.moves)

    def _other_shuffle(self) -> Counterfactual | None:
        events = self._step.after.zones.events
        since = list(itertools.dropwhile(lambda event: not isinstance(event, Shuffled), events))
        if not since:
            return None
        world = Counterfactual(self._step.before.copy(), [])
        seen = set(cards_seen(since, self._viewer))
        world.state.zones.chance = _Reshuffler(world, seen, self._random)
        return self._replay(world, self._step.moves)

    def _other_choice(self) -> Counterfactual | None:
        """Have another seat move a different card, where the viewer sees neither."""
        step, moves = self._step, list(self._step.moves)
        events = step.after.zones.events
        moved = {card for event in events if isinstance(event, Picked) for card in event.cards}
        moved.difference_update(self._seen)
        theirs = [
            at
            for at, (seat, move) in enumerate(moves)
            if seat != self._viewer and moved.intersection(_cards_of(move))
        ]
        if not theirs:
            return None
        at = theirs[step.start // len(moves) % len(theirs)]
        seat, real = moves[at]
        legal = referee.legal_moves(step.before, seat)
        alike = [move for move in legal if _without_cards(move) == _without_cards(real)]
        moves[at] = seat, self._random.choice(alike)
        changes = list(zip(_cards_of(real), _cards_of(moves[at][1]), strict=True))
        return self._replay(Counterfactual(step.before.copy(), changes), moves)

    def _replay(self, world: Counterfactual, moves: Moves) -> Counterfactual | None:
        try:
            state = world.state.advance(moves)
        except Exception:  # The rules could not have reached such a state.
            return None
        looks_same = list(cards_seen(state.zones.events, self._viewer)) == self._seen
        looks_same &= clues_given(state.zones.events) == clues_given(self._step.after.zones.events)
        changed = any(real is not other for real, other in world.changes)
        return world if looks_same and changed and not state.result else None


class _Reshuffler(RandomSource):
    """After each shuffle of a pile, it mixes again the cards that are never seen."""

    def __init__(self, world: Counterfactual, fixed: set[Card], mixer: random.Random) -> None:
        self._world, self._fixed, self._mixer = world, fixed, mixer
        self._chance = world.state.zones.chance

    def next(self) -> int:
        return self._chance.next()

    def shuffle(self, items: list[Any]) -> None:
        super().shuffle(items)
        if any(items is contents(zone) for zone in self._world.state.zones):
            slots = [index for index, card in enumerate(items) if card not in self._fixed]
            real = [items[index] for index in slots]
            mixed = self._mixer.sample(real, len(real))
            for index, was, card in zip(slots, real, mixed, strict=True):
                items[index] = card
                self._world.changes.append((was, card))


def _cards_of(move: Move) -> list[Card]:
    return [card for card in scalars_in(move.values) if isinstance(card, Card)]


def _without_cards(move: Move) -> tuple[object, ...]:
    """Return everything about a move except which cards it names."""
    others = (value for value in scalars_in(move.values) if not isinstance(value, Card))
    return move.type, len(_cards_of(move)), *others
