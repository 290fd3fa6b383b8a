"""Adds up what became of each card and named choice, and estimates its worth from the lots."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.catalogue import Group, catalogue_of
from kibitz.lab.measure.recording.played import Played
from kibitz.lab.measure.statistics import Estimate, Sums
from kibitz.lab.run.variant import Variant

_LEAST_LUCK = 5  # With a smaller sum of squared luck, an item has been in too few lots to tell.
_UNFAIR_DRAW = 5  # If an item's luck is this many standard errors from zero, it is not luck.
_LEAST_LASTING = 0.25  # the share of an item's luck that must outlast the game
_TYPICAL_PRECISION = 0.02  # a share of the median item's, below which an item is not typical


class ItemTotals:
    def __init__(self, variant: Variant) -> None:
        self.catalogue = catalogue_of(variant)
        items = self.catalogue.item_count
        self._sums = np.zeros((items, r.MEASURES, 6))
        self.examples = np.full((items, 2), r.NEVER)
        self.group_counts = np.zeros((len(self.catalogue.groups), 4))
        # These take their shapes from the first block.
        self._rivals = self._pairs = np.zeros((1, 1))

    def add(self, played: Played) -> None:
        self._sums += played.items
        self.examples = np.minimum(self.examples, played.examples)
        self.group_counts += played.group_counts
        self._rivals, self._pairs = self._rivals + played.rivals, self._pairs + played.pairs

    def sums(self, item: int, measure: int) -> Sums:
        games, *others = self._sums[item, measure].tolist()
        return Sums(int(games), *others)

    def count(self, group: Group, column: int) -> float:
        return float(self.group_counts[group.number, column])

    def worths(self, group: Group) -> dict[int, Estimate]:
        """By item, what getting it adds to a seat's result, beside getting the median item.

        An item that was not drawn by chance alone, or too seldom to tell, is left out. Items that
        never share a lot, such as the cards of two eras, can't be compared, and each set of them
        has a median of its own.
        """
        effects = {item: effect for item in group.items if (effect := self._effect(item))}
        if not effects:
            return {}
        _, sets = connected_components(self._rivals[group.items, : len(group.values)] > 0)
        by_set = defaultdict[int, dict[int, Estimate]](dict)
        for item, effect in effects.items():
            by_set[sets[item - group.first]][item] = effect
        worths = (self._beside_median(group, rivals) for rivals in by_set.values())
        return dict(sorted(pair for found in worths for pair in found.items()))

    def _beside_median(self, group: Group, effects: dict[int, Estimate]) -> dict[int, Estimate]:
        if len(effects) < 2:
            return {}
        if group.kind == "one":
            effects = self._on_one_scale(group, effects)
        else:  # A draw was measured against the rest of the pile, and not against all of it.
            drawn = {item: self.sums(item, r.TAKEN).y for item in effects}
            shares = {
                item: 1 - count / max(sum(drawn.values()), 1) for item, count in drawn.items()
            }
            effects = {item: _scaled(effects[item], shares[item]) for item in effects}
        usual = float(np.median([effect.error for effect in effects.values()]))
        typical = [e.value for e in effects.values() if e.error**2 * _TYPICAL_PRECISION <= usual**2]
        median = float(np.median(typical))
        doubt = usual * math.sqrt(math.pi / 2 / len(typical))  # the median's own error
        return {
            item: replace(
                effect, value=effect.value - median, error=math.hypot(effect.error, doubt)
            )
            for item, effect in effects.items()
        }

    def synergies(self, group: Group) -> dict[tuple[int, int], Estimate]:
        """By pair of items, what getting both adds to the sum of what each adds alone."""
        effects = {item: effect for item in group.items if (effect := self._effect(item))}
        if len(group.values) > r.MOST_PAIRED:
            return {}
        found, width = {}, len(self._pairs) // max(len(self._sums), 1)
        for item, first in effects.items():
            for other, second in effects.items():
                sums = self._pairs[item * width + other - group.first]
                if other < item and sums[r.ZZ] > _LEAST_LUCK:
                    alone = first.value * sums[r.Z_FIRST] + second.value * sums[r.Z_SECOND]
                    value = float((sums[r.Z_RESULT] - alone) / sums[r.ZZ])
                    error = float(math.sqrt(sums[r.Z_RESULT_SQUARES]) / sums[r.ZZ])
                    found[other, item] = Estimate(value, min(first.games, second.games), error)
        return found

    def _effect(self, item: int) -> Estimate | None:
        """The effect of a copy that came by luck. Luck that is soon undone says little of that."""
        effect, luck = self.sums(item, r.EFFECT), self.sums(item, r.LUCK)
        if luck.x < _LEAST_LUCK or luck.y**2 > _UNFAIR_DRAW**2 * luck.yy + 1:
            return None
        if effect.x < _LEAST_LASTING * luck.x:
            effect = replace(effect, x=_LEAST_LASTING * luck.x, xx=0, xy=0)
        estimate = effect.ratio()
        # A few lots that all went one way must not give an error of zero.
        return replace(estimate, games=luck.n, error=math.hypot(estimate.error, 1 / effect.x))

    def _on_one_scale(self, group: Group, effects: dict[int, Estimate]) -> dict[int, Estimate]:
        """Each was measured against the others on offer with it, which differ from item to item."""
        items = np.array(list(effects))
        meetings = self._rivals[np.ix_(items, items - group.first)]
        laplacian = np.diag(meetings.sum(axis=1)) - meetings
        values, errors = np.array([(one.value, one.error) for one in effects.values()]).T
        weights = np.linalg.pinv(laplacian, hermitian=True) * laplacian.diagonal()
        solved = (weights @ values).tolist(), np.sqrt(weights**2 @ errors**2).tolist()
        return {
            item: replace(effect, value=value, error=error)
            for (item, effect), value, error in zip(effects.items(), *solved, strict=True)
        }


def _scaled(estimate: Estimate, factor: float) -> Estimate:
    return replace(estimate, value=estimate.value * factor, error=estimate.error * factor)
