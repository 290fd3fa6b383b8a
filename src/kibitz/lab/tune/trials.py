"""Measures variants of a game, each once, on the same seeds and within the same time."""

from dataclasses import replace

from kibitz.engine.components.chance import derived_seed
from kibitz.lab.measure.cards import pick_rates
from kibitz.lab.measure.plan import Study
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.running import run_experiment
from kibitz.lab.measure.sizing import RunSize, choose_size
from kibitz.lab.run.player import Player
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

_LOTS = 1.5  # There are this many games with cards by lot for each ordinary game.


class Trials:
    """The bots learn each variant afresh, and for as long."""

    def __init__(
        self,
        name: str,
        player: Player,
        seed: int,
        scheduler: Scheduler,
        *,
        share: float,
        games: int | None,
        size_search: bool,
    ) -> None:
        """Each has so many `games`, or else a `share` of a playtest's. The name shows progress."""
        self.player, self.seed, self.results = player, seed, dict[Variant, Results]()
        self._name, self._scheduler = name, scheduler
        self._share, self._games, self._size_search = share, games, size_search
        self._sizes: dict[Variant, RunSize] = {}
        self._study: Results | None = None

    def size(self, variant: Variant) -> RunSize:
        """A variant whose games cost more has fewer of them, and perhaps less search."""
        if variant not in self._sizes:
            self._sizes[variant] = choose_size(
                variant,
                self.seed,
                self._scheduler,
                self._share,
                self._games,
                self.player,
                size_search=self._size_search,
            )
        return self._sizes[variant]

    def study_cards(self, variant: Variant) -> Results:
        """Measure the cards of a variant as a playtest does."""
        study = Study(variant, self.seed, self.size(variant), self._scheduler, "As it is")
        self.results[variant] = study.cards()
        return self.results[variant]

    def follow(self, study: Results) -> None:
        """From now on, measure the cards too, with the sides and baselines that a study found."""
        self._study = study

    def measure(self, variant: Variant) -> Results:
        """It has no pilot and no replays, which would take half of the time."""
        if variant not in self.results:
            size, stage = self.size(variant), f"{self._name} {len(self.results) + 1}"
            experiment, picks = size.experiment(variant, self.seed), None
            if self._study:
                plan = self._study.main.experiment
                experiment = replace(experiment, sides=plan.sides, baselines=plan.baselines)
            main = run_experiment(experiment, size.games, self._scheduler, stage)
            if self._study and (rates := pick_rates(main)):
                by_lot = replace(experiment, seed=derived_seed("lots", self.seed), pick_rates=rates)
                games = round(_LOTS * size.games)
                picks = run_experiment(by_lot, games, self._scheduler, f"{stage}, cards by lot")
            self.results[variant] = Results(main, None, not main.sums["contested"].y, picks=picks)
        return self.results[variant]
