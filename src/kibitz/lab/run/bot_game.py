"""One game between bots. It is a match, kept in step with a compiled copy if the rules compile."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

import numpy as np

from kibitz.bots.compiled_match import CompiledMatch
from kibitz.bots.learn.play.decision import choose_move
from kibitz.bots.search.choose import problem_from
from kibitz.bots.search.doubtful_worlds import has_stand_ins
from kibitz.bots.search.evaluation import seem_rivals
from kibitz.bots.search.halving import SearchProblem, best_move
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.machine import Cells
from kibitz.engine import limits
from kibitz.engine.components.chance import FastRandom, RandomSource, derived_seed
from kibitz.engine.components.seats import Seat
from kibitz.engine.errors import IllegalMove, RulesError
from kibitz.engine.guards.write_guard import SCORES
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.notation.parser import move_parser
from kibitz.engine.notation.step_parser import has_dots
from kibitz.engine.play import referee
from kibitz.engine.play.observation import Observation
from kibitz.lab.run.answers import Answer, answers_in, has_items, with_labels
from kibitz.lab.run.custom_bots import CustomBot, CustomBotPlayer
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant, game_seeds
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted

# These costs model CPU seconds. Runs are sized by them and not by the clock, so that they repeat.
_MOVE_COST, _INTERPRETED_MOVE_COST, _LEGAL_MOVE_COST, _SEARCH_COST = 70e-6, 400e-6, 2e-6, 130e-6
_MODEL_COST, _MODEL_LEGAL_MOVE_COST, _MODEL_SEARCH_COST = 850e-6, 8e-6, 300e-6
_SCRIPT_COST = 300e-6
_FORECAST_WORLDS = 24


class BotGame:
    def __init__(self, variant: Variant, seed: int, number: int, *, searched: bool = True) -> None:
        """Only a `searched` game has the compiled copy, which speeds up search and measuring."""
        chance_seed, self.bot_seed = game_seeds(seed, number)
        self.variant, self.number, self.match = variant, number, variant.new_match(chance_seed)
        self.state = self.match.state
        self.overhead_seconds = self.search_seconds = 0.0
        # Without teams, a search sets this when it sees one seat ahead of another.
        self.seen_rivals = variant.spec.teams is not None
        self.used_model = False
        self.answers: list[Answer] = []
        self._scripts: dict[int, CustomBotPlayer] = {}
        self.compiled: CompiledMatch | None = None
        if searched and not variant.compile_error:
            self.compiled = variant.thread_local(CompiledMatch)
            self.compiled.start(chance_seed)
            self.compiled.compare(self.state, every_field=False)

    def turns(self, max_moves: int) -> Iterator[Turn]:
        """The caller must play a move in each turn before it asks for the next."""
        state = self.state
        while not state.result and len(state.moves) < max_moves:
            yield Turn(self, state.to_act[0])
            if self.compiled:
                self.compiled.apply_move(*state.moves[-1])
                self.compiled.compare(state, every_field=state.result is not None)
        if self.compiled and not state.result:
            self.compiled.compare(state, every_field=True)

    @property
    def has_rivals(self) -> bool:
        """A model knows of rivals only if games are won, so a lead at the end counts too."""
        if self.seen_rivals or not self.used_model or self.state.spec.cooperative:
            return self.seen_rivals
        standings = self.scores_and_winners()[0], self.standings() or ()
        return any(len(set(standing)) > 1 for standing in standings)

    def script_of(self, seat: int, script: CustomBot) -> CustomBotPlayer:
        if seat not in self._scripts:
            self._scripts[seat] = script.new_player(derived_seed(self.bot_seed, int(seat)))
        return self._scripts[seat]

    def scores_and_winners(self) -> tuple[list[int], list[int]]:
        """In a game that was cut short, every score is 0 and nobody wins."""
        if result := self.state.result:
            return list(result.scores), list(result.winners)
        return [0] * self.match.players, []

    def standings(self) -> list[int] | None:
        """Return each seat's estimate, or else its score so far, if the game can give either."""
        if self.compiled:
            return self.compiled.standings()
        game, spec = self.state.game, self.state.spec
        if not (spec.defines("estimate") or spec.defines("score")):
            return None
        measure = game.estimate if spec.defines("estimate") else game.score
        try:
            with self.state.zones.guard.read_only(SCORES):
                return [measure(seat) for seat in game.seats]
        except Exception:  # score() is allowed to fail on an unfinished game.
            return None


