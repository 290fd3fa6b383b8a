"""Declaring a game's fields and who sees them."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any, Literal

from kibitz.engine import limits
from kibitz.engine.components.in_play import InPlay, new_in_play, pile_of
from kibitz.engine.components.seats import is_among
from kibitz.engine.components.zones import Hand, Pile, ZoneSet
from kibitz.engine.errors import RulesError
from kibitz.engine.model.annotations import as_nested, type_of
from kibitz.engine.model.checked_lists import (
    FieldOwner,
    ViewList,
    check_value,
    checked_list,
    view_list,
)
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CellsType,
    ChoiceType,
    CollectionType,
    InPlayType,
    ListType,
    MappingType,
    OnType,
    SeatType,
    StrType,
    ValueType,
    ZoneDictType,
    ZoneType,
    holds_cards,
    holds_nested,
    in_play_type,
    types_in,
    without_none,
)
from kibitz.engine.model.zone_dicts import ZoneDict, items_of
from kibitz.util.text import quoted

_ListMaker = Callable[[ListType, list[Any]], list[Any]]


class Visibility(Enum):
    PUBLIC = "public"
    PRIVATE = "private"  # Each part is seen by its own seat.
    TEAM = "team"
    OTHERS = "others"
    HIDDEN = "hidden"


_SEEN_BY = {"owner": Visibility.PRIVATE, "team": Visibility.TEAM, "others": Visibility.OTHERS}


@dataclass(frozen=True, eq=False)
class FieldDeclaration:
    visibility: Visibility
    start: Any = None
    between: tuple[int, int] | None = None
    size: int | None = None
    mistake: str = ""  # It is raised later, along with the game's other errors.


def public(
    start: Any = None, *, between: tuple[int, int] | None = None, size: int | None = None
) -> Any:
    """A field that everyone sees. `between` bounds its numbers, and `size` a list's length."""
    return FieldDeclaration(Visibility.PUBLIC, start, between, size)


def private(
    start: Any = None,
    *,
    between: tuple[int, int] | None = None,
    size: int | None = None,
    seen_by: Literal["owner", "team", "others"] = "owner",
) -> Any:
    """A PerSeat field. Each part is seen by its own seat, by that seat's team, or by all others."""
    visibility = _SEEN_BY.get(seen_by) if isinstance(seen_by, str) else None
    mistake = (
        "" if visibility else f'`seen_by` is "owner", "team" or "others", not {quoted(seen_by)}'
    )
    return FieldDeclaration(visibility or Visibility.PRIVATE, start, between, size, mistake)


def hidden(
    start: Any = None, *, between: tuple[int, int] | None = None, size: int | None = None
) -> Any:
    """A field that nobody sees, as is any field that does not say otherwise."""
    return FieldDeclaration(Visibility.HIDDEN, start, between, size)


