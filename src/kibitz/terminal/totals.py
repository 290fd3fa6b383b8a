"""Showing a simulation: its progress, then its totals."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Group, RenderableType
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from kibitz.engine.words import counted
from kibitz.lab.batches import Plan, Tally
from kibitz.terminal.style import FAINT, new_console, printable

_PIPED_EVERY = 10  # seconds between lines of progress, where there is no terminal to redraw


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    console, last = new_console(stderr=True), time.monotonic()

    def print_now_and_then(done: int) -> None:
        nonlocal last
        if time.monotonic() - last > _PIPED_EVERY:
            last = time.monotonic()
            console.print(f"{done:,} of {games:,} games")

    if not console.is_terminal:
        yield print_now_and_then
        return
    count = TextColumn("{task.completed:,} of {task.total:,} games")
    with Progress(
        BarColumn(), count, TimeRemainingColumn(), console=console, transient=True
    ) as bar:
        task = bar.add_task("", total=games)
        yield lambda done: bar.update(task, completed=done)


def totals_page(plan: Plan, total: Tally, seconds: float) -> RenderableType:
    table = Table("Player", "Bot", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Wins", justify="right")
    table.add_column("Mean score", justify="right")
    for seat, (share, score) in enumerate(zip(total.win_share, total.mean_score, strict=True)):
        table.add_row(str(seat + 1), plan.bots[seat], f"{share:.1%}", f"{score:,.2f}")
    if total.unwon:
        table.add_row("Nobody", "", f"{total.unwon / total.games:.1%}", "")
    title = f"{plan.title}: {counted(total.games, 'game')} of {plan.players} players"
    footer = (
        f"A shared win is split. The mean game took {total.decisions / total.games:,.1f} moves.\n"
        f"{total.decisions:,} moves in {seconds:.1f} s, from seed {plan.seed}."
    )
    return Group(Text(printable(title), "bold"), table, Text(footer, FAINT))
