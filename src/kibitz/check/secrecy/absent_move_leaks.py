"""Finds an `absent` move that gives a secret away, since everyone hears who ran out of time."""

import random
from collections.abc import Iterator, Sequence

from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.secrecy.disclosures import viewer_name
from kibitz.check.secrecy.sampling import StepSampler
from kibitz.check.secrecy.sealed_move_leaks import outward_view
from kibitz.check.tracing import Step, TracedState, waiting_in
from kibitz.engine.components.seats import Seat
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.moves import Move
from kibitz.engine.notation.absent_moves import absent_moves
from kibitz.engine.play import referee

_OTHER_MOVES = 8  # This many are tried for each seat.


class AbsentMoveLeakDetector:
    """Plays a step with the absent move and with another, and sees who can tell them apart."""

    def __init__(self, loaded: LoadedGame) -> None:
        self._loaded = loaded
        self._sampler = StepSampler(24)

    def inspect(self, step: Step) -> None:
        spec = self._loaded.spec
        if not (spec.absent and step.moves and (seed := self._sampler.pick(step.before.asked_at))):
            return
        picker = random.Random(seed)
        for seat, _ in step.moves:
            legal = referee.legal_moves(step.before, seat)
            named = absent_moves(spec, step.before.game.players, legal)
            others = list(_alternatives(named, legal))
            for fixed, other in picker.sample(others, min(len(others), _OTHER_MOVES)):
                self._compare(step, seat, (named[0], other), fixed)

    def _compare(self, step: Step, mover: Seat, moves: tuple[Move, Move], fixed: Move) -> None:
        try:
            one, other = (_replay_with(step, mover, move) for move in moves)
        except Exception:  # Random play reports the error, if it reaches these moves.
            return
        if one.result or other.result or _contents(one) == _contents(other):
            return
        for viewer in (*(seat for seat in one.game.seats if seat != mover), None):
            if outward_view(one, viewer) == outward_view(other, viewer):
                line = SourceLine.matching(self._loaded, r"\babsent\s*=")
                who = viewer_name(viewer)
                text = (
                    f"{line}: `absent` gives a secret away. The rules never tell {who} whether "
                    f"{mover} chose `{moves[0]}` or `{moves[1]}`, but everyone hears who ran out "
                    f"of time, and so knows that it was `{fixed}`. Name several moves for one to "
                    f'be drawn at random, as in absent=["{moves[0]}", "{moves[1]}"], or leave '
                    "`absent` out, and a bot will choose."
                )
                raise Fault(FaultKind.LEAK, one.spec.with_game_names(text), step.record())


def _alternatives(named: Sequence[Move], legal: Sequence[Move]) -> Iterator[tuple[Move, Move]]:
    """Pair each clause that all the absent moves share with each move that differs only there."""
    for fixed in named[0].clauses if named else ():
        if all(fixed in move.clauses for move in named):
            rest = set(named[0].clauses) - {fixed}
            for move in legal:
                if fixed not in move.clauses and rest <= set(move.clauses):
                    yield fixed, move


def _replay_with(step: Step, mover: Seat, move: Move) -> TracedState:
    moves = [(seat, move if seat == mover else real) for seat, real in step.moves]
    return step.before.copy().advance(moves)


def _contents(state: TracedState) -> object:
    """If two moves leave all of this the same, the choice between them is no secret."""
    fields = state.spec.fields
    values = [getattr(state.game, name) for name in fields if not fields[name].has_cards]
    return values, [list(zone) for zone in state.zones], waiting_in(state)
