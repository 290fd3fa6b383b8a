"""Collects all that a viewer is told in a step, apart from the cards that they see."""

import re
from collections import Counter
from enum import Enum
from typing import Literal, NamedTuple

from kibitz.check.faults import SourceLine
from kibitz.check.tracing import TracedState, flatten
from kibitz.engine.components.seats import SEAT_IN_TEXT, SEATS, Seat, is_among
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.types import spelling


class DisclosureSource(NamedTuple):
    channel: Literal["say", "tell", "prompt", "ask", "field", "history"]
    origin: SourceLine | str  # a line of the rules, or a field's name
    repeat: int = 0  # which time the line ran, or whose move or part of the field it is

    def line(self, loaded: LoadedGame) -> SourceLine:
        """For a field, return the first line that changes it."""
        if isinstance(self.origin, SourceLine):
            return self.origin
        changing = rf"self\.{self.origin}\b(\[.*\])?(\.(append|extend|insert)\(| *[-+*|]?=[^=])"
        return SourceLine.matching(loaded, changing)

    def __str__(self) -> str:
        names = {"prompt": "this prompt", "ask": "who is asked here, or for what,"}
        names["history"] = "announcing this move"
        names["field"] = f"`{self.origin}`"
        return names.get(self.channel, f"this {self.channel}()")


def disclosures(state: TracedState, viewer: int | None) -> dict[DisclosureSource, str]:
    found: dict[DisclosureSource, str] = {}
    runs: Counter[SourceLine] = Counter()
    for (text, to, _), line in zip(state.story, state.said_at, strict=True):
        if to in (None, viewer):
            found[DisclosureSource("say" if to is None else "tell", line, runs[line])] = text
            runs[line] += 1
    made = {int(seat): move for seat, move in state.moves}  # In one step, a seat moves once.
    for seat, seen in state.history.seen_by(viewer).moves():
        if seat != viewer and seen is not None:
            shown = (clause for clause in made[seat].clauses if clause.type.announced)
            line = SourceLine.of(next(shown, made[seat]).type.method)
            found[DisclosureSource("history", line, seat)] = f"{SEATS[seat]}: {seen}"
    if decision := state.decision:
        verbs = [verb.name for verb in decision.move_types if viewer in decision.seats]
        found[DisclosureSource("ask", state.asked_at)] = f"{decision.seats} {verbs}"
        if viewer in decision.seats:
            found[DisclosureSource("prompt", state.asked_at)] = decision.prompt
    for name, field in state.spec.fields.items():
        if not field.has_cards and field.visibility is not Visibility.HIDDEN:
            value = getattr(state.game, name)
            for seat, own in enumerate(value if field.per_seat else [value]):
                if is_among(viewer, state.sightlines[name][seat]):
                    owner = f"{SEATS[seat]}: " if field.per_seat else ""
                    text = owner + ", ".join(map(_spell, flatten(own)))
                    found[DisclosureSource("field", name, seat)] = text
    return found


def viewer_name(viewer: int | None) -> str:
    return "a spectator" if viewer is None else str(SEATS[viewer])


def _spell(value: object) -> str:
    return spelling(value) if isinstance(value, Enum) else str(value)


def mentions(text: str, value: object) -> bool:
    """The number in `Player 2` does not count as a mention of 2."""
    text = text if isinstance(value, Seat) else SEAT_IN_TEXT.sub("", text)
    forms = {_spell(value), str(getattr(value, "value", value))}
    pattern = "|".join(map(re.escape, forms))
    return bool(re.search(rf"(?<![\w-])(?:{pattern})(?!\w)", text, re.IGNORECASE))
