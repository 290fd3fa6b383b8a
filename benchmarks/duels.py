"""Plays one player against a table of another kind, moving one seat on with each game."""

from dataclasses import dataclass

from scripted import SCRIPTS, Script, Scripted

from kibitz.engine import limits
from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.statistics import Estimate, Sums
from kibitz.lab.run.bot_game import BotGame, Turn
from kibitz.lab.run.custom_bots import CustomBot, CustomBotPlayer
from kibitz.lab.run.player import Player, prepare_players
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

Side = Player | CustomBot | str


@dataclass(frozen=True)
class Duel:
    """A side that is text is a script, such as `bailout best`."""

    variant: Variant
    subject: Side
    others: Side
    compiled = False

    def __call__(self, numbers: range) -> list[tuple[float, bool]]:
        return [self._play(number) for number in numbers]

    def _play(self, number: int) -> tuple[float, bool]:
        """Return the subject's share of the win, and whether anyone won."""
        sides = [self.others] * self.variant.players
        sides[subject := number % len(sides)] = self.subject
        searched = any(isinstance(side, Player) and side.uses_plain_search for side in sides)
        game = BotGame(self.variant, 1, number, searched=searched)
        players = [_seated(side, game.bot_seed + seat) for seat, side in enumerate(sides)]
        for turn in game.turns(limits.MOVES):
            _move(players[turn.seat], turn)
        _, winners = game.scores_and_winners()
        return (subject in winners) / max(len(winners), 1), bool(winners)


def _seated(side: Side, seed: int) -> Player | CustomBotPlayer:
    if isinstance(side, str):
        return CustomBotPlayer(side, Scripted(_script(side), seed))
    return side.new_player(seed) if isinstance(side, CustomBot) else side


def _script(name: str) -> Script:
    game, which = name.split()
    return SCRIPTS[game][which]


def _move(player: Player | CustomBotPlayer, turn: Turn) -> None:
    turn.play(turn.choose(player) if isinstance(player, Player) else turn.choose_by_script(player))


def _side(name: str, variant: Variant) -> Side:
    return CustomBot.load(name) or (name if " " in name else Player.named(name, variant))


def win_share(
    scheduler: Scheduler, game: str, subject: str, others: str, games: int, players: int | None
) -> Estimate:
    """The subject's share of the wins. A side is a bot, a bot's file or a script."""
    variant, sums = Variant.create(find_game(game), players, {}), Sums()
    first, second = _side(subject, variant), _side(others, variant)
    prepare_players(variant, (side for side in (first, second) if isinstance(side, Player)))
    for batch in scheduler.results(Duel(variant, first, second), games):
        for share, won in batch:
            sums.add_share(share, won)
    return sums.share()


def over_fair_share(
    scheduler: Scheduler,
    game: str,
    subject: str,
    others: str,
    games: int,
    players: int | None = None,
) -> str:
    """The subject's wins as a multiple of a fair share, the 95% interval, and the games played."""
    wins = win_share(scheduler, game, subject, others, games, players)
    seats = find_game(game).spec.checked_players(players)
    low, high = wins.interval()
    return f"{seats * wins.value:.2f} ({seats * low:.2f} to {seats * high:.2f}), {games:,}"
