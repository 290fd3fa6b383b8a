"""The colours of cards, each as `#rrggbb`."""

from kibitz.engine.view.design_elements import INK, WHITE

PAPER, GOLD = "#fffdf7", "#f2c14e"
# Neighbours in this list differ in hue and in lightness, since the first few are used most.
PALETTE = (
    *("#2f6690", "#b5482f", "#3f7d4e", "#6d4a96", "#b9821c", "#1f7a80"),
    *("#a83a68", "#6b5138", "#44508f", "#75822b", "#c8642a", "#4d5a66"),
)


def mixed(colour: str, other: str, share: float) -> str:
    """Move a colour this share of the way to another."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def contrast(colour: str, other: str) -> float:
    """The ratio that WCAG defines, from 1 to 21."""
    dark, light = sorted(map(_luminance, (colour, other)))
    return (light + 0.05) / (dark + 0.05)


def ink_on(ground: str) -> str:
    return max(WHITE, INK, key=lambda ink: contrast(ink, ground))


def deepened(colour: str) -> str:
    """Darken a colour until it can be read on a pale tint, and white can be read on it."""
    while contrast(colour, WHITE) < 6:
        colour = mixed(colour, "#000000", 0.08)
    return colour


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
