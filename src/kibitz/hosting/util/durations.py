"""Parses and formats lengths of time."""

import re

from kibitz.engine.limits import MOVE_TEXT
from kibitz.hosting import limits
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, quoted

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_TERM = re.compile(r"([0-9]{1,100}(?:\.[0-9]{1,3})?)\s*([a-z]+)\s*")


def parse_duration(text: str) -> int:
    """Returns the seconds in text such as `90s`, `10 min`, `1.5h`, `1h 30m` or `2 days`."""
    typed = text.strip().casefold() if len(text) <= MOVE_TEXT else ""
    terms = [(float(count), _unit(word)) for count, word in _TERM.findall(typed)]
    if not terms or _TERM.sub("", typed) or not all(size for _, size in terms):
        raise KibitzError(f"A length of time is such as 10m, 2h or 3d, not {quoted(text)}.")
    seconds = round(sum(count * size for count, size in terms))
    if not 1 <= seconds <= limits.CLOCK:
        raise KibitzError(f"A deadline is from 1 second to {format_duration(limits.CLOCK)}.")
    return seconds


def format_duration(seconds: float) -> str:
    """Uses the largest unit that is exact, or of which there are at least two."""
    whole = max(round(seconds), 1)
    unit, size = next((u, s) for u, s in _UNITS.items() if whole % s == 0 or whole >= 2 * s)
    return counted(round(whole / size), unit)


def _unit(word: str) -> int:
    singular = word.removesuffix("s") if word[2:] else word  # `ms` must not mean minutes.
    stem = {"hr": "h"}.get(singular, singular)
    return next((size for unit, size in _UNITS.items() if unit.startswith(stem)), 0)
