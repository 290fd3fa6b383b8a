"""Lays out two sets of rules side by side, for `kibitz compare` and `kibitz tune`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.lab.compare.comparison import Comparison
from kibitz.lab.compare.paired_games import ComparedMetric
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import format_estimate
from kibitz.lab.report.model import Unit
from kibitz.lab.run.variant import Variant
from kibitz.terminal.findings import bullets, learning_note
from kibitz.terminal.style import FAINT, printable
from kibitz.util.text import counted, sentence

if TYPE_CHECKING:
    from kibitz.lab.tune.search import Tuning

_FINDING_HEADINGS = {
    "fixed": ("Found in A, and not in B", "green"),
    "unsettled": ("Found in A, and not settled in B", "yellow"),
    "remains": ("Found in both", "red"),
    "new": ("Found only in B", "red"),
}
_GOAL_HEADINGS = {
    "sound": ("Goals met", "green"),
    "inconclusive": ("Inconclusive; --games buys more", "yellow"),
    "flaw": ("Goals missed", "red"),
}


def comparison_page(comparison: Comparison) -> RenderableType:
    first, second, size = comparison.first.variant, comparison.second.variant, comparison.size
    sample = (
        f"{counted(size.games, 'game')} each, of {counted(first.players, 'player')} "
        f"({size.player.description}), paired from seed {comparison.first.seed}."
    )
    lines: list[RenderableType] = [_side("A", first), _side("B", second), Text(sample, FAINT)]
    lines += _figures(comparison.metrics, "A", "B")
    changes = list(comparison.changes())
    for fate, (title, colour) in _FINDING_HEADINGS.items():
        texts = [
            "\n".join(
                f"{side}: {sentence(item.finding.text)}"
                for side, item in (("A", change.before), ("B", change.after))
                if item
            )
            for change in changes
            if change.fate == fate
        ]
        lines += bullets(title, colour, texts) if texts else ()
    return Group(*lines, *([] if changes else ["", "The bots found no flaw in either."]))


def tuning_page(tuning: Tuning) -> RenderableType:
    start, size = tuning.start, tuning.size
    flags = " ".join(f"--set {change}" for change in tuning.changes)
    sample = (
        f"{counted(len(tuning.losses), 'set')} of options had {counted(size.games, 'game')} each, "
        f"of {counted(start.players, 'player')} ({size.player.description}). "
        f"What follows is from {tuning.fresh_games:,} games on fresh seeds."
    )
    searched = (
        f"{name} {f'{v[0]:,} to {v[-1]:,}' if isinstance(v, range) else ', '.join(v)}"
        for name, v in tuning.ranges.items()
    )
    verdict = f"The best found: {flags}" if flags else "No change that was tried did better."
    lines: list[RenderableType] = [
        Text(printable(f"{start.spec.title}: tuned by bots"), "bold"),
        Text(printable(verdict), "bold"),
        Text(printable(f"Searched: {'; '.join(searched)}."), FAINT),
        Text(sample, FAINT),
        *learning_note(size.player),
        *(_figures(tuning.metrics, "As it was", "Tuned") if tuning.metrics else ()),
    ]
    for verdict, (title, colour) in _GOAL_HEADINGS.items():
        texts = [sentence(check.text) for check in tuning.goals if check.verdict == verdict]
        lines += bullets(title, colour, (t[0].upper() + t[1:] for t in texts)) if texts else ()
    return Group(*lines)


def _side(letter: str, variant: Variant) -> Text:
    options = "".join(f", {setting}" for setting in variant.settings)
    name = variant.loaded.name if variant.loaded.file else variant.spec.title
    return Text(printable(f"{letter}: {name}{options}"), "bold")


def _figures(lines: Sequence[ComparedMetric], first: str, second: str) -> Iterator[RenderableType]:
    def cell(estimate: Estimate, unit: Unit, *, signed: bool = False) -> Text:
        value, interval = format_estimate(estimate, unit, signed=signed)
        brief = interval if signed else interval.replace(" to ", "\u2013").removesuffix("%")
        return Text.assemble(value, (f" ({brief})", FAINT))

    titles = ("", first, second, "Change")
    table = Table(
        *titles, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0)
    )
    for line in lines:
        change = cell(line.change, "points" if line.unit == "share" else "number", signed=True)
        sides = (cell(side, line.unit) for side in (line.first, line.second))
        label = line.label + " *" * line.significant
        table.add_row(label, *sides, change, style="bold" if line.significant else "")
    note = "95% intervals. * marks a change beyond chance, allowing for the number of rows."
    yield from ("", table, Text(note, FAINT))
