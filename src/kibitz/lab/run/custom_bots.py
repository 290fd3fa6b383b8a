"""A user's own bot: a class with `choose`, in a file of its own."""

from __future__ import annotations

import functools
import importlib.util
import inspect
import random
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kibitz.engine.analysis.source import blame
from kibitz.engine.errors import IllegalMove
from kibitz.engine.loader.bundle import Bundle, BundleLoader
from kibitz.engine.play.observation import Observation
from kibitz.lab.playing import Turn
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted

# Bots share `random` and installed modules, so a worker's threads play such games one at a time.
custom_bot_lock = threading.RLock()


def _copy_of_random() -> Any:
    """Bots import a `random` of their own, which a worker's other threads can't draw from."""
    assert random.__spec__ and random.__spec__.loader  # noqa: PT018
    module = importlib.util.module_from_spec(random.__spec__)
    random.__spec__.loader.exec_module(module)
    return module


_random = _copy_of_random()


@dataclass(frozen=True)
class CustomBot:
    sources: Bundle
    wanted: str  # the name of its class, if its file has several

    @classmethod
    def named(cls, text: str) -> CustomBot | None:
        """From `FILE.py` or `FILE.py:Class`. None if it is neither."""
        file, _, wanted = text.rpartition(":")
        if text.lower().endswith(".py"):
            file, wanted = text, ""
        elif not file.strip().lower().endswith(".py"):
            return None
        reader = _reader(Path(file.strip()).expanduser().absolute())
        with custom_bot_lock:
            bot = cls(_run(reader)[1], wanted.strip())
            reader.unload()
            _class_of(bot)
        return bot

    @property
    def name(self) -> str:
        return ":".join(filter(None, [self.sources.name, self.wanted]))

    def seated(self, seed: int) -> CustomBotPlayer:
        """A new one for each game, from a new module, so that no game depends on another."""
        for module in (_random, random):  # the obvious source of chance is then repeatable too
            module.seed(seed)
        make = _class_of(self)
        _random.seed(seed)  # the module may have seeded it, alike for every game
        try:
            takes_seed = "seed" in inspect.signature(make).parameters
            return CustomBotPlayer(self.name, make(seed=seed) if takes_seed else make())
        except Exception as error:
            raise blame(error, self.sources.name) from error


@dataclass(frozen=True)
class CustomBotPlayer:
    name: str
    bot: Any

    def take(self, turn: Turn, seen: Observation) -> None:
        try:
            move = self.bot.choose(seen)
        except Exception as error:
            raise blame(error, self.name) from error
        try:
            turn.play_text(move)
        except IllegalMove as error:
            raise KibitzError(f"{self.name} chose {quoted(move)}. {error}") from None


def _reader(origin: Path | Bundle) -> BundleLoader:
    reader = BundleLoader(origin, _random)
    reader.read(reader.path.name)
    return reader


_kept_reader = functools.lru_cache(maxsize=32)(_reader)  # so that a bot is compiled only once


def _run(reader: BundleLoader) -> tuple[dict[str, Any], Bundle]:
    try:
        module, sources = reader.run()
    except Exception as error:
        raise blame(error, str(reader.path)) from error
    return vars(module), sources


def _class_of(bot: CustomBot) -> Any:
    names = _run(_kept_reader(bot.sources))[0]
    found = {
        name: thing
        for name, thing in names.items()
        if isinstance(thing, type)
        and thing.__module__ == names["__name__"]
        and callable(getattr(thing, "choose", None))
    }
    if not found:
        raise KibitzError(f"{bot.sources.name} has no class with a method choose(self, seen).")
    if bot.wanted not in found and (bot.wanted or len(found) > 1):
        choices = (f"{bot.sources.name}:{name}" for name in found)
        raise KibitzError(f"Say which bot is meant: {listed(choices, 'or')}.")
    return found.get(bot.wanted) or found.popitem()[1]
