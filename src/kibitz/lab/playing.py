"""One game between bots: a match, with its compiled shadow beside it where there can be one."""

from __future__ import annotations

from collections.abc import Iterator

from kibitz.bots.compiled_match import CompiledMatch
from kibitz.bots.search.choose import choice_from
from kibitz.bots.search.evaluation import met_rivals
from kibitz.bots.search.halving import SearchProblem, best_move
from kibitz.engine.components.chance import FastRandom, RandomSource
from kibitz.engine.components.seats import Seat
from kibitz.engine.guards.write_guard import SCORES
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee
from kibitz.lab.measure.events import hit_a_cap
from kibitz.lab.run.variant import Variant, game_seeds

# A model of CPU seconds. A run is sized by this and not by the clock, so that it can be repeated.
_MOVE, _OFFERED, _SEARCH, _SLOW_MOVE = 70e-6, 2e-6, 130e-6, 400e-6


class Playing:
    def __init__(self, variant: Variant, seed: int, number: int, *, shadowed: bool = True) -> None:
        deal, self.luck = game_seeds(seed, number)
        self.match = variant.match(deal)
        self.state = self.match.state
        self.shadow = variant.own(CompiledMatch) if shadowed and not variant.obstacle else None
        self.overhead = self.thought = 0.0  # in modelled seconds
        self.rivals = False  # until a search meets a position that puts one seat above another
        if self.shadow:
            self.shadow.begin(deal)
            self.shadow.compare(self.state, wholly=False)

    def turns(self, most: int) -> Iterator[Turn]:
        """Until the end, or so many moves. Whoever takes a turn must play one of its moves."""
        state = self.state
        while not state.result and len(state.moves) < most:
            yield Turn(self, state.to_act[0])
        if self.shadow and not state.result:
            self.shadow.compare(state, wholly=True)

    def play(self, seat: Seat, move: Move) -> None:
        try:
            referee.submit(self.state, seat, move)
        except Exception as error:
            raise referee.explain_fault(error, self.state.spec) from error
        self.overhead += _MOVE if self.shadow else _SLOW_MOVE
        self.follow()

    def follow(self) -> None:
        """Make the match's last move in the shadow, which must come to the same."""
        if self.shadow:
            self.shadow.follow(*self.state.moves[-1])
            self.shadow.compare(self.state, wholly=self.state.result is not None)

    @property
    def capped(self) -> bool:
        return hit_a_cap(self.state, rivals=self.rivals)

    def standings(self) -> list[int] | None:
        """How each seat stands by the game's estimate, or its score so far, if it has either."""
        if self.shadow:
            return self.shadow.standings()
        game = self.state.game
        measure = game.estimate if self.state.spec.defines("estimate") else game.score
        try:
            with self.state.zones.guard.read_only(SCORES):
                return [measure(seat) for seat in game.seats]
        except Exception:  # score() is entitled to fail on an unfinished game
            return None


class Turn:
    """A seat's legal moves, which go by number."""

    def __init__(self, playing: Playing, seat: Seat) -> None:
        self.seat, self._playing = seat, playing
        self.chance: RandomSource = FastRandom(
            FastRandom(playing.luck + len(playing.state.moves)).next()
        )
        self.forecast: list[float] | None = None  # of the latest search
        if playing.shadow:
            self._rows = playing.shadow.legal(seat)
            verbs = playing.state.spec.verbs
            self.verbs = [verbs[row[0]] for row in self._rows]
        else:
            try:
                self._moves = referee.legal_moves(playing.state, seat)
            except Exception as error:
                raise referee.explain_fault(error, playing.state.spec) from error
            self.verbs = [move.verb for move in self._moves]
        playing.overhead += _OFFERED * len(self.verbs)

    def move(self, number: int) -> Move:
        shadow = self._playing.shadow
        return shadow.move(self._rows[number]) if shadow else self._moves[number]

    def choice(self, simulations: int) -> SearchProblem:
        """The decision as the seat sees it. It holds until the next is made."""
        playing = self._playing
        playing.overhead += _SEARCH
        if playing.shadow:
            return playing.shadow.choice(self.seat, simulations, self.chance)
        return choice_from(playing.match.observe(self.seat), simulations, self.chance)

    def charge(self, choice: SearchProblem) -> None:
        self._playing.thought += choice.seconds

    def best(self, simulations: int, among: list[int] | None = None) -> int:
        """A bot's pick. With no simulations, it is at random."""
        moves = among or range(len(self.verbs))
        if len(moves) == 1 or not simulations:
            return moves[self.chance.below(len(moves))]
        choice = self.choice(simulations)
        best = best_move(choice, moves, simulations)
        self.forecast = choice.forecast()
        self._playing.rivals |= met_rivals(choice.appraisal)
        self.charge(choice)
        return best

    def play(self, number: int) -> Move:
        move = self.move(number)
        self._playing.play(self.seat, move)
        return move

    def play_text(self, move: str) -> None:
        """A move from outside, which is checked as a person's would be."""
        self._playing.match.play(self.seat, move)
        self._playing.follow()
