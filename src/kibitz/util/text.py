"""Reading words as people type them, and writing them as people read them."""

import difflib
import re
import reprlib
import unicodedata
from collections.abc import Iterable

_SUIT_LETTERS = str.maketrans("♣♧♦♢♥♡❤♠♤−", "ccddhhhss-", "'\N{RIGHT SINGLE QUOTATION MARK}")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_THOUSANDS = re.compile(r"(?<=\d)[,_](?=\d{3}(?!\d))")
_WORD = re.compile(r"(?<![^\W_])-\d+|\d+|[^\W\d_]+")
_SPAN = re.compile(r"(.*?\d)\s*(?:\.\.+|[-\u2013]|to)\s*(-?\d.*)")
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,100}")
_LONGEST = 60_000  # Longer text is not read, since folding can make it 18 times as long.


def _folded(text: str) -> str:
    """Lower the case, make odd spaces plain, and drop accents and invisible characters."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
        text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c != "\ufe0f")
    return _THOUSANDS.sub("", text.translate(_SUIT_LETTERS))


def words(text: str) -> tuple[str, ...]:
    """Split text into runs of letters and runs of digits: `Give 7♥` is `give`, `7`, `h`."""
    return (text,) if len(text) > _LONGEST else tuple(_WORD.findall(_folded(text)))


def squash(text: str) -> str:
    """A name without its case, spacing or punctuation, for looking it up."""
    return "".join(words(text))


def whole_number(text: str) -> int | None:
    """The number that `text` spells, such as ` 12,000`, or None."""
    text = "" if len(text) > _LONGEST else _folded(text).strip()
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else None


def span(text: str) -> tuple[str, str] | None:
    """Return the two ends of `2-5`, `2..5` or `2 to 5`."""
    found = _SPAN.fullmatch(text.strip()[:300])
    return (found[1], found[2]) if found else None


def listed(items: Iterable[object], last: str = "and") -> str:
    """Join items as `a`, `a and b`, or `a, b and c`."""
    texts = [str(item) for item in items]
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in `1 card` or `2 cards`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(text: object) -> str:
    """End text with exactly one closing mark."""
    text = str(text).rstrip(": ")
    return text if text.endswith((".", "?", "!")) else f"{text}."


class _Glimpse(reprlib.Repr):
    """A `repr` that stays short, however large or deep the value is."""

    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 200
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = 20
        self.maxlevel = 3

    def repr_int(self, x: int, level: int) -> str:
        return "so large a number" if x.bit_length() > 128 else repr(x)


def quoted(value: object) -> str:
    """Quote a user's input, short and printable, for an error message."""
    return clipped(_Glimpse().repr(value))


def clipped(value: object, most: int = 60) -> str:
    """Make text short and printable without quoting it, as suits a path or a heading."""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value)[: most + 1])
    return text if len(text) <= most else f"{text[: most - 3]}..."


def suggestion(typed: object, known: Iterable[str]) -> str:
    """Return ` Did you mean x?` if one of the known names is close, or else nothing."""
    if not isinstance(typed, str):
        return ""
    names = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(typed[:100].casefold(), names, n=1)
    return f" Did you mean {names[close[0]]}?" if close else ""


def escape_formula(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
