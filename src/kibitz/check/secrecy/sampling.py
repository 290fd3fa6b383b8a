"""Decides which steps get a leak test, since testing them all would take too long."""

from collections import Counter
from collections.abc import Hashable


class StepSampler:
    """Picks the first steps of each kind, and ever fewer later ones, whose positions may differ."""

    def __init__(self, first: int, *, bits: int = 2) -> None:
        """A later step is picked if its ordinal, written in binary, has at most `bits` ones."""
        self._first, self._bits, self._counts = first, bits, Counter[Hashable]()

    def pick(self, kind: Hashable) -> int | None:
        """Count a step of this kind, and return its ordinal (from 1) if it should be tested."""
        self._counts[kind] = ordinal = self._counts[kind] + 1
        return ordinal if ordinal <= self._first or ordinal.bit_count() <= self._bits else None
