"""A playtest's findings, in brief."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.bots.registry import bot_name
from kibitz.lab.playtest import Report
from kibitz.lab.report.human_games import HumanGames
from kibitz.terminal.style import FAINT, printable
from kibitz.util.text import counted, listed

_MOST_DOUBTS = 4


def report_summary(report: Report, people: HumanGames | None, page: Path) -> RenderableType:
    flaws, doubts = report.findings("flaw"), report.findings("inconclusive")
    samples = (
        f"{counted(study.main.games, 'game')} of {counted(study.variant.players, 'player')} "
        f"({bot_name(study.main.experiment.simulations)})"
        for study in report.results
    )
    lines: list[RenderableType] = [
        Text(printable(f"{report.variant.spec.title}: playtested by bots"), "bold"),
        Text(f"{listed(samples)}, from seed {report.seed}.", FAINT),
        *listing("Findings", "red", [item.text for item in flaws] or ["The bots found no flaw."]),
    ]
    if doubts:
        more = [f"And {len(doubts) - _MOST_DOUBTS} more."] * (len(doubts) > _MOST_DOUBTS)
        lines += listing("Not settled", "yellow", [i.text for i in doubts[:_MOST_DOUBTS]] + more)
    passed = len(report.findings("sound"))
    lines += ["", *[f"{counted(passed, 'check')} found nothing wrong."] * bool(passed)]
    lines += [people.summary] if people else []
    where = Text(printable(str(page)), "bold", no_wrap=False, overflow="fold")
    return Group(*lines, Text.assemble("Charts and games to watch: ", where))


def listing(title: str, colour: str, texts: Iterable[str]) -> Iterator[RenderableType]:
    """A heading, and sentences that wrap under their own bullets."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for text in texts:
        grid.add_row(Text("*", colour), Text(printable(text)))
    yield from ("", Text(title, f"bold {colour}"), grid)
