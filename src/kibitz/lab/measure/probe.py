"""Tests whether a choice matters, by the same kind of simulation that the bot itself makes.

A few moves are ranked in some imagined worlds, and the best is tested against the worst in others.
"""

import math

from kibitz.bots.learn.play.thinker import thinker_for
from kibitz.bots.search.halving import GAP_SQUARES, HEURISTIC_TOTAL
from kibitz.lab.run.bot_game import Turn
from kibitz.lab.run.player import Player

_PROBED_MOVES, _FEWEST_WORLDS = 8, 48
_SMALLEST_GAP = 0.02
_SMALLEST_LEARNT_GAP = 0.04  # A model's values are in standard deviations of the result.
_LEARNT_WORK = 1_000_000  # for the ranking, and again for the test


def choice_matters(turn: Turn, player: Player) -> bool:
    moves = list(range(turn.count))
    turn.chance.shuffle(moves)
    del moves[_PROBED_MOVES:]
    if player.effort:
        return _matters_to_model(turn, moves, player)
    return _matters_to_search(turn, moves, max(player.simulations // 2, _FEWEST_WORLDS))


def _matters_to_search(turn: Turn, moves: list[int], worlds: int) -> bool:
    problem = turn.search_problem(4 * worlds)
    worlds = max(worlds // problem.cost_factor, 8)
    ranked = (
        problem.simulate(moves, worlds // 6)[:, HEURISTIC_TOTAL].argsort(kind="stable").tolist()
    )
    best, worst = problem.simulate([moves[ranked[-1]], moves[ranked[0]]], worlds).tolist()
    turn.game.search_seconds += problem.seconds
    gap = (best[HEURISTIC_TOTAL] - worst[HEURISTIC_TOTAL]) / worlds
    error = math.sqrt(max(worst[GAP_SQUARES] / worlds - gap**2, 0) / (worlds - 1))
    return bool(abs(gap) > max(2 * error, _SMALLEST_GAP))


def _matters_to_model(turn: Turn, moves: list[int], player: Player) -> bool:
    thinker = thinker_for(player.model(turn.game.variant), turn.observation)
    rows = thinker.observe(turn.observation, turn.chance, 0)[0][moves]
    ranked = thinker.simulate(rows, _LEARNT_WORK).mean(axis=0).argsort(kind="stable")
    gaps: list[float] = []
    while len(gaps) < _FEWEST_WORLDS // 6:  # A slow game would otherwise get only a world or two.
        results = thinker.simulate(rows[ranked[[-1, 0]]], _LEARNT_WORK)
        gaps += (results[:, 0] - results[:, 1]).tolist()
    turn.game.search_seconds += thinker.work_done * 1e-9
    gap = math.fsum(gaps) / len(gaps)
    variance = math.fsum((each - gap) ** 2 for each in gaps) / (len(gaps) - 1)
    return abs(gap) > max(2 * math.sqrt(variance / len(gaps)), _SMALLEST_LEARNT_GAP)
