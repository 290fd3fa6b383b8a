"""Searches a game's options with Optuna, and then checks the best of them on fresh seeds."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import optuna

from kibitz.engine.components.chance import derived_seed
from kibitz.engine.loader.card_changes import changes_json
from kibitz.engine.model.types import spelling
from kibitz.lab.compare.paired_games import ComparedMetric, PairedGames
from kibitz.lab.measure.bots import usual_player
from kibitz.lab.measure.running import run_experiment
from kibitz.lab.measure.sizing import RunSize, choose_size
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant, format_setting
from kibitz.lab.tune.goals import GoalResult, Goals
from kibitz.lab.tune.ranges import Values
from kibitz.util.errors import KibitzError

_SEARCH_SHARE = 4  # The trials together have this many times the control games of a playtest.
_FRESH_GAMES_FACTOR = 4  # The final check has this many times the games of a trial.
_CHANGE_PENALTY = 0.05  # Each change adds this loss, so an option changes only if that helps.


@dataclass(frozen=True)
class Tuning:
    start: Variant
    best: Variant
    seed: int
    size: RunSize  # of each trial
    ranges: Mapping[str, Values]
    losses: dict[Variant, float]
    metrics: list[ComparedMetric]  # `start` beside `best`, on fresh seeds
    goals: list[GoalResult]

    @property
    def changes(self) -> list[str]:
        return _changes(self.start, self.best)

    @property
    def fresh_games(self) -> int:
        return _FRESH_GAMES_FACTOR * self.size.games

    def to_json(self) -> dict[str, Any]:
        met = {"sound": True, "flaw": False, "inconclusive": None}
        return {
            "game": self.start.loaded.name,
            "players": self.start.players,
            "bots": self.size.player.name,
            "effort": self.size.player.effort,
            "seed": self.seed,
            "options": dict(self.best.options),
            "cards": changes_json(self.best.card_changes),
            "changes": self.changes,
            "goals": [{"goal": g.goal, "met": met[g.verdict], "text": g.text} for g in self.goals],
            "figures": [metric.to_json() for metric in self.metrics],
            "trials": [
                {"changes": _changes(self.start, variant), "loss": round(loss, 4)}
                for variant, loss in self.losses.items()
            ],
        }


def tune(
    start: Variant,
    ranges: Mapping[str, Values],
    goals: Goals,
    seed: int,
    scheduler: Scheduler,
    trials: int,
    games: int | None,
    bots: str | None,
) -> Tuning:
    """Every set of options is learnt afresh, and for as long, which by default is briefly."""
    player = usual_player([start], bots, brief=True, longest=False)
    share = _SEARCH_SHARE / trials
    size = choose_size(start, seed, scheduler, share, games, player, size_search=not bots)
    losses: dict[Variant, float] = {}

    def loss_of(variant: Variant, stage: str) -> float:
        if variant not in losses:
            experiment = size.experiment(variant, derived_seed("tune", seed))
            loss = goals.loss(run_experiment(experiment, size.games, scheduler, stage))
            losses[variant] = loss + _CHANGE_PENALTY * len(_changes(start, variant))
        return losses[variant]

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(
        seed=derived_seed("optuna", seed) % 2**32, n_startup_trials=max(trials // 3, 1)
    )
    study, refusal = optuna.create_study(sampler=sampler), ""
    if initial := _initial_params(start, ranges):
        study.enqueue_trial(initial)
    for number in range(trials):
        trial = study.ask()
        try:
            variant = start.with_options({n: _suggest(trial, n, v) for n, v in ranges.items()})
        except KibitzError as error:  # The game says that these values do not go together.
            study.tell(trial, state=optuna.trial.TrialState.PRUNED)
            refusal = str(error)
            continue
        study.tell(trial, loss_of(variant, f"Trial {number + 1} of {trials}"))
    if not losses:
        raise KibitzError(f"The game refused every set of options that was tried. {refusal}")

    best = min(losses, key=losses.__getitem__)
    for name in initial:  # Undo each change that was not needed.
        try:
            reverted = best.with_options({name: dict(start.options)[name]})
        except KibitzError:
            continue
        best = reverted if loss_of(reverted, f"Is {name} needed") < losses[best] else best
    metrics, outcome = _confirm(start, best, seed, size, scheduler)
    return Tuning(start, best, seed, size, ranges, losses, metrics, list(goals.evaluate(outcome)))


def _confirm(
    start: Variant, best: Variant, seed: int, size: RunSize, scheduler: Scheduler
) -> tuple[list[ComparedMetric], Totals]:
    """The best of many trials was partly lucky, so it is measured again on fresh seeds."""
    seed, games = derived_seed("confirm", seed), _FRESH_GAMES_FACTOR * size.games
    first, second = (size.experiment(variant, seed) for variant in (start, best))
    with closing(PairedGames()) as pairs:
        before = run_experiment(first, games, scheduler, "Fresh seeds, as it was", pairs.add_first)
        if best == start:
            return [], before
        after = run_experiment(second, games, scheduler, "Fresh seeds, as tuned", pairs.add_second)
    return pairs.metrics(before, after), after


def _suggest(trial: optuna.Trial, name: str, values: Values) -> object:
    if isinstance(values, range):
        return trial.suggest_int(name, values[0], values[-1])
    return trial.suggest_categorical(name, values)


def _initial_params(start: Variant, ranges: Mapping[str, Values]) -> dict[str, Any]:
    """Return the starting values that lie within their ranges, in the form that Optuna has."""
    now = dict(start.options)
    params = {n: now[n] if isinstance(v, range) else spelling(now[n]) for n, v in ranges.items()}
    return {name: value for name, value in params.items() if value in ranges[name]}


def _changes(start: Variant, other: Variant) -> list[str]:
    return [format_setting(*option) for option in other.options if option not in start.options]
