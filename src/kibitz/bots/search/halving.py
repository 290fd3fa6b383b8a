"""Sequential halving: simulate the moves, drop the worse half, and repeat until one is left."""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.search.evaluation import Evaluation
from kibitz.compiler.backend.kernels import inlined
from kibitz.engine import limits
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.errors import RulesError
from kibitz.engine.model.moves import Move, MoveType

Results = NDArray[np.float64]

# Results have a row for each move. The columns are the sum of its heuristics; how often a mixed
# strategy would have played it; the sum of squared differences between its heuristics and the first
# move's; its mean reward; the sum of squared differences between its rewards and that mean; and the
# number of worlds that it was tried in.
HEURISTIC_TOTAL, MIX, GAP_SQUARES, REWARD, REWARD_SQUARES, WORLDS = range(6)

_SEALED_FINALISTS = 4  # how many sealed moves are kept to the end
_CLOSE = 0.4  # A sealed move may be played if it is within this many standard errors of the best.
# No heuristic can save a move that is this many standard errors below the best reward.
_CLEAR = 1.5
_RANDOM_KEYS = np.frombuffer(hashlib.shake_128(b"lots").digest(16 * limits.CHOICES), "<i8")


class SearchProblem(ABC):
    """One seat's decision, and a way to simulate each of its moves. Moves are known by number."""

    move_types: Sequence[MoveType]  # of each move
    sealed: bool
    chance: RandomSource
    seconds = 0.0  # the time spent so far, by a cost model that is the same on any machine
    evaluation: Evaluation
    has_stand_ins = False  # See `doubtful_worlds`.
    cost_factor = 1  # The budget is divided by this where simulations are slow.

    @abstractmethod
    def move(self, number: int) -> Move: ...

    @abstractmethod
    def clauses(self, number: int) -> Sequence[Hashable]:
        """A key for each of the move's clauses, which is equal for equal clauses."""

    @abstractmethod
    def simulate(
        self, moves: Sequence[int], worlds: int, earlier: Results | None = None
    ) -> Results:
        """Play each move in the same worlds, adding to any earlier results."""

    def one_ply_scores(self, moves: Sequence[int]) -> list[tuple[float, int]]:
        """How good each move looks just after it is made, in one world. By default they tie."""
        return [(0, 0)] * len(moves)

    def forecast(self) -> list[float] | None:
        """Each seat's mean reward in the simulations so far, if they ran to the end."""
        return None


@inlined
def add_reward(results: Results, move: int, reward: float, variance: float) -> None:
    """Count one more world for a move. A reward that is only a forecast has a variance."""
    results[move, WORLDS] += 1
    delta = reward - results[move, REWARD]
    results[move, REWARD] += delta / results[move, WORLDS]
    results[move, REWARD_SQUARES] += delta * (reward - results[move, REWARD]) + variance


def best_move(problem: SearchProblem, moves: Sequence[int], simulations: int) -> int:
    """If the rules fail in a world that the bot had to make up, any move will do."""
    try:
        return _best_by_steps(problem, moves, simulations)
    except RulesError:
        if not problem.has_stand_ins:
            raise
        return moves[problem.chance.below(len(moves))]


