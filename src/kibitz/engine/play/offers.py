"""Decisions that can be declined, and are put even to seats that can do nothing else.

That hides who holds what, but only if hosts treat "can't" and "won't" alike.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from kibitz.engine.components.cards import Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Zone, info_of
from kibitz.engine.guards.budget import Budget
from kibitz.engine.knowledge.secret_guards import FaceDownCards, SecretUsed, use_secret, uses
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee
from kibitz.engine.play.disclosure import guarded_copy
from kibitz.engine.play.state import State


class Offer(NamedTuple):
    """A reaction, or an optional choice. Only `able` is a secret."""

    is_reaction: bool
    seats: tuple[int, ...]  # They are in order of priority.
    decline: str  # This is the move that takes nothing.
    able: frozenset[int]  # These seats have some other move.
    uncertain: frozenset[int]  # Public knowledge does not show whether these are able.

    @property
    def candidates(self) -> list[int]:
        """The seats that may be able, as far as everyone knows."""
        return [seat for seat in self.seats if seat in self.uncertain or seat in self.able]


def offer_in(state: State) -> Offer | None:
    """It is None for an ordinary decision, at which everyone knows that each seat has a choice."""
    decision, seats = state.decision, state.to_act
    decline = _way_to_decline(state) if seats else None
    if not (decision and decline):
        return None
    able = frozenset(seat for seat in seats if _is_able(state, seat, decline))
    if decision.first is None:
        uncertain = frozenset(seats if state.stack.may_offer_nothing() else ())
    else:
        seats = tuple(seat for seat in state.game.clockwise(decision.first) if seat in seats)
        public = guarded_copy(state, None, _known_to_all(state))[0]
        public.decision = decision
        uncertain = frozenset(seat for seat in seats if _needs_a_secret(public, seat, decline))
    if not uncertain and len(able) == len(seats):
        return None
    return Offer(decision.first is not None, tuple(map(int, seats)), str(decline), able, uncertain)


def _way_to_decline(state: State) -> Move | None:
    assert state.decision is not None
    verb = state.decision.move_types[-1]
    question = state.stack.frames[-1].question if verb.is_built_in else None
    if question is None or (question.kind is not Kind.REACTION and question.least > 0):
        return None
    return Move(verb, (Cards(),) if question.kind is Kind.CARDS else ())


def _is_able(state: State, seat: Seat, decline: Move) -> bool:
    with Budget():
        return any(move != decline for move in referee.legal_moves(state, seat))


def _needs_a_secret(public: State, seat: Seat, decline: Move) -> bool:
    """The copy holds no secret, so the answer can't give one away."""
    before = uses.count
    try:
        _is_able(public, seat, decline)
    except (SecretUsed, Exception):
        return True
    return uses.count > before


def _known_to_all(state: State) -> Callable[[Zone], object]:
    tracker = state.tracker(None)

    def contents(zone: Zone) -> object:
        known = tracker.known(info_of(zone))
        return known if all(known) else _UnknownCards(len(known), tracker.could_hold(info_of(zone)))

    return contents


class _UnknownCards(FaceDownCards):
    """It is no secret that they lack a card whose copies are all known to be elsewhere."""

    def __init__(self, count: int, possible: Cards) -> None:
        super().__init__(count)
        self._possible = possible

    def __contains__(self, card: object) -> bool:
        return card in self._possible and use_secret()
