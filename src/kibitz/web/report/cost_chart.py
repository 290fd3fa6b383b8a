"""Lays out the chart of cards' worth against their cost. The template draws it as SVG."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from kibitz.lab.measure.recording.catalogue import Group
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.model import Unit
from kibitz.util.text import clipped
from kibitz.web.report import labels
from kibitz.web.report.card_table import CardLine
from kibitz.web.report.labels import Box, Label, Name

_LEFT, _TOP, _BOTTOM = 40, 26, 40  # margins, for the axes' titles and numbers
_SPACING = 12  # Cards of one cost stand this far apart, if there is room.
_CROWD, _FEW_NAMES = 40, 6  # In a crowd, only the marked cards and the next few are named.


class Size(NamedTuple):
    name: str
    width: int
    height: int
    longest_name: int


# Text would shrink with the drawing, so a phone gets a drawing of its own.
SIZES = (Size("broad", 800, 380, 28), Size("narrow", 300, 400, 16))


class Entry(NamedTuple):
    line: CardLine
    cost: float
    worth: Estimate

    @property
    def par(self) -> float | None:
        """The worth of a typical card of its cost."""
        standing = self.line.standing
        return standing.par if standing and standing.basis != "rank" else None


class Point(NamedTuple):
    entry: Entry
    x: float
    y: float
    low: float  # the ends of its interval
    high: float
    label: Label | None


class Drawing(NamedTuple):
    size: Size
    plot: Box
    costs: list[tuple[float, str]]  # each tick's place and text
    worths: list[tuple[float, str]]
    par: list[tuple[float, float]]
    points: list[Point]


class _Axis(NamedTuple):
    low: float
    high: float
    start: float
    end: float

    def at(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, *, whole: bool = False) -> list[float]:
        most = max(int(abs(self.end - self.start) / 45), 2)
        locator = MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10])
        values = map(float, locator.tick_values(self.low, self.high))
        return [value for value in values if self.low <= value <= self.high]


@dataclass(frozen=True)
class CostChart:
    group: Group
    unit: Unit
    entries: list[Entry]  # those that most need a name come first

    @property
    def is_crowded(self) -> bool:
        return len(self.entries) > _CROWD

    def drawing(self, size: Size) -> Drawing:
        plot = Box(_LEFT, _TOP, size.width - 1, size.height - _BOTTOM)
        costs = sorted({entry.cost for entry in self.entries})
        step = min(dearer - cheaper for cheaper, dearer in pairwise(costs))
        margin = max(step / 2, (costs[-1] - costs[0]) / 16)
        across = _Axis(costs[0] - margin, costs[-1] + margin, plot.left, plot.right)
        up = _Axis(*self._worth_range(), plot.bottom, plot.top)
        xs = self._spread(across, room=0.7 * (across.at(costs[0] + step) - across.at(costs[0])))
        names = [
            Name(clipped(line.row.name, size.longest_name), x, up.at(worth.value), bool(line.found))
            for (line, _, worth), x in zip(self.entries, xs, strict=True)
        ]
        most = sum(name.is_bold for name in names) + _FEW_NAMES if self.is_crowded else len(names)
        placed = labels.place(names, plot, most)
        points = [
            Point(entry, name.x, name.y, up.at(low), up.at(high), label)
            for entry, name, label in zip(self.entries, names, placed, strict=True)
            for low, high in [entry.worth.interval()]
        ]
        ticks = across.ticks(whole=all(cost == int(cost) for cost in costs))
        pars = {entry.cost: entry.par for entry in self.entries if entry.par is not None}
        factor = 100 if self.unit == "points" else 1
        return Drawing(
            size,
            plot,
            [(across.at(t), plain_number(t)) for t in ticks if t >= min(costs[0], 0)],
            [(up.at(t), "+" * (t > 1e-9) + plain_number(t * factor)) for t in up.ticks()],
            [(across.at(cost), up.at(par)) for cost, par in sorted(pars.items())],
            points,
        )

    def _worth_range(self) -> tuple[float, float]:
        """One very wide interval is cut off, so that it does not flatten all the rest."""
        values = [0, *(entry.worth.value for entry in self.entries)]
        ends = [0, *(end for entry in self.entries for end in entry.worth.interval())]
        spread = max(values) - min(values) or 0.02
        low = max(min(ends), min(values) - spread / 3)
        high = min(max(ends), max(values) + spread / 3)
        return low - spread / 16, high + spread / 16

    def _spread(self, across: _Axis, room: float) -> list[float]:
        """Set cards of one cost side by side, so that their intervals can be told apart."""
        peers = defaultdict[float, list[int]](list)
        for index, entry in sorted(enumerate(self.entries), key=lambda pair: pair[1].worth.value):
            peers[entry.cost].append(index)
        xs = [0.0] * len(self.entries)
        for cost, indexes in peers.items():
            spacing = min(_SPACING, room / len(indexes))
            for place, index in enumerate(indexes):
                xs[index] = round(across.at(cost) + spacing * (place - (len(indexes) - 1) / 2), 1)
        return xs


def cost_charts(lines: Sequence[CardLine], unit: Unit) -> list[CostChart]:
    """Worths compare only within a group, so each group with several costs has its own chart."""
    groups = defaultdict[Group, list[Entry]](list)
    for line in sorted(lines, key=_need_of_name, reverse=True):
        if line.row.group and line.row.worth and line.row.cost is not None:
            groups[line.row.group].append(Entry(line, line.row.cost, line.row.worth))
    return [
        CostChart(group, unit, groups[group])
        for group in sorted(groups, key=lambda group: group.number)
        if len({entry.cost for entry in groups[group]}) > 1
    ]


def plain_number(value: float) -> str:
    return f"{round(value, 9) + 0.0:,.10g}".replace("-", "−")


def _need_of_name(line: CardLine) -> tuple[bool, bool, float]:
    excess = line.standing.excess if line.standing else line.row.worth
    return line.verdict == "flaw", bool(line.found), abs(excess.value) if excess else 0
