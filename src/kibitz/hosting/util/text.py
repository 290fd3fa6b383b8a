"""Cleans what people type, before it is stored or shown to others."""

import re
import unicodedata

from kibitz.util.errors import KibitzError

# These are Unicode's default ignorable code points, and then the characters whose glyph is blank.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
    "\u2800\u303f\ufffc\U00013441\U00013442\U0001d159]"
)
_JOINERS = "\u200c\u200d"  # These are invisible, but are part of emoji and of several scripts.
_OVERSIZE_FACTOR = 10  # Text that is this many times too long is not worth cleaning.


class PrivateMessage(str):
    """A line that a person wrote for one seat, so that a front end can say when one has come."""

    __slots__ = ()


def clean_text(
    text: str, what: str, limit: int, *, lines: bool = False, blank: bool = False
) -> str:
    """Removes odd spaces, and the invisible characters by which text can garble its neighbours."""
    if len(text) <= _OVERSIZE_FACTOR * limit:
        rows = text.splitlines() if lines else [text]
        text = "\n".join(" ".join("".join(filter(_is_kept, row)).split()) for row in rows).strip()
        text = unicodedata.normalize("NFC", text)
    if len(text) > limit:
        raise KibitzError(f"A {what} has at most {limit:,} characters.")
    if not blank and not any(map(_stands_alone, visible_text(text))):
        raise KibitzError(f"A {what} can't be blank.")
    return text


def visible_text(text: str) -> str:
    """Two texts for which this is equal look the same."""
    return " ".join(_INVISIBLE.sub("", text).split())


def _stands_alone(character: str) -> bool:
    """A combining mark is not visible without a character to sit on."""
    return not character.isspace() and unicodedata.category(character) not in ("Mn", "Me")


def _is_kept(character: str) -> bool:
    plain = unicodedata.category(character) not in ("Cc", "Cf", "Cs")
    return plain or character.isspace() or character in _JOINERS
