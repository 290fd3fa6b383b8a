"""What is printed on a designer's own card, for every front end to draw without artwork."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from kibitz.engine.cards import STANDARD_DECK, Card, attributes_of
from kibitz.engine.words import sentence

HEX_COLOUR = re.compile("#[0-9a-fA-F]{6}")
_COLOURS = ("colour", "color")
_GROUPS = (*_COLOURS, "suit", "kind", "type", "class_", "category", "group", "team")
_PROSE = ("text", "description", "effect", "ability", "rules")
_LONGEST_TRAIT = 24  # characters; more is prose


class Face(NamedTuple):
    traits: list[str]  # such as `spell` and `power 3`
    text: str
    group: str  # cards of one group are drawn in one colour
    colour: str  # as #rrggbb or a colour's name, if the designer gave one

    def __str__(self) -> str:
        return ". ".join(filter(None, [", ".join(self.traits), self.text]))


def face_of(card: Card) -> Face:
    """Attributes that are zero, false or blank are left off, as they would be in print."""
    traits, prose, groups, colour = [], [], [], ""
    for name, value in attributes_of(card).items():
        label = name.replace("_", " ").strip()
        word = value.name.lower().replace("_", " ") if isinstance(value, Enum) else str(value)
        if HEX_COLOUR.fullmatch(code := str(getattr(value, "value", value))):
            colour = code
        if not (value and isinstance(value, int | str | Enum | Card)) or word in (
            colour,
            card.name,
        ):
            continue
        if value is True:
            traits.append(label)
        elif isinstance(value, str) and (name in _PROSE or len(word) > _LONGEST_TRAIT):
            prose.append(sentence(" ".join(word.split())))
        elif name in _GROUPS and type(value) is not int:
            groups.append(word)
            colour = colour or (word if name in _COLOURS else "")
        else:
            traits.append(f"{label} {word}")
    return Face(groups + traits, " ".join(prose), groups[0] if groups else card.name, colour)


def glossary(cards: Iterable[Card | None]) -> dict[Card, str]:
    """Each different card that has more on it than its name, and what that is."""
    own = (card for card in dict.fromkeys(cards) if card and card not in STANDARD_DECK)
    return {card: text for card in own if (text := str(face_of(card)))}
