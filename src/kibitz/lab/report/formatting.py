"""Puts estimates into words."""

from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.model import Unit


def format_estimate(estimate: Estimate, unit: Unit, *, signed: bool = False) -> tuple[str, str]:
    """Return its value and its interval, to as many decimal places as the interval warrants."""
    low, high = estimate.interval()
    scale, suffix = (1, "") if unit == "number" else (100, "%" if unit == "share" else "")
    width = (high - low) * scale
    places = 0 if width >= 3 or not width else 1 if width >= (0.1 if scale > 1 else 0.3) else 2

    def number(value: float) -> str:
        rounded = round(value * scale, places) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
        sign = "+" if (signed or unit == "points") and rounded > 0 else ""
        return f"{sign}{rounded:,.{places}f}".replace("-", "−")

    return number(estimate.value) + suffix, f"{number(low)} to {number(high)}{suffix}"


def describe(estimate: Estimate, of: str = "", unit: Unit = "share") -> str:
    """Return words such as `11% of games (9 to 13%)`."""
    value, interval = format_estimate(estimate, unit)
    return " ".join(filter(None, [value, of, f"({interval})"]))


def percent(share: float) -> str:
    return f"{share:.0%}" if 0.095 <= share < 0.99 or share == 1 else f"{share:.1%}"
