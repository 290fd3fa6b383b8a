"""Reads `--vary`, which gives the values that tuning may try for each option."""

from collections.abc import Sequence

from kibitz.engine.model.types import IntType, spelling
from kibitz.lab.run.variant import Variant
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted, span, squash, suggestion

Values = range | list[str]

_NARROW = 12  # A number whose range is no wider than this is tried over all of it.


def parse_ranges(variant: Variant, given: Sequence[str], fixed: Sequence[str]) -> dict[str, Values]:
    """Read `NAME`, `NAME=LOW-HIGH` or `NAME=A,B`. If none is given, vary all but the `fixed`."""
    options, title = variant.spec.options, variant.spec.title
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
        ranges[name] = _parse(variant, name, values) if values.strip() else _default(variant, name)
    return ranges


def _parse(variant: Variant, name: str, text: str) -> Values:
    option, ends = variant.spec.options[name], span(text)
    if ends and isinstance(option.type, IntType):
        low, high = sorted(map(option.read, ends))
        return range(low, high + 1)
    return list(dict.fromkeys(spelling(option.read(v)) for v in text.strip(", ").split(",")))


def _default(variant: Variant, name: str) -> Values:
    """A number with a wide range goes from half its value to double, and at least 2 either way."""
    number, value = variant.spec.options[name].type, dict(variant.options)[name]
    if not isinstance(number, IntType):
        return variant.option_choices(name)
    if number.high - number.low <= _NARROW:
        return range(number.low, number.high + 1)
    near = (value // 2, value * 2, value - 2, value + 2)
    return range(max(min(near), number.low, *[0] * (value >= 0)), min(max(near), number.high) + 1)
