"""Choosing a move by search, from an observation."""

from __future__ import annotations

from kibitz.bots.halving import Choice, best_move
from kibitz.bots.mind import CompiledChoice, mind_for, search_kernel
from kibitz.bots.plain import PlainChoice
from kibitz.compiler.machine import obstacle
from kibitz.compiler.toolchain import unfit
from kibitz.engine.chance import Generator
from kibitz.engine.errors import RulesError
from kibitz.engine.moves import Move
from kibitz.engine.observation import Observation
from kibitz.engine.rules import Rules
from kibitz.engine.syntax import blame, located_field


def prepare(rules: Rules) -> None:
    """Compile, or load, all that searching this game takes."""
    if rules.secret_values and not rules.defines("guess"):
        name = rules.secret_values[0].name
        why = f"bots can't imagine the secret `{name}`; make it public(), or define guess()"
        raise located_field(rules.cls, name, why)
    obstacle(rules)
    if not unfit():
        search_kernel()


def choice_from(seen: Observation, simulations: int, chance: Generator) -> Choice:
    rules = seen._listing.rules
    if obstacle(rules):
        return PlainChoice(seen, chance)
    mind = mind_for(rules, seen.players, seen._game.options)
    mind.observe(seen)
    return CompiledChoice(mind, simulations, chance)


def search(seen: Observation, simulations: int, chance: Generator) -> Move:
    rules = seen._listing.rules
    prepare(rules)
    choice = choice_from(seen, simulations, chance)
    move = choice.move(best_move(choice, range(len(choice.verbs)), simulations))
    if len(choice.verbs) != len(seen._moves) or move not in seen._moves:
        raise unseen_legality(rules)
    return move


def unseen_legality(rules: Rules) -> RulesError:
    why = RulesError("which moves are legal depends on something that the seat can't see")
    return blame(why, rules.file)
