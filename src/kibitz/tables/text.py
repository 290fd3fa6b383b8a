"""What people type, cleaned before it is stored or shown to others."""

import unicodedata

from kibitz.engine.errors import KibitzError

_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and signs that show as nothing
_JOINERS = "\u200c\u200d"  # invisible, but part of emoji and of several scripts
_SLACK = 10  # text that is so many times too long is not worth cleaning


class Letter(str):
    """A line that a person wrote for one seat, so that a front end can say when one has come."""

    __slots__ = ()


def cleaned(text: str, what: str, most: int, *, lines: bool = False, blank: bool = False) -> str:
    """Without odd spaces, or the invisible characters by which text can garble its neighbours."""
    if len(text) <= _SLACK * most:
        rows = text.splitlines() if lines else [text]
        text = "\n".join(" ".join("".join(filter(_is_kept, row)).split()) for row in rows).strip()
        text = unicodedata.normalize("NFC", text)
    if len(text) > most:
        raise KibitzError(f"A {what} has at most {most:,} characters.")
    if not blank and not text.strip(f" {_JOINERS}{_FILLERS}"):
        raise KibitzError(f"A {what} can't be blank.")
    return text


def _is_kept(character: str) -> bool:
    plain = unicodedata.category(character) not in ("Cc", "Cf", "Cs")
    return plain or character.isspace() or character in _JOINERS
