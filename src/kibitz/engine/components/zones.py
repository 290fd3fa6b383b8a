"""Zones are the hands and piles. A card only ever moves from one to another, so none is lost."""

from __future__ import annotations

import copy
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, cast, overload

from kibitz.engine.components.card_events import (
    CardEventLog,
    Dealt,
    MovedAll,
    Picked,
    Shown,
    ShownAbsent,
    ShownWhich,
    Shuffled,
    Tucked,
    ZoneInfo,
)
from kibitz.engine.components.cards import Card, CardGroup, Cards, card_order
from kibitz.engine.components.chance import FastRandom, RandomSource
from kibitz.engine.components.clues import Clue
from kibitz.engine.components.position_marks import PositionMark, mark_of, with_mark
from kibitz.engine.components.seats import ALL_VIEWERS
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.write_guard import SCENES, WriteGuard
from kibitz.util.text import counted

_CardOrCards = Card | Iterable[Card]
_UNORDERED = Card, CardGroup  # Chance can't have chosen the order of these.
_new_slots = itertools.count()
MADE_BY_FIELDS = (
    "a field makes its own hands and piles, which start empty. Write `deck: Pile = hidden()`, or "
    "for several, `stacks: dict[Suit, Pile] = public()` or "
    '`stacks: dict[str, Pile] = public(["left", "right"])`; then move cards into them'
)
ONLY_PILES_HAVE_BOTTOMS = "with bottom=True, cards must go to a Pile, and not a Hand or an InPlay"


class UnseenBlock(NamedTuple):
    """An `unseen` block that is under way."""

    zones: list[Zone]
    by: int | None


class ZoneSet:
    """All the zones of one game in play, and what they share: chance, a guard and an event log."""

    def __init__(self, cards: Cards, chance: RandomSource) -> None:
        self.chance, self.guard = chance, WriteGuard()
        self.faces = frozenset(cards)
        self.has_copies = len(self.faces) < len(cards)
        self.unseen_block: UnseenBlock | None = None
        self.events = CardEventLog()
        # How many cards everyone has seen go under each pile. Clones share it, so it is replaced.
        self.tucked: Mapping[int, int] = {}
        self._zones: list[Zone] = []
        self.box = Hand(self, "the box", viewers=ALL_VIEWERS)  # the cards not in play
        self.box._cards += cards
        self.in_transit = Hand(self, "a hand being passed", viewers=0)

    def __iter__(self) -> Iterator[Zone]:
        return iter(self._zones)

    def __len__(self) -> int:
        return len(self._zones)

    def __getitem__(self, number: int) -> Zone:
        return self._zones[number]

    def same_as(self, zones: Iterable[Zone]) -> list[Zone]:
        """This set's copies of some zones of the set that it was made from."""
        return [self._zones[zone._info.number] for zone in zones]

    def put(self, zone: Zone, cards: list[Card]) -> None:
        """Replace a zone's cards, without an event and without taking them from anywhere."""
        zone._cards, zone._slots, zone._clues = cards, [], ()
        if not zone._info.ordered:
            cards.sort(key=card_order)

    def clone(self) -> ZoneSet:
        """An independent copy. Its `events` lists only what happens from here on."""
        clone = copy.copy(self)
        clone.chance, clone.guard = copy.copy(self.chance), WriteGuard()
        clone.events = CardEventLog(self.events)
        clone._adopt([zone._copy(clone, zone._cards.copy()) for zone in self._zones])
        return clone

    @classmethod
    def read_only(cls, zones: list[Zone]) -> ZoneSet:
        """A set of zones that `read_only_copy` made. It has no past and no chance."""
        view = object.__new__(cls)
        vars(view).update(vars(_READ_ONLY))
        view._adopt(zones)
        return view

    def _adopt(self, zones: list[Zone]) -> None:
        self._zones = zones
        self.box, self.in_transit = cast("list[Hand]", zones[:2])


class PileHolder:
    """Something that keeps its cards in a pile of its own, and can be given cards as a zone can."""

    __slots__ = ("_pile",)
    _pile: Pile

    @property
    def _info(self) -> ZoneInfo:
        return self._pile._info

    @property
    def _cards(self) -> list[Card]:
        return self._pile._cards

    def _receive(self, cards: list[Card]) -> None:
        raise NotImplementedError


