"""Finding a game: a built-in one by name, or a designer's by the path of its file."""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import pkgutil
import re
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.source import blame
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import BudgetExceeded
from kibitz.engine.loader.bundle import SLEEPLESS_TIME, Bundle, BundleLoader
from kibitz.engine.loader.card_changes import CardChange
from kibitz.engine.loader.card_editor import BUILT_IN, CardEditor
from kibitz.engine.model.game import Game, spec_of
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.view.card_face import glossary
from kibitz.engine.view.default_scene import default_scene
from kibitz.engine.view.scene import Scene
from kibitz.util.errors import KibitzError
from kibitz.util.files import read_limited
from kibitz.util.text import listed, quoted, squash, suggestion


@dataclass(frozen=True)
class ChangedGame:
    original: str | Bundle
    card_changes: tuple[CardChange, ...]


Portable = str | Bundle | ChangedGame  # a form of a game that can be sent to another process

_latest: dict[Path, LoadedGame] = {}  # for each file that has been loaded
_over_budget: dict[Path, tuple[Bundle, str]] = {}  # files that ran out of budget, and the error
_unpacking = threading.RLock()


@dataclass(frozen=True, eq=False)
class LoadedGame:
    name: str  # a built-in name, or a file's name without its folder
    version: str  # changes whenever the rules do
    spec: GameSpec
    scene: Callable[[Any, Any], Scene]
    module: ModuleType
    bundle: Bundle | None = None  # None for a built-in game
    card_changes: tuple[CardChange, ...] = ()  # sorted; `version` does not cover them
    original: LoadedGame | None = None  # the game without those changes, if there are any

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.portable, self.file)

    @property
    def portable(self) -> Portable:
        files = self.bundle or self.name
        return ChangedGame(files, self.card_changes) if self.card_changes else files

    @property
    def file(self) -> str | None:
        """The designer's file, or None for a built-in game."""
        return (self.original or self).module.__file__ if self.bundle else None

    @property
    def rulebook(self) -> str:
        """Markdown: `rulebook.md` in a game's folder, else the docstrings of its file."""
        if not self.card_changes:
            return self._own_rulebook()
        changes = (f"- {_escape_markdown(' '.join(str(one).split()))}" for one in self.card_changes)
        heading = "## Changed cards\n\nThese settings override anything above."
        return "\n\n".join([self._own_rulebook().rstrip(), heading, "\n".join(changes)])

    def _own_rulebook(self) -> str:
        if not self.file:
            return (Path(self.module.__path__[0]) / "rulebook.md").read_text(encoding="utf-8")
        texts = (inspect.cleandoc(thing.__doc__ or "") for thing in (self.spec.cls, self.module))
        cards = self.spec.cards
        deck = [
            f"- **{_escape_markdown(card.name)}** ×{cards.count(card)}: {_escape_markdown(face)}"
            for card, face in glossary(cards, self.spec.card_styles).items()
        ]
        appendix = "## Cards\n\n" + "\n".join(deck) if deck else ""
        return "\n\n".join([f"# {self.spec.title}", *filter(None, [*texts, appendix])])


def _escape_markdown(text: str) -> str:
    """Escape text, so that Markdown shows it as it is."""
    return re.sub(r"[\\`*_\[\]<>&]", r"\\\g<0>", text)


def built_in_names() -> list[str]:
    folders = pkgutil.iter_modules(importlib.import_module(BUILT_IN).__path__)
    return sorted(folder.name.replace("_", "-") for folder in folders if folder.ispkg)


def find_game(game: object) -> LoadedGame:
    """The game of this name, or in this `.py` file. Loading a file runs it."""
    if not isinstance(game, str | os.PathLike):
        raise KibitzError(f"A game is a name or the path of a .py file, not {quoted(game)}.")
    text = str(game).strip()
    if isinstance(game, os.PathLike) or text.lower().endswith(".py"):
        path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on an unknown user)
        return _from_file(path)
    if os.path.isfile(f"{text}.py") and squash(text) not in map(squash, built_in_names()):  # noqa: PTH113
        raise KibitzError(f"There is no game {quoted(text)}. Did you mean {text}.py?")
    return built_in(text)


