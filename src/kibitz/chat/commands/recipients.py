"""Works out who a private message is for. If the name could mean two players, it is refused."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from kibitz.chat.table_text import seat_names
from kibitz.engine.components.seats import SEATS
from kibitz.hosting.table.state import Table
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

_DESK_COMMAND = re.compile(
    r"[\s\ufeff]*(?:(?:secret|public):?\s+)?(report|set|add|drop):?\s+", re.IGNORECASE
)
_GROUPS = ("all", "world")  # At a desk, these can also own a counter.


def seat_named(table: Table, name: str) -> int:
    """Finds the seat for a name that was given by itself."""
    wanted = _normalise(name)
    seats = {seat for seat, spelling in _spellings(table) if _normalise(spelling) == wanted}
    return _only_seat(table, seats, "Name one as, for example, {}.")


def seat_at_start(table: Table, line: str) -> tuple[int, str]:
    """Reads the name that begins a line. Returns its seat, and the rest of the line."""
    matches = _name_matches(table, line)
    # A colon says where the name ends, unless it is part of a longer name.
    longest = [(seat, found) for seat, found in matches if found.end() == matches[0][1].end()]
    if matches and matches[0][1]["mark"] == ":":
        matches = longest
    advice = "Put a colon after the name, or write it as in {}: TEXT"
    seat = _only_seat(table, {seat for seat, _ in matches}, advice)
    return seat, matches[0][1].string[matches[0][1].end() :]


def desk_command(table: Table, line: str) -> str:
    """Replaces the player's name with their number, which the desk can read in only one way."""
    if not (command := _DESK_COMMAND.match(line)):
        return line
    rest = line[command.end() :]
    group = _normalise(rest).partition(" ")[0].removesuffix(":")
    if command[1].casefold() != "report" and group in _GROUPS:
        named = [found for _, found in _name_matches(table, rest)]
        if not named or (_normalise(named[0]["name"]) == group and named[0]["mark"] == ":"):
            return line
        if named[0]["mark"] != ":":
            raise KibitzError(
                f"That could mean {group} or the player {named[0]['name']}, so nothing was done. "
                f"Write {group}: with a colon, or give the player's number."
            )
    seat, rest = seat_at_start(table, rest)
    return f"{command[0]}{seat + 1}: {rest}"


def _spellings(table: Table) -> Iterator[tuple[int, str]]:
    """Nobody can take the name `Player 2`, so every seat has at least one unique spelling."""
    roles: Sequence[str] = table.game.roles
    for seat, title in enumerate(seat_names(table)):
        own = (str(seat + 1), str(SEATS[seat]), table.occupants[seat].name, title)
        yield from ((seat, spelling) for spelling in (*own, *roles[seat : seat + 1]))


def _name_matches(table: Table, line: str) -> list[tuple[int, re.Match[str]]]:
    """Finds each seat whose name could begin the line, with the longest name first."""
    line, matches = unicodedata.normalize("NFC", line), []
    for seat, spelling in _spellings(table):
        name = r"\s+".join(map(re.escape, spelling.split()))
        pattern = rf"\s*(?P<name>{name})(?:\s*(?P<mark>[:,])\s*|\s+|$)"
        if found := re.match(pattern, line, re.IGNORECASE):
            matches.append((seat, found))
    return sorted(matches, key=lambda pair: -pair[1].end("name"))


def _normalise(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _only_seat(table: Table, seats: set[int], advice: str) -> int:
    if len(seats) == 1:
        return min(seats)
    names = seat_names(table)
    candidates = sorted(seats or table.header.seats)
    choice = listed((f"{names[seat]} in seat {seat + 1}" for seat in candidates), "or")
    if not seats:
        raise KibitzError(f"Name a player: {choice}.")
    raise KibitzError(
        f"That could mean {choice}, so nothing was sent. {advice.format(SEATS[min(seats)])}"
    )
