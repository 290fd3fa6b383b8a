"""Puts estimates into words."""

from collections.abc import Sequence

from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.model import Unit


def format_estimate(estimate: Estimate, unit: Unit, *, signed: bool = False) -> tuple[str, str]:
    """Return its value and its interval, to as many decimal places as the interval warrants."""
    low, high = estimate.interval()
    places, suffix = _places(estimate, unit), "%" * (unit == "share")
    value, start, end = (_number(one, unit, places, signed) for one in (estimate.value, low, high))
    return value + suffix, f"{start} to {end}{suffix}"


def format_changes(estimates: Sequence[Estimate], unit: Unit) -> list[str]:
    """Return their signed values, all as rough as the roughest, unless that would make one 0."""
    places = min((_places(one, unit) for one in estimates), default=0)
    while places < 2 and not all(round(one.value * _scale(unit), places) for one in estimates):
        places += 1
    return [_number(one.value, unit, places, True) + "%" * (unit == "share") for one in estimates]


def _scale(unit: Unit) -> int:
    return 1 if unit == "number" else 100


def _places(estimate: Estimate, unit: Unit) -> int:
    low, high = estimate.interval()
    width = (high - low) * _scale(unit)
    return 0 if width >= 3 or not width else 1 if width >= (0.3 if unit == "number" else 0.1) else 2


def _number(value: float, unit: Unit, places: int, signed: bool) -> str:
    rounded = round(value * _scale(unit), places) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
    sign = "+" if (signed or unit == "points") and rounded > 0 else ""
    return f"{sign}{rounded:,.{places}f}".replace("-", "−")


def describe(estimate: Estimate, of: str = "", unit: Unit = "share") -> str:
    """Return words such as `11% of games (9 to 13%)`."""
    value, interval = format_estimate(estimate, unit)
    return " ".join(filter(None, [value, of, f"({interval})"]))


def percent(share: float) -> str:
    return f"{share:.0%}" if 0.095 <= share < 0.99 or share == 1 else f"{share:.1%}"
