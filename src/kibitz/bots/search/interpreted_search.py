"""Searching rules that can't be compiled. Each world is played out at random in CPython."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from kibitz.bots.search.determinise import new_worlds
from kibitz.bots.search.evaluation import (
    blend_with_early,
    discount_by_length,
    evaluate,
    is_final,
    new_evaluation,
    record_position,
    rescale,
)
from kibitz.bots.search.halving import (
    GAP_SQUARES,
    HEURISTIC_TOTAL,
    MIX,
    WORLDS,
    Results,
    SearchProblem,
    add_reward,
)
from kibitz.bots.search.searcher import deal_world, list_slots
from kibitz.compiler import cells as c
from kibitz.engine.analysis.source import blame
from kibitz.engine.components.cards import Card
from kibitz.engine.components.chance import FastRandom, RandomSource
from kibitz.engine.components.seats import SEATS
from kibitz.engine.guards.budget import BudgetExceeded
from kibitz.engine.guards.write_guard import SCORES
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.state import State

_MAX_PLAYOUT = 200  # moves
_ALLIES = "allies"  # the key under which a position's teams are kept beside its cells
_WORLD_SECONDS, _MOVE_SECONDS = 200e-6, 60e-6


class InterpretedProblem(SearchProblem):
    cost_factor = 25

    def __init__(self, observation: Observation, chance: RandomSource) -> None:
        assert observation.view.decision is not None
        assert observation.seat is not None
        self._observation = observation
        self._seat = SEATS[observation.seat]
        self._spec = observation.view.spec
        self.move_types = [move.type for move in observation.moves]
        self.sealed = len(observation.view.decision.seats) > 1
        self.chance = chance
        self.evaluation = new_evaluation(self._spec)
        self._can_score = True

    def move(self, number: int) -> Move:
        return self._observation.moves[number]

    def clauses(self, number: int) -> Sequence[Hashable]:
        return self.move(number).clauses

    def simulate(
        self, moves: Sequence[int], worlds: int, earlier: Results | None = None
    ) -> Results:
        results = np.zeros((len(moves), WORLDS + 1)) if earlier is None else earlier
        evaluation, seat = self.evaluation, self._seat
        for _ in range(worlds):
            cards, seed = unknown_cards(self._observation, self.chance), self.chance.next()
            playouts = [self._play_out(cards, seed, self.move(move)) for move in moves]
            rescale(evaluation, self._observation.players)
            heuristics = np.zeros(len(moves))
            for index, (early, last) in enumerate(playouts):
                heuristics[index] = self._heuristic(early, last)
                add_reward(results, index, evaluation.rewards[seat], evaluation.variances[seat])
            results[:, HEURISTIC_TOTAL] += heuristics
            results[:, MIX] += heuristics == heuristics.max()
            results[:, GAP_SQUARES] += (heuristics - heuristics[0]) ** 2
        return results

    def _heuristic(self, early: Any, last: Any) -> float:
        """The seat's heuristic for a playout. This leaves the evaluation at the last position."""
        evaluation, seat = self.evaluation, self._seat
        if early is None:
            self._evaluate(last)
            return discount_by_length(
                last, evaluation, evaluation.heuristics[seat], last[c.MOVES_MADE]
            )
        self._evaluate(early)
        before = evaluation.heuristics[seat]
        self._evaluate(last)
        return blend_with_early(last, evaluation, evaluation.heuristics[seat], before)

    def _evaluate(self, cells: Any) -> None:
        self._use_teams(cells)
        evaluate(cells, self.evaluation)

    def _use_teams(self, cells: Any) -> None:
        if self.evaluation.has_teams:
            self.evaluation.allies[: cells[c.PLAYERS]] = cells[_ALLIES]

    def _play_out(self, cards: Sequence[Card], seed: int, move: Move) -> tuple[Any, Any]:
        """Return the position after the move, if the game has an estimate, and the last one."""
        picker, early = FastRandom(~seed), None
        try:
            state = State.filled_in(self._observation.view, cards, FastRandom(seed))
            decision = state.decision_number
            referee.submit(state, self._seat, move)
            while True:
                applied = state.result or state.decision_number != decision
                if applied and early is None and self.evaluation.has_estimate:
                    early = self._record(state)
                if state.result or len(state.moves) >= _MAX_PLAYOUT:
                    break
                legal = referee.legal_moves(state, state.to_act[0])
                referee.submit(state, state.to_act[0], legal[picker.below(len(legal))])
            last = self._record(state)
        except Exception as error:
            raise blame(error, self._spec.file) from error
        self.seconds += _WORLD_SECONDS + _MOVE_SECONDS * len(state.moves)
        return early, last

    def _record(self, state: State) -> Any:
        """Record a position in the evaluation, and return it as a compiled game's cells."""
        result = state.result
        cells: Any = dict.fromkeys(range(c.STATE, c.HEADER_END), 0)
        cells[c.PLAYERS], cells[c.MOVES_MADE] = self._observation.players, len(state.moves)
        if result:
            cells[c.OVER], cells[c.WINNERS] = 1, sum(1 << seat for seat in result.winners)
        final = is_final(cells, self.evaluation)
        standings = result.scores if result and final else self._standings(state)
        cells.update(enumerate(standings, c.SCORES))
        if self.evaluation.has_teams:
            cells[_ALLIES] = [sum(1 << ally for ally in team) for team in referee.allies(state)]
        self._use_teams(cells)
        record_position(cells, self.evaluation)
        return cells

    def _standings(self, state: State) -> list[int]:
        """Each seat's estimate, or else its score so far. It is empty if the game has neither."""
        game = state.game
        with state.zones.guard.read_only(SCORES):
            if self.evaluation.has_estimate:
                return [game.estimate(seat) for seat in game.seats]
            try:
                return [game.score(seat) for seat in game.seats] if self._can_score else []
            except Exception as error:  # score() is allowed to fail on an unfinished game.
                self._can_score = not isinstance(error, BudgetExceeded)
        return []


def unknown_cards(observation: Observation, chance: RandomSource) -> list[Card]:
    """Draw a card for each place where the seat does not know the card."""
    doubts = [could_be for zone in observation.view.doubts for could_be in zone]
    if not doubts:
        return []
    deck = list(observation.view.spec.cards)
    worlds = new_worlds(0, -(-len(deck) // 64))
    memory = np.zeros(c.STATE + len(doubts), np.int64)
    memory[c.CARD_OF_BIT : c.CARD_OF_BIT + len(deck)] = range(len(deck))
    memory[c.MOVE_RNG] = chance.next() >> 1
    list_slots(worlds, [(c.STATE + n, False, could_be) for n, could_be in enumerate(doubts)])
    deal_world(memory, worlds)
    return [deck[index] for index in memory[c.STATE :].tolist()]