@dataclass(frozen=True)
class Field:
    name: str
    type: ValueType
    visibility: Visibility
    start: Any

    @classmethod
    def declared(
        cls, name: str, annotation: Any, declaration: FieldDeclaration, known: Constants, seats: int
    ) -> Field:
        if declaration.mistake:
            raise RulesError(declaration.mistake)
        kind = type_of(annotation, known, declaration.between, name)
        field = cls(
            name,
            _sized(kind, declaration.start, declaration.size, seats),
            declaration.visibility,
            declaration.start,
        )
        if field.is_private and not field.per_seat:
            raise RulesError("a private field needs an owner; make it PerSeat[...]")
        has_keys = any(isinstance(one, ZoneDictType) for one in types_in(kind))
        if holds_cards(kind) and field.start is not None and not has_keys:
            raise RulesError("piles and hands start empty; fill them in setup()")
        if field.in_play and field.visibility is not Visibility.PUBLIC:
            why = "cards in an InPlay lie face up, so it must be `= public()`"
            raise RulesError(f"{why}; keep face-down cards in a Pile or a Hand")
        return field

    @cached_property
    def has_cards(self) -> bool:
        return holds_cards(self.type)

    @cached_property
    def on_types(self) -> tuple[OnType, ...]:
        """Each `On` in its type. There are none unless it lies on a board."""
        return tuple(kind for kind in types_in(self.type) if isinstance(kind, OnType))

    @cached_property
    def in_play(self) -> InPlayType | None:
        return in_play_type(self.type)

    @cached_property
    def is_nested(self) -> bool:
        """Whether it holds dicts, sets, tuples or dataclasses, or one for each seat."""
        return holds_nested(self.type)

    @cached_property
    def is_private(self) -> bool:
        """Whether each seat's part has viewers of its own."""
        return self.visibility in _SEEN_BY.values()

    @cached_property
    def per_seat(self) -> bool:
        return isinstance(self.type, ListType) and self.type.per_seat

    @property
    def is_tracked(self) -> bool:
        """Whether a trail has its changes: it is public, and one value or one for each seat."""
        typ = self.type.item if isinstance(self.type, ListType) and self.per_seat else self.type
        is_single = not (isinstance(typ, ListType | ZoneType) or self.is_nested)
        is_single = is_single and not isinstance(without_none(typ), CellsType)
        return self.visibility is Visibility.PUBLIC and is_single

    @property
    def label(self) -> str:
        """Its name in a sentence: each seat's part of `hands` is a `hand`."""
        label = self.name.replace("_", " ")
        is_zone = self.per_seat and self.has_cards and not self.in_play
        is_plural = is_zone and not label.endswith(("ss", "us", "is"))
        return label.removesuffix("s") if is_plural else label

    def create(self, zones: ZoneSet, players: int, viewers: Sequence[int]) -> Any:
        """The value that a match begins with. `viewers` is the field's entry in `Sightlines`."""
        field = FieldOwner(self.name, players, zones.guard)

        def build(kind: ValueType, start: Any, owner: int | None, where: str = "") -> Any:
            if isinstance(kind, ZoneType):
                zone = (Pile if kind.ordered else Hand)(
                    zones,
                    f"`{self.name}`{where}",
                    viewers=viewers[owner or 0],
                    owner=owner if self.is_private else None,
                )
                return _as_declared(kind, zone, ())
            if isinstance(kind, ZoneDictType):
                return ZoneDict((key, build(kind.item, None, owner)) for key in kind.keys)
            if not isinstance(kind, ListType):
                first = kind.default() if start is None else copy.deepcopy(start)
                return check_value(field, kind, first)
            if kind.per_seat:
                items = [
                    build(kind.item, start, seat if kind is self.type else owner)
                    for seat in range(players)
                ]
            elif isinstance(kind, OnType):
                cells = zip(kind.board, _starts_on(kind, start), strict=True)
                items = [build(kind.item, item, owner, f" on {cell}") for cell, item in cells]
            else:
                given = None if self.has_cards else start
                starts = given or [None] * (kind.size if kind.fixed else 0)
                items = [build(kind.item, item, owner) for item in starts]
            return checked_list(field, kind, items)

        return build(self.type, self.start, None)

    def clone(self, value: Any, zones: ZoneSet, players: int) -> Any:
        """A copy of the field's value, for the game that has these zones."""
        owner = FieldOwner(self.name, players, zones.guard)
        return _copy(self.type, value, zones, lambda kind, items: checked_list(owner, kind, items))

    def view(
        self,
        value: Any,
        zones: ZoneSet,
        seat: int | None,
        viewers: Sequence[int],
        *,
        show_all: bool,
    ) -> Any:
        """A read-only copy of the field's value, with None for whatever a seat can't see."""
        if show_all or self.visibility is Visibility.PUBLIC or self.has_cards:
            return _copy(self.type, value, zones, view_list)  # The zones hide their own cards.
        if not (isinstance(self.type, ListType) and self.type.per_seat):
            return None
        return ViewList(
            _copy(self.type.item, part, zones, view_list) if is_among(seat, each) else None
            for part, each in zip(value, viewers, strict=True)
        )


def each_in_play(value: Any) -> Iterator[InPlay[Any]]:
    """Every InPlay in the value of a field that has them."""
    if isinstance(value, InPlay):
        yield value
    else:
        for item in items_of(value):
            yield from each_in_play(item)