class Zone(CardGroup):
    """The base class of hands and piles."""

    __slots__ = ("_clues", "_info", "_label", "_slots", "_zone_set")

    def __init__(
        self, zone_set: Any = None, label: str = "", *, viewers: int = 0, owner: int | None = None
    ) -> None:
        if not isinstance(zone_set, ZoneSet):  # The rules have written Pile().
            raise RulesError(MADE_BY_FIELDS)
        self._cards = []
        self._slots: list[int] = []  # a number for each position, once a card has been marked
        self._clues: tuple[Clue, ...] = ()  # for the lowest positions, after `show_which`
        self._zone_set: ZoneSet = zone_set
        self._label = label
        self._info = ZoneInfo(len(zone_set._zones), isinstance(self, Pile), viewers, owner)
        zone_set._zones.append(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Zone:
        """Rules use this to try something out on a copy of their game."""
        duplicate = memo[id(self)] = self._copy(self._zone_set, self._cards.copy())
        duplicate._zone_set = copy.deepcopy(self._zone_set, memo)
        return duplicate

    def _copy(self, zone_set: ZoneSet, cards: list[Card]) -> Zone:
        duplicate = object.__new__(type(self))
        duplicate._label, duplicate._info, duplicate._slots = self._label, self._info, []
        duplicate._zone_set, duplicate._cards, duplicate._clues = zone_set, cards, self._clues
        return duplicate

    def fill(self, cards: Iterable[Card]) -> None:
        """Bring these cards into play here, from the box. A list keeps its order."""
        self._zone_set.guard.require_writable()
        self._zone_set.box.move(cards, self)

    def move(
        self,
        cards: _CardOrCards,
        to: Zone | PileHolder,
        *,
        face_up: bool = False,
        bottom: bool = False,
    ) -> None:
        """Move one card or several. A list keeps its order. Everyone sees them go if `face_up`.

        With `bottom`, they go under a pile, and the first of a list is then its lowest card.
        """
        to = self._checked_target(to, face_up, bottom)
        at, by_place = self._find(cards)
        moving = [self._cards[index] for index in at]
        for index in sorted(at, reverse=True):
            del self._cards[index], self._slots[index : index + 1]
        if self._clues:
            self._clues = tuple(c for i, c in enumerate(self._clues) if by_place and i not in at)
        to._receive(moving)
        has_order = not isinstance(cards, _UNORDERED)
        by_lot = has_order and self._zone_set.guard.drew_lots and not by_place
        self._zone_set.events.append(
            Picked(self._info, to._info, moving, face_up, at, by_place, by_lot)
        )
        if bottom:
            cast("Pile", to)._tuck(moving)

    def move_all(
        self, to: Zone | PileHolder, *, face_up: bool = False, bottom: bool = False
    ) -> None:
        """Move every card, keeping a pile's order. With `bottom`, they go under a pile."""
        to = self._checked_target(to, face_up, bottom)
        if self._cards:
            moving, self._cards, self._slots, self._clues = self._cards, [], [], ()
            to._receive(moving)
            self._zone_set.events.append(MovedAll(self._info, to._info, moving, face_up))
            if bottom:
                cast("Pile", to)._tuck(moving)

    def show(self, cards: _CardOrCards | None = None, *, to: int | None = None) -> None:
        """Show some of these cards, or all, where they lie: to one seat, or to everyone."""
        self._require_shown_openly(to)
        at = list(range(len(self))) if cards is None else self._find(cards)[0]
        at = at if self._info.ordered else sorted(at)
        shown = [self._cards[index] for index in at]
        self._zone_set.events.append(Shown(self._info, shown, at, to))

    def show_none_of(self, cards: Cards) -> None:
        """Let everyone know that none of these cards is here, as failing to follow suit does."""
        self._require_shown_openly(None)
        if self & cards:
            raise RulesError(f"{self._label} does hold one of the cards that it is said to lack")
        self._zone_set.events.append(ShownAbsent(self._info, Cards(cards)))

    def _find(self, given: _CardOrCards) -> tuple[list[int], bool]:
        """Find each card's index, and whether the rules took them all by position.

        A card that was read from this pile is that very copy. Any other is the topmost copy left.
        """
        cards = _as_list(given)
        at, by_place = [-1] * len(cards), bool(self._slots) or not cards
        for number, mark in enumerate(map(mark_of, cards) if self._slots else ()):
            if mark and mark.slot in self._slots and self._slots.index(mark.slot) not in at:
                at[number], by_place = self._slots.index(mark.slot), by_place and mark.by_place
            else:
                by_place = False
        if -1 not in at:
            return at, by_place
        taken, left = set(at), {card._card: list[int]() for card in cards}
        for index, card in enumerate(self._cards):
            if card in left and index not in taken:
                left[card].append(index)
        try:
            return [
                i if i >= 0 else left[c._card].pop() for i, c in zip(at, cards, strict=True)
            ], by_place
        except IndexError:  # The message does not name the card, since a player may read it.
            raise RulesError(f"a card that was to come from {self._label} is not there") from None

    def _checked_target(self, to: object, face_up: bool, bottom: bool = False) -> Zone | PileHolder:
        """Check that cards may go from here to `to`, and return it."""
        zone_set = self._zone_set
        zone_set.guard.require_writable()
        if not isinstance(to, Zone | PileHolder):
            hint = "; pick one, as in self.hands[seat]" if isinstance(to, list | dict) else ""
            raise RulesError(f"cards go to a Hand or a Pile{hint}")
        if bottom and not isinstance(to, Pile):
            raise RulesError(ONLY_PILES_HAVE_BOTTOMS)
        if zone_set.unseen_block:
            if face_up:
                raise RulesError("cards can't go face up inside unseen(); show() them after it")
            for zone in (self, to):
                if zone not in zone_set.unseen_block.zones and zone is not zone_set.in_transit:
                    raise RulesError(f"inside unseen(), cards move only among {_ITS_ZONES}")
        return to

    def _require_shown_openly(self, to: int | None) -> None:
        self._zone_set.guard.require_writable()
        if (block := self._zone_set.unseen_block) and (to is None or to != block.by):
            why = "only the seat that is named as `by` can be shown cards; show() them after it"
            raise RulesError(f"inside unseen(), {why}")

    def _receive(self, cards: list[Card]) -> None:
        self._cards += cards


_ITS_ZONES = "the hands and piles that it names; add this one to them"


class Hand(Zone):
    """Cards whose order does not matter. They are kept sorted."""

    __slots__ = ()

    def _receive(self, cards: list[Card]) -> None:
        self._cards += cards
        self._cards.sort(key=card_order)


class Pile(Zone):
    """Cards in order, from the bottom to the top."""

    __slots__ = ()

    @overload
    def __getitem__(self, index: int) -> Card: ...
    @overload
    def __getitem__(self, index: slice) -> list[Card]: ...
    def __getitem__(self, index: int | slice) -> Card | list[Card]:
        found = self._cards[index]
        if not self._zone_set.guard.running:
            return found
        at = range(len(self))[index]
        return self._marked([at], True)[0] if isinstance(at, int) else self._marked(at, True)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._listed_for_loop())

    def __reversed__(self) -> Iterator[Card]:
        return reversed(self._listed_for_loop())

    def _listed_for_loop(self) -> list[Card]:
        """Copy the cards, so that a loop may move those that it visits."""
        if self._zone_set.guard.running and self._zone_set.has_copies:
            return self._marked(range(len(self)), False)
        return self._cards.copy()

    def _marked(self, at: Iterable[int], by_place: bool) -> list[Card]:
        self._slots += itertools.islice(_new_slots, max(len(self) - len(self._slots), 0))
        return [
            with_mark(self._cards[index], PositionMark(self._slots[index], by_place))
            for index in at
        ]

    @property
    def top(self) -> Card:
        """The card that would be dealt next."""
        if not self._cards:
            raise RulesError(f"{self._label} is empty, so it has no top card")
        return self[-1]

    def deal(
        self, to: Zone | PileHolder, count: int = 1, *, face_up: bool = False, bottom: bool = False
    ) -> None:
        """Move cards from the top, one at a time. With `bottom`, each goes under a pile."""
        to = self._checked_target(to, face_up, bottom)
        if not 0 <= count <= len(self._cards):
            held = counted(len(self._cards), "card")
            raise RulesError(f"can't deal {count} from {self._label}, which has {held}")
        if bottom:  # Each card goes under the one before, so they keep their order.
            topmost = self._marked(range(len(self) - count, len(self)), True)
            self.move(topmost, to, face_up=face_up, bottom=True)
            return
        if to is self:
            raise RulesError(f"can't deal from {self._label} onto itself")
        moving = [self._cards.pop() for _ in range(count)]
        del self._slots[len(self._cards) :]
        self._clues = self._clues[: len(self._cards)]
        to._receive(moving)
        self._zone_set.events.append(Dealt(self._info, to._info, moving, face_up))

    def _tuck(self, arrived: list[Card]) -> None:
        """Put the cards that have just arrived on top, with no slot or clue yet, at the bottom."""
        zone_set, number, count = self._zone_set, self._info.number, len(arrived)
        if not count:
            return
        self._cards = arrived + self._cards[:-count]
        if self._slots:
            self._slots[:0] = itertools.islice(_new_slots, count)
        if self._clues:
            self._clues = (Clue(zone_set.faces, frozenset()),) * count + self._clues
        if not zone_set.unseen_block:
            zone_set.tucked = {**zone_set.tucked, number: zone_set.tucked.get(number, 0) + count}
        zone_set.events.append(Tucked(self._info, arrived))

    def shuffle(self) -> None:
        self._checked_target(self, False)
        self._zone_set.chance.shuffle(self._cards)
        self._slots, self._clues = [], ()
        self._zone_set.events.append(Shuffled(self._info, self._cards.copy()))

    def show_which(self, cards: _CardOrCards) -> None:
        """Let everyone know which of the cards here are among these, and so which are not."""
        self._require_shown_openly(None)
        named = frozenset(Cards(_as_list(cards)))
        matches = [card in named for card in self._cards]
        blank = itertools.repeat(Clue(self._zone_set.faces, frozenset()))
        clues = zip(matches, itertools.chain(self._clues, blank), strict=False)
        self._clues = tuple(clue.narrowed(named, is_among=match) for match, clue in clues)
        known = Cards(named & self._zone_set.faces)
        self._zone_set.events.append(ShownWhich(self._info, known, matches))


