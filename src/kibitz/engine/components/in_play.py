"""A zone in which each card has a state of its own."""

# ruff: noqa: SLF001 (It is a zone, and works with the others as they do with each other.)

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar, overload

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.zones import MADE_BY_FIELDS, Pile, PileHolder, Zone
from kibitz.engine.errors import RulesError

_T = TypeVar("_T")


class InPlay(PileHolder, Generic[_T]):
    """Face-up cards in the order that they entered, each with a dataclass that holds its state.

    Loops and indices give the dataclasses. Card memory and the lab see only the pile of cards.
    """

    __slots__ = ("_card_name", "_class", "_records")
    _card_name: str  # the attribute that holds a record's card
    _class: Callable[..., _T]
    _records: tuple[_T, ...]  # one for each card of the pile

    def __init__(self, *_: object) -> None:
        raise RulesError(MADE_BY_FIELDS)

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[_T]:
        return iter(self._records)

    def __reversed__(self) -> Iterator[_T]:
        return reversed(self._records)

    @overload
    def __getitem__(self, index: int) -> _T: ...
    @overload
    def __getitem__(self, index: slice) -> list[_T]: ...
    def __getitem__(self, index: int | slice) -> _T | list[_T]:
        return list(self._records)[index]

    def __contains__(self, wanted: object) -> bool:
        """Whether this very record is here, or any copy of this card."""
        if isinstance(wanted, Card):
            return wanted in self._pile
        return any(record is wanted for record in self._records)

    def __add__(self, others: Iterable[_T]) -> list[_T]:
        return [*self, *others]

    def __radd__(self, others: Iterable[_T]) -> list[_T]:
        return [*others, *self]

    def __repr__(self) -> str:
        return repr(self._pile)

    @property
    def cards(self) -> Cards:
        """The cards that are here, without their states."""
        return Cards(self._cards)

    @property
    def top(self) -> _T:
        """The one that entered last."""
        if not self._records:
            raise RulesError(f"{self._pile._label} is empty, so it has no top card")
        return self._records[-1]

    def index(self, record: _T) -> int:
        """The position of this very record."""
        for index, one in enumerate(self._records):
            if one is record:
                return index
        raise RulesError(f"a card that was looked for in {self._pile._label} is not there")

    def fill(self, cards: Iterable[Card]) -> None:
        """Bring these cards into play here, from the box."""
        self._pile._zone_set.guard.require_writable()
        self._pile._zone_set.box.move(cards, self)

    def move(
        self, records: _T | Iterable[_T], to: Zone | InPlay[Any], *, bottom: bool = False
    ) -> None:
        """Move one or several. They keep their states only in another InPlay of the same class."""
        self._pile._checked_target(to, False, bottom)
        given: list[Any] = list(records) if isinstance(records, Iterable) else [records]
        if any(isinstance(one, Card) for one in given):
            name = self._class.__name__
            raise RulesError(f"copies in {self._pile._label} may differ, so move the {name} itself")
        at = [self.index(record) for record in given]
        if len(set(at)) < len(at):
            raise RulesError(f"a card that was to come from {self._pile._label} is named twice")
        cards = self._pile._marked(at, True)
        self._send(at, to, lambda target: self._pile.move(cards, target, bottom=bottom))

    def move_all(self, to: Zone | InPlay[Any], *, bottom: bool = False) -> None:
        """Move every card, keeping their order."""
        self._pile._checked_target(to, False, bottom)
        self._send(range(len(self)), to, lambda target: self._pile.move_all(target, bottom=bottom))

    def deal(self, to: Zone | InPlay[Any], count: int = 1, *, bottom: bool = False) -> None:
        """Move those that entered last, one at a time."""
        self._pile._checked_target(to, False, bottom)
        if to is self:
            raise RulesError(f"can't deal from {self._pile._label} onto itself")
        at = range(len(self))[::-1][:count]
        self._send(at, to, lambda target: self._pile.deal(target, count, bottom=bottom))

    def _send(
        self, at: Iterable[int], to: Zone | InPlay[Any], move: Callable[[Zone | PileHolder], None]
    ) -> None:
        leaving = {index: self._records[index] for index in at}
        self._records = tuple(one for i, one in enumerate(self._records) if i not in leaving)
        if isinstance(to, InPlay) and to._class is self._class:
            move(to._pile)
            to._records += tuple(leaving.values())
        else:
            move(to)

    def _receive(self, cards: list[Card]) -> None:
        self._pile._receive(cards)
        self._records += tuple(self._class(**{self._card_name: card}) for card in cards)


def new_in_play(
    pile: Pile, cls: type[_T], card_name: str, records: Iterable[_T] = ()
) -> InPlay[_T]:
    zone: InPlay[_T] = object.__new__(InPlay)
    zone._pile, zone._class, zone._card_name, zone._records = pile, cls, card_name, tuple(records)
    return zone


def set_records(zone: InPlay[Any], records: Iterable[Any]) -> None:
    """Give each card a state, in the order of the pile."""
    zone._records = tuple(records)


def pile_of(zone: Any) -> Any:
    """The zone that card memory sees. A hand or a pile is its own."""
    return zone._pile if isinstance(zone, InPlay) else zone
