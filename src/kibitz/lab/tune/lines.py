"""Lays out a setting's values in lines that lead away from its present value, a step at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from kibitz.engine.model.spelling import spelling
from kibitz.lab.measure.cards import COSTS
from kibitz.lab.tune.ranges import Values, card_of
from kibitz.util.text import whole_number

_STEPS = 24  # A line with more values than this has several of them to a step.


class Line(NamedTuple):
    setting: str
    values: Sequence[Any]  # the nearest first
    stride: float = 1  # values to a step

    def steps_to(self, value: object) -> float:
        return (self.values.index(value) + 1) / self.stride


def lines_of(setting: str, values: Values, now: object, *, to_lower: bool) -> list[Line]:
    """A number has a line each way, with the likelier first. Any other value is a step away.

    To lower a card's worth, the likelier way is down, except for a cost.
    """
    numbers = _in_order(values) if type(now) is int else None
    if numbers is None or not isinstance(now, int):
        return [Line(setting, [value]) for value in values if value != spelling(now)]
    ways = [numbers[: bisect_left(numbers, now)][::-1], numbers[bisect_right(numbers, now) :]]
    ways = ways if to_lower != is_cost(setting) else ways[::-1]
    return [Line(setting, way, max(len(numbers) / _STEPS, 1)) for way in ways if way]


def steps_between(setting: str, values: Values, now: object, then: object) -> float:
    """Return the size of a change."""
    for line in lines_of(setting, values, now, to_lower=True):
        if type(then) is int and then in line.values:
            return line.steps_to(then)
    return float(now != then)


def is_cost(setting: str) -> bool:
    return bool(card_of(setting)) and setting.rpartition(".")[2] in COSTS


def _in_order(values: Values) -> Sequence[int] | None:
    if isinstance(values, range):
        return values
    numbers = [whole_number(value) for value in values]
    return None if None in numbers else sorted(n for n in numbers if n is not None)