def _unpickle(game: Portable, file: str | None) -> LoadedGame:
    """Unpickle a game. If its file is here and unchanged, use that, so errors can name it."""
    if isinstance(game, ChangedGame):
        return with_card_changes(_unpickle(game.original, file), game.card_changes)
    if file and isinstance(game, Bundle) and game.matches_disk(Path(file).parent):
        return _from_file(Path(file))
    return load_portable(game)


def load_portable(game: Portable) -> LoadedGame:
    """Load a game from its `LoadedGame.portable` form. This runs a designer's code."""
    if isinstance(game, ChangedGame):
        return with_card_changes(load_portable(game.original), game.card_changes)
    with _unpacking:  # Two threads must not each get their own Card objects.
        return _unpacked(game)


@functools.lru_cache(maxsize=64)
def _unpacked(game: str | Bundle) -> LoadedGame:
    return built_in(game) if isinstance(game, str) else _load(game)


@functools.lru_cache(maxsize=64)
def built_in(name: str) -> LoadedGame:
    names = built_in_names()
    found = {squash(known): known for known in names}.get(squash(name))
    if found is None:
        hint = suggestion(name, names) or f" Choose {listed([*names, 'a .py file'], 'or')}."
        raise KibitzError(f"There is no game {quoted(name)}.{hint}")
    if found != name:
        return built_in(found)
    return _from_module(
        found, importlib.import_module(f"{BUILT_IN}.{found.replace('-', '_')}"), None
    )


def with_card_changes(original: LoadedGame, changes: tuple[CardChange, ...]) -> LoadedGame:
    """Run a game's files again, with cards changed as they are made. See `with_settings`."""
    with _unpacking:
        return _changed(original, changes)


@functools.lru_cache(maxsize=64)
def _changed(original: LoadedGame, changes: tuple[CardChange, ...]) -> LoadedGame:
    editor = CardEditor(changes)
    loader = original.bundle and BundleLoader(original.bundle, SLEEPLESS_TIME, editor=editor)

    def unload() -> None:
        editor.unload()
        if loader:
            loader.unload()

    try:
        module = loader.run()[0] if loader else editor.copy_of(original.module.__name__)
        fresh = _from_module(original.name, module, original.bundle)
    except (Exception, SystemExit) as error:
        fault = blame(error, str(loader.path) if loader else original.spec.file)
        unload()
        raise KibitzError(f"With {listed(changes)}, the game does not load. {fault}") from error
    loaded = replace(fresh, card_changes=changes, original=original)
    weakref.finalize(loaded, unload)
    return loaded


def _from_file(path: Path) -> LoadedGame:
    read_limited(path, limits.GAME_FILE_BYTES, "game file")  # A missing file is not a RulesError.
    path = path.absolute()
    if (failed := _over_budget.get(path)) and failed[0].matches_disk(path.parent):
        raise RulesError(failed[1])
    known = _latest.get(path)
    if not (known and known.bundle and known.bundle.matches_disk(path.parent)):
        known = _latest[path] = _load(path)
    return known


def _load(origin: Path | Bundle) -> LoadedGame:
    loader = BundleLoader(origin, SLEEPLESS_TIME)
    try:
        module, bundle = loader.run()
        loaded = _from_module(bundle.name, module, bundle)
    except (Exception, SystemExit) as error:
        fault = blame(error, str(loader.path))
        if isinstance(error, BudgetExceeded) and isinstance(origin, Path):
            _over_budget[origin] = loader.bundle, str(fault)
        loader.unload()
        raise fault from error
    weakref.finalize(loaded, loader.unload)
    return loaded


def _from_module(name: str, module: ModuleType, bundle: Bundle | None) -> LoadedGame:
    games = [
        thing
        for thing in vars(module).values()
        if isinstance(thing, type) and issubclass(thing, Game) and thing is not Game
    ]
    # A variant imports the game that it extends; the variant is the one meant.
    leaves = {game for game in games if not any(game in other.__mro__[1:] for other in games)}
    if len(leaves) != 1:
        raise RulesError(f"a game file has one class that extends kibitz.Game, not {len(leaves)}")
    spec = spec_of(leaves.pop())
    scene = getattr(module, "scene", None)
    describe = scene if inspect.isfunction(scene) else default_scene
    version = bundle.version if bundle else str(spec.version)
    return LoadedGame(name, version, spec, describe, module, bundle)
