"""Sets each card's worth against that of its peers, and says how far out of line is serious."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import stats

from kibitz.lab.measure.cards import CardRow
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate


class CardStanding(NamedTuple):
    row: CardRow
    excess: Estimate  # its worth, less that of a typical peer
    is_by_cost: bool  # whether that peer is one of the same cost
    too_high: float  # An excess of half of one of these is a flaw, and all of it is serious.
    too_low: float


def card_standings(results: Results) -> list[CardStanding]:
    rows = [row for row in results.cards if row.worth]
    groups = dict.fromkeys(row.group for row in rows)
    peers = ([row for row in rows if row.group == group] for group in groups)
    return [one for rows in peers if len(rows) >= 4 for one in _standings(results, rows)]


def _standings(results: Results, rows: list[CardRow]) -> Iterator[CardStanding]:
    worths = np.array([row.worth.value for row in rows if row.worth])
    spread = float(stats.median_abs_deviation(worths, scale="normal"))
    limit = 2 * max(2.5 * spread, 0.05 * results.scale)
    for row in rows:
        assert row.worth
        yield CardStanding(row, replace(row.worth), False, limit, -limit)
