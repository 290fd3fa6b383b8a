"""Varies the openings of a board game that has no luck.

Learnt bots would otherwise play the same few games again and again. The winner of those would look
like a favoured seat, and a challenger would need to learn only one line to beat them.
"""

import functools
import math
import statistics

from kibitz.engine.components.chance import FastRandom
from kibitz.engine.errors import RulesError
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.run.variant import Variant, game_seeds

_GAMES, _MOVES = 5, 160  # of random play, at most
_ENOUGH_LINES = 100_000
_LONGEST = 0.2  # a share of a random game


@functools.lru_cache(maxsize=16)
def opening_moves(variant: Variant) -> int:
    """Return how many moves the opening has. It is 0 if chance already varies the games."""
    if not variant.spec.constants.boards:
        return 0
    widths = []
    for number in range(_GAMES):
        game, counts = BotGame(variant, 0, number, searched=False), []
        try:
            for turn in game.turns(_MOVES):
                counts.append(turn.count)
                turn.play(turn.choose(RANDOM_PLAYER))
        except RulesError:  # The playtest will meet this fault if it matters, and explain it.
            return 0
        if game.state.zones.chance.next() != FastRandom(game_seeds(0, number)[0]).next():
            return 0
        widths.append(counts)
    moves, longest = 0, _LONGEST * statistics.mean(map(len, widths))
    while moves + variant.players <= longest and math.prod(widths[0][:moves]) < _ENOUGH_LINES:
        moves += variant.players
    return moves


def is_by_lot(opening: int, bot_seed: int, move: int) -> bool:
    """Half of the opening's moves are made at random, so a strong first move still counts."""
    return move < opening and bool(bot_seed >> move & 1)
