"""Plays a match, and turns whatever goes wrong in it into a `Fault` with a record."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kibitz.check.faults import Fault, FaultKind, SourceLine
from kibitz.check.tracing import steps_of, waiting_in
from kibitz.engine import limits
from kibitz.engine.components.cards import Card, contents
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.seats import Seat
from kibitz.engine.effects.frames import Frame
from kibitz.engine.errors import IllegalMove, RulesError
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.parts import Values
from kibitz.engine.play import referee
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.match import Match
from kibitz.engine.play.record import checked_record, replay_from
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, listed

_NEVER_RETURNS = re.compile("without ending|without ever ending|goes on for ever")
_OUTSIDE_CHANCE = r"\b(random|secrets|time)\.\w+\(|^from random "
_KEPT_MOVES = 30  # The record of an endless game has this many, if no position comes twice.
_MAX_REFUSALS = 3


class CheckedMatch:
    def __init__(self, config: MatchConfig) -> None:
        self.config, self._spec = config, config.spec
        self.work = 0  # a rough measure of cost, in legal moves listed
        self._waiting: tuple[Frame, ...] = ()  # the coroutines, as they were before the last move
        try:
            self.match = Match(config)
        except RulesError as error:
            raise Fault(_kind_of(error), str(error), config.record()) from None
        self._deck_is_in_lists = self._cards_in_lists() == Counter(self._spec.cards)
        self._count_cards()

    def fault(self, kind: FaultKind, text: str, failing: tuple[Seat, Move] | None = None) -> Fault:
        record = self.match.record()
        if failing:
            record["moves"].append({"seat": int(failing[0]), "move": str(failing[1])})
        return Fault(kind, text, record)

    @contextmanager
    def catching(self, failing: tuple[Seat, Move] | None = None) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            raise self.fault(_kind_of(error), str(error), failing) from None

    def legal_moves(self, seat: Seat) -> list[Move]:
        try:
            moves = referee.legal_moves(self.match.state, seat)
        except Exception as error:
            if "has no legal move" in str(error):
                raise self._no_move_fault(seat) from None
            with self.catching():
                raise referee.explain_fault(error, self._spec) from None
        self.work += len(moves) + 8
        return moves

    def play(self, seat: Seat, move: Move) -> None:
        if self.match.moves_made == limits.CHECKED_MOVES:
            raise self._endless_fault()
        self._waiting = self.match.state.stack.frames
        try:
            with self.catching((seat, move)):
                self.match.play(seat, str(move))
        except IllegalMove as error:
            line = SourceLine.of(self._method_of(move))
            text = f"{line}: `{move}` is offered, and then refused. {error}"
            raise self.fault(FaultKind.CRASH, text) from None
        self._count_cards()
        self._work_out_teams()

    def _work_out_teams(self) -> None:
        """Bots may ask for them at any point of a game."""
        try:
            if self._spec.teams:
                referee.allies(self.match.state)
        except Exception as error:
            text = str(referee.explain_fault(error, self._spec))
            raise self.fault(FaultKind.CRASH, text) from None

    def play_at_random(self, max_moves: int | None = None, *, draw_scenes: bool = False) -> Match:
        """With `draw_scenes`, each position is drawn for one viewer, and not only the last."""
        match, picker = self.match, FastRandom(~self.config.seed)
        while match.to_act and match.moves_made != max_moves:
            waiting = match.state.to_act
            seat = waiting[picker.below(len(waiting))]
            moves = self.legal_moves(seat)
            if draw_scenes and match.moves_made < 1_000:
                self._draw_scene([None, seat, *match.state.game.seats][match.moves_made % 4 % 3])
            self.play(seat, moves[picker.below(len(moves))])
        for viewer in (None, 0):
            self._draw_scene(viewer)
        return match

    def _draw_scene(self, viewer: int | None) -> None:
        for seat in self.match.state.to_act:
            self.legal_moves(seat)
        with self.catching():
            self.match.observe(viewer).scene()

    def require_replay(self) -> None:
        record = self.match.record()
        try:
            again = replay_from(self.config, checked_record(json.loads(json.dumps(record))))
            if (again.record(), _field_values(again)) == (record, _field_values(self.match)):
                return
        except KibitzError:
            pass
        line = SourceLine.matching(self.config.loaded, _OUTSIDE_CHANCE)
        text = (
            f"{line}: the same seed and the same moves gave another game, so "
            "saved games and tables would break. Take all chance from self.roll_die(), "
            "self.shuffled() and a pile's shuffle(), and keep all that changes in fields."
        )
        raise self.fault(FaultKind.NO_REPLAY, text)

    def _cards_in_lists(self) -> Counter[Card]:
        game = self.match.state.game
        values = _flatten([getattr(game, name) for name in self._spec.fields])
        return Counter(value for value in values if isinstance(value, Card))

    def _count_cards(self) -> None:
        """Check that no card is lost, even in a game that dealt its whole deck into lists."""
        held = Counter([card for zone in self.match.state.zones for card in contents(zone)])
        found = self._cards_in_lists() if self._deck_is_in_lists else held
        if dict.__eq__(found, expected := Counter(contents(self._spec.cards))):
            return
        lost, spare = expected - found, found - expected
        what = f"{listed(lost)} can't be found" if lost else f"there is an extra {listed(spare)}"
        moves = self.match.state.moves
        method = self._method_of(moves[-1][1]) if moves else self._spec.cls.setup
        text = (
            f"{SourceLine.of(method)}: after {method.__name__}(), {what}. Keep cards in Hand and "
            "Pile fields, and move them with move() and deal(). To be rid of one, move it to a "
            "discard pile."
        )
        raise self.fault(FaultKind.LOST_CARD, text)

    def _method_of(self, move: Move) -> Callable[..., Any]:
        """A built-in move has no method in the rules, so blame the coroutine that it answers."""
        if not move.type.is_built_in:
            return move.type.method
        method: Callable[..., Any] = self._waiting[-1].coroutine.body
        return method

    def _no_move_fault(self, seat: Seat) -> Fault:
        self.require_replay()
        *_, last = steps_of(self.match)
        game, decision = last.after.game, last.after.decision
        assert decision is not None
        reasons = []
        for verb in decision.move_types[:_MAX_REFUSALS]:
            why = _why_no_move(verb, game, seat)
            reasons.append(f"{verb.name}: {str(why).removesuffix('.')}")
        text = (
            f"{last.after.asked_at}: {seat} is asked to move, and has no legal move "
            f"({'; '.join(reasons)}). Skip that seat, end the game, or add a move such as a pass, "
            "marked @move(last_resort=True)."
        )
        return self.fault(FaultKind.NO_MOVE, self._spec.with_game_names(text))

    def _endless_fault(self) -> Fault:
        """If the final position had come up before, the record stops when it first repeats."""
        match, played = Match(self.config), self.match.state.moves
        last = _field_values(self.match), self.match.to_act
        visits: list[int] = []
        while len(visits) < 2 and match.moves_made < len(played):
            if (_field_values(match), match.to_act) == last:
                visits.append(match.moves_made)
            match.submit(*played[match.moves_made])
        match.rewind(visits[1] if visits[1:] else _KEPT_MOVES)
        verbs = dict.fromkeys(move.type.name for _, move in played[-1_000:])
        circle = ""
        if visits[1:]:
            circle = f" After {counted(visits[1], 'move')} it had come round in a circle."
        text = (
            f"{Path(self._spec.file).name}: a game of random moves had not ended after "
            f"{len(played):,}, and its last thousand were all {listed(verbs, 'or')}.{circle} "
            "See that self.end() is called whatever the players do, as after a last round."
        )
        return Fault(FaultKind.ENDLESS, text, match.record())


def _field_values(match: Match) -> list[str]:
    values = [getattr(match.state.game, name) for name in match.config.spec.fields]
    return [*map(repr, values + waiting_in(match.state))]


def _flatten(value: object) -> Iterator[object]:
    if isinstance(value, list):
        yield from (leaf for item in value for leaf in _flatten(item))
    else:
        yield value


def _kind_of(error: RulesError) -> FaultKind:
    return FaultKind.LOOP if _NEVER_RETURNS.search(str(error)) else FaultKind.CRASH


def _why_no_move(verb: MoveType, game: Game, seat: Seat) -> str | None:
    """Say why the first candidate for a move is refused, or which part has no candidate."""
    first: Values = ()
    for part in verb.parts:
        found = part.candidates(game, seat, first)
        if not found:
            return f"no `{part.name}` to choose"
        first += (part.listed([next(iter(found))], game.players)[0],)
    return verb.refusal(game, seat, first)
