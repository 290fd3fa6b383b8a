"""Plans the experiments of a playtest to fit its time, and runs them.

A few games show what the game costs, and so how strong the bots can be. A pilot shows which moves
come up. Simple strategies are then screened, and the main games retest the most promising.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from kibitz.bots.compiled_match import prepare_compiled_matches
from kibitz.engine.components.chance import derived_seed
from kibitz.lab.measure.bots import stronger_player, weaker_player
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.strategies import Strategy, candidate_strategies, move_bans
from kibitz.lab.measure.totals import Listener, Totals, run_experiment
from kibitz.lab.run.player import RANDOM_PLAYER, Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

MAIN_SECONDS = 44  # the modelled CPU time of the main games in a default run
_MIN_GAMES, _MAX_GAMES = 24, 4_000
_MIN_PILOT_GAMES, _MAX_PILOT_GAMES, _FIRST_BUDGET = 4, 48, 16
# A budget of simulations is used only if there is time for this many games with it.
_BUDGETS = {200: _MAX_GAMES, 100: 3_000, 64: 2_000, 32: 150, 16: 60, 8: 0}
_LEARNT_BUDGETS = {
    200: _MAX_GAMES,
    60: _MAX_GAMES,
    20: 3_000,
    0: 0,
}  # A model plays well with none.
_LEARNT_SIMULATION_SECONDS = 20e-6  # This is assumed if the games so far had no search.
# Each kind of treatment may take this share of the time that the control games take.
_CLEAR_SKILL_TIME, _UNCLEAR_SKILL_TIME, _WEAK_BOT_TIME, _STRONG_BOT_TIME = 0.08, 0.6, 0.04, 0.15
_BANS_TIME, _SCREENING_TIME, _RETEST_TIME = 0.35, 0.15, 0.2
_RETESTED = 2
_CLEAR_SKILL = 0.5  # Skill is clear if search gets this far from a fair share to every game.


class RunSize(NamedTuple):
    player: Player
    games: int


def choose_size(
    variant: Variant,
    seed: int,
    scheduler: Scheduler,
    seconds: float,
    games: int | None,
    player: Player,
    *,
    size_search: bool,
) -> RunSize:
    """Choose the games if they are missing, and perhaps the search, to fill so many seconds."""
    prepare_compiled_matches(variant.spec)
    if games and not size_search:
        return RunSize(player, games)
    experiment = Experiment(variant, derived_seed("scouts", seed), player.searching(_FIRST_BUDGET))
    first = run_experiment(experiment, _MIN_PILOT_GAMES, scheduler, "A first look")
    if size_search:
        budgets = _LEARNT_BUDGETS if player.effort else _BUDGETS
        affordable = {n: MAIN_SECONDS / _game_seconds(first, player.searching(n)) for n in budgets}
        player = player.searching(next(n for n in budgets if affordable[n] >= budgets[n]))
    if not games:
        count = _pilot_games(0.05 * seconds / _game_seconds(first, player))
        experiment = replace(experiment, player=player)
        second = run_experiment(experiment, count, scheduler, "A second look")
        games = min(max(int(seconds / _game_seconds(second, player)), _MIN_GAMES), _MAX_GAMES)
        games = int(float(f"{games:.2g}"))
    return RunSize(player, games)


def run_stages(
    variant: Variant, seed: int, size: RunSize, scheduler: Scheduler, listener: Listener, name: str
) -> Results:
    """Run the pilot, the screening and the main games. The name is for showing progress."""
    usual, players = size.player, variant.players

    treatments: tuple[Treatment, ...] = (_against_random(usual),)
    plan = Experiment(variant, derived_seed("pilot", seed), usual, treatments, count_moves=True)
    games = _pilot_games(size.games // 20)
    pilot = run_experiment(plan, games, scheduler, f"{name}, which moves come up")
    cooperative = _is_cooperative(pilot)

    treatments = tuple(Treatment(usual, usual, strategy) for strategy in _strategies(pilot))
    plan = Experiment(variant, derived_seed("screen", seed), usual, treatments, has_control=False)
    rotations = _SCREENING_TIME * size.games / max(len(treatments), 1) / players
    games = max(round(rotations), 1) * players if treatments else 0
    screening = run_experiment(plan, games, scheduler, f"{name}, simple ways to play")

    ladder = tuple(_ladder(pilot, cooperative))
    treatments = (*ladder, *_bans(pilot), *_retests(screening, pilot))
    probe_rate = min(1 / max(pilot.mean("choices"), 1), 0.25)
    plan = Experiment(variant, derived_seed("playtest", seed), usual, treatments, probe_rate)
    main = run_experiment(plan, size.games, scheduler, f"{name}, the main games", listener)
    return Results(variant, main, screening, ladder, cooperative and not main.sums["contested"].y)


def _is_cooperative(pilot: Totals) -> bool:
    """If the rules declare no teams or co-operation, go by how the pilot's games ended."""
    spec = pilot.variant.spec
    if pilot.variant.players == 1 or spec.declares_allies:
        return pilot.variant.players == 1 or spec.cooperative
    never_won = pilot.sums["unwon"].y == pilot.games  # If so, the players may yet be rivals.
    return not (pilot.sums["contested"].y or never_won)


