"""`kibitz games` and `kibitz rules`."""

from kibitz.cli.arguments import Game, Players, Settings, parse_settings
from kibitz.engine.loader.registry import built_in, built_in_names, find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.terminal.pages import games_page, rules_page
from kibitz.terminal.style import new_console

_MAX_WIDTH = 100


def games() -> None:
    """List the built-in games."""
    new_console().print(games_page(map(built_in, built_in_names())))


def rules(game: Game, players: Players = None, set_: Settings = None) -> None:
    """Show a game's rulebook, with its rulings and options."""
    (loaded, options), console = with_settings(find_game(game), parse_settings(set_)), new_console()
    loaded.spec.checked_players(players)
    page = rules_page(loaded, loaded.spec.checked_options(options))
    console.print(page, width=min(console.width, _MAX_WIDTH))
