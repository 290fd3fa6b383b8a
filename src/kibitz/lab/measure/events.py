"""Finds each `say`, `tell` and `end` in a game's rules, and which of them a match has reached."""

import ast
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType

from kibitz.engine.analysis.source import is_rule, outer_names, tree_of
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.state import State

_UNIT = r"(turn|round|move|time|step)s?"
_CAP_REASON = re.compile(
    rf"\b{_UNIT}\W*(limit|cap)\b|\b(limit|cap|max\w*|too many)\b.*\b{_UNIT}\b|too long"
    r"|out of (turns|rounds|time)|\bstalled\b|stalemate|timed? ?out|^(a |the )?(cap|limit|stall)$",
    re.IGNORECASE,
)
_CAP_CONDITION = re.compile(rf"(\b|_){_UNIT}\b", re.IGNORECASE)


@dataclass(frozen=True)
class DeclaredEvent:
    file: str
    lines: range
    text: str
    ends_game: bool
    conditions: tuple[str, ...]  # the test of each `if` around the call, innermost first

    @property
    def is_cap(self) -> bool:
        """Whether its text reads as an ending for a game that has gone on too long."""
        return self.ends_game and bool(_CAP_REASON.search(self.text))

    @property
    def counts_turns(self) -> bool:
        return self.ends_game and any(map(_CAP_CONDITION.search, self.conditions[:1]))

    @property
    def location(self) -> str:
        return f"{Path(self.file).name}, line {self.lines[0]}"


@functools.lru_cache(maxsize=8)
def declared_events(spec: GameSpec) -> list[DeclaredEvent]:
    events = (
        event
        for function in _rule_functions(spec)
        for event in _events_in(tree_of(function), function.__code__.co_filename, ())
    )
    return sorted(events, key=lambda event: (Path(event.file).name, event.lines[0], event.text))


def events_reached(state: State) -> list[int]:
    """Return the indices in `declared_events` of the events that have happened in this game."""
    indices = _event_by_line(state.spec)
    return sorted({indices[line] for line in state.lines_run if line in indices})


def hit_cap(state: State, *, rivals: bool) -> bool:
    """Whether the game was stopped for its length, and not by anything that a player did."""
    if state.result is None:
        return True
    events = declared_events(state.spec)
    has_other_endings = sum(event.ends_game for event in events) > 1  # A sole ending is no cap.
    sounds_like_cap = bool(_CAP_REASON.search(state.result.reason))
    if state.result.winners or not rivals:  # Allies are often meant to lose to the clock.
        return sounds_like_cap and has_other_endings
    counted_turns = any(events[index].counts_turns for index in events_reached(state))
    return sounds_like_cap or (counted_turns and has_other_endings)


@functools.lru_cache(maxsize=8)
def _event_by_line(spec: GameSpec) -> dict[tuple[str, int], int]:
    events = enumerate(declared_events(spec))
    return {(event.file, line): index for index, event in events for line in event.lines}


def _rule_functions(spec: GameSpec) -> list[FunctionType]:
    """Return the game's methods, and the functions that they call."""
    members = {name: m for cls in spec.cls.__mro__[::-1] for name, m in vars(cls).items()}
    pending: list[object] = [m.fget if isinstance(m, property) else m for m in members.values()]
    found: list[FunctionType] = []
    while pending:
        function = pending.pop()
        if not isinstance(function, FunctionType) or function in found or not _in_game(function):
            continue
        found.append(function)
        names = outer_names(function)
        for node in ast.walk(tree_of(function)):
            match node:
                case ast.Name(id=name):
                    pending.append(names.get(name))
                case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                    pending += [vars(cls).get(name) for cls in spec.cls.__mro__]
    return found


def _in_game(function: FunctionType) -> bool:
    file = function.__code__.co_filename
    third_party = "site-packages" in file and not function.__module__.startswith("kibitz")
    return not third_party and is_rule(function) and file.lower().endswith(".py")


def _events_in(node: ast.AST, file: str, conditions: tuple[str, ...]) -> Iterator[DeclaredEvent]:
    match node:
        case ast.Call(func=ast.Attribute(attr="say" | "tell" | "end" as call), args=[*_, text]):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            yield DeclaredEvent(file, lines, _text_of(text), call == "end", conditions)
        case ast.If(test=test):
            conditions = (ast.unparse(test), *conditions)
    for child in ast.iter_child_nodes(node):
        yield from _events_in(child, file, conditions)


def _text_of(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=pieces):
            return "".join(_text_of(p) if isinstance(p, ast.Constant) else "…" for p in pieces)
    return ast.unparse(node)
