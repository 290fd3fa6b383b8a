"""Chooses the treatments of a playtest: its ladder of bots, its bans and its simple strategies.

Each kind may take so much time for each control game, which sets the share of games replayed.
"""

from collections.abc import Iterator
from dataclasses import replace

from kibitz.engine.model.spelling import spelling
from kibitz.lab.measure.bots import levels, stronger_player, weaker_player
from kibitz.lab.measure.cards import ways_of
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.sizing import game_seconds
from kibitz.lab.measure.strategies import Strategy, has_size, move_bans, own_clauses, takes_item
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import RANDOM_PLAYER, Player

# These are shares of the time that is allowed for each control game.
_CLEAR_SKILL_TIME, _UNCLEAR_SKILL_TIME, _WEAK_BOT_TIME, _STRONG_BOT_TIME = 0.08, 0.6, 0.04, 0.15
_COMPILED_LADDER_TIME, _COMPILED_STRONG_BOT_TIME = 0.15, 0.25
_BANS_TIME, _RETEST_TIME = 0.3, 0.25
_RETESTED, _RETESTED_PLANS = 2, 1
_CLEAR_SKILL = 0.5  # Skill is clear if search gets this far from a fair share to every game.
_FAVOURITE_SHARE = 0.3  # A move is tried as a strategy if it has this share of its verb's uses.
_ITEMS_BANNED, _ITEMS_PREFERRED = 3, 12
_PLANS = "never take", "prefer"
_OWN_PLAN = 1.0  # A strategy is a plan of its own if it overrules the bot this often in a game.
_SAME_PLAN = 0.75  # It is not one if the bot agrees with this share of what it settles.


def against_random(usual: Player) -> Treatment:
    return Treatment(usual, RANDOM_PLAYER, with_allies=True)


def ladder(pilot: Totals, seconds: float, *, cooperative: bool) -> Iterator[Treatment]:
    """Set each bot against a table of the bot below. In a co-operative game, all take the same.

    Points need not come at another's cost, so in a game for points each faces the usual table.
    """
    usual, players, random = pilot.experiment.player, pilot.variant.players, RANDOM_PLAYER
    low, time = weaker_player(usual, pilot.variant), _UNCLEAR_SKILL_TIME
    if cooperative:
        steps = [(random, random), *((bot, bot) for bot in levels(usual, pilot.variant))]
    elif pilot.for_points:
        steps = [(random, usual), *[(low, usual)] * (low != usual)]
    else:
        wins, fair = pilot.treatments[against_random(usual)].wins.share(), 1 / players
        if wins.games and wins.value - wins.error > fair + _CLEAR_SKILL * (1 - fair):
            time = _CLEAR_SKILL_TIME
        steps = [(usual, random), *[(low, random), (usual, low)] * (low != usual)]
    for subject, others in steps:
        step = Treatment(subject, others, with_allies=True)
        time = min(time, _COMPILED_LADDER_TIME) if pilot.experiment.is_compiled(step) else time
        yield timed(step, pilot, time * seconds)
        time = _WEAK_BOT_TIME


def top_rung(pilot: Totals, seconds: float, *, cooperative: bool) -> Treatment | None:
    """The strongest bot is a yardstick for one seat's habits, so it is not joined by its allies."""
    usual = pilot.experiment.player
    if not (high := stronger_player(usual)):
        return None
    time = _COMPILED_STRONG_BOT_TIME if pilot.experiment.is_compiled() else _STRONG_BOT_TIME
    return timed(Treatment(high, high if cooperative else usual), pilot, time * seconds)


def timed(treatment: Treatment, pilot: Totals, seconds: float) -> Treatment:
    """Give it the rate at which it takes so many seconds for each control game."""
    return replace(treatment, rate=min(seconds / treatment_seconds(treatment, pilot), 1))


def treatment_seconds(treatment: Treatment, pilot: Totals) -> float:
    """In a match, even a bot that does not search needs an observation."""
    players, bots = pilot.variant.players, [treatment.subject, treatment.others]
    if not pilot.experiment.is_compiled(treatment):
        bots = [bot.searching(1) if bot.effort and bot.is_compiled else bot for bot in bots]
    seats = players / pilot.mean("teams") if treatment.with_allies else 1
    subject, others = (game_seconds(pilot, bot) for bot in bots)
    return (seats * subject + (players - seats) * others) / players


