"""What is printed on a designer's own card, for every front end to draw without artwork."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from kibitz.engine.components.cards import STANDARD_DECK, Card, attributes_of

HEX_COLOUR = re.compile("#[0-9a-fA-F]{6}")
DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")  # In a spreadsheet, these mean "nothing".
_COLOURS = ("colour", "color")
_GROUPS = (*_COLOURS, "suit", "kind", "type", "class_", "category", "group", "team")
PROSE = ("text", "description", "effect", "ability", "rules")
_COSTS = ("cost", "price")
_NUMBERINGS = ("rank", "value", "number", "id")
_LONGEST_TRAIT = 24  # A text of more characters is treated as prose.


class CardFace(NamedTuple):
    traits: list[str]  # such as `spell` and `power 3`
    text: str  # with the line breaks that its designer gave it
    group: str  # cards of one group are drawn in one colour
    colour: str  # as #rrggbb or a colour's name, if the designer gave one

    def __str__(self) -> str:
        """Put the face on one line, for a list of cards or a chat message."""
        text = " / ".join(filter(None, self.text.splitlines()))
        return ". ".join(filter(None, [", ".join(self.traits), text]))


def face_of(card: Card) -> CardFace:
    """Attributes that are false, blank, a dash or zero are left off, but a cost of 0 is printed."""
    traits, prose, groups, colour = [], [], [], ""
    for name, value in attributes_of(card).items():
        label = name.replace("_", " ").strip()
        word = value.name.lower().replace("_", " ") if isinstance(value, Enum) else str(value)
        if HEX_COLOUR.fullmatch(code := str(getattr(value, "value", value))):
            colour = code
        is_printed = value or (name in _COSTS and type(value) is int)
        if not (is_printed and isinstance(value, int | str | Enum | Card)):
            continue
        if word in (colour, *DASHES):
            continue
        # The name already shows the rank of a 7, but a card whose ID is 3 can also cost 3.
        if word == card.name and (type(value) is not int or name in _NUMBERINGS):
            continue
        if value is True:
            traits.append(label)
        elif isinstance(value, str) and (
            name in PROSE or len(word) > _LONGEST_TRAIT or "\n" in word
        ):
            text = "\n".join(line.strip() for line in word.strip().splitlines())
            prose.append(f"{text}." if text[-1:].isalnum() else text)
        elif name in _GROUPS and type(value) is not int:
            groups.append(word)
            colour = colour or (word if name in _COLOURS else "")
        else:
            traits.append(f"{label} {word}")
    return CardFace(groups + traits, " ".join(prose), groups[0] if groups else card.name, colour)


def glossary(cards: Iterable[Card | None]) -> dict[Card, str]:
    """Each different card that has more on it than its name, and what that is."""
    own = (card for card in dict.fromkeys(cards) if card and card not in STANDARD_DECK)
    return {card: text for card in own if (text := str(face_of(card)))}
