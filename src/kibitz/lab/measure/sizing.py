"""Sizes a run by a model of what its games cost, and never by the clock, so that a seed repeats."""

from dataclasses import dataclass, replace

from kibitz.engine.components.chance import derived_seed
from kibitz.lab.measure.boards.openings import opening_moves
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.running import run_experiment
from kibitz.lab.measure.survey import survey_of
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

# The modelled CPU seconds of the control games in a default playtest.
MATCH_SECONDS, COMPILED_SECONDS = 36, 9
# Compiled games may take longer, up to a limit, so that there are enough of them.
WANTED_GAMES, _LONGEST_COMPILED_SECONDS = 50_000, 70
_MIN_GAMES, _MAX_MATCHES, _MAX_COMPILED_GAMES = 24, 4_000, 100_000
_FIRST_LOOK, _SECOND_LOOK, _FIRST_BUDGET = 4, 48, 16
# A budget of plain search is used only if there is time for this many games with it.
_BUDGETS = {200: _MAX_MATCHES, 100: 2_500, 64: 1_600, 32: 120, 16: 50, 8: 0}
_BLOCK_SECONDS, _MAX_BLOCK = 0.15, 1_000
# These model a game that is played as a match, from one that was compiled.
_MOVE_SECONDS, _CHOICE_SECONDS, _LEGAL_MOVE_SECONDS, _SIMULATION_SECONDS = 1e-4, 1e-3, 1e-5, 2e-5
_SCRIPT_SECONDS = 4e-4


@dataclass(frozen=True)
class RunSize:
    player: Player
    games: int
    game_seconds: float  # the modelled time of one control game

    @property
    def is_compiled(self) -> bool:
        return bool(self.player.effort) and self.player.is_compiled

    def experiment(self, variant: Variant, seed: int) -> Experiment:
        """Return an experiment with only control games."""
        block = min(max(int(_BLOCK_SECONDS / self.game_seconds), 1), _MAX_BLOCK)
        survey = survey_of(variant)
        return Experiment(
            variant,
            seed,
            self.player,
            max_moves=survey.max_moves,
            block=block,
            sides=survey.sides,
            opening=opening_moves(variant) if self.player.effort else 0,
        )


def choose_size(
    variant: Variant,
    seed: int,
    scheduler: Scheduler,
    share: float,
    games: int | None,
    player: Player,
    *,
    size_search: bool,
) -> RunSize:
    """Choose the games if they are missing, and perhaps the search, for a share of the time."""
    size_search &= player.uses_plain_search
    size = RunSize(player.searching(_FIRST_BUDGET) if size_search else player, 0, 1)
    experiment = size.experiment(variant, derived_seed("scouts", seed))
    look = run_experiment(
        experiment, min(games or _FIRST_LOOK, _FIRST_LOOK), scheduler, "A first look"
    )
    if size_search:
        affordable = {n: MATCH_SECONDS / game_seconds(look, player.searching(n)) for n in _BUDGETS}
        player = player.searching(next(n for n in _BUDGETS if affordable[n] >= _BUDGETS[n]))
    size = RunSize(player, games or 0, game_seconds(look, player))
    if size.is_compiled or not games:
        seconds = 0.05 * share * (COMPILED_SECONDS if size.is_compiled else MATCH_SECONDS)
        count = min(int(seconds / size.game_seconds), _SECOND_LOOK * (1 + 9 * size.is_compiled))
        if count > _FIRST_LOOK:
            experiment = size.experiment(variant, experiment.seed)
            look = run_experiment(experiment, count, scheduler, "A second look")
            size = replace(size, game_seconds=game_seconds(look, player))
    return replace(size, games=games or max(_rounded(share * default_games(size)), _MIN_GAMES))


def default_games(size: RunSize) -> float:
    """Return how many control games a default playtest has, at this cost."""
    if not size.is_compiled:
        return min(MATCH_SECONDS / size.game_seconds, _MAX_MATCHES)
    if WANTED_GAMES * size.game_seconds > _LONGEST_COMPILED_SECONDS:
        return _LONGEST_COMPILED_SECONDS / 2 / size.game_seconds
    return min(max(COMPILED_SECONDS / size.game_seconds, WANTED_GAMES), _MAX_COMPILED_GAMES)


def game_seconds(totals: Totals, player: Player) -> float:
    """Predict the modelled time of a game in which every seat has this bot."""
    measured, choices = totals.experiment.player, totals.mean("choices")
    overhead, search = totals.overhead_seconds / totals.games, totals.search_seconds / totals.games
    if totals.experiment.is_compiled():
        if player.is_compiled:
            return overhead + 1e-6
        choice = _SCRIPT_SECONDS if player.script else _CHOICE_SECONDS
        choice += _LEGAL_MOVE_SECONDS * totals.mean("branching")
        overhead = _MOVE_SECONDS * totals.mean("moves") + choice * choices
    elif player.is_random:
        return overhead / 3 + 1e-3
    if measured.simulations:
        return overhead + search * player.simulations / measured.simulations + 1e-3
    return overhead + choices * player.simulations * _SIMULATION_SECONDS + 1e-3


def _rounded(games: float) -> int:
    return int(float(f"{games:.2g}"))
