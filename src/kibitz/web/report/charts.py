"""Draws the bars beside a table's figures, and the histogram of game lengths."""

import io
import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.model import ReportTable

_BINS = 30
_INK, _FILL = "#010101", "#020202"  # placeholders, which are replaced by the page's colours
_STYLE = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor"), _INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
    "font.size": 11,
    "svg.fonttype": "none",
    "svg.hashsalt": "kibitz",
}


class Scale(NamedTuple):
    """The range of values that one column's bars cover."""

    low: float
    high: float

    def position(self, value: float) -> str:
        within = min(max(value, self.low), self.high)
        return f"{(within - self.low) / (self.high - self.low):.1%}"

    def css_variables(self, estimate: Estimate) -> str:
        low, high, value = map(self.position, (*estimate.interval(), estimate.value))
        return f"--low:{low};--value:{value};--high:{high}"


def scale_of(table: ReportTable, column: int) -> Scale | None:
    """Plain numbers get no bars unless they are changes, since a column of them may mix units."""
    _, unit, baseline = table.columns[column]
    if unit == "number" and baseline != 0:
        return None
    estimates = (row.estimates[column] for row in table.rows)
    reach = max((abs(end) for e in estimates if e and e.games for end in e.interval()), default=0)
    reach = max(reach, 0.05)
    if unit == "share":
        return Scale(0, 1 if baseline is None else min(max(1.1 * reach, 1.5 * baseline), 1))
    return Scale(-reach, reach)


def scales_of(table: ReportTable) -> list[Scale | None]:
    return [scale_of(table, column) for column in range(len(table.columns))]


def histogram(lengths: Mapping[int, int]) -> str:
    """Return SVG. Bins are whole steps wide, so a game of whole rounds shows no false peaks."""
    least, most, games = min(lengths), max(lengths), sum(lengths.values())
    step = math.gcd(*(length - least for length in lengths)) or 1
    width = step * math.ceil(((most - least) // step + 1) / _BINS)
    edges = [edge - step / 2 for edge in range(least, most + width + 1, width)]
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((6.4, 2.6), layout="constrained")
        axes = figure.subplots()
        shares = [count / games for count in lengths.values()]
        axes.hist(list(lengths), edges, weights=shares, color=_FILL, rwidth=0.88)
        axes.set(xlabel="Moves in the game, by all the players", ylabel="Games")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        drawing = io.StringIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(drawing, format="svg", transparent=True, metadata=no_metadata)
    svg = "<svg" + drawing.getvalue().partition("<svg")[2]
    svg = re.sub(r' (xmlns(:\w+)?|id="[a-z][\w.]*_\d+)(="[^"]*)?"|<style.*?</style>', "", svg)
    return svg.replace(_INK, "var(--faint)").replace(_FILL, "var(--accent)")
