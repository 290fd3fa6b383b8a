"""Cards and sets of cards, as values. The hands and piles that hold them are in `zones`."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from operator import attrgetter
from types import FrameType
from typing import TYPE_CHECKING, Any

from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.util.text import suggestion

CARD_EDITOR = "__kibitz_card_editor__"  # a global of each module that is run with cards changed
_created = itertools.count()
_SIZES = range(limits.SUBSET_CARDS + 1)
card_order, _itself = attrgetter("_order"), attrgetter("_card")


class Suit(StrEnum):
    CLUBS = "clubs"
    DIAMONDS = "diamonds"
    HEARTS = "hearts"
    SPADES = "spades"


class Card:
    """A card's face: a name and any attributes. Cards sort in the order they were made.

    Copies of a card are the same object. See `position_marks` for how a pile tells them apart.
    """

    name: str
    rank: int
    suit: Suit
    _order: int
    _card: Card  # This is the card itself, without any position mark.

    def __init__(self, name: str, **attributes: object) -> None:
        if not (isinstance(name, str) and any(map(str.isalnum, name))):
            raise RulesError('a card\'s name is text with a letter or a digit, as in Card("7")')
        if editor := _editor_in_force():
            attributes = editor.edited(name, attributes)
        self.__dict__.update(attributes, name=name, _order=next(_created), _card=self)

    if TYPE_CHECKING:

        def __getattr__(self, attribute: str) -> Any: ...

    def __setattr__(self, attribute: str, value: object) -> None:
        raise RulesError(f"a card cannot change; keep {attribute} in a field of the game")

    def __lt__(self, other: Card) -> bool:
        return self._order < other._order

    def __le__(self, other: Card) -> bool:
        return self._order <= other._order

    def __repr__(self) -> str:
        return self.name

    def __deepcopy__(self, memo: object) -> Card:
        return self


def _editor_in_force() -> Any:
    """Only the innermost module that is being run counts, since one that it imports is shared."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame and frame.f_globals.get(CARD_EDITOR)


def unmarked(value: Any) -> Any:
    """Remove a card's position mark. Any other value is returned as it is."""
    return value._card if isinstance(value, Card) else value


def attributes_of(card: Card) -> dict[str, Any]:
    """Return a card's attributes, apart from its name."""
    return {key: value for key, value in vars(card).items() if key != "name" and key[0] != "_"}


class CardGroup:
    """The operations that a set of cards, a hand and a pile all have."""

    __slots__ = ("_cards",)
    _cards: list[Card]

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        # Iterate over a copy, so that a loop may move the cards that it visits.
        return iter(self._cards.copy())

    def __contains__(self, card: object) -> bool:
        return unmarked(card) in self._cards

    def __repr__(self) -> str:
        standard = all(card is None or card in _STANDARD for card in self._cards)
        return (" " if standard else ", ").join(map(str, self._cards))

    def count(self, card: Card) -> int:
        """How many copies of the card are here."""
        return self._cards.count(unmarked(card))

    def where(self, **wanted: object) -> Cards:
        """The cards with these attributes, as in `hand.where(suit=Suit.HEARTS)`."""
        cards = self._cards
        for name, value in wanted.items():
            cards = [card for card in cards if getattr(card, name) == value]
        return Cards(cards)

    def subsets(self, *, size: int | range | None = None, total: int | None = None) -> list[Cards]:
        """Each distinct set of these cards: of a size or a range of sizes, and of a total rank.

        The empty set is among them only if `size` allows 0.
        """
        if not isinstance(size, int | range | None):
            raise RulesError("`size` is a number or a range, as in size=range(0, 3) for up to two")
        if not isinstance(total, int | None):
            raise RulesError("`total` is one number; for several, add up the lists of subsets()")
        if len(self) > limits.SUBSET_CARDS:
            raise RulesError(f"subsets() works on at most {limits.SUBSET_CARDS} cards")
        cards = sorted(self._cards, key=card_order)
        ranks = [0 if total is None else card.rank for card in cards]
        allowed = range(1, len(self) + 1) if size is None else size
        sizes = [allowed] if isinstance(allowed, int) else [n for n in _SIZES if n in allowed]
        wanted, most = total or 0, max(sizes, default=0)
        ceiling = wanted - sum(rank for rank in ranks if rank < 0)
        partial: list[tuple[tuple[Card, ...], int]] = [((), 0)]
        previous, fresh = None, 0
        for card, rank in zip(cards, ranks, strict=True):
            # A second copy joins only the sets that took the first, so no set comes twice.
            growing = partial[fresh if card is previous else 0 :]
            previous, fresh, room = card, len(partial), ceiling - rank
            for chosen, so_far in growing:
                if so_far <= room and len(chosen) < most:
                    partial.append(((*chosen, card), so_far + rank))
        return [
            Cards(chosen) for chosen, so_far in partial if so_far == wanted and len(chosen) in sizes
        ]

    def __le__(self, other: CardGroup) -> bool:
        mine, theirs = self._cards, other._cards
        for card in mine:
            if card not in theirs:
                return False
        return len(set(mine)) == len(mine) or not self - other

    def __sub__(self, other: CardGroup) -> Cards:
        rest = self._cards.copy()
        for card in other._cards:
            if card in rest:
                rest.remove(card)
        return Cards(rest)

    def __and__(self, other: CardGroup) -> Cards:
        return self - (self - other)

    def __or__(self, other: CardGroup) -> Cards:
        return self + (other - self)

    def __add__(self, other: CardGroup) -> Cards:
        return Cards(self._cards + other._cards)


def contents(group: CardGroup) -> list[Card]:
    """The group's own list of cards, and not a copy."""
    return group._cards


class Cards(CardGroup):
    """An unchanging set of cards. For copies, repeat a card, or give a dict of counts."""

    __slots__ = ()

    def __init__(self, cards: Iterable[Card] | Mapping[Card, int] = ()) -> None:
        if isinstance(cards, dict):
            if not all(type(n) is int and 0 <= n <= limits.CARDS for n in cards.values()):
                raise RulesError(f"a card has from 0 to {limits.CARDS:,} copies")
            cards = [card for card, copies in cards.items() for _ in range(copies)]
        try:
            self._cards = sorted(map(_itself, cards), key=card_order)
        except AttributeError as error:
            if error.name != "_card":
                raise
            stray = "None" if error.obj is None else f"a {type(error.obj).__name__}"
            raise RulesError(f'cards are made with Card("Name"), and this has {stray}') from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CardGroup):
            return NotImplemented
        return self._cards == sorted(other._cards, key=card_order)

    def __hash__(self) -> int:
        return hash(tuple(self._cards))

    def __getitem__(self, name: str) -> Card:
        """The card of this name, as in `STANDARD_DECK["QS"]`."""
        for card in self._cards:
            if card.name == name:
                return card
        if not isinstance(name, str):
            raise RulesError("a set of cards has no order; for a list of them, use list(...)")
        hint = suggestion(name, (card.name for card in self._cards))
        raise RulesError(f"there is no card named {name!r} among these.{hint}")


STANDARD_DECK = Cards(
    Card(
        f"{name}{suit.name[0]}",
        rank=rank,
        suit=suit,
        colour="red" if suit in (Suit.DIAMONDS, Suit.HEARTS) else "black",
    )
    for suit in Suit
    for rank, name in enumerate(["A", *range(2, 11), "J", "Q", "K"], start=1)
)
_STANDARD = frozenset(STANDARD_DECK)