def _pilot_games(wanted: float) -> int:
    return min(max(int(wanted), _MIN_PILOT_GAMES), _MAX_PILOT_GAMES)


def _game_seconds(totals: Totals, player: Player) -> float:
    """Predict the modelled time of a game in which every seat has this bot."""
    overhead, measured = totals.mean("overhead seconds"), totals.experiment.player
    if player.is_random:
        return overhead / 3 + 1e-3
    if measured.simulations:
        search = totals.mean("search seconds") * player.simulations / measured.simulations
    else:
        search = totals.mean("choices") * player.simulations * _LEARNT_SIMULATION_SECONDS
    return overhead + search + 1e-3


def _ladder(pilot: Totals, cooperative: bool) -> Iterator[Treatment]:
    """Set each bot against a table of the bot below. In a co-operative game, all take the same.

    Points need not come at another's cost, so in a game for points each faces the usual table.
    The strongest bot is a yardstick for one seat's habits, so it alone is not joined by its allies.
    """
    usual, players, random = pilot.experiment.player, pilot.variant.players, RANDOM_PLAYER
    low, high = weaker_player(usual, pilot.variant), stronger_player(usual)
    if cooperative:
        steps, weak = [(random, random, _UNCLEAR_SKILL_TIME)], [(low, low)]
    elif pilot.for_points:
        steps, weak = [(random, usual, _UNCLEAR_SKILL_TIME)], [(low, usual)]
    else:
        wins, fair = pilot.treatments[_against_random(usual)].wins.share(), 1 / players
        clear = wins.games and wins.value - wins.error > fair + _CLEAR_SKILL * (1 - fair)
        steps = [(usual, random, _CLEAR_SKILL_TIME if clear else _UNCLEAR_SKILL_TIME)]
        weak = [(low, random), (usual, low)]
    steps += [(subject, others, _WEAK_BOT_TIME) for subject, others in weak if low != usual]
    steps.append((high, high if cooperative else usual, _STRONG_BOT_TIME))
    for subject, others, time in steps:
        with_allies = subject != high
        seats = players / pilot.mean("teams") if with_allies else 1
        cost = seats * _game_seconds(pilot, subject)
        cost += (players - seats) * _game_seconds(pilot, others)
        rate = time * _game_seconds(pilot, usual) / (cost / players)
        yield Treatment(subject, others, rate=min(rate, 1), with_allies=with_allies)


def _against_random(usual: Player) -> Treatment:
    return Treatment(usual, RANDOM_PLAYER, with_allies=True)


def _bans(pilot: Totals) -> Iterator[Treatment]:
    """A game is replayed only if its subject used the move, so rare moves leave time for others."""
    usual, time_left = pilot.experiment.player, _BANS_TIME
    use = {ban: pilot.mean(("used", ban.banned)) + 0.002 for ban in move_bans(pilot.variant.spec)}
    for done, ban in enumerate(sorted(use, key=use.__getitem__)):
        rate = min(time_left / (len(use) - done) / use[ban], 1)
        time_left -= rate * use[ban]
        yield Treatment(usual, usual, ban, rate)


def _strategies(pilot: Totals) -> Iterator[Strategy]:
    spec = pilot.variant.spec
    avoidable = {verb.name for verb in spec.clauses if pilot.sums["chosen", verb.name].n}
    yield from candidate_strategies(spec, avoidable, pilot.move_counts)
    if not pilot.variant.compile_error and any(map(spec.defines, ("estimate", "score"))):
        yield Strategy("greedy")


def _retests(screening: Totals, pilot: Totals) -> Iterator[Treatment]:
    """Pick the strategies that placed or scored best, and the one that hit a cap most often."""
    usual_seconds = _game_seconds(pilot, pilot.experiment.player)
    promise, capped = {}, {}
    for treatment, totals in screening.treatments.items():
        points = totals.rewards.ratio().value / (2 * pilot.spread)  # on the scale of a placing
        merit = points if pilot.for_points else totals.placing.ratio().value
        promise[treatment] = merit + totals.agreed.ratio().value * totals.settled.ratio().value / 2
        capped[treatment] = totals.capped.ratio().value
    picked = sorted(promise, key=promise.__getitem__, reverse=True)[:_RETESTED]
    stalling = max(capped, key=capped.__getitem__, default=None)
    if stalling and capped[stalling] and stalling not in picked:
        picked.append(stalling)
    for treatment in picked:
        seconds = screening.treatments[treatment].seconds.ratio().value + 1e-3
        yield replace(treatment, rate=min(_RETEST_TIME / _RETESTED * usual_seconds / seconds, 1))
