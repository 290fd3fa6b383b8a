"""A played game as a series of positions that can be copied, altered and played on."""

from __future__ import annotations

import copy
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

from kibitz.check.faults import SourceLine
from kibitz.check.stored_lists import StoredLists
from kibitz.engine.components.chance import GENERATORS
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match
from kibitz.engine.play.state import State

Moves = Sequence[tuple[Seat, Move]]


class TracedState(State):
    """A state that notes which line of the rules said each thing, and which asked."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.asked_at = SourceLine(self.spec.file)
        self.start_tracing()

    def narrate(self, text: str, to: int | None) -> None:
        super().narrate(text, to)
        self.said_at.append(self._caller())

    def ask(
        self,
        seats: Iterable[int],
        moves: Sequence[Callable[..., None]],
        then: Callable[[], None] | None,
        prompt: str,
    ) -> None:
        super().ask(seats, moves, then, prompt)
        self.asked_at = self._caller()

    def copy(self) -> TracedState:
        """The same table, whose story, moves and card events start empty."""
        state = self.clone(story=False)
        state.start_tracing()
        return state

    def start_tracing(self) -> None:
        self.said_at: list[SourceLine] = []  # for each line of the story
        self.stored_lists = StoredLists()
        self.zones.guard.on_assign = self._note_list

    def advance(self, moves: Moves) -> TracedState:
        """Make these moves or, if the game has not begun, begin it."""
        if self.decision is None:
            referee.set_up(self)
            referee.start(self)
        for seat, move in moves:
            referee.submit(self, seat, move)
        return self

    def _note_list(self, field: str, old: list[Any], given: object) -> None:
        if self.zones.guard.running:
            frames = traceback.walk_stack(None)
            frame, number = next(one for one in frames if not _is_ours(one[0]))
            self.stored_lists.note(field, old, given, SourceLine(frame.f_code.co_filename, number))

    def _caller(self) -> SourceLine:
        frame = sys._getframe(3)
        if _is_ours(frame):
            return SourceLine(self.spec.file)
        return SourceLine(frame.f_code.co_filename, frame.f_lineno)


def _is_ours(frame: FrameType) -> bool:
    return bool(
        frame.f_globals["__name__"].startswith(("kibitz.engine", "kibitz.util", "kibitz.check"))
    )


@dataclass(frozen=True)
class Step:
    """The opening, or the answer to one question: a move, or all the sealed moves of a round."""

    match: Match
    made: int  # moves before this step
    before: TracedState
    moves: Moves
    after: TracedState

    def record(self) -> dict[str, Any]:
        """Of the game up to the end of this step."""
        shorter = copy.copy(self.match)
        shorter.rewind(self.made + len(self.moves))
        return shorter.record()


def steps_of(match: Match) -> Iterator[Step]:
    position, made, played = _unopened(match.config), 0, match.state.moves
    while not position.result and made + len(position.to_act) <= len(played):
        moves = played[made : made + len(position.to_act)]
        try:
            after = position.copy().advance(moves)
        except Exception as error:
            raise referee.explain_fault(error, position.spec) from error
        yield Step(match, made, position, moves, after)
        position, made = after, made + len(moves)


def _unopened(opening: MatchConfig) -> TracedState:
    chance = GENERATORS[opening.generator](opening.seed)
    return TracedState(opening.spec, opening.players, opening.options, chance, ())
