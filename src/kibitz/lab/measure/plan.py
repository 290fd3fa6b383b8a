"""Planning a playtest to fit its time, and running it.

A few games show what the game costs, and so how strong the bots can be. A pilot shows which moves
come up. Simple habits are then screened, and the main series tests the likeliest on fresh games.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from kibitz.bots.compiled_match import prepare_compiled_matches
from kibitz.engine.components.chance import derived_seed
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.metrics import GameMetrics
from kibitz.lab.measure.statistics import Estimate, share_of
from kibitz.lab.measure.strategies import Strategy, candidate_strategies, move_bans
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.util.text import counted

Listener = Callable[[int, GameMetrics], object]

MAIN_SECONDS = 44  # of modelled CPU time, for the main games of a default run
_FEWEST_GAMES, _MOST_GAMES = 24, 4_000
_SCOUTS, _SCOUT_BUDGET, _PILOTS = 4, 16, 48
# Each budget, with how many games must be affordable for it to be used.
_BUDGETS = {200: _MOST_GAMES, 100: 3_000, 64: 2_000, 32: 150, 16: 60, 8: 0}
# What the trials may cost, as parts of what the main games do.
_VERSUS_RANDOM, _IN_DOUBT, _LOW_RUNG, _TOP_RUNG = 0.08, 0.6, 0.04, 0.15
_FORBIDDING, _SCREENING, _CONFIRMING = 0.35, 0.15, 0.2
_CONFIRMED = 2
_PLAIN_SKILL = 0.5  # of the way from a fair share to every game; short of it, take a closer look


@dataclass(frozen=True)
class RunSize:
    simulations: int
    games: int


@dataclass(frozen=True)
class Results:
    """The evidence for one report on one player count."""

    main: Totals
    screen: Totals
    ladder: tuple[Treatment, ...]  # the first is against random play
    together: bool  # whether everyone wins or loses as one

    @property
    def variant(self) -> Variant:
        return self.main.series.variant

    @property
    def for_points(self) -> bool:
        """If so, a trial is judged by its `edge` alone, and wins do not come into it."""
        return self.main.for_points

    @property
    def fair(self) -> float:
        """A player's even share of the wins. Allies are matched against their usual selves."""
        return 0.5 if self.together else 1 / self.variant.players

    @property
    def stake(self) -> float:
        """What an `edge` is to be set beside: a fair share of all games, or the scores' spread."""
        if self.for_points:
            return self.main.spread
        return self.fair if self.together else max(self.main.sums["usual"].ratio().value, 0.01)

    def counted_in(self, trial: Treatment) -> str:
        """What `wins` is a share of."""
        if self.together:
            return "of deals"
        totals = self.main.trials[trial]
        return (
            "of games" if totals.of_won.n == totals.rewards.n else "of the games that someone wins"
        )

    def wins(self, trial: Treatment) -> Estimate:
        """The hero's share of the games that someone won, to set beside `fair`."""
        totals = self.main.trials[trial]
        return (
            share_of(totals.better.y, totals.better.n) if self.together else totals.of_won.share()
        )

    def edge(self, trial: Treatment) -> Estimate:
        """What the hero gains, in its share of the wins or its score, by playing differently."""
        totals = self.main.trials[trial]
        if self.for_points:
            return totals.paired.difference()
        if self.together:
            return totals.better.difference(of_shares=True)
        return totals.paired.change_from(self.main.sums["usual"].ratio())


def choose_size(
    variant: Variant,
    seed: int,
    crew: Scheduler,
    *,
    seconds: float = MAIN_SECONDS,
    simulations: int | None = None,
    games: int | None = None,
) -> RunSize:
    """Whatever is not given is chosen, so that the main games take about so long."""
    prepare_compiled_matches(variant.rules)
    if simulations is not None and games:
        return RunSize(simulations, games)
    series = Experiment(variant, derived_seed("scouts", seed), _SCOUT_BUDGET)
    scouts = run_experiment(series, _SCOUTS, crew, "A first look")
    if simulations is None:
        affordable = {n: MAIN_SECONDS / _cost(scouts, n) for n in _BUDGETS}
        simulations = next(n for n, fewest in _BUDGETS.items() if affordable[n] >= fewest)
    if not games:
        pilots = min(max(int(0.05 * seconds / _cost(scouts, simulations)), _SCOUTS), _PILOTS)
        pilot = run_experiment(
            replace(series, simulations=simulations), pilots, crew, "A second look"
        )
        games = min(max(int(seconds / _cost(pilot, simulations)), _FEWEST_GAMES), _MOST_GAMES)
        games = int(float(f"{games:.2g}"))
    return RunSize(simulations, games)


def run_experiment(
    series: Experiment, games: int, crew: Scheduler, stage: str, listener: Listener | None = None
) -> Totals:
    totals = Totals(series)
    for batch in crew.results(series, games, stage):
        for row in batch:
            account = totals.add(row)
            if listener and account:
                listener(row["number"], account)
    return totals


