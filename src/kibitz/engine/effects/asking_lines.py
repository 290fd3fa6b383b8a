"""The places in a game's files where a coroutine waits for the players."""

import ast
import functools
from pathlib import Path
from typing import NamedTuple

from kibitz.engine.analysis.coroutines.splitting import Coroutine
from kibitz.engine.analysis.coroutines.syntax import awaits_in
from kibitz.engine.model.spec import GameSpec, once_per_game

# Each method that asks, and where its prompt comes if it needs no keyword.
_PROMPT_AT = {"choose": 2, "choose_cards": 2, "choose_player": 1, "may": 1}
_METHODS = {*_PROMPT_AT, "react", "ask", "ask_sealed"}


class AskingLine(NamedTuple):
    file: str
    line: int
    column: int
    method: str
    prompt: str  # as it is written, with dots for whatever is filled in during play

    @property
    def location(self) -> str:
        return f"{Path(self.file).name}, line {self.line}"

    def __str__(self) -> str:
        return f"“{self.prompt}” ({self.location})" if self.prompt else self.location


@once_per_game
def asking_lines(spec: GameSpec) -> list[AskingLine]:
    if not spec.has_coroutines:
        return []
    found = [
        AskingLine(
            str(module.__file__), node.lineno, node.col_offset, method, _prompt(call, method)
        )
        for module, tree in zip(spec.constants.modules, spec.constants.trees, strict=True)
        for node in ast.walk(tree)
        if isinstance(node, ast.Await) and isinstance(call := node.value, ast.Call)
        if (method := getattr(call.func, "attr", "")) in _METHODS
    ]
    return sorted(found, key=lambda one: (Path(one.file).name, one.line, one.column))


@functools.lru_cache(maxsize=1024)
def asking_line_at(spec: GameSpec, coroutine: Coroutine, site: int) -> int | None:
    """The index in `asking_lines` of one of a coroutine's awaits, if that asks the players."""
    node = awaits_in(*coroutine.marked.body)[site - 1]
    place = coroutine.body.__code__.co_filename, node.lineno, node.col_offset
    return next((index for index, one in enumerate(asking_lines(spec)) if one[:3] == place), None)


def _prompt(call: ast.Call, method: str) -> str:
    named = [one.value for one in call.keywords if one.arg == "prompt"]
    match named or call.args[_PROMPT_AT.get(method, len(call.args)) :]:
        case [ast.Constant(value=str(text)), *_]:
            return text
        case [ast.JoinedStr(values=pieces), *_]:
            return "".join(str(p.value) if isinstance(p, ast.Constant) else "…" for p in pieces)
    return ""
