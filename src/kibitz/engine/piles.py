"""The places that hold cards. A card only ever moves from one to another, so none is lost."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, cast, overload

from kibitz.engine.cards import Card, CardGroup, Cards, card_order
from kibitz.engine.chance import Fast, Generator
from kibitz.engine.errors import RulesError
from kibitz.engine.journal import Dealt, Emptied, Entry, Lacked, Picked, Place, Shown, Shuffled
from kibitz.engine.words import counted

_Some = Card | CardGroup | list[Card]


class Layout:
    """All the places of one match, the journal that they write, and the box of unused cards."""

    def __init__(self, cards: Cards, chance: Generator) -> None:
        self.chance = chance
        self.journal: list[Entry] = []
        self.holders: list[Holder] = []
        self.box = Hand(self, "the box", public=True, owner=None)
        self.box._cards += cards
        self.in_transit = Hand(self, "a hand being passed", public=False, owner=None)

    def twin(self, cards_in: Callable[[Holder], list[Any]]) -> Layout:
        """The same places with other contents, and with neither this journal nor this chance."""
        twin, inner = object.__new__(Layout), object.__new__(Layout)
        inner.chance, inner.journal = Fast(0), []  # its places see only this, so there is no cycle
        twin.chance, twin.journal, twin.holders = inner.chance, inner.journal, []
        for holder in self.holders:
            same = object.__new__(type(holder))
            same._label, same._place = holder._label, holder._place
            same._layout, same._cards = inner, cards_in(holder)
            twin.holders.append(same)
        twin.box, twin.in_transit = cast("list[Hand]", twin.holders[:2])
        return twin


class Holder(CardGroup):
    """What hands and piles share."""

    __slots__ = ("_label", "_layout", "_place")

    def __init__(self, layout: Layout, label: str, *, public: bool, owner: int | None) -> None:
        self._cards = []
        self._layout = layout
        self._label = label
        self._place = Place(len(layout.holders), isinstance(self, Pile), public, owner)
        layout.holders.append(self)

    def fill(self, cards: Cards | list[Card]) -> None:
        """Bring these cards into play here, from the box."""
        self._layout.box.move(cards, self)

    def move(self, cards: _Some, to: Holder, *, face_up: bool = False) -> None:
        """Move one card or several. Everyone sees them go if `face_up`."""
        moving, to = self._own(cards), _place(to)
        for card in moving:
            self._cards.remove(card)
        to._receive(moving)
        self._layout.journal.append(Picked(self._place, to._place, moving, face_up))

    def move_all(self, to: Holder, *, face_up: bool = False) -> None:
        """Move every card, keeping a pile's order."""
        to = _place(to)
        if self._cards:
            moving, self._cards = self._cards, []
            to._receive(moving)
            self._layout.journal.append(Emptied(self._place, to._place, moving, face_up))

    def show(self, cards: _Some | None = None, *, to: int | None = None) -> None:
        """Show some of these cards, or all, where they lie: to one seat, or to everyone."""
        shown = self._own(self if cards is None else cards)
        at: list[int] = []
        for card in shown:  # of several copies, the topmost
            spots = (i for i, held in enumerate(self._cards) if held is card and i not in at)
            at.append(max(spots))
        self._layout.journal.append(Shown(self._place, shown, at, to))

    def show_none_of(self, cards: Cards) -> None:
        """Let everyone know that none of these cards is here, as failing to follow suit does."""
        if self & cards:
            raise RulesError(f"{self._label} does hold one of the cards that it is said to lack")
        self._layout.journal.append(Lacked(self._place, cards))

    def _own(self, cards: _Some) -> list[Card]:
        cards = Cards(cards) if isinstance(cards, list) else cards
        if isinstance(cards, Card):
            if cards in self._cards:
                return [cards]
        elif not isinstance(cards, CardGroup):
            raise RulesError(f"expected a card or Cards(...), not {type(cards).__name__}")
        elif cards <= self:
            return sorted(cards._cards, key=card_order)
        # Which card is not named: a player may be reading.
        raise RulesError(f"a card that was to come from {self._label} is not there")

    def _receive(self, cards: list[Card]) -> None:
        self._cards += cards


class Hand(Holder):
    """Cards whose order does not matter. They are kept sorted."""

    __slots__ = ()

    def _receive(self, cards: list[Card]) -> None:
        self._cards += cards
        self._cards.sort(key=card_order)


class Pile(Holder):
    """Cards in order, from the bottom to the top."""

    __slots__ = ()

    @overload
    def __getitem__(self, index: int) -> Card: ...
    @overload
    def __getitem__(self, index: slice) -> list[Card]: ...
    def __getitem__(self, index: int | slice) -> Card | list[Card]:
        return self._cards[index]

    def __reversed__(self) -> Iterator[Card]:
        return iter(self._cards[::-1])

    @property
    def top(self) -> Card:
        """The card that would be dealt next."""
        if not self._cards:
            raise RulesError(f"{self._label} is empty, so it has no top card")
        return self._cards[-1]

    def deal(self, to: Holder, count: int = 1, *, face_up: bool = False) -> None:
        """Move cards from the top, one at a time."""
        if not 0 <= count <= len(self._cards):
            held = counted(len(self._cards), "card")
            raise RulesError(f"can't deal {count} from {self._label}, which has {held}")
        if _place(to) is self:
            raise RulesError(f"can't deal from {self._label} onto itself")
        moving = [self._cards.pop() for _ in range(count)]
        to._receive(moving)
        self._layout.journal.append(Dealt(self._place, to._place, moving, face_up))

    def shuffle(self) -> None:
        self._layout.chance.shuffle(self._cards)
        self._layout.journal.append(Shuffled(self._place, self._cards.copy()))


def pass_around(hands: list[Hand], steps: int) -> None:
    """Each goes whole to an empty place, so that those who knew its cards still do."""
    spare, count = hands[0]._layout.in_transit, len(hands)
    for start in range(math.gcd(steps, count)):
        hands[start].move_all(spare)
        empty = start
        while (giver := (empty - steps) % count) != start:
            hands[giver].move_all(hands[empty])
            empty = giver
        spare.move_all(hands[empty])


def _place(to: object) -> Holder:
    if not isinstance(to, Holder):
        hint = "; pick one, as in self.hands[seat]" if isinstance(to, list) else ""
        raise RulesError(f"cards go to a Hand or a Pile{hint}")
    return to
