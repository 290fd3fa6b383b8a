"""What the commands that play many games have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.bots.learn.progress import showing
from kibitz.bots.registry import RANDOM, built_in_bot
from kibitz.cli.arguments import parse_number, validate_count
from kibitz.compiler.notice import announcing
from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.terminal.style import compiling
from kibitz.util.errors import KibitzError
from kibitz.util.extras import require

if TYPE_CHECKING:
    from kibitz.lab.run.scheduler import Scheduler
    from kibitz.lab.run.variant import Variant

Jobs = Annotated[
    int | None,
    typer.Option(parser=parse_number, metavar="J", help="How many cores to use; all by default."),
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on a Dask cluster, such as tcp://127.0.0.1:8786."),
]
Games = Annotated[
    int | None,
    typer.Option(parser=parse_number, metavar="K", help="More take longer, and settle more."),
]
Bots = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Such as medium, learnt:60, search:200 or your own mine.py. By default, learnt:0.",
    ),
]
FixedSeed = Annotated[
    int, typer.Option(parser=parse_number, metavar="S", help="The same seed, the same result.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")]


@contextmanager
def open_scheduler(
    variants: Iterable[Variant], jobs: int | None, cluster: str | None, again: str = ""
) -> Iterator[Scheduler]:
    """It shows progress. `again` is what to add to the command to resume after Ctrl-C."""
    validate_count("--jobs", 1 if jobs is None else jobs, limits.JOBS)
    if cluster is not None:
        require("cluster", "distributed")
    from kibitz.lab.run.scheduler import Scheduler
    from kibitz.terminal.progress import learning, notify, progress_bar, warn_if_slow

    try:
        with (
            announcing(compiling),
            showing(learning),
            progress_bar() as show,
            Scheduler(jobs, cluster, show) as scheduler,
        ):
            for variant in {variant.game: variant for variant in variants}.values():
                warn_if_slow(variant)
            yield scheduler
    except RulesError as error:
        hint = "`kibitz check` looks for a short game that shows it."
        raise KibitzError(f"{error}\n{hint}") from None
    except KeyboardInterrupt:
        notify(f"Stopped. To go on from here, run the same command{again and f' with {again}'}.")
        raise typer.Exit(130) from None


def validate_bots(bots: str | None) -> str | None:
    """A script is loaded here, so that a fault in it shows before any play."""
    if bots is not None and ".py" in bots.lower():
        from kibitz.lab.run.custom_bots import CustomBot

        if CustomBot.load(bots):
            return bots
    name = None if bots is None else built_in_bot(bots).name
    if name == RANDOM:
        raise KibitzError("Findings need bots that think. For random play, use `kibitz simulate`.")
    return name


def validate_games(games: int | None) -> int | None:
    return games if games is None else validate_count("--games", games, limits.STUDY_GAMES)
