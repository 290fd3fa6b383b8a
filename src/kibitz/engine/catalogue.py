"""Finding a game: a built-in one by name, or a designer's by the path of its file."""

from __future__ import annotations

import ast
import functools
import hashlib
import importlib
import inspect
import linecache
import os
import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.errors import KibitzError, RulesError
from kibitz.engine.files import read_limited
from kibitz.engine.game import Game
from kibitz.engine.loops import guarded_code
from kibitz.engine.plain_scene import plain_scene
from kibitz.engine.rules import Rules
from kibitz.engine.scene import Scene
from kibitz.engine.syntax import TREE, blame, located
from kibitz.engine.words import listed, quoted, squash, suggestion

_BUILT_IN = "kibitz.games"


@dataclass(frozen=True, eq=False)
class Listing:
    name: str  # a built-in name, or a file's name without its folder
    version: str  # changes whenever the rules do
    rules: Rules
    scene: Callable[[Any, Any], Scene]
    module: ModuleType

    @property
    def file(self) -> str | None:
        """The designer's file, or None for a built-in game."""
        return None if hasattr(self.module, "__path__") else self.module.__file__

    @property
    def rulebook(self) -> str:
        """Markdown: `rulebook.md` in a game's folder, else the docstrings of its file."""
        if not self.file:
            return (Path(self.module.__path__[0]) / "rulebook.md").read_text(encoding="utf-8")
        texts = (inspect.cleandoc(thing.__doc__ or "") for thing in (self.rules.cls, self.module))
        return "\n\n".join([f"# {self.rules.title}", *filter(None, texts)])


def built_in_names() -> list[str]:
    folders = pkgutil.iter_modules(importlib.import_module(_BUILT_IN).__path__)
    return sorted(folder.name.replace("_", "-") for folder in folders if folder.ispkg)


def find_game(game: object) -> Listing:
    """The game of this name, or in this `.py` file. Loading a file runs it."""
    if not isinstance(game, str | os.PathLike):
        raise KibitzError(f"A game is a name or the path of a .py file, not {quoted(game)}.")
    text = str(game).strip()
    if isinstance(game, os.PathLike) or text.lower().endswith(".py"):
        path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on an unknown user)
        source = read_limited(path, limits.GAME_FILE_BYTES, "game file")
        return _from_source(path.resolve(), source)
    return built_in(text)


@functools.lru_cache(maxsize=64)
def built_in(name: str) -> Listing:
    names = built_in_names()
    found = {squash(known): known for known in names}.get(squash(name))
    if found is None:
        hint = suggestion(name, names) or f" Choose {listed([*names, 'a .py file'], 'or')}."
        raise KibitzError(f"There is no game {quoted(name)}.{hint}")
    if found != name:
        return built_in(found)
    return _listing(found, importlib.import_module(f"{_BUILT_IN}.{found.replace('-', '_')}"), None)


@functools.lru_cache(maxsize=64)
def _from_source(path: Path, source: bytes) -> Listing:
    """Runs the very text that is hashed and compiled, whatever happens to the file meanwhile."""
    file = str(path)
    try:
        text = decode_source(source)  # drops a BOM and makes line ends plain
        tree = ast.parse(text, file)
        code = guarded_code(ast.parse(text, file), file)
    except SyntaxError as error:
        raise located(file, error.lineno or 1, error.msg) from None
    except ValueError:
        raise RulesError(f"{path.name} is not Python text. Save it as UTF-8.") from None
    digest = hashlib.sha256(text.encode()).hexdigest()
    module = ModuleType(f"kibitz_game_{digest[:16]}")
    vars(module).update({"__file__": file, TREE: tree})
    sys.modules[module.__name__] = module
    linecache.checkcache(file)
    try:
        exec(code, vars(module))
        return _listing(path.name, module, f"sha256:{digest}")
    except Exception as error:
        raise blame(error, file) from error


def _listing(name: str, module: ModuleType, version: str | None) -> Listing:
    games = [
        thing
        for thing in vars(module).values()
        if isinstance(thing, type) and issubclass(thing, Game) and thing is not Game
    ]
    # A variant imports the game that it extends; the variant is the one meant.
    leaves = {game for game in games if not any(game in other.__mro__[1:] for other in games)}
    if len(leaves) != 1:
        raise RulesError(f"a game file has one class that extends kibitz.Game, not {len(leaves)}")
    rules = leaves.pop()._rules
    scene = getattr(module, "scene", None)
    describe = scene if inspect.isfunction(scene) else plain_scene
    return Listing(name, version or str(rules.version), rules, describe, module)