def _best_by_steps(problem: SearchProblem, moves: Sequence[int], simulations: int) -> int:
    """A move of several steps is chosen one step at a time.

    The cost is then the sum of the steps' choices, and not their product.
    """
    if len(moves) == 1:
        return moves[0]
    simulations = max(simulations // problem.cost_factor, min(simulations, len(moves)))
    if not any(verb.clauses[1:] for verb in set(problem.move_types)):
        return _sequential_halving(problem, moves, simulations)
    clauses = {move: problem.clauses(move) for move in moves}
    steps = range(max(map(len, clauses.values())))
    widths = [
        len({move_clauses[step] for move_clauses in clauses.values() if move_clauses[step:]})
        for step in steps
    ]
    best = moves[problem.chance.below(len(moves))]
    for step in steps:
        kept = clauses[best]
        candidates = [
            move
            for move, move_clauses in clauses.items()
            if len(move_clauses) != len(kept)
            or (move_clauses[:step] == kept[:step] and move_clauses[step + 1 :] == kept[step + 1 :])
        ]
        best = _sequential_halving(problem, candidates, simulations * widths[step] // sum(widths))
    return best


def _sequential_halving(problem: SearchProblem, moves: Sequence[int], budget: int) -> int:
    # Shuffle the moves, so that neither a tie nor a budget too small for all of them favours any.
    start = problem.chance.below(len(_RANDOM_KEYS) - len(moves))
    order = _RANDOM_KEYS[start : start + len(moves)].argsort()
    moves = [moves[index] for index in map(int, order.tolist())]
    if budget < len(moves):  # Try one move of each verb first, so that a weak bot overlooks none.
        first_of_verb = {problem.move_types[move]: move for move in reversed(moves)}
        moves = sorted(moves, key=lambda move: first_of_verb[problem.move_types[move]] != move)[
            : max(budget, 1)
        ]
    fewest, results = _SEALED_FINALISTS if problem.sealed else 2, None
    while len(moves) > 1:
        rounds = 1 + max(math.ceil(math.log2(len(moves) / fewest)), 0)
        worlds = max(budget // (rounds * len(moves)), 1)
        results = problem.simulate(moves, worlds, results)
        budget -= worlds * len(moves)
        if problem.sealed and rounds == 1:
            return moves[_sample_mixed_strategy(results, problem.chance)]
        left = min(max((len(moves) + 1) // 2, fewest), budget) if rounds > 1 else 1
        ranked = _survivors(results, max(left, 1))
        moves, results = [moves[index] for index in ranked], results[ranked]
        results[:, MIX] = 0
    return moves[0]


def _shortfalls(results: Results) -> list[float]:
    """How far each move's reward is below the best, or 0 if chance could account for the gap.

    The test uses the smaller variance of the two. So a move that has won every world is never
    passed over for one that has lost any, and one that has never won gives way to a long shot.
    """
    rewards, squares, worlds = results[:, REWARD : WORLDS + 1].T.tolist()
    best = max(rewards)
    best_squares, reach = squares[rewards.index(best)], _CLEAR * math.sqrt(2) / worlds[0]
    return [
        best - reward
        if best - reward > reach * math.sqrt(min(own_squares, best_squares)) + 1e-9
        else 0
        for reward, own_squares in zip(rewards, squares, strict=True)
    ]


def _survivors(results: Results, count: int) -> list[int]:
    """The best moves, by reward where that is clear and otherwise by heuristic.

    Among moves that have always had the same reward, a few more worlds may yet show a risk or a
    chance. A safe win or a long shot tends to have the worst margin, so that move is kept too.
    """
    keys = list(zip(_shortfalls(results), (-results[:, HEURISTIC_TOTAL]).tolist(), strict=True))
    ranked = sorted(range(len(keys)), key=keys.__getitem__)
    if count > 1 and results[0, WORLDS] > 1 and not results[ranked[0], REWARD_SQUARES]:
        level = [move for move in ranked if not (keys[move][0] or results[move, REWARD_SQUARES])]
        if level[-1] not in ranked[:count]:
            ranked[count - 1] = level[-1]
    return ranked[:count]


def _sample_mixed_strategy(results: Results, chance: RandomSource) -> int:
    """Draw among the moves that are about as good as the best, since a fixed one is exploitable."""
    totals, mix, gaps = results[:, : GAP_SQUARES + 1].T.tolist()
    totals = [-math.inf if s else t for s, t in zip(_shortfalls(results), totals, strict=True)]
    floor = max(totals) - _CLOSE * math.sqrt(sum(gaps) / len(gaps))
    weights: list[float] = [w * (total >= floor) for w, total in zip(mix, totals, strict=True)]
    remaining = chance.next() / 2**64 * sum(weights)
    for index, weight in enumerate(weights):
        remaining -= weight
        if remaining < 0:
            return index
    return totals.index(max(totals))
