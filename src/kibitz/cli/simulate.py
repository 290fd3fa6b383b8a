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
            help="One bot for all seats, or one each: random, easy, medium, strong, search:N "
            "or your own, as FILE.py.",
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

    lineup, chosen = args.split_names(bots), secrets.randbits(32) if seed is None else seed
    count = args.player_count(game, players, lineup)
    plan = Simulation.create(game, count, args.parse_settings(set_), lineup, chosen)
    total = Tally.empty(plan.variant.players)
    again = f"--seed {chosen}" * (seed is None)
    with (
        suppress(typer.Exit),
        lab.open_scheduler([plan.variant], jobs, cluster, again) as scheduler,
    ):
        plan.prepare()
        began = time.monotonic()
        with closing(plan.run(games, scheduler)) as running:
            for total in running:  # noqa: B007 (The last total is wanted, even after Ctrl-C.)
                pass
    if total.games < games:
        notify(f"These totals are of {total.games:,} of the {games:,} games.")
    if as_json:
        print(json.dumps(plan.summary(total), indent=2))
    elif total.games:
        new_console().print(totals_page(plan, total, time.monotonic() - began))
    if total.games < games:
        raise typer.Exit(130)
