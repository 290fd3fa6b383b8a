"""Finds lists that are changed after being stored in a field, which kept only a copy."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kibitz.check.faults import SourceLine
from kibitz.engine.model.checked_lists import CheckedList


class _Assignment(NamedTuple):
    given: list[Any]
    items: list[Any]  # a copy from the time of the assignment
    field: str
    line: SourceLine


class LostChangeDetector:
    """Watches the assignments of lists to fields during one step of a game."""

    def __init__(self) -> None:
        self._assigned: dict[int, _Assignment] = {}
        self._replaced: dict[int, list[Any]] = {}  # lists that a field held earlier in the step

    def record(self, field: str, old: list[Any], given: object, line: SourceLine) -> None:
        self._replaced[id(old)] = old
        if id(old) in self._assigned and self._assigned[id(old)].items != old:
            del self._assigned[id(old)]  # Those changes were made to a field, and so were kept.
        if isinstance(given, list):
            self._assigned[id(given)] = _Assignment(given, list(given), field, line)

    def messages(self) -> Iterator[str]:
        for key, (given, items, field, line) in self._assigned.items():
            is_field = isinstance(given, CheckedList) and key not in self._replaced
            if given != items and not is_field:
                yield (
                    f"{line}: `{field}` keeps a copy of this list, so the changes that are made to "
                    f"the list afterwards never reach it. Make them first, or to self.{field}. If "
                    "they are not meant for it, store list(...) of the list."
                )
