"""Searching a game's options with Optuna, and then checking the winner on fresh seeds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import optuna

from kibitz.bots.registry import bot_name
from kibitz.engine.components.chance import derived_seed
from kibitz.engine.model.types import spelling
from kibitz.lab.compare.paired_games import ComparedMetric, paired
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.plan import RunSize, choose_size, run_experiment
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant, format_setting
from kibitz.lab.tune.goals import GoalResult, Goals
from kibitz.lab.tune.ranges import Values
from kibitz.util.errors import KibitzError

_SECONDS = 160  # of modelled CPU time, for the search
_CONFIRMING = 4  # times a trial's games
_PER_CHANGE = 0.05  # of loss, so that an option is left alone unless changing it helps


@dataclass(frozen=True)
class Tuning:
    start: Variant
    best: Variant
    seed: int
    size: RunSize  # of each trial
    ranges: Mapping[str, Values]
    losses: dict[Variant, float]
    lines: list[ComparedMetric]  # the start beside the best, on fresh seeds
    checks: list[GoalResult]

    @property
    def changes(self) -> list[str]:
        return _changes(self.start, self.best)

    @property
    def fresh_games(self) -> int:
        return _CONFIRMING * self.size.games

    def to_json(self) -> dict[str, Any]:
        met = {"sound": True, "flaw": False, "inconclusive": None}
        return {
            "game": self.start.listing.name,
            "players": self.start.players,
            "bots": bot_name(self.size.simulations),
            "seed": self.seed,
            "options": dict(self.best.options),
            "changes": self.changes,
            "goals": [{"goal": g, "met": met[verdict], "text": t} for g, verdict, t in self.checks],
            "figures": [line.to_json() for line in self.lines],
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
    crew: Scheduler,
    *,
    trials: int,
    games: int | None,
    simulations: int | None,
) -> Tuning:
    size = choose_size(
        start, seed, crew, seconds=_SECONDS / trials, simulations=simulations, games=games
    )
    losses: dict[Variant, float] = {}

    def loss_of(variant: Variant, stage: str) -> float:
        if variant not in losses:
            series = Experiment(variant, derived_seed("tune", seed), size.simulations)
            loss = goals.loss(run_experiment(series, size.games, crew, stage))
            losses[variant] = loss + _PER_CHANGE * len(_changes(start, variant))
        return losses[variant]

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(
        seed=derived_seed("optuna", seed) % 2**32, n_startup_trials=max(trials // 3, 1)
    )
    search, refusal = optuna.create_study(sampler=sampler), ""
    if given := _as_given(start, ranges):
        search.enqueue_trial(given)
    for number in range(trials):
        trial = search.ask()
        try:
            variant = start.with_options({n: _suggested(trial, n, v) for n, v in ranges.items()})
        except KibitzError as error:  # the game says that these values do not go together
            search.tell(trial, state=optuna.trial.TrialState.PRUNED)
            refusal = str(error)
            continue
        search.tell(trial, loss_of(variant, f"Trial {number + 1} of {trials}"))
    if not losses:
        raise KibitzError(f"The game refused every set of options that was tried. {refusal}")

    best = min(losses, key=losses.__getitem__)
    for name in given:  # undo each change that was not needed
        plainer = _reverted(best, start, name)
        best = plainer if loss_of(plainer, f"Is {name} needed") < losses[best] else best
    return Tuning(
        start, best, seed, size, ranges, losses, *_confirmed(start, best, goals, seed, size, crew)
    )


def _confirmed(
    start: Variant, best: Variant, goals: Goals, seed: int, size: RunSize, crew: Scheduler
) -> tuple[list[ComparedMetric], list[GoalResult]]:
    """The winner of many trials was partly lucky, so its own games would flatter it."""
    fresh, games = derived_seed("confirm", seed), _CONFIRMING * size.games
    first, second = (Experiment(variant, fresh, size.simulations) for variant in (start, best))
    with paired() as pairs:
        before = run_experiment(first, games, crew, "Fresh seeds, as it was", pairs.first)
        if best == start:
            return [], list(goals.checks(before))
        after = run_experiment(second, games, crew, "Fresh seeds, as tuned", pairs.second)
        return pairs.lines(before, after), list(goals.checks(after))


def _suggested(trial: optuna.Trial, name: str, values: Values) -> object:
    if isinstance(values, range):
        return trial.suggest_int(name, values[0], values[-1])
    return trial.suggest_categorical(name, values)


def _as_given(start: Variant, ranges: Mapping[str, Values]) -> dict[str, Any]:
    """The starting values that lie within their ranges, as Optuna knows them."""
    now = dict(start.options)
    spelt = {n: now[n] if isinstance(v, range) else spelling(now[n]) for n, v in ranges.items()}
    return {name: value for name, value in spelt.items() if value in ranges[name]}


def _reverted(best: Variant, start: Variant, name: str) -> Variant:
    try:
        return best.with_options({name: dict(start.options)[name]})
    except KibitzError:
        return best


def _changes(start: Variant, other: Variant) -> list[str]:
    return [format_setting(*option) for option in other.options if option not in start.options]
