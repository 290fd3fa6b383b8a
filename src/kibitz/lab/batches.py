"""Playing a numbered range of a simulation's games. Each game depends on its number alone."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import add
from typing import Any

from kibitz.bots.roster import built_in_bot
from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine
from kibitz.engine.catalogue import find_game
from kibitz.engine.chance import SPLITMIX_STEP, Fast, derived_seed
from kibitz.engine.errors import KibitzError
from kibitz.engine.match import Match, Opening


@dataclass(frozen=True)
class Plan:
    """A simulation, in terms that can be sent to another process."""

    game: str
    title: str
    version: str
    players: int
    options: Mapping[str, Any]
    bots: tuple[str, ...]
    seed: int

    @property
    def all_random(self) -> bool:
        return not any(built_in_bot(name).simulations for name in self.bots)


@dataclass(frozen=True)
class Tally:
    """Totals in whole numbers, so that the order in which they are added can't matter."""

    games: int
    decisions: int
    unwon: int
    shares: Sequence[int]  # a whole win is cells.WHOLE_WIN
    scores: Sequence[int]

    @classmethod
    def empty(cls, players: int) -> Tally:
        return cls(0, 0, 0, [0] * players, [0] * players)

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.games + other.games,
            self.decisions + other.decisions,
            self.unwon + other.unwon,
            list(map(add, self.shares, other.shares)),
            list(map(add, self.scores, other.scores)),
        )

    @property
    def win_share(self) -> list[float]:
        return [share / (c.WHOLE_WIN * max(self.games, 1)) for share in self.shares]

    @property
    def mean_score(self) -> list[float]:
        return [score / max(self.games, 1) for score in self.scores]


class Runner:
    """Plays a plan's games, on any number of threads."""

    def __init__(self, plan: Plan, stopped: Callable[[], bool] = lambda: False) -> None:
        listing = find_game(plan.game)
        if listing.version != plan.version:
            raise KibitzError(f"{listing.name} changed while it was being simulated. Run it again.")
        self._plan, self._stopped = plan, stopped
        self._opening = Opening.checked(listing, plan.players, 0, plan.options, Fast.name)
        self._seed = derived_seed("simulation", plan.seed)
        self._local = threading.local()

    def tally(self, games: range) -> Tally:
        if self._plan.all_random:
            return self._compiled(games)
        total = Tally.empty(self._plan.players)
        for number in games:
            match = self.match(number)
            if match.result is None:
                break
            winners = match.result.winners
            shares = [
                c.WHOLE_WIN // len(winners) if s in winners else 0 for s in range(match.players)
            ]
            total += Tally(1, match.moves_made, not winners, shares, match.result.scores)
        return total

    def match(self, number: int) -> Match:
        """One of the games as a Match, and so as a record. It is unfinished only if stopped."""
        match = Match(replace(self._opening, seed=self._stream(2 * number)))
        if self._plan.all_random:
            self._follow_machine(match, number)
            return match
        seed = self._stream(2 * number + 1)
        bots = [built_in_bot(name, seed) for name in self._plan.bots]
        while match.to_act and not self._stopped():
            seat = match.to_act[0]
            match.play(seat, bots[seat].choose(match.observe(seat)))
        return match

    def _follow_machine(self, match: Match, number: int) -> None:
        machine = self._machine()
        machine.seed(c.CHANCE, self._stream(2 * number))
        machine.seed(c.PICKER, self._stream(2 * number + 1))
        machine.run(c.NEW_GAME)
        while match.to_act:
            seat = match.to_act[0]
            match.play(seat, str(machine.random_move()))

    def _compiled(self, games: range) -> Tally:
        machine, players = self._machine(), self._plan.players
        m = machine.memory
        m[c.TOTAL_MOVES : c.FACES] = 0
        machine.seed(c.SEED, self._seed)
        machine.run(c.PLAY_GAMES, games.start, len(games))
        return Tally(
            len(games),
            int(m[c.TOTAL_MOVES]),
            int(m[c.TOTAL_UNWON]),
            m[c.TOTAL_SHARES :][:players].tolist(),
            m[c.TOTAL_SCORES :][:players].tolist(),
        )

    def _machine(self) -> Machine:
        if not hasattr(self._local, "machine"):
            opening = self._opening
            self._local.machine = Machine(opening.listing.rules, opening.players, opening.options)
        machine: Machine = self._local.machine
        return machine

    def _stream(self, index: int) -> int:
        """The seed that the driver's `play_games` gives its index-th generator."""
        return Fast(self._seed + index - SPLITMIX_STEP).next()
