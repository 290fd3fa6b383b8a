"""Runs a game's rules in CPython: keeps the question, the sealed moves and the story."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kibitz.engine import limits
from kibitz.engine.analysis.source import blame, located_at
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.components.zones import ZoneSet
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget
from kibitz.engine.guards.write_guard import CHECKS, SCORES
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import IntType, SeatType
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

_SEAT, _SCORE = SeatType(), IntType()


@dataclass(frozen=True)
class Result:
    """How a game ended. `winners` is every seat that shares the win, and may be empty."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {"scores": list(self.scores), "winners": list(self.winners), "reason": self.reason}


def stored_result(data: Mapping[str, Any]) -> Result:
    return Result(tuple(data["scores"]), tuple(data["winners"]), data["reason"])


class Decision(NamedTuple):
    seats: tuple[Seat, ...]
    verbs: tuple[MoveType, ...]
    then: Callable[[Game], None] | None  # set if the moves are sealed
    prompt: str


class StoryLine(NamedTuple):
    text: str
    to: int | None  # None: everyone
    move: int  # how many moves had been made


def blank_game(rules: GameSpec, players: int, options: Options, layout: ZoneSet) -> Game:
    """A game with every field at its starting value."""
    game = object.__new__(rules.cls)
    vars(game).update(players=players, seats=SEATS[:players], options=options, _guard=layout.guard)
    vars(game).update({name: f.create(layout, players) for name, f in rules.fields.items()})
    return game


