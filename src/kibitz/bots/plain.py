"""Searching rules that can't be compiled: the same worlds, played out at random in CPython."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from kibitz.bots.halving import GAPS, MIX, TOTAL, Choice, Results
from kibitz.bots.mind import deal_world, list_slots
from kibitz.bots.playouts import DRAW
from kibitz.bots.worlds import new_worlds
from kibitz.compiler import cells as c
from kibitz.engine.cards import Card, card_order
from kibitz.engine.chance import Fast, Generator
from kibitz.engine.fields import Sight
from kibitz.engine.moves import Move
from kibitz.engine.observation import Observation
from kibitz.engine.referee import Referee
from kibitz.engine.seats import SEATS
from kibitz.engine.syntax import blame

_LONGEST = 200  # moves in a playout
_WORLD, _MOVE = 200e-6, 60e-6  # in seconds
_MARGIN_WEIGHT = 0.3  # of a reward; the rest is the share of the win


class PlainChoice(Choice):
    thrift = 25
    _usual_lead = 0

    def __init__(self, seen: Observation, chance: Generator) -> None:
        assert seen._question is not None
        assert seen.seat is not None
        self._seen, self._seat, self._rules = seen, SEATS[seen.seat], seen._listing.rules
        self.verbs = [move.verb for move in seen._moves]
        self.sealed = len(seen._question.seats) > 1
        self.chance = chance

    def move(self, number: int) -> Move:
        return self._seen._moves[number]

    def clauses(self, number: int) -> Sequence[Hashable]:
        return self.move(number).clauses

    def try_out(self, moves: Sequence[int], worlds: int, earlier: Results | None = None) -> Results:
        results = np.zeros((len(moves), GAPS + 1)) if earlier is None else earlier
        for _ in range(worlds):
            cards, seed = self._unknown_cards(), self.chance.next()
            rewards = np.array([self._play_out(cards, seed, self.move(move)) for move in moves])
            results[:, TOTAL] += rewards
            results[:, MIX] += rewards == rewards.max()
            results[:, GAPS] += (rewards - rewards[0]) ** 2
        return results

    def _unknown_cards(self) -> list[Card]:
        doubts = [could_be for place in self._seen._doubts for could_be in place]
        if not doubts:
            return []
        worlds, memory = new_worlds(0), np.zeros(c.STATE + len(doubts), np.int64)
        memory[c.FACES : c.COPIES] = range(c.COPIES - c.FACES)
        memory[c.PICKER] = self.chance.next() >> 1
        list_slots(worlds, [(c.STATE + n, False, could_be) for n, could_be in enumerate(doubts)])
        deal_world(memory, worlds)
        deck = list(self._rules.cards)
        return [deck[index] for index in memory[c.STATE :].tolist()]

    def _play_out(self, cards: Sequence[Card], seed: int, move: Move) -> float:
        picker = Fast(~seed)
        try:
            referee = self._world(cards, seed)
            referee.submit(self._seat, move)
            while not referee.result and len(referee.moves) < _LONGEST:
                legal = referee.legal(referee.to_act[0])
                referee.submit(referee.to_act[0], legal[picker.below(len(legal))])
        except Exception as error:
            raise blame(error, self._rules.file) from error
        self.seconds += _WORLD + _MOVE * len(referee.moves)
        result, mine = referee.result, self._seat
        if not result or not result.winners:
            drawn = result and len(set(result.scores)) == 1
            return DRAW / self._seen.players if drawn else 0.0
        scores, share = list(result.scores), (mine in result.winners) / len(result.winners)
        if scores[result.winners[0]] != max(scores):  # the score is not what wins
            return share
        lead = scores.pop(mine) - max(scores, default=0)
        self._usual_lead = self._usual_lead or abs(lead) + 1
        return share + _MARGIN_WEIGHT * (lead / (abs(lead) + self._usual_lead) / 2 + 0.5 - share)

    def _world(self, cards: Sequence[Card], seed: int) -> Referee:
        seen, seat, unknown = self._seen, self._seat, iter(cards)
        referee = Referee(self._rules, seen.players, seen._game.options, Fast(seed), ())
        for holder, known in zip(referee.layout.holders, seen._layout.holders, strict=True):
            holder._cards = [card or next(unknown) for card in known]
            if not holder._place.ordered:
                holder._cards.sort(key=card_order)
        for name, field in self._rules.fields.items():
            if field.sight is Sight.PUBLIC and not field.has_cards:
                setattr(referee.game, name, getattr(seen._game, name))
            elif field.sight is Sight.PRIVATE and not field.has_cards:
                getattr(referee.game, name)[seat] = getattr(seen._game, name)[seat]
        referee.game.guess(seat)
        referee.question = seen._question
        return referee
