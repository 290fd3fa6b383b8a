"""What everyone has been told about a face-down card, and how to put that in a few words."""

import functools
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from kibitz.engine.components.cards import Card, attributes_of, card_order

_LONGEST_WORD = 24  # An attribute with longer values is prose, and does not sort cards into kinds.


class Clue(NamedTuple):
    """It has only what was said. It leaves out what could be worked out by counting cards."""

    possible: frozenset[Card]
    ruled_out: frozenset[Card]

    def narrowed(self, cards: frozenset[Card], *, is_among: bool) -> "Clue":
        left = self.possible & cards if is_among else self.possible - cards
        return Clue(left, self.ruled_out | self.possible - left)


@functools.lru_cache(maxsize=1024)
def clue_words(clue: Clue) -> tuple[str, ...]:
    """A phrase for each attribute that the clue narrows, such as `red` and `not 2 or 5`.

    An attribute is named only if its values could be misread without that.
    """
    faces = sorted(clue.possible | clue.ruled_out, key=card_order)
    fitting, phrases = set(faces), []
    names = list(_attributes(faces))
    numeric = [name for name in names if _holds_only(faces, name, int)]
    for name in names:
        words = {card: _word(getattr(card, name, None)) for card in faces}
        allowed = {words[card] for card in clue.possible}
        excluded = {words[card] for card in fitting} - allowed
        if excluded:
            fitting = {card for card in fitting if words[card] in allowed}
            is_positive = len(allowed) <= len(excluded)
            listed = allowed if is_positive else excluded
            named = [word for word in dict.fromkeys(words.values()) if word in listed]
            is_clear = numeric == [name] or _holds_only(faces, name, str)
            label = "" if is_clear else f"{name.replace('_', ' ')} "
            phrases.append(f"{label}{'' if is_positive else 'not '}{' or '.join(named)}")
    return tuple(phrases)


def _holds_only(faces: Sequence[Card], name: str, kind: type) -> bool:
    """The members of an Enum count as words, and True and False as neither words nor numbers."""
    values = (getattr(card, name, None) for card in faces)
    return all(kind is (str if isinstance(value, Enum) else type(value)) for value in values)


def _attributes(faces: Sequence[Card]) -> Iterator[str]:
    """Names come last, so they are used only for what no attribute explains."""
    for name in dict.fromkeys(name for card in faces for name in attributes_of(card)):
        values = [getattr(card, name, None) for card in faces]
        is_plain = all(isinstance(value, int | str | Enum | None) for value in values)
        if is_plain and all(len(_word(value)) <= _LONGEST_WORD for value in values):
            yield name
    yield "name"


def _word(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
