"""`kibitz simulate`."""

import json
import secrets
import time
from contextlib import closing, suppress
from typing import Annotated

import typer

from kibitz.cli import arguments as args
from kibitz.cli import lab_support as lab
from kibitz.engine import limits
from kibitz.terminal.style import new_console


def simulate(
    game: args.Game,
    players: args.Players = None,
    games: Annotated[
        int, typer.Option(parser=args.parse_number, metavar="K", help="How many games.")
    ] = 1000,
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B,...",
            help="One bot for all seats, or one each: random, easy, medium, strong, learnt:N, "
            "brief:N, search:N or your own, as FILE.py.",
        ),
    ] = "random",
    seed: args.Seed = None,
    set_: args.Settings = None,
    jobs: lab.Jobs = None,
    cluster: lab.Cluster = None,
    as_json: lab.AsJson = False,
) -> None:
    """Have bots play many games, and total the results."""
    args.validate_count("--games", games, limits.GAMES)
    from kibitz.lab.simulation import Simulation, Tally
    from kibitz.terminal.progress import notify
    from kibitz.terminal.totals import totals_page

    lineup, run_seed = args.split_names(bots), secrets.randbits(32) if seed is None else seed
    count = args.player_count(game, players, lineup)
    simulation = Simulation.create(game, count, args.parse_settings(set_), lineup, run_seed)
    total = Tally.empty(simulation.variant.players)
    again = f"--seed {run_seed}" * (seed is None)
    scheduling = lab.open_scheduler([simulation.variant], jobs, cluster, again)
    with suppress(typer.Exit), scheduling as scheduler:
        simulation.prepare()
        began = time.monotonic()
        with closing(simulation.run(games, scheduler)) as totals:
            for total in totals:  # noqa: B007 (The last total is wanted, even after Ctrl-C.)
                pass
    if total.games < games:
        notify(f"These totals are of {total.games:,} of the {games:,} games.")
    if as_json:
        print(json.dumps(simulation.summary(total), indent=2))
    elif total.games:
        new_console().print(totals_page(simulation, total, time.monotonic() - began))
    if total.games < games:
        raise typer.Exit(130)
