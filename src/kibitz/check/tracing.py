"""Replays a match as a series of steps, whose states can be copied, altered and played on."""

from __future__ import annotations

import copy
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

from kibitz.check.faults import SourceLine
from kibitz.check.lost_changes import LostChangeDetector
from kibitz.engine.components.cards import Cards
from kibitz.engine.components.chance import GENERATORS
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.frozen import is_nested, items_in
from kibitz.engine.model.moves import Decision, Move, MoveType
from kibitz.engine.play import referee
from kibitz.engine.play.match import Match
from kibitz.engine.play.state import State

Moves = Sequence[tuple[Seat, Move]]


class TracedState(State):
    """A state that notes the line of the rules behind each story line and each decision."""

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

    def put_question(self, decision: Decision) -> None:
        super().put_question(decision)
        self.asked_at = _line_of_rules()

    def line_of(self, verb: MoveType) -> SourceLine:
        """The line of a move that is on offer. A built-in move has that of the choice."""
        return self.asked_at if verb.is_built_in else SourceLine.of(verb.method)

    def copy(self) -> TracedState:
        """Return the same position, with an empty story and no moves or card events."""
        state = self.clone(story=False)
        state.start_tracing(self.lost_changes)
        return state

    def start_tracing(self, earlier: LostChangeDetector | None = None) -> None:
        self.said_at: list[SourceLine] = []  # for each line of the story
        self.lost_changes = LostChangeDetector(earlier)
        self.zones.guard.on_assign = self._note_copy
        self.stack.on_copied = self.lost_changes.follow

    def advance(self, moves: Moves) -> TracedState:
        """Make these moves or, if the game has not begun, begin it."""
        if self.decision is None:
            referee.set_up(self)
            referee.start(self)
        for seat, move in moves:
            referee.submit(self, seat, move)
        return self

    def _note_copy(self, field: str, old: object, given: object) -> None:
        if self.zones.guard.running:
            nested = [vars(self.game)[one.name] for one in self.spec.nested_fields]
            if not _holds(nested, given):  # A change to that is a change to its own field.
                self.lost_changes.record(field, old, given, _line_of_rules())

    def _caller(self) -> SourceLine:
        frame = sys._getframe(3)  # noqa: SLF001 (This skips the methods of State and Game.)
        if _in_kibitz(frame):
            return SourceLine(self.spec.file)
        return SourceLine(frame.f_code.co_filename, frame.f_lineno)


def _holds(value: object, part: object) -> bool:
    return value is part or any(_holds(item, part) for item in items_in(value))


def _line_of_rules() -> SourceLine:
    frame, number = next(one for one in traceback.walk_stack(None) if not _in_kibitz(one[0]))
    return SourceLine(frame.f_code.co_filename, number)


def _in_kibitz(frame: FrameType) -> bool:
    module: str = frame.f_globals["__name__"]
    return module.startswith(("kibitz.engine", "kibitz.util", "kibitz.check"))


@dataclass(frozen=True)
class Step:
    """The setup of a game, or one decision: a move, or all the sealed moves of a round."""

    match: Match
    start: int  # the number of moves before this step
    before: TracedState
    moves: Moves
    after: TracedState

    def record(self) -> dict[str, Any]:
        """Return the record of the game up to the end of this step."""
        shorter = copy.copy(self.match)
        shorter.rewind(self.start + len(self.moves))
        return shorter.record()


def steps_of(match: Match) -> Iterator[Step]:
    config, start, played = match.config, 0, match.state.moves
    chance = GENERATORS[config.generator](config.seed)
    state = TracedState(config.spec, config.players, config.options, chance, ())
    while not state.result and start + len(state.to_act) <= len(played):
        moves = played[start : start + len(state.to_act)]
        try:
            after = state.copy().advance(moves)
        except Exception as error:
            raise referee.explain_fault(error, state.spec) from error
        yield Step(match, start, state, moves, after)
        state, start = after, start + len(moves)


def leaves(value: object) -> Iterator[object]:
    """The single values in a value, however deep they lie in containers and dataclasses."""
    if isinstance(value, Cards):
        yield from value
    elif is_nested(value):
        yield from (leaf for item in items_in(value) for leaf in leaves(item))
    else:
        yield value


def waiting_in(state: State) -> list[object]:
    """Where each coroutine is waiting, and with what values."""
    return [(frame.coroutine, frame.site, frame.values) for frame in state.stack.frames]
