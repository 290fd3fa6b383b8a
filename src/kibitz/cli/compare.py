"""`kibitz compare`."""

import json
from typing import Annotated

import typer

from kibitz.cli import arguments as args
from kibitz.cli import lab_support as lab
from kibitz.engine.components.chance import checked_seed
from kibitz.engine.loader.registry import find_game
from kibitz.terminal.style import new_console
from kibitz.util.errors import KibitzError


def compare(
    game: args.Game,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="Another rules file, for side B.")
    ] = None,
    try_: Annotated[
        list[str] | None,
        typer.Option(
            "--try",
            metavar="NAME=VALUE",
            help="An option, or a change such as Ace.cost=7, for B alone.",
        ),
    ] = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="The same, for both.")
    ] = None,
    players: args.Players = None,
    games: lab.Games = None,
    seed: lab.FixedSeed = 1,
    bots: lab.Bots = None,
    jobs: lab.Jobs = None,
    cluster: lab.Cluster = None,
    as_json: lab.AsJson = False,
) -> None:
    """Playtest two sets of options, or two rules files, on the same seeds."""
    if other is None and not try_:
        raise KibitzError("Say what to compare it with: --try NAME=VALUE, or a second game.")
    games, bots, seed = lab.validate_games(games), lab.validate_bots(bots), checked_seed(seed)
    from kibitz.lab.compare import comparison
    from kibitz.lab.run.variant import Variant
    from kibitz.terminal.comparing import comparison_page

    first = Variant.create(find_game(game), players, args.parse_settings(set_))
    tried = args.parse_settings(set_) | args.parse_settings(try_, "--try")
    second = Variant.create(find_game(other or game), first.players, tried)
    with lab.open_scheduler([first, second], jobs, cluster) as scheduler:
        result = comparison.compare(first, second, seed, scheduler, games, bots)
    if as_json:
        print(json.dumps(result.to_json(), indent=2))
    else:
        new_console().print(comparison_page(result))