def _as_declared(kind: ZoneType, zone: Any, records: Any) -> Any:
    if isinstance(kind, InPlayType):
        return new_in_play(zone, kind.record.cls, kind.card_name, records)
    return zone


def _copy(kind: ValueType, value: Any, zones: ZoneSet, new_list: _ListMaker) -> Any:
    if isinstance(kind, ZoneType):
        return _as_declared(kind, zones.same_as([pile_of(value)])[0], value)
    if not isinstance(kind, ListType):
        return value
    if isinstance(kind, ZoneDictType):
        return ZoneDict((key, _copy(kind.item, one, zones, new_list)) for key, one in value.items())
    if type(kind.item) is ZoneType:
        value = zones.same_as(value)
    elif isinstance(kind.item, ListType | InPlayType):
        value = [_copy(kind.item, item, zones, new_list) for item in value]
    return new_list(kind, value)


def _sized(kind: ValueType, start: Any, size: int | None, seats: int) -> ValueType:
    if isinstance(kind, CardsType):
        raise RulesError("a field keeps cards in a Hand or a Pile")
    if isinstance(kind, CollectionType | MappingType) and size is not None:
        if not (isinstance(size, int) and 0 <= size <= limits.LIST):
            raise RulesError(f"its size must be from 0 to {limits.LIST:,}")
        return replace(kind, size=size)
    if not isinstance(kind, ListType):
        return kind
    if kind.per_seat:
        return replace(kind, item=_sized(kind.item, start, size, seats), size=seats)
    if isinstance(kind, OnType):
        item = _sized(kind.item, None, size, seats)
        return replace(kind, item=item, size=len(kind.board))
    if isinstance(kind, ZoneDictType):
        keys = _keys_of(kind.key, start)
        return replace(kind, item=_sized(kind.item, None, size, seats), size=len(keys), keys=keys)
    if holds_cards(kind) and isinstance(kind.item, ZoneDictType) and size:
        return replace(kind, item=_sized(kind.item, start, None, seats), size=size)
    if start is not None and not isinstance(start, list | tuple):
        raise RulesError("a list starts as a list, such as [0] * 10")
    if kind.fixed and not (size or start):
        if not (holds_cards(kind) or isinstance(kind.item, OnType)):  # Its rows come and go.
            return as_nested(kind)
        raise RulesError("say how many there are, with size=...")
    length = len(start or ())
    size = length if kind.fixed and length else size or length or limits.LIST_DEFAULT
    if not length <= size <= limits.LIST:
        raise RulesError(f"its size must be from its starting length to {limits.LIST:,}")
    first = max(start, key=lambda row: len(row or ())) if kind.fixed and start else None
    return replace(kind, item=_sized(kind.item, first, None, seats), size=size)


def _starts_on(kind: OnType, start: Any) -> list[Any]:
    """One value starts every cell. A dict gives values to some cells, and leaves the rest."""
    board = kind.board
    if not isinstance(start, dict) or isinstance(kind.item, MappingType):
        return [start] * len(board)
    given = {cell: value for cells, value in start.items() for cell in board.named(cells)}
    if strays := [cell for cell in given if cell not in board]:
        raise RulesError(f"{strays[0]} is a cell of another board")
    return [given.get(cell) for cell in board]


def _keys_of(kind: ValueType, given: Any) -> tuple[Any, ...]:
    """The keys of a dict of zones: those that are given, or else every value of their type."""
    if isinstance(kind, SeatType):
        raise RulesError("for a hand or a pile for each seat, write PerSeat[Hand] or PerSeat[Pile]")
    if given is None and isinstance(kind, BoolType | ChoiceType) and not isinstance(kind, StrType):
        return kind.values if isinstance(kind, ChoiceType) else (False, True)
    is_listed = isinstance(given, Collection) and not isinstance(given, str | dict | set)
    if not (is_listed and 0 < len(given) <= limits.LIST):
        raise RulesError('list the keys of its hands or piles, as in public(["left", "right"])')
    try:
        return tuple(dict.fromkeys(kind.fit(key, limits.PLAYERS) for key in given))
    except ValueError:
        raise RulesError(f"each key must be {kind}") from None
