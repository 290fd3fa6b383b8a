"""Choosing a move by search, from an observation."""

from kibitz.bots.search.doubtful_worlds import has_stand_ins
from kibitz.bots.search.halving import SearchProblem, best_move
from kibitz.bots.search.interpreted_search import InterpretedProblem
from kibitz.bots.search.searcher import CompiledProblem, search_kernel, searcher_for
from kibitz.compiler.backend import interpreter
from kibitz.compiler.backend.toolchain import why_unavailable
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.analysis.source import blame
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.errors import RulesError
from kibitz.engine.model.guessing import require_guess
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.observation import Observation


def prepare(spec: GameSpec) -> None:
    """Compile or load everything that a search of this game needs."""
    require_guess(spec)
    why_not_compiled(spec)
    if not why_unavailable():
        search_kernel()


def can_learn(spec: GameSpec) -> bool:
    """Self-play needs machine code, since CPython would take days over it."""
    require_guess(spec)
    return not (why_not_compiled(spec) or interpreter.is_on())


def problem_from(observation: Observation, simulations: int, chance: RandomSource) -> SearchProblem:
    spec = observation.view.spec
    problem: SearchProblem
    if why_not_compiled(spec):
        problem = InterpretedProblem(observation, chance)
    else:
        searcher = searcher_for(spec, observation.players, observation.view.game.options)
        searcher.observe(observation)
        problem = CompiledProblem(searcher, simulations, chance)
    problem.has_stand_ins = has_stand_ins(observation)
    return problem


def search(observation: Observation, simulations: int, chance: RandomSource) -> Move:
    spec = observation.view.spec
    prepare(spec)
    problem = problem_from(observation, simulations, chance)
    move = problem.move(best_move(problem, range(len(problem.move_types)), simulations))
    if len(problem.move_types) != len(observation.moves) or move not in observation.moves:
        raise hidden_legality_error(spec)
    return observation.moves[observation.moves.index(move)]  # An option has its name there.


def hidden_legality_error(spec: GameSpec) -> RulesError:
    why = RulesError("which moves are legal depends on something that the seat can't see")
    return blame(why, spec.file)
