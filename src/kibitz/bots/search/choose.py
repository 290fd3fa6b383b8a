"""Choosing a move by search, from an observation."""

from __future__ import annotations

from kibitz.bots.search.halving import SearchProblem, best_move
from kibitz.bots.search.interpreted_search import InterpretedProblem
from kibitz.bots.search.searcher import CompiledProblem, search_kernel, searcher_for
from kibitz.compiler.backend.toolchain import why_unavailable
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.analysis.source import blame, located_field
from kibitz.engine.components.chance import RandomSource
from kibitz.engine.errors import RulesError
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.observation import Observation


def prepare(rules: GameSpec) -> None:
    """Compile, or load, all that searching this game takes."""
    if rules.secret_values and not rules.defines("guess"):
        name = rules.secret_values[0].name
        why = f"bots can't imagine the secret `{name}`; make it public(), or define guess()"
        raise located_field(rules.cls, name, why)
    why_not_compiled(rules)
    if not why_unavailable():
        search_kernel()


def problem_from(seen: Observation, simulations: int, chance: RandomSource) -> SearchProblem:
    rules = seen.view.spec
    if why_not_compiled(rules):
        return InterpretedProblem(seen, chance)
    mind = searcher_for(rules, seen.players, seen.view.game.options)
    mind.observe(seen)
    return CompiledProblem(mind, simulations, chance)


def search(seen: Observation, simulations: int, chance: RandomSource) -> Move:
    rules = seen.view.spec
    prepare(rules)
    choice = problem_from(seen, simulations, chance)
    move = choice.move(best_move(choice, range(len(choice.verbs)), simulations))
    if len(choice.verbs) != len(seen.moves) or move not in seen.moves:
        raise hidden_legality_error(rules)
    return move


def hidden_legality_error(rules: GameSpec) -> RulesError:
    why = RulesError("which moves are legal depends on something that the seat can't see")
    return blame(why, rules.file)
