"""A playtest's main games as CSV, a row for each."""

from __future__ import annotations

import csv
from typing import IO

from kibitz.lab.measure.metrics import GameMetrics
from kibitz.lab.measure.totals import scalar_metrics

_MEASURES = ("moves", "rounds", "capped", "lead changes", "comeback", "decided")


class GamesCsv:
    """Seats are numbered from 1, as in the report."""

    def __init__(self, file: IO[str], most_players: int) -> None:
        self._writer, self._seats = csv.writer(file), range(most_players)
        measures = (name.replace(" ", "_") for name in _MEASURES)
        seats = (f"{name}_{seat + 1}" for name in ("win", "score") for seat in self._seats)
        self._writer.writerow(["players", "game", "ending", "first_to_move", *measures, *seats])

    def add(self, players: int, number: int, game: GameMetrics) -> None:
        measures, empty = scalar_metrics(game), [""] * (len(self._seats) - players)
        self._writer.writerow(
            [
                *(players, number + 1, _as_text(game.reason)),
                game.order[0] + 1 if game.order else "",
                *(f"{measures[name]:.5g}" if name in measures else "" for name in _MEASURES),
                *(*(f"{game.share(seat):.5g}" for seat in range(players)), *empty),
                *(*game.scores, *empty),
            ]
        )


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
