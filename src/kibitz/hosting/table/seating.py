"""The actions that decide who sits where: taking and leaving seats, and calling a stand-in."""

import itertools
from typing import Literal

from kibitz.bots.registry import built_in_bot
from kibitz.engine.components.seats import SEATS
from kibitz.engine.limits import NAME
from kibitz.hosting import limits
from kibitz.hosting.errors import NotAllowed, NotNow, TooMany
from kibitz.hosting.table import journal as j
from kibitz.hosting.table.state import Occupant, Table
from kibitz.hosting.util.text import clean_text, visible_text
from kibitz.hosting.util.tokens import hash_token, new_token
from kibitz.util.errors import KibitzError


def join(table: Table, name: str, key: str) -> int:
    """Take the first free seat. If there is a game master's, that comes first."""
    name = clean_text(name, "name", NAME)
    free = [seat for seat in table.header.seats if seat not in table.occupants]
    free.sort(key=lambda seat: seat != table.header.master)
    if not free:
        raise NotNow("Every seat is taken, but you can watch.")
    _require_waiting(table)
    table.append(j.Seated(free[0], _unique_name(table, name), key))
    return free[0]


def rename(table: Table, seat: int, name: str) -> None:
    name = clean_text(name, "name", NAME)
    if name != table.occupants[seat].name:
        require_journal_space(table)
        table.append(j.Renamed(seat, _unique_name(table, name, seat)))


def new_key(table: Table, seat: int, use: Literal["browser", "recovery"]) -> str:
    """Returns another token for the seat. The last one for that use stops working."""
    require_journal_space(table)
    token = new_token()[: 48 if use == "browser" else 20]  # A recovery code may have to be typed.
    table.append(j.Keyed(seat, use, hash_token(token)))
    return token


def seat_bot(table: Table, seat: int, bot: str) -> None:
    _require_bots(table)
    chosen = built_in_bot(bot)
    if chosen.simulations > limits.SIMULATIONS:
        raise KibitzError(f"At a table, N in search:N is at most {limits.SIMULATIONS:,}.")
    table.append(j.Seated(seat, _unique_name(table, f"Bot {seat + 1}"), bot=chosen.name))


def add_bot(table: Table, asker: int, seat: int, bot: str) -> None:
    _require_waiting(table)
    _require_host(table, asker)
    if require_seat(table, seat) in table.occupants:
        raise NotNow("That seat is taken.")
    seat_bot(table, seat, bot)


def vacate(table: Table, asker: int, seat: int) -> None:
    """Frees a seat before play starts, and ends its token. Only the host may free another's."""
    _require_waiting(table)
    if require_seat(table, seat) != asker:
        _require_host(table, asker)
    if seat in table.occupants:
        table.append(j.Unseated(seat))


def seat_for_rematch(table: Table, last: Table, proposer: int) -> None:
    """Everyone moves one seat on. People are only invited, so that no clock starts without them."""
    players = table.header.players
    for seat, occupant in sorted(last.occupants.items(), key=lambda pair: bool(pair[1].bot)):
        moved = (seat + 1) % players if seat < players else seat
        if occupant.bot:
            seat_bot(table, moved, occupant.bot)
        else:
            _seat_again(table, moved, occupant, invited=seat != proposer)


def accept(table: Table, seat: int) -> int:
    """Take the seat that a rematch has kept."""
    if table.occupants[seat].invited:
        _require_waiting(table)
        _seat_again(table, seat, table.occupants[seat], invited=False)
    return seat


def _seat_again(table: Table, seat: int, occupant: Occupant, invited: bool) -> None:
    table.append(j.Seated(seat, occupant.name, occupant.keys["seat"], invited=invited))
    if "browser" in occupant.keys:
        table.append(j.Keyed(seat, "browser", occupant.keys["browser"]))


def stand_in(table: Table, seat: int) -> None:
    """Lets a bot stand in. Only the player can ask for this, or the clock that they agreed to."""
    require_playing(table)
    _require_bots(table)
    if not table.occupants[seat].away:
        require_journal_space(table)
        table.append(j.Left(seat, seat))


def come_back(table: Table, seat: int) -> None:
    if table.occupants[seat].away:
        table.append(j.Returned(seat))


def require_playing(table: Table) -> None:
    match table.status:
        case "waiting":
            raise NotNow("Play starts when the last seat is taken.")
        case "finished":
            raise NotNow("The game is over.")
        case "halted":
            raise NotNow(table.halt_reason)


def _require_bots(table: Table) -> None:
    if table.header.master is not None:
        raise NotAllowed("Bots can't play here, since only the game master knows the rules.")


def require_journal_space(table: Table) -> None:
    """Limits the actions that can be repeated without end. Moves are always let through."""
    if table.length >= limits.ENTRIES:
        raise TooMany(f"A table stores at most {limits.ENTRIES:,} actions.")


def _require_waiting(table: Table) -> None:
    if table.status != "waiting":
        raise NotNow(table.halt_reason or "Play has started, so the seats are fixed.")
    require_journal_space(table)


def _require_host(table: Table, seat: int) -> None:
    if seat != table.host:
        raise NotAllowed("Only the host can change other seats.")


def require_seat(table: Table, seat: int) -> int:
    if seat not in table.header.seats:
        raise KibitzError(f"There is no such seat: seats are 0 to {table.header.seats[-1]}.")
    return seat


def _unique_name(table: Table, name: str, own_seat: int | None = None) -> str:
    """A second Ann is `Ann (2)`. Words that mean a seat, such as `You`, are taken too."""
    names = [
        "You",
        *map(str, SEATS),
        *table.game.roles,
        *(s.name for seat, s in table.occupants.items() if seat != own_seat),
    ]
    taken = {visible_text(name).casefold() for name in names}
    numbered = (f"{name[: NAME - 5]} ({number})" for number in itertools.count(2))
    choices = itertools.chain([name], numbered)
    return next(one for one in choices if visible_text(one).casefold() not in taken)
