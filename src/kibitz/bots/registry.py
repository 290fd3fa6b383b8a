"""The built-in bots, by name. Importing this does not load the compiler."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from kibitz.engine import limits
from kibitz.engine.components.chance import FastRandom, RandomSource, checked_seed, derived_seed
from kibitz.engine.model.moves import Move
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.steps import Step
from kibitz.engine.play.observation import Observation
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted, squash, suggestion, whole_number

if TYPE_CHECKING:
    from kibitz.bots.learn.course import Course
    from kibitz.bots.learn.model import Model

RANDOM, SEARCH, LEARNT, BRIEF = "random", "search", "learnt", "brief"
EFFORT_VARIABLE = "KIBITZ_EFFORT"
_FULL_BUDGET_PLAYERS = 4


class Level(NamedTuple):
    """How well a bot plays."""

    plain_simulations: int  # for each decision, when it has no model; 0 is random play
    effort: float = 0  # how much it learns, where 1 is the usual amount
    simulations: int = 0  # for each decision, with its model
    looseness: float = 1  # how willing it is to make a move that is a bit worse


LEVELS = {
    "easy": Level(8, effort=1 / 16, simulations=20, looseness=3),
    "medium": Level(64, effort=1, simulations=60, looseness=2.5),
    "strong": Level(10_000, effort=1, simulations=3_000),
}
# The bots that are named with their simulations, such as `learnt:200`, and how much each learns.
_EFFORTS = {SEARCH: 0, LEARNT: 1, BRIEF: LEVELS["easy"].effort}
_LEAST_PLAIN_SIMULATIONS = 32  # for one of those that learn, while it has no model


class Bot(Protocol):
    def choose(self, seen: Observation) -> str:
        """Return one of `seen.legal_moves`."""


@dataclass(frozen=True)
class BuiltInBot:
    """It keeps nothing between moves, so a move depends on the observation and the seed alone."""

    name: str
    level: Level
    seed: int
    # These are the big moves that it is making in steps, so that each step needs no new search.
    _plans: dict[int, Move] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def simulations(self) -> int:
        return self.level.plain_simulations

    def budget(self, players: int) -> int:
        """Plain search costs more with more players, and `strong` should answer within a second."""
        if self.name != "strong" or players <= _FULL_BUDGET_PLAYERS:
            return self.simulations
        return self.simulations * _FULL_BUDGET_PLAYERS**2 // players**2

    def course(self, spec: GameSpec, players: int, options: Options) -> Course | None:
        """What it has to learn, if anything. Rules that do not compile can't be learnt."""
        if not (effort := self.level.effort * effort_setting()):
            return None
        from kibitz.bots.learn.course import Course  # The compiler is slow to import.
        from kibitz.bots.search.choose import can_learn

        if not can_learn(spec):
            return None
        course = Course.of(spec, players, options, effort)
        return course.longest() if self.level.effort >= 1 else course

    def choose(self, seen: Observation) -> str:
        """The first call for a game may have to wait while the bot learns it."""
        if not isinstance(seen, Observation):
            raise KibitzError("A bot chooses from an observation, as match.observe(seat) gives.")
        view = seen.view
        course = self.course(view.spec, seen.players, view.game.options) if seen.moves[1:] else None
        model = course.learn() if course else None
        return self._step(model, seen) if seen.steps.verbs else self.choose_with(model, seen)

    def _step(self, model: Model | None, seen: Observation) -> str:
        """The next step towards the move that it would make, or towards the best that is left."""
        chance, begun = self.chance_for(seen), seen.steps.begun
        key = chance.next()
        move = self._plans.get(key) if begun else None
        if move is None:
            move = self._whole_move(model, seen)
            if len(self._plans) >= limits.PLAYERS:
                self._plans.clear()
            self._plans[key] = move
        if begun and not (move.type is begun.type and begun.begins(move.values)):
            from kibitz.bots.search.big_moves import best_among

            left = seen.steps.examples
            searched = self.simulations and best_among(
                seen, left, self.budget(seen.players), chance
            )
            move = searched or left[chance.below(len(left))]
        if move.type not in seen.steps.verbs:
            return str(move)
        steps = (begun or Step(move.type)).towards(move.values)
        return str(next((step for step in steps if step in seen.steps.offered), move))

    def choose_with(self, model: Model | None, seen: Observation) -> str:
        """Return a whole move. Without a model, it uses plain search."""
        return str(self._whole_move(model, seen))

    def _whole_move(self, model: Model | None, seen: Observation) -> Move:
        if not seen.moves:
            raise KibitzError("There is nothing to choose: this seat owes no move.")
        if len(seen.moves) == 1:
            return seen.moves[0]
        chance, level = self.chance_for(seen), self.level
        if model:
            from kibitz.bots.learn.play.decision import choose_move

            choice = choose_move(model, seen, level.simulations, chance, looseness=level.looseness)
            move = choice.move
        elif self.simulations:
            from kibitz.bots.search.choose import search

            move = search(seen, self.budget(seen.players), chance)
        else:
            return seen.moves[chance.below(len(seen.moves))]
        if move.type not in seen.steps.verbs:
            return move
        from kibitz.bots.search.big_moves import improved

        return improved(seen, move, self.budget(seen.players), chance)

    def chance_for(self, seen: Observation) -> RandomSource:
        """Dice that differ between decisions, but not with who has sealed a move first."""
        view = seen.view
        legal = list(map(str, seen.moves)) if seen.steps.verbs else seen.legal_moves
        decision = derived_seed(seen.seat, view.decision_number, view.fields_json(), legal)
        return FastRandom(derived_seed(self.seed, decision))


def effort_setting() -> float:
    """What every bot's effort is multiplied by. At 0, bots learn nothing and use plain search."""
    text = os.environ.get(EFFORT_VARIABLE, "").strip() or "1"
    try:
        effort = float(text)
    except ValueError:
        effort = math.nan
    if not 0 <= effort <= limits.EFFORT:
        raise KibitzError(
            f"{EFFORT_VARIABLE} is a number from 0 to {limits.EFFORT:,}, not {quoted(text)}."
        )
    return effort


def built_in_bot(name: object, seed: object = None) -> BuiltInBot:
    level, colon, budget = name.partition(":") if isinstance(name, str) else ("", "", "")
    level = squash(level)
    if level in _EFFORTS:
        effort, simulations = _EFFORTS[level], whole_number(budget)
        least = 0 if effort else 1
        if simulations is None or not least <= simulations <= limits.SIMULATIONS:
            raise KibitzError(
                f"In {level}:N, N is from {least} to {limits.SIMULATIONS:,} simulations; "
                f"{quoted(name)} is not."
            )
        plain = max(simulations, _LEAST_PLAIN_SIMULATIONS)
        strength = Level(plain, effort, simulations) if effort else Level(simulations)
        return BuiltInBot(f"{level}:{simulations}", strength, checked_seed(seed))
    if not colon and (level == RANDOM or level in LEVELS):
        return BuiltInBot(level, LEVELS.get(level, Level(0)), checked_seed(seed))
    hint = suggestion(name, [RANDOM, *LEVELS])
    known = f" The bots are {RANDOM}, {', '.join(LEVELS)}, learnt:N, brief:N and search:N."
    raise KibitzError(f"There is no bot {quoted(name)}.{hint or known}")


def new_bot(name: str, seed: int | None = None) -> Bot:
    """`random`, `easy`, `medium`, `strong`, or a bot that makes N simulations for a decision.

    Those are `learnt:N`, `brief:N`, which learns only as much as `easy`, and plain `search:N`.
    """
    return built_in_bot(name, seed)
