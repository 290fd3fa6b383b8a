"""A game's state as one seat knows it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kibitz.engine.components.cards import Card
from kibitz.engine.components.zones import ZoneSet
from kibitz.engine.effects.frames import Frame
from kibitz.engine.knowledge.trail import TrailStep
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import Decision
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import to_json


@dataclass(eq=False)
class SeatView:
    """It has None in place of each secret, and no way back to the state that it was made from."""

    spec: GameSpec
    seat: int | None  # None for a spectator
    game: Game
    zones: ZoneSet
    decision: Decision | None
    decision_number: int
    _list_doubts: Callable[[], list[list[int]]]
    trail: tuple[TrailStep, ...]  # It is empty unless the seat owes a move.
    asking: Card | None = None  # the card whose effect is waiting for a choice
    frames: tuple[Frame, ...] = ()  # the coroutines that are waiting, if the seat owes a move

    @cached_property
    def doubts(self) -> list[list[int]]:
        """For each unknown card, by zone, what it could be. Bit i stands for the game's card i."""
        return self._list_doubts()

    def fields_json(self) -> dict[str, Any]:
        return {name: to_json(getattr(self.game, name)) for name in self.spec.fields}
