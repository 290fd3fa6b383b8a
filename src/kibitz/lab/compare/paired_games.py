"""Setting two series side by side, game by game. Game n of each had the same seed."""

from __future__ import annotations

import json
import math
import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any

from kibitz.lab.measure.metrics import GameMetrics
from kibitz.lab.measure.statistics import ALPHA, Estimate, Sums
from kibitz.lab.measure.totals import Totals, scalar_metrics
from kibitz.lab.report.model import Unit, estimate_json

_MOSTLY = 0.9
_MEASURES: dict[str, tuple[str, Unit]] = {
    "moves": ("Moves", "number"),
    "rounds": ("Rounds", "number"),
    "capped": ("Hits a cap", "share"),
    "unwon": ("Nobody wins", "share"),
    "tied": ("Shared wins", "share"),
    "lead changes": ("Lead changes", "number"),
    "comeback": ("Comebacks", "share"),
}


@dataclass(frozen=True)
class ComparedMetric:
    """One figure on both sides."""

    label: str
    unit: Unit
    first: Estimate
    second: Estimate
    change: Estimate
    significant: bool  # the change is beyond chance, allowing for the number of lines

    def to_json(self) -> dict[str, Any]:
        sides = {"a": self.first, "b": self.second, "change": self.change}
        figures = {name: estimate_json(estimate) for name, estimate in sides.items()}
        return {"label": self.label, **figures, "significant": self.significant}


class PairedGames:
    """It listens to the first series, and then to the second. The first waits in a file."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._sums: defaultdict[str, Sums] = defaultdict(Sums)

    def first(self, _: int, game: GameMetrics) -> None:
        self._file.write(json.dumps(_figures(game)) + "\n")

    def second(self, number: int, game: GameMetrics) -> None:
        if not number:
            self._file.seek(0)
        before = json.loads(self._file.readline())
        for name, value in _figures(game).items():
            if name in before:
                self._sums[name].add(value, before[name])

    def lines(self, first: Totals, second: Totals) -> list[ComparedMetric]:
        places = range(first.series.variant.players)
        wanted: dict[Hashable, tuple[str, Unit]] = {
            ("seat", seat): (f"Seat {seat + 1} wins", "share") for seat in places
        }
        if "order" in first.axes + second.axes:
            wanted |= {("order", n): (f"Mover {n + 1} wins", "share") for n in places}
        wanted |= _MEASURES.items()
        shown = [
            k for k in wanted if self._sums[str(k)].n and (first.sums[k].y or second.sums[k].y)
        ]
        lines = []
        for key in shown:
            label, unit = wanted[key]
            sums = first.sums[key], second.sums[key]
            before, after = (one.share() if unit == "share" else one.ratio() for one in sums)
            change = self._sums[str(key)].difference(of_shares=unit == "share")
            if change.games < _MOSTLY * max(before.games, after.games):  # too few have both figures
                error = math.hypot(before.error, after.error, 1 / (min(before.games, after.games)))
                change = replace(change, games=min(before.games, after.games), error=error)
            change = replace(change, value=after.value - before.value)
            low, high = change.interval(ALPHA / len(shown))
            lines.append(
                ComparedMetric(
                    label, unit, before, after, change, change.games > 1 and low * high > 0
                )
            )
        return lines


@contextmanager
def paired() -> Iterator[PairedGames]:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        yield PairedGames(file)


def _figures(game: GameMetrics) -> dict[str, float]:
    figures = scalar_metrics(game)
    for axis, order in (("seat", range(len(game.scores))), ("order", game.order)):
        shares = map(game.share, order if game.winners else ())
        figures |= {str((axis, place)): share for place, share in enumerate(shares)}
    return figures
