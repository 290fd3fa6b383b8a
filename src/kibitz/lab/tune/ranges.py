"""The values that tuning may give an option."""

from __future__ import annotations

from collections.abc import Sequence

from kibitz.engine.model.types import BoolType, ChoiceType, IntType, spelling
from kibitz.lab.run.variant import Variant
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted, span, squash, suggestion

Values = range | list[str]

_NARROW = 12


def parse_ranges(variant: Variant, given: Sequence[str], fixed: Sequence[str]) -> dict[str, Values]:
    """From `NAME`, `NAME=LOW-HIGH` or `NAME=A,B`. With none given, every option not `fixed`."""
    options, title = variant.rules.options, variant.rules.title
    by_name = {squash(name): name for name in options}
    free = [name for key, name in by_name.items() if key not in map(squash, fixed)]
    if not given and not free:
        raise KibitzError(f"{title} has no option to tune. Declare some, with option().")
    ranges = {}
    for text in given or free:
        typed, _, values = text.partition("=")
        name = by_name.get(squash(typed))
        if name is None:
            hint = suggestion(typed, options) or f" It has {listed(options) or 'none'}."
            raise KibitzError(f"{title} has no option {quoted(typed)}.{hint}")
        ranges[name] = _stated(variant, name, values) if values.strip() else _usual(variant, name)
    return ranges


def _stated(variant: Variant, name: str, text: str) -> Values:
    option, ends = variant.rules.options[name], span(text)
    if ends and isinstance(option.kind, IntType):
        low, high = sorted(map(option.read, ends))
        return range(low, high + 1)
    return list(dict.fromkeys(spelling(option.read(v)) for v in text.strip(", ").split(",")))


def _usual(variant: Variant, name: str) -> Values:
    """A number with a wide range goes from half to double, and two either way at least."""
    kind, now = variant.rules.options[name].kind, dict(variant.options)[name]
    if isinstance(kind, IntType) and kind.high - kind.low <= _NARROW:
        return range(kind.low, kind.high + 1)
    if isinstance(kind, IntType):
        near = (now // 2, now * 2, now - 2, now + 2)
        return range(max(min(near), kind.low, *[0] * (now >= 0)), min(max(near), kind.high) + 1)
    assert isinstance(kind, BoolType | ChoiceType)
    return [spelling(v) for v in (kind.values if isinstance(kind, ChoiceType) else (False, True))]