def run_stages(
    variant: Variant,
    seed: int,
    size: RunSize,
    crew: Scheduler,
    listener: Listener | None = None,
    name: str = "",
) -> Results:
    """The name is for showing progress."""
    budget, name = size.simulations, name or counted(variant.players, "player")
    series = Experiment(
        variant, derived_seed("pilot", seed), budget, (Treatment(budget, 0),), detailed=True
    )
    pilots = min(max(size.games // 20, _SCOUTS), _PILOTS)
    pilot = run_experiment(series, pilots, crew, f"{name}, which moves come up")
    together = variant.players == 1 or not (pilot.sums["contested"].y or _may_contest(pilot))

    habits = tuple(Treatment(budget, budget, habit) for habit in _habits(pilot))
    series = Experiment(variant, derived_seed("screen", seed), budget, habits, only_trials=True)
    rotations = _SCREENING * size.games / max(len(habits), 1) / variant.players
    games = max(round(rotations), 1) * variant.players if habits else 0
    screen = run_experiment(series, games, crew, f"{name}, simple ways to play")

    ladder = tuple(_ladder(pilot, together))
    trials = (*ladder, *_forbidding(pilot), *_confirming(screen, pilot))
    probing = min(1 / max(pilot.sums["choices"].ratio().value, 1), 0.25)
    series = Experiment(variant, derived_seed("playtest", seed), budget, trials, probing)
    main = run_experiment(series, size.games, crew, f"{name}, the main games", listener)
    together = together and not main.sums["contested"].y
    return Results(main, screen, ladder, together)


def _may_contest(pilot: Totals) -> bool:
    """A pilot in which nobody won says nothing of whether the players are rivals."""
    return pilot.sums["unwon"].y == pilot.games


def _cost(totals: Totals, simulations: int) -> float:
    """Of one game, in which every seat has this budget."""
    overhead, thought = (totals.sums[part].ratio().value for part in ("overhead", "thought"))
    if not simulations:
        return overhead / 3 + 1e-3
    return overhead + thought * simulations / max(totals.series.simulations, 1) + 1e-3


def _ladder(pilot: Totals, together: bool) -> Iterator[Treatment]:
    """Each budget against a table of the one below. Allies all take the same budget.

    Points need not come at another's cost, so there each budget faces the usual table.
    """
    budget, players = pilot.series.simulations, pilot.series.variant.players
    low, high = max(budget // 4, 1), 8 * budget
    if together:
        rungs = [(0, 0, _IN_DOUBT), (low, low, _LOW_RUNG)]
    elif pilot.for_points:
        rungs = [(0, budget, _IN_DOUBT), (low, budget, _LOW_RUNG)]
    else:
        duel, fair = pilot.trials[Treatment(budget, 0)].of_won.share(), 1 / players
        plain = duel.games and duel.value - duel.error > fair + _PLAIN_SKILL * (1 - fair)
        rungs = [
            (budget, 0, _VERSUS_RANDOM if plain else _IN_DOUBT),
            (low, 0, _LOW_RUNG),
            (budget, low, _LOW_RUNG),
        ]
    for hero, table, part in [*rungs, (high, high if together else budget, _TOP_RUNG)]:
        cost = (_cost(pilot, hero) + (players - 1) * _cost(pilot, table)) / players
        yield Treatment(hero, table, rate=min(part * _cost(pilot, budget) / cost, 1))


def _forbidding(pilot: Totals) -> Iterator[Treatment]:
    """A game is replayed only if its hero used the verb, so rare verbs leave time for others."""
    budget, left = pilot.series.simulations, _FORBIDDING
    habits = move_bans(pilot.series.variant.rules)
    use = {habit: pilot.sums["used", habit.banned].ratio().value + 0.002 for habit in habits}
    for done, habit in enumerate(sorted(use, key=use.__getitem__)):
        rate = min(left / (len(use) - done) / use[habit], 1)
        left -= rate * use[habit]
        yield Treatment(budget, budget, habit, rate)


def _habits(pilot: Totals) -> Iterator[Strategy]:
    rules = pilot.series.variant.rules
    rivalled = {verb.name for verb in rules.clauses if pilot.sums["chosen", verb.name].n}
    ranked = not pilot.series.variant.obstacle and any(map(rules.defines, ("estimate", "score")))
    return candidate_strategies(rules, rivalled, pilot.texts, ranked=ranked)


def _confirming(screen: Totals, pilot: Totals) -> Iterator[Treatment]:
    """The habits that placed or scored best, and the one that stalled most."""
    usual_cost = _cost(pilot, pilot.series.simulations)

    def mean(trial: Treatment, name: str) -> Any:
        return getattr(screen.trials[trial], name).ratio().value

    def promise(trial: Treatment) -> Any:
        points = mean(trial, "rewards") / (2 * pilot.spread)  # about as wide as a placing
        merit = points if pilot.for_points else mean(trial, "placing")
        return merit + mean(trial, "agreed") * mean(trial, "settled") / 2

    picked = sorted(screen.trials, key=promise, reverse=True)[:_CONFIRMED]
    stalling = max(screen.trials, key=lambda trial: mean(trial, "capped"), default=None)
    if stalling and mean(stalling, "capped") and stalling not in picked:
        picked.append(stalling)
    for trial in picked:
        rate = _CONFIRMING / _CONFIRMED * usual_cost / (mean(trial, "seconds") + 1e-3)
        yield replace(trial, rate=min(rate, 1))
