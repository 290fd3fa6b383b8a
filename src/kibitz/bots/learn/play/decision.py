"""Choosing a move with a learnt model.

Each move gets a random head start, such that the policy alone would be sampled exactly. The most
promising moves are then simulated by sequential halving. What the simulations find corrects the
policy as far as it stands out from their noise and bias, so that a bluff which the policy has
balanced stays balanced, and a plain mistake is put right.

A board game with no secrets and no chance has a search of its own, in `exact_tree`.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.model import Model, balance, sharpness
from kibitz.bots.learn.network import Floats
from kibitz.bots.learn.play.thinker import Thinker, thinker_for
from kibitz.bots.search.choose import hidden_legality_error, problem_from
from kibitz.bots.search.doubtful_worlds import cannot_imagine, has_stand_ins
from kibitz.bots.search.halving import HEURISTIC_TOTAL
from kibitz.bots.search.searcher import CompiledProblem
from kibitz.compiler.machine import Cells
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.errors import RulesError
from kibitz.engine.model.moves import Move
from kibitz.engine.play.observation import Observation

_SIMULATION_WORK = 20_000  # A budget is given in simulations of about this much work.
_SIMULATIONS_A_MOVE = 5  # A small budget tries only as many moves as can have this many each.
_MOST_MOVES, _MOST_OPEN_MOVES = 16, 64
_BIAS, _GUESSED_BIAS, _SOLVED_BIAS = 2.0, 50.0, 80.0  # in temperatures
_SOLVED = 750_000  # games
_DOUBT, _OPEN_DOUBT = 0.02, 0.2  # in standard deviations of the result
_CLEAR = 3.0  # A move is dropped once it is this many standard errors behind.
# With this many simulations or more, plain search of a game's `estimate` gives a second opinion.
_SECOND_OPINION_FROM, _SECOND_OPINION_WEIGHT = 1_000, 0.5
_HINTED = 4


class Choice(NamedTuple):
    move: Move
    seconds: float  # the time that it took, by a cost model that is the same on any machine


class Appraisal(NamedTuple):
    move: Move
    outlook: float  # the seat's chance of winning, or its score in a game for points
    error: float  # the standard error of its gap from the first move's


def choose_move(
    model: Model,
    observation: Observation,
    simulations: int,
    chance: RandomSource,
    *,
    looseness: float = 1.0,
    among: Collection[Move] | None = None,
) -> Choice:
    """A `looseness` above 1 makes a bot more willing to make a move that is a little worse.

    Where its imagined worlds can't be trusted, it goes by the policy alone.
    """
    for budget in (0,) if cannot_imagine(observation) else (simulations, 0):
        try:
            return _choose(model, observation, budget, chance, looseness, among)
        except RulesError:
            if not has_stand_ins(observation):
                raise
    moves = [move for move in observation.moves if among is None or move in among]
    return Choice(moves[chance.below(len(moves))], 0)


def _choose(
    model: Model,
    observation: Observation,
    simulations: int,
    chance: RandomSource,
    looseness: float,
    among: Collection[Move] | None,
) -> Choice:
    thinker, work = thinker_for(model, observation), simulations * _SIMULATION_WORK
    rows, logits = _observe(thinker, observation, chance, work)
    if among is not None:
        allowed = [
            index for index, row in enumerate(rows.tolist()) if thinker.machine.move(row) in among
        ]
        rows, logits = rows[allowed], logits[allowed]
    assert observation.view.decision is not None
    is_sealed = len(observation.view.decision.seats) > 1
    has_tree = model.tables.is_open and not is_sealed
    noise = 1 / sharpness(model, is_sealed=is_sealed) + looseness - 1
    uniform = ((np.random.PCG64(chance.next()).random_raw(len(rows)) >> 12) + 0.5) * 2.0**-52
    head_starts = -np.log(-np.log(uniform)) * noise  # Gumbel noise
    if model.tables.is_exact and work and looseness == 1 and not is_sealed:
        row = thinker.best_move(rows, logits + head_starts, work)
        return Choice(_legal_move(thinker, row, observation), thinker.work_done * 1e-9)
    most = min(simulations // _SIMULATIONS_A_MOVE, _MOST_OPEN_MOVES if has_tree else _MOST_MOVES)
    tried = np.argsort(-(logits + head_starts), kind="stable")[: max(most, 2) if work else 1]
    bonuses = head_starts[tried] * model.temperature
    if model.tables.has_estimate and simulations >= _SECOND_OPINION_FROM and len(tried) > 1:
        estimated = _estimated(observation, rows[tried], simulations, chance)
        bonuses += _SECOND_OPINION_WEIGHT * estimated / model.scales.result_spread
    bias = _bias(model, is_sealed=is_sealed, has_tree=has_tree)
    best = _halve(thinker, rows[tried], logits[tried], bonuses, work, bias, has_tree=has_tree)
    move = _legal_move(thinker, rows[tried[best]], observation)
    return Choice(move, thinker.work_done * 1e-9)


def appraise_moves(
    model: Model, observation: Observation, simulations: int, chance: RandomSource
) -> list[Appraisal]:
    """The best few moves, best first, or none if the bot's imagined worlds can't be trusted."""
    try:
        return (
            []
            if cannot_imagine(observation)
            else _appraise(model, observation, simulations, chance)
        )
    except RulesError:
        if not has_stand_ins(observation):
            raise
        return []


def _appraise(
    model: Model, observation: Observation, simulations: int, chance: RandomSource
) -> list[Appraisal]:
    """Each move is simulated in the same worlds."""
    thinker, work = thinker_for(model, observation), simulations * _SIMULATION_WORK
    rows, logits = _observe(thinker, observation, chance, work)
    tried = np.argsort(-logits, kind="stable")[:_MOST_OPEN_MOVES]
    while True:
        is_last = len(tried) <= _HINTED
        results = thinker.simulate(rows[tried], work // (2 if is_last else 8))
        ranks = np.argsort(-results.mean(axis=0), kind="stable")
        if is_last:
            break
        tried = tried[ranks[: max(len(tried) // 2, _HINTED)]]
    outlooks = model.outlook(results[:, ranks].mean(axis=0))
    errors = _standard_errors(results[:, ranks], 0) * model.outlook_scale
    moves = (_legal_move(thinker, row, observation) for row in rows[tried[ranks]])
    return list(map(Appraisal, moves, outlooks.tolist(), errors.tolist()))


def _estimated(
    observation: Observation, rows: Cells, simulations: int, chance: RandomSource
) -> Floats:
    """What plain search makes of these moves. An `estimate` may know what self-play has missed."""
    problem = problem_from(observation, simulations, chance)
    assert isinstance(problem, CompiledProblem)
    numbers = {row.tobytes(): number for number, row in enumerate(problem.rows)}
    worlds = simulations // len(rows)
    results = problem.simulate([numbers[row.tobytes()] for row in rows], worlds)
    return results[:, HEURISTIC_TOTAL] / worlds


def _bias(model: Model, *, is_sealed: bool, has_tree: bool) -> float:
    """The size of a surprise that is half believed.

    Search finds the best reply to the bot's own policy, and that upsets a balance of bluffs. So it
    mends only gross errors in a game that is short enough to solve, and where rivals take turns to
    act on secrets that have to be guessed.
    """
    solved = min(model.games / _SOLVED, 1) * balance(model, has_tree=has_tree)
    is_bluffing = model.tables.has_guess and model.scales.has_rivals and not is_sealed
    least = _GUESSED_BIAS if is_bluffing else _BIAS
    return (least + _SOLVED_BIAS * solved**3) * model.temperature


def _observe(
    thinker: Thinker, observation: Observation, chance: RandomSource, work: int
) -> tuple[Cells, Floats]:
    rows, logits = thinker.observe(observation, chance, work)
    if len(rows) != len(observation.moves):
        raise hidden_legality_error(observation.view.spec)
    return rows, logits


def _legal_move(thinker: Thinker, row: Cells, observation: Observation) -> Move:
    move = thinker.machine.move(row.tolist())
    if move not in observation.moves:
        raise hidden_legality_error(observation.view.spec)
    return observation.moves[observation.moves.index(move)]  # An option has its name there.


def _halve(
    thinker: Thinker,
    rows: Cells,
    logits: Floats,
    bonuses: Floats,
    work: int,
    bias: float,
    *,
    has_tree: bool,
) -> int:
    """Return the index of the best move. A tree improves as it grows, so its early results fade."""
    temperature, left = thinker.model.temperature, np.arange(len(rows))
    doubt = _OPEN_DOUBT if has_tree else _DOUBT
    results = np.zeros((0, len(rows)))
    rounds = math.ceil(math.log2(len(rows))) + 1
    while len(left) > 1:
        latest = thinker.simulate(rows[left], max(work - thinker.work_done, 0) // rounds)
        results = np.concatenate([results[len(results) // 2 * has_tree :], latest])
        merits = _corrected(logits[left] * temperature, results, doubt, bias)
        merits += bonuses[left]
        ranks, rounds = np.argsort(-merits, kind="stable"), rounds - 1
        kept = ranks[: 2 ** (rounds - 1) if rounds and thinker.work_done < work else 1]
        if not has_tree:
            behind = merits[kept[0]] - merits[kept]
            kept = kept[behind <= _CLEAR * _standard_errors(results, kept[0], 0.3)[kept]]
        left, results = left[kept], results[:, kept]
    return int(left[0])


def _corrected(expected: Floats, results: Floats, doubt: float, bias: float) -> Floats:
    """Each move's worth beside the policy's favourite, between the expected and the simulated.

    `doubt` is how far the policy is usually out. It is taken to be further out if the surprises, of
    this move or of all together, are more than noise could explain.
    """
    favourite = int(np.argmax(expected))
    gaps, expected = results - results[:, [favourite]], expected - expected[favourite]
    surprise = gaps.mean(axis=0) - expected
    noise = _standard_errors(results, favourite, float((gaps**2).mean())) ** 2
    usual = max(doubt**2, float((surprise**2 - _CLEAR * noise).mean()))
    signal = np.maximum(usual, surprise**2 - _CLEAR**2 * noise)
    believed = signal / (signal + noise) * surprise**2 / (surprise**2 + bias**2)
    corrected: Floats = expected + believed * surprise
    return corrected


def _standard_errors(results: Floats, move: int, doubt: float = 0.0) -> Floats:
    """Of each move's gap from this one. `doubt` is a variance that counts as one more world."""
    worlds = len(results)
    errors: Floats = np.sqrt(((results - results[:, [move]]).var(axis=0) + doubt / worlds) / worlds)
    return errors
