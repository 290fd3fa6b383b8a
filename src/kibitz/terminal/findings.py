"""Lays out the short summary that `kibitz playtest` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.lab.digest.summary import Summary
from kibitz.lab.findings import Report, ReportedFinding
from kibitz.lab.report.formatting import format_estimate
from kibitz.lab.report.human_games import HumanGames
from kibitz.lab.report.model import ReportTable
from kibitz.lab.run.player import Player
from kibitz.lab.topics import trust
from kibitz.terminal.style import FAINT, printable
from kibitz.util.text import counted, listed

_MOST_FLAWS, _MOST_UNSURE = 5, 3
_MOST_OF_A_KIND = 3  # so that many weak cards do not crowd out every other finding


def report_summary(report: Report, people: HumanGames | None, page: Path) -> RenderableType:
    """Print it with `crop=False`, so that a command too long for the terminal stays whole."""
    summary = Summary(report)
    lines = list(_heading(report))
    if summary.weak_bots:
        lines += _findings("The bots play too poorly to judge", "red", summary.weak_bots)
    if report.levels:
        lines += _levels(report.levels)
        lines += map(Text, summary.headline)
    if summary.flaws:
        lines += _findings("Findings", "red", summary.flaws)
    elif summary.judged:
        lines += bullets("Findings", "green", [summary.no_flaw])
    if unsure := report.findings("inconclusive"):
        lines += _findings("Not settled", "yellow", unsure, _MOST_UNSURE)
    if told := summary.how_it_is_won:
        players = min(told, key=lambda count: abs(count - report.variant.spec.typical))
        which = f", with {counted(players, 'player')}" * (len(report.results) > 1)
        lines += bullets(f"How it is won{which}", "cyan", told[players])
    if entered := [line for results in report.results for line in trust.entered(results)]:
        lines += bullets("Your challengers", "cyan", entered)
    passed = len(report.findings("sound"))
    lines += ["", *[f"{counted(passed, 'check')} found nothing wrong."] * bool(passed)]
    lines += [people.summary] if people else []
    return Group(*lines, _unbroken("Charts and games to watch: ", str(page)))


def learning_note(player: Player) -> Iterator[RenderableType]:
    if player.learns_briefly:
        yield Text("The bots learnt only briefly. With --bots learnt:0 they learn in full.", FAINT)


def bullets(title: str, colour: str, texts: Iterable[str]) -> Iterator[RenderableType]:
    """Gives a heading, and sentences that wrap beside their bullets."""
    yield from ("", Text(title, f"bold {colour}"), *(_bullet(text, colour) for text in texts))


def _heading(report: Report) -> Iterator[RenderableType]:
    title, settings = report.variant.spec.title, report.variant.settings
    changes = f", with {listed(settings)}" if settings else ""
    samples = (
        f"{counted(study.main.games, 'game')} of {counted(study.variant.players, 'player')} "
        f"({study.player.description})"
        for study in report.results
    )
    yield Text(printable(f"{title}{changes}: playtested by bots"), "bold")
    yield Text(f"{listed(samples)}, from seed {report.seed}.", FAINT)
    yield from learning_note(report.results[0].player)


def _levels(levels: ReportTable) -> Iterator[RenderableType]:
    table = Table(box=None, pad_edge=False, header_style=FAINT)
    table.add_column()
    for column in levels.columns:
        table.add_column(Text(column.title), justify="right", overflow="fold")
    for row in levels.rows:
        pairs = zip(row.estimates, levels.columns, strict=True)
        cells = (format_estimate(e, c.unit)[0] if e and e.games else "-" for e, c in pairs)
        table.add_row(Text(row.label), *map(Text, cells))
    yield from ("", Text(levels.title, "bold cyan"), table)
    for note in dict.fromkeys(row.note for row in levels.rows if row.note):
        yield Text(f"With {listed(row.label for row in levels.rows if row.note == note)}, {note}.")


def _findings(
    title: str, colour: str, items: Sequence[ReportedFinding], most: int = _MOST_FLAWS
) -> Iterator[RenderableType]:
    """Gives the gravest findings with their commands, and counts the rest by kind."""
    yield from ("", Text(title, f"bold {colour}"))
    shown, rest = Counter[str](), Counter[str]()
    for item in items:
        kind = item.finding.kind
        if len(items) > most and (shown.total() == most or shown[kind] == _MOST_OF_A_KIND):
            rest[kind] += 1
            continue
        shown[kind] += 1
        yield _bullet(item.text, colour)
        if item.command:
            yield _unbroken("    ", item.command)
    if rest:
        kinds = listed(f"{count} {kind}" for kind, count in rest.items())
        yield _bullet(f"The report has {rest.total()} more ({kinds}).", colour)


def _bullet(text: str, colour: str) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    grid.add_row(Text("*", colour), Text(printable(text)))
    return grid


def _unbroken(before: str, text: str) -> Text:
    """The terminal wraps this by itself, and so it is copied as one line."""
    return Text.assemble(before, (printable(text), "bold"), no_wrap=True, overflow="ignore")
