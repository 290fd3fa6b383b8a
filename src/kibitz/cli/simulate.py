"""`kibitz simulate`."""

import json
import secrets
import time
from contextlib import closing, suppress
from typing import Annotated

import typer

from kibitz.cli.arguments import (
    Game,
    Players,
    Seed,
    Settings,
    parse_number,
    parse_settings,
    player_count,
    split_names,
    validate_count,
)
from kibitz.cli.lab_support import AsJson, Cluster, Jobs, open_scheduler
from kibitz.engine import limits
from kibitz.terminal.style import new_console


def simulate(
    game: Game,
    players: Players = None,
    games: Annotated[
        int, typer.Option(parser=parse_number, metavar="K", help="How many games.")
    ] = 1000,
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B,...",
            help="One bot for all seats, or one each: random, easy, medium, strong, search:N "
            "or your own, as FILE.py.",
        ),
    ] = "random",
    seed: Seed = None,
    set_: Settings = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Have bots play many games, and total the results."""
    validate_count("--games", games, limits.GAMES)
    from kibitz.lab.simulation import Simulation, Tally
    from kibitz.terminal.progress import notify, warn_if_slow
    from kibitz.terminal.totals import totals_page

    lineup, chosen = split_names(bots), secrets.randbits(32) if seed is None else seed
    count = player_count(game, players, lineup)
    plan = Simulation.checked(game, count, parse_settings(set_), lineup, chosen)
    total = Tally.empty(plan.variant.players)
    with (
        suppress(typer.Exit),
        open_scheduler(jobs, cluster, f"--seed {chosen}" * (seed is None)) as crew,
    ):
        warn_if_slow(plan.variant)
        plan.prepare()
        began = time.monotonic()
        with closing(plan.run(games, crew)) as running:
            for total in running:  # noqa: B007 (the last is wanted, even after Ctrl-C)
                pass
    if total.games < games:
        notify(f"These totals are of {total.games:,} of the {games:,} games.")
    if as_json:
        print(json.dumps(plan.summary(total), indent=2))
    elif total.games:
        new_console().print(totals_page(plan, total, time.monotonic() - began))
    if total.games < games:
        raise typer.Exit(130)
