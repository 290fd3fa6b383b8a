"""`kibitz compare`."""

import json
from typing import Annotated

import typer

from kibitz.cli.arguments import Game, Players, parse_settings
from kibitz.cli.lab_support import (
    AsJson,
    Bots,
    Cluster,
    FixedSeed,
    Games,
    Jobs,
    open_scheduler,
    parse_budget,
    validate_games,
)
from kibitz.engine.components.chance import checked_seed
from kibitz.engine.loader.registry import find_game
from kibitz.terminal.style import new_console
from kibitz.util.errors import KibitzError


def compare(
    game: Game,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="Another rules file, for side B.")
    ] = None,
    try_: Annotated[
        list[str] | None, typer.Option("--try", metavar="NAME=VALUE", help="An option for B alone.")
    ] = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="An option for both.")
    ] = None,
    players: Players = None,
    games: Games = None,
    seed: FixedSeed = 1,
    bots: Bots = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Playtest two sets of options, or two rules files, on the same seeds."""
    if other is None and not try_:
        raise KibitzError("Say what to compare it with: --try NAME=VALUE, or a second game.")
    games, budget, seed = validate_games(games), parse_budget(bots), checked_seed(seed)
    from kibitz.lab.compare import comparison
    from kibitz.lab.run.variant import Variant
    from kibitz.terminal.comparing import comparison_page
    from kibitz.terminal.progress import warn_if_slow

    first = Variant.checked(find_game(game), players, parse_settings(set_))
    tried = parse_settings(set_) | parse_settings(try_, "--try")
    second = Variant.checked(find_game(other or game), first.players, tried)
    with open_scheduler(jobs, cluster) as crew:
        for variant in {first.game: first, second.game: second}.values():
            warn_if_slow(variant)
        result = comparison.compare(first, second, seed, crew, games, budget)
    if as_json:
        print(json.dumps(result.to_json(), indent=2))
    else:
        new_console().print(comparison_page(result))