def bans(pilot: Totals, seconds: float) -> Iterator[Treatment]:
    """A game is replayed only if its subject used the move, so rare moves leave time for others."""
    usual = pilot.experiment.player
    time_left = _BANS_TIME * seconds / game_seconds(pilot, usual)
    use = {ban: pilot.mean(("used", ban.banned)) + 0.002 for ban in move_bans(pilot.variant.spec)}
    for done, ban in enumerate(sorted(use, key=use.__getitem__)):
        rate = min(time_left / (len(use) - done) / use[ban], 1)
        time_left -= rate * use[ban]
        yield Treatment(usual, usual, ban, rate)


def strategies(pilot: Totals) -> Iterator[Strategy]:
    spec = pilot.variant.spec
    for verb in own_clauses(spec):
        uses, is_avoidable = pilot.move_counts[verb.number], pilot.sums["chosen", verb.name].n
        if is_avoidable:
            yield Strategy("always", verb.name)
        if has_size(verb, spec) and (uses or is_avoidable):
            yield from (Strategy("lowest", verb.name), Strategy("highest", verb.name))
        for (text, cells), count in (
            uses.most_common(1) if verb.parts and not takes_item(verb) else ()
        ):
            if count >= _FAVOURITE_SHARE * uses.total():
                yield Strategy("exactly", verb.name, text, cells)
    if pilot.experiment.is_compiled():
        yield from _plans(pilot)
    elif not pilot.variant.compile_error and any(map(spec.defines, ("estimate", "score"))):
        yield Strategy("greedy")


def _plans(pilot: Totals) -> Iterator[Strategy]:
    """Do without each of the items that bots take most, or go for one that they seldom take."""
    items = pilot.items
    taken = (g for g, way in ways_of(items).items() if way == "taken" and g.kind == "one")
    if not (group := next((one for one in taken if not one.line), None)):
        return
    sums = {item: items.sums(item, r.TAKEN) for item in group.items}
    by_takings = sorted((i for i in sums if sums[i].y), key=lambda item: -sums[item].y)
    by_offers = sorted((i for i in sums if sums[i].x), key=lambda item: -sums[item].x)

    def move(item: int) -> str:
        return f"{group.name} {spelling(items.catalogue.value_of(item))}"

    for item in by_takings[:_ITEMS_BANNED]:
        yield Strategy("never take", group.name, move(item), (item,))
    for item in by_offers[:_ITEMS_PREFERRED]:
        yield Strategy("prefer", group.name, move(item), (item,))


def retests(screening: Totals, pilot: Totals, seconds: float) -> Iterator[Treatment]:
    """Pick the strategies that did best, the best change of plan, and the likeliest to stall."""
    promise, merits, capped = {}, {}, {}
    for treatment, totals in screening.treatments.items():
        points = totals.rewards.ratio().value / (2 * pilot.spread)  # on the scale of a placing
        merit = points if pilot.for_points else totals.placing.ratio().value
        if len(set(screening.experiment.sides)) == 1 or pilot.variant.players == 1:
            merit = totals.won.ratio().value + totals.scores.ratio().value / (8 * pilot.spread)
        promise[treatment] = merit + totals.agreed.ratio().value * totals.settled.ratio().value / 2
        capped[treatment] = totals.capped.ratio().value
        if is_own_plan(screening, treatment):
            merits[treatment] = merit
    picked = sorted(promise, key=promise.__getitem__, reverse=True)[:_RETESTED]
    if pilot.experiment.is_compiled():
        picked += sorted(merits, key=merits.__getitem__, reverse=True)[:_RETESTED_PLANS]
    stalling = max(capped, key=capped.__getitem__, default=None)
    picked += [stalling] if stalling and capped[stalling] else []
    for treatment in dict.fromkeys(picked):
        totals = screening.treatments[treatment]
        cost = totals.seconds / max(totals.rewards.n, 1) + 1e-6
        yield replace(treatment, rate=min(_RETEST_TIME / len(set(picked)) * seconds / cost, 1))


def is_own_plan(totals: Totals, treatment: Treatment) -> bool:
    """Where bots choose among cards, a plan must differ in those."""
    plans = [one for one in totals.treatments if one.strategy and one.strategy.kind in _PLANS]
    if plans and treatment not in plans:
        return False
    own = totals.treatments[treatment]
    return own.overruled.ratio().value >= _OWN_PLAN and own.agreed.ratio().value < _SAME_PLAN
