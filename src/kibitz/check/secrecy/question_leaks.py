"""Finds a seat that is asked only when it holds certain cards, which tells everyone so."""

from collections.abc import Callable

from kibitz.check.faults import Fault, FaultKind
from kibitz.check.secrecy.counterfactuals import Counterfactuals
from kibitz.check.tracing import Step, TracedState
from kibitz.engine.model.moves import Decision
from kibitz.engine.play import referee

_DEALS, _ANSWERS = 10, 3  # how many of each are tried
_DECLINING = "no", "skip", "pass"


def telling_question(step: Step, worlds: Callable[[int | None], Counterfactuals]) -> str | None:
    """Return a note if the step ends with such a question. If it is only an offer, raise a fault.

    An offer that is turned down was meant to leave no trace. Other questions may be meant to
    tell, as when whoever holds a card must play it. `worlds` gives a viewer's counterfactuals.
    """
    real, decision = step.after, step.after.decision
    if not (decision and step.moves and real.spec.cards):
        return None
    built_in = [verb.name for verb in decision.move_types if verb.is_built_in]
    movers = {seat for seat, _ in step.moves}
    if not built_in and (decision.then or movers & set(decision.seats)):
        return None
    onlookers = worlds(None)
    others = filter(None, (onlookers.going_on() for _ in range(_DEALS)))
    if not any(_goes_past(other, real, decision) for other in others):
        return None
    own = worlds(decision.seats[0])
    others = filter(None, (own.going_on() for _ in range(_DEALS)))
    if any(_goes_past(other, real, decision) for other in others):
        return None  # It depends on cards that this seat can't see either, so it is a plain hint.
    text = (
        f"{real.asked_at}: whether a player is asked here depends on cards that only they can see, "
        "so asking tells everyone what they hold. Ask them in any case: `await self.react(seats, "
        "self.move)` asks even those who can only pass, and so does a choice with optional=True."
    )
    if set(built_in).isdisjoint(_DECLINING):
        return f"{text} It is fine if the rules mean it, but bots do not learn from it."
    raise Fault(FaultKind.LEAK, f"{text} If it is meant to be known, show() it.", step.record())


def _goes_past(other: TracedState, real: TracedState, decision: Decision) -> bool:
    """Whether the rules say the same things, and then skip to the question after this one."""
    assert other.decision is not None
    said, heard = _said(real), _said(other)
    if (other.asked_at, other.decision.move_types) == (real.asked_at, decision.move_types):
        return False
    if heard[: len(said)] != said:
        return False
    return _leads_to(real, other) and not _leads_to(other, real)


def _leads_to(first: TracedState, second: TracedState) -> bool:
    """Whether some answer to one state's question is followed by the other's question."""
    for back in range(1, _ANSWERS + 1):  # A move that declines is usually among the last.
        try:
            legal = {seat: referee.legal_moves(first, seat) for seat in first.to_act}
            answers = [(seat, moves[-back % len(moves)]) for seat, moves in legal.items()]
            after = first.copy().advance(answers)
        except Exception:  # Random play reports the error, if it reaches these moves.
            continue
        if (after.asked_at, after.to_act) == (second.asked_at, second.to_act):
            return True
    return False


def _said(state: TracedState) -> list[str]:
    """What the rules told everyone, leaving out the lines that Kibitz adds when they are silent."""
    lines = zip(state.story, state.said_at, strict=True)
    return [told.text for told, line in lines if told.to is None and line.number]
