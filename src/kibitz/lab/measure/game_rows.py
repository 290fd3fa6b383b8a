"""The metrics of each game in a block, as columns. A game that lacks a metric has NaN for it."""

from collections.abc import Hashable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn.network import Floats
from kibitz.compiler.machine import Cells
from kibitz.engine.view.team_labels import team_label
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.played import Played
from kibitz.lab.measure.recording.rounds import MIN_STANDINGS
from kibitz.lab.measure.survey import starting_teams
from kibitz.util.text import listed

Flags = NDArray[np.bool_]


class GameRows:
    def __init__(self, experiment: Experiment, played: Played) -> None:
        self.experiment, self.played, self.players = experiment, played, experiment.variant.players
        self.numbers, self.games, self.scores = played.numbers, played.games, played.scores
        self.won, self.win_shares = played.won, played.win_shares
        self.lengths: Cells = played.games[:, r.MOVES] - played.games[:, r.PASSES]
        self.has_winner: Flags = played.games[:, r.WINNERS] != 0
        self.has_leaders: Flags = played.games[:, r.STANDINGS] >= MIN_STANDINGS
        self.margins: Floats = self.scores - self.scores.mean(axis=1, keepdims=True)

    @cached_property
    def rewards(self) -> Floats:
        """Each seat's share of the win, or its score in a game for points."""
        for_points = self.experiment.variant.spec.aim == "score"
        return self.scores.astype(np.float64) if for_points else self.win_shares

    @cached_property
    def team_parts(self) -> Floats:
        """How much of its team each seat is."""
        parts: Floats = 1 / np.bitwise_count(self.played.seats[:, :, r.ALLIES]).astype(np.float64)
        return parts

    @cached_property
    def order(self) -> Cells:
        """The seats in the order of their first moves."""
        return self.played.seats[:, :, r.TURN_ORDER].argsort(axis=1, kind="stable")

    @cached_property
    def has_order(self) -> Flags:
        is_ordered = self.played.seats[:, 0, r.TURN_ORDER] >= 0
        has_order: Flags = is_ordered & (self.games[:, r.BEGAN_TOGETHER] == 0)
        return has_order

    @cached_property
    def scalars(self) -> dict[Hashable, Floats]:
        """The wins and the margin of a place are keyed by its axis: "seat", "order" or "team"."""
        games, winning_teams = self.games, (self.won * self.team_parts).sum(axis=1).round()
        has_story = self.has_leaders & (self.won.sum(axis=1) == 1)
        decided = (games[:, r.LAST_BEHIND] + 1) / (games[:, r.STANDINGS] + 1)
        values: dict[Hashable, NDArray[np.generic]] = {
            "moves": self.lengths,
            "rounds": games[:, r.ROUNDS],
            "capped": self.played.capped,
            "won": self.has_winner,
            "unwon": ~self.has_winner,
            "tied": winning_teams > 1,
            "mean score": self.scores.mean(axis=1),
            "lead changes": only(self.has_leaders, games[:, r.LEAD_CHANGES]),
            "comeback": only(has_story, games[:, r.CAME_BACK]),
            "decided": only(has_story, decided),
        }
        for place in range(self.players):
            values["seat", place, "wins"] = only(self.has_winner, self.win_shares[:, place])
            values["seat", place, "margin"] = self.margins[:, place]
            wins, margins = (of_seats(by, self.order[:, place]) for by in self._results)
            values["order", place, "wins"] = only(self.has_order & self.has_winner, wins)
            values["order", place, "margin"] = only(self.has_order, margins)
        for name, members in self._teams():
            plays, parts = members.sum(axis=1) > 0, members * self.team_parts
            wins = (parts * self.won).sum(axis=1) / np.maximum(winning_teams, 1)
            fair = parts.sum(axis=1) / self.team_parts.sum(axis=1)
            margins = (members * self.margins).sum(axis=1) / np.maximum(members.sum(axis=1), 1)
            values["team", name, "wins"] = only(plays & self.has_winner, wins)
            values["team", name, "fair"] = only(plays & self.has_winner, fair)
            values["team", name, "margin"] = only(plays, margins)
        return {name: column.astype(np.float64) for name, column in values.items()}

    @property
    def _results(self) -> tuple[Floats, Floats]:
        return self.win_shares, self.margins

    def _teams(self) -> Iterator[tuple[str, Flags]]:
        """Yield each team's name, and which seats were on it in each game."""
        sides, names = self.experiment.sides, self.played.teams
        for side in dict.fromkeys(sides) if len(set(sides)) > 1 else ():
            members = side >> np.arange(self.players) & 1 == 1
            seats = (members.nonzero()[0] + 1).tolist()
            where = f"{'seats' if seats[1:] else 'seat'} {listed(seats)}"
            name, *others = {one[seats[0] - 1] for one in starting_teams(self.experiment.variant)}
            label = f"{team_label(name)} ({where})" if name and not others else ""
            label = label or (f"The team in {where}" if seats[1:] else where.capitalize())
            yield label, np.broadcast_to(members, names.shape)
        for name in np.unique(names).tolist() if names.any() and not sides else ():
            yield team_label(name) or "Those on no team", names == name


def only(where: Flags, values: NDArray[np.generic]) -> Floats:
    return np.where(where, values, np.nan)


def of_seats(by_seat: NDArray[np.generic], seats: Cells) -> Floats:
    """Pick one seat's value from each game."""
    return by_seat[np.arange(len(seats)), seats].astype(np.float64)
