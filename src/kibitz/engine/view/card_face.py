"""What is printed on a designer's own card, for every front end to draw without artwork."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Literal, NamedTuple

from kibitz.engine.components.cards import STANDARD_DECK, Card, attributes_of

HEX_COLOUR = re.compile("#[0-9a-fA-F]{6}")
DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")  # In a spreadsheet, these mean "nothing".
_COLOURS = ("colour", "color")
_GROUPS = (*_COLOURS, "suit", "kind", "type", "class_", "category", "group", "team")
PROSE = ("text", "description", "effect", "ability", "rules")
_COSTS = ("cost", "price")
_NUMBERINGS = ("rank", "value", "number", "id")
_LONGEST_TRAIT = 24  # A text of more characters is treated as prose.
_LONGEST_COST = 3  # A longer one does not fit in the corner.
_PICTURE_FILE = re.compile(
    r"\.(png|jpe?g|webp|gif|svg|bmp|tiff?|avif|heic|psd|pdf)$", re.IGNORECASE
)


class CardFace(NamedTuple):
    traits: list[str]  # such as `spell` and `power 3`
    text: str  # with the line breaks that its designer gave it
    group: str  # cards of one group are drawn in one colour
    colour: str  # as #rrggbb or a colour's name, if the designer gave one

    def __str__(self) -> str:
        """Put the face on one line, for a list of cards or a chat message."""
        text = " / ".join(filter(None, self.text.splitlines()))
        return ". ".join(filter(None, [", ".join(self.traits), text]))


class Entry(NamedTuple):
    """One attribute that is printed on a card, and the part that it plays there."""

    role: Literal["cost", "type", "badge", "trait", "text", "art", "colour"]
    label: str  # the attribute's name in words, or nothing if the value speaks for itself
    word: str

    def __str__(self) -> str:
        return f"{self.label} {self.word}".strip()


def entries_of(card: Card) -> Iterator[Entry]:
    """Attributes that are false, blank, a dash or zero are left off, but a cost of 0 is printed."""
    has_cost = False
    for name, value in attributes_of(card).items():
        label = name.replace("_", " ").strip()
        word = value.name.lower().replace("_", " ") if isinstance(value, Enum) else str(value)
        if HEX_COLOUR.fullmatch(code := str(getattr(value, "value", value))):
            yield Entry("colour", "", code)
        is_printed = value or (name in _COSTS and type(value) is int)
        if not (is_printed and isinstance(value, int | str | Enum | Card)):
            continue
        if word in DASHES or HEX_COLOUR.fullmatch(word):
            continue
        if name in _COLOURS and isinstance(value, str | Enum) and not HEX_COLOUR.fullmatch(code):
            yield Entry("colour", "", word)
        # The name already shows the rank of a 7, but a card whose ID is 3 can also cost 3.
        if word == card.name and (type(value) is not int or name in _NUMBERINGS):
            continue
        if value is True:
            yield Entry("trait", "", label)
        elif name == "art" and _PICTURE_FILE.search(word):
            yield Entry("art", "", word)
        elif isinstance(value, str) and (
            name in PROSE or len(word) > _LONGEST_TRAIT or "\n" in word
        ):
            lines = (line.strip() for line in word.strip().splitlines())
            yield Entry("text", "", "\n".join(lines))
        elif name in _GROUPS and type(value) is not int:
            yield Entry("type", "", word)
        elif name in _COSTS and not has_cost and len(word) <= _LONGEST_COST:
            has_cost = True
            yield Entry("cost", label, word)
        else:
            yield Entry("badge" if type(value) is int else "trait", label, word)


def words_in(role: str, entries: Iterable[Entry]) -> list[str]:
    return [entry.word for entry in entries if entry.role == role]


def face_of(card: Card) -> CardFace:
    entries = list(entries_of(card))
    types, colours = words_in("type", entries), words_in("colour", entries)
    traits = [str(entry) for entry in entries if entry.role in ("cost", "badge", "trait")]
    prose = (f"{text}." if text[-1:].isalnum() else text for text in words_in("text", entries))
    colour = next(filter(HEX_COLOUR.fullmatch, reversed(colours)), colours[0] if colours else "")
    return CardFace(types + traits, " ".join(prose), types[0] if types else card.name, colour)


def glossary(cards: Iterable[Card | None]) -> dict[Card, str]:
    """Each different card that has more on it than its name, and what that is."""
    own = (card for card in dict.fromkeys(cards) if card and card not in STANDARD_DECK)
    return {card: text for card in own if (text := str(face_of(card)))}