# Every zone of every view belongs to this set, so that a view makes no reference cycle.
_READ_ONLY = ZoneSet(Cards(), FastRandom(0))
_READ_ONLY.guard.refusal = SCENES


def read_only_copy(zone: Zone, cards: list[Any]) -> Zone:
    """A zone like this one that holds these cards, and can never change."""
    return zone._copy(_READ_ONLY, cards)


def info_of(zone: Zone) -> ZoneInfo:
    return zone._info


def clues_of(zone: Zone) -> tuple[Clue, ...]:
    """What everyone has been told of a pile's cards, from the bottom. Newer cards have no entry."""
    return zone._clues


def forget_clues(zone: Zone) -> None:
    zone._clues = ()


def position_of(zone: Zone, mark: PositionMark) -> int | None:
    """Where a card that was read from a pile now lies in it, if it still does."""
    return zone._slots.index(mark.slot) if mark.slot in zone._slots else None


def zone_set_of(zone: Zone) -> ZoneSet:
    return zone._zone_set


def pass_around(hands: list[Hand], steps: int) -> None:
    """Move each hand whole into an empty zone, so that those who knew its cards still do."""
    spare, count = hands[0]._zone_set.in_transit, len(hands)
    for start in range(math.gcd(steps, count)):
        hands[start].move_all(spare)
        empty = start
        while (giver := (empty - steps) % count) != start:
            hands[giver].move_all(hands[empty])
            empty = giver
        spare.move_all(hands[empty])


def _as_list(given: object) -> list[Card]:
    if isinstance(given, Card):
        return [given]
    if isinstance(given, CardGroup):
        return given[:] if isinstance(given, Pile) else given._cards
    if isinstance(given, str | dict) or not isinstance(given, Iterable):
        raise RulesError(f"expected a card or Cards(...), not {type(given).__name__}")
    cards = list(given)
    Cards(cards)  # This refuses whatever is not a card.
    return cards
