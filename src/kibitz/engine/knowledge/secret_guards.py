"""Stand-ins for what a seat can't see. They stop any rule that tries to use them."""

from __future__ import annotations

import functools
import threading
from collections.abc import Sequence
from typing import Any, NoReturn

from kibitz.engine.components.seats import is_among
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.sightlines import NotANewGame
from kibitz.engine.model.spec import GameSpec


class SecretUsed(BaseException):
    """It is not an Exception, so that a game's own `except` lets it through."""


class _Uses(threading.local):
    count = 0


uses = _Uses()  # It counts this thread's uses of secrets, even those that a bare `except` caught.


def use_secret(*_: object) -> NoReturn:
    uses.count += 1
    raise SecretUsed


class FaceDownCards:
    """The contents of a zone that the player can't see. They can only be counted and added to."""

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __iadd__(self, cards: list[object]) -> FaceDownCards:  # type: ignore[misc]
        return FaceDownCards(self._count + len(cards))

    def sort(self, key: object) -> None: ...

    __getitem__ = __getattr__ = __eq__ = __add__ = __radd__ = use_secret


class PrivateField:
    """It notes when a part that the player sees is used. Other zones guard their own cards."""

    def __init__(
        self, parts: list[Any], viewers: Sequence[int], seat: int | None, has_cards: bool
    ) -> None:
        self.parts, self.has_cards, self.used = parts, has_cards, False
        self.seen = [owner for owner, each in enumerate(viewers) if is_among(seat, each)]

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, index: int) -> Any:
        if range(len(self))[index] in self.seen:
            self.used = True
        elif not self.has_cards or isinstance(index, slice):
            use_secret()
        return self.parts[index]

    def __setitem__(self, index: int, value: object) -> None:
        self[index]
        self.parts[index] = value

    __getattr__ = __eq__ = __add__ = __radd__ = __str__ = use_secret


@functools.lru_cache(maxsize=64)
def with_hidden_fields_guarded(spec: GameSpec) -> type:
    """A stand-in value would not do, since no value can object to `is`."""
    guards = {
        name: property(use_secret)
        for name, field in spec.fields.items()
        if field.visibility is Visibility.HIDDEN and not field.has_cards
    }
    return type(spec.cls.__name__, (NotANewGame, spec.cls), guards)
