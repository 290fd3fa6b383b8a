"""Telling which move is meant, where cells have names that are alike."""

from collections.abc import Sequence
from typing import TypeVar

from kibitz.engine.components.seats import Seat
from kibitz.engine.guards.write_guard import CHECKS
from kibitz.engine.model.moves import Move
from kibitz.engine.model.steps import Step
from kibitz.engine.play.state import State

_Meaning = TypeVar("_Meaning", Move, Step)


def best_fitting(state: State, seat: Seat, meanings: Sequence[_Meaning]) -> Sequence[_Meaning]:
    """Those that are legal, or else those that come nearest, which give the best reason."""
    if len(meanings) < 2:
        return meanings
    with state.zones.guard.read_only(CHECKS):
        fits = [_fit(state, seat, one) for one in meanings]
    return [one for one, fit in zip(meanings, fits, strict=True) if fit == max(fits)]


def _fit(state: State, seat: Seat, meaning: Move | Step) -> tuple[int, int]:
    """How near it is to being legal, and then how many of its first parts are in range."""
    verb, values = meaning.type, meaning.values
    if not state.decision or verb not in state.decision.move_types:
        return 0, 0
    for at, (part, value) in enumerate(zip(verb.parts, values, strict=False)):
        if part.refusal(state.game, seat, value, values[:at]):
            return 1, at
    is_forbidden = len(values) == len(verb.parts) and verb.objection(state.game, seat, values)
    return 2 if is_forbidden else 3, 0
