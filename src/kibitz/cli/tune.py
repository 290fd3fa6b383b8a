"""`kibitz tune`."""

import json
from typing import Annotated

import typer

from kibitz.cli import arguments as args
from kibitz.cli import lab_support as lab
from kibitz.engine import limits
from kibitz.engine.components.chance import checked_seed
from kibitz.engine.loader.registry import find_game
from kibitz.terminal.style import new_console
from kibitz.util.errors import KibitzError
from kibitz.util.extras import require
from kibitz.util.text import quoted, span, whole_number


def tune(
    game: args.Game,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=VALUES]", help="What may change: rounds=5-9, tie=a,b or Ace.cost."
        ),
    ] = None,
    card: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A goal: this card is neither too strong nor too weak."),
    ] = None,
    win_rate: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="A goal for allies: win 60, or 50-70, in 100 games."),
    ] = None,
    fair: Annotated[
        bool, typer.Option("--fair", help="A goal: no seat or team is favoured.")
    ] = False,
    length: Annotated[
        str | None, typer.Option(metavar="LOW-HIGH", help="A goal: moves in the mean game.")
    ] = None,
    no_stalls: Annotated[bool, typer.Option("--no-stalls", help="A goal: games finish.")] = False,
    players: args.Players = None,
    set_: args.Settings = None,
    trials: Annotated[
        int, typer.Option(parser=args.parse_number, metavar="T", help="The most to try.")
    ] = 20,
    games: Annotated[
        int | None,
        typer.Option(parser=args.parse_number, metavar="K", help="How many games for each trial."),
    ] = None,
    seed: lab.FixedSeed = 1,
    bots: lab.Bots = None,
    jobs: lab.Jobs = None,
    cluster: lab.Cluster = None,
    as_json: lab.AsJson = False,
) -> None:
    """Search a game's options and cards for a small change that meets your goals."""
    require("tune", "optuna")
    games, bots, seed = lab.validate_games(games), lab.validate_bots(bots), checked_seed(seed)
    trials, moves = args.validate_count("--trials", trials, limits.TRIALS), _parse_length(length)
    from kibitz.lab.run.variant import Variant
    from kibitz.lab.tune import search
    from kibitz.lab.tune.goals import Goals
    from kibitz.lab.tune.ranges import find_card
    from kibitz.lab.tune.request import Request
    from kibitz.lab.tune.targets import CardTarget, WinRateTarget
    from kibitz.terminal.comparing import tuning_page

    rate = None if win_rate is None else WinRateTarget.parse(win_rate)
    start = Variant.create(find_game(game), players, args.parse_settings(set_))
    names = dict.fromkeys(find_card(start, typed) for typed in card or ())
    goals = Goals(fair, moves, no_stalls, rate, tuple(map(CardTarget, names)))
    request = Request.create(start, goals, vary or [], list(args.parse_settings(set_)))
    with lab.open_scheduler([start], jobs, cluster) as scheduler:
        result = search.tune(request, seed, scheduler, trials, games, bots)
    command = result.command(game, bots)
    if as_json:
        print(json.dumps(result.to_json(command), indent=2))
    else:
        new_console().print(tuning_page(result, command), crop=False)


def _parse_length(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    least, most = (whole_number(end) or 0 for end in span(text) or ("", ""))
    if not 1 <= least <= most <= limits.MOVES:
        raise KibitzError(f"--length is a range of moves, such as 40-60, not {quoted(text)}.")
    return least, most
