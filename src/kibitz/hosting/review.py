"""Going over a finished match step by step, with every card shown."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import NamedTuple

from kibitz.engine.knowledge.observation import Observation
from kibitz.engine.play.match import Match
from kibitz.engine.play.referee import StoryLine
from kibitz.engine.view.scene import Scene
from kibitz.hosting.outcomes import MoveOutcome, require_same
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
        self._moves, self._events = finished._referee.moves, finished._referee.events
        self._match = Match(finished._opening)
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
                self._match._rewind(max(moves_made - 1, 0))
            while self._match.moves_made < moves_made:
                self._advance()
            if self._outcomes:
                require_same(self._match, self._outcomes[moves_made])
            seen = self._match._unmasked() if lingering is None else self._lingered[lingering][0]
            events = self._events[stops[step - 1].told if step else 0 : told]
            return ReviewFrame(len(stops), seen.scene(), seen.to_act, events)

    def _survey(self) -> list[_Stop]:
        """Sealed moves show nothing until the last is in, so one step takes them all."""
        referee = self._match._referee
        stops = [_Stop(0, None, len(referee.events))]
        for made in range(1, len(self._moves) + 1):
            self._advance()
            stops += [_Stop(made, n, told) for n, (_, told) in enumerate(self._lingered)]
            if not referee.sealed:
                stops.append(_Stop(made, None, len(referee.events)))
        return stops

    def _advance(self) -> None:
        match, referee = self._match, self._match._referee
        self._lingered = []
        referee.onlooker = lambda: self._lingered.append((match._unmasked(), len(referee.events)))
        match._submit(*self._moves[match.moves_made])
