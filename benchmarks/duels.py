"""One player against a table of another kind, moving one seat on with each game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scripted import SCRIPTS, Scripted, fixed_bid

from kibitz.bots.compiled_match import prepare_compiled_matches
from kibitz.bots.registry import built_in_bot
from kibitz.engine import limits
from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.statistics import Estimate, Sums
from kibitz.lab.playing import Playing
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant


@dataclass(frozen=True)
class Duel:
    """A player is a bot's name, `plain` or `best` for a script, or `bid N` in Bidwar Blackjack."""

    variant: Variant
    hero: str
    table: str
    seed: int
    compiled = False

    def __call__(self, numbers: range) -> list[tuple[float, bool]]:
        return [self._play(number) for number in numbers]

    def _play(self, number: int) -> tuple[float, bool]:
        """The hero's share of the win, and whether anyone won."""
        playing, hero = Playing(self.variant, self.seed, number), number % self.variant.players
        names = [self.hero if seat == hero else self.table for seat in range(self.variant.players)]
        players = [self._player(name, playing.luck + seat) for seat, name in enumerate(names)]
        for turn in playing.turns(limits.MOVES):
            player = players[turn.seat]
            if isinstance(player, int):
                turn.play(turn.best(player))
            else:
                turn.play_text(player.choose(playing.match.observe(turn.seat)))
        assert playing.match.result
        winners = playing.match.result.winners
        return (hero in winners) / max(len(winners), 1), bool(winners)

    def _player(self, name: str, seed: int) -> Scripted | int:
        if name.startswith("bid "):
            return Scripted(fixed_bid(int(name.split()[1])), seed)
        script = SCRIPTS.get(self.variant.listing.name, {}).get(name)
        return Scripted(script, seed) if script else built_in_bot(name).budget(self.variant.players)


def times_fair(
    crew: Scheduler,
    game: str,
    hero: str,
    table: str,
    games: int,
    *,
    players: int = 4,
    seed: int = 1,
    options: Mapping[str, Any] | None = None,
) -> tuple[float, float, float]:
    """The hero's share of the games that were won, over a fair share; and its 95% interval."""
    variant, sums = Variant.checked(find_game(game), players, options or {}), Sums()
    prepare_compiled_matches(variant.rules)
    for batch in crew.results(Duel(variant, hero, table, seed), games):
        for share, won in batch:
            sums.add_share(share, won)
    wins: Estimate = sums.share()
    low, high = wins.interval()
    return players * wins.value, players * low, players * high
