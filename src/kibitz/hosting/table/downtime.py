"""Time that does not count against a move clock, because nobody could have answered."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

Span = tuple[float, float]


class Downtime(NamedTuple):
    spans: tuple[Span, ...] = ()  # in order, and none overlaps another
    ongoing: bool = False  # whether the last has yet to end

    def after(self, start: float, seconds: float) -> float:
        """When a clock that was started then will have run for so long."""
        due = start + seconds
        for begin, end in self.spans:
            if start < end and begin < due:
                due += end - max(begin, start)
        return due


def merge_spans(spans: Iterable[Span], most: int) -> tuple[Span, ...]:
    """In order and with no overlaps. If there are too many, the oldest become one."""
    whole: list[Span] = []
    for begin, end in sorted(spans):
        if whole and begin <= whole[-1][1]:
            whole[-1] = whole[-1][0], max(end, whole[-1][1])
        elif begin < end:
            whole.append((begin, end))
    if (extra := len(whole) - most) > 0:
        whole[: extra + 1] = [(whole[0][0], whole[extra][1])]
    return tuple(whole)
