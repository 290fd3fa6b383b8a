"""Reading the names of colours."""

# The CSS colours of these names are too harsh to fill a card with.
_SOFTENED = {
    "red": "#c0392f",
    "blue": "#2b62ad",
    "green": "#2f8049",
    "yellow": "#e8b923",
    "orange": "#dd7722",
    "purple": "#74429b",
    "pink": "#e07ba5",
    "brown": "#7a5234",
    "black": "#26282d",
    "white": "#e9e6dc",
}


def soft_colour_named(word: str) -> str:
    """As `colour_named`, but for filling a large area."""
    return _SOFTENED.get(word.lower()) or colour_named(word)


def colour_named(word: str) -> str:
    """Read `#rrggbb` or the name of a CSS colour. Any other word gives an empty string."""
    from PIL import ImageColor  # It is slow to import, and few commands need it.

    word = word.lower().replace(" ", "")
    try:
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(word))
    except ValueError:
        return ""
