"""Declaring a game's fields and who sees them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any

from kibitz.engine import limits
from kibitz.engine.cards import Cards
from kibitz.engine.checked_lists import CheckedList, Owner, checked
from kibitz.engine.errors import RulesError
from kibitz.engine.kinds import Holding, Kind, ListOf, SomeCards, holds_cards, kind_of
from kibitz.engine.piles import Hand, Layout, Pile


class Sight(Enum):
    PUBLIC = "public"
    PRIVATE = "private"
    HIDDEN = "hidden"


@dataclass(frozen=True, eq=False)
class Declaration:
    sight: Sight
    start: Any = None
    between: tuple[int, int] | None = None
    size: int | None = None


def public(
    start: Any = None, *, between: tuple[int, int] | None = None, size: int | None = None
) -> Any:
    """A field that everyone sees. `between` bounds its numbers, and `size` a list's length."""
    return Declaration(Sight.PUBLIC, start, between, size)


def private(
    start: Any = None, *, between: tuple[int, int] | None = None, size: int | None = None
) -> Any:
    """A PerSeat field of which each seat sees its own part."""
    return Declaration(Sight.PRIVATE, start, between, size)


def hidden(
    start: Any = None, *, between: tuple[int, int] | None = None, size: int | None = None
) -> Any:
    """A field that nobody sees, as is any field that does not say otherwise."""
    return Declaration(Sight.HIDDEN, start, between, size)


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    sight: Sight
    start: Any

    @classmethod
    def declared(
        cls, name: str, annotation: Any, declaration: Declaration, cards: Cards, seats: int
    ) -> Field:
        kind = kind_of(annotation, cards, declaration.between)
        field = cls(
            name,
            _sized(kind, declaration.start, declaration.size, seats),
            declaration.sight,
            declaration.start,
        )
        if field.sight is Sight.PRIVATE and not field.per_seat:
            raise RulesError("a private field needs an owner; make it PerSeat[...]")
        if holds_cards(kind) and field.start is not None:
            raise RulesError("piles and hands start empty; fill them in setup()")
        return field

    @cached_property
    def has_cards(self) -> bool:
        return holds_cards(self.kind)

    @cached_property
    def per_seat(self) -> bool:
        return isinstance(self.kind, ListOf) and self.kind.per_seat

    @property
    def label(self) -> str:
        """Its name in a sentence: each seat's part of `hands` is a `hand`."""
        label = self.name.replace("_", " ")
        return label.removesuffix("s") if self.per_seat and self.has_cards else label

    def create(self, layout: Layout, players: int) -> Any:
        """The value that a match begins with."""
        field = Owner(self.name, players, layout.guard)

        def build(kind: Kind, start: Any, owner: int | None) -> Any:
            if isinstance(kind, Holding):
                return (Pile if kind.ordered else Hand)(
                    layout,
                    f"`{self.name}`",
                    public=self.sight is Sight.PUBLIC,
                    owner=owner if self.sight is Sight.PRIVATE else None,
                )
            if not isinstance(kind, ListOf):
                return checked(field, kind, kind.default() if start is None else start)
            if kind.per_seat:
                items = [
                    build(kind.item, start, seat if kind is self.kind else owner)
                    for seat in range(players)
                ]
            else:
                starts = start or [None] * (kind.size if kind.fixed else 0)
                items = [build(kind.item, item, owner) for item in starts]
            return CheckedList(field, kind, items)

        return build(self.kind, self.start, None)


def _sized(kind: Kind, start: Any, size: int | None, seats: int) -> Kind:
    if isinstance(kind, SomeCards):
        raise RulesError("a field keeps cards in a Hand or a Pile")
    if not isinstance(kind, ListOf):
        return kind
    if kind.per_seat:
        return replace(kind, item=_sized(kind.item, start, size, seats), size=seats)
    if start is not None and not isinstance(start, list | tuple):
        raise RulesError("a list starts as a list, such as [0] * 10")
    if kind.fixed and not (size or start):
        raise RulesError("say how many there are, with size=...")
    length = len(start or ())
    size = length if kind.fixed and length else size or length or limits.LIST_DEFAULT
    if not length <= size <= limits.LIST:
        raise RulesError(f"its size must be from its starting length to {limits.LIST:,}")
    first = max(start, key=lambda row: len(row or ())) if kind.fixed and start else None
    return replace(kind, item=_sized(kind.item, first, None, seats), size=size)
