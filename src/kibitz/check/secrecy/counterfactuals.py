"""Makes counterfactuals: the same step again, with other cards wherever one viewer can't see."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from kibitz.check.secrecy.disclosures import disclosures
from kibitz.check.tracing import Moves, Step, TracedState, leaves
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
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Zone, info_of
from kibitz.engine.errors import IllegalMove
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
    """Makes them for one viewer, of the last of some steps that follow each other.

    The cards are changed in the first step, so whatever a coroutine saves from then on is worked
    out from the new ones. `tracker` is the viewer's, from before that step.
    """

    def __init__(self, steps: Sequence[Step], viewer: int | None, tracker: CardTracker) -> None:
        self._steps, self._step, self._viewer, self._tracker = steps, steps[0], viewer, tracker
        self._doubts = tracker.doubts()()
        self._events = [event for step in steps for event in step.after.zones.events]
        self._seen = list(cards_seen(self._events, viewer))
        self._random = random.Random(steps[-1].start)
        self._told = [disclosures(step.after, viewer) for step in steps[:-1]]

    @property
    def generators(self) -> list[Callable[[], Counterfactual | None]]:
        """Each call makes a new one, or None if the viewer would have seen the difference."""
        return [self._other_deal, self._other_shuffle, self._other_choice]

    def redeal(self, fixed: Iterable[Card] = ()) -> Counterfactual:
        """Copy the state before the step, and mix up the cards that the viewer does not know."""
        state = self._step.before.copy()
        saved = leaves(state.stack.unknown_to(self._viewer))  # These must stay where they lie.
        kept = {*fixed, *(card for card in saved if isinstance(card, Card))}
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
        return self._replay(self._redeal_for_moves(), self._step.moves)

    def going_on(self) -> TracedState | None:
        """The step after another deal, in which the rules may go further before they ask."""
        world = self._replay(self._redeal_for_moves(), self._step.moves, may_go_on=True)
        return world and world.state

    def _redeal_for_moves(self) -> Counterfactual:
        named = [
            card
            for step in self._steps
            for seat, move in step.moves
            if not self._is_unseen_choice(step, seat, move)
            for card in _cards_of(move)
        ]
        return self.redeal([*self._seen, *named])

    def _is_unseen_choice(self, step: Step, seat: Seat, move: Move) -> bool:
        """Whether another seat chose among cards that were dealt anew, unseen by the viewer."""
        if step is self._step or seat == self._viewer or not move.type.is_built_in:
            return False
        if not _cards_of(move) or set(_cards_of(move)) & set(self._seen):
            return False
        offered = set(step.before.stack.offered(seat))
        places = [info_of(zone) for zone in step.before.zones if offered <= set(zone)]
        return bool(places) and not any(
            place.open_to(self._viewer) or set(_cards_of(move)) <= set(self._tracker.known(place))
            for place in places
        )

    def _other_shuffle(self) -> Counterfactual | None:
        if not any(isinstance(event, Shuffled) for event in self._step.after.zones.events):
            return None
        since = itertools.dropwhile(lambda event: not isinstance(event, Shuffled), self._events)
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

    def _replay(
        self, world: Counterfactual, moves: Moves, *, may_go_on: bool = False
    ) -> Counterfactual | None:
        try:
            state = world.state.advance(moves)
            if isinstance(state.zones.chance, _Reshuffler):
                state.zones.chance = state.zones.chance.plain
            for (last, step), told in zip(itertools.pairwise(self._steps), self._told, strict=True):
                if not self._looks_same(state, last) or disclosures(state, self._viewer) != told:
                    return None
                moves = [(seat, self._move(world, state, step, seat)) for seat, _ in step.moves]
                state = state.copy().advance(moves)
        except Exception:  # The rules could not have reached such a state.
            return None
        looks_same = self._looks_same(state, self._steps[-1], may_go_on=may_go_on)
        changed = any(real is not other for real, other in world.changes)
        return world._replace(state=state) if looks_same and changed and not state.result else None

    def _move(self, world: Counterfactual, state: TracedState, step: Step, seat: Seat) -> Move:
        """The move that stands for a seat's real one in a later step. It raises if none can."""
        move = dict(step.moves)[seat]
        if self._is_unseen_choice(step, seat, move):
            legal = referee.legal_moves(state, seat)
            other = self._random.choice(
                [m for m in legal if _without_cards(m) == _without_cards(move)]
            )
            world.changes.extend(zip(_cards_of(move), _cards_of(other), strict=True))
            return other
        if why := referee.why_illegal(state, seat, move):
            raise IllegalMove(why)
        return move

    def _looks_same(self, state: TracedState, step: Step, *, may_go_on: bool = False) -> bool:
        def sights(one: TracedState) -> tuple[list[Any], ...]:
            return list(cards_seen(one.zones.events, self._viewer)), clues_given(one.zones.events)

        pairs = zip(sights(state), sights(step.after), strict=True)
        return all((seen[: len(real)] if may_go_on else seen) == real for seen, real in pairs)


class _Reshuffler(RandomSource):
    """After each shuffle of a pile, it mixes again the cards that are never seen."""

    def __init__(self, world: Counterfactual, fixed: set[Card], mixer: random.Random) -> None:
        self._world, self._fixed, self._mixer = world, fixed, mixer
        self.plain = world.state.zones.chance

    def next(self) -> int:
        return self.plain.next()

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
