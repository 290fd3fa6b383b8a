"""Coders, which sort a value into buckets, and the traits that similar buckets have in common.

A bucket's weights are its own plus those of its traits. So what is learnt about one card carries
over to others of its suit, and what is learnt about 17 carries over to 18, at no cost in play.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from enum import Enum
from typing import Any, NamedTuple

from kibitz.bots.learn.features import tables as t
from kibitz.compiler import cells as c
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, attributes_of
from kibitz.engine.model.types import (
    BoolType,
    CardType,
    CellType,
    ChoiceType,
    IntType,
    OptionalType,
    SeatType,
    ValueType,
)

Traits = list[list[tuple[Hashable, float]]]  # for each bucket: each trait, and how much of it
_USUAL_SHARE = 0.4  # A value that is this common is no feature, which saves time.
_HEADROOM = 8  # Good play may reach numbers this many times as far out as random play does.
_MOST_ATTRIBUTES = 8


class Coder(NamedTuple):
    number: int
    traits: Traits


class Coders:
    def __init__(self, layout: MemoryLayout, players: int) -> None:
        self._layout, self._players = layout, players
        self.rows: list[list[int]] = []
        self.choices: list[int] = []
        self.card_traits = _card_traits(list(layout.card_ids))
        self.cell_traits = list(map(_cell_traits, layout.spec.constants.cells))

    def of(self, typ: ValueType, cells: Sequence[int] = (), *, skips_usual: bool = True) -> Coder:
        """A coder for a type whose values in the survey were these."""
        typ = typ.inner if isinstance(typ, OptionalType) else typ
        counts = Counter(cells)
        mode, count = counts.most_common(1)[0] if counts else (0, 0)
        is_usual = skips_usual and count >= _USUAL_SHARE * len(cells)
        usual = 0 if is_usual and mode == c.NONE else -1
        if isinstance(typ, SeatType):
            rivals: Traits = [[("rival", 1.0)] for _ in range(self._players - 1)]
            return self._add([t.SEAT, 0, 0, usual], [[], [], *rivals])
        if isinstance(typ, CardType):
            return self._add([t.CARD, 0, 0, usual], [[], *self.card_traits])
        if isinstance(typ, CellType):
            return self._add([t.CELL, 0, 0, usual], [[], *self.cell_traits])
        if isinstance(typ, ChoiceType):
            values, first = [self._layout.cell(value) for value in typ.values], len(self.choices)
            self.choices += values
            usual = 1 + values.index(mode) if is_usual and mode in values else usual
            return self._add([t.CHOICE, first, 0, usual], [[] for _ in range(1 + len(values))])
        if isinstance(typ, IntType | BoolType):
            bounds = (typ.low, typ.high) if isinstance(typ, IntType) else (0, 1)
            numbers = sorted(cell for cell in cells if cell != c.NONE) or [0]
            origin = mode if is_usual and mode != c.NONE else numbers[len(numbers) // 2]
            origin = origin if skips_usual else numbers[0]
            zero, traits = _number_traits(numbers, origin, *bounds)
            usual = zero if is_usual and mode != c.NONE else usual
            return self._add([t.NUMBER, origin, zero, usual], traits)
        sizes: Traits = [[("size", size / 3)] for size in range(t.SET_SIZES)]
        return self._add([t.CARD_SET, 0, 0, -1], [*sizes, *self.card_traits])

    def _add(self, row: list[int], traits: Traits) -> Coder:
        self.rows.append([row[0], len(traits), *row[1:]])
        return Coder(len(self.rows) - 1, traits)


def _number_traits(numbers: Sequence[int], origin: int, low: int, high: int) -> tuple[int, Traits]:
    """Return the bucket of the origin, and each bucket's traits. The numbers are sorted."""
    least = _HEADROOM * (numbers[0] - origin - 1)
    least = max(least, low - origin, -1 - origin if numbers[0] >= 0 else least)
    most = min(_HEADROOM * (numbers[-1] - origin + 2), high - origin)
    first, last = t.compress(min(least, 0)), t.compress(max(most, 0))
    spread = max(math.sqrt(sum((number - origin) ** 2 for number in numbers) / len(numbers)), 1)
    traits: Traits = [[]]
    for bucket in range(first, last + 1):
        size = t.expand(bucket) / spread
        size = size if abs(size) < 3 else math.copysign(2 * math.sqrt(3 * abs(size)) - 3, size)
        near: list[Hashable] = [("near", bucket // 4), ("around", (bucket + 6) // 12)]
        traits.append([("size", size), *((tile, 0.7) for tile in near if last - first > 12)])
    return 1 - first, traits


def _cell_traits(cell: Cell) -> list[tuple[Hashable, float]]:
    """A cell is like those in its row, column and region, and those with as many neighbours."""
    board, traits = cell.board, {"neighbours": len(cell.neighbours), "region": cell.region}
    if board.shape in ("square", "hex"):
        traits |= {"row": cell.row, "column": cell.column}
    elif board.shape == "route":
        traits["stretch"] = cell.index // 4
    traits |= {name: getattr(cell, name) for name in board.attributes[:_MOST_ATTRIBUTES]}
    return [
        ((board, name, value), 0.4)
        for name, value in traits.items()
        if isinstance(value, int | float | str | Enum)
    ]


def _card_traits(cards: Sequence[Card]) -> Traits:
    """A card has a trait for each attribute that it shares with others, and each number on it."""
    traits: Traits = [[("card", 0.3)] for _ in cards]
    attributes = [attributes_of(card) for card in cards]
    names = dict.fromkeys(name for each in attributes for name in each)
    for name in list(names)[:_MOST_ATTRIBUTES]:
        values: list[Any] = [each.get(name) for each in attributes]
        values = [value if isinstance(value, int | float | str) else None for value in values]
        counts = Counter(values)
        numbers = [value for value in values if type(value) in (int, float) and abs(value) < 1e9]
        spread = math.sqrt(math.fsum(number * number for number in numbers) / len(values))
        for own, value in zip(traits, values, strict=True):
            if value and 1 < counts[value] < len(cards):
                own.append(((name, value), 0.7))
            if value and value in numbers and len(counts) > 1:
                own.append((("size", name), 0.5 * value / spread))
    return traits
