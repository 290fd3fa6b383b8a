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
from kibitz.engine.components.card_events import CardEvent
from kibitz.engine.components.chance import GENERATORS
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.moves import Move
from kibitz.engine.play.match import Match, MatchConfig
from kibitz.engine.play.referee import Referee

Moves = Sequence[tuple[Seat, Move]]


class Position(Referee):
    """A referee that notes which line of the rules said each thing, and which asked."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.said_at: list[SourceLine] = []  # for each event
        self.asked_at = SourceLine(self.rules.file)
        self.stored_lists = StoredLists()
        self.guard.on_assign = self._note_list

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

    def copy(self) -> Position:
        """The same table, with no story and no journal yet."""
        game, chance = self.game, copy.deepcopy(self.layout.chance)
        twin = Position(self.rules, game.players, game.options, chance, ())
        for holder, true in zip(twin.layout.holders, self.layout.holders, strict=True):
            holder._cards = list(true)
        for name, field in self.rules.fields.items():
            if not field.has_cards:
                setattr(twin.game, name, getattr(game, name))
        twin.question, twin.asked_at, twin.decision = self.question, self.asked_at, self.decision
        return twin

    def advance(self, moves: Moves) -> Position:
        """Make these moves or, if the game has not begun, begin it."""
        if self.question is None:
            self.set_up()
            self.start()
        for seat, move in moves:
            self.submit(seat, move)
        return self

    def _note_list(self, field: str, old: list[Any], given: object) -> None:
        if self.guard.running:
            frames = traceback.walk_stack(None)
            frame, number = next(one for one in frames if not _is_ours(one[0]))
            self.stored_lists.note(field, old, given, SourceLine(frame.f_code.co_filename, number))

    def _caller(self) -> SourceLine:
        frame = sys._getframe(3)  # above this, the referee's method and the game's
        if _is_ours(frame):
            return SourceLine(self.rules.file)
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
    history: list[CardEvent]  # of the cards, before this step
    before: Position
    moves: Moves
    after: Position

    def record(self) -> dict[str, Any]:
        """Of the game up to the end of this step."""
        shorter = Match(self.match._opening)
        shorter._rebuild(self.match._referee.moves[: self.made + len(self.moves)])
        return shorter.record()


def steps_of(match: Match) -> Iterator[Step]:
    """A step's `history` holds only until the next is asked for."""
    position, made, played = _unopened(match._opening), 0, match._referee.moves
    history: list[CardEvent] = []
    while not position.result and made + len(position.to_act) <= len(played):
        moves = played[made : made + len(position.to_act)]
        try:
            after = position.copy().advance(moves)
        except Exception as error:
            raise match._fault(error) from error
        yield Step(match, made, history, position, moves, after)
        history += after.layout.journal
        position, made = after, made + len(moves)


def _unopened(opening: MatchConfig) -> Position:
    chance = GENERATORS[opening.generator](opening.seed)
    return Position(opening.listing.rules, opening.players, opening.options, chance, ())
