"""The arguments that several commands share."""

import re
from collections.abc import Sequence
from typing import Annotated

import typer

from kibitz.engine.loader.registry import find_game
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted, whole_number

_CARD_SETTING = re.compile(r"(.*\.[^.=]*)=(.*)", re.DOTALL)  # A card's name may have "=" in it.
GAME_HELP = "A built-in game's name, or the path of a .py file."


def parse_number(text: str | int) -> int:
    """Read a whole number as people write one: 1000000, 1,000,000 or 1_000_000."""
    value = whole_number(str(text))
    if value is None:
        fault = "has too many digits" if str(text).isdecimal() else "is not a whole number"
        raise typer.BadParameter(f"{quoted(text)} {fault}.")
    return value


Game = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP, show_default=False)]
Players = Annotated[
    int | None, typer.Option(parser=parse_number, metavar="N", help="How many play.")
]
Seed = Annotated[
    int | None,
    typer.Option(parser=parse_number, metavar="S", help="The same seed, the same games."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Choose an option, or change a card as in Ace.cost=7; see `kibitz rules GAME`.",
    ),
]
OwnGames = Annotated[
    list[str] | None, typer.Argument(metavar="[GAME.py]...", help="Your own games to offer.")
]
Database = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="Such as sqlite:///tables.db. By default, in your data folder."
    ),
]


def parse_settings(given: Sequence[str] | None, flag: str = "--set") -> dict[str, str]:
    values = {}
    for setting in given or ():
        if card := _CARD_SETTING.fullmatch(setting):
            values[card[1].strip()] = card[2]
            continue
        name, equals, value = setting.partition("=")
        if not equals:
            raise KibitzError(f"{flag} takes NAME=VALUE, not {quoted(setting)}.")
        values[name.strip().casefold().replace("-", "_")] = value
    return values


def split_names(text: str) -> list[str]:
    """Split a list that was typed with commas."""
    return [name.strip() for name in text.strip().rstrip(",").split(",")]


def player_count(game: str, players: int | None, bots: Sequence[str]) -> int | None:
    """Without --players, a name for each seat says how many play."""
    if players is not None or len(bots) < 2:
        return players
    spec = find_game(game).spec
    if len(bots) not in spec.seats:
        raise KibitzError(
            f"--bots names {len(bots)} seats; {spec.title} is for {spec.player_counts} players."
        )
    return len(bots)


def validate_count(flag: str, value: int, limit: int) -> int:
    if not 1 <= value <= limit:
        raise KibitzError(f"{flag} must be from 1 to {limit:,}, not {quoted(value)}.")
    return value
