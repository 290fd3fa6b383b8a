"""What is printed on a designer's own card, and which part each attribute plays there."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Literal, NamedTuple

from kibitz.engine.components.cards import STANDARD_DECK, Card, attributes_of
from kibitz.engine.model.card_layout import names_picture
from kibitz.engine.model.card_styles import NO_STYLES, PLAIN, CardStyle, CardStyles
from kibitz.engine.view.card_text import plain_words, runs_of

HEX_COLOUR = re.compile("#[0-9a-fA-F]{6}")
DASHES = ("-", "\N{EN DASH}", "\N{EM DASH}")  # In a spreadsheet, these mean "nothing".
_COLOURS = ("colour", "color")
_GROUPS = (*_COLOURS, "suit", "kind", "type", "class_", "category", "group", "team")
PROSE = ("text", "description", "effect", "ability", "rules")
_PROSE_ENDINGS = ("text", "description", "flavor", "flavour")
_COSTS = ("cost", "price")
_NUMBERINGS = ("rank", "value", "number", "id")
_LONGEST_TRAIT = 24  # A text of more characters is treated as prose.
_LONGEST_COST = 3  # A longer one does not fit in the corner.

Role = Literal["cost", "type", "badge", "trait", "text", "art", "colour"]


class CardFace(NamedTuple):
    traits: list[str]  # such as `spell` and `power 3`
    text: str  # with the line breaks that its designer gave it
    group: str  # cards of one group are drawn in one colour
    colour: str  # as #rrggbb or a colour's name, if the designer gave one

    @property
    def sentences(self) -> list[str]:
        """The traits and then the text, each on one line, if the card has them."""
        traits, text = ", ".join(self.traits), " / ".join(filter(None, self.text.splitlines()))
        stop = "." if text and not traits.endswith((".", "!", "?")) else ""
        return list(filter(None, [traits and traits + stop, text]))

    def __str__(self) -> str:
        """Put the face on one line, for a list of cards or a chat message."""
        return " ".join(self.sentences)


class Entry(NamedTuple):
    """One attribute that is printed on a card, and the part that it plays there."""

    role: Role
    label: str  # the attribute's name in words, or nothing if the value speaks for itself
    word: str

    def __str__(self) -> str:
        return f"{self.label} {self.word}".strip()

    def in_plain_words(self, style: CardStyle) -> "Entry":
        label, word = (plain_words(text, style.icons) for text in (self.label, self.word))
        return Entry(self.role, label, word)


def names_prose(name: str) -> bool:
    """Whether an attribute of this name is a card's text, however short it is."""
    return name in PROSE or name.rpartition("_")[2] in _PROSE_ENDINGS


def word_for(name: str, value: object) -> str:
    """How an attribute's value is printed. It is empty if the value is false, blank or a dash."""
    if isinstance(value, bool):
        return _label(name) if value else ""
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, tuple | list):
        return ", ".join(filter(None, (word_for(name, item) for item in value)))
    word = "" if value is None else "\n".join(map(str.strip, str(value).strip().splitlines()))
    return "" if word in DASHES else word


def entries_of(card: Card, style: CardStyle = PLAIN) -> list[Entry]:
    """The attributes that the designer has placed, in their order, and then the others."""
    values = attributes_of(card)
    placed: dict[Role, Iterable[str | None]] = {"cost": [style.cost], "art": [style.art]}
    placed |= {"type": style.type, "badge": style.badges, "text": style.text}
    roles = {name: role for role, names in placed.items() for name in names if name}
    labels = style.badges if isinstance(style.badges, Mapping) else {}
    entries = list(_colours(values, style))
    for name, role in roles.items():
        if word := word_for(name, values.get(name)):
            label = labels.get(name, _label(name)) if role in ("cost", "badge") else ""
            is_ticked = role == "badge" and values[name] is True
            entries.append(Entry("trait", "", word) if is_ticked else Entry(role, label, word))
    has_cost = style.cost is not None
    for name, value in values.items():
        if name in roles or name in style.hidden or not _is_printed(card, name, value):
            continue
        word = word_for(name, value)
        # An icon takes about as much room as a letter.
        length = sum(1 if run.icon else len(run.text) for run in runs_of(word, style.icons))
        if value is True:
            entries.append(Entry("trait", "", word))
        elif name == "art" and style.art is None and names_picture(value):
            entries.append(Entry("art", "", word))
        elif isinstance(value, str) and (
            names_prose(name) or length > _LONGEST_TRAIT or "\n" in word
        ):
            entries.append(Entry("text", "", word))
        elif name in _GROUPS and type(value) is not int:
            entries.append(Entry("type", "", word))
        elif name in _COSTS and not has_cost and length <= _LONGEST_COST:
            has_cost = True
            entries.append(Entry("cost", _label(name), word))
        else:
            entries.append(Entry("badge" if type(value) is int else "trait", _label(name), word))
    return entries


def _is_printed(card: Card, name: str, value: object) -> bool:
    """Unless the designer has placed it, a zero is left off, but a cost of 0 is printed."""
    if not isinstance(value, int | str | Enum | Card):
        return False
    word = word_for(name, value)
    # The name already shows the rank of a 7, but a card whose ID is 3 can also cost 3.
    if word == card.name and (type(value) is not int or name in _NUMBERINGS):
        return False
    is_zero = not value and not (name in _COSTS and type(value) is int)
    return bool(word) and not is_zero and not HEX_COLOUR.fullmatch(word)


def _colours(values: Mapping[str, object], style: CardStyle) -> Iterator[Entry]:
    """The card's colour, if it has one: a code, or else a word, which may name no colour."""
    if style.colour is not None:
        values = {"colour": values.get(style.colour)}
    codes = (str(getattr(value, "value", value)) for value in reversed(list(values.values())))
    named = (value for name, value in values.items() if name in _COLOURS)
    words = (word_for("", one) for one in named if style.colour or isinstance(one, str | Enum))
    if colour := next(filter(HEX_COLOUR.fullmatch, codes), "") or next(filter(None, words), ""):
        yield Entry("colour", "", colour)


def _label(name: str) -> str:
    return name.replace("_", " ").strip()


def words_in(role: str, entries: Iterable[Entry]) -> list[str]:
    return [entry.word for entry in entries if entry.role == role]


def face_of(card: Card, style: CardStyle = PLAIN) -> CardFace:
    """What is on a card, in plain words."""
    entries = [one.in_plain_words(style) for one in entries_of(card, style)]
    types, colours = words_in("type", entries), words_in("colour", entries)
    traits = [str(entry) for entry in entries if entry.role in ("cost", "badge", "trait")]
    prose = (f"{text}." if text[-1:].isalnum() else text for text in words_in("text", entries))
    group = [*(colours if style.colour else ()), *types, card.name][0]
    return CardFace(types + traits, " ".join(prose), group, colours[0] if colours else "")


def glossary(cards: Iterable[Card | None], styles: CardStyles = NO_STYLES) -> dict[Card, str]:
    """Each different card that has more on it than its name, and what that is."""
    own = (card for card in dict.fromkeys(cards) if card and card not in STANDARD_DECK)
    return {card: text for card in own if (text := str(face_of(card, styles.of(card))))}
