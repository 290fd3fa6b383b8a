"""Adds up what happened on a game's boards."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.network import Floats
from kibitz.compiler.machine import Cells
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.moves import MoveType
from kibitz.lab.measure.boards import spaces
from kibitz.lab.measure.boards.starts import start_worths
from kibitz.lab.measure.boards.usage import cell_numbers
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording.played import Played
from kibitz.lab.measure.statistics import Estimate, Sums


class SpaceWorths(NamedTuple):
    clause: MoveType
    is_first: bool  # whether these are only of each seat's first choice of a cell
    cells: dict[Cell, Estimate]
    areas: dict[spaces.Area, Estimate]


class BoardTotals:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self._spec = experiment, experiment.variant.spec
        self.watched = 0  # games
        self._use, self._use_squares = np.zeros((2, 3, len(self._spec.constants.cells)))
        self._lots = np.zeros(1)  # It takes its shape from the first block.
        self._starts: list[tuple[Cells, Cells, Floats]] = []  # `starts.MOST_GAMES` limits these.

    def add(self, played: Played) -> None:
        experiment = self._experiment
        if len(played.board_use):
            self.watched += len(played.board_use)
            self._use += played.board_use.sum(axis=0)
            self._use_squares += (played.board_use**2).sum(axis=0)
        if experiment.cell_rates:
            self._lots = self._lots + played.cell_lots
        if experiment.starts_every:
            kept = played.numbers % experiment.starts_every == 0
            self._starts.append((played.starts, played.numbers[kept], played.results[kept]))

    def use(self, row: int, cell: Cell) -> Estimate:
        """The mean of one of a `BoardWatcher`'s counts."""
        at, games = (row, cell_numbers(self._spec)[cell]), self.watched
        total, squares = float(self._use[at]), float(self._use_squares[at])
        mean = Sums(games, games, total, games, squares, total).ratio()
        # What has not happened yet may still happen.
        error = mean.error if total else 1.5 / max(games, 1)
        return Estimate(mean.value, games, error, bounds=(0, math.inf))

    def space_worths(self) -> Iterator[SpaceWorths]:
        """A move that is only ever a seat's first has no worths but those of a start."""
        cells, areas = self._spec.constants.cells, spaces.areas_of(self._spec)
        for number, *_ in self._experiment.cell_rates:
            clause = next(one for one in self._spec.clauses if one.number == number)
            every, first = self._lots[number]
            has_later = every[spaces.PICKS].sum() > first[spaces.PICKS].sum()
            for sums in [every] * bool(has_later) + [first]:
                worths = list(map(spaces.worth_of, sums.T))
                yield SpaceWorths(
                    clause,
                    sums is first,
                    {cell: one for cell, one in zip(cells, worths, strict=False) if one},
                    {
                        area: one
                        for area, one in zip(areas, worths[len(cells) :], strict=True)
                        if one
                    },
                )

    @cached_property
    def dealt_starts(self) -> dict[Cell, Estimate]:
        if not self._starts:
            return {}
        worths = start_worths(*map(np.concatenate, zip(*self._starts, strict=True)))
        return {self._spec.constants.cells[number]: one for number, one in worths.items()}

    def start_example(self, cell: Cell, *, did_well: bool) -> int | None:
        """Return the first game in which a seat began on this cell, and did well or badly."""
        for starts, games, results in self._starts:
            for game, seat, _ in starts[starts[:, 2] == cell_numbers(self._spec)[cell]].tolist():
                row = results[np.searchsorted(games, game)]
                if (row[seat] > row.mean()) == did_well:
                    return int(game)
        return None
