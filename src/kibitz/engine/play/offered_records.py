"""The records that a part of a move offers, by whose labels a typed move is read."""

from kibitz.engine.components.seats import Seat
from kibitz.engine.guards.write_guard import CHECKS
from kibitz.engine.model.items import Item
from kibitz.engine.model.parts import MovePart, Values
from kibitz.engine.play.state import State


def offered_records(state: State, seat: Seat, part: MovePart, before: Values) -> list[Item]:
    """There are none unless the move is open, and the parts that its range takes are in range."""
    verbs = state.decision.move_types if state.decision else ()
    if not any(part is one for verb in verbs for one in verb.parts):
        return []
    with state.zones.guard.read_only(CHECKS):
        for at, earlier in enumerate(part.previous if part.earlier else ()):
            if earlier.refusal(state.game, seat, before[at], before[:at]):
                return []
        return part.values(state.game, seat, before)
