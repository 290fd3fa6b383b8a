"""Writes `games.csv`, which has a row for each of a playtest's main games."""

import csv
import math
from typing import IO

import numpy as np

from kibitz.bots.learn.network import Floats
from kibitz.lab.measure.game_rows import GameRows, only
from kibitz.util.text import escape_formula

_METRICS = ("moves", "rounds", "capped", "lead changes", "comeback", "decided")


class GamesCsv:
    """Seats are numbered from 1, as in the report."""

    def __init__(self, file: IO[str], max_players: int) -> None:
        self._writer, self._seats = csv.writer(file), range(max_players)
        metrics = (name.replace(" ", "_") for name in _METRICS)
        seats = (f"{name}_{seat + 1}" for name in ("win", "score") for seat in self._seats)
        self._writer.writerow(["players", "game", "ending", "first_to_move", *metrics, *seats])

    def add(self, rows: GameRows) -> None:
        padding = [[""] * len(rows.numbers)] * (len(self._seats) - rows.players)
        first_movers = only(rows.has_order, rows.order[:, 0] + 1)
        columns = [
            [rows.players] * len(rows.numbers),
            (rows.numbers + 1).tolist(),
            map(escape_formula, rows.played.reasons.tolist()),
            *map(_numbers, [first_movers, *(rows.scalars[name] for name in _METRICS)]),
            *map(_numbers, rows.win_shares.T),
            *padding,
            *rows.scores.T.tolist(),
            *padding,
        ]
        self._writer.writerows(zip(*columns, strict=True))


def _numbers(column: Floats) -> list[str]:
    values, places = np.unique(column, return_inverse=True)
    texts = np.array(["" if math.isnan(value) else f"{value:.6g}" for value in values.tolist()])
    numbers: list[str] = texts[places].tolist()
    return numbers
