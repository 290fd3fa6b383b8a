"""All that a viewer learns from a step besides the cards that they see, each with its source."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from typing import Literal, NamedTuple

from kibitz.check.faults import SourceLine
from kibitz.check.steps import TracedState
from kibitz.engine.components.seats import SEAT_IN_TEXT, SEATS, Seat
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.types import spelling


class DisclosureSource(NamedTuple):
    way: Literal["say", "tell", "prompt", "ask", "field"]
    place: SourceLine | str  # a line of the rules, or a field's name
    repeat: int = 0  # a line may run several times, and a field has a part for each seat

    def line(self, listing: LoadedGame) -> SourceLine:
        """For a field, the first line that changes it."""
        if isinstance(self.place, SourceLine):
            return self.place
        changing = rf"self\.{self.place}\b(\[.*\])?(\.(append|extend|insert)\(| *[-+*|]?=[^=])"
        return SourceLine.matching(listing, changing)

    def __str__(self) -> str:
        ways = {"prompt": "this prompt", "ask": "who is asked here, or for what,"}
        return (
            f"`{self.place}`" if self.way == "field" else ways.get(self.way, f"this {self.way}()")
        )


def disclosures(position: TracedState, viewer: int | None) -> dict[DisclosureSource, str]:
    found: dict[DisclosureSource, str] = {}
    runs: Counter[SourceLine] = Counter()
    for (text, to, _), line in zip(position.story, position.said_at, strict=True):
        if to in (None, viewer):
            found[DisclosureSource("say" if to is None else "tell", line, runs[line])] = text
            runs[line] += 1
    if question := position.decision:
        verbs = [verb.name for verb in question.verbs if viewer in question.seats]
        found[DisclosureSource("ask", position.asked_at)] = f"{question.seats} {verbs}"
        if viewer in question.seats:
            found[DisclosureSource("prompt", position.asked_at)] = question.prompt
    for name, field in position.spec.fields.items():
        if not field.has_cards and field.visibility is not Visibility.HIDDEN:
            value = getattr(position.game, name)
            for seat, own in enumerate(value if field.per_seat else [value]):
                if field.visibility is Visibility.PUBLIC or seat == viewer:
                    owner = f"{SEATS[seat]}: " if field.per_seat else ""
                    found[DisclosureSource("field", name, seat)] = owner + ", ".join(
                        map(_word, leaves(own))
                    )
    return found


def leaves(value: object) -> Iterator[object]:
    if isinstance(value, list):
        yield from (leaf for item in value for leaf in leaves(item))
    else:
        yield value


def _word(value: object) -> str:
    return spelling(value) if isinstance(value, Enum) else str(value)


def mentions(text: str, value: object) -> bool:
    """The number in `Player 2` is no mention of 2."""
    text = text if isinstance(value, Seat) else SEAT_IN_TEXT.sub("", text)
    forms = {_word(value), str(getattr(value, "value", value))}
    pattern = "|".join(map(re.escape, forms))
    return bool(re.search(rf"(?<![\w-])(?:{pattern})(?!\w)", text, re.IGNORECASE))
