"""Writes `games.csv`, which has a row for each of a playtest's main games."""

import csv
from typing import IO

from kibitz.lab.measure.metrics import GameMetrics

_METRICS = ("moves", "rounds", "capped", "lead changes", "comeback", "decided")


class GamesCsv:
    """Seats are numbered from 1, as in the report."""

    def __init__(self, file: IO[str], max_players: int) -> None:
        self._writer, self._seats = csv.writer(file), range(max_players)
        metrics = (name.replace(" ", "_") for name in _METRICS)
        seats = (f"{name}_{seat + 1}" for name in ("win", "score") for seat in self._seats)
        self._writer.writerow(["players", "game", "ending", "first_to_move", *metrics, *seats])

    def add(self, number: int, game: GameMetrics) -> None:
        players, values = len(game.scores), game.scalars()
        padding = [""] * (len(self._seats) - players)
        row = [players, number + 1, _escape_formula(game.reason)]
        row += [game.order[0] + 1 if game.order else ""]
        row += [f"{values[name]:.5g}" if name in values else "" for name in _METRICS]
        row += [f"{game.win_share(seat):.5g}" for seat in range(players)]
        self._writer.writerow([*row, *padding, *game.scores, *padding])


def _escape_formula(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
