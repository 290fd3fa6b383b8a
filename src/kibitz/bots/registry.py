"""The built-in bots, by name. Importing this does not load the compiler."""

from dataclasses import dataclass
from typing import Protocol

from kibitz.engine import limits
from kibitz.engine.components.chance import FastRandom, checked_seed, derived_seed
from kibitz.engine.play.observation import Observation
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted, squash, suggestion, whole_number

RANDOM = "random"
LEVELS = {"easy": 8, "medium": 64, "strong": 10_000}  # simulations for each decision
_FULL_BUDGET_PLAYERS = 4


class Bot(Protocol):
    def choose(self, seen: Observation) -> str:
        """Return one of `seen.legal_moves`."""


@dataclass(frozen=True)
class BuiltInBot:
    """Searches with this many simulations, or plays at random if the number is 0.

    It keeps nothing between moves, so a move depends on the observation and the seed alone.
    """

    name: str
    simulations: int
    seed: int

    def budget(self, players: int) -> int:
        """Simulations cost more with more players, and `strong` should answer within a second."""
        if self.name != "strong" or players <= _FULL_BUDGET_PLAYERS:
            return self.simulations
        return self.simulations * _FULL_BUDGET_PLAYERS**2 // players**2

    def choose(self, seen: Observation) -> str:
        if not isinstance(seen, Observation):
            raise KibitzError("A bot chooses from an observation, as match.observe(seat) gives.")
        moves = [str(move) for move in seen.moves]
        if not moves:
            raise KibitzError("There is nothing to choose: this seat owes no move.")
        if len(moves) == 1:
            return moves[0]
        chance = FastRandom(derived_seed(self.seed, _fingerprint(seen)))
        if not self.simulations:
            return moves[chance.below(len(moves))]
        from kibitz.bots.search.choose import search  # The compiler is slow to import.

        return str(search(seen, self.budget(seen.players), chance))


def _fingerprint(seen: Observation) -> int:
    """A number that differs between decisions, but not with who has sealed a move first."""
    view = seen.view
    return derived_seed(seen.seat, view.decision_number, view.fields_json(), seen.legal_moves)


def built_in_bot(name: object, seed: object = None) -> BuiltInBot:
    level, colon, budget = name.partition(":") if isinstance(name, str) else ("", "", "")
    level = squash(level)
    if level == "search":
        simulations = whole_number(budget) or 0
        if not 1 <= simulations <= limits.SIMULATIONS:
            raise KibitzError(
                f"In search:N, N is from 1 to {limits.SIMULATIONS:,} simulations; "
                f"{quoted(name)} is not."
            )
        return BuiltInBot(bot_name(simulations), simulations, checked_seed(seed))
    if not colon and (level == RANDOM or level in LEVELS):
        return BuiltInBot(level, LEVELS.get(level, 0), checked_seed(seed))
    hint = suggestion(name, [RANDOM, *LEVELS])
    known = f" The bots are {RANDOM}, {', '.join(LEVELS)} and search:N."
    raise KibitzError(f"There is no bot {quoted(name)}.{hint or known}")


def bot_name(simulations: int) -> str:
    return f"search:{simulations}" if simulations else RANDOM


def new_bot(name: str, seed: int | None = None) -> Bot:
    """`random`, `easy`, `medium`, `strong`, or `search:N` for N simulations a decision."""
    return built_in_bot(name, seed)
