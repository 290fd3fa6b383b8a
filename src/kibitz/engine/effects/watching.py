"""Noting each look at a secret while coroutines run, in helpers too.

For the length of a rule, the game and its secret zones are given subclasses that do the noting.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from kibitz.engine.components.cards import CardGroup
from kibitz.engine.components.dice import faces_of
from kibitz.engine.components.zones import Hand, Pile, ZoneSet, info_of
from kibitz.engine.effects.secrets import Secret, Whereabouts
from kibitz.engine.model.checked_lists import CheckedList
from kibitz.engine.model.game import Game
from kibitz.engine.model.sightlines import NotANewGame, Sightlines
from kibitz.engine.model.spec import GameSpec, once_per_game

_MOST_SIDES = 1_000  # of a numbered die, among which a bot imagines a roll
_CARDS: Any = vars(CardGroup)["_cards"]
# These look at a zone's cards, but give the rules nothing back.
_SILENT = "deal", "fill", "move", "move_all", "show", "show_none_of", "shuffle", "_tuck"


class _Watch(threading.local):
    def __init__(self) -> None:
        self.reads: list[Secret] | None = None
        self.viewers: dict[int, Sequence[int]] = {}  # of each part, by the id of a PerSeat


_watch = _Watch()
_UNSEEN = Secret()


def _note(secret: Secret) -> None:
    if _watch.reads is not None:
        _watch.reads.append(secret)


@contextmanager
def watching(
    spec: GameSpec, game: Game, zones: ZoneSet, reads: list[Secret], sightlines: Sightlines
) -> Iterator[None]:
    watched: list[Any] = [game, *(zone for zone in zones if not info_of(zone).public)]
    lists = {field.name: vars(game)[field.name] for field in spec.secret_values if field.per_seat}
    watched += lists.values()
    classes, before = [*map(type, watched)], (_watch.reads, _watch.viewers)
    for thing, cls in zip(watched, classes, strict=True):
        object.__setattr__(thing, "__class__", _WATCHED.get(cls) or _watched_game(spec))
    _watch.reads = reads
    _watch.viewers = {id(one): sightlines[name] for name, one in lists.items()}
    try:
        yield
    finally:
        _watch.reads, _watch.viewers = before
        for thing, cls in zip(watched, classes, strict=True):
            object.__setattr__(thing, "__class__", cls)


def _silently(method: Callable[..., Any]) -> Callable[..., Any]:
    def silent(*arguments: Any, **keywords: Any) -> Any:
        first = len(reads := _watch.reads or [])
        result = method(*arguments, **keywords)
        del reads[first:]
        return result

    return silent


def _look_into(zone: Any) -> Any:
    if _watch.reads is not None:
        _note(_cards_of(info_of(zone)))
    return _CARDS.__get__(zone)


@functools.lru_cache(maxsize=1024)
def _cards_of(info: Any) -> Secret:
    return Secret(Whereabouts(info.viewers), zones=frozenset([info.number]))


def _watched_zone(cls: type) -> type:
    members: dict[str, Any] = {n: _silently(getattr(cls, n)) for n in _SILENT if hasattr(cls, n)}
    members |= {"__slots__": (), "_cards": property(_look_into, _CARDS.__set__)}
    members["_receive"] = _silently(cls._receive)  # type: ignore[attr-defined]
    return type(cls.__name__, (cls,), members | {"__len__": lambda z: len(_CARDS.__get__(z))})


class _WatchedParts(CheckedList):
    """Naming a secret field counts as a look at all of it, unless one part is then picked."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        reads, viewers = _watch.reads, _watch.viewers.get(id(self))
        if reads is not None and viewers and isinstance(index, int):
            if _UNSEEN in reads:
                del reads[len(reads) - 1 - reads[::-1].index(_UNSEEN)]
            reads.append(Secret(Whereabouts(viewers[index])))
        return item


_WATCHED = {Hand: _watched_zone(Hand), Pile: _watched_zone(Pile), CheckedList: _WatchedParts}


@once_per_game
def _watched_game(spec: GameSpec) -> type:
    def secret_field(name: str, secret: Secret) -> property:
        def read(game: Game) -> Any:
            _note(secret)
            return vars(game)[name]

        return property(read)

    def roll_die(game: Game, *die: Any, **named: Any) -> Any:
        face = Game.roll_die(game, *die, **named)
        _note(Secret(possible=_faces_to_imagine(*die, *named.values())))
        return face

    def shuffled(game: Game, items: Any) -> Any:
        _note(Secret())
        return Game.shuffled(game, items)

    members: dict[str, Any] = {
        field.name: secret_field(field.name, _UNSEEN if field.per_seat else Secret())
        for field in spec.secret_values
    }
    members |= {"roll_die": roll_die, "shuffled": shuffled}
    members["pass_around"] = _silently(Game.pass_around)
    return type(spec.cls.__name__, (NotANewGame, spec.cls), members)


def _faces_to_imagine(die: Any = 6) -> tuple[Any, ...]:
    faces = faces_of(die)
    return tuple(faces[:_MOST_SIDES] if isinstance(die, int) else faces)
