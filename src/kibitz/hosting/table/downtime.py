"""Time that does not count against a move clock, because nobody could have answered."""

from collections.abc import Iterable
from typing import NamedTuple

Span = tuple[float, float]


class Downtime(NamedTuple):
    spans: tuple[Span, ...] = ()  # They are in order, and none overlaps another.
    ongoing: bool = False  # It is true if the last span has yet to end.

    def after(self, start: float, seconds: float) -> float:
        """Returns when a clock that began at `start` will have run for this many seconds."""
        due = start + seconds
        for begin, end in self.spans:
            if start < end and begin < due:
                due += end - max(begin, start)
        return due


def merge_spans(spans: Iterable[Span], limit: int) -> tuple[Span, ...]:
    """Sorts the spans and merges those that overlap. If too many remain, the oldest become one."""
    merged: list[Span] = []
    for begin, end in sorted(spans):
        if merged and begin <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif begin < end:
            merged.append((begin, end))
    if (extra := len(merged) - limit) > 0:
        merged[: extra + 1] = [(merged[0][0], merged[extra][1])]
    return tuple(merged)
