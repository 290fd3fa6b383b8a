"""Reading a cell of a map's sheet that lists places."""

import re
from collections.abc import Iterable, Iterator, Mapping

from kibitz.engine.model.cell_spelling import name_key
from kibitz.util.text import squash, words

_SEPARATOR = re.compile(r"[,;|\n]")
_WEAK_SEPARATORS = re.compile(r"/|&|\band\b"), re.compile(r"\s+")  # These may be within a name.
_NONE = "none", "na"


def index_of(places: Iterable[str]) -> dict[tuple[str, ...], str]:
    """The places, as `places_in` looks them up."""
    return {tuple(map(_key, pieces_of(name))): name for name in places}


def _key(name: str) -> str:
    return name_key(words(name))


def pieces_of(text: str) -> list[str]:
    return [piece.strip() for piece in _SEPARATOR.split(text) if squash(piece)]


def places_in(text: str, known: Mapping[tuple[str, ...], str]) -> Iterator[str]:
    """A name may have a comma in it. It raises LookupError with any name that is unknown."""
    pieces, longest = pieces_of(text), max(map(len, known))
    while pieces:
        starts = (tuple(map(_key, pieces[:count])) for count in range(longest, 0, -1))
        if start := next((one for one in starts if one in known), None):
            yield known[start]
        elif squash(text) not in _NONE:
            yield from _split(pieces[0], known)
        pieces = pieces[len(start or "1") :]


def _split(piece: str, known: Mapping[tuple[str, ...], str]) -> list[str]:
    for separator in _WEAK_SEPARATORS:
        keys = [(key,) for key in map(_key, separator.split(piece)) if key]
        if keys and all(key in known for key in keys):
            return [known[key] for key in keys]
    raise LookupError(piece)
