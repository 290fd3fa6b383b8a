"""Loads a user's own bot, which is a class with a `choose` method in a file of its own."""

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
from kibitz.engine.loader.bundle import Bundle, BundleLoader
from kibitz.engine.play.observation import Observation
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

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
    bundle: Bundle
    class_name: str  # empty if the user named only the file

    @classmethod
    def load(cls, text: str) -> CustomBot | None:
        """Load `FILE.py` or `FILE.py:Class`. Return None if the text is neither."""
        file, _, class_name = text.rpartition(":")
        if text.lower().endswith(".py"):
            file, class_name = text, ""
        elif not file.strip().lower().endswith(".py"):
            return None
        loader = _new_loader(Path(file.strip()).expanduser().absolute())
        with custom_bot_lock:
            bot = cls(_run_module(loader)[1], class_name.strip())
            loader.unload()
            _class_of(bot)
        return bot

    @property
    def name(self) -> str:
        return ":".join(filter(None, [self.bundle.name, self.class_name]))

    def new_player(self, seed: int) -> CustomBotPlayer:
        """Each game gets a new instance from a new module, so that no game depends on another."""
        for module in (_random, random):  # A bot that uses either then plays repeatably.
            module.seed(seed)
        bot_class = _class_of(self)
        _random.seed(seed)  # The bot's module may have given it the same seed for every game.
        try:
            takes_seed = "seed" in inspect.signature(bot_class).parameters
            return CustomBotPlayer(self.name, bot_class(seed=seed) if takes_seed else bot_class())
        except Exception as error:
            raise blame(error, self.bundle.name) from error


@dataclass(frozen=True)
class CustomBotPlayer:
    name: str
    bot: Any

    def choose(self, observation: Observation) -> Any:
        """Return whatever the bot answers, which may not be a legal move."""
        try:
            return self.bot.choose(observation)
        except Exception as error:
            raise blame(error, self.name) from error


def _new_loader(origin: Path | Bundle) -> BundleLoader:
    loader = BundleLoader(origin, _random)
    loader.read(loader.path.name)
    return loader


_cached_loader = functools.lru_cache(maxsize=32)(_new_loader)  # A bot is compiled only once.


def _run_module(loader: BundleLoader) -> tuple[dict[str, Any], Bundle]:
    try:
        module, bundle = loader.run()
    except Exception as error:
        raise blame(error, str(loader.path)) from error
    return vars(module), bundle


def _class_of(bot: CustomBot) -> Any:
    names = _run_module(_cached_loader(bot.bundle))[0]
    found = {
        name: value
        for name, value in names.items()
        if isinstance(value, type)
        and value.__module__ == names["__name__"]
        and callable(getattr(value, "choose", None))
    }
    if not found:
        raise KibitzError(f"{bot.bundle.name} has no class with a method choose(self, seen).")
    if bot.class_name not in found and (bot.class_name or len(found) > 1):
        choices = (f"{bot.bundle.name}:{name}" for name in found)
        raise KibitzError(f"Say which bot is meant: {listed(choices, 'or')}.")
    return found.get(bot.class_name) or found.popitem()[1]
