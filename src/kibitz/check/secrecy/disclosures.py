"""Collects all that a viewer is told in a step, apart from the cards that they see."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from typing import Any, Literal, NamedTuple

from kibitz.check.faults import SourceLine
from kibitz.check.tracing import TracedState, leaves
from kibitz.engine.components.seats import SEAT_IN_TEXT, SEATS, Seat, is_among
from kibitz.engine.effects.stand_ins import SomeCards, UnknownCard
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.spelling import spelling

_ADDS = "add|append|appendleft|extend|insert|setdefault|update"


class DisclosureSource(NamedTuple):
    channel: Literal["say", "tell", "prompt", "ask", "field", "history", "options", "saved"]
    origin: SourceLine | str  # a line of the rules, or a field's name
    repeat: int = 0  # which time the line ran, or whose move or part of the field it is
    variable: str = ""  # the one that a coroutine has saved

    def line(self, loaded: LoadedGame) -> SourceLine:
        """For a field, return the first line that changes it."""
        if isinstance(self.origin, SourceLine):
            return self.origin
        changing = rf"\b(self|game)\.{self.origin}\b(\[.*\]|\.\w+)*(\.({_ADDS})\(| *[-+*|]?=[^=])"
        return SourceLine.matching(loaded, changing)

    def __str__(self) -> str:
        names = {"prompt": "this prompt", "ask": "who is asked here, or for what,"}
        names["history"] = "announcing this move"
        names["options"] = "what this choice offers"
        names["saved"] = f"{variable_name(self.variable)}, which bots are given at this `await`,"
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
            if viewer is not None and state.stack.frames:
                found |= _told_by_coroutines(state, viewer)
    for name, field in state.spec.fields.items():
        if not field.has_cards and field.visibility is not Visibility.HIDDEN:
            value = getattr(state.game, name)
            for seat, own in enumerate(value if field.per_seat else [value]):
                if is_among(viewer, state.sightlines[name][seat]):
                    owner = f"{SEATS[seat]}: " if field.per_seat else ""
                    text = owner + ", ".join(map(_spell, leaves(own)))
                    found[DisclosureSource("field", name, seat)] = text
    return found


def _told_by_coroutines(state: TracedState, seat: int) -> dict[DisclosureSource, str]:
    """A seat that is asked sees its options, and a bot there is given the saved variables."""
    found, question = {}, state.stack.frames[-1].question
    if question and question.kind in (Kind.ONE, Kind.CARDS, Kind.PLAYER):
        offered = state.stack.offered(seat)
        found[DisclosureSource("options", state.asked_at)] = ", ".join(map(_spell, leaves(offered)))
    for depth, line, name, value in saved_variables(state, seat):
        text = ", ".join(map(_spell, _known_parts(value)))
        found[DisclosureSource("saved", line, depth, name)] = text
    return found


def saved_variables(state: TracedState, seat: int) -> Iterator[tuple[int, SourceLine, str, Any]]:
    """Yield the depth, line, name and value of each, as a seat that is asked is given them."""
    for depth, (coroutine, site, values, *_) in enumerate(state.view(seat).frames):
        line = SourceLine(coroutine.body.__code__.co_filename, coroutine.lines[site])
        for name, value in zip(coroutine.saved[site], values, strict=True):
            yield depth, line, name, value


def _known_parts(value: object) -> Iterator[object]:
    if isinstance(value, SomeCards):
        yield from (part for item in value.items for part in _known_parts(item))
    elif not isinstance(value, UnknownCard):
        yield from leaves(value)


def variable_name(name: str) -> str:
    """The splitter names its own variables `_3_`, and a comprehension's `card_3_`."""
    written = re.sub(r"_\d+_$", "", name)
    return f"`{written}`" if written else "a loop's place or a half-finished expression"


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
