"""How a match is set up: its game, players, options and seed."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.engine.components.chance import SecureRandom, checked_seed
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import to_json
from kibitz.engine.play.stated_rolls import checked_rolls

FORMAT = 1  # of records
ENGINE = 2  # Raise this whenever the same rules, seed and moves may give a different game.
BY_HAND = "game master"  # the `rules` of a record that a person refereed


@dataclass(frozen=True)
class MatchConfig:
    """Everything that fixes a match, except its moves."""

    loaded: LoadedGame
    players: int
    options: Options
    seed: int
    generator: str = SecureRandom.name
    position: Mapping[str, Any] | None = None
    rolls: Sequence[int | str] = ()

    @classmethod
    def checked(
        cls,
        loaded: LoadedGame,
        players: object,
        seed: object,
        options: object,
        generator: str = SecureRandom.name,
        position: Any = None,
        rolls: Any = (),
    ) -> MatchConfig:
        """Make one from a user's values, and refuse any that are wrong."""
        return cls(
            loaded,
            loaded.spec.checked_players(players),
            loaded.spec.checked_options(options),
            checked_seed(seed),
            generator,
            copy.deepcopy(position),
            checked_rolls(loaded.spec, rolls),
        )

    @property
    def spec(self) -> GameSpec:
        return self.loaded.spec

    def record(self) -> dict[str, Any]:
        """The record of a match in which nothing has happened yet."""
        stated = {"position": to_json(self.position), "rolls": list(self.rolls)}
        cards = {change.key: change.value for change in self.loaded.card_changes}
        return {
            "format": FORMAT,
            "engine": ENGINE,
            "game": self.loaded.name,
            "rules": self.loaded.version,
            "players": self.players,
            "options": to_json(vars(self.options))
            | {key: list(v) if isinstance(v, tuple) else v for key, v in cards.items()},
            "generator": self.generator,
            "seed": str(self.seed),  # JavaScript would round it if it were a number.
            **{key: value for key, value in stated.items() if value},
            "moves": [],
            "log": [],
            "result": None,
        }
