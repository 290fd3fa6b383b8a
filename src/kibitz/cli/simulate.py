"""`kibitz simulate`."""

import json
import secrets
import time
from contextlib import closing
from typing import Annotated

import typer

from kibitz.cli.arguments import (
    Game,
    Players,
    Seed,
    Settings,
    names,
    number,
    player_count,
    settings,
    within,
)
from kibitz.compiler.notice import announcing
from kibitz.engine import limits
from kibitz.terminal.style import compiling, new_console


def simulate(
    game: Game,
    players: Players = None,
    games: Annotated[int, typer.Option(parser=number, metavar="K", help="How many games.")] = 1000,
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B,...",
            help="One bot for all seats, or one each: random, easy, medium, strong or search:N.",
        ),
    ] = "random",
    seed: Seed = None,
    set_: Settings = None,
    jobs: Annotated[
        int | None,
        typer.Option(parser=number, metavar="J", help="How many cores to use; all by default."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Have bots play many games, and total the results."""
    within("--games", games, limits.GAMES)
    within("--jobs", 1 if jobs is None else jobs, limits.JOBS)
    from kibitz.lab import simulation
    from kibitz.lab.batches import Tally
    from kibitz.terminal.totals import progress_bar, totals_page

    lineup = names(bots)
    count = player_count(game, players, lineup)
    seed = secrets.randbits(32) if seed is None else seed
    plan = simulation.plan_for(game, count, settings(set_), lineup, seed)
    with announcing(compiling):
        simulation.compile_for(plan)
    total, began = Tally.empty(plan.players), time.monotonic()
    try:
        running = simulation.simulate(plan, games, jobs or simulation.cores())
        with progress_bar(games) as show, closing(running):
            for total in running:
                show(total.games)
    except KeyboardInterrupt:
        new_console(stderr=True).print(f"Stopped after {total.games:,} of {games:,} games.")
    if as_json:
        print(json.dumps(simulation.summary(plan, total), indent=2))
    elif total.games:
        new_console().print(totals_page(plan, total, time.monotonic() - began))
    if total.games < games:
        raise typer.Exit(130)
