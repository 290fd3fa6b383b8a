"""Reads `--vary` and `--card`, which give the values that tuning may try for each setting.

A setting is named as for `--set`. It is an option, or is like `Golden Goose.cost`.
"""

import math
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import count
from typing import Any

from kibitz.engine.components.cards import attributes_of
from kibitz.engine.loader.card_changes import COPIES, names_card, read_change
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.types import IntType
from kibitz.lab.measure.cards import COSTS
from kibitz.lab.run.variant import Variant
from kibitz.util.errors import KibitzError
from kibitz.util.text import clipped, listed, quoted, span, squash, suggestion, whole_number

Values = range | list[str]
Ranges = dict[str, Values]

_NARROW = 12  # A number whose range is no wider than this is tried over all of it.
_MOST_STEPS = 24  # A card's number with a wider range is tried only at round values.


def parse_ranges(variant: Variant, given: Sequence[str]) -> Ranges:
    """Read each `NAME`, `NAME=LOW-HIGH` or `NAME=A,B`."""
    options, ranges = variant.spec.options, Ranges()
    by_name = {squash(name): name for name in options}
    for text in given:
        typed, values = _split(variant, text)
        if name := by_name.get(squash(typed)):
            ranges[name] = _option_values(variant, name, values)
        elif names_card(variant.spec, typed):
            ranges |= _card_values(variant, typed, values)
        else:
            known = [*options, *(card.name for card in variant.spec.cards)]
            hint = suggestion(typed, known) or f" It has {listed(options) or 'none'}."
            raise KibitzError(f"{variant.spec.title} has no option {quoted(typed)}.{hint}")
    return ranges


def option_ranges(variant: Variant, fixed: Iterable[str] = ()) -> Ranges:
    """Return the usual range of each option that is not `fixed`."""
    left_out = set(map(squash, fixed))
    names = (name for name in variant.spec.options if squash(name) not in left_out)
    return {name: _option_values(variant, name, "") for name in names}


def card_ranges(variant: Variant, name: str, *, with_zeros: bool = True) -> Ranges:
    """Return the usual range of each of a card's whole numbers, with its cost first."""
    numbers = {k: v for k, v in attributes_of(variant.spec.cards[name]).items() if type(v) is int}
    if not numbers:
        raise KibitzError(
            f"{name} has no whole number to tune. Give it one, such as a cost, or say what may "
            "change with --vary."
        )
    kept = [key for key, value in numbers.items() if value or with_zeros or key in COSTS]
    return {
        f"{name}.{key}": _number_range(variant, key, numbers[key])
        for key in sorted(kept or numbers, key=lambda key: key not in COSTS)
    }


def find_card(variant: Variant, typed: str) -> str:
    """Return the name of the card that was typed, whatever its case and punctuation."""
    names = list(dict.fromkeys(card.name for card in variant.spec.cards))
    matches = [name for name in names if squash(name) == squash(typed)]
    if not matches:
        hint = suggestion(typed, names) or f" It has {clipped(listed(names), 200) or 'none'}."
        raise KibitzError(f"{variant.spec.title} has no card {quoted(typed.strip())}.{hint}")
    return typed if typed in matches else matches[0]


def card_of(setting: str) -> str:
    """Return the card that a setting changes, or nothing for an option."""
    return setting.rpartition(".")[0]


def value_of(variant: Variant, setting: str) -> Any:
    if setting in variant.spec.options:
        return dict(variant.options)[setting]
    if change := next((one for one in variant.card_changes if one.key == setting), None):
        return change.value
    name, _, attribute = setting.rpartition(".")
    card = variant.spec.cards[name]
    return attributes_of(card).get(attribute, variant.spec.cards.count(card))


def changed_settings(start: Variant, other: Variant) -> list[str]:
    """Name the settings whose values differ."""
    cards = sorted({change.key for change in (*start.card_changes, *other.card_changes)})
    names = [*start.spec.options, *cards]
    return [name for name in names if value_of(start, name) != value_of(other, name)]


