"""Gathering the errors in a game's declarations, so that a designer sees them all in one run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kibitz.engine.errors import RulesError

_PUT_OFF = "__kibitz_problems__"  # a global of a module: the errors that have not yet been raised
_PLACE = re.compile(r"([^:]+), line (\d+): ")
_MOST_SHOWN = 20


class Problems:
    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, error: RulesError) -> None:
        self._found += str(error).splitlines()

    @contextmanager
    def noted(self) -> Iterator[None]:
        """An error inside this block ends only the block."""
        try:
            yield
        except RulesError as error:
            if type(error) is not RulesError:  # such as running out of steps
                raise
            self.add(error)

    def take_from(self, scope: dict[str, Any]) -> None:
        self._found += scope.pop(_PUT_OFF, ())

    def raise_any(self) -> None:
        """The error has a line of text for each problem, in the order of the files."""
        lines = sorted(dict.fromkeys(self._found), key=_place)
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"There are {len(lines) - _MOST_SHOWN} more."]
        if lines:
            raise RulesError("\n".join(lines))


def put_off(error: RulesError, scope: dict[str, Any]) -> None:
    """Keep an error with its module, so that the rest of the module can be read first."""
    scope.setdefault(_PUT_OFF, []).append(str(error))


def _place(problem: str) -> tuple[str, int]:
    found = _PLACE.match(problem)
    return (found[1], int(found[2])) if found else ("~", 0)
