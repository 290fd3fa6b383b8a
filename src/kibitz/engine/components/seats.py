"""Seats, and how they appear in text."""

import re
from collections.abc import Sequence
from typing import Annotated, TypeVar

from kibitz.engine import limits

_T = TypeVar("_T")


class Seat(int):
    """A place at the table, from 0. It prints as `Player 1`, which front ends replace by a name."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"Player {self + 1}"

    def __deepcopy__(self, memo: object) -> "Seat":
        return self


SEATS = tuple(Seat(number) for number in range(limits.PLAYERS))
SEAT_IN_TEXT = re.compile(r"\bPlayer (\d{1,2})\b")


def with_names(text: str, names: Sequence[str]) -> str:
    """Replace each `Player N` in the text by that seat's name, if it has one."""
    known = dict(zip(map(str, SEATS), names, strict=False))
    return SEAT_IN_TEXT.sub(lambda found: known.get(found[0], found[0]), text)


def with_roles(names: Sequence[str], roles: Sequence[str]) -> list[str]:
    """Join players' names to their roles, as in `Brisk (Ann)`, if the game has roles."""
    return [f"{role} ({name})" for name, role in zip(names, roles, strict=False)] or list(names)


PER_SEAT = "one per seat"
PerSeat = Annotated[list[_T], PER_SEAT]


ALL_VIEWERS = -1  # A set of viewers has a bit for each seat. Only this one includes spectators.


def is_among(viewer: int | None, viewers: int) -> bool:
    """Whether a seat, or a spectator if it is None, is in a set of viewers."""
    return viewers == ALL_VIEWERS if viewer is None else bool(viewers >> viewer & 1)
