"""The results of a playtest at one player count, and the comparisons that findings rest on."""

from dataclasses import dataclass

from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.statistics import Estimate, share_of
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant


@dataclass(frozen=True)
class Results:
    variant: Variant
    main: Totals
    screening: Totals
    ladder: tuple[Treatment, ...]  # bots of rising strength; the first has random play on one side
    cooperative: bool  # whether all the players win or lose together

    @property
    def player(self) -> Player:
        """The usual bot, which has every seat in the control games."""
        return self.main.experiment.player

    @property
    def fair_share(self) -> float:
        """What `wins` would be by luck alone."""
        return 0.5 if self.cooperative else 1 / self.variant.players

    @property
    def top_share(self) -> float:
        """What `wins` would be for a subject that always won. Allies split their win."""
        if self.cooperative or not self.variant.spec.teams:
            return 1
        return max(self.main.mean("teams"), 2) / self.variant.players  # One team beats nobody.

    @property
    def scale(self) -> float:
        """The unit in which a `gain` is judged: a fair share of all games, or the spread."""
        if self.main.for_points:
            return self.main.spread
        return self.fair_share if self.cooperative else max(self.main.mean("win share"), 0.01)

    @property
    def retested(self) -> list[Treatment]:
        """The simple strategies that passed the screening, and so were in the main games."""
        return [one for one in self.main.treatments if one.strategy and not one.strategy.banned]

    def wins(self, treatment: Treatment) -> Estimate:
        """Return the subject's share of the games that someone won.

        In a co-operative game, it is the share of deals that went better than the control game.
        """
        totals = self.main.treatments[treatment]
        better = totals.better
        return share_of(better.y, better.n) if self.cooperative else totals.wins.share()

    def wins_label(self, treatment: Treatment) -> str:
        """Say what `wins` is a share of."""
        if self.cooperative:
            return "of deals"
        totals = self.main.treatments[treatment]
        return "of games" if totals.wins.n == totals.rewards.n else "of the games that someone wins"

    def gain(self, treatment: Treatment) -> Estimate:
        """Return what the treatment adds to the subject's share of the wins, or to its score."""
        totals = self.main.treatments[treatment]
        if self.main.for_points:
            return totals.paired.difference()
        if self.cooperative:
            return totals.better.difference(of_shares=True)
        return totals.paired.change_from(self.main.sums["win share"].ratio())

    def performance(self, treatment: Treatment) -> Estimate:
        """Return the figure that the report shows: `gain` in a game for points, or else `wins`."""
        return self.gain(treatment) if self.main.for_points else self.wins(treatment)
