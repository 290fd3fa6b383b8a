"""The lists that fields hold, which refuse whatever their compiled form could not hold."""

import copy
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn, SupportsIndex

from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.cards import CardGroup
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.write_guard import SCENES, WriteGuard
from kibitz.engine.model.frozen import is_mutable, is_nested, is_record
from kibitz.engine.model.on_board import FIXED_CELLS, AnyOn
from kibitz.engine.model.types import (
    ListType,
    Misfit,
    OnType,
    ValueType,
    ZoneType,
    holds_cards,
    is_compound,
)

_CHANGES = (
    *("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"),
    *("__delitem__", "__iadd__", "__imul__"),
)


class FieldOwner(NamedTuple):
    """The field that a value belongs to."""

    name: str
    players: int
    guard: WriteGuard


def check_value(owner: FieldOwner, kind: ValueType, value: Any) -> Any:
    try:
        return kind.fit(value, owner.players)
    except ValueError as error:
        raise RulesError(explain_misfit(owner.name, kind, error)) from None


def explain_misfit(name: str, kind: ValueType, error: ValueError) -> str:
    """The value is left out: it may be a secret, and a player may be reading."""
    return f"in `{name}`, {error}" if isinstance(error, Misfit) else f"`{name}` must be {kind}"


def assigned_value(owner: FieldOwner, kind: ValueType, current: Any, value: Any) -> Any:
    """Return what a field or an item should hold after `= value`.

    A list is copied into a new one. The old list keeps its items, for whoever still has it.
    """
    if owner.guard.refusal:
        raise RulesError(owner.guard.refusal)
    if not isinstance(kind, ZoneType | ListType):
        is_same = value is current and is_mutable(value)  # as after `+=`
        if owner.guard.on_assign and not is_same and is_mutable(value) and not is_record(value):
            owner.guard.on_assign(owner.name, current, value)
        return current if is_same else check_value(owner, kind, value)
    if isinstance(kind, ZoneType) or holds_cards(kind):
        how = "move its cards with move() or deal(), or pass hands on with self.pass_around()"
        raise RulesError(f"`{owner.name}` can't be assigned; {how}")
    return current if value is current else _replacement(owner, kind, current, value)


def _replacement(owner: FieldOwner, kind: ListType, current: Any, value: Any) -> list[Any]:
    if not isinstance(current, CheckedList):  # it belongs to a copy of the game
        return copy.deepcopy(list(value))
    if owner.guard.on_assign:
        owner.guard.on_assign(owner.name, current, value)
    items = _fitted(owner, kind, len(current), value)
    if isinstance(row := kind.item, ListType):
        items = [_replacement(owner, row, *pair) for pair in zip(current, items, strict=True)]
    return checked_list(owner, kind, items)


def _fitted(owner: FieldOwner, kind: ListType, length: int, values: Iterable[Any]) -> list[Any]:
    """Check the new items of a list that now has this length. Nested lists are only counted."""
    if isinstance(kind, OnType) and isinstance(values, dict | str | int | None):
        raise RulesError(f"to fill `{owner.name}`, write self.{owner.name}[BOARD.cells] = ...")
    items = list(values)
    if kind.fixed and len(items) != length:
        raise RulesError(f"`{owner.name}` always has {length} items")
    if len(items) > kind.size:
        raise RulesError(f"`{owner.name}` is full at {kind.size} items; give it a larger size=...")
    if is_compound(kind.item):
        return items
    return [check_value(owner, kind.item, item) for item in items]


class _GameList(list[Any]):
    """A copy of one of these is an ordinary list, which the rules may change as they like."""

    __slots__ = ()

    def __copy__(self) -> list[Any]:
        return list(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> list[Any]:
        return [
            copy.deepcopy(item, memo)
            if is_nested(item) or isinstance(item, CardGroup | InPlay)
            else item
            for item in self
        ]


class CheckedList(_GameList):
    __slots__ = ("_kind", "_owner")

    def __init__(self, owner: FieldOwner, kind: ListType, items: Iterable[Any]) -> None:
        super().__init__(items)
        self._owner, self._kind = owner, kind

    def __setitem__(self, index: SupportsIndex | slice, value: Any) -> None:
        if isinstance(index, slice):
            self._change(list.__setitem__, index, value)
        else:
            super().__setitem__(
                index, assigned_value(self._owner, self._kind.item, self[index], value)
            )

    def _change(self, method: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Try the change on a plain copy, so that a refused one leaves this list as it was."""
        self._owner.guard.require_writable()
        items = list(self)
        result = method(items, *arguments, **keywords)
        fitted, kind = _fitted(self._owner, self._kind, len(self), items), self._kind.item
        if is_compound(kind):
            fitted = [
                assigned_value(self._owner, kind, *pair) for pair in zip(self, fitted, strict=True)
            ]
        super().__setitem__(slice(None), fitted)
        return self if result is items else result


def is_per_seat(value: object) -> bool:
    return isinstance(value, CheckedList) and value._kind.per_seat  # noqa: SLF001


class ViewList(_GameList):
    """A list in the copy of a game that a scene is drawn from."""

    __slots__ = ()


class CheckedOn(AnyOn, CheckedList):
    __slots__ = ("_found",)

    def __init__(self, owner: FieldOwner, kind: OnType, items: Iterable[Any]) -> None:
        super().__init__(owner, kind, items)
        self._found = {}

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, slice):
            raise RulesError(FIXED_CELLS)
        self._owner.guard.require_writable()
        self._found.clear()
        for one in key if isinstance(key, Cells) else [key]:
            super().__setitem__(self._index(one), value)

    def _change(self, method: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        raise RulesError(FIXED_CELLS)


class ViewOn(AnyOn, ViewList):
    __slots__ = ("_found", "_kind")

    def __init__(self, kind: OnType, items: Iterable[Any]) -> None:
        super().__init__(items)
        self._kind, self._found = kind, {}


def checked_list(owner: FieldOwner, kind: ListType, items: Iterable[Any]) -> CheckedList:
    return (
        CheckedOn(owner, kind, items)
        if isinstance(kind, OnType)
        else CheckedList(owner, kind, items)
    )


def view_list(kind: ListType, items: Iterable[Any]) -> ViewList:
    return ViewOn(kind, items) if isinstance(kind, OnType) else ViewList(items)


def _changing(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *arguments, **keywords: self._change(method, *arguments, **keywords)


def _refuse(*_: object, **__: object) -> NoReturn:
    raise RulesError(SCENES)


for _name in _CHANGES:
    setattr(CheckedList, _name, _changing(getattr(list, _name)))
for _name in (*_CHANGES, "__setitem__"):
    setattr(ViewList, _name, _refuse)
