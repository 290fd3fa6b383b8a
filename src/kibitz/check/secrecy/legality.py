"""What a seat would learn by trying each of its moves."""

from collections.abc import Iterable

from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.tracing import Step, TracedState
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.big_moves import some_candidates


def legality(state: TracedState, seat: Seat) -> dict[SourceLine, Iterable[object]]:
    """List each verb's candidate moves, with the reason for refusing each, if there is one."""
    assert state.decision is not None
    found: dict[SourceLine, Iterable[object]] = {}
    for verb in {clause for whole in state.decision.move_types for clause in whole.clauses}:
        line = state.line_of(verb)
        try:
            moves = some_candidates(verb, state.game, seat)
            why = {(verb, v, verb.objection(state.game, seat, v)) for v in moves}
            found[line] = {*found.get(line, ()), *why}
        except Exception:  # The check depends on a secret so much that it fails.
            found[line] = ()
    return dict(sorted(found.items()))


def legality_leak(step: Step, seat: Seat, line: SourceLine, secret: str, remedy: str) -> Fault:
    text = (
        f"{line}: whether {seat} may make this move, or why not, depends on {secret}, so trying it "
        f"would give those away. Let the move be made, and settle what comes of it afterwards; "
        f"or {remedy}."
    )
    shorter = Step(step.match, step.start, step.before, (), step.before)
    return Fault(FaultKind.LEAK, step.before.spec.with_game_names(text), shorter.record())