def _split(variant: Variant, text: str) -> tuple[str, str]:
    """A card's name may have "=" in it."""
    names = (card.name for card in variant.spec.cards if "=" in card.name)
    skipped = max((len(name) for name in names if text.startswith(name)), default=0)
    rest, _, values = text[skipped:].partition("=")
    return text[:skipped] + rest, values.strip()


def _option_values(variant: Variant, name: str, text: str) -> Values:
    """By default a wide range goes from half the value to double, and at least 2 either way."""
    option, value = variant.spec.options[name], value_of(variant, name)
    number, ends = option.type, span(text)
    if ends and isinstance(number, IntType):
        low, high = sorted(map(option.read, ends))
        return range(low, high + 1)
    if text:
        return list(dict.fromkeys(spelling(option.read(v)) for v in text.strip(", ").split(",")))
    if not isinstance(number, IntType):
        return variant.option_choices(name)
    if number.high - number.low <= _NARROW:
        return range(number.low, number.high + 1)
    near = (value // 2, value * 2, value - 2, value + 2)
    return range(max(min(near), number.low, *[0] * (value >= 0)), min(max(near), number.high) + 1)


def _card_values(variant: Variant, typed: str, text: str) -> Ranges:
    """A card that is named alone stands for all of its whole numbers."""
    spec = variant.spec
    if not text and any(squash(card.name) == squash(typed) for card in spec.cards):
        return card_ranges(variant, find_card(variant, typed))
    if not text:
        key = _attribute_key(variant, typed)
        return {key: _usual_values(variant, key)}
    ends = span(text)
    is_span = bool(ends) and all(whole_number(end) is not None for end in ends or ())
    given = ends if ends and is_span else text.strip(", ").split(",")
    changes = [read_change(spec, typed, one) for one in given]
    key, values = changes[0].key, [change.value for change in changes]
    if isinstance(values[0], tuple):
        raise KibitzError(f"{key} is a list, which can't be tuned. Try one with `kibitz compare`.")
    if is_span and type(values[0]) is int:
        return {key: _round_values(min(values), max(values))}
    if is_span:
        raise KibitzError(f"{key} is not a whole number. List its values, with commas between.")
    return {key: list(dict.fromkeys(map(spelling, values)))}


def _attribute_key(variant: Variant, typed: str) -> str:
    name, _, attribute = typed.rpartition(".")
    card = variant.spec.cards[find_card(variant, name)]
    known = {squash(key): key for key in attributes_of(card)}
    if squash(attribute) in known:
        return f"{card.name}.{known[squash(attribute)]}"
    return read_change(variant.spec, typed, 1).key  # It is the number of copies, or else a slip.


def _usual_values(variant: Variant, key: str) -> Values:
    value, (name, _, attribute) = value_of(variant, key), key.rpartition(".")
    if attribute == COPIES and COPIES not in attributes_of(variant.spec.cards[name]):
        return _round_values(1, max(2 * value, value + 2))
    if type(value) is int:
        return _number_range(variant, attribute, value)
    if isinstance(value, bool):
        return [spelling(one) for one in (False, True)]
    if isinstance(value, Enum):
        return [spelling(one) for one in type(value)]
    raise KibitzError(f"{key} is not a whole number. List the values to try, as in {key}=A,B.")


def _number_range(variant: Variant, attribute: str, value: int) -> range:
    """It goes a little beyond what any card has, and below 0 only if some card does."""
    values = (attributes_of(card).get(attribute) for card in variant.spec.cards)
    numbers = [number for number in values if type(number) is int]
    divisor = math.gcd(*numbers)
    unit = 5 if divisor and not divisor % 5 else 1
    low, high = min(*numbers, 2 * value, 0), max(max(numbers) + 2 * unit, 2 * value)
    return _round_values(low, high, unit)


def _round_values(low: int, high: int, unit: int = 1) -> range:
    steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
    step = next(step for step in steps if step >= unit and high - low <= _MOST_STEPS * step)
    return range(-(-low // step) * step, high + 1, step)
