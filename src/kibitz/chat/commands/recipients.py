"""Who a private message is for. Where the words could mean two players, nothing is sent."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from kibitz.chat import table_text
from kibitz.engine.components.seats import SEATS
from kibitz.hosting.table.state import Table
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

_DESK_COMMAND = re.compile(
    r"[\s\ufeff]*(?:(?:secret|public):?\s+)?(report|set|add|drop):?\s+", re.IGNORECASE
)
_GROUPS = ("all", "world")  # who else can own a counter at the desk


def seat_named(table: Table, name: str) -> int:
    """From a name that was given by itself."""
    wanted = _plain(name)
    seats = {seat for seat, spelling in _spellings(table) if _plain(spelling) == wanted}
    return _the_one(table, seats, "Name one as, for example, {}.")


def seat_at_start(table: Table, line: str) -> tuple[int, str]:
    """From a line that begins with a name: the seat, and the rest of the line."""
    readings = _readings(table, line)
    # A colon says where the name ends, unless it is part of a longer name.
    longest = [(seat, found) for seat, found in readings if found.end() == readings[0][1].end()]
    if readings and readings[0][1]["mark"] == ":":
        readings = longest
    advice = "Put a colon after the name, or write it as in {}: TEXT"
    return _the_one(table, {seat for seat, _ in readings}, advice), _rest(readings[0][1])


def desk_command(table: Table, line: str) -> str:
    """With its player given by number, which the desk can read in only one way."""
    if not (command := _DESK_COMMAND.match(line)):
        return line
    rest = line[command.end() :]
    group = _plain(rest).partition(" ")[0].removesuffix(":")
    if command[1].casefold() != "report" and group in _GROUPS:
        named = [found for _, found in _readings(table, rest)]
        if not named or (_plain(named[0]["name"]) == group and named[0]["mark"] == ":"):
            return line
        if named[0]["mark"] != ":":
            raise KibitzError(
                f"That could mean {group} or the player {named[0]['name']}, so nothing was done. "
                f"Write {group}: with a colon, or give the player's number."
            )
    seat, rest = seat_at_start(table, rest)
    return f"{command[0]}{seat + 1}: {rest}"


def _spellings(table: Table) -> Iterator[tuple[int, str]]:
    """Nobody can be called `Player 2`, so every seat has a spelling that is its own."""
    roles: Sequence[str] = table.contest.roles
    for seat, title in enumerate(table_text.seat_names(table)):
        own = (str(seat + 1), str(SEATS[seat]), table.sitters[seat].name, title)
        yield from ((seat, spelling) for spelling in (*own, *roles[seat : seat + 1]))


def _readings(table: Table, line: str) -> list[tuple[int, re.Match[str]]]:
    """Each seat that the line could begin with. The longest name comes first."""
    line, readings = unicodedata.normalize("NFC", line), []
    for seat, spelling in _spellings(table):
        name = r"\s+".join(map(re.escape, spelling.split()))
        pattern = rf"\s*(?P<name>{name})(?:\s*(?P<mark>[:,])\s*|\s+|$)"
        if found := re.match(pattern, line, re.IGNORECASE):
            readings.append((seat, found))
    return sorted(readings, key=lambda reading: -reading[1].end("name"))


def _rest(found: re.Match[str]) -> str:
    return found.string[found.end() :]


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _the_one(table: Table, seats: set[int], advice: str) -> int:
    if len(seats) == 1:
        return min(seats)
    names = table_text.seat_names(table)
    choice = listed(
        (f"{names[s]} in seat {s + 1}" for s in sorted(seats or table.heading.seats)), "or"
    )
    if not seats:
        raise KibitzError(f"Name a player: {choice}.")
    raise KibitzError(
        f"That could mean {choice}, so nothing was sent. {advice.format(SEATS[min(seats)])}"
    )
