"""Hosting without a front end: a host on a temporary database, and a table held in memory."""

from kibitz.engine.loader.registry import find_game
from kibitz.engine.play.config import MatchConfig
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.hosting.game_store import GameStore
from kibitz.hosting.host import Host
from kibitz.hosting.table import seating
from kibitz.hosting.table.journal import Settings
from kibitz.hosting.table.state import Table

# Names made only of characters that show as nothing.
INVISIBLE_NAMES = [
    *"\u034f\u0301\u115f\u17b4\u180b\u2065\u2800\u3164\ufe0f\uffa0\ufffc\U0001d159\U000e0100",
    "\u200d \ufe0e\u2800",
]


def new_host(folder, *games):
    return Host(str(folder / "tables.db"), games)


def new_table(game, occupants, options=None, **settings):
    """A table with no database. Its time, `table.now`, stays at 0 until the test changes it.

    Each occupant is a person's name, `random` for a bot, or None for a free seat.
    """
    header, hosted_game = GameStore().new_game(
        game, len(occupants) - (game == "un-desk"), options, Settings(**settings)
    )
    if header.master is None:  # a game with rules gets a fixed seed, so that its deal is known
        hosted_game = HostedMatch(MatchConfig.checked(find_game(game), len(occupants), 1, options))
    table = Table(header, [], lambda _: hosted_game, 0)
    for seat, name in enumerate(occupants):
        if name == "random":
            seating.seat_bot(table, seat, name)
    for name in occupants:
        if name not in (None, "random"):
            seating.join(table, name, f"{name}'s key")
    return table
