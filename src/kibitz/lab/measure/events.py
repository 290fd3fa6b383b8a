"""The events that a game's rules declare: each place where they say, tell or end something."""

from __future__ import annotations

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

_COUNTED = r"(turn|round|move|time|step)s?"
_CAP_REASON = re.compile(
    rf"\b{_COUNTED}\W*(limit|cap)\b|\b(limit|cap|max\w*|too many)\b.*\b{_COUNTED}\b|too long"
    r"|out of (turns|rounds|time)|\bstalled\b|stalemate|timed? ?out|^(a |the )?(cap|limit|stall)$",
    re.IGNORECASE,
)
_CAP_TEST = re.compile(rf"(\b|_){_COUNTED}\b", re.IGNORECASE)


@dataclass(frozen=True)
class DeclaredEvent:
    file: str
    lines: range
    words: str
    ends: bool
    conditions: tuple[str, ...]  # of each `if` or `else` that it stands in, innermost first

    @property
    def is_a_cap(self) -> bool:
        """Whether it reads as an ending for a game that has gone on too long."""
        return self.ends and bool(_CAP_REASON.search(self.words))

    @property
    def counts_turns(self) -> bool:
        return self.ends and any(map(_CAP_TEST.search, self.conditions[:1]))

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}, line {self.lines[0]}"


@functools.lru_cache(maxsize=8)
def declared_events(rules: GameSpec) -> list[DeclaredEvent]:
    events = (
        event
        for function in _functions(rules)
        for event in _events(tree_of(function), function.__code__.co_filename, ())
    )
    return sorted(events, key=lambda event: (Path(event.file).name, event.lines[0], event.words))


def events_reached(state: State) -> list[int]:
    """The numbers of the declared events that this game has had."""
    numbers = _numbers(state.spec)
    return sorted({numbers[line] for line in state.lines_run if line in numbers})


def hit_a_cap(state: State, *, rivals: bool) -> bool:
    """Whether the game was stopped for its length, and not by anything that a player did."""
    if state.result is None:
        return True
    endings = [event for event in declared_events(state.spec) if event.ends]
    named = bool(_CAP_REASON.search(state.result.reason))
    if state.result.winners or not rivals:  # allies are often meant to lose to the clock
        return named and len(endings) > 1  # a game's one way to end is no cap
    events = (declared_events(state.spec)[number] for number in events_reached(state))
    counting = any(event.counts_turns for event in events)
    return named or (counting and len(endings) > 1)


@functools.lru_cache(maxsize=8)
def _numbers(rules: GameSpec) -> dict[tuple[str, int], int]:
    events = enumerate(declared_events(rules))
    return {(event.file, line): number for number, event in events for line in event.lines}


def _functions(rules: GameSpec) -> list[FunctionType]:
    """The game's methods, and the functions that they call."""
    members = {name: m for cls in rules.cls.__mro__[::-1] for name, m in vars(cls).items()}
    waiting: list[object] = [m.fget if isinstance(m, property) else m for m in members.values()]
    found: list[FunctionType] = []
    while waiting:
        function = waiting.pop()
        if not isinstance(function, FunctionType) or function in found or not _is_game(function):
            continue
        found.append(function)
        names = outer_names(function)
        for node in ast.walk(tree_of(function)):
            match node:
                case ast.Name(id=name):
                    waiting.append(names.get(name))
                case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                    waiting += [vars(cls).get(name) for cls in rules.cls.__mro__]
    return found


def _is_game(function: FunctionType) -> bool:
    from_library = "site-packages" in function.__code__.co_filename
    own = function.__module__.startswith("kibitz") or not from_library
    return own and is_rule(function) and function.__code__.co_filename.lower().endswith(".py")


def _events(node: ast.AST, file: str, conditions: tuple[str, ...]) -> Iterator[DeclaredEvent]:
    match node:
        case ast.Call(func=ast.Attribute(attr="say" | "tell" | "end" as call), args=[*_, text]):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            yield DeclaredEvent(file, lines, _words(text), call == "end", conditions)
    for child in ast.iter_child_nodes(node):
        tests = [node.test] if isinstance(node, ast.If) else []
        yield from _events(child, file, (*map(ast.unparse, tests), *conditions))


def _words(text: ast.expr) -> str:
    match text:
        case ast.Constant(value=str(words)):
            return words
        case ast.JoinedStr(values=pieces):
            return "".join(_words(p) if isinstance(p, ast.Constant) else "…" for p in pieces)
    return ast.unparse(text)
