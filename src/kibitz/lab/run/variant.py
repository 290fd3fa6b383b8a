"""A game with its player count, options and cards fixed, in a form for sending to any worker."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.components.chance import SPLITMIX_STEP, FastRandom
from kibitz.engine.loader.card_changes import CardChange
from kibitz.engine.loader.registry import ChangedGame, LoadedGame, Portable, load_portable
from kibitz.engine.loader.settings import with_settings
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import spelling, to_json
from kibitz.engine.model.types import BoolType, ChoiceType
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match

_T = TypeVar("_T")
_threads = threading.local()


@dataclass(frozen=True)
class Variant:
    game: Portable
    players: int
    options: tuple[tuple[str, Any], ...]

    @classmethod
    def create(
        cls, loaded: LoadedGame, players: int | None, settings: Mapping[str, object]
    ) -> Variant:
        """A setting's key is the name of an option, or is like `Golden Goose.cost`."""
        loaded, options = with_settings(loaded, settings)
        values = to_json(vars(loaded.spec.checked_options(options)))
        return cls(loaded.portable, loaded.spec.checked_players(players), tuple(values.items()))

    @property
    def loaded(self) -> LoadedGame:
        return load_portable(self.game)

    @property
    def card_changes(self) -> tuple[CardChange, ...]:
        return self.game.card_changes if isinstance(self.game, ChangedGame) else ()

    @property
    def spec(self) -> GameSpec:
        return self.loaded.spec

    @property
    def checked_options(self) -> Options:
        return _config(self).options

    @property
    def compile_error(self) -> str | None:
        return why_not_compiled(self.spec)

    @property
    def settings(self) -> list[str]:
        """The options that are not at their defaults, and the cards' changes, as for --set."""
        options = self.spec.non_default_options(dict(self.options))
        return [*map(format_setting, options, options.values()), *map(str, self.card_changes)]

    def option_choices(self, name: str) -> list[str]:
        """Spell each value of an option that is a switch or a choice. A number has none."""
        kind = self.spec.options[name].type
        flags = (False, True) if isinstance(kind, BoolType) else ()
        return [spelling(v) for v in (kind.values if isinstance(kind, ChoiceType) else flags)]

    def with_options(self, options: Mapping[str, object]) -> Variant:
        return self.create(self.loaded, self.players, dict(self.options) | dict(options))

    def new_match(self, seed: int) -> Match:
        return Match(replace(_config(self), seed=seed))

    def thread_local(self, make: Callable[[GameSpec, int, Options], _T]) -> _T:
        """Return this thread's `make(spec, players, options)`, kept until the variant changes."""
        cache: dict[object, tuple[Variant, Any]] = vars(_threads).setdefault("cache", {})
        if make not in cache or cache[make][0] != self:
            cache[make] = self, make(self.spec, self.players, self.checked_options)
        made: _T = cache[make][1]
        return made


def format_setting(name: str, value: object) -> str:
    return f"{name}={spelling(value)}"


def game_seeds(seed: int, number: int) -> tuple[int, int]:
    """Return the seeds of a game's chance and of its bots, as compiled `play_games` makes them."""
    first = seed + 2 * number - SPLITMIX_STEP
    return FastRandom(first).next(), FastRandom(first + 1).next()


@functools.lru_cache(maxsize=8)
def _config(variant: Variant) -> MatchConfig:
    return MatchConfig.checked(
        variant.loaded, variant.players, 0, dict(variant.options), FastRandom.name
    )
