"""Shows the progress of a long run on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import rich.progress as bars

from kibitz.bots.learn.progress import Report, notice
from kibitz.compiler.notice import announcing
from kibitz.lab.run.scheduler import Progress
from kibitz.lab.run.variant import Variant
from kibitz.terminal.style import new_console, printable

_PIPED_SECONDS = 10  # With no terminal to redraw, a line of progress is printed this often.
_NO_WORKERS = "waiting for the cluster to have a worker"


def notify(text: str) -> None:
    new_console(stderr=True).print(printable(text), soft_wrap=True)


def warn_if_slow(variant: Variant) -> None:
    if variant.compile_error:
        notify(f"Warning: this game can't be compiled, so it runs slowly. {variant.compile_error}")


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    console, last = new_console(stderr=True), time.monotonic()
    columns = bars.BarColumn(20), bars.TextColumn("{task.description}", markup=False)
    bar = bars.Progress(*columns, bars.TimeRemainingColumn(), console=console, transient=True)
    task, stage, resumed = bar.add_task("Starting", total=None), None, False

    def show(progress: Progress) -> None:
        nonlocal last, stage, resumed
        if progress.resumed and not resumed:
            resumed = True
            console.print("Going on from where an earlier run stopped.")
        if console.is_terminal:
            if progress.stage != stage:
                stage = progress.stage
                bar.reset(task, total=progress.total, completed=progress.done)
            bar.update(task, completed=progress.done, description=_describe(progress))
            bar.start() if progress.done < progress.total else bar.stop()  # Learning may be next.
        elif time.monotonic() - last > _PIPED_SECONDS:
            last = time.monotonic()
            console.print(_describe(progress), soft_wrap=True)

    try:
        yield show
    finally:
        if console.is_terminal:
            bar.stop()


@contextmanager
def learning(title: str) -> Iterator[Report]:
    """Shows how far the bots are with learning a game. With no terminal, it prints one line."""
    console = new_console(stderr=True)
    if not console.is_terminal:
        console.print(printable(notice(title)), soft_wrap=True)
        yield lambda share: None
        return
    columns = bars.BarColumn(20), bars.TextColumn("{task.description}", markup=False)
    numbers = bars.TaskProgressColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, *numbers, console=console, transient=True) as bar:
        task = bar.add_task(printable(f"Learning {title}"), total=1)
        with announcing(nullcontext):  # A compile's spinner would be drawn over the bar.
            yield lambda share: bar.update(task, completed=min(share, 1))


def _describe(progress: Progress) -> str:
    count = _NO_WORKERS if progress.waiting else f"{progress.done:,} of {progress.total:,} games"
    return printable(f"{progress.stage}: {count}" if progress.stage else count)
