"""Runs the searches that a request needs, and measures what they find on fresh seeds."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from kibitz.engine.components.chance import derived_seed
from kibitz.engine.errors import RulesError
from kibitz.lab.compare.changed_cards import CardFigures, compared_cards, judged_cards
from kibitz.lab.compare.comparison import slowest
from kibitz.lab.compare.paired_games import ComparedMetric, PairedGames
from kibitz.lab.findings import ReportedFinding
from kibitz.lab.measure.bots import usual_player
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.running import run_experiment
from kibitz.lab.measure.sizing import RunSize
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.tune.goals import Goals
from kibitz.lab.tune.option_search import search_options
from kibitz.lab.tune.ranges import Ranges, card_of, card_ranges, changed_settings
from kibitz.lab.tune.request import Request
from kibitz.lab.tune.step_search import StepSearch
from kibitz.lab.tune.targets import CardTarget, GoalResult, Target, outliers
from kibitz.lab.tune.trials import Trials
from kibitz.lab.tune.tuning import Tuning
from kibitz.util.errors import KibitzError

_SEARCH_SHARE = 4  # Optuna's trials together have this many times the control games of a playtest.
_STEP_SHARE = 0.1  # A trial for a target has this share of them.
_FRESH_GAMES_FACTOR = 4  # A check has this many times the games of a trial.
_ROUGHEST = 0.25  # A trial's standard error should be within this share of a card's excess.
_STEP_EFFORT = 1 / 8  # A shorter course may never find the plan that a card is good for.


def tune(
    request: Request,
    seed: int,
    scheduler: Scheduler,
    most_trials: int,
    games: int | None,
    bots: str | None,
) -> Tuning:
    start, goals = request.start, request.goals
    finds_card = goals == Goals()
    has_targets, with_cards = finds_card or bool(goals.targets), finds_card or bool(goals.cards)
    share = _STEP_SHARE if has_targets else _SEARCH_SHARE / most_trials
    brief, full = _players(start, bots, has_targets=has_targets)

    def new_trials(name: str, key: str, player: Player, factor: int) -> Trials:
        return Trials(
            name,
            player,
            derived_seed(key, seed),
            scheduler,
            share=factor * share,
            games=games and factor * games,
            size_search=not bots,
        )

    trials = new_trials("Trial", "tune", brief, 1)
    checks = new_trials("Check", "check", full, _FRESH_GAMES_FACTOR)
    if with_cards:
        study = checks.study_cards(start)
        for each in (trials, checks):
            each.follow(study)
    if goals.win_rate:  # A game of rivals is refused before any long search.
        goals.win_rate.read(trials.measure(start))
    if finds_card:
        goals = Goals(cards=_gravest_card(checks.measure(start)))
    for card in goals.cards:
        _require_worth(card, checks.measure(start))
    if any(_is_too_rough(card, start, trials, checks) for card in goals.cards):
        trials = new_trials("Trial", "tune", brief, _FRESH_GAMES_FACTOR)
        trials.follow(checks.measure(start))

    best, losses, searched = start, dict[Variant, float](), Ranges()
    names = [card.name for card in goals.cards]
    free = {name: one for name, one in request.ranges.items() if card_of(name) not in names}
    if goals.has_loss and free:
        losses = search_options(start, free, _Loss(start, goals, trials), seed, most_trials)
        best, searched = min(losses, key=losses.__getitem__), free
    for target in goals.targets:
        ranges = _ranges_for(target, request, goals, checks.measure(best))
        search = StepSearch(best, target, ranges, goals, trials, checks)
        best = search.run(most_trials)
        losses, searched = search.losses | losses, searched | ranges

    size = slowest(map(checks.size, (start, best)))
    metrics, outcome = _play_in_pairs(start, best, derived_seed("confirm", seed), size, scheduler)
    verdicts, cards, drawbacks, is_harmless = list(goals.evaluate(outcome)), [], [], False
    if with_cards:
        before, after = checks.measure(start), checks.measure(best)
        changed = filter(None, map(card_of, changed_settings(start, best)))
        cards = compared_cards(before, after, [*names, *changed])
        verdicts[:0] = [card.evaluate(after) for card in goals.cards] or _no_card(before)
        drawbacks = list(_new_outliers(before, after, names))
        is_harmless = best != start and not drawbacks
        shunned = (card.name for card in goals.cards if best != start and card.is_shunned(after))
        drawbacks += [f"The bots hardly ever take {name} after this change." for name in shunned]
    losses = {variant: loss for variant, loss in losses.items() if math.isfinite(loss)}
    sizes = list(map(trials.size, trials.results))
    return Tuning(
        start, best, seed, searched, losses, sizes, size, metrics, cards, verdicts, drawbacks,
        is_harmless,
    )  # fmt: skip


def _players(start: Variant, bots: str | None, *, has_targets: bool) -> tuple[Player, Player]:
    """Return the bots of the trials and of the checks. A target depends on how well bots play."""
    brief = usual_player([start], bots, brief=True, longest=False)
    if bots or not has_targets or not brief.effort:
        return brief, brief
    full = usual_player([start], None, longest=False)
    effort = max(_STEP_EFFORT * full.effort, min(_STEP_EFFORT, full.effort))
    return replace(full, effort=effort), full


class _Loss:
    """What Optuna minimises."""

    def __init__(self, start: Variant, goals: Goals, trials: Trials) -> None:
        self._start, self._goals, self._trials = start, goals, trials

    def __call__(self, variant: Variant) -> float:
        try:
            results = self._trials.measure(variant)
        except RulesError:  # Rules need not work with a card that their author never wrote.
            if variant.card_changes == self._start.card_changes:
                raise
            return math.inf
        win_rate = self._goals.win_rate
        miss = win_rate.read(results).miss if win_rate else 0
        return self._goals.loss(results.main) + max(miss, 0)


def _gravest_card(results: Results) -> tuple[CardTarget, ...]:
    """A named choice has no numbers to change, and so has no remedy."""
    found = (ReportedFinding(results, one, "") for one in outliers(results).values() if one.remedy)
    gravest = max(found, key=lambda one: one.priority, default=None)
    return (CardTarget(gravest.card),) if gravest else ()


def _no_card(results: Results) -> list[GoalResult]:
    """Say why no card was chosen."""
    verdicts = [GoalResult("card", one.verdict, one.text) for one in judged_cards(results)]
    return verdicts or [GoalResult("card", "inconclusive", "no card's worth could be measured")]


def _require_worth(card: CardTarget, results: Results) -> None:
    if not card.read(results):
        raise KibitzError(
            f"The worth of {card.name} can't be judged, since it seldom comes to a player by "
            "choice or by chance, or has too few cards like it. More --games may help."
        )


def _is_too_rough(card: CardTarget, start: Variant, trials: Trials, checks: Trials) -> bool:
    """Whether a card needs a change, and a trial has too few games to see by how much."""
    reading = card.read(checks.measure(start))
    if not reading or reading.miss <= card.tolerance:
        return False
    trial, check = (
        CardFigures.of(one.measure(start), card.name).excess for one in (trials, checks)
    )
    return not (trial and check) or trial.error > _ROUGHEST * abs(check.value)


def _ranges_for(target: Target, request: Request, goals: Goals, now: Results) -> Ranges:
    """A card that is a goal is changed only for its own sake, unless nothing else may change."""
    own = target.name if isinstance(target, CardTarget) else ""
    if own and request.varies_cards:
        reading = target.read(now)
        return card_ranges(now.variant, own, with_zeros=not reading or reading.under > reading.over)
    others = [card.name for card in goals.cards if card != target]
    ranges = {name: one for name, one in request.ranges.items() if card_of(name) not in others}
    return ranges or request.ranges


def _new_outliers(before: Results, after: Results, names: list[str]) -> Iterator[str]:
    known = outliers(before, with_doubts=True)
    for key, finding in outliers(after).items():
        if key not in known and finding.subject not in names:
            yield f"After this change, {finding.text}."


def _play_in_pairs(
    start: Variant, best: Variant, seed: int, size: RunSize, scheduler: Scheduler
) -> tuple[list[ComparedMetric], Totals]:
    """The best of many trials was partly lucky, so its figures come from fresh seeds."""
    first, second = (size.experiment(variant, seed) for variant in (start, best))
    with closing(PairedGames()) as pairs:
        stage, games = "Fresh seeds, as", size.games
        before = run_experiment(first, games, scheduler, f"{stage} it was", pairs.add_first)
        if best == start:
            return [], before
        after = run_experiment(second, games, scheduler, f"{stage} tuned", pairs.add_second)
    return pairs.metrics(before, after), after
