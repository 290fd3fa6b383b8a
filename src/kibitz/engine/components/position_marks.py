"""Cards that remember their position in a pile.

Copies of a card are equal, so a plain card can't say which copy it is. While a move takes effect, a
pile therefore hands out marked cards, which act as the card in every way and also know their
position.
"""

import functools
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Card, unmarked


class PositionMark(NamedTuple):
    slot: int  # a number that the pile keeps beside the card for as long as it lies there
    by_place: bool  # whether the rules took it by position, and not by searching


class _MarkedCard:
    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return bool(unmarked(self) == unmarked(other))

    def __hash__(self) -> int:
        return hash(unmarked(self))


@functools.lru_cache(maxsize=32)
def _marked_class(cls: type) -> type[Card]:
    """Subclass a card's class, so that a designer's own methods stay on a marked card."""
    return type(cls.__name__, (_MarkedCard, cls), {"__slots__": ("_mark",), "__module__": __name__})


def with_mark(card: Card, mark: PositionMark) -> Card:
    cls: type = type(card)
    marked = object.__new__(_marked_class(cls))
    object.__setattr__(marked, "__dict__", card.__dict__)
    object.__setattr__(marked, "_mark", mark)
    return marked


def mark_of(card: object) -> PositionMark | None:
    return getattr(card, "_mark", None)


def drawn_by_lot(item: Any) -> Any:
    """Note that a card came out of a random draw, so that nobody knows its position."""
    mark = mark_of(item)
    return with_mark(unmarked(item), mark._replace(by_place=False)) if mark else item
