"""Going over a finished match step by step, with every card shown."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import NamedTuple

from kibitz.engine.play.match import Match
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.state import StoryLine
from kibitz.engine.view.scene import Scene
from kibitz.hosting.game.outcomes import MoveOutcome, require_same
from kibitz.util.errors import KibitzError


class ReviewFrame(NamedTuple):
    steps: int  # how many there are in all
    scene: Scene
    to_act: tuple[int, ...]
    events: list[StoryLine]  # since the step before, private ones included


class _Stop(NamedTuple):
    moves_made: int
    lingering: int | None  # which of the last move's reveals, if it is one
    told: int


class Review:
    """It replays the match for itself, so it may be used from any thread."""

    def __init__(self, finished: Match, outcomes: Sequence[MoveOutcome | None] = ()) -> None:
        self._outcomes = outcomes
        self._moves, self._events = finished.state.moves, finished.state.story
        self._match = Match(finished.config)
        self._lingered: list[tuple[Observation, int]] = []
        self._stops: list[_Stop] = []
        self._lock = threading.Lock()

    def frame(self, step: int) -> ReviewFrame:
        with self._lock:
            stops = self._stops = self._stops or self._survey()
            if not 0 <= step < len(stops):
                raise KibitzError(f"This game's steps are 0 to {len(stops) - 1}.")
            moves_made, lingering, told = stops[step]
            if self._match.moves_made > moves_made:
                self._match.rewind(max(moves_made - 1, 0))
            while self._match.moves_made < moves_made:
                self._advance()
            if self._outcomes:
                require_same(self._match, self._outcomes[moves_made])
            seen = self._match.observe_all() if lingering is None else self._lingered[lingering][0]
            events = self._events[stops[step - 1].told if step else 0 : told]
            return ReviewFrame(len(stops), seen.scene(), seen.to_act, events)

    def _survey(self) -> list[_Stop]:
        """Sealed moves show nothing until the last is in, so one step takes them all."""
        state = self._match.state
        stops = [_Stop(0, None, len(state.story))]
        for made in range(1, len(self._moves) + 1):
            self._advance()
            stops += [_Stop(made, n, told) for n, (_, told) in enumerate(self._lingered)]
            if not state.sealed:
                stops.append(_Stop(made, None, len(state.story)))
        return stops

    def _advance(self) -> None:
        match, state = self._match, self._match.state
        self._lingered = []
        state.on_linger = lambda: self._lingered.append((match.observe_all(), len(state.story)))
        match.submit(*self._moves[match.moves_made])
