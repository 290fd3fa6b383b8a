"""Two things that bots at one table should do: name the wrecker, and arm only when it pays."""

from dataclasses import dataclass

from kibitz.bots.rewards import rewards
from kibitz.engine import limits
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant


@dataclass(frozen=True)
class Accusations:
    variant: Variant
    player: Player
    compiled = False

    def __call__(self, numbers: range) -> list[tuple[int, int]]:
        return [self._play(number) for number in numbers]

    def _play(self, number: int) -> tuple[int, int]:
        """Count the right accusations, and all of them, by keepers who never saw the wrecker."""
        game = BotGame(self.variant, 1, number, searched=self.player.uses_plain_search)
        wrecker, right, made = game.match.position()["roles"].index(["Wrecker"]), 0, 0
        for turn in game.turns(limits.MOVES):
            move = turn.move(index := turn.choose(self.player))
            known = turn.observation.to_json()["view"]["roles"][wrecker] != [None]
            if move.type.name == "accuse" and not known:
                right, made = right + (move.values[0] == wrecker), made + 1
            turn.play(index)
        return right, made


@dataclass(frozen=True)
class Disarmament:
    variant: Variant
    player: Player
    compiled = False

    def __call__(self, numbers: range) -> list[tuple[float, int]]:
        """For each game: what one seat gains when it may not arm, and how often it would have."""
        results = []
        for number in numbers:
            usual, armed = self._play(number, may_arm=True)
            results.append((self._play(number, may_arm=False)[0] - usual if armed else 0, armed))
        return results

    def _play(self, number: int, *, may_arm: bool) -> tuple[float, int]:
        game = BotGame(self.variant, 1, number, searched=self.player.uses_plain_search)
        subject, armed = number % self.variant.players, 0
        for turn in game.turns(limits.MOVES):
            index = turn.choose(self.player)
            peaceful = [n for n in range(turn.count) if turn.move(n).clauses[1].type.name != "arm"]
            if turn.seat == subject and index not in peaceful:
                index, armed = index if may_arm else turn.choose(self.player, peaceful), armed + 1
            turn.play(index)
        return rewards(self.variant.spec, *game.scores_and_winners())[subject], armed
