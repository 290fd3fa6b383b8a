"""`kibitz simulate`: plays many games, and keeps only their totals."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import astuple, dataclass
from operator import add
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.consistency import Disagreement, compare_all, compare_turn
from kibitz.compiler.machine import Machine
from kibitz.engine import limits
from kibitz.engine.analysis.source import blame
from kibitz.engine.components.chance import checked_seed, derived_seed
from kibitz.engine.errors import IllegalMove, RulesError
from kibitz.engine.loader.card_changes import changes_json
from kibitz.engine.loader.registry import find_game
from kibitz.engine.play.match import Match
from kibitz.lab.run.answers import has_items, length_of, with_labels
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.custom_bots import custom_bot_lock
from kibitz.lab.run.player import RANDOM_PLAYER, Player, prepare_players
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant, game_seeds
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted

_COMPARED_GAMES, _COMPARED_MOVES = 20, 500


@dataclass(frozen=True)
class Tally:
    """The totals are whole numbers, so they come out the same however games are batched."""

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
        return [share / (c.FULL_WIN * max(self.games, 1)) for share in self.shares]

    @property
    def mean_score(self) -> list[float]:
        return [score / max(self.games, 1) for score in self.scores]


@dataclass(frozen=True)
class Simulation:
    variant: Variant
    bots: tuple[Player, ...]  # one for each seat
    seed: int

    @classmethod
    def create(
        cls,
        game: str,
        players: int | None,
        options: Mapping[str, object],
        bots: Sequence[str],
        seed: int | None,
    ) -> Simulation:
        """`bots` has one name for all the seats, or one for each."""
        variant = Variant.create(find_game(game), players, options)
        if len(bots) not in (1, variant.players):
            raise KibitzError(
                f"Name one bot for all seats, or one for each of the {variant.players}; "
                f"that is {counted(len(bots), 'name')}."
            )
        lineup = tuple(Player.named(name, variant) for name in bots)
        return cls(variant, lineup * (variant.players // len(bots)), checked_seed(seed))

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    @property
    def compiled(self) -> bool:
        return set(self.bots) == {RANDOM_PLAYER} and not self.variant.compile_error

    def prepare(self) -> None:
        """Compile and learn first, so that the workers find it all in the cache.

        Where whole games will run compiled, the first few are played both ways and compared.
        """
        if self.compiled:
            left = _COMPARED_MOVES
            for number in range(_COMPARED_GAMES):
                left -= self._lockstep_match(number, left).moves_made if left > 0 else 0
        else:
            prepare_players(self.variant, self.bots)

    def run(self, games: int, scheduler: Scheduler) -> Generator[Tally, None, None]:
        """Yield the running totals, until every game is in."""
        total = Tally.empty(self.variant.players)
        for batch in scheduler.results(self, games):
            total += Tally(*batch)
            yield total

    def summary(self, total: Tally) -> dict[str, Any]:
        """The result has no timings in it, so the same seed gives the same JSON."""
        return {
            "game": self.variant.loaded.name,
            "players": self.variant.players,
            "options": dict(self.variant.options),
            "cards": changes_json(self.variant.card_changes),
            "bots": self.names,
            "effort": [bot.effort for bot in self.bots],
            "seed": self.seed,
            "games": total.games,
            "decisions": total.decisions,
            "games_unwon": total.unwon,
            "win_share": total.win_share,
            "mean_score": total.mean_score,
        }

    def __call__(self, numbers: range) -> tuple[Any, ...]:
        return astuple(self.tally(numbers))

    def tally(self, numbers: range) -> Tally:
        if self.compiled:
            return self._compiled_tally(numbers)
        total, seats = Tally.empty(self.variant.players), range(self.variant.players)
        for match in map(self.match, numbers):
            if not match.result:
                why = RulesError(f"the game did not end in {limits.MOVES:,} moves")
                raise blame(why, self.variant.spec.file)
            winners = match.result.winners
            shares = [c.FULL_WIN // len(winners) if seat in winners else 0 for seat in seats]
            total += Tally(1, length_of(match.state), int(not winners), shares, match.result.scores)
        return total

    def match(self, number: int) -> Match:
        """Play one of the games as a Match, which can give its record."""
        if self.compiled:
            return self._lockstep_match(number)
        with custom_bot_lock if any(bot.script for bot in self.bots) else nullcontext():
            return self._bot_match(number)

    def _bot_match(self, number: int) -> Match:
        searched = any(bot.uses_plain_search for bot in self.bots)
        game = BotGame(self.variant, self._base_seed, number, searched=searched)
        for turn in game.turns(limits.MOVES):
            turn.play(turn.choose(self.bots[turn.seat]))
        return game.match

    @property
    def _base_seed(self) -> int:
        return derived_seed("simulation", self.seed)

    def _lockstep_match(self, number: int, max_moves: int = limits.MOVES) -> Match:
        """Play a random game both compiled and interpreted, and raise if the two differ."""
        chance_seed, bot_seed = game_seeds(self._base_seed, number)
        machine, match = self.variant.thread_local(Machine), self.variant.new_match(chance_seed)
        machine.seed(c.CHANCE, chance_seed)
        machine.seed(c.MOVE_RNG, bot_seed)
        machine.run(c.NEW_GAME)
        while match.to_act and match.moves_made < max_moves:
            compare_turn(machine, match.state)
            seat = match.to_act[0]
            if len(legal := match.observe(seat).moves) != len(machine.legal(seat)):
                raise Disagreement.over("the legal moves are", match.state)
            move = machine.random_move()
            try:
                match.play(seat, str(with_labels(move, legal) if has_items(move) else move))
            except IllegalMove:
                raise Disagreement.over("the legal moves are", match.state) from None
        compare_all(machine, match.state)
        return match

    def _compiled_tally(self, numbers: range) -> Tally:
        machine, players = self.variant.thread_local(Machine), self.variant.players
        memory = machine.memory
        memory[c.TOTAL_MOVES : c.CARD_OF_BIT] = 0
        machine.seed(c.SEED, self._base_seed)
        machine.run(c.PLAY_GAMES, numbers.start, len(numbers))
        return Tally(
            len(numbers),
            int(memory[c.TOTAL_MOVES]),
            int(memory[c.TOTAL_NO_WINNER]),
            memory[c.TOTAL_SHARES :][:players].tolist(),
            memory[c.TOTAL_SCORES :][:players].tolist(),
        )
