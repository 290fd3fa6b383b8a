"""Estimates with their intervals, from running sums, and what they are enough to settle."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from scipy import stats

ALPHA = 0.05
Verdict = Literal["flaw", "inconclusive", "sound"]


@dataclass(frozen=True)
class Estimate:
    value: float
    games: int
    error: float
    trials: float | None = None  # for a share: how many coin tosses would be as informative
    bounds: tuple[float, float] = (-math.inf, math.inf)

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """Clopper-Pearson for a share, and Student's t for anything else."""
        if self.trials is None:
            reach = float(stats.t.isf(alpha / 2, max(self.games - 1, 1))) * self.error
            return max(self.value - reach, self.bounds[0]), min(self.value + reach, self.bounds[1])
        hits, misses = self.value * self.trials, (1 - self.value) * self.trials
        low = stats.beta.ppf(alpha / 2, hits, misses + 1) if hits > 1e-9 else 0.0
        high = stats.beta.isf(alpha / 2, hits + 1, misses) if misses > 1e-9 else 1.0
        return float(low), float(high)


def share_of(hits: float, games: int) -> Estimate:
    share = hits / games if games else 0.0
    return Estimate(share, games, math.sqrt(share * (1 - share) / max(games, 1)), games)


@dataclass
class Sums:
    """Of a pair of numbers from each game. Games are independent; moves within one are not."""

    n: int = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    yy: float = 0
    xy: float = 0

    def add(self, y: float, x: float = 1) -> None:
        self.n += 1
        self.x += x
        self.y += y
        self.xx += x * x
        self.yy += y * y
        self.xy += x * y

    def add_share(self, part: float, whole: float = 1) -> None:
        if whole:
            self.add(part, whole)

    def ratio(self) -> Estimate:
        """The sum of y over the sum of x: with every x at 1, the mean."""
        if not self.x:
            return Estimate(0, 0, 0)
        value = self.y / self.x
        squares = max(self.yy - 2 * value * self.xy + value**2 * self.xx, 0)
        return Estimate(value, self.n, math.sqrt(squares * self.n / max(self.n - 1, 1)) / self.x)

    def share(self) -> Estimate:
        """A ratio from 0 to 1, with the effective sample size of Korn and Graubard."""
        ratio = self.ratio()
        value, trials = min(max(ratio.value, 0), 1), float(self.n)
        if self.x > self.n and ratio.error > 1e-9:
            doubt = stats.t.isf(ALPHA / 2, self.n - 1) / stats.norm.isf(ALPHA / 2)
            trials = min(max(value * (1 - value) / (ratio.error * doubt) ** 2, self.n), self.x)
        return Estimate(value, self.n, ratio.error, trials)

    def difference(self, *, of_shares: bool = False) -> Estimate:
        """The mean of y - x. For shares, one imagined game each way keeps a quiet sample honest."""
        if not self.n:
            return Estimate(0, 0, 1)
        mean = (self.y - self.x) / self.n
        squares = max(self.yy - 2 * self.xy + self.xx - self.n * mean**2, 0) + 2 * of_shares
        error = math.sqrt(squares / max(self.n - 1, 1) / self.n)
        return Estimate(mean, self.n, error, bounds=(-1, 1) if of_shares else Estimate.bounds)

    def change_from(self, usual: Estimate) -> Estimate:
        """The mean of a share y, less `usual`, which is the mean of x as many more games give it.

        Regressing on x removes the luck that the two games of a pair have in common.
        """
        if self.n < 4:
            return self.difference(of_shares=True)
        x, y = self.x / self.n, self.y / self.n
        xx, yy = self.xx - self.n * x * x, self.yy - self.n * y * y
        xy = self.xy - self.n * x * y
        slope = min(max(xy / xx, 0), 1) if xx > 1e-9 else 1
        squares = max(yy - 2 * slope * xy + slope**2 * xx, 0) + 2
        error = math.hypot(math.sqrt(squares / (self.n - 2) / self.n), (1 - slope) * usual.error)
        return Estimate(y - x + (1 - slope) * (x - usual.value), self.n, error, bounds=(-1, 1))


class Judgement(NamedTuple):
    verdict: Verdict
    size: float  # 0 is harmless, and 1 serious
    more: float = 1  # how many times the games would settle it


def judge(estimate: Estimate, harmless: float, serious: float, alpha: float) -> Judgement:
    """A flaw is surely past `harmless`, and looks at least half way to `serious`.

    It is sound if it is surely short of `serious`. The first is held to `alpha`, one-sided.
    """

    def scaled(value: float) -> float:
        return (value - harmless) / (serious - harmless)

    size = scaled(estimate.value)
    least, most = (
        min(map(scaled, estimate.interval(2 * alpha))),
        max(map(scaled, estimate.interval())),
    )
    if estimate.games > 1 and least > 0 and size >= 0.5:
        return Judgement("flaw", size)
    if estimate.games > 1 and most < 1:
        return Judgement("sound", size)
    shrink = (size - least) / size if size >= 0.5 else (most - size) / (1 - size)
    return Judgement("inconclusive", size, 1.5 * max(shrink, 1) ** 2)
