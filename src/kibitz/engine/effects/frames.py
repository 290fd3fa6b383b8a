"""A waiting coroutine as it is kept between rules: plain data, with no link to any one state."""

from __future__ import annotations

from collections.abc import Iterator, KeysView, MappingView, Sequence
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from kibitz.engine.analysis.coroutines.splitting import Coroutine
from kibitz.engine.analysis.source import MODULE_PREFIX
from kibitz.engine.components.cards import Card, unmarked
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.zones import Zone
from kibitz.engine.effects.secrets import Secret
from kibitz.engine.model.checked_lists import CheckedList
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.frozen import freeze, is_nested, rebuilt
from kibitz.engine.model.game import Game
from kibitz.engine.model.nested_values import Freezer, Thawer
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.zone_dicts import ZoneDict, items_of

_PLACES = Zone, InPlay, CheckedList, ZoneDict


class Question(NamedTuple):
    """What a coroutine has asked, and is waiting for."""

    kind: Kind
    seats: tuple[int, ...] = ()  # all that were named, even those that had nothing to choose from
    together: bool = False  # whether they were named as a list, and so give a dict
    options: Any = None  # with `together`, it may be a PerSeat field or a method that takes a seat
    least: int = 1
    most: int = 1
    zone: int | None = None  # the zone that the cards on offer lie in, if that is known
    is_whole_zone: bool = False


class Frame(NamedTuple):
    coroutine: Coroutine
    site: int
    values: tuple[Any, ...]  # of the variables in `coroutine.saved[site]`
    question: Question | None = None  # None if it is waiting for another coroutine
    labels: Sequence[tuple[str, Secret | None]] = ()
    card: Card | None = None  # the first card that it was given


class FieldPlace(NamedTuple):
    """It stands for a zone or a list that belongs to the game, as `hands[2]` does."""

    field: str
    path: tuple[int, ...]


class GameMethod(NamedTuple):
    """It stands for a method of the game, or with None, for the game itself."""

    function: Any


class Unsaveable(Exception):
    """The message says what the value is, and what to write instead."""


class FrameFreezer(Freezer):
    """It freezes the fields first, so that a variable goes on naming the value in a field."""

    def __init__(self, spec: GameSpec, game: Game) -> None:
        super().__init__(spec, game.players)
        self._game = game
        self._places: dict[int, FieldPlace] = {}

    def value(self, value: Any) -> Any:
        if isinstance(value, Card):
            return unmarked(value)
        if isinstance(value, int | str | None) or id(value) in self._constants:
            return value
        if isinstance(value, _PLACES) and (place := self._place_of(value)):
            return place
        if isinstance(value, MappingView):
            value = dict.fromkeys(value) if isinstance(value, KeysView) else list(value)  # type: ignore[call-overload]
        if is_nested(value):
            return self._once(value, lambda: freeze(rebuilt(value, self.value)))
        if value is self._game or (isinstance(value, MethodType) and value.__self__ is self._game):
            return GameMethod(getattr(value, "__func__", None))
        if value is not self._game.options and (why := _why_unsaveable(value)):
            raise Unsaveable(why)
        return value

    def _place_of(self, value: object) -> FieldPlace | None:
        def note(held: object, name: str, path: tuple[int, ...]) -> None:
            if isinstance(held, _PLACES):
                self._places[id(held)] = FieldPlace(name, path)
            items = list.copy(held) if isinstance(held, CheckedList) else ()
            for index, item in enumerate(held.values() if isinstance(held, ZoneDict) else items):
                note(item, name, (*path, index))

        if not self._places:
            for name in self._spec.fields:
                note(vars(self._game)[name], name, ())
        return self._places.get(id(value))


class FrameThawer(Thawer):
    def __init__(self, spec: GameSpec, game: Game) -> None:
        super().__init__(spec)
        self._game = game

    def saved(self, value: Any) -> Any:
        if isinstance(value, FieldPlace | GameMethod):
            return resolved(value, self._game)
        if not is_nested(value) or id(value) in self._constants:
            return value
        return self._once(value, lambda: rebuilt(value, self.saved))


def resolved(value: Any, game: Game) -> Any:
    """The zone, the list or the method that a saved value stands for, or else the value."""
    if isinstance(value, GameMethod):
        return MethodType(value.function, game) if value.function else game
    if not isinstance(value, FieldPlace):
        return value
    found = vars(game)[value.field]
    for index in value.path:
        found = [*items_of(found)][index] if isinstance(found, ZoneDict) else found[index]
    return found


def _why_unsaveable(value: object) -> str:
    if isinstance(value, Iterator):
        return "a generator; put it in list(...)"
    if isinstance(value, FunctionType) and _may_hold_state(value):
        return "a function that was made during play; use a method, or make a list with it first"
    if isinstance(value, MethodType) and (
        isinstance(value.__self__, Zone | InPlay) or is_nested(value.__self__)
    ):
        return "a method of something that can change; keep that thing, and name the method later"
    is_designers = type(value).__module__.startswith(MODULE_PREFIX)
    if isinstance(value, Zone | InPlay | Game) or (is_designers and not hasattr(value, "_value_")):
        return f"a {type(value).__name__} that was made during play; use a dataclass or a tuple"
    return ""


def _may_hold_state(function: FunctionType) -> bool:
    defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
    is_inner = "<locals>" in function.__code__.co_qualname
    can_change = any(isinstance(one, (*_PLACES, Game)) or is_nested(one) for one in defaults)
    return bool(function.__closure__) or (is_inner and can_change)
