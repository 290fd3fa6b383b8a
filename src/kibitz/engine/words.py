"""Reading words as people type them, and writing them as people read them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

_SUIT_LETTERS = str.maketrans("♣♧♦♢♥♡❤♠♤−", "ccddhhhss-", "'\N{RIGHT SINGLE QUOTATION MARK}")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_THOUSANDS = re.compile(r"(?<=\d)[,_](?=\d{3}(?!\d))")
_WORD = re.compile(r"(?<![^\W_])-\d+|\d+|[^\W\d_]+")
_SPAN = re.compile(r"(.*?\d)\s*(?:\.\.+|[-\u2013]|to)\s*(-?\d.*)")
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,100}")


def _folded(text: str) -> str:
    """Lower case, with odd spaces made plain, and no accents or invisible characters."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
        text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c != "\ufe0f")
    return _THOUSANDS.sub("", text.translate(_SUIT_LETTERS))


def words(text: str) -> tuple[str, ...]:
    """Runs of letters and runs of digits: `Give 7♥` is `give`, `7`, `h`."""
    return tuple(_WORD.findall(_folded(text)))


def squash(text: str) -> str:
    """A name without its case, spacing or punctuation, for looking it up."""
    return "".join(words(text))


def whole_number(text: str) -> int | None:
    """The number that `text` spells, such as ` 12,000`, or None."""
    text = _folded(text).strip()
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else None


def span(text: str) -> tuple[str, str] | None:
    """The ends of `2-5`, `2..5` or `2 to 5`."""
    found = _SPAN.fullmatch(text.strip()[:300])
    return (found[1], found[2]) if found else None


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a`, `a and b`, or `a, b and c`."""
    texts = [str(item) for item in items]
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}"


def counted(count: int, noun: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(text: object) -> str:
    """Text with exactly one closing mark."""
    text = str(text).rstrip(": ")
    return text if text.endswith((".", "?", "!")) else f"{text}."


def quoted(value: object) -> str:
    """A user's input, short and printable, for an error message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "so large a number"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def suggestion(typed: object, known: Iterable[str]) -> str:
    """` Did you mean x?` if one of the known names is close, else nothing."""
    if not isinstance(typed, str):
        return ""
    names = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(typed[:100].casefold(), names, n=1)
    return f" Did you mean {names[close[0]]}?" if close else ""
