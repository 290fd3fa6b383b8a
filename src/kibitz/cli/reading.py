"""`kibitz games`, `kibitz rules` and `kibitz replay`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli.arguments import Game, Players, Settings, parse_settings
from kibitz.engine.errors import RulesUnavailable
from kibitz.engine.loader.registry import built_in, built_in_names, find_game
from kibitz.engine.play.match import Match
from kibitz.terminal.pages import games_page, rules_page
from kibitz.terminal.style import new_console, printable
from kibitz.util.errors import KibitzError

if TYPE_CHECKING:
    from kibitz.engine.play.record import Record

_WIDEST_PROSE = 100


def games() -> None:
    """List the built-in games."""
    new_console().print(games_page(map(built_in, built_in_names())))


def rules(game: Game, players: Players = None, set_: Settings = None) -> None:
    """Show a game's rulebook, with its rulings and options."""
    listing, console = find_game(game), new_console()
    listing.spec.checked_players(players)
    page = rules_page(listing, listing.spec.checked_options(parse_settings(set_)))
    console.print(page, width=min(console.width, _WIDEST_PROSE))


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record, or a saved game.")],
    game: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="The rules, if they are not built in.")
    ] = None,
) -> None:
    """Step through a record. When piped, print the whole story."""
    from kibitz.engine.play.record import load_record, resumed
    from kibitz.terminal.replay import Replay, read_log

    record = load_record(file)
    try:
        match = _up_to_its_fault(record, game) if record.fault else resumed(record, game)
    except RulesUnavailable as error:
        new_console(stderr=True).print(printable(f"{error} Its story follows."), soft_wrap=True)
        read_log(new_console(), record)
        return
    if match:
        Replay(new_console(), record, match).run()
    else:
        read_log(new_console(), record)


def _up_to_its_fault(record: "Record", game: str | None) -> Match | None:
    """As much of the game as can be played. None if the fault comes before the first move."""
    from kibitz.engine.play.record import config_of

    opening, match = config_of(record, game), None
    with suppress(KibitzError):
        match = Match(opening)
        for made in record.moves:
            match.play(made.seat, made.move)
    return match
