"""Searching a move that is too big to list: the best of a sample, improved a change at a time."""

import copy
from collections.abc import Iterator, Sequence

import numpy as np

from kibitz.bots.search.choose import problem_from
from kibitz.bots.search.halving import best_move
from kibitz.bots.search.interpreted_search import unknown_cards
from kibitz.bots.search.searcher import CompiledProblem, searcher_for
from kibitz.engine.components.cards import Cards
from kibitz.engine.components.chance import FastRandom, RandomSource
from kibitz.engine.components.seats import SEATS
from kibitz.engine.components.subsets import Subsets
from kibitz.engine.guards.write_guard import CHECKS
from kibitz.engine.model.big_moves import Candidates
from kibitz.engine.model.moves import Move
from kibitz.engine.model.parts import Values
from kibitz.engine.play import referee
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.state import State

_MOST_ROUNDS, _SIMULATIONS_A_ROUND = 16, 32  # A round has at least this many simulations.
_MOST_NEIGHBOURS = 64


def best_among(
    seen: Observation, moves: Sequence[Move], simulations: int, chance: RandomSource
) -> Move:
    """Plain search of these legal moves, which need not be in the observation's sample."""
    narrowed = copy.copy(seen)
    narrowed.moves = list(moves)
    problem = problem_from(narrowed, simulations, chance)
    if isinstance(problem, CompiledProblem):
        layout = searcher_for(seen.view.spec, seen.players, seen.view.game.options).machine.layout
        problem.rows = np.array([layout.row(move) for move in moves], np.int64)
        problem.move_types = [move.type for move in moves]
    return moves[best_move(problem, range(len(moves)), simulations)]


def improved(seen: Observation, move: Move, simulations: int, chance: RandomSource) -> Move:
    """Change one part or one card in each round, for as long as that seems to do better."""
    assert seen.seat is not None
    rounds = min(simulations // _SIMULATIONS_A_ROUND, _MOST_ROUNDS)
    world = State.filled_in(seen.view, unknown_cards(seen, chance), FastRandom(chance.next()))
    candidates, tried = Candidates(move.type, world.game, SEATS[seen.seat]), {move.values}
    for _ in range(rounds):
        try:
            with world.zones.guard.read_only(CHECKS):
                near = _legal_neighbours(candidates, move.values, tried, chance)
        except Exception as error:
            raise referee.explain_fault(error, seen.view.spec) from error
        moves = [move, *(Move(move.type, values) for values in near)]
        before, move = move, best_among(seen, moves, max(simulations // rounds, len(moves)), chance)
        if move == before:
            break
        tried.add(move.values)
    return move


def _legal_neighbours(
    candidates: Candidates, values: Values, tried: set[Values], chance: RandomSource
) -> list[Values]:
    """Cards are swapped only as far as there is room after the smaller changes."""
    found: list[Values] = []
    for swaps in (False, True):
        near = [one for one in _changes(candidates, values, swaps=swaps) if one not in tried]
        chance.shuffle(near)
        for one in near:
            in_range = (one[at] in candidates.range_after(one[:at]) for at in range(len(one)))
            if len(found) < _MOST_NEIGHBOURS and all(in_range) and candidates.is_legal(one):
                found.append(one)
    return found


def _changes(candidates: Candidates, values: Values, *, swaps: bool) -> Iterator[Values]:
    for at, value in enumerate(values):
        offered = candidates.range_after(values[:at])
        if isinstance(offered, Subsets):
            fewer = [value - Cards([card]) for card in dict.fromkeys(value)]
            spare = [Cards([card]) for card in dict.fromkeys(offered.pool - value)]
            more = [rest + card for rest in (fewer if swaps else [value]) for card in spare]
            others = more if swaps else fewer + more
        elif isinstance(value, Cards):
            others = [one for one in offered if len((one - value) + (value - one)) == 1 + swaps]
        else:
            others = [] if swaps else list(offered)
        yield from ((*values[:at], other, *values[at + 1 :]) for other in others)
