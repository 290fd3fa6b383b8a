"""A game's events, which of them a match has reached, and whether its ending was a cap."""

import ast
import functools
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.state import State
from kibitz.lab.measure.event_calls import EventCall, event_calls

_UNIT = r"(turn|round|move|time|step)s?"
_CAP_REASON = re.compile(
    rf"\b{_UNIT}\W*(limit|cap)\b|\b(limit|cap|max\w*|too many)\b.*\b{_UNIT}\b|too long"
    r"|out of (turns|rounds|time)|\bstalled\b|stalemate|timed? ?out|^(a |the )?(cap|limit|stall)$",
    re.IGNORECASE,
)
_EVERYONE = re.compile(r"(list\()?\w+\.seats\)?( if .* else (\[\]|\(\)))?")
_CAP_CONDITION = re.compile(rf"(\b|_){_UNIT}\b", re.IGNORECASE)


@dataclass(frozen=True)
class DeclaredEvent:
    """A call of `say`, `tell` or `end`. Calls that start on the same line are one event."""

    file: str
    lines: range
    text: str
    ends_game: bool
    conditions: tuple[str, ...]  # the test of each `if` around the call, innermost first
    cap: bool | None = None  # what the call gives as `cap`, if that is a constant

    @property
    def is_cap(self) -> bool:
        """Whether it is declared as, or else reads as, an ending for a game that is too long."""
        if self.cap is not None:
            return self.cap
        return self.ends_game and bool(_CAP_REASON.search(self.text))

    @property
    def counts_turns(self) -> bool:
        """Whether it may be a cap because of its condition. A declaration leaves no such doubt."""
        undeclared = self.ends_game and self.cap is None
        return undeclared and any(map(_CAP_CONDITION.search, self.conditions[:1]))

    @property
    def location(self) -> str:
        return f"{Path(self.file).name}, line {self.lines[0]}"


@functools.lru_cache(maxsize=8)
def declared_events(spec: GameSpec) -> list[DeclaredEvent]:
    by_line = defaultdict(list)
    for call in event_calls(spec):
        by_line[call.file, call.lines[0]].append(call)
    events = map(_event_of, by_line.values())
    return sorted(events, key=lambda event: (Path(event.file).name, event.lines[0], event.text))


def event_at(spec: GameSpec, file: str, line: int) -> int | None:
    """Return the index in `declared_events` of the call that this line is part of."""
    return _event_by_line(spec).get((file, line))


def ends_alike_for_all(spec: GameSpec) -> bool:
    """Whether each ending plainly names everyone or nobody as its winners, and one names all."""
    endings = [call.winners for call in event_calls(spec) if call.method == "end"]
    given = {ast.unparse(winners) if winners else "" for winners in endings} - {"[]", "()"}
    return bool(given) and all(map(_EVERYONE.fullmatch, given))


def events_reached(state: State) -> list[int]:
    """Return the indices in `declared_events` of the events that have happened in this game."""
    indices = _event_by_line(state.spec)
    return sorted({indices[line] for line in state.lines_run if line in indices})


def ending_event(state: State) -> int | None:
    """Return the index in `declared_events` of the call that ended this game."""
    ending = state.ending
    return event_at(state.spec, *ending.line) if ending and ending.line else None


def hit_cap(state: State, *, rivals: bool) -> bool:
    """Whether the game was stopped for its length, and not by anything that a player did."""
    if state.result is None or state.ending is None:
        return True
    return is_cap(
        state.spec,
        reason=state.result.reason,
        declared=state.ending.cap,
        event=ending_event(state),
        has_winners=bool(state.result.winners),
        rivals=rivals,
    )


def is_cap(
    spec: GameSpec,
    *,
    reason: str,
    declared: bool | None,
    event: int | None,
    has_winners: bool,
    rivals: bool,
) -> bool:
    """Whether an ending is a cap. `event` is the index in `declared_events` of its `end` call."""
    if declared is not None:
        return declared
    events = declared_events(spec)
    has_other_endings = sum(one.ends_game for one in events) > 1  # A sole ending is no cap.
    sounds_like_cap = bool(_CAP_REASON.search(reason))
    if has_winners or not rivals:  # Allies are often meant to lose to the clock.
        return sounds_like_cap and has_other_endings
    counted_turns = event is not None and events[event].counts_turns
    return sounds_like_cap or (counted_turns and has_other_endings)


@functools.lru_cache(maxsize=8)
def _event_by_line(spec: GameSpec) -> dict[tuple[str, int], int]:
    """Where two calls share a line, it goes to the one that starts later."""
    events = enumerate(declared_events(spec))
    return {(event.file, line): index for index, event in events for line in event.lines}


def _event_of(calls: list[EventCall]) -> DeclaredEvent:
    endings = [call for call in calls if call.method == "end"]
    caps = {call.cap.value if isinstance(call.cap, ast.Constant) else None for call in endings}
    cap = caps.pop() if len(caps) == 1 else None
    return DeclaredEvent(
        calls[0].file,
        max((call.lines for call in calls), key=len),
        " / ".join(dict.fromkeys(_text_of(call.text) for call in calls)),
        bool(endings),
        (endings or calls)[0].conditions,
        None if cap is None else bool(cap),
    )


def _text_of(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=pieces):
            return "".join(_text_of(p) if isinstance(p, ast.Constant) else "…" for p in pieces)
    return ast.unparse(node)
