"""A game with its player count and options fixed, in a form that can be sent to any worker."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from kibitz.compiler.machine import obstacle
from kibitz.engine.components.chance import SPLITMIX_STEP, FastRandom
from kibitz.engine.loader.registry import LoadedGame, Portable, unpacked
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import spelling, to_json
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
    def checked(
        cls, listing: LoadedGame, players: int | None, options: Mapping[str, object]
    ) -> Variant:
        values = to_json(vars(listing.spec.checked_options(options)))
        return cls(listing.portable, listing.spec.checked_players(players), tuple(values.items()))

    @property
    def listing(self) -> LoadedGame:
        return unpacked(self.game)

    @property
    def rules(self) -> GameSpec:
        return self.listing.spec

    @property
    def obstacle(self) -> str | None:
        """Why it can't be compiled, if it can't."""
        return obstacle(self.rules)

    @property
    def settings(self) -> list[str]:
        """The options that are not at their defaults, as --set takes them."""
        return [
            format_setting(*option) for option in self.rules.unusual(dict(self.options)).items()
        ]

    def with_options(self, options: Mapping[str, object]) -> Variant:
        return self.checked(self.listing, self.players, dict(self.options) | dict(options))

    def match(self, seed: int) -> Match:
        return Match(replace(_opening(self), seed=seed))

    def own(self, make: Callable[[GameSpec, int, Options], _T]) -> _T:
        """This thread's machine, or the like, for this variant."""
        kept: dict[object, tuple[Variant, Any]] = vars(_threads).setdefault("kept", {})
        if make not in kept or kept[make][0] != self:
            kept[make] = self, make(self.rules, self.players, _opening(self).options)
        made: _T = kept[make][1]
        return made


def format_setting(name: str, value: object) -> str:
    return f"{name}={spelling(value)}"


def game_seeds(seed: int, number: int) -> tuple[int, int]:
    """For a game's chance and for its players, as the compiled `play_games` makes them."""
    first = seed + 2 * number - SPLITMIX_STEP
    return FastRandom(first).next(), FastRandom(first + 1).next()


@functools.lru_cache(maxsize=8)
def _opening(variant: Variant) -> MatchConfig:
    return MatchConfig.checked(
        variant.listing, variant.players, 0, dict(variant.options), FastRandom.name
    )
