"""Card memory: where each card could be, for all that one viewer has seen.

Each place is a list of slots, and each slot is the set of cards that it could hold, as bits.
Every copy of a card has a bit of its own. Copies look alike, so those bits are the viewer's own
labels and follow no real card. Seeing narrows a slot and unseen moves widen it. A face is read
from the journal only where the viewer could see it, so memory cannot depend on a secret.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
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
    Shuffled,
    Stated,
    UnseenBegan,
    UnseenEnded,
    ZoneInfo,
    watched_by,
)
from kibitz.engine.components.cards import Card, Cards, card_order

# Marks a slot whose card was seen and then followed. Deductions are left to the player.
_SEEN = 1


class CardTracker:
    def __init__(self, cards: Cards, places: int, viewer: int | None) -> None:
        self._viewer = viewer
        self._faces = {2 << index | _SEEN: card for index, card in enumerate(cards)}
        self._copies = dict.fromkeys(cards, 0)
        for index, card in enumerate(cards):
            self._copies[card] |= 2 << index
        self._slots: list[list[int]] = [[] for _ in range(places)]
        self._slots[BOX] = list(self._faces)
        self._read = 0
        self._covered: dict[int, int] = {}  # what each place held as the viewer shut their eyes

    def __copy__(self) -> CardTracker:
        twin = object.__new__(CardTracker)
        vars(twin).update(vars(self), _slots=list(map(list, self._slots)), _covered={})
        return twin

    def catch_up(self, events: CardEventLog) -> None:
        for entry in watched_by(self._viewer, events.since(self._read)):
            self.witness(entry)
        self._read = events.total

    def known(self, place: ZoneInfo) -> list[Card | None]:
        """The place's cards, with None for each that is not known. In a hand those come last."""
        faces = list(map(self._faces.get, self._slots[place.number]))
        if place.ordered or not any(faces):
            return faces
        seen = sorted(filter(None, faces), key=card_order)
        return [*seen, *[None] * (len(faces) - len(seen))]

    def doubts(self) -> Callable[[], list[list[int]]]:
        """For each None in `known`, by place, what it could be: bit i is the game's i-th card.

        Only bots ask, so this gives a function that works them out as they are now.
        """
        return partial(_doubts, list(map(list, self._slots)))

    def could_hold(self, place: ZoneInfo) -> Cards:
        """Every face that could be in a place."""
        return self._faces_of(_union(self._slots[place.number]))

    def possibilities(self, place: ZoneInfo) -> object:
        """All that is known of a place, in a form that does not depend on the labels of copies."""
        slots = [(slot & _SEEN, self._faces_of(slot)) for slot in self._slots[place.number]]
        return slots if place.ordered else Counter(slots)

    def _faces_of(self, bits: int) -> Cards:
        return Cards(card for card, copies in self._copies.items() if copies & bits)

    def _sees(self, place: ZoneInfo) -> bool:
        return place.open_to(self._viewer)

    def witness(self, entry: CardEvent) -> None:
        match entry:
            case Dealt() | Picked() | MovedAll():
                self._follow(entry)
            case Shuffled(place, cards):
                slots = self._slots[place.number]
                if self._sees(place):
                    slots[:] = [slots.pop(self._find(slots, card)) for card in cards]
                else:
                    _mix(slots)
            case Shown(place, cards, at, to) if to is None or to == self._viewer:
                self._look(place, cards, at)
            case ShownAbsent(place, cards):
                others = ~self._bits(cards)
                self._slots[place.number] = [slot & others for slot in self._slots[place.number]]
            case UnseenBegan(place):
                self._covered[place.number] = _union(self._slots[place.number])
            case UnseenEnded(place, size):  # any card of the covered places may be in any of them
                self._covered = dict.fromkeys(self._covered, _union(self._covered.values()))
                self._slots[place.number] = [self._covered.pop(place.number)] * size
            case Stated(place, cards, _) if place.number == BOX:
                slots = self._slots[BOX]
                slots[:] = [slots.pop(self._find(slots, card)) for card in cards]
            case Stated(place, cards, could_be):
                seen = _union(slot for slots in self._slots for slot in slots if slot & _SEEN)
                self._slots[place.number] = [self._bits(could_be) & ~seen] * len(cards)
                if self._sees(place):
                    self._look(place, cards, range(len(cards)))

    def _follow(self, entry: Dealt | Picked | MovedAll) -> None:
        source, target, cards, face_up = entry[:4]
        origin = self._slots[source.number]
        visible = face_up or self._sees(source) or self._sees(target)
        if isinstance(entry, Picked):
            moving = self._pick(entry, visible)
            if entry.by_lot and target.ordered and not (face_up or self._sees(target)):
                _mix(moving)
        else:
            if visible:
                spots = range(len(origin))
                self._look(source, cards, spots[::-1] if isinstance(entry, Dealt) else spots)
            if isinstance(entry, Dealt):
                moving = [origin.pop() for _ in cards]
            else:
                moving = origin.copy()
                origin.clear()
                if target.ordered and not source.ordered:  # a hand is put down sorted
                    if visible:
                        moving = [moving.pop(self._find(moving, card)) for card in cards]
                    else:
                        _mix(moving)
        self._slots[target.number] += moving

    def _pick(self, entry: Picked, visible: bool) -> list[int]:
        """Take the slots of the picked cards out of their place."""
        source, origin = entry.source, self._slots[entry.source.number]
        if source.ordered and (entry.by_place or self._sees(source)):
            if visible:
                self._look(source, entry.cards, entry.at)
            moving = [origin[index] for index in entry.at]
            for index in sorted(entry.at, reverse=True):
                del origin[index]
            return moving
        if source.ordered:
            _mix(origin)  # nobody saw where in the pile they lay
        return [
            origin.pop(self._find(origin, card)) if visible else _pick_unseen(origin)
            for card in entry.cards
        ]

    def _look(self, place: ZoneInfo, cards: Sequence[Card], at: Sequence[int]) -> None:
        """See these cards in a place. Positions mean something only in a pile."""
        slots = self._slots[place.number]
        if place.ordered:
            for card, index in zip(cards, at, strict=False):
                if not slots[index] & _SEEN:
                    self._pin(slots, [index], card)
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
        return self._pin(slots, maybe, card)

    def _pin(self, slots: list[int], maybe: list[int], card: Card) -> int:
        """One of the slots `maybe` holds this card. Call it the first, and lose no world."""
        first = maybe[0]
        copies = _union(slots[index] for index in maybe) & self._copies[card]
        _stand_in(slots, first, maybe[1:])
        label = copies & -copies
        others = copies ^ label
        for place in self._slots:
            for index, slot in enumerate(place):
                if slot & label:  # this may yet hold another copy, under that copy's label
                    place[index] = slot ^ label | others
        slots[first] = label | _SEEN
        return first

    def _bits(self, cards: Cards) -> int:
        return _union(self._copies.get(card, 0) for card in cards)


def _doubts(places: list[list[int]]) -> list[list[int]]:
    return [[slot >> 1 for slot in slots if not slot & _SEEN] for slots in places]


def _union(slots: Iterable[int]) -> int:
    return reduce(or_, slots, 0) & ~_SEEN


def _mix(slots: list[int]) -> None:
    if len(slots) > 1:
        slots[:] = [_union(slots)] * len(slots)


def _stand_in(slots: list[int], leaving: int, rivals: Iterable[int]) -> None:
    """Slot `leaving` is being used in place of whichever rival was the true one.

    That rival would then hold what `leaving` held. Equal slots are interchangeable, so it is
    enough to widen one of each sort.
    """
    sorts = {slots[index]: index for index in rivals}
    for slot, index in sorts.items():
        if slot != slots[leaving]:
            slots[index] = (slot | slots[leaving]) & ~_SEEN


def _pick_unseen(slots: list[int]) -> int:
    """Take a card that could be any of these."""
    if len(slots) == 1:
        return slots.pop()
    picked = _union(slots)
    _stand_in(slots, 0, range(1, len(slots)))
    del slots[0]
    return picked
