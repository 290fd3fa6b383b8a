"""Steps through a finished match, with every card shown."""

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
    steps: int  # The whole review has this many steps.
    scene: Scene
    to_act: tuple[int, ...]
    events: list[StoryLine]  # These are the lines since the last step, private ones included.
    winning_team: str


class _Step(NamedTuple):
    moves_made: int
    reveal: int | None  # If the step is one of the last move's reveals, this says which.
    story_length: int


class Review:
    """A review replays the match for itself, so it may be used from any thread."""

    def __init__(self, finished: Match, outcomes: Sequence[MoveOutcome | None] = ()) -> None:
        self._outcomes = outcomes
        self._moves, self._events = finished.state.moves, finished.state.story
        self._match = Match(finished.config)
        self._reveals: list[tuple[Observation, int]] = []
        self._steps: list[_Step] = []
        self._lock = threading.Lock()

    def frame(self, step: int) -> ReviewFrame:
        with self._lock:
            steps = self._steps = self._steps or self._find_steps()
            if not 0 <= step < len(steps):
                raise KibitzError(f"This game's steps are 0 to {len(steps) - 1}.")
            moves_made, reveal, story_length = steps[step]
            if self._match.moves_made > moves_made:
                self._match.rewind(max(moves_made - 1, 0))
            while self._match.moves_made < moves_made:
                self._advance()
            if self._outcomes:
                require_same(self._match, self._outcomes[moves_made])
            seen = self._match.observe_all() if reveal is None else self._reveals[reveal][0]
            events = self._events[steps[step - 1].story_length if step else 0 : story_length]
            return ReviewFrame(len(steps), seen.scene(), seen.to_act, events, seen.winning_team)

    def _find_steps(self) -> list[_Step]:
        """Sealed moves show nothing until the last is in, so one step takes them all."""
        state = self._match.state
        steps = [_Step(0, None, len(state.story))]
        for made in range(1, len(self._moves) + 1):
            was_reaction = bool(state.decision and state.decision.first is not None)
            self._advance()
            steps += [_Step(made, n, length) for n, (_, length) in enumerate(self._reveals)]
            if not state.sealed:
                last = steps[-1]
                is_silent = last.story_length == len(state.story) and last.reveal is None
                if was_reaction and is_silent and last.moves_made:  # Everyone passed.
                    steps.pop()
                steps.append(_Step(made, None, len(state.story)))
        return steps

    def _advance(self) -> None:
        match, state = self._match, self._match.state
        self._reveals = []
        state.on_linger = lambda: self._reveals.append((match.observe_all(), len(state.story)))
        match.submit(*self._moves[match.moves_made])
