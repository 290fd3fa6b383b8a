"""Finding an `absent` move that gives a secret away. Everyone hears who ran out of time."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.secret_moves import outward_view
from kibitz.check.steps import Step, TracedState
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.moves import Move
from kibitz.engine.notation.absent_moves import absent_moves
from kibitz.engine.play import referee

_PROBES = 24  # of each question; after those, only now and then
_OTHER_MOVES = 8  # that are tried for each seat


class AbsenceWatch:
    """Plays a step with the absent move and with another, and sees who can tell them apart."""

    def __init__(self, listing: LoadedGame) -> None:
        self._listing = listing
        self._probed: Counter[SourceLine] = Counter()

    def study(self, step: Step) -> None:
        rules, asked_at = self._listing.spec, step.before.asked_at
        if not (rules.absent and step.moves):
            return
        self._probed[asked_at] += 1
        if self._probed[asked_at] > _PROBES and self._probed[asked_at].bit_count() > 2:
            return
        picker = random.Random(self._probed[asked_at])
        for seat, _ in step.moves:
            legal = referee.legal_moves(step.before, seat)
            named = absent_moves(rules, step.before.game.players, legal)
            others = list(_ruled_out(named, legal))
            for fixed, other in picker.sample(others, min(len(others), _OTHER_MOVES)):
                self._compare(step, seat, (named[0], other), fixed)

    def _compare(self, step: Step, mover: Seat, moves: tuple[Move, Move], fixed: Move) -> None:
        try:
            one, other = (_played(step, mover, move) for move in moves)
        except Exception:  # random play reports it, if it comes to these moves
            return
        if one.result or other.result or _contents(one) == _contents(other):
            return
        for viewer in (*(seat for seat in one.game.seats if seat != mover), None):
            if outward_view(one, viewer) == outward_view(other, viewer):
                line = SourceLine.matching(self._listing, r"\babsent\s*=")
                who = "a spectator" if viewer is None else SEATS[viewer]
                text = (
                    f"{line}: `absent` gives a secret away. The rules never tell {who} whether "
                    f"{mover} chose `{moves[0]}` or `{moves[1]}`, but everyone hears who ran out "
                    f"of time, and so knows that it was `{fixed}`. Name several moves for one to "
                    f'be drawn at random, as in absent=["{moves[0]}", "{moves[1]}"], or leave '
                    "`absent` out, and a bot will choose."
                )
                raise Fault(FaultKind.LEAK, one.spec.named(text), step.record())


def _ruled_out(named: Sequence[Move], legal: Sequence[Move]) -> Iterator[tuple[Move, Move]]:
    """Each clause that all the named moves share, with each legal move that differs only there."""
    for fixed in named[0].clauses if named else ():
        if all(fixed in move.clauses for move in named):
            rest = set(named[0].clauses) - {fixed}
            for move in legal:
                if fixed not in move.clauses and rest <= set(move.clauses):
                    yield fixed, move


def _played(step: Step, mover: Seat, move: Move) -> TracedState:
    moves = [(seat, move if seat == mover else real) for seat, real in step.moves]
    return step.before.copy().advance(moves)


def _contents(position: TracedState) -> object:
    """If two moves leave all of this the same, the choice between them is no secret."""
    fields = position.spec.fields
    values = [getattr(position.game, name) for name in fields if not fields[name].has_cards]
    return values, [list(holder) for holder in position.zones]
