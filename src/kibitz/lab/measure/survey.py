"""What some random games show: how long a game may be, and who always wins together."""

import functools
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.consistency import seat_bits
from kibitz.compiler.machine import Machine
from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.engine.play import referee
from kibitz.lab.measure.experiment import LEAST_MOVE_LIMIT
from kibitz.lab.measure.recording.played import team_names
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.run.variant import Variant

_GAMES, _MOVES, _INTERPRETED_MOVES = 300, 60_000, 5_000  # at most
_LIMIT_FACTOR = 5  # A game is stopped when it is this many times as long as usual.
_STARTS = 20
_LEAST_WINS = 5  # Undeclared partners must have won together this often, and lost as often.


class Survey(NamedTuple):
    max_moves: int
    sides: tuple[int, ...]  # for each seat, its allies in every game; empty if no seat has any


class _Game(NamedTuple):
    moves: int
    winners: int | None  # as bits, or None if it did not end
    allies: list[int]


@functools.lru_cache(maxsize=16)
def survey_of(variant: Variant) -> Survey:
    games, left = list[_Game](), _INTERPRETED_MOVES if variant.compile_error else _MOVES
    for game in _interpreted_games(variant) if variant.compile_error else _compiled_games(variant):
        games.append(game)
        if (left := left - game.moves) < 0:
            break
    usual = statistics.median([game.moves for game in games if game.winners is not None] or [0])
    max_moves = min(max(int(_LIMIT_FACTOR * usual), LEAST_MOVE_LIMIT), limits.MOVES)
    seats = range(variant.players)
    sides = (
        _declared_sides(variant, games) if variant.spec.declares_allies else _partners(games, seats)
    )
    return Survey(max_moves, sides if any(side.bit_count() > 1 for side in sides) else ())


@functools.lru_cache(maxsize=16)
def starting_teams(variant: Variant) -> set[tuple[str, ...]]:
    """Return the ways in which some games begin, each as the names of the seats' teams."""
    return {tuple(team_names(variant.new_match(seed).state)) for seed in range(_STARTS)}


def _declared_sides(variant: Variant, games: list[_Game]) -> tuple[int, ...]:
    """A few long games may have had the same teams by chance, so more are begun."""
    teams = {tuple(game.allies) for game in games}
    starts = {tuple(map(names.index, names)) for names in starting_teams(variant)}
    return teams.pop() if len(teams) == 1 and (len(starts) == 1 or games[_STARTS:]) else ()


def _partners(games: list[_Game], seats: range) -> tuple[int, ...]:
    """Seats that won and lost together in every game are partners, though no rule says so."""
    contested = [g.winners for g in games if g.winners and g.winners.bit_count() < len(seats)]
    wins = [[winners >> seat & 1 for winners in contested] for seat in seats]
    return tuple(
        seat_bits(other for other in seats if wins[other] == wins[seat])
        if _LEAST_WINS <= sum(wins[seat]) <= len(contested) - _LEAST_WINS
        else 1 << seat
        for seat in seats
    )


def _compiled_games(variant: Variant) -> Iterator[_Game]:
    machine = Machine(variant.spec, variant.players, variant.checked_options)
    m = machine.memory
    m[c.CHANCE], m[c.MOVE_RNG] = 1, 2
    for _ in range(_GAMES):
        try:
            machine.run(c.NEW_GAME)
            machine.run(c.PLAY_OUT, limits.CHECKED_MOVES)
            allies = [machine.run(c.ALLIES, seat) for seat in range(variant.players)]
        except RulesError:  # The playtest will meet this fault if it matters, and explain it.
            continue
        yield _Game(int(m[c.MOVES_MADE]), int(m[c.WINNERS]) if m[c.OVER] else None, allies)


def _interpreted_games(variant: Variant) -> Iterator[_Game]:
    for number in range(_GAMES):
        game = BotGame(variant, 0, number)
        for turn in game.turns(limits.CHECKED_MOVES):
            turn.play(turn.choose(RANDOM_PLAYER))
        result = game.state.result
        allies = list(map(seat_bits, referee.allies(game.state)))
        winners = seat_bits(result.winners) if result else None
        yield _Game(game.match.moves_made, winners, allies)
