"""Finding lists that are changed after being stored in a field, which kept only a copy."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from kibitz.check.faults import SourceLine
from kibitz.engine.model.checked_lists import CheckedList


class _Stored(NamedTuple):
    given: list[Any]
    items: list[Any]  # as they were then
    field: str
    line: SourceLine


class StoredLists:
    """Of one step of a game."""

    def __init__(self) -> None:
        self._stored: dict[int, _Stored] = {}
        self._replaced: dict[int, list[Any]] = {}  # lists that were a field's, and are no longer

    def note(self, field: str, old: list[Any], given: object, line: SourceLine) -> None:
        self._replaced[id(old)] = old
        if id(old) in self._stored and self._stored[id(old)].items != old:
            del self._stored[id(old)]  # those changes were made to a field, and so were kept
        if isinstance(given, list):
            self._stored[id(given)] = _Stored(given, list(given), field, line)

    def complaints(self) -> Iterator[str]:
        for key, (given, items, field, line) in self._stored.items():
            is_a_field = isinstance(given, CheckedList) and key not in self._replaced
            if given != items and not is_a_field:
                yield (
                    f"{line}: `{field}` keeps a copy of this list, so the changes that are made to "
                    f"the list afterwards never reach it. Make them first, or to self.{field}. If "
                    "they are not meant for it, store list(...) of the list."
                )
