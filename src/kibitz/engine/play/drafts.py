"""The big moves that seats have begun. They lie outside the game, so nobody learns of one."""

from collections.abc import Sequence

from kibitz.engine.components.seats import Seat
from kibitz.engine.guards.write_guard import CHECKS
from kibitz.engine.model.big_moves import Candidates, sampled_types
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.steps import Step, StepFinder, Steps
from kibitz.engine.play import referee
from kibitz.engine.play.state import State


class Drafts:
    """It serves one decision of one state. `legal` is what the referee lists for the seat."""

    def __init__(self, state: State) -> None:
        self._state, self._decision = state, state.decision_number
        self.begun: dict[Seat, Step] = {}
        self._sampled: dict[Seat, list[Move]] = {}
        self._latest: dict[Seat, Steps] = {}  # Finding them may take a long search.

    def serves(self, state: State) -> bool:
        return state is self._state and state.decision_number == self._decision

    def legal_moves(self, seat: Seat) -> list[Move]:
        """A sample is drawn only once, however many steps are taken."""
        if seat in self._sampled and seat in self._state.to_act:
            return self._sampled[seat]
        legal = referee.legal_moves(self._state, seat)
        if sampled_types(legal):
            self._sampled[seat] = legal
        return legal

    def steps(self, seat: Seat, legal: Sequence[Move]) -> Steps:
        begun, verbs = self.begun.get(seat), sampled_types(legal)
        if not verbs:
            return Steps()
        if seat not in self._latest or self._latest[seat].begun != begun:
            with self._state.zones.guard.read_only(CHECKS):
                starts = [begun] if begun else map(Step, verbs)
                found = [self._finder(seat, one.type, legal).after(one) for one in starts]
            self._latest[seat] = Steps(begun, [step for each in found for step in each], verbs)
        return self._latest[seat]

    def begin(self, seat: Seat, step: Step, legal: Sequence[Move]) -> str | None:
        """Make this the seat's draft, or else return why no legal move begins in this way."""
        offered = self._latest[seat].offered if seat in self._latest else ()
        found = next((one for one in offered if one == step), None)
        with self._state.zones.guard.read_only(CHECKS):
            game, parts, values = self._state.game, step.type.parts, step.values
            for index, value in enumerate(() if found else values):
                if reason := parts[index].refusal(game, seat, value, values[:index]):
                    return reason
            if found := found or self._finder(seat, step.type, legal).confirmed(step):
                self.begun[seat] = found
                return None
            if step.picked and len(values) + 1 == len(parts):
                reason = step.type.refusal(game, seat, (*values, step.picked))
            else:
                reason = step.part.refusal(game, seat, step.picked, values) if step.picked else None
            return reason or "no legal move begins in that way"

    def _finder(self, seat: Seat, verb: MoveType, legal: Sequence[Move]) -> StepFinder:
        return StepFinder(Candidates(verb, self._state.game, seat), legal)
