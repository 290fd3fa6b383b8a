"""Estimates and their confidence intervals, from running sums."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    value: float
    games: int
    error: float  # the standard error
    effective_size: float | None = None  # for a share: how many coin tosses would say as much
    bounds: tuple[float, float] = (-math.inf, math.inf)

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """The interval is Clopper-Pearson's for a share, and Student's for anything else."""
        if self.effective_size is None:
            reach = float(stats.t.isf(alpha / 2, max(self.games - 1, 1))) * self.error
            return max(self.value - reach, self.bounds[0]), min(self.value + reach, self.bounds[1])
        hits, misses = self.value * self.effective_size, (1 - self.value) * self.effective_size
        low = stats.beta.ppf(alpha / 2, hits, misses + 1) if hits > 1e-9 else 0.0
        high = stats.beta.isf(alpha / 2, hits + 1, misses) if misses > 1e-9 else 1.0
        return float(low), float(high)


def share_of(hits: float, games: int) -> Estimate:
    share = hits / games if games else 0.0
    return Estimate(share, games, math.sqrt(share * (1 - share) / max(games, 1)), games)


@dataclass
class Sums:
    """Running sums of one pair (y, x) a game. Games are independent, but their moves are not."""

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

    def add_all(self, y: ArrayLike, x: ArrayLike = 1) -> None:
        """Add a pair from each of many games, but none in which y is not a number or x is 0."""
        ys, xs = np.broadcast_arrays(np.asarray(y, np.float64), np.asarray(x, np.float64))
        self.add_pairs(*(side[~np.isnan(ys) & (xs != 0)] for side in (ys, xs)))

    def add_pairs(self, y: NDArray[np.float64], x: NDArray[np.float64]) -> None:
        self.n += len(y)
        self.x += float(x.sum())
        self.y += float(y.sum())
        self.xx += float((x * x).sum())
        self.yy += float((y * y).sum())
        self.xy += float((x * y).sum())

    def add_share(self, part: float, whole: float = 1) -> None:
        if whole:
            self.add(part, whole)

    def ratio(self) -> Estimate:
        """Estimate the sum of y over the sum of x. If every x is 1, this is the mean."""
        if not self.x:
            return Estimate(0, 0, 0)
        value = self.y / self.x
        squares = max(self.yy - 2 * value * self.xy + value**2 * self.xx, 0)
        return Estimate(value, self.n, math.sqrt(squares * self.n / max(self.n - 1, 1)) / self.x)

    def share(self) -> Estimate:
        """Estimate a ratio from 0 to 1, with the effective sample size of Korn and Graubard."""
        ratio = self.ratio()
        value, size = min(max(ratio.value, 0), 1), float(self.n)
        if self.x > self.n and ratio.error > 1e-9:
            t_over_z = stats.t.isf(ALPHA / 2, self.n - 1) / stats.norm.isf(ALPHA / 2)
            size = min(max(value * (1 - value) / (ratio.error * t_over_z) ** 2, self.n), self.x)
        return Estimate(value, self.n, ratio.error, size)

    def difference(self, *, of_shares: bool = False) -> Estimate:
        """Estimate the mean of y - x.

        For shares, one imagined game each way is added, so that the error is never zero.
        """
        if not self.n:
            return Estimate(0, 0, 1)
        mean = (self.y - self.x) / self.n
        squares = max(self.yy - 2 * self.xy + self.xx - self.n * mean**2, 0) + 2 * of_shares
        error = math.sqrt(squares / max(self.n - 1, 1) / self.n)
        return Estimate(mean, self.n, error, bounds=(-1, 1) if of_shares else Estimate.bounds)

    def change_from(self, usual: Estimate) -> Estimate:
        """Estimate the mean of a share y, less `usual`, which is the mean of x in many more games.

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
