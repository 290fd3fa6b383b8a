"""What each kind of piece is worth: a game is played on from a position, with and without one.

A player who has more pieces may just be the better placed, so counting them would prove nothing.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from kibitz.bots.learn.network import Floats
from kibitz.engine.components.chance import FastRandom, derived_seed
from kibitz.engine.errors import RulesError
from kibitz.engine.play.state import State
from kibitz.lab.measure.boards.pieces import Piece, owned_pieces, take_off
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording.compiled_games import CompiledGames
from kibitz.lab.measure.recording.match_games import MatchGames
from kibitz.lab.measure.statistics import Estimate, Sums
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

LATEST = 0.75  # Positions come from this much of a game of the usual length.
FEWEST_POSITIONS = 10
_SURVEY_GAMES, _SURVEY_MOVES = 24, 1_500
_MOST_KINDS = 16
_MOST_FAULTS = 0.2  # A kind has no worth if the rules fail without it more often than this.
# The modelled seconds to reach a position in CPython, for each move; and to play on from it.
_MOVE_SECONDS, _LOAD_SECONDS = 1.5e-4, 2e-3
_LEAST_COMPILED_POSITIONS, _MOST_POSITIONS = 120, 2_000
_FEWEST_ENDINGS, _MOST_ENDINGS = 4, 48  # from one position, in compiled games
_Census = Counter[tuple[int | None, str]]  # the pieces of each owner and kind


@dataclass(frozen=True)
class PieceSurvey:
    kinds: tuple[str, ...] = ()  # those to measure
    vital: tuple[str, ...] = ()  # A player who loses one of these never moves again.


@functools.lru_cache(maxsize=16)
def survey_pieces(variant: Variant) -> PieceSurvey:
    """Random games show the kinds. One kind that is never lost is not worth an experiment."""
    seen, lost, survived, moves = Counter[str](), set[str](), set[str](), 0
    for number in range(_SURVEY_GAMES if variant.spec.constants.boards else 0):
        losses = set[tuple[int | None, str]]()
        for seat, before, now in _random_moves(variant, number, _SURVEY_MOVES - moves):
            survived |= {kind for owner, kind in losses if owner == seat}
            losses |= set(before - now)
            lost |= {kind for _, kind in before - now if now.total() < before.total()}
            survived |= {kind for (_, kind), count in now.items() if count > 1}
            seen.update(kind for _, kind in now)
            moves += 1
    if len(seen) < 2 and not lost:
        return PieceSurvey()
    kinds, vital = [kind for kind, _ in seen.most_common(_MOST_KINDS)], lost - survived
    return PieceSurvey(
        tuple(kind for kind in kinds if kind not in vital), tuple(k for k in kinds if k in vital)
    )


def _random_moves(
    variant: Variant, number: int, most: int
) -> Iterator[tuple[int, _Census, _Census]]:
    """Yield who moved, and the pieces before and after. A playtest meets any fault that matters."""
    with suppress(RulesError):
        game = BotGame(variant, 0, number)
        now = _census(game.state)
        for turn in game.turns(most):
            turn.play(turn.choose(RANDOM_PLAYER))
            before, now = now, _census(game.state)
            yield turn.seat, before, now


def _census(state: State) -> _Census:
    return Counter((piece.owner, piece.kind) for piece in owned_pieces(state) if piece.slots)


@dataclass(frozen=True)
class Removals:
    """A task for the scheduler. Each number is one position, from a game of its own."""

    experiment: Experiment
    kinds: tuple[str, ...]
    latest: int  # the most moves before a position
    endings: int  # how often each position is played on

    @property
    def compiled(self) -> bool:
        return bool(self.experiment.player.effort)

    def __call__(self, numbers: range) -> list[tuple[str, float | None]]:
        """Give what each piece added to its owner's result, or None if the rules failed."""
        experiment = self.experiment
        games = (CompiledGames if experiment.is_compiled() else MatchGames)(experiment, None)
        return [found for number in numbers for found in self._measure(games, number)]

    def _measure(
        self, games: CompiledGames | MatchGames, number: int
    ) -> Iterator[tuple[str, float | None]]:
        chance = FastRandom(derived_seed(f"position {number}", self.experiment.seed))
        state = games.position(number, chance.below(self.latest + 1))
        by_kind = defaultdict[str, list[Piece]](list)
        for piece in () if state.result else owned_pieces(state):
            if piece.slots and piece.kind in self.kinds:
                by_kind[piece.kind].append(piece)

        def play_on(change: Callable[[State], None]) -> Floats:
            return games.play_on(number, state, change, self.endings)

        if not by_kind:
            return
        usual = play_on(lambda _: None)
        for kind, pieces in by_kind.items():
            piece = pieces[chance.below(len(pieces))]
            try:
                without = play_on(functools.partial(take_off, piece=piece))
            except RulesError:
                yield kind, None
            else:
                yield kind, float((usual - without)[piece.owner or 0])


@dataclass
class PieceWorths:
    survey: PieceSurvey
    sums: defaultdict[str, Sums] = field(default_factory=lambda: defaultdict(Sums))
    faults: Counter[str] = field(default_factory=Counter)

    def breaks_rules(self, kind: str) -> bool:
        return self.faults[kind] > _MOST_FAULTS * (self.faults[kind] + self.sums[kind].n)

    def worth(self, kind: str) -> Estimate | None:
        sums = self.sums[kind]
        if sums.n < FEWEST_POSITIONS or self.breaks_rules(kind):
            return None
        mean = sums.ratio()  # A few positions that all went one way must not give an error of zero.
        return Estimate(mean.value, sums.n, max(mean.error, 1 / sums.n))


def measure_pieces(
    experiment: Experiment,
    seconds: float,
    game_seconds: float,
    moves: float,
    scheduler: Scheduler,
    stage: str,
) -> PieceWorths | None:
    """Take about so many modelled `seconds`. `game_seconds` and `moves` are those of one game."""
    survey = survey_pieces(experiment.variant)
    if not survey.kinds:
        return None
    arms, endings, least = 1 + len(survey.kinds), 1, 0
    fixed = LATEST / 2 * (moves * _MOVE_SECONDS + game_seconds) + arms * _LOAD_SECONDS
    ending = arms * (1 - LATEST / 2) * game_seconds
    if experiment.is_compiled():
        endings = min(max(round(fixed / ending), _FEWEST_ENDINGS), _MOST_ENDINGS)
        least = _LEAST_COMPILED_POSITIONS
    positions = min(max(int(seconds / (fixed + endings * ending)), least), _MOST_POSITIONS)
    worths, task = (
        PieceWorths(survey),
        Removals(experiment, survey.kinds, int(LATEST * moves), endings),
    )
    for batch in scheduler.results(task, positions, stage) if positions >= FEWEST_POSITIONS else ():
        for kind, gain in batch:
            if gain is None:
                worths.faults[kind] += 1
            else:
                worths.sums[kind].add(gain)
    return worths