class Referee:
    def __init__(
        self,
        rules: GameSpec,
        players: int,
        options: Options,
        chance: RandomSource,
        rolls: Sequence[int],
    ) -> None:
        self.rules = rules
        self.layout = ZoneSet(rules.cards, chance)
        self.guard = self.layout.guard
        self.game = blank_game(rules, players, options, self.layout)
        vars(self.game)["_referee"] = self
        self.question: Decision | None = None
        self.decision = 0  # counts the questions asked
        self.sealed: dict[Seat, Move] = {}
        self.moves: list[tuple[Seat, Move]] = []
        self.events: list[StoryLine] = []
        self.result: Result | None = None
        self.lines_run: list[tuple[str, int]] = []  # where the rules said or ended anything
        self.revealed = False  # whether the ending showed every secret
        self.onlooker: Callable[[], None] | None = None  # called where the rules linger
        self._rolls = list(reversed(rolls))
        self._ending: tuple[str, tuple[Seat, ...] | None] | None = None

    # What the rules call, through Game.

    def ask(
        self,
        seats: Iterable[int],
        moves: Sequence[Callable[..., None]],
        then: Callable[[], None] | None,
        prompt: str,
    ) -> None:
        self._require_undecided()
        verbs = self.rules.asked([getattr(move, "__func__", None) for move in moves])
        resume = getattr(then, "__func__", None)
        if then is not None and resume is None:
            raise RulesError("`then` must be a method of the game, as in then=self.reveal")
        self.question = Decision(self._seats(seats), verbs, resume, self.rules.named(prompt))

    def end(self, reason: str, winners: Iterable[int] | None) -> None:
        self._require_undecided()
        if winners is None and not self.rules.defines("score"):
            raise RulesError("define score(), or give end() its winners")
        self._note_caller()
        self._ending = (
            self.rules.named(str(reason)),
            None if winners is None else self._seats(winners),
        )

    def narrate(self, text: str, to: int | None) -> None:
        self._note_caller()
        audience = None if to is None else int(self._seats([to])[0])
        self.events.append(StoryLine(self.rules.named(str(text)), audience, len(self.moves)))

    def roll(self, sides: int) -> int:
        if not 1 <= sides <= limits.NUMBER:
            raise RulesError(f"a die has from 1 to {limits.NUMBER:,} sides")
        self.guard.drew_lots = True
        if not self._rolls:
            return self.layout.chance.below(sides) + 1
        if self._rolls[-1] > sides:
            raise KibitzError(f"The stated roll {self._rolls[-1]} is too high for a D{sides}.")
        return self._rolls.pop()

    # What a match calls.

    def set_up(self) -> None:
        with Budget():
            self.guard.run(self.game.setup)
        if self.question or self._ending:
            raise RulesError("setup() only lays the table; ask for the first move in start()")

    def start(self) -> None:
        with Budget():
            self.guard.run(self.game.start)
            self._settle("start")

    @property
    def to_act(self) -> tuple[Seat, ...]:
        asked = self.question.seats if self.question else ()
        return tuple(seat for seat in asked if seat not in self.sealed) if self.sealed else asked

    def legal(self, seat: Seat) -> list[Move]:
        if not self.question or seat not in self.to_act:
            return []
        for last_resort in (False, True):
            verbs = (verb for verb in self.question.verbs if verb.last_resort is last_resort)
            with self.guard.read_only(CHECKS):
                moves = [move for verb in verbs for move in verb.legal(self.game, seat)]
            if moves:
                return moves
        hint = "" if self.moves or self.rules.defines("start") else "; define start()"
        raise RulesError(f"{seat} was asked to move and has no legal move{hint}")

    def refusal(self, seat: Seat, move: Move) -> str | None:
        """Why a seat that owes a move can't make this one, if it can't."""
        if not self.question or move.verb not in self.question.verbs:
            verbs = dict.fromkeys(move.verb.name for move in self.legal(seat))
            return f"right now you can only {listed(verbs, 'or')}"
        if move.verb.last_resort and not self.legal(seat)[0].verb.last_resort:
            return "that is only for when you have no other move"
        with self.guard.read_only(CHECKS):
            return move.verb.refusal(self.game, seat, move.values)

    def submit(self, seat: Seat, move: Move) -> None:
        """Take a legal move, and run the rules if it was the last one owed."""
        with Budget():
            self._submit(seat, move)

    def _submit(self, seat: Seat, move: Move) -> None:
        question = self.question
        assert question is not None
        self.moves.append((seat, move))
        if question.then is None:
            self.question = None
            self._apply_openly(seat, move)
            self._settle(move.verb.method.__name__)
            return
        self.sealed[seat] = move
        if len(self.sealed) == len(question.seats):
            chosen, self.sealed, self.question = self.sealed, {}, None
            for owner in question.seats:
                self._apply_sealed(owner, chosen[owner], first=owner == question.seats[0])
            self.guard.run(question.then, self.game)
            self._settle(question.then.__name__)

    def retract(self, seat: Seat) -> None:
        move = self.sealed.pop(seat)
        latest = len(self.moves) - 1 - self.moves[::-1].index((seat, move))
        del self.moves[latest]

    def _apply_openly(self, seat: Seat, move: Move) -> None:
        told = len(self.events)
        self.guard.run(self._take_effect, seat, move, False)
        if len(self.events) == told:  # rules that say nothing still get a story, without secrets
            self.narrate(f"{seat} chose to {move.verb.name}.", None)
            if str(move) != move.verb.name:
                self.narrate(f"Your move was {move}.", seat)

    def _take_effect(self, seat: Seat, move: Move, sealed: bool) -> None:
        for clause in move.clauses:
            if sealed and self._lapses(seat, clause):
                self.narrate(f"Your move, {clause}, came too late and had no effect.", seat)
            elif self.layout.has_copies and not sealed and clause is move:
                pairs = zip(move.verb.parts, move.values, strict=True)
                values = [part.as_offered(self.game, seat, value) for part, value in pairs]
                move.verb.effect(self.game, seat, *values)
            else:
                clause.verb.effect(self.game, seat, *clause.values)

    def _lapses(self, seat: Seat, clause: Move) -> bool:
        """Whether earlier sealed moves have spoilt what this one's checks worked out."""
        if clause.verb.groundwork is None:
            return False
        try:
            with self.guard.read_only(CHECKS):
                return clause.verb.groundwork(self.game, seat, *clause.values) is not None
        except Exception:
            return True

    def _apply_sealed(self, seat: Seat, move: Move, *, first: bool) -> None:
        told = len(self.events)
        try:
            self.guard.run(self._take_effect, seat, move, True)
        except Exception as error:
            if first or (isinstance(error, KibitzError) and not isinstance(error, RulesError)):
                raise
            clash = "Earlier seats' sealed moves had taken effect; if they clash, test for that."
            raise RulesError(f"{blame(error, self.rules.file)} {clash}") from error
        if len(self.events) == told:
            self.narrate(f"Your move was {move}.", seat)
        if self.question or self._ending:
            name = move.verb.method.__name__
            raise RulesError(f"{name}() is sealed, so leave ask() and end() to its `then`")

    def _settle(self, last_run: str) -> None:
        """Go on until someone owes a move or the game is over."""
        for _ in range(limits.MOVES):
            if self._ending:
                self.result = self._result(*self._ending)
                return
            if self.question is None:
                why = f"{last_run}() must finish with ask(), ask_sealed() or end()"
                raise located_at(getattr(self.rules.cls, last_run), why)
            if self.question.seats or self.question.then is None:
                self.decision += 1
                return
            then, self.question = self.question.then, None
            self.guard.run(then, self.game)
            last_run = then.__name__
        raise RulesError(f"{last_run}() goes on for ever without asking anyone")

    def _result(self, reason: str, winners: tuple[Seat, ...] | None) -> Result:
        game = self.game
        if winners is None or self.rules.defines("score"):
            scores = tuple(map(self._score, game.seats))
        else:
            scores = tuple(int(seat in winners) for seat in game.seats)
        if winners is None:
            winners = tuple(seat for seat in game.seats if scores[seat] == max(scores))
        return Result(scores, tuple(map(int, winners)), reason)

    def _score(self, seat: Seat) -> int:
        with self.guard.read_only(SCORES):
            score = self.game.score(seat)
        try:
            return _SCORE.fit(score, 0)
        except ValueError:
            hint = {float: "; divide with //", type(None): "; add a `return`"}.get(type(score), "")
            raise located_at(self.rules.cls.score, f"score() must be {_SCORE}{hint}") from None

    def _seats(self, seats: Iterable[int]) -> tuple[Seat, ...]:
        players = self.game.players
        if isinstance(seats, int):
            raise RulesError("give a list of seats, as in [seat]")
        given = list(seats)
        try:
            return tuple(sorted({_SEAT.fit(seat, players) for seat in given}))
        except ValueError:
            raise RulesError(f"`seat` must be {_SEAT}, such as self.left_of(seat)") from None

    def _note_caller(self) -> None:
        frame = sys._getframe(2)
        if frame.f_back and frame.f_code.co_name in ("say", "tell", "end"):
            self.lines_run.append((frame.f_back.f_code.co_filename, frame.f_back.f_lineno))

    def _require_undecided(self) -> None:
        if self.question or self._ending:
            raise RulesError("ask(), ask_sealed() or end() was called twice in one move")
