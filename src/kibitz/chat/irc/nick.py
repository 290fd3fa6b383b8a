"""Gets the bot's nick back. Until then, what players send to that nick goes to someone else."""

import asyncio
from contextlib import suppress

from kibitz.chat.irc.connection import Connection

_POLL_SECONDS = 5  # The bot has to ask, since it cannot see someone outside its channels quit.


async def keep_nick(connection: Connection, *, logged_in: bool) -> None:
    """Runs for as long as the connection lasts."""
    may_ask_services = logged_in
    while not connection.ended.is_set():
        connection.nick_changed.clear()
        if not connection.has_own_nick:
            if may_ask_services:  # Ask once, or two bots with one account would fight for ever.
                may_ask_services = False
                await connection.send("PRIVMSG", "NickServ", f"REGAIN {connection.own_nick}")
            # Servers limit changes of nick, so first ask whether it is free.
            await connection.send("ISON", connection.own_nick)
        with suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                await connection.nick_changed.wait()


def warning(connection: Connection) -> str | None:
    if connection.has_own_nick:
        return None
    return (
        f"I am {connection.nickname} for now. Send your moves to {connection.nickname}: "
        f"whatever you send to {connection.own_nick} may be read by someone else."
    )
