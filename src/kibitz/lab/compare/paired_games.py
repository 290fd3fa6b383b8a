"""Compares the metrics of two experiments, in which games of the same number had the same seed."""

import math
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kibitz.lab.measure.game_rows import GameRows
from kibitz.lab.measure.statistics import ALPHA, Estimate, Sums
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.model import Unit, estimate_json

_MIN_PAIRED = 0.9  # If a smaller share of pairs has a metric on both sides, it is not paired.
_METRICS: dict[Hashable, tuple[str, Unit]] = {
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
    label: str
    unit: Unit
    first: Estimate
    second: Estimate
    change: Estimate
    significant: bool  # whether the change is beyond chance, allowing for the number of metrics

    def to_json(self) -> dict[str, Any]:
        sides = {"a": self.first, "b": self.second, "change": self.change}
        figures = {name: estimate_json(estimate) for name, estimate in sides.items()}
        return {"label": self.label, **figures, "significant": self.significant}


class PairedGames:
    """Give it all the games of the first experiment, which wait in a file, and then the second."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._pairs: defaultdict[Hashable, Sums] = defaultdict(Sums)

    def close(self) -> None:
        self._file.close()

    def add_first(self, rows: GameRows) -> None:
        """Both experiments must have blocks of the same size."""
        pickle.dump(rows.scalars, self._file)

    def add_second(self, rows: GameRows) -> None:
        if not rows.numbers[0]:
            self._file.seek(0)
        before = pickle.load(self._file)
        for key in (key for key in rows.scalars if key in before):
            both = ~np.isnan(rows.scalars[key] + before[key])
            self._pairs[key].add_pairs(rows.scalars[key][both], before[key][both])

    def metrics(self, first: Totals, second: Totals) -> list[ComparedMetric]:
        shown = {
            key: heading
            for key, heading in (_aim_metrics(first, second) | _METRICS).items()
            if self._pairs[key].n and (first.sums[key].y or second.sums[key].y)
        }
        if "won" in shown:  # For allies, these two would say the same again.
            shown = {key: shown[key] for key in shown if key not in ("unwon", "tied")}
        metrics = []
        for key, (label, unit) in shown.items():
            sums = first.sums[key], second.sums[key]
            before, after = (side.share() if unit == "share" else side.ratio() for side in sums)
            change = self._pairs[key].difference(of_shares=unit == "share")
            fewer, more = sorted((before.games, after.games))
            if change.games < _MIN_PAIRED * more:
                error = math.hypot(before.error, after.error, 1 / fewer)
                change = replace(change, games=fewer, error=error)
            change = replace(change, value=after.value - before.value)
            low, high = change.interval(ALPHA / len(shown))
            significant = change.games > 1 and low * high > 0
            metrics.append(ComparedMetric(label, unit, before, after, change, significant))
        return metrics


def _are_allies(first: Totals, second: Totals) -> bool:
    """If the rules declare no teams or co-operation, go by how the games ended."""
    if first.variant.players == 1 or first.variant.spec.declares_allies:
        return first.variant.players == 1 or first.variant.spec.cooperative
    contested, won = (first.sums[key].y + second.sums[key].y for key in ("contested", "won"))
    return bool(won and not contested)


def _aim_metrics(first: Totals, second: Totals) -> dict[Hashable, tuple[str, Unit]]:
    """Each place is compared in what either side is played for: wins, points or both."""
    metrics: dict[Hashable, tuple[str, Unit]] = {}
    cooperative = _are_allies(first, second)
    places: dict[tuple[str, object], str] = {("team", name): name for name in first.teams}
    for axis in dict.fromkeys(first.axes + second.axes):
        for place in range(first.variant.players):
            places[axis, place] = f"{'Seat' if axis == 'seat' else 'Mover'} {place + 1}"
    if cooperative:
        places, metrics["won"] = {}, ("Games won", "share")
    for key, name in places.items():
        if not (first.for_points and second.for_points):
            metrics[*key, "wins"] = f"{name} wins", "share"
        if first.for_points or second.for_points:
            metrics[*key, "margin"] = f"{name} over the mean", "number"
    if first.for_points or second.for_points or cooperative:
        metrics["mean score"] = "Mean score", "number"
    return metrics
