"""Tracking where each card could be, from all that one viewer has seen.

Each zone is a list of slots, and each slot is a bit set of the cards that it could hold. Every copy
of a card has a bit of its own. Copies look alike, so those bits are the viewer's own labels, and
follow no real card. Seeing a card narrows its slot, and unseen moves widen slots. A card's face is
read from an event only if the viewer could see it, so a tracker can't depend on a secret.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import repeat
from operator import or_

from kibitz.engine.components.card_events import (
    BOX,
    CardEvent,
    CardEventLog,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    ShownAbsent,
    ShownWhich,
    Shuffled,
    Stated,
    Tucked,
    UnseenBegan,
    UnseenEnded,
    ZoneInfo,
    events_seen_by,
)
from kibitz.engine.components.cards import Card, Cards, card_order

# This bit marks a slot whose card was seen and then followed. Deductions do not set it.
_SEEN = 1
_MOVEMENTS = Dealt, Picked, MovedAll


class CardTracker:
    def __init__(self, cards: Cards, zones: int, viewer: int | None) -> None:
        self._viewer = viewer
        self._faces = {2 << index | _SEEN: card for index, card in enumerate(cards)}
        self._copies = dict.fromkeys(cards, 0)
        for index, card in enumerate(cards):
            self._copies[card] |= 2 << index
        self._slots: list[list[int]] = [[] for _ in range(zones)]
        self._slots[BOX] = list(self._faces)
        self.changed: set[int] = set()  # the zones that events touched, until a reader clears it
        self._read = 0
        self._before_unseen: dict[int, int] = {}  # what each zone held when an unseen block began

    def __copy__(self) -> CardTracker:
        duplicate = object.__new__(CardTracker)
        slots = list(map(list, self._slots))
        vars(duplicate).update(vars(self), _slots=slots, changed=set(), _before_unseen={})
        return duplicate

    def catch_up(self, events: CardEventLog) -> None:
        for event in events_seen_by(self._viewer, events.since(self._read)):
            self.witness(event)
        self._read = events.total

    def known(self, zone: ZoneInfo) -> list[Card | None]:
        """List a zone's cards, with None for each unknown one. In a hand, those come last."""
        faces = list(map(self._faces.get, self._slots[zone.number]))
        if zone.ordered or not any(faces):
            return faces
        seen = sorted(filter(None, faces), key=card_order)
        return [*seen, *[None] * (len(faces) - len(seen))]

    def doubts(self) -> Callable[[], list[list[int]]]:
        """Return a function that lists, by zone, what each unknown card could be at this moment.

        Bit i stands for the game's card i. The work is put off because only bots need it.
        """
        return partial(_doubts, list(map(list, self._slots)))

    def could_hold(self, zone: ZoneInfo) -> Cards:
        """Return every card that could be in a zone."""
        return self._faces_of(_union(self._slots[zone.number]))

    def possibilities(self, zone: ZoneInfo) -> object:
        """Return all that is known of a zone, in a form that ignores how copies are labelled."""
        slots = [(slot & _SEEN, self._faces_of(slot)) for slot in self._slots[zone.number]]
        return slots if zone.ordered else Counter(slots)

    def _faces_of(self, bits: int) -> Cards:
        return Cards(card for card, copies in self._copies.items() if copies & bits)

    def _sees(self, zone: ZoneInfo) -> bool:
        return zone.open_to(self._viewer)

    def witness(self, event: CardEvent) -> None:
        if isinstance(event, _MOVEMENTS):
            self.changed.update((event.source.number, event.target.number))
            self._follow(event)
            return
        self.changed.add(event.zone.number)
        match event:
            case Shuffled(zone, cards):
                slots = self._slots[zone.number]
                if self._sees(zone):
                    slots[:] = [slots.pop(self._find(slots, card)) for card in cards]
                else:
                    _mix(slots)
            case Shown(zone, cards, at, to) if to is None or to == self._viewer:
                self._see(zone, cards, at)
            case ShownAbsent(zone, cards):
                others = ~self._bits(cards)
                self._slots[zone.number] = [slot & others for slot in self._slots[zone.number]]
            case ShownWhich(zone, cards, matches):
                named, slots = self._bits(cards), self._slots[zone.number]
                for index, match in enumerate(matches):
                    slots[index] &= named | _SEEN if match else ~named
            case Tucked(zone, cards):
                slots = self._slots[zone.number]
                slots[:] = slots[-len(cards) :] + slots[: -len(cards)]
            case UnseenBegan(zone):
                self._before_unseen[zone.number] = _union(self._slots[zone.number])
            case UnseenEnded(zone, size):  # Any card of the block may now be in any of its zones.
                self._before_unseen = dict.fromkeys(
                    self._before_unseen, _union(self._before_unseen.values())
                )
                self._slots[zone.number] = [self._before_unseen.pop(zone.number)] * size
            case Stated(zone, cards, _) if zone.number == BOX:
                slots = self._slots[BOX]
                slots[:] = [slots.pop(self._find(slots, card)) for card in cards]
            case Stated(zone, cards, could_be):
                seen = _union(slot for slots in self._slots for slot in slots if slot & _SEEN)
                self._slots[zone.number] = [self._bits(could_be) & ~seen] * len(cards)
                if self._sees(zone):
                    self._see(zone, cards, range(len(cards)))

    def _follow(self, event: Dealt | Picked | MovedAll) -> None:
        source, target, cards, face_up = event[:4]
        origin = self._slots[source.number]
        visible = face_up or self._sees(source) or self._sees(target)
        if isinstance(event, Picked):
            moving = self._pick(event, visible)
            if event.by_lot and target.ordered and not (face_up or self._sees(target)):
                _mix(moving)
        else:
            if visible:
                spots = range(len(origin))
                self._see(source, cards, spots[::-1] if isinstance(event, Dealt) else spots)
            if isinstance(event, Dealt):
                moving = [origin.pop() for _ in cards]
            else:
                moving = origin.copy()
                origin.clear()
                if (
                    target.ordered and not source.ordered
                ):  # A hand goes onto a pile in sorted order.
                    if visible:
                        moving = [moving.pop(self._find(moving, card)) for card in cards]
                    else:
                        _mix(moving)
        self._slots[target.number] += moving

    def _pick(self, event: Picked, visible: bool) -> list[int]:
        """Take the slots of the picked cards out of their zone."""
        source, origin = event.source, self._slots[event.source.number]
        if source.ordered and (event.by_place or self._sees(source)):
            if visible:
                self._see(source, event.cards, event.at)
            moving = [origin[index] for index in event.at]
            for index in sorted(event.at, reverse=True):
                del origin[index]
            return moving
        if source.ordered:
            _mix(origin)  # Nobody saw where in the pile they lay.
        return [
            origin.pop(self._find(origin, card)) if visible else _pick_unseen(origin)
            for card in event.cards
        ]

    def _see(self, zone: ZoneInfo, cards: Sequence[Card], at: Sequence[int]) -> None:
        """Note that these cards were seen in a zone. `at` matters only in a pile."""
        slots = self._slots[zone.number]
        if zone.ordered:
            for card, index in zip(cards, at, strict=False):
                if not slots[index] & _SEEN:
                    self._assign(slots, [index], card)
        else:
            seen = [slots.pop(self._find(slots, card)) for card in cards]
            slots += seen

    def _find(self, slots: list[int], card: Card) -> int:
        """The index of a slot that holds this card, given that one of them does."""
        copies = self._copies[card]
        maybe = []
        for index, slot in enumerate(slots):
            if slot & copies:
                if slot & _SEEN:
                    return index
                maybe.append(index)
        return self._assign(slots, maybe, card)

    def _assign(self, slots: list[int], maybe: list[int], card: Card) -> int:
        """Assign a card to the first of the slots in `maybe`, one of which is known to hold it.

        The others are widened, so that every possible deal stays possible.
        """
        first = maybe[0]
        copies = _union(map(slots.__getitem__, maybe)) & self._copies[card]
        _widen_alternatives(slots, first, maybe[1:])
        label = copies & -copies
        others = copies ^ label
        for zone in self._slots:
            if reduce(or_, zone, 0) & label:  # A slot may still hold another of the copies.
                zone[:] = [slot ^ label | others if slot & label else slot for slot in zone]
        slots[first] = label | _SEEN
        return first

    def _bits(self, cards: Cards) -> int:
        return _union(map(self._copies.get, cards, repeat(0)))


def _doubts(zones: list[list[int]]) -> list[list[int]]:
    return [[slot >> 1 for slot in slots if not slot & _SEEN] for slots in zones]


def _union(slots: Iterable[int]) -> int:
    return reduce(or_, slots, 0) & ~_SEEN


def _mix(slots: list[int]) -> None:
    if len(slots) > 1:
        slots[:] = [_union(slots)] * len(slots)


def _widen_alternatives(slots: list[int], leaving: int, alternatives: Iterable[int]) -> None:
    """Widen the slots that might have been the true one, when slot `leaving` is taken instead.

    The true one would hold what `leaving` held. Equal slots are interchangeable, so it is enough to
    widen one of each.
    """
    sorts = {slots[index]: index for index in alternatives}
    for slot, index in sorts.items():
        if slot != slots[leaving]:
            slots[index] = (slot | slots[leaving]) & ~_SEEN


def _pick_unseen(slots: list[int]) -> int:
    """Remove one card that could be any of these, and return its slot."""
    if len(slots) == 1:
        return slots.pop()
    picked = _union(slots)
    _widen_alternatives(slots, 0, range(1, len(slots)))
    del slots[0]
    return picked
