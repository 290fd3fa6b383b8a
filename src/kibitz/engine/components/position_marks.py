"""Cards that remember where they lay.

Copies of a card are equal, so a plain card can't say which copy it is. While a move takes effect, a
pile therefore hands out stand-ins that act as the card in every way, and also mark its place.
"""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Card, plain


class PositionMark(NamedTuple):
    slot: int  # a number that the pile keeps beside the card for as long as it lies there
    by_place: bool  # whether the rules named the place, and did not come on it by searching


class _Placed:
    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return bool(plain(self) == plain(other))

    def __hash__(self) -> int:
        return hash(plain(self))


@functools.lru_cache(maxsize=32)
def _placed_class(cls: type) -> type[Card]:
    """A designer's own kind of card keeps its methods."""
    return type(cls.__name__, (_Placed, cls), {"__slots__": ("_mark",), "__module__": __name__})


def with_mark(card: Card, mark: PositionMark) -> Card:
    cls: type = type(card)
    stand_in = object.__new__(_placed_class(cls))
    object.__setattr__(stand_in, "__dict__", card.__dict__)
    object.__setattr__(stand_in, "_mark", mark)
    return stand_in


def mark_of(card: object) -> PositionMark | None:
    return getattr(card, "_mark", None)


def drawn_by_lot(item: Any) -> Any:
    """The item as it comes out of a draw: if it is a card, nobody can tell where it lay."""
    mark = mark_of(item)
    return with_mark(plain(item), mark._replace(by_place=False)) if mark else item
