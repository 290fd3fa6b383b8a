"""Who sits where: taking and leaving seats, and bots that stand in."""

from __future__ import annotations

import itertools

from kibitz.bots.roster import built_in_bot
from kibitz.engine.errors import KibitzError
from kibitz.engine.limits import NAME
from kibitz.tables import journal as j
from kibitz.tables import limits
from kibitz.tables.errors import NotAllowed, NotNow, TooMany
from kibitz.tables.table import Table
from kibitz.tables.text import cleaned

PATIENCE = 120  # seconds that others must wait before they may call in a bot


def join(table: Table, name: str, key: str) -> int:
    """Take the first free seat."""
    name = cleaned(name, "name", NAME)
    free = [seat for seat in range(table.heading.players) if seat not in table.sitters]
    if not free:
        raise NotNow("Every seat is taken, but you can watch.")
    _require_waiting(table)
    table.note(j.Seated(free[0], _distinct(table, name), key))
    return free[0]


def seat_bot(table: Table, seat: int, bot: str) -> None:
    chosen = built_in_bot(bot)
    if chosen.simulations > limits.SIMULATIONS:
        raise KibitzError(f"At a table, N in search:N is at most {limits.SIMULATIONS:,}.")
    table.note(j.Seated(seat, _distinct(table, f"Bot {seat + 1}"), bot=chosen.name))


def add_bot(table: Table, asker: int, seat: int, bot: str) -> None:
    _require_waiting(table)
    _require_host(table, asker)
    if _checked(table, seat) in table.sitters:
        raise NotNow("That seat is taken.")
    seat_bot(table, seat, bot)


def vacate(table: Table, asker: int, seat: int) -> None:
    """Before play starts, leave, or as host free any seat. Its token stops working."""
    _require_waiting(table)
    if _checked(table, seat) != asker:
        _require_host(table, asker)
    if seat in table.sitters:
        table.note(j.Unseated(seat))


def seat_for_rematch(table: Table, last: Table, proposer: int) -> None:
    """Everyone moves one seat on. People are only invited, so that no clock starts without them."""
    players = table.heading.players
    people = [seat for seat, sitter in last.sitters.items() if not sitter.bot]
    for seat in people:
        sitter = last.sitters[seat]
        table.note(j.Seated((seat + 1) % players, sitter.name, sitter.key, None, seat != proposer))
    for seat, sitter in last.sitters.items():
        if sitter.bot:
            seat_bot(table, (seat + 1) % players, sitter.bot)


def accept(table: Table, seat: int) -> int:
    """Take the seat that a rematch has kept."""
    sitter = table.sitters[seat]
    if sitter.invited:
        _require_waiting(table)
        table.note(j.Seated(seat, sitter.name, sitter.key))
    return seat


def replaceable_from(table: Table, seat: int) -> float | None:
    """When others may call in a bot for this seat. Where there is a clock, only the clock may."""
    if seat not in table.to_act or table.settings.clock:
        return None
    sitter = table.sitters[seat]
    return None if sitter.bot or sitter.away else table.asked_at + PATIENCE


def stand_in(table: Table, asker: int, seat: int) -> None:
    require_playing(table)
    sitter = table.sitters[_checked(table, seat)]
    if sitter.bot or sitter.away:
        return
    if seat != asker:
        since = replaceable_from(table, seat)
        if since is None or table.now < since:
            raise NotAllowed(
                "You can call in a bot for someone else only at a table with no clock, "
                f"once they have kept it waiting for {PATIENCE // 60} minutes."
            )
    require_room(table)
    table.note(j.Left(seat, asker))


def come_back(table: Table, asker: int, seat: int) -> None:
    if _checked(table, seat) != asker:
        raise NotAllowed("Only the player who left can take the seat back.")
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


def _checked(table: Table, seat: int) -> int:
    if not 0 <= seat < table.heading.players:
        raise KibitzError(f"There is no such seat: seats are 0 to {table.heading.players - 1}.")
    return seat


def _distinct(table: Table, name: str) -> str:
    """A second Ann is `Ann (2)`. Front ends show each viewer as `You`, so that is taken too."""
    taken = {"you", *(sitter.name.casefold() for sitter in table.sitters.values())}
    numbered = (f"{name[: NAME - 5]} ({number})" for number in itertools.count(2))
    return next(one for one in itertools.chain([name], numbered) if one.casefold() not in taken)
