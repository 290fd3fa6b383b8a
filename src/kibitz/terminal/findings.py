"""Lays out the short summary that `kibitz playtest` prints."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.lab.findings import Report
from kibitz.lab.report.human_games import HumanGames
from kibitz.lab.run.player import Player
from kibitz.terminal.style import FAINT, printable
from kibitz.util.text import counted, listed

_MOST_SHOWN = 4  # This many findings that are not settled are shown.


def report_summary(report: Report, people: HumanGames | None, page: Path) -> RenderableType:
    flaws, unsure = report.findings("flaw"), report.findings("inconclusive")
    samples = (
        f"{counted(study.main.games, 'game')} of {counted(study.variant.players, 'player')} "
        f"({study.player.description})"
        for study in report.results
    )
    lines: list[RenderableType] = [
        Text(printable(f"{report.variant.spec.title}: playtested by bots"), "bold"),
        Text(f"{listed(samples)}, from seed {report.seed}.", FAINT),
        *learning_note(report.results[0].player),
        *report.headline,
        *report.how_it_is_won(report.results[0]),
        *bullets("Findings", "red", [item.text for item in flaws] or ["The bots found no flaw."]),
    ]
    if unsure:
        more = [f"And {len(unsure) - _MOST_SHOWN} more."] * (len(unsure) > _MOST_SHOWN)
        lines += bullets("Not settled", "yellow", [i.text for i in unsure[:_MOST_SHOWN]] + more)
    passed = len(report.findings("sound"))
    lines += ["", *[f"{counted(passed, 'check')} found nothing wrong."] * bool(passed)]
    lines += [people.summary] if people else []
    where = Text(printable(str(page)), "bold", no_wrap=False, overflow="fold")
    return Group(*lines, Text.assemble("Charts and games to watch: ", where))


def learning_note(player: Player) -> Iterator[RenderableType]:
    if player.learns_briefly:
        yield Text("The bots learnt only briefly. With --bots learnt:0 they learn in full.", FAINT)


def bullets(title: str, colour: str, texts: Iterable[str]) -> Iterator[RenderableType]:
    """Gives a heading, and sentences that wrap beside their bullets."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for text in texts:
        grid.add_row(Text("*", colour), Text(printable(text)))
    yield from ("", Text(title, f"bold {colour}"), grid)
