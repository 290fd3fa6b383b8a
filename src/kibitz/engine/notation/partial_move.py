"""A move that a person gives one clause at a time. Front ends share this."""

from collections.abc import Sequence
from contextlib import suppress

from kibitz.engine import limits
from kibitz.engine.errors import IllegalMove, UnreadableMove
from kibitz.engine.model.moves import Move, clauses_of
from kibitz.engine.model.steps import Step, Steps, listed_moves
from kibitz.engine.notation.parser import MoveParser, ambiguity_error
from kibitz.engine.notation.step_list import how_to_go_on
from kibitz.engine.notation.step_parser import typed_step
from kibitz.util.text import quoted


class PartialMove:
    """A move that is being chosen. If moves have one step, the options are the legal moves.

    A big move has `steps` in place of options. Those are played one by one, as moves are.
    """

    def __init__(self, parser: MoveParser, legal: Sequence[Move], steps: Steps) -> None:
        self._parser = parser.knowing([*legal, *steps.examples])
        self._legal, self.steps = legal, steps
        self._open = listed_moves(legal, steps)  # the moves that fit what has been given
        self.given: list[Move] = []

    @property
    def options(self) -> list[Move]:
        """The clauses to choose from now: those of the first step that is not settled."""
        return _next_clauses(self._open, self.given)

    @property
    def step(self) -> str:
        return next((clause.type.step for clause in self.options if clause.type.step), "")

    def spells(self, text: str) -> bool:
        """Whether this is a move or a clause in full, legal or not, and so no mere remark."""
        if len(text) > limits.MOVE_TEXT:
            return False
        return self._parser.spells(text) or bool(
            self.steps.verbs and typed_step(self._parser, text, self.steps, loosely=False)
        )

    def big_step(self, text: str) -> Step | None:
        """The step of a big move that this text means, unless it means a move that is listed."""
        if not self.steps.verbs:
            return None
        with suppress(IllegalMove):
            if self._open and self._parser.candidates(text, self._open)[0] in self._open:
                return None
        return typed_step(self._parser, text, self.steps)

    def take(self, text: str) -> str | None:
        """Read a clause or a whole move. Return the move once it is whole, legal or not."""
        if step := self.big_step(text):
            return str(step)
        if (begun := self.steps.begun) and not self._parser.spells(text):
            how = how_to_go_on(begun, list(self.steps.offered))
            raise UnreadableMove(f"{quoted(text)} is not one of the choices. {how}")
        meant = self._parser.candidates(text, self._legal)
        if len(meant) == 1:
            return str(meant[0])
        # A clause for a step that was settled starts the move again.
        fitting = set(self._open).intersection(meant)
        meant = [move for move in meant if move in fitting] or meant
        if len(meant) == 1:
            return str(meant[0])
        given = [one for one in meant[0].clauses if all(one in move.clauses for move in meant)]
        if given and given == self.given and len(meant) == len(self._open):
            return None
        if given in ([], self.given):
            raise ambiguity_error(text, _unsettled(meant, self._open))
        self.given = given
        self._open = [move for move in self._legal if set(given) <= set(move.clauses)]
        return None


def _next_clauses(moves: Sequence[Move], given: Sequence[Move]) -> list[Move]:
    rests = ([clause for clause in move.clauses if clause not in given] for move in moves)
    return clauses_of(rest[0] for rest in rests if rest)


def _unsettled(meant: Sequence[Move], among: Sequence[Move]) -> list[Move]:
    """List the clauses of the step that the text narrowed down but did not settle."""
    before, after = clauses_of(among), clauses_of(meant)
    narrowed = {clause.type.step for clause in set(before).difference(after)}
    return [clause for clause in after if clause.type.step in narrowed] or after
