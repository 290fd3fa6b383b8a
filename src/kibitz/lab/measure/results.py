"""The results of a playtest at one player count, and the comparisons that findings rest on."""

from dataclasses import dataclass
from functools import cached_property

from kibitz.lab.measure.boards.removals import PieceWorths
from kibitz.lab.measure.cards import CardRow, card_rows
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.outliers import CardStanding, card_standings
from kibitz.lab.measure.statistics import Estimate, share_of
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant


@dataclass(frozen=True, eq=False)
class Results:
    main: Totals
    challenge: Totals | None  # Its treatments are the challengers.
    cooperative: bool  # whether all the players win or lose together
    screening: Totals | None = None
    ladder: tuple[Treatment, ...] = ()  # of rising strength; the first has random play on one side
    top_rung: Treatment | None = None  # a bot that searches more than the usual one
    picks: Totals | None = None  # games in which some choices were made by lot
    searched: Totals | None = None  # games between bots that search, if the usual bot does not
    pieces: PieceWorths | None = None

    @property
    def variant(self) -> Variant:
        return self.main.variant

    @property
    def player(self) -> Player:
        """The usual bot, which has every seat in the control games."""
        return self.main.experiment.player

    @property
    def experiments(self) -> list[Totals]:
        totals = self.main, self.challenge, self.screening, self.picks, self.searched
        return [one for one in dict.fromkeys(totals) if one]

    @cached_property
    def cards(self) -> list[CardRow]:
        return card_rows(self.main, self.picks)

    @cached_property
    def card_standings(self) -> list[CardStanding]:
        return card_standings(self.cards, self.scale)

    @property
    def fair_share(self) -> float:
        """What `wins` would be by luck alone."""
        return 0.5 if self.cooperative else 1 / self.variant.players

    @property
    def top_share(self) -> float:
        """What `wins` would be for a subject that always won. Allies split their win."""
        if self.cooperative or not self.main.teams:
            return 1
        return max(self.main.mean("teams"), 2) / self.variant.players  # One team beats nobody.

    @property
    def scale(self) -> float:
        """The unit in which a `gain` is judged: a fair share of all games, or the spread."""
        if self.main.for_points:
            return self.main.spread
        return self.fair_share if self.cooperative else max(self.main.mean("win share"), 0.01)

    @property
    def challengers(self) -> list[Treatment]:
        return list(self.challenge.treatments) if self.challenge else []

    @property
    def retested(self) -> list[Treatment]:
        """The simple strategies that passed the screening, and so were in the main games."""
        return [one for one in self.main.treatments if one.strategy and not one.strategy.banned]

    def totals_with(self, treatment: Treatment) -> Totals:
        """Return the first experiment that had this treatment."""
        return next(totals for totals in self.experiments if treatment in totals.treatments)

    def wins(self, treatment: Treatment) -> Estimate:
        """Return the subject's share of the games that someone won.

        In a co-operative game, it is the share of deals that went better than the control game.
        """
        totals = self.totals_with(treatment).treatments[treatment]
        better = totals.better
        return share_of(better.y, better.n) if self.cooperative else totals.wins.share()

    def wins_label(self, treatment: Treatment) -> str:
        """Say what `wins` is a share of."""
        if self.cooperative:
            return "of deals"
        totals = self.totals_with(treatment).treatments[treatment]
        return "of games" if totals.wins.n == totals.rewards.n else "of the games that someone wins"

    def gain(self, treatment: Treatment) -> Estimate:
        """Return what the treatment adds to the subject's share of the wins, or to its score."""
        experiment = self.totals_with(treatment)
        totals = experiment.treatments[treatment]
        if self.main.for_points:
            return totals.paired.difference()
        if self.cooperative:
            return totals.better.difference(of_shares=True)
        return totals.paired.change_from(experiment.sums["win share"].ratio())

    def performance(self, treatment: Treatment) -> Estimate:
        """Return the figure that the report shows: `gain` in a game for points, or else `wins`."""
        return self.gain(treatment) if self.main.for_points else self.wins(treatment)
