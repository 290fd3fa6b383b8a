"""Who sits where: taking and leaving seats, and bots that stand in."""

from __future__ import annotations

import itertools
from typing import Literal

from kibitz.bots.registry import built_in_bot
from kibitz.engine.components.seats import SEATS
from kibitz.engine.limits import NAME
from kibitz.hosting import limits
from kibitz.hosting.errors import NotAllowed, NotNow, TooMany
from kibitz.hosting.table import journal as j
from kibitz.hosting.table.state import Occupant, Table
from kibitz.hosting.text import cleaned, drawn_part
from kibitz.hosting.tokens import key_of, new_token
from kibitz.util.errors import KibitzError


def join(table: Table, name: str, key: str) -> int:
    """Take the first free seat. If there is a game master's, that comes first."""
    name = cleaned(name, "name", NAME)
    free = [seat for seat in table.heading.seats if seat not in table.sitters]
    free.sort(key=lambda seat: seat != table.heading.master)
    if not free:
        raise NotNow("Every seat is taken, but you can watch.")
    _require_waiting(table)
    table.note(j.Seated(free[0], _distinct(table, name), key))
    return free[0]


def rename(table: Table, seat: int, name: str) -> None:
    name = cleaned(name, "name", NAME)
    if name != table.sitters[seat].name:
        require_room(table)
        table.note(j.Renamed(seat, _distinct(table, name, seat)))


def new_key(table: Table, seat: int, use: Literal["browser", "recovery"]) -> str:
    """Another token for the seat. The last one for that use stops working."""
    require_room(table)
    token = new_token()[: 48 if use == "browser" else 20]  # a code may have to be typed
    table.note(j.Keyed(seat, use, key_of(token)))
    return token


def seat_bot(table: Table, seat: int, bot: str) -> None:
    _require_bots(table)
    chosen = built_in_bot(bot)
    if chosen.simulations > limits.SIMULATIONS:
        raise KibitzError(f"At a table, N in search:N is at most {limits.SIMULATIONS:,}.")
    table.note(j.Seated(seat, _distinct(table, f"Bot {seat + 1}"), bot=chosen.name))


def add_bot(table: Table, asker: int, seat: int, bot: str) -> None:
    _require_waiting(table)
    _require_host(table, asker)
    if checked_seat(table, seat) in table.sitters:
        raise NotNow("That seat is taken.")
    seat_bot(table, seat, bot)


def vacate(table: Table, asker: int, seat: int) -> None:
    """Before play starts, leave, or as host free any seat. Its token stops working."""
    _require_waiting(table)
    if checked_seat(table, seat) != asker:
        _require_host(table, asker)
    if seat in table.sitters:
        table.note(j.Unseated(seat))


def seat_for_rematch(table: Table, last: Table, proposer: int) -> None:
    """Everyone moves one seat on. People are only invited, so that no clock starts without them."""
    players = table.heading.players
    for seat, sitter in sorted(last.sitters.items(), key=lambda pair: bool(pair[1].bot)):
        moved = (seat + 1) % players if seat < players else seat
        if sitter.bot:
            seat_bot(table, moved, sitter.bot)
        else:
            _seat_again(table, moved, sitter, invited=seat != proposer)


def accept(table: Table, seat: int) -> int:
    """Take the seat that a rematch has kept."""
    if table.sitters[seat].invited:
        _require_waiting(table)
        _seat_again(table, seat, table.sitters[seat], invited=False)
    return seat


def _seat_again(table: Table, seat: int, sitter: Occupant, invited: bool) -> None:
    table.note(j.Seated(seat, sitter.name, sitter.keys["seat"], invited=invited))
    if "browser" in sitter.keys:
        table.note(j.Keyed(seat, "browser", sitter.keys["browser"]))


def stand_in(table: Table, seat: int) -> None:
    """Only the player can ask for this, or the clock that they sat down to."""
    require_playing(table)
    _require_bots(table)
    if not table.sitters[seat].away:
        require_room(table)
        table.note(j.Left(seat, seat))


def come_back(table: Table, seat: int) -> None:
    if table.sitters[seat].away:
        table.note(j.Returned(seat))


def require_playing(table: Table) -> None:
    match table.status:
        case "waiting":
            raise NotNow("Play starts when the last seat is taken.")
        case "finished":
            raise NotNow("The game is over.")
        case "halted":
            raise NotNow(table.trouble)


def _require_bots(table: Table) -> None:
    if table.heading.master is not None:
        raise NotAllowed("Bots can't play here, since only the game master knows the rules.")


def require_room(table: Table) -> None:
    """For what can be repeated without end. Moves are always let through."""
    if table.length >= limits.ENTRIES:
        raise TooMany(f"A table stores at most {limits.ENTRIES:,} actions.")


def _require_waiting(table: Table) -> None:
    if table.status != "waiting":
        raise NotNow(table.trouble or "Play has started, so the seats are fixed.")
    require_room(table)


def _require_host(table: Table, seat: int) -> None:
    if seat != table.host:
        raise NotAllowed("Only the host can change other seats.")


def checked_seat(table: Table, seat: int) -> int:
    if seat not in table.heading.seats:
        raise KibitzError(f"There is no such seat: seats are 0 to {table.heading.seats[-1]}.")
    return seat


def _distinct(table: Table, name: str, but: int | None = None) -> str:
    """A second Ann is `Ann (2)`. Words that mean a seat, such as `You`, are taken too."""
    names = [
        "You",
        *map(str, SEATS),
        *table.contest.roles,
        *(s.name for seat, s in table.sitters.items() if seat != but),
    ]
    taken = {drawn_part(name).casefold() for name in names}
    numbered = (f"{name[: NAME - 5]} ({number})" for number in itertools.count(2))
    choices = itertools.chain([name], numbered)
    return next(one for one in choices if drawn_part(one).casefold() not in taken)
