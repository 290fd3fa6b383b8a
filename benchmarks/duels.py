"""Plays one player against a table of another kind, moving one seat on with each game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scripted import SCRIPTS, Scripted, fixed_bid

from kibitz.engine import limits
from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.statistics import Sums
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import Player, prepare_players
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant


@dataclass(frozen=True)
class Duel:
    """A player is a bot, `plain` or `best` for a script, or `bid N` in Bidwar Blackjack."""

    variant: Variant
    subject: Player | str
    others: Player | str
    seed: int
    compiled = False

    def __call__(self, numbers: range) -> list[tuple[float, bool]]:
        return [self._play(number) for number in numbers]

    def _play(self, number: int) -> tuple[float, bool]:
        """Return the subject's share of the win, and whether anyone won."""
        sides = self.subject, self.others
        searched = any(isinstance(side, Player) and side.uses_plain_search for side in sides)
        bot_game = BotGame(self.variant, self.seed, number, searched=searched)
        subject = number % self.variant.players
        names = [self.others] * self.variant.players
        names[subject] = self.subject
        players = [self._player(name, bot_game.bot_seed + seat) for seat, name in enumerate(names)]
        for turn in bot_game.turns(limits.MOVES):
            player = players[turn.seat]
            if isinstance(player, Player):
                turn.play(turn.choose(player))
            else:
                bot_game.match.play(turn.seat, player.choose(bot_game.match.observe(turn.seat)))
        assert bot_game.match.result
        winners = bot_game.match.result.winners
        return (subject in winners) / max(len(winners), 1), bool(winners)

    def _player(self, name: Player | str, seed: int) -> Scripted | Player:
        if isinstance(name, Player):
            return name
        if name.startswith("bid "):
            return Scripted(fixed_bid(int(name.split()[1])), seed)
        return Scripted(SCRIPTS[self.variant.loaded.name][name], seed)


def _side(name: str, variant: Variant) -> Player | str:
    is_script = name.startswith("bid ") or name in SCRIPTS.get(variant.loaded.name, {})
    return name if is_script else Player.named(name, variant)


def relative_wins(
    scheduler: Scheduler,
    game: str,
    subject: str,
    others: str,
    games: int,
    *,
    players: int = 4,
    seed: int = 1,
    options: Mapping[str, Any] | None = None,
) -> tuple[float, float, float]:
    """Return the subject's wins as a multiple of a fair share, and its 95% interval."""
    variant, sums = Variant.create(find_game(game), players, options or {}), Sums()
    first, second = _side(subject, variant), _side(others, variant)
    prepare_players(variant, (side for side in (first, second) if isinstance(side, Player)))
    for batch in scheduler.results(Duel(variant, first, second, seed), games):
        for share, won in batch:
            sums.add_share(share, won)
    wins = sums.share()
    low, high = wins.interval()
    return players * wins.value, players * low, players * high
