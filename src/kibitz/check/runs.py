"""Playing one game with an eye on it: whatever goes wrong becomes a fault, with its record."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kibitz.check.disclosures import leaves
from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.steps import steps_of
from kibitz.engine import limits
from kibitz.engine.components.cards import Card, contents
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.seats import Seat
from kibitz.engine.errors import IllegalMove, RulesError
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match
from kibitz.engine.play.record import checked_record, replayed_from
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, listed

_NEVER_RETURNS = re.compile("without ending|without ever ending|goes on for ever")
_OUTSIDE_CHANCE = r"\b(random|secrets|time)\.\w+\(|^from random "
_OPENING_MOVES = 30  # that are kept of an endless game in which no position comes twice
_MOST_REFUSALS = 3


class Run:
    def __init__(self, opening: MatchConfig) -> None:
        self.opening, self._rules = opening, opening.spec
        self.work = 0  # roughly, in moves listed
        try:
            self.match = Match(opening)
        except RulesError as error:
            raise Fault(_kind_of(error), str(error), opening.record()) from None
        self._kept_in_lists = self._listed_cards() == Counter(self._rules.cards)
        self._count_cards()

    def fault(self, kind: FaultKind, text: str, failing: tuple[Seat, Move] | None = None) -> Fault:
        record = self.match.record()
        if failing:
            record["moves"].append({"seat": int(failing[0]), "move": str(failing[1])})
        return Fault(kind, text, record)

    @contextmanager
    def guarded(self, failing: tuple[Seat, Move] | None = None) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            raise self.fault(_kind_of(error), str(error), failing) from None

    def legal(self, seat: Seat) -> list[Move]:
        try:
            moves = referee.legal_moves(self.match.state, seat)
        except Exception as error:
            if "has no legal move" in str(error):
                raise self._no_move(seat) from None
            with self.guarded():
                raise referee.explain_fault(error, self._rules) from None
        self.work += len(moves) + 8
        return moves

    def play(self, seat: Seat, move: Move) -> None:
        if self.match.moves_made == limits.CHECKED_MOVES:
            raise self._endless()
        try:
            with self.guarded((seat, move)):
                self.match.play(seat, str(move))
        except IllegalMove as error:
            text = (
                f"{SourceLine.of(move.verb.method)}: `{move}` is offered, and then refused. {error}"
            )
            raise self.fault(FaultKind.CRASH, text) from None
        self._count_cards()

    def play_at_random(self, most: int | None = None, *, looking: bool = False) -> Match:
        """To the end, or for `most` moves. With `looking`, someone sees each position drawn."""
        match, picker = self.match, FastRandom(~self.opening.seed)
        while match.to_act and match.moves_made != most:
            waiting = match.state.to_act
            seat = waiting[picker.below(len(waiting))]
            moves = self.legal(seat)
            if looking and match.moves_made < 1_000:
                self.look([None, seat, *match.state.game.seats][match.moves_made % 4 % 3])
            self.play(seat, moves[picker.below(len(moves))])
        for viewer in (None, 0):
            self.look(viewer)
        return match

    def look(self, viewer: int | None) -> None:
        for seat in self.match.state.to_act:
            self.legal(seat)
        with self.guarded():
            self.match.observe(viewer).scene()

    def require_replay(self) -> None:
        record = self.match.record()
        try:
            again = replayed_from(self.opening, checked_record(json.loads(json.dumps(record))))
            if (again.record(), _fields(again)) == (record, _fields(self.match)):
                return
        except KibitzError:
            pass
        line = SourceLine.matching(self.opening.loaded, _OUTSIDE_CHANCE)
        text = (
            f"{line}: the same seed and the same moves gave another game, so "
            "saved games and tables would break. Take all chance from self.roll_die(), "
            "self.shuffled() and a pile's shuffle(), and keep all that changes in fields."
        )
        raise self.fault(FaultKind.NO_REPLAY, text)

    def _listed_cards(self) -> Counter[Card]:
        game = self.match.state.game
        values = leaves([getattr(game, name) for name in self._rules.fields])
        return Counter(value for value in values if isinstance(value, Card))

    def _count_cards(self) -> None:
        """A game that dealt its whole deck into lists is held to it too."""
        holders = self.match.state.zones
        held = Counter([card for holder in holders for card in contents(holder)])
        found, whole = self._listed_cards() if self._kept_in_lists else held, self._rules.cards
        if dict.__eq__(found, expected := Counter(contents(whole))):
            return
        lost, spare = expected - found, found - expected
        what = f"{listed(lost)} can't be found" if lost else f"there is an extra {listed(spare)}"
        moves = self.match.state.moves
        method = moves[-1][1].verb.method if moves else self._rules.cls.setup
        text = (
            f"{SourceLine.of(method)}: after "
            f"{method.__name__}(), {what}. Keep cards in Hand and Pile fields, and move them with "
            "move() and deal(). To be rid of one, move it to a discard pile."
        )
        raise self.fault(FaultKind.LOST_CARD, text)

    def _no_move(self, seat: Seat) -> Fault:
        self.require_replay()
        *_, last = steps_of(self.match)
        game, question = last.after.game, last.after.decision
        assert question is not None
        reasons = []
        for verb in question.verbs[:_MOST_REFUSALS]:
            empty = [part.name for part in verb.parts if not part.values(game, seat)]
            first = () if empty else tuple(part.values(game, seat)[0] for part in verb.parts)
            why = f"no `{empty[0]}` to choose" if empty else verb.refusal(game, seat, first)
            reasons.append(f"{verb.name}: {str(why).removesuffix('.')}")
        text = (
            f"{last.after.asked_at}: {seat} is asked to move, and has no legal move "
            f"({'; '.join(reasons)}). Skip that seat, end the game, or add a move such as a pass, "
            "marked @move(last_resort=True)."
        )
        return self.fault(FaultKind.NO_MOVE, self._rules.named(text))

    def _endless(self) -> Fault:
        """The record stops once it has been round the circle that the game finished in."""
        match, played = Match(self.opening), self.match.state.moves
        last = _fields(self.match), self.match.to_act
        visits: list[int] = []
        while len(visits) < 2 and match.moves_made < len(played):
            if (_fields(match), match.to_act) == last:
                visits.append(match.moves_made)
            match.submit(*played[match.moves_made])
        match.rewind(visits[1] if visits[1:] else _OPENING_MOVES)
        verbs = dict.fromkeys(move.verb.name for _, move in played[-1_000:])
        circle = (
            f" After {counted(visits[1], 'move')} it had come round in a circle."
            if visits[1:]
            else ""
        )
        text = (
            f"{Path(self._rules.file).name}: a game of random moves had not ended after "
            f"{len(played):,}, and its last thousand were all {listed(verbs, 'or')}.{circle} "
            "See that self.end() is called whatever the players do, as after a last round."
        )
        return Fault(FaultKind.ENDLESS, text, match.record())


def _fields(match: Match) -> list[str]:
    return [repr(getattr(match.state.game, name)) for name in match.config.spec.fields]


def _kind_of(error: RulesError) -> FaultKind:
    return FaultKind.LOOP if _NEVER_RETURNS.search(str(error)) else FaultKind.CRASH
