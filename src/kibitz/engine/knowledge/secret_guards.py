"""Stand-ins for what a seat can't see. They stop any rule that tries to use them."""

from __future__ import annotations

import functools
import threading
from typing import Any, NoReturn

from kibitz.engine.model.fields import Visibility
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
    """It notes when the player's own part is used. Others' zones guard their own cards."""

    def __init__(self, parts: list[Any], seat: int | None, has_cards: bool) -> None:
        self.parts, self.seat, self.has_cards, self.used = parts, seat, has_cards, False

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, index: int) -> Any:
        if range(len(self))[index] == self.seat:
            self.used = True
        elif not self.has_cards or isinstance(index, slice):
            use_secret()
        return self.parts[index]

    def __setitem__(self, index: int, value: object) -> None:
        self[index]
        self.parts[index] = value

    __getattr__ = __eq__ = __add__ = __radd__ = __str__ = use_secret


class _NotANewGame:
    def __init_subclass__(cls) -> None:
        """This keeps `Game` from reading the subclass's rules again."""


@functools.lru_cache(maxsize=64)
def with_hidden_fields_guarded(spec: GameSpec) -> type:
    """A stand-in value would not do, since no value can object to `is`."""
    guards = {
        name: property(use_secret)
        for name, field in spec.fields.items()
        if field.visibility is Visibility.HIDDEN and not field.has_cards
    }
    return type(spec.cls.__name__, (_NotANewGame, spec.cls), guards)