class Turn:
    """One seat's decision. Its `count` legal moves are known by index."""

    def __init__(self, game: BotGame, seat: Seat) -> None:
        self.game, self.seat, state = game, seat, game.state
        self.chance: RandomSource = FastRandom(FastRandom(game.bot_seed + len(state.moves)).next())
        self.forecast: list[float] | None = None  # each seat's prospects, by the latest search
        if game.compiled:
            self._rows = game.compiled.legal(seat)
            self.count = len(self._rows)
        else:
            try:
                self._moves = referee.legal_moves(state, seat)
            except Exception as error:
                raise referee.explain_fault(error, state.spec) from error
            self.count = len(self._moves)
        game.overhead_seconds += _LEGAL_MOVE_COST * self.count

    @cached_property
    def observation(self) -> Observation:
        return self.game.match.observe(self.seat)

    @property
    def verbs(self) -> set[MoveType]:
        if self.game.compiled:
            return {self.game.state.spec.move_types[verb] for verb in set(self._rows[:, 0])}
        return {move.type for move in self._moves}

    def move(self, index: int) -> Move:
        compiled = self.game.compiled
        if not compiled:
            return self._moves[index]
        move = compiled.move(self._rows[index].tolist())
        return with_labels(move, self._labelled_moves) if has_items(move) else move

    @cached_property
    def _labelled_moves(self) -> list[Move]:
        return referee.legal_moves(self.game.state, self.seat)

    @contextmanager
    def imagining(self) -> Iterator[None]:
        """Leave the block if the rules fail in a world that the seat had to make up."""
        try:
            yield
        except RulesError:
            if not has_stand_ins(self.observation):
                raise

    def rows(self, layout: MemoryLayout) -> Cells:
        """Return the legal moves as compiled rules list them."""
        if self.game.compiled:
            return self._rows
        return np.array([layout.row(move) for move in self._moves], np.int64)

    def search_problem(self, simulations: int) -> SearchProblem:
        """Return the decision as the seat sees it. It is valid until the next call."""
        self.game.overhead_seconds += _SEARCH_COST
        if self.game.compiled and self.game.compiled.can_imagine:
            return self.game.compiled.search_problem(self.seat, simulations, self.chance)
        return problem_from(self.observation, simulations, self.chance)

    def choose(self, player: Player, among: list[int] | None = None) -> int:
        """Return the move that this player makes."""
        moves = among or range(self.count)
        if player.script:
            return self.choose_by_script(self.game.script_of(self.seat, player.script), among)
        if len(moves) == 1 or player.is_random:
            return moves[self.chance.below(len(moves))]
        if player.effort:
            return self._choose_with_model(player, among)
        problem = self.search_problem(player.simulations)
        best = best_move(problem, moves, player.simulations)
        self.forecast = problem.forecast()
        self.game.seen_rivals |= seem_rivals(problem.evaluation)
        self.game.search_seconds += problem.seconds
        return best

    def simulate_forecast(self, index: int) -> None:
        """Fill in `forecast` from some plain simulations of a move, since a model leaves none."""
        problem = self.search_problem(_FORECAST_WORLDS)
        with self.imagining():
            problem.simulate([index], _FORECAST_WORLDS)
            self.forecast = problem.forecast()
        self.game.overhead_seconds += problem.seconds

    def play(self, index: int) -> None:
        move, game = self.move(index), self.game
        game.answers += answers_in(game.state, move, self.count)
        try:
            referee.submit(game.state, self.seat, move)
        except Exception as error:
            raise referee.explain_fault(error, game.state.spec) from error
        game.overhead_seconds += _MOVE_COST if game.compiled else _INTERPRETED_MOVE_COST

    def _choose_with_model(self, player: Player, among: list[int] | None) -> int:
        game = self.game
        model = player.model(game.variant)
        move, seconds = choose_move(
            model,
            self.observation,
            player.simulations,
            self.chance,
            looseness=player.looseness,
            among=set(map(self.move, among)) if among else None,
        )
        game.used_model = True
        game.seen_rivals |= model.scales.has_rivals
        game.overhead_seconds += _MODEL_COST + _MODEL_LEGAL_MOVE_COST * self.count
        game.overhead_seconds += _MODEL_SEARCH_COST * bool(player.simulations)
        game.search_seconds += seconds
        return self._index_of(move)

    def choose_by_script(self, bot: CustomBotPlayer, among: list[int] | None = None) -> int:
        """If some moves are forbidden, a script that can't do without them moves at random."""
        game, seen = self.game, self.game.match.observe(self.seat)
        game.overhead_seconds += _SCRIPT_COST + _MODEL_LEGAL_MOVE_COST * self.count
        parser = move_parser(game.state.spec, game.match.players).knowing(seen.moves)
        legal = set(seen.moves)
        if among:
            allowed = {self.move(index): index for index in among}
            seen.moves, seen.legal_moves = list(allowed), list(map(str, allowed))
            with suppress(KibitzError):
                if (move := parser.exact(bot.choose(seen))) in allowed:
                    return allowed[move]
            return among[self.chance.below(len(among))]
        for _ in range(limits.MOVES):
            text = bot.choose(seen)
            try:
                if has_dots(text) or (move := parser.exact(text)) not in legal:
                    move = game.match.read(self.seat, text)
            except IllegalMove as error:
                raise KibitzError(f"{bot.name} chose {quoted(text)}. {error}") from None
            if move is not None:
                return self._index_of(move) if move in legal else self._put_in_sample(move)
            seen = game.match.observe(self.seat)
        raise KibitzError(f"{bot.name} never finishes the move {quoted(text)}.")

    def _put_in_sample(self, move: Move) -> int:
        """A big move that was not drawn takes the place of one that was."""
        index = next(index for index in range(self.count) if self.move(index).type is move.type)
        if self.game.compiled:
            self._rows[index] = self.game.compiled.row(move)
        else:
            self._moves[index] = move
        return index

    def _index_of(self, move: Move) -> int:
        if not (compiled := self.game.compiled):
            return self._moves.index(move)
        return int((self._rows == compiled.row(move)).all(axis=1).argmax())
