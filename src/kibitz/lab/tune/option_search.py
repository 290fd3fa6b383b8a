"""Searches many settings at once with Optuna, for goals that have no one way to go."""

from collections.abc import Callable
from contextlib import suppress

import optuna

from kibitz.engine.components.chance import derived_seed
from kibitz.engine.model.spelling import spelling
from kibitz.lab.run.variant import Variant
from kibitz.lab.tune.ranges import Ranges, Values, changed_settings, value_of
from kibitz.util.errors import KibitzError

_CHANGE_PENALTY = 0.05  # Each change adds this loss, so a setting changes only if that helps.


def search_options(
    start: Variant, ranges: Ranges, loss: Callable[[Variant], float], seed: int, trials: int
) -> dict[Variant, float]:
    """Return the loss of each variant that was tried."""
    losses: dict[Variant, float] = {}

    def loss_of(variant: Variant) -> float:
        if variant not in losses:
            changes = len(changed_settings(start, variant))
            losses[variant] = loss(variant) + _CHANGE_PENALTY * changes
        return losses[variant]

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(
        seed=derived_seed("optuna", seed) % 2**32, n_startup_trials=max(trials // 3, 1)
    )
    study, refusal = optuna.create_study(sampler=sampler), ""
    if initial := _initial_params(start, ranges):
        study.enqueue_trial(initial)
    for _ in range(trials):
        trial = study.ask()
        try:
            variant = start.with_options({n: _suggest(trial, n, v) for n, v in ranges.items()})
        except KibitzError as error:  # The game says that these values do not go together.
            study.tell(trial, state=optuna.trial.TrialState.PRUNED)
            refusal = str(error)
            continue
        study.tell(trial, loss_of(variant))
    if not losses:
        raise KibitzError(f"The game refused every set of options that was tried. {refusal}")

    for name in initial:  # Undo each change that was not needed.
        reverted = best = min(losses, key=losses.__getitem__)
        with suppress(KibitzError):
            reverted = best.with_options({name: initial[name]})
        loss_of(reverted)
    return losses


def _suggest(trial: optuna.Trial, name: str, values: Values) -> object:
    if isinstance(values, range):
        return trial.suggest_int(name, values[0], values[-1], step=values.step)
    return trial.suggest_categorical(name, values)


def _initial_params(start: Variant, ranges: Ranges) -> dict[str, object]:
    """Return the starting values that lie within their ranges, in the form that Optuna has."""
    now = {name: value_of(start, name) for name in ranges}
    params = {n: now[n] if isinstance(v, range) else spelling(now[n]) for n, v in ranges.items()}
    return {name: value for name, value in params.items() if value in ranges[name]}
