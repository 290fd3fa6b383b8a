"""Searching rules that can't be compiled: the same worlds, played out at random in CPython."""

from __future__ import annotations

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
    GUIDE_TOTAL,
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

_MAX_PLAYOUT = 200  # moves in a playout
_WORLD_SECONDS, _MOVE_SECONDS = 200e-6, 60e-6  # in seconds


class InterpretedProblem(SearchProblem):
    thrift = 25

    def __init__(self, seen: Observation, chance: RandomSource) -> None:
        assert seen.view.decision is not None
        assert seen.seat is not None
        self._seen, self._seat, self._rules = seen, SEATS[seen.seat], seen.view.spec
        self.verbs = [move.verb for move in seen.moves]
        self.sealed = len(seen.view.decision.seats) > 1
        self.chance = chance
        self.appraisal = new_evaluation(self._rules)
        self._can_score = True

    def move(self, number: int) -> Move:
        return self._seen.moves[number]

    def clauses(self, number: int) -> Sequence[Hashable]:
        return self.move(number).clauses

    def try_out(self, moves: Sequence[int], worlds: int, earlier: Results | None = None) -> Results:
        results = np.zeros((len(moves), WORLDS + 1)) if earlier is None else earlier
        appraisal, seat = self.appraisal, self._seat
        for _ in range(worlds):
            cards, seed = self._unknown_cards(), self.chance.next()
            playouts = [self._play_out(cards, seed, self.move(move)) for move in moves]
            rescale(appraisal, self._seen.players)
            guides = np.zeros(len(moves))
            for index, (early, last) in enumerate(playouts):
                guides[index] = self._guide(early, last)
                add_reward(results, index, appraisal.rewards[seat], appraisal.doubts[seat])
            results[:, GUIDE_TOTAL] += guides
            results[:, MIX] += guides == guides.max()
            results[:, GAP_SQUARES] += (guides - guides[0]) ** 2
        return results

    def _guide(self, early: Any, last: Any) -> float:
        """The seat's guide for a playout. The appraisal is left as that of its last position."""
        appraisal, seat = self.appraisal, self._seat
        if early is None:
            evaluate(last, appraisal)
            return discount_by_length(last, appraisal, appraisal.guides[seat], last[c.MOVES_MADE])
        evaluate(early, appraisal)
        before = appraisal.guides[seat]
        evaluate(last, appraisal)
        return blend_with_early(last, appraisal, appraisal.guides[seat], before)

    def _unknown_cards(self) -> list[Card]:
        doubts = [could_be for place in self._seen.view.doubts for could_be in place]
        if not doubts:
            return []
        worlds, memory = new_worlds(0), np.zeros(c.STATE + len(doubts), np.int64)
        memory[c.CARD_OF_BIT : c.COPIES] = range(c.COPIES - c.CARD_OF_BIT)
        memory[c.MOVE_RNG] = self.chance.next() >> 1
        list_slots(worlds, [(c.STATE + n, False, could_be) for n, could_be in enumerate(doubts)])
        deal_world(memory, worlds)
        deck = list(self._rules.cards)
        return [deck[index] for index in memory[c.STATE :].tolist()]

    def _play_out(self, cards: Sequence[Card], seed: int, move: Move) -> tuple[Any, Any]:
        """The position just after the move, if the game has an estimate, and the last position."""
        picker, early = FastRandom(~seed), None
        try:
            state = State.filled_in(self._seen.view, cards, FastRandom(seed))
            decision = state.decision_number
            referee.submit(state, self._seat, move)
            while True:
                applied = state.result or state.decision_number != decision
                if applied and early is None and self.appraisal.has_estimate:
                    early = self._noted(state)
                if state.result or len(state.moves) >= _MAX_PLAYOUT:
                    break
                legal = referee.legal_moves(state, state.to_act[0])
                referee.submit(state, state.to_act[0], legal[picker.below(len(legal))])
            last = self._noted(state)
        except Exception as error:
            raise blame(error, self._rules.file) from error
        self.seconds += _WORLD_SECONDS + _MOVE_SECONDS * len(state.moves)
        return early, last

    def _noted(self, state: State) -> Any:
        """Show the appraisal a position, as the cells that a compiled game would have."""
        result = state.result
        cells: Any = dict.fromkeys(range(c.STATE, c.HEADER_END), 0)
        cells[c.PLAYERS], cells[c.MOVES_MADE] = self._seen.players, len(state.moves)
        if result:
            cells[c.OVER], cells[c.WINNERS] = 1, sum(1 << seat for seat in result.winners)
        final = is_final(cells, self.appraisal)
        standings = result.scores if result and final else self._standings(state)
        cells.update(enumerate(standings, c.SCORES))
        record_position(cells, self.appraisal)
        return cells

    def _standings(self, state: State) -> list[int]:
        """Each seat's estimate, or else its score so far; none if the game has neither."""
        game = state.game
        with state.zones.guard.read_only(SCORES):
            if self.appraisal.has_estimate:
                return [game.estimate(seat) for seat in game.seats]
            try:
                return [game.score(seat) for seat in game.seats] if self._can_score else []
            except Exception as error:  # score() is entitled to fail on an unfinished game
                self._can_score = not isinstance(error, BudgetExceeded)
        return []
