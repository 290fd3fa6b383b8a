"""Finds containers that are changed after being stored in a field, which kept only a copy."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from kibitz.check.faults import SourceLine
from kibitz.engine.model.checked_lists import CheckedList
from kibitz.engine.model.frozen import is_mutable, is_nested, is_record, items_in


class _Assignment(NamedTuple):
    given: Any
    items: object  # its contents at the time of the assignment
    field: str
    line: SourceLine
    is_saved: bool = False  # whether a coroutine keeps it for a later step


class LostChangeDetector:
    """Watches the assignments of lists, dicts and sets to fields during one step of a game."""

    def __init__(self, earlier: LostChangeDetector | None = None) -> None:
        """`earlier` is that of the step before."""
        assigned = earlier._assigned if earlier else {}  # noqa: SLF001
        self._assigned: dict[int, _Assignment] = {
            key: one._replace(is_saved=False) for key, one in assigned.items() if one.is_saved
        }
        self._replaced: dict[int, object] = {}  # what a field held earlier in the step

    def record(self, field: str, old: object, given: object, line: SourceLine) -> None:
        self._replaced[id(old)] = old
        if id(old) in self._assigned and self._assigned[id(old)].items != _contents(old):
            del self._assigned[id(old)]  # Those changes were made to a field, and so were kept.
        if is_mutable(given):
            self._assigned[id(given)] = _Assignment(given, _contents(given), field, line)

    def follow(self, copies: Mapping[int, tuple[Any, Any]]) -> None:
        """A variable that is kept across an `await` is copied before and after each rule."""
        for key in self._assigned.keys() & copies.keys():
            if not isinstance(self._assigned[key].given, CheckedList):
                copy = copies[key][1]
                self._assigned[id(copy)] = self._assigned.pop(key)._replace(
                    given=copy, is_saved=True
                )

    def messages(self) -> Iterator[str]:
        for key, (given, items, field, line, _) in self._assigned.items():
            is_field = isinstance(given, CheckedList) and key not in self._replaced
            if _contents(given) != items and not is_field:
                kinds = (cls.__name__ for cls in (list, dict, deque) if isinstance(given, cls))
                kind = next(kinds, "set")
                yield (
                    f"{line}: `{field}` keeps a copy of this {kind}, so the changes that are made "
                    f"to the {kind} afterwards never reach it. Make them first, or to "
                    f"self.{field}. If they are not meant for it, store {kind}(...) of the {kind}."
                )


def _contents(value: object) -> object:
    """A field shares a dataclass with whoever gave it, so a change inside one is not lost."""
    if is_record(value) and is_mutable(value):
        return value.__class__
    return [*map(_contents, items_in(value))] if is_nested(value) else value
